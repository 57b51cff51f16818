use std::ops::ControlFlow;
use std::path::Path;

use batterhead_dsp::bare;
use batterhead_dsp::kit::{Kit, Pad, Sound};
use batterhead_measure::level::{peak, residual_db};
use batterhead_offline::one_shots::OneShots;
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
        level_db: -20.0,
        pan_percent: 100.0,
        mute: true,
        ..Pad::new(sound)
    }]);
    kit.master_db = -60.0;
    let shots = export(&kit, 1, tempfile::tempdir().unwrap().path());
    let expected = Vec::from_iter(bare.iter().map(|sample| 0.1 * sample));
    assert_eq!(shots[0].len(), expected.len());
    // A pad seeds the noise of the stick's tick in its own way.
    let after_tick = 960..;
    assert!(residual_db(&expected[after_tick.clone()], &shots[0][after_tick]) < -80.0);
}

#[test]
fn a_pad_that_would_clip_is_turned_down_and_keeps_its_dynamics() {
    let [loud, quiet] = [12.0, -12.0].map(|level_db| {
        let kit = kit_of([Pad {
            level_db,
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
