//! All that comes after the first reflections: diffusers, then the network or the gated tail.

use fearless_simd::Simd;

use super::gated::GatedTail;
use super::line::{DelayLine, Tap};
use super::network::Network;
use super::space::Space;
use crate::parts::chunk::Chunk;

/// When the tail is first fed, on the left and on the right. They differ so that the two feeds do.
const WAIT_SECONDS: [f64; 2] = [0.0031, 0.0043];

/// The delays of each side's all-pass filters, which turn a click into a few milliseconds of noise.
const DIFFUSER_SECONDS: [[f64; 3]; 2] = [[0.00113, 0.00271, 0.00593], [0.00149, 0.00337, 0.00487]];
const DIFFUSION: f32 = 0.6;

struct Delay {
    line: DelayLine,
    tap: Tap,
}

pub struct Tail {
    waits: [Delay; 2],
    /// All-pass filters (Schroeder, 1962).
    diffusers: [[Delay; 3]; 2],
    network: Network,
    gated: GatedTail,
}

impl Tail {
    pub fn new(rate_hz: f64) -> Self {
        let delay = |seconds| Delay {
            line: DelayLine::new(seconds, rate_hz),
            tap: Tap::new(seconds, 1.0, rate_hz),
        };
        Self {
            waits: WAIT_SECONDS.map(delay),
            diffusers: DIFFUSER_SECONDS.map(|side| side.map(delay)),
            network: Network::new(rate_hz),
            gated: GatedTail::new(rate_hz),
        }
    }

    pub fn is_awake(&self) -> bool {
        self.network.is_awake() || self.gated.is_awake()
    }

    /// The room has changed.
    pub fn outdate(&mut self) {
        (self.network.is_outdated, self.gated.is_outdated) = (true, true);
    }

    /// The tail's mid and side in the overheads, and then in the room pair.
    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        mut feed: [Chunk; 2],
        space: &Space,
        glide_chunks: u32,
    ) -> [Chunk; 4] {
        for (side, chunk) in feed.iter_mut().enumerate() {
            let Delay { line, tap } = &mut self.waits[side];
            line.push(*chunk);
            *chunk = line.past().read(*tap);
            for Delay { line, tap } in &mut self.diffusers[side] {
                let delayed = line.past().read(*tap);
                let inner = *chunk + delayed * DIFFUSION;
                line.push(inner);
                *chunk = delayed - inner * DIFFUSION;
            }
        }
        let mut late =
            (self.network.step(simd, &feed, space, glide_chunks)).unwrap_or([Chunk::SILENCE; 4]);
        if let Some([mid, side]) = self.gated.step(simd, &feed, space, glide_chunks) {
            (late[2], late[3]) = (late[2] + mid, late[3] + side);
        }
        late
    }

    pub fn scale(&mut self, gain: f32) {
        self.lines().for_each(|line| line.scale(gain));
        self.network.scale(gain);
        self.gated.scale(gain);
    }

    pub fn sleep(&mut self) {
        self.lines().for_each(DelayLine::clear);
        self.network.sleep();
        self.gated.sleep();
    }

    fn lines(&mut self) -> impl Iterator<Item = &mut DelayLine> {
        let delays = self.diffusers.iter_mut().flatten().chain(&mut self.waits);
        delays.map(|delay| &mut delay.line)
    }
}
