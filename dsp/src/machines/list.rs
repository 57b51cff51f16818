//! The list of the machines.

use fearless_simd::Simd;

use super::circuit::{self, Circuit, Stroke};
use crate::knob::{Knob, KnobValues};
use crate::parts::chunk::Chunk;

/// Makes [`Machine`], and the enum that holds any machine's circuit, from one list.
macro_rules! machines {
    ($($module:ident::$name:ident),* $(,)?) => {
        /// A model that needs nothing but its knobs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Machine {
            $(#[doc = concat!("`", stringify!($module), "`")] $name,)*
        }

        impl Machine {
            /// Every machine, in the order of menus and lists.
            pub const ALL: &[Machine] = &[$(Self::$name,)*];

            /// The name in files and on the command line.
            pub const fn id(self) -> &'static str {
                match self { $(Self::$name => super::$module::$name::ID,)* }
            }

            /// What it is, in a line.
            pub const fn summary(self) -> &'static str {
                match self { $(Self::$name => super::$module::$name::SUMMARY,)* }
            }

            /// Its knob table.
            pub const fn knobs(self) -> &'static [Knob] {
                match self { $(Self::$name => super::$module::$name::KNOBS,)* }
            }

            /// The pitch on which it settles, if it has one.
            pub fn pitch_hz(self, knobs: &KnobValues) -> Option<f64> {
                let knobs = circuit::clamped(self.knobs(), knobs);
                match self { $(Self::$name => super::$module::$name::pitch_hz(&knobs),)* }
            }
        }

        #[derive(Clone, Debug)]
        #[expect(clippy::large_enum_variant, reason = "a box would be allocated at the hit")]
        pub(super) enum AnyCircuit {
            $($name(super::$module::$name),)*
        }

        impl AnyCircuit {
            pub fn struck(machine: Machine, stroke: &Stroke) -> Self {
                match machine {
                    $(Machine::$name => Self::$name(Circuit::struck(stroke)),)*
                }
            }

            /// Writes the next chunk, and returns the level that is left after it. Each circuit is
            /// compiled as a function of its own, for the processor that `simd` stands for.
            #[inline(always)]
            pub fn next<S: Simd>(&mut self, simd: S, mid: &mut Chunk, side: &mut Option<Chunk>) -> f32 {
                match self {
                    $(Self::$name(circuit) => simd.vectorize(
                        #[inline(always)]
                        || {
                            *mid = circuit.next(simd);
                            *side = circuit.side();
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
    clap808::Clap808,
    rim808::Rim808,
    clave808::Clave808,
    maracas808::Maracas808,
    cowbell808::Cowbell808,
    hat606::Hat606,
    cymbal606::Cymbal606,
    mesh::Mesh,
    synth::Synth,
];
