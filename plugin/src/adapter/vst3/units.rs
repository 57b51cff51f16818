//! The folders of the parameters, and the names of the keys.
//!
//! VST3 gives pitch names only to a program. So the root unit has a list of one: the present kit.

use batterhead_dsp::kit::Control;
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::{IBStream, kNotImplemented, kResultFalse, tresult};

use super::component::Component;
use super::{answer, nth, verdict};
use crate::Instrument;
use crate::adapter::text::utf16;

pub const KIT_LIST: ProgramListID = 0;
pub const KIT_PROGRAM: i32 = 0;

/// A unit's id is its place in the list, which starts with the root.
pub struct Units {
    names: Vec<String>,
    /// In the order of [`Control::all`].
    of_controls: Vec<UnitID>,
}

impl Units {
    pub fn new(instrument: &Instrument) -> Self {
        let (mut names, mut of_controls) = (vec!["Root".to_owned()], Vec::new());
        for (_, _, group) in instrument.parameters.list() {
            let known = names.iter().position(|name| *name == group);
            of_controls.push(known.unwrap_or(names.len()) as UnitID);
            names.extend(known.is_none().then_some(group));
        }
        Self { names, of_controls }
    }

    pub fn of(&self, control: Control) -> UnitID {
        self.of_controls[control.index()]
    }
}

fn is_kit(list: ProgramListID, program: i32) -> bool {
    (list, program) == (KIT_LIST, KIT_PROGRAM)
}

impl IUnitInfoTrait for Component {
    unsafe fn getUnitCount(&self) -> i32 {
        self.units.names.len() as i32
    }

    unsafe fn getUnitInfo(&self, id: i32, place: *mut UnitInfo) -> tresult {
        let is_root = id == kRootUnitId;
        let info = nth(&self.units.names, id).map(|name| UnitInfo {
            id,
            parentUnitId: if is_root {
                kNoParentUnitId
            } else {
                kRootUnitId
            },
            name: utf16(name),
            programListId: if is_root { KIT_LIST } else { kNoProgramListId },
        });
        unsafe { answer(place, info) }
    }

    unsafe fn getProgramListCount(&self) -> i32 {
        1
    }

    unsafe fn getProgramListInfo(&self, index: i32, place: *mut ProgramListInfo) -> tresult {
        let info = ProgramListInfo {
            id: KIT_LIST,
            name: utf16("Kit"),
            programCount: 1,
        };
        unsafe { answer(place, (index == 0).then_some(info)) }
    }

    unsafe fn getProgramName(
        &self,
        list: ProgramListID,
        program: i32,
        place: *mut String128,
    ) -> tresult {
        unsafe { answer(place, is_kit(list, program).then(|| utf16("Current kit"))) }
    }

    unsafe fn getProgramInfo(
        &self,
        _: ProgramListID,
        _: i32,
        _: CString,
        _: *mut String128,
    ) -> tresult {
        kResultFalse
    }

    unsafe fn hasProgramPitchNames(&self, list: ProgramListID, program: i32) -> tresult {
        verdict(is_kit(list, program))
    }

    unsafe fn getProgramPitchName(
        &self,
        list: ProgramListID,
        program: i32,
        key: i16,
        place: *mut String128,
    ) -> tresult {
        let names = self.instrument.key_names();
        match u8::try_from(key).ok().and_then(|key| names.get(&key)) {
            Some(name) if is_kit(list, program) => unsafe { answer(place, Some(utf16(name))) },
            _ => kResultFalse,
        }
    }

    unsafe fn getSelectedUnit(&self) -> UnitID {
        kRootUnitId
    }

    unsafe fn selectUnit(&self, _: UnitID) -> tresult {
        kResultFalse
    }

    unsafe fn getUnitByBus(
        &self,
        kind: MediaType,
        direction: BusDirection,
        bus: i32,
        _channel: i32,
        place: *mut UnitID,
    ) -> tresult {
        unsafe { answer(place, self.port(kind, direction, bus).map(|_| kRootUnitId)) }
    }

    unsafe fn setUnitProgramData(&self, _: i32, _: i32, _: *mut IBStream) -> tresult {
        kNotImplemented
    }
}
