//! Notes, controllers and automation, which come in lists of their own.

use batterhead_dsp::knob::Role;
use batterhead_host::{Action, Event, Variant};
use batterhead_measure::level::{peak, residual_db};

use crate::rig::*;

fn one_block(events: impl IntoIterator<Item = Event>) -> Vec<f32> {
    const FRAMES: usize = 4096;
    let mut plugin = instance();
    let mut player = plugin.activate(RATE_HZ, FRAMES).unwrap();
    player.process(FRAMES, events).unwrap();
    player.buses()[0][0].clone()
}

#[test]
fn an_automated_performance_gives_the_claps_samples_at_any_block_size() {
    let mut clap = batterhead_host::Library::under_test()
        .unwrap()
        .instantiate(Variant::Stereo)
        .unwrap();
    let (parameters, mut random) = (clap.parameters(), fastrand::Rng::with_seed(1));
    let mut events = fill(RATE_HZ);
    for frame in (0..frames(2.0)).step_by(31) {
        let parameter = parameters[random.usize(..parameters.len())].id;
        events.push(
            Action::Set {
                parameter,
                value: random.f64(),
            }
            .at(frame),
        );
    }
    events.extend([
        Action::controller(4, 45).at(0),
        hit(OPEN_HAT, 0.1),
        Action::controller(18, 100).at(frames(1.0)),
        hit(49, 0.2),
        Action::Midi([0xA9, 49, 127]).at(frames(0.5)),
    ]);
    events.sort_by_key(|event| event.frame);
    let expected = clap.bounce(RATE_HZ, 64, &events, frames(2.2)).unwrap();
    assert!(peak(&expected[0][0]) > 0.01);
    for block in [1, 37, 4096] {
        let heard = instance()
            .bounce(RATE_HZ, block, &events, frames(2.2))
            .unwrap();
        assert!(heard == expected, "blocks of {block}");
    }
}

#[test]
fn a_block_may_hold_any_number_of_changes_and_notes() {
    let parameter = instance().id_of(first_pad(Role::Tune));
    let turn = |frame: usize| {
        Action::Set {
            parameter,
            value: frame as f64 / 4096.0,
        }
        .at(frame)
    };
    let kick = Action::note(KICK, 100).at(3500);
    let silent_notes = (0..3500).map(|frame| Action::note(0, 100).at(frame));
    let heard = one_block((0..4096).map(turn).chain(silent_notes).chain([kick]));
    assert!(heard == one_block([turn(3500), kick]));
    assert!(residual_db(&heard, &one_block([kick])) > -10.0);
}

#[test]
fn notes_that_are_out_of_order_or_range_keep_their_time_within_the_block() {
    let (kick, snare) = (Action::note(KICK, 100), Action::note(SNARE, 100));
    assert!(one_block([kick.at(100), snare.at(20)]) == one_block([snare.at(20), kick.at(100)]));
    let early = -5_i32 as usize;
    assert!(
        one_block([kick.at(early), snare.at(1 << 24)]) == one_block([kick.at(0), snare.at(4095)])
    );
}

#[test]
fn a_block_of_no_samples_passes_on_its_changes_and_notes() {
    let mut plugin = instance();
    let parameter = plugin.id_of(first_pad(Role::Tune));
    let events = [
        Action::Set {
            parameter,
            value: 0.875,
        }
        .at(0),
        hit(KICK, 0.0),
    ];
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    player.process(0, events).unwrap();
    assert_eq!(plugin.value(parameter), Some(0.875));
    assert!(player.render(&[], frames(0.1)).unwrap()[0][0] == sound(&mut instance(), &events, 0.1));
}

#[test]
fn controllers_that_a_host_sends_back_or_resets_change_nothing() {
    let mut plugin = instance();
    let notes = [hit(OPEN_HAT, 0.0), hit(HIGH_TOM, 0.0)];
    let mut events = Vec::new();
    for parameter in plugin.hidden_parameters() {
        let values = [plugin.value(parameter.id).unwrap(), parameter.default];
        events.extend(values.map(|value| {
            Action::Set {
                parameter: parameter.id,
                value,
            }
            .at(0)
        }));
    }
    assert!(one_block(events.into_iter().chain(notes)) == one_block(notes));
}

#[test]
fn a_song_sounds_the_same_when_processing_or_the_transport_starts_again() {
    let mut plugin = instance();
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    let mut snare = |playing| {
        player.set_playing(playing);
        player.render(&[hit(SNARE, 0.0)], frames(3.0)).unwrap()
    };
    let [first, again, _, restarted] = [true, true, false, true].map(&mut snare);
    assert!(again != first && restarted == first);
    player.render(&[hit(HIGH_TOM, 0.0)], 100).unwrap();
    player.reset();
    assert!(player.render(&[hit(SNARE, 0.0)], frames(3.0)).unwrap() == first);
}
