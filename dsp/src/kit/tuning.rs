//! The pitch that a pad sounds at, and tuning it to another.

use super::{Kit, Sound, Source};
use crate::knob::Role;
use crate::physical;

/// Closer than anyone hears, in octaves: a tenth of a cent.
const IN_TUNE_OCTAVES: f64 = 0.1 / 1200.0;

/// Pitch is nearly linear in a tuning knob's travel, so a handful of steps is the rule.
const MOST_STEPS: usize = 24;

/// The turn, as a share of the travel, that shows which way the pitch goes and how fast.
const FIRST_TURN: f64 = 0.02;

impl Sound {
    /// The fundamental on which it settles, if it has one.
    pub fn pitch_hz(&self) -> Option<f64> {
        match &self.source {
            Source::Machine(machine) => machine.pitch_hz(&self.knobs),
            Source::Cymbal => None,
            Source::Physical(_) => physical::fundamental_hz(&self.exported()?),
        }
    }
}

impl Kit {
    /// A pad's sound with the macros' turns applied: what a note without offsets plays.
    pub fn heard_sound(&self, pad: usize) -> Option<Sound> {
        let pad = self.pads.get(pad)?;
        let mut sound = pad.sound.clone()?;
        for (index, knob) in sound.model().knobs().iter().enumerate() {
            let travel = pad.macro_travel(index, |which| self.macros_percent[which as usize]);
            if travel != 0.0 {
                sound.knobs[index] = knob.clamp(knob.turned(sound.knobs[index], travel));
            }
        }
        Some(sound)
    }

    /// A pad's sound, retuned so that it is heard at `wanted_hz`, if its tuning knobs reach that.
    /// Two heads turn together, and so keep their interval until one of them reaches its end.
    pub fn tuned_sound(&self, pad: usize, wanted_hz: f64) -> Option<Sound> {
        let original = self.pads.get(pad)?.sound.as_ref()?;
        let model = original.model();
        let mut trial = self.clone();
        let mut try_turn = |travel: f64| {
            let mut sound = original.clone();
            let tuners = [Role::Tune, Role::ResoTune].map(|role| model.knob_with(role));
            for index in tuners.into_iter().flatten() {
                let knob = &model.knobs()[index];
                sound.knobs[index] = knob.clamp(knob.turned(sound.knobs[index], travel));
            }
            trial.pads[pad].sound = Some(sound.clone());
            let sharp_octaves = (trial.heard_sound(pad)?.pitch_hz()? / wanted_hz).log2();
            Some((sound, sharp_octaves))
        };
        // The secant method.
        let (mut earlier_travel, mut earlier_sharp) = (0.0, try_turn(0.0)?.1);
        let mut travel = FIRST_TURN.copysign(-earlier_sharp);
        for _ in 0..MOST_STEPS {
            let (sound, sharp) = try_turn(travel)?;
            if sharp.abs() <= IN_TUNE_OCTAVES {
                return Some(sound);
            }
            if sharp == earlier_sharp {
                return None;
            }
            let step = sharp * (travel - earlier_travel) / (earlier_sharp - sharp);
            (earlier_travel, earlier_sharp) = (travel, sharp);
            travel = (travel + step).clamp(-1.0, 1.0);
        }
        None
    }
}
