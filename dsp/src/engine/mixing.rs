//! One part of a run: every channel's voices through its effects to its bus, then the outputs.

use fearless_simd::dispatch;

use super::outputs::{Routing, Window};
use super::render::Engine;
use super::watch::Look;
use crate::hit::Width;
use crate::kit::Return;
use crate::parts::chunk::RUN;
use crate::parts::level::{add, peak};
use crate::parts::ramp::Ramp;

impl Engine {
    /// The bus, from 0, that a pad's next sound goes to.
    pub(super) fn output_of(&self, pad: usize) -> usize {
        match self.routing {
            Routing::Outputs => self.rig.kit.pads[pad].output_at(pad),
            Routing::Stems => pad,
        }
    }

    pub(super) fn mix(&mut self, window: Window<'_, '_>, look: Look) {
        dispatch!(self.simd, _simd => self.mix_in_vectors(window, look));
    }

    #[inline(always)]
    fn mix_in_vectors(&mut self, mut window: Window<'_, '_>, look: Look) {
        let (frames, pedal_closure) = (window.frames(), self.pedal_closure());
        let start = self.performance.clock as usize % RUN;
        let tempo_bpm = match self.groove_leads() {
            true => self.rig.groove.tempo_bpm,
            false => self.performance.tempo_bpm,
        };
        let is_fed = self.channels.iter().any(|it| is_open(&it.sends));
        self.outputs.tend_echo(is_fed, tempo_bpm, look);

        self.voices.line_up();
        for channel in &mut self.channels {
            let (pad, outputs) = (channel.route.pad, &mut *self.outputs);
            let [first, second, more_first, more_second] =
                self.scratch.each_mut().map(|it| &mut it.0[..frames]);
            let voices = (self.voices).render(
                channel.id,
                pedal_closure,
                [first, second],
                [more_first, more_second],
            );
            channel.has_voices = voices.go_on;
            if !channel.is_orphaned && is_open(&channel.gains) {
                outputs.sympathy.hear(pad, start, first);
            }
            if let Some(sound) = outputs.sympathy.sound(pad).filter(|_| channel.is_shaken) {
                add(&sound.0[start..], first);
            }
            let width = channel.chain.process(first, second, voices.width);
            let is_stereo = width == Width::Stereo;
            let sides: [&[f32]; 2] = [first, if is_stereo { second } else { first }];
            let left_peak = peak(sides[0]);
            let peaks = [
                left_peak,
                if is_stereo { peak(sides[1]) } else { left_peak },
            ];
            for (side, out) in window.sides(channel.route.output).into_iter().enumerate() {
                let heard = peaks[side] * channel.gains[side].value() * outputs.gain();
                self.shared.pads[pad].peak.raise(heard);
                channel.gains[side].mix(sides[side], out);
                channel.sends[side].mix(sides[side], &mut outputs.sent[side].0[..frames]);
            }
            if !channel.room_send.is_settled_at(0.0) {
                if !channel.is_orphaned {
                    outputs.room.move_pad(pad, channel.place());
                }
                if is_stereo {
                    for (left, right) in first.iter_mut().zip(&mut *second) {
                        (*left, *right) = (0.5 * (*left + *right), 0.5 * (*left - *right));
                    }
                }
                let gain = channel.room_send;
                for (sent, part) in outputs
                    .room
                    .send(pad, width)
                    .iter_mut()
                    .zip([first, second])
                {
                    channel.room_send = gain;
                    channel.room_send.mix(part, &mut sent.0[start..]);
                }
            }
        }
        let buses = Return::ALL.map(|which| match self.routing {
            Routing::Outputs => self.rig.kit.output_of(which),
            Routing::Stems => which.stem(),
        });
        self.outputs
            .add_returns(&mut window, start, buses, &self.shared);
        self.outputs.finish(&mut window, &self.shared);

        self.voices.retire_ended();
        (self.channels).retain(|channel| channel.has_voices || channel.rings());
    }
}

/// Whether either of two gains lets anything through, now or soon.
fn is_open(gains: &[Ramp; 2]) -> bool {
    !gains.iter().all(|gain| gain.is_settled_at(0.0))
}
