//! Each term of the distance answers to its own kind of difference, and takes relate as they should.

use batterhead_offline::analysis::{Distance, Features, Partial, series};
use batterhead_offline::recording::{RATE_HZ, Recording};

use crate::signals::{TOM, assert_near, features, partial, ring, ring_at};

fn from_tom(samples: &[f32]) -> Distance {
    Distance::between(&features(&ring(&TOM, 2.0)), &features(samples))
}

fn changed(change: impl FnMut(&mut Partial)) -> Distance {
    let mut partials = TOM;
    partials.iter_mut().for_each(change);
    from_tom(&ring(&partials, 2.0))
}

#[test]
fn loudness_counts_for_nothing() {
    for term in changed(|partial| partial.level_db -= 30.0).terms() {
        assert_near(term.value.unwrap(), 0.0, 0.02);
    }
}

#[test]
fn tuning_shows_in_the_frequencies_and_not_in_the_decay() {
    let distance = changed(|partial| partial.frequency_hz *= (30.0_f64 / 1200.0).exp2());
    assert_near(distance.pitch_cents, 30.0, 0.5);
    assert_near(distance.partial_frequency_cents.unwrap(), 30.0, 0.1);
    assert_near(distance.partial_decay_percent.unwrap(), 0.0, 0.5);
}

#[test]
fn damping_shows_in_the_decay_the_levels_and_the_envelope() {
    let distance = changed(|partial| partial.t60_seconds /= 2.0);
    assert_near(distance.partial_decay_percent.unwrap(), 100.0, 1.0);
    // Half the energy, so each partial starts 3 dB higher against the whole.
    assert_near(distance.partial_level_db.unwrap(), 3.0, 0.2);
    assert!(
        distance.envelope_db > 10.0 && distance.bands_db > 3.0,
        "{distance}"
    );
}

#[test]
fn a_lost_partial_is_missed_and_a_new_one_is_invented() {
    let fewer = from_tom(&ring(&TOM[..3], 2.0));
    assert_near(fewer.missed_partials_percent.unwrap(), 6.2, 0.2);
    assert_eq!(fewer.invented_partials_percent, Some(0.0));
    let more = from_tom(&ring(
        &[&TOM[..], &[partial(3000.0, -10.0, 0.1)]].concat(),
        2.0,
    ));
    assert_eq!(more.missed_partials_percent, Some(0.0));
    // Traced back through the half millisecond before the hit, the new one starts at -9.7 dB.
    assert_near(more.invented_partials_percent.unwrap(), 12.6, 0.2);
    assert!(more.attack_balance_db > 20.0, "{more}");
}

#[test]
fn a_glide_shows_in_its_term() {
    let distance = from_tom(&ring_at(RATE_HZ, &TOM, 0.1, 2.0));
    assert_near(distance.glide_cents.unwrap(), 75.0, 10.0);
}

#[test]
fn a_hit_that_was_cut_short_says_nothing_of_the_tail() {
    let (whole, cut) = (features(&ring(&TOM, 2.0)), features(&ring(&TOM, 0.3)));
    for distance in [
        Distance::between(&whole, &cut),
        Distance::between(&cut, &whole),
    ] {
        assert!(
            distance.bands_db < 0.1 && distance.envelope_db < 0.1,
            "{distance}"
        );
    }
}

#[test]
fn a_low_sample_rate_says_nothing_of_the_bands_above_it() {
    let bright = features(&ring(
        &[&TOM[..], &[partial(13_000.0, -45.0, 1.0)]].concat(),
        2.0,
    ));
    let dull = Recording::from_samples(&ring_at(22_050.0, &TOM, 0.0, 2.0), 22_050.0).unwrap();
    assert!(Distance::between(&Features::of(&dull), &bright).bands_db < 0.5);
    assert!(Distance::between(&features(&dull.samples), &bright).bands_db > 2.0);
}

#[test]
fn rank_and_linear_correlation_tell_a_curve_from_a_line() {
    let takes = [
        (-20.0, 102.0),
        (-10.0, 140.0),
        (-30.0, 101.0),
        (-40.0, 100.0),
    ]
    .map(|(level_db, hz)| features(&ring(&[partial(hz, level_db, 0.8)], 1.0)));
    let trends = series::trends(&takes.each_ref());
    let pitch = trends
        .iter()
        .find(|trend| trend.feature == "pitch")
        .unwrap();
    assert_near(pitch.rank_correlation, 1.0, 1e-9);
    assert_near(pitch.linear_correlation, 0.8006, 0.005);
    assert_near(pitch.order_correlation, -0.8, 1e-9);
    assert_near(pitch.slope_per_db, 1.21, 0.01);
    assert!(!series::look_normalised(&takes.each_ref()));
    assert_eq!(series::trends(&[&takes[0], &takes[1]]), []);
    assert_eq!(series::trends(&[&takes[0]; 3]), []);
}
