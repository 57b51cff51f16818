//! What validators do to a plugin: random values, rates, blocks and buses, on two threads.

use std::thread;

use batterhead_host::{Action, Event, Parameter, Variant};
use batterhead_measure::level::peak;
use fastrand::Rng;

use crate::format::{Instance, Player};
use crate::rig::*;

/// Each bound is as likely as everything between.
fn any_value(random: &mut Rng) -> f64 {
    [0.0, 1.0, random.f64()][random.usize(..3)]
}

fn scramble(plugin: &mut Instance, random: &mut Rng) {
    for parameter in plugin.parameters() {
        plugin.set(parameter.id, any_value(random));
    }
}

fn any_events(random: &mut Rng, parameters: &[Parameter], frames: usize) -> Vec<Event> {
    let event = |_| {
        let (channel, first, second) = (random.u8(..16), random.u8(..128), random.u8(..128));
        let action = match random.u8(..4) {
            0 => Action::note(random.u8(35..60), second),
            1 => Action::Midi([random.u8(0x8..=0xE) << 4 | channel, first, second]),
            _ => Action::Set {
                parameter: parameters[random.usize(..parameters.len())].id,
                value: any_value(random),
            },
        };
        action.at(random.usize(..frames))
    };
    let mut events = Vec::from_iter((0..frames.div_ceil(64)).map(event));
    events.sort_by_key(|event| event.frame);
    events
}

/// Plays busy and quiet stretches, and returns whether anything sounded.
fn perform(
    player: &mut Player,
    random: &mut Rng,
    parameters: &[Parameter],
    most_frames: usize,
) -> bool {
    const BUSY_FRAMES: usize = 8_000;
    // Long blocks cost little, so they get time for tails to die away to nothing.
    let quiet_frames = if most_frames > 1_000 { 200_000 } else { 10_000 };
    let mut has_sounded = false;
    for block in 0..(BUSY_FRAMES + quiet_frames).div_ceil(most_frames) {
        let frames = [most_frames, random.usize(1..=most_frames)][random.usize(..2)];
        let is_quiet = block * most_frames > BUSY_FRAMES;
        let events = any_events(random, parameters, if is_quiet { 0 } else { frames });
        player.set_playing(random.u8(..8) > 0);
        let beyond = |player: &Player| {
            Vec::from_iter(player.buses()[0][0][frames..].iter().map(|it| it.to_bits()))
        };
        let untouched = beyond(player);
        player.process(frames, events).unwrap();
        assert!(beyond(player) == untouched, "it wrote beyond the block");
        for side in player.buses().iter().flatten() {
            let is_bad = |sample: &&f32| !sample.is_finite() || sample.is_subnormal();
            assert_eq!(side[..frames].iter().find(is_bad), None);
            has_sounded |= peak(&side[..frames]) > 0.0;
        }
    }
    has_sounded
}

#[test]
fn every_sample_is_written_finite_and_normal_while_states_come_and_go() {
    let rates_hz = [
        8_000.0,
        1_234.567_8,
        22_050.0,
        45_678.901,
        123_456.78,
        768_000.0,
    ];
    let mut sounding_runs = 0;
    for (seed, variant) in [(0, Variant::Stereo), (19, Variant::Multi)] {
        let (mut plugin, mut random) =
            (LIBRARY.instantiate(variant).unwrap(), Rng::with_seed(seed));
        let parameters = plugin.parameters();
        for (rate_hz, most_frames) in rates_hz.into_iter().zip([16_384, 1, 17, 2027, 64, 512]) {
            scramble(&mut plugin, &mut random);
            for bus in 1..plugin.outputs().len() {
                plugin.activate_bus(bus, random.bool()).unwrap();
            }
            let mut player = plugin.activate(rate_hz, most_frames).unwrap();
            sounding_runs += thread::scope(|scope| {
                let audio =
                    scope.spawn(|| perform(&mut player, &mut random, &parameters, most_frames));
                for _ in 0..3 {
                    let state = plugin.save().unwrap();
                    plugin.load(&state).unwrap();
                    plugin.idle();
                }
                usize::from(audio.join().unwrap())
            });
            plugin.deactivate(player);
            plugin.take_calls().unwrap();
        }
    }
    assert!(sounding_runs >= 3, "only {sounding_runs} runs made a sound");
}

#[test]
fn random_values_come_back_from_a_state_to_the_last_bit() {
    let (mut original, mut random) = (instance(), Rng::with_seed(1));
    let before = values(&mut original);
    for parameter in original.parameters() {
        original.set(parameter.id, random.f64());
    }
    let state = original.save().unwrap();
    let mut reopened = instance_with(&state);
    assert_ne!(values(&mut original), before);
    assert_eq!(values(&mut reopened), values(&mut original));
    assert_eq!(reopened.save().unwrap(), state);
}

#[test]
fn every_parameters_text_reads_back_as_itself() {
    let (mut plugin, mut random) = (instance(), Rng::with_seed(1));
    for Parameter { id, name, .. } in plugin.parameters() {
        let values = (0..=4).map(|step| f64::from(step) / 4.0);
        for value in values.chain([(); 20].map(|()| random.f64())) {
            let text = plugin.value_to_text(id, value).unwrap();
            let read = plugin.text_to_value(id, &text);
            let again = read.and_then(|read| plugin.value_to_text(id, read));
            assert_eq!(again, Some(text), "{name} at {value}");
        }
    }
}

#[test]
fn an_empty_or_random_state_is_refused() {
    let (mut plugin, mut noise) = (instance(), vec![0; 1 << 20]);
    Rng::with_seed(1).fill(&mut noise);
    let before = plugin.save().unwrap();
    for bytes in [&[], noise.as_slice()] {
        assert!(plugin.load_bytes(bytes).is_err());
    }
    assert_eq!(plugin.save().unwrap(), before);
}

#[test]
fn fifty_instances_come_and_go_while_they_are_automated() {
    let mut alive = Vec::new();
    for index in 0..50_u8 {
        let variant = [Variant::Stereo, Variant::Multi][usize::from(index % 2)];
        let mut plugin = LIBRARY.instantiate(variant).unwrap();
        let value = 0.5 + f64::from(index) / 200.0;
        let set = |parameter: Parameter| {
            Action::Set {
                parameter: parameter.id,
                value,
            }
            .at(0)
        };
        let events = Vec::from_iter(
            plugin
                .parameters()
                .into_iter()
                .map(set)
                .chain([hit(KICK, 0.0)]),
        );
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
        let play = || player.render(&events, 1000).unwrap();
        let buses = thread::scope(|scope| scope.spawn(play).join().unwrap());
        assert!(
            (1e-4..=1.0).contains(&peak(&buses[0][0])),
            "instance {index}"
        );
        plugin.take_calls().unwrap();
        plugin.deactivate(player);
        // Some go at once, with their main-thread work still queued, and some outlive others.
        if index % 3 == 0 {
            alive.push(plugin);
        }
    }
}
