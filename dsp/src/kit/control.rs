//! The fixed list of controls that a host sees, and what each one means on a given kit.

use std::iter;

use super::{Kit, MASTER, Macro, PAD_COUNT, Pad};
use crate::knob::{Knob, Role};

/// Where a control rests while the pad's model has no knob for it.
const UNUSED_POSITION: f32 = 0.5;

/// The controls before the first pad's.
const KIT_CONTROLS: usize = 1 + Macro::ALL.len();

/// A host parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    /// The level of the whole kit.
    Master,
    /// A macro.
    Macro(Macro),
    /// A knob of a pad.
    Pad {
        /// The pad, from 0 to 15.
        pad: usize,
        /// Which of its knobs.
        role: Role,
    },
}

/// Says where each control stands, from 0 to 1. The engine asks on the audio thread.
pub trait Positions {
    /// The position of one control at this moment.
    fn position(&self, control: Control) -> f32;
}

impl Control {
    /// How many there are.
    pub const COUNT: usize = KIT_CONTROLS + PAD_COUNT * Role::ALL.len();

    /// Every control, in the order of [`Self::index`].
    pub fn all() -> impl Iterator<Item = Self> {
        let pads = (0..PAD_COUNT).flat_map(|pad| Role::ALL.map(|role| Self::Pad { pad, role }));
        iter::once(Self::Master)
            .chain(Macro::ALL.map(Self::Macro))
            .chain(pads)
    }

    /// Its place in [`Self::all`].
    pub const fn index(self) -> usize {
        match self {
            Self::Master => 0,
            Self::Macro(which) => 1 + which as usize,
            Self::Pad { pad, role } => KIT_CONTROLS + pad * Role::ALL.len() + role as usize,
        }
    }

    /// The name that hosts show, such as `Pad 3 Reso Tune`.
    pub fn name(self) -> String {
        match self {
            Self::Master => "Master".to_owned(),
            Self::Macro(which) => format!("Kit {}", which.knob().label),
            Self::Pad { pad, role } => format!("Pad {} {}", pad + 1, role.name()),
        }
    }

    /// The id in saved projects, such as `pad_3_reso_tune`. It never changes.
    pub fn id(self) -> String {
        self.name().to_lowercase().replace(' ', "_")
    }
}

/// A kit's own values, as positions.
impl Positions for Kit {
    fn position(&self, control: Control) -> f32 {
        self.setting(control)
            .map_or(UNUSED_POSITION, |(knob, value)| {
                knob.position_of(value) as f32
            })
    }
}

impl Kit {
    /// The knob behind a control, with its unit, range and text. `None` if it does nothing here.
    pub fn knob(&self, control: Control) -> Option<&'static Knob> {
        self.setting(control).map(|(knob, _)| knob)
    }

    /// The kit's own value of a control, in its knob's unit.
    pub fn value(&self, control: Control) -> Option<f64> {
        self.setting(control).map(|(_, value)| value)
    }

    /// The value that a position gives a control. At the kit's own position, that is the kit's own
    /// value to the last bit.
    pub fn value_at(&self, control: Control, position: f32) -> Option<f64> {
        let (knob, own) = self.setting(control)?;
        if let Control::Pad { pad, role } = control
            && let Some(sound) = &self.pads[pad].sound
            && let Some(index) = sound.model().knob_with(role)
        {
            return Some(sound.value_at(index, position));
        }
        Some(knob.value_near(f64::from(position), own))
    }

    /// Sets a control, in its knob's unit. One that does nothing on this kit is left alone.
    pub fn set_value(&mut self, control: Control, value: f64) {
        let place = match control {
            Control::Master => Some(&mut self.master_db),
            Control::Macro(which) => Some(&mut self.macros_percent[which as usize]),
            Control::Pad { pad, role } => self.pads.get_mut(pad).and_then(|pad| pad.place_of(role)),
        };
        if let Some(place) = place {
            *place = value;
        }
    }

    /// This kit with every control at the given position: the kit that is really being heard.
    pub fn with_positions(&self, positions: &impl Positions) -> Self {
        let mut moved = self.clone();
        for control in Control::all() {
            if let Some(value) = self.value_at(control, positions.position(control)) {
                moved.set_value(control, value);
            }
        }
        moved
    }

    fn setting(&self, control: Control) -> Option<(&'static Knob, f64)> {
        match control {
            Control::Master => Some((&MASTER, self.master_db)),
            Control::Macro(which) => Some((which.knob(), self.macros_percent[which as usize])),
            Control::Pad { pad, role } => self.pads.get(pad)?.setting(role),
        }
    }
}

impl Pad {
    fn setting(&self, role: Role) -> Option<(&'static Knob, f64)> {
        match role {
            Role::Level => Some((&Self::LEVEL, self.level_db)),
            Role::Pan => Some((&Self::PAN, self.pan_percent)),
            Role::Variation => Some((&Self::VARIATION, self.variation_percent)),
            _ => {
                let sound = self.sound.as_ref()?;
                let index = sound.model().knob_with(role)?;
                Some((&sound.model().knobs()[index], sound.knobs[index]))
            }
        }
    }

    fn place_of(&mut self, role: Role) -> Option<&mut f64> {
        match role {
            Role::Level => Some(&mut self.level_db),
            Role::Pan => Some(&mut self.pan_percent),
            Role::Variation => Some(&mut self.variation_percent),
            _ => {
                let sound = self.sound.as_mut()?;
                let index = sound.model().knob_with(role)?;
                Some(&mut sound.knobs[index])
            }
        }
    }
}
