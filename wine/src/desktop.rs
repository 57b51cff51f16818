//! A host's window and message loop, and the mouse and keyboard as the system delivers them.

use std::{mem, ptr};

use anyhow::{Result, ensure};
use windows_sys::Win32::Foundation::{HWND, RECT};
use windows_sys::Win32::Graphics::Gdi::{GetDC, GetPixel, InvalidateRect, ReleaseDC};
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_SYSTEM_AWARE, GetDpiForWindow, SetProcessDpiAwarenessContext,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::*;
use windows_sys::Win32::UI::WindowsAndMessaging::*;
use windows_sys::w;

/// A window that fills the screen, and lasts until the program ends.
pub struct Desktop {
    window: HWND,
    /// The keys that have gone down in the host's loop, addressed to the host.
    pub keys: Vec<VIRTUAL_KEY>,
}

// SAFETY, throughout: each call gets a live window, and pointers to locals of the right size.
impl Desktop {
    pub fn open() -> Result<Self> {
        let window = unsafe {
            SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_SYSTEM_AWARE);
            let [width, height] = [SM_CXSCREEN, SM_CYSCREEN].map(|side| GetSystemMetrics(side));
            let (class, title) = (w!("STATIC"), w!("Host"));
            let (style, none) = (WS_POPUP | WS_VISIBLE | WS_CLIPCHILDREN, ptr::null_mut());
            let window = CreateWindowExW(
                0, class, title, style, 0, 0, width, height, none, none, none, none,
            );
            ensure!(!window.is_null(), "the host has no window");
            // The class is borrowed for its name. Its own procedure would let the mouse through.
            SetWindowLongPtrW(window, GWLP_WNDPROC, DefWindowProcW as *const () as isize);
            SetForegroundWindow(window);
            window
        };
        let keys = Vec::new();
        Ok(Self { window, keys })
    }

    pub fn handle(&self) -> u32 {
        self.window as u32
    }

    pub fn dpi(&self) -> u32 {
        unsafe { GetDpiForWindow(self.window) }
    }

    /// The real size of the editor's window, if there is one.
    pub fn editor_size(&self) -> Option<[u32; 2]> {
        let mut inside = RECT::default();
        let found = unsafe { GetClientRect(GetWindow(self.window, GW_CHILD), &mut inside) } != 0;
        found.then_some([inside.right as u32, inside.bottom as u32])
    }

    /// Makes the editor's window one of the desktop's own, in the same place. Under Xvfb, Wine 8
    /// shows nothing that any program draws with OpenGL in a child window.
    pub fn lift_editor(&self) {
        unsafe {
            let editor = GetWindow(self.window, GW_CHILD);
            SetParent(editor, ptr::null_mut());
            SetWindowLongW(editor, GWL_STYLE, (WS_POPUP | WS_VISIBLE) as i32);
            let changes = SWP_SHOWWINDOW | SWP_FRAMECHANGED | SWP_NOSIZE;
            SetWindowPos(editor, HWND_TOP, 0, 0, 0, 0, changes);
            InvalidateRect(editor, ptr::null(), 0);
        }
    }

    /// The red, green and blue that the screen shows at a pixel.
    pub fn colour_at(&self, [x, y]: [i32; 2]) -> [u8; 3] {
        let [red, green, blue, _] = unsafe {
            let screen = GetDC(ptr::null_mut());
            let colour = GetPixel(screen, x, y);
            ReleaseDC(ptr::null_mut(), screen);
            colour.to_le_bytes()
        };
        [red, green, blue]
    }

    /// Handles the waiting messages, up to one frame's. Returns whether a window was painted.
    pub fn pump(&mut self) -> bool {
        let mut message = MSG::default();
        while unsafe { PeekMessageW(&mut message, ptr::null_mut(), 0, 0, PM_REMOVE) } != 0 {
            if message.message == WM_KEYDOWN && message.hwnd == self.window {
                self.keys.push(message.wParam as VIRTUAL_KEY);
            }
            unsafe {
                TranslateMessage(&message);
                DispatchMessageW(&message);
            }
            if message.message == WM_PAINT {
                return true;
            }
        }
        false
    }

    pub fn point_at(&self, [x, y]: [i32; 2]) {
        unsafe { SetCursorPos(x, y) };
        // Placing the cursor is not yet a movement.
        self.mouse(MOUSEEVENTF_MOVE);
    }

    pub fn mouse(&self, action: MOUSE_EVENT_FLAGS) {
        let mi = MOUSEINPUT {
            dwFlags: action,
            ..MOUSEINPUT::default()
        };
        send(INPUT_MOUSE, INPUT_0 { mi });
    }

    /// Presses these keys in turn, and lets go of them in the other order.
    pub fn press(&self, chord: &[VIRTUAL_KEY]) {
        let down = chord.iter().map(|&key| (key, 0));
        let up = chord.iter().rev().map(|&key| (key, KEYEVENTF_KEYUP));
        for (key, action) in down.chain(up) {
            let ki = KEYBDINPUT {
                wVk: key,
                wScan: unsafe { MapVirtualKeyW(key.into(), MAPVK_VK_TO_VSC) } as u16,
                dwFlags: action,
                ..KEYBDINPUT::default()
            };
            send(INPUT_KEYBOARD, INPUT_0 { ki });
        }
    }
}

fn send(kind: INPUT_TYPE, action: INPUT_0) {
    let input = INPUT {
        r#type: kind,
        Anonymous: action,
    };
    // SAFETY: it is one input, of the size given.
    unsafe { SendInput(1, &input, mem::size_of::<INPUT>() as i32) };
}
