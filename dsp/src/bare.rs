//! One pad's sound without the engine, before level, pan, echo and ceiling: for one-shots, previews
//! and fitting.

use fearless_simd::Level;

use crate::channel::Chain;
use crate::hit::{Hit, Width};
use crate::json;
use crate::kit::{Heard, PadKnob, Sound};
use crate::parts::level::{gain_of, peak};
use crate::parts::ramp::Ramp;
use crate::physical::TimedHit;
use crate::voice::{Player, Prepared};

/// Samples that are rendered at a time, and so how often a tail is asked whether it has ended.
const BLOCK: usize = 4096;

/// What a pad played.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Take {
    /// The left side, or both.
    pub left: Vec<f32>,
    /// The right side, which is as long, if the sound is in stereo.
    pub right: Option<Vec<f32>>,
}

impl Take {
    /// Both sides in one.
    pub fn into_mono(mut self) -> Vec<f32> {
        for (left, right) in self.left.iter_mut().zip(self.right.iter().flatten()) {
            *left = 0.5 * (*left + right);
        }
        self.left
    }

    /// Its one side, or its two.
    pub fn sides(&self) -> impl Iterator<Item = &[f32]> + Clone {
        std::iter::once(&self.left)
            .chain(&self.right)
            .map(Vec::as_slice)
    }

    /// The largest magnitude on either side.
    pub fn peak(&self) -> f32 {
        self.sides().map(peak).fold(0.0, f32::max)
    }

    /// Multiplies every sample.
    pub fn scale(&mut self, gain: f32) {
        self.sides_mut()
            .flatten()
            .for_each(|sample| *sample *= gain);
    }

    fn sides_mut(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        std::iter::once(&mut self.left).chain(&mut self.right)
    }
}

/// Plays `hits`, in any order, on one voice and through its channel. The result has `length` samples
/// or, with `None`, ends with the last sample of the tail.
pub fn play(
    heard: &Heard,
    sample_rate_hz: f64,
    hits: &[TimedHit],
    length: Option<usize>,
) -> Result<Take, json::Error> {
    let mut prepared = Prepared::new(&heard.sound, sample_rate_hz)?;
    let mut tape = Tape {
        player: Player::new(prepared.family(), sample_rate_hz),
        chain: Chain::new(Level::new(), sample_rate_hz, &heard.channel),
        note_gain: Ramp::settled(gain_of(heard.level_db)),
        take: Take::default(),
    };
    let is_in_time = |hit: &&TimedHit| length.is_none_or(|end| hit.sample < end);
    let mut in_time = Vec::from_iter(hits.iter().filter(is_in_time));
    in_time.sort_by_key(|hit| hit.sample);
    for timed in in_time {
        tape.extend(timed.sample);
        if !tape.is_sounding() {
            tape.chain = Chain::new(Level::new(), sample_rate_hz, &heard.channel);
        }
        let hit = Hit {
            semitones: heard.semitones,
            pitch_semitones: heard.channel[PadKnob::Pitch],
            seed: timed.sample as u64,
            ..Hit::new(timed.velocity, &heard.sound.knobs)
        };
        tape.player.strike(&mut prepared, &hit);
        tape.chain.strike(timed.velocity as f32);
    }
    if let Some(length) = length {
        tape.extend(length);
        return Ok(tape.take);
    }
    while tape.is_sounding() {
        tape.extend(tape.take.left.len() + BLOCK);
    }
    let last_sound = |side: &[f32]| side.iter().rposition(|&sample| sample != 0.0);
    let end = tape.take.sides().filter_map(last_sound).max();
    (tape.take.sides_mut()).for_each(|side| side.truncate(end.map_or(0, |last| last + 1)));
    Ok(tape.take)
}

/// Like [`play`], for a sound by itself and in mono.
pub fn render(
    sound: &Sound,
    sample_rate_hz: f64,
    hits: &[TimedHit],
    length: Option<usize>,
) -> Result<Vec<f32>, json::Error> {
    play(&sound.clone().into(), sample_rate_hz, hits, length).map(Take::into_mono)
}

/// Like [`render`], for one hit at the start.
pub fn stroke(
    sound: &Sound,
    sample_rate_hz: f64,
    velocity: f64,
    length: Option<usize>,
) -> Result<Vec<f32>, json::Error> {
    let hit = TimedHit {
        sample: 0,
        velocity,
    };
    render(sound, sample_rate_hz, &[hit], length)
}

struct Tape {
    player: Player,
    note_gain: Ramp,
    chain: Chain,
    take: Take,
}

impl Tape {
    fn is_sounding(&self) -> bool {
        self.player.is_sounding() || !self.chain.is_at_rest()
    }

    fn extend(&mut self, end: usize) {
        let Take { left, right } = &mut self.take;
        let mut second = [0.0; BLOCK];
        for start in (left.len()..end).step_by(BLOCK) {
            let count = BLOCK.min(end - start);
            left.resize(start + count, 0.0);
            let second = &mut second[..count];
            let mut width = self.player.render(&mut left[start..], second);
            if width == Width::Stereo {
                right.get_or_insert_with(|| left[..start].to_vec());
            } else if right.is_some() {
                second.fill(0.0);
                width = Width::Stereo;
            }
            self.note_gain.scale(&mut left[start..]);
            self.note_gain.scale(second);
            self.chain.process(&mut left[start..], second, width);
            right.iter_mut().for_each(|right| right.extend(&*second));
        }
    }
}
