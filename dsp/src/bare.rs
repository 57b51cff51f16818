//! One bare voice in mono, before level, pan and ceiling: for one-shots, previews and fitting.

use crate::hit::Hit;
use crate::json;
use crate::kit::Sound;
use crate::physical::TimedHit;
use crate::voice::{Player, Prepared};

/// How often a tail of unknown length is asked whether it has ended.
const TAIL_BLOCK: usize = 4096;

/// Plays `hits`, in any order, on one voice. The result has `length` samples
/// or, with `None`, ends with the last sample of the tail.
pub fn render(
    sound: &Sound,
    sample_rate_hz: f64,
    hits: &[TimedHit],
    length: Option<usize>,
) -> Result<Vec<f32>, json::Error> {
    let mut prepared = Prepared::new(sound, sample_rate_hz)?;
    let mut player = Player::new(prepared.family(), sample_rate_hz);
    Ok(play(&mut player, &mut prepared, sound, hits, length))
}

/// Like [`render`], for one hit at the start.
pub fn stroke(
    sound: &Sound,
    sample_rate_hz: f64,
    velocity: f64,
    length: Option<usize>,
) -> Result<Vec<f32>, json::Error> {
    let sample = 0;
    render(
        sound,
        sample_rate_hz,
        &[TimedHit { sample, velocity }],
        length,
    )
}

fn play(
    voice: &mut Player,
    prepared: &mut Prepared,
    sound: &Sound,
    hits: &[TimedHit],
    length: Option<usize>,
) -> Vec<f32> {
    let mut samples = Vec::new();
    let mut in_time = Vec::from_iter(
        hits.iter()
            .filter(|hit| length.is_none_or(|end| hit.sample < end)),
    );
    in_time.sort_by_key(|hit| hit.sample);
    for hit in in_time {
        let seed = hit.sample as u64;
        extend(voice, &mut samples, hit.sample);
        voice.strike(
            prepared,
            &Hit {
                seed,
                ..Hit::new(hit.velocity, &sound.knobs)
            },
        );
    }
    if let Some(length) = length {
        extend(voice, &mut samples, length);
        return samples;
    }
    while voice.is_sounding() {
        let end = samples.len() + TAIL_BLOCK;
        extend(voice, &mut samples, end);
    }
    samples.truncate(
        samples
            .iter()
            .rposition(|&sample| sample != 0.0)
            .map_or(0, |last| last + 1),
    );
    samples
}

fn extend(voice: &mut Player, samples: &mut Vec<f32>, end: usize) {
    let start = samples.len();
    samples.resize(end, 0.0);
    let mut side = [0.0; TAIL_BLOCK];
    for mid in samples[start..].chunks_mut(TAIL_BLOCK) {
        voice.render(mid, &mut side[..mid.len()]);
    }
}
