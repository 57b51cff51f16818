//! What the remote does to a playing engine, and what it sees of it.

use batterhead_dsp::engine::{Change, Event, Move, ReceivedNote, Remote};
use batterhead_dsp::kit::{AllPositions, Kit, KitKnob, PadKnob};
use batterhead_measure::level::{peak, residual_db};
use serde_json::json;

use crate::stage::{RATE_HZ, Stage, is_silent, kit_of, note, pad, play};

fn kit_with(model: &str, level_db: f64) -> Kit {
    kit_of(json!([{"model": model, "notes": [36], "level": level_db}]))
}

fn one_hit(kit: &Kit) -> Vec<f32> {
    play(kit, &[(0.0, note(36))], 0.5)
}

#[test]
fn the_newest_kit_wins_while_audio_is_stopped() {
    let mut stage = Stage::new(&kit_with("kick808", -6.0));
    for model in ["physical", "hat606", "mesh", "clap909", "snare808"] {
        stage.load(&kit_with(model, -6.0));
    }
    assert!(stage.send(note(36)).wait(0.5).left() == one_hit(&kit_with("snare808", -6.0)));
}

#[test]
fn a_rejected_kit_changes_nothing() {
    let good = kit_with("snare808", -6.0);
    let mut bad = kit_with("hat606", 0.0);
    bad.pads[0].knobs[PadKnob::Pan] = f64::NAN;
    let mut stage = Stage::new(&kit_with("kick808", -6.0));
    let error = stage.load(&good).remote.load(bad).unwrap_err();
    assert!(error.to_string().contains("pads[0].pan"), "{error}");
    assert_eq!(*stage.remote.kit(), good);
    assert!(stage.send(note(36)).wait(0.5).left() == one_hit(&good));
}

#[test]
fn an_old_kits_tail_rings_out_untouched_by_the_new_pads_level() {
    for model in ["kick808", "physical"] {
        let old = kit_with(model, -20.0);
        let mut stage = Stage::new(&old);
        stage
            .send(note(36))
            .wait(0.05)
            .load(&kit_with("hat606", 6.0))
            .wait(0.45);
        assert!(stage.left() == one_hit(&old), "{model}");
    }
}

#[test]
fn a_kit_plays_its_own_knobs_until_the_host_has_caught_up_or_overruled_them() {
    let [old, new] = [0.1, 0.9].map(|tune| {
        pad(
            "kick808",
            json!({"knobs": {"tune": tune}, "cutoff": 900.0 * tune}),
        )
    });
    let audition = |stage: &mut Stage| {
        stage.send(Event::Reset).tape = vec![Default::default()];
        stage.remote.audition(0, 1.0);
        stage.wait(0.2).left().to_vec()
    };
    let [as_old, as_new] = [&old, &new].map(|kit| audition(&mut Stage::new(kit)));
    let ahead = || {
        let stage = Stage::new(&old);
        let moves = Move::all_between(&old, &new);
        stage
            .remote
            .load_ahead(new.clone(), Change::Edit, moves)
            .unwrap();
        // An edit that follows before the engine has seen the first must not lose its moves.
        stage.remote.load(new.clone()).unwrap();
        stage
    };
    let mut slow = ahead();
    assert!(audition(&mut slow) == as_new);
    slow.table = AllPositions::of(&new);
    slow.wait(0.01).table = AllPositions::of(&old);
    let from_old_db = |played: &[f32]| residual_db(&as_old, played);
    assert!(
        from_old_db(&audition(&mut slow)) < -80.0,
        "the host has the last word"
    );
    assert!(
        from_old_db(&audition(ahead().wait(1.1))) < -80.0,
        "it never moved them"
    );
}

#[test]
fn a_replaced_kits_tail_keeps_its_level_even_on_the_same_drum() {
    let old = kit_with("kick808", -40.0);
    let mut louder = kit_with("kick808", 0.0);
    louder.knobs[KitKnob::Master] = 9.0;
    let mut stage = Stage::new(&old);
    stage
        .send(note(36))
        .wait(0.05)
        .load_as(&louder, Change::Replacement)
        .wait(0.45);
    assert!(residual_db(&one_hit(&old), stage.left()) < -100.0);
}

#[test]
fn a_renamed_kit_keeps_hold_of_its_tails() {
    let mut kit = kit_with("kick808", -6.0);
    let mut stage = Stage::new(&kit);
    (kit.name, kit.pads[0].mute) = ("Another".to_owned(), true);
    assert!(is_silent(
        &stage.send(note(36)).wait(0.05).load(&kit).wait(0.05).left()[3_000..]
    ));
}

#[test]
fn a_kit_loaded_before_there_is_an_engine_plays_at_every_rate() {
    let kit = kit_with("physical", -6.0);
    let mut stage = Stage::new(&kit);
    stage.remote = Remote::new(Kit::default()).unwrap();
    stage.remote.load(kit.clone()).unwrap();
    for rate_hz in [8_000.0, 44_100.0, 384_000.0, RATE_HZ] {
        (stage.engine, stage.tape) = (
            stage.remote.engine(rate_hz).unwrap(),
            vec![Default::default()],
        );
        assert!(
            peak(stage.send(note(36)).wait(0.5).left()) > 0.05,
            "{rate_hz} Hz"
        );
    }
    assert!(stage.left() == one_hit(&kit));
    assert!(
        [0.0, 7_999.0, 1e6, f64::NAN]
            .iter()
            .all(|&rate_hz| stage.remote.engine(rate_hz).is_err())
    );
}

#[test]
fn an_audition_plays_a_pad_that_has_no_notes_and_moves_its_meters() {
    let mut stage = Stage::new(&kit_of(json!([null, {"model": "kick808", "level": -6}])));
    for pad in [0, 1, 99] {
        stage.remote.audition(pad, 0.5);
    }
    let heard = peak(stage.wait(0.2).left());
    let remote = &stage.remote;
    assert!(heard > 0.05);
    assert_eq!([remote.hit_count(0), remote.hit_count(1)], [0, 1]);
    assert_eq!(
        [
            remote.take_pad_peak(0),
            remote.take_pad_peak(1),
            remote.take_pad_peak(1)
        ],
        [0.0, heard, 0.0]
    );
    assert_eq!(remote.take_output_peak(), heard);
}

#[test]
fn midi_learn_sees_a_note_that_no_pad_takes() {
    let mut stage = Stage::new(&Kit::default());
    assert!(is_silent(
        stage.send(Event::note(3, 99, 1)).wait(0.01).left()
    ));
    assert_eq!(
        stage.remote.take_last_note(),
        Some(ReceivedNote {
            key: 99,
            channel: 3
        })
    );
    assert_eq!(stage.remote.take_last_note(), None);
}

#[test]
fn the_engine_is_sounding_from_the_note_to_the_end_of_its_tail() {
    let mut stage = Stage::new(&kit_with("physical", -6.0));
    assert!(!stage.engine.is_sounding() && stage.send(note(36)).engine.is_sounding());
    while stage.render(64).engine.is_sounding() {}
    let end = stage.left().len();
    assert!(is_silent(&stage.wait(0.1).left()[end..]) && !is_silent(&stage.left()[end - 2048..]));
}
