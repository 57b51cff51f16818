//! The one rate of analysis, and measures of time, pitch and decay.

/// The rate of every recording, and of everything that is analysed.
pub const RATE_HZ: f64 = 48_000.0;

/// A fall of 60 dB, in nepers.
pub const SIXTY_DB: f64 = 3.0 * std::f64::consts::LN_10;

/// How far `hz` is above `reference_hz`, in hundredths of a semitone.
pub fn cents(hz: f64, reference_hz: f64) -> f64 {
    1200.0 * (hz / reference_hz).log2()
}

/// The number of samples in a time.
pub const fn samples_in(seconds: f64) -> usize {
    (seconds * RATE_HZ).round() as usize
}
