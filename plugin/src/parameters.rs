//! The host's parameters: one for each of the engine's fixed controls.
//!
//! A parameter holds a position from 0 to 1. What that means depends on the pad's model, so its
//! text comes from whichever kit is loaded when the host asks.

use std::sync::Arc;

use batterhead_dsp::engine::Remote;
use batterhead_dsp::kit::{Control, Kit, Macro, PAD_COUNT, Positions};
use batterhead_dsp::knob::Role;
use nice_plug::prelude::*;

/// Follows the bare position of a parameter that the pad's model has no knob for.
const UNUSED_SUFFIX: &str = " (unused)";

/// A controller's eight knobs for a pad: those that most models have.
const MAIN_ROLES: [Role; 8] = [
    Role::Tune,
    Role::Decay,
    Role::Tone,
    Role::Attack,
    Role::Drive,
    Role::Snap,
    Role::Pan,
    Role::Level,
];

/// Eight more, for a physical drum.
const DRUM_ROLES: [Role; 8] = [
    Role::Size,
    Role::ResoTune,
    Role::Damp,
    Role::DampTilt,
    Role::HitRadius,
    Role::Hardness,
    Role::Depth,
    Role::Air,
];

/// Every parameter, in the order of [`Control::all`].
pub struct Parameters(Vec<FloatParam>);

impl Parameters {
    /// Starts every parameter where the remote's kit has it, which is also its default.
    pub fn new(remote: &Remote) -> Self {
        let kit = remote.kit();
        let parameter = |control: Control| {
            let range = FloatRange::Linear { min: 0.0, max: 1.0 };
            let (shown, typed) = (remote.clone(), remote.clone());
            FloatParam::new(control.name(), kit.position(control), range)
                .with_value_to_string(Arc::new(move |at| show(&shown.kit(), control, at)))
                .with_string_to_value(Arc::new(move |text| read(&typed.kit(), control, text)))
        };
        Self(Control::all().map(parameter).collect())
    }

    pub fn get(&self, control: Control) -> &FloatParam {
        &self.0[control.index()]
    }

    /// Each parameter's id, address and group, as the framework wants them.
    pub fn list(&self) -> Vec<(String, ParamPtr, String)> {
        let entry = |control: Control| {
            let group = match control {
                Control::Master | Control::Macro(_) => "Kit".to_owned(),
                Control::Pad { pad, .. } => pad_name(pad),
            };
            (control.id(), self.get(control).as_ptr(), group)
        };
        Control::all().map(entry).collect()
    }

    /// Lays out the pages for hardware controllers: the macros, then two for each pad.
    pub fn add_remote_pages(&self, context: &mut impl RemoteControlsContext) {
        context.add_section("Kit", |section| {
            self.add_page(section, "Macros".to_owned(), Macro::ALL.map(Control::Macro));
        });
        for pad in 0..PAD_COUNT {
            let (name, control) = (pad_name(pad), |role| Control::Pad { pad, role });
            context.add_section(&name, |section| {
                self.add_page(section, name.clone(), MAIN_ROLES.map(control));
                self.add_page(section, format!("{name} Drum"), DRUM_ROLES.map(control));
            });
        }
    }

    fn add_page(&self, section: &mut impl RemoteControlsSection, name: String, on: [Control; 8]) {
        section.add_page(name, |page| {
            for control in on {
                page.add_param(self.get(control));
            }
        });
    }
}

/// What the engine hears: the host's automation with its modulation on top.
impl Positions for Parameters {
    fn position(&self, control: Control) -> f32 {
        self.get(control).value()
    }
}

fn pad_name(pad: usize) -> String {
    format!("Pad {}", pad + 1)
}

fn show(kit: &Kit, control: Control, position: f32) -> String {
    match kit.knob(control).zip(kit.value_at(control, position)) {
        Some((knob, value)) => knob.format(value),
        None => format!("{position:.3}{UNUSED_SUFFIX}"),
    }
}

fn read(kit: &Kit, control: Control, text: &str) -> Option<f32> {
    match kit.knob(control) {
        Some(knob) => Some(knob.position_of(knob.parse_on_panel(text).ok()?) as f32),
        None => {
            let position = text.trim_end_matches(UNUSED_SUFFIX).parse::<f32>().ok();
            position.filter(|position| position.is_finite())
        }
    }
}
