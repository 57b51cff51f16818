//! Telling a hit from what surrounds it: silence, an offset, the next hit and clipping.

use std::ops::Range;

use crate::signal::level::{envelope, peak};

/// The offset is the mean of the quieter second half, but of this many samples at least, so that
/// a low tone which was cut short still averages out.
const FEWEST_OFFSET_SAMPLES: usize = 9600;

/// The step in which another hit is sought.
const FRAME_SECONDS: f64 = 0.01;

/// A frame is set against this many before it: more than a cycle of the lowest drum, and more
/// than the bursts of a clap or a flam, which are one hit.
const HISTORY_FRAMES: usize = 6;

/// A new hit lifts the power by 10 dB at once. Beats, rattles and swells are slower.
const RISE: f32 = 10.0;

/// Whatever is 40 dB under the first hit is the room, and not a hit.
const FAINTEST_HIT: f32 = 1e-4;

/// A flat top stays above this share of the extreme, which allows for filtering after the clipping.
const TOP_SHARE: f32 = 0.96;

/// It has at least this many samples.
const FLAT_SAMPLES: usize = 4;

/// Its width times the slope at its corners is over this share of its height. For the crest of a
/// sine of any frequency, that product is 0.16.
const SQUARENESS: f32 = 0.6;

/// All but the unchanging stretches at either end, which are silence at any offset.
pub fn sounding(samples: &[f32]) -> Range<usize> {
    let changes = |pair: &[f32]| pair[0] != pair[1];
    let first = samples.windows(2).position(changes);
    let last = samples.windows(2).rposition(changes);
    let Some((first, last)) = first.zip(last) else {
        return 0..0;
    };
    let start = first + usize::from(first > 0);
    let end = last + 1 + usize::from(last + 2 == samples.len());
    start..end
}

/// Subtracts a constant. A high-pass filter would ring, and a plain mean would turn a kick's own
/// lopsided attack into an offset under its tail.
pub fn without_offset(samples: &[f32]) -> Vec<f32> {
    let length = (samples.len() / 2).max(FEWEST_OFFSET_SAMPLES);
    let tail = &samples[samples.len().saturating_sub(length)..];
    let step = 2.0 / tail.len() as f64;
    let (mut sum, mut weights) = (0.0, 0.0);
    for (index, &sample) in (0_u32..).zip(tail) {
        let place = (f64::from(index) + 0.5) * step - 1.0;
        let weight = (1.0 - place * place).powi(4);
        sum += weight * f64::from(sample);
        weights += weight;
    }
    let offset = (sum / weights) as f32;
    samples.iter().map(|sample| sample - offset).collect()
}

/// The length of a hit that starts at the first sample, if another follows it.
pub fn next_hit(samples: &[f32], rate_hz: f64) -> Option<usize> {
    let frame = (FRAME_SECONDS * rate_hz) as usize;
    // On a drum that still rings loudly, only the click of the new hit stands out.
    let slopes = Vec::from_iter(samples.windows(2).map(|pair| pair[1] - pair[0]));
    let rises = [samples, &slopes].into_iter().filter_map(|signal| {
        let powers = envelope(signal, frame);
        let faintest = FAINTEST_HIT * peak(&powers);
        // The frame just before may already hold the start of the hit, so it counts for neither.
        let place = powers.windows(HISTORY_FRAMES + 2).position(|frames| {
            frames[HISTORY_FRAMES + 1] > faintest.max(RISE * peak(&frames[..HISTORY_FRAMES]))
        });
        place.map(|place| (place + HISTORY_FRAMES) * frame)
    });
    rises.min()
}

/// Whether the wave is cut off flat at its highest or its lowest.
pub fn is_clipped(samples: &[f32]) -> bool {
    [1.0, -1.0].into_iter().any(|sign: f32| {
        let extreme = samples
            .iter()
            .fold(0.0, |most, sample| (sign * sample).max(most));
        let mut width = 0_usize;
        (1..samples.len()).any(|index| {
            if sign * samples[index] > TOP_SHARE * extreme {
                width += 1;
                return false;
            }
            let width = std::mem::take(&mut width);
            // Slopes are taken over several samples, or a coarse step or hiss would pass for one.
            let reach = width.div_ceil(FLAT_SAMPLES);
            let fall = |edge: usize, beyond: usize| {
                let beyond = samples[beyond.min(samples.len() - 1)];
                sign * (samples[edge] - beyond) / reach as f32
            };
            let (first, last) = (index - width, index - 1);
            width >= FLAT_SAMPLES
                && width as f32
                    * fall(first, first.saturating_sub(reach)).min(fall(last, last + reach))
                    > SQUARENESS * extreme
        })
    })
}
