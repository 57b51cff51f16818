//! The editor's edits in our own host. The editor needs a screen, so these act its part, on a thread
//! of their own as it has on Linux.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use batterhead_dsp::kit::{Control, NoteMap, Positions, factory};
use batterhead_dsp::knob::Role;
use batterhead_host::vst3::Instance;
use batterhead_host::{Action, Call};
use nice_plug::context::gui::GuiContext;
use vst3::ComWrapper;

use super::component::Component;
use crate::{Instrument, Stereo};

const KNOB: Control = Control::Pad {
    pad: 0,
    role: Role::Tune,
};

struct Editor {
    instrument: Arc<Instrument>,
    context: GuiContext,
}

impl Editor {
    fn grab_and_turn(&self, position: f32) {
        let (setter, parameter) = (self.context.param_setter(), self.instrument.parameter(KNOB));
        setter.begin_set_parameter(parameter);
        self.instrument.set_position(KNOB, position);
        setter.set_parameter_normalized(parameter, position);
    }

    fn let_go(&self) {
        let parameter = self.instrument.parameter(KNOB);
        self.context.param_setter().end_set_parameter(parameter);
    }

    fn frame(&self, edit: impl FnOnce(&Self) + Send) {
        let frame = || {
            edit(self);
            self.instrument.announce_edits();
        };
        thread::scope(|scope| scope.spawn(frame).join().unwrap());
    }
}

fn with_editor(test: impl FnOnce(&mut Instance, &Editor)) {
    let component = ComWrapper::new(Component::new::<Stereo>());
    let editor = Editor {
        instrument: Arc::clone(&component.instrument),
        context: GuiContext::new(component.outbox.clone()),
    };
    let mut plugin = Instance::new(component.to_com_ptr().unwrap()).unwrap();
    let test = |plugin: &mut Instance| {
        plugin.take_calls().unwrap();
        test(plugin, &editor);
    };
    plugin.with_unattached_editor(test).unwrap();
}

/// What the host hears at the view's next timer. It fails if that came on another thread.
fn calls(plugin: &mut Instance) -> Vec<Call> {
    thread::sleep(Duration::from_millis(super::stage::TIMER_MILLISECONDS));
    plugin.idle();
    plugin.take_calls().unwrap()
}

#[test]
fn a_gesture_reaches_the_host_whole_and_on_its_own_thread() {
    with_editor(|plugin, editor| {
        let id = plugin.id_of(KNOB);
        editor.frame(|editor| editor.grab_and_turn(0.875));
        editor.frame(Editor::let_go);
        assert_eq!(
            calls(plugin),
            [
                Call::BeginEdit(id),
                Call::Edit(id, 0.875),
                Call::EndEdit(id)
            ]
        );
    });
}

#[test]
fn any_edit_of_the_kit_or_the_settings_marks_the_project_as_changed() {
    with_editor(|plugin, editor| {
        let remote = editor.instrument.remote();
        editor.frame(|_| {});
        assert_eq!(calls(plugin), []);

        let mut kit = factory::default_kit();
        kit.pads[0].mute = true;
        editor.frame(|_| remote.load(kit).unwrap());
        assert_eq!(calls(plugin), [Call::Dirty]);

        let mut settings = remote.settings();
        settings.pedal_closed += 1;
        editor.frame(|_| remote.set_settings(settings));
        assert_eq!(calls(plugin), [Call::Dirty]);

        settings.map = NoteMap::Roland;
        editor.frame(|_| remote.set_settings(settings));
        assert_eq!(calls(plugin), [Call::KeyNamesChanged, Call::Dirty]);

        editor.frame(|_| {
            remote
                .load(factory::kit_named("acoustic").unwrap())
                .unwrap()
        });
        let calls = calls(plugin);
        for call in [
            Call::TextsChanged,
            Call::NamesChanged,
            Call::KeyNamesChanged,
            Call::Dirty,
        ] {
            assert!(calls.contains(&call), "{calls:?}");
        }
    });
}

#[test]
fn a_host_that_has_stopped_sending_blocks_saves_the_editors_positions() {
    with_editor(|plugin, editor| {
        let id = plugin.id_of(KNOB);
        let mut player = plugin.activate(48_000.0, 64).unwrap();
        player.process(64, []).unwrap();
        plugin.set(id, 0.25);
        editor.frame(|editor| editor.grab_and_turn(0.875));
        editor.frame(Editor::let_go);
        let saved =
            |plugin: &mut Instance| plugin.save().unwrap().0["params"][KNOB.id()]["f32"].clone();
        assert_eq!(saved(plugin), 0.875);
        calls(plugin);
        assert_eq!(saved(plugin), 0.875);
    });
}

#[test]
fn a_held_knob_is_not_pulled_back_by_the_hosts_echo() {
    with_editor(|plugin, editor| {
        let parameter = plugin.id_of(KNOB);
        let mut player = plugin.activate(48_000.0, 64).unwrap();
        editor.frame(|editor| editor.grab_and_turn(0.25));
        calls(plugin);
        editor.instrument.set_position(KNOB, 0.875);
        player.process(64, []).unwrap();
        assert_eq!(editor.instrument.position(KNOB), 0.875);

        editor.frame(Editor::let_go);
        calls(plugin);
        player
            .process(
                64,
                [Action::Set {
                    parameter,
                    value: 0.5,
                }
                .at(0)],
            )
            .unwrap();
        assert_eq!(editor.instrument.position(KNOB), 0.5);
    });
}
