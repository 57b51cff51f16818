//! The exact integrator: `f64`, with every diagnostic. It is the reference for tests and analysis.

mod diagnostics;
mod midpoint;
mod propagator;
mod response;
mod system;

pub use diagnostics::{Diagnostics, HeadDiagnostics};
pub use midpoint::MAX_SOLVES;
pub use response::{FrequencyResponse, HeadResponse};

use fearless_simd::Level;

use self::midpoint::Midpoint;
use self::propagator::Propagator;
use self::system::{ModeState, State, System};
use super::attack::AttackLayer;
use super::blueprint::{Blueprint, Side};
use super::contact::{Contact, Mallet};
use super::document::Document;
use super::overtones::{Drive, Overtones};
use super::pickup::{Microphone, Release};
use super::playable;
use super::stick::{ContactMetrics, Surface};
use super::tables::Tables;
use super::tension::Berger;
use crate::json;
use crate::parts::chunk::CHUNK;

/// An attack envelope above this keeps the drum active.
const ACTIVE_ENVELOPE_N: f64 = 1e-6;
/// Far below anything measurable, and far above the denormals, which are slow.
const NEGLIGIBLE: f64 = 1e-100;

/// A strike's velocity was not a number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the velocity {0} is outside the allowed range, 0 to 1")]
pub struct InvalidVelocity(pub f64);

#[derive(Debug)]
enum Scheme {
    /// The modes are independent and linear, so each step is their analytic solution.
    Propagation(Vec<Propagator>),
    Midpoint(Box<Midpoint>),
}

/// A drum that is integrated in `f64` by the implicit midpoint rule with discrete gradients. With
/// no losses it conserves energy, and with losses it never gains any.
///
/// ```
/// use batterhead_dsp::physical::{Document, ExactDrum};
///
/// let mut drum = ExactDrum::new(&Document::default())?;
/// drum.strike(1.0)?;
/// let samples: Vec<_> = (0..4800).map(|_| drum.tick()).collect();
/// // The stick has left after 5.5 ms, and from then on the drum only loses energy.
/// assert_eq!(drum.pulse_samples(), 264);
/// assert!(samples[264..].is_sorted_by(|a, b| a.total_energy_j() >= b.total_energy_j()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct ExactDrum {
    system: System,
    scheme: Scheme,
    state: State,
    mallet: Mallet,
    contact: Contact,
    overtones: Overtones,
    attack: AttackLayer,
    microphone: Microphone,
    release: Release,
    pulse_samples: usize,
    diverged_steps: u64,
    energy_j: f64,
}

impl ExactDrum {
    /// The whole drum, at rest, at the document's rate.
    pub fn new(document: &Document) -> Result<Self, json::Error> {
        Ok(Self::from_tables(
            document.blueprint(),
            Tables::new(document)?,
        ))
    }

    /// The whole drum at another rate. Whatever would alias there is left out.
    pub fn at_rate(document: &Document, sample_rate_hz: f64) -> Result<Self, json::Error> {
        document.validate()?;
        crate::hit::check_sample_rate(sample_rate_hz)?;
        let mut drum = document.blueprint();
        playable::set_rate(&mut drum, sample_rate_hz);
        let tables = Tables::of(&drum);
        Ok(Self::from_tables(drum, tables))
    }

    /// The single-head reference: the linear batter head alone, with no air and no attack layer.
    ///
    /// ```
    /// use batterhead_dsp::physical::{Document, ExactDrum, Side};
    ///
    /// let head = ExactDrum::single_head(&Document::default())?;
    /// assert_eq!(head.tables().modes(Side::Batter)[0].frequency_hz().round(), 150.0);
    /// assert!(head.tables().modes(Side::Resonant).is_empty());
    /// # Ok::<(), batterhead_dsp::json::Error>(())
    /// ```
    pub fn single_head(document: &Document) -> Result<Self, json::Error> {
        let mut tables = Tables::new(document)?;
        tables.heads[Side::Resonant as usize].clear();
        tables.air.clear();
        tables.coupling.clear();
        let mut drum = document.blueprint();
        drum.resonant.enabled = false;
        drum.cavity.enabled = false;
        drum.nonlinearity.enabled = false;
        drum.attack.enabled = false;
        drum.additions = None;
        Ok(Self::from_tables(drum, tables))
    }

    pub(super) fn from_tables(drum: Blueprint, tables: Tables) -> Self {
        let rate_hz = drum.sample_rate_hz;
        let scheme = if drum.nonlinearity.enabled || drum.air_couples() {
            Scheme::Midpoint(Box::new(Midpoint::new(&tables)))
        } else {
            let batter = tables.modes(Side::Batter).iter();
            Scheme::Propagation(batter.map(|mode| Propagator::new(mode, rate_hz)).collect())
        };
        let mut overtones = Overtones::new(Level::new());
        overtones.tune(&drum, &tables);
        let (mut attack, mut microphone) = (AttackLayer::silent(), Microphone::default());
        attack.tune(&drum);
        microphone.tune(&drum);
        Self {
            scheme,
            state: State {
                heads: Side::BOTH.map(|side| vec![ModeState::default(); tables.modes(side).len()]),
                air: Default::default(),
            },
            mallet: Mallet::new(
                &drum,
                tables.inverse_head_mass_per_kg(),
                overtones.compliance_m_per_n(),
            ),
            overtones,
            contact: Contact::new(rate_hz),
            attack,
            microphone,
            release: Release::new(rate_hz),
            pulse_samples: 0,
            diverged_steps: 0,
            energy_j: 0.0,
            system: System {
                tension: Side::BOTH.map(|side| Berger::new(&drum, side)),
                drum,
                tables,
            },
        }
    }

    /// Strikes from the next sample on, on top of any motion.
    pub fn strike(&mut self, velocity: f64) -> Result<(), InvalidVelocity> {
        if !(0.0..=1.0).contains(&velocity) {
            return Err(InvalidVelocity(velocity));
        }
        self.overtones.strike(velocity, self.pulse_samples as u64);
        let head = self.under_the_stick();
        self.pulse_samples = self.contact.strike(&self.mallet, velocity, head);
        self.release.age_samples = 0;
        Ok(())
    }

    /// Advances one sample.
    pub fn tick(&mut self) -> Diagnostics {
        let force_n = if self.contact.is_pending() {
            let head = self.under_the_stick();
            self.contact.next_force_n(&self.mallet, head)
        } else {
            0.0
        };
        let before = Side::BOTH.map(|side| self.system.volume_velocity(&self.state, side));
        let swept_before = self.system.swept_velocity(&self.state);
        let mut solves = 0;
        match &mut self.scheme {
            Scheme::Propagation(propagators) => {
                let batter = &mut self.state.heads[Side::Batter as usize];
                batter
                    .iter_mut()
                    .zip(propagators)
                    .for_each(|(mode, step)| step.advance(mode, force_n));
            }
            Scheme::Midpoint(midpoint) => {
                let outcome = midpoint.advance(&self.system, &mut self.state, force_n);
                solves = outcome.solves;
                self.diverged_steps += u64::from(outcome.diverged);
            }
        }
        for mode in self.state.heads.iter_mut().flatten() {
            if mode.displacement_m.abs().max(mode.velocity_m_per_s.abs()) < NEGLIGIBLE {
                *mode = ModeState::default();
            }
        }
        let mut out = self.system.diagnose(&self.state, before);
        out.contact_force_n = force_n;
        out.nonlinear_solves = solves;
        if self.overtones.is_present() {
            let far = (self.system.swept_velocity(&self.state) - swept_before)
                * self.system.drum.sample_rate_hz;
            let mut added = [0.0];
            let drive = Drive {
                forces_n: Some(&[force_n as f32]),
                far: &[far as f32],
                rise_n_per_m: out.batter.tension_increase_n_per_m as f32,
            };
            self.overtones.add_to(&mut added, drive);
            if !self.contact.is_pending() && self.release.age_samples.is_multiple_of(CHUNK) {
                self.overtones.drop_quiet();
            }
            out.added_raw = added[0].into();
        }
        if self.attack.is_present() {
            out.attack_raw = self.attack.next(force_n, out.raw());
            self.attack.flush(NEGLIGIBLE);
        }
        out.audio = self.release.next_gain() * self.microphone.next(out.raw());
        self.energy_j = out.total_energy_j();
        out
    }

    /// Writes the next samples of the audio.
    pub fn render(&mut self, out: &mut [f32]) {
        out.fill_with(|| self.tick().audio as f32);
    }

    /// Whether a stick is acting, or the energy or the attack layer is above its threshold. Always
    /// false [`RELEASE_BOUND_SECONDS`](super::RELEASE_BOUND_SECONDS) after the last strike.
    pub fn is_active(&self) -> bool {
        let heads = Side::BOTH.map(|side| side.head(&self.system.drum));
        let moving = heads
            .iter()
            .any(|head| head.enabled && self.energy_j > head.inactive_energy_threshold_j);
        let hissing = self.attack.envelope() > ACTIVE_ENVELOPE_N;
        self.release.samples_left() > 0
            && (self.contact.is_pending() || moving || hissing || self.overtones.is_ringing())
    }

    /// The response at a frequency above 0 and below half the sample rate, linearised at rest.
    ///
    /// ```
    /// use batterhead_dsp::physical::{Document, ExactDrum};
    ///
    /// let drum = ExactDrum::new(&Document::default())?;
    /// let level = |hz| drum.frequency_response(hz).map(|response| response.batter.raw.norm());
    /// assert!(level(155.0)? > 10.0 * level(60.0)?);
    /// # Ok::<(), batterhead_dsp::json::Error>(())
    /// ```
    pub fn frequency_response(&self, frequency_hz: f64) -> Result<FrequencyResponse, json::Error> {
        self.system.frequency_response(frequency_hz)
    }

    /// The drum's modes and coupling table.
    pub fn tables(&self) -> &Tables {
        &self.system.tables
    }

    /// The number of samples that the latest strike acts for.
    pub fn pulse_samples(&self) -> usize {
        self.pulse_samples
    }

    /// The latest Hertzian stroke that has ended; all zero until one has.
    pub fn last_contact(&self) -> ContactMetrics {
        self.contact.progress.last_metrics
    }

    /// The number of samples in which the mode coupling was too stiff to solve, and was left out.
    pub fn diverged_steps(&self) -> u64 {
        self.diverged_steps
    }

    fn under_the_stick(&mut self) -> Surface {
        let upper = self.overtones.forecast(1).point();
        let mut surface = Surface {
            upper,
            ..Surface::default()
        };
        for (mode, state) in self.system.modes_with(&self.state, Side::Batter) {
            surface.displacement_m += mode.strike_weight * state.displacement_m;
            surface.velocity_m_per_s += mode.strike_weight * state.velocity_m_per_s;
        }
        surface
    }
}
