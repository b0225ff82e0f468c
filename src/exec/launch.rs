//! One draw or dispatch.

use std::ops::Range;

use smallvec::SmallVec;

use super::Shader;
use crate::context::{Compiled, Context};
use crate::error::Result;
use crate::geom::{Rect, X, Y};
use crate::gl::{Gl, Numbers, Output, Texture};
use crate::layout::Layout;
use crate::shader::{InputSpec, Spec, Stage};

/// Short enough not to be allocated, as a rule: a small step costs only microseconds.
pub(crate) type Few<T> = SmallVec<[T; 4]>;

/// A texture, and how a shader is to read it.
#[derive(Clone, Copy)]
pub(crate) struct Bound<'a> {
    pub texture: &'a Texture,
    pub spec: InputSpec,
    /// The size of the view in elements, and the element of it that the piece calls (0, 0).
    pub size: [usize; 2],
    pub shift: [i64; 2],
    pub fill: f32,
}

impl<'a> Bound<'a> {
    /// All of a texture of `size` elements, with no border.
    pub fn whole(texture: &'a Texture, layout: Layout, size: [usize; 2]) -> Self {
        Self {
            texture,
            spec: InputSpec::plain(layout),
            size,
            shift: [0, 0],
            fill: 0.0,
        }
    }
}

/// Where a piece is written.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub output: Output<'a>,
    pub layout: Layout,
    /// The piece's elements in the textures.
    pub rect: Rect,
}

/// What happens to a result before it is stored: `scale * result + factor * earlier`.
#[derive(Clone, Copy)]
pub(crate) struct Finish<'a> {
    pub scale: f32,
    pub earlier: Option<(Bound<'a>, f32)>,
}

impl Finish<'_> {
    pub const NONE: Self = Self {
        scale: 1.0,
        earlier: None,
    };
}

/// Sets the uniforms that a body declares.
pub(crate) struct Uniforms<'a> {
    gl: &'a Gl<'a>,
    compiled: &'a Compiled,
}

impl Uniforms<'_> {
    pub fn set(&self, name: &str, numbers: Numbers<'_>) {
        self.gl
            .set_uniform(self.compiled.locate(self.gl, name), numbers);
    }

    /// Sets an `int` or an `ivec`.
    pub fn ints<const N: usize>(&self, name: &str, values: [i64; N]) {
        self.set(name, Numbers::Ints(N, &values.map(|value| value as i32)));
    }

    /// Sets a float or a vector of `width` floats, or an array of either.
    pub fn floats(&self, name: &str, width: usize, values: &[f32]) {
        self.set(name, Numbers::Floats(width, values));
    }
}

pub(crate) struct Launch<'a> {
    pub shader: &'a Shader,
    pub outputs: Range<usize>,
    pub inputs: &'a [Bound<'a>],
    pub finish: Finish<'a>,
    pub target: Target<'a>,
    /// The workgroups along z.
    pub parts: usize,
}

impl<'a> Launch<'a> {
    pub fn new(
        shader: &'a Shader,
        inputs: &'a [Bound<'a>],
        finish: Finish<'a>,
        target: Target<'a>,
    ) -> Self {
        Self {
            shader,
            outputs: 0..1,
            inputs,
            finish,
            target,
            parts: 1,
        }
    }

    pub fn run(
        &self,
        context: &Context,
        gl: &Gl<'_>,
        uniforms: impl FnOnce(&Uniforms<'_>),
    ) -> Result<()> {
        let Self {
            shader,
            finish,
            target:
                Target {
                    output,
                    layout,
                    rect,
                },
            ..
        } = *self;
        let inputs = || {
            self.inputs
                .iter()
                .chain(finish.earlier.as_ref().map(|(earlier, _)| earlier))
        };
        let spec = Spec {
            scaled: finish.scale != 1.0,
            accumulates: finish.earlier.is_some(),
            ..shader.spec(
                inputs().map(|input| input.spec).collect(),
                self.outputs.clone(),
                layout,
            )
        };
        let compiled = context.program(gl, &spec)?;
        gl.use_program(&compiled.program);

        let piece = [
            rect[X].start / layout.per_quad(),
            rect[Y].start,
            rect[X].len(),
            rect[Y].len(),
        ];
        gl.set_uniform(compiled.piece, Numbers::Ints(4, &piece.map(|n| n as i32)));
        let factors = [
            finish.scale,
            finish.earlier.map_or(0.0, |(_, factor)| factor),
        ];
        gl.set_uniform(compiled.factors, Numbers::Floats(2, &factors));
        for (input, [view, fill]) in inputs().zip(&compiled.inputs) {
            let numbers = [
                input.shift[X],
                input.shift[Y],
                input.size[X] as i64,
                input.size[Y] as i64,
            ];
            gl.set_uniform(*view, Numbers::Ints(4, &numbers.map(|n| n as i32)));
            gl.set_uniform(*fill, Numbers::Floats(1, &[input.fill]));
        }
        uniforms(&Uniforms {
            gl,
            compiled: &compiled,
        });

        let textures: Few<_> = inputs().map(|input| input.texture).collect();
        let quads = [layout.quads(rect[X].len()), rect[Y].len()];
        let blocks = [X, Y].map(|axis| quads[axis].div_ceil(shader.covers[axis]));
        context.count_launch(shader.stage);
        if shader.stage != Stage::Fragment {
            gl.dispatch(&textures, output, [blocks[X], blocks[Y], self.parts]);
            return Ok(());
        }
        let viewport = match shader.is_layered() {
            true => Rect::whole(blocks),
            false => Rect::at(
                [layout.texels(rect[X].start), rect[Y].start],
                [layout.texels(rect[X].len()), rect[Y].len()],
            ),
        };
        gl.set_uniform(
            compiled.viewport,
            Numbers::Floats(2, &viewport.size().map(|n| n as f32)),
        );
        gl.draw(&textures, output, viewport)
    }
}
