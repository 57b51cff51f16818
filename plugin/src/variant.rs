//! The two plugins of the bundle, which differ only in their outputs.
//!
//! They are two because the framework falls silent when a host switches off any extra bus, as many
//! do unasked. Saved projects hold the ids, so those never change.

use batterhead_dsp::kit::PAD_COUNT;
use nice_plug::prelude::{AudioIOLayout, NonZeroU32, PortNames, new_nonzero_u32};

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
        aux_output_ports: &[STEREO_BUS; PAD_COUNT - 1],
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
