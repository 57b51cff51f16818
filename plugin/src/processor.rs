//! The plugin as the framework sees it, and its work on the audio thread.

use std::marker::PhantomData;
use std::sync::Arc;

use arrayvec::ArrayVec;
use batterhead_dsp::engine::{Bus, Engine, Event};
use batterhead_dsp::kit::PAD_COUNT;
use nice_plug::prelude::*;

use crate::worker::{Marker, Worker};
use crate::{Instrument, Variant, Window, events, state};

/// One instance of either plugin.
pub struct Batterhead<V> {
    instrument: Arc<Instrument>,
    /// From activation to deactivation.
    active: Option<Active>,
    /// From just after creation.
    worker: Option<Worker>,
    variant: PhantomData<V>,
}

struct Active {
    engine: Engine,
    api: PluginApi,
    /// The longest block that the host said it would send.
    most_frames: usize,
    transport_was_playing: bool,
}

impl<V> Default for Batterhead<V> {
    fn default() -> Self {
        Self {
            instrument: Arc::default(),
            active: None,
            worker: None,
            variant: PhantomData,
        }
    }
}

impl<V: Variant> Plugin for Batterhead<V> {
    const NAME: &str = V::NAME;
    const VENDOR: &str = "Batterhead";
    const URL: &str = "";
    const EMAIL: &str = "";
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    const AUDIO_IO_LAYOUTS: &[AudioIOLayout] = &[V::LAYOUT];
    const MIDI_INPUT: MidiConfig = MidiConfig::MidiCCs;
    const SAMPLE_ACCURATE_AUTOMATION: bool = true;
    /// Ardour sends every parameter and VST3's 2,080 controllers in one block. The framework
    /// allocates on the audio thread if there is no room for them, and for the music as well.
    const INPUT_EVENT_CAPACITY: usize = 8192;

    type Editor = Window;
    type SysExMessage = ();
    type BackgroundTask = Marker;

    fn task_executor(&mut self) -> TaskExecutor<Self> {
        Box::new(Marker::reach)
    }

    fn editor(&mut self, executor: AsyncExecutor<Self>) -> Option<Self::Editor> {
        // The framework hands out its executor nowhere else.
        self.worker = Some(Worker::new(executor));
        Some(Window::new(Arc::clone(&self.instrument)))
    }

    fn params(&self) -> Arc<dyn Params> {
        self.instrument.clone()
    }

    fn filter_state(state: &mut PluginState) {
        state::sanitise(state);
    }

    fn activate(
        &mut self,
        _: &AudioIOLayout,
        config: &BufferConfig,
        context: &mut impl ActivateContext<Self>,
    ) -> bool {
        let engine = self.instrument.remote().engine(config.sample_rate.into());
        let engine = engine.inspect_err(|error| nice_error!("Batterhead cannot start: {error}"));
        self.active = engine.ok().map(|engine| Active {
            engine,
            api: context.plugin_api(),
            most_frames: config.max_buffer_size as usize,
            transport_was_playing: false,
        });
        self.active.is_some()
    }

    fn reset(&mut self) {
        if let Some(active) = &mut self.active {
            active.engine.handle(Event::Reset);
        }
    }

    fn process(
        &mut self,
        main: &mut Buffer,
        extra: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        let Some(active) = &mut self.active else {
            return ProcessStatus::Error("the host has not activated the plugin");
        };
        let frames = main.samples();
        // The CLAP wrapper cuts a block at each parameter event without checking its time, so one
        // beyond the block's end would have us write beyond the host's buffer.
        if frames > active.most_frames && active.api == PluginApi::Clap {
            return ProcessStatus::Error("the block is longer than the host's buffer");
        }
        let playing = context.transport().playing;
        if playing && !active.transport_was_playing {
            active.engine.handle(Event::TransportStart);
        }
        active.transport_was_playing = playing;

        let mut buses = ArrayVec::<Bus<'_>, PAD_COUNT>::new();
        buses.extend(stereo(main));
        buses.extend(extra.outputs.iter_mut().filter_map(stereo));

        let (engine, positions) = (&mut active.engine, &self.instrument.parameters);
        let mut start = 0;
        while let Some(event) = context.next_event() {
            let Some(translated) = events::translate(event) else {
                continue;
            };
            // A late event plays at once. One at the very end, which is where a note stands that
            // shares its sample with a parameter change, waits in the engine for the next call.
            let due = (event.timing() as usize).clamp(start, frames);
            engine.render(positions, &mut buses, start..due);
            engine.handle(translated);
            start = due;
        }
        engine.render(positions, &mut buses, start..frames);

        // A sleeping plugin would miss a click on a pad, and an idle block costs next to nothing.
        ProcessStatus::KeepAlive
    }

    fn deactivate(&mut self) {
        let api = self.active.take().map(|active| active.api);
        if let (Some(PluginApi::Vst3), Some(worker)) = (api, &self.worker) {
            worker.drain();
        }
    }
}

fn stereo<'a>(buffer: &'a mut Buffer<'_>) -> Option<Bus<'a>> {
    match buffer.as_slice() {
        [left, right] => Some(Bus { left, right }),
        _ => None,
    }
}

impl<V: Variant> ClapPlugin for Batterhead<V> {
    const CLAP_ID: &str = V::CLAP_ID;
    const CLAP_DESCRIPTION: Option<&str> = Some(V::DESCRIPTION);
    const CLAP_MANUAL_URL: Option<&str> = None;
    const CLAP_SUPPORT_URL: Option<&str> = None;
    const CLAP_FEATURES: &[ClapFeature] = &[
        ClapFeature::Instrument,
        ClapFeature::Drum,
        ClapFeature::Synthesizer,
        ClapFeature::Stereo,
    ];

    fn remote_controls(&self, context: &mut impl RemoteControlsContext) {
        self.instrument.parameters.add_remote_pages(context);
    }
}

impl<V: Variant> Vst3Plugin for Batterhead<V> {
    const VST3_CLASS_ID: [u8; 16] = V::VST3_CLASS_ID;
    const VST3_SUBCATEGORIES: &[Vst3SubCategory] = &[
        Vst3SubCategory::Instrument,
        Vst3SubCategory::Drum,
        Vst3SubCategory::Synth,
    ];
}
