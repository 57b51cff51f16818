//! A stream of bytes in memory.

use std::cell::RefCell;
use std::ffi::c_void;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::slice;

use vst3::Class;
use vst3::Steinberg::IBStream_::IStreamSeekMode_::{kIBSeekCur, kIBSeekEnd};
use vst3::Steinberg::{IBStream, IBStreamTrait, kResultFalse, kResultOk, tresult};

pub struct Stream(pub RefCell<Cursor<Vec<u8>>>);

impl Stream {
    pub fn new(bytes: &[u8]) -> Self {
        Self(RefCell::new(Cursor::new(bytes.to_vec())))
    }
}

impl Class for Stream {
    type Interfaces = (IBStream,);
}

/// Reports a count through a pointer that the plugin may leave null.
unsafe fn answer<T>(count: std::io::Result<T>, place: *mut T) -> tresult {
    let Ok(count) = count else {
        return kResultFalse;
    };
    if let Some(place) = unsafe { place.as_mut() } {
        *place = count;
    }
    kResultOk
}

impl IBStreamTrait for Stream {
    unsafe fn read(&self, buffer: *mut c_void, size: i32, done: *mut i32) -> tresult {
        let buffer = unsafe { slice::from_raw_parts_mut(buffer.cast(), size as usize) };
        let count = self.0.borrow_mut().read(buffer);
        unsafe { answer(count.map(|count| count as i32), done) }
    }

    unsafe fn write(&self, buffer: *mut c_void, size: i32, done: *mut i32) -> tresult {
        let buffer = unsafe { slice::from_raw_parts(buffer.cast(), size as usize) };
        let count = self.0.borrow_mut().write(buffer);
        unsafe { answer(count.map(|count| count as i32), done) }
    }

    unsafe fn seek(&self, offset: i64, mode: i32, place: *mut i64) -> tresult {
        let target = match mode {
            _ if mode == kIBSeekCur as i32 => SeekFrom::Current(offset),
            _ if mode == kIBSeekEnd as i32 => SeekFrom::End(offset),
            _ => SeekFrom::Start(offset as u64),
        };
        let position = self.0.borrow_mut().seek(target);
        unsafe { answer(position.map(|position| position as i64), place) }
    }

    unsafe fn tell(&self, place: *mut i64) -> tresult {
        unsafe { self.seek(0, kIBSeekCur as i32, place) }
    }
}
