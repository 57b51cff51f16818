//! The component as an edit controller: its parameters, and its view.

use std::ffi::CStr;
use std::ptr;
use std::sync::Arc;

use batterhead_dsp::kit::{Control, Positions};
use nice_plug::prelude::Param;
use vst3::ComRef;
use vst3::Steinberg::Vst::ParameterInfo_::ParameterFlags_::{kCanAutomate, kIsHidden, kIsReadOnly};
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::{
    FIDString, IBStream, IPlugView, kInvalidArgument, kResultFalse, kResultOk, tresult,
};

use super::answer;
use super::component::Component;
use super::ids::{Controller, id_of};
use super::view::View;
use crate::adapter::text::utf16;
use crate::{Window, names};

impl Component {
    fn describe_control(&self, control: Control) -> ParameterInfo {
        let name = utf16(&names::of_parameter(
            &self.instrument.remote().kit(),
            control,
        ));
        let default = self
            .instrument
            .parameter(control)
            .default_normalized_value();
        ParameterInfo {
            id: id_of(control),
            title: name,
            shortTitle: name,
            units: utf16(""),
            stepCount: 0,
            defaultNormalizedValue: default.into(),
            unitId: self.units.of(control),
            flags: kCanAutomate,
        }
    }
}

fn describe_controller(controller: Controller) -> ParameterInfo {
    let name = utf16(&controller.name());
    ParameterInfo {
        id: controller.id(),
        title: name,
        shortTitle: name,
        units: utf16(""),
        stepCount: 0,
        defaultNormalizedValue: Controller::RESTING_VALUE,
        unitId: kRootUnitId,
        flags: kIsReadOnly | kIsHidden,
    }
}

/// A host's string, which is empty if the pointer is null.
pub unsafe fn read_text(start: *const TChar) -> String {
    if start.is_null() {
        return String::new();
    }
    let units = (0..).map(|index| unsafe { *start.add(index) });
    String::from_utf16_lossy(&Vec::from_iter(units.take_while(|&unit| unit != 0)))
}

impl IEditControllerTrait for Component {
    // As the component, this has had the whole state already.
    unsafe fn setComponentState(&self, _: *mut IBStream) -> tresult {
        kResultOk
    }

    unsafe fn setState(&self, _: *mut IBStream) -> tresult {
        kResultOk
    }

    unsafe fn getState(&self, _: *mut IBStream) -> tresult {
        kResultOk
    }

    unsafe fn getParameterCount(&self) -> i32 {
        Control::COUNT as i32 + Controller::COUNT as i32
    }

    unsafe fn getParameterInfo(&self, index: i32, place: *mut ParameterInfo) -> tresult {
        let describe = |index: u32| match index.checked_sub(Control::COUNT as u32) {
            None => {
                (Control::all().nth(index as usize)).map(|control| self.describe_control(control))
            }
            Some(index) => Controller::at(index).map(describe_controller),
        };
        unsafe { answer(place, index.try_into().ok().and_then(describe)) }
    }

    unsafe fn getParamStringByValue(
        &self,
        id: ParamID,
        value: ParamValue,
        place: *mut String128,
    ) -> tresult {
        let text = self.controls.get(&id).map(|&control| {
            let parameter = self.instrument.parameter(control);
            utf16(&parameter.normalized_value_to_string(value as f32, false))
        });
        unsafe { answer(place, text) }
    }

    unsafe fn getParamValueByString(
        &self,
        id: ParamID,
        text: *mut TChar,
        place: *mut ParamValue,
    ) -> tresult {
        let Some(&control) = self.controls.get(&id) else {
            return kInvalidArgument;
        };
        let text = unsafe { read_text(text) };
        match self
            .instrument
            .parameter(control)
            .string_to_normalized_value(&text)
        {
            Some(position) => unsafe { answer(place, Some(position.into())) },
            None => kResultFalse,
        }
    }

    unsafe fn normalizedParamToPlain(&self, _: ParamID, value: ParamValue) -> ParamValue {
        value
    }

    unsafe fn plainParamToNormalized(&self, _: ParamID, value: ParamValue) -> ParamValue {
        value
    }

    unsafe fn getParamNormalized(&self, id: ParamID) -> ParamValue {
        match self.controls.get(&id) {
            Some(&control) => self.outbox.positions.position(control).into(),
            None => Controller::RESTING_VALUE,
        }
    }

    unsafe fn setParamNormalized(&self, id: ParamID, value: ParamValue) -> tresult {
        match self.controls.get(&id) {
            Some(&control) => self
                .outbox
                .positions
                .set_by_controller(control, value as f32),
            None if Controller::with_id(id).is_some() => {}
            None => return kInvalidArgument,
        }
        kResultOk
    }

    unsafe fn setComponentHandler(&self, handler: *mut IComponentHandler) -> tresult {
        let handler = unsafe { ComRef::from_raw(handler) };
        self.outbox.note_ui_thread();
        self.outbox
            .set_handler(handler.map(|handler| handler.to_com_ptr()));
        kResultOk
    }

    unsafe fn createView(&self, name: FIDString) -> *mut IPlugView {
        if name.is_null() || unsafe { CStr::from_ptr(name) != CStr::from_ptr(ViewType::kEditor) } {
            return ptr::null_mut();
        }
        let window = || Window::new(Arc::clone(&self.instrument)).map(Arc::new);
        match self.window.get_or_init(window) {
            Some(window) => View::create(Arc::clone(window), Arc::clone(&self.outbox)),
            None => ptr::null_mut(),
        }
    }
}

impl IMidiMappingTrait for Component {
    unsafe fn getMidiControllerAssignment(
        &self,
        bus: i32,
        channel: i16,
        number: CtrlNumber,
        place: *mut ParamID,
    ) -> tresult {
        match Controller::new(channel, number) {
            Some(controller) if bus == 0 => unsafe { answer(place, Some(controller.id())) },
            _ => kResultFalse,
        }
    }
}
