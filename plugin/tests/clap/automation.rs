//! Parameters that move while the plugin plays.

use batterhead_dsp::kit::{Control, Macro, PadKnob};
use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;
use batterhead_host::{Action, Event, WILDEST_PEAK, before_ceiling};
use batterhead_measure::cases::seeded;
use batterhead_measure::level::{peak, residual_db};
use batterhead_measure::time::largest_step;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::rig::*;

#[test]
fn a_hit_sounds_with_the_values_on_its_own_sample() {
    for model in [Model::Physical, "kick808".parse().unwrap()] {
        let state = state_of(&kit_of(model));
        let parameter = instance().id_of(first_pad(Role::Tune));
        let play = |events: &[Event]| sound(&mut instance_with(&state), events, 0.1);
        let (turn, note) = (
            Action::Set {
                parameter,
                value: 0.9,
            },
            Action::note(KEY, 100),
        );
        // The start of a block, its middle and its end.
        for frame in [BLOCK_FRAMES, BLOCK_FRAMES + 100, 2 * BLOCK_FRAMES - 1] {
            let (untouched, turned) =
                (play(&[note.at(frame)]), play(&[turn.at(0), note.at(frame)]));
            assert!(residual_db(&untouched, &turned) > -10.0);
            assert!(play(&[turn.at(frame), note.at(frame)]) == turned);
            assert!(play(&[note.at(frame), turn.at(frame)]) == turned);
            assert!(play(&[note.at(frame), turn.at(frame + 1)]) == untouched);
        }
    }
}

#[test]
fn sweeping_any_knob_leaves_a_ringing_tail_alone() {
    for model in Model::all() {
        let mut plugin = instance_with(&state_of(&kit_of(model)));
        let untouched = sound(&mut plugin, &[hit(KEY, 0.0)], 0.1);
        let latching =
            [PadKnob::Variation, PadKnob::VelocityCurve, PadKnob::Pitch].map(first_channel);
        let controls = (Role::ALL.map(first_pad).into_iter())
            .chain(latching)
            .chain(Macro::ALL.map(Control::Macro));
        let parameters = plugin.parameters();
        let ids = Vec::from_iter(controls.map(|control| parameters[control.index()].id));
        let mut events = vec![hit(KEY, 0.0)];
        for step in 1..=40 {
            let value = f64::from(step) / 40.0;
            let turn = |&parameter| Action::Set { parameter, value }.at(step as usize * 97);
            events.extend(ids.iter().map(turn));
        }
        assert!(
            sound(&mut plugin, &events, 0.1) == untouched,
            "{}",
            model.id()
        );
    }
}

#[test]
fn level_pan_and_master_glide_over_a_tail() {
    const JUMP_SECONDS: f64 = 0.05;
    let state = state_of(&kit_of("kick808".parse().unwrap()));
    let untouched = sound(&mut instance_with(&state), &[hit(KEY, 0.0)], 0.2);
    let silencers = [
        (first_channel(PadKnob::Level), 0.0),
        (first_channel(PadKnob::Pan), 1.0),
        (Control::MASTER, 0.0),
    ];
    for (control, value) in silencers {
        let mut plugin = instance_with(&state);
        let jump = Action::Set {
            parameter: plugin.id_of(control),
            value,
        };
        let faded = sound(
            &mut plugin,
            &[hit(KEY, 0.0), jump.at(frames(JUMP_SECONDS))],
            0.2,
        );
        let around = frames(JUMP_SECONDS) - 1..;
        assert!(largest_step(&faded[around.clone()]) < 1.5 * largest_step(&untouched[around]));
        assert!(peak(&faded[frames(0.1)..]) == 0.0 && peak(&untouched[frames(0.1)..]) > 0.0);
    }
}

#[test]
fn modulation_is_heard_and_not_saved() {
    let mut plugin = instance();
    let (parameter, saved) = (plugin.id_of(first_pad(Role::Tune)), plugin.save().unwrap());
    let plain = sound(&mut plugin, &[hit(KICK, 0.0)], 0.1);
    let modulation = Action::Modulate {
        parameter,
        amount: 0.4,
    };
    let modulated = sound(&mut plugin, &[modulation.at(0), hit(KICK, 0.0)], 0.1);
    assert!(residual_db(&plain, &modulated) > -10.0);
    assert_eq!(plugin.save().unwrap(), saved);
}

#[test]
fn an_automated_performance_is_the_same_at_any_block_size() {
    let parameters = instance().parameters();
    let mut random = fastrand::Rng::with_seed(1);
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
    events.sort_by_key(|event| event.frame);
    let play = |block| {
        instance()
            .bounce(RATE_HZ, block, &events, frames(2.2))
            .unwrap()
    };
    let usual = play(64);
    assert!(peak(&usual[0][0]) > 0.01);
    for block in [1, 37, 4096] {
        assert!(play(block) == usual, "blocks of {block}");
    }
}

fn any_value() -> impl Strategy<Value = f64> {
    let wild = proptest::sample::select(vec![f64::NAN, f64::INFINITY, -1e30, 1e30, 1e300]);
    prop_oneof![6 => 0.0..=1.0, 1 => Just(0.0), 1 => Just(1.0), 1 => wild]
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_parameter_values_give_bounded_sound(moves in vec(any_value(), Control::COUNT)) {
        for (name, mut plugin) in drum_kits() {
            let set = |(parameter, &value): (batterhead_host::Parameter, _)| Action::Set { parameter: parameter.id, value }.at(0);
            let mut events = Vec::from_iter(plugin.parameters().into_iter().zip(&moves).map(set));
            events.extend((35..60).map(|key| Action::note(key, 127).at(usize::from(key))));
            prop_assert!(before_ceiling(peak(&sound(&mut plugin, &events, 0.25))) < WILDEST_PEAK, "{name}");
            prop_assert!(values(&mut plugin).iter().all(|value| (0.0..=1.0).contains(value)));
        }
    }
}
