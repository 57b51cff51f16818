//! Runs the heads and the air in chunks, on the voice's own clock.
//!
//! A stick is followed at the host's rate. Once it has left, the steps grow to the longest stride
//! that the drum allows. A chunk is computed before it is heard, from a saved start, so a hit in
//! the middle of it goes back and lands on its own sample, and a chunk that gains energy is
//! computed again more carefully.

use fearless_simd::{Level, dispatch};

use super::bank::Bank;
use super::carry::Carried;
use super::interpolate::{self, AHEAD, BEHIND, MAX_STRIDE, TAPS};
use super::kernel::{self, Method, Sticks};
use super::motion::Motion;
use crate::physical::contact::{Contact, Mallet, Progress};
use crate::physical::document::Document;
use crate::physical::tables::Tables;

/// The samples in a chunk at a stride above 1, and in one at the host's rate.
const CHUNK: usize = 256;
const SHORT_CHUNK: usize = 32;
/// The past samples from which a new stride's interpolation starts.
const HISTORY: usize = BEHIND * MAX_STRIDE;

/// The most that the fastest mode may turn in one step.
const MOST_RADIANS: f32 = 1.0;
/// Steps are settled while the coupling's pull is above this share of the head's tension.
const VIOLENT_PULL: f32 = 0.5;
/// A long step gets the nonlinear shift in pitch wrong by about its squared angle, and the error in
/// phase adds up while the drum rings. This bounds pull × ring × angle², and keeps the error near
/// −55 dB.
const MOST_DRIFT: f32 = 10.0;
/// The coupling stops once the phase that it could still add, weighted by the level that is left,
/// is below this many radians.
const COUPLING_FLOOR: f32 = 0.01;
/// Shares of a hit's peak energy: the drum stops at −100 dB, and a row of modes at −110 dB.
const SILENT_DRUM: f32 = 1e-10;
const SILENT_ROW: f32 = 1e-11;
/// A state below this is zeroed before its square can be denormal.
const NEGLIGIBLE: f32 = 1e-15;
/// The energy is only estimated, so it may exceed what the drum was given by this factor.
const ENERGY_MARGIN: f32 = 4.0;

/// What is heard during a chunk, before the attack layer and the microphone.
pub struct Chunk<'a> {
    pub radiated: &'a [f32],
    pub forces_n: &'a [f32],
}

#[derive(Debug)]
pub struct Body {
    level: Level,
    sample_rate_hz: f64,
    bank: Bank,
    contact: Contact,
    mallet: Option<Mallet>,
    /// At the end of the present chunk.
    motion: Motion,
    /// At its start.
    saved: Motion,
    saved_progress: Progress,
    /// Room for steps that are taken back.
    trials: [Motion; 2],
    method: Method,
    longest_stride: usize,
    /// Since the last stick left.
    free_samples: usize,
    energy_j: f32,
    /// The most since the last hit.
    peak_energy_j: f32,
    /// A bound on the true energy: what the drum had, and the work done on it since.
    budget_j: f32,
    /// The history, then the present chunk.
    radiated: [f32; HISTORY + CHUNK],
    forces_n: [f32; CHUNK],
    length: usize,
    moving: bool,
}

impl Body {
    pub fn new(level: Level, sample_rate_hz: f64) -> Self {
        interpolate::prepare();
        Self {
            level,
            sample_rate_hz,
            bank: Bank::new(),
            contact: Contact::new(sample_rate_hz),
            mallet: None,
            motion: Motion::default(),
            saved: Motion::default(),
            saved_progress: Progress::default(),
            trials: Default::default(),
            method: Method::default(),
            longest_stride: 1,
            free_samples: 0,
            energy_j: 0.0,
            peak_energy_j: 0.0,
            budget_j: 0.0,
            radiated: [0.0; HISTORY + CHUNK],
            forces_n: [0.0; CHUNK],
            length: 0,
            moving: false,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.moving
    }

    pub fn is_struck(&self) -> bool {
        self.contact.is_pending()
    }

    pub fn chunk(&self) -> Chunk<'_> {
        Chunk {
            radiated: &self.radiated[HISTORY..][..self.length],
            forces_n: &self.forces_n[..self.length],
        }
    }

    pub fn stop(&mut self) {
        self.motion = Motion::default();
        self.contact.progress = Progress::default();
        (self.energy_j, self.budget_j, self.length, self.moving) = (0.0, 0.0, 0, false);
    }

    /// Takes back the present chunk from sample `heard` on, and returns to the host's rate.
    pub fn interrupt(&mut self, heard: usize) {
        let stride = self.bank.stride;
        let mut unheard = [0.0; CHUNK];
        let rewinds = self.moving && heard < self.length;
        if rewinds {
            self.rewind();
            self.run(&mut unheard[..heard / stride]);
        }
        self.change_stride(1);
        if rewinds {
            self.run(&mut unheard[..heard % stride]);
        }
        self.length = 0;
    }

    /// Swaps in a drum's coefficients, after [`Self::interrupt`].
    pub fn retune(&mut self, document: &Document, tables: &Tables) {
        self.mallet = Some(Mallet::new(document, tables.inverse_head_mass_per_kg()));
        if !self.moving {
            self.bank.load(document, tables);
            return;
        }
        let Self { bank, motion, .. } = self;
        let heads = [0, 1].map(|head| Carried::lift(&bank.heads[head].seats, &motion.heads[head]));
        let air = Carried::lift(&bank.air.seats, &[motion.air]);
        bank.load(document, tables);
        motion.fit(bank);
        for (head, carried) in heads.iter().enumerate() {
            carried.set_down(&bank.heads[head].seats, &mut motion.heads[head]);
        }
        air.set_down(&bank.air.seats, std::slice::from_mut(&mut motion.air));
        // A looser head or stiffer air holds more at the same linear energy.
        self.method = Method {
            coupled: self.bank.coupler.rows() > 0,
            settled: false,
        };
        let energy_j = self.try_steps(0, &mut [0.0]);
        self.hold_to_budget(energy_j, ENERGY_MARGIN / 2.0);
    }

    /// Starts a stroke, after [`Self::interrupt`].
    pub fn strike(&mut self, velocity: f64) {
        let Some(mallet) = &self.mallet else { return };
        self.motion.fit(&self.bank);
        let head = dispatch!(self.level, simd => kernel::surface(simd, &self.bank, &self.motion, self.sample_rate_hz));
        self.contact.strike(mallet, velocity, head);
        self.method = Method {
            coupled: self.bank.coupler.rows() > 0,
            settled: false,
        };
        (self.longest_stride, self.free_samples) = (MAX_STRIDE, 0);
        (self.peak_energy_j, self.moving) = (self.energy_j, true);
    }

    pub fn next_chunk(&mut self) {
        self.radiated
            .copy_within(self.length..self.length + HISTORY, 0);
        self.forces_n[..SHORT_CHUNK].fill(0.0);
        if self.moving && !self.contact.is_pending() {
            self.leave_out_the_inaudible();
        }
        self.method.settled = self.is_violent();
        while self.moving {
            self.saved.copy_from(&self.motion);
            self.saved_progress = self.contact.progress;
            let (was_free, energy_j) = (!self.contact.is_pending(), self.compute_chunk());
            let budget_j = self.budget_j + self.motion.work_j.max(0.0);
            let gained = !(energy_j <= ENERGY_MARGIN * budget_j && budget_j.is_finite());
            if gained && (self.bank.stride > 1 || self.method.coupled) {
                self.rewind();
                self.method = Method {
                    coupled: self.bank.stride > 1 && self.method.coupled,
                    settled: false,
                };
                self.longest_stride = 1;
                self.change_stride(1);
                continue;
            }
            (self.budget_j, self.motion.work_j) = (budget_j, 0.0);
            self.hold_to_budget(energy_j, ENERGY_MARGIN);
            self.peak_energy_j = self.peak_energy_j.max(self.energy_j);
            if was_free {
                self.free_samples += self.length;
                self.budget_j = self.budget_j.min(ENERGY_MARGIN * self.energy_j);
            } else {
                let latest_first = self.chunk().forces_n.iter().rev();
                self.free_samples = latest_first.take_while(|&&force_n| force_n == 0.0).count();
            }
            if self.moving {
                return;
            }
        }
        self.length = SHORT_CHUNK;
        self.radiated[HISTORY..][..SHORT_CHUNK].fill(0.0);
        self.forces_n[..SHORT_CHUNK].fill(0.0);
    }

    /// Notes the energy. If it is past the margin, scales the motion back, or stops it if it is lost.
    fn hold_to_budget(&mut self, energy_j: f32, margin: f32) {
        self.energy_j = energy_j;
        if !(energy_j + self.budget_j).is_finite() {
            self.stop();
        } else if energy_j > margin * self.budget_j {
            self.motion.scale((self.budget_j / energy_j).sqrt());
            self.energy_j = self.budget_j;
        }
    }

    fn leave_out_the_inaudible(&mut self) {
        let share = self.energy_j / self.peak_energy_j;
        if share.is_nan() || share < SILENT_DRUM {
            return self.stop();
        }
        let pull = self.bank.coupling_per_j * self.energy_j;
        self.method.coupled &= pull * self.bank.longest_ring * share.sqrt() >= COUPLING_FLOOR;

        let (batter, swings) = (&self.bank.heads[0], &mut self.motion.heads[0]);
        let driven_rows = batter.air_rows.max(if self.method.coupled {
            self.bank.coupler.rows()
        } else {
            0
        });
        if let Some(last) = swings
            .len()
            .checked_sub(1)
            .filter(|&last| last >= driven_rows)
            && batter.rows[last].poles.energy(swings[last]).sum() < SILENT_ROW * self.peak_energy_j
        {
            swings.pop();
        }
        self.motion
            .change(|value| if value.abs() < NEGLIGIBLE { 0.0 } else { value });

        self.method.settled = self.is_violent();
        if self.method.settled {
            return;
        }
        let radians = MOST_RADIANS.min((MOST_DRIFT / (pull * self.bank.longest_ring)).sqrt());
        let allowed = (radians / self.bank.fastest) as usize;
        let stride = 1 << allowed.clamp(1, self.longest_stride).ilog2();
        if stride > self.bank.stride && self.free_samples >= BEHIND * stride {
            self.change_stride(stride);
        }
    }

    fn is_violent(&self) -> bool {
        let pull = self.bank.coupling_per_j * self.energy_j;
        self.bank.stride == 1 && self.method.coupled && pull > VIOLENT_PULL
    }

    /// Fills the chunk, and returns the energy at its end.
    fn compute_chunk(&mut self) -> f32 {
        let stride = self.bank.stride;
        let mut steps = [0.0; CHUNK / 2 + TAPS];
        if stride == 1 {
            let stored_j = self.run(&mut steps[..SHORT_CHUNK]);
            self.length = SHORT_CHUNK;
            self.radiated[HISTORY..][..SHORT_CHUNK].copy_from_slice(&steps[..SHORT_CHUNK]);
            return stored_j + self.motion.linear_energy_j(&self.bank);
        }
        for (step, radiated) in steps.iter_mut().zip(
            self.radiated[HISTORY - BEHIND * stride..HISTORY]
                .iter()
                .step_by(stride),
        ) {
            *step = *radiated;
        }
        let (own, ahead) = steps[BEHIND..].split_at_mut(CHUNK / stride);
        self.run(own);
        let energy_j = self.try_steps(0, &mut ahead[..AHEAD]);
        self.length = CHUNK;
        dispatch!(self.level, simd => interpolate::raise(simd, stride, &steps, &mut self.radiated[HISTORY..]));
        energy_j
    }

    fn rewind(&mut self) {
        self.motion.copy_from(&self.saved);
        self.contact.progress = self.saved_progress;
    }

    fn run(&mut self, radiated: &mut [f32]) -> f32 {
        let Self {
            contact,
            forces_n,
            sample_rate_hz,
            ..
        } = self;
        let mallet = self.mallet.as_ref().filter(|_| contact.is_pending());
        let sticks = mallet.map(|mallet| Sticks {
            contact,
            mallet,
            sample_rate_hz: *sample_rate_hz,
            forces_n,
        });
        run(
            self.level,
            &mut self.bank,
            &mut self.motion,
            self.method,
            sticks,
            radiated,
        )
    }

    /// Steps a copy of the motion, with no stick, and returns its energy.
    fn try_steps(&mut self, trial: usize, radiated: &mut [f32]) -> f32 {
        let trial = &mut self.trials[trial];
        trial.copy_from(&self.motion);
        run(
            self.level,
            &mut self.bank,
            trial,
            self.method,
            None,
            radiated,
        ) + trial.linear_energy_j(&self.bank)
    }

    fn change_stride(&mut self, stride: usize) {
        let old = self.bank.stride;
        if stride == old {
            return;
        }
        if self.moving {
            self.try_steps(0, &mut [0.0; 1]);
            self.try_steps(1, &mut [0.0; 2]);
            let Self {
                bank,
                motion,
                trials: [next, after],
                ..
            } = self;
            for (index, (head, swings)) in bank.heads.iter().zip(&mut motion.heads).enumerate() {
                for (row, swing) in swings.iter_mut().enumerate() {
                    let path = [*swing, next.heads[index][row], after.heads[index][row]];
                    *swing = head.rows[row].poles.hand_over(
                        &head.host_rate[row].at_stride(stride),
                        path,
                        old,
                    );
                }
            }
            let path = [motion.air, next.air, after.air];
            motion.air = bank
                .air
                .poles
                .hand_over(&bank.air.host_rate.at_stride(stride), path, old);
        }
        self.bank.set_stride(stride);
    }
}

fn run(
    level: Level,
    bank: &mut Bank,
    motion: &mut Motion,
    method: Method,
    sticks: Option<Sticks<'_>>,
    radiated: &mut [f32],
) -> f32 {
    let Method { coupled, settled } = method;
    if settled {
        dispatch!(level, simd => kernel::run::<_, true>(simd, bank, motion, coupled, sticks, radiated))
    } else {
        dispatch!(level, simd => kernel::run::<_, false>(simd, bank, motion, coupled, sticks, radiated))
    }
}
