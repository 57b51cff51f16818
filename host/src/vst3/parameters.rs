//! What the controller says of parameters and keys.

use std::collections::BTreeMap;
use std::mem;

use batterhead_dsp::kit::Control;
use vst3::Steinberg::Vst::BusDirections_::kInput;
use vst3::Steinberg::Vst::MediaTypes_::kEvent;
use vst3::Steinberg::Vst::ParameterInfo_::ParameterFlags_::kIsHidden;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::{kResultOk, kResultTrue};

use super::{Instance, text};
use crate::{Action, Parameter, ParameterId};

impl Instance {
    /// Every parameter that the user sees, in the plugin's order.
    pub fn parameters(&mut self) -> Vec<Parameter> {
        self.list(false)
    }

    /// The others, which carry MIDI controllers.
    pub fn hidden_parameters(&mut self) -> Vec<Parameter> {
        self.list(true)
    }

    fn list(&self, hidden: bool) -> Vec<Parameter> {
        let units = self.units();
        let describe = |index| unsafe {
            let mut info: ParameterInfo = mem::zeroed();
            let result = self.controller.getParameterInfo(index, &mut info);
            let unit = units.iter().find(|unit| unit.id == info.unitId);
            (result == kResultOk && (info.flags & kIsHidden != 0) == hidden).then(|| Parameter {
                id: ParameterId::new(info.id),
                name: text(&info.title),
                group: unit.map(|unit| text(&unit.name)).unwrap_or_default(),
                default: info.defaultNormalizedValue,
            })
        };
        let count = unsafe { self.controller.getParameterCount() };
        (0..count).filter_map(describe).collect()
    }

    fn units(&self) -> Vec<UnitInfo> {
        let units = self.interface::<IUnitInfo>();
        let describe = |index| unsafe {
            let mut info = mem::zeroed();
            (units.getUnitInfo(index, &mut info) == kResultOk).then_some(info)
        };
        (0..unsafe { units.getUnitCount() })
            .filter_map(describe)
            .collect()
    }

    /// The id of a control's parameter.
    pub fn id_of(&mut self, control: Control) -> ParameterId {
        self.parameters()[control.index()].id
    }

    /// A parameter's present value. VST3 has one for any id.
    pub fn value(&mut self, parameter: ParameterId) -> Option<f64> {
        Some(unsafe { self.controller.getParamNormalized(parameter.get()) })
    }

    /// Moves a parameter from the host's own panel. The controller hears of it now, and the
    /// processor with its next block.
    pub fn set(&mut self, parameter: ParameterId, value: f64) {
        unsafe { self.controller.setParamNormalized(parameter.get(), value) };
        let mut edits = self.callbacks.edits.lock().unwrap();
        edits.push(Action::Set { parameter, value });
    }

    /// Tells only the controller of a value, as a host does to show automation that has played.
    pub fn show(&mut self, parameter: ParameterId, value: f64) {
        unsafe { self.controller.setParamNormalized(parameter.get(), value) };
    }

    /// How the plugin shows a value.
    pub fn value_to_text(&mut self, parameter: ParameterId, value: f64) -> Option<String> {
        let (id, mut shown) = (parameter.get(), [0; _]);
        let result = unsafe { self.controller.getParamStringByValue(id, value, &mut shown) };
        (result == kResultOk).then(|| text(&shown))
    }

    /// How the plugin reads a typed value.
    pub fn text_to_value(&mut self, parameter: ParameterId, typed: &str) -> Option<f64> {
        let mut typed = Vec::from_iter(typed.encode_utf16().chain([0]));
        let (id, typed, mut value) = (parameter.get(), typed.as_mut_ptr(), 0.0);
        let result = unsafe { self.controller.getParamValueByString(id, typed, &mut value) };
        (result == kResultOk).then_some(value)
    }

    /// What the piano roll shows beside each key: the pitch names of the program of the unit that
    /// the notes go to.
    pub fn key_names(&mut self) -> BTreeMap<u8, String> {
        let (units, mut id) = (self.interface::<IUnitInfo>(), kNoParentUnitId);
        unsafe { units.getUnitByBus(kEvent as i32, kInput as i32, 0, 0, &mut id) };
        let unit = self.units().into_iter().find(|unit| unit.id == id);
        let list = unit.map_or(kNoProgramListId, |unit| unit.programListId);
        if unsafe { units.hasProgramPitchNames(list, 0) } != kResultTrue {
            return BTreeMap::new();
        }
        let entry = |key: u8| {
            let mut name = [0; _];
            let result = unsafe { units.getProgramPitchName(list, 0, key.into(), &mut name) };
            (result == kResultOk).then(|| (key, text(&name)))
        };
        (0..=127).filter_map(entry).collect()
    }
}
