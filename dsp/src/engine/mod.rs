//! The instrument: events in, audio out.
//!
//! A [`Remote`] holds the kit and makes the [`Engine`], which belongs to the audio thread. To play
//! a block, render up to each event's sample, hand the event over, and render the rest. Equal
//! events at equal samples give equal output, however the blocks are cut.
//!
//! ```
//! use batterhead_dsp::engine::{Bus, Event, Remote};
//! use batterhead_dsp::kit::factory;
//!
//! let kit = factory::default_kit();
//! let mut engine = Remote::new(kit.clone())?.engine(48_000.0)?;
//! let (mut left, mut right) = ([0.0; 256], [0.0; 256]);
//! let mut buses = [Bus { left: &mut left, right: &mut right }];
//! engine.render(&kit, &mut buses, 0..100);
//! engine.handle(Event::note(9, 36, 127));
//! engine.render(&kit, &mut buses, 100..256);
//! assert!(left[99] == 0.0 && left[200] != 0.0);
//! # Ok::<(), batterhead_dsp::json::Error>(())
//! ```

mod beat;
mod channel;
mod clip;
mod controllers;
mod cue;
mod groove_player;
mod hand_over;
mod input;
mod keys;
mod learned;
mod loudness;
mod mixing;
mod outputs;
mod overrides;
mod owner;
mod pending;
mod pool;
mod preview;
mod remote;
mod render;
mod rig;
mod settings;
mod shaking;
mod shared;
mod strike;
mod strip;
mod transport;
mod watch;

pub use clip::Clip;
pub use learned::{Held, Learned};
pub use outputs::{Bus, Routing, STEM_COUNT};
pub use overrides::Move;
pub use remote::Remote;
pub use render::{Engine, TAIL_SECONDS};
pub use rig::Change;
pub use settings::{MixControllers, Settings};
pub use shared::ReceivedNote;

pub use crate::effects::CEILING_KNEE;
pub use crate::event::Event;
pub use crate::room::{Microphones, Place};
