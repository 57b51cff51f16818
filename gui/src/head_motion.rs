//! How a struck head moves, from the model's own modes, slowed down for the eye.

use std::f64::consts::TAU;

use batterhead_dsp::kit::{Sound, Source};
use batterhead_dsp::machines::Machine;
use batterhead_dsp::machines::membrane::{Membrane, Point};
use batterhead_dsp::physical::{Document, Side, Tables};
use egui::{Vec2, vec2};

/// Higher modes are finer than the grid, and faster than the screen.
const MOST_MODES: usize = 30;

/// The fundamental is shown at this rate, whatever its pitch.
const SHOWN_FUNDAMENTAL_HZ: f64 = 2.2;

/// Decay is shown this many times slower than it is.
const DECAY_SLOWING: f64 = 12.0;

/// Once the modes are out of step their sum is far below the dent's, and would hardly be seen.
const SWING_GAIN: f64 = 2.2;

/// The picture comes to rest after this long, however long the drum rings.
pub const MOTION_SECONDS: f64 = 2.5;

/// The kind of head.
#[derive(Clone, Copy)]
pub enum Outline {
    /// Rows are rings, from the centre out, and columns go once round.
    Round,
    /// Rows and columns are straight.
    Oblong,
}

struct ShownMode {
    /// Its height at each point, for the blow that the pad gives it.
    heights: Vec<f32>,
    hz: f64,
    decay_per_second: f64,
}

pub struct HeadMotion {
    pub outline: Outline,
    /// Row after row, with the head's centre at the origin, its rim within 1, and y away from the
    /// player.
    pub points: Vec<Vec2>,
    pub columns: usize,
    modes: Vec<ShownMode>,
    /// Scales heights to within about 1.
    scale: f32,
}

impl HeadMotion {
    /// `None` for a model that has no head.
    pub fn of(sound: &Sound) -> Option<Self> {
        let mut head = match sound.source {
            Source::Machine(Machine::Mesh) => Self::oblong(&Membrane::new(&sound.knobs)),
            _ => Self::round(&sound.exported()?)?,
        };
        let highest = head.dent().into_iter().map(f32::abs).reduce(f32::max)?;
        head.scale = 1.0 / highest.max(f32::MIN_POSITIVE);
        Some(head)
    }

    pub fn has_head(sound: &Sound) -> bool {
        matches!(
            sound.source,
            Source::Physical(_) | Source::Machine(Machine::Mesh)
        )
    }

    /// Where a point of the mesh lies among [`Self::points`].
    pub fn place_on_mesh(membrane: &Membrane, point: Point) -> Vec2 {
        let across = (2.0 * point.x - 1.0) / membrane.aspect;
        vec2((2.0 * point.y - 1.0) as f32, across as f32)
    }

    /// Every mode at its crest: where the blow's energy goes.
    pub fn dent(&self) -> Vec<f32> {
        self.sum(|_| 1.0)
    }

    /// The height of each point, this long after a hit.
    pub fn heights_at(&self, seconds: f64) -> Vec<f32> {
        let slowing = SHOWN_FUNDAMENTAL_HZ / self.modes.first().map_or(1.0, |mode| mode.hz);
        self.sum(|mode| {
            let swing = SWING_GAIN * (TAU * mode.hz * slowing * seconds).sin();
            swing * (-mode.decay_per_second * seconds / DECAY_SLOWING).exp()
        })
    }

    /// The stick pushes down, so heights start out negative.
    fn sum(&self, weight_of: impl Fn(&ShownMode) -> f64) -> Vec<f32> {
        let mut heights = vec![0.0; self.points.len()];
        for mode in &self.modes {
            let weight = self.scale * weight_of(mode) as f32;
            for (height, own) in heights.iter_mut().zip(&mode.heights) {
                *height -= weight * own;
            }
        }
        heights
    }

    fn round(document: &Document) -> Option<Self> {
        const RINGS: usize = 18;
        const SPOKES: usize = 72;
        let polar = Vec::from_iter((0..=RINGS).flat_map(|ring| {
            let radius01 = ring as f64 / RINGS as f64;
            (0..=SPOKES).map(move |spoke| (radius01, TAU * spoke as f64 / SPOKES as f64))
        }));
        let axis_rad = document.batter.tension_asymmetry.principal_axis_angle_rad;
        let tables = Tables::new(document).ok()?;
        let modes = tables.modes(Side::Batter).iter().take(MOST_MODES);
        let modes = modes.map(|mode| {
            // What an impulse gives an oscillator.
            let amplitude = mode.strike_weight / (mode.mass_kg * mode.angular_frequency);
            let height = |&(radius01, angle_rad): &(f64, f64)| {
                (amplitude * mode.shape_at(radius01, angle_rad - axis_rad)) as f32
            };
            ShownMode {
                heights: polar.iter().map(height).collect(),
                hz: mode.frequency_hz(),
                decay_per_second: mode.decay_per_second,
            }
        });
        let place = |&(radius01, angle): &(f64, f64)| Vec2::angled(angle as f32) * radius01 as f32;
        Some(Self {
            outline: Outline::Round,
            points: polar.iter().map(place).collect(),
            columns: SPOKES + 1,
            modes: modes.collect(),
            scale: 1.0,
        })
    }

    fn oblong(membrane: &Membrane) -> Self {
        const CELLS: [usize; 2] = [28, 36];
        let [across, along] = CELLS;
        let points = Vec::from_iter((0..=across).rev().flat_map(|row| {
            (0..=along).map(move |column| Point {
                x: row as f64 / across as f64,
                y: column as f64 / along as f64,
            })
        }));
        let modes = membrane
            .modes()
            .iter()
            .take(MOST_MODES)
            .map(|mode| ShownMode {
                heights: Vec::from_iter(
                    (points.iter()).map(|&point| (mode.amplitude * mode.shape(point)) as f32),
                ),
                hz: mode.hz,
                decay_per_second: mode.decay_per_second(),
            });
        let place = |&point: &Point| Self::place_on_mesh(membrane, point);
        Self {
            outline: Outline::Oblong,
            points: points.iter().map(place).collect(),
            columns: along + 1,
            modes: modes.collect(),
            scale: 1.0,
        }
    }
}
