//! A brush that circles on the head: friction noise at a point that moves.

use std::f32::consts::TAU;

use crate::body::{Buzz, Shading, below};
use crate::parts::TIME_CONSTANTS_PER_T60;
use crate::parts::chunk::Chunk;
use crate::parts::elementary::cosine;
use crate::parts::portable::Portable;

/// As measured on a coated 14-inch head: a band's power at full velocity, and where that falls away
/// below, in multiples of the pitch, and above.
const POWER: f32 = 1e-5;
const LOWEST_RATIO: f32 = 3.0;
const HIGHEST_HZ: f32 = 12_000.0;

/// The brush comes up to speed in this time, and is as good as steady then.
const RISE_SECONDS: f32 = 0.04;
const STEADY_T60_SECONDS: f32 = 200.0;

/// It circles this often. Its level swells once a turn, where it is fastest, by this share. Its
/// treble, which lies above the corner, swells twice a turn, as it nears the rim on either side.
const TURNS_HZ: f32 = 1.1;
const SWELL: f32 = 0.3;
const TREBLE_SWELL: f32 = 0.3;
const TREBLE_HZ: f32 = 2_500.0;

/// Full pressure adds these shares to its level and to its treble, within this time constant.
const PRESSED_LEVEL: f32 = 1.2;
const PRESSED_TREBLE: f32 = 0.5;
const PRESSING_SECONDS: f32 = 0.015;

/// The shortest and the longest stroke of the brush, and the T60 with which the head falls silent after it.
const LEAST_SECONDS: f32 = 0.12;
const MOST_SECONDS: f32 = 7.5;
const LIFTED_T60_SECONDS: f32 = 0.25;
const ENDED_GAIN: f32 = 1e-4;

/// The steady noise, for a drum of this pitch and a stroke of this power.
#[inline(always)]
pub fn friction(hz: Chunk, pitch_hz: f32, power: Chunk) -> Shading {
    let colour = hz.map(|hz| below(LOWEST_RATIO * pitch_hz / hz, 6) * below(hz / HIGHEST_HZ, 4));
    Shading {
        contact: Chunk::SILENCE,
        ringing: Chunk::SILENCE,
        buzz: Some(Buzz {
            power: colour * power * POWER,
            rise_seconds: RISE_SECONDS,
            t60_seconds: STEADY_T60_SECONDS,
        }),
        is_driven: true,
        ..Shading::NONE
    }
}

/// The hand that moves it.
#[derive(Clone, Copy, Debug)]
pub struct Stir {
    sample_seconds: f32,
    age_samples: u32,
    /// From 0 to 1: what is asked for, and how far the hand has followed.
    pressure: f32,
    pressed: f32,
    is_lifted: bool,
    gain: f32,
    bass: f32,
}

impl Stir {
    pub fn new(rate_hz: f64) -> Self {
        Self {
            sample_seconds: rate_hz.recip() as f32,
            age_samples: 0,
            pressure: 0.0,
            pressed: 0.0,
            is_lifted: false,
            gain: 1.0,
            bass: 0.0,
        }
    }

    pub fn press(&mut self, pressure: f32) {
        self.pressure = pressure;
    }

    pub fn lift(&mut self) {
        self.is_lifted = true;
    }

    pub fn has_ended(&self) -> bool {
        self.gain == 0.0
    }

    pub fn shape(&mut self, samples: &mut [f32]) {
        let following = self.sample_seconds / PRESSING_SECONDS;
        let smoothing = 1.0 - (-TAU * TREBLE_HZ * self.sample_seconds).via_f64(f64::exp);
        let kept = 1.0 - TIME_CONSTANTS_PER_T60 as f32 * self.sample_seconds / LIFTED_T60_SECONDS;
        for sample in samples {
            let seconds = self.age_samples as f32 * self.sample_seconds;
            self.age_samples += 1;
            // The offsets keep both from turning denormal.
            self.pressed += (self.pressure + 1e-9 - self.pressed) * following;
            self.bass += (*sample + 1e-20 - self.bass) * smoothing;
            if seconds
                > if self.is_lifted {
                    LEAST_SECONDS
                } else {
                    MOST_SECONDS
                }
            {
                self.gain *= kept * f32::from(self.gain > ENDED_GAIN);
            }
            let turns = seconds * TURNS_HZ - 0.25;
            let level = (1.0 + SWELL * cosine(turns)) * (1.0 + PRESSED_LEVEL * self.pressed);
            let treble = TREBLE_SWELL * cosine(2.0 * turns + 0.25) + PRESSED_TREBLE * self.pressed;
            *sample = (*sample + (*sample - self.bass) * treble) * level * self.gain;
        }
    }
}
