//! Bends a hit that is already ringing by playing its voice faster or slower, as a sampler does.
//!
//! Every model then slides alike, with its phase unbroken. A voice that never bends is untouched.

use super::family::Voice;
use crate::hit::Width;
use crate::parts::chunk::CHUNK;
use crate::parts::lagrange::{self, POINTS};
use crate::parts::portable::Portable;
use crate::parts::ramp::Ramp;

/// A voice runs at most eight times as fast, or as slowly.
const MOST_SEMITONES: f32 = 36.0;
const FASTEST: usize = 8;

/// The voice's samples that one chunk may need.
const WINDOW: usize = POINTS + POINTS / 2 + CHUNK * FASTEST + 1;

/// Weights for this many places between two samples. Between those, a straight line errs by less
/// than −90 dB.
const PHASES: usize = 128;
static WEIGHTS: [[f32; POINTS]; PHASES + 1] = {
    let mut table = [[0.0; POINTS]; PHASES + 1];
    let mut phase = 0;
    while phase <= PHASES {
        table[phase] = lagrange::weights(phase as f64 / PHASES as f64);
        phase += 1;
    }
    table
};

/// A place among the voice's samples is a fixed-point number, so that no rounding depends on chunks.
const FRACTION_BITS: u32 = 24;
const ONE: u64 = 1 << FRACTION_BITS;

#[derive(Default)]
pub(super) struct Varispeed {
    /// In semitones.
    pub glide: Ramp,
    /// In semitones.
    pub bend: Ramp,
    /// The voice's latest samples: mid, then side.
    latest: [[f32; POINTS]; 2],
    width: Width,
    /// Once it has bent: where the next output's first point lies, counted from the start of `latest`.
    place: Option<u64>,
}

impl Varispeed {
    /// Returns to the voice's own speed at once.
    pub fn straighten(&mut self) {
        (self.glide, self.bend) = Default::default();
    }

    pub fn is_engaged(&self) -> bool {
        self.place.is_some()
    }

    /// Whether samples that the voice has given are still to be heard.
    pub fn holds_sound(&self) -> bool {
        self.is_engaged() && self.latest != [[0.0; POINTS]; 2]
    }

    pub fn render(&mut self, voice: &mut dyn Voice, mid: &mut [f32], side: &mut [f32]) -> Width {
        let is_straight = |ramp: Ramp| ramp.is_settled_at(0.0);
        if self.place.is_none() && is_straight(self.glide) && is_straight(self.bend) {
            self.width = voice.render(mid, side);
            self.remember(mid, side);
        } else {
            for (mid, side) in mid.chunks_mut(CHUNK).zip(side.chunks_mut(CHUNK)) {
                self.resample(voice, mid, side);
            }
        }
        self.width
    }

    fn resample(&mut self, voice: &mut dyn Voice, mid: &mut [f32], side: &mut [f32]) {
        // At first, the output is the voice's next sample, which is the earlier middle point.
        let mut place = self.place.unwrap_or((POINTS as u64 / 2 + 1) * ONE);
        let mut places = [0; CHUNK];
        let mut step = self.next_step();
        let places = &mut places[..mid.len()];
        for (index, slot) in places.iter_mut().enumerate() {
            if index > 0 && !(self.glide.is_settled() && self.bend.is_settled() && step.is_steady) {
                step = self.next_step();
            }
            *slot = place;
            place += step.size;
        }
        let fresh = places.last().map_or(0, |last| last / ONE) as usize;
        self.place = Some(place - fresh as u64 * ONE);

        let [mut all_mid, mut all_side] = [[0.0; WINDOW]; 2];
        all_mid[..POINTS].copy_from_slice(&self.latest[0]);
        all_side[..POINTS].copy_from_slice(&self.latest[1]);
        let (new_mid, new_side) = (
            &mut all_mid[POINTS..][..fresh],
            &mut all_side[POINTS..][..fresh],
        );
        self.width = self.width.max(voice.render(new_mid, new_side));
        self.remember(new_mid, new_side);
        interpolate(&all_mid, places, mid);
        if self.width == Width::Stereo {
            interpolate(&all_side, places, side);
        }
    }

    fn next_step(&mut self) -> Step {
        let is_steady = self.glide.is_settled() && self.bend.is_settled();
        let semitones = self.glide.next() + self.bend.next();
        let speed = (semitones.clamp(-MOST_SEMITONES, MOST_SEMITONES) / 12.0).via_f64(f64::exp2);
        Step {
            size: (speed * ONE as f32) as u64,
            is_steady,
        }
    }

    fn remember(&mut self, mid: &[f32], side: &[f32]) {
        let channels = if self.width == Width::Stereo { 2 } else { 1 };
        for (latest, new) in self.latest.iter_mut().zip([mid, side]).take(channels) {
            if let Some(last) = new.last_chunk() {
                *latest = *last;
            } else {
                latest.copy_within(new.len().., 0);
                latest[POINTS - new.len()..].copy_from_slice(new);
            }
        }
    }
}

/// How far the place moves for one output.
struct Step {
    size: u64,
    /// Whether every later one will be the same.
    is_steady: bool,
}

fn interpolate(samples: &[f32; WINDOW], places: &[u64], out: &mut [f32]) {
    for (out, place) in out.iter_mut().zip(places) {
        let fine = place % ONE * PHASES as u64;
        let (phase, between) = ((fine / ONE) as usize, (fine % ONE) as f32 / ONE as f32);
        let points = &samples[(place / ONE) as usize..][..POINTS];
        let (below, above) = (&WEIGHTS[phase], &WEIGHTS[phase + 1]);
        let terms: [f32; POINTS] = std::array::from_fn(|point| {
            points[point] * (below[point] + (above[point] - below[point]) * between)
        });
        *out = terms.iter().sum();
    }
}
