//! CLAP's calls on the audio thread.

use std::ptr;

use anyhow::Result;
use clack_host::events::EventFlags;
use clack_host::events::event_types::{TransportEvent, TransportFlags};
use clack_host::prelude::{
    EventBuffer, EventHeader, InputAudioBuffers, OutputAudioBuffers, OutputEvents,
    PluginAudioProcessor, ProcessStatus, StoppedPluginAudioProcessor,
};
use clap_sys::audio_buffer::clap_audio_buffer;

use super::callbacks::Callbacks;
use crate::event::{Action, Event};
use crate::player::{Block, EVENT_CAPACITY, Processor, USUAL_BPM};

pub struct Audio {
    processor: PluginAudioProcessor<Callbacks>,
    events: EventBuffer,
    transport: TransportEvent,
}

impl Audio {
    pub(super) fn new(processor: StoppedPluginAudioProcessor<Callbacks>) -> Self {
        Self {
            processor: processor.into(),
            events: EventBuffer::with_capacity(EVENT_CAPACITY),
            transport: stopped_transport(),
        }
    }

    pub(super) fn stop(self) -> StoppedPluginAudioProcessor<Callbacks> {
        self.processor.into_stopped()
    }
}

impl Processor for Audio {
    type Status = ProcessStatus;

    fn process(
        &mut self,
        block: Block,
        events: impl Iterator<Item = Event>,
    ) -> Result<ProcessStatus> {
        let flags = &mut self.transport.flags;
        flags.set(TransportFlags::IS_PLAYING, block.playing);
        let opening = self.transport;
        self.events.clear();
        for event in events {
            if let Action::Tempo { bpm } = event.action {
                self.transport.tempo = bpm;
                let header = EventHeader::new_core(event.frame as u32, EventFlags::empty());
                self.events.push(&TransportEvent {
                    header,
                    ..self.transport
                });
            } else {
                event.push_to(&mut self.events);
            }
        }
        let mut buses = block.buses.map(|bus| clap_audio_buffer {
            data32: bus.channels,
            data64: ptr::null_mut(),
            channel_count: bus.channel_count,
            latency: 0,
            constant_mask: 0,
        });
        let (buses, frames) = (&mut buses[..block.bus_count], block.frames.try_into()?);
        // SAFETY: each of a block's channels is null, or holds its frames.
        let mut outputs = unsafe { OutputAudioBuffers::from_raw_buffers(buses, frames) };
        Ok(self.processor.ensure_processing_started()?.process(
            &InputAudioBuffers::empty(),
            &mut outputs,
            &self.events.as_input(),
            &mut OutputEvents::void(),
            None,
            Some(&opening),
        )?)
    }

    fn reset(&mut self) {
        self.processor.reset();
    }
}

fn stopped_transport() -> TransportEvent {
    TransportEvent {
        header: EventHeader::new_core(0, EventFlags::empty()),
        flags: TransportFlags::HAS_TEMPO,
        song_pos_beats: Default::default(),
        song_pos_seconds: Default::default(),
        tempo: USUAL_BPM,
        tempo_inc: 0.0,
        loop_start_beats: Default::default(),
        loop_end_beats: Default::default(),
        loop_start_seconds: Default::default(),
        loop_end_seconds: Default::default(),
        bar_start: Default::default(),
        bar_number: 0,
        time_signature_numerator: 0,
        time_signature_denominator: 0,
    }
}
