//! How large the window is: the editor's size in points, times the zoom, times the screen's scale.
//!
//! The picture is always fitted to the window that there is, so it is never cropped. The zoom only
//! records that size, or asks for another.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use baseview::dpi::{LogicalSize, PhysicalSize};
use batterhead_gui::{SIZE, ZOOM_RANGE};
use nice_plug::editor::dpi::NativeSize;

use super::Zoom;
use crate::Instrument;
use crate::adapter::system::{Desktop, Screen};
use crate::instrument::lock;

/// What a screen has less of for us, in points: a task bar of 48, a title bar of 32, and the
/// host's own strip of buttons.
const SURROUNDINGS: LogicalSize<f64> = LogicalSize::new(16.0, 144.0);

/// Scales outside this are a host's mistake.
const SCALE_RANGE: RangeInclusive<f64> = 0.5..=8.0;

/// What the host's thread and the window's both know of the size.
pub struct Sizing {
    instrument: Arc<Instrument>,
    /// The screen's scale, from the start of an opening to its end. It is a guess until the window
    /// is there.
    scale: Mutex<Option<f64>>,
    /// From the first look at the screen to the end of the opening.
    desktop: Mutex<Option<Desktop>>,
}

impl Sizing {
    pub fn new(instrument: Arc<Instrument>) -> Self {
        Self {
            instrument,
            scale: Mutex::default(),
            desktop: Mutex::default(),
        }
    }

    pub fn zoom(&self) -> &Zoom {
        &self.instrument.zoom
    }

    /// The size that the window has, or will open at.
    pub fn size(&self) -> NativeSize<u32> {
        let scale = self.scale();
        native(self.zoom().get(), scale)
    }

    pub fn scale(&self) -> f64 {
        let known = *lock(&self.scale);
        known.unwrap_or_else(|| self.fit_to_screen(None))
    }

    /// Begins an opening, at a zoom that the screen has room for. The scale is the screen's own,
    /// unless a better one is known.
    pub fn begin(&self, scale: Option<f64>) {
        self.set_scale(self.fit_to_screen(scale));
    }

    pub fn set_scale(&self, scale: f64) {
        *lock(&self.scale) = Some(scale);
    }

    /// The next opening may be on another screen.
    pub fn end(&self) {
        *lock(&self.scale) = None;
        *lock(&self.desktop) = None;
    }

    /// Takes a size that the host has chosen before the window is there.
    pub fn set_size(&self, size: NativeSize<u32>) {
        let scale = self.scale();
        self.zoom().set(zoom_within(size.to_physical(scale), scale));
    }

    /// The size of the editor's own shape that is nearest to one that the host's frame proposes.
    /// Both sides count, so that dragging either edge can make it grow.
    pub fn nearest(&self, size: NativeSize<u32>) -> NativeSize<u32> {
        nearest(size, self.scale())
    }

    /// Returns the scale that it went by.
    fn fit_to_screen(&self, scale: Option<f64>) -> f64 {
        let mut desktop = lock(&self.desktop);
        *desktop = desktop.take().or_else(Desktop::open);
        let screen = desktop.as_ref().and_then(Desktop::screen);
        let scale = scale.or(screen.map(|screen| screen.scale));
        let scale = scale.filter(is_believable).unwrap_or(1.0);
        if let Some(screen) = screen {
            let most = most_zoom_on(Screen { scale, ..screen });
            self.zoom().set(self.zoom().get().min(most));
        }
        scale
    }
}

pub fn is_believable(scale: &f64) -> bool {
    SCALE_RANGE.contains(scale)
}

pub fn logical(zoom: f32) -> LogicalSize<f64> {
    LogicalSize::new(SIZE.x * zoom, SIZE.y * zoom).cast()
}

/// The greatest zoom, in whole percent, at which all of the editor is in view. It is below the
/// range only if a host forces that.
pub fn zoom_within(size: PhysicalSize<u32>, scale: f64) -> f32 {
    // A side was rounded to a whole pixel, and maybe down.
    let share = |pixels: u32, points: f32| (f64::from(pixels) + 0.51) / scale / f64::from(points);
    let percent = 100.0 * share(size.width, SIZE.x).min(share(size.height, SIZE.y));
    (percent.floor().max(1.0) as f32 / 100.0).min(*ZOOM_RANGE.end())
}

fn native(zoom: f32, scale: f64) -> NativeSize<u32> {
    NativeSize::from_size(logical(zoom).into(), scale)
}

fn nearest(size: NativeSize<u32>, scale: f64) -> NativeSize<u32> {
    let points = size.cast::<f32>().to_logical(scale);
    let zoom = Zoom::default();
    zoom.set(egui::vec2(points.width, points.height).dot(SIZE) / SIZE.length_sq());
    native(zoom.get(), scale)
}

fn most_zoom_on(Screen { size, scale }: Screen) -> f32 {
    let taken = SURROUNDINGS.to_physical::<u32>(scale);
    let room = PhysicalSize::new(
        size.width.saturating_sub(taken.width),
        size.height.saturating_sub(taken.height),
    );
    zoom_within(room, scale)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_1080p_laptop_at_150_percent_has_room_for_80_percent() {
        let most = |width, height, scale| {
            let size = PhysicalSize::new(width, height);
            most_zoom_on(Screen { size, scale })
        };
        assert_eq!(most(1920, 1080, 1.5), 0.8);
        assert_eq!(most(1920, 1080, 1.25), 1.0);
        assert_eq!(most(3840, 2160, 1.0), 2.0);
    }

    proptest! {
        #[test]
        fn a_size_that_was_agreed_is_agreed_again_and_keeps_its_zoom(
            width in 0_u32..10_000, height in 0_u32..10_000, scale in 1.0..4.0,
        ) {
            let agreed = nearest(NativeSize::new(width, height), scale);
            prop_assert_eq!(nearest(agreed, scale), agreed);
            let zoom = zoom_within(agreed.cast::<f64>().to_physical(scale).cast(), scale);
            prop_assert!(ZOOM_RANGE.contains(&zoom));
            prop_assert_eq!(native(zoom, scale), agreed);
        }

        #[test]
        fn no_window_crops_the_editor(
            width in 100_u32..10_000, height in 100_u32..10_000, scale in 1.0..4.0,
        ) {
            let zoom = zoom_within(PhysicalSize::new(width, height), scale);
            let drawn = logical(zoom).to_physical::<f64>(scale);
            prop_assert!(drawn.width < f64::from(width + 1) && drawn.height < f64::from(height + 1));
        }
    }
}
