//! The numbers that a search may turn. A sound is built by a function that reads one dial after
//! another, so that each is declared once, where it is used.

/// When a dial joins the search.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Stage {
    /// The few that shape the whole hit.
    Outline,
    /// Levels and decays by octave.
    Colour,
    /// Single modes.
    Detail,
    /// What only several strengths can tell.
    Strength,
}

/// How a dial behaves. One step is a change that is clearly heard but no more.
#[derive(Clone, Copy, Debug)]
pub struct Dial {
    pub stage: Stage,
    /// In the value's unit, or in octaves for a ratio.
    pub step: f64,
    /// The furthest that it goes each way, in steps.
    pub reach: f64,
    /// The residual of one step from its start, which keeps the drum plausible where the
    /// recording says little.
    pub pull: f64,
}

/// One setting of all dials, and what reading them has found.
#[derive(Debug, Default)]
pub struct Dials<'a> {
    /// In steps from their starts. Those past the end are at their starts.
    turns: &'a [f64],
    pub stages: Vec<Stage>,
    pub penalties: Vec<f64>,
}

impl<'a> Dials<'a> {
    pub fn at(turns: &'a [f64]) -> Self {
        Self {
            turns,
            ..Self::default()
        }
    }

    fn turn(&mut self, dial: Dial) -> f64 {
        let turn = self.turns.get(self.stages.len()).copied().unwrap_or(0.0);
        let held = turn.clamp(-dial.reach, dial.reach);
        self.stages.push(dial.stage);
        // Past its reach, a dial changes nothing and is pulled back.
        self.penalties.push(dial.pull * held + (turn - held));
        held
    }

    pub fn offset(&mut self, start: f64, dial: Dial) -> f64 {
        start + self.turn(dial) * dial.step
    }

    pub fn ratio(&mut self, start: f64, dial: Dial) -> f64 {
        start * self.offset(0.0, dial).exp2()
    }

    /// A row of offsets, each pulled towards the line through its neighbours by `stiffness`.
    pub fn curve<const N: usize>(&mut self, dial: Dial, stiffness: f64) -> [f64; N] {
        let turns: [f64; N] = std::array::from_fn(|_| self.turn(dial));
        let bends = turns
            .windows(3)
            .map(|three| three[0] - 2.0 * three[1] + three[2]);
        self.penalties.extend(bends.map(|bend| bend * stiffness));
        turns.map(|turn| turn * dial.step)
    }
}
