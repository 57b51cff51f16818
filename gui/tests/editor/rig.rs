//! An editor, its host and an engine, and a user's hands.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, thread};

use batterhead_dsp::engine::{Bus, Engine, Event as Midi};
use batterhead_dsp::kit::{Control, Heard, Kit, Pad, Sound};
use batterhead_dsp::knob::Role;
use batterhead_gui::{Editor, Host, Memory, SIZE};
use egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, Rect, Vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

use crate::fake_host::{Call, FakeHost};

pub const RATE_HZ: f64 = 48_000.0;
const FRAME_SECONDS: f32 = 1.0 / 60.0;

pub const KICK: usize = 0;
pub const HAT: usize = 1;
pub const TOM: usize = 2;
pub const MESH: usize = 3;
pub const EMPTY: usize = 4;

pub fn kit() -> Kit {
    let json = br#"{"format": "batterhead-kit", "version": 1, "name": "small", "pads": [
        {"name": "Kick", "model": "kick808", "knobs": {"tune": 0.4}, "level": -8, "notes": [36],
         "macros": {"tune": {"tune": 30}}},
        {"name": "Hat", "model": "hat606", "knobs": {"decay": 0.2}, "level": -10,
         "notes": [42, {"note": 46, "offsets": {"decay": 0.6}}]},
        {"name": "Tom", "model": "physical", "knobs": {"b.tune": 1100, "damp": 2}, "level": -9, "notes": [45]},
        {"name": "Skin", "model": "mesh", "knobs": {"damping": 0.8}, "level": -9,
         "keys": {"low": 60, "high": 72, "root": 60}}]}"#;
    Kit::from_json(json).unwrap()
}

pub fn control(pad: usize, role: Role) -> Control {
    Control::Pad { pad, role }
}

pub struct Rig {
    pub harness: Harness<'static, Option<Editor>>,
    pub host: FakeHost,
    pub folder: TempDir,
    /// While this is false, the host takes up no moves.
    pub host_is_running: bool,
    engine: Engine,
    memory: Memory,
}

impl Rig {
    pub fn new() -> Self {
        let host = FakeHost::new(kit());
        let harness = Harness::builder()
            .with_size(SIZE)
            .with_step_dt(FRAME_SECONDS)
            .with_context_setup(batterhead_gui::install_theme)
            .build_ui_state(
                |ui, editor: &mut Option<Editor>| {
                    // The harness puts a margin round what it shows.
                    let window =
                        egui::UiBuilder::new().max_rect(Rect::from_min_size(Pos2::ZERO, SIZE));
                    let mut ui =
                        egui::Ui::new(ui.ctx().clone(), egui::Id::unique("window"), window);
                    editor.iter_mut().for_each(|editor| editor.show(&mut ui));
                },
                None,
            );
        let mut rig = Self {
            engine: host.remote().engine(RATE_HZ).unwrap(),
            harness,
            host,
            folder: tempfile::tempdir().unwrap(),
            host_is_running: true,
            memory: Memory::default(),
        };
        rig.reopen();
        rig
    }

    /// With a pad selected, and a page open.
    pub fn at(pad: usize, page: &str) -> Self {
        let mut rig = Self::new();
        rig.select(pad);
        rig.click(page);
        rig
    }

    pub fn reopen(&mut self) {
        *self.harness.state_mut() = None;
        let (host, folder) = (Box::new(self.host.clone()), self.folder.path().to_owned());
        let editor = Editor::new(host, self.memory.clone(), folder, &self.harness.ctx);
        *self.harness.state_mut() = Some(editor);
        self.frames(2);
    }

    /// What the engine plays: its kit, with the host's positions.
    pub fn heard(&self) -> Kit {
        self.host.remote().kit().with_positions(&self.host)
    }

    /// What a click on a pad plays.
    pub fn heard_pad(&self, pad: usize) -> Heard {
        let kit = self.heard();
        kit.heard(pad, &kit.pads[pad].own_trigger()).unwrap()
    }

    pub fn pad(&self, pad: usize) -> Pad {
        self.heard().pads[pad].clone()
    }

    pub fn sound(&self, pad: usize) -> Sound {
        self.pad(pad).sound.unwrap()
    }

    pub fn value(&self, control: Control) -> f64 {
        self.heard().value(control).unwrap()
    }

    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.host.parameters().calls)
    }

    pub fn path(&self, below: &str) -> PathBuf {
        self.folder.path().join(below)
    }

    /// Puts a file in the user's folder.
    pub fn write(&self, below: &str, text: &str) {
        let path = self.path(below);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.harness.step();
            if self.host_is_running {
                self.host.take_up_moves();
            }
        }
    }

    /// Lets time pass in one long frame, and then a short one.
    pub fn wait(&mut self, seconds: f64) {
        let then = self.harness.ctx.input(|input| input.time) + seconds;
        self.harness.input_mut().time = Some(then);
        self.frames(1);
        self.harness.input_mut().time = None;
        self.frames(1);
    }

    /// Until the preview and any export are done.
    pub fn finish_work(&mut self) {
        self.frames(1);
        while self.harness.state().as_ref().unwrap().is_busy() {
            thread::sleep(Duration::from_millis(20));
            self.frames(1);
        }
        self.frames(2);
        self.harness.check_accessibility();
    }

    /// Runs the engine, and returns its left channel.
    pub fn listen(&mut self, seconds: f64) -> Vec<f32> {
        let frames = (seconds * RATE_HZ) as usize;
        let (mut left, mut right) = (vec![0.0; frames], vec![0.0; frames]);
        let bus = Bus {
            left: &mut left,
            right: &mut right,
        };
        self.engine.render(&self.host, &mut [bus], 0..frames);
        left
    }

    pub fn silence(&mut self) {
        self.listen(0.01);
        self.engine.handle(Midi::Reset);
    }

    /// Plays a key, and waits for the editor's watcher to pass it on.
    pub fn play_key(&mut self, key: u8) {
        self.send(Midi::note(9, key, 100));
    }

    /// Likewise for a controller.
    pub fn move_controller(&mut self, number: u8, value: u8) {
        self.send(Midi::Controller {
            channel: 9,
            number,
            value,
        });
    }

    fn send(&mut self, event: Midi) {
        self.finish_work();
        self.come_to_rest();
        self.engine.handle(event);
        self.listen(0.01);
        for _ in 0..1000 {
            if self.harness.ctx.has_requested_repaint() {
                return self.frames(3);
            }
            thread::sleep(Duration::from_millis(10));
        }
        panic!("a note did not wake the editor");
    }

    pub fn come_to_rest(&mut self) {
        for _ in 0..20 {
            self.wait(3.0);
            if !self.harness.ctx.has_requested_repaint() {
                return;
            }
        }
        panic!(
            "it keeps repainting: {:?}",
            self.harness.ctx.repaint_causes()
        );
    }

    /// The control with this name. A menu's or a dialog's comes before one that lies under it.
    fn node<'a>(&'a self, name: &'a str) -> egui_kittest::Node<'a> {
        let named = self.harness.query_all_by_label(name);
        let mut controls = named.filter(|node| node.accesskit_node().role() != egui::Role::Label);
        controls
            .next_back()
            .unwrap_or_else(|| panic!("nothing is called {name:?}"))
    }

    pub fn rect(&self, name: &str) -> Rect {
        self.node(name).rect()
    }

    /// The text that a dial or a menu shows.
    pub fn shown(&self, name: &str) -> String {
        self.node(name).value().unwrap()
    }

    pub fn says(&self, words: &str) -> bool {
        self.harness
            .query_all_by_label_contains(words)
            .next()
            .is_some()
    }

    /// Whether a control or a reading has just this name.
    pub fn has(&self, name: &str) -> bool {
        self.harness.query_all_by_label(name).next().is_some()
    }

    /// Has the browser list what has these words.
    pub fn search(&mut self, words: &str) {
        self.click("Clear the search");
        self.click("Search");
        self.type_and_enter(words);
    }

    /// Picks a row of a dial's own menu.
    pub fn right_click(&mut self, name: &str, row: &str) {
        let at = self.rect(name).center();
        self.harness.hover_at(at);
        self.button(at, PointerButton::Secondary, true);
        self.button(at, PointerButton::Secondary, false);
        self.frames(1);
        self.wait(0.7);
        self.click(row);
    }

    pub fn select(&mut self, pad: usize) {
        self.click(&format!("Pad {}", pad + 1));
        self.silence();
    }

    pub fn click(&mut self, name: &str) {
        self.click_at(self.rect(name).center());
    }

    pub fn press_and_release(&mut self, at: Pos2) {
        self.harness.hover_at(at);
        self.button(at, PointerButton::Primary, true);
        self.button(at, PointerButton::Primary, false);
    }

    pub fn click_at(&mut self, at: Pos2) {
        self.press_and_release(at);
        self.frames(1);
        // Long enough that the next click is not a double one.
        self.wait(0.7);
    }

    pub fn double_click(&mut self, name: &str) {
        let at = self.rect(name).center();
        self.press_and_release(at);
        self.click_at(at);
    }

    pub fn choose(&mut self, menu: &str, option: &str) {
        self.click(menu);
        self.click(option);
    }

    pub fn drag(&mut self, name: &str, by: Vec2) {
        self.drag_with(name, by, PointerButton::Primary);
    }

    pub fn drag_with(&mut self, name: &str, by: Vec2, button: PointerButton) {
        let to = self.hold_and_move(name, by, button);
        self.button(to, button, false);
        self.frames(3);
    }

    pub fn hold_and_move(&mut self, name: &str, by: Vec2, button: PointerButton) -> Pos2 {
        let from = self.rect(name).center();
        self.harness.hover_at(from);
        self.button(from, button, true);
        for share in [0.5, 0.75, 1.0] {
            self.harness.hover_at(from + by * share);
            self.frames(1);
        }
        from + by
    }

    pub fn wheel(&mut self, name: &str, notches: f32) {
        self.harness.hover_at(self.rect(name).center());
        self.harness.event(Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: egui::vec2(0.0, notches),
            phase: egui::TouchPhase::Move,
            source: MouseWheelSource::Unknown,
            modifiers: Modifiers::NONE,
        });
        self.frames(2);
    }

    /// Clicks a dial's value, which is at its bottom or its right, and types another.
    pub fn start_typing(&mut self, name: &str, text: &str) {
        let rect = self.rect(name);
        self.click_at(rect.right_bottom() - egui::vec2(14.0, 9.0));
        self.type_text(text);
    }

    pub fn type_value(&mut self, name: &str, text: &str) {
        self.start_typing(name, text);
        self.enter();
    }

    pub fn type_and_enter(&mut self, text: &str) {
        self.type_text(text);
        self.enter();
    }

    fn enter(&mut self) {
        self.harness.key_press(Key::Enter);
        self.frames(3);
    }

    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.frames(1);
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, within: f64) {
    assert!(
        (found - expected).abs() <= within,
        "{found} is not {expected} ± {within}"
    );
}
