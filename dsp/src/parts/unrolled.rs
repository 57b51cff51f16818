//! Three state-variable filters in series that stand still, unrolled into one matrix.
//!
//! It takes a vector of samples and the six states to the next vector and the next states, so
//! nothing waits for the sample before. A vector that has only partly come is worked out again when
//! more of it does, and so no sample depends on where calls end.

use fearless_simd::{f32x8, f32x16, prelude::*};

use super::chunk::LANES;
use super::svf::{Frame, Svf, flush};

const FILTERS: usize = 3;
const STATES: usize = 2 * FILTERS;

/// One side's present vector.
#[derive(Clone, Copy, Default, PartialEq)]
struct Side {
    /// As far as they have come, and then zeros.
    inputs: [f32; LANES],
    /// Before its first sample.
    states: [f32; LANES],
}

/// What each input, and then each state, gives to the outputs and to the next states.
#[repr(align(64))]
struct Columns([[f32; 2 * LANES]; LANES + STATES]);

pub struct Unrolled {
    filters: [Svf; FILTERS],
    columns: Columns,
    sides: [Side; 2],
    /// How much of the present vector has come.
    filled: usize,
}

impl Unrolled {
    /// Takes over from filters that are held.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, filters: &[Svf; FILTERS]) -> Self {
        let mut columns = [[0.0; 2 * LANES]; LANES + STATES];
        for (source, column) in columns.iter_mut().enumerate() {
            let unit = |place| [f32::from(place == source); 4];
            let (mut probes, mut frames) =
                (filters.clone(), std::array::from_fn::<_, LANES, _>(unit));
            for (index, state) in states_of(&mut probes).enumerate() {
                *state = unit(LANES + index);
            }
            Svf::cascade(simd, &mut probes, &mut frames);
            let results = frames.iter_mut().chain(states_of(&mut probes));
            (column.iter_mut().zip(results)).for_each(|(entry, frame)| *entry = frame[0]);
        }
        let (mut filters, mut sides) = (filters.clone(), [Side::default(); 2]);
        for (index, state) in states_of(&mut filters).enumerate() {
            (sides[0].states[index], sides[1].states[index]) = (state[0], state[1]);
        }
        Self {
            filters,
            columns: Columns(columns),
            sides,
            filled: 0,
        }
    }

    /// Gives other filters the states that these have reached.
    #[inline(always)]
    pub fn hand_over<S: Simd>(mut self, simd: S, heirs: &mut [Svf; FILTERS]) {
        let frame = |left: f32, right: f32| [left, right, left, right];
        let [left, right] = self.sides;
        for (index, state) in states_of(&mut self.filters).enumerate() {
            *state = frame(left.states[index], right.states[index]);
        }
        let mut frames: [Frame; LANES] =
            std::array::from_fn(|at| frame(left.inputs[at], right.inputs[at]));
        Svf::cascade(simd, &mut self.filters, &mut frames[..self.filled]);
        for (heir, filter) in heirs.iter_mut().zip(self.filters) {
            heir.states = filter.states;
        }
    }

    pub fn has_like_sides(&self) -> bool {
        self.sides[0] == self.sides[1]
    }

    /// The size of what it remembers.
    pub fn residue(&self) -> f32 {
        let numbers = self.sides.iter().flat_map(|it| [it.inputs, it.states]);
        numbers.flatten().map(f32::abs).sum()
    }

    /// Forgets what would turn denormal.
    #[inline(always)]
    pub fn flush(&mut self) {
        for side in &mut self.sides {
            flush(side.states.as_chunks_mut().0);
        }
    }

    /// Filters left and right, or one sound that stands for both.
    #[inline(always)]
    pub fn process<S: Simd>(&mut self, simd: S, sides: &mut [&mut [f32]]) {
        let length = sides[0].len();
        let early = ((LANES - self.filled) % LANES).min(length);
        for (side, samples) in self.sides.iter_mut().zip(&mut *sides) {
            let (early, rest) = samples.split_at_mut(early);
            let (vectors, late) = rest.as_chunks_mut::<LANES>();
            side.take_part(simd, &self.columns, self.filled, early);
            let mut states = side.states;
            for vector in vectors {
                (*vector, states) = respond(simd, &self.columns, vector, states);
            }
            side.states = states;
            side.take_part(simd, &self.columns, 0, late);
        }
        if sides.len() == 1 {
            self.sides[1] = self.sides[0];
        }
        self.filled = (self.filled + length) % LANES;
    }
}

impl Side {
    /// Filters samples that begin at `start` in the present vector, and end within it.
    #[inline(always)]
    fn take_part<S: Simd>(
        &mut self,
        simd: S,
        columns: &Columns,
        start: usize,
        samples: &mut [f32],
    ) {
        if samples.is_empty() {
            return;
        }
        let part = start..start + samples.len();
        self.inputs[part.clone()].copy_from_slice(samples);
        let (outputs, states) = respond(simd, columns, &self.inputs, self.states);
        if part.end == LANES {
            (self.inputs, self.states) = ([0.0; LANES], states);
        }
        samples.copy_from_slice(&outputs[part]);
    }
}

fn states_of(filters: &mut [Svf; FILTERS]) -> impl Iterator<Item = &mut Frame> {
    filters.iter_mut().flat_map(|filter| &mut filter.states)
}

/// The outputs, and the next states. Those come last into two sums, since they are what is waited for.
#[inline(always)]
fn respond<S: Simd>(
    simd: S,
    columns: &Columns,
    inputs: &[f32; LANES],
    states: [f32; LANES],
) -> ([f32; LANES], [f32; LANES]) {
    let (of_inputs, of_states) = columns.0.split_at(LANES);
    let mut sums = [f32x16::splat(simd, 0.0); 2];
    for (columns, weights) in [(of_inputs, inputs), (of_states, &states)] {
        for (index, column) in columns.iter().enumerate() {
            let column = f32x16::load_array_ref(simd, column);
            sums[index % 2] = column.mul_add(weights[index], sums[index % 2]);
        }
    }
    let (outputs, states): (f32x8<S>, f32x8<S>) = (sums[0] + sums[1]).split();
    (outputs.to_array(), states.to_array())
}

#[cfg(test)]
mod tests {
    use batterhead_measure::level::residual_db;
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::parts::filter::Section;
    use crate::parts::spectral::white;

    #[test]
    fn it_takes_over_from_the_filters_and_hands_back_at_any_sample() {
        let mut filters: [Svf; FILTERS] = Default::default();
        let sections = [
            Section::high_pass(30.0),
            Section::band_pass(900.0, 0.7),
            Section::low_pass(9_000.0),
        ];
        for (filter, section) in filters.iter_mut().zip(sections) {
            filter.set(section, 96_000.0);
        }
        let mut exact = Vec::from_iter(white(0).iter().map(|&sample| [sample; 4]));
        let (mut frames, mut heard) = (exact.clone(), white(0).to_vec());
        dispatch!(Level::new(), simd => {
            Svf::cascade(simd, &mut filters.clone(), &mut exact);
            Svf::cascade(simd, &mut filters, &mut frames[..101]);
            let mut unrolled = Unrolled::of(simd, &filters);
            for part in heard[101..1_904].chunks_mut(21) {
                unrolled.process(simd, &mut [part]);
            }
            unrolled.hand_over(simd, &mut filters);
            Svf::cascade(simd, &mut filters, &mut frames[1_904..]);
        });
        for at in (0..101).chain(1_904..heard.len()) {
            heard[at] = frames[at][1];
        }
        let exact = Vec::from_iter(exact.iter().map(|frame| frame[0]));
        assert!(residual_db(&exact, &heard) < -100.0);
    }
}
