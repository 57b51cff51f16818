//! The window's size, which a project keeps.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use batterhead_gui::ZOOM_RANGE;

/// The zoom's entry among the framework's persisted fields.
const ZOOM_FIELD: &str = "editorZoomPercent";

/// A factor within [`ZOOM_RANGE`], in whole percent, that any thread may read or write.
pub struct Zoom(AtomicU32);

impl Default for Zoom {
    fn default() -> Self {
        Self(AtomicU32::new(100))
    }
}

impl Zoom {
    pub fn get(&self) -> f32 {
        self.0.load(Relaxed) as f32 / 100.0
    }

    pub fn set(&self, factor: f32) {
        let factor = factor.clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
        self.0.store((100.0 * factor).round() as u32, Relaxed);
    }

    pub fn write(&self, fields: &mut BTreeMap<String, String>) {
        fields.insert(ZOOM_FIELD.to_owned(), self.0.load(Relaxed).to_string());
    }

    /// A state without a zoom, or with a damaged one, leaves it as it is.
    pub fn read(&self, fields: &BTreeMap<String, String>) {
        let percent = fields
            .get(ZOOM_FIELD)
            .and_then(|text| text.parse::<u16>().ok());
        if let Some(percent) = percent {
            self.set(f32::from(percent) / 100.0);
        }
    }
}
