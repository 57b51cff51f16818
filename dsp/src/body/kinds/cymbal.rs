//! Cymbals and hi-hats.
//!
//! A plate that bends further than its thickness passes energy from its low modes up to its high
//! ones, and takes the longer over it the more gently it is struck. Two loose plates do the same by
//! colliding. Frequencies are those of a 0.5 m cymbal with Tune in the middle.

use super::manner::{self, Habits, Manner, TONE, WIDTH, fade_contact, gain_at};
use crate::body::bands::{SPAN_HZ, below};
use crate::body::facet::Facet;
use crate::body::shape::{POWER_FALLS_PER_T60, Shape};
use crate::knob::{Curve, Knob, Role, Unit, exponential};
use crate::machines::dial::dial;
use crate::parts::chunk::Chunk;
use crate::parts::portable::Portable;

pub const KNOBS: &[Knob] = &[
    SIZE, TUNE, DECAY, TONE, STRIKE, HARDNESS, BLOOM, SIZZLE, WIDTH,
];

pub const HABITS: Habits = Habits {
    is_dense: true,
    correlation: &[0.95, 0.85, 0.55, 0.3, 0.2, 0.2, 0.2],
    chance_hz: 3_500.0,
    colour_scatter: 0.4,
    partial_scatter: 0.7,
    decay_scatter: 0.06,
    contact_scatter: 0.15,
};

const SIZE: Knob = Knob {
    unit: Unit::Metres,
    min: 0.15,
    max: 0.65,
    default: 0.45,
    curve: Curve::Exponential,
    ..dial(
        "size",
        "Size",
        Role::Size,
        "The diameter, from a splash to a large ride. It moves the body and the bell, and leaves the shimmer.",
    )
};
const TUNE: Knob = manner::tune("From a thin plate to a thick one: moves everything.");
const DECAY: Knob = dial(
    "decay",
    "Decay",
    Role::Decay,
    "The length of the middle modes. On a hi-hat it is the opening, from tight to open.",
)
.in_seconds([0.1, 12.0])
.starting_at(0.75);
const STRIKE: Knob = dial(
    "strike",
    "Strike",
    Role::HitRadius,
    "Where the stick lands: the bell at 0, the bow in the middle and the edge at 1.",
);
const HARDNESS: Knob = dial(
    "hardness",
    "Hardness",
    Role::Hardness,
    "From a soft mallet, through a stick's shoulder, to a hard tip.",
)
.starting_at(0.7);
const BLOOM: Knob = dial(
    "bloom",
    "Bloom",
    Role::Drive,
    "How far a hard hit swells into a wash, from a heavy ride's ping to a thin crash.",
);
const SIZZLE: Knob = dial(
    "sizzle",
    "Sizzle",
    Role::Snap,
    "Brings a second plate against the first, to make a hi-hat. They rattle most when half open.",
)
.starting_at(0.0);

pub const REFERENCE_METRES: f64 = 0.5;

/// The mean square that the hardest stroke leaves, which then peaks near −5 dBFS.
const STROKE_POWER: f32 = 0.024;

/// A short ring makes up for what it would have given in this long, while its modes come in.
const RISE_SECONDS: f32 = 0.002;
const MOST_MADE_UP: f32 = 1.2;

/// Below the dome's frequency only the rim flaps. From there to the next is the body, and above the
/// last, bending waves outrun sound in air and radiate fully.
const DOME_HZ: f32 = 350.0;
const BODY_HZ: f32 = 900.0;
const COINCIDENCE_HZ: f32 = 3_350.0;
/// Powers for a stick on the bell, the bow and the edge, beside one hertz above coincidence.
const RIM_POWER_PER_HZ: [f64; 3] = [0.02, 1.6, 2.5];
const BODY_POWER_PER_HZ: [f64; 3] = [0.02, 3.3, 100.0];
const MIDDLE_POWER_PER_HZ: [f64; 3] = [0.02, 0.08, 0.87];
/// The crowd over the partials, at the same places. On the bell, a few modes stand out.
const CROWD: [f64; 3] = [0.15, 2.5, 20.0];
const BELL_HZ: f32 = 1_600.0;
const BELL_POWER_PER_HZ: f32 = 1.6;
/// The bell's modes rise as this power of their number of nodal diameters: Chladni's law.
const CHLADNI_POWER: f64 = 1.45;
/// The air that two closed plates trap gives their thud, and the second screens some of the body.
const TRAPPED_AIR_HZ: f32 = 200.0;
const TRAPPED_AIR_POWER: f32 = 12.0;
const SCREENED_BODY: f32 = 0.65;

/// Where the stick's spectrum falls away, from soft to hard, and the factor of velocity on that.
const STICK_HZ: [f64; 2] = [1_250.0, 30_000.0];
const STICK_BY_VELOCITY: [f64; 2] = [0.5, 1.0];
const CONTACT_SECONDS: f32 = 0.001;
/// The click, beside the power that the stick leaves.
const CONTACT_POWER: f32 = 2.4;
const TONE_HZ: f32 = 5_000.0;
const TONE_POWER: [f64; 2] = [1.0 / 16.0, 16.0];

/// A free plate's loss, beside Decay's: a floor, then radiation, then the metal's own.
const LEAST_FREE_LOSS: f32 = 0.75;
const RADIATION_LOSS_HZ: f32 = 4_700.0;
const METAL_LOSS_HZ: f32 = 8_800.0;
/// At this T60, half of the loss comes from being held, which damps nearly all modes alike.
const HELD_T60_SECONDS: f32 = 4.9;
const HELD_LOSS_HZ: f32 = 13_000.0;
/// Pressing damps the body this much more, since it moves the edge most.
const HELD_BODY_LOSS: f32 = 1.3;
const HELD_BODY_HZ: [f32; 2] = [280.0, 4_900.0];
/// At this T60 two plates are half way to being pressed together.
const PRESSED_T60_SECONDS: f32 = 0.77;
/// Two plates lose this much more after the lightest hit, which does not throw them apart.
const RESTING_LOSS: f32 = 0.55;
/// In their lowest modes they then move as one and do not rub, so those ring this much longer.
const RESTING_RING: f32 = 1.1;
const RESTING_HZ: f32 = 300.0;
/// The thick bell rings longer, and the bow less long after a hit on it.
const BELL_LOSS: f32 = 0.6;
const BOW_LOSS_ON_BELL: f32 = 0.5;

/// The energy of the fullest bloom and of the loosest rattle, beside the stick's, if they filled a
/// band this wide.
const BLOOM_ENERGY: f32 = 16.0;
const RATTLE_ENERGY: f32 = 3.3;
const WASH_WIDTH_HZ: f32 = 10_000.0;
/// The band that they do fill. Its top follows velocity, and a power of Tone's gain.
const WASH_HZ: [f32; 2] = [4_000.0, 7_400.0];
const WASH_BY_VELOCITY: [f64; 2] = [0.68, 1.0];
const WASH_BY_TONE: f32 = 0.15;
const BLOOM_VELOCITY_POWER: f32 = 0.75;
/// The share of the edge's bloom that a hit on the bell has.
const BELL_BLOOM: f32 = 0.25;
/// The time that the energy takes to reach the top, from a soft hit to a hard one.
const BLOOM_SECONDS: [f64; 2] = [0.2, 0.1];
/// The octaves of power that the fullest bloom costs the modes that were struck, and that a hit on
/// the bell does. What has bloomed comes later, and so loses only a share of that.
const BLOOM_DRAIN: f32 = 8.1;
const BELL_DRAIN: f32 = 6.6;
const LATE_DRAIN: f32 = 0.42;
/// The time constant of a drain of one octave, beside the bloom's.
const DRAIN_SPAN: f32 = 2.4;
/// How fast the rattle dies beside the plate, and how soon plates that are far apart stop meeting.
const RATTLE_LOSS: f32 = 1.4;
const PARTING_PER_SECOND: f32 = 3.0;
/// Bloom and rattle arrive together, after so many of their time constants. The bloom is the slower,
/// and so has more say in how the sound ends.
const BLOOM_TIME_CONSTANTS: f32 = 1.6;
const RATTLE_TIME_CONSTANTS: f32 = 1.15;
const BLOOM_SAY: f32 = 4.0;
/// The share of the rattle that is sounding at the peak, for which the stick leaves room.
const RATTLE_AT_PEAK: f32 = 0.45;
/// Energy is heard as noise for this long on its way into the modes.
const NOISY_SECONDS: f32 = 0.03;
/// Noise over modes in a band that is all wash, and the share of that which is left in the end.
const WASH_NOISE: f32 = 2.6;
const LATE_NOISE: f32 = 0.1;
/// What any plate has of bloom, drain, noise and flutter, beside the stick's power.
const TRACE: f32 = 0.03;
const ROCKING_FLUTTER: f32 = 0.3;

/// The bell's mode with so many more nodal diameters than its lowest.
pub fn bell_hz(order: u8) -> f64 {
    f64::from(BELL_HZ) * (1.0 + 0.5 * f64::from(order)).powf(CHLADNI_POWER)
}

/// What the knobs make of the plate.
struct Plate {
    /// The factor on frequencies that thickness alone sets, and on those that size sets too.
    tuning: f32,
    body_tuning: f32,
    /// Of the middle modes.
    t60_seconds: f32,
    /// The factor on power at the top.
    tone: f32,
    /// From 0, the bell, to 1, the edge.
    position: f32,
    /// How squarely the stick is on the bell, from 0 to 1.
    on_bell: f32,
    second_plate: f32,
    /// How tightly a second plate would be pressed against this one, from 0 to 1.
    pressure: f32,
    /// How nearly two plates stay together through the hit, from 0 to 1.
    resting: f32,
    /// 1 in the band of the bell's lowest mode.
    bell: Chunk,
}

impl Plate {
    /// The value under the stick, of one given for the bell, the bow and the edge.
    fn at_stick(&self, [bell, bow, edge]: [f64; 3]) -> f32 {
        let from_bow = 2.0 * f64::from(self.position) - 1.0;
        let end = if from_bow < 0.0 { bell } else { edge };
        exponential(from_bow.abs(), [bow, end]) as f32
    }

    /// What an ideal stick leaves in each hertz.
    #[inline(always)]
    fn power_per_hz(&self, hz: Chunk, velocity: f32) -> Chunk {
        let [rim, body, middle] =
            [RIM_POWER_PER_HZ, BODY_POWER_PER_HZ, MIDDLE_POWER_PER_HZ].map(|it| self.at_stick(it));
        let body = body * (1.0 - SCREENED_BODY * self.second_plate);
        // Only a hard push on the edge reaches the slowest modes, or a second plate.
        let reach = (self.position.powi(3) * velocity * velocity).max(self.second_plate);
        let air = TRAPPED_AIR_POWER * self.second_plate * self.pressure;
        hz.map(
            #[inline(always)]
            |hz| {
                let body_hz = hz / self.body_tuning;
                let dome = body_hz / DOME_HZ;
                let rim = rim
                    * (2.0 * dome * (reach + (1.0 - reach) * dome)
                        + air * below(4.0 * (body_hz / TRAPPED_AIR_HZ - 1.0), 4));
                let bow = body * below(body_hz / BODY_HZ, 4) + middle + 1.0
                    - below(hz / (COINCIDENCE_HZ * self.tuning), 8);
                let on_rim = below(dome.min(4.0), 16);
                on_rim * rim + (1.0 - on_rim) * bow
            },
        )
    }

    /// The loss, beside that of the middle modes.
    #[inline(always)]
    fn loss(&self, hz: f32) -> f32 {
        let (body_hz, hz) = (hz / self.body_tuning, hz / self.tuning);
        let free =
            LEAST_FREE_LOSS + (hz / RADIATION_LOSS_HZ).powi(2) + (hz / METAL_LOSS_HZ).powi(6);
        let in_body = (1.0 - below(body_hz / HELD_BODY_HZ[0], 2)) * below(hz / HELD_BODY_HZ[1], 4);
        let held = 1.0 + HELD_BODY_LOSS * self.pressure * in_body + (hz / HELD_LOSS_HZ).powi(4);
        let freedom = below(HELD_T60_SECONDS / self.t60_seconds, 2);
        let ring = 1.0 + RESTING_RING * self.resting * below(body_hz / RESTING_HZ, 4);
        (held + (free - held) * freedom) / ring
    }

    /// The share of a wash that falls in each hertz.
    #[inline(always)]
    fn wash_per_hz(&self, hz: Chunk, agitation: f64) -> Chunk {
        let brightness =
            exponential(agitation, WASH_BY_VELOCITY) as f32 * self.tone.raised_to(WASH_BY_TONE);
        let (low_hz, high_hz) = (
            WASH_HZ[0] * self.tuning,
            WASH_HZ[1] * self.tuning * brightness,
        );
        hz.map(|hz| below(low_hz / hz, 4) * below(hz / high_hz, 4) / WASH_WIDTH_HZ)
    }
}

#[inline(always)]
pub fn ideal(manner: &Manner) -> Shape {
    let [_, _, decay, tone, position, hardness, bloom, sizzle] = manner.knobs.first();
    let (velocity, resting) = (
        manner.velocity as f32,
        (sizzle * (1.0 - manner.velocity)) as f32,
    );
    let t60_seconds = DECAY.reading(decay) as f32 / (1.0 + RESTING_LOSS * resting);
    let body_tuning = (manner.tuning.thickness * manner.tuning.size) as f32;
    let plate = Plate {
        tuning: manner.tuning.thickness as f32,
        body_tuning,
        t60_seconds,
        tone: exponential(tone, TONE_POWER) as f32,
        position: position as f32,
        on_bell: (1.0 - position as f32).powi(4),
        second_plate: sizzle as f32,
        pressure: below(t60_seconds / PRESSED_T60_SECONDS, 2),
        resting,
        bell: (manner.spans.share_below(BELL_HZ * body_tuning))
            .map(|share| f32::from(share > 0.0 && share < 1.0)),
    };
    let hz = manner.spans.centre_hz();
    let heard_hz = manner.spans.width_hz * manner.spans.share_below(SPAN_HZ[1] as f32);

    let stick_hz =
        (exponential(hardness, STICK_HZ) * exponential(manner.velocity, STICK_BY_VELOCITY)) as f32;
    let stick = hz.map(|hz| below(hz / stick_hz, 2));
    let treble = hz.map(|hz| below(TONE_HZ * plate.tuning / hz, 2));
    let struck = (plate.power_per_hz(hz, velocity)
        + plate.bell * (BELL_POWER_PER_HZ * plate.on_bell))
        * heard_hz
        * stick
        * stick
        * (treble * (plate.tone - 1.0) + 1.0);
    let rattle = RATTLE_ENERGY * plate.second_plate * 4.0 * plate.pressure * (1.0 - plate.pressure);
    let power =
        STROKE_POWER * gain_at(manner.velocity).powi(2) as f32 / (1.0 + RATTLE_AT_PEAK * rattle);
    let power = power * (1.0 + RISE_SECONDS * POWER_FALLS_PER_T60 / t60_seconds).min(MOST_MADE_UP);
    let struck = struck * (power / struck.sum());

    let loss_per_second = POWER_FALLS_PER_T60 / t60_seconds;
    let losses = hz.map(
        #[inline(always)]
        |hz| plate.loss(hz),
    ) * ((plate.bell * (BELL_LOSS - 1.0 - BOW_LOSS_ON_BELL) + BOW_LOSS_ON_BELL)
        * plate.on_bell
        + 1.0)
        * loss_per_second;
    let bending = bloom as f32
        * (manner.agitation as f32).raised_to(BLOOM_VELOCITY_POWER)
        * (BELL_BLOOM + (1.0 - BELL_BLOOM) * plate.position);
    let blooming = BLOOM_ENERGY * bending * bloom as f32;
    let bloom_per_second =
        exponential(manner.agitation, BLOOM_SECONDS).recip() as f32 + 0.25 * loss_per_second;
    let rattle_per_second = RATTLE_LOSS * loss_per_second + PARTING_PER_SECOND;
    let [bloom_say, rattle_say] = [BLOOM_SAY * blooming + TRACE * TRACE, rattle];
    let bloom_seconds = (BLOOM_TIME_CONSTANTS * bloom_say / bloom_per_second
        + RATTLE_TIME_CONSTANTS * rattle_say / rattle_per_second)
        / (bloom_say + rattle_say);
    let wash = plate.wash_per_hz(hz, manner.agitation) * heard_hz * (power * (blooming + rattle));
    let late = wash * (losses * NOISY_SECONDS + 1.0) + struck * TRACE;

    let drain = BLOOM_DRAIN * bending + BELL_DRAIN * plate.on_bell * velocity + TRACE;
    let [kept, late_kept] =
        [drain, LATE_DRAIN * drain].map(|octaves| (-octaves).via_f64(f64::exp2));
    let drain_per_second = bloom_per_second * (1.0 + 0.5 * drain) / DRAIN_SPAN;
    let noise = wash * WASH_NOISE / (struck + wash + f32::MIN_POSITIVE) + TRACE;

    let mut shape = Shape::flat(manner.spans, DECAY.reading(decay) as f32);
    fade_contact(&mut shape, CONTACT_SECONDS);
    let facets = &mut shape.facets;
    facets[Facet::Contact] = struck * stick.map(f32::sqrt) * CONTACT_POWER;
    (facets[Facet::Quick], facets[Facet::Ring]) = (struck * (1.0 - kept + TRACE), struck * kept);
    facets[Facet::QuickBloom] = late * (1.0 - late_kept + TRACE);
    facets[Facet::RingBloom] = late * late_kept;
    facets[Facet::QuickT60] = losses.map(|loss| POWER_FALLS_PER_T60 / (loss + drain_per_second));
    facets[Facet::RingT60] = losses.map(|loss| POWER_FALLS_PER_T60 / loss);
    facets[Facet::BloomTime] = treble.map(|treble| bloom_seconds * (0.5 + 0.75 * treble));
    facets[Facet::EarlyNoise] = noise;
    facets[Facet::LateNoise] = noise * (LATE_NOISE * (1.0 + rattle));
    facets[Facet::Crowd] = Chunk::SILENCE + plate.at_stick(CROWD);
    facets[Facet::Flutter] = Chunk::SILENCE + (TRACE + ROCKING_FLUTTER * rattle / RATTLE_ENERGY);
    shape
}
