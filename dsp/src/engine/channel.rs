//! A pad's channel while it sounds: its effects, its fader and its sends.
//!
//! It outlives its voices until its effects have rung out, and outlives its pad too. So a pad may
//! have several for a while: one that a replaced drum rings out in, one whose fader is still
//! gliding when a hit needs the new level from its first sample, or one for each hit's envelopes.

use fearless_simd::Level;

use super::controllers::ChannelMix;
use super::pool::ChannelId;
use super::rig::Rig;
use super::strip::GLIDE_SECONDS;
use super::watch::{Look, Seen, Watch};
use crate::channel::Chain;
use crate::kit::{Control, KitKnob, Macro, Moment, PadKnob, Positions, Values};
use crate::parts::level::gain_of;
use crate::parts::ramp::Ramp;
use crate::room::Place;

/// The knobs that act on their very sample come first in the table.
const FADERS: usize = PadKnob::Pan as usize + 1;

/// What channels follow.
pub(super) struct Desk<'a, P> {
    pub rig: &'a Rig,
    pub positions: &'a P,
    /// The place in the song.
    pub beats: f64,

    /// Whether the overheads or the room pair are on.
    pub is_miked: bool,
}

/// A pad's own knobs, as they are heard.
#[derive(Clone, Copy, Default)]
pub(super) struct Dials {
    pub knobs: Values<PadKnob>,
    /// Whether it gets past the mutes and solos.
    is_heard: bool,
    is_miked: bool,
    /// How far the velocity of the hit that they are for falls short of 1.
    softness: f64,
    /// Whether that velocity turns any that act on a ringing sound.
    sets_hits_apart: bool,
    /// Whether velocity or the LFO turns any.
    are_moving: bool,
    seen: Seen,
    morph_watch: Watch<1>,
    watch: Watch<{ PadKnob::ALL.len() }>,
    macro_watch: Watch<{ Macro::ALL.len() }>,
}

impl Dials {
    /// Makes the next look work everything out again.
    pub fn forget(&mut self) {
        (self.seen, self.watch, self.macro_watch) = Default::default();
    }

    /// Makes them a new hit's, from the next look at everything.
    pub fn strike(&mut self, velocity: f32) {
        self.softness = 1.0 - f64::from(velocity.min(1.0));
    }

    /// Whether each hit needs a channel of its own.
    pub fn follows_hits(&self) -> bool {
        self.sets_hits_apart || self.knobs.follows_hits()
    }

    /// The hit that they are for, at a place in the song.
    pub fn moment(&self, beats: f64) -> Moment {
        Moment {
            velocity: 1.0 - self.softness,
            beats: Some(beats),
        }
    }

    /// Whether [`Self::follow`] is sure to change nothing.
    #[inline]
    fn is_current(&self, desk: &Desk<'_, impl Positions>, look: Look) -> bool {
        self.seen.is_current(desk.positions, look)
            && self.is_miked == desk.is_miked
            && !(self.are_moving && look == Look::Everything)
    }

    /// Catches up with the controls, and says whether any has moved.
    pub fn follow(&mut self, pad: usize, desk: &Desk<'_, impl Positions>, look: Look) -> bool {
        if self.is_current(desk, look) {
            return false;
        }
        self.seen.catch_up(desk.positions, look);
        let (kit, positions) = (&desk.rig.kit, desk.positions);
        let (motion, moment) = (&kit.pads[pad].motion, self.moment(desk.beats));
        let (mut count, mut macros_moved) = (FADERS, false);
        if look == Look::Everything {
            count = PadKnob::ALL.len();
            macros_moved = (self.morph_watch).has_moved(0, Control::Kit(KitKnob::Morph), positions);
            for which in Macro::ALL {
                let control = Control::Macro(which);
                macros_moved |= self
                    .macro_watch
                    .has_moved(which as usize, control, positions);
            }
        }
        let mut any_moved = std::mem::replace(&mut self.is_miked, desk.is_miked) != desk.is_miked;
        for &knob in &PadKnob::ALL[..count] {
            let control = Control::Channel { pad, knob };
            if self.watch.has_moved(knob as usize, control, positions) || macros_moved {
                self.knobs[knob] = kit.resolve_channel(pad, knob, positions, moment);
                any_moved = true;
            }
        }
        if look == Look::Everything {
            self.sets_hits_apart = motion.sets_hits_apart();
            self.are_moving = false;
            for knob in motion.moving_channel_knobs() {
                self.are_moving = true;
                let value = kit.resolve_channel(pad, knob, positions, moment);
                any_moved |= std::mem::replace(&mut self.knobs[knob], value) != value;
            }
        }
        self.is_heard = desk.rig.is_heard[pad];
        any_moved
    }

    /// The fader's gain, before the pan.
    fn gain(&self, mix: ChannelMix) -> f32 {
        gain_of(self.knobs[PadKnob::Level]) * mix.gain * f32::from(self.is_heard)
    }

    /// Left and right, at constant power, and both 1 for a centred pad at 0 dB.
    pub fn gains(&self, mix: ChannelMix) -> [f32; 2] {
        let gain = self.gain(mix);
        let pan_percent =
            (self.knobs[PadKnob::Pan] + f64::from(mix.pan_percent)).clamp(-100.0, 100.0);
        [-pan_percent, pan_percent].map(|towards| gain * (1.0 + towards / 100.0).sqrt() as f32)
    }
}

/// Where a channel's notes come from, and where its sound goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Route {
    pub pad: usize,
    pub midi_channel: u8,
    /// The bus, from 0.
    pub output: usize,
}

pub(super) struct Channel {
    pub id: ChannelId,
    pub route: Route,
    pub chain: Chain,
    pub gains: [Ramp; 2],
    /// The gains into the echo.
    pub sends: [Ramp; 2],
    /// The gain into the room, where its place does what the pan does here.
    pub room_send: Ramp,
    /// Whether any voice was left after its last samples.
    pub has_voices: bool,
    /// Whether its drum's sympathy sounds in it during this run.
    pub is_shaken: bool,
    /// Its pad has been replaced or it is closed, so its knobs stay as they were.
    pub is_orphaned: bool,
    dials: Dials,
    mix: ChannelMix,
    /// What makes up for a louder master that came with another kit, or 0 once it is closed.
    trim: f32,
    glide_samples: u32,
}

impl Channel {
    /// With every knob settled.
    pub fn new(
        id: ChannelId,
        route: Route,
        dials: Dials,
        mix: ChannelMix,
        simd: Level,
        rate_hz: f64,
    ) -> Self {
        let mut channel = Self {
            id,
            route,
            chain: Chain::new(simd, rate_hz, &dials.knobs),
            gains: Default::default(),
            sends: Default::default(),
            room_send: Default::default(),
            has_voices: false,
            is_shaken: false,
            is_orphaned: false,
            dials,
            mix,
            trim: 1.0,
            glide_samples: (GLIDE_SECONDS * rate_hz) as u32,
        };
        channel.aim(0);
        channel
    }

    /// Whether a hit that is meant for `route` at these gains belongs here, once the fader arrives.
    pub fn serves(&self, route: Route, gains: [f32; 2]) -> bool {
        !self.is_orphaned
            && (self.route.pad, self.route.output) == (route.pad, route.output)
            && self.gains.map(|gain| gain.target()) == gains
    }

    pub fn is_settled(&self) -> bool {
        (self
            .gains
            .iter()
            .chain(&self.sends)
            .chain([&self.room_send]))
        .all(Ramp::is_settled)
    }

    pub fn place(&self) -> Place {
        Place::of(&self.dials.knobs)
    }

    /// Fades out for good.
    pub fn close(&mut self) {
        (self.is_orphaned, self.trim) = (true, 0.0);
        self.aim(self.glide_samples);
    }

    /// Whether more can be heard of it once its voices have ended.
    pub fn rings(&self) -> bool {
        self.is_shaken || !(self.chain.is_at_rest() || self.trim == 0.0 && self.is_settled())
    }

    pub fn change_kit(&mut self, is_replaced: bool) {
        self.is_orphaned |= is_replaced;
        self.dials.forget();
    }

    /// Turns it down at once, as the master is turned up. An orphan stays there.
    pub fn scale(&mut self, gain: f32) {
        for ramp in (self.gains.iter_mut().chain(&mut self.sends)).chain([&mut self.room_send]) {
            *ramp = Ramp::settled(ramp.value() * gain);
        }
        if self.is_orphaned {
            self.trim *= gain;
        }
        self.aim(self.glide_samples);
    }

    /// Glides to the controls, unless `is_stale` says that what was read is meant for the next kit.
    pub fn follow(
        &mut self,
        desk: &Desk<'_, impl Positions>,
        mix: ChannelMix,
        look: Look,
        is_stale: impl Fn() -> bool,
    ) {
        let mut has_moved = std::mem::replace(&mut self.mix, mix) != mix;
        if !self.is_orphaned && !self.dials.is_current(desk, look) {
            let before = self.dials;
            if self.dials.follow(self.route.pad, desk, look) {
                if is_stale() {
                    self.dials = before;
                } else {
                    self.chain.follow(&self.dials.knobs);
                    has_moved = true;
                }
            }
        }
        if has_moved {
            self.aim(self.glide_samples);
        }
    }

    fn aim(&mut self, samples: u32) {
        // The square gives the knob's lower half to quiet echoes.
        let send = (self.dials.knobs[PadKnob::Echo] as f32 / 100.0).powi(2);
        let into_room = gain_of(self.dials.knobs[PadKnob::RoomSend])
            * self.dials.gain(self.mix)
            * f32::from(self.dials.is_miked);
        for (side, gain) in self.dials.gains(self.mix).into_iter().enumerate() {
            self.gains[side].glide_to(gain * self.trim, samples);
            self.sends[side].glide_to(gain * self.trim * send, samples);
        }
        self.room_send.glide_to(into_room * self.trim, samples);
    }
}
