//! A lasting drum: the mechanics, the attack layer and the microphone.

use fearless_simd::{Level, dispatch};

use super::crowd::{Crowd, Entry};
use super::mechanics::Mechanics;
use crate::hit::Hit;
use crate::physical::attack::AttackLayer;
use crate::physical::blueprint::limits;
use crate::physical::contact::head_share;
use crate::physical::drum::{Drum, Setting};
use crate::physical::noise::Noise;
use crate::physical::pickup::{Microphone, Release};

/// The attack layer and the filters stop this far below a hit's peak: −100 dB.
const SILENT: f64 = 1e-5;
/// A filter's memory is zeroed this far below that.
const FLUSHED: f64 = 1e-10;
/// The time constant of a bridge: no sharper than a stick's own attack, and over before its peak.
const BRIDGE_SECONDS: f64 = 0.0004;
/// A bridge ends at −160 dB.
const BRIDGE_FLOOR: f32 = 1e-8;

/// One slot of the engine's pool. It can play any [`Drum`] that was built for its rate, and keeps
/// no reference to it. Only [`Self::new`] allocates, and the samples do not depend on how the calls
/// to [`Self::render`] are split.
#[derive(Debug)]
pub struct PhysicalVoice {
    level: Level,
    sample_rate_hz: f64,
    mechanics: Box<Mechanics>,
    attack: AttackLayer,
    microphone: Microphone,
    release: Release,
    crowd: Crowd,
    /// The drum's latest sample, and what is added to the next ones where its motion was cut.
    last_sample: f32,
    bridge: f32,
    bridge_retention: f32,
    /// What the coefficients were last set from, if they follow from that alone.
    setting: Option<Setting>,
    /// The samples of the mechanics' batch that have been heard.
    heard: usize,
    hissing: bool,
    /// The noise that the attack layer did not draw while it was silent.
    undrawn: u64,
    /// The loudest that the raw signal has been seen since the last hit.
    peak: f64,
    sounding: bool,
}

impl PhysicalVoice {
    /// A silent voice, on the best vector instructions that the processor has.
    pub fn new(sample_rate_hz: f64) -> Self {
        Self::with_level(Level::new(), sample_rate_hz)
    }

    /// A silent voice on a chosen instruction set, for tests and benchmarks.
    pub fn with_level(level: Level, sample_rate_hz: f64) -> Self {
        Self {
            level,
            sample_rate_hz,
            mechanics: Box::new(Mechanics::new(level, sample_rate_hz)),
            attack: AttackLayer::silent(),
            microphone: Microphone::default(),
            release: Release::new(sample_rate_hz),
            crowd: Crowd::default(),
            last_sample: 0.0,
            bridge: 0.0,
            bridge_retention: (-1.0 / (BRIDGE_SECONDS * sample_rate_hz)).exp() as f32,
            setting: None,
            heard: 0,
            hissing: false,
            undrawn: 0,
            peak: 0.0,
            sounding: false,
        }
    }

    /// Strikes from the next sample on. A drum that still moves is struck as it is; if its knobs
    /// have changed, each mode keeps its energy under the new ones, as long as the ring gets no
    /// louder. Strokes never pile up to much more than the strongest of them.
    pub fn strike(&mut self, drum: &mut Drum, hit: &Hit<'_>) {
        let velocity = limits::held(hit.velocity, limits::SHARE);
        let setting = drum.setting_for(hit);
        self.mechanics.interrupt(std::mem::take(&mut self.heard));
        let entry = self.crowd.admit(
            velocity,
            velocity * head_share(setting.rim01()),
            self.release.age_samples as f64 / self.sample_rate_hz,
            self.mechanics.head(self.setting != Some(setting)),
        );
        let knocked = setting.rim01() > 0.0;
        match entry {
            Entry::Joins { kept } => self.give_way(kept, knocked),
            Entry::Replaces => self.give_way(0.0, knocked),
            Entry::Masked if !knocked => return,
            Entry::Masked => {
                drum.prepare(&setting);
                self.setting = None;
                return self.mechanics.knock(&drum.blueprint, velocity);
            }
        }
        if self.setting != Some(setting) {
            drum.prepare(&setting);
            self.mechanics.retune(&drum.blueprint, &drum.tables);
            self.attack.tune(&drum.blueprint);
            self.microphone.tune(&drum.blueprint);
            self.setting = (!self.mechanics.is_held()).then_some(setting);
        }
        if !self.sounding {
            (self.attack.noise, self.undrawn) = (Noise::new(), hit.seed);
        }
        self.hissing = self.attack.is_present();
        if self.hissing {
            self.attack.noise.skip(std::mem::take(&mut self.undrawn));
        }
        self.mechanics.strike(velocity, hit.seed);
        (self.release.age_samples, self.peak, self.sounding) = (0, 0.0, true);
    }

    /// Keeps a share of the motion, and bridges the step that this leaves in the sound. The hoop
    /// rings on unless it is `knocked` anew.
    fn give_way(&mut self, kept: f64, knocked: bool) {
        if kept < 1.0 {
            self.mechanics.damp(kept as f32, knocked);
            self.attack.damp(kept);
            self.microphone.damp(kept);
            // The steps of a burst must not add up.
            let step = (1.0 - kept as f32) * self.last_sample;
            let most = step.abs().max(self.bridge.abs());
            self.bridge = (self.bridge + step).min(most).max(-most);
            self.last_sample *= kept as f32;
        }
    }

    /// Overwrites `out` with the next samples.
    pub fn render(&mut self, out: &mut [f32]) {
        self.render_drum(out);
        self.last_sample = out.last().copied().unwrap_or(self.last_sample);
        for sample in out {
            if self.bridge == 0.0 {
                break;
            }
            *sample += self.bridge;
            self.bridge *= f32::from(self.bridge.abs() > BRIDGE_FLOOR) * self.bridge_retention;
        }
    }

    fn render_drum(&mut self, mut out: &mut [f32]) {
        while self.sounding && !out.is_empty() {
            let ready = self.mechanics.batch().radiated.len() - self.heard;
            if ready == 0 {
                self.next_batch();
                continue;
            }
            let (now, later) =
                out.split_at_mut(ready.min(out.len()).min(self.release.samples_left()));
            dispatch!(self.level, _simd => self.listen(now));
            self.release.fade(now);
            self.heard += now.len();
            if self.release.samples_left() == 0 {
                self.stop();
            }
            out = later;
        }
        out.fill(0.0);
    }

    /// False once every sample until the next hit is zero.
    pub fn is_sounding(&self) -> bool {
        self.sounding || self.bridge != 0.0
    }

    /// Silences the voice at once. It keeps its coefficients, which a later hit may reuse.
    pub fn reset(&mut self) {
        self.stop();
        self.bridge = 0.0;
    }

    fn stop(&mut self) {
        self.mechanics.stop();
        self.attack.flush(f64::INFINITY);
        self.microphone.flush(f64::INFINITY);
        (self.crowd, self.heard, self.sounding) = (Crowd::default(), 0, false);
    }

    fn next_batch(&mut self) {
        let (hiss, ring) = (self.attack.residue(), self.microphone.residue());
        self.peak = self.peak.max(hiss).max(ring);
        let floor = SILENT * self.peak;
        self.attack.flush(FLUSHED * floor);
        self.microphone.flush(FLUSHED * floor);
        if self.hissing && hiss <= floor && !self.mechanics.is_struck() {
            self.hissing = false;
            self.attack.flush(f64::INFINITY);
        }
        if self.hissing || self.mechanics.is_moving() || ring > floor {
            self.mechanics.next_batch();
            self.heard = 0;
        } else {
            self.stop();
        }
    }

    #[inline(always)]
    fn listen(&mut self, out: &mut [f32]) {
        let batch = self.mechanics.batch();
        let radiated = out.iter_mut().zip(&batch.radiated[self.heard..]);
        let mut microphone = self.microphone;
        if self.hissing {
            let mut attack = self.attack;
            for ((out, &radiated), &force_n) in radiated.zip(&batch.forces_n[self.heard..]) {
                let radiated = f64::from(radiated);
                *out = microphone.next(radiated + attack.next(force_n.into(), radiated)) as f32;
            }
            self.attack = attack;
        } else {
            self.undrawn = self.undrawn.wrapping_add(radiated.len() as u64);
            for (out, &radiated) in radiated {
                *out = microphone.next(f64::from(radiated)) as f32;
            }
        }
        self.microphone = microphone;
    }
}
