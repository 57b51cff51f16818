//! The strongest partial, and its glide.

use batterhead_offline::analysis::{cents, glide, strongest_partial_hz};
use batterhead_offline::recording::RATE_HZ;

use crate::signals::{GLIDE_SECONDS, TOM, assert_near, partial, ring, ring_at};

#[test]
fn the_strongest_partial_is_read_between_the_bins() {
    for hz in [55.3, 120.0, 238.77, 5000.1] {
        let hit = ring(
            &[partial(hz, -10.0, 1.0), partial(1.6 * hz, -6.0, 0.2)],
            1.0,
        );
        assert_near(cents(strongest_partial_hz(&hit), hz), 0.0, 1.0);
    }
}

#[test]
fn a_hit_with_no_sustain_does_not_take_the_pitch_of_the_hum() {
    let rim = ring(
        &[
            partial(1700.0, 0.0, 0.02),
            partial(60.0, -70.0, f64::INFINITY),
        ],
        0.5,
    );
    assert_near(strongest_partial_hz(&rim), 1700.0, 2.0);
}

#[test]
fn a_glide_of_five_semitones_is_followed_beside_other_modes() {
    let hit = ring_at(RATE_HZ, &TOM, 0.33, 1.0);
    let spans = [
        0..1920,
        1920..3840,
        3840..6000,
        9600..12_000,
        24_000..28_800,
    ];
    for (span, hz) in spans.iter().zip(glide::track(&hit, 120.0, &spans)) {
        let seconds = span.start.midpoint(span.end) as f64 / RATE_HZ;
        let expected_hz = 120.0 * (1.0 + 0.33 * (-seconds / GLIDE_SECONDS).exp());
        assert_near(cents(hz.unwrap(), expected_hz), 0.0, 6.0);
    }
}

#[test]
fn the_tracker_resolves_a_fifth_of_a_cent() {
    let spans = [0..2400, 4800..9600];
    let track = |cents: f64| {
        let hit = ring(&[partial(120.0 * (cents / 1200.0).exp2(), -6.0, 1.0)], 0.3);
        glide::track(&hit, 120.0, &spans)
    };
    for step in 0..40 {
        let from = 7.0 * f64::from(step);
        for (low, high) in track(from).into_iter().zip(track(from + 0.2)) {
            assert_near(cents(high.unwrap(), low.unwrap()), 0.2, 0.05);
        }
    }
}

#[test]
fn there_is_no_pitch_past_the_end_or_in_silence() {
    let spans = [0..2400, 9600..12_000];
    assert_eq!(glide::track(&ring(&TOM, 0.1), 120.0, &spans)[1], None);
    assert_eq!(glide::track(&[0.0; 12_000], 120.0, &spans), [None, None]);
}
