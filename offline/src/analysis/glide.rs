//! The pitch of one partial over time.

use std::ops::Range;

use super::fir::Decimated;
use super::peak;
use super::spectrum::Spectrum;
use crate::recording::RATE_HZ;

/// Where the partial is sought, as ratios to its settled pitch: from a semitone flat to five and
/// a half sharp, which is short of a drum's next mode.
pub(super) const RANGE: Range<f64> = 0.944..1.374;

/// The window that parts a partial from the next mode, a fifth above, is this many cycles long.
const FEWEST_CYCLES: f64 = 4.0;

/// With this much padding, a peak is read between the bins to a tenth of a cent.
const PADDING: usize = 4;

/// A peak 30 dB under another could be a side lobe of the window.
const FAINTEST_SHARE: f32 = 1e-3;

/// The frequency in hertz, in each span of samples, of the partial that settles at `settled_hz`.
///
/// A span under four cycles long is widened about its middle, though never to before the onset.
/// `None` is for a span whose middle is past the end, or where the partial cannot be made out.
pub fn track(samples: &[f32], settled_hz: f64, spans: &[Range<usize>]) -> Vec<Option<f64>> {
    if !(1.0..RATE_HZ / 2.0).contains(&settled_hz) {
        return vec![None; spans.len()];
    }
    let band_hz = RANGE.start * settled_hz..RANGE.end * settled_hz;
    let shortest = FEWEST_CYCLES * RATE_HZ / settled_hz;
    let needed = spans.iter().map(|span| span.end).max().unwrap_or(0);
    let needed = samples
        .len()
        .min(needed.saturating_add(2 * shortest as usize));
    let low = Decimated::new(&samples[..needed], band_hz.end);
    let factor = RATE_HZ / low.rate_hz;
    let frequency_hz = |span: &Range<usize>| {
        let middle = span.start.midpoint(span.end);
        if middle >= samples.len() {
            return None;
        }
        let length = shortest.max(span.len() as f64);
        let start = ((middle as f64 - length / 2.0) / factor).round() as usize;
        let length = (length / factor).round() as usize;
        let spectrum =
            Spectrum::under_hann(low.samples.get(start..)?, length, low.rate_hz, PADDING);
        let floor = FAINTEST_SHARE * peak(&spectrum.powers);
        Some(spectrum.strongest(&band_hz, floor)?.frequency_hz)
    };
    spans.iter().map(frequency_hz).collect()
}
