use std::ops::ControlFlow;
use std::path::Path;

use batterhead_dsp::bare;
use batterhead_dsp::engine::{Event, Settings};
use batterhead_dsp::kit::{Kit, KitKnob, Pad, PadKnob, Sound, Values};
use batterhead_measure::level::{peak, residual_db};
use batterhead_offline::one_shots::OneShots;
use batterhead_offline::render::{Player, Setup};
use batterhead_offline::song::TimedEvent;
use batterhead_offline::wav::{Depth, Format};

const FORMAT: Format = Format {
    sample_rate_hz: 48_000,
    depth: Depth::Float32,
};

fn kit_of(pads: impl IntoIterator<Item = Pad>) -> Kit {
    let mut kit = Kit::default();
    (kit.pads.iter_mut().zip(pads)).for_each(|(place, pad)| *place = pad);
    kit
}

fn cowbell() -> Pad {
    Pad::new(Sound::new("cowbell808".parse().unwrap()))
}

fn export(kit: &Kit, layers: u8, folder: &Path) -> Vec<Vec<f32>> {
    let plan = OneShots::plan(kit, 0..16, layers);
    plan.write(folder, FORMAT, || ControlFlow::Continue(()))
        .unwrap();
    let read = |path| {
        let samples = hound::WavReader::open(path).unwrap().into_samples();
        samples.map(Result::unwrap).collect()
    };
    plan.paths(folder).iter().map(read).collect()
}

#[test]
fn a_one_shot_is_the_whole_hit_at_its_pads_level_whatever_the_mixer_says() {
    let sound = Sound::new("clave808".parse().unwrap());
    let bare = bare::stroke(&sound, 48_000.0, 1.0, None).unwrap();
    let mut kit = kit_of([Pad {
        knobs: Values::default()
            .with(PadKnob::Level, -20.0)
            .with(PadKnob::Pan, 100.0),
        mute: true,
        ..Pad::new(sound)
    }]);
    kit.knobs[KitKnob::Master] = -60.0;
    let shots = export(&kit, 1, tempfile::tempdir().unwrap().path());
    let expected = Vec::from_iter(bare.iter().map(|sample| 0.1 * sample));
    assert_eq!(shots[0].len(), expected.len());
    assert!(residual_db(&expected, &shots[0]) < -80.0);
}

#[test]
fn a_one_shot_is_what_the_engine_plays_through_the_channel_and_the_macros() {
    let json = br#"{"format": "batterhead-kit", "version": 2, "macros": {"tune": 40}, "pads": [
        {"model": "kick606", "notes": [36], "level": -12, "velocityCurve": 30, "cutoff": 400, "distortion": 60,
         "shapeAttack": 50, "macros": {"tune": {"channel.pitch": 20, "decay": 30}}}]}"#;
    let kit = Kit::from_json(json).unwrap();
    let shot = export(&kit, 2, tempfile::tempdir().unwrap().path()).remove(0);
    let setup = Setup {
        settings: Settings::default(),
        sample_rate_hz: 48_000.0,
        block: shot.len(),
        buses: 1,
    };
    let hit = TimedEvent {
        sample: 0,
        event: Event::note(9, 36, 64),
    };
    let mut player = Player::new(kit, setup, Box::new([hit].into_iter())).unwrap();
    // A pad seeds the noise of the stick's tick in its own way.
    assert!(residual_db(&player.next_block()[0].left[4_800..], &shot[4_800..]) < -40.0);
}

#[test]
fn a_pad_that_would_clip_is_turned_down_and_keeps_its_dynamics() {
    let [loud, quiet] = [12.0, -12.0].map(|level_db| {
        let kit = kit_of([Pad {
            knobs: Values::default().with(PadKnob::Level, level_db),
            ..cowbell()
        }]);
        let shots = export(&kit, 2, tempfile::tempdir().unwrap().path());
        [peak(&shots[0]), peak(&shots[1])]
    });
    assert!((0.9..1.0).contains(&loud[1]));
    assert!((loud[0] / loud[1] - quiet[0] / quiet[1]).abs() < 1e-4);
}

#[test]
fn any_names_export_inside_the_folder_without_colliding() {
    let names = ["14\" Tom", "a/b", "../x", "Bombo ñ", "Tom", "Tom"];
    let kit = kit_of(names.map(|name| Pad {
        name: name.to_owned(),
        ..cowbell()
    }));
    let folder = tempfile::tempdir().unwrap();
    export(&kit, 2, folder.path());
    assert_eq!(folder.path().read_dir().unwrap().count(), 2 * names.len());
}

#[test]
fn an_export_that_is_broken_off_leaves_whole_pads() {
    let plan = OneShots::plan(&kit_of([cowbell(), cowbell(), cowbell()]), 0..16, 2);
    let (folder, mut hits) = (tempfile::tempdir().unwrap(), 1..);
    let until_the_third = || match hits.next() {
        Some(3) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    plan.write(folder.path(), FORMAT, until_the_third).unwrap();
    let written = plan
        .paths(folder.path())
        .into_iter()
        .map(|path| path.exists());
    assert!(written.eq([true, true, false, false, false, false]));
}
