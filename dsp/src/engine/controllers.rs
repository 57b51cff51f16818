//! The state of the MIDI controllers.

/// The hi-hat pedal, which rises as it closes.
const PEDAL_CC: usize = 4;
const VOLUME_CC: u8 = 7;
const PAN_CC: u8 = 10;
const EXPRESSION_CC: u8 = 11;

pub(super) const HIGHEST_VALUE: u8 = 127;
pub(super) const CENTRE_VALUE: u8 = 64;

/// The channels that MIDI has.
const CHANNEL_COUNT: usize = 16;

/// Stands for the channel of a pattern's notes and of auditions, which no controller reaches.
pub(super) const OWN_CHANNEL: u8 = CHANNEL_COUNT as u8;

pub(super) struct Controllers {
    /// The last value of each, on any channel. All start at 0: pedal open, stick where the pad puts it.
    latest: [u8; 128],
    channels: [ChannelState; CHANNEL_COUNT],
}

#[derive(Clone, Copy)]
struct ChannelState {
    volume: u8,
    pan: u8,
    expression: u8,
    bend: f32,
}

/// What a MIDI channel does to the level and pan of its notes.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ChannelMix {
    pub gain: f32,
    pub pan_percent: f32,
}

const UNTOUCHED: ChannelState = ChannelState {
    volume: HIGHEST_VALUE,
    pan: CENTRE_VALUE,
    expression: HIGHEST_VALUE,
    bend: 0.0,
};

impl Default for Controllers {
    fn default() -> Self {
        Self {
            latest: [0; 128],
            channels: [UNTOUCHED; CHANNEL_COUNT],
        }
    }
}

impl Controllers {
    pub fn set(&mut self, channel: u8, number: u8, value: u8) {
        if number > HIGHEST_VALUE || value > HIGHEST_VALUE {
            return;
        }
        self.latest[usize::from(number)] = value;
        match (self.channels.get_mut(usize::from(channel)), number) {
            (Some(state), VOLUME_CC) => state.volume = value,
            (Some(state), PAN_CC) => state.pan = value,
            (Some(state), EXPRESSION_CC) => state.expression = value,
            _ => {}
        }
    }

    pub fn set_bend(&mut self, channel: u8, amount: f32) {
        if let Some(state) = self.channels.get_mut(usize::from(channel)) {
            state.bend = amount;
        }
    }

    /// Volume and pan stay, as General MIDI asks.
    pub fn reset(&mut self, channel: u8) {
        self.latest = [0; 128];
        self.set_bend(channel, 0.0);
        if let Some(state) = self.channels.get_mut(usize::from(channel)) {
            state.expression = HIGHEST_VALUE;
        }
    }

    /// From 0, open, to 1 at or beyond the closed point.
    pub fn pedal_closure(&self, closed_point: u8) -> f32 {
        (f32::from(self.latest[PEDAL_CC]) / f32::from(closed_point)).min(1.0)
    }

    /// A controller's value, from 0 to 1.
    pub fn share(&self, number: u8) -> f64 {
        self.latest
            .get(usize::from(number))
            .map_or(0.0, |&value| f64::from(value) / f64::from(HIGHEST_VALUE))
    }

    /// From −1 to 1.
    pub fn bend(&self, channel: u8) -> f32 {
        self.of(channel).bend
    }

    /// General MIDI's square law for volume and for expression. `ignored` has a bit for each
    /// controller that is to count as untouched.
    pub fn mix(&self, channel: u8, ignored: u128) -> ChannelMix {
        let state = self.of(channel);
        let heard = |number: u8, value: u8, untouched: u8| {
            f32::from(if ignored >> number & 1 == 1 {
                untouched
            } else {
                value
            })
        };
        let level = heard(VOLUME_CC, state.volume, HIGHEST_VALUE)
            * heard(EXPRESSION_CC, state.expression, HIGHEST_VALUE)
            / f32::from(HIGHEST_VALUE).powi(2);
        let off_centre = heard(PAN_CC, state.pan, CENTRE_VALUE) - f32::from(CENTRE_VALUE);
        ChannelMix {
            gain: level * level,
            pan_percent: (100.0 * off_centre / f32::from(HIGHEST_VALUE - CENTRE_VALUE)).max(-100.0),
        }
    }

    fn of(&self, channel: u8) -> ChannelState {
        *self
            .channels
            .get(usize::from(channel))
            .unwrap_or(&UNTOUCHED)
    }
}
