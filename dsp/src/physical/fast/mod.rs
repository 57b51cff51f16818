//! The fast integrator, which is what plays: `f32`, eight modes to a vector.
//!
//! - [`oscillator`] is the recurrence that every mode follows, at the host's rate or a fraction of it.
//! - [`layout`] gives each mode a lane, and [`bank`] and [`coupler`] hold the coefficients.
//! - [`kernel`] takes the steps, [`settle`] refines those of a violent hit, and [`interpolate`]
//!   brings long ones up to the host's rate.
//! - [`body`] runs all that in chunks on its own clock, and decides what can be left out.
//! - [`voice`] adds the attack layer and the microphone.

mod bank;
mod body;
mod carry;
mod coupler;
mod interpolate;
mod kernel;
mod lanes;
mod layout;
mod motion;
mod oscillator;
mod settle;
mod voice;

pub use voice::PhysicalVoice;
