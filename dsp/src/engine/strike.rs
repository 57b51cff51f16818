//! What the notes of one sample do: which voice and channel each gets, what it cuts, chokes or
//! slides from, and what a key that comes up lets go.

use super::channel::{Channel, Route};
use super::cue::{Cue, Latched};
use super::keys::{Key, KeyDown};
use super::owner::{DrumId, Owner};
use super::pending::Due;
use super::pool::{ChannelId, Life, Playing, Work};
use super::render::{Engine, LONGEST_RING_SECONDS, Shaker};

use super::strip::{Pedal, Strip};
use super::watch::Look;
use crate::kit::{Answer, Note, Pad, PadKnob, Positions, Retrigger};
use crate::parts::level::gain_of;

/// Four hits on one drum hide a fifth and quieter one, and keep a fast pattern cheap.
const HITS_PER_DRUM: usize = 4;

/// How fast a stroke dies on a cymbal that a hand still holds.
const HELD_T60_SECONDS: f64 = 0.08;

/// A note that has fallen to this share of its peak (−20 dB) is struck afresh, since a line that slid
/// on from there would drop out.
const LEAST_SLIDING_SHARE: f32 = 0.1;

/// Notes closer than this are a chord or a graze, so the later one is struck with its own strength.
const LEAST_LEGATO_SECONDS: f64 = 0.02;

impl Engine {
    /// A key that is down comes up before the sample's strokes, and any other after them. So notes
    /// that only touch never overlap, and a note of no length still ends.
    pub(super) fn play_pending(&mut self, host: &impl Positions) {
        let (clock, longest) = (self.performance.clock, self.samples(LONGEST_RING_SECONDS));
        (self.performance.keys).forget(|held| clock - held.since > longest);
        let mut place = 0;
        while let Some(&key) = self.pending.releases.get(place) {
            if self.performance.keys.is_down(key) {
                self.pending.releases.remove(place);
                self.lift(key);
            } else {
                place += 1;
            }
        }
        if self.pending.has_strokes() {
            self.follow(host, Look::Everything);
            if !self.is_ringing() {
                self.outputs.settle();
            }
            self.outputs.room.strike();
            if self.outputs.sympathy.is_on() {
                self.tune_sympathy(host);
            }
            let (controllers, ignored) = (&self.performance.controllers, self.ignored_ccs());
            let volume_of = |channel| controllers.mix(channel, ignored).gain;
            for due in self
                .pending
                .take(&self.rig.kit, self.shared.settings().map, volume_of)
            {
                self.strike(due, host);
            }
        }
        while let Some(key) = self.pending.releases.pop() {
            self.lift(key);
        }
    }

    fn strike(&mut self, due: Due, host: &impl Positions) {
        // The rig holds the kit too, so this clone is never the last.
        let kit = std::sync::Arc::clone(&self.rig.kit);
        let pad = &kit.pads[due.pad];
        let Some(sound) = &pad.sound else { return };
        let note = pad.trigger(due.note).unwrap_or_else(|| pad.own_trigger());
        self.dials[due.pad].strike(due.velocity);
        self.follow_dials(due.pad, host);
        let dials = self.dials[due.pad].knobs;

        let bend_range = pad.keys.map_or(0.0, |_| dials[PadKnob::Bend] as f32);
        let mut life = Life {
            since: self.performance.clock,
            release_seconds: dials.is_gated().then(|| dials[PadKnob::Release] / 1e3),
            bend_range,
            tuning_semitones: due.tuning_semitones,
            bent_at_hit: 0.0,
        };
        life.bent_at_hit = life.bend_for(self.performance.controllers.bend(due.channel()));
        let pedal_closure = note
            .pedal
            .then(|| self.pedal_closure().max(due.least_closure));
        let cue = Cue {
            pad: due.pad,
            note: &note,
            velocity: due.velocity,
            moment: self.dials[due.pad].moment(self.performance.beat.now),
            dials: &dials,
            controllers: &self.performance.controllers,
            pedal_closure,
            bent_semitones: life.bent_at_hit,
            earlier_hits: self.performance.hit_counts[due.pad],
        };
        let latched = cue.latch(&kit, sound, &self.overrides.over(host));
        self.performance.hit_counts[due.pad] = cue.earlier_hits.wrapping_add(1);
        self.shared.pads[due.pad].count_hit();

        let follows_keys = dials.is_gated() || self.glide_samples(due.pad).is_some();
        if follows_keys && due.key.is_some_and(|key| self.press(due, key)) {
            return;
        }
        let pedal = match pedal_closure {
            Some(at_hit) => Some(Pedal::Open {
                at_hit,
                widest: at_hit,
                octaves: latched.pedal_octaves,
            }),
            None => (pad.notes.iter().any(|other| other.pedal)).then(|| Pedal::Closed {
                at_hit: self.pedal_closure(),
            }),
        };
        let mut work = Work {
            owner: Owner {
                drum: DrumId::new(due.pad, pad, &note),
                note: note.note,
                own_sound: note.source.map(|_| note.note),
                key: due.key,
                choke_group: pad.choke_group,
                orphaned: false,
            },
            life,
            strip: Strip::new(self.hand_over.sample_rate_hz, gain_of(note.level_db), pedal),
            channel: ChannelId::default(),
            is_cut: false,
        };
        if self.is_held(work.owner.drum) {
            work.strip.damp(HELD_T60_SECONDS);
        }
        let route = Route {
            pad: due.pad,
            midi_channel: due.channel(),
            output: self.output_of(due.pad),
        };
        if self.outputs.sympathy.strike(due.pad, latched.seed) {
            self.performance.shaker = Shaker {
                midi_channel: route.midi_channel,
                velocity: latched.velocity as f32,
            };
        }
        let started = self.start(pad, &note, work, route, &latched);
        if !follows_keys && started.is_some_and(|it| it.player.awaits_lift()) {
            self.hold_down(due);
        }
    }

    /// Gives a hit a voice and a channel, and stops what it cuts or chokes.
    fn start(
        &mut self,
        pad: &Pad,
        note: &Answer<'_>,
        mut work: Work,
        route: Route,
        latched: &Latched,
    ) -> Option<&Playing> {
        let family = self.rig.sounds[route.pad].for_note(note)?.family();
        let (owner, pad_cuts) = (work.owner, pad.retrigger == Retrigger::Cut);
        let cuts = |old: &Owner| {
            pad_cuts
                && (old.is_of_drum(owner.drum) || pad.keys.is_some() && old.is_of_pad(route.pad))
        };
        let mix = (self.performance.controllers).mix(route.midi_channel, self.ignored_ccs());
        let gains = self.dials[route.pad].gains(mix);
        // An envelope that started again would revive or cut short what already rings.
        let can_share = !self.dials[route.pad].follows_hits();
        let serves = |channel: &Channel| can_share && channel.serves(route, gains);
        let is_ready = |channel: &Channel| serves(channel) && channel.is_settled();

        // A voice that is struck again takes its ring with it, which must not jump in level or
        // from one bus to another.
        let again = self.voices.find(|old| {
            let mut channel = self.channels.iter().filter(|it| it.id == old.channel);
            old.strip.can_pass_to(&work.strip)
                && if pad_cuts {
                    cuts(&old.owner) && channel.any(is_ready)
                } else {
                    let is_same_body =
                        old.owner.is_of_drum(owner.drum) && old.owner.own_sound == owner.own_sound;
                    family.is_lasting() && is_same_body && channel.any(serves)
                }
        });
        for playing in &mut self.voices.playing {
            let old = playing.work.owner;
            if cuts(&old) {
                if !playing.work.is_cut {
                    playing.cut();
                }
            } else if old.choke_group.is_some()
                && old.choke_group == owner.choke_group
                && old.note != owner.note
            {
                playing.work.strip.choke();
            }
        }
        if pad_cuts && !can_share {
            // The effects of a hit that is cut end with it.
            for channel in self
                .channels
                .iter_mut()
                .filter(|it| it.route.pad == route.pad)
            {
                if !channel.is_orphaned && self.voices.feeds_only_cut(channel.id) {
                    channel.close();
                }
            }
        }
        let again = again.filter(|&place| !self.voices.playing[place].work.strip.is_choked());

        let ready = self
            .channels
            .iter()
            .rfind(|it| is_ready(it) && it.route == route)
            .map(|it| it.id);
        let known = again
            .map(|place| self.voices.playing[place].work.channel)
            .or(ready);
        work.channel = known.unwrap_or_else(|| self.open_channel(route));
        let channel = self.channels.iter_mut().find(|it| it.id == work.channel)?;
        channel.route = route;
        channel.chain.strike(latched.velocity as f32);

        let place = again.or_else(|| {
            (self.voices).make_room(HITS_PER_DRUM, |old| old.work.owner.is_of_drum(owner.drum));
            self.voices.start(family, work)
        })?;
        let playing = &mut self.voices.playing[place];
        playing.work = work;
        (playing.player).strike(self.rig.sounds[route.pad].for_note(note)?, &latched.hit());
        Some(playing)
    }

    /// If there is no room for it, the oldest that has only its effects left to ring gives way.
    pub(super) fn open_channel(&mut self, route: Route) -> ChannelId {
        if self.channels.len() > self.voices.size() {
            let unfed = (self.channels.iter()).position(|it| !self.voices.feeds(it.id));
            self.channels.remove(unfed.unwrap_or(0));
        }
        self.performance.last_channel.0 += 1;
        let (id, rate_hz) = (self.performance.last_channel, self.hand_over.sample_rate_hz);
        let mix = (self.performance.controllers).mix(route.midi_channel, self.ignored_ccs());
        (self.channels).push(Channel::new(
            id,
            route,
            self.dials[route.pad],
            mix,
            self.simd,
            rate_hz,
        ));
        id
    }

    /// A release can get lost, so no hand stays for longer than a cymbal rings.
    fn is_held(&self, drum: DrumId) -> bool {
        self.performance.hands[drum.pad].is_some_and(|hand| {
            hand.drum == drum
                && self.performance.clock - hand.since < self.samples(LONGEST_RING_SECONDS)
        })
    }

    /// Notes a key as down, and says whether a ringing note has slid to it.
    fn press(&mut self, due: Due, key: Key) -> bool {
        let (pad, clock) = (due.pad, self.performance.clock);

        let least_age = self.samples(LEAST_LEGATO_SECONDS);
        let keys = &mut self.performance.keys;
        if self.voices.find(|old| old.owner.is_of_pad(pad)).is_none() {
            keys.forget(|held| held.pad == pad);
        }
        let sliding = self.voices.find(|old| {
            old.owner.is_of_pad(pad)
                && old.life.since + least_age <= clock
                && old
                    .owner
                    .key
                    .is_some_and(|old| old != key && keys.is_down(old))
                && old.strip.share_of_peak() > LEAST_SLIDING_SHARE
                && !old.strip.is_damped()
        });
        self.hold_down(due);
        sliding.is_some_and(|place| self.slide(place, key, due.tuning_semitones))
    }

    fn hold_down(&mut self, due: Due) {
        let (pad, since) = (due.pad, self.performance.clock);
        for key in due.key.into_iter().cycle().take(due.copies as usize) {
            self.performance.keys.press(KeyDown { pad, key, since });
        }
    }

    /// Ends one note of a key. Its voices then slide back to a key that is still down, or are let go.
    fn lift(&mut self, key: Key) {
        self.performance.keys.lift(key);
        if self.performance.keys.is_down(key) {
            return;
        }
        for place in 0..self.voices.playing.len() {
            let work = self.voices.playing[place].work;
            if work.owner.key != Some(key) {
                continue;
            }
            let is_alive = work.rings() && !work.owner.orphaned && !work.strip.is_damped();
            let earlier = (self.performance.keys.latest(work.owner.drum.pad)).filter(|_| is_alive);
            if !earlier.is_some_and(|key| self.slide(place, key, 0.0)) {
                self.voices.playing[place].release();
            }
        }
    }

    /// Slides a voice to a key, if its pad glides and has that key.
    fn slide(&mut self, place: usize, key: Key, tuning_semitones: f32) -> bool {
        let drum = self.voices.playing[place].work.owner.drum;
        let note = self.rig.kit.pads[drum.pad].trigger(Note::Key(key.number));
        let Some((note, samples)) = note.zip(self.glide_samples(drum.pad)) else {
            return false;
        };
        let Playing { work, player } = &mut self.voices.playing[place];
        player.glide((note.semitones - drum.semitones) as f32, samples);
        (work.owner.note, work.owner.key) = (note.note, Some(key));
        (work.life.since, work.life.tuning_semitones) = (self.performance.clock, tuning_semitones);
        self.bend_voices(key.channel);
        true
    }

    /// How long a slide takes on a pad that plays one pitch at a time, if it has any.
    fn glide_samples(&self, index: usize) -> Option<u32> {
        let (pad, milliseconds) = (
            &self.rig.kit.pads[index],
            self.dials[index].knobs[PadKnob::Glide],
        );
        (pad.keys.is_some() && pad.retrigger == Retrigger::Cut && milliseconds > 0.0)
            .then(|| self.samples(milliseconds / 1e3) as u32)
    }
}
