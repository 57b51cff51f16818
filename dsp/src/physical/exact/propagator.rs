//! The analytic step of one damped, linear mode.

use super::system::ModeState;
use crate::physical::modes::Mode;

/// Decay and frequency this close together count as critical damping.
const CRITICAL: f64 = 1e-8;

#[derive(Clone, Copy, Debug)]
pub struct Propagator {
    /// The jump in velocity that one sample of unit force gives.
    kick_m_per_s_n: f64,
    transition: [[f64; 2]; 2],
}

impl Propagator {
    pub fn new(mode: &Mode, sample_rate_hz: f64) -> Self {
        let (decay, frequency, h) = (
            mode.decay_per_second,
            mode.angular_frequency,
            1.0 / sample_rate_hz,
        );
        let fade = (-decay * h).exp();
        let spread = (frequency * frequency - decay * decay).abs().sqrt();
        let (even, odd) = if (decay - frequency).abs() <= CRITICAL * frequency {
            (fade, fade * h)
        } else if decay < frequency {
            (
                fade * (spread * h).cos(),
                fade * (spread * h).sin() / spread,
            )
        } else {
            let quick = -decay - spread;
            let slow = frequency * frequency / quick;
            let (slow_fade, quick_fade) = ((slow * h).exp(), (quick * h).exp());
            (
                (slow_fade + quick_fade) / 2.0,
                (slow_fade - quick_fade) / (slow - quick),
            )
        };
        Self {
            kick_m_per_s_n: h * mode.strike_weight / mode.mass_kg,
            transition: [
                [even + decay * odd, odd],
                [-frequency * frequency * odd, even - decay * odd],
            ],
        }
    }

    pub(super) fn advance(&self, state: &mut ModeState, force_n: f64) {
        let kicked = state.velocity_m_per_s + self.kick_m_per_s_n * force_n;
        let [displacement_m, velocity_m_per_s] = self
            .transition
            .map(|[a, b]| a * state.displacement_m + b * kicked);
        *state = ModeState {
            displacement_m,
            velocity_m_per_s,
        };
    }
}
