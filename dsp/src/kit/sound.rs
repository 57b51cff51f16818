//! A model with its knobs set: all that a bare voice needs.

use crate::knob::{Knob, KnobValues};
use crate::machines::Machine;
use crate::model::Model;
use crate::physical::{self, Document};

/// A model with its knobs set.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// What makes the sound.
    pub source: Source,
    /// The value of each knob of the model's table.
    pub knobs: KnobValues,
}

/// A model, with whatever it needs besides knobs.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A machine voice needs nothing else.
    Machine(Machine),
    /// Nor does the cymbal.
    Cymbal,
    /// The physical drum's knobs act on a base document.
    Physical(Box<Document>),
}

impl Source {
    /// The model alone.
    pub fn model(&self) -> Model {
        match self {
            Self::Machine(machine) => Model::Machine(*machine),
            Self::Cymbal => Model::Cymbal,
            Self::Physical(_) => Model::Physical,
        }
    }

    /// The knobs before anyone turns them: a machine's defaults, or what the base document says,
    /// even where that is out of a knob's range.
    pub fn untouched_knobs(&self) -> KnobValues {
        match self {
            Self::Physical(base) => physical::knobs::imported(base),
            _ => KnobValues::defaults(self.model().knobs()),
        }
    }
}

impl From<Source> for Sound {
    fn from(source: Source) -> Self {
        Self {
            knobs: source.untouched_knobs(),
            source,
        }
    }
}

impl Sound {
    /// A model's default sound.
    pub fn new(model: Model) -> Self {
        match model {
            Model::Physical => Self::imported(Document::default()),
            Model::Machine(machine) => Source::Machine(machine).into(),
            Model::Cymbal => Source::Cymbal.into(),
        }
    }

    /// The sound of a drum document, with the knobs set from it.
    pub fn imported(drum: Document) -> Self {
        Source::Physical(Box::new(drum)).into()
    }

    /// A physical drum's document, with the knobs applied.
    pub fn exported(&self) -> Option<Document> {
        match &self.source {
            Source::Machine(_) | Source::Cymbal => None,
            Source::Physical(base) => Some(physical::knobs::resolve(base, &self.knobs)),
        }
    }

    /// Its model.
    pub fn model(&self) -> Model {
        self.source.model()
    }

    /// The knob at `index` of its model's table, reaching as far as this sound's own value.
    pub fn knob(&self, index: usize) -> Knob {
        self.model().knobs()[index].reaching(self.source.untouched_knobs()[index])
    }

    /// The value that a position gives the knob at `index`. At the position of the knob's present
    /// value or of its untouched one, that is the very value.
    pub fn value_at(&self, index: usize, position: f32) -> f64 {
        let untouched = self.source.untouched_knobs()[index];
        let knob = self.model().knobs()[index].reaching(untouched);
        let (position, present) = (f64::from(position), self.knobs[index]);
        if knob.value_near(position, present) == present {
            present
        } else {
            knob.value_near(position, untouched)
        }
    }

    /// The fundamental on which it settles, if it has one.
    pub fn pitch_hz(&self) -> Option<f64> {
        match &self.source {
            Source::Machine(machine) => machine.pitch_hz(&self.knobs),
            Source::Cymbal => None,
            Source::Physical(_) => physical::fundamental_hz(&self.exported()?),
        }
    }
}
