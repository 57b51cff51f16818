//! The room, and the two pairs of microphones that hear the kit in it.
//!
//! ```text
//! each pad's seat ─┬─ straight to each microphone ────────────────┐
//!                  ├─ off the nearest walls ──────────────────────┼─▶ overheads
//!                  └─▶ diffusers ─▶ network, or the gated tail ───┴─▶ room pair, crush
//! ```
//!
//! No path is shorter than a chunk. So as soon as a chunk of the engine's grid has come in, the next
//! one's sound is worked out whole, in vectors along time, and block size cannot matter.

mod change;
mod crush;
mod gated;
mod line;
mod network;
mod pairs;
mod paths;
mod seat;
mod space;
mod stage;
mod tail;

pub use paths::{Microphones, Place};
pub use space::ROOM_TAIL_SECONDS;
pub use stage::Room;
