//! The keyboard: which keys are the editor's, and what they mean to egui.

use std::cell::LazyCell;
use std::collections::HashSet;

use copypasta::{ClipboardContext, ClipboardProvider};
use egui::{Context, Event, Key, Modifiers};
use keyboard_types::{Code, KeyState, KeyboardEvent};

use crate::adapter::system::Recipient;

pub struct Keys {
    /// Those that went down for the editor. A release goes where its press went.
    held: HashSet<Code>,
    /// On X11 it has a thread, so it waits until it is wanted.
    clipboard: LazyCell<Option<ClipboardContext>>,
}

impl Default for Keys {
    fn default() -> Self {
        Self {
            held: HashSet::new(),
            clipboard: LazyCell::new(|| ClipboardContext::new().ok()),
        }
    }
}

impl Keys {
    /// Says who a key is for, and adds its events if that is the editor.
    pub fn take(
        &mut self,
        stroke: &KeyboardEvent,
        context: &Context,
        events: &mut Vec<Event>,
    ) -> Recipient {
        let (key, modifiers) = (key_of(stroke), modifiers_of(stroke.modifiers));
        let pressed = stroke.state == KeyState::Down;
        let is_ours = match pressed {
            true => batterhead_gui::uses_key(context, key, modifiers),
            false => self.held.contains(&stroke.code),
        };
        match pressed && is_ours {
            true => self.held.insert(stroke.code),
            false => self.held.remove(&stroke.code),
        };
        if !is_ours {
            return Recipient::Host;
        }
        events.extend(key.map(|key| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: stroke.repeat,
            modifiers,
        }));
        if pressed {
            events.extend(self.typing(stroke, key, modifiers));
        }
        Recipient::Editor
    }

    pub fn copy(&mut self, text: String) {
        if let Some(clipboard) = &mut *self.clipboard {
            // Another program may be holding it, and the user can try again.
            clipboard.set_contents(text).ok();
        }
    }

    fn typing(
        &mut self,
        stroke: &KeyboardEvent,
        key: Option<Key>,
        modifiers: Modifiers,
    ) -> Option<Event> {
        match (&stroke.key, key) {
            (_, Some(Key::X)) if modifiers.command => Some(Event::Cut),
            (_, Some(Key::C)) if modifiers.command => Some(Event::Copy),
            (_, Some(Key::V)) if modifiers.command => {
                Some(Event::Paste(self.clipboard.as_mut()?.get_contents().ok()?))
            }
            (keyboard_types::Key::Character(text), _) if !modifiers.command && !modifiers.ctrl => {
                Some(Event::Text(text.clone()))
            }
            _ => None,
        }
    }
}

/// Both libraries use the web's names. A layout with other letters has its shortcuts where the
/// Latin ones would be.
fn key_of(stroke: &KeyboardEvent) -> Option<Key> {
    let by_place = || Key::from_name(stroke.code.to_string().strip_prefix("Key")?);
    Key::from_name(&stroke.key.to_string()).or_else(by_place)
}

pub fn modifiers_of(held: keyboard_types::Modifiers) -> Modifiers {
    let is_mac = cfg!(target_os = "macos");
    Modifiers {
        alt: held.alt(),
        ctrl: held.ctrl(),
        shift: held.shift(),
        mac_cmd: is_mac && held.meta(),
        command: if is_mac { held.meta() } else { held.ctrl() },
    }
}

#[cfg(test)]
mod tests {
    use keyboard_types::Modifiers as Held;

    use super::*;

    const COMMAND: Held = match cfg!(target_os = "macos") {
        true => Held::META,
        false => Held::CONTROL,
    };

    fn stroke(state: KeyState, text: &str, code: Code, modifiers: Held) -> KeyboardEvent {
        KeyboardEvent {
            state,
            key: keyboard_types::Key::Character(text.to_owned()),
            code,
            modifiers,
            ..KeyboardEvent::default()
        }
    }

    #[test]
    fn redo_is_understood_as_a_capital_and_in_cyrillic() {
        for letter in ["z", "Z", "Я"] {
            let redo = stroke(KeyState::Down, letter, Code::KeyZ, COMMAND | Held::SHIFT);
            let mut events = Vec::new();
            let recipient = Keys::default().take(&redo, &Context::default(), &mut events);
            assert_eq!(recipient, Recipient::Editor);
            assert!(
                matches!(events[..], [Event::Key { key: Key::Z, modifiers, .. }] if modifiers.shift),
                "{letter}: {events:?}"
            );
        }
    }

    #[test]
    fn a_release_goes_where_its_press_went() {
        let (mut keys, context) = (Keys::default(), Context::default());
        let mut z = |state, held| {
            let stroke = stroke(state, "z", Code::KeyZ, held);
            keys.take(&stroke, &context, &mut Vec::new())
        };
        assert_eq!(z(KeyState::Down, COMMAND), Recipient::Editor);
        assert_eq!(z(KeyState::Up, Held::empty()), Recipient::Editor);
        // A host that plays notes from the keyboard would hold this one for ever.
        assert_eq!(z(KeyState::Down, Held::empty()), Recipient::Host);
        assert_eq!(z(KeyState::Up, COMMAND), Recipient::Host);
    }
}
