//! Reading, refusing, migrating and writing drum documents.

use batterhead_dsp::json;
use batterhead_dsp::physical::Document;
use batterhead_measure::cases::seeded;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::{any_drum, fixture_drum, fixture_json, fixture_path};

fn with(mut document: Value, pointer: &str, value: Value) -> Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    document.pointer_mut(parent).unwrap()[key] = value;
    document
}

fn refusal(document: &Value) -> String {
    Document::from_value(document).unwrap_err().to_string()
}

#[test]
fn a_document_is_written_as_it_was_read() {
    for name in [
        "default",
        "floor-tom",
        "rotated-axes",
        "hertzian",
        "high-96k",
        "linear-uncoupled",
    ] {
        let written = fixture_drum(name).to_json().unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(&written).unwrap(),
            fixture_json(name),
            "{name}"
        );
    }
}

#[test]
fn an_error_gives_the_path_the_value_and_what_is_allowed() {
    for (pointer, value, parts) in [
        (
            "/batter/radiusM",
            json!(7.5),
            ["batter.radiusM:", "7.5", "0.02 to 1"],
        ),
        (
            "/batter/radiusM",
            json!(null),
            ["batter.radiusM:", "missing", "0.02 to 1"],
        ),
        (
            "/batter/radiusM",
            json!("big"),
            ["batter.radiusM:", "\"big\"", "not a number"],
        ),
        (
            "/batter/radius",
            json!(0.2),
            ["batter", "unknown field `radius`", "radiusM"],
        ),
        (
            "/strike/contactRadiusM",
            json!(0.1),
            ["strike.contactRadiusM:", "0.1", "0.0762"],
        ),
        (
            "/strike/contact/model",
            json!("soft"),
            ["strike.contact.model:", "soft", "hertzian"],
        ),
        ("/quality", json!("best"), ["quality:", "best", "draft"]),
        (
            "/resonantModeLimit",
            json!(-3),
            ["resonantModeLimit:", "-3", "1 to 160"],
        ),
        (
            "/cavity/modeCount",
            json!(4),
            ["cavity.modeCount:", "4", "1, 3, 5, 6 and 8"],
        ),
        (
            "/cavity/modeCount",
            json!(5.5),
            ["cavity.modeCount:", "5.5", "whole number"],
        ),
        (
            "/pickup/lowpassHz",
            json!(20),
            ["pickup.lowpassHz:", "20", "35 to 192000"],
        ),
        (
            "/attack/decaySeconds",
            json!(0.02),
            ["attack", "unknown field", "decaySeconds"],
        ),
        (
            "/batter/enabled",
            json!(false),
            ["batter.enabled:", "false", "true"],
        ),
        (
            "/version",
            json!(12),
            ["version:", "12 is from a newer", "up to version 11"],
        ),
        (
            "/version",
            json!(null),
            ["version:", "missing", "version 11"],
        ),
        (
            "/nonlinearity/maximumTensionRatio",
            json!(0.3),
            ["nonlinearity.maximumTensionRatio:", "0.3", "0.2346"],
        ),
        (
            "/nonlinearity/coupling/pumpCount",
            json!(1),
            ["nonlinearity.coupling.pumpCount:", "1", "2 to 8"],
        ),
        (
            "/nonlinearity/coupling/aliasFraction",
            json!(0.05),
            ["nonlinearity.coupling.aliasFraction:", "0.05", "0.07"],
        ),
        (
            "/resonant/modeDecayCorrections/0/decayRatePerSecond",
            json!(-50),
            [
                "resonant.modeDecayCorrections[0].decayRatePerSecond:",
                "-50",
                "-8.58",
            ],
        ),
    ] {
        let message = refusal(&with(fixture_json("default"), pointer, value));
        assert!(
            parts.iter().all(|part| message.contains(part)),
            "{pointer}: {message}"
        );
    }
}

#[test]
fn rules_between_fields_are_enforced() {
    let refused = |change: fn(&mut Document), path: &str| {
        let mut document = Document::default();
        change(&mut document);
        let message = document.to_json().unwrap_err().to_string();
        assert!(message.starts_with(path), "{message}");
    };
    refused(
        |it| it.batter.mode_decay_corrections.extend_from_within(..),
        "batter.modeDecayCorrections[1]",
    );
    refused(|it| it.pickup.distance_m = f64::NAN, "pickup.distanceM");
    refused(
        |it| (it.batter.frequency_limit_fraction, it.batter.radius_m) = (0.05, 0.03),
        "cavity.modeCount",
    );
    refused(
        |it| {
            (
                it.resonant.radius_m,
                it.resonant.tension_n_per_m,
                it.resonant.surface_density_kg_per_m2,
            ) = (0.02, 1e5, 0.01)
        },
        "resonant.frequencyLimitFraction",
    );
    refused(
        |it| {
            (
                it.resonant.enabled,
                it.nonlinearity.batter_tension_coefficient_n_per_m3,
            ) = (false, 0.0)
        },
        "nonlinearity.batterTension",
    );
}

#[test]
fn each_old_version_takes_every_later_step_and_no_earlier_one() {
    let mut newest = Document::default();
    (
        newest.batter.radiation_loss_per_second,
        newest.pickup.distance_m,
    ) = (3.0, 0.1);
    (
        newest.cavity.coupling01,
        newest.pickup.output_gain,
        newest.attack.decay_scale,
    ) = (0.5, 0.01, 2.0);
    (newest.strike.contact.exponent, newest.resonant_mode_limit) = (2.0, 12);
    for version in 1..=11 {
        let mut old = with(
            serde_json::to_value(&newest).unwrap(),
            "/version",
            json!(version),
        );
        if version <= 8 {
            old = with(old, "/attack/decaySeconds", json!(0.02));
        }
        let read = Document::from_value(&old).unwrap();
        let overwritten_up_to = [
            (
                1,
                read.batter.radiation_loss_per_second == 1.5 && read.pickup.distance_m == 0.03,
            ),
            (2, !read.nonlinearity.enabled),
            (3, read.cavity.coupling01 == 1.0),
            (4, read.resonant.tension_asymmetry.split_ratio == 0.0),
            (6, read.cavity.stiffness_scale == 1.0),
            (7, read.pickup.output_gain == 0.0048),
            (8, read.attack.decay_scale == 1.0),
            (9, read.strike.contact.exponent == 1.5),
            (
                10,
                read.cavity.mode_count == 1 && read.resonant_mode_limit == 24,
            ),
            (10, !read.nonlinearity.coupling.enabled),
        ];
        for (last, overwritten) in overwritten_up_to {
            assert_eq!(
                overwritten,
                version <= last,
                "version {version}, step from {last}"
            );
        }
    }
}

#[test]
fn only_an_old_document_may_lack_the_attack_layer() {
    let without = |name| with(fixture_json(name), "/attack", json!(null));
    assert!(
        !Document::from_value(&without("version-1"))
            .unwrap()
            .attack
            .enabled
    );
    assert!(refusal(&without("default")).starts_with("attack.centreHz"));
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    for name in ["default", "version-1"] {
        let text = std::fs::read_to_string(fixture_path(&format!("{name}.json"))).unwrap();
        let utf16 = "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes);
        for bytes in [
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
            text.to_uppercase()
                .replace("TRUE", "true")
                .replace("FALSE", "false")
                .into_bytes(),
            text.replace("\"radialOrder\": 1", "\"radialOrder\": 1.0")
                .into_bytes(),
            utf16.collect(),
        ] {
            assert_eq!(Document::from_json(&bytes), Ok(fixture_drum(name)));
        }
    }
}

#[test]
fn damaged_and_ambiguous_files_are_refused_with_their_cause() {
    let message = |bytes: &[u8]| Document::from_json(bytes).unwrap_err().to_string();
    assert!(message(b"{\n\"version\": 11,\n}").contains("trailing comma at line 3"));
    assert!(message(br#"{"version": 11, "Version": 3}"#).contains("\"Version\" is given twice"));
    assert!(message(b"{\"version\": 1").contains("EOF"));
    assert!(message(b"\x89PNG").contains("not UTF-8"));
    assert!(message(&[b'['; 100_000]).contains("limit of 32 levels"));
    assert!(message(&vec![b' '; json::MAX_BYTES + 1]).contains("8 MB"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_valid_drum_survives_writing_and_reading(document in any_drum()) {
        prop_assert_eq!(Document::from_json(document.to_json().unwrap().as_bytes()), Ok(document));
    }
}
