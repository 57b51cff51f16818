//! Renders a preview, with an engine of its own.

use super::clip::Clip;
use super::outputs::Bus;
use super::remote::Remote;
use crate::json;
use crate::kit::{AllPositions, Kit, Stamped};

/// Long enough to know a crash, and for two bars at any usual tempo.
const LONGEST_HIT_SECONDS: f64 = 4.0;
const LONGEST_GROOVE_SECONDS: f64 = 6.0;

/// One that is too long fades out in this time.
const ENDING_SECONDS: f64 = 0.3;

const BLOCK: usize = 4096;

impl Clip {
    /// One hit on a pad, through everything that the kit puts after it.
    pub fn of_hit(kit: &Kit, pad: usize, velocity: f32, rate_hz: f64) -> Result<Self, json::Error> {
        Self::render(kit, rate_hz, LONGEST_HIT_SECONDS, |it| {
            it.audition(pad, velocity)
        })
    }

    /// The start of a kit's pattern.
    pub fn of_groove(kit: &Kit, rate_hz: f64) -> Result<Self, json::Error> {
        Self::render(kit, rate_hz, LONGEST_GROOVE_SECONDS, |it| {
            it.set_groove_playing(true)
        })
    }

    fn render(
        kit: &Kit,
        rate_hz: f64,
        most_seconds: f64,
        start: impl Fn(&Remote),
    ) -> Result<Self, json::Error> {
        let remote = Remote::new(kit.clone())?;
        let (mut engine, most) = (remote.engine(rate_hz)?, (most_seconds * rate_hz) as usize);
        let positions = AllPositions::of(kit);
        let [mut left, mut right] = [vec![0.0; most], vec![0.0; most]];
        start(&remote);
        let mut end = 0;
        while end < most && (end == 0 || engine.is_sounding()) {
            let (left, right, block) = (&mut left[..], &mut right[..], end..most.min(end + BLOCK));
            end = block.end;
            engine.render(
                &Stamped::still(&positions),
                &mut [Bus { left, right }],
                block,
            );
        }
        let ending = (ENDING_SECONDS * rate_hz) as usize;
        let sides = [left, right].map(|mut side| {
            for (to_go, sample) in side.iter_mut().rev().take(ending).enumerate() {
                *sample *= to_go as f32 / ending as f32;
            }
            side.truncate(end);
            side
        });
        Ok(Self { sides })
    }
}
