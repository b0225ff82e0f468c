//! The description of a pass: what an op hands over to be planned and run.

use std::ops::Range;

use super::Uniforms;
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
    pub defines: Vec<(&'static str, usize)>,
    /// The quads that one workgroup, or one fragment, computes.
    pub covers: [usize; 2],
}

impl Shader {
    /// A body in element or quad form, on the context's path.
    pub fn portable(context: &Context, body: &'static BuiltIn) -> Self {
        Self::generated(
            Body::BuiltIn(body),
            context.uses_compute().then_some(Group::PLAIN),
        )
    }

    /// A body in element or quad form, in a compute shader with this group, else in a fragment shader.
    pub fn generated(body: Body, group: Option<Group>) -> Self {
        let covers = group.map_or([1, 1], |group| {
            [group.invocations[X] * group.quads, group.invocations[Y]]
        });
        Self {
            body,
            stage: group.map_or(Stage::Fragment, Stage::Compute),
            defines: Vec::new(),
            covers,
        }
    }

    /// A body in bundle form.
    pub fn bundles(body: &'static BuiltIn, covers: [usize; 2]) -> Self {
        let defines = vec![("BUNDLE_X", covers[X]), ("BUNDLE_Y", covers[Y])];
        Self {
            body: Body::BuiltIn(body),
            stage: Stage::Fragment,
            defines,
            covers,
        }
    }

    /// A compute shader of its own, whose workgroups each compute `covers` quads.
    pub fn workgroups(body: &'static BuiltIn, threads: usize, covers: [usize; 2]) -> Self {
        let stage = Stage::Compute(Group {
            invocations: [threads, 1],
            quads: 1,
        });
        Self {
            body: Body::BuiltIn(body),
            stage,
            defines: vec![("THREADS", threads)],
            covers,
        }
    }

    /// Whether each fragment writes several render targets, which must then be interleaved.
    pub(super) fn is_layered(&self) -> bool {
        self.stage == Stage::Fragment && self.covers != [1, 1]
    }

    pub fn define(mut self, defines: impl IntoIterator<Item = (&'static str, usize)>) -> Self {
        self.defines.extend(defines);
        self
    }

    /// The program for these inputs and outputs.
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
    pub footprint: Footprint,
    /// None, if no read that matters lies outside.
    pub border: Option<[Border; 2]>,
}

impl<'a> Input<'a> {
    pub fn new(grid: &'a Grid, footprint: Footprint) -> Self {
        Self {
            grid,
            footprint,
            border: None,
        }
    }

    pub fn point(grid: &'a Grid) -> Self {
        Self::new(grid, Reach::POINT)
    }

    pub fn bordered(self, border: Border) -> Self {
        Self {
            border: Some([border; 2]),
            ..self
        }
    }

    pub fn edges(&self) -> [Edge; 2] {
        self.border
            .map_or([Edge::Inside; 2], |border| border.map(Border::edge))
    }

    pub(super) fn source(&self) -> Source {
        Source {
            tiling: self.grid.tiling,
            footprint: self.footprint,
            edges: self.edges(),
        }
    }

    pub(super) fn fill(&self) -> f32 {
        self.border
            .and_then(|border| border[X].fill().or(border[Y].fill()))
            .unwrap_or(0.0)
    }
}

/// One piece of the output and one slice of the sum.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub piece: Rect,
    pub slice: Rect,
}

/// A shader that shares each slice among `count` layers of workgroups, and the one that adds them.
#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub count: usize,
    pub adder: Shader,
}

/// Computes `scale * (the shader's result, summed over all slices) + factor * base`.
pub(crate) struct Pass<'a> {
    pub shader: Shader,
    pub inputs: &'a [Input<'a>],
    /// Sets the body's own uniforms for a step.
    pub uniforms: &'a dyn Fn(&Step, &Uniforms<'_>),
    /// The size of the sum, and of the largest slice that the shader can take.
    pub sum: [usize; 2],
    pub max_slice: [usize; 2],
    /// About how many multiply-adds one number takes for one term.
    pub cost: u64,
    pub scale: f32,
    /// An input with the output's lanes, read quad for quad, and its factor.
    pub base: Option<(Input<'a>, f32)>,
    pub parts: Option<Parts>,
    /// The part of the output to compute, if not all. It starts at the edge of a quad, and a
    /// quad that it ends within is overwritten whole.
    pub region: Option<Rect>,
    /// Which of the body's outputs the first grid is.
    pub first_output: usize,
}

impl<'a> Pass<'a> {
    pub fn new(shader: Shader, inputs: &'a [Input<'a>]) -> Self {
        Self {
            shader,
            inputs,
            uniforms: &|_, _| {},
            sum: [1, 1],
            max_slice: [1, 1],
            cost: 16,
            scale: 1.0,
            base: None,
            parts: None,
            region: None,
            first_output: 0,
        }
    }
}
