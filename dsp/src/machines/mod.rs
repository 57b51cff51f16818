//! The drum-machine circuits, the pitched membrane and the cymbal.
//!
//! ```
//! use batterhead_dsp::hit::Hit;
//! use batterhead_dsp::knob::KnobValues;
//! use batterhead_dsp::machines::{Machine, MachineVoice};
//!
//! let knobs = KnobValues::defaults(Machine::Kick808.knobs());
//! let mut voice = MachineVoice::new(48_000.0);
//! voice.strike(Machine::Kick808, &Hit::new(1.0, &knobs));
//! let mut second = vec![0.0; 48_000];
//! voice.render(&mut second);
//! assert!(second.iter().any(|sample| *sample > 0.5) && !voice.is_sounding());
//! ```

mod circuit;
mod clap909;
mod clave808;
mod cowbell808;
mod cymbal;
mod cymbal606;
mod hat606;
mod kick606;
mod kick808;
mod kick909;
mod maracas808;
pub mod membrane;
mod mesh;
mod rim808;
mod snare808;
mod snare909;
mod tom808;
mod tom909;
mod voice;

#[cfg(test)]
mod metal_accuracy;

use fearless_simd::Simd;

use self::circuit::{Circuit, Stroke};
pub use self::voice::MachineVoice;
use crate::knob::{Knob, KnobValues};
use crate::parts::chunk::Chunk;

/// Makes [`Machine`], and the enum that holds any machine's circuit, from one list. The cymbal
/// is the one machine that is not a circuit.
macro_rules! machines {
    ($($module:ident::$name:ident),* $(,)?) => {
        /// A model that needs nothing but its knobs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Machine {
            $(#[doc = concat!("`", stringify!($module), "`")] $name,)*
            /// `cymbal`
            Cymbal,
        }

        impl Machine {
            /// Every machine, in the order of menus and lists.
            pub const ALL: &[Machine] = &[$(Self::$name,)* Self::Cymbal];

            /// The name in files and on the command line.
            pub const fn id(self) -> &'static str {
                match self { $(Self::$name => $module::$name::ID,)* Self::Cymbal => cymbal::ID }
            }

            /// What it is, in a line.
            pub const fn summary(self) -> &'static str {
                match self { $(Self::$name => $module::$name::SUMMARY,)* Self::Cymbal => cymbal::SUMMARY }
            }

            /// Its knob table.
            pub const fn knobs(self) -> &'static [Knob] {
                match self { $(Self::$name => $module::$name::KNOBS,)* Self::Cymbal => cymbal::KNOBS }
            }

            /// The pitch on which it settles, if it has one.
            pub fn pitch_hz(self, knobs: &KnobValues) -> Option<f64> {
                let knobs = circuit::clamped(self.knobs(), knobs);
                match self { $(Self::$name => $module::$name::pitch_hz(&knobs),)* Self::Cymbal => None }
            }
        }

        #[derive(Clone, Debug)]
        #[expect(clippy::large_enum_variant, reason = "a box would be allocated at the hit")]
        enum AnyCircuit {
            $($name($module::$name),)*
        }

        impl AnyCircuit {
            fn struck(machine: Machine, stroke: &Stroke) -> Option<Self> {
                match machine {
                    $(Machine::$name => Some(Self::$name(Circuit::struck(stroke))),)*
                    Machine::Cymbal => None,
                }
            }

            /// Writes the next chunk, and returns the level that is left after it. Each circuit is
            /// compiled as a function of its own, for the processor that `simd` stands for.
            #[inline(always)]
            fn next<S: Simd>(&mut self, simd: S, chunk: &mut Chunk) -> f32 {
                match self {
                    $(Self::$name(circuit) => simd.vectorize(
                        #[inline(always)]
                        || {
                            *chunk = circuit.next(simd);
                            circuit.level()
                        },
                    ),)*
                }
            }
        }
    };
}

machines![
    kick808::Kick808,
    kick909::Kick909,
    kick606::Kick606,
    snare808::Snare808,
    snare909::Snare909,
    tom808::Tom808,
    tom909::Tom909,
    clap909::Clap909,
    rim808::Rim808,
    clave808::Clave808,
    maracas808::Maracas808,
    cowbell808::Cowbell808,
    hat606::Hat606,
    cymbal606::Cymbal606,
    mesh::Mesh,
];
