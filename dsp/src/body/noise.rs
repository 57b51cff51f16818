//! From the power of noise in each band to its size in each bin.

use fearless_simd::Simd;

use super::bands::{BANDS, SHADES, Spans};
use crate::parts::chunk::Chunk;
use crate::parts::spectral::{Frames, Profile, Spectrum};

/// Where the centre of a band above the last would be, over the last's.
const TOP_EDGE: f32 = 1.19;

/// −100 dB.
const LEAST_SHARE: f32 = 1e-10;

/// A factor on amplitude, at [`SHADES`] even places in each band.
pub(super) type Colour = [f32; BANDS * SHADES];

/// Where a body's bands lie among the bins, and how its noise is coloured within them.
pub(super) struct NoiseShaper {
    centre_bins: Chunk,
    /// The share of a band's mean square that goes to each part of each of its bins.
    shares: Chunk,
    colour: Profile,
    sizes: Profile,
    stride: f32,
}

impl NoiseShaper {
    pub const SILENCE: Self = Self {
        centre_bins: Chunk::RAMP,
        shares: Chunk::SILENCE,
        colour: Profile::ZERO,
        sizes: Profile::ZERO,
        stride: 1.0,
    };

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, spans: &Spans, colour: &Colour, frames: &Frames) {
        let bins_per_hz = frames.bin_hz().recip();
        let (lower, width) = (spans.lower_hz * bins_per_hz, spans.width_hz * bins_per_hz);
        let mut bins: Colour = [0.0; _];
        for (band, bins) in bins.as_chunks_mut::<SHADES>().0.iter_mut().enumerate() {
            for (shade, bin) in bins.iter_mut().enumerate() {
                *bin = lower.0[band] + width.0[band] * ((shade as f32 + 0.5) / SHADES as f32);
            }
        }
        (self.centre_bins, self.shares) = (lower + width * 0.5, width.map(|bins| 0.5 / bins));
        self.colour.draw(simd, &bins, colour);
        self.colour.drop_offset();
        self.stride = frames.stride();
    }

    pub fn centre_bins(&self) -> Chunk {
        self.centre_bins
    }

    /// Adds noise that has these mean squares in the bands, less those at the top that are far
    /// below the loudest that the whole has been.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        spectrum: &mut Spectrum,
        powers: Chunk,
        top_power: f32,
        bits: u64,
    ) {
        let Some(last) = powers
            .0
            .iter()
            .rposition(|power| *power > LEAST_SHARE * top_power)
        else {
            return;
        };
        // The last band's noise falls away past its edge, so that no bins come and go with the tuning.
        let (mut bins, mut sizes) = (
            [self.centre_bins.0[BANDS - 1] * TOP_EDGE; BANDS + 1],
            [0.0; BANDS + 1],
        );
        bins[..BANDS].copy_from_slice(&self.centre_bins.0);
        sizes[..BANDS].copy_from_slice(&(powers * self.shares).map(f32::sqrt).0);
        self.sizes.draw(simd, &bins, &sizes);
        let top_bins = bins[last + 1];
        spectrum.add_noise(
            simd,
            [&self.sizes, &self.colour],
            top_bins,
            self.stride,
            bits,
        );
    }
}
