//! Makes the textures that a call reads and draws to, and an array of the last.
//!
//! They are not the pool's, since each has a filter, a border and perhaps a target of its own. They last
//! for one call, and must fit in the memory budget beside all else.

use super::interface::Sampler;
use super::{ShaderCall, ShaderTarget};
use crate::array::DynArray;
use crate::border::Border;
use crate::error::{Result, ensure, error};
use crate::exec::turn_over;
use crate::filter::Filter;
use crate::geom::Shape;
use crate::gl::{Gl, Texture, TextureKey};
use crate::grid::Grid;
use crate::layout::{Encoding, Format, Layout};

/// Makes the textures of one call.
pub(super) struct Textures<'a> {
    call: &'a ShaderCall<'a>,
    gl: &'a Gl<'a>,
    /// The memory that they have taken so far.
    bytes: u64,
}

impl<'a> Textures<'a> {
    pub fn new(call: &'a ShaderCall<'a>, gl: &'a Gl<'a>) -> Self {
        Self { call, gl, bytes: 0 }
    }

    /// The texture that a sampler reads at first.
    pub fn input(&mut self, sampler: &Sampler) -> Result<Texture> {
        let shader = self.call.shader;
        let name = &sampler.name;
        let array = self.call.arrays.get(name).ok_or_else(|| {
            error!(
                InvalidArgument,
                "{} reads the sampler {name}, which has been given no input", shader.name
            )
        })?;
        shader.context.ensure_same(array.context(), name)?;
        let grid = array.grid()?;
        let format = match grid.layout().encoding {
            Encoding::U8 => Format::Rgba8,
            _ => Format::Rgba32F,
        };
        let texture = self.create(name, grid.shape(), format, sampler.is_rectangle)?;
        grid.export_as_picture(self.gl, &texture)?;
        let texture = self.upright(name, texture)?;
        self.set_sampling(sampler, &texture)?;
        Ok(texture)
    }

    /// A texture to draw to, which the sampler `state` may read afterwards.
    pub fn target(&mut self, shape: Shape, state: Option<&Sampler>) -> Result<Texture> {
        let format = match self.call.target {
            ShaderTarget::Float32 => Format::Rgba32F,
            ShaderTarget::Rgba8 => Format::Rgba8,
        };
        let is_rectangle = state.is_some_and(|sampler| sampler.is_rectangle);
        let texture = self.create("the output", shape, format, is_rectangle)?;
        if let Some(sampler) = state {
            self.set_sampling(sampler, &texture)?;
        }
        Ok(texture)
    }

    /// The array of what has been drawn to `target`.
    pub fn result(&mut self, target: Texture) -> Result<DynArray> {
        let context = &self.call.shader.context;
        // A filter could blend the texels as they are copied.
        self.gl
            .set_sampling("the output", &target, Filter::Nearest, Border::Clamp)?;
        let target = self.upright("the output", target)?;
        let encoding = match target.key.format {
            Format::Rgba8 => Encoding::U8,
            Format::Rgba32F => Encoding::F32,
        };
        let shape = Shape::from_xy(target.key.texels);
        let grid = Grid::new(context, shape, Layout::packed(encoding, self.call.channels))?;
        grid.import(self.gl, &target)?;
        Ok(DynArray::new(grid))
    }

    /// Turns a Shadertoy shader's picture over, since there the first row is the bottom one.
    fn upright(&mut self, what: &str, texture: Texture) -> Result<Texture> {
        let shader = self.call.shader;
        if !shader.is_toy {
            return Ok(texture);
        }
        let shape = Shape::from_xy(texture.key.texels);
        let format = texture.key.format;
        let turned = self.create(what, shape, format, texture.is_rectangle())?;
        turn_over(&shader.context, self.gl, &texture, Some(&turned))?;
        self.bytes -= texture.key.bytes();
        Ok(turned)
    }

    fn set_sampling(&self, sampler: &Sampler, texture: &Texture) -> Result<()> {
        let name = &sampler.name;
        let filter = *self.call.filters.get(name).unwrap_or(&Filter::Nearest);
        let border = self.call.borders.get(name).copied().unwrap_or_default();
        self.gl.set_sampling(name, texture, filter, border)
    }

    /// A texture with undefined contents, which messages call `what`.
    fn create(
        &mut self,
        what: &str,
        shape: Shape,
        format: Format,
        is_rectangle: bool,
    ) -> Result<Texture> {
        let context = &self.call.shader.context;
        let texels = shape.xy();
        let limit = context.caps().limits.texture_size;
        let [width, height] = texels;
        ensure!(
            width.max(height) <= limit,
            LimitExceeded,
            "{what} is {width} wide and {height} high, but a texture's sides end at {limit} here; \
             a shader is not tiled, as a kernel is"
        );
        ensure!(
            format == Format::Rgba8 || context.floats() == Encoding::F32,
            Unsupported,
            "{what} needs a float texture, and this context has none; it takes only 8-bit inputs, and \
             the target rgba8"
        );
        let key = TextureKey {
            format,
            texels,
            layers: 1,
        };
        self.bytes += key.bytes();
        let pool = context.pool();
        pool.ensure_room(self.bytes)?;
        pool.shrink_to(pool.room() - self.bytes);
        self.gl.delete_dropped();
        match is_rectangle {
            true => self.gl.create_rectangle(key),
            false => self.gl.create_texture(key),
        }
    }
}
