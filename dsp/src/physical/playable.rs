//! Keeps a drum's parts consistent with each other and with its rate, after knobs have moved them.

use super::blueprint::{Blueprint, Membrane, limits};
use super::{cavity, disc, modes};

/// Meets the rules between a drum's fields, given that each is within its range.
pub fn reconcile(drum: &mut Blueprint) {
    drum.nonlinearity.enabled &= drum.can_stretch();
    if drum.modes_couple() && drum.nonlinearity.coupling.coefficient_n_per_m == 0.0 {
        drum.nonlinearity.coupling.enabled = false;
    }
    for head in [&mut drum.batter, &mut drum.resonant] {
        slacken_to_keep_a_mode(head, drum.sample_rate_hz);
    }
    avoid_aliasing(drum);
}

/// Moves the drum to another rate. Whatever would alias there is left out.
pub fn set_rate(drum: &mut Blueprint, sample_rate_hz: f64) {
    drum.sample_rate_hz = sample_rate_hz;
    avoid_aliasing(drum);
}

fn avoid_aliasing(drum: &mut Blueprint) {
    drum.cavity.mode_count = drum.cavity.mode_count.min(cavity::most_modes(drum));
    if drum.modes_couple() && !coupling_surely_fits(drum) {
        let fits = coupling_reach(drum) < drum.nonlinearity.coupling.alias_fraction;
        drum.nonlinearity.coupling.enabled = fits;
    }
}

/// The slackest head of any size and mass is below 200 Hz, which every rate admits.
fn slacken_to_keep_a_mode(head: &mut Membrane, sample_rate_hz: f64) {
    /// Far enough below the limit that rounding cannot cross it.
    const CLEARANCE: f64 = 1.0 - 1e-9;
    let lowest = &disc::shapes()[0];
    let limit_hz = head.frequency_limit_fraction * sample_rate_hz;
    let room = limit_hz / modes::members(head, lowest)[0].frequency_hz();
    if head.enabled && room <= 1.0 {
        let kept = (CLEARANCE * room).powi(2);
        let wanted_n_per_m = kept * head.tension_n_per_m;
        head.tension_n_per_m = limits::held(wanted_n_per_m, limits::TENSION_N_PER_M);
        // The bending gives up what the tension cannot.
        let excess_n_m =
            (head.tension_n_per_m - wanted_n_per_m) * (head.radius_m / lowest.bessel_zero).powi(2);
        head.bending_stiffness_n_m = (kept * head.bending_stiffness_n_m - excess_n_m).max(0.0);
    }
}

/// A bound on the coupling force's highest frequency, as a fraction of the sample rate.
pub fn coupling_reach(drum: &Blueprint) -> f64 {
    let nonlinearity = &drum.nonlinearity;
    let (mut top_hz, mut pump_hz) = (0.0, 0.0);
    for member in &modes::select(drum, &drum.batter) {
        top_hz = member.frequency_hz();
        if top_hz <= nonlinearity.coupling.pump_max_frequency_hz {
            pump_hz = top_hz;
        }
    }
    let stretch = (1.0 + nonlinearity.maximum_tension_ratio).sqrt();
    (pump_hz + 2.0 * top_hz) * stretch / drum.sample_rate_hz
}

/// Whether it would fit even if pump and top mode were above any bank. This spares most hits the
/// choosing of one.
fn coupling_surely_fits(drum: &Blueprint) -> bool {
    let above = disc::shapes()
        .iter()
        .skip(modes::MAX_HEAD_MODES * 3 / 4)
        .take(1);
    let mut members = above.flat_map(|shape| modes::members(&drum.batter, shape));
    let stretch = (1.0 + drum.nonlinearity.maximum_tension_ratio).sqrt();
    let limit_hz = drum.nonlinearity.coupling.alias_fraction * drum.sample_rate_hz;
    members
        .next()
        .is_some_and(|member| 3.0 * member.frequency_hz() * stretch < limit_hz)
}
