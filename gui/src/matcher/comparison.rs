//! A recording and its match, to be heard one after the other.

use batterhead_dsp::engine::Clip;
use batterhead_dsp::kit::Heard;
use batterhead_offline::analysis::{amplitude_of, loudness_db, peak};
use batterhead_offline::matching::{Matched, Take, play};
use batterhead_offline::recording::{RATE_HZ, Recording, resampled};

use super::job::Failure;
use crate::preview::length_seconds;

/// Each gets as long as the longer one lasts, within these: the ear forgets a sound in a few seconds.
const SHORTEST_TURN_SECONDS: f64 = 0.6;
const LONGEST_TURN_SECONDS: f64 = 3.0;

/// A turn ends with a fade this long.
const FADE_SECONDS: f64 = 0.1;

/// The higher of the two peaks is about where a factory pad's is.
const PEAK_DB: f64 = -9.0;

#[derive(Clone)]
pub struct Comparison {
    pub take: Take,
    pub heard: Heard,
    /// The one that matches the take.
    velocity: f64,
}

impl Comparison {
    /// With the hardest take.
    pub fn of(matched: &Matched) -> Option<Self> {
        let hardest = matched.fitted.first()?;
        Some(Self {
            take: hardest.take.clone(),
            heard: matched.pad.heard()?,
            velocity: hardest.velocity,
        })
    }

    /// The recording, which is read again, and the result.
    pub(super) fn hits(&self) -> Result<[Recording; 2], Failure> {
        let played = play(&self.heard, self.velocity, 0)?;
        Ok([self.take.recording()?, Recording::of_render(played)])
    }

    /// Both in turn and equally loud, `below_db` under their usual level.
    pub fn clip(&self, rate_hz: f64, below_db: f64) -> Result<Clip, Failure> {
        let hits = self.hits()?.map(|hit| hit.samples);
        let seconds = hits.iter().map(|hit| length_seconds(hit));
        let seconds = seconds
            .fold(SHORTEST_TURN_SECONDS, f64::max)
            .min(LONGEST_TURN_SECONDS);
        let [turn, fade] = [seconds + FADE_SECONDS, FADE_SECONDS].map(|it| (it * RATE_HZ) as usize);
        let mut both = Vec::new();
        for mut hit in hits {
            hit.resize(turn, 0.0);
            let gain = amplitude_of(-loudness_db(&hit)) as f32;
            let fading = |index: usize| ((turn - index) as f32 / fade as f32).min(1.0);
            both.extend((hit.iter().enumerate()).map(|(index, it)| it * gain * fading(index)));
        }
        let gain = amplitude_of(PEAK_DB - below_db) as f32 / peak(&both).max(f32::MIN_POSITIVE);
        both.iter_mut().for_each(|sample| *sample *= gain);
        Ok(Clip::of_mono(resampled(both, RATE_HZ, rate_hz)))
    }
}
