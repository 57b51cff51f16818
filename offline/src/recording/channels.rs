//! One signal out of several channels. Microphones at different distances, or wired the other way
//! round, cancel in some bands when they are summed, so only channels that agree are.

use crate::signal::bands;
use crate::signal::level::peak;

/// A band has cancelled if the sum keeps less than this share of the power that its channels would
/// give in step: 1.5 dB. Unrelated channels keep about half.
const LEAST_KEPT_SHARE: f32 = 0.7;

/// Bands 35 dB under the strongest may hold only each microphone's own noise.
const FAINTEST_BAND: f32 = 3e-4;

/// A channel with this share of the strongest's energy, 6 dB less, hears the drum well enough. The
/// first of those is taken, so that every take of a drum comes from one microphone.
const USABLE_SHARE: f32 = 0.25;

pub struct Mono {
    pub samples: Vec<f32>,
    /// The only one that was taken, counted from 0.
    pub channel: Option<usize>,
}

/// The mean of the channels if nothing cancels in it, or else one of them.
pub fn to_mono(mut channels: Vec<Vec<f32>>) -> Mono {
    if let [only] = &mut channels[..] {
        let samples = std::mem::take(only);
        return Mono {
            samples,
            channel: None,
        };
    }
    let count = channels.len();
    let mean =
        Vec::from_iter((0..channels[0].len()).map(|frame| {
            channels.iter().map(|channel| channel[frame]).sum::<f32>() / count as f32
        }));
    let apart = Vec::from_iter(channels.iter().map(|channel| band_powers(channel)));
    let in_step: [f32; bands::COUNT] = std::array::from_fn(|band| {
        let amplitudes = apart.iter().map(|powers| powers[band].sqrt());
        (amplitudes.sum::<f32>() / count as f32).powi(2)
    });
    let faintest = FAINTEST_BAND * peak(&in_step);
    let has_cancelled = (band_powers(&mean).into_iter().zip(in_step))
        .any(|(kept, whole)| whole > faintest && kept < LEAST_KEPT_SHARE * whole);
    if !has_cancelled {
        return Mono {
            samples: mean,
            channel: None,
        };
    }
    let totals = Vec::from_iter(apart.iter().map(|powers| powers.iter().sum::<f32>()));
    let least = USABLE_SHARE * peak(&totals);
    let channel = totals.iter().position(|&total| total >= least);
    Mono {
        samples: channels.swap_remove(channel.unwrap_or(0)),
        channel,
    }
}

/// In thirds of an octave. At another rate they lie elsewhere, which serves as well.
fn band_powers(samples: &[f32]) -> [f32; bands::COUNT] {
    bands::frames(samples, samples.len())[0]
}
