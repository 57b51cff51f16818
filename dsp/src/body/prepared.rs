//! A body made ready to play, and the stroke that it gives for a hit.

use arrayvec::ArrayVec;

use super::bands::{BANDS, SPAN_HZ, Spans, TABLES, band_of, spread};
use super::document::{Body, COLLISIONS_HZ, Collisions, MOST_STRENGTHS, MOST_WAYS, Strength, Way};
use super::facet::{Facet, Facets};
use super::kinds::{Kind, Manner, Tuning};
use super::layout::Layout;
use super::noise::Colour;
use super::shape::Shape;
use crate::knob::{KnobValues, Role};
use crate::parts::chunk::Chunk;
use crate::parts::lanes::{LANES, Lanes};
use crate::parts::level::amplitude_of;
use crate::parts::noise::draw;
use crate::parts::portable::Portable;
use crate::parts::spectral::white;

/// The ideal is never taken for less than this, so that a departure from it is finite.
const LEAST_IDEAL: f32 = 1e-24;

/// A hit's colour wanders from the body's along waves of these lengths, in bands.
const SCATTER_WAVES: [f32; 4] = [60.0, 17.0, 7.3, 3.1];

/// Keeps the sum of two unrelated draws about as large as either.
const BLEND: f32 = 0.7;

/// A body, ready for a voice.
#[derive(Debug)]
pub struct PreparedBody {
    pub(super) kind: Kind,
    pub(super) layout: Layout,
    own_tuning: Tuning,
    ways: Vec<PreparedWay>,
}

#[derive(Debug)]
struct PreparedWay {
    strike: f64,
    decay: f64,
    decay_seconds: f32,
    correlation: Chunk,
    colour: Colour,
    collisions: Collisions,
    scatter: f32,
    strengths: Vec<PreparedStrength>,
}

/// How one strength differs from the ideal, in octaves.
#[derive(Debug)]
struct PreparedStrength {
    velocity: f64,
    facets: Facets<Chunk>,
    loudness: f32,
    stretch: f32,
    density: f32,
    /// Each partial's share of its band's partials.
    partials: Vec<f32>,
}

/// One of the strengths between which a stroke lies.
#[derive(Clone, Copy, Debug)]
struct Ingredient {
    way: usize,
    strength: usize,
    weight: f32,
}

/// All that a voice needs of one hit.
pub(super) struct Excitation {
    pub shape: Shape,
    pub correlation: Chunk,
    pub colour: Colour,
    /// How far each band's noise and phases are left to chance, from 0 to 1.
    pub chance: Chunk,
    pub collisions: Collisions,
    /// How far the stick is from where the partials' levels are known, as a share of its travel.
    pub displacement: f32,
    /// The standard deviation of each partial's power, in octaves.
    pub partial_scatter: f32,
    /// How much faster it dies than where the partials' T60s are known.
    pub quickening: f32,
    ingredients: ArrayVec<Ingredient, { MOST_WAYS * MOST_STRENGTHS }>,
}

/// The weight at `at` of a value that is known at `own`, when straight lines join it to its
/// neighbours among `all`, and the outermost hold beyond them.
fn nearness(at: f64, own: f64, all: impl Iterator<Item = f64>) -> f64 {
    let towards = all.filter(|other| (other - own) * (at - own) > 0.0);
    let gap = towards
        .map(|other| (other - own).abs())
        .fold(f64::INFINITY, f64::min);
    (1.0 - (at - own).abs() / gap).max(0.0)
}

impl PreparedBody {
    /// For a body that has been checked.
    pub fn new(body: &Body) -> Self {
        let kind = body.kind;
        let mut prepared = Self {
            kind,
            layout: Layout::new(body),
            own_tuning: kind.tuning(&body.knobs()),
            ways: Vec::new(),
        };
        let smooth = Collisions {
            hz: *COLLISIONS_HZ.end(),
            regularity: 0.0,
        };
        let ways = body.ways.iter().map(|way| PreparedWay {
            strike: kind.value_of(Role::HitRadius, &way.knobs),
            decay: kind.value_of(Role::Decay, &way.knobs),
            decay_seconds: kind
                .ideal(&prepared.manner(&way.knobs, 1.0, 1.0))
                .decay_seconds,
            correlation: Chunk(
                (spread(&way.correlation).or(spread(kind.habits().correlation)))
                    .unwrap_or_default(),
            ),
            colour: spread(&way.colour_db)
                .map_or([1.0; _], |db| db.map(|db| amplitude_of(db.into()))),
            collisions: way.collisions.unwrap_or(smooth),
            scatter: way.scatter.unwrap_or(1.0) as f32,
            strengths: way
                .strengths
                .iter()
                .map(|it| prepared.departure(way, it))
                .collect(),
        });
        prepared.ways = ways.collect();
        prepared
    }

    /// A stroke that is transposed by the factor `key`, on a body at rest.
    #[inline(always)]
    pub(super) fn manner(&self, knobs: &KnobValues, velocity: f64, key: f64) -> Manner {
        let mut tuning = self.kind.tuning(knobs);
        tuning.thickness *= key;
        let own = self.own_tuning;
        Manner {
            knobs: *knobs,
            velocity,
            agitation: velocity,
            tuning,
            spans: Spans::new(
                (tuning.thickness / own.thickness) as f32,
                (tuning.size / own.size) as f32,
            ),
        }
    }

    fn departure(&self, way: &Way, strength: &Strength) -> PreparedStrength {
        let ideal = self
            .kind
            .ideal(&self.manner(&way.knobs, strength.velocity, 1.0));
        let mut own = Shape {
            stretch: 1.0,
            ..ideal
        };
        let facets = Facets::from_fn(|facet| {
            let octaves = strength.curves[facet]
                .iter()
                .map(|it| facet.measure().octaves(*it));
            let mut octaves = Vec::from_iter(octaves);
            if facet == Facet::Contour && !octaves.is_empty() {
                octaves.resize(BANDS, facet.measure().octaves(*facet.range().start()));
            }
            spread(&octaves)
                .map(Chunk)
                .map_or(Chunk::SILENCE, |octaves| {
                    own.facets[facet] = octaves.exp2();
                    octaves - (ideal.facets[facet] + LEAST_IDEAL).log2()
                })
        });
        let mut partials = Vec::from_iter(
            strength
                .partials_db
                .iter()
                .map(|db| 10_f32.raised_to(*db as f32 / 10.0)),
        );
        let mut totals = [0.0; BANDS];
        for (hz, power) in way.partials_hz.iter().zip(&partials) {
            totals[band_of(*hz)] += power;
        }
        for (hz, power) in way.partials_hz.iter().zip(&mut partials) {
            *power /= totals[band_of(*hz)];
        }
        PreparedStrength {
            velocity: strength.velocity,
            facets,
            loudness: (own.loudness() / ideal.loudness()).via_f64(f64::log2),
            stretch: -ideal.stretch.via_f64(f64::log2),
            density: -ideal.density.via_f64(f64::log2),
            partials,
        }
    }

    /// The ways and strengths around a touch: by strike, then by decay, then by velocity.
    fn ingredients(&self, manner: &Manner) -> ArrayVec<Ingredient, { MOST_WAYS * MOST_STRENGTHS }> {
        let [strike, decay] =
            [Role::HitRadius, Role::Decay].map(|role| self.kind.value_of(role, &manner.knobs));
        let mut ingredients = ArrayVec::new();
        for (way_index, way) in self.ways.iter().enumerate() {
            let alike = self.ways.iter().filter(|other| other.strike == way.strike);
            let of_way = nearness(strike, way.strike, self.ways.iter().map(|it| it.strike))
                * nearness(decay, way.decay, alike.map(|it| it.decay));
            for (index, strength) in way.strengths.iter().enumerate() {
                let velocities = way.strengths.iter().map(|it| it.velocity);
                let weight = of_way * nearness(manner.velocity, strength.velocity, velocities);
                if weight > 0.0 {
                    _ = ingredients.try_push(Ingredient {
                        way: way_index,
                        strength: index,
                        weight: weight as f32,
                    });
                }
            }
        }
        let total: f32 = ingredients.iter().map(|it| it.weight).sum();
        ingredients.iter_mut().for_each(|it| it.weight /= total);
        ingredients
    }

    #[inline(always)]
    pub(super) fn excitation(&self, manner: &Manner, seed: u64) -> Excitation {
        let mut stroke = Excitation {
            shape: self.kind.ideal(manner),
            correlation: Chunk::SILENCE,
            colour: [0.0; _],
            chance: (TABLES.upper_hz * (1.0 / (self.kind.habits().chance_hz)))
                .map(|it| it.min(1.0)),
            collisions: Collisions {
                hz: 1.0,
                regularity: 0.0,
            },
            displacement: self.kind.value_of(Role::HitRadius, &manner.knobs) as f32,
            partial_scatter: 0.0,
            quickening: 1.0,
            ingredients: self.ingredients(manner),
        };
        let shape = &mut stroke.shape;
        let mut loudness = shape.loudness();
        let (mut octaves, mut scatter) = (Facets([Chunk::SILENCE; _]), 0.0);
        for &Ingredient {
            way,
            strength,
            weight,
        } in &stroke.ingredients
        {
            let way = &self.ways[way];
            let departure = &way.strengths[strength];
            for facet in Facet::ALL {
                octaves[facet] = octaves[facet] + departure.facets[facet] * weight;
            }
            loudness *= (departure.loudness * weight).via_f64(f64::exp2);
            shape.stretch *= (departure.stretch * weight).via_f64(f64::exp2);
            shape.density *= (departure.density * weight).via_f64(f64::exp2);
            stroke.correlation = stroke.correlation + way.correlation * weight;
            stroke
                .colour
                .iter_mut()
                .zip(&way.colour)
                .for_each(|(sum, own)| *sum += own * weight);
            stroke.collisions.hz *= way.collisions.hz.powf(weight.into());
            stroke.collisions.regularity += way.collisions.regularity * f64::from(weight);
            stroke.displacement -= way.strike as f32 * weight;
            stroke.quickening *= (way.decay_seconds / shape.decay_seconds).raised_to(weight);
            scatter += way.scatter * weight;
        }
        self.scatter(&mut octaves, &mut shape.stretch, scatter, seed);
        for facet in Facet::ALL {
            shape.facets[facet] = (shape.facets[facet] + LEAST_IDEAL) * octaves[facet].exp2();
        }
        // Knobs and chance change the colour, and leave the loudness to the ideal.
        shape.scale(shape.spans.share_below(SPAN_HZ[1] as f32));
        shape.scale(Chunk::SILENCE + loudness / (shape.loudness() + LEAST_IDEAL));
        stroke.collisions.hz *= f64::from(shape.density);
        stroke.partial_scatter = scatter * self.kind.habits().partial_scatter;

        let width = 2.0 * self.kind.value_of(Role::MicAngle, &manner.knobs) as f32;
        stroke.correlation = stroke.correlation.map(|own| {
            if width < 1.0 {
                1.0 - (1.0 - own) * width * width
            } else {
                own * (2.0 - width)
            }
        });
        stroke
    }

    /// No two strokes land on the same spot at the same angle.
    #[inline(always)]
    fn scatter(&self, octaves: &mut Facets<Chunk>, stretch: &mut f32, amount: f32, seed: u64) {
        let habits = self.kind.habits();
        let mut draws = white(draw(seed, 0)).iter().map(|it| it * amount);
        let mut next = || draws.next().unwrap_or(0.0);
        let mut waves = [Chunk::SILENCE; 3];
        for length in SCATTER_WAVES {
            let turns = Chunk::RAMP * length.recip();
            let (cosine, sine) = (turns.cosine(), turns.sine());
            for wave in &mut waves {
                *wave = *wave
                    + (cosine * next() + sine * next())
                        * (SCATTER_WAVES.len() as f32).sqrt().recip();
            }
        }
        let [colour, contact, decay] = waves;
        for facet in Facet::LEVELS {
            let wave = if facet == Facet::Contact {
                (colour + contact) * BLEND
            } else {
                colour
            };
            octaves[facet] = octaves[facet] + wave * habits.colour_scatter;
        }
        let decay = (decay + next()) * (BLEND * habits.decay_scatter);
        for facet in [
            Facet::QuickT60,
            Facet::RingT60,
            Facet::Grip,
            Facet::BloomTime,
        ] {
            octaves[facet] = octaves[facet] + decay;
        }
        *stretch *= (next() * habits.contact_scatter).via_f64(f64::exp2);
    }

    /// Overwrites `powers` with each mode's share of its band's partials, or of its crowd.
    #[inline(always)]
    pub(super) fn share_out(&self, stroke: &Excitation, powers: &mut [Lanes]) {
        for (powers, row) in powers.iter_mut().zip(&self.layout.rows) {
            *powers = row.crowd_power;
        }
        for it in &stroke.ingredients {
            let shares = &self.ways[it.way].strengths[it.strength].partials;
            for (place, share) in self.layout.places[it.way].iter().zip(shares) {
                powers[place / LANES].0[place % LANES] += share * it.weight;
            }
        }
    }
}
