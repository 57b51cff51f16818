//! Keeps time with the host's song, and plays the kit's pattern: at its own tempo, or in step with
//! that song while it plays.

use std::sync::atomic::Ordering::Relaxed;

use super::controllers::OWN_CHANNEL;
use super::groove_player::GroovePlayer;
use super::keys::Key;
use super::pending::Request;
use super::render::Engine;
use crate::event::Event;

/// A host's position that is nearer than this to our own count, in quarter notes, is the same but
/// for rounding. Taking it would make the sound depend on the size of the blocks.
const SAME_BEATS: f64 = 1e-3;

impl Engine {
    /// Whether the kit's pattern is playing at its own tempo, and so is the song.
    pub(super) fn groove_leads(&self) -> bool {
        self.shared.groove_playing.load(Relaxed) && !self.performance.beat.is_hosts
    }

    pub(super) fn count_beats(&mut self) {
        let groove = &self.rig.groove;
        self.performance.beat.now = match self.groove_leads() {
            true => self.beats_in(self.performance.groove.position(groove), groove.tempo_bpm),
            false => self.song_beats(),
        };
    }

    pub(super) fn set_tempo(&mut self, bpm: f64) {
        if bpm != self.performance.tempo_bpm {
            self.count_from(self.song_beats());
            self.performance.tempo_bpm = bpm;
        }
    }

    pub(super) fn set_position(&mut self, beats: f64) {
        let is_elsewhere = (beats - self.song_beats()).abs() > SAME_BEATS;
        if is_elsewhere {
            self.count_from(beats);
        }
        let beat = &mut self.performance.beat;
        beat.has_jumped |= is_elsewhere || !beat.is_hosts;
        beat.is_hosts = true;
    }

    pub(super) fn count_from(&mut self, beats: f64) {
        let performance = &mut *self.performance;
        (performance.beat.since_clock, performance.beat.since_beats) = (performance.clock, beats);
    }

    fn song_beats(&self) -> f64 {
        let (performance, beat) = (&self.performance, &self.performance.beat);
        beat.since_beats
            + self.beats_in(performance.clock - beat.since_clock, performance.tempo_bpm)
    }

    fn beats_in(&self, samples: u64, tempo_bpm: f64) -> f64 {
        samples as f64 * tempo_bpm / (60.0 * self.hand_over.sample_rate_hz)
    }

    /// Takes the pattern's events that are due, and returns how many of the next `most` samples come
    /// before its next one.
    pub(super) fn play_groove(&mut self, most: usize) -> usize {
        if !self.shared.groove_playing.load(Relaxed) {
            if self.performance.groove.is_playing {
                self.performance.groove = GroovePlayer::default();
                self.let_go_of_groove();
            }
            return most;
        }
        let is_starting = !std::mem::replace(&mut self.performance.groove.is_playing, true);
        if self.performance.beat.is_hosts {
            self.performance.beat.has_jumped |= is_starting;
            return self.keep_to_host(most);
        }
        self.take_due();
        self.performance.groove.advance(&self.rig.groove, most)
    }

    pub(super) fn let_go_of_groove(&mut self) {
        self.release_all(OWN_CHANNEL);
        self.overrides.end_sweeps();
    }

    /// Passes are counted from the start of the song. A jump leaves out what it passes over.
    fn keep_to_host(&mut self, most: usize) -> usize {
        let (length, own_bpm) = (self.rig.groove.length, self.rig.groove.tempo_bpm);
        let samples_per_beat = length as f64 / self.rig.groove.beats as f64;
        let wanted = (self.performance.beat.now * samples_per_beat).round() as i64;
        let wanted = wanted.rem_euclid(length as i64) as u64;
        if std::mem::take(&mut self.performance.beat.has_jumped) {
            self.let_go_of_groove();
            self.performance.groove.position = wanted;
            self.performance.groove.move_to(&self.rig.groove);
        }
        let mut behind = ((wanted + length - self.performance.groove.position) % length) as usize;
        self.take_due();
        while behind > 0 {
            behind -= self.performance.groove.advance(&self.rig.groove, behind);
            self.take_due();
        }
        // Rather too few than too many, so that no event is late.
        let ahead = self
            .performance
            .groove
            .until_next(&self.rig.groove)
            .saturating_sub(2);
        ((ahead as f64 * own_bpm / self.performance.tempo_bpm) as usize).clamp(1, most)
    }

    fn take_due(&mut self) {
        while let Some(event) = self.performance.groove.next_due(&self.rig.groove) {
            let own = |number| Key {
                number,
                channel: OWN_CHANNEL,
            };
            match event {
                Event::NoteOn { key, velocity, .. } => {
                    self.pending.add(Request::Key(own(key)), velocity)
                }
                Event::NoteOff { key, .. } => _ = self.pending.releases.try_push(own(key)),
                Event::Sweep { control, position } => self.overrides.sweep(control, position),
                _ => {}
            }
        }
    }
}
