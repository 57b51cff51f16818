//! Text in a host's fixed buffers. What does not fit is cut between characters.

use std::ffi::c_char;

pub fn put_utf8<const UNITS: usize>(buffer: &mut [c_char; UNITS], text: &str) {
    let fitting = &text[..text.floor_char_boundary(UNITS - 1)];
    for (place, byte) in buffer.iter_mut().zip(fitting.bytes().chain([0])) {
        *place = byte as c_char;
    }
}

pub fn utf16<const UNITS: usize>(text: &str) -> [u16; UNITS] {
    let (mut buffer, mut length) = ([0; UNITS], 0);
    for character in text.chars() {
        if length + character.len_utf16() >= UNITS {
            break;
        }
        length += character.encode_utf16(&mut buffer[length..]).len();
    }
    buffer
}
