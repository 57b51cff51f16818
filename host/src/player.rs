//! The audio thread's end of an instance.

use anyhow::Result;
use clack_host::events::EventFlags;
use clack_host::events::event_types::{TransportEvent, TransportFlags};
use clack_host::prelude::{
    AudioPortBuffer, AudioPortBufferType, AudioPorts, EventBuffer, EventHeader, InputAudioBuffers,
    OutputEvents, PluginAudioProcessor, ProcessStatus, StoppedPluginAudioProcessor,
};

use crate::callbacks::Callbacks;
use crate::event::Event;

/// Room for a block's events, so that the host's side of a block allocates nothing.
const EVENT_CAPACITY: usize = 4096;

/// The left and right channels of one bus.
pub type Stereo = [Vec<f32>; 2];

/// An activated instance's audio processor, with its buffers.
pub struct Player {
    processor: PluginAudioProcessor<Callbacks>,
    ports: AudioPorts,
    /// The last block. It starts as NaN and is never cleared, since a plugin may not count on that.
    buses: Vec<Stereo>,
    events: EventBuffer,
    transport: TransportEvent,
    block_frames: usize,
}

impl Player {
    pub(crate) fn new(
        processor: StoppedPluginAudioProcessor<Callbacks>,
        bus_count: usize,
        block_frames: usize,
    ) -> Self {
        let channel = vec![f32::NAN; block_frames];
        Self {
            processor: processor.into(),
            ports: AudioPorts::with_capacity(2 * bus_count, bus_count),
            buses: vec![[channel.clone(), channel]; bus_count],
            events: EventBuffer::with_capacity(EVENT_CAPACITY),
            transport: stopped_transport(),
            block_frames,
        }
    }

    pub(crate) fn stop(self) -> StoppedPluginAudioProcessor<Callbacks> {
        self.processor.into_stopped()
    }

    /// Starts or stops the transport, from the next block on.
    pub fn set_playing(&mut self, playing: bool) {
        self.transport
            .flags
            .set(TransportFlags::IS_PLAYING, playing);
    }

    /// Asks the plugin to forget all sound in progress.
    pub fn reset(&mut self) {
        self.processor.reset();
    }

    /// Runs one block, with the events exactly as given, even if they are out of order or range.
    pub fn process(
        &mut self,
        frames: usize,
        events: impl IntoIterator<Item = Event>,
    ) -> Result<ProcessStatus> {
        self.events.clear();
        for event in events {
            event.push_to(&mut self.events);
        }
        let buses = self.buses.iter_mut().map(|bus| AudioPortBuffer {
            latency: 0,
            channels: AudioPortBufferType::f32_output_only(
                bus.iter_mut().map(|channel| &mut channel[..frames]),
            ),
        });
        Ok(self.processor.ensure_processing_started()?.process(
            &InputAudioBuffers::empty(),
            &mut self.ports.with_output_buffers(buses),
            &self.events.as_input(),
            &mut OutputEvents::void(),
            None,
            Some(&self.transport),
        )?)
    }

    /// The buffers that [`Self::process`] writes the start of.
    pub fn buses(&self) -> &[Stereo] {
        &self.buses
    }

    /// Plays events, which are in order of time, and hands each block with its length to `listen`.
    pub fn play(
        &mut self,
        mut events: &[Event],
        frames: usize,
        mut listen: impl FnMut(&[Stereo], usize),
    ) -> Result<()> {
        for start in (0..frames).step_by(self.block_frames) {
            let length = self.block_frames.min(frames - start);
            let is_due = |event: &&Event| event.frame < start + length;
            let due;
            (due, events) = events.split_at(events.iter().take_while(is_due).count());
            let in_block = |event: &Event| event.action.at(event.frame - start);
            self.process(length, due.iter().map(in_block))?;
            listen(&self.buses, length);
        }
        Ok(())
    }

    /// Plays events, which are in order of time, and returns the sound of each bus.
    pub fn render(&mut self, events: &[Event], frames: usize) -> Result<Vec<Stereo>> {
        let mut recording = vec![Stereo::default(); self.buses.len()];
        self.play(events, frames, |buses, length| {
            for (track, channel) in recording.iter_mut().flatten().zip(buses.iter().flatten()) {
                track.extend_from_slice(&channel[..length]);
            }
        })?;
        Ok(recording)
    }
}

fn stopped_transport() -> TransportEvent {
    TransportEvent {
        header: EventHeader::new_core(0, EventFlags::empty()),
        flags: TransportFlags::empty(),
        song_pos_beats: Default::default(),
        song_pos_seconds: Default::default(),
        tempo: 0.0,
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
