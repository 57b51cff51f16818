//! The time that a frame takes to build, and the time from a knob's move to fresh pictures.

#[path = "../tests/editor/fake_host.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod fake_host;

use std::thread;
use std::time::{Duration, Instant};

use batterhead_dsp::kit::{Control, factory};
use batterhead_dsp::knob::Role;
use batterhead_gui::{Editor, Host, Memory, SIZE};
use batterhead_measure::speed::{Report, Row, least_ns};
use egui::{Context, Event, FullOutput, PointerButton, Pos2, RawInput, Rect};

use self::fake_host::FakeHost;

const FRAME_TARGET_MS: f64 = 2.0;
const PREVIEW_TARGET_MS: f64 = 100.0;

/// Pads of the default kit.
const KICK: usize = 0;
const FLOOR_TOM: usize = 6;
const CRASH: usize = 9;

struct Bench {
    context: Context,
    editor: Editor,
    host: FakeHost,
    moves: u16,
}

impl Bench {
    /// Builds a frame, and turns it into triangles.
    fn frame(&mut self, events: Vec<Event>) -> FullOutput {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, SIZE)),
            events,
            ..RawInput::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        let shapes = std::mem::take(&mut output.shapes);
        std::hint::black_box(self.context.tessellate(shapes, output.pixels_per_point));
        output.textures_delta.clear();
        output
    }

    fn click(&mut self, name: &str) {
        self.context.enable_accesskit();
        let tree = self.frame(Vec::new()).platform_output.accesskit_update;
        self.context.disable_accesskit();
        let mut nodes = tree.into_iter().flat_map(|tree| tree.nodes);
        let bounds =
            nodes.find_map(|(_, node)| node.bounds().filter(|_| node.label() == Some(name)));
        let bounds = bounds.expect("the control is in view");
        let pos = Pos2::new(bounds.x0 as f32 + 9.0, bounds.y0 as f32 + 9.0);
        for pressed in [true, false] {
            let button = Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: egui::Modifiers::NONE,
            };
            self.frame(vec![Event::PointerMoved(pos), button]);
        }
        self.frame(vec![Event::PointerGone]);
        self.finish_preview();
    }

    fn automate(&mut self, pad: usize, role: Role) {
        self.moves += 1;
        let position = 0.9 - 0.001 * f32::from(self.moves % 50);
        self.host.parameters().positions[Control::Pad { pad, role }.index()] = position;
    }

    fn finish_preview(&mut self) {
        self.frame(Vec::new());
        while self.editor.is_busy() {
            thread::sleep(Duration::from_millis(4));
            self.frame(Vec::new());
        }
    }
}

fn main() {
    let (context, host) = (Context::default(), FakeHost::new(factory::default_kit()));
    let folder = tempfile::tempdir().expect("a scratch folder");
    batterhead_gui::install_theme(&context);
    let mut engine = host.remote().engine(48_000.0).expect("the kit is valid");
    let editor = Editor::new(
        Box::new(host.clone()),
        Memory::default(),
        folder.path().into(),
        &context,
    );
    let mut bench = Bench {
        context,
        editor,
        host,
        moves: 0,
    };
    let report = Report::start("Editor");
    let print = |work: &str, measured, target| {
        report.print(Row {
            work,
            unit: "ms",
            measured,
            target: Some(target),
            baseline: None,
        });
    };

    for (pad, name) in [(KICK, "kick"), (CRASH, "crash"), (FLOOR_TOM, "floor tom")] {
        bench.click(&format!("Pad {}", pad + 1));
        let waits = (0..15).map(|_| {
            let start = Instant::now();
            bench.automate(pad, Role::Decay);
            bench.finish_preview();
            1e3 * start.elapsed().as_secs_f64()
        });
        let least_ms = waits.fold(f64::INFINITY, f64::min);
        print(
            &format!("Knob to fresh pictures, long {name} (wall time)"),
            least_ms,
            PREVIEW_TARGET_MS,
        );
    }
    for page in ["Sound", "Expert", "Mixer", "Notes", "Macros", "Browser"] {
        bench.click(page);
        // Plays the click on the pad, so that its head is moving.
        let (mut left, mut right) = ([0.0; 64], [0.0; 64]);
        let bus = batterhead_dsp::engine::Bus {
            left: &mut left,
            right: &mut right,
        };
        engine.render(&bench.host, &mut [bus], 0..64);
        let least_ns = least_ns(60, || {
            bench.automate(FLOOR_TOM, Role::Level);
            bench.frame(Vec::new());
        });
        print(
            &format!("A frame of the {page} page, under automation"),
            least_ns / 1e6,
            FRAME_TARGET_MS,
        );
    }
}
