//! What a bundle holds, in either format.

use std::env;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::CStr;
use std::path::PathBuf;

use anyhow::Result;

use crate::ParameterId;

/// The plugins in the bundle.
///
/// Their ids are spelled out here as a saved project holds them, and not taken from the plugin, so
/// that a change of id fails every test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// "Batterhead".
    Stereo,
    /// "Batterhead Multi".
    Multi,
}

impl Variant {
    pub(crate) const fn clap_id(self) -> &'static CStr {
        match self {
            Self::Stereo => c"batterhead.stereo",
            Self::Multi => c"batterhead.multi",
        }
    }

    pub(crate) const fn vst3_class_id(self) -> u128 {
        u128::from_be_bytes(match self {
            Self::Stereo => *b"BatterheadStereo",
            Self::Multi => *b"BatterheadMultiO",
        })
    }
}

/// A parameter as the plugin lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// What events and saved automation call it.
    pub id: ParameterId,
    /// What the user sees.
    pub name: String,
    /// The folder that it is listed in.
    pub group: String,
    /// Its value in a new instance.
    pub default: f64,
}

/// The bundle that an environment variable names, or else the dynamic library that Cargo built
/// beside the running test or benchmark.
pub fn under_test(variable: &str) -> Result<PathBuf> {
    let file_name = format!("{DLL_PREFIX}batterhead_plugin{DLL_SUFFIX}");
    Ok(match env::var_os(variable) {
        Some(bundle) => bundle.into(),
        None => env::current_exe()?.with_file_name(file_name),
    })
}
