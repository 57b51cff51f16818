//! Knob values as text.

use batterhead_dsp::kit::{KitKnob, Pad, PadKnob, Table};
use batterhead_dsp::knob::{Knob, Unit};
use batterhead_dsp::model::Model;
use batterhead_measure::cases::seeded;
use proptest::prelude::*;

fn physical(id: &str) -> &'static Knob {
    &Model::Physical.knobs()[Model::Physical.knob_named(id).unwrap()]
}

fn knob_of(model: &str, id: &str) -> &'static Knob {
    let model: Model = model.parse().unwrap();
    &model.knobs()[model.knob_named(id).unwrap()]
}

#[test]
fn a_dial_shows_its_reading_and_a_pitch_its_note() {
    for (model, id, value, text) in [
        ("kick808", "tune", 25.0 / 60.0, "55.00 Hz A1"),
        ("kick808", "tune", 0.5, "60.00 Hz B1-49"),
        ("kick808", "decay", 0.5, "309.8 ms"),
        ("kick808", "decay", 1.0, "1.200 s"),
        ("kick808", "hold", 0.0, "0 ms"),
        ("kick808", "hold", 0.499_999, "1.000 s"),
        ("kick808", "drive", 0.25, "0.250"),
        ("hat606", "tone", 0.5, "8500 Hz"),
        ("hat606", "tune", 0.25, "-6.00 st"),
        ("mesh", "freq", 110.0, "110.0 Hz A2"),
    ] {
        assert_eq!(knob_of(model, id).format(value), text);
    }
}

#[test]
fn a_dial_takes_its_position_or_a_reading_or_a_note() {
    for (model, id, text, reading) in [
        ("kick808", "tune", "0.25", 45.0),
        ("kick808", "tune", "25 %", 45.0),
        ("kick808", "tune", "55hz", 55.0),
        ("kick808", "tune", "A1", 55.0),
        ("kick808", "tune", "bb1", 58.27),
        ("kick808", "tune", "F♯1", 46.249),
        ("kick808", "tune", "B1-49", 60.013),
        ("kick808", "tune", "70 Hz B1-49", 70.0),
        ("kick808", "decay", "1.1 s", 1.1),
        ("kick808", "decay", "250 ms", 0.25),
        ("clave808", "tune", "807.3 Hz", 807.333),
        ("clave808", "tune", "2k", 2_000.0),
        ("mesh", "damping", "1 s", 1.0),
        ("mesh", "freq", "C4", 261.626),
        ("physical", "atk.t", "A6", 1_760.0),
    ] {
        let knob = knob_of(model, id);
        let found = knob.reading(knob.parse(text).unwrap());
        assert!((found - reading).abs() < 1e-3, "{text} reads {found}");
    }
}

#[test]
fn a_reading_off_the_dial_is_refused_in_its_own_unit() {
    for (id, texts, range) in [
        (
            "tune",
            ["200 Hz", "A4", "-55 Hz", "50 ms", "H1"],
            "30 to 90 Hz",
        ),
        (
            "decay",
            ["1.3 s", "0 ms", "1e308 s", "55 Hz", "A1"],
            "80 ms to 1.2 s",
        ),
    ] {
        for text in texts {
            let error = knob_of("kick808", id).parse(text).unwrap_err().to_string();
            assert!(error.contains(text) && error.contains(range), "{error}");
        }
    }
}

#[test]
fn on_a_panel_a_bare_number_that_is_no_position_is_a_reading() {
    for (id, bare, text) in [
        ("tune", "55", "55 Hz"),
        ("tune", "0.25", "45 Hz"),
        ("decay", "250", "250 ms"),
        ("decay", "1.1", "1.1 s"),
    ] {
        let knob = knob_of("kick808", id);
        assert_eq!(knob.parse_on_panel(bare), knob.parse(text));
    }
}

#[test]
fn a_pad_file_takes_readings_for_its_knobs_but_not_for_a_notes_offsets() {
    let read = |model: &str, field: &str| {
        let text =
            format!(r#"{{"format": "batterhead-pad", "version": 1, "model": "{model}", {field}}}"#);
        Pad::from_json(text.as_bytes())
    };
    let pad = read("kick808", r#""knobs": {"tune": "45 Hz"}"#).unwrap();
    assert_eq!(pad.sound.unwrap().knobs[0], 0.25);
    for (model, offset) in [
        ("kick808", r#""tune": "45 Hz""#),
        ("kick808", r#""decay": "100 ms""#),
        ("mesh", r#""freq": "A1""#),
    ] {
        let notes = format!(r#""notes": [{{"note": 36, "offsets": {{{offset}}}}}]"#);
        let error = read(model, &notes).unwrap_err().to_string();
        assert!(error.contains("notes[0].offsets"), "{error}");
    }
}

#[test]
fn values_are_shown_in_their_units() {
    assert_eq!(physical("b.tune").format(1250.0), "1250 N/m");
    assert_eq!(physical("b.tune").format(999.99), "1000 N/m");
    assert_eq!(physical("size").format(0.3048), "0.3048 m");
    assert_eq!(physical("hit.a").format(-0.001), "0.0°");
    assert_eq!(KitKnob::Master.knob().format(-6.04), "-6.0 dB");
}

#[test]
fn the_panel_shows_everyday_units_and_only_the_digits_that_are_heard() {
    for (knob, value, text) in [
        (physical("size"), 0.3556, "14 in"),
        (physical("b.tune"), 1287.3, "1290 N/m"),
        (physical("hard"), 0.7004, "70 %"),
        (physical("atk.t"), 4321.0, "4.32 kHz"),
        (physical("hit.a"), -0.2, "0°"),
        (physical("damp"), 1.3712, "1.37×"),
        (knob_of("kick808", "tune"), 25.0 / 60.0, "55 Hz A1"),
        (knob_of("kick808", "tune"), 0.5, "60 Hz"),
        (knob_of("kick808", "decay"), 0.5, "310 ms"),
        (knob_of("kick808", "decay"), 1.0, "1.2 s"),
        (PadKnob::Ahead.knob(), 0.604, "60 cm"),
        (PadKnob::Pitch.knob(), 3.04, "+3 st"),
        (PadKnob::Pan.knob(), -35.2, "L 35"),
        (PadKnob::Pan.knob(), 0.3, "Centre"),
    ] {
        assert_eq!(knob.on_panel(value), text);
    }
}

#[test]
fn a_ratio_is_shown_and_read_as_so_many_to_one() {
    let ratio = KitKnob::CompressorRatio.knob();
    assert_eq!(ratio.on_panel(2.5), "2.5:1");
    for text in ["2.5", "2.5:1", "2,5 : 1", &ratio.format(2.5)] {
        assert_eq!(ratio.parse(text), Ok(2.5), "{text}");
    }
    for text in ["5:2", "1:4", ":1", "4:"] {
        assert!(ratio.parse(text).is_err(), "{text}");
    }
}

#[test]
fn a_pan_is_read_by_its_side_or_as_a_percentage() {
    let pan = PadKnob::Pan.knob();
    for (text, percent) in [
        ("-35.0 %", -35.0),
        ("35L", -35.0),
        ("r 20 %", 20.0),
        ("Left", -100.0),
        ("C", 0.0),
    ] {
        assert_eq!(pan.parse(text), Ok(percent));
    }
    assert!(
        ["l -35", "c 5", "lr"]
            .iter()
            .all(|text| pan.parse(text).is_err())
    );
}

#[test]
fn values_are_read_as_people_type_them() {
    for (knob, text, value) in [
        (physical("atk.t"), " 2.5 kHz ", 2500.0),
        (physical("atk.t"), "2k", 2000.0),
        (physical("atk.t"), "1e3hz", 1000.0),
        (physical("size"), "14\"", 0.3556),
        (physical("size"), "35 cm", 0.35),
        (physical("hard"), "0,125", 0.125),
        (physical("hard"), "40%", 0.4),
        (physical("qual"), "HIGH", 2.0),
        (KitKnob::Master.knob(), "−6 dB", -6.0),
        (KitKnob::Master.knob(), "+3", 3.0),
    ] {
        assert!((knob.parse(text).unwrap() - value).abs() < 1e-12, "{text}");
    }
    for text in ["", "loud", "NaN", "inf", "1e999", "1,250", "3 Hz", "1.2.3"] {
        let error = physical("b.tune").parse(text).unwrap_err().to_string();
        assert!(
            error.contains(text) && error.contains("300 to 3500 N/m"),
            "{error}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn shown_text_reads_back_to_nearly_the_value_and_exactly_the_text(position in prop_oneof![9 => 0.0..=1.0_f64, 1 => 0.0..0.01, 1 => Just(0.0), 1 => Just(1.0)]) {
        for knob in Model::all().flat_map(Model::knobs).chain(KitKnob::KNOBS).chain(PadKnob::KNOBS) {
            let value = knob.value_at(position);
            let read = knob.parse(&knob.format(value)).unwrap();
            let is_near_in_db = knob.unit == Unit::Decibels && (read - value).abs() <= 0.05;
            prop_assert!(is_near_in_db || (knob.position_of(read) - knob.position_of(value)).abs() < 1e-3, "{}", knob.id);
            let through_a_host = knob.value_at(f64::from(knob.position_of(read) as f32));
            prop_assert_eq!(knob.format(through_a_host), knob.format(value));
        }
    }

    #[test]
    fn the_panels_text_has_at_most_three_digits_that_count_and_reads_back(position in prop_oneof![9 => 0.0..=1.0_f64, 1 => Just(0.0), 1 => Just(1.0)]) {
        for knob in Model::all().flat_map(Model::knobs).chain(KitKnob::KNOBS).chain(PadKnob::KNOBS) {
            let text = knob.on_panel(knob.value_at(position));
            let number = text.split(" Hz").next().unwrap().split(" kHz").next().unwrap();
            let digits = String::from_iter(number.trim_end_matches(":1").chars().filter(char::is_ascii_digit));
            prop_assert!(digits.trim_matches('0').len() <= 3, "{text}");
            let read = knob.parse_on_panel(&text).unwrap();
            prop_assert!(knob.on_panel(read).starts_with(number), "{text}");
        }
    }

    #[test]
    fn no_text_gives_a_value_that_is_not_finite(text in "[-+0-9.,ekK% −°×#♭a-z]{0,8}") {
        for knob in [physical("size"), physical("atk.t"), knob_of("kick808", "tune"), knob_of("kick808", "hold")] {
            prop_assert!(knob.parse_on_panel(&text).ok().is_none_or(f64::is_finite));
        }
    }
}
