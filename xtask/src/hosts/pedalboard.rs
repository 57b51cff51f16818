//! The VST3 in pedalboard, which is built on JUCE.

use std::fs;

use anyhow::Result;
use batterhead_dsp::kit::{Control, PadKnob};
use batterhead_dsp::knob::Role;
use batterhead_host::{Action, State, Variant};
use serde_json::json;

use super::{Piece, Studio};
use crate::sound::{self, RATE_HZ};
use crate::tools;

/// What is moved halfway through the piece, and to where.
const MOVES: [(Control, f64); 3] = [
    (Control::MASTER, 0.75),
    (
        Control::Pad {
            pad: 0,
            role: Role::Tune,
        },
        0.875,
    ),
    (
        Control::Channel {
            pad: 3,
            knob: PadKnob::Pan,
        },
        1.0,
    ),
];

pub fn check(studio: &Studio<'_>) -> Result<()> {
    let mut piece = Piece::new();
    let halfway = piece.frames / 2;
    let job = json!({
        "bundle": studio.vst3,
        "rate": RATE_HZ,
        "frames": piece.frames,
        "score": Vec::from_iter(piece.midi()),
        "moves": MOVES.map(|(control, position)| (control.name(), position)),
        "move_frame": halfway,
    });
    fs::write(studio.home.join("job.json"), job.to_string())?;
    fs::write(
        studio.home.join("kit.vstpreset"),
        State::fixture().to_vst3_preset(Variant::Stereo),
    )?;
    let script = include_str!("pedalboard.py");
    tools::run_quietly(studio.command("python3").args(["-c", script]))?;
    let heard = |name: &str| sound::read(&studio.home.join(name));

    for (what, file) in [
        ("notes", "notes.wav"),
        ("Batterhead Multi on its main output", "multi.wav"),
        ("notes after rates that it cannot play", "rates.wav"),
    ] {
        piece.expect(what, &heard(file)?, &mut studio.reference()?)?;
    }

    let mut restored = studio.reference()?;
    restored.load(&State::fixture())?;
    piece.expect("state", &heard("state.wav")?, &mut restored)?;

    let mut automated = studio.reference()?;
    for (control, value) in MOVES {
        let parameter = automated.id_of(control);
        piece
            .events
            .push(Action::Set { parameter, value }.at(halfway));
    }
    piece.events.sort_by_key(|event| event.frame);
    piece.expect("automation", &heard("automation.wav")?, &mut automated)?;
    println!("  50 instances were created, automated and destroyed");
    Ok(())
}
