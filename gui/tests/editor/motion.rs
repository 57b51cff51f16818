//! Morph, velocity, the LFO and MIDI learn.

use batterhead_dsp::kit::{Control, KitKnob, LfoKnob, PadKnob, Target};
use batterhead_dsp::knob::Role;
use batterhead_gui::Host;
use egui::vec2;

use crate::rig::{KICK, Rig, assert_near, control, kit};

#[test]
fn a_morph_is_stored_moved_edited_swapped_and_cleared() {
    let (mut rig, tune) = (Rig::at(KICK, "Motion"), control(KICK, Role::Tune));
    let heard_hz = |rig: &Rig| rig.heard_pad(KICK).pitch_hz().unwrap();
    rig.click("Store as B");
    rig.click("Sound");
    rig.type_value("Pad 1 Tune", "80");
    rig.click("Motion");
    assert!(rig.shown("Pad 1 Tune in B") == "54 Hz" && !rig.has("Pad 1 Decay in B"));
    rig.type_value("Pad 1 Tune in B", "40");
    rig.type_value("Morph", "25");
    assert_near(heard_hz(&rig), 70.0, 0.01);
    rig.click("Swap A and B");
    assert_near(heard_hz(&rig), 50.0, 0.01);
    assert_near(rig.value(tune), 1.0 / 6.0, 1e-6);
    rig.click("Clear B");
    assert_near(heard_hz(&rig), 40.0, 0.01);
    rig.click("Undo");
    assert_near(heard_hz(&rig), 50.0, 0.01);
    assert_near(rig.value(Control::Kit(KitKnob::Morph)), 25.0, 1e-4);
}

#[test]
fn a_knob_is_given_to_velocity_or_the_lfo_from_its_menu_or_from_the_page() {
    let mut rig = Rig::at(KICK, "Channel");
    rig.right_click("Pad 1 Cutoff", "LFO turns it");
    rig.right_click("Pad 1 Pitch", "Velocity turns it");
    rig.click("Motion");
    rig.type_value("LFO on Cutoff", "-60");
    rig.choose("LFO Rate", "1/8");
    rig.choose("Assign Velocity", "Decay");
    rig.click("Remove Velocity on Pitch");
    let (motion, decay) = (
        rig.pad(KICK).motion,
        rig.sound(KICK).model().knob_with(Role::Decay),
    );
    assert_eq!(
        motion.lfo_depths,
        [(Target::Channel(PadKnob::Cutoff), -60.0)].into()
    );
    assert_eq!(
        motion.velocity_depths,
        [(Target::Voice(decay.unwrap()), 30.0)].into()
    );
    assert_eq!(
        LfoKnob::Rate.knob().format(motion.lfo[LfoKnob::Rate]),
        "1/8"
    );
}

#[test]
fn a_knob_learns_the_next_controller_follows_it_and_is_taken_back_by_the_mouse() {
    let (mut rig, tune) = (Rig::new(), control(KICK, Role::Tune));
    let learned = |rig: &Rig| Vec::from_iter(rig.host.remote().settings().learned.iter());
    rig.move_controller(20, 5);
    rig.right_click("Pad 1 Tune", "MIDI learn");
    assert!(rig.says("Move the MIDI controller") && learned(&rig).is_empty());
    rig.move_controller(74, 1);
    rig.move_controller(75, 1);
    rig.move_controller(74, 127);
    assert_eq!(learned(&rig), [(74, tune)]);
    assert!(rig.shown("Pad 1 Tune") == "90 Hz" && rig.take_calls().is_empty());
    rig.drag("Pad 1 Tune", vec2(0.0, 110.0));
    assert!(rig.shown("Pad 1 Tune") == "60 Hz" && rig.host.remote().held().0.is_empty());
    rig.click("Next kit");
    assert_eq!(learned(&rig), [(74, tune)]);
    rig.choose("Motion", "Forget CC74");
    assert!(learned(&rig).is_empty());
}

#[test]
fn a_held_knob_stays_through_other_edits_and_is_in_a_saved_kit() {
    let mut rig = Rig::new();
    rig.right_click("Pad 1 Tune", "MIDI learn");
    (0..2).for_each(|_| rig.move_controller(74, 0));
    rig.choose("Save kit…", "Name");
    rig.type_and_enter("Low");
    assert!(rig.shown("Pad 1 Tune") == "30 Hz" && rig.take_calls().is_empty());
    rig.host.load_state(kit());
    rig.click("Previous kit");
    assert_eq!(rig.value(control(KICK, Role::Tune)), 0.0);
}
