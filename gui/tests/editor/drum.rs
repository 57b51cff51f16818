use batterhead_dsp::bare;
use batterhead_dsp::kit::{Heard, Source};
use batterhead_dsp::knob::Role;
use batterhead_dsp::physical::document::ContactModel;
use batterhead_dsp::physical::{Document, TimedHit};
use batterhead_measure::pitch::{cents, pitch_hz};
use egui::vec2;

use crate::rig::{KICK, MESH, RATE_HZ, Rig, TOM, assert_near, control, kit};

/// The strongest low partial of a soft hit, once its first 50 ms of bending are over.
fn measured_hz(heard: &Heard) -> f64 {
    let hit = TimedHit {
        sample: 0,
        velocity: 0.05,
    };
    let played = bare::play(heard, RATE_HZ, &[hit], Some(12_000)).unwrap();
    pitch_hz(&played.left[2400..], RATE_HZ, 30.0..180.0)
}

fn base(rig: &Rig) -> Document {
    match rig.sound(TOM).source {
        Source::Physical(base) => *base,
        _ => unreachable!(),
    }
}

#[test]
fn the_stick_and_the_microphone_follow_the_mouse_over_a_drum() {
    let mut rig = Rig::at(TOM, "Sound");
    for (name, radius, angle, by) in [
        (
            "Strike point",
            Role::HitRadius,
            Role::HitAngle,
            vec2(-100.0, 40.0),
        ),
        (
            "Microphone",
            Role::MicRadius,
            Role::MicAngle,
            vec2(-90.0, -20.0),
        ),
    ] {
        let aim = rig.rect(name).center() + by;
        rig.drag(name, by);
        assert!(rig.rect(name).center().distance(aim) < 1.0, "{name}");
        for role in [radius, angle] {
            assert_ne!(
                Some(rig.value(control(TOM, role))),
                kit().value(control(TOM, role))
            );
        }
    }
    assert!(rig.value(control(TOM, Role::HitAngle)) < -90.0);
    rig.drag("Strike point", vec2(-200.0, 0.0));
    assert_near(rig.value(control(TOM, Role::HitRadius)), 0.95, 1e-6);
}

#[test]
fn on_the_mesh_they_run_along_its_diagonals() {
    let mut rig = Rig::at(MESH, "Sound");
    rig.drag("Strike point", vec2(-30.0, 20.0));
    rig.drag("Microphone", vec2(-30.0, -20.0));
    assert!(rig.value(control(MESH, Role::HitRadius)) > 0.7);
    assert!(rig.value(control(MESH, Role::MicRadius)) < 0.3);
}

#[test]
fn the_head_moves_after_a_hit_and_comes_back_to_rest() {
    let mut rig = Rig::at(TOM, "Sound");
    let film = |rig: &Rig| {
        let meshes =
            rig.harness
                .output()
                .shapes
                .iter()
                .filter_map(|clipped| match &clipped.shape {
                    egui::Shape::Mesh(mesh) => Some(mesh.vertices.clone()),
                    _ => None,
                });
        meshes.max_by_key(Vec::len).unwrap()
    };
    rig.finish_work();
    rig.come_to_rest();
    let at_rest = film(&rig);
    rig.play_key(45);
    let early = film(&rig);
    rig.frames(3);
    assert!(early != at_rest && film(&rig) != early);
    rig.come_to_rest();
    assert!(film(&rig) == at_rest);
}

#[test]
fn tune_to_note_brings_the_sound_and_the_readout_to_that_note() {
    for (pad, note, hz, shown) in [
        (TOM, "C3", 130.81, "131 Hz"),
        (KICK, "A1", 55.0, "55.0 Hz"),
        (MESH, "C3", 130.81, "131 Hz"),
    ] {
        let mut rig = Rig::at(pad, "Sound");
        // The kick's pitch is under a macro, which counts.
        rig.drag("Kit Tune", vec2(0.0, -33.0));
        rig.finish_work();
        rig.choose("Tune to note", note);
        rig.finish_work();
        assert!(rig.says(shown) && rig.says(note), "{note}");
        let heard = rig.heard_pad(pad);
        assert_near(cents(measured_hz(&heard), hz), 0.0, 15.0);
    }
}

#[test]
fn a_note_out_of_reach_is_reported_and_changes_nothing() {
    let mut rig = Rig::new();
    rig.click("Channel");
    rig.type_value("Pad 1 Pitch", "24");
    rig.finish_work();
    let before = rig.heard();
    rig.choose("Tune to note", "C4");
    assert!(rig.says("does not reach C4"));
    assert_eq!(rig.heard(), before);
}

#[test]
fn the_pictures_are_made_again_when_a_knob_moves() {
    let mut rig = Rig::new();
    let pictures = |rig: &Rig| {
        let textures = rig.harness.ctx.tex_manager();
        let textures = textures.read();
        let ours = textures
            .allocated()
            .filter(|(_, meta)| ["waveform", "spectrogram"].contains(&&*meta.name));
        Vec::from_iter(ours.map(|(id, _)| *id))
    };
    rig.finish_work();
    let before = pictures(&rig);
    rig.drag("Pad 1 Tune", vec2(0.0, -200.0));
    rig.finish_work();
    let after = pictures(&rig);
    assert!(before.len() == 2 && after.len() == 2 && after.iter().all(|id| !before.contains(id)));
    assert!(rig.says("90.0 Hz"));
}

#[test]
fn the_expert_page_edits_the_base_document_and_leaves_the_knobs() {
    let mut rig = Rig::at(TOM, "Expert");
    assert!(!rig.says("batter.tensionNPerM"));
    rig.type_value("batter.surfaceDensityKgPerM2", "0,5");
    rig.click("Damp a single partial");
    rig.click("Stick");
    rig.click("Bouncing stick");
    rig.drag("strike.malletMassKg", vec2(40.0, 0.0));
    rig.click("Far head");
    rig.click("The far head is on the drum");
    let base = base(&rig);
    assert_eq!(base.batter.surface_density_kg_per_m2, 0.5);
    assert_eq!(base.batter.mode_decay_corrections.len(), 2);
    assert_eq!(base.strike.contact.model, ContactModel::Hertzian);
    assert!(base.strike.mallet_mass_kg > 0.02 && !base.resonant.enabled);
    assert_eq!(
        rig.sound(TOM).knobs,
        kit().pads[TOM].sound.as_ref().unwrap().knobs
    );
}

#[test]
fn an_expert_field_refuses_values_that_a_drum_cannot_have() {
    let mut rig = Rig::at(TOM, "Expert");
    rig.click("Air");
    rig.drag("cavity.modeCount", vec2(-96.0, 0.0));
    assert_eq!(base(&rig).cavity.mode_count, 3);
    rig.type_value("cavity.modeCount", "4");
    assert!(rig.says("4 is not one of 1, 3, 5, 6 and 8") && base(&rig).cavity.mode_count == 3);
    rig.type_value("cavity.soundSpeedMPerS", "9");
    assert!(rig.says("from 250 m/s to 400 m/s"));
    assert_eq!(base(&rig).cavity.sound_speed_m_per_s, 343.0);
}
