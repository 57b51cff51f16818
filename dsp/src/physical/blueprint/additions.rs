//! Batterhead's additions to a drum, under the `"batterhead"` key. A drum without them is a plain
//! version-11 document.

use std::sync::Arc;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::beater::Beater;
use super::measured::Measured;
use crate::json::is_default;
use crate::parts::portable::Portable;

/// The version of the additions that is written.
pub const ADDITIONS_VERSION: i64 = 2;
/// The most modes that one drum can correct.
pub const MAX_MODE_CORRECTIONS: usize = 32;

/// Every part is optional.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Additions {
    /// Always [`ADDITIONS_VERSION`].
    pub version: i64,
    /// A pillow, gel or hand on the heads, from none (0) to a dead drum (1).
    #[serde(default)]
    pub muffle01: f64,
    /// What the stick hits: the head (0), head and hoop together (0.5), or the hoop alone (1).
    #[serde(default)]
    pub rim01: f64,
    /// The level of the hoop and the stick's own ring.
    #[serde(default)]
    pub rim_level_db: f64,
    /// What strikes the head.
    #[serde(default, skip_serializing_if = "is_default")]
    pub beater: Beater,
    /// The batter head's modes up to the end of hearing, and a microphone that hears them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wide_band: Option<WideBand>,
    /// The shell, its stand and the room, which every hit sets ringing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shell: Option<Shell>,
    /// Snare wires on the resonant head.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wires: Option<Wires>,
    /// A real drum's partials and noise, which are played in place of the solved ones. They are
    /// shared, so that a hit can copy its drum without allocating.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<Arc<Measured>>,
}

impl Default for Additions {
    fn default() -> Self {
        Self {
            version: ADDITIONS_VERSION,
            muffle01: 0.0,
            rim01: 0.0,
            rim_level_db: 0.0,
            beater: Beater::Stick,
            wide_band: None,
            shell: None,
            wires: None,
            measured: None,
        }
    }
}

/// A value for each octave from 31.25 Hz to 16 kHz, with straight lines between them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Octaves(pub [f64; Self::COUNT]);

impl Octaves {
    /// The number of values.
    pub const COUNT: usize = 10;
    /// The frequency of the first.
    pub const LOWEST_HZ: f64 = 31.25;

    /// The same value at every frequency.
    pub const fn flat(value: f64) -> Self {
        Self([value; Self::COUNT])
    }

    /// The value at a frequency. It stays level beyond both ends.
    pub fn at(&self, frequency_hz: f64) -> f64 {
        let octave = f64::from(((frequency_hz / Self::LOWEST_HZ) as f32).via_f64(f64::log2))
            .clamp(0.0, (Self::COUNT - 1) as f64);
        let below = (octave as usize).min(Self::COUNT - 2);
        self.0[below] + (self.0[below + 1] - self.0[below]) * (octave - below as f64)
    }
}

/// The upper modes, a hard tip that can excite them, and what a real microphone hears.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct WideBand {
    /// How much is heard of the strip along the rim, where a mode's cells do not cancel. It is what
    /// carries the high modes to the microphone.
    pub edge_level: f64,
    /// How much is heard of the resonant head, around the shell.
    pub resonant_level: f64,
    /// The path from the batter head to the microphone.
    pub level_db: Octaves,
    /// A factor on both heads' loss law.
    pub decay_scale: Octaves,
    /// Single modes of the batter head that differ from an ideal membrane's.
    #[serde(default, skip_serializing_if = "ArrayVec::is_empty")]
    pub mode_corrections: ArrayVec<ModeCorrection, MAX_MODE_CORRECTIONS>,
}

impl Default for WideBand {
    fn default() -> Self {
        Self {
            edge_level: 1.0,
            resonant_level: 0.3,
            level_db: Octaves::flat(0.0),
            decay_scale: Octaves::flat(1.0),
            mode_corrections: ArrayVec::new(),
        }
    }
}

/// A change to both members of one mode.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ModeCorrection {
    /// The mode's number of nodal diameters.
    pub azimuthal_order: i64,
    /// Its number of nodal circles, the rim included.
    pub radial_order: i64,
    /// A factor on its frequency, made by changing its mass, as the air around a real head does.
    pub frequency_ratio: f64,
    /// Added to its level at the microphone.
    pub level_db: f64,
    /// A factor on its loss law.
    pub decay_scale: f64,
}

/// Resonances that the stick's force drives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Shell {
    /// Their level.
    pub level_db: Octaves,
    /// Their mean amplitude decay rate.
    pub decay_per_second: Octaves,
}

/// Wires that the resonant head throws off, and that fall back on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Wires {
    /// From thrown off (0) through the usual (0.5) to twice that (1).
    pub amount01: f64,
    /// From loose, with a long and coarse buzz (0), to tight and crisp (1).
    pub tension01: f64,
    /// The colour of their impacts.
    pub level_db: Octaves,
}

impl Default for Wires {
    fn default() -> Self {
        Self {
            amount01: 0.0,
            tension01: 0.5,
            level_db: Octaves([-20.0, -20.0, -15.0, -10.0, -5.0, 0.0, 0.0, 0.0, -3.0, -12.0]),
        }
    }
}
