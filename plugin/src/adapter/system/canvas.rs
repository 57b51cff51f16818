//! Painting egui's output with a window's OpenGL context.

use std::sync::Arc;

use baseview::dpi::PhysicalSize;
use baseview::gl::GlContext;
use baseview::{HandlerError, WindowContext};
use egui::{ClippedPrimitive, Color32, TexturesDelta};
use egui_glow::{Painter, glow};

/// The context is current only inside these functions, since the thread may be the host's.
pub struct Canvas {
    painter: Painter,
    context: GlContext,
}

impl Canvas {
    pub fn new(window: &WindowContext) -> Result<Self, HandlerError> {
        let context = window.gl_context();
        let context = context.ok_or(HandlerError::from_boxed("there is no OpenGL".into()))?;
        let painter = while_current(&context, || {
            // SAFETY: the context that gives the addresses is current.
            let gl = unsafe {
                glow::Context::from_loader_function_cstr(|name| context.get_proc_address(name))
            };
            let (shader_prefix, shader_version, dithering) = ("", None, true);
            Painter::new(Arc::new(gl), shader_prefix, shader_version, dithering)
        })??;
        Ok(Self { painter, context })
    }

    pub fn max_texture_side(&self) -> usize {
        self.painter.max_texture_side()
    }

    pub fn paint(
        &mut self,
        size: PhysicalSize<u32>,
        pixels_per_point: f32,
        background: Color32,
        primitives: &[ClippedPrimitive],
        textures: &mut TexturesDelta,
    ) -> Result<(), baseview::Error> {
        let Self { painter, context } = self;
        while_current(context, || {
            painter.clear(size.into(), background.to_normalized_gamma_f32());
            painter.paint_and_update_textures(size.into(), pixels_per_point, primitives, textures);
            context.swap_buffers()
        })?
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        // If the window has gone already, what the painter made goes with the context.
        while_current(&self.context, || self.painter.destroy()).ok();
    }
}

fn while_current<T>(context: &GlContext, work: impl FnOnce() -> T) -> Result<T, baseview::Error> {
    // SAFETY: a context cannot leave its window's thread, so it is current on no other.
    unsafe { context.make_current() }?;
    let done = work();
    // SAFETY: it is current on this thread.
    unsafe { context.make_not_current() }?;
    Ok(done)
}
