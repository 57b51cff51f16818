//! Short renders that must be finite.

use batterhead_dsp::bare;
use batterhead_dsp::engine::{Event, Settings};
use batterhead_dsp::kit::{Kit, Note, Pad, Sound, Trigger};
use batterhead_dsp::physical::{self, TimedHit};
use batterhead_offline::render::{Player, Setup};
use batterhead_offline::song::TimedEvent;

/// Long enough for a stick to leave the head at most rates.
const FRAMES: usize = 1024;

/// The exact integrator is some twenty times as slow.
const EXACT_FRAMES: usize = 64;

/// Both limits, and the usual ones.
const RATES_HZ: [f64; 4] = [8_000.0, 44_100.0, 48_000.0, 384_000.0];

/// A rate that any change of an input may change.
pub fn rate_for(input: &[u8]) -> f64 {
    let sum: usize = input.iter().map(|&byte| usize::from(byte)).sum();
    RATES_HZ[sum % RATES_HZ.len()]
}

/// A flam on one voice, where no ceiling can hide a fault.
pub fn bare(sound: &Sound, rate_hz: f64) {
    let hits = [(0, 1.0), (EXACT_FRAMES / 2, 0.5)];
    let hits = hits.map(|(sample, velocity)| TimedHit { sample, velocity });
    let mut samples = bare::render(sound, rate_hz, &hits, Some(FRAMES)).unwrap();
    assert!(samples.iter().all(|sample| sample.is_finite()));
    if let Some(drum) = sound.exported() {
        physical::render_exact(&drum, rate_hz, &hits, &mut samples[..EXACT_FRAMES]).unwrap();
        assert!(samples.iter().all(|sample| sample.is_finite()));
    }
}

/// Strikes the first and last note of each pad, as hard as can be.
pub fn every_pad(mut kit: Kit, settings: Settings, rate_hz: f64) {
    let keys = Vec::from_iter(kit.pads.iter_mut().flat_map(outer_keys));
    let channel = settings.channel.unwrap_or(0);
    let hits = (0..).zip(keys).map(|(sample, key)| TimedEvent {
        sample,
        event: Event::note(channel, key, 127),
    });
    events(kit, settings, rate_hz, hits);
}

/// A pad that answers no note is given one.
fn outer_keys(pad: &mut Pad) -> [u8; 2] {
    if let Some(range) = pad.keys {
        return [range.low, range.high];
    }
    if pad.notes.is_empty() {
        pad.notes.push(Trigger::new(Note::Key(0)));
    }
    [0, pad.notes.len() - 1].map(|index| pad.notes[index].note.general_midi_key())
}

/// Plays the first block of a performance.
pub fn events(
    kit: Kit,
    settings: Settings,
    sample_rate_hz: f64,
    events: impl Iterator<Item = TimedEvent>,
) {
    let setup = Setup {
        settings,
        sample_rate_hz,
        block: FRAMES,
        buses: 1,
    };
    let mut player = Player::new(kit, setup, Box::new(events)).unwrap();
    player.next_block();
    // The meter is read before the ceiling, which would hide a sample that is not finite.
    assert!(player.take_peak().is_finite());
}
