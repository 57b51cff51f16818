//! A lasting drum: the body, the attack layer and the microphone.

use fearless_simd::{Level, dispatch};

use super::body::Body;
use crate::hit::Hit;
use crate::physical::attack::AttackLayer;
use crate::physical::drum::{Drum, Setting};
use crate::physical::noise::Noise;
use crate::physical::pickup::{Microphone, Release};

/// The attack layer and the filters stop this far below a hit's peak: −100 dB.
const SILENT: f64 = 1e-5;
/// A filter's memory is zeroed this far below that.
const FLUSHED: f64 = 1e-10;

/// One slot of the engine's pool. It can play any [`Drum`] that was built for its rate, and keeps
/// no reference to it. Only [`Self::new`] allocates, and the samples do not depend on how the calls
/// to [`Self::render`] are split.
#[derive(Debug)]
pub struct PhysicalVoice {
    level: Level,
    body: Box<Body>,
    attack: AttackLayer,
    microphone: Microphone,
    release: Release,
    /// What the coefficients were last set from, if they follow from that alone.
    setting: Option<Setting>,
    /// The samples of the body's chunk that have been heard.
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
            body: Box::new(Body::new(level, sample_rate_hz)),
            attack: AttackLayer::silent(),
            microphone: Microphone::default(),
            release: Release::new(sample_rate_hz),
            setting: None,
            heard: 0,
            hissing: false,
            undrawn: 0,
            peak: 0.0,
            sounding: false,
        }
    }

    /// Strikes from the next sample on. A drum that still moves is struck as it is; if its knobs
    /// have changed, each mode keeps its energy under the new ones.
    pub fn strike(&mut self, drum: &mut Drum, hit: &Hit<'_>) {
        self.body.interrupt(std::mem::take(&mut self.heard));
        let setting = drum.setting_for(hit);
        if self.setting != Some(setting) {
            drum.prepare(&setting);
            self.body.retune(&drum.document, &drum.tables);
            self.attack.tune(&drum.document);
            self.microphone.tune(&drum.document);
            self.setting = (!self.body.is_held()).then_some(setting);
        }
        if !self.sounding {
            (self.attack.noise, self.undrawn) = (Noise::new(), hit.seed);
        }
        self.hissing = self.attack.is_present();
        if self.hissing {
            self.attack.noise.skip(std::mem::take(&mut self.undrawn));
        }
        self.body.strike(
            if hit.velocity > 0.0 {
                hit.velocity.min(1.0)
            } else {
                0.0
            },
            hit.seed,
        );
        (self.release.age_samples, self.peak, self.sounding) = (0, 0.0, true);
    }

    /// Overwrites `out` with the next samples.
    pub fn render(&mut self, mut out: &mut [f32]) {
        while self.sounding && !out.is_empty() {
            let ready = self.body.chunk().radiated.len() - self.heard;
            if ready == 0 {
                self.next_chunk();
                continue;
            }
            let (now, later) =
                out.split_at_mut(ready.min(out.len()).min(self.release.samples_left()));
            dispatch!(self.level, _simd => self.listen(now));
            self.release.fade(now);
            self.heard += now.len();
            if self.release.samples_left() == 0 {
                self.reset();
            }
            out = later;
        }
        out.fill(0.0);
    }

    /// False once every sample until the next hit is zero.
    pub fn is_sounding(&self) -> bool {
        self.sounding
    }

    /// Silences the voice at once. It keeps its coefficients, which a later hit may reuse.
    pub fn reset(&mut self) {
        self.body.stop();
        self.attack.flush(f64::INFINITY);
        self.microphone.flush(f64::INFINITY);
        (self.heard, self.sounding) = (0, false);
    }

    fn next_chunk(&mut self) {
        let (hiss, ring) = (self.attack.residue(), self.microphone.residue());
        self.peak = self.peak.max(hiss).max(ring);
        let floor = SILENT * self.peak;
        self.attack.flush(FLUSHED * floor);
        self.microphone.flush(FLUSHED * floor);
        if self.hissing && hiss <= floor && !self.body.is_struck() {
            self.hissing = false;
            self.attack.flush(f64::INFINITY);
        }
        if self.hissing || self.body.is_moving() || ring > floor {
            self.body.next_chunk();
            self.heard = 0;
        } else {
            self.reset();
        }
    }

    #[inline(always)]
    fn listen(&mut self, out: &mut [f32]) {
        let chunk = self.body.chunk();
        let radiated = out.iter_mut().zip(&chunk.radiated[self.heard..]);
        let mut microphone = self.microphone;
        if self.hissing {
            let mut attack = self.attack;
            for ((out, &radiated), &force_n) in radiated.zip(&chunk.forces_n[self.heard..]) {
                *out =
                    microphone.next(f64::from(radiated) + attack.next(f64::from(force_n))) as f32;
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
