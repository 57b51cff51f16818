//! The atomics through which the audio thread and the others see each other.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicU64, AtomicUsize};

use atomic_float::AtomicF32;

use super::learned::{Learned, Slots};
use super::settings::{MixControllers, Settings};
use crate::kit::{NoteMap, PAD_COUNT};

/// Stands for `None` where a MIDI number, which has seven bits, is packed into a byte.
const ABSENT: u8 = u8::MAX;
const NO_NOTE: u16 = u16::from_le_bytes([ABSENT; 2]);

/// A note that arrived over MIDI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReceivedNote {
    /// Its key, before the note map.
    pub key: u8,
    /// Its channel, from 0 to 15.
    pub channel: u8,
}

pub(super) struct Shared {
    pub pads: [SharedPad; PAD_COUNT],
    /// A bit for each pad that has been clicked. The remote sets it, and the audio thread clears it.
    pub auditions: AtomicU64,
    pub output_peak: Peak,
    /// The overheads' and the room pair's.
    pub microphones: [Peak; 2],
    /// The compressor's, in decibels.
    pub reduction: Peak,
    /// Written by the remote.
    pub groove_playing: AtomicBool,
    /// Written by the remote. Packed, so that the audio thread never sees half of a change.
    settings: AtomicU32,
    /// Written by the audio thread, and cleared by the remote.
    last_note: AtomicU16,
    /// Likewise.
    first_controller: AtomicU8,
    pub learned: Slots,
}

#[derive(Default)]
pub(super) struct SharedPad {
    pub peak: Peak,
    /// Written by the audio thread.
    pub hit_count: AtomicU32,
    /// Written by the remote before it sets the pad's bit in [`Shared::auditions`].
    pub audition_velocity: AtomicF32,
    /// Likewise: a place among the pad's notes, or one beyond for its own.
    pub audition_place: AtomicUsize,
}

impl SharedPad {
    pub fn count_hit(&self) {
        self.hit_count.fetch_add(1, Relaxed);
    }
}

/// A meter that the audio thread raises and a reader clears.
#[derive(Default)]
pub(super) struct Peak(AtomicF32);

impl Peak {
    pub fn raise(&self, amplitude: f32) {
        // One thread raises it, so a plain store will do, and costs far less than an exchange.
        if amplitude > self.0.load(Relaxed) {
            self.0.store(amplitude, Relaxed);
        }
    }

    pub fn take(&self) -> f32 {
        self.0.swap(0.0, Relaxed)
    }
}

impl Default for Shared {
    fn default() -> Self {
        let shared = Self {
            pads: Default::default(),
            auditions: AtomicU64::new(0),
            output_peak: Peak::default(),
            microphones: Default::default(),
            reduction: Peak::default(),
            groove_playing: AtomicBool::default(),
            settings: AtomicU32::default(),
            last_note: AtomicU16::new(NO_NOTE),
            first_controller: AtomicU8::new(ABSENT),
            learned: Slots::default(),
        };
        shared.set_settings(Settings::default());
        shared
    }
}

impl Shared {
    /// Without the learned controllers, which the engine looks up one at a time.
    #[inline]
    pub fn settings(&self) -> Settings {
        let [map, channel, pedal_closed, mix] = self.settings.load(Relaxed).to_le_bytes();
        Settings {
            map: NoteMap::ALL[usize::from(map)],
            channel: (channel != ABSENT).then_some(channel),
            pedal_closed,
            mix_controllers: [MixControllers::Obey, MixControllers::Ignore][usize::from(mix)],
            learned: Learned::default(),
        }
    }

    /// A channel that MIDI does not have reads as all, and the closed point is clamped.
    pub fn set_settings(&self, settings: Settings) {
        let channel = settings
            .channel
            .filter(|&channel| channel < 16)
            .unwrap_or(ABSENT);
        let bytes = [
            settings.map as u8,
            channel,
            settings.pedal_closed.clamp(1, 127),
            settings.mix_controllers as u8,
        ];
        self.settings.store(u32::from_le_bytes(bytes), Relaxed);
    }

    pub fn note_controller(&self, number: u8) {
        _ = (self.first_controller).compare_exchange(ABSENT, number, Relaxed, Relaxed);
    }

    pub fn take_first_controller(&self) -> Option<u8> {
        Some(self.first_controller.swap(ABSENT, Relaxed)).filter(|&number| number != ABSENT)
    }

    pub fn set_last_note(&self, note: ReceivedNote) {
        self.last_note
            .store(u16::from_le_bytes([note.key, note.channel]), Relaxed);
    }

    pub fn take_last_note(&self) -> Option<ReceivedNote> {
        let [key, channel] = self.last_note.swap(NO_NOTE, Relaxed).to_le_bytes();
        (key != ABSENT).then_some(ReceivedNote { key, channel })
    }
}
