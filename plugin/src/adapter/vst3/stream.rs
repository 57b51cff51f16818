//! A VST3 host's stream of bytes.

use std::io::{self, Read, Write};

use vst3::ComRef;
use vst3::Steinberg::{IBStream, IBStreamTrait};

/// Hosts disagree on the result of a call that meets the end, so only its count is believed.
pub struct Stream<'a>(pub ComRef<'a, IBStream>);

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (size, mut count) = (buffer.len().try_into().unwrap_or(i32::MAX), 0);
        unsafe { self.0.read(buffer.as_mut_ptr().cast(), size, &mut count) };
        Ok(count.clamp(0, size) as usize)
    }
}

impl Write for Stream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (size, mut count) = (bytes.len().try_into().unwrap_or(i32::MAX), 0);
        unsafe {
            self.0
                .write(bytes.as_ptr().cast_mut().cast(), size, &mut count)
        };
        Ok(count.clamp(0, size) as usize)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
