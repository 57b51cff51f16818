//! One partial through time. Under a sliding window, a decaying tone keeps its exact frequency and
//! decay, so the window need only be long enough to shut its neighbours out.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;

use super::find::Candidate;
use super::partial::Partial;
use super::straighten::Steady;
use crate::analysis::line::{Line, Point, mean};
use crate::signal::fir::{Decimated, dot, nuttall};
use crate::signal::level::power_db;
use crate::signal::units::SIXTY_DB;

/// The nearest neighbour lies this many bins away, just outside the window's main lobe.
const NEIGHBOUR_BINS: f64 = 4.5;

/// With no neighbour, the window still shuts out whatever is further off than this share of the
/// frequency, or than this many hertz.
const WIDEST_SHARE: f64 = 0.75;
const WIDEST_HZ: f64 = 300.0;

/// A neighbour 40 dB down does no harm.
const HARMLESS_SHARE: f64 = 1e-4;

/// The window leaves this share of the hit to slide through.
const ROOM_SHARE: f64 = 0.3;

/// Steps in the length of a window.
const HOPS: usize = 16;

/// The decay is timed over a fall of 30 dB, or of as little as 12 dB where noise lies below.
const LONGEST_FALL: f64 = 0.03;
const SHORTEST_FALL: f64 = 0.25;

/// It is timed while it is this many times the level at which it ends, which may be noise.
const ABOVE_ENDING: f64 = 4.0;

/// At 60 dB down it is over, and in no null between two beats.
const GONE: f64 = 1e-3;

/// A tone that holds steady is given this.
const LONGEST_T60_SECONDS: f64 = 60.0;

/// What grows by 3 dB, given here in nepers, is another partial gliding in.
const MOST_GROWTH: f64 = 0.35;

/// Measures a candidate, unless it proves to be no partial of its own.
pub fn partial(
    signal: &Decimated,
    candidate: &Candidate,
    all: &[Candidate],
    steady: &Steady,
) -> Option<Partial> {
    let centre_hz = candidate.frequency_hz;
    let clear_hz = all
        .iter()
        .filter(|other| other.energy > HARMLESS_SHARE * candidate.energy)
        .map(|other| (other.frequency_hz - centre_hz).abs())
        .filter(|&apart_hz| apart_hz > 0.0)
        .fold(WIDEST_HZ.min(WIDEST_SHARE * centre_hz), f64::min);
    let length = ((NEIGHBOUR_BINS / clear_hz).min(candidate.window_seconds) * signal.rate_hz)
        .min((1.0 - ROOM_SHARE) * signal.samples.len() as f64) as usize;
    let hop = length / HOPS;
    if hop == 0 {
        return None;
    }
    let hop_seconds = hop as f64 / signal.rate_hz;
    let window = Vec::from_iter(nuttall(length));
    let frames = slide(signal, &window, centre_hz, hop);
    let amplitudes = Vec::from_iter(frames.iter().map(|frame| frame.norm()));

    let first = (0..frames.len()).max_by(|&a, &b| amplitudes[a].total_cmp(&amplitudes[b]))?;
    let top = amplitudes[first];
    let ending = &amplitudes[frames.len() - frames.len().div_ceil(8)..];
    let floor = (ABOVE_ENDING * mean(ending.iter().map(|&amplitude| (amplitude, 1.0)))?)
        .clamp(LONGEST_FALL * top, SHORTEST_FALL * top);
    let last = amplitudes
        .iter()
        .rposition(|&amplitude| amplitude > floor)?;
    // A steady tone may be loudest anywhere.
    let first = first.min(last / 2);
    let decay = Line::through(&Vec::from_iter((first..=last).map(|frame| Point {
        x: frame as f64 * hop_seconds
            - steady.lag_seconds((frame * hop + length / 2) as f64 / signal.rate_hz),
        y: amplitudes[frame].max(GONE * top).ln(),
        weight: amplitudes[frame],
    })))?;
    if decay.slope * (last - first) as f64 * hop_seconds > MOST_GROWTH {
        return None;
    }
    let decay_per_second = (-decay.slope).max(SIXTY_DB / LONGEST_T60_SECONDS);

    // Any glide is over after the first third of the fall.
    let settled = first + (last - first) / 3;
    let expected = Complex64::cis(-TAU * centre_hz * hop_seconds);
    let turn = mean((settled..last).map(|frame| {
        let turn = (frames[frame + 1] * frames[frame].conj() * expected).arg();
        (turn, ((frame + 1 - settled) * (last - frame)) as f64)
    }))?;
    let offset_hz = turn / (TAU * hop_seconds);
    if offset_hz.abs() > clear_hz / 2.0 {
        return None;
    }

    let step = (Complex64::new(-decay_per_second, TAU * offset_hz) / signal.rate_hz).exp();
    let gain = (window.iter().rev()).fold(Complex64::ZERO, |sum, weight| sum * step + weight);
    Some(Partial {
        frequency_hz: centre_hz + offset_hz,
        level_db: power_db((2.0 * decay.intercept.exp() / gain.norm()).powi(2)),
        t60_seconds: SIXTY_DB / decay_per_second,
    })
}

/// The complex amplitude at one frequency, hop by hop, until it is gone.
fn slide(signal: &Decimated, window: &[f64], frequency_hz: f64, hop: usize) -> Vec<Complex64> {
    let step = Complex64::cis(-TAU * frequency_hz / signal.rate_hz);
    let mut phasor = Complex64::ONE;
    let (real, imaginary): (Vec<f32>, Vec<f32>) = window
        .iter()
        .map(|weight| {
            let tap = phasor * weight;
            phasor *= step;
            (tap.re as f32, tap.im as f32)
        })
        .unzip();
    let (mut frames, mut top) = (Vec::new(), 0.0_f64);
    for stretch in signal.samples.windows(window.len()).step_by(hop) {
        let frame = Complex64::new(dot(stretch, &real).into(), dot(stretch, &imaginary).into());
        top = top.max(frame.norm());
        frames.push(frame);
        if frame.norm() < GONE * top {
            break;
        }
    }
    frames
}
