//! Doubles and halves the sample rate with two chains of all-pass sections (Valenzuela and
//! Constantinides, 1983). They delay the lows by three samples, where a linear-phase filter would
//! need dozens, so the plugin has no latency to report.
//!
//! At the doubled rate a frame holds two samples: the earlier left and right, then the later.

use fearless_simd::{f32x4, prelude::*};

use crate::parts::svf::Frame;

/// Elliptic, 70 dB down from 0.7 of the outer rate.
pub const UP: [Frame; 2] = [
    chains(0.079_866_4, 0.283_829_3),
    chains(0.545_323_7, 0.834_411_9),
];

/// Elliptic, 72 dB down from 0.524 of the outer rate.
pub const DOWN: [Frame; 4] = [
    chains(0.249_871_4, 0.071_715),
    chains(0.641_416_8, 0.458_879_9),
    chains(0.870_102, 0.777_139_1),
    chains(0.979_267_7, 0.933_023_1),
];

const fn chains(earlier: f32, later: f32) -> Frame {
    [earlier, earlier, later, later]
}

/// Runs a frame through the sections. `memory` holds the last input of each, and the last output.
#[inline(always)]
pub fn all_pass<S: Simd>(
    simd: S,
    sections: &[Frame],
    memory: &mut [f32x4<S>],
    mut signal: f32x4<S>,
) -> f32x4<S> {
    for (index, &section) in sections.iter().enumerate() {
        let section = f32x4::load_array(simd, section);
        let early = signal.mul_add(section, memory[index]);
        memory[index] = signal;
        signal = memory[index + 1].mul_add(-section, early);
    }
    memory[sections.len()] = signal;
    signal
}

/// The one sample that the two chains of [`DOWN`] make.
#[inline(always)]
pub fn merged<S: Simd>(simd: S, chains: f32x4<S>) -> f32x4<S> {
    let [a, b, c, d] = chains.to_array();
    (chains + f32x4::load_array(simd, [c, d, a, b])) * 0.5
}
