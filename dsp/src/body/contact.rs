//! The noise of the things that touch: a stick's click, a slap, or seeds against a shell.
//!
//! It changes faster than frames do. So it is steady noise of the right colour, under a gain that
//! follows the contour and the collisions sample by sample.

use std::f64::consts::FRAC_PI_2;

use fearless_simd::{f32x8, prelude::*};

use super::bands::{BANDS, TABLES};
use super::energy::LEAST_POWER;
use super::facet::Facet;
use super::noise::NoiseShaper;
use super::prepared::Excitation;
use super::rain::Rain;
use crate::parts::chunk::Chunk;
use crate::parts::filter::{Biquad, Section};
use crate::parts::lanes::{LANES, Lanes};
use crate::parts::noise::draw;
use crate::parts::spectral::{Correlation, Frames, Sides, Spectrum, energy};

/// A frame of noise serves for this many hops, and then fades into the next over one more.
const HOPS_PER_DRAW: usize = 3;

/// The gain runs in this many straight lines a hop.
const STEPS_PER_HOP: usize = 16;

/// The contour is over once it stays 70 dB below its top, as a ring is.
const ENDED_SHARE: f32 = 3e-4;

/// The time constant with which a contact that a new one interrupts dies.
const INTERRUPTED_SECONDS: f32 = 0.004;

/// The most that a hop is turned up or down to make up for chance and for the poles.
const MOST_CORRECTION: f32 = 3.0;

/// Keeps the filter from turning denormal within a hop.
const LEAST_SAMPLE: f32 = 1e-15;

/// A burst of noise has a net push, which would be heard as a thud, and a real one radiates none. So
/// two high-pass poles lie at this share of the lowest frequencies that the contact has much of.
const RADIATION_SHARE: f32 = 0.6;
const RADIATION_HZ: [f32; 2] = [20.0, 1_500.0];

fn radiation(corner_hz: f32) -> Section {
    Section {
        q: 0.5,
        ..Section::high_pass(corner_hz.into())
    }
}

/// Only [`Self::new`] allocates.
pub(super) struct Contact {
    rate_hz: f64,
    hop: usize,
    /// The present draw, and the end of the one before.
    noise: Sides,
    fading: Sides,
    /// A quarter of a sine and of a cosine, over a hop.
    fades: [Box<[f32]>; 2],
    /// For a hop, with a vector to spare.
    gains: Box<[f32]>,
    /// The noise that is new at each stroke, and the knock that every stroke begins with.
    fresh: Chunk,
    knock: Chunk,
    /// The mean square of the noise, before its gain.
    power: f32,
    /// Amplitudes and their times. It is over at `last_knot`.
    contour: Chunk,
    knot_seconds: Chunk,
    knot: usize,
    last_knot: usize,
    hops: usize,
    gain: f32,
    correction: f32,
    /// What is left of the contact before, as a squared gain.
    interrupted: f32,
    rain: Option<Rain>,
    radiation: [Biquad; 2],
    seed: u64,
}

impl Contact {
    pub fn new(hop: usize, rate_hz: f64) -> Self {
        let turned = |at: usize| FRAC_PI_2 * (at as f64 + 0.5) / hop as f64;
        Self {
            rate_hz,
            hop,
            noise: Sides::new((HOPS_PER_DRAW + 1) * hop),
            fading: Sides::new(hop),
            fades: [f64::sin, f64::cos]
                .map(|wave| (0..hop).map(|at| wave(turned(at)) as f32).collect()),
            gains: vec![0.0; hop + LANES].into(),
            fresh: Chunk::SILENCE,
            knock: Chunk::SILENCE,
            power: 0.0,
            contour: Chunk::SILENCE,
            knot_seconds: Chunk::SILENCE,
            knot: 0,
            last_knot: 0,
            hops: 0,
            gain: 0.0,
            correction: 1.0,
            interrupted: 0.0,
            rain: None,
            radiation: [(); 2].map(|()| Biquad::new(radiation(RADIATION_HZ[0]), rate_hz)),
            seed: 0,
        }
    }

    pub fn is_sounding(&self) -> bool {
        self.knot < self.last_knot
    }

    pub fn silence(&mut self) {
        (self.last_knot, self.gain) = (0, 0.0);
        self.radiation
            .iter_mut()
            .for_each(|filter| filter.scale(0.0));
    }

    #[inline(always)]
    pub fn strike(
        &mut self,
        stroke: &Excitation,
        shaper: &NoiseShaper,
        frames: &Frames,
        seed: u64,
    ) {
        let (shape, before) = (&stroke.shape, self.power * self.gain * self.gain);
        let powers = shape.facets[Facet::Contact];
        let fresh = powers * stroke.chance * stroke.chance;
        (self.fresh, self.knock) = (fresh, (powers - fresh).map(f32::abs));
        self.power = powers.sum() + f32::MIN_POSITIVE;
        let periods = shaper.centre_bins().map(|bins| bins.powi(-4));
        let lowest_bins = (((powers * periods).sum() / self.power).sqrt().sqrt()).recip();
        let corner_hz = (RADIATION_SHARE * lowest_bins * frames.bin_hz())
            .clamp(RADIATION_HZ[0], RADIATION_HZ[1]);
        let [mid, side] = &mut self.radiation;
        mid.retune(radiation(corner_hz), self.rate_hz);
        side.retune(radiation(corner_hz), self.rate_hz);
        self.contour = shape.facets[Facet::Contour].map(f32::sqrt);
        let top = self.contour.0.into_iter().fold(0.0, f32::max);
        self.interrupted = (before / self.power).min(top * top);
        let heard = self
            .contour
            .0
            .iter()
            .rposition(|it| *it > ENDED_SHARE * top);
        self.last_knot = heard.map_or(0, |knot| knot + 1).min(BANDS - 1);
        self.contour.0[self.last_knot] = 0.0;
        self.knot_seconds = TABLES.knot_seconds * shape.stretch;
        let step_seconds = frames.hop_seconds() / STEPS_PER_HOP as f32;
        self.correction = 1.0;
        self.rain = Rain::new(stroke.collisions, step_seconds, draw(seed, 3));
        (self.knot, self.hops, self.gain, self.seed) = (0, 0, 0.0, draw(seed, 4));
    }

    /// Adds the next hop, which is multiplied by `kept` by its end. Returns the energy that it has.
    #[inline(always)]
    pub fn add_to<S: Simd>(
        &mut self,
        simd: S,
        ready: &mut Sides,
        shaper: &mut NoiseShaper,
        frames: &mut Frames,
        stereo: &Correlation,
        kept: f32,
    ) -> f32 {
        if !self.is_sounding() {
            return 0.0;
        }
        let (hop, width) = (self.hop, stereo.width);
        let start = self.hops % HOPS_PER_DRAW * hop;
        if start == 0 {
            self.draw(simd, shaper, frames, stereo);
        }
        self.contour = self.contour * kept;
        self.work_out_gains(frames.hop_seconds());
        let mut drawn = f32::MIN_POSITIVE;
        for (noise, filter) in self.noise.of(width).iter_mut().zip(&mut self.radiation) {
            let noise = &mut noise[start..][..hop];
            for (samples, gains) in noise
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(self.gains.as_chunks().0)
            {
                let (plain, gains) = (
                    f32x8::load_array_ref(simd, samples),
                    f32x8::load_array_ref(simd, gains),
                );
                plain.mul_add(gains, LEAST_SAMPLE).store_array(samples);
            }
            filter.filter_vectors(simd, noise.as_chunks_mut().0);
            filter.flush();
            drawn += energy(simd, noise);
        }
        // A short burst of noise may be decibels louder or softer than the next, and a stroke is not.
        let wanted = self.power * energy(simd, &self.gains[..hop]);
        let correction = (wanted / drawn)
            .sqrt()
            .clamp(MOST_CORRECTION.recip(), MOST_CORRECTION);
        let before = std::mem::replace(&mut self.correction, correction);
        let ramp = f32x8::from_slice(simd, &Chunk::RAMP.0[..LANES])
            * ((correction - before) / LANES as f32);
        for (noise, ready) in self.noise.of(width).iter().zip(ready.of(width)) {
            let mut gain = ramp + before;
            for (samples, out) in noise[start..]
                .as_chunks()
                .0
                .iter()
                .zip(ready.as_chunks_mut().0)
            {
                (f32x8::load_array_ref(simd, samples)
                    .mul_add(gain, f32x8::load_array_ref(simd, out)))
                .store_array(out);
                gain = f32x8::splat(simd, correction);
            }
        }
        self.hops += 1;
        drawn * correction * correction
    }

    /// Replaces the noise, whose last hop fades into the new.
    #[inline(always)]
    fn draw<S: Simd>(
        &mut self,
        simd: S,
        shaper: &mut NoiseShaper,
        frames: &mut Frames,
        stereo: &Correlation,
    ) {
        let (width, last) = (stereo.width, HOPS_PER_DRAW * self.hop);
        for (fading, noise) in self.fading.of(width).iter_mut().zip(self.noise.of(width)) {
            fading.copy_from_slice(&noise[last..]);
        }
        let mut spectrum = Spectrum::default();
        for (powers, seed) in [(self.fresh, self.seed), (self.knock, 0)] {
            shaper.add(
                simd,
                &mut spectrum,
                powers,
                self.power,
                draw(seed, self.hops as u64),
            );
        }
        frames.whole(simd, &spectrum, stereo, &mut self.noise);
        if self.hops > 0 {
            let [rising, falling] = &self.fades;
            for (noise, fading) in self.noise.of(width).iter_mut().zip(self.fading.of(width)) {
                for ((new, old), (rising, falling)) in noise
                    .iter_mut()
                    .zip(&**fading)
                    .zip(rising.iter().zip(falling))
                {
                    *new = *new * rising + old * falling;
                }
            }
        }
    }

    #[inline(always)]
    fn work_out_gains(&mut self, hop_seconds: f32) {
        let (hop, step_seconds) = (self.hop, hop_seconds / STEPS_PER_HOP as f32);
        let interrupted_kept = 1.0 - step_seconds / INTERRUPTED_SECONDS;
        let mut ends = [0.0; STEPS_PER_HOP];
        for (step, end) in ends.iter_mut().enumerate() {
            let seconds = (self.hops * STEPS_PER_HOP + step + 1) as f32 * step_seconds;
            while self.is_sounding() && seconds >= self.knot_seconds.0[self.knot + 1] {
                self.knot += 1;
            }
            let mut gain = 0.0;
            if self.is_sounding() {
                let ([from, to], [start, stop]) = (
                    [0, 1].map(|it| self.contour.0[self.knot + it]),
                    [0, 1].map(|it| self.knot_seconds.0[self.knot + it]),
                );
                let contour = from + (to - from) * (seconds - start) / (stop - start);
                let rain = self.rain.as_mut().map_or(1.0, Rain::next);
                self.interrupted = (self.interrupted * interrupted_kept).max(LEAST_POWER);
                gain = (contour * contour * rain + self.interrupted).sqrt();
            }
            *end = gain;
        }
        // What is written beyond a step's end is overwritten by the next.
        let (ramp, per_sample) = (
            Lanes(Chunk::RAMP.0.as_chunks().0[0]),
            STEPS_PER_HOP as f32 / hop as f32,
        );
        for (step, end) in ends.into_iter().enumerate() {
            let slope = (end - self.gain) * per_sample;
            let (mut start, mut line) = (step * hop / STEPS_PER_HOP, ramp * slope + self.gain);
            while start < (step + 1) * hop / STEPS_PER_HOP {
                self.gains[start..][..LANES].copy_from_slice(&line.0);
                (start, line) = (start + LANES, line + slope * LANES as f32);
            }
            self.gain = end;
        }
    }
}
