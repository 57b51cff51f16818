//! Takes out what sounds under a hit but is not of it: rumble, hum, hiss or another drum's ring.
//!
//! A frequency is background if it was there before the hit, or lies far below the drum and outlasts
//! it, and if the hit adds little to it. Only what stays near the background's own level is taken
//! out, so the attack is never smeared, and no error can be much louder than the background was.

use std::ops::Range;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use crate::signal::fir::hann;
use crate::signal::level::{energy, peak};

/// Parts tones 25 Hz apart, and is over before most drums are.
const FRAME_SECONDS: f64 = 0.085;
const HOPS_IN_A_FRAME: usize = 4;

/// The squares of that many overlapping Hann windows sum to this.
const OVERLAP_GAIN: f32 = 1.5;

/// The share of a tone's amplitude that shows in its bin.
const TONE_GAIN: f32 = 0.25;

/// A signal has this many times the power of its bins: the window keeps 3/8, and they hold half.
const POWER_GAIN: f32 = 16.0 / 3.0;

/// What was there before is measured over this many hops. It counts only as far as it lasts into
/// the final one, which a tick does not.
const LEAD_HOPS: usize = 12;

/// The stages of a hit: its first 170 ms, and the half second after them.
const EARLY_HOPS: Range<usize> = 0..8;
const LATE_HOPS: Range<usize> = 8..32;

/// A long drum may hide rumble for two seconds.
const TAIL_HOPS: usize = 96;

/// Rumble and mains hum lie under this, and under this share of the hit's strongest frequency.
const RUMBLE_TOP_HZ: f64 = 135.0;
const RUMBLE_TOP_SHARE: f64 = 0.7;

/// Rumble's amplitude is at least 22 dB under the hit's peak.
const LOUDEST_RUMBLE: f32 = 0.08;

/// Rumble may itself fall by this much, 4 dB, from the early stage to the late.
const RUMBLE_FALL: f32 = 2.5;

/// A frequency that the hit lifts by less than this, 6 dB, is not the hit's.
const LEAST_LIFT: f32 = 4.0;

/// Frequencies within 6 dB of the attack's strongest are the hit's, whatever came before.
const CORE_SHARE: f32 = 0.25;

/// A background 45 dB under the hit does no harm, and is left.
const HARMLESS_SHARE: f32 = 3e-5;

/// What came before is over if it has fallen by 15 dB as the hit begins.
const OVER_SHARE: f32 = 0.03;

/// What was found under a hit.
#[derive(Default)]
pub struct Background {
    pub was_removed: bool,
    /// The power of what sounded just before the hit and could not be told from it.
    pub kept_power: f32,
}

/// Takes any background out of the hit that begins at `start`.
pub fn remove(samples: &mut Vec<f32>, start: usize, rate_hz: f64) -> Background {
    let frames = Frames::new(rate_hz);
    if samples.len() < start + 2 * frames.length() {
        return Background::default();
    }
    let (before, hit) = samples.split_at(start);
    let (lead, hit) = (lead_powers(&frames, before), Hit::new(&frames, hit));
    let found = [hit.shares_with(&lead), hit.rumble()];
    let larger = |a: Vec<f32>, b: Vec<f32>| a.iter().zip(b).map(|(a, b)| a.max(b)).collect();
    let levels = found.into_iter().flatten().reduce(larger);
    let is_kept = |bin: &usize| levels.as_ref().is_none_or(|levels| levels[*bin] == 0.0);
    let kept = (0..lead.len()).filter(is_kept).map(|bin| lead[bin]);
    let kept_power = POWER_GAIN * kept.sum::<f32>();
    if let Some(levels) = &levels {
        let ceilings = Vec::from_iter(levels.iter().map(|level| LEAST_LIFT * level));
        frames.subtract_below(samples, start, &ceilings);
        // The last frames see the background stop, which hides it.
        samples.truncate(samples.len() - frames.length() / 2);
    }
    Background {
        was_removed: levels.is_some(),
        kept_power,
    }
}

/// The power of each frequency at the stages of a hit.
struct Hit {
    /// In a frame with the onset in its middle.
    attack: Vec<f32>,
    early: Vec<f32>,
    late: Vec<f32>,
    /// The sum over both the early and the late stage, which decides the pitch.
    sustain: Vec<f32>,
    /// At the end of the late stage, and of the tail.
    endings: [Vec<f32>; 2],
    /// Of all frequencies, at its loudest.
    whole: f32,
    /// Of a tone that is as loud as rumble gets.
    loudest_rumble: f32,
}

impl Hit {
    fn new(frames: &Frames, samples: &[f32]) -> Self {
        let hops = |span: Range<usize>| {
            let place = |hops: usize| samples.len().min(hops * frames.hop);
            &samples[place(span.start)..place(span.end)]
        };
        let silence = vec![0.0; frames.length() / 2];
        let attack = frames.loudest(&[&silence, hops(0..HOPS_IN_A_FRAME / 2)].concat());
        let early = frames.loudest(hops(EARLY_HOPS));
        let both = hops(0..LATE_HOPS.end);
        Self {
            whole: attack.iter().sum::<f32>().max(early.iter().sum()),
            loudest_rumble: (LOUDEST_RUMBLE * TONE_GAIN * peak(both)).powi(2),
            attack,
            early,
            late: frames.loudest(hops(LATE_HOPS)),
            sustain: frames.combined(&both[frames.hop..], |sum, power| sum + power),
            endings: [both, hops(0..TAIL_HOPS)]
                .map(|it| frames.loudest(&it[it.len() - frames.length()..])),
        }
    }

    /// Of some levels, those that go on under the hit without its adding much. The rest are 0.
    fn unlifted(&self, levels: &[f32]) -> Vec<f32> {
        let core = CORE_SHARE * peak(&self.attack);
        let kept = levels.iter().enumerate().map(|(bin, &level)| {
            let goes_on = (OVER_SHARE * level..LEAST_LIFT * level).contains(&self.early[bin]);
            let most = self.early[bin].max(self.late[bin]).min(level);
            if goes_on && self.attack[bin] < core.max(LEAST_LIFT * level) {
                most
            } else {
                0.0
            }
        });
        kept.collect()
    }

    fn is_harmed_by(&self, levels: &[f32]) -> bool {
        levels.iter().sum::<f32>() > HARMLESS_SHARE * self.whole
    }

    /// What goes on from before the hit, if that matters.
    fn shares_with(&self, lead: &[f32]) -> Option<Vec<f32>> {
        Some(self.unlifted(lead)).filter(|levels| self.is_harmed_by(levels))
    }

    /// What lies far below the drum, if that would pass for its pitch or for its tail.
    fn rumble(&self) -> Option<Vec<f32>> {
        let struck = Vec::from_iter(self.attack.iter().zip(&self.late).map(|(attack, &late)| {
            if late < self.loudest_rumble {
                (attack - LEAST_LIFT * late).max(0.0)
            } else {
                *attack
            }
        }));
        let top_bin =
            (RUMBLE_TOP_HZ * FRAME_SECONDS).min(RUMBLE_TOP_SHARE * strongest_bin(&struck) as f64);
        let low = (0..self.late.len()).map(|bin| {
            // Noise wanders from one bin to the next.
            let level = peak(&self.late[bin.saturating_sub(1)..self.late.len().min(bin + 2)]);
            let is_rumble = bin as f64 <= top_bin && level < self.loudest_rumble;
            if is_rumble { RUMBLE_FALL * level } else { 0.0 }
        });
        let levels = self.unlifted(&Vec::from_iter(low));
        let rules = |powers: &[f32]| levels[strongest_bin(powers)] > 0.0;
        let rules_tail = |ending: &Vec<f32>| {
            let left = levels
                .iter()
                .zip(ending)
                .map(|(level, power)| level.min(*power));
            rules(ending) && self.is_harmed_by(&Vec::from_iter(left))
        };
        let matters = rules(&self.sustain) || self.endings.iter().any(rules_tail);
        matters.then_some(levels)
    }
}

fn strongest_bin(powers: &[f32]) -> usize {
    let most = peak(powers);
    powers.iter().position(|&power| power == most).unwrap_or(0)
}

fn lead_powers(frames: &Frames, before: &[f32]) -> Vec<f32> {
    let last = |hops: usize| &before[before.len().saturating_sub(hops * frames.hop)..];
    let mean_power = |samples: &[f32]| energy(samples) / samples.len() as f64;
    if before.len() < 2 * frames.hop {
        return frames.loudest(&[]);
    }
    // Over so short a time, a low tone's power may read half of what it is.
    let lasting = 2.0 * mean_power(last(1)) / mean_power(last(LEAD_HOPS)).max(f64::MIN_POSITIVE);
    let lasting = lasting.min(1.0) as f32;
    let powers = frames.loudest(last(LEAD_HOPS)).into_iter();
    powers.map(|power| lasting * power).collect()
}

/// Overlapping spectra, scaled so that a steady tone has one power under a window of any length.
struct Frames {
    hop: usize,
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
}

impl Frames {
    fn new(rate_hz: f64) -> Self {
        let hop = (FRAME_SECONDS * rate_hz) as usize / HOPS_IN_A_FRAME;
        let mut planner = RealFftPlanner::new();
        Self {
            hop,
            forward: planner.plan_fft_forward(HOPS_IN_A_FRAME * hop),
            inverse: planner.plan_fft_inverse(HOPS_IN_A_FRAME * hop),
        }
    }

    fn length(&self) -> usize {
        HOPS_IN_A_FRAME * self.hop
    }

    fn spectrum(&self, frame: &[f32]) -> Vec<Complex32> {
        let mut windowed = self.forward.make_input_vec();
        for ((slot, sample), weight) in windowed.iter_mut().zip(frame).zip(hann(frame.len())) {
            *slot = sample * weight as f32 / frame.len() as f32;
        }
        let mut bins = self.forward.make_output_vec();
        let done = self.forward.process(&mut windowed, &mut bins);
        done.expect("the buffers are the transform's own");
        bins
    }

    /// The most power that each frequency has in any frame of a stretch.
    fn loudest(&self, stretch: &[f32]) -> Vec<f32> {
        self.combined(stretch, f32::max)
    }

    fn combined(&self, stretch: &[f32], combine: fn(f32, f32) -> f32) -> Vec<f32> {
        let mut powers = vec![0.0_f32; self.forward.complex_len()];
        let frames = stretch.windows(stretch.len().clamp(1, self.length()));
        for frame in frames.step_by(self.hop) {
            for (power, bin) in powers.iter_mut().zip(self.spectrum(frame)) {
                *power = combine(*power, bin.norm_sqr());
            }
        }
        powers
    }

    /// From `start` on, subtracts whatever is under its frequency's ceiling.
    fn subtract_below(&self, samples: &mut [f32], start: usize, ceilings: &[f32]) {
        let length = self.length();
        let from = start.saturating_sub(length);
        let silence = vec![0.0; length];
        let padded = [&silence, &samples[from..], &silence].concat();
        let mut background = vec![0.0; padded.len()];
        let mut frame = self.inverse.make_output_vec();
        for first in (0..=padded.len() - length).step_by(self.hop) {
            let mut bins = self.spectrum(&padded[first..][..length]);
            for (bin, &ceiling) in bins.iter_mut().zip(ceilings) {
                *bin *= f32::from(bin.norm_sqr() < ceiling);
            }
            let done = self.inverse.process(&mut bins, &mut frame);
            done.expect("the spectrum is that of real samples");
            let windowed = frame.iter().zip(hann(length));
            for (sum, (sample, weight)) in background[first..].iter_mut().zip(windowed) {
                *sum += sample * weight as f32 / OVERLAP_GAIN;
            }
        }
        for (sample, background) in samples[from..].iter_mut().zip(&background[length..]) {
            *sample -= background;
        }
    }
}
