//! What the hat, the cymbal and the cowbell share.

use super::circuit::Stroke;
use super::dial::{amount, dial, tune};
use crate::knob::{Knob, Role, Taper, Unit, linear};
use crate::parts::metal::{Band, Squares};

pub(super) const TUNE: Knob = tune("Moves the oscillators and the filters together.").marked(
    Unit::Semitones,
    Taper::Linear,
    [-12.0, 12.0],
);
pub(super) const HOLD: Knob = dial(
    "hold",
    "Hold",
    Role::Hold,
    "From a plain decay to a level that holds and then shuts.",
)
.starting_at(0.0);

/// The six oscillators of the TR-808's cymbal circuit.
const OSCILLATORS_HZ: [f64; 6] = [205.3, 304.4, 369.6, 522.7, 540.0, 800.0];
/// The factor on them across a tone knob.
const TUNING: [f64; 2] = [0.85, 1.15];
/// Across Hold: how far the level falls in Decay's time, beside 60 dB, and when the gate has shut,
/// beside that time.
const FALL: [f64; 2] = [1.0, 0.15];
const SHUT: [f64; 2] = [1.4, 1.0];
/// A held band meets more of its own peaks at full level, and must still not clip.
const TRIM: [f64; 2] = [1.0, 0.75];

/// The factor on the time in which an amplifier opens, for the hardest stick.
const QUICKEST_OPENING: f64 = 0.3;

/// That factor across an attack knob: about `slowest` at 0, and 1 in the middle.
pub(super) fn opening(attack: f64, slowest: f64) -> f64 {
    QUICKEST_OPENING + amount(1.0 - attack, [1.0 - QUICKEST_OPENING, slowest])
}

/// The oscillators of the hat and the cymbal, tuned by either's tone knob.
pub(super) fn cymbal_squares(stroke: &Stroke, tone: f64, jitter_seconds: f64) -> Squares<6> {
    Squares {
        hz: OSCILLATORS_HZ.map(|hz| hz * linear(tone, TUNING) * stroke.colour()),
        amplitudes: [1.0; 6],
        duty: 0.5,
        jitter_seconds: jitter_seconds / stroke.colour(),
        seed: stroke.seed,
    }
}

/// A band that plainly decays, reshaped by [`HOLD`] to about the same length.
pub(super) fn held<const N: usize>(hold: f64, band: Band<N>) -> Band<N> {
    if hold == 0.0 {
        return band;
    }
    Band {
        level: band.level * linear(hold, TRIM),
        t60_seconds: band.t60_seconds / linear(hold, FALL),
        shut_seconds: band.t60_seconds * linear(hold, SHUT),
        ..band
    }
}
