//! The panel of `synth`.

use crate::knob::Group::{Envelope, Modulator, Noise, Pitch};
use crate::knob::{Knob, KnobValues, Role, Taper, Unit};
use crate::machines::dial::{decay, dial, hold, sweep, sweep_time, tone, tune};

/// Makes the table, and a struct of its readings, from one list.
macro_rules! panel {
    ($($group:ident $field:ident = $knob:expr,)*) => {
        pub const KNOBS: &[Knob] = &[$($knob.in_group($group)),*];

        /// What each knob reads, in the unit that ends its name, or else from 0 to 1.
        #[derive(Clone, Copy, Debug)]
        pub struct Panel {
            $(pub $field: f64,)*
        }

        impl Panel {
            pub fn read(knobs: &KnobValues) -> Self {
                let [$($field),*] = std::array::from_fn(|index| KNOBS[index].reading(knobs[index]));
                Self { $($field),* }
            }
        }
    };
}

panel! {
    Pitch hz = tune("The settled pitch of the main oscillator.")
        .in_hertz([27.5, 7_040.0]).starting_at(0.25),
    Pitch sweep_semitones = sweep("How far from that pitch the hardest hit starts: sharp to dive, or flat to rise.")
        .marked(Unit::Semitones, Taper::Linear, [-72.0, 72.0]).starting_at(7.0 / 12.0),
    Pitch sweep_seconds = sweep_time([0.002, 2.0]),
    Pitch wobble_semitones = dial("wobble", "Wobble", Role::Depth, "How far the pitch swings either way.")
        .marked(Unit::Semitones, Taper::Square, [0.0, 12.0]).starting_at(0.0),
    Pitch wobble_hz = dial("wobble_rate", "Rate", Role::Axis, "How fast it swings, from a siren to a whistle's pea.")
        .in_hertz([1.0, 100.0]),

    Envelope attack_seconds = dial("attack", "Attack", Role::Attack, "The time in which the tone and the noise rise.")
        .in_seconds([0.000_5, 0.5]).starting_at(0.0),
    Envelope hold_seconds = hold(2.0),
    Envelope t60_seconds = decay("The tone's length.")
        .in_seconds([0.01, 4.0]).starting_at(0.65),
    Envelope drive = dial("drive", "Drive", Role::Drive, "Squares the tone off, as far as there is room for its harmonics.")
        .starting_at(0.0),

    Modulator ratio = dial("ratio", "Ratio", Role::ResoTune, "The second oscillator's pitch, beside the main one's. A whole number gives a note, and any other gives metal.")
        .marked(Unit::Times, Taper::Exponential, [0.25, 16.0]),
    Modulator mix = dial("mix", "Mix", Role::Size, "From the main oscillator alone to the second alone.")
        .starting_at(0.0),
    Modulator fm = dial("fm", "FM", Role::Hardness, "How deeply the second oscillator modulates the main one's frequency.")
        .starting_at(0.0),
    Modulator fm_t60_seconds = dial("fm_decay", "FM Decay", Role::Damp, "How long that depth lasts.")
        .in_seconds([0.01, 20.0]),
    Modulator ring = dial("ring", "Ring", Role::Asymmetry, "Multiplies the oscillators, which at 1 leaves only their sum and difference.")
        .starting_at(0.0),

    Noise noise = dial("noise", "Noise", Role::Snap, "From the tone alone to the noise alone.")
        .starting_at(0.25),
    Noise noise_hz = tone("The frequency of the noise's filter.")
        .in_hertz([100.0, 16_000.0]).starting_at(0.6),
    Noise slope = dial("filter", "Filter", Role::DampTilt, "A low-pass at 0, a band-pass in the middle and a high-pass at 1."),
    Noise q = dial("q", "Q", Role::WireTension, "The filter's sharpness, from a hiss to a breathy note.")
        .marked(Unit::Times, Taper::Exponential, [0.5, 32.0]).starting_at(0.1),
    Noise noise_hold_seconds = Knob { id: "noise_hold", label: "N. Hold", role: Some(Role::Muffle), help: "How long the noise stays up before its decay starts.", ..hold(2.0) },
    Noise noise_t60_seconds = dial("noise_decay", "N. Decay", Role::Sustain, "The noise's length.")
        .in_seconds([0.005, 4.0]),
    Noise bursts_seconds = dial("bursts", "Bursts", Role::Spare1, "How long the noise comes in bursts before its own envelope starts, for claps and scrapes.")
        .marked(Unit::Seconds, Taper::Square, [0.0, 1.0]).starting_at(0.0),
    Noise spacing_seconds = dial("spacing", "Spacing", Role::Spare2, "The time between bursts.")
        .in_seconds([0.003, 0.12]),
    Noise width = dial("width", "Width", Role::Air, "From mono noise to unrelated noise on each side."),
}
