use std::fs;
use std::thread;
use std::time::Duration;

use batterhead_dsp::bare;
use batterhead_dsp::kit::{Pad, Sound, factory};
use batterhead_dsp::knob::Role;
use batterhead_offline::analysis::cents;
use batterhead_offline::wav::{Depth, Format, write_mono};
use egui::{PointerButton, ViewportId, vec2};

use crate::rig::{HAT, KICK, RATE_HZ, Rig, assert_near, control, kit};

/// The kit's kick, tuned well up.
fn high_kick() -> Sound {
    let mut kit = kit();
    kit.set_value(control(KICK, Role::Tune), 0.8);
    kit.pads[KICK].sound.clone().unwrap()
}

fn record(rig: &Rig, name: &str, samples: &[f32]) {
    let format = Format {
        sample_rate_hz: RATE_HZ as u32,
        depth: Depth::Float32,
    };
    write_mono(&rig.path(name), format, samples).unwrap();
}

/// On the Match page of the kick, with the high kick in `Kick.WAV`.
fn rig_with_recording() -> Rig {
    let rig = Rig::at(KICK, "Match");
    let samples = bare::stroke(&high_kick(), RATE_HZ, 1.0, None).unwrap();
    record(&rig, "Kick.WAV", &samples);
    rig
}

fn start(rig: &mut Rig, candidates: &str, file: &str) {
    rig.click(candidates);
    rig.choose("Match a recording…", file);
}

#[track_caller]
fn assert_kick_is_matched(rig: &Rig) {
    let [found, wanted] = [rig.sound(KICK), high_kick()].map(|sound| sound.pitch_hz().unwrap());
    assert_near(cents(found, wanted), 0.0, 20.0);
}

/// Until the search has begun.
fn wait_for_progress(rig: &mut Rig) {
    while rig.says("Matching pad 1: 0 %") {
        thread::sleep(Duration::from_millis(20));
        rig.frames(1);
    }
    assert!(rig.says("Matching pad 1: ") && rig.says("Recording: Kick.WAV"));
}

#[test]
fn a_match_changes_only_the_sound_of_the_pad_it_was_started_for_and_is_one_step_to_undo() {
    let mut rig = rig_with_recording();
    start(&mut rig, "This pad's model", "Kick.WAV");
    rig.select(HAT);
    rig.finish_work();
    assert_kick_is_matched(&rig);
    assert!(rig.says("Recording: Kick.WAV") && rig.says("Pad 1: kick808") && rig.says("¢"));
    let mut expected = kit();
    expected.pads[KICK] = Pad {
        sound: Some(rig.sound(KICK)),
        ..kit().pads[KICK].clone()
    };
    assert_eq!(rig.heard(), expected);
    rig.come_to_rest();
    rig.click("Undo");
    assert_eq!(rig.heard(), kit());
    rig.click("Redo");
    assert_eq!(rig.heard(), expected);
}

#[test]
fn a_match_and_a_drag_that_overlap_are_undone_one_by_one() {
    let mut rig = rig_with_recording();
    start(&mut rig, "This pad's model", "Kick.WAV");
    let at = rig.hold_and_move("Pad 1 Pan", vec2(0.0, -40.0), PointerButton::Primary);
    for _ in 0..50 {
        thread::sleep(Duration::from_millis(20));
        rig.frames(1);
    }
    rig.harness.drop_at(at);
    rig.finish_work();
    assert_kick_is_matched(&rig);
    rig.click("Undo");
    assert_ne!(rig.heard(), kit());
    rig.click("Undo");
    assert_eq!(rig.heard(), kit());
}

#[test]
fn a_cancelled_fit_changes_nothing_and_the_next_one_works() {
    let mut rig = rig_with_recording();
    start(&mut rig, "Best model", "Kick.WAV");
    wait_for_progress(&mut rig);
    rig.click("Cancel the match");
    assert!(rig.heard() == kit() && !rig.says("Matching pad"));
    start(&mut rig, "This pad's model", "Kick.WAV");
    rig.finish_work();
    assert_kick_is_matched(&rig);
    assert!(!rig.says("cancelled"));
    rig.click("Undo");
    assert_eq!(rig.heard(), kit());
}

#[test]
fn a_fit_repaints_only_for_its_bar_and_closing_the_window_abandons_it() {
    let mut rig = rig_with_recording();
    rig.choose("Match a recording…", "Kick.WAV");
    wait_for_progress(&mut rig);
    (0..3).for_each(|_| rig.wait(3.0));
    let delay = rig.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay;
    assert_near(delay.as_secs_f64(), 0.1, 0.05);
    rig.click("Macros");
    rig.come_to_rest();
    assert!(rig.harness.state().as_ref().unwrap().is_busy());
    rig.reopen();
    rig.finish_work();
    assert!(rig.heard() == kit() && rig.take_calls().is_empty());
}

#[test]
fn a_bad_or_silent_file_shows_its_name_and_the_cause_and_changes_nothing() {
    let mut rig = Rig::at(KICK, "Match");
    record(&rig, "quiet.wav", &[0.0; 4800]);
    fs::write(rig.path("words.mp3"), "not a drum").unwrap();
    for (file, cause) in [
        ("quiet.wav", "the audio is silent"),
        ("words.mp3", "this is not a WAV"),
    ] {
        start(&mut rig, "Physical drum", file);
        rig.finish_work();
        assert!(rig.says(&format!("{file}: {cause}")));
        assert!(rig.heard() == kit() && rig.take_calls().is_empty());
    }
}

#[test]
fn another_kit_cancels_a_match_however_it_arrives() {
    let ways: [fn(&mut Rig); 3] = [
        |rig| rig.click("Next kit"),
        |rig| rig.click("Undo"),
        |rig| {
            rig.host.load_state(factory::default_kit());
            rig.frames(2);
        },
    ];
    let mut rig = rig_with_recording();
    for load in ways {
        start(&mut rig, "Physical drum", "Kick.WAV");
        load(&mut rig);
        let loaded = rig.heard();
        assert!(rig.says("cancelled, because another kit"));
        rig.click("Dismiss");
        rig.finish_work();
        assert_eq!(rig.heard(), loaded);
    }
}

#[test]
fn what_was_left_out_of_a_recording_and_a_match_that_is_far_off_are_shown() {
    let mut rig = Rig::at(KICK, "Match");
    let kick = bare::stroke(&high_kick(), RATE_HZ, 1.0, None).unwrap();
    let ghost = Vec::from_iter(kick.iter().map(|sample| 0.2 * sample));
    record(&rig, "three.wav", &[&ghost[..], &kick, &kick].concat());
    start(&mut rig, "This pad's model", "three.wav");
    rig.finish_work();
    assert_kick_is_matched(&rig);
    assert!(rig.says("a quieter sound before it") && rig.says("another hit follows"));
    assert!(!rig.says("far off"));

    rig.select(HAT);
    start(&mut rig, "This pad's model", "three.wav");
    rig.finish_work();
    assert!(rig.says("three.wav, but it is far off"));
    rig.click("Dismiss");
    assert!(rig.says("The match is far off, by"));
}
