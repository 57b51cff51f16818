//! A measured drum as it rings: its partials, and its upper body.

use std::f32::consts::TAU;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};

use super::layer::{Layer, MOST_ROWS, Row};
use super::prepared::{Chance, PreparedMeasured, TOP_SHARE};
use super::stir::{self, Stir};
use crate::body::{BodyVoice, PreparedBody, gain_at};
use crate::hit::{Hit, Width};
use crate::parts::lanes::Lanes;
use crate::parts::spectral::Tones;
use crate::physical::blueprint::{Beater, Blueprint, Stance, limits};
use crate::physical::drum::Drum;
use crate::physical::overtones::{HOOP_ROWS, hoop_modes, knock_n_s};

/// A stroke that follows within this time is the other hand's, which is this much weaker.
const ALTERNATING_SECONDS: f64 = 0.2;
const OTHER_HAND_VELOCITY: f64 = 0.96;

/// Plays any measured drum. The voice of its upper layer also serves any body by itself, so the two
/// share a pool. Only [`Self::new`] allocates.
pub struct MeasuredVoice {
    level: Level,
    rate_hz: f64,
    upper: BodyVoice,
    partials: Layer,
    /// The latest stroke, if it was on a drum.
    last: Option<Last>,
    stir: Option<Stir>,
}

#[derive(Clone, Copy)]
struct Last {
    age_samples: usize,
    is_other_hand: bool,
}

impl MeasuredVoice {
    /// A silent voice.
    pub fn new(rate_hz: f64) -> Self {
        // The hoop's table is made now, and not on the audio thread.
        crate::parts::resonators::scatter(0);
        Self {
            level: Level::new(),
            rate_hz,
            upper: BodyVoice::new(rate_hz),
            partials: Layer::new(rate_hz),
            last: None,
            stir: None,
        }
    }

    /// Strikes a body that is no drum's.
    pub(crate) fn strike_body(&mut self, body: &PreparedBody, hit: &Hit<'_>) {
        if self.last.is_some() {
            self.reset();
        }
        self.upper.strike(body, hit);
    }

    /// Such a body, as it rings.
    pub(crate) fn body(&mut self) -> Option<&mut BodyVoice> {
        self.last.is_none().then_some(&mut self.upper)
    }

    pub(crate) fn is_stirred(&self) -> bool {
        self.stir.is_some()
    }

    /// The brush, while one is being stirred.
    pub(crate) fn stir(&mut self) -> Option<&mut Stir> {
        self.stir.as_mut()
    }

    /// Adds a stroke to whatever is ringing. A drum that was not measured is ignored.
    pub fn strike(&mut self, drum: &Drum, hit: &Hit<'_>) {
        let mut velocity = limits::held(hit.velocity, limits::SHARE);
        let Some(measured) = drum.measured().filter(|_| velocity > 0.0) else {
            return;
        };
        let is_soon =
            |last: &Last| last.age_samples < (ALTERNATING_SECONDS * self.rate_hz) as usize;
        let is_ringing = self.is_sounding();
        let is_other_hand = self
            .last
            .is_some_and(|last| is_ringing && is_soon(&last) && !last.is_other_hand);
        self.last = Some(Last {
            age_samples: 0,
            is_other_hand,
        });
        if is_other_hand {
            velocity *= OTHER_HAND_VELOCITY;
        }
        if self.stir.take().is_some() {
            self.upper.reset();
        }
        let (blueprint, pitch_ratio) = drum.as_struck(hit);
        let chance = Chance {
            seed: hit.seed,
            is_other_hand,
        };
        dispatch!(self.level, _simd => self.add_stroke(measured, &blueprint, pitch_ratio, velocity, chance));
    }

    #[inline(always)]
    fn add_stroke(
        &mut self,
        drum: &PreparedMeasured,
        blueprint: &Blueprint,
        pitch_ratio: f64,
        velocity: f64,
        chance: Chance,
    ) {
        let now = Stance::of(blueprint);
        let mut departure = drum.departure(&now, velocity, pitch_ratio);
        if now.beater == Beater::Stir {
            let power = departure.tone
                * (gain_at(velocity) * now.output_gain / drum.recorded.output_gain).powi(2) as f32;
            departure.upper = stir::friction(drum.centre_hz, drum.recorded.pitch_hz as f32, power);
            self.stir = Some(Stir::new(self.rate_hz));
        } else {
            let mut rows = drum.rows(
                &now,
                &departure,
                velocity,
                self.rate_hz.recip() as f32,
                chance,
            );
            let recorded_n_s = departure.reach * knock_n_s(blueprint, drum.recorded.rim01);
            add_hoop(&mut rows, blueprint, recorded_n_s, gain_at(velocity));
            let glide = drum.glide(
                velocity,
                departure.stretch,
                blueprint.sample_rate_hz,
                chance,
            );
            self.partials.strike(self.level, rows, glide);
        }
        let hit = Hit {
            semitones: 12.0 * departure.tuning.log2(),
            seed: chance.seed,
            ..Hit::new(velocity, &drum.upper_knobs)
        };
        self.upper
            .strike_shaded(&drum.upper, &hit, Some(&departure.upper));
    }

    /// Overwrites `mid` with the next samples, and `side` too if the sound is in stereo.
    pub fn render(&mut self, mid: &mut [f32], side: &mut [f32]) -> Width {
        let width = self.upper.render(mid, side);
        let Some(last) = &mut self.last else {
            return width;
        };
        last.age_samples += mid.len();
        if let Some(stir) = &mut self.stir {
            stir.shape(mid);
            if stir.has_ended() {
                self.upper.reset();
                self.stir = None;
            }
        }
        self.partials.add_to(self.level, mid);
        // One microphone hears a drum.
        Width::Mono
    }

    /// False only once every later sample is exactly 0.
    pub fn is_sounding(&self) -> bool {
        self.upper.is_sounding() || self.stir.is_some() || self.partials.is_sounding()
    }

    /// Falls silent at once.
    pub fn reset(&mut self) {
        self.upper.reset();
        self.partials.silence();
        (self.last, self.stir) = (None, None);
    }
}

/// The ideal hoop makes up for as much of a knock as was not recorded.
#[inline(always)]
fn add_hoop(rows: &mut ArrayVec<Row, MOST_ROWS>, drum: &Blueprint, recorded_n_s: f64, gain: f64) {
    let Some(additions) = &drum.additions else {
        return;
    };
    let knock = knock_n_s(drum, additions.rim01) - recorded_n_s;
    if knock <= 0.0 {
        return;
    }
    let seconds = drum.sample_rate_hz.recip() as f32;
    rows.extend((0..HOOP_ROWS).map(|row| {
        let hoop = hoop_modes(drum, additions.rim_level_db, row);
        let fits = hoop.hz.map(|hz| f32::from(hz * seconds < TOP_SHARE));
        Row {
            tones: Tones {
                real: Lanes::ZERO,
                imaginary: hoop.amplitudes * fits * (knock * gain * drum.pickup.output_gain) as f32,
            },
            radians: hoop.hz * (TAU * seconds),
            loss: hoop.decay_per_second * seconds,
        }
    }));
}
