//! Runs everything that moves, in batches, on the voice's own clock.
//!
//! A stick is followed at the host's rate. Once it has left, the steps grow to the longest stride
//! that the drum allows. A batch is computed before it is heard, from a saved start, so a hit in
//! the middle of it goes back and lands on its own sample, and a batch that gains energy is
//! computed again more carefully.

use fearless_simd::Level;

use super::crowd::{Head, Temper, Vigour};
use super::integrator::{Integrator, Method};
use super::interpolate::{AHEAD, BEHIND, MAX_BATCH, MAX_STRIDE, Track};
use super::kernel::{Outcome, Radiated, Sticks};
use super::motion::Motion;
use crate::parts::chunk::CHUNK;
use crate::physical::blueprint::Blueprint;
use crate::physical::contact::{Contact, Mallet, Progress};
use crate::physical::overtones::{Drive, Overtones};
use crate::physical::tables::Tables;

/// The low modes stop at this share of a hit's peak energy: −100 dB.
const SILENT: f32 = 1e-10;
/// The energy is only estimated, so it may exceed what the drum was given by this factor.
const ENERGY_MARGIN: f32 = 4.0;
/// A head is chaotic once the coupling pulls harder than its tension.
const CHAOTIC_PULL: f32 = 1.0;

/// What is heard during a batch, before the attack layer and the microphone.
pub struct Batch<'a> {
    pub radiated: &'a [f32],
    pub forces_n: &'a [f32],
}

#[derive(Debug)]
pub struct Mechanics {
    level: Level,
    /// In the drum's own time.
    sample_rate_hz: f64,
    output_gain: f64,
    /// The area of the batter head over π, and the depth.
    shell: [f64; 2],
    /// These three stand at the end of the present batch.
    low: Integrator,
    overtones: Overtones,
    contact: Contact,
    mallet: Option<Mallet>,
    /// At its start.
    saved_motion: Motion,
    saved_progress: Progress,
    /// Whether the low modes move.
    moving: bool,
    longest_stride: usize,
    /// Since the last stick left.
    free_samples: usize,
    energy_j: f32,
    /// The most since the last hit.
    peak_energy_j: f32,
    /// When a stick last drove the head.
    struck_vigour: Vigour,
    /// A bound on the true energy: what the drum had, and the work done on it since.
    budget_j: f32,

    /// The present batch: its length, whether a stick acted in it, and what came of it.
    length: usize,
    struck: bool,
    rise_n_per_m: f32,
    forces_n: [f32; MAX_BATCH],
    near: Track,
    far: Track,
    mixed: [f32; MAX_BATCH],
}

impl Mechanics {
    pub fn new(level: Level, sample_rate_hz: f64) -> Self {
        Self {
            level,
            sample_rate_hz,
            output_gain: 0.0,
            shell: [0.0; 2],
            low: Integrator::new(level),
            overtones: Overtones::new(level),
            contact: Contact::new(sample_rate_hz),
            mallet: None,
            saved_motion: Motion::default(),
            saved_progress: Progress::default(),
            moving: false,
            longest_stride: 1,
            free_samples: 0,
            energy_j: 0.0,
            peak_energy_j: 0.0,
            struck_vigour: Vigour::default(),
            budget_j: 0.0,
            length: 0,
            struck: false,
            rise_n_per_m: 0.0,
            forces_n: [0.0; MAX_BATCH],
            near: Track::new(),
            far: Track::new(),
            mixed: [0.0; MAX_BATCH],
        }
    }

    pub fn is_moving(&self) -> bool {
        self.moving || self.overtones.is_ringing()
    }

    pub fn is_held(&self) -> bool {
        self.overtones.is_held()
    }

    pub fn is_struck(&self) -> bool {
        self.contact.is_pending()
    }

    /// What a new stroke would meet, after [`Self::interrupt`], given whether it `retunes` the drum.
    pub fn head(&self, retunes: bool) -> Head {
        let has_hard_tip = self.mallet.is_some_and(|mallet| mallet.strikes_alone());
        let temper = if self.low.coupling_pull(self.peak_energy_j) > CHAOTIC_PULL {
            Temper::Chaotic
        } else if retunes || has_hard_tip {
            Temper::Touchy
        } else {
            Temper::Even
        };
        Head {
            is_driven: self.contact.is_driving(),
            temper,
            now: self.vigour(),
            struck: self.struck_vigour,
        }
    }

    fn vigour(&self) -> Vigour {
        [self.energy_j, self.low.radiated_power()]
    }

    pub fn batch(&self) -> Batch<'_> {
        let radiated = if self.overtones.is_present() {
            &self.mixed
        } else {
            self.near.samples()
        };
        Batch {
            radiated: &radiated[..self.length],
            forces_n: &self.forces_n[..self.length],
        }
    }

    pub fn stop(&mut self) {
        self.stop_low_modes();
        self.overtones.silence();
        self.length = 0;
    }

    /// Lifts the sticks and keeps a share of the motion, after [`Self::interrupt`].
    pub fn damp(&mut self, kept: f32, with_hoop: bool) {
        self.contact.progress = Progress::default();
        self.low.motion.scale(kept);
        self.energy_j *= kept * kept;
        self.overtones.damp(kept, with_hoop);
    }

    fn stop_low_modes(&mut self) {
        self.low.motion = Motion::default();
        self.contact.progress = Progress::default();
        (self.energy_j, self.budget_j, self.moving) = (0.0, 0.0, false);
    }

    /// Takes back the present batch from sample `heard` on, and returns to the host's rate.
    pub fn interrupt(&mut self, heard: usize) {
        let (stride, rewinds) = (self.low.stride(), heard < self.length);
        let mut unheard = [Radiated::default(); MAX_BATCH / 2];
        if rewinds {
            self.rewind();
        }
        if rewinds && self.moving {
            self.run(&mut unheard[..heard / stride]);
            self.low.change_stride(1);
            self.run(&mut unheard[..heard % stride]);
        }
        self.low.change_stride(1);
        if rewinds {
            self.add_overtones(heard);
        }
        (self.length, self.free_samples) = (0, 0);
    }

    /// Swaps in a drum's coefficients, after [`Self::interrupt`]. What still rings gets no louder.
    pub fn retune(&mut self, drum: &Blueprint, tables: &Tables) {
        let old_gain = std::mem::replace(&mut self.output_gain, drum.pickup.output_gain);
        let headroom = (old_gain / self.output_gain) as f32;
        self.sample_rate_hz = drum.sample_rate_hz;
        // The same energy presses harder in another shell, so only as much stays as the two are alike.
        // This also lifts a stick that is flying away, under which the head would jump.
        let shell = [drum.batter.radius_m.powi(2), drum.cavity.depth_m];
        let sizes = std::mem::replace(&mut self.shell, shell)
            .into_iter()
            .zip(shell);
        let likeness: f64 = sizes
            .map(|(old, new)| old.min(new) / old.max(new))
            .product();
        self.damp(likeness as f32, false);
        self.low.retune(drum, tables, headroom);
        self.overtones.retune(drum, tables, headroom);
        let compliance = self.overtones.compliance_m_per_n();
        self.mallet = Some(Mallet::new(
            drum,
            tables.inverse_head_mass_per_kg(),
            compliance,
        ));
        if self.moving {
            // A looser head or stiffer air holds more at the same linear energy.
            let energy_j = self.low.look_ahead(&mut [Radiated::default()]).energy_j;
            self.hold_to_budget(energy_j, ENERGY_MARGIN / 2.0);
        }
    }

    /// Starts a stroke, after [`Self::interrupt`].
    pub fn strike(&mut self, velocity: f64, seed: u64) {
        let Some(mallet) = &self.mallet else { return };
        self.low.wake();
        self.overtones.strike(velocity, seed);
        let mut head = self.low.surface(self.sample_rate_hz);
        head.upper = self.overtones.forecast(1).point();
        self.contact.strike(mallet, velocity, head);
        (self.longest_stride, self.free_samples) = (MAX_STRIDE, 0);
        (self.peak_energy_j, self.moving) = (self.energy_j, true);
        self.struck_vigour = self.vigour();
    }

    /// Strikes only the hoop, if the drum's RIM asks for it and the hoop is still.
    pub fn knock(&mut self, drum: &Blueprint, velocity: f64) {
        self.overtones.knock_alone(drum, velocity);
    }

    pub fn next_batch(&mut self) {
        self.near.advance(self.length);
        self.far.advance(self.length);
        self.struck = self.contact.is_pending();
        self.low.choose_method(self.energy_j);
        if !self.struck {
            self.leave_out_the_inaudible();
        }
        self.overtones.save();
        self.saved_motion.copy_from(&self.low.motion);
        self.saved_progress = self.contact.progress;
        if self.moving {
            let was_driven = self.struck && self.contact.is_driving();
            self.compute_within_budget();
            if was_driven && !self.contact.is_driving() {
                self.struck_vigour = self.vigour();
            }
        }
        if !self.moving {
            (self.length, self.struck, self.rise_n_per_m) = (MAX_BATCH, false, 0.0);
            (self.near, self.far) = (Track::new(), Track::new());
        }
        if !self.struck {
            self.forces_n[..CHUNK].fill(0.0);
        }
        self.add_overtones(self.length);
    }

    fn leave_out_the_inaudible(&mut self) {
        if self.overtones.is_ringing() {
            self.overtones.drop_quiet();
        }
        if self.energy_j <= SILENT * self.peak_energy_j {
            self.stop_low_modes();
        } else {
            // A longer stride needs its history to be free of the stick.
            let longest = self.longest_stride.min(self.free_samples / BEHIND);
            self.low
                .ease_off(self.energy_j, self.peak_energy_j, longest);
        }
    }

    /// A batch that gains energy is tried again at the host's rate, and then without the coupling.
    fn compute_within_budget(&mut self) {
        let (energy_j, budget_j) = loop {
            let energy_j = self.compute();
            let budget_j = self.budget_j + std::mem::take(&mut self.low.motion.work_j).max(0.0);
            let sound = energy_j <= ENERGY_MARGIN * budget_j && budget_j.is_finite();
            let at_host_rate = self.low.stride() == 1;
            if sound || (at_host_rate && self.low.method == Method::Uncoupled) {
                break (energy_j, budget_j);
            }
            self.rewind();
            if at_host_rate {
                self.low.method = Method::Uncoupled;
            }
            self.longest_stride = 1;
            self.low.change_stride(1);
            self.saved_motion.copy_from(&self.low.motion);
        };
        self.budget_j = budget_j;
        self.hold_to_budget(energy_j, ENERGY_MARGIN);
        self.peak_energy_j = self.peak_energy_j.max(self.energy_j);
        if self.struck {
            let latest_first = self.forces_n[..CHUNK].iter().rev();
            self.free_samples = latest_first.take_while(|&&force_n| force_n == 0.0).count();
        } else {
            self.free_samples += self.length;
            self.budget_j = self.budget_j.min(ENERGY_MARGIN * self.energy_j);
        }
    }

    /// Notes the energy. If it is past the margin, scales the motion back, or stops it if it is lost.
    fn hold_to_budget(&mut self, energy_j: f32, margin: f32) {
        self.energy_j = energy_j;
        if !(energy_j + self.budget_j).is_finite() {
            self.stop();
            self.overtones.save();
        } else if energy_j > margin * self.budget_j {
            self.low.motion.scale((self.budget_j / energy_j).sqrt());
            self.energy_j = self.budget_j;
        }
    }

    /// Fills the tracks, and returns the energy at the batch's end.
    fn compute(&mut self) -> f32 {
        let stride = self.low.stride();
        let mut steps = [Radiated::default(); MAX_BATCH / 2 + AHEAD];
        self.length = if stride == 1 { CHUNK } else { MAX_BATCH };
        let count = self.length / stride;
        let mut outcome = self.run(&mut steps[..count]);
        self.rise_n_per_m = outcome.mean_rise_n_per_m;
        let ahead = if stride == 1 { 0 } else { AHEAD };
        if ahead > 0 {
            outcome = self.low.look_ahead(&mut steps[count..count + ahead]);
        }
        let steps = steps[..count + ahead].iter();
        self.near
            .fill(self.level, stride, steps.clone().map(|step| step.near));
        if self.overtones.is_present() {
            self.far
                .fill(self.level, stride, steps.map(|step| step.far));
        }
        outcome.energy_j
    }

    fn add_overtones(&mut self, samples: usize) {
        if !self.overtones.is_present() {
            return;
        }
        let mixed = &mut self.mixed[..samples];
        mixed.copy_from_slice(&self.near.samples()[..samples]);
        let forces_n = self.struck.then_some(&self.forces_n[..]);
        self.overtones.add_to(
            mixed,
            Drive {
                forces_n,
                far: self.far.samples(),
                rise_n_per_m: self.rise_n_per_m,
            },
        );
    }

    fn rewind(&mut self) {
        self.overtones.rewind();
        if self.moving {
            self.low.motion.copy_from(&self.saved_motion);
            self.contact.progress = self.saved_progress;
        }
    }

    fn run(&mut self, radiated: &mut [Radiated]) -> Outcome {
        let sticks = self
            .mallet
            .as_ref()
            .filter(|_| self.struck)
            .map(|mallet| Sticks {
                contact: &mut self.contact,
                mallet,
                sample_rate_hz: self.sample_rate_hz,
                upper: self.overtones.forecast(radiated.len()),
                forces_n: &mut self.forces_n,
            });
        self.low.run(sticks, radiated)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Some processors take a hundred times as long over such a number.
    #[test]
    fn nothing_stays_denormal_while_a_soft_hit_dies() {
        let mut drum = crate::physical::Document::default().blueprint();
        drum.cavity.loss_per_second = 400.0;
        drum.resonant.loss0_per_second = 400.0;
        let mut mechanics = Mechanics::new(Level::new(), drum.sample_rate_hz);
        mechanics.retune(&drum, &Tables::of(&drum));
        mechanics.strike(0.02, 0);
        let mut denormal_chunks = 0;
        while mechanics.is_moving() {
            mechanics.next_batch();
            let Motion { heads, air, .. } = &mechanics.low.motion;
            let swings = heads.iter().flatten().chain([air]);
            let mut values = swings.flat_map(|swing| [swing.position.0, swing.step.0].concat());
            denormal_chunks += usize::from(values.any(f32::is_subnormal));
        }
        assert_eq!(denormal_chunks, 0);
    }
}
