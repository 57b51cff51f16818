//! A large bank of linear modes at the host's rate, struck at one point.
//!
//! Each mode keeps a position and its last step, which holds low pitches exactly in `f32`. Modes
//! ring in groups whose state stays in registers for a whole chunk, and a group that has died costs
//! nothing. Sort them so that those which die together are neighbours.

mod bank;
mod forecast;
mod group;
mod scatter;

pub use self::bank::{Modes, Resonators, Swing};
pub use self::forecast::{Forecast, Point};
pub use self::group::GROUP_ROWS;
pub use self::scatter::{scatter, spread};
