//! Between a VST3 host's frame and the editor's window, on the host's UI thread.
//!
//! The host and the window each call back from within the other's calls, so nothing here stays
//! borrowed across a call to either.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use nice_plug::context::gui::GuiContext;
use nice_plug::editor::dpi::{NativeSize, Size};
use nice_plug::editor::{
    Editor, EditorHandle, HostCallbacks, HostMainThreadCaller, HostMethods, ParentWindowHandle,
    SpawnedEditor,
};
use vst3::Steinberg::Linux::{IRunLoop, IRunLoopTrait, ITimerHandler, ITimerHandlerTrait};
use vst3::Steinberg::{IPlugFrame, IPlugFrameTrait, IPlugView, ViewRect, kResultOk};
use vst3::{Class, ComPtr, ComWrapper};

use super::outbox::Outbox;
use crate::Window;

/// Less than a frame of the editor, so that the host records every step of a drag in its time.
pub const TIMER_MILLISECONDS: u64 = 10;

type Open = SpawnedEditor<<Window as Editor>::Handle>;

pub struct Stage {
    pub window: Arc<Window>,
    outbox: Arc<Outbox>,
    /// The view that owns this, for the host's frame to know it by.
    pub view: Cell<*mut IPlugView>,
    frame: RefCell<Option<ComPtr<IPlugFrame>>>,
    timer: RefCell<Option<(ComPtr<IRunLoop>, ComPtr<ITimerHandler>)>>,
    open: RefCell<Option<Rc<Open>>>,
    /// Raised by the window's own thread, for the timer.
    wants_turn: Arc<AtomicBool>,
    scale: Cell<Option<f64>>,
    /// The size that the host believes the editor to have.
    told_size: Cell<Option<NativeSize<u32>>>,
    /// A size that the host or the window chose before the window was there to take it.
    early_size: Cell<Option<NativeSize<u32>>>,
}

impl Stage {
    pub fn new(window: Arc<Window>, outbox: Arc<Outbox>) -> Rc<Self> {
        Rc::new(Self {
            window,
            outbox,
            view: Cell::default(),
            frame: RefCell::default(),
            timer: RefCell::default(),
            open: RefCell::default(),
            wants_turn: Arc::default(),
            scale: Cell::default(),
            told_size: Cell::default(),
            early_size: Cell::default(),
        })
    }

    fn opened(&self) -> Option<Rc<Open>> {
        self.open.borrow().clone()
    }

    pub fn attach(self: &Rc<Self>, parent: ParentWindowHandle) -> Result<(), Box<dyn Error>> {
        if self.opened().is_some() {
            return Err("it is open already".into());
        }
        self.outbox.note_ui_thread();
        let host = HostMethods {
            callbacks: Box::new(Backstage(Rc::downgrade(self))),
            main_thread_caller: Box::new(Waker(Arc::clone(&self.wants_turn))),
        };
        let context = GuiContext::new(self.outbox.clone());
        let open =
            (self.window).spawn(Some(parent), false, self.scale.get(), context, Some(host))?;
        open.handle.show(&open.window)?;
        self.open.replace(Some(Rc::new(open)));

        // Only now is the screen's scale known, and with it the size.
        let (told, early) = (self.told_size.get(), self.early_size.take());
        let size = early.unwrap_or_else(|| self.window.size());
        if early.is_some() {
            self.set_size(size);
        }
        if told != Some(size) {
            self.ask_for(size);
        }
        Ok(())
    }

    pub fn tell_size(&self) -> NativeSize<u32> {
        let size = self.window.size();
        self.told_size.set(Some(size));
        size
    }

    /// Takes the size of the host's frame.
    pub fn set_size(&self, size: NativeSize<u32>) -> bool {
        let is_new = self.told_size.replace(Some(size)) != Some(size);
        let Some(open) = self.opened() else {
            if is_new {
                self.early_size.set(Some(size));
            }
            return true;
        };
        open.handle.set_size(size, &open.window).is_ok()
    }

    /// What the window makes of a size that the host proposes. A closed one keeps its own.
    pub fn nearest_size(&self, proposed: Option<NativeSize<u32>>) -> NativeSize<u32> {
        let adjust = |(open, size): (Rc<Open>, _)| open.handle.adjust_size(size, &open.window);
        let adjusted = self.opened().zip(proposed).and_then(adjust);
        adjusted.unwrap_or_else(|| self.window.size())
    }

    pub fn set_scale(&self, scale: f64) -> bool {
        self.scale.set(Some(scale));
        let set = |open: Rc<Open>| open.handle.set_fallback_scale_factor(scale, &open.window);
        self.opened().is_none_or(|open| set(open).is_ok())
    }

    /// The host answers with `onSize`, now or later.
    fn ask_for(&self, size: NativeSize<u32>) -> bool {
        let frame = self.frame.borrow().clone();
        frame.is_some_and(|frame| unsafe {
            frame.resizeView(self.view.get(), &mut rectangle(size)) == kResultOk
        })
    }

    pub fn close(&self) {
        drop(self.open.take());
        // The editor ends its gestures as it goes.
        self.outbox.deliver();
    }

    /// Only a Linux host's frame has a run loop, and only there is one needed.
    pub fn set_frame(self: &Rc<Self>, frame: Option<ComPtr<IPlugFrame>>) {
        if let Some((run_loop, handler)) = self.timer.take() {
            unsafe { run_loop.unregisterTimer(handler.as_ptr()) };
        }
        if frame.is_some() {
            self.outbox.note_ui_thread();
        }
        let run_loop = frame.as_ref().and_then(ComPtr::cast::<IRunLoop>);
        let handler = ComWrapper::new(Backstage(Rc::downgrade(self))).to_com_ptr();
        if let Some((run_loop, handler)) = run_loop.zip(handler) {
            unsafe { run_loop.registerTimer(handler.as_ptr(), TIMER_MILLISECONDS) };
            self.timer.replace(Some((run_loop, handler)));
        }
        self.frame.replace(frame);
    }
}

/// The way back to a view, for its window and its timer, either of which may outlast it.
struct Backstage(Weak<Stage>);

impl Class for Backstage {
    type Interfaces = (ITimerHandler,);
}

impl ITimerHandlerTrait for Backstage {
    unsafe fn onTimer(&self) {
        let Some(stage) = self.0.upgrade() else {
            return;
        };
        if let Some(open) = stage.opened()
            && stage.wants_turn.swap(false, Acquire)
        {
            open.handle.host_main_thread_callback(&open.window);
        }
        stage.outbox.deliver();
    }
}

impl HostCallbacks for Backstage {
    fn request_resize(&mut self, size: Size, scale: f64) -> Result<(), Box<dyn Error>> {
        let stage = self.0.upgrade().ok_or("the view has gone")?;
        let size = NativeSize::from_size(size, scale);
        if stage.opened().is_none() {
            stage.early_size.set(Some(size));
        } else if !stage.ask_for(size) {
            return Err("the host has refused the size".into());
        }
        Ok(())
    }

    /// VST3 has no word for this.
    fn destroyed(&mut self) {}
}

struct Waker(Arc<AtomicBool>);

impl HostMainThreadCaller for Waker {
    fn call_main_thread(&mut self) {
        self.0.store(true, Release);
    }
}

pub fn rectangle(size: NativeSize<u32>) -> ViewRect {
    ViewRect {
        left: 0,
        top: 0,
        right: size.width as i32,
        bottom: size.height as i32,
    }
}
