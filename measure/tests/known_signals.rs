//! The measurements give the right answers for signals whose answers are known.

use std::f64::consts::TAU;

use batterhead_measure::pitch::{cents, pitch_hz};
use batterhead_measure::spectrum::Spectrum;
use batterhead_measure::time::{dc_offset, excerpt, largest_step, length_seconds, t60_seconds};

const RATE_HZ: f64 = 44_100.0;

fn ring(hz: f64, t60_seconds: f64) -> Vec<f32> {
    let times = (0..RATE_HZ as u32).map(|index| f64::from(index) / RATE_HZ);
    let sample = |t: f64| (TAU * hz * t).sin() * 1e-3_f64.powf(t / t60_seconds);
    times.map(|t| sample(t) as f32).collect()
}

#[test]
fn a_decaying_sine_gives_back_its_pitch_and_decay() {
    for (hz, t60) in [(61.7, 0.6), (2_422.0, 0.3)] {
        let ring = ring(hz, t60);
        let pitch = pitch_hz(excerpt(&ring, RATE_HZ, 0.1..0.3), RATE_HZ, 20.0..8e3);
        assert!(cents(pitch, hz).abs() < 0.5, "{pitch} Hz");
        assert!((t60_seconds(&ring, RATE_HZ) / t60 - 1.0).abs() < 0.01);
        assert!((length_seconds(&ring, RATE_HZ, 30.0) / t60 - 0.5).abs() < 0.02);
    }
}

#[test]
fn a_steady_sine_gives_back_its_energy_centroid_slope_and_mean() {
    let sine = ring(441.0, f64::INFINITY);
    assert!((Spectrum::of_hit(&sine, RATE_HZ).band_db(400.0..480.0) + 3.01).abs() < 0.05);
    assert!((Spectrum::of_excerpt(&sine, RATE_HZ).centroid_hz() - 441.0).abs() < 0.1);
    assert!((f64::from(largest_step(&sine)) - TAU / 100.0).abs() < 1e-4);
    assert!((dc_offset(&sine[..50]) - 4.0 / TAU).abs() < 1e-3);
}
