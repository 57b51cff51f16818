//! The timers and file descriptors by which a plugin gets its turns on a Linux host's main thread.

use std::time::{Duration, Instant};

use vst3::ComPtr;
use vst3::Steinberg::Linux::{
    FileDescriptor, IEventHandler, IEventHandlerTrait, ITimerHandler, ITimerHandlerTrait,
};

#[derive(Clone)]
pub enum Waiter {
    Timer {
        handler: ComPtr<ITimerHandler>,
        period: Duration,
        last: Instant,
    },
    File {
        handler: ComPtr<IEventHandler>,
        descriptor: FileDescriptor,
    },
}

impl Waiter {
    /// What the plugin removes it by.
    pub fn address(&self) -> usize {
        match self {
            Self::Timer { handler, .. } => handler.as_ptr().addr(),
            Self::File { handler, .. } => handler.as_ptr().addr(),
        }
    }

    /// Whether its turn has come. A timer then starts again.
    pub fn take_turn(&mut self) -> bool {
        match self {
            Self::Timer { period, last, .. } => {
                let is_due = last.elapsed() >= *period;
                if is_due {
                    *last = Instant::now();
                }
                is_due
            }
            Self::File { descriptor, .. } => is_readable(*descriptor),
        }
    }

    pub fn call(&self) {
        match self {
            Self::Timer { handler, .. } => unsafe { handler.onTimer() },
            Self::File {
                handler,
                descriptor,
            } => unsafe { handler.onFDIsSet(*descriptor) },
        }
    }
}

#[cfg(target_os = "linux")]
fn is_readable(fd: FileDescriptor) -> bool {
    let mut request = libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    };
    // SAFETY: there is one request, as stated.
    unsafe { libc::poll(&mut request, 1, 0) > 0 && request.revents & libc::POLLIN != 0 }
}

#[cfg(not(target_os = "linux"))]
fn is_readable(_: FileDescriptor) -> bool {
    false
}
