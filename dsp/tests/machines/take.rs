//! Sets up one hit of a bare voice, and measures what comes out.

use std::ops::{Range, RangeInclusive};

use batterhead_dsp::hit::Hit;
use batterhead_dsp::knob::{self, KnobValues};
use batterhead_dsp::machines::{Machine, MachineVoice};
use batterhead_measure::spectrum::Spectrum;
use batterhead_measure::{level, pitch, time};

/// No machine rings for longer.
const LONGEST_SECONDS: f64 = 8.0;

/// Silence after a hit, so that a fixed window can be read from a short one.
const LEAST_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Take {
    pub machine: Machine,
    pub knobs: KnobValues,
    pub velocity: f64,
    pub semitones: f64,
    pub seed: u64,
    pub rate_hz: f64,
}

impl Take {
    pub fn of(machine: Machine) -> Self {
        Self {
            machine,
            knobs: KnobValues::defaults(machine.knobs()),
            velocity: 1.0,
            semitones: 0.0,
            seed: 0,
            rate_hz: 48_000.0,
        }
    }

    pub fn set(mut self, id: &str, value: f64) -> Self {
        self.knobs[knob::find(self.machine.knobs(), id).expect("a knob of this machine")] = value;
        self
    }

    pub fn strike(&self, voice: &mut MachineVoice) {
        let hit = Hit {
            velocity: self.velocity,
            knobs: &self.knobs,
            semitones: self.semitones,
            seed: self.seed,
        };
        voice.strike(self.machine, &hit);
    }

    pub fn struck(&self) -> MachineVoice {
        let mut voice = MachineVoice::new(self.rate_hz);
        self.strike(&mut voice);
        voice
    }

    /// The whole hit, until the voice has gone to sleep.
    pub fn play(&self) -> Sound {
        let mut voice = self.struck();
        let mut samples = render(&mut voice, (LEAST_SECONDS * self.rate_hz) as usize);
        while voice.is_sounding() {
            assert!(
                (samples.len() as f64) < LONGEST_SECONDS * self.rate_hz,
                "{self:?} never sleeps"
            );
            samples.extend(render(&mut voice, 4_096));
        }
        Sound {
            samples,
            rate_hz: self.rate_hz,
        }
    }
}

pub fn render(voice: &mut MachineVoice, count: usize) -> Vec<f32> {
    let mut samples = vec![f32::NAN; count];
    voice.render(&mut samples);
    samples
}

#[derive(Clone, Debug)]
pub struct Sound {
    pub samples: Vec<f32>,
    pub rate_hz: f64,
}

impl Sound {
    pub fn during(&self, seconds: Range<f64>) -> &[f32] {
        time::excerpt(&self.samples, self.rate_hz, seconds)
    }

    /// The strongest partial within a fifth of `near_hz`.
    pub fn pitch_hz(&self, seconds: Range<f64>, near_hz: f64) -> f64 {
        pitch::pitch_hz(
            self.during(seconds),
            self.rate_hz,
            near_hz * 0.8..near_hz * 1.25,
        )
    }

    /// How far that partial is above `hz`.
    pub fn cents(&self, seconds: Range<f64>, hz: f64) -> f64 {
        pitch::cents(self.pitch_hz(seconds, hz), hz)
    }

    /// The same, between the times when the hit is 30 and 70 dB down.
    pub fn settled_cents(&self, hz: f64) -> f64 {
        self.cents(self.length_seconds(30.0)..self.length_seconds(70.0), hz)
    }

    pub fn t60_seconds(&self) -> f64 {
        time::t60_seconds(&self.samples, self.rate_hz)
    }

    pub fn length_seconds(&self, fall_db: f64) -> f64 {
        time::length_seconds(&self.samples, self.rate_hz, fall_db)
    }

    /// The whole hit's energy, whatever the rate.
    pub fn energy_db(&self) -> f64 {
        10.0 * (level::energy(&self.samples) / self.rate_hz).log10()
    }

    pub fn spectrum(&self) -> Spectrum {
        Spectrum::of_hit(&self.samples, self.rate_hz)
    }

    pub fn spectrum_during(&self, seconds: Range<f64>) -> Spectrum {
        Spectrum::of_excerpt(self.during(seconds), self.rate_hz)
    }
}

#[track_caller]
pub fn assert_within(value: f64, range: RangeInclusive<f64>, what: impl std::fmt::Debug) {
    assert!(
        range.contains(&value),
        "{what:?}: {value} is outside {range:?}"
    );
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, share: f64, what: impl std::fmt::Debug) {
    assert_within(
        value,
        expected * (1.0 - share)..=expected * (1.0 + share),
        what,
    );
}
