//! The clean-up that every hit goes through.

use batterhead_dsp::bare;
use batterhead_dsp::kit::Sound;
use batterhead_dsp::model::Model;
use batterhead_measure::cases::seeded;
use batterhead_measure::level::residual_db;
use batterhead_offline::analysis::Distance;
use batterhead_offline::recording::{AudioError, RATE_HZ, Recording, onset};
use proptest::prelude::*;

use crate::signals::{TOM, assert_near, features, noise, partial, recording, ring};

#[test]
fn silence_around_a_hit_and_an_offset_under_it_are_removed() {
    let hit = ring(&TOM, 1.5);
    let padded = [&[0.0; 9000][..], &hit, &[0.0; 9000]].concat();
    let offset = Vec::from_iter(padded.iter().map(|sample| sample + 0.2));
    assert_eq!(onset(&padded), 9000 + 2 - 24);
    let (clean, mended) = (recording(&hit), recording(&offset));
    assert!(residual_db(&clean.samples, &mended.samples) < -80.0);
    assert!(residual_db(&hit[1..], &clean.samples[23..]) < -100.0);
}

#[test]
fn a_second_hit_is_left_out_even_on_a_drum_that_still_rings() {
    for (t60_seconds, delay, gain) in [(0.5, 9600, 0.5), (0.5, 30_000, 1.4), (8.0, 14_400, 1.0)] {
        let hit = ring(
            &[
                partial(60.0, -12.0, t60_seconds),
                partial(2500.0, -18.0, 0.05),
            ],
            2.0,
        );
        let mut both = hit.clone();
        for (sample, second) in both[delay..].iter_mut().zip(&hit) {
            *sample += gain * second;
        }
        let first = recording(&both);
        assert!(
            (delay - 1000..=delay + 24).contains(&first.samples.len()),
            "{delay}"
        );
        assert!(first.next_hit_seconds.is_some());
        assert_near(first.peak.into(), recording(&hit).peak.into(), 0.002);
    }
}

#[test]
fn a_hit_ends_where_it_sinks_into_noise() {
    let hit = ring(&TOM, 3.0);
    let noisy = hit
        .iter()
        .zip(noise())
        .map(|(sample, noise)| sample + 3e-3 * noise);
    let noisy = features(&Vec::from_iter(noisy));
    assert!(noisy.is_cut_short);
    assert_near(noisy.seconds, 0.8, 0.05);
    assert!(Distance::between(&features(&hit), &noisy).envelope_db < 0.5);
}

#[test]
fn no_model_is_taken_for_two_hits_or_loses_its_beginning() {
    for model in Model::all() {
        let samples = bare::stroke(&Sound::new(model), RATE_HZ, 1.0, None).unwrap();
        let hit = recording(&samples);
        let left_out = (
            hit.late_start_seconds,
            hit.next_hit_seconds,
            hit.had_background,
        );
        assert_eq!(left_out, (None, None, false), "{}", model.id());
    }
}

#[test]
fn clipping_and_a_cut_tail_are_noticed() {
    let hit = ring(&TOM, 2.0);
    let clipped = Vec::from_iter(hit.iter().map(|sample| sample.min(0.3)));
    assert!(recording(&clipped).is_clipped && !recording(&hit).is_clipped);
    let low = ring(&[partial(60.0, -6.0, 1.0)], 1.0).into_iter();
    let eight_bits = Vec::from_iter(low.map(|sample| (sample * 128.0).round() / 128.0));
    assert!(!recording(&eight_bits).is_clipped);
    assert!(recording(&hit[..24_000]).is_cut_short() && !recording(&hit).is_cut_short());
}

#[test]
fn what_is_no_hit_is_refused_with_its_cause() {
    let cause = |samples: &[f32], rate_hz| Recording::from_samples(samples, rate_hz).unwrap_err();
    let dither = Vec::from_iter(noise().take(9000).map(|sample| 1e-7 * sample));
    for silence in [&[][..], &[0.0; 9000], &[0.3; 9000], &dither] {
        assert!(matches!(cause(silence, RATE_HZ), AudioError::Silent));
    }
    assert!(matches!(
        cause(&[0.0, 1.0, 0.0, 0.0], RATE_HZ),
        AudioError::TooShort
    ));
    assert!(matches!(
        cause(&[0.5, f32::NAN], RATE_HZ),
        AudioError::Damaged { .. }
    ));
    assert!(matches!(cause(&dither, 0.0), AudioError::Rate(_)));
    assert!(matches!(
        cause(&vec![0.0; 61 * 8000], 8000.0),
        AudioError::TooLong { .. }
    ));
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_steps_and_bursts_give_finite_distances_or_an_error(
        pieces in prop::collection::vec((0..12_u32, -1.0..1.0_f32, any::<bool>()), 1..12),
        gain_db in -110.0..190.0_f32,
    ) {
        let gain = 10_f32.powf(gain_db / 20.0);
        let samples = Vec::from_iter(pieces.into_iter().flat_map(|(power, level, is_noise)| {
            noise().take(1 << power).map(move |noise| gain * level * if is_noise { noise } else { 1.0 })
        }));
        if Recording::from_samples(&samples, RATE_HZ).is_ok() {
            let (odd, tom) = (features(&samples), features(&ring(&TOM, 0.2)));
            prop_assert!(odd.partials.iter().all(|partial| partial.energy_db().is_finite()));
            for term in Distance::between(&odd, &tom).terms() {
                prop_assert!(term.value.is_none_or(f64::is_finite), "{:?}", term);
            }
        }
    }
}
