//! Tunes the four banks of added modes. Their outputs are volume accelerations, as the low modes' are.

use std::f32::consts::{SQRT_2, TAU};
use std::f64::consts::PI;

use crate::hit::HELD_OCTAVES;
use crate::parts::lanes::{LANES, Lanes};
use crate::parts::portable::Portable;
use crate::parts::resonators::{GROUP_ROWS, Modes, Resonators, scatter, spread};
use crate::physical::blueprint::{
    Additions, Blueprint, Membrane, REFERENCE_HARDNESS, Shell, Side, WideBand, Wires,
};
use crate::physical::disc;
use crate::physical::modes::{self, amplitude, muffle_per_second};
use crate::physical::tables::Tables;

/// Groups of 48 modes in the head, the shell, the hoop and the rattle.
pub const GROUPS: [usize; 4] = [14, 10, 1, 5];
const HEAD_ROWS: usize = GROUPS[0] * GROUP_ROWS;
const SHELL_ROWS: usize = GROUPS[1] * GROUP_ROWS;
pub const HOOP_ROWS: usize = GROUPS[2] * GROUP_ROWS;
const RATTLE_ROWS: usize = GROUPS[3] * GROUP_ROWS;

/// Every bank ends here, whatever the rate.
const TOP_HZ: f32 = 17_500.0;
/// Neighbouring modes differ in decay by up to this many octaves, as lugs and damping touch them.
const DECAY_SPREAD: f32 = 1.5;

/// The amplitude of one mode at 0 dB, per newton-second. A tom's fundamental has about 8,000.
const SHELL_AMPLITUDE: f32 = 1000.0;
/// The shell's modes start at this share of the head's pitch. Moving with it keeps every drum of a
/// kit, and every tuning of one, from ringing with the same chord.
const SHELL_LOWEST_SHARE: f64 = 0.4;
const STICK_AMPLITUDE: f32 = 1500.0;
const HOOP_AMPLITUDE: f32 = 350.0;
/// The same for the rattle, per metre per second of an impact.
const RATTLE_AMPLITUDE: f32 = 1.0;
const RATTLE_LOWEST_HZ: f32 = 250.0;

/// What the banks that seldom change were last tuned to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    sample_seconds: f32,
    shell: Option<Shell>,
    shell_lowest_hz: f32,
    wires: Option<Wires>,
    /// Whether the shell is at an earlier hit's pitch.
    pub is_held: bool,
}

impl Tuning {
    #[inline(always)]
    pub fn follow(
        &mut self,
        [head, shell, hoop, rattle]: &mut [Resonators; 4],
        drum: &Blueprint,
        additions: &Additions,
        tables: &Tables,
    ) {
        let seconds = (1.0 / drum.sample_rate_hz) as f32;
        let same_rate = std::mem::replace(&mut self.sample_seconds, seconds) == seconds;
        match &additions.wide_band {
            Some(wide) => tune_head(head, drum, wide, tables),
            None => head.switch_off(),
        }

        let lowest_hz = shell_lowest_hz(&drum.batter);
        let octaves = (lowest_hz / self.shell_lowest_hz).via_f64(f64::log2).abs();
        let in_tune = octaves == 0.0 || (shell.is_ringing() && octaves < HELD_OCTAVES as f32);
        if !(same_rate && in_tune && self.shell == additions.shell) {
            (self.shell, self.shell_lowest_hz) = (additions.shell, lowest_hz);
            match &additions.shell {
                Some(section) => tune_shell(shell, section, lowest_hz, seconds),
                None => shell.switch_off(),
            }
        }
        self.is_held = self.shell_lowest_hz != lowest_hz;

        if additions.rim01 > 0.0 || hoop.is_ringing() {
            tune_hoop(hoop, drum, additions.rim_level_db);
        } else {
            hoop.switch_off();
        }

        if std::mem::replace(&mut self.wires, additions.wires) != additions.wires || !same_rate {
            match &additions.wires {
                Some(wires) => tune_rattle(rattle, wires, seconds),
                None => rattle.switch_off(),
            }
        }
    }
}

/// Rises by equal ratios from `lowest` to `highest` as `places` go from 0 to 1.
#[inline(always)]
fn geometric(places: Lanes, lowest: f32, highest: f32) -> Lanes {
    (places * (highest / lowest).via_f64(f64::log2)).exp2() * lowest
}

/// With a mean square of 1.
#[inline(always)]
fn wave(turns: Lanes) -> Lanes {
    turns.cos_turns() * SQRT_2
}

#[inline(always)]
fn uneven(decay: Lanes, chance: Lanes) -> Lanes {
    decay * ((chance - 0.5) * DECAY_SPREAD).exp2()
}

/// The frequency at which a row reads the octave curves.
#[inline(always)]
fn middle_hz(frequencies_hz: Lanes) -> f64 {
    frequencies_hz.0[LANES / 2].into()
}

/// A row of the head's upper modes, before the stick and the microphone meet them.
#[derive(Clone, Copy, Default)]
struct PlaneWaves {
    /// From 0 at the bottom of the bank to 1 at its top.
    place: Lanes,
    /// The Bessel zero that a true mode would have.
    zero: Lanes,
    wavenumber: Lanes,
    /// The tension, with what bending adds to it.
    stiffness: Lanes,
    /// In radians a second.
    frequency: Lanes,
}

/// A head has tens of thousands of modes below 17 kHz, far more than the ear resolves. These are
/// spaced by equal ratios, as densely as the true ones where the low bank ends, and each is lighter
/// by the number that it stands for (Weyl's law), so the stick feels the true impedance. High
/// modes look like plane waves, which is how the stick and the microphone meet them.
#[inline(always)]
fn tune_head(bank: &mut Resonators, drum: &Blueprint, wide: &WideBand, tables: &Tables) {
    let Blueprint {
        batter,
        strike,
        pickup,
        ..
    } = drum;
    let seconds = (1.0 / drum.sample_rate_hz) as f32;
    let (tension, bending, density) = (
        batter.tension_n_per_m,
        batter.bending_stiffness_n_m,
        batter.surface_density_kg_per_m2,
    );
    let low_zeros = tables
        .modes(Side::Batter)
        .iter()
        .map(|mode| mode.shape.bessel_zero);
    let first_zero = low_zeros.fold(2.0, f64::max) as f32;
    let top_load = density * f64::from(TAU * TOP_HZ).powi(2);
    let top_wavenumber =
        (2.0 * top_load / (tension + (tension * tension + 4.0 * bending * top_load).sqrt())).sqrt();
    let last_zero = ((top_wavenumber * batter.radius_m) as f32).max(1.5 * first_zero);
    let area_m2 = PI * batter.radius_m.powi(2);
    let octaves = (last_zero / first_zero).via_f64(f64::log2);
    let spacing = octaves * std::f32::consts::LN_2 / (HEAD_ROWS * LANES) as f32;
    let root_mass = (density * area_m2).sqrt() as f32;
    let turns = |angle_rad: f64| {
        (angle_rad - batter.tension_asymmetry.principal_axis_angle_rad) as f32 / TAU
    };

    let mut waves = [PlaneWaves::default(); HEAD_ROWS];
    for (row, waves) in waves.iter_mut().enumerate() {
        let [jitter, ..] = *scatter(row);
        let place = spread(row, HEAD_ROWS, jitter);
        let zero = (place * octaves).exp2() * first_zero;
        let wavenumber = zero / batter.radius_m as f32;
        let square = wavenumber * wavenumber;
        let stiffness = square * bending as f32 + tension as f32;
        *waves = PlaneWaves {
            place,
            zero,
            wavenumber,
            stiffness,
            frequency: (stiffness * square / density as f32).sqrt(),
        };
    }

    let mut rows = [Modes::default(); HEAD_ROWS];
    let mut edges_m2 = [0.0; HEAD_ROWS];
    for (row, waves) in waves.iter().enumerate() {
        let [_, _, _, _, chance, ..] = *scatter(row);
        let hz = middle_hz(waves.frequency / TAU);
        let law = batter.structural_decay_per_second(waves.wavenumber.0[LANES / 2].into())
            * wide.decay_scale.at(hz);
        let decay = uneven(Lanes::splat(law as f32), chance) + muffle_per_second(drum, hz) as f32;
        rows[row].loss = decay * seconds;
        edges_m2[row] = (2.0 * area_m2 * wide.edge_level * amplitude(wide.level_db.at(hz))) as f32;
    }

    for (row, modes) in rows.iter_mut().enumerate() {
        let [_, heading, struck_phase, heard_phase, ..] = *scatter(row);
        let PlaneWaves {
            place,
            zero,
            wavenumber,
            stiffness,
            frequency,
        } = waves[row];
        // The pattern keeps one scale under any tuning, so that only moving the stick changes it.
        let crests = place * 12.0 + 3.0;
        let along = (heading + turns(strike.angle_rad)).cos_turns() * strike.radius01 as f32;
        let tip = wavenumber * wavenumber * strike.contact_radius_m.powi(2) as f32;
        let stands_for = zero * (zero - 1.0) * (spacing / 2.0);
        let struck = wave(crests * along + struck_phase)
            * (stands_for / (tip * (tip / 16.0 + 0.25) + 1.0)).sqrt();
        let around = (heading + turns(pickup.angle_rad)).cos_turns() * pickup.radius01 as f32;
        let edge_m2 = wave(crests * around + heard_phase) / zero * edges_m2[row];
        modes.radians = frequency * seconds;
        modes.strike = struck * (seconds / root_mass);
        modes.weight = edge_m2 * frequency / root_mass;
        modes.give = Lanes::splat(tension as f32) / stiffness;
    }
    bank.tune(&rows);
}

/// Modes that nothing feels or bends.
#[inline(always)]
fn fixed(frequencies_hz: Lanes, decay: Lanes, amplitudes: Lanes, seconds: f32) -> Modes {
    Modes {
        radians: frequencies_hz * (TAU * seconds),
        loss: decay * seconds,
        strike: Lanes::splat(seconds),
        weight: amplitudes,
        give: Lanes::ZERO,
    }
}

fn shell_lowest_hz(batter: &Membrane) -> f32 {
    let pitch_hz = modes::members(batter, &disc::shapes()[0])[0].frequency_hz();
    (SHELL_LOWEST_SHARE * pitch_hz).clamp(10.0, 2000.0) as f32
}

#[inline(always)]
fn tune_shell(bank: &mut Resonators, shell: &Shell, lowest_hz: f32, seconds: f32) {
    let mut frequencies_hz = [Lanes::ZERO; SHELL_ROWS];
    for (row, hz) in frequencies_hz.iter_mut().enumerate() {
        // A mode that stood out at the top would be heard as a metallic ring. So they are densest
        // there, all equally loud, and nearly equal in decay.
        let [.., jitter, _] = *scatter(row);
        let place = spread(row, SHELL_ROWS, jitter);
        *hz = geometric(place * (Lanes::splat(1.7) - place * 0.7), lowest_hz, TOP_HZ);
    }
    let mut rows = [Modes::default(); SHELL_ROWS];
    for (row, &hz) in frequencies_hz.iter().enumerate() {
        let [.., chance, _, sign] = *scatter(row);
        let decay = uneven(
            Lanes::splat(shell.decay_per_second.at(middle_hz(hz)) as f32),
            chance * 0.3 + 0.35,
        );
        let level = SHELL_AMPLITUDE * amplitude(shell.level_db.at(middle_hz(hz))) as f32;
        let amplitudes = sign.map(|sign| level.copysign(sign - 0.5));
        rows[row] = fixed(hz, decay, amplitudes, seconds);
    }
    bank.tune(&rows);
}

#[inline(always)]
pub fn tune_hoop(bank: &mut Resonators, drum: &Blueprint, level_db: f64) {
    let seconds = (1.0 / drum.sample_rate_hz) as f32;
    let mut rows = [Modes::default(); HOOP_ROWS];
    for (row, modes) in rows.iter_mut().enumerate() {
        let hoop = hoop_modes(drum, level_db, row);
        *modes = fixed(hoop.hz, hoop.decay_per_second, hoop.amplitudes, seconds);
    }
    bank.tune(&rows);
}

/// Eight modes that a knock sets ringing. Their amplitudes are per newton-second.
pub struct Knocked {
    pub hz: Lanes,
    pub decay_per_second: Lanes,
    pub amplitudes: Lanes,
}

/// The momentum that the hardest stroke gives the hoop, at a value of RIM.
pub fn knock_n_s(drum: &Blueprint, rim01: f64) -> f64 {
    (2.0 * rim01).min(1.0) * (drum.strike.mallet_mass_kg * drum.strike.velocity_m_per_s)
}

/// The first row is the stick, a wooden bar. The rest is the hoop, which is higher on a small drum.
#[inline(always)]
pub fn hoop_modes(drum: &Blueprint, level_db: f64, row: usize) -> Knocked {
    const STICK_HZ: [f32; LANES] = [
        470.0, 1210.0, 1730.0, 2290.0, 3640.0, 5270.0, 7150.0, 9240.0,
    ];
    /// The hoop of a 14-inch drum.
    const HOOP_HZ: [f32; 2] = [420.0, 11_000.0];
    const HOOP_RADIUS_M: f64 = 0.178;
    /// Wood meets steel for about a fifth of a millisecond, which rolls the knock off above this.
    const KNOCK_HZ: f32 = 4500.0;
    let hardening = drum.strike.hardness01 as f32 - REFERENCE_HARDNESS as f32;
    let knock_hz = KNOCK_HZ * (2.0 * hardening).via_f64(f64::exp2);
    let [jitter, phase, chance, ..] = *scatter(row);
    let (hz, decay_per_second, amplitudes) = if row == 0 {
        let hz = Lanes(STICK_HZ);
        let signs = Lanes(std::array::from_fn(
            |lane| if lane % 2 == 0 { 1.0 } else { -1.0 },
        ));
        (hz, hz * 0.03 + 70.0, signs * STICK_AMPLITUDE)
    } else {
        let smallness = (HOOP_RADIUS_M / drum.batter.radius_m) as f32;
        let places = spread(row - 1, HOOP_ROWS - 1, jitter);
        let hz = geometric(places, HOOP_HZ[0], HOOP_HZ[1]) * smallness;
        (
            hz,
            uneven(hz * 0.008 + 35.0, chance),
            wave(phase) * HOOP_AMPLITUDE,
        )
    };
    let above = hz / knock_hz;
    Knocked {
        hz,
        decay_per_second,
        amplitudes: amplitudes * amplitude(level_db) as f32 / (above * above + 1.0),
    }
}

/// The wires' and the resonant head's answer to one impact. Each mode is wider than the gap to the
/// next, so together they are a colour and not a chord.
#[inline(always)]
fn tune_rattle(bank: &mut Resonators, wires: &Wires, seconds: f32) {
    let mut rows = [Modes::default(); RATTLE_ROWS];
    for (row, modes) in rows.iter_mut().enumerate() {
        let [.., phase, chance, jitter] = *scatter(row);
        let hz = geometric(spread(row, RATTLE_ROWS, jitter), RATTLE_LOWEST_HZ, TOP_HZ);
        let level = RATTLE_AMPLITUDE
            * (2.0 * wires.amount01 * amplitude(wires.level_db.at(middle_hz(hz)))) as f32;
        // Each mode's energy, amplitude² over decay, is then the same.
        let decay = hz * 0.05 + 80.0;
        let amplitudes = wave(phase) * (decay / 100.0).sqrt() * (level / seconds);
        *modes = fixed(hz, uneven(decay, chance), amplitudes, seconds);
    }
    bank.tune(&rows);
}
