//! The `tr808` kit beside Michael Fischer's recordings of the machine.

use std::path::Path;

use anyhow::{Context, Result};
use batterhead_dsp::engine::{Event, Settings};
use batterhead_dsp::kit::factory;
use batterhead_offline::analysis::{Distance, Features};
use batterhead_offline::recording::{RATE_HZ, Recording};
use batterhead_offline::render::{Player, Setup};
use batterhead_offline::song::{DRUM_CHANNEL, TimedEvent};

/// Each key, and the recording that it stands beside.
const KEYS: [(u8, &str); 19] = [
    (36, "BD5050"),
    (35, "BD5025"),
    (38, "SD5050"),
    (40, "SD5010"),
    (37, "RS"),
    (39, "CP"),
    (42, "CH"),
    (46, "OH50"),
    (43, "LT50"),
    (45, "MT50"),
    (48, "HT50"),
    (49, "CY5050"),
    (51, "CY5050"),
    (56, "CB"),
    (64, "LC50"),
    (63, "MC50"),
    (62, "HC50"),
    (70, "MA"),
    (75, "CL"),
];

const MOST_BANDS_DB: f64 = 5.0;
const MOST_ENVELOPE_DB: f64 = 4.0;

/// Prints a row for each key, and returns how many are missed.
pub fn misses(folder: &Path) -> Result<usize> {
    let mut misses = 0;
    for (key, name) in KEYS {
        let real = Features::of(&Recording::read(&folder.join(format!("{name}.WAV")))?);
        let distance = Distance::between(&real, &Features::of(&hardest_hit(key)?));
        let passes = distance.bands_db <= MOST_BANDS_DB && distance.envelope_db <= MOST_ENVELOPE_DB;
        super::print(name, &format!("tr808, key {key}"), &distance, passes);
        misses += usize::from(!passes);
    }
    Ok(misses)
}

fn hardest_hit(key: u8) -> Result<Recording> {
    let kit = factory::kit_named("tr808").context("no such kit")?;
    let setup = Setup {
        settings: Settings::default(),
        sample_rate_hz: RATE_HZ,
        block: 1_024,
        buses: 1,
    };
    let event = Event::NoteOn {
        channel: DRUM_CHANNEL,
        key,
        velocity: 1.0,
    };
    let mut player = Player::new(
        kit,
        setup,
        Box::new([TimedEvent { sample: 0, event }].into_iter()),
    )?;
    let mut samples = Vec::new();
    while player.position() == 0 || player.is_sounding() {
        let bus = &player.next_block()[0];
        samples.extend(
            bus.left
                .iter()
                .zip(&bus.right)
                .map(|(left, right)| left + right),
        );
    }
    Ok(Recording::from_samples(&samples, RATE_HZ)?)
}
