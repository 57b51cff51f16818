//! One drum that others shake.

use std::f64::consts::PI;

use fearless_simd::{f32x8, prelude::*};

use super::wires::Wires;
use crate::parts::chunk::{CHUNK, Chunk, LANES, RUN, Run};
use crate::parts::filter::{Biquad, Section};
use crate::parts::level::peak;
use crate::parts::{SILENT_LEVEL, TIME_CONSTANTS_PER_T60};
use crate::physical::Resonance;

/// No hum takes longer than this to fall by 60 dB.
pub const LONGEST_T60_SECONDS: f64 = 2.0;
const LEAST_DECAY_PER_SECOND: f64 = TIME_CONSTANTS_PER_T60 / LONGEST_T60_SECONDS;

/// How fast a hum grows, per unit of a sound at its very pitch. It sets a tom humming about 40 dB
/// under a kick.
const COUPLING_PER_SECOND: f64 = 1.2;

/// Hums are low, so they are worked out once for each vector of samples, with straight lines
/// between. One above this share of the sample rate would not bear that, and is left out.
const HIGHEST_HUM: f64 = 0.2 / LANES as f64;

/// How much of a head's hum its wires feel, beside the sound that shakes it.
const HUM_IN_WIRES: f32 = 8.0;

/// A hum goes on below silence while a sound above this (−50 dB) still shakes it.
const SHAKING_LEVEL: f32 = 3e-3;

pub struct Shaken {
    hums: [Biquad; 2],
    /// Their sum at the end of the last run.
    last_hum: f32,
    wires: Option<Wires>,
    /// Whether it is tuned to a drum of the present kit.
    pub is_listening: bool,
    pub is_sounding: bool,
    /// Its own voices over this run.
    pub own: Run,
    /// What it gives over this run.
    pub sound: Run,
}

impl Shaken {
    pub fn new() -> Self {
        Self {
            hums: Default::default(),
            last_hum: 0.0,
            wires: None,
            is_listening: false,
            is_sounding: false,
            own: Run::SILENCE,
            sound: Run::SILENCE,
        }
    }

    /// A drum with wires shakes no other: it is too light, and it is what the others are heard in.
    pub fn shakes_others(&self) -> bool {
        self.is_listening && self.wires.is_none()
    }

    pub fn tune(&mut self, drum: &Resonance, rate_hz: f64) {
        for (filter, hum) in self.hums.iter_mut().zip(drum.hums) {
            let decay = hum.decay_per_second.max(LEAST_DECAY_PER_SECOND);
            let peak = Section::band_pass(hum.hz, PI * hum.hz / decay);
            let gain = COUPLING_PER_SECOND / decay * f64::from(hum.hz < HIGHEST_HUM * rate_hz);
            filter.retune(peak.louder(gain), rate_hz / LANES as f64);
        }
        self.wires = (drum.snares).map(|it| Wires::new(it, rate_hz, self.wires.take()));
        self.is_listening = true;
    }

    /// Gives the wires the noise that belongs to a hit.
    pub fn seed(&mut self, seed: u64, rate_hz: f64) {
        if let Some(wires) = &mut self.wires {
            wires.seed(seed, rate_hz);
        }
    }

    /// Works out this run's sound from all that was heard in the last, less its own part of that.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, heard: &Run, level: f32) {
        let mut others = Run::SILENCE;
        if self.is_listening {
            for (other, (all, own)) in others.0.iter_mut().zip(heard.0.iter().zip(&self.own.0)) {
                *other = all - own;
            }
        }
        let is_shaken = (SHAKING_LEVEL..f32::INFINITY).contains(&(peak(&others.0) * level));
        if !is_shaken && !self.is_sounding {
            return;
        }
        self.hum(simd, &others, level);
        if let Some(wires) = &mut self.wires {
            let felt = HUM_IN_WIRES / level.max(1.0);
            for (&other, sound) in
                (others.0.as_chunks().0.iter()).zip(self.sound.0.as_chunks_mut().0)
            {
                let hum = Chunk(*sound);
                *sound = (hum + wires.rattle(simd, &(Chunk(other) + hum * felt), level)).0;
            }
        }
        let is_buzzing = self.wires.as_ref().is_some_and(Wires::is_buzzing);
        let is_humming = (SILENT_LEVEL..f32::INFINITY).contains(&peak(&self.sound.0));
        self.is_sounding = true;
        if !(is_shaken || is_buzzing || is_humming) {
            self.rest();
        }
    }

    /// Overwrites its sound with the heads' hum.
    #[inline(always)]
    fn hum<S: Simd>(&mut self, simd: S, others: &Run, level: f32) {
        let mut vectors = [f32x8::splat(simd, 0.0); CHUNK];
        for (vector, samples) in vectors.iter_mut().zip(others.0.as_chunks().0) {
            *vector = f32x8::load_array_ref(simd, samples);
        }
        let mut rings = [Chunk::from_sums(&vectors) * (level / LANES as f32); 2];
        Biquad::filter_each(simd, &mut self.hums, &mut rings);
        let shares = f32x8::from_slice(simd, &Chunk::RAMP.0[1..=LANES]) / LANES as f32;
        for (samples, hum) in
            (self.sound.0.as_chunks_mut().0.iter_mut()).zip((rings[0] + rings[1]).0)
        {
            let from = std::mem::replace(&mut self.last_hum, hum);
            shares.mul_add(hum - from, from).store_array(samples);
        }
    }

    /// Fades what it gives over this run, which is then its last.
    pub fn fade_out(&mut self) {
        for (place, sample) in self.sound.0.iter_mut().enumerate() {
            *sample *= 1.0 - place as f32 / RUN as f32;
        }
        self.stop();
    }

    pub fn rest(&mut self) {
        self.stop();
        self.is_sounding = false;
    }

    fn stop(&mut self) {
        self.hums.iter_mut().for_each(|filter| filter.scale(0.0));
        self.last_hum = 0.0;
        self.wires.iter_mut().for_each(Wires::rest);
    }
}
