use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use batterhead_dsp::bare;
use batterhead_dsp::kit::{Preset, factory};
use batterhead_offline::analysis::cents;
use batterhead_offline::files::save_preset;
use batterhead_offline::wav::{Depth, Format, write_mono};

use crate::rig::{EMPTY, HAT, KICK, RATE_HZ, Rig, TOM, assert_near, kit};

#[derive(Debug)]
struct File(PathBuf);

impl egui::DroppedFile for File {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("a file is read within its limit, by its path".to_owned())
    }
}

/// The pointer arrives with the files, as it does when the window had no frame in between.
fn drop_on(rig: &mut Rig, control: &str, names: &[&str]) {
    let (at, paths) = (rig.rect(control).center(), names.iter());
    let files = Vec::from_iter(paths.map(|name| Arc::new(File(rig.path(name))) as _));
    let input = rig.harness.input_mut();
    input.events.push(egui::Event::PointerMoved(at));
    input.dropped_files = files;
    rig.frames(4);
}

fn pad(index: usize) -> String {
    format!("Pad {}", index + 1)
}

fn rig_with_tom_file() -> Rig {
    let rig = Rig::at(HAT, "Sound");
    let tom = Preset::Pad(Box::new(kit().pads[TOM].clone()));
    save_preset(&rig.path("Tom.JSON"), &tom).unwrap();
    rig
}

#[test]
fn a_sound_loads_into_the_pad_that_it_is_dropped_on_as_one_step_to_undo() {
    let mut rig = rig_with_tom_file();
    drop_on(&mut rig, &pad(EMPTY), &["Tom.JSON"]);
    assert_eq!(rig.pad(EMPTY).sound, kit().pads[TOM].sound);
    assert_eq!(rig.heard().pads[..EMPTY], kit().pads[..EMPTY]);
    assert_eq!(rig.shown("Model"), "physical");
    rig.click("Undo");
    assert_eq!(rig.heard(), kit());
}

#[test]
fn a_kit_that_is_dropped_on_any_pad_replaces_the_kit() {
    let (mut rig, other) = (Rig::new(), factory::default_kit());
    save_preset(&rig.path("a.json"), &Preset::Kit(Box::new(other.clone()))).unwrap();
    drop_on(&mut rig, &pad(TOM), &["a.json"]);
    assert_eq!(rig.heard(), other);
}

#[test]
fn a_recording_is_matched_by_the_pad_that_it_is_dropped_on() {
    let mut rig = Rig::at(HAT, "Match");
    rig.click("This pad's model");
    rig.click("Mixer");
    let mut high = kit();
    high.set_value(
        crate::rig::control(KICK, batterhead_dsp::knob::Role::Tune),
        0.8,
    );
    let high = high.pads[KICK].sound.clone().unwrap();
    let format = Format {
        sample_rate_hz: RATE_HZ as u32,
        depth: Depth::Float32,
    };
    let samples = bare::stroke(&high, RATE_HZ, 1.0, None).unwrap();
    write_mono(&rig.path("kick.wav"), format, &samples).unwrap();

    drop_on(&mut rig, &pad(KICK), &["kick.wav"]);
    rig.finish_work();
    assert!(rig.says("Recording: kick.wav"));
    let [found, wanted] = [rig.sound(KICK), high].map(|sound| sound.pitch_hz().unwrap());
    assert_near(cents(found, wanted), 0.0, 20.0);
    assert_eq!(rig.pad(HAT), kit().pads[HAT]);
}

#[test]
fn a_drop_that_cannot_be_taken_is_explained_and_changes_nothing() {
    let mut rig = rig_with_tom_file();
    fs::write(rig.path("cut.json"), "{").unwrap();
    fs::write(rig.path("text.wav"), "not a sound").unwrap();
    for (control, names, reason) in [
        ("Pad 1", &["song.mid"][..], "song.mid is neither a kit"),
        ("Pad 1", &["Tom.JSON", "cut.json"], "one file, not 2"),
        ("Pad 1", &["cut.json"], "cut.json"),
        ("Pad 1", &["gone.json"], "gone.json"),
        ("Groove", &["Tom.JSON"], "Drop the file on a pad"),
        ("Pad 1", &["text.wav"], "text.wav"),
    ] {
        drop_on(&mut rig, control, names);
        rig.finish_work();
        assert!(rig.says(reason), "{reason}");
        assert_eq!(rig.heard(), kit());
    }
}
