//! The plate's modes: where they lie, how long they ring, and how far a stick moves each.
//!
//! There are three families. The few that flap the rim, and those of the bell, follow Chladni's
//! law. The rest are too many to tell apart, so they are scattered at a plate's nearly even density.
//! Frequencies are those of a 0.5 m cymbal with Tune in the middle.

use std::f32::consts::{LN_2, PI, TAU};

use crate::knob::exponential;
use crate::machines::circuit::Stroke;
use crate::parts::TIME_CONSTANTS_PER_T60;
use crate::parts::lanes::{LANES, Lanes};
use crate::parts::noise::scramble;
use crate::parts::resonators::{GROUP_ROWS, Modes, Resonators, scatter, spread};

pub const GROUPS: usize = 14;
const ROWS: usize = GROUPS * GROUP_ROWS;
/// The rim's rows come first, then the bell's one, then the bow's.
const BELL_ROW: usize = 2;
const BOW_ROWS: usize = ROWS - BELL_ROW - 1;

const REFERENCE_METRES: f64 = 0.5;
const TUNING: [f64; 2] = [0.5, 2.0];
/// Frequency rises as this power of the number of nodal diameters.
const CHLADNI_POWER: f32 = 1.45;
const RIM_HZ: f32 = 36.0;
/// Hammering moves the rim's modes by up to this share of their spacing.
const RIM_JITTER: f32 = 0.8;
/// The power of frequency by which a stick far from the edge misses them.
const RIM_STEEPNESS: f32 = 1.2;
const BELL_HZ: f32 = 1_600.0;
/// The dome stiffens every other mode to at least this.
const DOME_HZ: f32 = 350.0;
/// Every rate from 44.1 kHz up has room for the same modes.
const TOP_HZ: f32 = 18_500.0;
/// How much of the bow's span rises evenly. The rest thins out towards the top, as hearing does.
const EVEN_SHARE: f32 = 0.45;

/// Above this, bending waves outrun sound in air and radiate fully.
const COINCIDENCE_HZ: f32 = 3_350.0;
/// The body is the crowd of modes from the dome's frequency to here.
const BODY_HZ: f32 = 900.0;
/// Powers for a stick on the bell, the bow and the edge, beside one hertz above coincidence.
const BODY_POWER_PER_HZ: [f64; 3] = [0.02, 3.3, 100.0];
const MIDDLE_POWER_PER_HZ: [f64; 3] = [0.02, 0.08, 0.87];
const RIM_POWER_PER_HZ: [f64; 3] = [0.002, 0.19, 0.3];
const BELL_POWER: f32 = 500.0;
/// The octaves of amplitude over which modes differ. On the bell, a few stand out.
const UNEVENNESS: [f64; 3] = [9.0, 4.5, 2.0];
/// How far the body's modes are brought to one size, and how narrow that leaves their nodes.
const EVEN_BODY: f32 = 0.7;
const SHAPE_FLATTENING: f32 = 4.0;
/// The turns of a mode's shape that pass under the stick from bell to edge, and from hit to hit.
const SHAPE_TURNS: f32 = 3.0;
const WANDER_TURNS: f32 = 0.6;
/// The air that two closed plates trap gives their thud.
const TRAPPED_AIR_HZ: f32 = 200.0;
const TRAPPED_AIR_WIDTH_HZ: f32 = 50.0;
const TRAPPED_AIR_POWER: f32 = 10.0;
/// The share of the body that a second plate screens.
const SCREENED_BODY: f32 = 0.65;

/// Where the stick's spectrum falls away, from soft to hard, and the factor of velocity on that.
const STICK_HZ: [f64; 2] = [1_250.0, 30_000.0];
const STICK_BY_VELOCITY: [f64; 2] = [0.5, 1.0];
const TONE_HZ: f32 = 5_000.0;
const TONE_POWER: [f64; 2] = [1.0 / 16.0, 16.0];

pub const T60_SECONDS: [f64; 2] = [0.1, 12.0];
/// A free plate's loss, beside Decay's: a floor, then radiation, then the metal's own.
const LEAST_FREE_LOSS: f32 = 0.75;
const RADIATION_LOSS_HZ: f32 = 4_700.0;
const METAL_LOSS_HZ: f32 = 8_800.0;
/// At this loss, half comes from being held, which damps nearly all modes alike.
const HELD_LOSS_PER_SECOND: f32 = 1.4;
const HELD_LOSS_HZ: f32 = 13_000.0;
/// Pressing damps the body this much more, since it moves the edge most.
const HELD_BODY_LOSS: f32 = 1.3;
const HELD_BODY_HZ: [f32; 2] = [280.0, 4_900.0];
/// At this loss two plates are half way to being pressed together.
const PRESSED_LOSS_PER_SECOND: f32 = 9.0;
/// Two plates lose this much more after the lightest hit, which does not throw them apart.
const RESTING_LOSS: f64 = 0.55;
/// In their lowest modes they then move as one and do not rub, so those ring this much longer.
const RESTING_RING: f32 = 1.1;
const RESTING_HZ: f32 = 300.0;
/// The thick bell rings longer, and the bow less long after a hit on it.
const BELL_LOSS: f32 = 0.6;
const BOW_LOSS_ON_BELL: f32 = 0.5;
const LOSS_SCATTER_OCTAVES: f32 = 0.7;
/// No mode is over in less than 14 ms.
const MOST_LOSS_PER_SECOND: f32 = 500.0;

/// A mode is driven in proportion to the band that it stands for, out of this.
pub const DRIVEN_BAND_HZ: f32 = 10_000.0;

/// What the knobs make of the plate.
pub struct Plate {
    /// The factor on frequencies that thickness alone sets.
    pub tuning: f32,
    /// The factor on those that the diameter sets too.
    pub body_tuning: f32,
    /// The amplitude decay rate of the middle modes.
    pub loss_per_second: f32,
    /// The factor on power at the top.
    pub tone: f32,
    /// From 0, the bell, to 1, the edge.
    pub position: f32,
    /// How squarely the stick is on the bell, from 0 to 1.
    pub on_bell: f32,
    pub bloom: f32,
    pub second_plate: f32,
    /// How tightly a second plate would be pressed against this one, from 0 to 1.
    pub pressure: f32,
    /// How nearly two plates stay together through the hit, from 0 to 1.
    resting: f32,
    stick_hz: f32,
}

/// From 1 down to 0 as `ratio` passes 1, the more steeply for a higher `order`.
#[inline(always)]
fn below(ratio: f32, order: i32) -> f32 {
    (1.0 + ratio.powi(order)).recip()
}

impl Plate {
    pub fn new(stroke: &Stroke, colour: f64) -> Self {
        let [size, tune, decay, tone, position, hardness, bloom, sizzle] = stroke.knobs.first();
        let tuning = exponential(tune, TUNING) * colour;
        let resting = sizzle * (1.0 - stroke.velocity);
        let loss_per_second = ((1.0 + RESTING_LOSS * resting) * TIME_CONSTANTS_PER_T60
            / exponential(decay, T60_SECONDS)) as f32;
        let stick_hz =
            exponential(hardness, STICK_HZ) * exponential(stroke.velocity, STICK_BY_VELOCITY);
        Self {
            tuning: tuning as f32,
            body_tuning: (tuning * REFERENCE_METRES / size) as f32,
            loss_per_second,
            tone: exponential(tone, TONE_POWER) as f32,
            position: position as f32,
            on_bell: (1.0 - position as f32).powi(4),
            bloom: bloom as f32,
            second_plate: sizzle as f32,
            pressure: 1.0 - below(loss_per_second / PRESSED_LOSS_PER_SECOND, 2),
            resting: resting as f32,
            stick_hz: stick_hz as f32,
        }
    }

    /// Tunes `modes`, and adds a stroke whose squared amplitudes add up to `power`.
    #[inline(always)]
    pub fn strike(&self, modes: &mut Resonators, stroke: &Stroke, power: f32) {
        let sample_seconds = stroke.rate_hz.recip() as f32;
        let bow = Bow::new(self, stroke.seed);
        let mut rows = [Row::default(); ROWS];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = match index {
                ..BELL_ROW => self.rim(index, stroke.velocity as f32),
                BELL_ROW => self.bell(),
                _ => bow.row(self, index - BELL_ROW - 1),
            };
        }
        let mut amplitudes = [Lanes::ZERO; ROWS];
        let mut total = Lanes::ZERO;
        let mut tuned = [Modes::default(); ROWS];
        for ((row, amplitudes), tuned) in rows.iter().zip(&mut amplitudes).zip(&mut tuned) {
            *amplitudes = row.amplitude * row.hz.map(|hz| self.stick_gain(hz));
            total = total + *amplitudes * *amplitudes;
            let radians = |hz| {
                if hz < TOP_HZ {
                    TAU * hz * sample_seconds
                } else {
                    PI
                }
            };
            let loss = row.hz.map(|hz| self.loss_at(hz)) * row.loss;
            *tuned = Modes {
                radians: row.hz.map(radians),
                loss: loss.map(|loss| loss.min(MOST_LOSS_PER_SECOND)) * sample_seconds,
                strike: row.drive,
                weight: Lanes::ONE,
                give: Lanes::ZERO,
            };
        }
        modes.tune(&tuned);
        modes.wake();
        let scale = (power / total.sum()).sqrt();
        for (index, amplitudes) in amplitudes.into_iter().enumerate() {
            modes.kick(index, amplitudes * scale);
        }
    }

    /// The value under the stick, of one given for the bell, the bow and the edge.
    fn at_stick(&self, [bell, bow, edge]: [f64; 3]) -> f32 {
        let from_bow = 2.0 * f64::from(self.position) - 1.0;
        let end = if from_bow < 0.0 { bell } else { edge };
        exponential(from_bow.abs(), [bow, end]) as f32
    }

    #[inline(always)]
    fn stick_gain(&self, hz: f32) -> f32 {
        let treble = 1.0 - below(hz / (TONE_HZ * self.tuning), 2);
        let tone = (1.0 + (self.tone - 1.0) * treble).sqrt();
        tone * below(hz / self.stick_hz, 2) * f32::from(hz < TOP_HZ)
    }

    #[inline(always)]
    fn loss_at(&self, hz: f32) -> f32 {
        let (body_hz, hz) = (hz / self.body_tuning, hz / self.tuning);
        let free =
            LEAST_FREE_LOSS + (hz / RADIATION_LOSS_HZ).powi(2) + (hz / METAL_LOSS_HZ).powi(6);
        let in_body = (1.0 - below(body_hz / HELD_BODY_HZ[0], 2)) * below(hz / HELD_BODY_HZ[1], 4);
        let held = 1.0 + HELD_BODY_LOSS * self.pressure * in_body + (hz / HELD_LOSS_HZ).powi(4);
        let freedom = below(self.loss_per_second / HELD_LOSS_PER_SECOND, 2);
        let ring = 1.0 + RESTING_RING * self.resting * below(body_hz / RESTING_HZ, 4);
        self.loss_per_second * (held + (free - held) * freedom) / ring
    }

    fn rim(&self, row: usize, velocity: f32) -> Row {
        // The stand's rocking and the air split each pattern, so there are twice as many as nodes.
        let jitter = (scatter(row)[0] - 0.5) * RIM_JITTER;
        let hz = chladni(RIM_HZ, jitter + (row * LANES) as f32, 4.0);
        let air = TRAPPED_AIR_POWER * self.second_plate * self.pressure * TRAPPED_AIR_HZ;
        // Only a hard push on the edge reaches the slowest modes, or a second plate.
        let reach = (self.position.powi(3) * velocity * velocity).max(self.second_plate);
        let power = hz.map(|hz| {
            hz * (reach + (1.0 - reach) * (hz / DOME_HZ).powf(RIM_STEEPNESS))
                + air * below((hz - TRAPPED_AIR_HZ) / TRAPPED_AIR_WIDTH_HZ, 4)
        });
        let power = power * self.at_stick(RIM_POWER_PER_HZ);
        Row::undriven(hz * self.body_tuning, power, 1.0)
    }

    fn bell(&self) -> Row {
        let hz = chladni(BELL_HZ, Lanes::ZERO, 2.0);
        let power = Lanes::splat(BELL_POWER * self.on_bell * BELL_HZ) / hz;
        Row::undriven(hz * self.body_tuning, power, BELL_LOSS)
    }
}

/// Modes at these `places` above the lowest of a series, which is its number `lowest_order`.
fn chladni(lowest_hz: f32, places: Lanes, lowest_order: f32) -> Lanes {
    (spread(0, 1, places) * (LANES as f32 / lowest_order) + 1.0)
        .map(|order| lowest_hz * order.powf(CHLADNI_POWER))
}

/// Eight modes of one family.
#[derive(Clone, Copy, Default)]
struct Row {
    hz: Lanes,
    /// How far an ideal stick moves each.
    amplitude: Lanes,
    /// How far the wash does.
    drive: Lanes,
    /// The factor on the plate's loss.
    loss: Lanes,
}

impl Row {
    fn undriven(hz: Lanes, power: Lanes, loss: f32) -> Self {
        // Senses with no pattern, so that the modes never fall into step as one thump.
        let signs = Lanes([1.0, 1.0, 1.0, -1.0, 1.0, 1.0, -1.0, -1.0]);
        Self {
            hz,
            amplitude: power.sqrt() * signs,
            drive: Lanes::ZERO,
            loss: Lanes::splat(loss),
        }
    }
}

/// The dense modes, as one stroke meets them.
struct Bow {
    body_power: f32,
    middle_power: f32,
    unevenness: f32,
    /// Brings the mean square of the uneven shapes to 1.
    shape_gain: f32,
    shape_turns: f32,
}

impl Bow {
    fn new(plate: &Plate, seed: u64) -> Self {
        let unevenness = plate.at_stick(UNEVENNESS);
        let wander = f32::from(scramble(seed) as u16) / f32::from(u16::MAX);
        Self {
            body_power: plate.at_stick(BODY_POWER_PER_HZ)
                * (1.0 - SCREENED_BODY * plate.second_plate),
            middle_power: plate.at_stick(MIDDLE_POWER_PER_HZ),
            unevenness,
            shape_gain: (2.0 * unevenness * LN_2 / (unevenness * LN_2).sinh()).sqrt(),
            shape_turns: SHAPE_TURNS * plate.position + WANDER_TURNS * wander,
        }
    }

    #[inline(always)]
    fn row(&self, plate: &Plate, row: usize) -> Row {
        let [jitter, size, phase, order, loss, drive, ..] = *scatter(row);
        let place = spread(row, BOW_ROWS, jitter);
        let span_hz = TOP_HZ - DOME_HZ;
        let rising = place * (1.0 - EVEN_SHARE);
        let untuned_hz = place * (rising + EVEN_SHARE) * span_hz + DOME_HZ;
        // Tuning moves the low modes in full and the top not at all, so that none is lost.
        let squeeze = untuned_hz * ((plate.body_tuning - 1.0) / TOP_HZ) + 1.0;
        let hz = untuned_hz * plate.body_tuning / squeeze;
        let spacing_hz = (rising * 2.0 + EVEN_SHARE) / (squeeze * squeeze)
            * (span_hz * plate.body_tuning / (BOW_ROWS * LANES) as f32);

        let power_per_hz = hz.map(|hz| {
            let body = self.body_power * below(hz / (BODY_HZ * plate.body_tuning), 4);
            body + self.middle_power + 1.0 - below(hz / (COINCIDENCE_HZ * plate.tuning), 8)
        });
        let pattern = (phase + order * self.shape_turns).cos_turns();
        let uneven = ((size - 0.5) * self.unevenness).exp2() * pattern * self.shape_gain;
        // The lowest are so few that they must all sound, or the body would have holes.
        let evenness = untuned_hz.map(|hz| EVEN_BODY * below(hz / BODY_HZ, 4));
        let even = pattern
            .map(|pattern| pattern * SHAPE_FLATTENING)
            .map(|x| x.clamp(-1.0, 1.0));
        let shape = uneven + (even - uneven) * evenness;
        Row {
            hz,
            amplitude: (power_per_hz * spacing_hz).sqrt() * shape,
            drive: (spacing_hz / DRIVEN_BAND_HZ).sqrt() * drive.map(|side| (side - 0.5).signum()),
            loss: ((loss - 0.5) * LOSS_SCATTER_OCTAVES).exp2()
                * (1.0 + BOW_LOSS_ON_BELL * plate.on_bell),
        }
    }
}
