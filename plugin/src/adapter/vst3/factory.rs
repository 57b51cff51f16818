//! The list of the bundle's plugins, and the making of an instance.

use std::ffi::c_void;
use std::ptr;

use nice_plug::wrapper::vst3::PluginInfo;
use vst3::Steinberg::*;
use vst3::{Class, ComWrapper};

use super::component::Component;
use super::{answer, nth};
use crate::{Batterhead, Multi, Stereo, Variant};

pub struct Factory([Kind; 2]);

/// One of the bundle's plugins.
struct Kind {
    info: PluginInfo,
    create: fn() -> Component,
}

impl Kind {
    fn of<V: Variant>() -> Self {
        Self {
            info: PluginInfo::for_plugin::<Batterhead<V>>(),
            create: Component::new::<V>,
        }
    }
}

impl Factory {
    pub fn new() -> Self {
        Self([Kind::of::<Stereo>(), Kind::of::<Multi>()])
    }

    fn info(&self, index: i32) -> Option<&PluginInfo> {
        nth(&self.0, index).map(|kind| &kind.info)
    }
}

impl Class for Factory {
    type Interfaces = (IPluginFactory, IPluginFactory2, IPluginFactory3);
}

impl IPluginFactoryTrait for Factory {
    unsafe fn getFactoryInfo(&self, place: *mut PFactoryInfo) -> tresult {
        unsafe { answer(place, self.info(0).map(PluginInfo::create_factory_info)) }
    }

    unsafe fn countClasses(&self) -> i32 {
        self.0.len() as i32
    }

    unsafe fn getClassInfo(&self, index: i32, place: *mut PClassInfo) -> tresult {
        unsafe { answer(place, self.info(index).map(PluginInfo::create_class_info)) }
    }

    unsafe fn createInstance(
        &self,
        class: FIDString,
        interface: FIDString,
        place: *mut *mut c_void,
    ) -> tresult {
        if class.is_null() || interface.is_null() || place.is_null() {
            return kInvalidArgument;
        }
        unsafe { place.write(ptr::null_mut()) };
        let class = unsafe { &*class.cast::<[u8; 16]>() };
        let kind = self.0.iter().find(|kind| kind.info.cid == class);
        let component = kind.map(|kind| ComWrapper::new((kind.create)()));
        match component.and_then(|component| component.to_com_ptr::<FUnknown>()) {
            Some(object) => unsafe {
                ((*(*object.as_ptr()).vtbl).queryInterface)(
                    object.as_ptr(),
                    interface.cast(),
                    place,
                )
            },
            None => kNoInterface,
        }
    }
}

impl IPluginFactory2Trait for Factory {
    unsafe fn getClassInfo2(&self, index: i32, place: *mut PClassInfo2) -> tresult {
        unsafe { answer(place, self.info(index).map(PluginInfo::create_class_info_2)) }
    }
}

impl IPluginFactory3Trait for Factory {
    unsafe fn getClassInfoUnicode(&self, index: i32, place: *mut PClassInfoW) -> tresult {
        unsafe {
            answer(
                place,
                self.info(index).map(PluginInfo::create_class_info_unicode),
            )
        }
    }

    unsafe fn setHostContext(&self, _: *mut FUnknown) -> tresult {
        kResultOk
    }
}
