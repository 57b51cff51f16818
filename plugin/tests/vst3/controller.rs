//! Parameters as the host's own panel sees and moves them.

use batterhead_dsp::knob::Role;
use batterhead_dsp::model::Model;
use batterhead_host::{Action, Call, State, Variant};

use crate::rig::*;

#[test]
fn the_parameters_and_their_texts_are_the_claps() {
    let mut clap = batterhead_host::Library::under_test()
        .unwrap()
        .instantiate(Variant::Stereo)
        .unwrap();
    let mut plugin = instance();
    assert_eq!(plugin.parameters(), clap.parameters());
    for parameter in plugin.parameters() {
        let text = plugin.value_to_text(parameter.id, 0.3).unwrap();
        assert_eq!(text, clap.value_to_text(parameter.id, 0.3).unwrap());
        let read = plugin.text_to_value(parameter.id, &text).unwrap();
        assert_eq!(read, clap.text_to_value(parameter.id, &text).unwrap());
        assert_eq!(plugin.text_to_value(parameter.id, "loud"), None);
    }
    assert_eq!(plugin.save().unwrap(), clap.save().unwrap());
}

#[test]
fn midi_controllers_keep_their_published_ids() {
    let hidden = instance().hidden_parameters();
    assert!(
        hidden
            .iter()
            .map(|parameter| parameter.id.get())
            .eq((1 << 31) - 16 * 130..1 << 31)
    );
    assert_eq!(hidden[9 * 130 + 4].name, "MIDI Ch. 10 CC 4");
    assert_eq!(hidden[129].name, "MIDI Ch. 1 Pitch Bend");
}

#[test]
fn a_host_that_has_stopped_sending_blocks_saves_the_new_positions() {
    let mut plugin = instance();
    let parameter = plugin.id_of(first_pad(Role::Tune));
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    player.process(BLOCK_FRAMES, []).unwrap();
    plugin.set(parameter, 0.875);
    assert_eq!(plugin.value(parameter), Some(0.875));
    let mut reopened = instance_with(&plugin.save().unwrap());
    assert_eq!(reopened.value(parameter), Some(0.875));

    let heard = player.render(&[hit(KICK, 0.0)], frames(0.1)).unwrap();
    assert!(heard[0][0] == sound(&mut reopened, &[hit(KICK, 0.0)], 0.1));
}

#[test]
fn a_state_replaces_a_move_that_no_block_has_carried() {
    let mut plugin = instance();
    let parameter = plugin.id_of(first_pad(Role::Tune));
    let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
    player.process(BLOCK_FRAMES, []).unwrap();
    plugin.show(parameter, 0.875);
    plugin.load(&State::fixture()).unwrap();
    assert_eq!(
        plugin.save().unwrap(),
        instance_with(&State::fixture()).save().unwrap()
    );
}

#[test]
fn a_controller_that_lags_behind_the_automation_is_not_heard() {
    let parameter = instance().id_of(first_pad(Role::Tune));
    let play = |lagging: Option<f64>| {
        let mut plugin = instance();
        let mut player = plugin.activate(RATE_HZ, BLOCK_FRAMES).unwrap();
        let turn = Action::Set {
            parameter,
            value: 0.875,
        };
        player.process(BLOCK_FRAMES, [turn.at(0)]).unwrap();
        if let Some(value) = lagging {
            plugin.show(parameter, value);
        }
        let heard = player.render(&[hit(KICK, 0.0)], 1000).unwrap();
        (heard, plugin.value(parameter))
    };
    assert!(play(Some(0.125)) == play(None));
}

/// Ardour 7 holds a lock while it loads a state, and takes it again when it hears of new values.
#[test]
fn a_host_that_is_loading_a_state_hears_only_of_names() {
    let mut plugin = instance();
    plugin.load(&state_of(&kit_of(Model::Physical))).unwrap();
    assert_eq!(
        plugin.take_calls().unwrap(),
        [Call::NamesChanged, Call::KeyNamesChanged]
    );
}

#[test]
fn a_view_takes_its_timer_with_it() {
    let mut plugin = instance();
    (plugin.with_unattached_editor(|plugin| assert_eq!(plugin.waiter_count(), 1))).unwrap();
    assert_eq!(plugin.waiter_count(), 0);
    assert_eq!(plugin.take_calls().unwrap(), [Call::RunLoop; 2]);
}
