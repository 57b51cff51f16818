//! What a fit is asked for.

use batterhead_dsp::model::Model;

/// The diameters and depths that can be pinned, in metres.
pub const DIAMETERS_M: std::ops::RangeInclusive<f64> = 0.1..=0.7;
/// See [`DIAMETERS_M`].
pub const DEPTHS_M: std::ops::RangeInclusive<f64> = 0.05..=0.6;

/// What to fit, and what is known beforehand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// `None` tries every model, and keeps the best.
    pub model: Option<Model>,
    /// The physical drum's diameter.
    pub diameter_m: Option<f64>,
    /// The physical drum's depth.
    pub depth_m: Option<f64>,
    /// Whether the physical drum has snare wires. `None` listens for them.
    pub wires: Option<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            model: Some(Model::Physical),
            diameter_m: None,
            depth_m: None,
            wires: None,
        }
    }
}
