//! The physical drum's knobs.

use crate::knob::{Curve, Group, Knob, Role, Unit};

macro_rules! knobs {
    ($($name:ident $id:literal $label:literal $plain:literal $unit:ident $min:literal..$max:literal = $default:expr,
       $curve:expr, $role:expr, $group:ident, $help:literal;)*) => {
        /// A knob's place in [`KNOBS`].
        #[derive(Clone, Copy)]
        pub enum Place { $($name),* }

        /// The table.
        pub const KNOBS: &[Knob] = &[$(Knob {
            id: $id, label: $label, unit: Unit::$unit, min: $min, max: $max, default: $default,
            curve: $curve, help: $help, role: $role, group: Group::$group, beyond: None,
        }),*];

        /// What a drummer would call each knob of [`KNOBS`].
        pub const PLAIN_NAMES: &[&str] = &[$($plain),*];
    };
}

use Curve::{Exponential, Linear, Steps};

knobs! {
    Size "size" "SIZE" "Diameter" Metres 0.10..0.70 = 0.3048, Exponential, Some(Role::Size), Shell,
        "Diameter of the heads. A bigger drum is lower and rings longer.";
    BatterTune "b.tune" "B.TUNE" "Top head" NewtonsPerMetre 300.0..3500.0 = 1250.0, Exponential, Some(Role::Tune), Heads,
        "Tension of the head that you hit. It sets the pitch, and a loose head bends more.";
    ResonantTune "r.tune" "R.TUNE" "Far head" NewtonsPerMetre 300.0..3500.0 = 1040.0, Exponential, Some(Role::ResoTune), Heads,
        "Tension of the far head, which pulls the low partials through the air in the shell.";
    Damp "damp" "DAMP" "Damping" Times 0.25..4.0 = 1.0, Exponential, Some(Role::Damp), Heads,
        "Scales every loss of both heads, from wide open to muffled.";
    HitRadius "hit.r" "HIT.R" "Hit place" None 0.0..0.95 = 0.3, Linear, Some(Role::HitRadius), Strike,
        "Where the stick lands: a thud at the centre, more ring towards the rim.";
    HitAngle "hit.a" "HIT.A" "Hit angle" Degrees -180.0..180.0 = 0.2_f64.to_degrees(), Linear, Some(Role::HitAngle), Strike,
        "Where the stick lands around the head, which changes how the partials reach the microphone.";
    Hardness "hard" "HARD" "Stick" None 0.0..1.0 = 0.7, Linear, Some(Role::Hardness), Strike,
        "From felt to wood. A harder tip is shorter and brighter.";
    Depth "depth" "DEPTH" "Shell depth" Metres 0.05..0.60 = 0.2, Exponential, Some(Role::Depth), Shell,
        "Depth of the shell. Shallow air is stiffer, and ties the heads more tightly.";
    Air "air" "AIR" "Head link" None 0.0..1.0 = 1.0, Linear, Some(Role::Air), Shell,
        "How strongly the air joins the heads. At 0 the drum has one head.";
    Nonlinearity "nlin" "NLIN" "Pitch bend" Times 0.0..2.0 = 1.0, Linear, Some(Role::Drive), Heads,
        "How much a hard hit stretches the heads: it starts sharp, and spills into upper partials.";
    MicRadius "mic.r" "MIC.R" "Mic place" None 0.0..0.95 = 0.65, Linear, Some(Role::MicRadius), Microphone,
        "Where the microphone hangs: round above the centre, more overtones above the rim.";
    MicAngle "mic.a" "MIC.A" "Mic angle" Degrees -180.0..180.0 = 0.6_f64.to_degrees(), Linear, Some(Role::MicAngle), Microphone,
        "Where the microphone hangs around the head.";
    Tier "qual" "QUAL" "Detail" None 0.0..2.0 = 1.0, Steps(&["draft", "standard", "high"]), None, Heads,
        "48, 96 or 160 modes in a head. More reach higher. It does nothing on a measured drum.";
    Asymmetry "asym" "ASYM" "Beating" Percent 0.0..2.0 = 0.4, Linear, Some(Role::Asymmetry), Heads,
        "Uneven tension around the rim, which makes the overtones beat.";
    Axis "axis" "AXIS" "Beat angle" Degrees -90.0..90.0 = 0.0, Linear, Some(Role::Axis), Heads,
        "Direction of the uneven tension, which sets how deep the beating is.";
    DampTilt "d.tilt" "D.TILT" "High damp" Times 0.0..3.0 = 1.0, Linear, Some(Role::DampTilt), Heads,
        "How much sooner the high partials die. At 0 the drum rings like a bell.";
    AttackLevel "atk.l" "ATK.L" "Click" None 0.0..0.15 = 0.05, Linear, Some(Role::Attack), Attack,
        "Level of the stick's noise.";
    AttackTone "atk.t" "ATK.T" "Click tone" Hertz 500.0..8000.0 = 4000.0, Exponential, Some(Role::Tone), Attack,
        "Brightness of the stick's noise.";
    Decay "dec" "DEC" "Ring" None 0.0..1.0 = 0.5, Linear, Some(Role::Decay), Heads,
        "Length of the ring, from half to one and a half times.";
    Muffle "muffle" "MUFFLE" "Pillow" None 0.0..1.0 = 0.0, Linear, Some(Role::Muffle), Heads,
        "A pillow, gel or hand on the heads. It takes the ring and leaves the thump.";
    Rim "rim" "RIM" "Rimshot" None 0.0..1.0 = 0.0, Linear, Some(Role::Spare1), Strike,
        "What the stick hits: the head at 0, a rimshot at 0.5, a cross-stick at 1.";
    Wires "wires" "WIRES" "Snares" None 0.0..1.0 = 0.0, Linear, Some(Role::Snap), Shell,
        "Level of the snare wires on the far head. They need AIR to be shaken.";
    WireTension "w.tens" "W.TENS" "Tightness" None 0.0..1.0 = 0.5, Linear, Some(Role::WireTension), Shell,
        "How tightly the wires are held: a long, coarse buzz or a short, crisp one.";
    Beater "beater" "BEATER" "Played with" None 0.0..4.0 = 0.0, Steps(&["stick", "rods", "mallet", "brush", "stir"]), Some(Role::Spare2), Strike,
        "Sticks, rods, felt mallets, a brush's tap, or a brush that is stirred while the key is down.";
}
