//! Nonlinear coupling between the batter head's modes.
//!
//! Berger tension feels only the mean of the head's squared slope. The rest of it is projected on a
//! few channels, gₑ = qᵀDᵉq, each with the potential β̃gₑ²/4. The channels are built from the
//! modes that a hit excites most, the pumps, and only the entries of D that matter most are kept.

mod channels;
mod gradient;

use std::f64::consts::{FRAC_PI_4, PI};

use arrayvec::ArrayVec;
use fearless_simd::{Level, Simd, dispatch};

use self::channels::Channels;
use super::blueprint::Blueprint;
use super::contact;
use super::modes::{MAX_HEAD_MODES, Mode};

/// The most pumps that a drum may ask for.
pub const MAX_PUMPS: usize = 8;
/// The most channels that they can span.
pub const MAX_CHANNELS: usize = channels::most_channels(MAX_PUMPS);
/// An entry this small beside the largest is round-off.
const NEGLIGIBLE: f64 = 1e-9;

/// One kept entry of a channel's symmetric matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CouplingEntry {
    /// Counted from 0.
    pub channel: u16,
    /// The lower index of the two batter modes.
    pub row: u16,
    /// The higher one. At least one of the two is a pump.
    pub column: u16,
    /// The projection of the two modes' gradient product on the channel.
    pub value_per_m: f64,
    /// Rises with how much it matters to a full-velocity hit. 0 for round-off.
    rank: u64,
}

impl CouplingEntry {
    pub(super) fn modes(&self) -> [usize; 2] {
        [self.row.into(), self.column.into()]
    }

    /// How often it stands in the symmetric matrix.
    pub(super) fn copies(&self) -> f64 {
        if self.row == self.column { 1.0 } else { 2.0 }
    }
}

/// The kept entries, and the space in which they are chosen.
#[derive(Debug)]
pub struct CouplingTable {
    pumps: ArrayVec<usize, MAX_PUMPS>,
    channels: Channels,
    entries: Vec<CouplingEntry>,
    level: Level,
}

impl CouplingTable {
    pub(super) fn with_room_for(drum: &Blueprint) -> Self {
        let pumps = drum.nonlinearity.coupling.pump_count as usize;
        let candidates = channels::most_channels(pumps) * pumps * drum.quality.mode_budget();
        Self {
            pumps: ArrayVec::new(),
            channels: Channels::with_room_for(pumps),
            entries: Vec::with_capacity(candidates),
            level: Level::new(),
        }
    }

    /// The indices of the pumps among the batter modes, strongest first.
    pub fn pumps(&self) -> &[usize] {
        &self.pumps
    }

    /// The number of channels, those with no kept entry included.
    pub fn channel_count(&self) -> usize {
        self.channels.count()
    }

    /// In no particular order. Empty when the coupling is off.
    pub fn entries(&self) -> &[CouplingEntry] {
        &self.entries
    }

    pub(super) fn clear(&mut self) {
        self.pumps.clear();
        self.channels.clear();
        self.entries.clear();
    }

    pub(super) fn rebuild(&mut self, drum: &Blueprint, modes: &[Mode]) {
        self.clear();
        if !drum.modes_couple() {
            return;
        }
        let Blueprint {
            strike,
            sample_rate_hz,
            ..
        } = drum;
        let pulse_seconds =
            contact::pulse_samples(strike, 1.0, *sample_rate_hz) as f64 / sample_rate_hz;
        let amplitudes: ArrayVec<f64, MAX_HEAD_MODES> = modes
            .iter()
            .map(|mode| reference_amplitude(mode, pulse_seconds))
            .collect();
        self.choose_pumps(drum, modes, &amplitudes);
        if self.pumps.len() >= 2 {
            let radius_m = drum.batter.radius_m;
            dispatch!(self.level, simd => self.list_candidates(simd, modes, radius_m));
            let most = drum.nonlinearity.coupling.max_coefficients as usize;
            self.keep_most_important(&amplitudes, most);
        }
        if self.entries.is_empty() {
            self.clear();
        }
    }

    fn choose_pumps(&mut self, drum: &Blueprint, modes: &[Mode], amplitudes: &[f64]) {
        let coupling = &drum.nonlinearity.coupling;
        let is_low = |mode: &Mode| mode.frequency_hz() <= coupling.pump_max_frequency_hz;
        let low = modes
            .iter()
            .position(|mode| !is_low(mode))
            .unwrap_or(modes.len());
        for _ in 0..coupling.pump_count {
            let free =
                (0..low).filter(|index| amplitudes[*index] != 0.0 && !self.pumps.contains(index));
            // Of equal amplitudes, this takes the lowest mode.
            let strongest = free.min_by(|&a, &b| amplitudes[b].total_cmp(&amplitudes[a]));
            self.pumps.extend(strongest);
        }
    }

    #[inline(always)]
    fn list_candidates<S: Simd>(&mut self, simd: S, modes: &[Mode], radius_m: f64) {
        self.channels.build(simd, modes, &self.pumps);
        let mut by_channel = [0.0; MAX_CHANNELS + 1];
        let mut paired = [false; MAX_HEAD_MODES];
        for &pump in &self.pumps {
            let order = modes[pump].shape.azimuthal_order;
            for (other, mode) in modes.iter().enumerate() {
                if paired[other] || !self.channels.may_reach(order, mode.shape.azimuthal_order) {
                    continue;
                }
                let reached = self
                    .channels
                    .project(simd, &modes[pump], mode, &mut by_channel);
                for channel in channels::members(reached) {
                    self.entries.push(CouplingEntry {
                        channel: channel as u16 - 1,
                        row: pump.min(other) as u16,
                        column: pump.max(other) as u16,
                        value_per_m: std::mem::take(&mut by_channel[channel]) * (1.0 / radius_m),
                        rank: 0,
                    });
                }
            }
            paired[pump] = true;
        }
    }

    fn keep_most_important(&mut self, amplitudes: &[f64], most: usize) {
        let (mut levels, mut largest) = ([0.0; MAX_CHANNELS], 0.0_f64);
        for entry in &self.entries {
            let [a, b] = entry.modes().map(|index| amplitudes[index]);
            levels[usize::from(entry.channel)] += entry.copies() * entry.value_per_m.abs() * a * b;
            largest = largest.max(entry.value_per_m.abs());
        }
        for entry in &mut self.entries {
            let [a, b] = entry.modes().map(|index| amplitudes[index]);
            let size = entry.value_per_m.abs();
            let importance = size * levels[usize::from(entry.channel)] * a.max(b);
            // Numbers above zero sort as their bits do.
            entry.rank = u64::from(size > NEGLIGIBLE * largest) * (1 + importance.to_bits());
        }
        if self.entries.len() > most {
            self.entries.select_nth_unstable_by_key(most, |entry| {
                let place = u64::from(entry.channel) << 32
                    | u64::from(entry.row) << 16
                    | u64::from(entry.column);
                u128::from(!entry.rank) << 64 | u128::from(place)
            });
            self.entries.truncate(most);
        }
        self.entries.retain(|entry| entry.rank > 0);
    }
}

/// The displacement that a half-sine pulse of unit impulse leaves a mode with.
fn reference_amplitude(mode: &Mode, pulse_seconds: f64) -> f64 {
    /// Where the pulse is half the mode's period, its spectrum is 0/0 and the limit serves.
    const RESONANT: f64 = 1e-9;
    let phase = mode.angular_frequency * pulse_seconds;
    let detuning = 1.0 - (phase / PI).powi(2);
    let spectrum = if detuning.abs() < RESONANT {
        FRAC_PI_4
    } else {
        (phase / 2.0).cos() / detuning
    };
    (mode.strike_weight * spectrum / (mode.mass_kg * mode.angular_frequency)).abs()
}
