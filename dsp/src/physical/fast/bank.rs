//! A drum's coefficients, in rows of eight.
//!
//! A head mode's position is its displacement times the root of its strain weight. So a head's
//! strain is the plain sum of squares, and its extra tension pulls every lane alike.

use std::f64::consts::PI;

use arrayvec::ArrayVec;
use fearless_simd::{f32x8, prelude::*};

use super::carry::Seat;
use super::coupler::Coupler;
use super::layout::{Layout, MAX_ROWS, Place};
use super::oscillator::{Oscillator, Poles};
use crate::parts::lanes::{LANES, Lanes, swapped};
use crate::physical::blueprint::{Blueprint, Side};
use crate::physical::cavity::ORDERS;
use crate::physical::modes::{MAX_HEAD_MODES, Mode};
use crate::physical::tables::Tables;
use crate::physical::tension::Berger;

/// Eight head modes.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// At the present stride.
    pub poles: Poles,
    /// Coupling to the air mode in the same lane, and to its partner in the other half.
    pub air: [Lanes; 2],
    /// Force per newton under the stick.
    pub strike: Lanes,
    /// Turns `position − step/2` into the displacement at the sample.
    pub to_sample: Lanes,
}

#[derive(Debug, Default)]
pub struct HeadBank {
    pub rows: ArrayVec<Row, MAX_ROWS>,
    pub host_rate: ArrayVec<Poles, MAX_ROWS>,
    pub seats: ArrayVec<Seat, MAX_HEAD_MODES>,
    pub air_rows: usize,
    pub tension: Berger,
}

/// The air modes. Each is an oscillator that the displaced volume drives, and its weight turns its
/// acceleration into its pressure.
#[derive(Debug)]
pub struct AirBank {
    pub poles: Poles,
    pub host_rate: Poles,
    pub seats: ArrayVec<Seat, LANES>,
    /// The inverse of each pair's implicit system: the part from the same lane, and the partner's.
    solver: [Lanes; 2],
    /// Energy per squared pressure.
    pub pressure_energy: Lanes,
    /// Energy per squared step at the host's rate.
    pub flow_energy: Lanes,
}

#[derive(Debug)]
pub struct Bank {
    pub heads: [HeadBank; 2],
    pub air: AirBank,
    pub coupler: Coupler,
    /// Samples in a step.
    pub stride: usize,
    /// How fast anything in the drum can move, the mode coupling aside, in radians per sample.
    pub fastest: f32,
    /// The coupling's pull beside the batter head's own tension, per joule in the drum.
    pub coupling_per_j: f32,
    /// The most that its tension can rise, beside the same.
    pub greatest_stretch: f32,
    /// The most radians that a batter mode turns through while it falls by a factor of e.
    pub longest_ring: f32,
}

impl Bank {
    pub fn new() -> Self {
        Self {
            heads: Default::default(),
            air: AirBank::empty(),
            coupler: Coupler::new(),
            stride: 1,
            fastest: 0.0,
            coupling_per_j: 0.0,
            greatest_stretch: 0.0,
            longest_ring: 0.0,
        }
    }

    pub fn load(&mut self, drum: &Blueprint, tables: &Tables) {
        let sample_seconds = 1.0 / drum.sample_rate_hz;
        let coefficient = drum.nonlinearity.coupling.coefficient_n_per_m;
        for (head, side) in self.heads.iter_mut().zip(Side::BOTH) {
            let entries = if side == Side::Batter {
                tables.coupling().entries()
            } else {
                &[]
            };
            let layout = Layout::new(tables.modes(side), entries);
            head.load(tables.modes(side), side, &layout, sample_seconds);
            head.tension = Berger::new(drum, side);
            if side == Side::Batter {
                self.coupler.load(tables, &layout, coefficient);
            }
        }
        self.air = AirBank::new(drum, tables);
        self.set_stride(1);

        // Where the coupling is off, the tension's own coefficient measures the same pull.
        let batter = &drum.batter;
        let Berger {
            cap_n_per_m,
            rate_per_m2,
        } = self.heads[0].tension;
        let per_strain = match self.coupler.rows() {
            0 => cap_n_per_m * rate_per_m2,
            _ => coefficient / (PI * batter.radius_m.powi(2)),
        };
        self.coupling_per_j = (2.0 * per_strain / batter.tension_n_per_m.powi(2)) as f32;
        self.greatest_stretch = (cap_n_per_m / batter.tension_n_per_m) as f32;
        let damping_ratios = tables
            .modes(Side::Batter)
            .iter()
            .map(|mode| mode.decay_per_second / mode.angular_frequency);
        self.longest_ring = (1.0 / damping_ratios.fold(f64::INFINITY, f64::min)) as f32;
        self.fastest = self.fastest_radians(drum);
    }

    fn fastest_radians(&self, drum: &Blueprint) -> f32 {
        let largest = |lanes: Lanes| lanes.0.into_iter().fold(0.0, f32::max);
        let stretch = match drum.nonlinearity.enabled {
            true => 1.0 + drum.nonlinearity.maximum_tension_ratio as f32,
            false => 1.0,
        };
        // Drag counts as speed, since a mode that dies within a step cannot be handed back.
        let speed = |poles: &Poles, stretch: f32| {
            let loss = poles.drag / (Lanes::ONE - poles.drag * 0.5);
            largest(poles.spring * stretch + loss * loss * 4.0)
        };
        let heads = self.heads.iter().flat_map(|head| &head.host_rate);
        let alone = heads
            .map(|poles| speed(poles, stretch))
            .fold(speed(&self.air.poles, 1.0), f32::max);
        let [own, partner] = self.air_feedback();
        (alone + 4.0 * largest(own + partner.map(f32::abs))).sqrt()
    }

    pub fn set_stride(&mut self, stride: usize) {
        self.stride = stride;
        for head in &mut self.heads {
            for (row, host_rate) in head.rows.iter_mut().zip(&head.host_rate) {
                row.poles = host_rate.at_stride(stride);
            }
        }
        self.air.poles = self.air.host_rate.at_stride(stride);
        let [own, partner] = self.air_feedback();
        let own = own + 1.0;
        let determinant = own * own.swapped() - partner * partner.swapped();
        self.air.solver = [
            own.swapped() / determinant,
            Lanes::ZERO - partner / determinant,
        ];
    }

    /// How much of an air mode's acceleration, and of its partner's, the heads' compliance takes
    /// back from it within the same step.
    fn air_feedback(&self) -> [Lanes; 2] {
        let [mut own, mut other, mut shared] = [Lanes::ZERO; 3];
        for row in self
            .heads
            .iter()
            .flat_map(|head| &head.rows[..head.air_rows])
        {
            let [near, far] = row.air;
            own = own + row.poles.compliance * near * near;
            other = other + row.poles.compliance * far * far;
            shared = shared + row.poles.compliance * near * far;
        }
        let Poles { gain, weight, .. } = self.air.poles;
        [
            gain * (own + other.swapped()) * weight,
            gain * (shared + shared.swapped()) * weight.swapped(),
        ]
    }
}

impl HeadBank {
    fn load(&mut self, modes: &[Mode], side: Side, layout: &Layout, sample_seconds: f64) {
        let empty = Row {
            poles: Poles::EMPTY,
            air: [Lanes::ZERO; 2],
            strike: Lanes::ZERO,
            to_sample: Lanes::ZERO,
        };
        self.rows.clear();
        self.rows.extend(std::iter::repeat_n(empty, layout.rows));
        self.host_rate.clear();
        self.host_rate
            .extend(std::iter::repeat_n(Poles::EMPTY, layout.rows));
        self.seats.clear();
        self.air_rows = layout.air_rows;
        for (mode, &place) in modes.iter().zip(&layout.places) {
            let Place { row, lane } = place;
            let scale = 1.0 / mode.strain_weight.sqrt();
            let mass = mode.mass_kg * scale * scale;
            let oscillator = Oscillator {
                angular_frequency: mode.angular_frequency,
                decay_per_second: mode.decay_per_second,
                mass,
                weight: scale
                    * match side {
                        Side::Batter => mode.radiation_weight_m2,
                        Side::Resonant => mode.swept_area_m2,
                    },
            };
            let to_sample = self.host_rate[row].set(lane, oscillator, sample_seconds);
            let row = &mut self.rows[row];
            for (other, air) in row.air.iter_mut().enumerate() {
                air.0[lane] = (mode.air_coupling_m2[(lane / ORDERS) ^ other] * scale) as f32;
            }
            row.strike.0[lane] = (mode.strike_weight * scale) as f32;
            row.to_sample.0[lane] = to_sample as f32;
            let root_mass = (mass as f32).sqrt() * to_sample as f32;
            self.seats.push(Seat {
                identity: 2 * mode.shape.rank + mode.orientation as usize,
                place,
                position_scale: root_mass * mode.angular_frequency as f32,
                step_scale: root_mass / sample_seconds as f32,
            });
        }
    }
}

impl AirBank {
    /// The air's change, given what it would be if the heads did not yield within the step.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, drive: f32x8<S>) -> f32x8<S> {
        let [own, partner] = &self.solver;
        own.load(drive.simd)
            .mul_add(drive, partner.load(drive.simd) * swapped(drive))
    }

    fn empty() -> Self {
        Self {
            poles: Poles::EMPTY,
            host_rate: Poles::EMPTY,
            seats: ArrayVec::new(),
            solver: [Lanes::ZERO; 2],
            pressure_energy: Lanes::ZERO,
            flow_energy: Lanes::ZERO,
        }
    }

    fn new(drum: &Blueprint, tables: &Tables) -> Self {
        let mut bank = Self::empty();
        let (rate_hz, loss) = (drum.sample_rate_hz, drum.cavity.loss_per_second);
        let modes = tables.air_modes().iter();
        for mode in modes
            .filter(|mode| drum.air_couples() && mode.stiffness_pa_per_m3 as f32 > f32::EPSILON)
        {
            let lane = mode.azimuthal_order + ORDERS * mode.place();
            let (stiffness, frequency) = (mode.stiffness_pa_per_m3, mode.angular_frequency);
            let oscillator = Oscillator {
                angular_frequency: frequency,
                decay_per_second: loss / 2.0,
                mass: 1.0,
                weight: stiffness,
            };
            bank.host_rate.set(lane, oscillator, 1.0 / rate_hz);
            bank.pressure_energy.0[lane] = (0.5 / stiffness) as f32;
            bank.flow_energy.0[lane] = (stiffness * (frequency * rate_hz).powi(2) / 2.0) as f32;
            bank.seats.push(Seat {
                identity: lane,
                place: Place { row: 0, lane },
                position_scale: (stiffness.sqrt() * frequency * frequency) as f32,
                step_scale: (stiffness.sqrt() * frequency.max(loss) * rate_hz) as f32,
            });
        }
        bank
    }
}
