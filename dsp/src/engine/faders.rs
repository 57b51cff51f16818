//! The gains that the level, pan and master controls ask for.

use super::hand_over::Rig;
use crate::kit::{Control, MASTER, PAD_COUNT, Positions};
use crate::knob::Role;

/// Remembers each gain with the positions that gave it, since controls seldom move.
#[derive(Default)]
pub(super) struct Faders {
    master: Remembered<f32, f32>,
    pads: [Remembered<[f32; 2], [f32; 2]>; PAD_COUNT],
}

#[derive(Default)]
struct Remembered<K, V> {
    positions: Option<K>,
    gain: V,
}

impl<K: PartialEq, V: Copy> Remembered<K, V> {
    fn get(&mut self, positions: K, work_out: impl FnOnce() -> V) -> V {
        if self.positions.as_ref() != Some(&positions) {
            *self = Self {
                positions: Some(positions),
                gain: work_out(),
            };
        }
        self.gain
    }
}

impl Faders {
    pub fn master(&mut self, rig: &Rig, positions: &impl Positions) -> f32 {
        let position = positions.position(Control::Master);
        self.master.get(position, || {
            gain_of(rig.kit.value_at(Control::Master, position).unwrap_or(0.0))
        })
    }

    /// Left and right, at constant power, and both 1 for a centred pad at 0 dB.
    pub fn pad(&mut self, rig: &Rig, pad: usize, positions: &impl Positions) -> [f32; 2] {
        let controls = [Role::Level, Role::Pan].map(|role| Control::Pad { pad, role });
        let at = controls.map(|control| positions.position(control));
        self.pads[pad].get(at, || {
            let [level_db, pan_percent] =
                [0, 1].map(|which| rig.kit.value_at(controls[which], at[which]).unwrap_or(0.0));
            let strip = &rig.kit.pads[pad];
            let heard = !strip.mute && (strip.solo || !rig.any_solo);
            let gain = if heard { gain_of(level_db) } else { 0.0 };
            [-pan_percent, pan_percent].map(|towards| gain * (1.0 + towards / 100.0).sqrt() as f32)
        })
    }
}

/// The amplitude of a level. The bottom of a fader is silence.
pub(super) fn gain_of(level_db: f64) -> f32 {
    if level_db <= MASTER.min {
        0.0
    } else {
        10_f64.powf(level_db / 20.0) as f32
    }
}
