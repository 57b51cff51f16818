//! Drums that sound because others are struck.

use batterhead_dsp::engine::{Change, Event, Routing, STEM_COUNT, TAIL_SECONDS};
use batterhead_dsp::kit::{Control, Kit, KitKnob, Note, PadKnob, factory};
use batterhead_dsp::knob::Role;
use batterhead_measure::level::{peak, rms_db};
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::spectrum::Spectrum;

use crate::effects::with;
use crate::stage::{RATE_HZ, Stage, controller, during, heard_pad, is_silent, samples};

const KICK: u8 = 36;
const SNARE: u8 = 38;
const HAT: u8 = 42;
const HIGH_TOM: u8 = 48;
const FLOOR_TOM: u8 = 43;

/// A factory kit with nothing but its drums' own sound.
fn bare(name: &str, sympathy: f64) -> Kit {
    let mut kit = factory::KITS
        .iter()
        .find(|it| it.name == name)
        .unwrap()
        .kit();
    kit.knobs = Default::default();
    for pad in &mut kit.pads {
        pad.knobs = Default::default();
        pad.knobs[PadKnob::Level] = -12.0;
    }
    with(kit, &[(KitKnob::Sympathy, sympathy)])
}

fn pad_of(kit: &Kit, key: u8) -> usize {
    let note = Note::Key(key);
    (kit.pads.iter().position(|pad| pad.trigger(note).is_some())).unwrap()
}

fn stems(kit: &Kit) -> Stage {
    let mut stage = Stage::with_buses(kit, STEM_COUNT);
    stage.engine.set_routing(Routing::Stems);
    stage
}

/// What the pad of one key gives when another is struck.
fn answer(kit: &Kit, struck: u8, velocity: u8, shaken: u8) -> Vec<f32> {
    let mut stage = stems(kit);
    stage.send(Event::note(9, struck, velocity)).wait(0.8);
    stage.tape[pad_of(kit, shaken)][0].clone()
}

fn buzz_db(sound: &[f32]) -> f64 {
    Spectrum::of_hit(sound, RATE_HZ).band_db(3e3..20e3)
}

#[test]
fn a_hard_kick_or_tom_buzzes_the_wires_as_much_as_on_a_real_kit() {
    let kit = bare("acoustic", 50.0);
    let snare_db = buzz_db(&answer(&kit, SNARE, 127, SNARE));
    let below_db =
        [KICK, HIGH_TOM, FLOOR_TOM].map(|key| snare_db - buzz_db(&answer(&kit, key, 127, SNARE)));
    assert!(
        below_db.iter().all(|db| (36.0..40.0).contains(db)),
        "{below_db:?}"
    );
}

#[test]
fn the_buzz_follows_the_knob_the_hit_and_the_wires() {
    let buzz = |kit: &Kit, velocity| buzz_db(&answer(kit, HIGH_TOM, velocity, SNARE));
    let mut kit = bare("acoustic", 50.0);
    let usual_db = buzz(&kit, 127);
    assert!((buzz(&bare("acoustic", 100.0), 127) - usual_db - 12.0).abs() < 1.0);
    assert!(buzz(&kit, 25) < usual_db - 8.0);
    assert!(is_silent(&answer(
        &bare("acoustic", 0.0),
        HIGH_TOM,
        127,
        SNARE
    )));
    assert!(is_silent(&answer(&kit, HAT, 127, SNARE)));
    let (pad, role) = (pad_of(&kit, SNARE), Role::Snap);
    kit.set_value(Control::Pad { pad, role }, 0.0);
    assert!(buzz(&kit, 127) < usual_db - 20.0);
}

#[test]
fn the_kick_sets_each_tom_humming_at_its_own_pitch_wherever_that_is_turned() {
    for name in ["acoustic", "jazz"] {
        // A kick that rang on would force its own pitches on the toms.
        let mut kit = bare(name, 100.0);
        let (pad, role) = (pad_of(&kit, KICK), Role::Muffle);
        kit.set_value(Control::Pad { pad, role }, 1.0);
        for pad in [HIGH_TOM, FLOOR_TOM].map(|key| pad_of(&kit, key)) {
            let tension = Control::Pad {
                pad,
                role: Role::Tune,
            };
            let pitch = Control::Channel {
                pad,
                knob: PadKnob::Pitch,
            };
            for (control, value) in [
                (pitch, 0.0),
                (pitch, 4.0),
                (tension, 1.4 * kit.value(tension).unwrap()),
            ] {
                let mut stage = stems(&kit);
                stage
                    .send(Event::note(9, KICK, 127))
                    .wait(0.01)
                    .send(Event::Reset);
                stage
                    .turn(control, value)
                    .send(Event::note(9, KICK, 127))
                    .wait(0.8);
                let own_hz = heard_pad(&kit.with_positions(&stage.table), pad)
                    .pitch_hz()
                    .unwrap();
                let hum = during(&stage.tape[pad][0], 0.25, 0.8);
                // The drum's second hum may be only a tone higher, and the louder of the two.
                let off = cents(pitch_hz(hum, RATE_HZ, 0.85 * own_hz..1.08 * own_hz), own_hz);
                assert!(
                    off.abs() < 25.0,
                    "{name}, {control:?} at {value}: {off} cents from {own_hz}"
                );
            }
        }
    }
}

#[test]
fn a_hum_is_far_below_the_kick_and_the_kick_itself_is_unchanged() {
    let kit = bare("acoustic", 50.0);
    let kick = answer(&kit, KICK, 127, KICK);
    assert!(kick == answer(&bare("acoustic", 0.0), KICK, 127, KICK));
    let below_db =
        [HIGH_TOM, FLOOR_TOM].map(|tom| rms_db(&kick) - rms_db(&answer(&kit, KICK, 127, tom)));
    assert!(
        below_db.iter().all(|db| (22.0..45.0).contains(db)),
        "{below_db:?}"
    );
}

#[test]
fn it_passes_through_the_shaken_drums_channel_and_a_muted_drum_shakes_nothing() {
    let kit = bare("acoustic", 50.0);
    let (snare, tom) = (pad_of(&kit, SNARE), pad_of(&kit, HIGH_TOM));
    let changed = |change: &dyn Fn(&mut Kit)| {
        let mut kit = kit.clone();
        change(&mut kit);
        answer(&kit, HIGH_TOM, 127, SNARE)
    };
    let usual_db = buzz_db(&changed(&|_| {}));
    let lower = changed(&|kit| kit.pads[snare].knobs[PadKnob::Level] = -22.0);
    assert!((usual_db - buzz_db(&lower) - 10.0).abs() < 0.01);
    assert!(
        buzz_db(&changed(
            &|kit| kit.pads[snare].knobs[PadKnob::Cutoff] = 300.0
        )) < usual_db - 30.0
    );
    assert!(is_silent(&changed(&|kit| kit.pads[snare].mute = true)));
    assert!(is_silent(&changed(&|kit| kit.pads[tom].mute = true)));
}

#[test]
fn a_kit_of_open_drums_in_unison_dies_away() {
    let mut kit = bare("jazz", 100.0);
    let tom = pad_of(&kit, FLOOR_TOM);
    kit.set_value(
        Control::Pad {
            pad: tom,
            role: Role::Damp,
        },
        0.25,
    );
    kit.pads[tom].knobs[PadKnob::Level] = -40.0;
    kit.pads = std::array::from_fn(|_| kit.pads[tom].clone());
    kit.pads[2..].iter_mut().for_each(|pad| pad.notes.clear());
    let mut stage = stems(&kit);
    stage.send(Event::note(9, FLOOR_TOM, 127)).wait(1.0);
    while stage.engine.is_sounding() {
        assert!(stage.left().len() < samples(TAIL_SECONDS));
        stage.wait(1.0);
    }
    // Two are struck. The thirty that hum would be far louder if they heard each other too.
    let [struck, shaken] = [0, 2].map(|pad| peak(&stage.tape[pad][0]));
    assert!(
        (0.01 * struck..3.0 * struck).contains(&shaken),
        "{struck}, {shaken}"
    );
}

#[test]
fn a_hum_outlives_its_kit_but_not_all_sound_off() {
    let kit = bare("acoustic", 100.0);
    let tom = pad_of(&kit, FLOOR_TOM);
    let mut stage = stems(&kit);
    stage.send(Event::note(9, KICK, 127)).wait(0.2);
    stage
        .load_as(&Kit::default(), Change::Replacement)
        .wait(0.1);
    stage.send(controller(120, 0)).wait(0.1);
    let level = |from| rms_db(during(&stage.tape[tom][0], from, from + 0.05));
    assert!(level(0.15) - level(0.25) < 12.0);
    assert!(is_silent(during(&stage.tape[tom][0], 0.32, 0.4)) && !stage.engine.is_sounding());
}
