//! The description of a pass: what an op hands over to be planned and run.
//!
//! A *body* is the GLSL that an op or a user wrote. The generator adds the code that reads the
//! inputs and writes the outputs, which depends on their layouts. So one [`Shader`] may become many
//! programs.

use std::ops::Range;

use super::uniforms::Uniforms;
use crate::border::{Border, Edge};
use crate::context::Context;
use crate::geom::{Rect, X, Y};
use crate::grid::Grid;
use crate::layout::Layout;
use crate::plan::{Footprint, Reach, Source};
use crate::shader::{Body, BuiltIn, Group, InputSpec, Spec, Stage};

/// A body, with all that is fixed when it is compiled apart from its inputs and outputs.
#[derive(Clone, Debug)]
pub(crate) struct Shader {
    pub body: Body,
    pub stage: Stage,
    /// Macros for the body, each with its value.
    pub defines: Vec<(&'static str, usize)>,
    /// How many quads one workgroup, or one fragment, computes: across and down.
    pub covers: [usize; 2],
    /// Whether each fragment writes one float as four bytes, however the output is stored.
    pub writes_bytes: bool,
}

impl Shader {
    /// A body in element or quad form. It runs as a compute shader if the context uses those, and
    /// otherwise as a fragment shader.
    pub fn portable(context: &Context, body: &'static BuiltIn) -> Self {
        Self::generated(
            Body::BuiltIn(body),
            context.uses_compute().then_some(Group::PLAIN),
        )
    }

    /// A body in element or quad form. It runs as a compute shader whose workgroups have the shape
    /// `group`, or with none as a fragment shader.
    pub fn generated(body: Body, group: Option<Group>) -> Self {
        let covers = group.map_or([1, 1], |group| {
            [group.invocations[X] * group.quads, group.invocations[Y]]
        });
        Self {
            body,
            stage: group.map_or(Stage::Fragment, Stage::Compute),
            defines: Vec::new(),
            covers,
            writes_bytes: false,
        }
    }

    /// A body in bundle form: each fragment computes `covers` quads, which share what they read.
    pub fn bundles(body: &'static BuiltIn, covers: [usize; 2]) -> Self {
        let defines = vec![("BUNDLE_X", covers[X]), ("BUNDLE_Y", covers[Y])];
        Self {
            body: Body::BuiltIn(body),
            stage: Stage::Fragment,
            defines,
            covers,
            writes_bytes: false,
        }
    }

    /// A compute shader with its own `main`. Each workgroup has `threads` invocations, which
    /// together compute `covers` quads.
    pub fn workgroups(body: &'static BuiltIn, threads: usize, covers: [usize; 2]) -> Self {
        let stage = Stage::Compute(Group {
            invocations: [threads, 1],
            quads: 1,
        });
        // These shaders have up to a dozen sizes, and growing the list would show in a small call.
        let mut defines = Vec::with_capacity(12);
        defines.push(("THREADS", threads));
        Self {
            body: Body::BuiltIn(body),
            stage,
            defines,
            covers,
            writes_bytes: false,
        }
    }

    /// The number form of a body, which must have one.
    pub fn numbers(body: &'static BuiltIn) -> Self {
        Self::through_bytes(Body::Numbers(body))
    }

    /// A body of which each fragment keeps one number. One in element form is then compiled once,
    /// and not once for each element of a quad.
    pub(super) fn through_bytes(body: Body) -> Self {
        Self {
            writes_bytes: true,
            ..Self::generated(body, None)
        }
    }

    /// Whether each fragment computes a bundle, and so writes several layers that must then be
    /// interleaved.
    pub(super) fn is_layered(&self) -> bool {
        self.stage == Stage::Fragment && self.covers != [1, 1]
    }

    /// Adds macros for the body.
    pub fn define(mut self, defines: impl IntoIterator<Item = (&'static str, usize)>) -> Self {
        self.defines.extend(defines);
        self
    }

    /// What the program for these inputs and outputs is generated from.
    pub fn spec(&self, inputs: Vec<InputSpec>, outputs: Range<usize>, layout: Layout) -> Spec {
        let Self {
            body,
            stage,
            defines,
            ..
        } = self.clone();
        Spec {
            body,
            stage,
            defines,
            inputs,
            outputs,
            layout,
            scaled: false,
            accumulates: false,
        }
    }
}

/// An array that a pass reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Input<'a> {
    pub grid: &'a Grid,
    /// Which part of the array a part of the output reads.
    pub footprint: Footprint,
    /// The border mode along each axis. None, if no read that matters lies outside the array.
    pub border: Option<[Border; 2]>,
}

impl<'a> Input<'a> {
    /// An input with no border.
    pub fn new(grid: &'a Grid, footprint: Footprint) -> Self {
        Self {
            grid,
            footprint,
            border: None,
        }
    }

    /// An input of which each output reads only the element at its own position.
    pub fn point(grid: &'a Grid) -> Self {
        Self::new(grid, Reach::POINT)
    }

    /// Gives both axes the same border mode.
    pub fn bordered(self, border: Border) -> Self {
        Self {
            border: Some([border; 2]),
            ..self
        }
    }

    /// The border modes as a shader is compiled for them, without a constant's value.
    pub fn edges(&self) -> [Edge; 2] {
        match self.border {
            Some(borders) => borders.map(Border::edge),
            None => [Edge::Inside; 2],
        }
    }

    /// The input as the planner sees it.
    pub(super) fn source(&self) -> Source {
        Source {
            tiling: self.grid.tiling,
            footprint: self.footprint,
            edges: self.edges(),
        }
    }

    /// The value of a constant border. With any other it is 0, and the shader does not read it.
    pub(super) fn fill(&self) -> f32 {
        self.border.map_or(0.0, Border::fill_of)
    }
}

/// One piece of the output and one slice of the sum.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub piece: Rect,
    pub slice: Rect,
}

impl Step {
    /// How many terms the step computes, over all its elements. It may be too many for a `u64`.
    pub(super) fn terms(&self) -> f64 {
        self.piece.area() as f64 * self.slice.area() as f64
    }
}

/// Says that a shader shares out the terms of each slice, to keep more workgroups busy.
#[derive(Clone, Debug)]
pub(crate) struct Parts {
    /// The number of shares. The shader is dispatched with this many workgroups along z.
    pub count: usize,
    /// How many slices leave their shares in one stack before those are added up. Such slices need
    /// not wait for one another.
    pub slices: usize,
    /// The shader that adds up their results. It reads them from one input, where they lie one
    /// below another, and has a uniform `count`.
    pub adder: Shader,
}

impl Parts {
    /// The most shares in a stack.
    pub(super) fn stacked(&self) -> usize {
        self.count * self.slices
    }
}

/// The [`Pass::cost`] of a body that states none: a rough allowance for a few reads and a little
/// arithmetic. It need not be close, as it decides only how large a step gets and when to flush.
const DEFAULT_COST: u64 = 16;

/// Computes `scale * (the shader's result, summed over all slices) + factor * base`.
#[derive(Clone)]
pub(crate) struct Pass<'a> {
    pub shader: Shader,
    pub inputs: &'a [Input<'a>],
    /// Sets the body's own uniforms for a step.
    pub uniforms: &'a dyn Fn(&Step, &Uniforms<'_>),
    /// The number of terms along each axis of the sum.
    pub sum: [usize; 2],
    /// The size of the largest slice that the shader can take.
    pub max_slice: [usize; 2],
    /// About how many multiply-adds one number takes for one term.
    pub cost: u64,
    pub scale: f32,
    /// An array to add to the result, and its factor. It has the output's lanes, and is read quad
    /// for quad.
    pub base: Option<(Input<'a>, f32)>,
    pub parts: Option<Parts>,
    /// The part of the output to compute, if not all. It starts at the edge of a quad, and a
    /// quad that it ends within is overwritten whole.
    pub region: Option<Rect>,
    /// Which of the body's outputs goes to the first grid. Those after it go to the other grids.
    pub first_output: usize,
    /// Along each axis, pieces start at multiples of this power of two. So must the output's tiles.
    pub grain: [usize; 2],
}

impl<'a> Pass<'a> {
    /// A pass over the whole output, with nothing summed, scaled or added.
    pub fn new(shader: Shader, inputs: &'a [Input<'a>]) -> Self {
        Self {
            shader,
            inputs,
            uniforms: &|_, _| {},
            sum: [1, 1],
            max_slice: [1, 1],
            cost: DEFAULT_COST,
            scale: 1.0,
            base: None,
            parts: None,
            region: None,
            first_output: 0,
            grain: [1, 1],
        }
    }

    /// How many slices are computed before their sum is first stored. The base is added then.
    pub(super) fn slices_per_sum(&self) -> usize {
        self.parts.as_ref().map_or(1, |parts| parts.slices)
    }

    /// Every array that the pass reads: its inputs, then its base if it has one.
    pub(super) fn inputs_and_base(&self) -> impl Iterator<Item = &Input<'a>> {
        let base = self.base.as_ref().map(|(input, _factor)| input);
        self.inputs.iter().chain(base)
    }
}
