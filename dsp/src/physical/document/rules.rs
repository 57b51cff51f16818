//! The rules that tie a document's fields to each other.

use std::collections::HashSet;
use std::fmt::Display;

use super::{Document, Head};
use crate::json::Error;
use crate::physical::modes::{self, Side};
use crate::physical::{cavity, disc};

fn require(holds: bool, path: impl Display, cause: impl Display) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::field(path, cause))
    }
}

pub fn check(document: &Document) -> Result<(), Error> {
    require(
        document.batter.enabled,
        "batter.enabled",
        "false is not allowed; it must be true",
    )?;
    for side in Side::BOTH {
        check_head(document, side).map_err(|error| error.within(side))?;
    }
    let corrections = document
        .wide_band()
        .into_iter()
        .flat_map(|wide| &wide.mode_corrections);
    named_once(
        "batterhead.wideBand.modeCorrections",
        corrections.map(|it| [it.azimuthal_order, it.radial_order]),
    )?;
    check_cavity(document).map_err(|error| error.within("cavity.modeCount"))?;
    if document.nonlinearity.enabled {
        check_tension(document).map_err(|error| error.within("nonlinearity"))?;
    }
    if document.modes_couple() {
        check_coupling(document).map_err(|error| error.within("nonlinearity.coupling"))?;
    }
    Ok(())
}

fn named_once(list: &str, modes: impl Iterator<Item = [i64; 2]>) -> Result<(), Error> {
    let mut named = HashSet::new();
    modes.enumerate().try_for_each(|(index, [m, n])| {
        require(
            named.insert([m, n]),
            format_args!("{list}[{index}]"),
            format_args!("mode ({m}, {n}) is named twice"),
        )
    })
}

fn check_head(document: &Document, side: Side) -> Result<(), Error> {
    let head = side.head(document);
    let corrections = head.mode_decay_corrections.iter();
    named_once(
        "modeDecayCorrections",
        corrections.map(|it| [it.azimuthal_order, it.radial_order]),
    )?;
    if !head.enabled {
        return Ok(());
    }
    let fraction = head.frequency_limit_fraction;
    let limit_hz = fraction * document.sample_rate_hz;
    require(
        modes::admitted(document, head).next().is_some(),
        "frequencyLimitFraction",
        format_args!("{fraction} allows modes up to {limit_hz:.0} Hz, and this head has none"),
    )?;
    for member in modes::admitted(document, head) {
        let natural = member.natural_decay_per_second(head, document.cavity.sound_speed_m_per_s);
        if let Some(index) = modes::correction_index(head, member.shape) {
            let rate = head.mode_decay_corrections[index].decay_rate_per_second;
            require(
                natural + rate >= 0.0,
                format_args!("modeDecayCorrections[{index}].decayRatePerSecond"),
                format_args!(
                    "{rate} makes the mode grow; the least allowed is {}",
                    -natural
                ),
            )?;
        }
    }
    Ok(())
}

fn check_cavity(document: &Document) -> Result<(), Error> {
    let count = document.cavity.mode_count;
    let whole_pairs = cavity::MODE_COUNTS.contains(&count);
    require(
        whole_pairs,
        "",
        format_args!("{count} is not one of 1, 3, 5, 6 and 8"),
    )?;
    let most = cavity::most_modes(document);
    let cause = format_args!("{count} would alias; this shell and rate allow 1 to {most}");
    require(count <= most, "", cause)
}

fn has_tension_coefficient(document: &Document) -> bool {
    let stretches =
        |side: Side| side.head(document).enabled && side.tension_coefficient(document) > 0.0;
    Side::BOTH.into_iter().any(stretches)
}

fn check_tension(document: &Document) -> Result<(), Error> {
    require(
        has_tension_coefficient(document),
        "batterTensionCoefficientNPerM3",
        "0 is not allowed: with the nonlinearity enabled, an enabled head needs a value above 0",
    )?;
    let ratio = document.nonlinearity.maximum_tension_ratio;
    let heads = Side::BOTH.map(|side| side.head(document));
    for head in heads.into_iter().filter(|head| head.enabled) {
        // At this ratio a fully stretched head's top mode would reach half the sample rate.
        let limit = 0.25 / head.frequency_limit_fraction.powi(2) - 1.0;
        let cause =
            format_args!("{ratio} is outside the allowed range, above 0 to below {limit:.4}");
        require(ratio > 0.0 && ratio < limit, "maximumTensionRatio", cause)?;
    }
    Ok(())
}

fn check_coupling(document: &Document) -> Result<(), Error> {
    let coupling = &document.nonlinearity.coupling;
    let above_zero = "0 is not allowed: an enabled coupling needs a value above 0";
    require(
        coupling.coefficient_n_per_m > 0.0,
        "coefficientNPerM",
        above_zero,
    )?;
    require(coupling.max_coefficients > 0, "maxCoefficients", above_zero)?;
    let pumps = coupling.pump_count;
    let cause = format_args!("{pumps} is outside the range for an enabled coupling, 2 to 8");
    require(pumps >= 2, "pumpCount", cause)?;
    let (reach, limit) = (coupling_reach(document), coupling.alias_fraction);
    let cause = format_args!(
        "{limit} must be above {reach:.4}, the share of the sample rate that the coupling force \
         reaches, and at most 0.5"
    );
    require(reach < limit, "aliasFraction", cause)
}

/// A bound on the coupling force's highest frequency, as a fraction of the sample rate.
fn coupling_reach(document: &Document) -> f64 {
    let nonlinearity = &document.nonlinearity;
    let (mut top_hz, mut pump_hz) = (0.0, 0.0);
    for member in &modes::select(document, &document.batter) {
        top_hz = member.frequency_hz();
        if top_hz <= nonlinearity.coupling.pump_max_frequency_hz {
            pump_hz = top_hz;
        }
    }
    let stretch = (1.0 + nonlinearity.maximum_tension_ratio).sqrt();
    (pump_hz + 2.0 * top_hz) * stretch / document.sample_rate_hz
}

/// Whether it would fit even if pump and top mode were above any bank. This spares most hits the
/// choosing of one.
fn coupling_surely_fits(document: &Document) -> bool {
    let above = disc::shapes()
        .iter()
        .skip(modes::MAX_HEAD_MODES * 3 / 4)
        .take(1);
    let mut members = above.flat_map(|shape| modes::members(&document.batter, shape));
    let stretch = (1.0 + document.nonlinearity.maximum_tension_ratio).sqrt();
    let limit_hz = document.nonlinearity.coupling.alias_fraction * document.sample_rate_hz;
    members
        .next()
        .is_some_and(|member| 3.0 * member.frequency_hz() * stretch < limit_hz)
}

pub fn avoid_aliasing(document: &mut Document) {
    document.cavity.mode_count = document.cavity.mode_count.min(cavity::most_modes(document));
    if document.modes_couple() && !coupling_surely_fits(document) {
        let fits = coupling_reach(document) < document.nonlinearity.coupling.alias_fraction;
        document.nonlinearity.coupling.enabled = fits;
    }
}

/// The slackest head of any size and mass is below 200 Hz, which every rate admits.
fn slacken_until_it_has_a_mode(head: &mut Head, sample_rate_hz: f64) {
    const STEP: f64 = 0.8;
    let limit_hz = head.frequency_limit_fraction * sample_rate_hz;
    while head.enabled && modes::members(head, &disc::shapes()[0])[0].frequency_hz() >= limit_hz {
        head.tension_n_per_m = (head.tension_n_per_m * STEP).max(1.0);
        head.bending_stiffness_n_m *= STEP;
    }
}

pub fn repair(document: &mut Document) {
    document.nonlinearity.enabled &= has_tension_coefficient(document);
    if document.modes_couple() && document.nonlinearity.coupling.coefficient_n_per_m == 0.0 {
        document.nonlinearity.coupling.enabled = false;
    }
    for head in [&mut document.batter, &mut document.resonant] {
        slacken_until_it_has_a_mode(head, document.sample_rate_hz);
    }
    avoid_aliasing(document);
    let sound_speed = document.cavity.sound_speed_m_per_s;
    for head in [&mut document.batter, &mut document.resonant] {
        for index in 0..head.mode_decay_corrections.len() {
            let correction = head.mode_decay_corrections[index];
            if correction.decay_rate_per_second >= 0.0 {
                continue;
            }
            let shape = disc::shapes()
                .iter()
                .find(|shape| modes::corrects(&correction, shape));
            let members = shape
                .into_iter()
                .flat_map(|shape| modes::members(head, shape));
            let floors = members.map(|member| -member.natural_decay_per_second(head, sound_speed));
            let rate = floors.fold(correction.decay_rate_per_second, f64::max);
            head.mode_decay_corrections[index].decay_rate_per_second = rate;
        }
    }
}
