//! `--set`, on a sound's knobs or a kit's controls.

use std::str::FromStr;

use anyhow::{Context, Result};
use batterhead_dsp::kit::{Control, Kit, Sound};
use batterhead_dsp::knob::Knob;

/// One `--set NAME=VALUE`.
#[derive(Clone)]
pub struct Assignment {
    name: String,
    value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text
            .split_once('=')
            .ok_or("it needs an \"=\", as in decay=0.7")?;
        Ok(Self {
            name: name.trim().to_owned(),
            value: value.to_owned(),
        })
    }
}

impl Assignment {
    fn context(&self) -> String {
        format!("--set {}", self.name)
    }

    fn value_for(&self, knob: &Knob) -> Result<f64> {
        let value = knob.parse(&self.value).and_then(|value| knob.check(value));
        value.with_context(|| self.context())
    }
}

/// Turns a sound's knobs.
pub fn set_knobs(sound: &mut Sound, assignments: &[Assignment]) -> Result<()> {
    for assignment in assignments {
        let index = sound
            .model()
            .knob_named(&assignment.name)
            .context("--set")?;
        sound.knobs[index] = assignment.value_for(&sound.knob(index))?;
    }
    Ok(())
}

/// Moves a kit's controls.
pub fn set_controls(kit: &mut Kit, assignments: &[Assignment]) -> Result<()> {
    for assignment in assignments {
        let control: Control = assignment.name.parse().context("--set")?;
        let knob = kit.knob(control).with_context(|| {
            format!(
                "{}: that pad's model has no such knob",
                assignment.context()
            )
        })?;
        kit.set_value(control, assignment.value_for(&knob)?);
    }
    Ok(())
}
