//! MIDI controllers that have been taught to turn a control.
//!
//! A plugin cannot move its host's parameters from the audio thread. So a controller holds its control
//! at a position of its own, until the host or the editor moves that control.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16};

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::controllers::{CENTRE_VALUE, HIGHEST_VALUE};
use crate::kit::{AllPositions, Control, Kit, PAD_COUNT, Positions};

/// The controllers from here up are MIDI's channel-mode messages.
pub(super) const CONTROLLER_COUNT: u8 = 120;
const COUNT: usize = CONTROLLER_COUNT as usize;

/// The control that each controller turns. No control has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(
    try_from = "BTreeMap<String, String>",
    into = "BTreeMap<String, String>"
)]
pub struct Learned([Code; COUNT]);

/// One more than a control's code, or 0 for none.
type Code = u16;

fn control_of(code: Code) -> Option<Control> {
    Some(Control::of_code(code.checked_sub(1)?.into()))
}

/// The middle value is the very centre, so that a pan or a macro can be put back there.
fn position_of(value: u8) -> f32 {
    match value.checked_sub(CENTRE_VALUE) {
        None => 0.5 * f32::from(value) / f32::from(CENTRE_VALUE),
        Some(above) => 0.5 + 0.5 * f32::from(above) / f32::from(HIGHEST_VALUE - CENTRE_VALUE),
    }
}

impl Default for Learned {
    fn default() -> Self {
        Self([0; COUNT])
    }
}

impl Learned {
    /// Each controller that turns a control, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u8, Control)> {
        (0..)
            .zip(&self.0)
            .filter_map(|(number, &code)| Some((number, control_of(code)?)))
    }

    /// Whether no controller turns anything.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The controller that turns a control.
    pub fn controller_of(&self, control: Control) -> Option<u8> {
        let place = self
            .0
            .iter()
            .position(|&code| usize::from(code) == control.code() + 1);
        place.map(|number| number as u8)
    }

    /// Has a controller, from 0 to 119, turn a control, in place of what either had.
    pub fn teach(&mut self, number: u8, control: Control) {
        if number < CONTROLLER_COUNT && control.pad().is_none_or(|pad| pad < PAD_COUNT) {
            self.forget(control);
            self.0[usize::from(number)] = control.code() as Code + 1;
        }
    }

    /// Frees a control of its controller.
    pub fn forget(&mut self, control: Control) {
        if let Some(number) = self.controller_of(control) {
            self.0[usize::from(number)] = 0;
        }
    }
}

impl From<Learned> for BTreeMap<String, String> {
    fn from(learned: Learned) -> Self {
        (learned
            .iter()
            .map(|(number, control)| (number.to_string(), control.id())))
        .collect()
    }
}

impl TryFrom<BTreeMap<String, String>> for Learned {
    type Error = String;

    fn try_from(ids: BTreeMap<String, String>) -> Result<Self, String> {
        let mut learned = Self::default();
        for (key, id) in ids {
            let number = (key.parse().ok().filter(|&it| it < CONTROLLER_COUNT))
                .ok_or_else(|| format!("{key:?} is not a controller from 0 to 119"))?;
            learned.teach(number, id.parse::<Control>().map_err(|it| it.to_string())?);
        }
        Ok(learned)
    }
}

/// The controls that controllers are holding, each with its position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Held(pub Vec<(Control, f32)>);

impl Held {
    /// Puts each where it is held: among the host's parameters, or else in the kit.
    pub fn apply(&self, kit: &mut Kit, positions: &mut AllPositions) {
        for &(control, position) in &self.0 {
            match (control.place(), kit.value_at(control, position)) {
                (None, Some(value)) => kit.set_value(control, value),
                _ => positions.set(control, position),
            }
        }
    }
}

/// What both threads see of each controller. It outlasts engines, as a knob would.
pub(super) struct Slots([Slot; COUNT]);

#[derive(Default)]
struct Slot {
    /// Written by the remote.
    code: AtomicU16,
    /// One more than the value at which it holds its control, or 0. The audio thread sets it, and
    /// either thread clears it.
    value: AtomicU8,
}

impl Slot {
    fn held(&self) -> Option<(Control, f32)> {
        let value = self.value.load(Relaxed).checked_sub(1)?;
        Some((control_of(self.code.load(Relaxed))?, position_of(value)))
    }
}

impl Default for Slots {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Slot::default()))
    }
}

impl Slots {
    pub fn learned(&self) -> Learned {
        Learned(self.0.each_ref().map(|slot| slot.code.load(Relaxed)))
    }

    pub fn set_learned(&self, learned: &Learned) {
        for (slot, &code) in self.0.iter().zip(&learned.0) {
            if slot.code.load(Relaxed) != code {
                slot.value.store(0, Relaxed);
                slot.code.store(code, Relaxed);
            }
        }
    }

    pub fn held(&self) -> Held {
        Held(self.0.iter().filter_map(Slot::held).collect())
    }

    pub fn let_go(&self, is_meant: impl Fn(Control) -> bool) {
        let holding = (self.0.iter()).filter(|slot| slot.held().is_some_and(|it| is_meant(it.0)));
        holding.for_each(|slot| slot.value.store(0, Relaxed));
    }
}

/// The audio thread's own record, in which a control is quick to look up.
pub(super) struct Holds {
    /// By the controls' codes.
    positions: Box<[Option<f32>]>,
    holding: ArrayVec<Hold, COUNT>,
    /// A bit for each controller that has moved since the last look.
    moved: u128,
    /// How often `positions` has been written.
    pub changes: u32,
}

struct Hold {
    number: usize,
    control: Control,
    /// What [`setting_of`] gave when the controller last moved.
    over: Option<f64>,
}

/// Whatever changes when anything but a controller moves a control.
fn setting_of(control: Control, kit: &Kit, host: &impl Positions) -> Option<f64> {
    (host.position_of_any(control).map(f64::from)).or_else(|| kit.value(control))
}

impl Default for Holds {
    fn default() -> Self {
        Self {
            positions: vec![None; Control::CODES].into(),
            holding: ArrayVec::new(),
            // Those that an earlier engine heard go on holding.
            moved: (1 << COUNT) - 1,
            changes: 0,
        }
    }
}

impl Holds {
    #[inline]
    pub fn position(&self, control: Control) -> Option<f32> {
        if self.holding.is_empty() {
            return None;
        }
        *self.positions.get(control.code())?
    }

    /// Takes a controller's message if it turns a control, and says whether it does.
    pub fn take(&mut self, slots: &Slots, number: u8, value: u8) -> bool {
        let slot = slots.0.get(usize::from(number));
        let slot = slot.filter(|slot| slot.code.load(Relaxed) != 0 && value <= HIGHEST_VALUE);
        slot.inspect(|slot| {
            slot.value.store(value + 1, Relaxed);
            self.moved |= 1 << number;
        })
        .is_some()
    }

    /// Lets go of what has been moved by other means, and takes hold for the controllers that moved.
    pub fn follow(&mut self, slots: &Slots, kit: &Kit, host: &impl Positions) {
        self.holding.retain(|hold| {
            let (slot, has_moved) = (&slots.0[hold.number], self.moved >> hold.number & 1 == 1);
            let is_asked = !has_moved && slot.held().is_some_and(|it| it.0 == hold.control);
            if is_asked && setting_of(hold.control, kit, host) == hold.over {
                return true;
            }
            if is_asked {
                slot.value.store(0, Relaxed);
            }
            self.positions[hold.control.code()] = None;
            self.changes = self.changes.wrapping_add(1);
            false
        });
        while self.moved != 0 {
            let number = self.moved.trailing_zeros() as usize;
            self.moved &= self.moved - 1;
            if let Some((control, position)) = slots.0[number].held() {
                self.positions[control.code()] = Some(position);
                self.changes = self.changes.wrapping_add(1);
                let over = setting_of(control, kit, host);
                _ = self.holding.try_push(Hold {
                    number,
                    control,
                    over,
                });
            }
        }
    }
}
