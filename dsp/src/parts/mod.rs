//! Building blocks that voices, channels and the room share. Most work a [`chunk::Chunk`] at a time.

pub mod aligned;
pub mod bridged_t;
pub mod chunk;
pub mod edge_table;
mod element_wise;
pub mod elementary;
pub mod envelope;
pub mod filter;
pub mod lagrange;
pub mod lanes;
pub mod level;
pub mod metal;
pub mod mode_bank;
pub mod noise;
pub mod oscillator;
pub mod portable;
pub mod pulse;
pub mod rails;
pub mod ramp;
pub mod resonators;
pub mod spectral;
pub mod stutter;
pub mod svf;
pub mod unrolled;
pub mod upsampler;

/// The natural logarithm of 1,000: the number of time constants in a fall of 60 dB.
pub const TIME_CONSTANTS_PER_T60: f64 = 6.907_755_278_982_137;

/// The angle by which a decaying ring must lead a cosine to leave equal areas above and below zero.
pub fn balancing_lead_radians(hz: f64, t60_seconds: f64) -> f64 {
    (TIME_CONSTANTS_PER_T60 / (t60_seconds * std::f64::consts::TAU * hz)).atan()
}

/// 80 dB below full scale: a sound that has fallen this far is over.
pub const SILENT_LEVEL: f32 = 1e-4;

/// The highest frequency that a part produces, as a share of the sample rate. The margin below
/// one half holds the sidebands that an envelope adds.
pub const HIGHEST_CYCLES_PER_SAMPLE: f64 = 0.46;

/// From this rate up a band limit stays at one frequency, so that a voice sounds alike at each.
pub const LOWEST_FULL_RATE_HZ: f64 = 44_100.0;

/// The places of the bits that are set, in order.
#[inline(always)]
pub fn places_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
