//! Snare wires. Each is a mass that its tension presses on the resonant head. When the head pulls
//! away faster than that can follow, the wire lifts off, flies, and strikes the head again.
//!
//! The wires are pressed unequally, so a hard hit throws them all, and a ghost note or a dying ring
//! only the slackest.

use std::f32::consts::TAU;
use std::f64::consts::PI;

use fearless_simd::{f32x8, prelude::*, u32x8};

use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::lanes::{LANES, Lanes};
use crate::parts::noise::draw;
use crate::parts::resonators::{scatter, spread};
use crate::physical::blueprint::{self, Blueprint};

/// Rows of eight wires.
const ROWS: usize = 3;
/// The acceleration that lifts the slackest wire at the loosest setting, in m/s².
const SLACKEST_HOLD: f32 = 0.05;
/// How many octaves harder the tautest wire is held, and how many the tension adds to all.
const HOLD_SPREAD: f32 = 7.0;
const HOLD_RANGE: f32 = 7.0;
/// The lowest pitch at which a free wire swings back, and the octaves that the tension adds.
const LOOSEST_HZ: f32 = 70.0;
const PITCH_RANGE: f32 = 2.5;
/// A wire swings through at most a radian in a sample, which only a high Pitch at a low rate asks.
const STIFFEST_SPRING: f32 = 1.0;
/// A wire leaves the head with this share of its speed, give or take the next.
const BOUNCE: f32 = 0.5;
const BOUNCE_SPREAD: f32 = 0.3;

/// Eight wires, seen from the head. Speeds are in m/s, and gaps in metres over the sample's length.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    /// The speed that the head's volume acceleration gives in a sample.
    throw: Lanes,
    /// The speed that the tension takes in a sample, at rest and per gap.
    hold: Lanes,
    spring: Lanes,
    gap: Lanes,
    speed: Lanes,
    /// Decides where along its coils each wire lands.
    chance: [u32; LANES],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Wires {
    rows: [Row; ROWS],
    /// The volume acceleration below which no wire lifts. None when there are no wires.
    threshold: Option<f32>,
    flying: bool,
}

impl Wires {
    pub fn tune(&mut self, drum: &Blueprint, wires: Option<&blueprint::Wires>) {
        let Some(wires) = wires.filter(|wires| wires.amount01 > 0.0) else {
            self.threshold = None;
            return self.rest();
        };
        let (seconds, tension) = ((1.0 / drum.sample_rate_hz) as f32, wires.tension01 as f32);
        let area_m2 = (PI * drum.resonant.radius_m.powi(2)) as f32;
        let mut threshold = f32::INFINITY;
        for (index, row) in self.rows.iter_mut().enumerate() {
            let [jitter, place, pitch, ..] = *scatter(index);
            // The middle of the head, where the wires lie, moves about twice as far as its mean.
            row.throw = (place + 1.5) * (seconds / area_m2);
            row.hold = (spread(index, ROWS, jitter) * HOLD_SPREAD + tension * HOLD_RANGE).exp2()
                * (SLACKEST_HOLD * seconds);
            let radians = (pitch + tension * PITCH_RANGE).exp2() * (TAU * LOOSEST_HZ * seconds);
            row.spring = (radians * radians).map(|spring| spring.min(STIFFEST_SPRING));
            threshold = (row.hold / row.throw)
                .0
                .into_iter()
                .fold(threshold, f32::min);
        }
        self.threshold = Some(threshold);
    }

    pub fn seed(&mut self, seed: u64) {
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.chance =
                std::array::from_fn(|lane| draw(seed, (index * LANES + lane) as u64) as u32 | 1);
        }
    }

    pub fn rest(&mut self) {
        self.flying = false;
        for row in &mut self.rows {
            (row.gap, row.speed) = (Lanes::ZERO, Lanes::ZERO);
        }
    }

    pub fn damp(&mut self, kept: f32) {
        for row in &mut self.rows {
            (row.gap, row.speed) = (row.gap * kept, row.speed * kept);
        }
    }

    /// The impacts, as speeds with a random sign, while the resonant head moves by `far`. None if
    /// the wires lie still.
    #[inline(always)]
    pub fn rattle<S: Simd>(&mut self, simd: S, far: &[f32]) -> Option<Chunk> {
        let threshold = self.threshold?;
        if !self.flying && far.iter().all(|&far| far <= threshold) {
            return None;
        }
        let zero = f32x8::splat(simd, 0.0);
        let (mut impacts, mut aloft) = ([zero; CHUNK], zero);
        for (impact, &far) in impacts.iter_mut().zip(far) {
            aloft = zero;
            for row in &mut self.rows {
                let mut bits = u32x8::load_array(simd, row.chance);
                bits ^= bits << 13;
                bits ^= bits >> 17;
                bits ^= bits << 5;
                row.chance = bits.to_array();
                let chance = f32x8::from_bits(bits >> 9 | 0x4000_0000) - 3.0;

                let was = row.gap.load(simd);
                let push = row.throw.load(simd).mul_sub(far, row.hold.load(simd));
                let speed = row.speed.load(simd) + push - row.spring.load(simd) * was;
                let gap = was + speed;
                // A wire that lies on the head is pressed into it, and that is no impact.
                let landing = (push.abs() * -2.0 - speed).max(zero);
                let landed = gap.simd_lt(zero);
                *impact += landed.select(landing * chance, zero);
                let speed = landed.select(landing * chance.mul_add(BOUNCE_SPREAD, BOUNCE), speed);
                (row.gap, row.speed) = (Lanes::of(gap.max(zero)), Lanes::of(speed));
                aloft += gap.max(zero) + speed.abs();
            }
        }
        self.flying = aloft.reduce_sum() > 0.0;
        Some(Chunk::from_sums(&impacts))
    }
}
