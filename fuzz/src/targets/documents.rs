//! Drum, pad and kit files, and a host's state: whatever is accepted saves unchanged, and plays.

use batterhead_dsp::engine::Settings;
use batterhead_dsp::kit::{Kit, Pad, Preset, Sound, factory};
use batterhead_dsp::model::Model;
use batterhead_dsp::saved::Saved;
use serde_json::Value;

use super::{Target, mutate, play};

/// One of each kind of file, with every field.
const FIXTURES: [&[u8]; 4] = [
    include_bytes!("../../../tests/fixtures/kit.json"),
    include_bytes!("../../../tests/fixtures/pad.json"),
    include_bytes!("../../../tests/fixtures/drum.json"),
    include_bytes!("../../../dsp/tests/physical/reference/version-1.json"),
];

const FIRST_STATE: &str = include_str!("../../../plugin/tests/fixtures/state-v1.json");

pub const DOCUMENT: Target = Target {
    seeds: || {
        let plain_pads = Model::all().map(|model| Pad::new(Sound::new(model)));
        let presets = plain_pads.chain(factory::drums()).flat_map(|pad| {
            let drum = pad.sound.as_ref().and_then(Sound::exported);
            let drum = drum.map(|drum| Preset::Drum(Box::new(drum)));
            drum.into_iter().chain([Preset::Pad(Box::new(pad))])
        });
        let files = presets.map(|preset| preset.to_json().unwrap().into_bytes());
        files.chain(FIXTURES.map(Vec::from)).collect()
    },
    mutate: mutate::json,
    check: |input| {
        Preset::from_json(input)
            .map(|preset| check_preset(preset, input))
            .is_ok()
    },
};

pub const STATE: Target = Target {
    seeds: || {
        let first: Value = serde_json::from_str(FIRST_STATE).unwrap();
        let first = first["fields"]["instrument"].as_str().unwrap();
        let kits = factory::KITS.iter().map(|known| known.kit());
        let states = kits.chain(Kit::from_json(FIXTURES[0])).map(|kit| {
            let settings = Settings::default();
            Saved { kit, settings }.to_json().unwrap().into_bytes()
        });
        states.chain([first.into()]).collect()
    },
    mutate: mutate::json,
    check: |input| {
        Saved::from_json(input)
            .map(|saved| check_state(&saved, input))
            .is_ok()
    },
};

fn check_preset(preset: Preset, input: &[u8]) {
    let text = preset.to_json().unwrap();
    assert_eq!(Preset::from_json(text.as_bytes()).unwrap(), preset);
    let rate_hz = play::rate_for(input);
    let kit = match preset {
        Preset::Kit(kit) => *kit,
        single => {
            let mut kit = Kit::default();
            kit.pads[0] = single.into_pad().unwrap();
            kit.pads[0]
                .sound
                .iter()
                .for_each(|sound| play::bare(sound, rate_hz));
            kit
        }
    };
    play::every_pad(kit, Settings::default(), rate_hz);
}

fn check_state(saved: &Saved, input: &[u8]) {
    let text = saved.to_json().unwrap();
    assert_eq!(&Saved::from_json(text.as_bytes()).unwrap(), saved);
    play::every_pad(saved.kit.clone(), saved.settings, play::rate_for(input));
}
