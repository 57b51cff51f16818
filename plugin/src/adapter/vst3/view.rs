//! The editor as a VST3 host sees it. All of this runs on the host's UI thread.

use std::ffi::{CStr, c_ulong, c_void};
use std::num::NonZeroIsize;
use std::ptr::{self, NonNull};
use std::rc::Rc;
use std::sync::Arc;

use nice_plug::editor::dpi::NativeSize;
use nice_plug::editor::{Editor, ParentWindowHandle};
use nice_plug::nice_error;
use vst3::Steinberg::*;
use vst3::{Class, ComPtr, ComRef, ComWrapper};

use super::outbox::Outbox;
use super::stage::{Stage, rectangle};
use super::{answer, verdict};
use crate::Window;

const PLATFORM: FIDString = if cfg!(windows) {
    kPlatformTypeHWND
} else if cfg!(target_os = "macos") {
    kPlatformTypeNSView
} else {
    kPlatformTypeX11EmbedWindowID
};

pub struct View(Rc<Stage>);

impl View {
    pub fn create(window: Arc<Window>, outbox: Arc<Outbox>) -> *mut IPlugView {
        let stage = Stage::new(window, outbox);
        let view = ComWrapper::new(Self(Rc::clone(&stage))).to_com_ptr();
        stage
            .view
            .set(view.map(ComPtr::into_raw).unwrap_or_default());
        stage.view.get()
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
        let Some(parent) = parent_handle(parent).filter(|_| is_supported) else {
            return kInvalidArgument;
        };
        let attached = self.0.attach(parent);
        if let Err(error) = &attached {
            nice_error!("The editor cannot open: {error}");
        }
        verdict(attached.is_ok())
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
        unsafe { answer(place, Some(rectangle(self.0.tell_size()))) }
    }

    unsafe fn onSize(&self, rectangle: *mut ViewRect) -> tresult {
        let size = unsafe { rectangle.as_ref() }.and_then(size_within);
        size.map_or(kInvalidArgument, |size| verdict(self.0.set_size(size)))
    }

    unsafe fn setFrame(&self, frame: *mut IPlugFrame) -> tresult {
        let frame = unsafe { ComRef::from_raw(frame) };
        self.0.set_frame(frame.map(|frame| frame.to_com_ptr()));
        kResultOk
    }

    unsafe fn canResize(&self) -> tresult {
        verdict(self.0.window.resize_hint().can_resize)
    }

    unsafe fn checkSizeConstraint(&self, rectangle: *mut ViewRect) -> tresult {
        let Some(rectangle) = (unsafe { rectangle.as_mut() }) else {
            return kInvalidArgument;
        };
        let size = self.0.nearest_size(size_within(rectangle));
        rectangle.right = rectangle.left.saturating_add_unsigned(size.width);
        rectangle.bottom = rectangle.top.saturating_add_unsigned(size.height);
        kResultOk
    }
}

impl IPlugViewContentScaleSupportTrait for View {
    unsafe fn setContentScaleFactor(&self, factor: f32) -> tresult {
        verdict(factor.is_finite() && factor > 0.0 && self.0.set_scale(factor.into()))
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

fn size_within(rectangle: &ViewRect) -> Option<NativeSize<u32>> {
    let side = |from: i32, to: i32| (from < to).then(|| to.abs_diff(from));
    Some(NativeSize {
        width: side(rectangle.left, rectangle.right)?,
        height: side(rectangle.top, rectangle.bottom)?,
    })
}
