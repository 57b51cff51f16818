//! Knob values as text.

use batterhead_dsp::kit::{MASTER, Pad};
use batterhead_dsp::knob::Knob;
use batterhead_dsp::model::Model;
use batterhead_measure::cases::seeded;
use proptest::prelude::*;

fn physical(id: &str) -> &'static Knob {
    &Model::Physical.knobs()[Model::Physical.knob_named(id).unwrap()]
}

#[test]
fn values_are_shown_in_their_units() {
    assert_eq!(physical("b.tune").format(1250.0), "1250 N/m");
    assert_eq!(physical("b.tune").format(999.99), "1000 N/m");
    assert_eq!(physical("size").format(0.3048), "0.3048 m");
    assert_eq!(physical("hit.a").format(-0.001), "0.0°");
    assert_eq!(MASTER.format(-6.04), "-6.0 dB");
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
        (&MASTER, "−6 dB", -6.0),
        (&MASTER, "+3", 3.0),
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
    fn shown_text_reads_back_to_nearly_the_value_and_exactly_the_text(position in 0.0..=1.0_f64) {
        for knob in Model::all().flat_map(Model::knobs).chain([&MASTER, &Pad::PAN, &Pad::VARIATION]) {
            let value = knob.value_at(position);
            let read = knob.parse(&knob.format(value)).unwrap();
            prop_assert!((knob.position_of(read) - knob.position_of(value)).abs() < 1e-3, "{}", knob.id);
            let through_a_host = knob.value_at(f64::from(knob.position_of(read) as f32));
            prop_assert_eq!(knob.format(through_a_host), knob.format(value));
        }
    }

    #[test]
    fn no_text_gives_a_value_that_is_not_finite(text in "[-+0-9.,ekK% −°×a-z]{0,8}") {
        prop_assert!(physical("size").parse(&text).ok().is_none_or(f64::is_finite));
    }
}
