//! Band powers and the envelope.

use std::f64::consts::PI;

use batterhead_offline::analysis::{bands, envelope, power_db};
use batterhead_offline::recording::RATE_HZ;

use crate::signals::{assert_near, partial, ring};

/// The textbook gain of a third-octave Butterworth band-pass of the sixth order.
fn butterworth_db(hz: f64, centre_hz: f64) -> f64 {
    let warp = |hz: f64| (PI * hz / RATE_HZ).tan();
    let [low, high] = [-1.0, 1.0].map(|side: f64| warp(centre_hz * (side / 6.0).exp2()));
    let detuning = (warp(hz).powi(2) - low * high) / (warp(hz) * (high - low));
    -power_db(1.0 + detuning.powi(6))
}

#[test]
fn every_band_has_the_butterworth_response_down_to_80_db() {
    assert_near(bands::CENTRES_HZ[13], 1000.0, 1e-9);
    for hz in [44.0, 50.0, 112.0, 440.0, 1000.0, 3564.0, 12_700.0, 15_000.0] {
        let frames = bands::frames(&ring(&[partial(hz, 0.0, f64::INFINITY)], 2.0), 48_000);
        for (centre_hz, power) in bands::CENTRES_HZ.into_iter().zip(frames[1]) {
            let expected_db = butterworth_db(hz, centre_hz).max(-80.0);
            assert_near(
                power_db(2.0 * f64::from(power)).max(-80.0),
                expected_db,
                0.05,
            );
        }
    }
}

#[test]
fn bands_are_causal_and_their_silence_is_not_denormal() {
    let mut click = vec![0.0; 48_000];
    click[480] = 1.0;
    let frames = bands::frames(&click, 240);
    assert!(frames[1].iter().all(|&power| power < 1e-20));
    assert!(frames[2][24] > 1e-4);
    assert!(frames.as_flattened().iter().all(|power| power.is_normal()));
}

#[test]
fn silence_fills_out_the_last_frame() {
    assert_eq!(envelope(&[0.5; 150], 100), [0.25, 0.125]);
    assert_eq!(bands::frames(&[0.5; 150], 100).len(), 2);
    assert!(bands::frames(&[], 100).is_empty());
}
