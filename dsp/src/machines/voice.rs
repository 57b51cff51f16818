//! One slot of the voice pool: plays any machine, cuts its last hit cleanly, and falls asleep.

use fearless_simd::{Level, Simd, dispatch};

use super::circuit::Stroke;
use super::cymbal::Cymbal;
use super::{AnyCircuit, Machine};
use crate::hit::{Hit, SAMPLE_RATES_HZ};
use crate::parts::SILENT_LEVEL;
use crate::parts::chunk::{CHUNK, Chunk};
use crate::parts::envelope::smooth_step;

/// How long a new hit takes to cut the last one. The new attack hides it.
const CUT_SECONDS: f64 = 0.003;

/// Plays one hit at a time of any [`Machine`], within ±1.
#[derive(Clone, Debug)]
pub struct MachineVoice {
    rate_hz: f64,
    simd: Level,
    /// `None` once the hit has died away.
    circuit: Box<Option<AnyCircuit>>,
    /// Rings in place of a circuit.
    cymbal: Box<Cymbal>,
    gain: f32,
    /// The latest chunk, of which `played` samples have been handed out.
    chunk: Chunk,
    played: usize,
    /// The faded end of the hit before, of which `cut_played` samples have been mixed in.
    cut: Box<[f32]>,
    cut_played: usize,
    /// Where the next cut is rendered while this one is still being read.
    next_cut: Box<[f32]>,
    /// The size that neither this hit nor the cut one exceeds alone.
    cut_ceiling: f32,
}

impl MachineVoice {
    /// A silent voice. Only this allocates. A rate outside [`SAMPLE_RATES_HZ`] is moved into it.
    pub fn new(sample_rate_hz: f64) -> Self {
        let rate_hz = sample_rate_hz
            .max(*SAMPLE_RATES_HZ.start())
            .min(*SAMPLE_RATES_HZ.end());
        let cut: Box<[f32]> = vec![0.0; (CUT_SECONDS * rate_hz) as usize].into();
        Self {
            rate_hz,
            simd: Level::new(),
            circuit: Box::new(None),
            cymbal: Box::new(Cymbal::new(rate_hz)),
            gain: 0.0,
            chunk: Chunk::SILENCE,
            played: CHUNK,
            cut_played: cut.len(),
            next_cut: cut.clone(),
            cut,
            cut_ceiling: 1.0,
        }
    }

    /// Starts a hit at the next sample. Whatever was sounding fades out under it in 3 ms.
    pub fn strike(&mut self, machine: Machine, hit: &Hit) {
        let stroke = Stroke::new(machine.knobs(), hit, self.rate_hz);
        if self.is_sounding() {
            self.cut_last_hit(stroke.velocity as f32);
        }
        self.cymbal.silence();
        *self.circuit = AnyCircuit::struck(machine, &stroke);
        self.gain = stroke.velocity as f32;
        self.played = CHUNK;
        if machine == Machine::Cymbal {
            self.strike_cymbal(&stroke);
        }
    }

    /// Like [`Self::strike`], but a cymbal that is ringing takes the hit on top of its ring.
    pub fn strike_again(&mut self, machine: Machine, hit: &Hit) {
        if machine == Machine::Cymbal && self.cymbal.is_ringing() {
            self.strike_cymbal(&Stroke::new(machine.knobs(), hit, self.rate_hz));
        } else {
            self.strike(machine, hit);
        }
    }

    /// Overwrites `out` with the next samples, which do not depend on how calls are split.
    pub fn render(&mut self, out: &mut [f32]) {
        if self.cymbal.is_ringing() {
            dispatch!(self.simd, simd => self.cymbal.render(simd, out));
        } else {
            dispatch!(self.simd, simd => self.render_hit(simd, out));
        }
        let cut = &self.cut[self.cut_played..];
        for (sample, cut) in out.iter_mut().zip(cut) {
            // The old hit takes only the room that the new one leaves, so a roll is no louder.
            *sample += cut * (1.0 - sample.abs() / self.cut_ceiling).max(0.0);
        }
        self.cut_played += cut.len().min(out.len());
    }

    /// False only once every later sample is exactly 0.
    pub fn is_sounding(&self) -> bool {
        self.circuit.is_some()
            || self.cymbal.is_ringing()
            || self.played < CHUNK
            || self.cut_played < self.cut.len()
    }

    /// Falls silent at once.
    pub fn reset(&mut self) {
        *self.circuit = None;
        self.cymbal.silence();
        self.played = CHUNK;
        self.cut_played = self.cut.len();
    }

    fn strike_cymbal(&mut self, stroke: &Stroke) {
        dispatch!(self.simd, _simd => self.cymbal.strike(stroke));
    }

    fn cut_last_hit(&mut self, new_gain: f32) {
        let mut cut = std::mem::take(&mut self.next_cut);
        self.render(&mut cut);
        self.cut_ceiling = new_gain.max(f32::MIN_POSITIVE);
        let step = (cut.len() as f32).recip();
        for (index, sample) in cut.iter_mut().enumerate() {
            self.cut_ceiling = self.cut_ceiling.max(sample.abs());
            *sample *= smooth_step(1.0 - index as f32 * step);
        }
        self.next_cut = std::mem::replace(&mut self.cut, cut);
        self.cut_played = 0;
    }

    #[inline(always)]
    fn render_hit<S: Simd>(&mut self, simd: S, mut out: &mut [f32]) {
        while !out.is_empty() {
            if self.played == CHUNK {
                let Some(circuit) = &mut *self.circuit else {
                    return out.fill(0.0);
                };
                if circuit.next(simd, &mut self.chunk) < SILENT_LEVEL {
                    self.chunk = self.chunk - self.chunk * Chunk::RAMP * (CHUNK as f32).recip();
                    *self.circuit = None;
                }
                self.chunk = self.chunk.map(|sample| sample.clamp(-1.0, 1.0)) * self.gain;
                self.played = 0;
            }
            let count = out.len().min(CHUNK - self.played);
            let (now, later) = out.split_at_mut(count);
            match <&mut [f32; CHUNK]>::try_from(&mut *now) {
                Ok(whole) => *whole = self.chunk.0,
                Err(_) => now.copy_from_slice(&self.chunk.0[self.played..][..count]),
            }
            self.played += count;
            out = later;
        }
    }
}
