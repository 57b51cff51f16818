//! What reaches the engine besides strokes: the tempo, keys that come up, the wheel and tuning.

use batterhead_dsp::kit::{Kit, KitKnob, PadKnob, factory};
use batterhead_host::{Action, Event};
use batterhead_measure::level::peak;
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::time::excerpt;

use crate::rig::*;

fn kit_with(model: &str, knob: PadKnob, value: f64) -> Kit {
    let mut kit = kit_of(model.parse().unwrap());
    kit.pads[0].knobs[knob] = value;
    kit
}

fn play(kit: &Kit, events: &[Event]) -> Vec<f32> {
    sound(&mut instance_with(&state_of(kit)), events, 1.0)
}

#[test]
fn the_echo_follows_the_hosts_tempo() {
    let mut kit = kit_with("rim808", PadKnob::Echo, 100.0);
    kit.knobs[KitKnob::EchoWidth] = 0.0;
    let dry = play(&kit_with("rim808", PadKnob::Echo, 0.0), &[hit(KEY, 0.0)]);
    let delay_frames = |tempo: &[Event]| {
        let wet = play(&kit, &[tempo, &[hit(KEY, 0.0)]].concat());
        let is_echo = |(wet, dry): (&f32, &f32)| (wet - dry).abs() > 1e-3;
        wet.iter().zip(&dry).position(is_echo).unwrap() as f64
    };
    let usual = delay_frames(&[]);
    for bpm in [80.0, 173.0] {
        let share = delay_frames(&[Action::Tempo { bpm }.at(0)]) / usual;
        assert!(
            (share * bpm / 120.0 - 1.0).abs() < 0.002,
            "{share} at {bpm}"
        );
    }
}

#[test]
fn a_gated_pad_ends_when_its_key_comes_up() {
    let kit = kit_with("mesh", PadKnob::Gate, 1.0);
    let late_peak = |events: &[Event]| peak(excerpt(&play(&kit, events), RATE_HZ, 0.25..0.3));
    let held = late_peak(&[hit(KEY, 0.0)]);
    assert!(held > 1e-5);
    for up in [
        Action::NoteOff {
            key: Some(KEY.into()),
        },
        Action::note(KEY, 0),
    ] {
        assert!(
            late_peak(&[hit(KEY, 0.0), up.at(frames(0.05))]) < held / 1000.0,
            "{up:?}"
        );
    }
}

#[test]
fn the_wheel_and_a_notes_own_tuning_move_a_ringing_bass() {
    const ROOT: u8 = 36;
    let mut kit = factory::kit_named("808-bass").unwrap();
    kit.pads[0].knobs[PadKnob::Bend] = 5.0;
    let pitch_hz = |then: Option<Action>| {
        let events = [hit(ROOT, 0.0)]
            .into_iter()
            .chain(then.map(|it| it.at(frames(0.1))));
        let sound = play(&kit, &Vec::from_iter(events));
        pitch_hz(excerpt(&sound, RATE_HZ, 0.3..0.8), RATE_HZ, 25.0..120.0)
    };
    let plain_hz = pitch_hz(None);
    let tune = Action::Tune {
        key: ROOT.into(),
        semitones: -3.0,
    };
    for (action, expected) in [
        (Action::Midi([0xE9, 127, 127]), 500.0),
        (Action::Midi([0xE9, 0, 0]), -500.0),
        (Action::Midi([0xE9, 0, 64]), 0.0),
        (tune, -300.0),
    ] {
        let moved = cents(pitch_hz(Some(action)), plain_hz);
        assert!((moved - expected).abs() < 5.0, "{action:?}: {moved} cents");
    }
}
