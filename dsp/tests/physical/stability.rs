//! No valid drum, knob corner or roll blows up or outlives the release bound.

use batterhead_dsp::physical::{Document, ExactDrum, knobs};
use batterhead_measure::cases::seeded;
use batterhead_measure::level::peak;
use proptest::prelude::*;

use crate::common::{
    ONE_HIT, Player, any_drum, corner_knobs, drum_with, exact, fixture_drum, roll, wide_drum,
};

#[test]
fn the_longest_ring_fades_out_at_eight_seconds() {
    let document = drum_with(&[
        ("damp", 0.25),
        ("d.tilt", 0.0),
        ("dec", 1.0),
        ("qual", 0.0),
        ("nlin", 0.0),
    ]);
    let bound = 8 * 8000;
    let mut player = Player::new(&document, knobs::imported(&document), 8000.0);
    let ours = player.play(ONE_HIT, bound + 100, 64);
    assert!(!player.voice.is_sounding());
    let mut drum = ExactDrum::at_rate(&document, 8000.0).unwrap();
    drum.strike(1.0).unwrap();
    let mut reference = vec![0.0; bound + 100];
    drum.render(&mut reference);
    assert!(!drum.is_active());
    for sound in [ours, reference] {
        let level = peak(&sound[bound - 400..]);
        assert!(level > 0.01 && peak(&sound[bound - 4..]) < 0.02 * level);
        assert_eq!(peak(&sound[bound..]), 0.0);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_drum_stays_finite_and_ends(
        document in any_drum(),
        rate_hz in prop_oneof![Just(8_000.0), Just(11_025.0), Just(48_000.0)],
        spacing in 1..400_usize,
    ) {
        let mut player = Player::new(&document, knobs::imported(&document), rate_hz);
        prop_assert!(peak(&player.play(&roll(30, spacing), 30 * spacing, 64)).is_finite());
        prop_assert!(peak(&exact(&document, rate_hz, &roll(4, spacing), 2000)).is_finite());
        if rate_hz == 8_000.0 {
            prop_assert!(peak(&player.play(ONE_HIT, 8 * 8000, 4096)).is_finite());
            prop_assert!(!player.voice.is_sounding());
        }
    }

    #[test]
    fn a_roll_with_every_knob_leaping_stays_bounded(
        settings in proptest::collection::vec(corner_knobs(), 8),
        base in proptest::sample::select(vec![Document::default(), fixture_drum("hertzian"), wide_drum(&[])]),
        spacing in 200..1200_usize,
    ) {
        let mut player = Player::new(&base, settings[0], 48_000.0);
        for values in settings.iter().cycle().take(24) {
            player.knobs = *values;
            // The default drum peaks near 1, and a big one with no damping near 10.
            prop_assert!(peak(&player.play(ONE_HIT, spacing, 64)) < 300.0);
        }
    }
}
