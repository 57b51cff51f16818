//! Windows.

use std::cell::Cell;
use std::{io, ptr};

use baseview::dpi::PhysicalSize;
use baseview::{HandlerError, WindowContext};
use keyboard_types::KeyState;
use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use windows_sys::Win32::Foundation::{LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::Threading::GetCurrentThreadId;
use windows_sys::Win32::UI::HiDpi::{GetDpiForSystem, GetDpiForWindow};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CallNextHookEx, GetParent, GetSystemMetrics, HHOOK, MSG, SM_CXVIRTUALSCREEN,
    SM_CYVIRTUALSCREEN, SetWindowsHookExW, UnhookWindowsHookEx, WH_GETMESSAGE,
};

use super::{Recipient, Screen, UNSCALED_DPI};

/// Without OpenGL, it is the opening that fails.
pub fn has_windows() -> bool {
    true
}

pub struct Desktop;

impl Desktop {
    pub fn open() -> Option<Self> {
        Some(Self)
    }

    /// A host that leaves scaling to the system is told of a smaller screen at 100 %.
    pub fn screen(&self) -> Option<Screen> {
        // SAFETY: these only read the system's settings.
        let (width, height, dpi) = unsafe {
            (
                GetSystemMetrics(SM_CXVIRTUALSCREEN),
                GetSystemMetrics(SM_CYVIRTUALSCREEN),
                GetDpiForSystem(),
            )
        };
        (width > 0 && height > 0).then(|| Screen {
            size: PhysicalSize::new(width, height).cast(),
            scale: f64::from(dpi) / UNSCALED_DPI,
        })
    }
}

/// baseview's own figure is stale once an embedded window has moved to another monitor, and wrong
/// where the system predates version 1803 of Windows 10, as Wine 8 does.
pub fn scale_of(window: &WindowContext) -> f64 {
    let dpi = match window.window_handle().map(|handle| handle.as_raw()) {
        // SAFETY: any handle may be asked about, and a dead one has 0.
        Ok(RawWindowHandle::Win32(handle)) => unsafe { GetDpiForWindow(handle.hwnd.get() as _) },
        _ => 0,
    };
    match dpi {
        0 => window.scale_factor(),
        dpi => f64::from(dpi) / UNSCALED_DPI,
    }
}

thread_local! {
    /// Set while baseview's hook has a key in hand that the editor does not want.
    static IS_FOR_HOST: Cell<bool> = const { Cell::new(false) };
}

/// The way from an embedded window to its host, for keys.
///
/// baseview hooks the host's message loop, takes every key that is addressed to the window, and
/// blanks the message. This hook is newer, so it runs round that one, and can put the message back.
pub struct HostKeys(HHOOK);

impl HostKeys {
    pub fn new(_: &WindowContext) -> Result<Self, HandlerError> {
        // SAFETY: the hook is for this thread, and goes before the window and the library do.
        let hook = unsafe {
            let thread = GetCurrentThreadId();
            SetWindowsHookExW(WH_GETMESSAGE, Some(give_back), ptr::null_mut(), thread)
        };
        if hook.is_null() {
            return Err(io::Error::last_os_error().into());
        }
        Ok(Self(hook))
    }

    /// Call this once for each key that baseview reports.
    pub fn deliver(&self, _: KeyState, recipient: Recipient) -> Result<(), HandlerError> {
        IS_FOR_HOST.set(recipient == Recipient::Host);
        Ok(())
    }
}

impl Drop for HostKeys {
    fn drop(&mut self) {
        // SAFETY: the hook is ours, and is removed once.
        unsafe { UnhookWindowsHookEx(self.0) };
    }
}

/// The host's loop gets the key as if its own window had the focus, so its shortcuts work.
unsafe extern "system" fn give_back(code: i32, removal: WPARAM, address: LPARAM) -> LRESULT {
    let message = address as *mut MSG;
    // SAFETY: unless the code is negative, the system passes a message that a hook may change.
    unsafe {
        let taken = (code >= 0).then(|| message.read());
        IS_FOR_HOST.set(false);
        let result = CallNextHookEx(ptr::null_mut(), code, removal, address);
        if let Some(key) = taken.filter(|_| IS_FOR_HOST.take()) {
            let hwnd = GetParent(key.hwnd);
            message.write(MSG { hwnd, ..key });
        }
        result
    }
}
