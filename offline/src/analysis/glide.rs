//! The pitch of one partial over time.

use std::ops::Range;

use serde::Serialize;

use super::spectrum::Spectrum;
use crate::signal::fir::Decimated;
use crate::signal::level::{energy, peak};
use crate::signal::units::{RATE_HZ, cents, samples_in};

/// Where the partial is sought, as ratios to its settled pitch: from a semitone flat to six
/// sharp, which is short of a drum's next mode.
pub(super) const RANGE: Range<f64> = 0.944..1.415;

/// The window that parts a partial from the next mode, a fifth above, is this many cycles long.
const FEWEST_CYCLES: f64 = 4.0;

/// With this much padding, a peak is read between the bins to a tenth of a cent.
const PADDING: usize = 4;

/// A peak 30 dB under another could be a side lobe of the window.
const FAINTEST_SHARE: f32 = 1e-3;

/// A contour is read in the spans between these times, which widen as the glide slows.
const EDGES_SECONDS: [f64; 14] = [
    0.0, 0.03, 0.06, 0.1, 0.15, 0.21, 0.28, 0.37, 0.48, 0.62, 0.8, 1.0, 1.3, 1.7,
];

/// It goes on while the hit is within 40 dB of its loudest.
const FAINTEST_SPAN: f32 = 1e-4;

/// The pitch at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GlidePoint {
    /// The middle of the span.
    pub seconds: f64,
    /// The strongest partial's frequency then.
    pub frequency_hz: f64,
    /// How far that is above where it settles.
    pub cents: f64,
}

/// The course of the partial that settles at `settled_hz`, for as long as the hit is loud.
pub(super) fn contour(samples: &[f32], settled_hz: f64) -> Vec<GlidePoint> {
    let edges = EDGES_SECONDS.map(samples_in);
    let spans = Vec::from_iter(edges.windows(2).map(|pair| pair[0]..pair[1]));
    let powers = Vec::from_iter(spans.iter().map(|span| {
        let stretch = samples.get(span.clone()).unwrap_or(&[]);
        (energy(stretch) / span.len() as f64) as f32
    }));
    let floor = FAINTEST_SPAN * peak(&powers);
    let spans = &spans[..powers.iter().take_while(|&&power| power > floor).count()];
    let tracked = spans.iter().zip(track(samples, settled_hz, spans));
    let points = tracked.filter_map(|(span, frequency_hz)| {
        frequency_hz.map(|frequency_hz| GlidePoint {
            seconds: span.start.midpoint(span.end) as f64 / RATE_HZ,
            frequency_hz,
            cents: cents(frequency_hz, settled_hz),
        })
    });
    points.collect()
}

/// The frequency in hertz, in each span of samples, of the partial that settles at `settled_hz`.
///
/// A span under four cycles long is widened about its middle, though never to before the onset.
/// `None` is for a span whose middle is past the end, or where the partial cannot be made out.
pub fn track(samples: &[f32], settled_hz: f64, spans: &[Range<usize>]) -> Vec<Option<f64>> {
    read_spans(samples, settled_hz, spans, |spectrum, band_hz| {
        let floor = FAINTEST_SHARE * peak(&spectrum.powers);
        Some(spectrum.strongest(band_hz, floor)?.frequency_hz)
    })
}

/// Like [`track`], from the middle of the band's highest bins. It is less exact, but it moves
/// smoothly with the sound and never loses the partial, as a search needs.
pub(crate) fn track_smoothly(
    samples: &[f32],
    settled_hz: f64,
    spans: &[Range<usize>],
) -> Vec<Option<f64>> {
    read_spans(samples, settled_hz, spans, |spectrum, band_hz| {
        let weight = |bin: usize| f64::from(spectrum.powers[bin]).powi(4);
        let bins = spectrum.inner_bins(band_hz);
        let total: f64 = bins.clone().map(weight).sum();
        let moment: f64 = bins.map(|bin| bin as f64 * weight(bin)).sum();
        (total > 0.0).then(|| moment / total * spectrum.bin_hz)
    })
}

fn read_spans(
    samples: &[f32],
    settled_hz: f64,
    spans: &[Range<usize>],
    read: impl Fn(&Spectrum, &Range<f64>) -> Option<f64>,
) -> Vec<Option<f64>> {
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
        read(&spectrum, &band_hz)
    };
    spans.iter().map(frequency_hz).collect()
}
