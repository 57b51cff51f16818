//! An instance in either of our hosts.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use batterhead_dsp::engine::{Settings, TAIL_SECONDS};
use batterhead_dsp::kit::{Control, factory};
use batterhead_host::{Event, State, Stereo, Variant, score, vst3};
use batterhead_offline::song::Song;

/// The command line's own rate.
pub const RATE_HZ: f64 = 48_000.0;
pub const BLOCK_FRAMES: usize = 256;

/// What the checks do with an instance, which both hosts offer under the same names.
pub trait Plugin {
    /// Loads a state, and plays from the start on the main output.
    fn bounce(&mut self, state: &State, events: &[Event], frames: usize) -> Result<Stereo>;
    /// A block of audio, and a turn on the main thread. A call to the host from another is an error.
    fn take_turn(&mut self) -> Result<()>;
    fn position(&mut self, control: Control) -> Option<f64>;
    /// # Safety
    ///
    /// The window must exist until the editor is closed.
    unsafe fn open_editor(&mut self, parent: u32) -> Result<()>;
    fn editor_size(&mut self) -> Option<[u32; 2]>;
    fn asked_size(&self) -> Option<[u32; 2]>;
    fn resize_editor(&mut self, size: [u32; 2]) -> Result<[u32; 2]>;
    fn close_editor(&mut self);
}

macro_rules! hosted {
    ($name:ident, $host:ident) => {
        /// Fields are dropped in order.
        struct $name {
            player: Option<$host::Player>,
            instance: $host::Instance,
            _library: $host::Library,
        }

        impl $name {
            fn load(bundle: &Path) -> Result<Box<dyn Plugin>> {
                let library = $host::Library::load(bundle)?;
                Ok(Box::new(Self {
                    player: None,
                    instance: library.instantiate(Variant::Stereo)?,
                    _library: library,
                }))
            }
        }

        impl Plugin for $name {
            fn bounce(&mut self, state: &State, events: &[Event], frames: usize) -> Result<Stereo> {
                self.instance.load(state)?;
                let mut buses = (self.instance).bounce(RATE_HZ, BLOCK_FRAMES, events, frames)?;
                Ok(buses.swap_remove(0))
            }
            fn take_turn(&mut self) -> Result<()> {
                let player = match &mut self.player {
                    Some(player) => player,
                    none => none.insert(self.instance.activate(RATE_HZ, BLOCK_FRAMES)?),
                };
                player.process(BLOCK_FRAMES, [])?;
                self.instance.idle();
                self.instance.take_calls().map(drop)
            }
            fn position(&mut self, control: Control) -> Option<f64> {
                let parameter = self.instance.id_of(control);
                self.instance.value(parameter)
            }
            unsafe fn open_editor(&mut self, parent: u32) -> Result<()> {
                // SAFETY: passed on to the caller.
                unsafe { self.instance.open_editor(parent) }
            }
            fn editor_size(&mut self) -> Option<[u32; 2]> {
                self.instance.editor_size()
            }
            fn asked_size(&self) -> Option<[u32; 2]> {
                self.instance.asked_size()
            }
            fn resize_editor(&mut self, size: [u32; 2]) -> Result<[u32; 2]> {
                self.instance.resize_editor(size)
            }
            fn close_editor(&mut self) {
                self.instance.close_editor();
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                if let Some(player) = self.player.take() {
                    self.instance.deactivate(player);
                }
            }
        }
    };
}

hosted!(Clap, batterhead_host);
hosted!(Vst3, vst3);

pub fn load(format: &str, bundle: &str) -> Result<Box<dyn Plugin>> {
    match format {
        "clap" => Clap::load(bundle.as_ref()),
        "vst3" => Vst3::load(bundle.as_ref()),
        _ => bail!("{format} is neither clap nor vst3"),
    }
}

/// Writes each kit's own pattern to a file of its name, as bare samples: left and right in turn.
pub fn play_kits(plugin: &mut dyn Plugin, folder: &Path) -> Result<()> {
    for kit in factory::KITS {
        let notes = score(&Song::pattern_of(&kit.kit()), RATE_HZ);
        let frames = notes.last().map_or(0, |last| last.frame) + (TAIL_SECONDS * RATE_HZ) as usize;
        let state = State::new(&kit.kit(), Settings::default())?;
        let [left, right] = &plugin.bounce(&state, &notes, frames)?;
        let samples = left.iter().zip(right).flat_map(<[_; 2]>::from);
        let bytes = Vec::from_iter(samples.flat_map(|sample| sample.to_le_bytes()));
        fs::write(folder.join(kit.name), bytes)?;
    }
    Ok(())
}
