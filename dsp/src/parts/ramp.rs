//! A value that glides to its target in a straight line.

/// Its value is a function of the samples left, so it does not matter how a glide is cut up.
#[derive(Clone, Copy, Default)]
pub struct Ramp {
    target: f32,
    step: f32,
    samples_left: u32,
}

impl Ramp {
    pub fn settled(target: f32) -> Self {
        Self {
            target,
            ..Self::default()
        }
    }

    /// Sets off from the present value, unless it is already heading there.
    pub fn glide_to(&mut self, target: f32, samples: u32) {
        if target != self.target {
            let step = (target - self.value()) / samples as f32;
            *self = Self {
                target,
                step,
                samples_left: samples,
            };
        }
    }

    pub fn value(&self) -> f32 {
        self.target - self.step * self.samples_left as f32
    }

    pub fn is_settled(&self) -> bool {
        self.samples_left == 0
    }

    /// The value for this sample; the ramp then moves on.
    pub fn next(&mut self) -> f32 {
        let value = self.value();
        self.samples_left = self.samples_left.saturating_sub(1);
        value
    }
}
