//! The metal voices against a plain simulation of the same circuits at 3 MHz.

use batterhead_measure::spectrum::Spectrum;

use super::circuit::Stroke;
use super::cowbell808::Cowbell808;
use super::cymbal606::Cymbal606;
use super::hat606::Hat606;
use super::{Machine, MachineVoice};
use crate::hit::Hit;
use crate::knob::KnobValues;
use crate::parts::metal::{Band, SPIKE_SECONDS};

const OVERSAMPLING: usize = 64;
const SECONDS: f64 = 0.25;
/// Long enough before the hit for the filters to forget their start.
const WARM_UP_SECONDS: f64 = 0.02;
/// The voices are flat up to here. Whatever aliases into this band counts as error.
const BAND_HZ: f64 = 18_000.0;

/// The circuit, step by step. A step that holds an edge gets the wave's mean across it.
fn simulate<const N: usize>(bands: &[Band<N>], rate_hz: f64) -> Vec<f32> {
    let mut output = vec![0.0; (SECONDS * rate_hz) as usize];
    for band in bands {
        let mut filters = band.filters.map(|filter| filter.digital(rate_hz));
        let squares = band.squares.oscillators(rate_hz);
        let edge = |oscillator: usize, index| (index, squares[oscillator].edge_time(index));
        let mut next: [(i64, f64); N] = std::array::from_fn(|oscillator| edge(oscillator, -100));
        for step in -((WARM_UP_SECONDS * rate_hz) as i64)..output.len() as i64 {
            let (end, mut sum) = (step as f64 + 0.5, 0.0);
            for (oscillator, next) in next.iter_mut().enumerate() {
                let amplitude = f64::from(squares[oscillator].amplitude);
                let before = |index: i64| {
                    if index % 2 == 0 {
                        -amplitude
                    } else {
                        amplitude
                    }
                };
                sum += before(next.0);
                while next.1 < end {
                    sum -= 2.0 * before(next.0) * (end - next.1).min(1.0);
                    *next = edge(oscillator, next.0 + 1);
                }
            }
            let filtered = filters
                .iter_mut()
                .fold(sum, |input, filter| filter.next(input));
            if let Ok(index) = usize::try_from(step) {
                let t = step as f64 / rate_hz;
                let gain = band.level
                    * 1e-3_f64.powf(t / band.t60_seconds)
                    * (1.0 - (-t / band.attack_seconds).exp())
                    * (1.0 + band.spike * (-t / SPIKE_SECONDS).exp());
                output[index] += (filtered * gain) as f32;
            }
        }
    }
    output
}

/// Every 64th sample, behind a Blackman-windowed sinc that is flat across the band.
fn decimate(fine: &[f32]) -> Vec<f32> {
    use std::f64::consts::PI;
    let half = 24 * OVERSAMPLING;
    let taps: Vec<f64> = (0..=2 * half)
        .map(|tap| {
            let (x, w) = (
                (tap as f64 - half as f64) / OVERSAMPLING as f64,
                PI * tap as f64 / half as f64,
            );
            let sinc = if x == 0.0 {
                1.0
            } else {
                (PI * x).sin() / (PI * x)
            };
            sinc * (0.42 - 0.5 * w.cos() + 0.08 * (2.0 * w).cos()) / OVERSAMPLING as f64
        })
        .collect();
    let padded = [&vec![0.0; half], fine, &vec![0.0; half]].concat();
    let windows = padded.windows(taps.len()).step_by(OVERSAMPLING);
    let dot = |window: &[f32]| {
        window
            .iter()
            .zip(&taps)
            .map(|(&x, tap)| f64::from(x) * tap)
            .sum::<f64>()
    };
    windows.map(|window| dot(window) as f32).collect()
}

fn assert_accuracy<const N: usize>(
    machine: Machine,
    bands: fn(&Stroke) -> Vec<Band<N>>,
    least_db: f64,
) {
    for (rate_hz, decay, tone) in [
        (48e3, 0.5, 0.5),
        (44.1e3, 0.0, 1.0),
        (44.1e3, 0.3, 0.0),
        (96e3, 0.1, 0.8),
    ] {
        let mut knobs = KnobValues::defaults(machine.knobs());
        (knobs[0], knobs[1]) = (decay, tone);
        let hit = Hit {
            seed: 7,
            ..Hit::new(1.0, &knobs)
        };
        let bands = bands(&Stroke::new(machine.knobs(), &hit, rate_hz));
        let reference = decimate(&simulate(&bands, rate_hz * OVERSAMPLING as f64));
        let mut error = vec![0.0; reference.len()];
        let mut voice = MachineVoice::new(rate_hz);
        voice.strike(machine, &hit);
        voice.render(&mut error, &mut reference.clone());
        error
            .iter_mut()
            .zip(&reference)
            .for_each(|(sample, exact)| *sample -= exact);
        let in_band = |samples: &[f32]| Spectrum::of_hit(samples, rate_hz).band_db(0.0..BAND_HZ);
        let ratio_db = in_band(&reference) - in_band(&error);
        println!(
            "{} at {rate_hz} Hz, decay {decay}, tone {tone}: {ratio_db:.1} dB",
            machine.id()
        );
        assert!(ratio_db > least_db, "{ratio_db} dB");
    }
}

#[test]
fn the_hat_is_within_52_db_of_its_circuit() {
    assert_accuracy(Machine::Hat606, |stroke| vec![Hat606::band(stroke)], 52.0);
}

#[test]
fn the_cymbal_is_within_52_db_of_its_circuit() {
    assert_accuracy(
        Machine::Cymbal606,
        |stroke| Cymbal606::bands(stroke).into(),
        52.0,
    );
}

#[test]
fn the_cowbell_is_within_52_db_of_its_circuit() {
    assert_accuracy(
        Machine::Cowbell808,
        |stroke| Cowbell808::bands(stroke).into(),
        52.0,
    );
}
