//! Sympathy in the engine: which drums listen and at what tuning, and the channels that they sound
//! in.

use super::channel::{Channel, Route};
use super::render::Engine;

use crate::hit::Hit;
use crate::kit::{Moment, PAD_COUNT, PadKnob, Positions};

use crate::voice::Prepared;

impl Engine {
    /// Brings every drum's sympathy to its knobs. Like a voice's, they are read when notes come.
    pub(super) fn tune_sympathy(&mut self, host: &impl Positions) {
        let (kit, positions) = (&self.rig.kit, self.overrides.over(host));
        for (pad, sounds) in self.rig.sounds.iter().enumerate() {
            let Some(Prepared::Drum(drum)) = sounds.own() else {
                continue;
            };
            if self.tuned[pad].has_moved(pad, &positions) {
                let note = kit.pads[pad].own_trigger();
                let knobs = kit.resolve_voice(pad, &note, &positions, Moment::STILL);
                let hit = Hit {
                    semitones: note.semitones,
                    pitch_semitones: kit.resolve_channel(
                        pad,
                        PadKnob::Pitch,
                        &positions,
                        Moment::STILL,
                    ),
                    ..Hit::new(0.0, &knobs)
                };
                self.outputs.sympathy.tune(pad, &drum.resonance(&hit));
            }
        }
    }

    /// At the start of a run: works out what is shaken, and finds each such drum a channel.
    pub(super) fn shake(&mut self, host: &impl Positions) {
        self.outputs.sympathy.step();
        let mut is_placed = [false; PAD_COUNT];
        for place in 0..self.channels.len() {
            let channel = &self.channels[place];
            let (pad, sympathy) = (channel.route.pad, &self.outputs.sympathy);
            let stays = channel.is_shaken
                && sympathy.sound(pad).is_some()
                && (self.is_own_channel(channel) || !sympathy.is_listening(pad));
            self.channels[place].is_shaken = stays;
            is_placed[pad] |= stays;
        }
        for pad in (0..PAD_COUNT).filter(|&pad| !is_placed[pad]) {
            let sympathy = &self.outputs.sympathy;
            if sympathy.sound(pad).is_some() && sympathy.is_listening(pad) {
                self.seat_shaken(pad, host);
            }
        }
    }

    fn is_own_channel(&self, channel: &Channel) -> bool {
        !channel.is_orphaned && channel.route.output == self.output_of(channel.route.pad)
    }

    fn seat_shaken(&mut self, pad: usize, host: &impl Positions) {
        self.follow_dials(pad, host);
        // A channel whose envelopes belong to a hit is that hit's alone.
        let can_share = !self.dials[pad].follows_hits();
        let shared = (self.channels.iter())
            .rposition(|it| can_share && it.route.pad == pad && self.is_own_channel(it));
        let place = shared.unwrap_or_else(|| {
            let shaker = self.performance.shaker;
            self.open_channel(Route {
                pad,
                midi_channel: shaker.midi_channel,
                output: self.output_of(pad),
            });
            let place = self.channels.len() - 1;
            self.channels[place].chain.strike(shaker.velocity);
            place
        });
        self.channels[place].is_shaken = true;
    }
}
