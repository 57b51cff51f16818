//! Where the hit begins, in a file that may open with a tick, hiss, a ghost note or an earlier ring.

use std::ops::Range;

use crate::signal::level::{envelope, peak};

/// Out of silence, a hit has begun when it passes this share of its peak.
const ONSET_SHARE: f32 = 0.05;

/// The step of the search, in which the spans below are counted.
const FRAME_SECONDS: f64 = 0.001;

/// A sound's strength is its peak cubed times its RMS over this long, so that neither a click nor a
/// ring outdoes a drum.
const STRENGTH_MS: usize = 30;

/// About this much of what still rings adds to a stroke's peak, and is not its own.
const RING_SHARE: f32 = 0.5;

/// The hit is the first sound within 4 dB of the strongest, and within 6 dB of it in RMS alone.
/// Strokes that were meant alike differ by less.
const EQUAL_STRENGTH: f32 = 0.16;
const EQUAL_RMS: f32 = 0.5;

/// The attack is where that sound first passes this share of its own peak.
const ATTACK_SHARE: f32 = 0.6;

/// What comes shortly before with more than this share of the peak is a flam's grace note or a
/// clap's burst, and belongs to the hit.
const FLAM_SHARE: f32 = 0.4;
const FLAM_MS: usize = 70;

/// Silence for this long parts two sounds. It is over half a cycle of the lowest drum.
const GAP_MS: usize = 14;

/// A background is measured in this span before the attack, and has been there in the earlier one
/// with at least this share of that level. A swell grows faster.
const RECENT_MS: Range<usize> = 15..45;
const EARLIER_MS: Range<usize> = 45..110;
const LASTING_SHARE: f32 = 0.5;

/// A hit rises at once out of a background of up to this share of its peak, and swells out of up to
/// the second.
const LOUDEST_BACKGROUND: f32 = 0.5;
const LOUDEST_UNDER_SWELL: f32 = 0.2;

/// A swell has left its background behind where it outgrows what there was in both these spans.
const BEFORE_SWELL_MS: [Range<usize>; 2] = [50..100, 100..150];

/// Hiss and beating rings stay under this many times their recent peak.
const BACKGROUND_HEADROOM: f32 = 1.35;

pub struct Start {
    /// The hit's first loud sample.
    pub sample: usize,
    /// Where its main attack is about to come, which is later if it swells.
    pub attack_sample: usize,
    /// Whether something comes earlier that would have passed for its start.
    pub follows_a_sound: bool,
}

/// The first sample above 5 % of the peak, which is where a hit that stands alone begins.
pub fn first_loud_sample(samples: &[f32]) -> usize {
    first_above(samples, ONSET_SHARE * peak(samples))
}

fn first_above(samples: &[f32], threshold: f32) -> usize {
    let is_loud = |sample: &f32| sample.abs() > threshold;
    samples.iter().position(is_loud).unwrap_or(0)
}

/// Finds the strongest sound's attack, and goes back from there to what it rose out of.
pub fn find(samples: &[f32], rate_hz: f64) -> Start {
    let frame = (FRAME_SECONDS * rate_hz).round() as usize;
    let peaks = Vec::from_iter(samples.chunks(frame).map(peak));
    let (attack, top) = strongest_attack(&peaks, &envelope(samples, frame));
    let before = |now: usize, span: Range<usize>| {
        peak(&peaks[now.saturating_sub(span.end)..now.saturating_sub(span.start)])
    };
    let silence = ONSET_SHARE * top;

    let background = before(attack, RECENT_MS);
    let rises_at_once = (silence / BACKGROUND_HEADROOM..LOUDEST_BACKGROUND * top)
        .contains(&background)
        && before(attack, EARLIER_MS) > LASTING_SHARE * background;
    let (foot, threshold) = if rises_at_once {
        (attack - RECENT_MS.start, BACKGROUND_HEADROOM * background)
    } else {
        let floor = |now| {
            let [later, earlier] = BEFORE_SWELL_MS.map(|span| before(now, span));
            silence.max((BACKGROUND_HEADROOM * later.min(earlier)).min(LOUDEST_UNDER_SWELL * top))
        };
        let is_foot = |&now: &usize| {
            before(now, 0..GAP_MS) <= floor(now) && before(now, 0..FLAM_MS) <= FLAM_SHARE * top
        };
        let foot = (0..=attack).rev().find(is_foot).unwrap_or(0);
        (foot, floor(foot))
    };
    let sample = foot * frame + first_above(&samples[foot * frame..], threshold);
    Start {
        sample,
        attack_sample: sample.max(attack.saturating_sub(RECENT_MS.start) * frame),
        follows_a_sound: peak(&samples[..sample]) > silence,
    }
}

/// The frame of the hit's attack, and the peak of the strongest sounds.
fn strongest_attack(peaks: &[f32], powers: &[f32]) -> (usize, f32) {
    let span = |frame: usize| frame..peaks.len().min(frame + STRENGTH_MS);
    let most = peak(peaks);
    let rms = |frame| powers[span(frame)].iter().sum::<f32>().sqrt();
    let strengths = Vec::from_iter((0..peaks.len()).map(|frame| {
        let ringing = peak(&peaks[frame.saturating_sub(STRENGTH_MS)..frame]);
        ((peak(&peaks[span(frame)]) - RING_SHARE * ringing).max(0.0) / most).powi(3) * rms(frame)
    }));
    let best = peak(&strengths);
    let best_rms = (strengths.iter().position(|&it| it == best)).map_or(0.0, rms);
    let is_equal = |&frame: &usize| {
        strengths[frame] >= EQUAL_STRENGTH * best && rms(frame) >= EQUAL_RMS * best_rms
    };
    let strong = || (0..peaks.len()).filter(is_equal);
    let top = strong().map(|frame| peak(&peaks[span(frame)]));
    let first = strong().next().unwrap_or(0);
    // The first strong span may hold only the beginning of the attack.
    let own = &peaks[first..peaks.len().min(first + 2 * STRENGTH_MS)];
    let attack = first + first_above(own, ATTACK_SHARE * peak(own));
    (attack, top.fold(0.0, f32::max))
}
