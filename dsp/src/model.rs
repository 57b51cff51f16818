//! The list of everything that a pad can be.

use std::iter;
use std::str::FromStr;

use crate::body::Kind;
use crate::knob::{Knob, Role};
use crate::machines::Machine;
use crate::physical;

/// A way of making a drum sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// The physically modelled two-headed drum.
    Physical,
    /// A drum-machine circuit, the pitched membrane or the synth.
    Machine(Machine),
    /// A cymbal, a hi-hat or hand percussion.
    Body(Kind),
}

/// A name that is not in a list of known ones.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{found:?} is not {kind}; choose from {known}")]
pub struct UnknownName {
    found: String,
    kind: String,
    known: String,
}

impl UnknownName {
    /// `kind` says what was wanted, such as "a model".
    pub(crate) fn new<'a>(
        found: &str,
        kind: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self {
            found: found.to_owned(),
            kind: kind.to_owned(),
            known: Vec::from_iter(known).join(", "),
        }
    }
}

/// The one of `known` that `name` is the id of, in any letter case. `kind` says what was wanted.
pub(crate) fn find_named<T>(
    name: &str,
    kind: &str,
    known: impl Iterator<Item = (&'static str, T)> + Clone,
) -> Result<T, UnknownName> {
    let found = (known.clone()).find(|(id, _)| id.eq_ignore_ascii_case(name.trim()));
    let unknown = || UnknownName::new(name, kind, known.map(|(id, _)| id));
    found.map(|(_, it)| it).ok_or_else(unknown)
}

impl Model {
    /// Every model, in the order that lists show them.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let machines = Machine::ALL.iter().copied().map(Self::Machine);
        iter::once(Self::Physical)
            .chain(machines)
            .chain(Kind::ALL.map(Self::Body))
    }

    /// The name in files and on the command line.
    pub fn id(self) -> &'static str {
        match self {
            Self::Physical => "physical",
            Self::Machine(machine) => machine.id(),
            Self::Body(kind) => kind.id(),
        }
    }

    /// What it is, in a line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Physical => "A two-headed drum, modelled from its heads, shell and stick.",
            Self::Machine(machine) => machine.summary(),
            Self::Body(kind) => kind.summary(),
        }
    }

    /// Its knob table.
    pub fn knobs(self) -> &'static [Knob] {
        match self {
            Self::Physical => physical::knobs::KNOBS,
            Self::Machine(machine) => machine.knobs(),
            Self::Body(kind) => kind.knobs(),
        }
    }

    /// The place in the table of the knob that a host parameter moves.
    pub fn knob_with(self, role: Role) -> Option<usize> {
        self.knobs().iter().position(|knob| knob.role == Some(role))
    }

    /// The place in the table of the knob with this id, in any letter case.
    pub fn knob_named(self, id: &str) -> Result<usize, UnknownName> {
        let known = self.knobs().iter().map(|knob| knob.id).zip(0..);
        find_named(id, &format!("a knob of {}", self.id()), known)
    }
}

impl From<Machine> for Model {
    fn from(machine: Machine) -> Self {
        Self::Machine(machine)
    }
}

impl From<Kind> for Model {
    fn from(kind: Kind) -> Self {
        Self::Body(kind)
    }
}

impl FromStr for Model {
    type Err = UnknownName;

    fn from_str(id: &str) -> Result<Self, UnknownName> {
        find_named(id, "a model", Self::all().map(|model| (model.id(), model)))
    }
}
