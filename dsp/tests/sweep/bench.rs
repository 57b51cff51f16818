//! Plays one pad of a kit at a time, with the controls where a host would have them.

use batterhead_dsp::engine::{Bus, Engine, Remote};
use batterhead_dsp::kit::{AllPositions, Kit};

pub const RATE_HZ: f64 = 48_000.0;

pub struct Bench {
    remote: Remote,
    pub engine: Engine,
    pub positions: AllPositions,
}

impl Bench {
    pub fn new(kit: &Kit) -> Self {
        let remote = Remote::new(kit.clone()).unwrap();
        Self {
            engine: remote.engine(RATE_HZ).unwrap(),
            positions: AllPositions::of(kit),
            remote,
        }
    }

    /// Both sides of the next `seconds`, from a hit on.
    pub fn hit(&mut self, pad: usize, velocity: f32, seconds: f64) -> [Vec<f32>; 2] {
        let samples = (seconds * RATE_HZ) as usize;
        let mut sides = [vec![0.0; samples], vec![0.0; samples]];
        let [left, right] = &mut sides;
        self.remote.audition(pad, velocity);
        self.engine
            .render(&self.positions, &mut [Bus { left, right }], 0..samples);
        sides
    }
}
