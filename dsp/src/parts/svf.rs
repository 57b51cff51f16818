//! The filter that can be modulated: a trapezoidal state-variable filter (Zavalishin, "The Art of
//! VA Filter Design"), in stereo.
//!
//! Its states are the analogue circuit's own, so new coefficients over old state make no click.

use std::f32::consts::PI;

use fearless_simd::{f32x4, prelude::*};

use super::filter::{HIGHEST_CUTOFF, Section};
use crate::parts::portable::Portable;

/// Left, right, and the same again: one sample that fills the smallest vector.
pub type Frame = [f32; 4];

/// Far below hearing, and large enough that its square is not denormal.
const LEAST_STATE: f32 = 1e-14;

/// Zeroes what is too small to hear, before it can turn denormal.
#[inline(always)]
pub fn flush(frames: &mut [Frame]) {
    for value in frames.as_flattened_mut() {
        *value = if value.abs() < LEAST_STATE {
            0.0
        } else {
            *value
        };
    }
}

/// Three weights that move the states, then the output's weights of the input and of each state.
type Coefficients = [f32; 6];

#[derive(Clone, Debug, Default)]
pub struct Svf {
    pub(super) states: [Frame; 2],
    now: Coefficients,
    /// What each sample adds to `now`, on the way to `target`.
    step: Coefficients,
    target: Coefficients,
}

impl Svf {
    /// Becomes a filter at once.
    pub fn set(&mut self, section: Section, rate_hz: f64) {
        self.target = coefficients(section, rate_hz);
        self.hold();
    }

    /// Sets off in a straight line, and arrives after `samples`. It must then be held or sent on.
    pub fn sweep_to(&mut self, section: Section, rate_hz: f64, samples: usize) {
        flush(&mut self.states);
        self.target = coefficients(section, rate_hz);
        let share = (samples as f32).recip();
        self.step = std::array::from_fn(|at| (self.target[at] - self.now[at]) * share);
    }

    /// Stays where it was heading.
    pub fn hold(&mut self) {
        flush(&mut self.states);
        (self.now, self.step) = (self.target, Coefficients::default());
    }

    pub fn has_like_sides(&self) -> bool {
        self.states.iter().all(|frame| frame[0] == frame[1])
    }

    /// The size of what it remembers.
    pub fn residue(&self) -> f32 {
        let sizes = self.states.as_flattened().iter().map(|state| state.abs());
        sizes.sum()
    }

    /// Multiplies what it remembers.
    pub fn scale(&mut self, gain: f32) {
        self.states = self.states.map(|frame| frame.map(|state| state * gain));
    }

    pub fn forget(&mut self) {
        self.states = Default::default();
    }

    /// Runs frames through several filters in series. In one loop, their waits overlap.
    #[inline(always)]
    pub fn cascade<S: Simd, const N: usize>(
        simd: S,
        filters: &mut [Self; N],
        frames: &mut [Frame],
    ) {
        let is_sweeping = filters.iter().any(|it| it.step != Coefficients::default());
        let zero = f32x4::splat(simd, 0.0);
        let (mut states, mut now, mut steps) = ([[zero; 2]; N], [[zero; 6]; N], [[zero; 6]; N]);
        for (index, filter) in filters.iter().enumerate() {
            states[index] = [
                f32x4::load_array(simd, filter.states[0]),
                f32x4::load_array(simd, filter.states[1]),
            ];
            for at in 0..6 {
                now[index][at] = f32x4::splat(simd, filter.now[at]);
                steps[index][at] = f32x4::splat(simd, filter.step[at]);
            }
        }
        if is_sweeping {
            for frame in frames {
                step(simd, &now, &mut states, frame);
                for index in 0..N {
                    for at in 0..6 {
                        now[index][at] += steps[index][at];
                    }
                }
            }
        } else {
            for frame in frames {
                step(simd, &now, &mut states, frame);
            }
        }
        for (index, filter) in filters.iter_mut().enumerate() {
            filter.states = [states[index][0].to_array(), states[index][1].to_array()];
            for (kept, vector) in filter.now.iter_mut().zip(now[index]) {
                *kept = vector[0];
            }
        }
    }
}

#[inline(always)]
fn step<S: Simd, const N: usize>(
    simd: S,
    coefficients: &[[f32x4<S>; 6]; N],
    states: &mut [[f32x4<S>; 2]; N],
    frame: &mut Frame,
) {
    let mut signal = f32x4::load_array(simd, *frame);
    for index in 0..N {
        let [across, damping, through, of_input, of_band, of_low] = coefficients[index];
        let [band, low] = states[index];
        let drive = signal - low;
        states[index] = [
            drive.mul_add(across, band.mul_add(damping, band)),
            drive.mul_add(through, band.mul_add(across, low)),
        ];
        signal = signal.mul_add(of_input, band.mul_add(of_band, low * of_low));
    }
    *frame = signal.to_array();
}

fn coefficients(section: Section, rate_hz: f64) -> Coefficients {
    let gain = (PI * (section.hz / rate_hz).min(HIGHEST_CUTOFF) as f32).via_f64(f64::tan);
    let loss = (section.q as f32).recip();
    let across = gain / (1.0 + gain * (gain + loss));
    let (damping, through) = (-(gain + loss) * across, gain * across);
    let band = (section.band - section.high) as f32 * loss;
    let low = (section.low - section.high) as f32;
    let of_drive = band * across + low * through;
    [
        2.0 * across,
        2.0 * damping,
        2.0 * through,
        section.high as f32 + of_drive,
        band * (1.0 + damping) + low * across,
        low - of_drive,
    ]
}
