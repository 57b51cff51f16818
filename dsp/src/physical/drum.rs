//! A base document made ready for hits, each with its own knob values.

use std::sync::atomic::{AtomicU64, Ordering};

use super::document::Document;
use super::knobs;
use super::tables::Tables;
use crate::hit::{Hit, check_sample_rate};
use crate::json;
use crate::knob::KnobValues;

/// The furthest that a key moves a drum from its own pitch.
const MAX_SEMITONES: f64 = 60.0;

/// Everything that a voice's coefficients depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    drum: u64,
    knobs: KnobValues,
    semitones: f64,
}

/// A physical pad's drum. Building one allocates, so it is done off the audio thread, and fixes
/// the quality and the rate. Every other knob is applied at the hit, in the space held here.
#[derive(Debug)]
pub struct Drum {
    base: Document,
    sample_rate_hz: f64,
    /// What `document` and `tables` hold now.
    setting: Setting,
    pub(super) document: Document,
    pub(super) tables: Tables,
}

impl Drum {
    /// Validates `base`, and prepares it for voices that run at `sample_rate_hz`.
    pub fn new(
        base: &Document,
        knobs: &KnobValues,
        sample_rate_hz: f64,
    ) -> Result<Self, json::Error> {
        static DRUMS_BUILT: AtomicU64 = AtomicU64::new(0);
        base.validate()?;
        check_sample_rate(sample_rate_hz)?;
        let mut document = knobs::resolve(base, knobs);
        document.set_playing_rate(sample_rate_hz);
        Ok(Self {
            base: base.clone(),
            sample_rate_hz,
            setting: Setting {
                drum: DRUMS_BUILT.fetch_add(1, Ordering::Relaxed),
                knobs: *knobs,
                semitones: 0.0,
            },
            tables: Tables::of_valid(&document),
            document,
        })
    }

    pub(super) fn setting_for(&self, hit: &Hit<'_>) -> Setting {
        Setting {
            drum: self.setting.drum,
            knobs: knobs::with_quality_of(*hit.knobs, &self.setting.knobs),
            semitones: if (hit.semitones + hit.pitch_semitones).is_nan() {
                0.0
            } else {
                (hit.semitones + hit.pitch_semitones).clamp(-MAX_SEMITONES, MAX_SEMITONES)
            },
        }
    }

    /// Brings the document and the tables to a setting, without allocating.
    pub(super) fn prepare(&mut self, setting: &Setting) {
        if self.setting == *setting {
            return;
        }
        self.setting = *setting;
        self.document.copy_from(&self.base);
        knobs::apply(&mut self.document, &setting.knobs);
        transpose(&mut self.document, (setting.semitones / 12.0).exp2());
        self.document.set_playing_rate(self.sample_rate_hz);
        self.tables.rebuild(&self.document);
    }
}

/// Scales every stiffness, the air's included, so that all partials move together and stay in tune.
fn transpose(document: &mut Document, ratio: f64) {
    for head in [&mut document.batter, &mut document.resonant] {
        head.retune(head.tension_n_per_m * ratio * ratio);
        head.bending_stiffness_n_m *= ratio * ratio;
    }
    document.cavity.sound_speed_m_per_s *= ratio;
    let nonlinearity = &mut document.nonlinearity;
    nonlinearity.coupling.pump_max_frequency_hz *= ratio;
    // At the same energy strain falls as tension rises, so this keeps the bend the same on every key.
    let stiffening = ratio.powi(4);
    nonlinearity.batter_tension_coefficient_n_per_m3 *= stiffening;
    nonlinearity.resonant_tension_coefficient_n_per_m3 *= stiffening;
    nonlinearity.coupling.coefficient_n_per_m *= stiffening;
}
