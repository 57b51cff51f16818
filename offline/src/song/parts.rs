//! Which channels are drum parts, as a General MIDI, GS or XG module follows it through a song.

use std::array;

use batterhead_dsp::groove::DRUM_CHANNEL;

use super::track::Message;

const CHANNEL_COUNT: usize = 16;

const BANK_SELECT_CC: u8 = 0;

/// General MIDI 2's banks of kits and of melodic sounds, and XG's of effect kits and drum kits.
const GM2_DRUM_BANK: u8 = 120;
const GM2_MELODY_BANK: u8 = 121;
const XG_DRUM_BANKS: [u8; 2] = [126, 127];

/// The standard that the song last declared, which decides what a bank means. Under GS, XG's drum
/// banks hold basses and pianos.
#[derive(Clone, Copy, PartialEq)]
enum Standard {
    GmOrGs,
    Gm2,
    Xg,
}

pub struct Parts {
    standard: Standard,
    is_drums: [bool; CHANNEL_COUNT],
}

impl Default for Parts {
    fn default() -> Self {
        Self::reset(Standard::GmOrGs)
    }
}

impl Parts {
    fn reset(standard: Standard) -> Self {
        Self {
            standard,
            is_drums: array::from_fn(|channel| channel == usize::from(DRUM_CHANNEL)),
        }
    }

    pub fn is_drums(&self, channel: u8) -> bool {
        self.is_drums[usize::from(channel)]
    }

    pub fn follow(&mut self, message: Message<'_>) {
        match message {
            Message::Exclusive(bytes) => self.follow_exclusive(bytes),
            Message::Channel([status @ 0xB0..=0xBF, BANK_SELECT_CC, bank]) => {
                self.select_bank(status & 0x0F, bank);
            }
            _ => {}
        }
    }

    fn follow_exclusive(&mut self, bytes: &[u8]) {
        match *bytes {
            // General MIDI on, General MIDI 2 on, GS reset or mode set, and XG on.
            [0x7E, _, 0x09, 0x01, ..] => *self = Self::default(),
            [0x7E, _, 0x09, 0x03, ..] => *self = Self::reset(Standard::Gm2),
            [0x41, _, 0x42, 0x12, 0x40 | 0x00, 0x00, 0x7F, ..] => *self = Self::default(),
            [0x43, 0x10..=0x1F, 0x4C, 0x00, 0x00, 0x7E | 0x7F, ..] => {
                *self = Self::reset(Standard::Xg);
            }
            // GS's "use for rhythm part". Its blocks count channel 10 first, and then the rest.
            [
                0x41,
                _,
                0x42,
                0x12,
                0x40,
                block @ 0x10..=0x1F,
                0x15,
                map,
                ..,
            ] => {
                let channel = match block & 0x0F {
                    0 => DRUM_CHANNEL,
                    part @ 1..=DRUM_CHANNEL => part - 1,
                    part => part,
                };
                self.is_drums[usize::from(channel)] = map != 0;
            }
            // XG's "part mode", and its way to select a bank without a controller.
            [0x43, 0x10..=0x1F, 0x4C, 0x08, part @ ..16, 0x07, mode, ..] => {
                self.is_drums[usize::from(part)] = mode != 0;
            }
            [0x43, 0x10..=0x1F, 0x4C, 0x08, part @ ..16, 0x01, bank, ..] => {
                self.select_bank(part, bank);
            }
            _ => {}
        }
    }

    fn select_bank(&mut self, channel: u8, bank: u8) {
        let is_drums = &mut self.is_drums[usize::from(channel)];
        *is_drums = match (self.standard, bank) {
            (Standard::Gm2 | Standard::Xg, GM2_DRUM_BANK) => true,
            (Standard::Gm2, GM2_MELODY_BANK) => false,
            (Standard::Xg, _) if XG_DRUM_BANKS.contains(&bank) => true,
            // Sequencers send bank 0 on every channel, and mean nothing by it on the drums'.
            (Standard::Xg, _) if channel != DRUM_CHANNEL => false,
            _ => *is_drums,
        };
    }
}
