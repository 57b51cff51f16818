//! Every control of an instance, and the fixed list of those that a host sees.

use std::str::FromStr;
use std::sync::LazyLock;

use super::kit_knobs::KitKnob;
use super::macros::{Macro, Target};
use super::pad_knobs::PadKnob;
use crate::knob::Role;
use crate::model::Model;

/// The pads that the editor shows at a time. The first bank has a host parameter for every knob,
/// and the second for level and pan.
pub const BANK_SIZE: usize = 16;

/// The pads of a kit.
pub const PAD_COUNT: usize = 2 * BANK_SIZE;

/// The stereo outputs that pads can be routed to.
pub const OUTPUT_COUNT: usize = 16;

/// A knob, wherever it is. Pads count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Control {
    /// A knob of the whole kit.
    Kit(KitKnob),
    /// A macro.
    Macro(Macro),
    /// A knob that every pad has.
    Channel { pad: usize, knob: PadKnob },
    /// The knob of a pad's model that has this role.
    Pad { pad: usize, role: Role },
}

/// Says where each host parameter stands, from 0 to 1. The engine asks on the audio thread.
pub trait Positions {
    /// The position, at this moment, of a control that is in [`Control::all`].
    fn position(&self, control: Control) -> f32;

    /// The position of any control, or `None` where the kit's own value holds.
    #[inline]
    fn position_of_any(&self, control: Control) -> Option<f32> {
        control.place().map(|_| self.position(control))
    }

    /// A number that changes whenever any position does, if there is one.
    #[inline]
    fn stamp(&self) -> Option<u64> {
        None
    }
}

/// Positions with a count of their changes. The engine then looks at none until that moves on.
pub struct Stamped<'a, P> {
    /// They are read after the count was.
    pub positions: &'a P,
    /// How often any of them has moved.
    pub changes: u32,
}

impl<'a, P> Stamped<'a, P> {
    /// Positions that never move.
    pub fn still(positions: &'a P) -> Self {
        Self {
            positions,
            changes: 0,
        }
    }
}

impl<P: Positions> Positions for Stamped<'_, P> {
    #[inline]
    fn position(&self, control: Control) -> f32 {
        self.positions.position(control)
    }

    #[inline]
    fn stamp(&self) -> Option<u64> {
        Some(self.changes.into())
    }
}

/// A position for each control, in the order of [`Control::all`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AllPositions(pub Vec<f32>);

impl AllPositions {
    /// Where other positions stand now.
    pub fn of(positions: &(impl Positions + ?Sized)) -> Self {
        Self(Control::all().map(|at| positions.position(at)).collect())
    }

    /// Moves a control, if it is a host parameter.
    pub fn set(&mut self, control: Control, position: f32) {
        if let Some(index) = control.place() {
            self.0[index] = position;
        }
    }
}

impl Positions for AllPositions {
    fn position(&self, control: Control) -> f32 {
        control.place().map_or(0.0, |index| self.0[index])
    }
}

/// Some hosts keep automation by a parameter's place in the list, so the list only grows at its end.
/// These are the sizes of its parts, in order: first what the first release had, then the channels,
/// the effects and the second bank, then the room, then Morph.
const FIRST_KIT: usize = 1 + Macro::ALL.len();
const FIRST_KNOBS: usize = PadKnob::Variation as usize + 1;
const FIRST_ROLES: usize = Role::Spare2 as usize + 1;
const FIRST_PAD: usize = FIRST_KNOBS + FIRST_ROLES;
const LATER_KIT: usize = KitKnob::Overheads as usize - 1;
const LATER_ROLES: usize = Role::ALL.len() - FIRST_ROLES;
const LATER_PAD: usize = LATER_ROLES + PadKnob::Across as usize - FIRST_KNOBS;
const SECOND_BANK_PAD: usize = PadKnob::Pan as usize + 1;
const ROOM_KIT: usize = KitKnob::Morph as usize - KitKnob::Overheads as usize;
const ROOM_PAD: usize = PadKnob::ALL.len() - PadKnob::Across as usize;

const LATER_KIT_START: usize = FIRST_KIT + BANK_SIZE * FIRST_PAD;
const LATER_PAD_START: usize = LATER_KIT_START + LATER_KIT;
const SECOND_BANK_START: usize = LATER_PAD_START + BANK_SIZE * LATER_PAD;
const ROOM_KIT_START: usize = SECOND_BANK_START + BANK_SIZE * SECOND_BANK_PAD;
const ROOM_PAD_START: usize = ROOM_KIT_START + ROOM_KIT;
const MORPH_PLACE: usize = ROOM_PAD_START + BANK_SIZE * ROOM_PAD;

/// In the order of [`Control::every`]: the controls before the pads', and those of each pad.
const KIT_CODES: usize = KitKnob::ALL.len() + Macro::ALL.len();
const PAD_CODES: usize = PadKnob::ALL.len() + Role::ALL.len();

/// In a pad's first part, Variation stands between Muffle and the spares.
const VARIATION_PLACE: usize = SECOND_BANK_PAD + Role::Spare1 as usize;

impl Control {
    /// How many host parameters there are.
    pub const COUNT: usize = MORPH_PLACE + 1;

    /// How many controls there are in all.
    pub(crate) const CODES: usize = KIT_CODES + PAD_COUNT * PAD_CODES;

    /// The level of the whole kit.
    pub const MASTER: Self = Self::Kit(KitKnob::Master);

    /// Every control that is a host parameter, in the order of [`Self::index`]. Not for the audio
    /// thread.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        static ALL: LazyLock<Vec<Control>> = LazyLock::new(|| {
            let mut all = Vec::from_iter(Control::every().filter(|it| it.place().is_some()));
            all.sort_by_key(|control| control.place());
            all
        });
        ALL.iter().copied()
    }

    /// Every control, with those of the second bank that no host sees.
    pub fn every() -> impl Iterator<Item = Self> {
        (0..Self::CODES).map(Self::of_code)
    }

    /// Its place in [`Self::every`]. Unlike its id, that may change from one release to the next.
    #[inline]
    pub(crate) const fn code(self) -> usize {
        match self {
            Self::Kit(knob) => knob as usize,
            Self::Macro(which) => KitKnob::ALL.len() + which as usize,
            Self::Channel { pad, knob } => KIT_CODES + pad * PAD_CODES + knob as usize,
            Self::Pad { pad, role } => {
                KIT_CODES + pad * PAD_CODES + PadKnob::ALL.len() + role as usize
            }
        }
    }

    pub(crate) fn of_code(code: usize) -> Self {
        let Some(of_pads) = code.checked_sub(KIT_CODES) else {
            return match code.checked_sub(KitKnob::ALL.len()) {
                None => Self::Kit(KitKnob::ALL[code]),
                Some(place) => Self::Macro(Macro::ALL[place]),
            };
        };
        let (pad, place) = (of_pads / PAD_CODES, of_pads % PAD_CODES);
        match place.checked_sub(PadKnob::ALL.len()) {
            None => Self::Channel {
                pad,
                knob: PadKnob::ALL[place],
            },
            Some(place) => Self::Pad {
                pad,
                role: Role::ALL[place],
            },
        }
    }

    /// Its place in [`Self::all`], if it is a host parameter.
    #[inline]
    pub const fn place(self) -> Option<usize> {
        Some(match self {
            Self::Kit(KitKnob::Master) => 0,
            Self::Kit(KitKnob::Morph) => MORPH_PLACE,
            Self::Kit(knob) if knob as usize >= KitKnob::Overheads as usize => {
                ROOM_KIT_START + knob as usize - KitKnob::Overheads as usize
            }
            Self::Kit(knob) => LATER_KIT_START + knob as usize - 1,
            Self::Macro(which) => 1 + which as usize,
            Self::Channel { pad, knob } if pad < BANK_SIZE => match knob {
                PadKnob::Level | PadKnob::Pan => FIRST_KIT + pad * FIRST_PAD + knob as usize,
                PadKnob::Variation => FIRST_KIT + pad * FIRST_PAD + VARIATION_PLACE,
                _ if knob as usize >= PadKnob::Across as usize => {
                    ROOM_PAD_START + pad * ROOM_PAD + knob as usize - PadKnob::Across as usize
                }
                _ => LATER_PAD_START + pad * LATER_PAD + LATER_ROLES + knob as usize - FIRST_KNOBS,
            },
            Self::Channel {
                pad,
                knob: knob @ (PadKnob::Level | PadKnob::Pan),
            } if pad < PAD_COUNT => {
                SECOND_BANK_START + (pad - BANK_SIZE) * SECOND_BANK_PAD + knob as usize
            }
            Self::Pad { pad, role } if pad < BANK_SIZE => match role as usize {
                later @ FIRST_ROLES.. => LATER_PAD_START + pad * LATER_PAD + later - FIRST_ROLES,
                spare if spare >= Role::Spare1 as usize => {
                    FIRST_KIT + pad * FIRST_PAD + FIRST_KNOBS + spare
                }
                first => FIRST_KIT + pad * FIRST_PAD + SECOND_BANK_PAD + first,
            },
            Self::Channel { .. } | Self::Pad { .. } => return None,
        })
    }

    /// The place of a control that came from [`Self::all`].
    ///
    /// # Panics
    /// For one that is no host parameter.
    #[inline]
    pub const fn index(self) -> usize {
        self.place().expect("it is a host parameter")
    }

    /// The pad that it belongs to.
    pub const fn pad(self) -> Option<usize> {
        match self {
            Self::Kit(_) | Self::Macro(_) => None,
            Self::Channel { pad, .. } | Self::Pad { pad, .. } => Some(pad),
        }
    }

    /// The name that hosts show, such as `Pad 3 Reso Tune`.
    pub fn name(self) -> String {
        match self {
            Self::Kit(knob) => knob.knob().label.to_owned(),
            Self::Macro(which) => format!("Kit {}", which.knob().label),
            Self::Channel { pad, knob } => format!("Pad {} {}", pad + 1, knob.knob().label),
            Self::Pad { pad, role } => format!("Pad {} {}", pad + 1, role.name()),
        }
    }

    /// The id in saved projects, such as `pad_3_reso_tune`. It never changes.
    pub fn id(self) -> String {
        self.name().to_lowercase().replace(' ', "_")
    }
}

impl Target {
    /// The control that moves it on the pad at this place.
    pub fn control(self, pad: usize, model: Model) -> Option<Control> {
        Some(match self {
            Self::Voice(_) => Control::Pad {
                pad,
                role: self.knob(model)?.role?,
            },
            Self::Channel(knob) => Control::Channel { pad, knob },
        })
    }
}

/// Text that is no control's id.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0:?} is not a control, such as master, kit_tune or pad_3_decay")]
pub struct UnknownControl(String);

impl FromStr for Control {
    type Err = UnknownControl;

    fn from_str(text: &str) -> Result<Self, UnknownControl> {
        let id = text.trim().to_lowercase().replace([' ', '-'], "_");
        let found = Self::every().find(|control| control.id() == id);
        found.ok_or_else(|| UnknownControl(text.to_owned()))
    }
}
