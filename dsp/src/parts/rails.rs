//! The output stage: an amplifier that rounds off as it nears its supply rails.

use super::chunk::Chunk;

/// The input that gives full scale. Voices aim their peaks at 1, so overshoot is still rounded.
const HEADROOM: f32 = 1.3;

/// Where the rational form of tanh reaches 1. Up to here it errs by less than 1e-4.
const TANH_LIMIT: f32 = 4.97;

/// A normalised tanh saturator.
#[derive(Clone, Debug)]
pub struct Rails {
    drive: f32,
    make_up: f32,
}

impl Rails {
    pub fn new(drive: f64) -> Self {
        let drive = drive as f32;
        Self {
            drive,
            make_up: tanh(drive * HEADROOM).recip(),
        }
    }

    /// The gain for small signals, which is the most that any signal gets.
    pub fn gain(&self) -> f32 {
        self.drive * self.make_up
    }

    #[inline(always)]
    pub fn saturate(&self, input: Chunk) -> Chunk {
        (input * self.drive).map(tanh) * self.make_up
    }
}

/// Lambert's continued fraction, cut after seven terms.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-TANH_LIMIT, TANH_LIMIT);
    let square = x * x;
    x * (135_135.0 + square * (17_325.0 + square * (378.0 + square)))
        / (135_135.0 + square * (62_370.0 + square * (3_150.0 + square * 28.0)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_errs_by_less_than_1e_4_and_stays_within_the_rails() {
        for x in (-2_000..=2_000).map(|step| step as f32 / 100.0) {
            assert!((super::tanh(x) - x.tanh()).abs() < 1e-4, "at {x}");
            assert!(super::tanh(x).abs() <= 1.0, "at {x}");
        }
    }
}
