//! How the texture unit reads a texture: its filter, and what lies outside it.

use glow::HasContext;

use crate::border::Border;
use crate::error::{Result, ensure, error};
use crate::filter::Filter;
use crate::gl::{Gl, Texture};
use crate::layout::Format;

impl Gl<'_> {
    /// Sets a texture's filter and border for good, so it must not be one of the pool's. `name` is
    /// what messages call it.
    ///
    /// Where a driver lacks a setting, the texture would read as black with no error. So each is
    /// checked first.
    pub fn set_sampling(
        &self,
        name: &str,
        texture: &Texture,
        filter: Filter,
        border: Border,
    ) -> Result<()> {
        let filter = self.filter_parameter(name, texture, filter)?;
        let wrap = self.wrap_parameter(name, texture, border)?;
        let raw = self.raw();
        let target = texture.target;
        // SAFETY: the gate is held, and a border's colour is four floats.
        unsafe {
            raw.bind_texture(target, Some(texture.name.raw));
            raw.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, filter as i32);
            raw.tex_parameter_i32(target, glow::TEXTURE_MAG_FILTER, filter as i32);
            raw.tex_parameter_i32(target, glow::TEXTURE_WRAP_S, wrap as i32);
            raw.tex_parameter_i32(target, glow::TEXTURE_WRAP_T, wrap as i32);
            if let Some(value) = border.fill() {
                raw.tex_parameter_f32_slice(target, glow::TEXTURE_BORDER_COLOR, &[value; 4]);
            }
        }
        self.check("setting a texture's filter and border")
    }

    fn filter_parameter(&self, name: &str, texture: &Texture, filter: Filter) -> Result<u32> {
        if filter == Filter::Nearest {
            return Ok(glow::NEAREST);
        }
        let identity = &self.caps().identity;
        let filters_floats = !identity.version.es || identity.has("GL_OES_texture_float_linear");
        ensure!(
            texture.key.format == Format::Rgba8 || filters_floats,
            Unsupported,
            "{name} is a float texture, which {} cannot filter; use the nearest filter, or 8-bit data",
            identity.renderer
        );
        Ok(glow::LINEAR)
    }

    fn wrap_parameter(&self, name: &str, texture: &Texture, border: Border) -> Result<u32> {
        let identity = &self.caps().identity;
        let repeating = match border {
            Border::Clamp => return Ok(glow::CLAMP_TO_EDGE),
            Border::Constant(value) => return self.constant_parameter(name, texture, value),
            Border::Wrap => glow::REPEAT,
            Border::Reflect => glow::MIRRORED_REPEAT,
            Border::Mirror => {
                return Err(error!(
                    InvalidArgument,
                    "{name}: a texture has no mirror border; GL_MIRRORED_REPEAT is called reflect here"
                ));
            }
        };
        ensure!(
            !texture.is_rectangle(),
            InvalidArgument,
            "{name} is a rectangle texture, whose border can only be clamp or constant"
        );
        let repeats_any_size =
            identity.version.reaches((2, 0), (3, 0)) || identity.has("GL_OES_texture_npot");
        let [width, height] = texture.key.texels;
        ensure!(
            repeats_any_size || (width.is_power_of_two() && height.is_power_of_two()),
            Unsupported,
            "{name} is {width} by {height}, but {} repeats a texture only if its sides are powers of two",
            identity.renderer
        );
        Ok(repeating)
    }

    fn constant_parameter(&self, name: &str, texture: &Texture, value: f32) -> Result<u32> {
        let identity = &self.caps().identity;
        let has_borders = identity.version.reaches((2, 0), (3, 2))
            || identity.has("GL_OES_texture_border_clamp")
            || identity.has("GL_EXT_texture_border_clamp");
        ensure!(
            has_borders,
            Unsupported,
            "{name}: the textures of {} have no constant border",
            identity.renderer
        );
        // GL would clamp it to the range of the texture's format.
        ensure!(
            texture.key.format == Format::Rgba32F || (0.0..=1.0).contains(&value),
            InvalidArgument,
            "{name} is an 8-bit texture, so its border must be from 0 to 1, not {value}"
        );
        Ok(glow::CLAMP_TO_BORDER)
    }
}
