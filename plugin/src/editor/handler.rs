//! The open window, on the thread that the system runs it on.
//!
//! On Windows and macOS that is the host's own. A call to the system or the host may then come
//! back here before it returns, so none is made while the input is borrowed.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use baseview::{
    Event, EventStatus, HandlerError, MouseCursor, MouseEvent, TimerHandle, WindowContext,
    WindowEvent, WindowHandler, WindowSize,
};
use batterhead_gui::{BACKGROUND, Editor, Memory, SIZE};
use egui::{Context, OutputCommand, Pos2, Rect, ViewportId};
use nice_plug::nice_error;

use super::fit::{Fit, Shown};
use super::input::{self, Input};
use super::link::Link;
use super::sizing::Sizing;
use super::watch::Watch;
use crate::Instrument;
use crate::adapter::system::{self, Canvas, HostKeys, Recipient};

/// How often the window looks for a reason to draw: about once for each of the screen's frames.
const TICK: Duration = Duration::from_millis(16);

/// What the host's thread gives a new window.
pub struct Parts {
    pub link: Link,
    pub memory: Memory,
    pub sizing: Arc<Sizing>,
    pub is_closing: Arc<AtomicBool>,
    pub is_embedded: bool,
}

pub struct Handler {
    editor: RefCell<Editor>,
    canvas: RefCell<Canvas>,
    input: RefCell<Input>,
    watch: RefCell<Watch>,
    instrument: Arc<Instrument>,
    host_keys: Option<HostKeys>,
    context: Context,
    window: WindowContext,
    fit: Fit,
    is_closing: Arc<AtomicBool>,

    /// On X11 it ticks only while this is kept.
    _timer: TimerHandle,
    opened: Instant,
    /// When egui wants a frame though nothing has happened, as for a tooltip.
    next_frame: Cell<Option<Instant>>,
    cursor: Cell<MouseCursor>,
}

impl Handler {
    pub fn new(window: WindowContext, parts: Parts) -> Result<Self, HandlerError> {
        contained(|| {
            let canvas = Canvas::new(&window)?;
            let host_keys = parts.is_embedded.then(|| HostKeys::new(&window));
            let (context, waker) = (Context::default(), window.waker());
            context.set_request_repaint_callback(move |request| {
                if request.delay.is_zero() {
                    waker.request_redraw();
                }
            });
            batterhead_gui::install_theme(&context);
            let instrument = Arc::clone(&parts.link.instrument);
            let folder = batterhead_gui::user_folder();
            Ok(Self {
                host_keys: host_keys.transpose()?,
                editor: Editor::new(Box::new(parts.link), parts.memory, folder, &context).into(),
                canvas: canvas.into(),
                input: RefCell::default(),
                watch: Watch::new(&instrument).into(),
                instrument,
                context,
                fit: Fit::new(
                    parts.sizing,
                    window.size().physical,
                    system::scale_of(&window),
                ),
                is_closing: parts.is_closing,
                _timer: window.create_timer(TICK)?,
                opened: Instant::now(),
                next_frame: Cell::default(),
                cursor: Cell::default(),
                window: window.clone(),
            })
        })
    }

    fn frame(&self) -> Result<(), HandlerError> {
        let Ok(mut editor) = self.editor.try_borrow_mut() else {
            return Ok(());
        };
        let Shown { size, scale, zoom } = self.follow();
        let scale = scale as f32;
        self.context
            .options_mut(|options| options.zoom_factor = zoom);
        let mut raw = self.input.borrow_mut().take(zoom * scale);
        raw.time = Some(self.opened.elapsed().as_secs_f64());
        raw.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, SIZE));
        raw.max_texture_side = Some(self.canvas.borrow().max_texture_side());
        let viewport = raw.viewports.entry(ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(scale);

        let mut output = self.context.run_ui(raw, |ui| editor.show(ui));
        self.instrument.announce_edits();
        let primitives = (self.context).tessellate(output.shapes, output.pixels_per_point);
        let painted = self.canvas.borrow_mut().paint(
            size,
            output.pixels_per_point,
            BACKGROUND,
            &primitives,
            &mut output.textures_delta,
        );
        output.textures_delta.clear();
        painted?;

        let viewport = output.viewport_output.get(&ViewportId::ROOT);
        let due = viewport.and_then(|it| Instant::now().checked_add(it.repaint_delay));
        self.next_frame.set(due);
        for command in output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.input.borrow_mut().keys.copy(text);
            }
        }
        let cursor = input::cursor_for(output.platform_output.cursor_icon);
        if self.cursor.replace(cursor) != cursor {
            self.window.set_mouse_cursor(cursor)?;
        }
        if let Some(wanted) = editor.take_wanted_zoom() {
            self.instrument.zoom.set(wanted);
        }
        Ok(())
    }

    fn follow(&self) -> Shown {
        let size = self.window.size().physical;
        self.fit.follow(size, system::scale_of(&self.window))
    }

    fn tick(&self) -> Result<(), HandlerError> {
        self.follow();
        if let Some(wanted) = self.fit.take_wanted_size() {
            self.window.resize(wanted)?;
        }
        let is_due = (self.next_frame.get()).is_some_and(|due| due <= Instant::now());
        if self.watch.borrow_mut().has_changed(&self.instrument) || is_due {
            self.window.request_redraw();
        }
        Ok(())
    }

    fn event(&self, event: Event) -> Result<EventStatus, HandlerError> {
        // An embedded window is not given the keyboard by a click.
        let is_press = matches!(event, Event::Mouse(MouseEvent::ButtonPressed { .. }));
        if is_press && !self.window.has_focus() {
            // The click counts even if the system says no.
            self.window.focus().ok();
        }
        self.window.request_redraw();
        let Ok(mut input) = self.input.try_borrow_mut() else {
            return Ok(EventStatus::Ignored);
        };
        match event {
            Event::Mouse(event) => return Ok(input.mouse(event, &self.context)),
            Event::Keyboard(stroke) => {
                let recipient = input.key(&stroke, &self.context);
                if let Some(host_keys) = &self.host_keys
                    && let Err(error) = host_keys.deliver(stroke.state, recipient)
                {
                    nice_error!("Batterhead cannot pass a key to the host: {error}");
                }
                if recipient == Recipient::Host {
                    return Ok(EventStatus::Ignored);
                }
            }
            Event::Window(WindowEvent::Focused) => input.focus(true),
            Event::Window(WindowEvent::Unfocused) => input.focus(false),
            _ => {}
        }
        Ok(EventStatus::Captured)
    }

    /// A fault costs the window, and never the host or the sound.
    fn or_close<T>(&self, work: impl FnOnce() -> Result<T, HandlerError>) -> Option<T> {
        let close = |error: &HandlerError| {
            nice_error!("Batterhead closes its window: {error}");
            self.window.request_close();
        };
        contained(work).inspect_err(close).ok()
    }
}

impl WindowHandler for Handler {
    fn draw(&self) -> Result<(), HandlerError> {
        self.or_close(|| self.frame());
        Ok(())
    }

    fn poll(&self) {
        if self.is_closing.load(SeqCst) {
            self.window.request_close();
        }
    }

    fn resized(&self, _: WindowSize) -> Result<(), HandlerError> {
        self.follow();
        self.window.request_redraw();
        Ok(())
    }

    fn on_event(&self, event: Event) -> EventStatus {
        let status = self.or_close(|| self.event(event));
        status.unwrap_or(EventStatus::Ignored)
    }

    fn on_timer(&self, _: &TimerHandle) {
        self.or_close(|| self.tick());
    }
}

/// A panic cannot unwind through the system's calls, and would abort the host.
fn contained<T>(work: impl FnOnce() -> Result<T, HandlerError>) -> Result<T, HandlerError> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    outcome.unwrap_or_else(|_| Err(HandlerError::from_boxed("the editor has a fault".into())))
}
