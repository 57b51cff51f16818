//! The attack layer: three bands of noise that follow the stick's force, and stand in for the
//! modes above the bank.

use std::f64::consts::TAU;

use super::biquad::{Biquads, Pass, TOP_FRACTION};
use super::document::Document;
use super::noise::Noise;

/// The bands' centres, relative to the document's.
const BAND_RATIOS: [f64; 3] = [0.4, 1.0, 2.5];
/// The bands fill a vector with one silent lane.
const LANES: usize = 4;
const LONGEST_RELEASE_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct AttackLayer {
    /// 0 when the layer is absent.
    level: f64,
    retention: [f64; LANES],
    envelopes: [f64; LANES],
    bands: Biquads<LANES>,
    pub noise: Noise,
}

impl AttackLayer {
    pub fn silent() -> Self {
        Self {
            level: 0.0,
            retention: [0.0; LANES],
            envelopes: [0.0; LANES],
            bands: Biquads::default(),
            noise: Noise::new(),
        }
    }

    /// Sets new coefficients over the old state.
    pub fn tune(&mut self, document: &Document) {
        let Document {
            attack,
            batter,
            sample_rate_hz,
            ..
        } = document;
        self.level = if attack.enabled {
            attack.level_relative
        } else {
            0.0
        };
        let pass = Pass::Band {
            quality_factor: attack.quality_factor,
        };
        for (band, ratio) in BAND_RATIOS.into_iter().enumerate() {
            let centre_hz = (ratio * attack.centre_hz).min(TOP_FRACTION * sample_rate_hz);
            self.bands.tune(band, pass, centre_hz, *sample_rate_hz);
            // Each band dies as a mode of the head would at its frequency.
            let decay =
                batter.structural_decay_per_second(TAU * centre_hz / batter.wave_speed_m_per_s());
            let release_seconds = match attack.decay_scale {
                0.0 => 0.0,
                scale => (scale / decay).min(LONGEST_RELEASE_SECONDS),
            };
            let release_samples = release_seconds * sample_rate_hz;
            self.retention[band] = release_samples / (release_samples + 1.0);
        }
    }

    pub fn is_present(&self) -> bool {
        self.level > 0.0
    }

    /// The largest envelope, in newtons.
    pub fn envelope(&self) -> f64 {
        self.envelopes.into_iter().fold(0.0, f64::max)
    }

    /// The size of what the layer still has to say.
    pub fn residue(&self) -> f64 {
        (self.level * self.envelope()).max(self.bands.residue())
    }

    /// Zeroes whatever adds less than `floor` to the output.
    pub fn flush(&mut self, floor: f64) {
        for envelope in &mut self.envelopes {
            *envelope = if self.level * *envelope < floor {
                0.0
            } else {
                *envelope
            };
        }
        self.bands.flush(floor);
    }

    #[inline(always)]
    pub fn next(&mut self, force_n: f64) -> f64 {
        let noise = self.level * self.noise.next();
        let mut input = [0.0; LANES];
        for (lane, input) in input.iter_mut().enumerate() {
            self.envelopes[lane] = self.envelopes[lane] * self.retention[lane] + force_n.abs();
            *input = self.envelopes[lane] * noise;
        }
        let [low, middle, high, silent] = self.bands.next(input);
        (low + high) + (middle + silent)
    }
}
