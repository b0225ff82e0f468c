//! A short way to describe a pass. These algorithms have dozens.

use crate::context::Context;
use crate::error::Result;
use crate::exec::{Few, Input, Pass, Shader, Step, Uniforms};
use crate::geom::{Rect, Shape};
use crate::grid::Grid;
use crate::plan::Footprint;
use crate::shader::BuiltIn;

/// The work of reading one number and using it, counted in multiply-adds.
pub(super) const READ_COST: u64 = 8;

pub(super) struct PassBuilder<'a> {
    context: &'a Context,
    shader: Shader,
    inputs: Few<Input<'a>>,
    reads: u64,
    grain: [usize; 2],
    scale: f32,
    base: Option<Input<'a>>,
}

/// Starts a pass of a portable body.
pub(super) fn pass<'a>(context: &'a Context, body: &'static BuiltIn) -> PassBuilder<'a> {
    pass_of(context, Shader::portable(context, body))
}

pub(super) fn pass_of(context: &Context, shader: Shader) -> PassBuilder<'_> {
    PassBuilder {
        context,
        shader,
        inputs: Few::new(),
        reads: 2,
        grain: [1, 1],
        scale: 1.0,
        base: None,
    }
}

impl<'a> PassBuilder<'a> {
    pub fn define(mut self, name: &'static str, value: usize) -> Self {
        self.shader.defines.push((name, value));
        self
    }

    /// The next input, of which each output reads the element at its own position.
    pub fn point(mut self, grid: &'a Grid) -> Self {
        self.inputs.push(Input::point(grid));
        self
    }

    /// The next input.
    pub fn input(mut self, grid: &'a Grid, footprint: Footprint) -> Self {
        self.inputs.push(Input::new(grid, footprint));
        self
    }

    /// About how many numbers are read for each that is written.
    pub fn reads(self, reads: usize) -> Self {
        Self {
            reads: reads as u64,
            ..self
        }
    }

    /// Starts every piece at a multiple of `len` along `axis`.
    pub fn grain(mut self, axis: usize, len: usize) -> Self {
        self.grain[axis] = len;
        self
    }

    /// Multiplies the result by `scale`.
    pub fn times(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Adds `base` to the result.
    pub fn plus(self, base: Input<'a>) -> Self {
        Self {
            base: Some(base),
            ..self
        }
    }

    /// Overwrites `dst`. `uniforms` is given each piece of it.
    pub fn run(self, dst: &Grid, uniforms: impl Fn(Rect, &Uniforms<'_>)) -> Result<()> {
        Pass {
            uniforms: &|step: &Step, set: &Uniforms<'_>| uniforms(step.piece, set),
            cost: self.reads * READ_COST,
            grain: self.grain,
            scale: self.scale,
            base: self.base.map(|base| (base, 1.0)),
            ..Pass::new(self.shader, &self.inputs)
        }
        .run(dst)
    }

    /// As [`run`](Self::run), into a new grid of floats.
    pub fn make(
        self,
        shape: Shape,
        channels: usize,
        uniforms: impl Fn(Rect, &Uniforms<'_>),
    ) -> Result<Grid> {
        let dst = Grid::floats(self.context, shape, channels)?;
        self.run(&dst, uniforms)?;
        Ok(dst)
    }
}
