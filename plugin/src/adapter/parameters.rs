//! The framework's parameters, as only a wrapper may use them.

use nice_plug::params::InternalParamMut;
use nice_plug::prelude::{FloatParam, ParamPtr, Params};

use crate::Instrument;

// SAFETY: the pointers lead into a vector that lives, unchanged, as long as `self` does.
unsafe impl Params for Instrument {
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        self.parameters.list()
    }
}

/// Moves a parameter to a position, which is clamped.
pub fn set_parameter(parameter: &FloatParam, position: f32) {
    // SAFETY: it only stores to atomics, and is marked unsafe to keep it for wrappers.
    unsafe { parameter._internal_set_normalized_value(position) };
}
