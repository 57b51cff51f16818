//! Both integrators against renders and tables of the original implementation.

use batterhead_dsp::physical::{Document, ExactDrum, Side, Tables, TimedHit};
use batterhead_measure::level::residual_db;
use serde_json::Value;

use crate::common::{fast, fixture_drum, fixture_json, fixture_path};

struct Case {
    name: String,
    facts: Value,
    document: Document,
    hits: Vec<TimedHit>,
    audio: Vec<f32>,
}

fn cases() -> Vec<Case> {
    let case = |facts: &Value| {
        let name = facts["name"].as_str().unwrap().to_string();
        let hit = |hit: &Value| TimedHit {
            sample: hit["sample"].as_u64().unwrap() as usize,
            velocity: hit["velocity"].as_f64().unwrap(),
        };
        let wav = hound::WavReader::open(fixture_path(&format!("{name}.wav"))).unwrap();
        Case {
            document: fixture_drum(&name),
            hits: facts["hits"].as_array().unwrap().iter().map(hit).collect(),
            audio: wav.into_samples().map(Result::unwrap).collect(),
            facts: facts.clone(),
            name,
        }
    };
    let cases: Vec<_> = fixture_json("cases")
        .as_array()
        .unwrap()
        .iter()
        .map(case)
        .collect();
    assert_eq!(cases.len(), 16);
    cases
}

#[track_caller]
fn assert_close(ours: f64, expected: &Value) {
    let expected = expected.as_f64().unwrap();
    assert!(
        (ours - expected).abs() <= 1e-9 * expected.abs() + 1e-15,
        "{ours} is not {expected}"
    );
}

#[test]
fn the_exact_integrator_matches_every_render() {
    for Case {
        name,
        facts,
        document,
        hits,
        audio,
    } in cases()
    {
        let two_heads = facts["model"] == "double-head";
        let mut drum = if two_heads {
            ExactDrum::new(&document)
        } else {
            ExactDrum::single_head(&document)
        }
        .unwrap();
        let tick = |sample| {
            hits.iter()
                .filter(|hit| hit.sample == sample)
                .for_each(|hit| drum.strike(hit.velocity).unwrap());
            drum.tick().audio as f32
        };
        let residual = residual_db(&audio, &(0..audio.len()).map(tick).collect::<Vec<_>>());
        println!("{name}: {residual:.1} dB");
        assert!(residual <= -190.0, "{name}: {residual} dB");
        assert_eq!(drum.diverged_steps(), 0);
        if two_heads {
            let tables = drum.tables();
            assert_eq!(
                facts["batterModes"],
                tables.modes(Side::Batter).len(),
                "{name}"
            );
            assert_eq!(
                facts["resonantModes"],
                tables.modes(Side::Resonant).len(),
                "{name}"
            );
            assert_eq!(
                facts["pumps"],
                Value::from(tables.coupling().pumps()),
                "{name}"
            );
            assert_eq!(
                facts["channels"],
                tables.coupling().channel_count(),
                "{name}"
            );
            assert_eq!(
                facts["coefficients"],
                tables.coupling().entries().len(),
                "{name}"
            );
        }
        if let Some(expected) = facts.get("contact") {
            let contact = drum.last_contact();
            assert_eq!(expected["touchCount"], contact.touch_count);
            assert_close(contact.first_lobe_seconds, &expected["firstLobeSeconds"]);
            assert_close(contact.dwell_seconds, &expected["dwellSeconds"]);
            assert_close(contact.peak_force_n, &expected["peakForceN"]);
            assert_close(contact.impulse_n_s, &expected["impulseNS"]);
        }
    }
}

#[test]
fn the_fast_integrator_matches_every_two_headed_render() {
    for case in cases()
        .into_iter()
        .filter(|case| case.facts["model"] == "double-head")
    {
        let ours = fast(
            &case.document,
            case.document.sample_rate_hz,
            &case.hits,
            case.audio.len(),
        );
        let residual = residual_db(&case.audio, &ours);
        println!("{}: {residual:.1} dB", case.name);
        // That drum's reference has no frequency warping, and the midpoint rule has.
        let limit = if case.name == "linear-uncoupled" {
            -36.0
        } else {
            -57.0
        };
        assert!(residual <= limit, "{}: {residual} dB", case.name);
    }
}

#[test]
fn the_default_drum_has_the_reference_modes() {
    assert_eq!(Document::default(), fixture_drum("default"));
    let (tables, expected) = (
        Tables::new(&Document::default()).unwrap(),
        fixture_json("default-tables"),
    );
    let rows = |key: &str, count: usize| {
        let rows = expected[key].as_array().unwrap();
        assert_eq!(rows.len(), count);
        rows
    };
    for (side, key) in [
        (Side::Batter, "batterModes"),
        (Side::Resonant, "resonantModes"),
    ] {
        for (mode, row) in tables
            .modes(side)
            .iter()
            .zip(rows(key, tables.modes(side).len()))
        {
            assert_eq!(row["azimuthalOrder"], mode.shape.azimuthal_order);
            assert_eq!(row["radialOrder"], mode.shape.radial_order);
            assert_eq!(
                row["orientation"],
                ["cos", "sin"][mode.orientation as usize]
            );
            for (key, ours) in [
                ("besselZero", mode.shape.bessel_zero),
                ("wavenumberPerM", mode.wavenumber_per_m),
                ("frequencyHz", mode.frequency_hz()),
                ("structuralDecayPerSecond", mode.structural_decay_per_second),
                ("radiationDecayPerSecond", mode.radiation_decay_per_second),
                ("decayRatePerSecond", mode.decay_per_second),
                ("modalMassKg", mode.mass_kg),
                ("strikeAccelerationPerN", mode.strike_weight / mode.mass_kg),
                ("pickupShape", mode.pickup_shape),
                ("pickupShape", mode.shape_at(0.65, 0.6)),
                ("radiationWeight", mode.radiation_weight_m2),
                ("radiatingMomentM2", mode.radiating_moment_m2),
                ("sweptAreaM2", mode.swept_area_m2),
            ] {
                assert_close(ours, &row[key]);
            }
        }
    }
    for (air, row) in tables
        .air_modes()
        .iter()
        .zip(rows("cavityModes", tables.air_modes().len()))
    {
        assert_close(air.neumann_zero, &row["neumannZero"]);
        assert_close(air.angular_frequency, &row["angularFrequency"]);
        assert_close(air.volume_norm_m3, &row["volumeNormM3"]);
        assert_close(air.stiffness_pa_per_m3, &row["stiffnessPaPerM3"]);
    }
    let mut entries = tables.coupling().entries().to_vec();
    entries.sort_by_key(|entry| (entry.channel, entry.row, entry.column));
    for (entry, row) in entries.iter().zip(rows("coupling", entries.len())) {
        assert_eq!(
            [&row["channel"], &row["row"], &row["column"]],
            [entry.channel + 1, entry.row, entry.column]
                .map(Value::from)
                .each_ref()
        );
        assert_close(entry.value_per_m, &row["value"]);
    }
    assert_close(worst_force_hz(&tables), &expected["worstForceHz"]);
}

/// The highest frequency that the coupling's force can reach.
fn worst_force_hz(tables: &Tables) -> f64 {
    let (modes, coupling) = (tables.modes(Side::Batter), tables.coupling());
    let mut channels = vec![(0.0_f64, 0.0_f64); coupling.channel_count()];
    for entry in coupling.entries() {
        let [low, high] = [entry.row, entry.column].map(|at| modes[usize::from(at)].frequency_hz());
        let (sum, single) = &mut channels[usize::from(entry.channel)];
        (*sum, *single) = (sum.max(low + high), single.max(high));
    }
    let reaches = channels.iter().map(|(sum, single)| sum + single);
    reaches.fold(0.0, f64::max)
}

#[test]
fn the_default_drum_has_the_reference_response_and_release() {
    let (mut drum, expected) = (
        ExactDrum::new(&Document::default()).unwrap(),
        fixture_json("default-tables"),
    );
    for row in expected["frequencyResponse"].as_array().unwrap() {
        let raw = drum
            .frequency_response(row["frequencyHz"].as_f64().unwrap())
            .unwrap()
            .batter
            .raw;
        assert_close(raw.norm(), &row["rawRadiatedMagnitude"]);
        assert_close(raw.arg(), &row["rawRadiatedPhaseRad"]);
    }
    for frequency_hz in [0.0, 24_000.0, f64::NAN] {
        assert!(drum.frequency_response(frequency_hz).is_err());
    }
    assert!(!drum.is_active());
    drum.strike(1.0).unwrap();
    let active_samples = std::iter::from_fn(|| drum.is_active().then(|| drum.tick())).count();
    assert_eq!(expected["samplesUntilInactive"], active_samples);
}
