//! The factory kits in a host's browser.

use batterhead_dsp::kit::factory;
use batterhead_host::{Call, State, Variant};
use serde_json::Value;

use crate::rig::*;

#[test]
fn every_factory_kit_is_listed_for_both_plugins() {
    let presets = LIBRARY.presets().unwrap();
    assert_eq!(presets.len(), factory::KITS.len());
    for (preset, known) in presets.iter().zip(factory::KITS) {
        let kit = known.kit();
        assert_eq!(
            [&preset.name, &preset.description],
            [&kit.name, &kit.description]
        );
        assert!(!preset.name.is_empty() && !preset.description.is_empty());
        assert_eq!(preset.plugins, ["batterhead.stereo", "batterhead.multi"]);
    }
}

#[test]
fn a_preset_replaces_the_kit_and_its_knobs_while_audio_runs() {
    let events = [KICK, SNARE, HIGH_TOM].map(|key| hit(key, 0.0));
    let mut plugin = instance();
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    for (preset, known) in LIBRARY.presets().unwrap().iter().zip(factory::KITS).rev() {
        plugin.load_preset(&preset.key).unwrap();
        let calls = plugin.take_calls().unwrap();
        for call in [Call::ValuesChanged, Call::Dirty, Call::PresetLoaded] {
            assert!(calls.contains(&call), "{}: {calls:?}", known.name);
        }
        let mut expected = instance_with(&state_of(&known.kit()));
        assert_eq!(plugin.save().unwrap(), expected.save().unwrap());
        assert_eq!(plugin.key_names(), expected.key_names());
        player.reset();
        let heard = player.render(&events, frames(0.05)).unwrap();
        assert!(
            heard[0][0] == sound(&mut expected, &events, 0.05),
            "{}",
            known.name
        );
    }
}

#[test]
fn a_preset_leaves_the_midi_settings_alone() {
    let mut plugin = LIBRARY.instantiate(Variant::Multi).unwrap();
    plugin.load(&State::fixture()).unwrap();
    plugin.load_preset("tr909").unwrap();
    let state = plugin.save().unwrap();
    let saved: Value =
        serde_json::from_str(state.0["fields"]["instrument"].as_str().unwrap()).unwrap();
    assert_eq!(
        [&saved["kit"]["name"], &saved["settings"]["map"]],
        ["tr909", "roland"]
    );
}

#[test]
fn an_unknown_preset_is_reported_and_changes_nothing() {
    let mut plugin = instance();
    let before = plugin.save().unwrap();
    assert!(plugin.load_preset("theremin").is_err());
    assert_eq!(plugin.take_calls().unwrap(), [Call::PresetRefused]);
    assert_eq!(plugin.save().unwrap(), before);
}
