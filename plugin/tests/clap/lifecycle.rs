//! Hosts that start, stop, reset and misbehave.

use batterhead_dsp::kit::Control;
use batterhead_dsp::knob::Role;
use batterhead_host::{Action, Event, Player, ProcessStatus, Variant, before_ceiling};
use batterhead_measure::cases::seeded;
use batterhead_measure::level::peak;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::rig::*;

fn fill_on(player: &mut Player) -> Vec<f32> {
    let [left, _] = player
        .render(&fill(RATE_HZ), frames(2.2))
        .unwrap()
        .swap_remove(0);
    left
}

#[test]
fn an_idle_instance_clears_its_buffers_and_stays_awake() {
    let mut plugin = LIBRARY.instantiate(Variant::Multi).unwrap();
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    assert_eq!(
        player.process(BLOCK_FRAMES, []).unwrap(),
        ProcessStatus::Continue
    );
    assert!(
        player
            .buses()
            .iter()
            .flatten()
            .all(|channel| peak(channel) == 0.0)
    );
}

#[test]
fn a_reset_silences_everything_and_forgets_the_controllers() {
    let mut plugin = instance();
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    let first = fill_on(&mut player);
    player
        .render(
            &[Action::controller(18, 127).at(0), hit(HIGH_TOM, 0.0)],
            100,
        )
        .unwrap();
    player.reset();
    assert!(fill_on(&mut player) == first);
}

#[test]
fn a_song_sounds_the_same_each_time_that_the_transport_starts() {
    let mut plugin = instance();
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    let mut pass = |playing| {
        player.set_playing(playing);
        let heard = fill_on(&mut player);
        player
            .render(&[Action::Choke { key: None }.at(0)], frames(0.2))
            .unwrap();
        heard
    };
    let [first, looped, _, restarted] = [true, true, false, true].map(&mut pass);
    assert!(looped != first, "repeats should differ");
    assert!(restarted == first);
}

#[test]
fn a_parameter_event_beyond_the_block_stands_on_its_last_sample() {
    let parameter = instance().id_of(first_pad(Role::Tune));
    let moves = [
        Action::Set {
            parameter,
            value: 0.9,
        },
        Action::Modulate {
            parameter,
            amount: 0.4,
        },
    ];
    for action in moves {
        let play = |frame| {
            let mut plugin = instance();
            let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
            player.process(100, [action.at(frame)]).unwrap();
            assert!(
                player.buses()[0][0][100..]
                    .iter()
                    .all(|sample| sample.is_nan())
            );
            player.render(&[hit(KICK, 0.0)], 1000).unwrap()
        };
        let expected = play(99);
        assert!(
            [100, 200, 1 << 24]
                .into_iter()
                .all(|frame| play(frame) == expected)
        );
    }
}

fn any_note_event() -> impl Strategy<Value = Event> {
    let key = || option::of(prop_oneof![35..50_u16, any::<u16>()]);
    let velocity = prop_oneof![0.0..=1.0, proptest::num::f64::ANY];
    let action = prop_oneof![
        any::<[u8; 3]>().prop_map(Action::Midi),
        (35..50_u8, any::<u8>()).prop_map(|(key, velocity)| Action::note(key, velocity)),
        (key(), velocity).prop_map(|(key, velocity)| Action::NoteOn { key, velocity }),
        key().prop_map(|key| Action::NoteOff { key }),
        key().prop_map(|key| Action::Choke { key }),
    ];
    let frame = prop_oneof![0..2 * BLOCK_FRAMES, Just(u32::MAX as usize)];
    (action, frame).prop_map(|(action, frame)| action.at(frame))
}

fn any_block() -> impl Strategy<Value = (usize, Vec<Event>, usize)> {
    let length = prop_oneof![Just(0), Just(1), 2..=BLOCK_FRAMES];
    (length, vec(any_note_event(), 0..12), 0..BLOCK_FRAMES)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn late_unordered_and_out_of_range_events_do_no_harm(blocks in vec(any_block(), 40)) {
        let mut plugin = instance();
        let parameter = plugin.id_of(Control::MASTER);
        let unmoved = Action::Set { parameter, value: plugin.value(parameter).unwrap() };
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
        let snare = |player: &mut Player| player.render(&[hit(SNARE, 0.0)], 1000).unwrap();
        let before = snare(&mut player);
        for (length, mut events, cut) in blocks {
            // This splits the block, so that the events after it may lie before their part.
            events.insert(events.len() / 2, unmoved.at(cut % length.max(1)));
            player.process(length, events).unwrap();
            // A dozen hits at once may pass full scale, but not by 12 dB.
            prop_assert!(player.buses()[0].iter().all(|side| before_ceiling(peak(&side[..length])) < 4.0));
        }
        player.reset();
        prop_assert!(snare(&mut player) == before);
    }
}

#[test]
fn a_late_note_plays_at_once() {
    let play = |events: [Event; 2]| {
        let mut plugin = instance();
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
        player.process(BLOCK_FRAMES, events).unwrap();
        player.buses().to_vec()
    };
    let (kick, snare) = (Action::note(KICK, 100), Action::note(SNARE, 100));
    assert!(play([kick.at(100), snare.at(20)]) == play([kick.at(100), snare.at(100)]));
}
