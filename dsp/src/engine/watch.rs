//! How the engine notices that a control has moved.

use crate::kit::{Control, KitKnob, Macro, PadKnob, Positions};
use crate::knob::Role;

/// The bits of no position, for a control that has the kit's own value.
const NOWHERE: u32 = u32::MAX;

/// Remembers where some controls stood, since they seldom move.
#[derive(Clone, Copy)]
pub(super) struct Watch<const N: usize>([Option<u32>; N]);

impl<const N: usize> Default for Watch<N> {
    fn default() -> Self {
        Self([None; N])
    }
}

impl<const N: usize> Watch<N> {
    /// Whether the control that is watched at `place` has moved, or has not been seen before.
    #[inline]
    pub fn has_moved(
        &mut self,
        place: usize,
        control: Control,
        positions: &impl Positions,
    ) -> bool {
        let now = Some(
            positions
                .position_of_any(control)
                .map_or(NOWHERE, f32::to_bits),
        );
        std::mem::replace(&mut self.0[place], now) != now
    }
}

/// Which controls are looked at before some samples are rendered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    /// Those that act on their very sample: level, pan and master.
    Faders,
    /// The rest too, which happens on the engine's grid and at a hit.
    Everything,
}

/// The positions' stamp at the last look of each kind.
#[derive(Clone, Copy, Default)]
pub(super) struct Seen([Option<u64>; 2]);

impl Seen {
    /// Whether such a look is sure to find nothing new.
    #[inline]
    pub fn is_current(&self, positions: &impl Positions, look: Look) -> bool {
        (positions.stamp()).is_some_and(|stamp| self.0[look as usize] == Some(stamp))
    }

    /// Notes such a look, and says whether it needs to be taken.
    #[inline]
    pub fn catch_up(&mut self, positions: &impl Positions, look: Look) -> bool {
        let is_behind = !self.is_current(positions, look);
        self.0[..=look as usize].fill(positions.stamp());
        is_behind
    }
}

/// Where the controls stood when a drum's sympathy was last tuned.
#[derive(Clone, Copy, Default)]
pub(super) struct Tuned {
    seen: Seen,
    watch: Watch<{ Role::ALL.len() + Macro::ALL.len() + 2 }>,
}

impl Tuned {
    pub fn has_moved(&mut self, pad: usize, positions: &impl Positions) -> bool {
        if !self.seen.catch_up(positions, Look::Everything) {
            return false;
        }
        let (roles, knob) = (
            Role::ALL.map(|role| Control::Pad { pad, role }),
            PadKnob::Pitch,
        );
        let controls = (roles.into_iter().chain(Macro::ALL.map(Control::Macro)))
            .chain([Control::Channel { pad, knob }, Control::Kit(KitKnob::Morph)]);
        let moved = (controls.enumerate())
            .filter(|&(place, control)| self.watch.has_moved(place, control, positions));
        moved.count() > 0
    }
}
