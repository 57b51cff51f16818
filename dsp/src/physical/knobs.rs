//! The physical drum's knobs, and how they change a base document.
//!
//! A knob that still has its imported value leaves its fields exactly alone. DAMP, D.TILT, DEC and
//! NLIN multiply the base and start neutral, and knobs that move both heads keep the base's ratio
//! between them.

use std::f64::consts::{PI, TAU};

use super::document::{Document, Quality};
use crate::knob::{Curve, Group, Knob, KnobValues, Role, Unit};

macro_rules! knobs {
    ($($name:ident $id:literal $label:literal $unit:ident $min:literal..$max:literal = $default:expr,
       $curve:expr, $role:expr, $group:ident, $help:literal;)*) => {
        /// A knob's place in [`KNOBS`].
        #[derive(Clone, Copy)]
        enum Place { $($name),* }

        /// The table.
        pub const KNOBS: &[Knob] = &[$(Knob {
            id: $id, label: $label, unit: Unit::$unit, min: $min, max: $max, default: $default,
            curve: $curve, help: $help, role: $role, group: Group::$group, beyond: None,
        }),*];
    };
}

use Curve::{Exponential, Linear, Steps};

knobs! {
    Size "size" "SIZE" Metres 0.10..0.70 = 0.3048, Exponential, Some(Role::Size), Shell,
        "Diameter of the heads. A bigger drum is lower and rings longer.";
    BatterTune "b.tune" "B.TUNE" NewtonsPerMetre 300.0..3500.0 = 1250.0, Exponential, Some(Role::Tune), Heads,
        "Tension of the head that you hit. It sets the pitch, and a loose head bends more.";
    ResonantTune "r.tune" "R.TUNE" NewtonsPerMetre 300.0..3500.0 = 1040.0, Exponential, Some(Role::ResoTune), Heads,
        "Tension of the far head, which pulls the low partials through the air in the shell.";
    Damp "damp" "DAMP" Times 0.25..4.0 = 1.0, Exponential, Some(Role::Damp), Heads,
        "Scales every loss of both heads, from wide open to muffled.";
    HitRadius "hit.r" "HIT.R" None 0.0..0.95 = 0.3, Linear, Some(Role::HitRadius), Strike,
        "Where the stick lands: a thud at the centre, more ring towards the rim.";
    HitAngle "hit.a" "HIT.A" Degrees -180.0..180.0 = 0.2_f64.to_degrees(), Linear, Some(Role::HitAngle), Strike,
        "Where the stick lands around the head, which changes how the partials reach the microphone.";
    Hardness "hard" "HARD" None 0.0..1.0 = 0.7, Linear, Some(Role::Hardness), Strike,
        "From felt to wood. A harder tip is shorter and brighter.";
    Depth "depth" "DEPTH" Metres 0.05..0.60 = 0.2, Exponential, Some(Role::Depth), Shell,
        "Depth of the shell. Shallow air is stiffer, and ties the heads more tightly.";
    Air "air" "AIR" None 0.0..1.0 = 1.0, Linear, Some(Role::Air), Shell,
        "How strongly the air joins the heads. At 0 the drum has one head.";
    Nonlinearity "nlin" "NLIN" Times 0.0..2.0 = 1.0, Linear, Some(Role::Drive), Heads,
        "How much a hard hit stretches the heads: it starts sharp, and spills into upper partials.";
    MicRadius "mic.r" "MIC.R" None 0.0..0.95 = 0.65, Linear, Some(Role::MicRadius), Microphone,
        "Where the microphone hangs: round above the centre, more overtones above the rim.";
    MicAngle "mic.a" "MIC.A" Degrees -180.0..180.0 = 0.6_f64.to_degrees(), Linear, Some(Role::MicAngle), Microphone,
        "Where the microphone hangs around the head.";
    Tier "qual" "QUAL" None 0.0..2.0 = 1.0, Steps(&["draft", "standard", "high"]), None, Heads,
        "48, 96 or 160 modes in a head. More reach higher.";
    Asymmetry "asym" "ASYM" Percent 0.0..2.0 = 0.4, Linear, Some(Role::Asymmetry), Heads,
        "Uneven tension around the rim, which makes the overtones beat.";
    Axis "axis" "AXIS" Degrees -90.0..90.0 = 0.0, Linear, Some(Role::Axis), Heads,
        "Direction of the uneven tension, which sets how deep the beating is.";
    DampTilt "d.tilt" "D.TILT" Times 0.0..3.0 = 1.0, Linear, Some(Role::DampTilt), Heads,
        "How much sooner the high partials die. At 0 the drum rings like a bell.";
    AttackLevel "atk.l" "ATK.L" None 0.0..0.15 = 0.05, Linear, Some(Role::Attack), Attack,
        "Level of the stick's noise.";
    AttackTone "atk.t" "ATK.T" Hertz 500.0..8000.0 = 4000.0, Exponential, Some(Role::Tone), Attack,
        "Brightness of the stick's noise.";
    Decay "dec" "DEC" None 0.0..1.0 = 0.5, Linear, Some(Role::Decay), Heads,
        "Length of the ring, from half to one and a half times.";
    Muffle "muffle" "MUFFLE" None 0.0..1.0 = 0.0, Linear, Some(Role::Muffle), Heads,
        "A pillow, gel or hand on the heads. It takes the ring and leaves the thump.";
    Rim "rim" "RIM" None 0.0..1.0 = 0.0, Linear, Some(Role::Spare1), Strike,
        "What the stick hits: the head at 0, a rimshot at 0.5, a cross-stick at 1.";
    Wires "wires" "WIRES" None 0.0..1.0 = 0.0, Linear, Some(Role::Snap), Shell,
        "Level of the snare wires on the far head. They need AIR to be shaken.";
    WireTension "w.tens" "W.TENS" None 0.0..1.0 = 0.5, Linear, Some(Role::WireTension), Shell,
        "How tightly the wires are held: a long, coarse buzz or a short, crisp one.";
}

/// The resonant head's share of ASYM, where the base has no ratio to keep.
const RESONANT_SPLIT_SHARE: f64 = 0.75;

/// The knob values at which a document is unchanged. They may lie outside the knobs' ranges.
pub fn imported(base: &Document) -> KnobValues {
    let Document {
        batter,
        strike,
        cavity,
        attack,
        pickup,
        ..
    } = base;
    let mut values = KnobValues::defaults(KNOBS);
    for (place, value) in [
        (Place::Size, 2.0 * batter.radius_m),
        (Place::BatterTune, batter.tension_n_per_m),
        (Place::ResonantTune, base.resonant.tension_n_per_m),
        (Place::HitRadius, strike.radius01),
        (Place::HitAngle, strike.angle_rad.to_degrees()),
        (Place::Hardness, strike.hardness01),
        (Place::Depth, cavity.depth_m),
        (
            Place::Air,
            if cavity.enabled {
                cavity.coupling01
            } else {
                0.0
            },
        ),
        (Place::MicRadius, pickup.radius01),
        (Place::MicAngle, pickup.angle_rad.to_degrees()),
        (Place::Tier, base.quality as usize as f64),
        (
            Place::Asymmetry,
            100.0 * batter.tension_asymmetry.split_ratio,
        ),
        (
            Place::Axis,
            batter
                .tension_asymmetry
                .principal_axis_angle_rad
                .to_degrees(),
        ),
        (
            Place::AttackLevel,
            if attack.enabled {
                attack.level_relative
            } else {
                0.0
            },
        ),
        (Place::AttackTone, attack.centre_hz),
    ] {
        values[place as usize] = value;
    }
    if let Some(additions) = &base.batterhead {
        let wires = additions.wires.unwrap_or_default();
        values[Place::Muffle as usize] = additions.muffle01;
        values[Place::Rim as usize] = additions.rim01;
        values[Place::Wires as usize] = wires.amount01;
        values[Place::WireTension as usize] = wires.tension01;
    }
    values
}

/// The document that a base and its knobs describe. It is what a pad plays, and what it exports.
pub fn resolve(base: &Document, values: &KnobValues) -> Document {
    let mut document = base.clone();
    apply(&mut document, values);
    document
}

/// The values with QUAL taken from another set.
pub(super) fn with_quality_of(mut values: KnobValues, other: &KnobValues) -> KnobValues {
    values[Place::Tier as usize] = other[Place::Tier as usize];
    values
}

/// Turns a base into its resolved document, without allocating.
pub(super) fn apply(document: &mut Document, values: &KnobValues) {
    let unmoved = imported(document);
    if *values == unmoved {
        return;
    }
    let moved = |place: Place| {
        let index = place as usize;
        (values[index] != unmoved[index]).then(|| KNOBS[index].clamp(values[index]))
    };
    apply_to_heads(document, moved);
    apply_to_additions(document, moved);
    let Document {
        strike,
        cavity,
        attack,
        pickup,
        nonlinearity,
        ..
    } = document;
    for (field, value) in [
        (&mut strike.radius01, moved(Place::HitRadius)),
        (
            &mut strike.angle_rad,
            moved(Place::HitAngle).map(f64::to_radians),
        ),
        (&mut strike.hardness01, moved(Place::Hardness)),
        (&mut cavity.depth_m, moved(Place::Depth)),
        (&mut cavity.coupling01, moved(Place::Air)),
        (&mut pickup.radius01, moved(Place::MicRadius)),
        (
            &mut pickup.angle_rad,
            moved(Place::MicAngle).map(f64::to_radians),
        ),
        (&mut attack.level_relative, moved(Place::AttackLevel)),
        (&mut attack.centre_hz, moved(Place::AttackTone)),
    ] {
        *field = value.unwrap_or(*field);
    }
    cavity.enabled |= moved(Place::Air).is_some();
    attack.enabled |= moved(Place::AttackLevel).is_some();
    if let Some(scale) = moved(Place::Nonlinearity) {
        nonlinearity.batter_tension_coefficient_n_per_m3 *= scale;
        nonlinearity.resonant_tension_coefficient_n_per_m3 *= scale;
        nonlinearity.coupling.coefficient_n_per_m *= scale;
    }
    if let Some(tier) = moved(Place::Tier) {
        document.quality = Quality::ALL[tier as usize];
    }
    document.repair();
}

fn apply_to_heads(document: &mut Document, moved: impl Fn(Place) -> Option<f64>) {
    let Document {
        batter, resonant, ..
    } = document;
    if let Some(diameter_m) = moved(Place::Size) {
        resonant.radius_m = diameter_m / 2.0 * (resonant.radius_m / batter.radius_m);
        batter.radius_m = diameter_m / 2.0;
    }
    let (near, far) = (
        &mut batter.tension_asymmetry,
        &mut resonant.tension_asymmetry,
    );
    if let Some(split) = moved(Place::Asymmetry).map(|percent| percent / 100.0) {
        far.split_ratio = match near.split_ratio {
            0.0 => far.split_ratio + RESONANT_SPLIT_SHARE * split,
            old => far.split_ratio * split / old,
        };
        near.split_ratio = split;
    }
    if let Some(axis_rad) = moved(Place::Axis).map(f64::to_radians) {
        let turned = axis_rad + (far.principal_axis_angle_rad - near.principal_axis_angle_rad);
        far.principal_axis_angle_rad = turned - TAU * ((turned + PI) / TAU).floor();
        near.principal_axis_angle_rad = axis_rad;
    }
    let factor = |place: Place| moved(place).unwrap_or(KNOBS[place as usize].default);
    let loss_scale = factor(Place::Damp) / (0.5 + factor(Place::Decay));
    for (head, tune) in [(batter, Place::BatterTune), (resonant, Place::ResonantTune)] {
        if let Some(tension_n_per_m) = moved(tune) {
            head.retune(tension_n_per_m);
        }
        head.loss0_per_second *= loss_scale;
        head.radiation_loss_per_second *= loss_scale;
        head.scale_tilted_losses(loss_scale * factor(Place::DampTilt));
    }
    if let Some(shell) = document
        .batterhead
        .as_mut()
        .and_then(|it| it.shell.as_mut())
    {
        shell
            .decay_per_second
            .0
            .iter_mut()
            .for_each(|decay| *decay *= loss_scale);
    }
}

/// A plain drum stays plain until one of these is turned up.
fn apply_to_additions(document: &mut Document, moved: impl Fn(Place) -> Option<f64>) {
    let [muffle, rim, amount] = [Place::Muffle, Place::Rim, Place::Wires].map(&moved);
    if muffle.or(rim).or(amount).is_some() {
        document.batterhead.get_or_insert_default();
    }
    let Some(additions) = &mut document.batterhead else {
        return;
    };
    additions.muffle01 = muffle.unwrap_or(additions.muffle01);
    additions.rim01 = rim.unwrap_or(additions.rim01);
    if let Some(amount) = amount {
        additions.wires.get_or_insert_default().amount01 = amount;
    }
    if let (Some(wires), Some(tension)) = (&mut additions.wires, moved(Place::WireTension)) {
        wires.tension01 = tension;
    }
}
