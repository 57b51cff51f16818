//! From what a fit has found to the document, with no more digits than can be heard.

use batterhead_dsp::body::{
    BANDS, Body, COLLISIONS_HZ, COLOUR_DB, Collisions, Facet, Facets, Kind, Measure, PARTIAL_DB,
    Strength, Way, band_hz, band_of, forecast,
};
use batterhead_dsp::knob::{KnobValues, Role};
use batterhead_dsp::model::Model;

use super::course::Curves;
use super::grain;
use super::partials::Partial;
use super::priors::Contact;
use super::strength::Draft;
use super::takes::Group;
use crate::recording::Recording;
use crate::signal::level::power_of;

/// Above this, a mode's phase is another at every stroke.
const PHASED_HZ: f64 = 1_500.0;

/// The T60 is read off the fall from the top to this, as if it went on so.
const FALL_DB: f64 = 40.0;
const STEP_SECONDS: f32 = 0.005;
const STEPS: usize = 2_000;

/// The lowest partial with this share of all the energy is the note that is heard, if it is not
/// above a piano's.
const PITCHED_SHARE: f64 = 0.15;
const HIGHEST_PITCH_HZ: f64 = 4_200.0;

/// A cymbal that dies sooner than this is taken for a hi-hat, and has this much Sizzle.
const HAT_T60_SECONDS: f64 = 2.6;
const HAT_SIZZLE: f64 = 0.6;

/// A hand never scrapes quite evenly.
const SCRAPE_REGULARITY: f64 = 0.93;

/// The points of the curve that says how alike left and right are.
const CORRELATION_POINTS: usize = 7;

/// All that goes into the document, besides the curves.
pub struct Notes<'a> {
    pub kind: Kind,
    pub contact: Contact,
    pub recordings: &'a [Recording],
    pub groups: &'a [Group],
    pub partials: &'a [Partial],
    pub colour_db: &'a [f64],
    pub diameter_m: Option<f64>,
}

/// With so many significant digits.
pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

pub fn within(value: f64, range: std::ops::RangeInclusive<f64>) -> f64 {
    value.max(*range.start()).min(*range.end()) + 0.0
}

/// A curve that is smooth enough to need only so many points.
fn thinned(curve: &[f32; BANDS], points: usize) -> Vec<f32> {
    let nearest = |point: usize| (2 * point * (BANDS - 1) + points - 1) / (2 * (points - 1));
    (0..points).map(|point| curve[nearest(point)]).collect()
}

/// The hardest strength as a whole.
struct Outline {
    t60_seconds: f64,
    /// When the treble is loudest.
    treble_seconds: f64,
    /// Each band's share of the energy.
    shares: [f64; BANDS],
}

impl Outline {
    fn of(curves: &Curves) -> Self {
        let moments = forecast(curves, &[STEP_SECONDS; STEPS]);
        let over = |from_hz: f64| {
            Vec::from_iter(
                moments
                    .iter()
                    .map(|it| it.power[band_of(from_hz)..].iter().sum::<f32>()),
            )
        };
        let (all, treble) = (over(0.0), over(4_000.0));
        let least = all.iter().copied().fold(0.0, f32::max) * power_of(-FALL_DB) as f32;
        let seconds = |step: Option<usize>| step.unwrap_or(0) as f64 * f64::from(STEP_SECONDS);
        let total = f64::from(all.iter().sum::<f32>());
        Self {
            t60_seconds: seconds(all.iter().rposition(|it| *it > least)) * 60.0 / FALL_DB,
            treble_seconds: seconds(
                (0..treble.len()).max_by(|a, b| treble[*a].total_cmp(&treble[*b])),
            ),
            shares: std::array::from_fn(|band| {
                f64::from(moments.iter().map(|it| it.power[band]).sum::<f32>()) / total
            }),
        }
    }
}

impl Notes<'_> {
    /// With every amplitude multiplied by `gain`.
    pub fn body(&self, drafts: &[Draft<'_>], gain: f32) -> Body {
        let outline = Outline::of(&drafts[0].curves);
        let phased = self.partials.iter().take_while(|it| it.hz < PHASED_HZ);
        let collisions_hz =
            drafts.len() as f64 / drafts.iter().map(|it| it.collision_seconds).sum::<f64>();
        let strengths = drafts
            .iter()
            .enumerate()
            .map(|(index, draft)| self.strength(index, draft, gain));
        let collisions = |hz, regularity| Collisions {
            hz: within(significant(hz, 2), COLLISIONS_HZ),
            regularity,
        };
        let way = Way {
            knobs: self.knobs(&outline),
            pitch_hz: self.pitch_hz(&outline).map(|hz| significant(hz, 5)),
            correlation: self.correlation(),
            colour_db: self
                .colour_db
                .iter()
                .map(|db| within(db.round(), COLOUR_DB))
                .collect(),
            collisions: match self.contact {
                Contact::Knock => None,
                Contact::Shake => Some(collisions(collisions_hz, 0.0)),
                Contact::Scrape { hz } => Some(collisions(hz, SCRAPE_REGULARITY)),
            },
            scatter: None,
            partials_hz: self
                .partials
                .iter()
                .map(|it| significant(it.hz, 5))
                .collect(),
            partial_t60_seconds: (self.partials.iter())
                .map(|it| within(significant(it.t60_seconds, 2), Facet::RingT60.range()))
                .collect(),
            phases_degrees: phased.map(|it| it.phase_degrees.round() + 0.0).collect(),
            strengths: strengths.rev().collect(),
        };
        Body {
            kind: self.kind,
            ways: vec![way],
        }
    }

    fn strength(&self, index: usize, draft: &Draft<'_>, gain: f32) -> Strength {
        let mut curves = draft.curves;
        curves[Facet::Flutter] =
            grain::across_bands(draft.flutter).map(|variance| variance.max(1e-3).log2());
        let (contour, knots) = (curves[Facet::Contour], draft.course.knots);
        let top = contour[..knots].iter().copied().fold(f32::MIN, f32::max);
        curves[Facet::Contour] = contour.map(|it| it - top);
        curves[Facet::Contact] = curves[Facet::Contact].map(|it| it + top);
        for facet in Facet::LEVELS {
            curves[facet] = curves[facet].map(|it| it + 2.0 * gain.log2());
        }
        let write = |facet: Facet, octaves: f32| {
            let value = within(facet.measure().written(octaves.into()), facet.range());
            match facet.measure() {
                Measure::Decibels if Facet::LEVELS.contains(&facet) => {
                    (2.0 * value).round() / 2.0 + 0.0
                }
                Measure::Decibels => value.round() + 0.0,
                Measure::Seconds => significant(value, 3),
            }
        };
        let mut strongest = [f64::MIN_POSITIVE; BANDS];
        for partial in self.partials {
            strongest[band_of(partial.hz)] =
                strongest[band_of(partial.hz)].max(partial.powers[index]);
        }
        let level_db = |it: &Partial| {
            within(
                (10.0 * (it.powers[index] / strongest[band_of(it.hz)]).log10()).round(),
                PARTIAL_DB,
            )
        };
        Strength {
            velocity: self.groups[index].velocity(),
            partials_db: self.partials.iter().map(level_db).collect(),
            curves: Facets::from_fn(|facet| {
                let points = match facet {
                    Facet::Contour => curves[facet][..knots].to_vec(),
                    Facet::Grip => thinned(&curves[facet], 6),
                    Facet::BloomTime | Facet::Flutter => thinned(&curves[facet], 12),
                    _ => curves[facet].to_vec(),
                };
                points.into_iter().map(|it| write(facet, it)).collect()
            }),
        }
    }

    /// Where the knobs would stand on the ideal instrument that is most like it.
    fn knobs(&self, outline: &Outline) -> KnobValues {
        let (model, table) = (Model::Body(self.kind), self.kind.knobs());
        let mut knobs = KnobValues::defaults(table);
        let mut set = |role: Role, reading: f64| {
            if let Some(index) = model.knob_with(role) {
                knobs[index] = significant(table[index].value_reading(reading), 3);
            }
        };
        set(Role::Decay, outline.t60_seconds);
        if self.kind == Kind::Cymbal {
            let is_hat = outline.t60_seconds < HAT_T60_SECONDS;
            // A crash's treble peaks after 80 ms or so, and a ride's at once.
            let crash = if is_hat {
                0.0
            } else {
                (outline.treble_seconds / 0.06).min(1.0)
            };
            set(Role::Drive, 0.1 + 0.6 * crash);
            set(Role::HitRadius, 0.5 + 0.3 * crash);
            set(Role::Snap, if is_hat { HAT_SIZZLE } else { 0.0 });
            self.diameter_m
                .into_iter()
                .for_each(|metres| set(Role::Size, metres));
        }
        knobs
    }

    fn pitch_hz(&self, outline: &Outline) -> Option<f64> {
        let energy = |it: &Partial| it.powers[0] * it.t60_seconds;
        let share = |it: &Partial| {
            let neighbours = self
                .partials
                .iter()
                .filter(|other| band_of(other.hz) == band_of(it.hz));
            outline.shares[band_of(it.hz)] * energy(it) / neighbours.map(energy).sum::<f64>()
        };
        let mut heard = self
            .partials
            .iter()
            .take_while(|it| it.hz < HIGHEST_PITCH_HZ);
        let lowest = heard.find(|it| share(it) > PITCHED_SHARE)?;
        (self.kind == Kind::Struck).then_some(lowest.hz)
    }

    /// Nothing, which is what is usual for the model, unless the recordings are in stereo.
    fn correlation(&self) -> Vec<f64> {
        let stereo = Vec::from_iter(
            self.recordings
                .iter()
                .filter_map(|it| it.correlation.as_ref()),
        );
        let at = |point: usize| {
            let place = |point: f64| {
                band_hz(0.5 + point * (BANDS - 1) as f64 / (CORRELATION_POINTS - 1) as f64)
            };
            let hz = place(point as f64 - 0.6)..place(point as f64 + 0.6);
            let mean =
                stereo.iter().map(|it| it.over(hz.clone())).sum::<f64>() / stereo.len() as f64;
            (100.0 * within(mean, 0.1..=1.0)).round() / 100.0
        };
        (0..CORRELATION_POINTS)
            .filter(|_| !stereo.is_empty())
            .map(at)
            .collect()
    }
}
