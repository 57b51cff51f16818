use batterhead_dsp::kit::{Note, Pad, Sound};
use batterhead_dsp::model::Model;
use batterhead_measure::level::peak;
use egui::vec2;
use egui_kittest::kittest::{NodeT, Queryable};

use crate::rig::{EMPTY, HAT, KICK, Rig, TOM, kit};

#[test]
fn a_click_selects_a_pad_and_plays_it_harder_towards_the_top() {
    let mut rig = Rig::new();
    let pad = rig.rect("Pad 3");
    let [soft, hard] = [
        pad.center_bottom() - vec2(0.0, 4.0),
        pad.center_top() + vec2(0.0, 4.0),
    ]
    .map(|at| {
        rig.silence();
        rig.click_at(at);
        peak(&rig.listen(0.1))
    });
    assert!(soft > 0.0 && hard > 4.0 * soft, "{soft} and {hard}");
    assert_eq!(rig.shown("Model"), "physical");
    assert_eq!(rig.heard(), kit());
}

#[test]
fn a_note_moves_its_pads_meter_which_then_falls() {
    let mut rig = Rig::new();
    let meter = |rig: &Rig, name| {
        rig.harness
            .get_by_label(name)
            .accesskit_node()
            .numeric_value()
            .unwrap()
    };
    rig.play_key(36);
    assert!(meter(&rig, "Pad 1") > 0.5 && meter(&rig, "Pad 2") == 0.0);
    rig.come_to_rest();
    assert_eq!(meter(&rig, "Pad 1"), 0.0);
}

#[test]
fn another_model_brings_its_default_sound_and_keeps_the_notes() {
    let mut rig = Rig::new();
    rig.choose("Model", "snare909");
    assert_eq!(rig.sound(KICK), Sound::new("snare909".parse().unwrap()));
    assert_eq!(rig.pad(KICK).notes, kit().pads[KICK].notes);
}

#[test]
fn an_empty_pad_that_is_given_a_model_answers_a_free_key() {
    let mut rig = Rig::at(EMPTY, "Sound");
    rig.choose("Model", "physical");
    assert_eq!(rig.sound(EMPTY).model(), Model::Physical);
    assert_eq!(rig.pad(EMPTY).own_trigger().note, Note::Key(37));
}

#[test]
fn a_name_goes_to_the_pad_that_it_was_typed_for() {
    let mut rig = Rig::new();
    rig.click("Pad name");
    rig.type_and_enter("Bombo ñ");
    assert_eq!(rig.pad(KICK).name, "Bombo ñ");
    rig.click("Pad name");
    rig.type_text("22\" Kick");
    rig.select(HAT);
    assert_eq!(
        [rig.pad(KICK).name, rig.pad(HAT).name],
        ["22\" Kick", "Hat"]
    );
}

#[test]
fn a_pasted_pad_plays_on_the_notes_of_its_new_place() {
    let mut rig = Rig::at(TOM, "Sound");
    rig.click("Copy");
    rig.select(KICK);
    rig.click("Paste");
    let expected = Pad {
        notes: kit().pads[KICK].notes.clone(),
        macro_targets: rig.pad(KICK).macro_targets,
        ..kit().pads[TOM].clone()
    };
    assert_eq!(rig.pad(KICK), expected);
    assert_eq!(expected.macro_targets.len(), 1, "the place's macro stays");
    rig.select(EMPTY);
    rig.click("Paste");
    assert_eq!(rig.sound(EMPTY), rig.sound(TOM));
    assert!(rig.pad(EMPTY).trigger(Note::Key(45)).is_none() && !rig.pad(EMPTY).notes.is_empty());
}

#[test]
fn reset_brings_back_the_default_sound_and_clear_empties_the_pad() {
    let mut rig = Rig::at(TOM, "Sound");
    rig.click("Reset");
    assert_eq!(rig.sound(TOM), Sound::new(Model::Physical));
    assert_eq!(rig.pad(TOM).name, "Tom");
    rig.click("Clear");
    assert_eq!(rig.pad(TOM), Pad::default());
}

#[test]
fn a_typed_value_goes_to_its_own_pad_when_a_click_elsewhere_ends_the_typing() {
    let mut rig = Rig::at(KICK, "Notes");
    let level_db = |rig: &Rig, pad| rig.pad(pad).own_trigger().level_db;
    rig.start_typing("Note level", "-3");
    rig.select(HAT);
    assert_eq!([level_db(&rig, KICK), level_db(&rig, HAT)], [-3.0, 0.0]);
    rig.select(KICK);
    rig.start_typing("Note level", "-5");
    rig.click("Mixer");
    assert_eq!(level_db(&rig, KICK), -5.0);
}
