//! The plugin as the framework sees it: in a CLAP host, and in the standalone app.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use arrayvec::ArrayVec;
use batterhead_dsp::engine::Bus;
use nice_plug::prelude::*;

use crate::processor::Processor;
use crate::variant::{BusSet, MOST_BUSES};
use crate::{Instrument, Variant, Window};

/// One instance of either plugin.
pub struct Batterhead<V> {
    shared: Shared,
    processor: Processor,
    variant: PhantomData<V>,
}

/// What an instance shares with the adapter around it.
#[derive(Clone)]
pub struct Shared {
    pub instrument: Arc<Instrument>,
    /// The buses whose buffers, in this block, are only the adapter's stand-ins.
    pub missing_buses: Arc<BusSet>,
}

impl<V: Variant> Default for Batterhead<V> {
    fn default() -> Self {
        let instrument = V::instrument();
        Self {
            processor: Processor::new(Arc::clone(&instrument)),
            shared: Shared {
                instrument,
                missing_buses: Arc::default(),
            },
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
    /// The framework allocates on the audio thread for any more notes and controllers in a block.
    const INPUT_EVENT_CAPACITY: usize = 8192;

    type Editor = Window;
    type SysExMessage = ();
    /// A task is the one way into a plugin that the framework has wrapped. The adapter runs this
    /// one itself, once. None may be queued, as the framework's worker dies of a task that outlives
    /// its instance.
    type BackgroundTask = Sender<Shared>;

    fn task_executor(&mut self) -> TaskExecutor<Self> {
        let shared = self.shared.clone();
        Box::new(move |adapter| _ = adapter.send(shared.clone()))
    }

    fn editor(&mut self, _: AsyncExecutor<Self>) -> Option<Self::Editor> {
        Window::new(Arc::clone(&self.shared.instrument))
    }

    fn params(&self) -> Arc<dyn Params> {
        self.shared.instrument.clone()
    }

    fn activate(
        &mut self,
        _: &AudioIOLayout,
        config: &BufferConfig,
        _: &mut impl ActivateContext<Self>,
    ) -> bool {
        self.processor.activate(config.sample_rate.into());
        true
    }

    fn reset(&mut self) {
        self.processor.reset();
    }

    fn process(
        &mut self,
        main: &mut Buffer,
        extra: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        let frames = main.samples();
        let mut buses = ArrayVec::<Bus<'_>, MOST_BUSES>::new();
        buses.push(stereo(main, true));
        for (index, buffer) in (1..).zip(extra.outputs.iter_mut()) {
            buses.push(stereo(buffer, !self.shared.missing_buses.contains(index)));
        }

        self.processor.begin_block(context.transport());
        let mut start = 0;
        while let Some(event) = context.next_event() {
            // A late event plays at once. A note that shares its sample with a parameter change
            // stands at the very end.
            let due = (event.timing() as usize).clamp(start, frames);
            self.processor.render(&mut buses, start..due);
            self.processor.handle(event);
            start = due;
        }
        self.processor.render(&mut buses, start..frames);

        // A sleeping plugin would miss a click on a pad, and an idle block costs next to nothing.
        ProcessStatus::KeepAlive
    }

    fn deactivate(&mut self) {
        self.processor.deactivate();
    }
}

fn stereo<'a>(buffer: &'a mut Buffer<'_>, is_on: bool) -> Bus<'a> {
    match buffer.as_slice() {
        [left, right] if is_on => Bus { left, right },
        _ => Bus {
            left: &mut [],
            right: &mut [],
        },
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
        self.shared.instrument.parameters.add_remote_pages(context);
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
