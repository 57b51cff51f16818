//! What happens to one voice between its hit and its channel: its note's level, and whatever damps
//! it: the hi-hat's pedal, a hand, a key that comes up, or a choke.

use super::loudness::Loudness;
use crate::parts::TIME_CONSTANTS_PER_T60;
use crate::parts::envelope::smooth_step;
use crate::parts::ramp::Ramp;
use crate::voice::{Felt, Player, Touch};

/// How long a fader, the pedal or the wheel takes to reach a new value.
pub(super) const GLIDE_SECONDS: f64 = 0.01;

/// How long a voice takes to fade in the open: choked, grabbed or stolen.
const CHOKE_SECONDS: f64 = 0.008;

/// The time in which a fully closed pedal takes 60 dB off a ringing hat.
const CLOSED_PEDAL_T60_SECONDS: f64 = 0.06;

/// A voice that has been damped by 100 dB has ended.
const DAMPED_TO_SILENCE: f32 = 1e-5;

/// A hand that a model feels ends its ring too, in case the model would not, but more slowly.
const GRABBED_T60_SECONDS: f64 = 1.0;

/// How a note of a hi-hat follows the pedal.
#[derive(Clone, Copy)]
pub(super) enum Pedal {
    /// An open note.
    Open {
        /// The pedal's closure at the hit, and its least since.
        at_hit: f32,
        widest: f32,
        /// How much shorter it is with the pedal closed than open.
        octaves: f32,
    },
    /// A closed note, which rings on if the foot comes up from where it was.
    Closed { at_hit: f32 },
}

/// How much longer that makes it, from closed to open: about thirty times.
const OPENING_OCTAVES: f32 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Strip {
    sample_rate_hz: f64,
    note_gain: f32,
    /// From 1 down to 0, once the voice is choked.
    fade: Option<Ramp>,
    pedal: Option<Pedal>,
    /// The shares of each sample that the pedal takes, and a hand or a release.
    pedal_loss: Ramp,
    damping_loss: Ramp,
    /// What those have left.
    damped: f32,
    loudness: Loudness,
}

impl Strip {
    pub fn new(sample_rate_hz: f64, note_gain: f32, pedal: Option<Pedal>) -> Self {
        Self {
            sample_rate_hz,
            note_gain,
            fade: None,
            pedal,
            pedal_loss: Ramp::default(),
            damping_loss: Ramp::default(),
            damped: 1.0,
            loudness: Loudness::new(sample_rate_hz),
        }
    }

    /// Whether `next` could take over with no step in level.
    pub fn can_pass_to(&self, next: &Self) -> bool {
        self.note_gain == next.note_gain && self.damped == 1.0
    }

    pub fn follow_pedal(&mut self, closure: f32, player: &mut Player) {
        match &mut self.pedal {
            None => {}
            Some(Pedal::Closed { at_hit }) => {
                let octaves = OPENING_OCTAVES * (*at_hit - closure).max(0.0);
                player.touch(Touch::Pedal { octaves });
            }
            Some(Pedal::Open {
                at_hit,
                widest,
                octaves,
            }) => {
                *widest = widest.min(closure);
                let octaves = *octaves * (*at_hit - closure);
                if player.touch(Touch::Pedal { octaves }) == Felt::Not {
                    // The cymbals barely touch until the pedal is nearly down, hence the high power.
                    let pressure = closure.powi(4) - widest.powi(4);
                    let loss = pressure * self.loss_for(CLOSED_PEDAL_T60_SECONDS);
                    self.pedal_loss.glide_to(loss, self.samples(GLIDE_SECONDS));
                }
            }
        }
    }

    pub fn grab(&mut self, player: &mut Player) {
        match player.touch(Touch::Hand) {
            Felt::Within => self.damp(GRABBED_T60_SECONDS),
            Felt::Not => self.choke(),
        }
    }

    /// Takes 60 dB off in this time, from now on, unless it is being damped faster already.
    pub fn damp(&mut self, t60_seconds: f64) {
        let loss = self.loss_for(t60_seconds).max(self.damping_loss.target());
        let easing = self.samples(GLIDE_SECONDS.min(t60_seconds / 2.0));
        self.damping_loss.glide_to(loss, easing);
    }

    pub fn is_damped(&self) -> bool {
        self.damping_loss.target() > 0.0
    }

    pub fn choke(&mut self) {
        let samples = self.samples(CHOKE_SECONDS);
        (self.fade.get_or_insert(Ramp::settled(1.0))).glide_to(0.0, samples);
    }

    pub fn is_choked(&self) -> bool {
        self.fade.is_some()
    }

    /// Whether nothing more can come through.
    pub fn is_shut(&self) -> bool {
        self.fade.is_some_and(|fade| fade.is_settled()) || self.damped == 0.0
    }

    /// How much would be lost by stopping the voice now. The pad's level is left out, so that
    /// mixing, muting and soloing never change which voices play.
    pub fn loudness(&self) -> f32 {
        self.loudness.recent_peak() * self.fade.map_or(1.0, |fade| fade.value())
    }

    pub fn share_of_peak(&self) -> f32 {
        self.loudness.share_of_peak()
    }

    /// Shapes the voice's next samples. `side` is empty for a voice in mono.
    #[inline(always)]
    pub fn shape(&mut self, mid: &mut [f32], side: &mut [f32]) {
        let is_steady = self.fade.is_none()
            && self.pedal_loss.is_settled_at(0.0)
            && self.damping_loss.is_settled_at(0.0);
        if is_steady {
            let mut gain = Ramp::settled(self.note_gain * self.damped);
            gain.scale(mid);
            gain.scale(side);
        } else {
            for (index, mid) in mid.iter_mut().enumerate() {
                let fade = self.fade.as_mut().map_or(1.0, |it| smooth_step(it.next()));
                let gain = self.note_gain * self.damped * fade;
                *mid *= gain;
                side.get_mut(index)
                    .into_iter()
                    .for_each(|side| *side *= gain);
                let left = self.damped * (1.0 - self.pedal_loss.next() - self.damping_loss.next());
                self.damped = if left < DAMPED_TO_SILENCE { 0.0 } else { left };
            }
        }
        self.loudness.track(mid);
    }

    fn loss_for(&self, t60_seconds: f64) -> f32 {
        (TIME_CONSTANTS_PER_T60 / (t60_seconds * self.sample_rate_hz)) as f32
    }

    fn samples(&self, seconds: f64) -> u32 {
        (seconds * self.sample_rate_hz) as u32
    }
}
