//! The fast integrator, which is what plays: `f32`, eight modes to a vector.
//!
//! - [`oscillator`] is the recurrence that every mode follows, at the host's rate or a fraction of it.
//! - [`layout`] gives each mode a lane, and [`bank`] and [`coupler`] hold the coefficients.
//! - [`kernel`] takes the steps, [`settle`] refines those of a violent hit, and [`interpolate`]
//!   brings long ones up to the host's rate.
//! - [`integrator`] decides what can be left out, and [`mechanics`] runs it in batches on its own clock.
//! - [`voice`] adds the attack layer and the microphone. [`crowd`] keeps strokes that come
//!   close together from piling up.

mod bank;
mod carry;
mod coupler;
mod crowd;
mod integrator;
mod interpolate;
mod kernel;
mod layout;
mod mechanics;
mod motion;
mod oscillator;
mod settle;
mod voice;

pub use voice::PhysicalVoice;
