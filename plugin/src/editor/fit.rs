//! Keeping an open window's size and the project's zoom in step, whichever of them changes.

use std::cell::Cell;
use std::sync::Arc;

use baseview::dpi::PhysicalSize;
use nice_plug::editor::dpi::NativeSize;

use super::sizing::{Sizing, zoom_within};

/// A window as it is.
#[derive(Clone, Copy)]
pub struct Shown {
    pub size: PhysicalSize<u32>,
    pub scale: f64,
    /// What those two amount to.
    pub zoom: f32,
}

impl Shown {
    fn new(size: PhysicalSize<u32>, scale: f64) -> Self {
        let zoom = zoom_within(size, scale);
        Self { size, scale, zoom }
    }
}

pub struct Fit {
    sizing: Arc<Sizing>,
    shown: Cell<Shown>,
    /// The project's zoom, once the window has been given it or has been asked for it.
    settled_zoom: Cell<Option<f32>>,
}

impl Fit {
    /// For a new window, whose size may have been worked out for another scale.
    pub fn new(sizing: Arc<Sizing>, size: PhysicalSize<u32>, scale: f64) -> Self {
        sizing.begin(Some(scale));
        Self {
            sizing,
            shown: Cell::new(Shown::new(size, scale)),
            settled_zoom: Cell::default(),
        }
    }

    /// A new size becomes the project's zoom. On a screen with another scale the zoom stays, and
    /// it is the size that must follow.
    pub fn follow(&self, size: PhysicalSize<u32>, scale: f64) -> Shown {
        let now = Shown::new(size, scale);
        let before = self.shown.replace(now);
        if now.scale != before.scale {
            self.sizing.set_scale(scale);
            self.settled_zoom.set(None);
        } else if now.zoom != before.zoom {
            self.sizing.zoom().set(now.zoom);
            self.settled_zoom.set(Some(self.sizing.zoom().get()));
        }
        now
    }

    /// The size to ask for, once, when the user, a project or a screen has changed what is wanted.
    pub fn take_wanted_size(&self) -> Option<NativeSize<u32>> {
        let zoom = self.sizing.zoom().get();
        let is_new = self.settled_zoom.replace(Some(zoom)) != Some(zoom);
        (is_new && zoom != self.shown.get().zoom).then(|| self.sizing.size())
    }
}

#[cfg(test)]
mod tests {
    use super::super::sizing::logical;
    use super::*;

    /// The least, which no screen makes smaller.
    const ZOOM: f32 = 0.5;

    fn opened(guessed_scale: f64, scale: f64) -> Fit {
        let sizing = Arc::new(Sizing::new(Arc::default()));
        sizing.zoom().set(ZOOM);
        Fit::new(sizing, logical(ZOOM).to_physical(guessed_scale), scale)
    }

    fn native(zoom: f32, scale: f64) -> Option<NativeSize<u32>> {
        Some(NativeSize::from_size(logical(zoom).into(), scale))
    }

    #[test]
    fn a_scale_that_was_guessed_wrongly_or_changes_resizes_the_window_and_keeps_the_zoom() {
        assert_eq!(opened(1.5, 1.5).take_wanted_size(), None);
        let fit = opened(1.0, 1.5);
        assert_eq!(fit.take_wanted_size(), native(ZOOM, 1.5));
        assert_eq!(fit.take_wanted_size(), None);

        let size = logical(ZOOM).to_physical(1.5);
        fit.follow(size, 1.5);
        fit.follow(size, 1.25);
        assert_eq!(fit.take_wanted_size(), native(ZOOM, 1.25));
    }

    #[test]
    fn the_host_has_the_last_word_on_the_size() {
        let fit = opened(1.0, 1.0);
        fit.sizing.zoom().set(2.0);
        assert_eq!(fit.take_wanted_size(), native(2.0, 1.0));
        fit.follow(logical(2.0).to_physical(1.0), 1.0);
        for (forced, shown, saved) in [([900, 2000], 0.75, 0.75), ([300, 300], 0.25, ZOOM)] {
            assert_eq!(fit.follow(forced.into(), 1.0).zoom, shown);
            assert_eq!(fit.sizing.zoom().get(), saved);
            assert_eq!(fit.take_wanted_size(), None);
        }
    }
}
