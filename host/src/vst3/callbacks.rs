//! What the plugin may ask of this host. Each call is recorded with its thread.

use std::ffi::c_void;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use vst3::Steinberg::Linux::{
    FileDescriptor, IEventHandler, IRunLoop, IRunLoopTrait, ITimerHandler,
};
use vst3::Steinberg::Vst::RestartFlags_::{kParamTitlesChanged, kParamValuesChanged};
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{Class, ComRef};

use super::run_loop::Waiter;
use crate::ParameterId;
use crate::calls::{Call, Calls};
use crate::event::Action;

/// The host's application, its component handler and the editor's frame, in one object.
pub struct Callbacks {
    pub calls: Calls,
    /// Edits on their way to the processor, which gets them with its next block.
    pub edits: Mutex<Vec<Action>>,
    waiters: Mutex<Vec<Waiter>>,
}

impl Class for Callbacks {
    type Interfaces = (
        IHostApplication,
        IComponentHandler,
        IComponentHandler2,
        IUnitHandler,
        IPlugFrame,
        IRunLoop,
    );
}

impl Callbacks {
    pub fn new() -> Self {
        Self {
            calls: Calls::new(),
            edits: Mutex::default(),
            waiters: Mutex::default(),
        }
    }

    /// One pass of the run loop.
    pub fn run_once(&self) {
        let mut waiters = self.waiters.lock().unwrap();
        let if_due = |waiter: &mut Waiter| waiter.take_turn().then(|| waiter.clone());
        let due = Vec::from_iter(waiters.iter_mut().filter_map(if_due));
        drop(waiters);
        due.iter().for_each(Waiter::call);
    }

    pub fn waiter_count(&self) -> usize {
        self.waiters.lock().unwrap().len()
    }

    fn record(&self, call: Call) -> tresult {
        self.calls.record(call);
        kResultOk
    }

    fn register(&self, waiter: Option<Waiter>) -> tresult {
        self.waiters.lock().unwrap().extend(waiter);
        self.record(Call::RunLoop)
    }

    fn unregister(&self, address: usize) -> tresult {
        let mut waiters = self.waiters.lock().unwrap();
        let gone = Vec::from_iter(waiters.extract_if(.., |waiter| waiter.address() == address));
        // Releasing a handler may call back.
        drop(waiters);
        drop(gone);
        self.record(Call::RunLoop)
    }
}

impl IHostApplicationTrait for Callbacks {
    unsafe fn getName(&self, name: *mut String128) -> tresult {
        let units = "batterhead-host\0".encode_utf16();
        for (place, unit) in unsafe { &mut *name }.iter_mut().zip(units) {
            *place = unit;
        }
        kResultOk
    }

    unsafe fn createInstance(&self, _: *mut TUID, _: *mut TUID, _: *mut *mut c_void) -> tresult {
        kNotImplemented
    }
}

impl IComponentHandlerTrait for Callbacks {
    unsafe fn beginEdit(&self, id: ParamID) -> tresult {
        self.record(Call::BeginEdit(ParameterId::new(id)))
    }

    unsafe fn performEdit(&self, id: ParamID, value: ParamValue) -> tresult {
        let parameter = ParameterId::new(id);
        self.edits
            .lock()
            .unwrap()
            .push(Action::Set { parameter, value });
        self.record(Call::Edit(parameter, value))
    }

    unsafe fn endEdit(&self, id: ParamID) -> tresult {
        self.record(Call::EndEdit(ParameterId::new(id)))
    }

    unsafe fn restartComponent(&self, flags: int32) -> tresult {
        // A VST3 host reads a parameter's text again along with its value.
        for (flag, call) in [
            (kParamValuesChanged, Call::ValuesChanged),
            (kParamValuesChanged, Call::TextsChanged),
            (kParamTitlesChanged, Call::NamesChanged),
        ] {
            if flags & flag != 0 {
                self.record(call);
            }
        }
        kResultOk
    }
}

impl IComponentHandler2Trait for Callbacks {
    unsafe fn setDirty(&self, state: TBool) -> tresult {
        if state != 0 {
            self.record(Call::Dirty);
        }
        kResultOk
    }

    unsafe fn requestOpenEditor(&self, _: FIDString) -> tresult {
        kNotImplemented
    }

    unsafe fn startGroupEdit(&self) -> tresult {
        kNotImplemented
    }

    unsafe fn finishGroupEdit(&self) -> tresult {
        kNotImplemented
    }
}

impl IUnitHandlerTrait for Callbacks {
    unsafe fn notifyUnitSelection(&self, _: UnitID) -> tresult {
        kNotImplemented
    }

    unsafe fn notifyProgramListChange(&self, _: ProgramListID, _: int32) -> tresult {
        self.record(Call::KeyNamesChanged)
    }
}

impl IPlugFrameTrait for Callbacks {
    /// The caller's window is as large as any editor, so every size is granted. The specification
    /// has the view told of it before this returns.
    unsafe fn resizeView(&self, view: *mut IPlugView, size: *mut ViewRect) -> tresult {
        self.record(Call::Resize);
        *self.calls.asked_size.lock().unwrap() = Some(sides(unsafe { *size }));
        match unsafe { ComRef::from_raw(view) } {
            Some(view) => unsafe { view.onSize(size) },
            None => kInvalidArgument,
        }
    }
}

pub fn sides(rectangle: ViewRect) -> [u32; 2] {
    [
        rectangle.right - rectangle.left,
        rectangle.bottom - rectangle.top,
    ]
    .map(|side| side as u32)
}

impl IRunLoopTrait for Callbacks {
    unsafe fn registerEventHandler(
        &self,
        handler: *mut IEventHandler,
        descriptor: FileDescriptor,
    ) -> tresult {
        self.register(
            unsafe { ComRef::from_raw(handler) }.map(|handler| Waiter::File {
                handler: handler.to_com_ptr(),
                descriptor,
            }),
        )
    }

    unsafe fn unregisterEventHandler(&self, handler: *mut IEventHandler) -> tresult {
        self.unregister(handler.addr())
    }

    unsafe fn registerTimer(&self, handler: *mut ITimerHandler, milliseconds: u64) -> tresult {
        self.register(
            unsafe { ComRef::from_raw(handler) }.map(|handler| Waiter::Timer {
                handler: handler.to_com_ptr(),
                period: Duration::from_millis(milliseconds),
                last: Instant::now(),
            }),
        )
    }

    unsafe fn unregisterTimer(&self, handler: *mut ITimerHandler) -> tresult {
        self.unregister(handler.addr())
    }
}
