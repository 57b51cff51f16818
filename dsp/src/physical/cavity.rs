//! The air in the shell: the modes of a rigid cylinder whose pressure is uniform along its axis.
//!
//! A head mode meets only the air modes of its own azimuthal order, and each order has at most two
//! of them. So the air is four independent pairs, and every system in its pressures is 2 × 2.

use std::f64::consts::{PI, TAU};
use std::ops::{Div, Mul, Sub};

use arrayvec::ArrayVec;

use super::bessel;
use super::blueprint::{Blueprint, Membrane};
use super::disc::{Harmonics, Orientation, Shape, angular_norm};

/// The values of `modeCount` that split no pair.
pub const MODE_COUNTS: [i64; 5] = [1, 3, 5, 6, 8];
/// The number of azimuthal orders that the air can have.
pub const ORDERS: usize = 4;

/// One pressure shape of the enclosed air.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AirMode {
    /// The number of nodal diameters.
    pub azimuthal_order: usize,
    /// 0 for the uniform mode, otherwise 1.
    pub radial_order: usize,
    /// Which member of the pair it is.
    pub orientation: Orientation,
    /// The zero of J′ₘ that puts a pressure crest on the rigid wall.
    pub neumann_zero: f64,
    /// In radians per second; 0 for the uniform mode, which is a plain spring.
    pub angular_frequency: f64,
    /// The integral of the squared shape over the shell's volume.
    pub volume_norm_m3: f64,
    /// Pressure per displaced volume; 0 with the cavity disabled.
    pub stiffness_pa_per_m3: f64,
}

impl AirMode {
    const fn shape(order: usize, orientation: Orientation, neumann_zero: f64) -> Self {
        Self {
            azimuthal_order: order,
            radial_order: (neumann_zero > 0.0) as usize,
            orientation,
            neumann_zero,
            angular_frequency: 0.0,
            volume_norm_m3: 0.0,
            stiffness_pa_per_m3: 0.0,
        }
    }

    /// Its place, 0 or 1, among the air modes of its order.
    pub(super) fn place(&self) -> usize {
        match self.azimuthal_order {
            0 => self.radial_order,
            _ => self.orientation as usize,
        }
    }
}

/// By rising frequency.
const SHAPES: [AirMode; 2 * ORDERS] = [
    AirMode::shape(0, Orientation::Cosine, 0.0),
    AirMode::shape(1, Orientation::Cosine, 1.841_183_781_340_659_3),
    AirMode::shape(1, Orientation::Sine, 1.841_183_781_340_659_3),
    AirMode::shape(2, Orientation::Cosine, 3.054_236_928_227_140_4),
    AirMode::shape(2, Orientation::Sine, 3.054_236_928_227_140_4),
    AirMode::shape(0, Orientation::Cosine, 3.831_705_970_207_512_5),
    AirMode::shape(3, Orientation::Cosine, 4.201_188_941_210_528),
    AirMode::shape(3, Orientation::Sine, 4.201_188_941_210_528),
];

fn retained(drum: &Blueprint) -> impl Iterator<Item = &'static AirMode> + use<> {
    SHAPES.iter().take(drum.cavity.mode_count as usize)
}

fn angular_frequency(drum: &Blueprint, shape: &AirMode) -> f64 {
    drum.cavity.sound_speed_m_per_s * shape.neumann_zero / drum.batter.radius_m
}

/// The air modes of a drum, by rising frequency.
pub fn modes(drum: &Blueprint) -> ArrayVec<AirMode, { 2 * ORDERS }> {
    let cavity = &drum.cavity;
    let rigid_pa = cavity.air_density_kg_per_m3 * cavity.sound_speed_m_per_s.powi(2);
    let bulk_pa = if cavity.enabled {
        cavity.stiffness_scale * rigid_pa
    } else {
        0.0
    };
    let with_size = |shape: &AirMode| {
        let (order, zero) = (shape.azimuthal_order, shape.neumann_zero);
        let unit_norm = match shape.radial_order {
            0 => PI,
            _ => {
                let radial = (1.0 - (order as f64 / zero).powi(2)) * bessel::j(order, zero).powi(2);
                angular_norm(order) * radial / 2.0
            }
        };
        let volume_norm_m3 = unit_norm * drum.batter.radius_m.powi(2) * cavity.depth_m;
        AirMode {
            angular_frequency: angular_frequency(drum, shape),
            volume_norm_m3,
            stiffness_pa_per_m3: bulk_pa / volume_norm_m3,
            ..*shape
        }
    };
    retained(drum).map(with_size).collect()
}

/// The largest `modeCount` whose modes all lie below the batter head's frequency limit.
pub fn most_modes(drum: &Blueprint) -> i64 {
    let limit_hz = drum.batter.frequency_limit_fraction * drum.sample_rate_hz;
    let fits = |shape: &&AirMode| angular_frequency(drum, shape) / TAU <= limit_hz;
    SHAPES.iter().take_while(fits).count() as i64
}

/// The highest azimuthal order that the air reaches.
pub fn top_order(drum: &Blueprint) -> usize {
    let orders = retained(drum).map(|shape| shape.azimuthal_order);
    orders.max().filter(|_| drum.air_couples()).unwrap_or(0)
}

/// The overlap of a head mode with each air mode of its order, times the air coupling. The same
/// number drives the air and loads the head, which is what keeps the system passive.
pub fn coupling_m2(
    drum: &Blueprint,
    head: &Membrane,
    shape: &Shape,
    orientation: Orientation,
    axis: &Harmonics,
) -> [f64; 2] {
    use Orientation::{Cosine, Sine};
    let order = shape.azimuthal_order;
    let mut coupling = [0.0; 2];
    if order >= ORDERS || !drum.air_couples() {
        return coupling;
    }
    let scale = drum.cavity.coupling01 * angular_norm(order) * head.radius_m.powi(2);
    for air in retained(drum).filter(|air| air.azimuthal_order == order) {
        let rotation = match (orientation, air.orientation) {
            (Cosine, Cosine) | (Sine, Sine) => axis.at(order, Cosine),
            (Cosine, Sine) => axis.at(order, Sine),
            (Sine, Cosine) => -axis.at(order, Sine),
        };
        let wavenumber = air.neumann_zero * head.radius_m / drum.batter.radius_m;
        coupling[air.place()] = scale * rotation * shape.overlap(wavenumber);
    }
    coupling
}

/// Solves the system of one pair of air modes.
pub fn solve_pair<T>([[a, b], [c, d]]: [[T; 2]; 2], [first, second]: [T; 2]) -> [T; 2]
where
    T: Copy + Mul<Output = T> + Sub<Output = T> + Div<Output = T>,
{
    let determinant = a * d - b * c;
    [
        (first * d - b * second) / determinant,
        (a * second - c * first) / determinant,
    ]
}
