//! A cymbal or a hi-hat: a dense bank of modes that a stick sets ringing and a wash keeps stirred.
//!
//! Unlike a circuit, the plate outlasts its hit, so that the next one can add to it. It is never
//! run ahead of the host, and so a hit lands on its own sample with nothing to rewind.

mod plate;
mod wash;

use fearless_simd::{Level, Simd, dispatch};

use self::plate::Plate;
use self::wash::Wash;
use crate::hit::Hit;
use crate::knob::{Curve, Knob, Role, Taper, Unit};
use crate::machines::circuit::Stroke;
use crate::machines::dial::dial;
use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::resonators::Resonators;

pub(crate) const ID: &str = "cymbal";
pub(crate) const SUMMARY: &str = "A modelled ride, crash or hi-hat: a bronze plate of 672 modes";
pub(crate) const KNOBS: &[Knob] = &[SIZE, TUNE, DECAY, TONE, STRIKE, HARDNESS, BLOOM, SIZZLE];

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
const TUNE: Knob = dial(
    "tune",
    "Tune",
    Role::Tune,
    "From a thin plate to a thick one: moves everything.",
)
.marked(Unit::Semitones, Taper::Linear, [-12.0, 12.0]);
const DECAY: Knob = dial("decay", "Decay", Role::Decay, "The T60 of the middle modes. A hi-hat is closed at 260 ms, half open at 1.1 s and open at 2.9 s.").in_seconds(plate::T60_SECONDS).starting_at(0.75);
const TONE: Knob = dial(
    "tone",
    "Tone",
    Role::Tone,
    "From dark to bright, by 12 dB either way at the top.",
);
const STRIKE: Knob = dial(
    "strike",
    "Strike",
    Role::HitRadius,
    "Where the stick lands: the bell at 0, the bow in the middle and the edge at 1.",
);
const HARDNESS: Knob = Knob {
    default: 0.7,
    ..dial(
        "hardness",
        "Hardness",
        Role::Hardness,
        "From a soft mallet, through a stick's shoulder, to a hard tip.",
    )
};
const BLOOM: Knob = dial(
    "bloom",
    "Bloom",
    Role::Drive,
    "How far a hard hit swells into a wash, from a heavy ride's ping to a thin crash.",
);
const SIZZLE: Knob = Knob {
    default: 0.0,
    ..dial(
        "sizzle",
        "Sizzle",
        Role::Snap,
        "Brings a second plate against the first, to make a hi-hat. They rattle most when half open.",
    )
};

/// The sum of the modes' squared amplitudes after the hardest hit, which then peaks near −5 dBFS.
const HIT_POWER: f32 = 0.048;
/// The stick takes away what a hit would add beyond this, so that a roll levels off.
const MOST_POWER: f32 = 0.07;
/// A ringing plate keeps its pitch through a smaller change of key, such as variation makes.
const HELD_OCTAVES: f64 = 0.35 / 12.0;
/// Modes are dropped 60 dB below the whole plate, or at −100 dBFS.
const MASKED_SHARE: f32 = 1e-6;
const SILENT_POWER: f32 = 1e-10;
/// The wash is over 45 dB below the modes.
const MASKED_WASH_SHARE: f32 = 3e-5;
const CHUNKS_BETWEEN_CHECKS: u32 = 8;
/// The longest rings are let down gently, at 35 dB a second, so that they end within 8 s.
const FREE_SECONDS: f32 = 5.2;
const ENDING_LOSS_PER_SECOND: f32 = 4.0;

#[derive(Clone, Debug)]
pub(crate) struct Cymbal {
    rate_hz: f64,
    simd: Level,
    modes: Resonators,
    wash: Wash,
    /// The key's factor on every frequency.
    colour: f64,
    chunk_seconds: f32,
    chunks_since_hit: u32,
    /// The sum of the modes' squared amplitudes, as last checked.
    power: f32,
    /// The wash during this chunk, of which `played` samples are over.
    stir: Option<Chunk>,
    played: usize,
}

impl Cymbal {
    /// A plate at rest. Only this allocates.
    pub fn new(rate_hz: f64) -> Self {
        Self {
            rate_hz,
            simd: Level::new(),
            modes: Resonators::new(plate::GROUPS),
            wash: Wash::new(rate_hz),
            colour: 1.0,
            chunk_seconds: (CHUNK as f64 / rate_hz) as f32,
            chunks_since_hit: 0,
            power: 0.0,
            stir: None,
            played: 0,
        }
    }

    pub fn is_ringing(&self) -> bool {
        self.modes.is_ringing()
    }

    pub fn silence(&mut self) {
        self.modes.silence();
    }

    /// Adds a hit to whatever is ringing.
    pub fn strike(&mut self, hit: &Hit<'_>) {
        let stroke = Stroke::new(KNOBS, hit, self.rate_hz);
        dispatch!(self.simd, _simd => self.add_stroke(&stroke));
    }

    /// Overwrites `out` with the next samples.
    pub fn render(&mut self, out: &mut [f32]) {
        dispatch!(self.simd, simd => self.ring(simd, out));
    }

    #[inline(always)]
    fn add_stroke(&mut self, stroke: &Stroke) {
        if !self.is_ringing() {
            self.wash.silence();
            self.power = 0.0;
        }
        if !self.is_ringing() || (stroke.colour() / self.colour).log2().abs() > HELD_OCTAVES {
            self.colour = stroke.colour();
        }
        let plate = Plate::new(stroke, self.colour);
        let power = HIT_POWER * ((stroke.velocity * stroke.force()) as f32).powi(2);
        // Many modes add as powers, but the bell's few may meet in step and add as amplitudes.
        let in_step = (MOST_POWER.sqrt() - power.sqrt()).powi(2);
        let room = (MOST_POWER - power) * (1.0 - plate.on_bell) + in_step * plate.on_bell;
        if self.power > room {
            self.modes.damp((room / self.power).sqrt());
        }
        self.power = self.power.min(room) + power;
        let stick_power = self.wash.strike(&plate, stroke, power);
        plate.strike(&mut self.modes, stroke, stick_power);
        (self.chunks_since_hit, self.played) = (0, 0);
    }

    #[inline(always)]
    fn ring<S: Simd>(&mut self, simd: S, mut out: &mut [f32]) {
        while !out.is_empty() && self.is_ringing() {
            if self.played == 0 {
                self.start_chunk(simd);
            }
            let count = out.len().min(CHUNK - self.played);
            let sound = if let Some(mut stir) = self.stir {
                stir.0.copy_within(self.played.., 0);
                let force = stir * self.wash.force_gain();
                self.modes.ring(simd, Some(&force), count) + stir
            } else {
                self.modes.ring(simd, None, count)
            };
            let (now, later) = out.split_at_mut(count);
            now.copy_from_slice(&sound.map(|sample| sample.clamp(-1.0, 1.0)).0[..count]);
            out = later;
            self.played = (self.played + count) % CHUNK;
            if self.played == 0 {
                self.end_chunk();
            }
        }
        out.fill(0.0);
    }

    #[inline(always)]
    fn start_chunk<S: Simd>(&mut self, simd: S) {
        let mut loss = self.wash.drain();
        if self.chunks_since_hit as f32 * self.chunk_seconds > FREE_SECONDS {
            loss += ENDING_LOSS_PER_SECOND * self.chunk_seconds;
        }
        if loss > 0.0 {
            self.modes.damp((-loss).exp());
        }
        self.stir = self
            .wash
            .next(simd, SILENT_POWER.max(MASKED_WASH_SHARE * self.power));
    }

    #[inline(always)]
    fn end_chunk(&mut self) {
        self.chunks_since_hit += 1;
        if self.chunks_since_hit.is_multiple_of(CHUNKS_BETWEEN_CHECKS) {
            // The wash may yet raise a mode that is quiet now.
            let floor = match self.stir {
                Some(_) => 0.0,
                None => SILENT_POWER.max(MASKED_SHARE * self.power),
            };
            self.power = self.modes.drop_quiet(floor);
        }
    }
}
