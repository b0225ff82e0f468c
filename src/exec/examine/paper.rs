//! The small textures that a program is examined on, and their numbers.
//!
//! They are made and deleted outside the pool, so that no budget is too tight for them.

use crate::context::Context;
use crate::error::Result;
use crate::exam::Sheet;
use crate::geom::{Rect, X, Y};
use crate::gl::{Gl, Texture, TextureKey};
use crate::layout::{Encoding, Layout};

/// What a target holds before the launch. No answer is near it in floats, and no answer is the
/// same everywhere in integers, so a launch that wrote nothing shows.
const UNWRITTEN: f64 = -7.0;

/// A texture of quads.
pub(super) struct Paper {
    pub texture: Texture,
    /// How its bytes are to be read.
    encoding: Encoding,
    /// The size of a layer, in quads.
    quads: [usize; 2],
}

impl Paper {
    /// A target of so many quads, for a program that writes `layout`.
    pub fn blank(
        context: &Context,
        gl: &Gl<'_>,
        layout: Layout,
        quads: [usize; 2],
    ) -> Result<Self> {
        let paper = Self::new(context, gl, layout, quads, 1, false)?;
        paper.write(gl, 0, |_| [UNWRITTEN; 4])?;
        Ok(paper)
    }

    /// Uploads a sheet. Each `bundle` of its quads is dealt out to as many layers.
    pub fn of_sheet(
        context: &Context,
        gl: &Gl<'_>,
        sheet: &Sheet,
        bundle: [usize; 2],
        rectangle: bool,
    ) -> Result<Self> {
        let layout = sheet.reader.layout;
        let whole = [layout.quads(sheet.size[X]), sheet.size[Y]];
        let quads = [X, Y].map(|axis| whole[axis].div_ceil(bundle[axis]));
        let layers = bundle[X] * bundle[Y];
        let paper = Self::new(context, gl, layout, quads, layers, rectangle)?;
        for layer in 0..layers {
            // A bundle is one row or one column, so a quad's place in it is its layer.
            let quad_at =
                |at: [usize; 2]| [X, Y].map(|axis| at[axis] * bundle[axis] + layer % bundle[axis]);
            paper.write(gl, layer, |at| sheet.quad(quad_at(at)))?;
        }
        Ok(paper)
    }

    fn new(
        context: &Context,
        gl: &Gl<'_>,
        layout: Layout,
        quads: [usize; 2],
        layers: usize,
        rectangle: bool,
    ) -> Result<Self> {
        // With no float textures, a program that reads or writes plain floats is one for the
        // application's textures. Those may be bytes, which GL converts.
        let encoding = match layout.encoding {
            Encoding::F32 if context.floats() != Encoding::F32 => Encoding::U8,
            encoding => encoding,
        };
        let key = TextureKey {
            format: encoding.format(),
            texels: [quads[X] * encoding.texels_per_quad(), quads[Y]],
            layers,
        };
        let texture = if rectangle {
            gl.create_rectangle(key)?
        } else {
            gl.create_texture(key)?
        };
        Ok(Self {
            texture,
            encoding,
            quads,
        })
    }

    fn write(
        &self,
        gl: &Gl<'_>,
        layer: usize,
        quad_at: impl Fn([usize; 2]) -> [f64; 4],
    ) -> Result<()> {
        let mut bytes = Vec::new();
        for row in 0..self.quads[Y] {
            for number in (0..self.quads[X]).flat_map(|column| quad_at([column, row])) {
                match self.encoding {
                    Encoding::U8 => bytes.push((number * 255.0).round() as u8),
                    Encoding::U16 => {
                        bytes.extend(((number * 65535.0).round() as u16).to_le_bytes())
                    }
                    Encoding::F32 | Encoding::F32Bytes => {
                        bytes.extend((number as f32).to_le_bytes())
                    }
                }
            }
        }
        gl.write_layer(&self.texture, layer, &bytes)
    }

    /// Waits for the GPU, and returns the texture's bytes.
    pub fn bytes(&self, gl: &Gl<'_>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; 4 * self.quads[X] * self.quads[Y] * self.encoding.sample_bytes()];
        gl.read_texels(
            &self.texture,
            Rect::whole(self.texture.key.texels),
            &mut bytes,
        )?;
        Ok(bytes)
    }

    /// One number of a quad, from the texture's bytes.
    pub fn number(&self, bytes: &[u8], [column, row]: [usize; 2], lane: usize) -> f64 {
        let size = self.encoding.sample_bytes();
        let index = 4 * (row * self.quads[X] + column) + lane;
        match bytes[index * size..][..size] {
            [level] => f64::from(level) / 255.0,
            [low, high] => f64::from(u16::from_le_bytes([low, high])) / 65535.0,
            ref float => f64::from(bytemuck::pod_read_unaligned::<f32>(float)),
        }
    }

    /// The distance between two of its levels, if it holds integers.
    pub fn level(&self) -> Option<f64> {
        match self.encoding {
            Encoding::U8 => Some(1.0 / 255.0),
            Encoding::U16 => Some(1.0 / 65535.0),
            Encoding::F32 | Encoding::F32Bytes => None,
        }
    }
}
