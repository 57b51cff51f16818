//! Known partials are recovered.

use batterhead_measure::cases::seeded;
use batterhead_offline::analysis::{Partial, cents, partials};
use batterhead_offline::recording::RATE_HZ;
use proptest::prelude::*;

use crate::signals::{TOM, assert_near, features, noise, partial, ring, ring_at};

#[track_caller]
fn assert_recovered(found: &[Partial], known: &[Partial], most_cents: f64, t60_share: f64) {
    for known in known {
        let apart = |it: &Partial| cents(it.frequency_hz, known.frequency_hz).abs();
        let nearest = found
            .iter()
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))
            .unwrap();
        assert!(
            apart(nearest) < most_cents
                && (nearest.t60_seconds / known.t60_seconds - 1.0).abs() < t60_share
                && (nearest.level_db - known.level_db).abs() < 1.0,
            "{known:?} came out as {nearest:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn random_partials_are_within_a_cent_and_three_percent(
        mut hz in 50.0..400.0_f64,
        steps in prop::collection::vec((1.25..1.7_f64, -36.0..-12.0_f64, 0.3..3.0_f64), 1..8),
        seconds in 1.0..2.5_f64,
    ) {
        let known = Vec::from_iter(steps.into_iter().map(|(ratio, level_db, t60_seconds)| {
            hz *= ratio;
            partial(hz, level_db, t60_seconds)
        }));
        let found = features(&ring(&known, seconds)).partials;
        assert_recovered(&found, &known, 1.0, 0.03);
        prop_assert_eq!(found.len(), known.len(), "{:?}", found);
    }
}

#[test]
fn a_beating_pair_is_two_partials() {
    let known = [partial(200.0, -10.0, 2.0), partial(205.0, -14.0, 2.5)];
    assert_recovered(&partials(&ring(&known, 3.0)), &known, 1.0, 0.03);
}

#[test]
fn a_partial_that_dies_at_once_is_found_beside_one_that_lasts() {
    let known = [partial(90.0, -10.0, 4.0), partial(1700.0, -10.0, 0.05)];
    assert_recovered(&partials(&ring(&known, 3.0)), &known, 1.0, 0.03);
}

#[test]
fn a_short_partial_above_a_long_one_is_no_glide() {
    let known = [partial(200.0, -26.0, 2.0), partial(240.0, -6.0, 0.4)];
    assert_recovered(&partials(&ring(&known, 2.0)), &known, 1.0, 0.03);
}

#[test]
fn a_noise_floor_and_a_cut_tail_change_little() {
    let clean = ring(&TOM, 2.0);
    let noisy = Vec::from_iter(
        clean
            .iter()
            .zip(noise())
            .map(|(sample, noise)| sample + 1e-3 * noise),
    );
    assert_recovered(&partials(&noisy), &TOM, 1.0, 0.03);
    assert_recovered(&partials(&clean[..12_000]), &TOM, 1.0, 0.03);
}

#[test]
fn gliding_partials_are_given_once_where_they_settle() {
    let known = TOM.map(|it| partial(it.frequency_hz, it.level_db, 3.0 * it.t60_seconds));
    let found = partials(&ring_at(RATE_HZ, &known, 0.25, 3.0));
    assert_recovered(&found, &known, 1.0, 0.03);
    let strong = found.iter().filter(|partial| partial.level_db > -40.0);
    assert_eq!(strong.count(), known.len(), "{found:?}");
}

#[test]
fn noise_has_no_partials() {
    assert_eq!(partials(&Vec::from_iter(noise().take(48_000))), []);
}

#[test]
fn the_decay_of_the_whole_hit_needs_no_tail() {
    for seconds in [0.3, 3.0] {
        let hit = features(&ring(&[partial(300.0, -6.0, 1.5)], seconds));
        assert_near(hit.t60_seconds.unwrap(), 1.5, 0.045);
    }
}
