//! The knobs of a whole kit: its level, its compressor, its echo and its room.

use super::table::{AMOUNT, BIPOLAR, FADER, exponential, knob_table, linear, switch};
use crate::knob::Knob;
use crate::knob::Unit::{Decibels, Hertz, Milliseconds, Percent, Ratio, Times};

/// A fader that starts at the bottom.
const MICROPHONES: Knob = Knob {
    default: FADER.min,
    ..FADER
};

const ROOM_TYPES: [&str; 6] = ["booth", "studio", "live room", "hall", "plate", "gated"];

const ECHO_TIMES: [&str; 11] = [
    "1/32",
    "1/16 triplet",
    "1/16",
    "1/8 triplet",
    "1/16 dotted",
    "1/8",
    "1/4 triplet",
    "1/8 dotted",
    "1/4",
    "1/4 dotted",
    "1/2",
];

/// The length of each step of [`KitKnob::EchoTime`], in quarter notes.
pub const ECHO_BEATS: [f64; ECHO_TIMES.len()] = [
    0.125,
    1.0 / 6.0,
    0.25,
    1.0 / 3.0,
    0.375,
    0.5,
    2.0 / 3.0,
    0.75,
    1.0,
    1.5,
    2.0,
];

knob_table! {
    /// A knob of a kit. Its id is its field in a file, and its label names its host parameter.
    KitKnob {
        Master "master" "Master" FADER, "The level of the whole kit. Silent at the bottom.";

        CompressorThreshold "compressorThreshold" "Compressor Threshold" linear(Decibels, -48.0, 0.0, 0.0),
            "The level above which the kit is compressed. At 0 nothing is.";
        CompressorRatio "compressorRatio" "Compressor Ratio" exponential(Ratio, 1.0, 20.0, 4.0),
            "How many decibels over the threshold come out as one.";
        CompressorAttack "compressorAttack" "Compressor Attack" exponential(Milliseconds, 0.02, 100.0, 10.0),
            "How soon it clamps down. A slow attack lets each hit's front through.";
        CompressorRelease "compressorRelease" "Compressor Release" exponential(Milliseconds, 20.0, 1_000.0, 120.0),
            "How soon it lets go.";
        CompressorGain "compressorGain" "Compressor Gain" linear(Decibels, 0.0, 18.0, 0.0),
            "Raises the compressed sound.";
        CompressorMix "compressorMix" "Compressor Mix" linear(Percent, 0.0, 100.0, 100.0),
            "The share of compressed sound, beside the untouched one.";

        EchoTime "echoTime" "Echo Time" switch(&ECHO_TIMES, 7),
            "The time between repeats, at the host's tempo.";
        EchoFeedback "echoFeedback" "Echo Feedback" linear(Percent, 0.0, 90.0, 35.0),
            "How much of each repeat comes again.";
        EchoTone "echoTone" "Echo Tone" exponential(Hertz, 500.0, 16_000.0, 5_000.0),
            "Each repeat loses what lies above this.";
        EchoWidth "echoWidth" "Echo Width" linear(Percent, 0.0, 100.0, 60.0),
            "From repeats in the pad's own place to ones that cross from side to side.";

        Overheads "overheads" "Overheads" MICROPHONES,
            "The level of the two microphones above the kit. Off at the bottom.";
        Room "room" "Room" MICROPHONES,
            "The level of the two microphones out in the room. Off at the bottom.";
        RoomType "roomType" "Room Type" switch(&ROOM_TYPES, 1),
            "Where the kit stands. A plate or a gated room takes the room pair's place.";
        RoomSize "roomSize" "Room Size" exponential(Times, 0.5, 2.0, 1.0),
            "Moves the walls in or out.";
        RoomDecay "roomDecay" "Room Decay" exponential(Times, 0.33, 3.0, 1.0),
            "Shortens or lengthens the room's tail.";
        RoomTone "roomTone" "Room Tone" BIPOLAR, "Darkens or brightens the room.";
        RoomCrush "roomCrush" "Room Crush" AMOUNT,
            "Compresses and saturates the room pair, which brings up its tail.";
        View "view" "View" switch(&["drummer", "audience"], 0),
            "Whose left and right are heard. The audience's swaps the sides of every output.";
        Sympathy "sympathy" "Sympathy" AMOUNT,
            "How much kick and toms shake the other drums and the snare's wires. A real kit is at 50.";

        Morph "morph" "Morph" AMOUNT,
            "Moves every pad's knobs from where they stand, A, to the kit's second set of positions, B.";
    }
}
