//! The hardware's linear filter, for the length of one run.

use glow::HasContext;

use super::{Gl, Texture};

/// Keeps a texture's filter linear. Dropping it brings back the nearest filter, which every other
/// user of our textures expects.
pub(crate) struct LinearFilter<'a> {
    gl: &'a Gl<'a>,
    texture: &'a Texture,
    /// Whether another of these holds it, as when a progress callback samples the same array.
    nested: bool,
}

impl<'a> LinearFilter<'a> {
    /// The driver must be able to filter the texture's format, or reads of it give zeros.
    pub fn new(gl: &'a Gl<'a>, texture: &'a Texture) -> Self {
        let nested = texture.is_linear.replace(true);
        let filter = Self {
            gl,
            texture,
            nested,
        };
        filter.set(glow::LINEAR);
        filter
    }

    fn set(&self, filter: u32) {
        let raw = self.gl.raw();
        let target = self.texture.key.target();
        // SAFETY: the gate is held, and every profile has these calls.
        unsafe {
            raw.bind_texture(target, Some(self.texture.name.raw));
            raw.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, filter as i32);
            raw.tex_parameter_i32(target, glow::TEXTURE_MAG_FILTER, filter as i32);
        }
    }
}

impl Drop for LinearFilter<'_> {
    fn drop(&mut self) {
        if self.nested {
            return;
        }
        self.texture.is_linear.set(false);
        // The gate is passed again: a callback may have released the context meanwhile, or panicked
        // with an application's state or another context in place.
        if let Ok(_gl) = self.gl.driver.enter() {
            self.set(glow::NEAREST);
        }
    }
}

#[cfg(all(test, feature = "headless"))]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_filter_comes_back() {
        let gpu = crate::Context::new().unwrap();
        let array = gpu.upload((1, 1), &[[0_u8; 4]]).unwrap();
        let gl = gpu.enter().unwrap();
        let texture = array.inner.grid().unwrap().tile([0, 0]);
        // SAFETY: the gate is held, and setting the filter leaves the texture bound.
        let ask = |name| unsafe { gl.raw().get_tex_parameter_i32(glow::TEXTURE_2D, name) as u32 };
        let filters = || [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER].map(ask);
        let linear = LinearFilter::new(&gl, texture);
        drop(LinearFilter::new(&gl, texture));
        assert_eq!(filters(), [glow::LINEAR; 2]);
        drop(linear);
        assert_eq!(filters(), [glow::NEAREST; 2]);
    }
}
