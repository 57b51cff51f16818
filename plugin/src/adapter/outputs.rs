//! The output buffers that a host hands over, or withholds.

use std::ptr;

/// Far more than any host's blocks hold. Some state no real limit.
const MOST_SCRATCH_FRAMES: usize = 1 << 18;

/// A bus's left and right buffers.
pub type Sides = [*mut f32; 2];

/// The buffers of a bus that is on and whole. Of any other, it silences what there is.
///
/// # Safety
///
/// `channels` must be null or list `count` pointers, each of which is null or holds `frames`.
pub unsafe fn claim(
    channels: *mut *mut f32,
    count: usize,
    frames: usize,
    is_on: bool,
) -> Option<Sides> {
    if channels.is_null() {
        return None;
    }
    // SAFETY: passed on to the caller.
    match *unsafe { std::slice::from_raw_parts(channels, count) } {
        [left, right] if is_on && !left.is_null() && !right.is_null() && left != right => {
            Some([left, right])
        }
        ref unused => {
            for &channel in unused.iter().filter(|channel| !channel.is_null()) {
                // SAFETY: passed on to the caller.
                unsafe { ptr::write_bytes(channel, 0, frames) };
            }
            None
        }
    }
}

/// Buffers that stand in for the host's, and that nobody hears.
#[derive(Default)]
pub struct Scratch(Vec<f32>);

impl Scratch {
    pub fn new(bus_count: usize, most_frames: usize) -> Self {
        Self(vec![
            0.0;
            2 * bus_count
                * most_frames.clamp(1, MOST_SCRATCH_FRAMES)
        ])
    }

    /// As many buses of this length as there is room for.
    pub fn buses(&mut self, frames: usize) -> impl Iterator<Item = Sides> {
        let frames = frames.max(1);
        self.0.chunks_exact_mut(2 * frames).map(move |bus| {
            let (left, right) = bus.split_at_mut(frames);
            [left.as_mut_ptr(), right.as_mut_ptr()]
        })
    }
}
