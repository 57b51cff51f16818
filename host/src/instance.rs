//! Loading the plugin, and everything that a host does with it on the main thread.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::{CStr, CString};
use std::path::Path;
use std::{env, thread};

use anyhow::{Context, Result};
use batterhead_dsp::kit::Control;
use clack_extensions::audio_ports::{AudioPortInfoBuffer, PluginAudioPorts};
use clack_extensions::gui::{GuiApiType, GuiConfiguration, PluginGui, Window};
use clack_extensions::params::{ParamInfoBuffer, PluginParams};
use clack_extensions::remote_controls::{PluginRemoteControls, RemoteControlsPageBuffer};
use clack_extensions::state::PluginState;
use clack_host::entry::EntryDescriptor;
use clack_host::extensions::{Extension, PluginExtensionSide};
use clack_host::prelude::*;

use crate::callbacks::{AnyThread, Callbacks, MainThread};
use crate::event::Event;
use crate::player::{Player, Stereo};
use crate::state::State;

/// CLAP's own limit on a name, which is ample for a value.
const TEXT_BYTES: usize = 256;

/// A loaded plugin file.
pub struct Library(PluginEntry);

impl Library {
    /// Names a bundle for [`Self::under_test`] to load.
    pub const BUNDLE_VARIABLE: &str = "BATTERHEAD_CLAP";

    /// Loads a build of Batterhead.
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: the callers name this project's own build, which is a CLAP library.
        let entry = unsafe { PluginEntry::load(path) };
        let entry = entry.with_context(|| format!("cannot load {}", path.display()))?;
        Ok(Self(entry))
    }

    /// Loads the bundle that [`Self::BUNDLE_VARIABLE`] names, or else the dynamic library that
    /// Cargo built beside the running test or benchmark.
    pub fn under_test() -> Result<Self> {
        let file_name = format!("{DLL_PREFIX}batterhead_plugin{DLL_SUFFIX}");
        match env::var_os(Self::BUNDLE_VARIABLE) {
            Some(bundle) => Self::load(bundle.as_ref()),
            None => Self::load(&env::current_exe()?.with_file_name(file_name)),
        }
    }

    /// Opens a plugin that is linked into this program, and so uses this program's allocator.
    ///
    /// # Safety
    ///
    /// `entry` must be a valid CLAP entry.
    pub unsafe fn linked(entry: &'static EntryDescriptor) -> Result<Self> {
        // SAFETY: passed on to the caller.
        Ok(Self(unsafe { PluginEntry::load_from_raw(entry, c"") }?))
    }

    /// Creates an instance, whose main thread is this one.
    pub fn instantiate(&self, variant: Variant) -> Result<Instance> {
        let info = HostInfo::new("batterhead-host", "", "", env!("CARGO_PKG_VERSION"))?;
        let main_thread = thread::current().id();
        Ok(Instance(PluginInstance::new(
            |_| AnyThread { main_thread },
            |_| MainThread::default(),
            &self.0,
            variant.id(),
            &info,
        )?))
    }
}

/// The plugins in the bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// "Batterhead".
    Stereo,
    /// "Batterhead Multi".
    Multi,
}

impl Variant {
    /// The id as a saved project holds it. It is spelled out here, and not taken from the plugin,
    /// so that a change of id fails every test.
    const fn id(self) -> &'static CStr {
        match self {
            Self::Stereo => c"batterhead.stereo",
            Self::Multi => c"batterhead.multi",
        }
    }
}

/// A parameter as the plugin lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// What events and saved automation call it.
    pub id: ClapId,
    /// What the user sees.
    pub name: String,
    /// The folder that it is listed in.
    pub group: String,
    /// Its value in a new instance.
    pub default: f64,
}

/// A page of eight knobs for a hardware controller.
#[derive(Clone, Debug)]
pub struct Page {
    /// What the user sees.
    pub name: String,
    /// The parameter under each knob.
    pub parameters: [Option<ClapId>; 8],
}

/// One instance of the plugin. Its [`Player`] must go before it does.
pub struct Instance(PluginInstance<Callbacks>);

impl Instance {
    fn extension<E: Extension<ExtensionSide = PluginExtensionSide>>(&self) -> E {
        let extension = self.0.plugin_shared_handle().get_extension();
        extension.unwrap_or_else(|| panic!("the plugin lacks {:?}", E::IDENTIFIERS))
    }

    /// Every parameter, in the plugin's order.
    pub fn parameters(&mut self) -> Vec<Parameter> {
        let (list, plugin) = (self.extension::<PluginParams>(), self.0.plugin_handle());
        let mut buffer = ParamInfoBuffer::new();
        let describe = |index| {
            let info = list.get_info(&plugin, index, &mut buffer)?;
            Some(Parameter {
                id: info.id,
                name: text(info.name),
                group: text(info.module),
                default: info.default_value,
            })
        };
        (0..list.count(&plugin)).filter_map(describe).collect()
    }

    /// The id of a control's parameter.
    pub fn id_of(&mut self, control: Control) -> ClapId {
        self.parameters()[control.index()].id
    }

    /// A parameter's present value.
    pub fn value(&mut self, parameter: ClapId) -> Option<f64> {
        let list = self.extension::<PluginParams>();
        list.get_value(&self.0.plugin_handle(), parameter)
    }

    /// How the plugin shows a value.
    pub fn value_to_text(&mut self, parameter: ClapId, value: f64) -> Option<String> {
        let (list, plugin) = (self.extension::<PluginParams>(), self.0.plugin_handle());
        let mut buffer = [0; TEXT_BYTES];
        let shown = list.value_to_text(&plugin, parameter, value, &mut buffer);
        shown.ok().map(|bytes| text(bytes))
    }

    /// How the plugin reads a typed value.
    pub fn text_to_value(&mut self, parameter: ClapId, typed: &str) -> Option<f64> {
        let (list, plugin) = (self.extension::<PluginParams>(), self.0.plugin_handle());
        list.text_to_value(&plugin, parameter, &CString::new(typed).ok()?)
    }

    /// How often the plugin has asked for its parameters to be read again.
    pub fn rescans(&self) -> usize {
        self.0.access_handler(|main| main.rescans.get())
    }

    /// The remote-control pages.
    pub fn pages(&mut self) -> Vec<Page> {
        let pages = self.extension::<PluginRemoteControls>();
        let plugin = self.0.plugin_handle();
        let mut buffer = RemoteControlsPageBuffer::new();
        let describe = |index| {
            let page = pages.get(&plugin, index, &mut buffer)?;
            Some(Page {
                name: text(page.page_name),
                parameters: page.param_ids,
            })
        };
        (0..pages.count(&plugin)).filter_map(describe).collect()
    }

    /// The name of each output bus.
    pub fn outputs(&mut self) -> Vec<String> {
        let (ports, plugin) = (self.extension::<PluginAudioPorts>(), self.0.plugin_handle());
        let mut buffer = AudioPortInfoBuffer::new();
        let name = |index| Some(text(ports.get(&plugin, index, false, &mut buffer)?.name));
        (0..ports.count(&plugin, false)).filter_map(name).collect()
    }

    /// The state, as a project file would hold it.
    pub fn save(&mut self) -> Result<State> {
        let (state, mut bytes) = (self.extension::<PluginState>(), Vec::new());
        state.save(&self.0.plugin_handle(), &mut bytes)?;
        State::from_clap(&bytes)
    }

    /// Restores a state, whether or not audio is running.
    pub fn load(&mut self, state: &State) -> Result<()> {
        self.load_bytes(&state.to_clap())
    }

    /// Like [`Self::load`], for a stream that may hold anything.
    pub fn load_bytes(&mut self, mut bytes: &[u8]) -> Result<()> {
        let state = self.extension::<PluginState>();
        Ok(state.load(&self.0.plugin_handle(), &mut bytes)?)
    }

    /// Opens the editor inside an X11 window.
    ///
    /// # Safety
    ///
    /// The window must exist until [`Self::close_editor`].
    pub unsafe fn open_editor(&mut self, parent: u32) -> Result<()> {
        let (gui, plugin) = (self.extension::<PluginGui>(), self.0.plugin_handle());
        let embedded = GuiConfiguration {
            api_type: GuiApiType::X11,
            is_floating: false,
        };
        gui.create(&plugin, embedded)?;
        // SAFETY: passed on to the caller.
        unsafe { gui.set_parent(&plugin, Window::from_x11_handle(parent.into())) }?;
        Ok(gui.show(&plugin)?)
    }

    /// The open editor's width and height, in pixels.
    pub fn editor_size(&mut self) -> Option<[u32; 2]> {
        let size = self
            .extension::<PluginGui>()
            .get_size(&self.0.plugin_handle())?;
        Some([size.width, size.height])
    }

    /// Closes the editor.
    pub fn close_editor(&mut self) {
        self.extension::<PluginGui>()
            .destroy(&self.0.plugin_handle());
    }

    /// Gives the plugin its turn on the main thread.
    pub fn idle(&mut self) {
        self.0.call_on_main_thread_callback();
    }

    /// Starts audio, in blocks of up to `block_frames`.
    pub fn activate(&mut self, rate_hz: f64, block_frames: usize) -> Result<Player> {
        let configuration = PluginAudioConfiguration {
            sample_rate: rate_hz,
            min_frames_count: 1,
            max_frames_count: block_frames.try_into()?,
        };
        let processor = self.0.activate(|_, _| (), configuration)?;
        Ok(Player::new(processor, self.outputs().len(), block_frames))
    }

    /// Starts audio, plays events that are in order of time, stops, and returns each bus's sound.
    pub fn bounce(
        &mut self,
        rate_hz: f64,
        block_frames: usize,
        events: &[Event],
        frames: usize,
    ) -> Result<Vec<Stereo>> {
        let mut player = self.activate(rate_hz, block_frames)?;
        let buses = player.render(events, frames);
        self.deactivate(player);
        buses
    }

    /// Stops audio.
    pub fn deactivate(&mut self, player: Player) {
        self.0.deactivate(player.stop());
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
