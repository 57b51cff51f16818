//! From a note to the values that a voice latches: the pad's knobs, then the note's offsets, the
//! macros, the controllers and the variation.

use super::controllers::Controllers;
use crate::hit::Hit;
use crate::kit::{Control, Kit, Positions, Sound, Trigger};
use crate::knob::{Knob, KnobValues, Role};
use crate::parts::noise::scramble;

/// At the ends of the velocity curve, strength is velocity's cube or its cube root.
const STEEPEST_CURVE: f64 = 3.0;

/// The share of an open hat's decay knob that a closed pedal takes away. It is not all, because
/// electronic kits send open notes with the pedal closed while the foot is already rising.
const PEDAL_SHORTENING: f64 = 0.7;

/// How much of the way to the rim a position controller reaches. The rim itself barely sounds.
const POSITION_REACH: f64 = 0.85;

/// The most that full variation moves things either way: about a careful drummer's scatter.
const VARIED_RADIUS_TRAVEL: f64 = 0.12;
const VARIED_ANGLE_TRAVEL: f64 = 0.08;
const VARIED_STRENGTH_SHARE: f64 = 0.1;
const VARIED_SEMITONES: f64 = 0.15;

/// A note on a pad, waiting for its sample.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub pad: usize,
    pub trigger: Trigger,
    pub velocity: f32,
}

/// Everything outside the kit that shapes a hit.
pub(super) struct Moment<'a, P> {
    pub positions: &'a P,
    pub controllers: &'a Controllers,
    pub pedal_closure: f32,
    /// The pad's hits since the transport started.
    pub earlier_hits: u32,
}

/// The owned form of a [`Hit`].
pub(super) struct Latched {
    knobs: KnobValues,
    velocity: f64,
    semitones: f64,
    seed: u64,
}

impl Latched {
    pub fn hit(&self) -> Hit<'_> {
        Hit {
            velocity: self.velocity,
            knobs: &self.knobs,
            semitones: self.semitones,
            pitch_semitones: 0.0,
            seed: self.seed,
        }
    }
}

impl Stroke {
    pub fn latch(&self, kit: &Kit, sound: &Sound, moment: &Moment<'_, impl Positions>) -> Latched {
        let pad = &kit.pads[self.pad];
        let value_of = |control| {
            kit.value_at(control, moment.positions.position(control))
                .unwrap_or(0.0)
        };
        let pad_value = |role| {
            value_of(Control::Pad {
                pad: self.pad,
                role,
            })
        };
        let seed = scramble((self.pad as u64) << 32 | u64::from(moment.earlier_hits));
        let variation = pad_value(Role::Variation) / 100.0;
        let [radius, angle, strength, tuning] = scatter(seed).map(|draw| draw * variation);
        let towards_rim = pad
            .position_cc
            .map_or(0.0, |number| moment.controllers.share(number));
        let closure = if self.trigger.pedal {
            f64::from(moment.pedal_closure)
        } else {
            0.0
        };

        let mut knobs = sound.knobs;
        for (index, knob) in sound.model().knobs().iter().enumerate() {
            let Some(role) = knob.role else { continue };
            let own = pad_value(role);
            let travel = pad.macro_travel(index, |which| value_of(Control::Macro(which)));
            let value = knob.turned(own + self.trigger.offsets[index], travel);
            let travel = match role {
                Role::Decay => -PEDAL_SHORTENING * closure * knob.position_of(value),
                Role::HitRadius => {
                    POSITION_REACH * towards_rim * (1.0 - knob.position_of(value))
                        + VARIED_RADIUS_TRAVEL * radius
                }
                Role::HitAngle => VARIED_ANGLE_TRAVEL * angle,
                _ => 0.0,
            };
            knobs[index] = clamp_around(knob, knob.turned(value, travel), own);
        }

        let exponent = STEEPEST_CURVE.powf(-pad.velocity_curve_percent / 100.0);
        let velocity =
            f64::from(self.velocity).powf(exponent) * (1.0 + VARIED_STRENGTH_SHARE * strength);
        Latched {
            knobs,
            velocity: velocity.min(1.0),
            semitones: self.trigger.semitones + VARIED_SEMITONES * tuning,
            seed,
        }
    }
}

/// Clamps to the knob's range, widened to hold `own`, which an imported drum may put outside it.
fn clamp_around(knob: &Knob, value: f64, own: f64) -> f64 {
    value.max(knob.min.min(own)).min(knob.max.max(own))
}

/// Four unrelated numbers from −1 to 1.
fn scatter(seed: u64) -> [f64; 4] {
    let bits = scramble(seed);
    [0, 16, 32, 48].map(|shift| f64::from((bits >> shift) as i16) / -f64::from(i16::MIN))
}
