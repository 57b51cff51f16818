use batterhead_dsp::knob::Role;
use batterhead_gui::Host;
use egui::{PointerButton, vec2};

use crate::fake_host::Call;
use crate::rig::{Rig, TOM, control, kit};

#[test]
fn no_page_repaints_while_nothing_happens() {
    let mut rig = Rig::at(TOM, "Sound");
    for page in [
        "Sound", "Expert", "Match", "Mixer", "Notes", "Macros", "Browser",
    ] {
        rig.click(page);
        rig.finish_work();
        rig.come_to_rest();
        rig.listen(0.1);
        std::thread::sleep(std::time::Duration::from_millis(60));
        assert!(!rig.harness.ctx.has_requested_repaint(), "{page}");
    }
    assert!(rig.take_calls().is_empty() && *rig.host.remote().kit() == kit());
}

#[test]
fn the_menu_and_the_corner_scale_the_window_from_100_to_200_percent() {
    let mut rig = Rig::new();
    rig.drag("Window corner", vec2(-200.0, -120.0));
    assert_eq!(rig.harness.ctx.zoom_factor(), 1.0);
    rig.choose("Window size", "200 %");
    assert_eq!(rig.harness.ctx.zoom_factor(), 2.0);
    assert_eq!(rig.shown("Window size"), "200 %");
}

#[test]
fn closing_ends_a_gesture_and_reopening_keeps_the_selection_and_the_history() {
    let (mut rig, tune) = (Rig::at(TOM, "Sound"), control(TOM, Role::Tune));
    rig.hold_and_move("Pad 3 Tune", vec2(0.0, -40.0), PointerButton::Primary);
    *rig.harness.state_mut() = None;
    assert_eq!(rig.take_calls().last(), Some(&Call::End(tune)));
    rig.harness.drop_at(egui::Pos2::ZERO);
    rig.frames(1);
    rig.reopen();
    assert_eq!(rig.shown("Model"), "physical");
    rig.click("Undo");
    assert_eq!(rig.heard(), kit());
}

#[test]
fn a_state_that_was_refused_is_explained() {
    let refusal = "The current kit stays, because the saved state holds no kit";
    let mut rig = Rig::new();
    rig.host.parameters().refusal = Some(refusal.to_owned());
    rig.frames(3);
    assert!(rig.says(refusal));
}
