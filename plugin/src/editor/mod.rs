//! The editor, in a window that the host embeds.
//!
//! The framework's egui adapter keeps one app and one size for good, and never says that its window
//! has closed. So each opening gets an adapter of its own, which the window drops with its editor.

mod closing;
mod zoom;

use std::error::Error;
use std::sync::Arc;

use batterhead_dsp::engine::Remote;
use batterhead_dsp::kit::{Control, Positions};
use batterhead_gui::{Host, Memory, SIZE};
use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{LogicalSize, NativeSize};
use nice_plug::editor::{HostMethods, SpawnedEditor};
use nice_plug::prelude::*;
use nice_plug_egui::baseview::{HandlerError, WindowSize};
use nice_plug_egui::{
    EguiEditorState, EguiNiceSettings, Frame, NiceEguiApp, RepaintNotifier, create_egui_editor,
};

pub(crate) use self::zoom::Zoom;
use crate::Instrument;

/// One instance's editor, open or closed.
#[derive(Clone)]
pub struct Window {
    instrument: Arc<Instrument>,
    memory: Memory,
    /// The screen's own scale, as the last open window found it.
    screen: Arc<Zoom>,
}

impl Window {
    pub(crate) fn new(instrument: Arc<Instrument>) -> Self {
        Self {
            instrument,
            memory: Memory::default(),
            screen: Arc::default(),
        }
    }
}

impl Editor for Window {
    type Handle = closing::Handle;

    fn spawn(
        &self,
        parent: Option<ParentWindowHandle>,
        wait_for_parent: bool,
        fallback_scale_factor: Option<f64>,
        gui_context: GuiContext,
        host: Option<HostMethods>,
    ) -> Result<SpawnedEditor<Self::Handle>, Box<dyn Error>> {
        let zoom = self.instrument.zoom.get();
        let (alive, vigil) = closing::watch();
        let app = App {
            window: self.clone(),
            zoom,
            editor: None,
            _alive: alive,
        };
        let state = EguiEditorState::from_size(LogicalSize::new(SIZE.x, SIZE.y), zoom);
        // The host is told that the size is fixed, but a window that is fixed cannot even resize itself.
        let resizable =
            ResizeHint::resizable().with_min_logical_size(LogicalSize::new(SIZE.x, SIZE.y));
        let settings = EguiNiceSettings::new()
            .with_tile("Batterhead")
            .with_resize_hint(resizable);
        let adapter = create_egui_editor(state, RepaintNotifier::new(), settings, app);
        let adapter = adapter.ok_or("the editor cannot be made")?;
        Ok(vigil.over(adapter.spawn(
            parent,
            wait_for_parent,
            fallback_scale_factor,
            gui_context,
            host,
        )?))
    }

    fn size(&self) -> NativeSize<u32> {
        let size = SIZE * self.instrument.zoom.get();
        NativeSize::from_size(
            LogicalSize::new(size.x, size.y).into(),
            self.screen.get().into(),
        )
    }
}

/// One opening of the window.
struct App {
    window: Window,
    /// The zoom that egui has, or has been asked for.
    zoom: f32,
    editor: Option<batterhead_gui::Editor>,
    _alive: closing::Alive,
}

impl NiceEguiApp for App {
    fn build(
        &mut self,
        context: egui::Context,
        gui: GuiContext,
        frame: &mut Frame,
    ) -> Result<(), HandlerError> {
        let Window {
            instrument,
            memory,
            screen,
        } = self.window.clone();
        screen.set(frame.baseview_window().scale_factor() as f32);
        batterhead_gui::install_theme(&context);
        let (host, folder) = (
            Box::new(Link { instrument, gui }),
            batterhead_gui::user_folder(),
        );
        self.editor = Some(batterhead_gui::Editor::new(host, memory, folder, &context));
        Ok(())
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut Frame) {
        // The host may have loaded a state with another zoom.
        let saved = self.window.instrument.zoom.get();
        if saved != self.zoom {
            self.zoom = saved;
            ui.ctx().set_zoom_factor(saved);
        }
        if let Some(editor) = &mut self.editor {
            editor.show(ui);
        }
        self.window.instrument.announce_edits();
    }

    /// The adapter's factor includes the zoom.
    fn resized(&mut self, size: WindowSize) {
        self.window.screen.set(size.scale_factor as f32 / self.zoom);
    }

    fn zoom_factor_changed(&mut self, zoom: f32) {
        self.zoom = zoom;
        self.window.instrument.zoom.set(zoom);
    }
}

/// The instance and its host, as the editor sees them.
struct Link {
    instrument: Arc<Instrument>,
    gui: GuiContext,
}

impl Positions for Link {
    fn position(&self, control: Control) -> f32 {
        self.instrument.position(control)
    }
}

impl Host for Link {
    fn remote(&self) -> &Remote {
        self.instrument.remote()
    }

    fn begin_gesture(&self, control: Control) {
        let parameter = self.instrument.parameter(control);
        self.gui.param_setter().begin_set_parameter(parameter);
    }

    fn set_position(&self, control: Control, position: f32) {
        self.instrument.set_position(control, position);
        let parameter = self.instrument.parameter(control);
        self.gui
            .param_setter()
            .set_parameter_normalized(parameter, position);
    }

    fn end_gesture(&self, control: Control) {
        let parameter = self.instrument.parameter(control);
        self.gui.param_setter().end_set_parameter(parameter);
    }

    fn take_refusal(&self) -> Option<String> {
        self.instrument
            .take_refusal()
            .map(|error| error.to_string())
    }
}
