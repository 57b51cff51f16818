//! The engine's state, and how it fills a block.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use fearless_simd::Level;

use super::beat::Beat;
use super::channel::{Channel, Desk, Dials};
use super::clip::ClipPlayer;
use super::controllers::Controllers;
use super::groove_player::GroovePlayer;
use super::hand_over::HandOver;
use super::keys::Keys;
use super::outputs::{Bus, Outputs, Routing, Window};
use super::overrides::Overrides;
use super::owner::DrumId;
use super::pending::{Pending, Request};
use super::pool::{ChannelId, Pool};
use super::rig::{Change, Rig};
use super::settings::MixControllers;

use super::shared::Shared;
use super::watch::{Look, Tuned};
use crate::effects::ECHO_TAIL_SECONDS;
use crate::kit::{PAD_COUNT, Positions};
use crate::parts::chunk::{RUN, Run};
use crate::parts::places_of;
use crate::room::ROOM_TAIL_SECONDS;
use crate::sympathy::Sympathy;

/// No voice rings for longer than this after its last note.
pub(super) const LONGEST_RING_SECONDS: f64 = 8.0;

/// A voice that has been slowed down is damped this long before that, and this fast.
const LAST_SECONDS: f64 = 1.0;
const LAST_T60_SECONDS: f64 = 0.5;

/// The longest that a channel rings by itself: its filter at the lowest and sharpest.
const CHANNEL_TAIL_SECONDS: f64 = 4.0;

/// The longest that any sound goes on after the last event.
pub const TAIL_SECONDS: f64 = LONGEST_RING_SECONDS
    + Sympathy::TAIL_SECONDS
    + CHANNEL_TAIL_SECONDS
    + ECHO_TAIL_SECONDS.max(ROOM_TAIL_SECONDS);

/// Until the host says otherwise.
const USUAL_TEMPO_BPM: f64 = 120.0;

/// The audio thread's half of the instrument. None of its methods allocates, frees, locks or
/// panics; dropping it frees, so do that elsewhere.
pub struct Engine {
    pub(super) simd: Level,
    pub(super) rig: Box<Rig>,
    pub(super) hand_over: HandOver<Rig>,
    clips: ClipPlayer,
    pub(super) shared: Arc<Shared>,
    pub(super) routing: Routing,
    pub(super) overrides: Overrides,
    pub(super) pending: Pending,
    pub(super) voices: Pool,
    /// Oldest first. It has room for one more than there are voices, and never outgrows that.
    pub(super) channels: Vec<Channel>,
    pub(super) outputs: Box<Outputs>,
    /// Each pad's knobs as they were at its last hit, so that few need working out at the next.
    pub(super) dials: Box<[Dials; PAD_COUNT]>,
    pub(super) tuned: Box<[Tuned; PAD_COUNT]>,
    pub(super) performance: Box<Performance>,
    pub(super) scratch: Box<[Run; 4]>,
}

/// All that a reset forgets, besides the sound.
pub(super) struct Performance {
    /// Samples since the last reset.
    pub clock: u64,
    pub last_channel: ChannelId,
    pub controllers: Controllers,
    pub keys: Keys,
    pub hands: [Option<Hand>; PAD_COUNT],
    /// Each pad's hits since the transport started, which seed its noise and variation.
    pub hit_counts: [u32; PAD_COUNT],
    pub shaker: Shaker,
    pub tempo_bpm: f64,
    pub beat: Beat,
    pub groove: GroovePlayer,
}

/// The latest hit on a drum. A channel that is opened for what it shakes takes after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Shaker {
    pub midi_channel: u8,
    pub velocity: f32,
}

/// A hand that has grabbed a drum.
#[derive(Clone, Copy)]
pub(super) struct Hand {
    pub drum: DrumId,
    /// The clock at the grab.
    pub since: u64,
}

impl Default for Performance {
    fn default() -> Self {
        Self {
            clock: 0,
            last_channel: ChannelId::default(),
            controllers: Controllers::default(),
            keys: Keys::default(),
            hands: [None; PAD_COUNT],
            hit_counts: [0; PAD_COUNT],
            shaker: Shaker::default(),
            tempo_bpm: USUAL_TEMPO_BPM,
            beat: Beat::default(),
            groove: GroovePlayer::default(),
        }
    }
}

impl Engine {
    pub(super) fn new(
        rig: Box<Rig>,
        hand_over: HandOver<Rig>,
        clips: ClipPlayer,
        shared: Arc<Shared>,
    ) -> Self {
        // Clicks on pads while there was no engine to hear them are stale.
        shared.auditions.store(0, Relaxed);
        let (simd, rate_hz) = (Level::new(), hand_over.sample_rate_hz);
        let voices = Pool::new(rate_hz);
        Self {
            simd,
            rig,
            hand_over,
            clips,
            shared,
            routing: Routing::default(),
            overrides: Overrides::new(rate_hz),
            pending: Pending::default(),
            channels: Vec::with_capacity(voices.size() + 1),
            voices,
            outputs: Box::new(Outputs::new(simd, rate_hz)),
            dials: Box::default(),
            tuned: Box::default(),
            performance: Box::default(),
            scratch: Box::new([Run::SILENCE; 4]),
        }
    }

    /// Chooses the buses of later hits.
    pub fn set_routing(&mut self, routing: Routing) {
        self.routing = routing;
    }

    /// Overwrites `range` of every bus, with the controls where `positions` has them now.
    ///
    /// Output `n` goes to `buses[n - 1]` or, where that is missing or off, to the first: so one bus
    /// gets the stereo mix. Whatever of `range` lies beyond the shortest buffer is left out.
    pub fn render(
        &mut self,
        positions: &impl Positions,
        buses: &mut [Bus<'_>],
        range: Range<usize>,
    ) {
        let is_on = |frames: &usize| *frames > 0;
        let main = buses.first().map_or(0, Bus::frames);
        let shortest = buses
            .iter()
            .map(Bus::frames)
            .filter(is_on)
            .fold(main, usize::min);
        let (mut start, end) = (range.start, range.end.min(shortest));
        if start >= end {
            return;
        }
        for bus in buses.iter_mut().filter(|bus| is_on(&bus.frames())) {
            bus.left[start..end].fill(0.0);
            bus.right[start..end].fill(0.0);
        }
        self.listen_to_remote(positions);
        self.overrides.review(positions, end - start);
        (self.overrides.holds).follow(&self.shared.learned, &self.rig.kit, positions);
        while start < end {
            self.count_beats();
            let into_run = self.performance.clock as usize % RUN;
            let length = self.play_groove((RUN - into_run).min(end - start));
            self.play_pending(positions);
            if self.is_ringing() {
                let look = if into_run == 0 {
                    Look::Everything
                } else {
                    Look::Faders
                };
                self.follow(positions, look);
                if look == Look::Everything {
                    self.end_slowed_voices();
                    if self.outputs.sympathy.is_awake() {
                        self.shake(positions);
                    }
                }
                self.mix(Window::new(buses, start..start + length), look);
            }
            self.performance.clock += length as u64;
            start += length;
        }
        let Bus { left, right } = &mut buses[0];
        (self.clips).mix(&mut left[range.start..end], &mut right[range.start..end]);
    }

    /// Whether more sound will come without any further event.
    pub fn is_sounding(&self) -> bool {
        self.is_ringing()
            || self.pending.has_strokes()
            || self.clips.is_playing()
            || self.shared.groove_playing.load(Relaxed)
    }

    pub(super) fn is_ringing(&self) -> bool {
        !self.channels.is_empty() || self.outputs.is_awake()
    }

    pub(super) fn samples(&self, seconds: f64) -> u64 {
        (seconds * self.hand_over.sample_rate_hz) as u64
    }

    pub(super) fn pedal_closure(&self) -> f32 {
        (self.performance.controllers).pedal_closure(self.shared.settings().pedal_closed)
    }

    /// A bit for each controller that sets no level or pan.
    pub(super) fn ignored_ccs(&self) -> u128 {
        match self.shared.settings().mix_controllers {
            MixControllers::Obey => self.rig.position_ccs,
            MixControllers::Ignore => u128::MAX,
        }
    }

    /// Sets the channels and the outputs gliding to where the controls are.
    pub(super) fn follow(&mut self, host: &impl Positions, look: Look) {
        let (positions, is_stale) = (&self.overrides.over(host), || self.hand_over.is_waiting());
        (self.outputs).follow(&self.rig.kit, positions, look, is_stale);
        let desk = Desk {
            rig: &self.rig,
            positions,
            beats: self.performance.beat.now,
            is_miked: self.outputs.is_miked(),
        };
        let ignored_ccs = self.ignored_ccs();
        for channel in &mut self.channels {
            let mix = (self.performance.controllers).mix(channel.route.midi_channel, ignored_ccs);
            channel.follow(&desk, mix, look, is_stale);
        }
    }

    /// Brings the knobs that a pad's next channel starts from up to date.
    pub(super) fn follow_dials(&mut self, pad: usize, host: &impl Positions) {
        let desk = Desk {
            rig: &self.rig,
            positions: &self.overrides.over(host),
            beats: self.performance.beat.now,
            is_miked: self.outputs.is_miked(),
        };
        self.dials[pad].follow(pad, &desk, Look::Everything);
    }

    fn listen_to_remote(&mut self, positions: &impl Positions) {
        if let Some(fresh) = self.hand_over.take() {
            let old = std::mem::replace(&mut self.rig, fresh);
            self.change_kit(&old, positions);
            self.hand_over.retire(old);
        }
        if self.shared.auditions.load(Acquire) != 0 && !self.hand_over.is_waiting() {
            for pad in places_of(self.shared.auditions.swap(0, Acquire)) {
                let shared = &self.shared.pads[pad];
                let velocity = shared.audition_velocity.load(Relaxed);
                let place = shared.audition_place.load(Relaxed);
                self.pending.add(Request::Audition { pad, place }, velocity);
            }
        }
    }

    /// Lets the sounds of replaced pads ring out on their own, no louder than they were.
    fn change_kit(&mut self, old: &Rig, positions: &impl Positions) {
        self.overrides.expect(&self.rig.moves);
        for channel in &mut self.channels {
            channel.change_kit(self.rig.replaces(old, channel.route.pad));
        }
        for playing in &mut self.voices.playing {
            let owner = &mut playing.work.owner;
            owner.orphaned |= self.rig.replaces(old, owner.drum.pad);
        }
        self.dials.iter_mut().for_each(Dials::forget);
        *self.tuned = Default::default();
        for pad in (0..PAD_COUNT).filter(|&pad| self.rig.replaces(old, pad)) {
            self.outputs.sympathy.dismiss(pad);
        }
        self.outputs.change_kit(self.rig.change);
        if self.performance.groove.is_playing && self.rig.groove != old.groove {
            self.let_go_of_groove();
            self.performance.groove.move_to(&self.rig.groove);
            self.performance.beat.has_jumped = true;
        }
        self.follow(positions, Look::Everything);
        if self.rig.change == Change::Replacement
            && let Some(gain) = self.outputs.take_rise()
        {
            (self.channels.iter_mut()).for_each(|channel| channel.scale(gain));
        }
    }

    fn end_slowed_voices(&mut self) {
        let oldest = self.samples(LONGEST_RING_SECONDS - LAST_SECONDS);
        for playing in &mut self.voices.playing {
            if playing.player.is_bent() && self.performance.clock - playing.work.life.since > oldest
            {
                playing.work.strip.damp(LAST_T60_SECONDS);
            }
        }
    }
}
