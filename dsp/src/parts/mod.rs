//! Building blocks that voices share. Each one produces a [`chunk::Chunk`] at a time.

pub(crate) mod bridged_t;
pub(crate) mod chunk;
pub(crate) mod edge_table;
pub(crate) mod envelope;
pub(crate) mod filter;
pub(crate) mod lanes;
pub(crate) mod metal;
pub(crate) mod mode_bank;
pub(crate) mod noise;
pub(crate) mod oscillator;
pub(crate) mod pulse;
pub(crate) mod rails;
pub(crate) mod resonators;
pub(crate) mod upsampler;

/// The natural logarithm of 1,000: the number of time constants in a fall of 60 dB.
pub const TIME_CONSTANTS_PER_T60: f64 = 6.907_755_278_982_137;

/// 80 dB below full scale: a sound that has fallen this far is over.
pub(crate) const SILENT_LEVEL: f32 = 1e-4;

/// The highest frequency that a part produces, as a share of the sample rate. The margin below
/// one half holds the sidebands that an envelope adds.
pub(crate) const HIGHEST_CYCLES_PER_SAMPLE: f64 = 0.46;
