//! The recurrence that every head mode and air mode follows:
//!
//! ```text
//! change = gain·force − spring·position − drag·step;   step += change;   position += step
//! ```
//!
//! At the host's rate its poles and its response to the stick are exactly those of the midpoint
//! rule. At a stride of 2, 4, 8… samples the poles are raised to that power, so pitch and decay do
//! not move, and the gain keeps the response at resonance.

use fearless_simd::{f32x8, prelude::*};

use crate::parts::lanes::Lanes;
pub use crate::parts::resonators::Swing;

/// The coefficients of eight oscillators at one stride.
#[derive(Clone, Copy, Debug)]
pub struct Poles {
    pub spring: Lanes,
    pub drag: Lanes,
    pub gain: Lanes,
    /// What each one's `change` adds to the output.
    pub weight: Lanes,
    /// The displacement per force that the recurrence lacks. The air is solved with it included,
    /// which keeps it accurate and stable however stiff it is.
    pub compliance: Lanes,
    /// A free stride forward is `reach` times a free sample forward, less `pull` times the position.
    reach: Lanes,
    pull: Lanes,
}

/// One oscillator, in the units of its own equation: ẍ + 2·decay·ẋ + frequency²·x = force/mass.
pub struct Oscillator {
    pub angular_frequency: f64,
    pub decay_per_second: f64,
    pub mass: f64,
    /// Output per acceleration.
    pub weight: f64,
}

impl Poles {
    /// Lanes that hold no oscillator. They stay at zero and add nothing.
    pub const EMPTY: Self = Self {
        spring: Lanes::ZERO,
        drag: Lanes::ZERO,
        gain: Lanes::ONE,
        weight: Lanes::ZERO,
        compliance: Lanes::ZERO,
        reach: Lanes::ONE,
        pull: Lanes::ZERO,
    };

    /// Puts an oscillator in a lane, for a stride of 1.
    ///
    /// Its position is the midpoint rule's midpoint displacement. Returns the factor that turns
    /// `position − step/2` into the displacement at the sample, and `step` into its velocity over
    /// the sample rate.
    #[inline]
    pub fn set(&mut self, lane: usize, oscillator: Oscillator, sample_seconds: f64) -> f64 {
        let turn = (oscillator.angular_frequency * sample_seconds).powi(2);
        let loss = oscillator.decay_per_second * sample_seconds;
        let give = 1.0 / (1.0 + loss + turn / 4.0);
        let to_sample = (1.0 + loss + turn / 4.0) / (1.0 + loss);
        let compliance = give * sample_seconds * sample_seconds / oscillator.mass;
        self.spring.0[lane] = (turn * give) as f32;
        self.drag.0[lane] = (2.0 * loss * give) as f32;
        self.gain.0[lane] = (compliance * (1.0 + loss) * give) as f32;
        self.weight.0[lane] =
            (oscillator.weight * to_sample / (sample_seconds * sample_seconds)) as f32;
        self.compliance.0[lane] = (compliance / 4.0) as f32;
        to_sample
    }

    /// The same oscillators at a stride, which is a power of two.
    #[inline(always)]
    pub fn at_stride(&self, stride: usize) -> Self {
        (0..stride.ilog2()).fold(*self, |poles, _| poles.doubled())
    }

    #[inline(always)]
    fn doubled(&self) -> Self {
        let kept = Lanes::ONE - self.drag;
        let pole_sum = Lanes::ONE + kept - self.spring;
        let growth = Lanes::ONE + kept + pole_sum;
        Self {
            spring: self.spring * growth,
            drag: self.drag * (Lanes::ONE + kept),
            gain: self.gain * pole_sum * 2.0,
            weight: self.weight * kept.map(f32::sqrt) / growth,
            compliance: self.compliance + self.gain / growth,
            reach: self.reach * pole_sum,
            pull: self.pull * pole_sum + self.spring,
        }
    }

    /// What the spring and the drag take from the change.
    #[inline(always)]
    pub fn held<S: Simd>(&self, position: f32x8<S>, step: f32x8<S>) -> f32x8<S> {
        let simd = position.simd;
        self.spring
            .load(simd)
            .mul_add(position, self.drag.load(simd) * step)
    }

    /// The energy that the recurrence conserves when it has no drag and no force.
    #[inline(always)]
    pub fn energy(&self, Swing { position, step }: Swing) -> Lanes {
        (step * step + self.spring * position * (position - step)) / (self.gain * 2.0)
    }

    /// The force that took `from` to `to`.
    #[inline(always)]
    fn force(&self, from: Swing, to: Swing) -> Lanes {
        (to.step - from.step + self.drag * from.step + self.spring * from.position) / self.gain
    }

    /// The state from which `new` continues the motion that these poles take through `path`: the
    /// present and the next two steps, at `stride`.
    #[inline(always)]
    pub fn hand_over(&self, new: &Self, path: [Swing; 3], stride: usize) -> Swing {
        let [now, next, after] = path;
        let force = self.force(now, next);
        let force_per_sample = (self.force(next, after) - force) / stride as f32;
        // Half of a step's push belongs to the time before it, and half to the time after.
        let free_stride = next.step - self.gain * force * 0.5;
        let lacking = self.compliance - new.compliance;
        let free_sample =
            (free_stride + self.pull * now.position) / self.reach - lacking * force_per_sample;
        let position = now.position + lacking * force;
        let forward = new.reach * free_sample - new.pull * position;
        let step =
            (forward + new.spring * position - new.gain * force * 0.5) / (Lanes::ONE - new.drag);
        Swing { position, step }
    }
}
