//! What happens to a voice after it has been struck: level, pan, fades and the hi-hat pedal.
//!
//! Each voice has a strip of its own that runs on the voice's clock. So a hit starts with its gains
//! settled, an old kit's tails keep their level, and nothing runs while nothing sounds.

use super::loudness::Loudness;
use crate::parts::TIME_CONSTANTS_PER_T60;
use crate::parts::envelope::smooth_step;
use crate::parts::ramp::Ramp;

/// How long level, pan, master and the pedal take to reach a new value.
const GLIDE_SECONDS: f64 = 0.01;

/// The time in which a fully closed pedal takes 60 dB off a ringing hat.
const CLOSED_PEDAL_T60_SECONDS: f64 = 0.06;

/// A hat that the pedal has damped by 100 dB has ended.
const DAMPED_TO_SILENCE: f32 = 1e-5;

/// Why a voice is being faded, which sets how fast.
#[derive(Clone, Copy)]
pub(super) enum Fade {
    /// Under a new hit on the same drum, which masks it and must not be added to.
    Cut,
    /// In the open: choked, grabbed or stolen.
    Choke,
}

impl Fade {
    fn seconds(self) -> f64 {
        match self {
            Self::Cut => 0.003,
            Self::Choke => 0.008,
        }
    }
}

/// A pad's left and right gains, and the master's, as amplitudes.
#[derive(Clone, Copy, Default)]
pub(super) struct Gains {
    pub pad: [f32; 2],
    pub master: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Strip {
    sample_rate_hz: f64,
    /// The pad's gains as last seen. They stay when the pad goes.
    pad_gains: [f32; 2],
    note_gain: f32,
    gains: [Ramp; 2],
    /// From 1 down to 0, once the voice is on its way out.
    fade: Option<Ramp>,
    damper: Option<Damper>,
    loudness: Loudness,
}

/// The two cymbals of a hi-hat, pressed together.
#[derive(Clone, Copy)]
struct Damper {
    /// The pedal's least closure since the hit. Only closing from there takes more away.
    widest: f32,
    loss_per_sample: Ramp,
    gain: f32,
}

impl Strip {
    /// The strip of a voice that starts from rest.
    pub fn new(
        sample_rate_hz: f64,
        gains: Gains,
        note_gain: f32,
        pedal_closure: Option<f32>,
    ) -> Self {
        Self {
            sample_rate_hz,
            pad_gains: gains.pad,
            note_gain,
            gains: gains
                .pad
                .map(|side| Ramp::settled(side * note_gain * gains.master)),
            fade: None,
            damper: pedal_closure.map(|widest| Damper {
                widest,
                loss_per_sample: Ramp::default(),
                gain: 1.0,
            }),
            loudness: Loudness::new(sample_rate_hz),
        }
    }

    /// Takes over from the strip of a voice that is still ringing, without a step in its gain.
    pub fn continuing(self, earlier: &Self) -> Self {
        Self {
            gains: earlier.gains,
            ..self
        }
    }

    /// Whether `next` could take over with no change of level but the faders' own.
    pub fn can_pass_to(&self, next: &Self) -> bool {
        self.note_gain == next.note_gain && self.damper.is_none_or(|damper| damper.gain == 1.0)
    }

    /// Whether the faders stand where they do for `other`.
    pub fn has_gains_of(&self, other: &Self) -> bool {
        self.gains.map(|ramp| ramp.value()) == other.gains.map(|ramp| ramp.value())
    }

    /// Follows the controls. A voice that has lost its pad is given no `pad_gains`.
    pub fn follow(&mut self, pad_gains: Option<[f32; 2]>, master: f32, pedal_closure: f32) {
        let glide = (GLIDE_SECONDS * self.sample_rate_hz) as u32;
        self.pad_gains = pad_gains.unwrap_or(self.pad_gains);
        for (ramp, side) in self.gains.iter_mut().zip(self.pad_gains) {
            ramp.glide_to(side * self.note_gain * master, glide);
        }
        if let Some(damper) = &mut self.damper {
            damper.widest = damper.widest.min(pedal_closure);
            // The cymbals barely touch until the pedal is nearly down, hence the high power.
            let pressure = pedal_closure.powi(4) - damper.widest.powi(4);
            let full_loss =
                TIME_CONSTANTS_PER_T60 / (CLOSED_PEDAL_T60_SECONDS * self.sample_rate_hz);
            damper
                .loss_per_sample
                .glide_to(pressure * full_loss as f32, glide);
        }
    }

    pub fn start_fade(&mut self, fade: Fade) {
        let samples = (fade.seconds() * self.sample_rate_hz) as u32;
        self.fade
            .get_or_insert(Ramp::settled(1.0))
            .glide_to(0.0, samples);
    }

    pub fn is_fading(&self) -> bool {
        self.fade.is_some()
    }

    /// Whether nothing more can come through.
    pub fn is_shut(&self) -> bool {
        self.fade.is_some_and(|fade| fade.is_settled())
            || self.damper.is_some_and(|damper| damper.gain == 0.0)
    }

    /// How much would be lost by stopping the voice now. The pad's level is left out, so that
    /// mixing, muting and soloing never change which voices play.
    pub fn loudness(&self) -> f32 {
        self.loudness.recent_peak() * self.fade.map_or(1.0, |fade| fade.value())
    }

    /// Adds the voice's next samples to a bus, and returns their peak there.
    pub fn mix(&mut self, samples: &mut [f32], left: &mut [f32], right: &mut [f32]) -> f32 {
        self.shape(samples);
        let peak = self.loudness.track(samples);
        let mut loudest_gain = 0.0_f32;
        for (ramp, side) in self.gains.iter_mut().zip([left, right]) {
            let gain = ramp.value();
            let pairs = side.iter_mut().zip(&*samples);
            if ramp.is_settled() {
                pairs.for_each(|(out, sample)| *out += sample * gain);
            } else {
                pairs.for_each(|(out, sample)| *out += sample * ramp.next());
            }
            loudest_gain = loudest_gain.max(gain);
        }
        peak * loudest_gain
    }

    /// Applies the fade and the pedal.
    fn shape(&mut self, samples: &mut [f32]) {
        if let Some(fade) = &mut self.fade {
            for sample in &mut *samples {
                *sample *= smooth_step(fade.next());
            }
        }
        let Some(damper) = &mut self.damper else {
            return;
        };
        if damper.loss_per_sample.is_settled() && damper.loss_per_sample.value() == 0.0 {
            samples.iter_mut().for_each(|sample| *sample *= damper.gain);
            return;
        }
        for sample in samples {
            *sample *= damper.gain;
            let gain = damper.gain * (1.0 - damper.loss_per_sample.next());
            damper.gain = if gain < DAMPED_TO_SILENCE { 0.0 } else { gain };
        }
    }
}
