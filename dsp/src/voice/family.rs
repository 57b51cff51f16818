//! The one trait behind which all models play, and the kinds of voice that have it.

use crate::body::{BodyVoice, PreparedBody};
use crate::hit::{Hit, Width, check_sample_rate};
use crate::json;
use crate::kit::{Sound, Source};
use crate::machines::{Machine, MachineVoice};
use crate::physical::{Drum, MeasuredVoice, PhysicalVoice, Stir};

/// Nothing here allocates, and no sample depends on how the calls to `render` are split.
pub(super) trait Voice: Send {
    /// Starts a hit at the next sample. What was prepared for another family is ignored.
    fn strike(&mut self, prepared: &mut Prepared, hit: &Hit<'_>);

    /// Acts on what rings, if the model can.
    fn touch(&mut self, _: Touch) -> Felt {
        Felt::Not
    }

    /// Whether the latest stroke goes on until [`Touch::Lift`].
    fn awaits_lift(&self) -> bool {
        false
    }

    /// Overwrites `mid` with the next samples, and `side` too if the sound is in stereo.
    fn render(&mut self, mid: &mut [f32], side: &mut [f32]) -> Width;

    /// False only once every later sample is exactly 0.
    fn is_sounding(&self) -> bool;

    /// Falls silent at once.
    fn reset(&mut self);
}

/// Something that is done to an instrument while it rings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    /// A hi-hat's pedal has moved since the hit.
    Pedal {
        /// How much longer a hit would ring now.
        octaves: f32,
    },
    /// A hand has grabbed it.
    Hand,
    /// Its key is pressed, from 0 to 1.
    Pressure(f32),
    /// Its key has come up.
    Lift,
}

/// What a voice made of a [`Touch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Felt {
    /// Its model has answered.
    Within,
    /// Nothing has changed, so its level must stand for the answer.
    Not,
}

/// A kind of voice. One voice can play any sound of its family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Drum-machine circuits and their like.
    Circuit,
    /// Cymbals, hand percussion, and drums that were measured.
    Body,
    /// The physical drum, solved from its equations.
    Drum,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 3] = [Self::Circuit, Self::Body, Self::Drum];

    /// Whether a voice is a body that outlasts its hit, so that the next one adds to its motion.
    pub fn is_lasting(self) -> bool {
        self != Self::Circuit
    }

    /// How many may ring at once: three circuits for each pad of a bank, and half as many bodies,
    /// which cost more and are struck again instead. Solved drums take the most memory, and get one.
    pub fn most_ringing(self) -> usize {
        match self {
            Self::Circuit => 48,
            Self::Body => 24,
            Self::Drum => 16,
        }
    }

    pub(super) fn new_voice(self, rate_hz: f64) -> Box<dyn Voice> {
        match self {
            Self::Circuit => Box::new(MachineVoice::new(rate_hz)),
            Self::Body => Box::new(MeasuredVoice::new(rate_hz)),
            Self::Drum => Box::new(PhysicalVoice::new(rate_hz)),
        }
    }
}

/// What a voice needs of a sound besides its knobs, made ready off the audio thread.
#[derive(Debug)]
#[expect(missing_docs, reason = "one for each family")]
pub enum Prepared {
    Circuit(Machine),
    Body(Box<PreparedBody>),
    Drum(Box<Drum>),
}

impl Prepared {
    /// Checks a sound and a rate, and prepares the one for the other.
    pub fn new(sound: &Sound, sample_rate_hz: f64) -> Result<Self, json::Error> {
        check_sample_rate(sample_rate_hz)?;
        Ok(match &sound.source {
            Source::Machine(machine) => Self::Circuit(*machine),
            Source::Body(body) => {
                body.check()?;
                Self::Body(Box::new(PreparedBody::new(body)))
            }
            Source::Physical(base) => {
                Self::Drum(Box::new(Drum::new(base, &sound.knobs, sample_rate_hz)?))
            }
        })
    }

    /// The voices that can play it.
    pub fn family(&self) -> Family {
        match self {
            Self::Circuit(_) => Family::Circuit,
            Self::Body(_) => Family::Body,
            Self::Drum(drum) if drum.is_measured() => Family::Body,
            Self::Drum(_) => Family::Drum,
        }
    }
}

impl Voice for MachineVoice {
    fn strike(&mut self, prepared: &mut Prepared, hit: &Hit<'_>) {
        if let Prepared::Circuit(machine) = prepared {
            self.strike(*machine, hit);
        }
    }

    fn render(&mut self, mid: &mut [f32], side: &mut [f32]) -> Width {
        self.render(mid, side)
    }

    fn is_sounding(&self) -> bool {
        self.is_sounding()
    }

    fn reset(&mut self) {
        self.reset();
    }
}

impl Voice for MeasuredVoice {
    fn strike(&mut self, prepared: &mut Prepared, hit: &Hit<'_>) {
        match prepared {
            Prepared::Drum(drum) => self.strike(drum, hit),
            Prepared::Body(body) => self.strike_body(body, hit),
            Prepared::Circuit(_) => {}
        }
    }

    fn touch(&mut self, touch: Touch) -> Felt {
        let answered = match touch {
            Touch::Pedal { octaves } => self.body().map(|body| body.lengthen(octaves)),
            Touch::Hand => self.body().map(BodyVoice::grab),
            Touch::Pressure(pressure) => self.stir().map(|stir| stir.press(pressure)),
            Touch::Lift => self.stir().map(Stir::lift),
        };
        answered.map_or(Felt::Not, |()| Felt::Within)
    }

    fn awaits_lift(&self) -> bool {
        self.is_stirred()
    }

    fn render(&mut self, mid: &mut [f32], side: &mut [f32]) -> Width {
        self.render(mid, side)
    }

    fn is_sounding(&self) -> bool {
        self.is_sounding()
    }

    fn reset(&mut self) {
        self.reset();
    }
}

impl Voice for PhysicalVoice {
    fn strike(&mut self, prepared: &mut Prepared, hit: &Hit<'_>) {
        if let Prepared::Drum(drum) = prepared {
            self.strike(drum, hit);
        }
    }

    fn render(&mut self, mid: &mut [f32], _: &mut [f32]) -> Width {
        self.render(mid);
        Width::Mono
    }

    fn is_sounding(&self) -> bool {
        self.is_sounding()
    }

    fn reset(&mut self) {
        self.reset();
    }
}
