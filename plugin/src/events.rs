//! From the host's events to the engine's.

use batterhead_dsp::engine::Event;
use nice_plug::prelude::NoteEvent;

/// MIDI channel 10, counted from 0, for a note that comes with no channel.
const DRUM_CHANNEL: u8 = 9;

/// VST3 carries controllers as hidden parameters, which the framework always reports as standing
/// here, and Ardour sends all of them back when it reopens a session. That would half close the
/// pedal and move the stick. No MIDI value is lost by ignoring it: it lies between 63 and 64.
const UNTOUCHED_CONTROLLER: f32 = 0.5;

/// The engine's event for a host's, if it means anything to a drum.
pub fn translate(event: NoteEvent<()>) -> Option<Event> {
    let channel = event.channel()?.number();
    let seven_bits = |share: f32| (share * 127.0).round() as u8;
    match event {
        NoteEvent::NoteOn { key, velocity, .. } => Some(Event::NoteOn {
            channel: channel.unwrap_or(DRUM_CHANNEL),
            key: key.number()?,
            velocity,
        }),
        NoteEvent::PolyPressure { key, pressure, .. } => Some(Event::Aftertouch {
            channel: channel.unwrap_or(DRUM_CHANNEL),
            key: key.number()?,
            pressure: seven_bits(pressure),
        }),
        NoteEvent::Choke { key, .. } => Some(Event::Choke {
            channel,
            key: key.number(),
        }),
        NoteEvent::MidiCC { cc, value, .. } if value != UNTOUCHED_CONTROLLER => {
            Some(Event::Controller {
                channel: channel?,
                number: cc,
                value: seven_bits(value),
            })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_midi_value_of_a_controller_arrives_and_an_untouched_one_does_not() {
        let pedal = |value| {
            translate(NoteEvent::MidiCC {
                timing: 0,
                channel: 9,
                cc: 4,
                value,
            })
        };
        for value in 0..=127 {
            assert_eq!(
                pedal(f32::from(value) / 127.0),
                Event::from_midi(&[0xB9, 4, value])
            );
        }
        assert_eq!(pedal(0.5), None);
    }
}
