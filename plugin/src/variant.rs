//! The two plugins of the bundle, which differ only in their outputs.
//!
//! They are two because some hosts switch on every bus that they find, and leave all but the first
//! unconnected. Saved projects hold the ids, so those never change.

use std::sync::Arc;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use nice_plug::prelude::{AudioIOLayout, NonZeroU32, PortNames, new_nonzero_u32};

use crate::Instrument;

/// The buses of "Batterhead Multi".
pub const MOST_BUSES: usize = batterhead_dsp::kit::OUTPUT_COUNT;

const STEREO_BUS: NonZeroU32 = new_nonzero_u32(2);

/// What tells one plugin from the other.
pub trait Variant: Send + 'static {
    /// The name in a host's browser.
    const NAME: &str;
    /// The line beside it.
    const DESCRIPTION: &str;
    /// Its identity in CLAP.
    const CLAP_ID: &str;
    /// Its identity in VST3.
    const VST3_CLASS_ID: [u8; 16];
    /// Its outputs.
    const LAYOUT: AudioIOLayout;
    /// How many there are.
    const BUS_COUNT: usize = 1 + Self::LAYOUT.aux_output_ports.len();

    /// What a new instance starts with.
    fn instrument() -> Arc<Instrument> {
        Arc::default()
    }
}

/// "Batterhead": every pad on one stereo bus.
pub struct Stereo;

impl Variant for Stereo {
    const NAME: &str = "Batterhead";
    const DESCRIPTION: &str = "A drum synthesiser with no samples";
    const CLAP_ID: &str = "batterhead.stereo";
    const VST3_CLASS_ID: [u8; 16] = *b"BatterheadStereo";
    const LAYOUT: AudioIOLayout = AudioIOLayout {
        main_output_channels: Some(STEREO_BUS),
        ..AudioIOLayout::const_default()
    };
}

/// "Batterhead Multi": sixteen stereo buses, of which the first is the main one.
pub struct Multi;

impl Variant for Multi {
    const NAME: &str = "Batterhead Multi";
    const DESCRIPTION: &str = "A drum synthesiser with no samples, and a stereo output per pad";
    const CLAP_ID: &str = "batterhead.multi";
    const VST3_CLASS_ID: [u8; 16] = *b"BatterheadMultiO";
    const LAYOUT: AudioIOLayout = AudioIOLayout {
        aux_output_ports: &[STEREO_BUS; MOST_BUSES - 1],
        names: PortNames {
            layout: Some("16 stereo outputs"),
            // nice-plug 0.4 takes the main output's name from the main input's field.
            main_input: Some("Out 1"),
            main_output: Some("Out 1"),
            aux_outputs: &[
                "Out 2", "Out 3", "Out 4", "Out 5", "Out 6", "Out 7", "Out 8", "Out 9", "Out 10",
                "Out 11", "Out 12", "Out 13", "Out 14", "Out 15", "Out 16",
            ],
            ..PortNames::const_default()
        },
        ..Stereo::LAYOUT
    };
}

/// Some of the buses, counted from 0. Any thread may read or change it.
#[derive(Default)]
pub struct BusSet(AtomicU16);

impl BusSet {
    pub fn contains(&self, bus: usize) -> bool {
        self.0.load(Relaxed) & 1 << bus != 0
    }

    pub fn set(&self, bus: usize, is_member: bool) {
        match is_member {
            true => self.0.fetch_or(1 << bus, Relaxed),
            false => self.0.fetch_and(!(1 << bus), Relaxed),
        };
    }

    pub fn clear(&self) {
        self.0.store(0, Relaxed);
    }
}
