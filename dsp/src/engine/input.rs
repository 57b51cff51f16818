//! What each event does to the engine.

use std::ops::RangeInclusive;

use super::keys::Key;
use super::learned::CONTROLLER_COUNT;
use super::owner::DrumId;
use super::pending::Request;
use super::pool::{Playing, Work};
use super::render::{Engine, Hand, Performance};
use super::shared::ReceivedNote;
use super::strip::GLIDE_SECONDS;
use crate::event::{ALL_NOTES_OFF_CC, Event};
use crate::kit::PAD_COUNT;
use crate::voice::{self, Felt};

/// Aftertouch from here up is a hand on the cymbal. Pads also send stray low values.
const GRAB_PRESSURE: u8 = 64;

const ALL_SOUND_OFF_CC: u8 = 120;
const RESET_CONTROLLERS_CC: u8 = 121;

const TEMPOS_BPM: RangeInclusive<f64> = 1.0..=1_000.0;

/// Years of music.
const MOST_BEATS: f64 = 1e9;

/// What CLAP allows.
const TUNINGS_SEMITONES: RangeInclusive<f32> = -120.0..=120.0;

/// What a message does to the drums that a key plays.
#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Choke,
    Grab,
    LetGo,
}

impl Engine {
    /// Takes an event for the next sample to be rendered. A note reads its knobs and controllers
    /// only when that sample is rendered, so their order on one sample does not matter.
    pub fn handle(&mut self, event: Event) {
        if !self.shared.settings().admits(event) {
            return;
        }
        let performance = &mut *self.performance;
        match event {
            Event::NoteOn {
                channel: channel @ 0..=15,
                key: number @ 0..=127,
                velocity,
            } if velocity > 0.0 => {
                self.shared.set_last_note(ReceivedNote {
                    key: number,
                    channel,
                });
                self.pending
                    .add(Request::Key(Key { number, channel }), velocity);
            }
            Event::NoteOff {
                channel,
                key: number,
            } => {
                _ = self.pending.releases.try_push(Key { number, channel });
            }
            Event::Choke { key: None, .. }
            | Event::Controller {
                number: ALL_SOUND_OFF_CC,
                ..
            } => {
                self.pending.clear();
                self.voices.choke(|_| true);
                self.outputs.hush();
            }
            Event::Controller {
                channel,
                number: RESET_CONTROLLERS_CC,
                ..
            } => {
                performance.controllers.reset(channel);
                performance.hands = [None; PAD_COUNT];
                self.bend_voices(channel);
            }
            Event::Controller {
                channel,
                number: ALL_NOTES_OFF_CC,
                ..
            } => self.release_all(channel),
            Event::Controller {
                channel,
                number,
                value,
            } => {
                if !(self.overrides.holds).take(&self.shared.learned, number, value) {
                    performance.controllers.set(channel, number, value);
                }
                if number < CONTROLLER_COUNT {
                    self.shared.note_controller(number);
                }
            }
            Event::Aftertouch {
                key,
                pressure: pressure @ ..=127,
                ..
            } => self.press_key(key, pressure),
            Event::Choke { key: Some(key), .. } => {
                self.pending.withdraw(key);
                self.touch(key, Gesture::Choke);
            }
            Event::Bend {
                channel,
                amount: amount @ -1.0..=1.0,
            } => {
                performance.controllers.set_bend(channel, amount);
                self.bend_voices(channel);
            }
            Event::Tuning {
                channel,
                key: number,
                semitones,
            } if TUNINGS_SEMITONES.contains(&semitones) => {
                self.tune(Key { number, channel }, semitones);
            }
            Event::Tempo(bpm) if TEMPOS_BPM.contains(&bpm) => self.set_tempo(bpm),
            Event::Position(beats) if beats.abs() < MOST_BEATS => self.set_position(beats),
            Event::Sweep { control, position } => self.overrides.sweep(control, position),
            Event::Reset => {
                *performance = Performance::default();
                self.voices.retire(|_| true);
                self.channels.clear();
                self.outputs.reset();
                self.pending.clear();
                self.overrides.end_sweeps();
            }
            Event::TransportStart => {
                (performance.hit_counts, performance.hands) = ([0; PAD_COUNT], [None; PAD_COUNT]);
                performance.beat.has_jumped = true;
                self.count_from(0.0);
            }
            Event::TransportStop => performance.beat.is_hosts = false,
            Event::NoteOn { .. }
            | Event::Aftertouch { .. }
            | Event::Bend { .. }
            | Event::Tuning { .. }
            | Event::Tempo(_)
            | Event::Position(_) => {}
        }
    }

    /// Sets the voices of a MIDI channel gliding to its wheel and their own tuning.
    pub(super) fn bend_voices(&mut self, channel: u8) {
        let wheel = self.performance.controllers.bend(channel);
        let samples = self.samples(GLIDE_SECONDS) as u32;
        for playing in self.voices.of_midi_channel(channel) {
            let life = playing.work.life;
            playing
                .player
                .bend(life.bend_for(wheel) - life.bent_at_hit, samples);
        }
    }

    fn tune(&mut self, key: Key, semitones: f32) {
        if self.pending.tune(key, semitones) {
            return;
        }
        let is_its = |work: &Work| work.owner.key == Some(key);
        let works = self.voices.playing.iter().map(|playing| &playing.work);
        let latest = works
            .filter(|work| is_its(work))
            .map(|work| work.life.since)
            .max();
        for Playing { work, .. } in &mut self.voices.playing {
            if is_its(work) && Some(work.life.since) == latest {
                work.life.tuning_semitones = semitones;
            }
        }
        self.bend_voices(key.channel);
    }

    pub(super) fn release_all(&mut self, channel: u8) {
        self.performance.keys.lift_all(channel);
        for playing in self.voices.of_midi_channel(channel) {
            playing.release();
        }
    }

    /// Aftertouch presses a brush that the key stirs. On anything else it is a hand, or none.
    fn press_key(&mut self, key: u8, pressure: u8) {
        let (mut is_felt, share) = (false, f32::from(pressure) / 127.0);
        for Playing { work, player } in &mut self.voices.playing {
            if work.owner.key.is_some_and(|own| own.number == key) {
                is_felt |= player.touch(voice::Touch::Pressure(share)) == Felt::Within;
            }
        }
        let is_grab = pressure >= GRAB_PRESSURE && !is_felt;
        self.touch(
            key,
            if is_grab {
                Gesture::Grab
            } else {
                Gesture::LetGo
            },
        );
    }

    /// Acts on every drum that a key plays, whichever note set it ringing: a hand on a cymbal's edge
    /// stops its bow and bell too. On a keyboard, pressure on a held key is no grab.
    fn touch(&mut self, key: u8, touch: Gesture) {
        let kit = &self.rig.kit;
        let Some(note) = kit.note_for(self.shared.settings().map, key) else {
            return;
        };
        for (index, pad) in kit.pads.iter().enumerate() {
            let Some(answer) = pad
                .trigger(note)
                .filter(|_| touch == Gesture::Choke || pad.keys.is_none())
            else {
                continue;
            };
            let drum = DrumId::new(index, pad, &answer);
            let (hand, since) = (&mut self.performance.hands[index], self.performance.clock);
            match touch {
                Gesture::Choke => {}
                Gesture::Grab => *hand = Some(Hand { drum, since }),
                Gesture::LetGo => _ = hand.take_if(|hand| hand.drum == drum),
            }
            for Playing { work, player } in &mut self.voices.playing {
                let old = work.owner;
                match touch {
                    _ if !(old.is_of_drum(drum) || old.orphaned && old.note == note) => {}
                    Gesture::Choke => work.strip.choke(),
                    Gesture::Grab => work.strip.grab(player),
                    Gesture::LetGo => {}
                }
            }
        }
    }
}
