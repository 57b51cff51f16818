//! Plays any circuit a chunk at a time, and falls asleep.

use fearless_simd::{Level, Simd, dispatch};

use super::circuit::Stroke;
use super::list::{AnyCircuit, Machine};
use crate::hit::{Hit, Width};
use crate::parts::SILENT_LEVEL;
use crate::parts::chunk::{CHUNK, Chunk};

/// A hit that lasts until the first of these times fades away by the second.
const ENDING_SECONDS: [f64; 2] = [7.5, 7.9];

/// Plays one hit at a time of any [`Machine`], within ±1.
#[derive(Clone, Debug)]
pub struct MachineVoice {
    rate_hz: f64,
    simd: Level,
    /// `None` once the hit has died away.
    circuit: Option<AnyCircuit>,
    gain: f32,
    /// The chunks since the hit.
    age: u32,
    ending_chunks: [u32; 2],
    /// The latest chunk, of which `played` samples have been handed out.
    mid: Chunk,
    /// The same for a circuit that is in stereo.
    side: Option<Chunk>,
    played: usize,
}

impl MachineVoice {
    /// A silent voice.
    pub fn new(rate_hz: f64) -> Self {
        Self {
            rate_hz,
            simd: Level::new(),
            circuit: None,
            gain: 0.0,
            age: 0,
            ending_chunks: ENDING_SECONDS.map(|it| (it * rate_hz) as u32 / CHUNK as u32),
            mid: Chunk::SILENCE,
            side: None,
            played: CHUNK,
        }
    }

    /// Starts a hit at the next sample, in place of whatever was sounding.
    pub fn strike(&mut self, machine: Machine, hit: &Hit) {
        let stroke = Stroke::new(machine.knobs(), hit, self.rate_hz);
        self.circuit = Some(AnyCircuit::struck(machine, &stroke));
        (self.gain, self.age) = (stroke.velocity as f32, 0);
        self.played = CHUNK;
    }

    /// Overwrites `mid` with the next samples, and `side` too if the circuit is in stereo.
    pub fn render(&mut self, mid: &mut [f32], side: &mut [f32]) -> Width {
        dispatch!(self.simd, simd => self.render_hit(simd, mid, side));
        self.side.map_or(Width::Mono, |_| Width::Stereo)
    }

    /// False only once every later sample is exactly 0.
    pub fn is_sounding(&self) -> bool {
        self.circuit.is_some() || self.played < CHUNK
    }

    /// Falls silent at once.
    pub fn reset(&mut self) {
        (self.circuit, self.side, self.played) = (None, None, CHUNK);
    }

    #[inline(always)]
    fn render_hit<S: Simd>(&mut self, simd: S, mid: &mut [f32], side: &mut [f32]) {
        let mut done = 0;
        while done < mid.len() {
            if self.played == CHUNK {
                let Some(circuit) = &mut self.circuit else {
                    mid[done..].fill(0.0);
                    side[done..].fill(0.0);
                    return;
                };
                let level = circuit.next(simd, &mut self.mid, &mut self.side);
                self.age += 1;
                let [late, end] = self.ending_chunks;
                if self.age > late {
                    // In steps of at most a hundredth of the level at which the fade began.
                    self.gain -= self.gain / (end + 1 - self.age) as f32;
                }
                let is_last = level < SILENT_LEVEL || self.age == end;
                self.mid = finished(self.mid, self.gain, is_last);
                if let Some(side) = &mut self.side {
                    *side = finished(*side, self.gain, is_last);
                }
                if is_last {
                    self.circuit = None;
                }
                self.played = 0;
            }
            let count = (mid.len() - done).min(CHUNK - self.played);
            hand_out(&self.mid, self.played, &mut mid[done..][..count]);
            if let Some(chunk) = &self.side {
                hand_out(chunk, self.played, &mut side[done..][..count]);
            }
            self.played += count;
            done += count;
        }
    }
}

/// The last chunk fades to nothing.
#[inline(always)]
fn finished(mut chunk: Chunk, gain: f32, is_last: bool) -> Chunk {
    if is_last {
        chunk = chunk - chunk * Chunk::RAMP * (CHUNK as f32).recip();
    }
    chunk.map(|sample| sample.clamp(-1.0, 1.0)) * gain
}

#[inline(always)]
fn hand_out(chunk: &Chunk, from: usize, out: &mut [f32]) {
    match <&mut [f32; CHUNK]>::try_from(&mut *out) {
        Ok(whole) => *whole = chunk.0,
        Err(_) => out.copy_from_slice(&chunk.0[from..][..out.len()]),
    }
}
