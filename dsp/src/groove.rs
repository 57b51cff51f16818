//! The built-in groove: four bars of kick, snare and hats that end in a tom fill.

/// The tempo, in quarter notes a minute.
const TEMPO_BPM: f64 = 118.0;

/// The sixteenth notes in one pass.
const STEPS: usize = 64;

/// A General MIDI key, and its velocity in tenths at each sixteenth note. These keys mean the same
/// in every note map.
#[rustfmt::skip]
const LANES: [(u8, &[u8; STEPS]); 8] = [
    (36, b"9...9...9...9...9...9...9...9...9...9...9...9...9...9...9...9..."),
    (38, b"....9.......9.......9.......9.......9.......9..3....9.57........"),
    (42, b"7.3.7.3.7.3.7.3.7.3.7.3.7.3.7...7.3.7.3.7.3.7.3.7.3.7..........."),
    (46, b"..............................6................................."),
    (48, b"........................................................97......"),
    (45, b"..........................................................97...."),
    (43, b"............................................................97.."),
    (41, b"..............................................................89"),
];

/// One stroke of the groove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GrooveNote {
    /// When it falls, counted from the start of the pass.
    pub sample: u64,
    /// Its General MIDI key.
    pub key: u8,
    /// Its MIDI velocity, from 1 to 127.
    pub velocity: u8,
}

/// The notes of one pass, in order of time.
pub fn notes(sample_rate_hz: f64) -> impl Iterator<Item = GrooveNote> {
    (0..STEPS).flat_map(move |step| {
        LANES.iter().filter_map(move |&(key, lane)| {
            let tenths = char::from(lane[step]).to_digit(10)?;
            Some(GrooveNote {
                sample: sample_of(step, sample_rate_hz),
                key,
                velocity: ((tenths * 127 + 5) / 10) as u8,
            })
        })
    })
}

/// The samples from the start of one pass to the start of the next.
pub fn length(sample_rate_hz: f64) -> u64 {
    sample_of(STEPS, sample_rate_hz)
}

fn sample_of(step: usize, sample_rate_hz: f64) -> u64 {
    const STEP_SECONDS: f64 = 60.0 / TEMPO_BPM / 4.0;
    (step as f64 * STEP_SECONDS * sample_rate_hz).round() as u64
}
