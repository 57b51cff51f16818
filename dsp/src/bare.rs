//! One bare voice in mono, before level, pan and ceiling: for one-shots, previews and fitting.

use crate::hit::{Hit, check_sample_rate};
use crate::json;
use crate::kit::{Sound, Source};
use crate::machines::MachineVoice;
use crate::physical::{Drum, PhysicalVoice, TimedHit};
use crate::voice::Voice;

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
    check_sample_rate(sample_rate_hz)?;
    Ok(match &sound.source {
        Source::Machine(machine) => {
            let mut voice = MachineVoice::new(sample_rate_hz);
            play(&mut voice, sound, hits, length, |voice, hit| {
                voice.strike_again(*machine, hit)
            })
        }
        Source::Physical(base) => {
            let mut drum = Drum::new(base, &sound.knobs, sample_rate_hz)?;
            let mut voice = PhysicalVoice::new(sample_rate_hz);
            play(&mut voice, sound, hits, length, |voice, hit| {
                voice.strike(&mut drum, hit)
            })
        }
    })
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

fn play<V: Voice>(
    voice: &mut V,
    sound: &Sound,
    hits: &[TimedHit],
    length: Option<usize>,
    mut strike: impl FnMut(&mut V, &Hit<'_>),
) -> Vec<f32> {
    let mut samples = Vec::new();
    let mut in_time = Vec::from_iter(
        hits.iter()
            .filter(|hit| length.is_none_or(|end| hit.sample < end)),
    );
    in_time.sort_by_key(|hit| hit.sample);
    for (count, hit) in (0..).zip(in_time) {
        // A physical drum's noise runs on between its hits, while a machine draws afresh for each.
        let seed = match sound.source {
            Source::Physical(_) => hit.sample as u64,
            Source::Machine(_) => count,
        };
        extend(voice, &mut samples, hit.sample);
        strike(
            voice,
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

fn extend(voice: &mut impl Voice, samples: &mut Vec<f32>, end: usize) {
    let start = samples.len();
    samples.resize(end, 0.0);
    voice.render(&mut samples[start..]);
}
