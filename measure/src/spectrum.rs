//! Where a signal's energy lies in frequency.

use std::f64::consts::TAU;
use std::ops::Range;

use realfft::RealFftPlanner;

/// Zeros lengthen a signal at least this many times, so that a peak spans several bins.
const PADDING: usize = 4;

/// Energy by frequency.
#[derive(Clone, Debug)]
pub struct Spectrum {
    energies: Vec<f64>,
    bin_hz: f64,
}

impl Spectrum {
    /// The spectrum of a whole hit, which starts and ends in silence and so needs no window.
    pub fn of_hit(samples: &[f32], rate_hz: f64) -> Self {
        Self::weighted(samples, rate_hz, |_| 1.0)
    }

    /// The spectrum of an excerpt, under a Hann window.
    pub fn of_excerpt(samples: &[f32], rate_hz: f64) -> Self {
        Self::weighted(samples, rate_hz, |place| 0.5 - 0.5 * (TAU * place).cos())
    }

    fn weighted(samples: &[f32], rate_hz: f64, weight: impl Fn(f64) -> f64) -> Self {
        let size = (samples.len() * PADDING).next_power_of_two();
        let transform = RealFftPlanner::new().plan_fft_forward(size);
        let (mut input, mut bins) = (transform.make_input_vec(), transform.make_output_vec());
        for (index, (slot, &sample)) in input.iter_mut().zip(samples).enumerate() {
            *slot = f64::from(sample) * weight((index as f64 + 0.5) / samples.len() as f64);
        }
        transform
            .process(&mut input, &mut bins)
            .expect("the buffers are the transform's own");
        let scale = 2.0 / (size as f64 * rate_hz);
        Self {
            energies: bins.iter().map(|bin| bin.norm_sqr() * scale).collect(),
            bin_hz: rate_hz / size as f64,
        }
    }

    fn bins(&self, band_hz: Range<f64>) -> Range<usize> {
        let bin = |hz: f64| ((hz / self.bin_hz).ceil() as usize).min(self.energies.len());
        bin(band_hz.start)..bin(band_hz.end)
    }

    /// The energy in a band, in decibels relative to one second at a power of 1.
    pub fn band_db(&self, band_hz: Range<f64>) -> f64 {
        10.0 * self.energies[self.bins(band_hz)]
            .iter()
            .sum::<f64>()
            .log10()
    }

    /// The frequency of the strongest partial in a band, read between the bins.
    pub fn peak_hz(&self, band_hz: Range<f64>) -> f64 {
        let strongest = self
            .bins(band_hz)
            .filter(|bin| (1..self.energies.len() - 1).contains(bin))
            .max_by(|&a, &b| self.energies[a].total_cmp(&self.energies[b]))
            .expect("the band holds no bin");
        let [below, at, above] = [0, 1, 2].map(|step| self.energies[strongest + step - 1].ln());
        let offset = 0.5 * (below - above) / (below - 2.0 * at + above);
        (strongest as f64 + offset.clamp(-0.5, 0.5)) * self.bin_hz
    }

    /// The mean frequency, weighted by energy.
    pub fn centroid_hz(&self) -> f64 {
        let moments = self.energies.iter().zip(0_u32..);
        let moment: f64 = moments.map(|(energy, bin)| energy * f64::from(bin)).sum();
        self.bin_hz * moment / self.energies.iter().sum::<f64>()
    }
}
