//! The instrument: events in, audio out.
//!
//! A [`Remote`] holds the kit and makes the [`Engine`], which belongs to the audio thread. To play
//! a block, render up to each event's sample, hand the event over, and render the rest. Equal
//! events at equal samples give equal output, however the blocks are cut.
//!
//! ```
//! use batterhead_dsp::engine::{Bus, Event, Remote};
//! use batterhead_dsp::kit::factory;
//!
//! let kit = factory::default_kit();
//! let mut engine = Remote::new(kit.clone())?.engine(48_000.0)?;
//! let (mut left, mut right) = ([0.0; 256], [0.0; 256]);
//! let mut buses = [Bus { left: &mut left, right: &mut right }];
//! engine.render(&kit, &mut buses, 0..100);
//! engine.handle(Event::note(9, 36, 127));
//! engine.render(&kit, &mut buses, 100..256);
//! assert!(left[99] == 0.0 && left[200] != 0.0);
//! # Ok::<(), batterhead_dsp::json::Error>(())
//! ```

mod ceiling;
mod controllers;
mod event;
mod faders;
mod groove_player;
mod hand_over;
mod input;
mod loudness;
mod owner;
mod pending;
mod pool;
mod remote;
mod settings;
mod shared;
mod strip;
mod stroke;
mod voices;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub use ceiling::CEILING_KNEE;
pub use event::Event;
pub use remote::{ReceivedNote, Remote};
pub use settings::Settings;

use crate::kit::{PAD_COUNT, Positions};
use controllers::Controllers;
use faders::{Faders, gain_of};
use groove_player::GroovePlayer;
use hand_over::{HandOver, Rig};
use owner::Owner;
use pending::{Due, Pending, Request};
use shared::Shared;
use strip::{Gains, Strip};
use stroke::{Moment, Stroke};
use voices::Voices;

/// The most samples that a voice renders at a time: few enough to stay in the nearest cache.
const CHUNK: usize = 512;

/// One stereo output.
#[derive(Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Bus<'a> {
    pub left: &'a mut [f32],
    pub right: &'a mut [f32],
}

/// The audio thread's half of the instrument. None of its methods allocates, frees, locks or
/// panics; dropping it frees, so do that elsewhere.
pub struct Engine {
    rig: Box<Rig>,
    hand_over: HandOver,
    shared: Arc<Shared>,
    voices: Voices,
    pending: Pending,
    controllers: Controllers,
    faders: Faders,
    groove: GroovePlayer,
    /// Each pad's hits since the transport started, which seed its noise and variation.
    hit_counts: [u32; PAD_COUNT],
    scratch: Vec<f32>,
}

impl Engine {
    fn new(rig: Box<Rig>, hand_over: HandOver, shared: Arc<Shared>) -> Self {
        // Clicks on pads while there was no engine to hear them are stale.
        shared
            .pads
            .iter()
            .for_each(|pad| pad.audition_velocity.store(0.0, Relaxed));
        Self {
            voices: Voices::new(hand_over.sample_rate_hz),
            groove: GroovePlayer::new(hand_over.sample_rate_hz),
            rig,
            hand_over,
            shared,
            pending: Pending::default(),
            controllers: Controllers::default(),
            faders: Faders::default(),
            hit_counts: [0; PAD_COUNT],
            scratch: vec![0.0; CHUNK],
        }
    }

    /// Overwrites `range` of every bus, with the controls where `positions` has them now.
    ///
    /// Output `n` goes to `buses[n - 1]` or, where there is no such bus, to the first: so one bus
    /// gets the stereo mix. Whatever of `range` lies beyond the shortest buffer is left out.
    pub fn render(
        &mut self,
        positions: &impl Positions,
        buses: &mut [Bus<'_>],
        range: Range<usize>,
    ) {
        let shortest = buses
            .iter()
            .map(|bus| bus.left.len().min(bus.right.len()))
            .min();
        let (mut start, end) = (range.start, range.end.min(shortest.unwrap_or(0)));
        if start >= end {
            return;
        }
        for bus in &mut *buses {
            bus.left[start..end].fill(0.0);
            bus.right[start..end].fill(0.0);
        }
        self.listen_to_remote();
        while start < end {
            let length = self.advance_groove(CHUNK.min(end - start));
            if !self.pending.is_empty() {
                for due in self.pending.take(&self.rig.kit, self.shared.settings().map) {
                    self.strike(due, positions);
                }
            }
            if self.voices.any_playing() {
                self.mix(positions, buses, start..start + length);
            }
            start += length;
        }
    }

    /// Whether more sound will come without any further event.
    pub fn is_sounding(&self) -> bool {
        self.voices.any_playing()
            || !self.pending.is_empty()
            || self.shared.groove_playing.load(Relaxed)
    }

    fn accept_kit(&mut self) {
        self.hand_over.accept(&mut self.rig, |old, new| {
            self.voices.change_kit(old, new);
            self.faders = Faders::default();
        });
    }

    fn listen_to_remote(&mut self) {
        self.accept_kit();
        for (pad, shared) in self.shared.pads.iter().enumerate() {
            if shared.audition_velocity.load(Relaxed) > 0.0 {
                self.pending.add(
                    Request::Audition { pad },
                    shared.audition_velocity.swap(0.0, Relaxed),
                );
            }
        }
    }

    /// Returns how many of the next `most` samples come before the groove's next note.
    fn advance_groove(&mut self, most: usize) -> usize {
        if !self.shared.groove_playing.load(Relaxed) {
            self.groove.rewind();
            return most;
        }
        self.groove.advance(most, |note| {
            self.pending
                .add(Request::Key(note.key), event::velocity_of(note.velocity))
        })
    }

    fn pedal_closure(&self) -> f32 {
        self.controllers
            .pedal_closure(self.shared.settings().pedal_closed)
    }

    fn strike(&mut self, due: Due, positions: &impl Positions) {
        let pedal_closure = self.pedal_closure();
        let gains = Gains {
            pad: self.faders.pad(&self.rig, due.pad, positions),
            master: self.faders.master(&self.rig, positions),
        };
        let Rig { kit, drums, .. } = &mut *self.rig;
        let pad = &kit.pads[due.pad];
        let Some(sound) = &pad.sound else { return };
        let trigger = pad.trigger(due.note).unwrap_or_else(|| pad.own_trigger());
        let earlier_hits = self.hit_counts[due.pad];
        self.hit_counts[due.pad] = earlier_hits.wrapping_add(1);
        self.shared.pads[due.pad].hit_count.fetch_add(1, Relaxed);

        let moment = Moment {
            positions,
            controllers: &self.controllers,
            pedal_closure,
            earlier_hits,
        };
        let latched = Stroke {
            pad: due.pad,
            trigger,
            velocity: due.velocity,
        }
        .latch(kit, sound, &moment);
        let strip = Strip::new(
            self.hand_over.sample_rate_hz,
            gains,
            gain_of(trigger.level_db),
            trigger.pedal.then_some(pedal_closure),
        );
        let owner = Owner::new(due.pad, pad, &trigger);
        self.voices
            .strike(pad, drums[due.pad].as_mut(), owner, strip, &latched.hit());
    }

    fn mix(&mut self, positions: &impl Positions, buses: &mut [Bus<'_>], range: Range<usize>) {
        let pedal_closure = self.pedal_closure();
        let master = self.faders.master(&self.rig, positions);
        let mut used = [false; PAD_COUNT];
        self.voices
            .render(&mut self.scratch[..range.len()], |playing, samples| {
                let Owner {
                    drum,
                    output,
                    orphaned,
                    ..
                } = playing.owner;
                let pad_gains =
                    (!orphaned).then(|| self.faders.pad(&self.rig, drum.pad, positions));
                playing.strip.follow(pad_gains, master, pedal_closure);
                let output = if output < buses.len().min(PAD_COUNT) {
                    output
                } else {
                    0
                };
                used[output] = true;
                let Bus { left, right } = &mut buses[output];
                let peak =
                    playing
                        .strip
                        .mix(samples, &mut left[range.clone()], &mut right[range.clone()]);
                self.shared.pads[drum.pad].peak.raise(peak);
            });
        for (bus, _) in buses.iter_mut().zip(used).filter(|&(_, used)| used) {
            for side in [&mut *bus.left, &mut *bus.right] {
                self.shared
                    .output_peak
                    .raise(ceiling::limit(&mut side[range.clone()]));
            }
        }
    }
}
