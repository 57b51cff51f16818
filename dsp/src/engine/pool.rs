//! A fixed set of voices, and who gets which.
//!
//! Every choice here rests on the order of hits and on each voice's state at the hit's own sample,
//! so none depends on where blocks end.

use super::owner::{DrumId, Owner};
use super::strip::Strip;
use crate::hit::Width;
use crate::parts::level::add;
use crate::voice::{Family, Player, Touch};

/// Beside every three voices that may ring there is one more, in which a fade can finish.
const RINGING_PER_SPARE: usize = 3;

/// Tells one channel from every other since the engine was reset.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ChannelId(pub u64);

/// What a voice was told at its hit about the life of its note.
#[derive(Clone, Copy)]
pub(super) struct Life {
    /// The engine's clock at the hit, or at the latest note that it slid to.
    pub since: u64,
    /// The T60 once its key is up, if it is gated.
    pub release_seconds: Option<f64>,
    /// The wheel's reach, in semitones.
    pub bend_range: f32,
    pub tuning_semitones: f32,
    /// How far wheel and tuning had moved the hit itself.
    pub bent_at_hit: f32,
}

impl Life {
    /// How far the note is bent, in semitones, with the wheel at a place from −1 to 1.
    pub fn bend_for(&self, wheel: f32) -> f32 {
        match self.bend_range {
            0.0 => 0.0,
            range => range * wheel + self.tuning_semitones,
        }
    }
}

/// All that the engine knows of a voice at work.
#[derive(Clone, Copy)]
pub(super) struct Work {
    pub owner: Owner,
    pub life: Life,
    pub strip: Strip,
    pub channel: ChannelId,
    /// Another hit has cut it, and only its last 3 ms are left.
    pub is_cut: bool,
}

impl Work {
    /// Whether it is not on its way out.
    pub fn rings(&self) -> bool {
        !self.is_cut && !self.strip.is_choked()
    }
}

pub(super) struct Playing {
    pub work: Work,
    pub player: Box<Player>,
}

impl Playing {
    /// Its key has come up.
    pub fn release(&mut self) {
        self.player.touch(Touch::Lift);
        if let Some(seconds) = self.work.life.release_seconds {
            self.work.strip.damp(seconds);
        }
    }

    pub fn cut(&mut self) {
        self.player.cut();
        self.work.is_cut = true;
    }

    fn has_ended(&self) -> bool {
        self.work.strip.is_shut() || !self.player.is_sounding()
    }

    #[inline(always)]
    fn play(&mut self, pedal_closure: f32, mid: &mut [f32], side: &mut [f32]) -> Width {
        self.work
            .strip
            .follow_pedal(pedal_closure, &mut self.player);
        let width = self.player.render(mid, side);
        let side = if width == Width::Stereo {
            side
        } else {
            &mut []
        };
        self.work.strip.shape(mid, side);
        width
    }
}

/// What a channel's voices have just done.
pub(super) struct Rendered {
    pub width: Width,
    /// Whether any of them has more to play.
    pub go_on: bool,
}

struct Resting {
    player: Box<Player>,
    /// The drum that it played last, whose coefficients it still holds.
    last_drum: Option<DrumId>,
    /// When that was.
    last_hit: u64,
}

pub(super) struct Pool {
    /// Oldest first, which fixes the order in which they are summed.
    pub playing: Vec<Playing>,
    /// Each list has room for every voice.
    resting: Vec<Resting>,
    /// Each playing voice's channel and place, in order, as of [`Self::line_up`].
    by_channel: Vec<(ChannelId, usize)>,
}

impl Pool {
    pub fn new(sample_rate_hz: f64) -> Self {
        let of_family = |family: Family| {
            let count = family.most_ringing() + family.most_ringing() / RINGING_PER_SPARE;
            (0..count).map(move |_| Resting {
                player: Box::new(Player::new(family, sample_rate_hz)),
                last_drum: None,
                last_hit: 0,
            })
        };
        let resting = Vec::from_iter(Family::ALL.into_iter().flat_map(of_family));
        Self {
            playing: Vec::with_capacity(resting.len()),
            by_channel: Vec::with_capacity(resting.len()),
            resting,
        }
    }

    pub fn size(&self) -> usize {
        self.playing.len() + self.resting.len()
    }

    /// Puts a voice from rest to work, and returns its place in [`Self::playing`].
    pub fn start(&mut self, family: Family, work: Work) -> Option<usize> {
        self.make_room(family.most_ringing(), |it| it.player.family() == family);
        let player = self.free_player(family, work.owner.drum)?;
        self.playing.push(Playing { work, player });
        Some(self.playing.len() - 1)
    }

    /// The place in [`Self::playing`] of a voice that is not on its way out.
    pub fn find(&self, which: impl Fn(&Work) -> bool) -> Option<usize> {
        (self.playing.iter()).position(|playing| playing.work.rings() && which(&playing.work))
    }

    pub fn of_midi_channel(&mut self, channel: u8) -> impl Iterator<Item = &mut Playing> {
        (self.playing.iter_mut())
            .filter(move |it| it.work.owner.key.is_some_and(|key| key.channel == channel))
    }

    pub fn feeds(&self, channel: ChannelId) -> bool {
        self.playing.iter().any(|it| it.work.channel == channel)
    }

    /// Whether a channel has voices, and all of them have been cut.
    pub fn feeds_only_cut(&self, channel: ChannelId) -> bool {
        let mut voices = self.playing.iter().filter(|it| it.work.channel == channel);
        self.feeds(channel) && voices.all(|it| it.work.is_cut)
    }

    pub fn choke(&mut self, which: impl Fn(&Owner) -> bool) {
        let works = self.playing.iter_mut().map(|playing| &mut playing.work);
        (works.filter(|work| which(&work.owner))).for_each(|work| work.strip.choke());
    }

    /// Chokes the quietest of some voices, if one more of them would be over `limit`.
    pub fn make_room(&mut self, limit: usize, among: impl Fn(&Playing) -> bool) {
        let counts = |playing: &Playing| playing.work.rings() && among(playing);
        if self.playing.iter().filter(|it| counts(it)).count() >= limit
            && let Some(place) = self.quietest(counts)
        {
            self.playing[place].work.strip.choke();
        }
    }

    /// Sorts the voices by channel, so that each channel finds its own without visiting the rest.
    pub fn line_up(&mut self) {
        let channels = self.playing.iter().map(|playing| playing.work.channel);
        self.by_channel.clear();
        self.by_channel.extend(channels.zip(0..));
        self.by_channel.sort_unstable();
    }

    /// Overwrites `sum` with a channel's voices: their mid and, if any is in stereo, their side.
    #[inline(always)]
    pub fn render(
        &mut self,
        channel: ChannelId,
        pedal_closure: f32,
        [mid, side]: [&mut [f32]; 2],
        [more_mid, more_side]: [&mut [f32]; 2],
    ) -> Rendered {
        let later = &self.by_channel[self.by_channel.partition_point(|it| it.0 < channel)..];
        let mut places = (later.iter().take_while(|it| it.0 == channel)).map(|it| it.1);
        let Some(first) = places.next().map(|place| &mut self.playing[place]) else {
            mid.fill(0.0);
            return Rendered {
                width: Width::Mono,
                go_on: false,
            };
        };
        let mut width = first.play(pedal_closure, mid, side);
        let mut go_on = !first.has_ended();
        for place in places {
            let playing = &mut self.playing[place];
            if playing.play(pedal_closure, more_mid, more_side) == Width::Stereo {
                match std::mem::replace(&mut width, Width::Stereo) {
                    Width::Mono => side.copy_from_slice(more_side),
                    Width::Stereo => add(more_side, side),
                }
            }
            add(more_mid, mid);
            go_on |= !playing.has_ended();
        }
        Rendered { width, go_on }
    }

    /// Lets go of the voices that have ended.
    pub fn retire_ended(&mut self) {
        self.retire(Playing::has_ended);
    }

    /// Stops voices dead.
    pub fn retire(&mut self, which: impl Fn(&Playing) -> bool) {
        for Playing { work, mut player } in self.playing.extract_if(.., |it| which(it)) {
            player.reset();
            self.resting.push(Resting {
                player,
                last_drum: Some(work.owner.drum),
                last_hit: work.life.since,
            });
        }
    }

    /// The oldest of equals.
    fn quietest(&self, among: impl Fn(&Playing) -> bool) -> Option<usize> {
        let candidates = self.playing.iter().enumerate().filter(|(_, it)| among(it));
        let loudness = |playing: &Playing| playing.work.strip.loudness();
        candidates
            .min_by(|(_, a), (_, b)| loudness(a).total_cmp(&loudness(b)))
            .map(|(place, _)| place)
    }

    /// A resting voice that last played `drum`, or else the one that has waited longest. If a burst
    /// of hits has filled even the spare ones, the faintest fade is cut short.
    fn free_player(&mut self, family: Family, drum: DrumId) -> Option<Box<Player>> {
        let resting =
            (self.resting.iter().enumerate()).filter(|(_, it)| it.player.family() == family);
        if let Some((place, _)) =
            resting.min_by_key(|(_, it)| (it.last_drum != Some(drum), it.last_hit))
        {
            return Some(self.resting.swap_remove(place).player);
        }
        let place = self.quietest(|it| !it.work.rings() && it.player.family() == family)?;
        let mut player = self.playing.remove(place).player;
        player.reset();
        Some(player)
    }
}
