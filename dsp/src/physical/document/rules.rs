//! The rules that tie a document's fields to each other.

use std::collections::HashSet;
use std::fmt::Display;

use super::fields::{Document, Head};
use crate::json::Error;
use crate::physical::blueprint::{Blueprint, Side};
use crate::physical::{cavity, modes, playable};

fn require(holds: bool, path: impl Display, cause: impl Display) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::field(path, cause))
    }
}

pub fn check(document: &Document) -> Result<(), Error> {
    let drum = &document.blueprint();
    require(
        drum.batter.enabled,
        "batter.enabled",
        "false is not allowed; it must be true",
    )?;
    for (side, written) in Side::BOTH
        .into_iter()
        .zip([&document.batter, &document.resonant])
    {
        check_head(drum, side, written).map_err(|error| error.within(side))?;
    }
    let corrections = drum
        .wide_band()
        .into_iter()
        .flat_map(|wide| &wide.mode_corrections);
    named_once(
        "batterhead.wideBand.modeCorrections",
        corrections.map(|it| [it.azimuthal_order, it.radial_order]),
    )?;
    check_cavity(drum).map_err(|error| error.within("cavity.modeCount"))?;
    if drum.nonlinearity.enabled {
        check_tension(drum).map_err(|error| error.within("nonlinearity"))?;
    }
    if drum.modes_couple() {
        check_coupling(drum).map_err(|error| error.within("nonlinearity.coupling"))?;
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

fn check_head(drum: &Blueprint, side: Side, written: &Head) -> Result<(), Error> {
    let head = side.head(drum);
    let corrections = written.mode_decay_corrections.iter();
    named_once(
        "modeDecayCorrections",
        corrections.map(|it| [it.azimuthal_order, it.radial_order]),
    )?;
    if !head.enabled {
        return Ok(());
    }
    let fraction = head.frequency_limit_fraction;
    let limit_hz = fraction * drum.sample_rate_hz;
    require(
        modes::admitted(drum, head).next().is_some(),
        "frequencyLimitFraction",
        format_args!("{fraction} allows modes up to {limit_hz:.0} Hz, and this head has none"),
    )?;
    for member in modes::admitted(drum, head) {
        let natural = member.natural_decay_per_second(head, drum.cavity.sound_speed_m_per_s);
        if let Some(index) = written
            .mode_decay_corrections
            .iter()
            .position(|it| [it.azimuthal_order, it.radial_order] == member.shape.orders())
        {
            let rate = written.mode_decay_corrections[index].decay_rate_per_second;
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

fn check_cavity(drum: &Blueprint) -> Result<(), Error> {
    let count = drum.cavity.mode_count;
    let whole_pairs = cavity::MODE_COUNTS.contains(&count);
    require(
        whole_pairs,
        "",
        format_args!("{count} is not one of 1, 3, 5, 6 and 8"),
    )?;
    let most = cavity::most_modes(drum);
    let cause = format_args!("{count} would alias; this shell and rate allow 1 to {most}");
    require(count <= most, "", cause)
}

fn check_tension(drum: &Blueprint) -> Result<(), Error> {
    require(
        drum.can_stretch(),
        "batterTensionCoefficientNPerM3",
        "0 is not allowed: with the nonlinearity enabled, an enabled head needs a value above 0",
    )?;
    let ratio = drum.nonlinearity.maximum_tension_ratio;
    let heads = Side::BOTH.map(|side| side.head(drum));
    for head in heads.into_iter().filter(|head| head.enabled) {
        // At this ratio a fully stretched head's top mode would reach half the sample rate.
        let limit = 0.25 / head.frequency_limit_fraction.powi(2) - 1.0;
        let cause =
            format_args!("{ratio} is outside the allowed range, above 0 to below {limit:.4}");
        require(ratio > 0.0 && ratio < limit, "maximumTensionRatio", cause)?;
    }
    Ok(())
}

fn check_coupling(drum: &Blueprint) -> Result<(), Error> {
    let coupling = &drum.nonlinearity.coupling;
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
    let (reach, limit) = (playable::coupling_reach(drum), coupling.alias_fraction);
    let cause = format_args!(
        "{limit} must be above {reach:.4}, the share of the sample rate that the coupling force \
         reaches, and at most 0.5"
    );
    require(reach < limit, "aliasFraction", cause)
}
