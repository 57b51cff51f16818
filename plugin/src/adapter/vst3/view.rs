//! The editor in a VST3 host's frame. All of this runs on the host's UI thread.
//!
//! The host and the window each call back from within the other's calls, so nothing here stays
//! borrowed across a call to either.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::ffi::{CStr, c_ulong, c_void};
use std::num::NonZeroIsize;
use std::ptr::{self, NonNull};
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
use nice_plug::nice_error;
use vst3::Steinberg::Linux::{IRunLoop, IRunLoopTrait, ITimerHandler, ITimerHandlerTrait};
use vst3::Steinberg::*;
use vst3::{Class, ComPtr, ComRef, ComWrapper};

use super::outbox::Outbox;
use super::{answer, verdict};
use crate::Window;

const PLATFORM: FIDString = if cfg!(windows) {
    kPlatformTypeHWND
} else if cfg!(target_os = "macos") {
    kPlatformTypeNSView
} else {
    kPlatformTypeX11EmbedWindowID
};

/// Less than a frame of the editor, so that the host records every step of a drag in its time.
pub const TIMER_MILLISECONDS: u64 = 10;

type Open = SpawnedEditor<<Window as Editor>::Handle>;

pub struct View(Rc<Stage>);

struct Stage {
    window: Arc<Window>,
    outbox: Arc<Outbox>,
    /// The view that owns this, for the host's frame to know it by.
    view: Cell<*mut IPlugView>,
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

impl View {
    pub fn create(window: Arc<Window>, outbox: Arc<Outbox>) -> *mut IPlugView {
        let stage = Rc::new(Stage {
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
        });
        let view = ComWrapper::new(Self(Rc::clone(&stage))).to_com_ptr();
        stage
            .view
            .set(view.map(ComPtr::into_raw).unwrap_or_default());
        stage.view.get()
    }
}

impl Stage {
    fn opened(&self) -> Option<Rc<Open>> {
        self.open.borrow().clone()
    }

    fn attach(self: &Rc<Self>, parent: ParentWindowHandle) -> Result<(), Box<dyn Error>> {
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
        let size = self.early_size.take().unwrap_or_else(|| self.window.size());
        if self.told_size.get() != Some(size) {
            self.ask_for(size);
        }
        Ok(())
    }

    /// The host answers with `onSize`, now or later.
    fn ask_for(&self, size: NativeSize<u32>) -> bool {
        let frame = self.frame.borrow().clone();
        frame.is_some_and(|frame| unsafe {
            frame.resizeView(self.view.get(), &mut rectangle(size)) == kResultOk
        })
    }

    fn close(&self) {
        drop(self.open.take());
        // The editor ends its gestures as it goes.
        self.outbox.deliver();
    }

    /// Only a Linux host's frame has a run loop, and only there is one needed.
    fn set_frame(self: &Rc<Self>, frame: Option<ComPtr<IPlugFrame>>) {
        if let Some((run_loop, handler)) = self.timer.take() {
            unsafe { run_loop.unregisterTimer(handler.as_ptr()) };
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

/// A host may let go of a view that it has not removed.
impl Drop for View {
    fn drop(&mut self) {
        self.0.view.set(ptr::null_mut());
        self.0.set_frame(None);
        self.0.close();
    }
}

impl Class for View {
    type Interfaces = (IPlugView, IPlugViewContentScaleSupport);
}

impl IPlugViewTrait for View {
    unsafe fn isPlatformTypeSupported(&self, platform: FIDString) -> tresult {
        verdict(
            !platform.is_null() && unsafe { CStr::from_ptr(platform) == CStr::from_ptr(PLATFORM) },
        )
    }

    unsafe fn attached(&self, parent: *mut c_void, platform: FIDString) -> tresult {
        let is_supported = unsafe { self.isPlatformTypeSupported(platform) } == kResultOk;
        let Some(parent) =
            parent_handle(parent).filter(|_| is_supported && self.0.opened().is_none())
        else {
            return kResultFalse;
        };
        self.0.outbox.note_ui_thread();
        let attached = self.0.attach(parent);
        verdict(
            attached
                .inspect_err(|error| nice_error!("The editor cannot open: {error}"))
                .is_ok(),
        )
    }

    unsafe fn removed(&self) -> tresult {
        self.0.close();
        kResultOk
    }

    // The window takes the keys and the wheel that it needs from the system.
    unsafe fn onWheel(&self, _: f32) -> tresult {
        kResultFalse
    }

    unsafe fn onKeyDown(&self, _: char16, _: i16, _: i16) -> tresult {
        kResultFalse
    }

    unsafe fn onKeyUp(&self, _: char16, _: i16, _: i16) -> tresult {
        kResultFalse
    }

    unsafe fn onFocus(&self, _: TBool) -> tresult {
        kResultOk
    }

    unsafe fn getSize(&self, place: *mut ViewRect) -> tresult {
        let size = self.0.window.size();
        self.0.told_size.set(Some(size));
        unsafe { answer(place, Some(rectangle(size))) }
    }

    unsafe fn onSize(&self, rectangle: *mut ViewRect) -> tresult {
        let Some(size) = unsafe { rectangle.as_ref() }.and_then(size_within) else {
            return kInvalidArgument;
        };
        let Some(open) = self.0.opened() else {
            self.0
                .early_size
                .set((self.0.told_size.get() != Some(size)).then_some(size));
            return kResultOk;
        };
        self.0.told_size.set(Some(size));
        verdict(open.handle.set_size(size, &open.window).is_ok())
    }

    unsafe fn setFrame(&self, frame: *mut IPlugFrame) -> tresult {
        self.0.outbox.note_ui_thread();
        self.0
            .set_frame(unsafe { ComRef::from_raw(frame) }.map(|frame| frame.to_com_ptr()));
        kResultOk
    }

    unsafe fn canResize(&self) -> tresult {
        verdict(self.0.window.resize_hint().can_resize)
    }

    unsafe fn checkSizeConstraint(&self, rectangle: *mut ViewRect) -> tresult {
        let Some(rectangle) = (unsafe { rectangle.as_mut() }) else {
            return kInvalidArgument;
        };
        let adjust = |(open, size): (Rc<Open>, _)| open.handle.adjust_size(size, &open.window);
        let adjusted = self.0.opened().zip(size_within(rectangle)).and_then(adjust);
        let size = adjusted.unwrap_or_else(|| self.0.window.size());
        rectangle.right = rectangle.left.saturating_add_unsigned(size.width);
        rectangle.bottom = rectangle.top.saturating_add_unsigned(size.height);
        kResultOk
    }
}

impl IPlugViewContentScaleSupportTrait for View {
    unsafe fn setContentScaleFactor(&self, factor: f32) -> tresult {
        if !(factor.is_finite() && factor > 0.0) {
            return kInvalidArgument;
        }
        self.0.scale.set(Some(factor.into()));
        let set = |open: Rc<Open>| {
            open.handle
                .set_fallback_scale_factor(factor.into(), &open.window)
        };
        verdict(self.0.opened().is_none_or(|open| set(open).is_ok()))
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

fn parent_handle(parent: *mut c_void) -> Option<ParentWindowHandle> {
    let parent = NonNull::new(parent)?;
    Some(if cfg!(windows) {
        ParentWindowHandle::Win32Hwnd(NonZeroIsize::new(parent.as_ptr() as isize)?)
    } else if cfg!(target_os = "macos") {
        ParentWindowHandle::AppKitNsView(parent)
    } else {
        ParentWindowHandle::XlibWindow(parent.as_ptr() as c_ulong)
    })
}

fn rectangle(size: NativeSize<u32>) -> ViewRect {
    ViewRect {
        left: 0,
        top: 0,
        right: size.width as i32,
        bottom: size.height as i32,
    }
}

fn size_within(rectangle: &ViewRect) -> Option<NativeSize<u32>> {
    let side = |from: i32, to: i32| (from < to).then(|| to.abs_diff(from));
    Some(NativeSize {
        width: side(rectangle.left, rectangle.right)?,
        height: side(rectangle.top, rectangle.bottom)?,
    })
}
