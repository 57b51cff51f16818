//! A state in CLAP's streams, with its length before it.

use std::io::{self, Read, Write};

use clap_sys::ext::state::clap_plugin_state;
use clap_sys::plugin::clap_plugin;
use clap_sys::stream::{clap_istream, clap_ostream};

use super::call;
use super::instance::Instance;
use crate::adapter::MOST_STATE_BYTES;

pub static STATE: clap_plugin_state = clap_plugin_state {
    save: Some(save),
    load: Some(load),
};

unsafe extern "C" fn save(plugin: *const clap_plugin, stream: *const clap_ostream) -> bool {
    let state = unsafe { Instance::of(plugin) }.instrument.save();
    let bytes = [&(state.len() as u64).to_le_bytes(), state.as_slice()].concat();
    unsafe { stream.as_ref() }.is_some_and(|stream| Output(stream).write_all(&bytes).is_ok())
}

unsafe extern "C" fn load(plugin: *const clap_plugin, stream: *const clap_istream) -> bool {
    let instance = unsafe { Instance::of(plugin) };
    // A broken stream is refused, and reported, as an empty one.
    let bytes = unsafe { stream.as_ref() }.and_then(|stream| read(Input(stream)));
    let is_loaded = instance.instrument.load(&bytes.unwrap_or_default()).is_ok();
    unsafe { instance.tell_host() };
    is_loaded
}

fn read(mut stream: impl Read) -> Option<Vec<u8>> {
    let (mut length, mut bytes) = ([0; _], Vec::new());
    stream.read_exact(&mut length).ok()?;
    let length = Some(u64::from_le_bytes(length)).filter(|&length| length <= MOST_STATE_BYTES)?;
    stream.take(length).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

struct Input<'a>(&'a clap_istream);

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (start, size) = (buffer.as_mut_ptr().cast(), buffer.len() as u64);
        usize::try_from(unsafe { call!(self.0.read, self.0, start, size) })
            .map_err(io::Error::other)
    }
}

struct Output<'a>(&'a clap_ostream);

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (start, size) = (bytes.as_ptr().cast(), bytes.len() as u64);
        usize::try_from(unsafe { call!(self.0.write, self.0, start, size) })
            .map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
