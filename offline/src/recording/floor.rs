//! Where a hit sinks into noise, hum or another ring, and has nothing more to tell.

use std::ops::Range;

use crate::signal::level::{envelope, peak, power_db};

/// The step of the search. A level is the mean of several, which hold a cycle of the lowest drum.
const FRAME_SECONDS: f64 = 0.005;
const LEVEL_FRAMES: usize = 5;

/// A floor shows that it is one over at least this many steps.
const FEWEST_FLOOR_FRAMES: usize = 20;

/// Hiss holds its power to half a decibel from one fifth of the file to the next.
const STEADY_DB: f64 = 0.5;

/// Rumble wanders by this much over the shortest fifths, and by less over longer ones. That passes
/// for a floor only from 45 dB under the hit upwards, where it would spoil the timing of the decay.
const WANDERING_DB: f64 = 4.0;
const FAINTEST_WANDERING: f32 = 3e-5;

/// A floor 60 dB down does no harm, and what is within 15 dB of the loudest is still the hit.
const FLOOR_SHARE: Range<f32> = 1e-6..0.03;

/// Above this many times the floor's power, the hit's level is right to about a decibel.
const ABOVE_FLOOR: f32 = 4.0;

/// Above this many times, it is the hit that sounds and no chance swell of the floor.
const CLEAR_OF_FLOOR: f32 = 12.0;

/// A hit has sunk into another ring where its fall slows by this factor. A drum's own slows less.
const SLOWING: f32 = 8.0;

/// That is judged over a quarter of a second.
const SLOWED_FRAMES: usize = 50;

/// The length of a hit that meets a floor while it could still be heard: a steady one that it ends
/// in, or an earlier ring of up to `ring_power`.
pub fn length_above(hit: &[f32], ring_power: f32, rate_hz: f64) -> Option<usize> {
    let frame = (FRAME_SECONDS * rate_hz) as usize;
    let powers = envelope(&hit[..hit.len() / frame * frame], frame);
    let levels = Vec::from_iter(powers.windows(LEVEL_FRAMES).map(mean));
    let top = peak(&levels);
    let heard = FLOOR_SHARE.start * top..FLOOR_SHARE.end * top;

    let steady = steady_ending(&powers, top).filter(|floor| heard.contains(floor));
    let into_steady = steady.and_then(|floor| {
        let clear = (levels.iter()).rposition(|&level| level > CLEAR_OF_FLOOR * floor)?;
        (clear..levels.len()).find(|&now| levels[now] < ABOVE_FLOOR * floor)
    });

    let crest = levels.iter().position(|&level| level == top)?;
    let has_slowed = |&now: &usize| {
        let level = levels[now];
        let later = &powers[now + SLOWED_FRAMES..][..FEWEST_FLOOR_FRAMES];
        let fall_before = (top / level).ln() / (now - crest) as f32;
        level < (ABOVE_FLOOR * ring_power).min(heard.end)
            && level > ABOVE_FLOOR * heard.start
            && SLOWING * (level / mean(later)).ln() / (SLOWED_FRAMES as f32) < fall_before
    };
    let judged = (powers.len()).saturating_sub(SLOWED_FRAMES + FEWEST_FLOOR_FRAMES);
    let into_ring = (crest + 1..judged).find(has_slowed);
    let end = into_steady.into_iter().chain(into_ring).min()?;
    Some((end + LEVEL_FRAMES / 2) * frame)
}

fn steady_ending(powers: &[f32], top: f32) -> Option<f32> {
    let fifth = (powers.len() / 5).max(FEWEST_FLOOR_FRAMES);
    let mut fifths = powers.rchunks_exact(fifth).map(mean);
    let (last, before) = (fifths.next()?, fifths.next()?);
    let allowed_db = if last > FAINTEST_WANDERING * top {
        WANDERING_DB * (FEWEST_FLOOR_FRAMES as f64 / fifth as f64).sqrt()
    } else {
        STEADY_DB
    };
    (power_db((before / last).into()).abs() < allowed_db).then_some(last.max(before))
}

fn mean(powers: &[f32]) -> f32 {
    powers.iter().sum::<f32>() / powers.len() as f32
}
