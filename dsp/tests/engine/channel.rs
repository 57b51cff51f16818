//! A pad's pitch, filter, distortion, EQ and shaper.

use batterhead_dsp::engine::Event;
use batterhead_dsp::kit::{Kit, PadKnob};
use batterhead_measure::level::{peak, residual_db, rms_db};
use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::spectrum::Spectrum;
use batterhead_measure::time::largest_step;
use serde_json::{Value, json};

use crate::factory_pads::kits_with_new_pads;
use crate::stage::{
    RATE_HZ, Stage, close_miked, during, first_channel, heard_pad, hit, note, pad, play,
};

const DISTORTIONS: [&str; 5] = ["warm", "clip", "fold", "bits", "rate"];

/// A long sine at full velocity, once its stick has died away.
fn tone(hz: f64, mut fields: Value) -> Kit {
    fields["knobs"] = json!({"tune": 0.5, "decay": 1, "sustain": 1, "drive": 0});
    fields["notes"] = json!([{"note": 36, "semitones": 12.0 * (hz / 60.0).log2() - 24.0}]);
    fields["pitch"] = json!(24);
    pad("kick808", fields)
}

fn hardest(kit: &Kit, seconds: f64) -> Vec<f32> {
    play(kit, &[(0.0, Event::note(9, 36, 127))], seconds)
}

/// What some knobs do to the level of a tone.
fn gain_db(hz: f64, fields: Value) -> f64 {
    let [plain, changed] = [json!({}), fields].map(|mut fields| {
        fields["level"] = json!(-30);
        let played = hardest(&tone(hz, fields), 0.8);
        Spectrum::of_excerpt(during(&played, 0.5, 0.8), RATE_HZ).band_db(0.8 * hz..1.25 * hz)
    });
    changed - plain
}

#[test]
fn a_channel_that_does_nothing_changes_no_sample() {
    for model in ["snare909", "physical"] {
        for fields in [
            json!({"resonance": 80, "filterEnvelope": 50, "distortionType": "bits", "eqMidFrequency": 300}),
            json!({"filterType": "high-pass", "cutoff": 20, "release": 5}),
        ] {
            assert!(hit(&pad(model, fields), 36) == hit(&pad(model, json!({})), 36));
        }
    }
}

#[test]
fn the_first_step_of_any_effect_is_a_small_one() {
    let plain = Spectrum::of_hit(&hit(&pad("snare909", json!({})), 36), RATE_HZ);
    let distortions = DISTORTIONS.map(|kind| json!({"distortion": 0.5, "distortionType": kind}));
    let others = [
        json!({"cutoff": 19_900, "resonance": 100}),
        json!({"cutoff": 20.1, "filterType": "high-pass", "resonance": 100}),
        json!({"eqLow": 0.1, "eqMid": 0.1, "eqHigh": 0.1, "shapeAttack": 1, "shapeSustain": 1}),
    ];
    for fields in distortions.into_iter().chain(others) {
        let changed = Spectrum::of_hit(&hit(&pad("snare909", fields.clone()), 36), RATE_HZ);
        for hz in [125.0, 250.0, 1_000.0, 4_000.0, 8_000.0] {
            let step_db = changed.band_db(hz..2.0 * hz) - plain.band_db(hz..2.0 * hz);
            assert!(step_db.abs() < 0.5, "{fields} at {hz} Hz: {step_db} dB");
        }
    }
}

#[test]
fn pitch_retunes_every_factory_pad_at_a_steady_level() {
    for (kit, places) in kits_with_new_pads() {
        let kit = close_miked(kit);
        for index in places {
            let pad = &kit.pads[index];
            let level_db = |semitones: f64| {
                let mut kit = kit.clone();
                // A filter or an EQ makes the level follow the pitch, as it should.
                kit.pads[index].knobs = Default::default();
                kit.pads[index].knobs[PadKnob::Level] = -20.0;
                kit.pads[index].knobs[PadKnob::Pitch] = semitones;
                let mut stage = Stage::new(&kit);
                stage.remote.audition(index, 0.9);
                rms_db(stage.wait(1.5).left())
            };
            let [low, usual, high] = [-5.0, 0.0, 5.0].map(level_db);
            assert!(
                (low - usual).abs() < 1.5 && (high - usual).abs() < 1.5,
                "{} {}: {low}, {usual}, {high} dB",
                kit.name,
                pad.name
            );
        }
    }
    for model in ["kick808", "mesh", "physical"] {
        let hz_at = |semitones: f64| {
            let kit = pad(model, json!({"pitch": semitones}));
            let near = heard_pad(&kit, 0).pitch_hz().unwrap();
            let played = play(&kit, &[(0.0, Event::note(9, 36, 20))], 0.5);
            pitch_hz(
                during(&played, 0.15, 0.5),
                RATE_HZ,
                0.85 * near..1.15 * near,
            )
        };
        let error = cents(hz_at(7.0), hz_at(0.0)) - 700.0;
        assert!(error.abs() < 15.0, "{model}: {error} cents");
    }
}

#[test]
fn each_filter_passes_its_own_band_and_falls_12_db_an_octave() {
    for (kind, expected) in [
        ("low-pass", [0.0, -3.0, -24.1]),
        ("band-pass", [-9.0, 0.0, -9.0]),
        ("high-pass", [-24.1, -3.0, 0.0]),
    ] {
        for (hz, expected_db) in [125.0, 500.0, 2_000.0].into_iter().zip(expected) {
            let found_db = gain_db(hz, json!({"filterType": kind, "cutoff": 500}));
            assert!(
                (found_db - expected_db).abs() < 0.5,
                "{kind} at {hz} Hz: {found_db} dB"
            );
        }
    }
    let bump_db = gain_db(500.0, json!({"cutoff": 500, "resonance": 100}));
    assert!((12.0..14.0).contains(&bump_db), "{bump_db}");
}

#[test]
fn the_envelope_opens_the_filter_at_each_hit_and_velocity_closes_it_for_soft_ones() {
    let brightness_db = |fields: Value, velocity: u8, from: f64| {
        let events = [0.0, 1.0].map(|at| (at, Event::note(9, 36, velocity)));
        let [plain, filtered] = [json!({}), fields].map(|mut fields| {
            fields["knobs"] = json!({"decay": 1});
            rms_db(during(
                &play(&pad("cymbal606", fields), &events, 1.4),
                from,
                from + 0.01,
            ))
        });
        filtered - plain
    };
    let envelope = json!({"cutoff": 500, "filterEnvelope": 100, "filterDecay": 200});
    for hit_seconds in [0.0, 1.0] {
        assert!(brightness_db(envelope.clone(), 100, hit_seconds) > -3.0);
        assert!(brightness_db(envelope.clone(), 100, hit_seconds + 0.3) < -20.0);
    }
    let velocity = json!({"filterVelocity": 100});
    assert!(brightness_db(velocity.clone(), 127, 0.0).abs() < 0.01);
    assert!(brightness_db(velocity, 30, 0.0) < -12.0);
}

#[test]
fn automation_in_coarse_steps_sweeps_a_ringing_tail_with_no_zipper() {
    for (knob, from, to) in [
        (PadKnob::Cutoff, 4_000.0, 60.0),
        (PadKnob::EqLow, 15.0, -15.0),
        (PadKnob::ShapeSustain, 100.0, -100.0),
        (PadKnob::FilterType, 0.0, 2.0),
    ] {
        let kit = tone(120.0, json!({"cutoff": 300, "resonance": 40, "level": -24}));
        let mut stage = Stage::new(&kit);
        let [from, to] = [from, to].map(|value| knob.knob().position_of(value));
        stage.turn(first_channel(knob), knob.knob().value_at(from));
        stage.send(note(36)).wait(0.4);
        for block in 0..=32 {
            let position = from + (to - from) * f64::from(block) / 32.0;
            stage
                .turn(first_channel(knob), knob.knob().value_at(position))
                .render(512);
        }
        let spectrum = Spectrum::of_excerpt(during(stage.left(), 0.35, 0.75), RATE_HZ);
        let noise_db = spectrum.band_db(1_500.0..20e3) - spectrum.band_db(60.0..240.0);
        assert!(noise_db < -70.0, "{knob:?}: {noise_db} dB");
    }
}

#[test]
fn distortion_holds_the_loudness_of_any_drum_at_any_strength() {
    for (model, velocity) in [
        ("kick808", 127),
        ("kick909", 40),
        ("snare808", 100),
        ("hat606", 100),
        ("physical", 80),
    ] {
        let level_db = |fields| {
            rms_db(&play(
                &pad(model, fields),
                &[(0.0, Event::note(9, 36, velocity))],
                1.0,
            ))
        };
        let clean_db = level_db(json!({}));
        for (kind, amount) in DISTORTIONS
            .into_iter()
            .flat_map(|kind| [(kind, 40), (kind, 100)])
        {
            let gain_db =
                level_db(json!({"distortion": amount, "distortionType": kind})) - clean_db;
            assert!(
                gain_db.abs() < 1.5,
                "{model}, {kind} at {amount}: {gain_db} dB"
            );
        }
    }
}

#[test]
fn distortion_adds_harmonics_and_keeps_aliasing_60_db_down() {
    const HZ: f64 = 1_031.0;
    for (rate_hz, kind) in [44_100.0, RATE_HZ]
        .into_iter()
        .flat_map(|rate| ["warm", "clip", "fold"].map(|kind| (rate, kind)))
    {
        // The resonance drives it far beyond full scale.
        let fields = json!({"distortion": 100, "distortionType": kind, "cutoff": HZ, "resonance": 100, "level": -24});
        let heard = heard_pad(&tone(HZ, fields), 0);
        let hit = batterhead_dsp::physical::TimedHit {
            sample: 0,
            velocity: 1.0,
        };
        let length = (0.75 * rate_hz) as usize;
        let played = batterhead_dsp::bare::play(&heard, rate_hz, &[hit], Some(length))
            .unwrap()
            .left;
        let spectrum = Spectrum::of_excerpt(&played[length / 3..], rate_hz);
        let power = |band| 10_f64.powf(spectrum.band_db(band) / 10.0);
        let harmonic =
            |number: u8| power(HZ * f64::from(number) - 100.0..HZ * f64::from(number) + 100.0);
        let between =
            |number: u8| power(HZ * f64::from(number) + 100.0..HZ * f64::from(number + 1) - 100.0);
        let db_of_all = |power: f64| 10.0 * (power / (1..20).map(harmonic).sum::<f64>()).log10();
        let aliasing_db = db_of_all((0..20).map(between).sum());
        assert!(
            aliasing_db < -60.0,
            "{kind} at {rate_hz} Hz: {aliasing_db} dB"
        );
        assert!(db_of_all((2..20).map(harmonic).sum()) > -12.0, "{kind}");
        assert_eq!(
            db_of_all(harmonic(2)) > -35.0,
            kind == "warm",
            "{kind}: {}",
            db_of_all(harmonic(2))
        );
    }
}

#[test]
fn distortion_comes_in_and_changes_its_kind_without_a_click() {
    let kit = tone(60.0, json!({}));
    let own_step = |fields| largest_step(during(&hit(&tone(60.0, fields), 36), 0.2, 0.5));
    let most = own_step(json!({"distortion": 30})).max(own_step(
        json!({"distortion": 30, "distortionType": "fold"}),
    ));
    let mut stage = Stage::new(&kit);
    stage
        .send(note(36))
        .wait(0.25)
        .turn(first_channel(PadKnob::Distortion), 30.0)
        .wait(0.07);
    stage
        .turn(first_channel(PadKnob::DistortionType), 2.0)
        .wait(0.07);
    stage
        .turn(first_channel(PadKnob::Distortion), 0.0)
        .wait(0.11);
    assert!(largest_step(during(stage.left(), 0.2, 0.5)) < 1.5 * most);
    assert!(during(stage.left(), 0.45, 0.5) == during(&hit(&kit, 36), 0.45, 0.5));
}

#[test]
fn each_band_of_the_eq_gives_its_decibels_and_leaves_the_others() {
    for gain in [-12.0, 9.0] {
        for (fields, inside_hz, outside_hz) in [
            (json!({"eqLow": gain, "eqLowFrequency": 400}), 60.0, 3_000.0),
            (json!({"eqMid": gain, "eqMidFrequency": 900}), 900.0, 60.0),
            (
                json!({"eqHigh": gain, "eqHighFrequency": 1_500}),
                3_800.0,
                200.0,
            ),
        ] {
            let [inside_db, outside_db] =
                [inside_hz, outside_hz].map(|hz| gain_db(hz, fields.clone()));
            assert!(
                (inside_db - gain).abs() < 0.6 && outside_db.abs() < 0.2,
                "{fields}: {inside_db}, {outside_db} dB"
            );
        }
    }
}

#[test]
fn the_shaper_moves_the_attack_or_the_tail_and_not_both() {
    let change_db = |fields: Value| {
        let [plain, shaped] = [json!({}), fields].map(|fields| hit(&tone(200.0, fields), 36));
        [(0.0, 0.005), (0.4, 0.6)]
            .map(|(from, to)| rms_db(during(&shaped, from, to)) - rms_db(during(&plain, from, to)))
    };
    for (fields, expected) in [
        (json!({"shapeAttack": 100}), [8.5, 0.0]),
        (json!({"shapeAttack": -100}), [-17.0, 0.0]),
        (json!({"shapeSustain": 100}), [0.0, 11.2]),
        (json!({"shapeSustain": -100}), [0.0, -39.0]),
    ] {
        let found = change_db(fields.clone());
        assert!(
            (0..2).all(|part| (found[part] - expected[part]).abs() < 0.7),
            "{fields}: {found:?}"
        );
    }
}

#[test]
fn a_filters_ring_outlasts_its_voice_and_its_kit_and_then_sleeps() {
    let kit = pad(
        "rim808",
        json!({"filterType": "band-pass", "cutoff": 25, "resonance": 100, "level": 12}),
    );
    let whole = play(&kit, &[(0.0, note(36))], 4.0);
    assert!(peak(during(&whole, 0.5, 0.6)) > 1e-5);
    let mut stage = Stage::new(&kit);
    stage
        .send(note(36))
        .wait(0.01)
        .load(&pad("hat606", json!({"distortion": 100})))
        .wait(3.99);
    assert!(stage.left() == whole && !stage.engine.is_sounding());
}

#[test]
fn a_hit_through_every_effect_is_the_same_wherever_it_falls() {
    let fields = json!({"cutoff": 300, "filterEnvelope": 60, "distortion": 50, "eqMid": 6, "shapeAttack": 80});
    let kit = pad("kick909", fields);
    let mut stage = Stage::new(&kit);
    let later = &stage.render(1_013).send(note(36)).wait(0.6).left()[1_013..];
    assert!(later == hit(&kit, 36));
    assert!(residual_db(&hit(&pad("kick909", json!({})), 36), later) > -6.0);
}

#[test]
fn a_ghost_note_neither_revives_nor_dulls_what_already_rings() {
    for model in ["cymbal", "cymbal606", "physical"] {
        for fields in [
            json!({"shapeSustain": -60}),
            json!({"shapeAttack": 100}),
            json!({"cutoff": 4_000, "filterVelocity": 100}),
            json!({"cutoff": 100, "filterEnvelope": 100, "filterDecay": 50}),
        ] {
            let kit = pad(model, fields.clone());
            let events = [(0.0, Event::note(9, 36, 127)), (0.2, Event::note(9, 36, 1))];
            let [both, first, ghost] =
                [&events[..], &events[..1], &events[1..]].map(|events| play(&kit, events, 0.3));
            let change = Vec::from_iter(both.iter().zip(&first).map(|(both, first)| both - first));
            let excess_db = rms_db(&change) - rms_db(&ghost);
            assert!(excess_db < 3.0, "{model} {fields}: {excess_db} dB");
        }
    }
}
