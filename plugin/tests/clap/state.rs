//! Saving a project and opening it again.

use batterhead_dsp::kit::{Control, Kit, PadKnob, Positions, Sound, factory};
use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;
use batterhead_dsp::physical::Document;
use batterhead_host::{Call, Event, Instance, State, Variant};
use batterhead_measure::level::{peak, residual_db};
use serde_json::{Value, json};

use crate::rig::*;

fn fill_of(plugin: &mut Instance) -> Vec<f32> {
    sound(plugin, &fill(RATE_HZ), 2.2)
}

/// An instance that has both another kit and knobs moved since.
fn edited() -> Instance {
    let mut plugin = instance_with(&State::fixture());
    set(
        &mut plugin,
        &[(first_pad(Role::Decay), 0.8123), (Control::MASTER, 0.7)],
    );
    plugin
}

fn instrument_in(state: &State) -> Value {
    serde_json::from_str(state.0["fields"]["instrument"].as_str().unwrap()).unwrap()
}

fn with_instrument(mut state: State, text: String) -> State {
    state.0["fields"]["instrument"] = text.into();
    state
}

#[test]
fn the_first_releases_state_loads() {
    let mut plugin = instance_with(&State::fixture());
    assert_eq!(shown(&mut plugin, Control::MASTER), "-6.0 dB");
    assert_eq!(
        shown(
            &mut plugin,
            Control::Pad {
                pad: 3,
                role: Role::Tune
            }
        ),
        "1500 N/m"
    );
    let instrument = instrument_in(&plugin.save().unwrap());
    assert_eq!(
        instrument["settings"],
        json!({ "map": "roland", "channel": 9, "pedalClosed": 100, "mixControllers": "ignore" })
    );
    assert_eq!(instrument["kit"]["name"], "Saved \"Kit\" ñ");
    for key in [KICK, SNARE, CLOSED_HAT, HIGH_TOM] {
        assert!(
            peak(&sound(&mut plugin, &[hit(key, 0.0)], 0.1)) > 0.01,
            "note {key}"
        );
    }
}

#[test]
fn a_project_reopens_the_same_before_or_after_activation() {
    let mut original = edited();
    let (state, expected) = (original.save().unwrap(), fill_of(&mut original));
    assert!(residual_db(&expected, &fill_of(&mut instance())) > -10.0);

    let mut early = instance_with(&state);
    assert!(fill_of(&mut early) == expected);

    let mut late = instance();
    let mut player = late.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    player.process(BLOCK_FRAMES, []).unwrap();
    late.load(&state).unwrap();
    assert!(player.render(&fill(RATE_HZ), expected.len()).unwrap()[0][0] == expected);

    for plugin in [&mut early, &mut late] {
        assert_eq!(plugin.save().unwrap(), state);
    }
}

#[test]
fn the_state_survives_a_change_of_sample_rate() {
    let mut plugin = edited();
    let state = plugin.save().unwrap();
    for rate_hz in [44_100.0, 96_000.0, 48_000.0] {
        let play = |plugin: &mut Instance| sound_at(rate_hz, plugin, &fill(rate_hz), 2.2);
        assert!(
            play(&mut plugin) == play(&mut instance_with(&state)),
            "{rate_hz} Hz"
        );
        assert_eq!(plugin.save().unwrap(), state);
    }
}

#[test]
fn the_state_holds_an_imported_drum_whole() {
    // A drum that differs from the default in a field that no knob reaches.
    let mut document: Value =
        serde_json::from_str(&Document::default().to_json().unwrap()).unwrap();
    document["batter"]["surfaceDensityKgPerM2"] = 0.5.into();
    let mut kit = kit_of(Model::Physical);
    let default_sound = sound(&mut instance_with(&state_of(&kit)), &[hit(KEY, 0.0)], 0.2);
    kit.pads[0].set_sound(Sound::imported(Document::from_value(&document).unwrap()));

    let mut original = instance_with(&state_of(&kit));
    let state = original.save().unwrap();
    assert_eq!(Kit::from_value(&instrument_in(&state)["kit"]).unwrap(), kit);
    let reopened = sound(&mut instance_with(&state), &[hit(KEY, 0.0)], 0.2);
    assert!(reopened == sound(&mut original, &[hit(KEY, 0.0)], 0.2));
    assert!(residual_db(&default_sound, &reopened) > -10.0);
}

#[test]
fn a_state_moves_between_the_two_plugins() {
    let state = edited().save().unwrap();
    let mut multi = LIBRARY.instantiate(Variant::Multi).unwrap();
    multi.load(&state).unwrap();
    assert_eq!(multi.save().unwrap(), state);
}

#[test]
fn after_a_load_the_hosts_values_and_the_sound_are_the_kits() {
    let mut plugin = edited();
    for known in factory::KITS {
        let kit = known.kit();
        plugin.take_calls().unwrap();
        plugin.load(&state_of(&kit)).unwrap();
        assert!(plugin.take_calls().unwrap().contains(&Call::ValuesChanged));
        let positions = Control::all().map(|control| f64::from(kit.position(control)));
        assert_eq!(
            values(&mut plugin),
            Vec::from_iter(positions),
            "{}",
            known.name
        );
        let tune = first_pad(Role::Tune);
        assert_eq!(
            shown(&mut plugin, tune),
            kit.knob(tune).unwrap().format(kit.value(tune).unwrap())
        );
        assert!(
            fill_of(&mut plugin) == without_a_host(kit, &fill(RATE_HZ), 2.2),
            "{}",
            known.name
        );
    }
}

/// The left channel of the engine itself, as the command line drives it.
fn without_a_host(kit: Kit, events: &[Event], seconds: f64) -> Vec<f32> {
    use batterhead_dsp::engine;
    let mut engine = engine::Remote::new(kit.clone())
        .unwrap()
        .engine(RATE_HZ)
        .unwrap();
    let [mut left, mut right] = [(); 2].map(|()| vec![0.0; frames(seconds)]);
    let mut buses = [engine::Bus {
        left: &mut left,
        right: &mut right,
    }];
    let mut start = 0;
    for event in events {
        let batterhead_host::Action::Midi(message) = event.action else {
            unreachable!()
        };
        engine.render(&kit, &mut buses, start..event.frame);
        engine.handle(engine::Event::from_midi(&message).unwrap());
        start = event.frame;
    }
    engine.render(&kit, &mut buses, start..frames(seconds));
    left
}

#[test]
fn saved_values_are_clamped_and_missing_ones_come_from_the_kit() {
    let kit = factory::default_kit();
    let mut state = state_of(&kit);
    state.0["params"] = json!({
        "master": { "f32": 1e30 },
        "pad_1_level": { "f32": -1e30 },
        "pad_1_decay": { "string": "long" },
        "no_such_parameter": { "f32": 0.5 },
    });
    let mut plugin = edited();
    plugin.load(&state).unwrap();
    let mut expected =
        Vec::from_iter(Control::all().map(|control| f64::from(kit.position(control))));
    expected[Control::MASTER.index()] = 1.0;
    expected[first_channel(PadKnob::Level).index()] = 0.0;
    assert_eq!(values(&mut plugin), expected);
    assert_eq!(plugin.save().unwrap().0["params"]["master"]["f32"], 1.0);
}

#[test]
fn a_damaged_or_newer_state_keeps_the_current_kit() {
    let good = instance().save().unwrap();
    let changed = |pointer: &str, value: Value| {
        let mut instrument = instrument_in(&good);
        *instrument.pointer_mut(pointer).unwrap() = value;
        with_instrument(good.clone(), instrument.to_string()).to_clap()
    };
    let (bytes, text) = (good.to_clap(), instrument_in(&good).to_string());
    let streams = [
        Vec::new(),
        b"not a state at all".to_vec(),
        bytes[..bytes.len() / 2].to_vec(),
        State(json!({ "params": good.0["params"], "fields": {} })).to_clap(),
        with_instrument(good.clone(), text.chars().take(text.len() / 2).collect()).to_clap(),
        with_instrument(good.clone(), "[".repeat(100_000)).to_clap(),
        changed("/version", 3.into()),
        changed("/kit/version", 1000.into()),
        changed("/kit/pads/0/model", "theremin".into()),
        changed("/kit/pads/0/level", 1e30.into()),
        changed("/settings/map", "unheard of".into()),
    ];

    let mut plugin = edited();
    let (before, expected) = (plugin.save().unwrap(), fill_of(&mut plugin));
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    for (index, stream) in streams.iter().enumerate() {
        assert!(plugin.load_bytes(stream).is_err(), "stream {index}");
        assert!(plugin.save().unwrap() == before, "stream {index}");
    }
    assert!(player.render(&fill(RATE_HZ), expected.len()).unwrap()[0][0] == expected);
}

#[test]
fn the_last_of_many_loads_wins_while_audio_is_stopped() {
    let mut plugin = instance();
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    for model in Model::all() {
        plugin.load(&state_of(&kit_of(model))).unwrap();
    }
    plugin.load(&State::fixture()).unwrap();
    let expected = fill_of(&mut instance_with(&State::fixture()));
    assert!(player.render(&fill(RATE_HZ), expected.len()).unwrap()[0][0] == expected);
}

#[test]
fn a_tail_rings_on_through_a_load() {
    let mut plugin = instance();
    let whole = sound(&mut plugin, &[hit(HIGH_TOM, 0.0)], 0.3);
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    player.render(&[hit(HIGH_TOM, 0.0)], frames(0.1)).unwrap();
    plugin.load(&state_of(&Kit::default())).unwrap();
    let tail = player.render(&[], frames(0.2)).unwrap();
    assert!(residual_db(&whole[frames(0.1)..], &tail[0][0]) < -100.0);
}
