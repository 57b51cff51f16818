//! The oscillators of `synth`: one phase under a pitch envelope and a wobble, read at two ratios.
//!
//! Nothing is oversampled. The spectra of FM and of a saturated sine are known, so in each chunk the
//! depth of both is held to what fits under the band limit, and a dive opens up as it falls. The
//! limit is the same at every rate from 44.1 kHz up. Both waves are odd functions of the phase, so
//! no ratio leaves an offset.

use std::f32::consts::TAU;

use fearless_simd::Simd;

use super::knobs::Panel;
use crate::knob::linear;
use crate::machines::circuit::Stroke;
use crate::parts::LOWEST_FULL_RATE_HZ;
use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::envelope::{Decay, Envelope, flush};

/// What lies above this is 60 dB down. At 44.1 kHz the rest folds back no lower than 20 kHz.
const LIMIT_HZ: f64 = 24_000.0;
/// An oscillator fades out between these shares of the limit.
const FADE: [f32; 2] = [0.7, 0.85];

/// The share of the sweep that the softest hit has.
const SOFTEST_SWEEP: f64 = 0.6;
/// The index of modulation with FM fully up, in radians.
const MOST_INDEX: f64 = 16.0;
/// With an index of n² / (n + this), the sidebands past the nth are 60 dB down.
const SIDEBAND_MARGIN: f32 = 8.5;
/// The saturator's gain with Drive fully up.
const MOST_DRIVE: f64 = 60.0;
/// At this gain it adds nothing that is heard: a third harmonic at −74 dB.
const LEAST_DRIVE: f32 = 0.05;
/// The harmonics of tanh(g·sin x) are 60 dB down past the third and this many for each unit of g.
const HARMONICS_PER_DRIVE: f32 = 4.0;
const FIRST_OVERTONE: f32 = 3.0;
/// The second oscillator and the ring are given their room gradually up to this level, so that
/// nothing steps as their knobs leave zero.
const HEARD_LEVEL: f32 = 0.1;

/// The phase at the hit. From a crest, the wave has equal areas above and below zero.
const CREST_CYCLES: f64 = 0.25;

/// The factor on both pitches, as time goes by.
#[derive(Clone, Debug)]
struct Contour {
    sweep_octaves: Decay,
    wobble_octaves: f32,
    wobble_cycles: f64,
    wobble_cycles_per_sample: f64,
}

impl Contour {
    #[inline(always)]
    fn next(&mut self) -> Chunk {
        let mut octaves = self.sweep_octaves.next();
        if self.wobble_octaves > 0.0 {
            let cycles =
                Chunk::RAMP * self.wobble_cycles_per_sample as f32 + self.wobble_cycles as f32;
            self.wobble_cycles =
                (self.wobble_cycles + self.wobble_cycles_per_sample * CHUNK as f64).fract();
            octaves = octaves + cycles.sine() * self.wobble_octaves;
        }
        octaves.exp2()
    }
}

/// How much of each thing is heard.
#[derive(Clone, Copy, Debug)]
struct Depths {
    main: f32,
    second: f32,
    /// The level of the product of the two.
    ring: f32,
    index_radians: f32,
    drive: f32,
}

impl Depths {
    /// As much as fits, with the oscillators at these shares of the band limit.
    #[inline(always)]
    fn fitted(self, main: f32, second: f32) -> Self {
        let fade = |share: f32| ((FADE[1] - share) / (FADE[1] - FADE[0])).clamp(0.0, 1.0);
        let room_for = |level: f32| second * (level / HEARD_LEVEL).min(1.0);
        let centre = main + room_for(self.ring);
        let sidebands = ((1.0 - centre) / second - 0.5).max(0.0);
        let index_radians =
            (self.index_radians).min(sidebands * sidebands / (sidebands + SIDEBAND_MARGIN));
        // The saturator multiplies the wave's highest strong frequency.
        let swing = second * (index_radians + (2.0 * index_radians).sqrt());
        let top = (centre + swing).max(room_for(self.second));
        Self {
            main: self.main * fade(main),
            second: self.second * fade(second),
            ring: self.ring * fade(main + second),
            index_radians,
            drive: (self
                .drive
                .min((top.recip() - FIRST_OVERTONE) / HARMONICS_PER_DRIVE))
            .max(LEAST_DRIVE),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Tone {
    contour: Contour,
    /// The settled pitch of the main oscillator.
    cycles_per_sample: f32,
    limit_cycles_per_sample: f32,
    ratio: f32,
    /// The phases of the main oscillator and the second, in cycles.
    phases: [f64; 2],
    wanted: Depths,
    /// What is left of the index after a chunk.
    index_kept: f32,
    /// Where the last chunk ended.
    depths: Option<Depths>,
    envelope: Envelope,
    gain: f32,
}

impl Tone {
    pub fn struck(panel: &Panel, stroke: &Stroke, gain: f32, envelope: Envelope) -> Self {
        let rate_hz = stroke.rate_hz;
        let sweep_octaves =
            panel.sweep_semitones / 12.0 * linear(stroke.velocity, [SOFTEST_SWEEP, 1.0]);
        let main = 1.0 - panel.mix;
        // Rounded first: the phases often fall halfway between two `f32`s, where the last bit of an
        // `f64`, which differs between builds, would decide.
        let ratio = panel.ratio as f32;
        Self {
            contour: Contour {
                sweep_octaves: Decay::with_time_constant(
                    sweep_octaves,
                    panel.sweep_seconds,
                    rate_hz,
                ),
                wobble_octaves: (panel.wobble_semitones / 12.0) as f32,
                wobble_cycles: 0.0,
                wobble_cycles_per_sample: panel.wobble_hz / rate_hz,
            },
            cycles_per_sample: (panel.hz * stroke.transposition / rate_hz) as f32,
            limit_cycles_per_sample: (LIMIT_HZ / rate_hz.max(LOWEST_FULL_RATE_HZ)) as f32,
            ratio,
            phases: [CREST_CYCLES, CREST_CYCLES * f64::from(ratio)],
            wanted: Depths {
                main: (main * (1.0 - panel.ring)) as f32,
                second: panel.mix as f32,
                ring: (main * panel.ring) as f32,
                index_radians: (MOST_INDEX * panel.fm.powi(2) * stroke.brightness()) as f32,
                drive: ((1.0 + MOST_DRIVE).powf(panel.drive) - 1.0) as f32 * stroke.force() as f32,
            },
            index_kept: 1e-3_f64.powf(CHUNK as f64 / (panel.fm_t60_seconds * rate_hz)) as f32,
            depths: None,
            envelope,
            gain,
        }
    }

    /// No later sample is larger than this.
    #[inline(always)]
    pub fn level(&self) -> f32 {
        self.gain * self.envelope.level()
    }

    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Chunk {
        if self.level() == 0.0 {
            return Chunk::SILENCE;
        }
        let steps = self.contour.next() * self.cycles_per_sample;
        let share = steps.0[0].max(steps.0[CHUNK - 1]) / self.limit_cycles_per_sample;
        let (main, second) = self.advance(simd, steps);

        let from = self
            .depths
            .unwrap_or_else(|| self.wanted.fitted(share, share * self.ratio));
        self.wanted.index_radians = flush(self.wanted.index_radians * self.index_kept);
        let to = self.wanted.fitted(share, share * self.ratio);
        self.depths = Some(to);

        let modulator = second.sine();
        let bend = modulator * Chunk::line(from.index_radians, to.index_radians) * TAU.recip();
        let mut gain = Chunk::line(from.main, to.main);
        if self.wanted.ring > 0.0 {
            gain = gain + second.cosine() * Chunk::line(from.ring, to.ring);
        }
        let mut wave =
            (main + bend).sine() * gain + modulator * Chunk::line(from.second, to.second);
        if self.wanted.drive > 0.0 {
            let drive = Chunk::line(from.drive, to.drive);
            wave = (wave * drive).tanh() * drive.tanh().map(f32::recip);
        }
        wave * self.envelope.next() * self.gain
    }

    /// The phases of both oscillators through a chunk in which the main one takes these steps.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, steps: Chunk) -> (Chunk, Chunk) {
        let (turned, total) = steps.running_sums(simd);
        let [main, second] = self.phases;
        let total = f64::from(total);
        self.phases = [
            (main + total).fract(),
            (second + total * f64::from(self.ratio)).fract(),
        ];
        (turned + main as f32, turned * self.ratio + second as f32)
    }
}
