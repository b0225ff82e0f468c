//! Weighted sums of neighbours: the passes behind blur and correlation.

use std::collections::BTreeMap;

use crate::border::{Border, Edge};
use crate::context::Context;
use crate::error::Result;
use crate::exec::{Input, Pass, Shader};
use crate::geom::{X, Y};
use crate::grid::Grid;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};
use crate::tuning;

static SPARSE: BuiltIn = BuiltIn {
    name: "correlate",
    form: Form::Quad,
    inputs: &["src"],
    files: &[glsl!("ops/correlate.glsl")],
};
static LINE_BUNDLES: BuiltIn = BuiltIn {
    name: "line filter",
    form: Form::Bundle,
    inputs: &["src"],
    files: &[glsl!("ops/filter_bundle.glsl")],
};
static LINE_WORKGROUPS: BuiltIn = BuiltIn {
    name: "line filter",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[glsl!("compute/filter_line.comp")],
};

/// The most taps in one pass of a line filter: what its `weights` holds.
const LINE_TAPS: usize = 256;
/// The uniform vectors that a pass needs for itself.
const RESERVED_VECTORS: usize = 8;
/// A filter no longer than this is not worth folding.
const SHORT: i64 = 32;

/// Weights at `[x, y]` offsets, in reading order. None is zero, which would still spread a NaN.
#[derive(Clone, Debug)]
pub(crate) struct Taps(Vec<([i64; 2], f32)>);

impl Taps {
    /// The taps for an array of `size`. Those that read the same element from every position are
    /// added together, in f64. That bounds the cost by the array, and keeps long sums accurate.
    pub fn new(taps: impl Iterator<Item = ([i64; 2], f64)>, size: [usize; 2], edge: Edge) -> Self {
        let fold = |offset: i64, n: i64| match edge.period(n) {
            _ if offset.abs() <= SHORT.max(n) => offset,
            Some(period) => (offset + period / 2).rem_euclid(period) - period / 2,
            None => offset.clamp(-n, n),
        };
        let mut sums = BTreeMap::new();
        for (offset, weight) in taps {
            *sums
                .entry([Y, X].map(|axis| fold(offset[axis], size[axis] as i64)))
                .or_insert(0.0) += weight;
        }
        let taps = sums
            .into_iter()
            .map(|([y, x], weight)| ([x, y], weight as f32));
        Self(
            taps.filter(|(_, weight)| weight.abs() >= f32::MIN_POSITIVE)
                .collect(),
        )
    }

    /// As [`new`](Self::new), for taps along one axis.
    pub fn along(
        axis: usize,
        taps: impl Iterator<Item = (i64, f64)>,
        size: [usize; 2],
        edge: Edge,
    ) -> Self {
        Self::new(
            taps.map(|(offset, weight)| {
                ([X, Y].map(|a| if a == axis { offset } else { 0 }), weight)
            }),
            size,
            edge,
        )
    }

    /// The least and the greatest offset along an axis.
    fn bounds(&self, axis: usize) -> [i64; 2] {
        let offsets = self.0.iter().map(|(offset, _)| offset[axis]);
        [
            offsets.clone().min().unwrap_or(0),
            offsets.max().unwrap_or(0),
        ]
    }

    pub fn reach(&self, axis: usize) -> usize {
        let [low, high] = self.bounds(axis);
        high.max(-low) as usize
    }

    pub fn is_identity(&self) -> bool {
        self.0 == [([0, 0], 1.0)]
    }

    /// The weights, if they lie in an unbroken run along `axis` and through the centre's line.
    pub fn line(&self, axis: usize) -> Option<Vec<f32>> {
        let [low, high] = self.bounds(axis);
        let unbroken = self.bounds(1 - axis) == [0, 0] && high - low + 1 == self.0.len() as i64;
        unbroken.then(|| self.0.iter().map(|&(_, weight)| weight).collect())
    }

    pub fn run(&self, src: &Grid, dst: &Grid, border: Border) -> Result<()> {
        let first = [X, Y].map(|axis| self.bounds(axis)[0]);
        let sum = [X, Y].map(|axis| (self.bounds(axis)[1] - first[axis] + 1) as usize);
        let footprint = [X, Y].map(|axis| {
            let reach = Reach::along(axis).around(first[axis], first[axis]);
            if sum[axis] > 1 {
                reach.plus_sum(axis)
            } else {
                reach
            }
        });
        let inputs = [Input::new(src, footprint).bordered(border)];
        let axis = usize::from(sum[Y] > 1);
        let per_quad = src.tiling.align(axis);
        let line = line_shader(&src.context, axis, per_quad).zip(self.line(axis));
        let Some((shader, mut weights)) = line else {
            return self.run_sparse(&inputs, first, sum, dst);
        };

        weights.resize(weights.len().next_multiple_of(4), 0.0);
        // Every slice is a multiple of four taps long, so they all start at the same phase.
        let shader = shader.define([
            ("AXIS", axis),
            ("PHASE", first[axis].rem_euclid(per_quad as i64) as usize),
        ]);
        Pass {
            sum,
            max_slice: [LINE_TAPS; 2],
            cost: 2,
            uniforms: &|step, uniforms| {
                let slice = step.slice[axis];
                uniforms.ints("first", [first[axis] + slice.start as i64]);
                uniforms.ints("taps", [slice.len() as i64]);
                uniforms.floats(
                    "weights",
                    4,
                    &weights[slice.start..slice.end.next_multiple_of(4)],
                );
            },
            ..Pass::new(shader, &inputs)
        }
        .run(dst)
    }

    fn run_sparse(
        &self,
        inputs: &[Input<'_>],
        first: [i64; 2],
        sum: [usize; 2],
        dst: &Grid,
    ) -> Result<()> {
        let context = &dst.context;
        let room = context
            .caps()
            .limits
            .uniform_vectors
            .saturating_sub(RESERVED_VECTORS)
            .clamp(4, 120);
        let across = self.bounds(X) != [0, 0];
        let shader = Shader::portable(context, &SPARSE)
            .define([("MAX_TAPS", room), ("ACROSS", across.into())]);
        let few = self.0.len() <= room;
        Pass {
            sum,
            max_slice: if few {
                sum
            } else {
                [room, (room / sum[X]).max(1)]
            },
            cost: if few {
                (4 * self.0.len() as u64).div_ceil(sum[X] as u64 * sum[Y] as u64)
            } else {
                4
            },
            uniforms: &|step, uniforms| {
                let index = |x: usize, y: usize| {
                    self.0.partition_point(|(at, _)| {
                        (at[Y], at[X]) < (first[Y] + y as i64, first[X] + x as i64)
                    })
                };
                let [columns, rows] = step.slice.0;
                let taps = rows
                    .range()
                    .flat_map(|y| &self.0[index(columns.start, y)..index(columns.end, y)]);
                let numbers: Vec<f32> = taps
                    .flat_map(|&([x, y], weight)| [x as f32, y as f32, weight])
                    .collect();
                uniforms.ints("count", [numbers.len() as i64 / 3]);
                uniforms.floats("taps", 3, &numbers);
            },
            ..Pass::new(shader, inputs)
        }
        .run(dst)
    }
}

/// A shader that shares each read among several outputs of a line, if the context can run one.
fn line_shader(context: &Context, axis: usize, per_quad: usize) -> Option<Shader> {
    let oriented = |along: usize, lines: usize| {
        if axis == X {
            [along, lines]
        } else {
            [lines, along]
        }
    };
    if !context.uses_compute() {
        let quads = context.bundle_quads();
        return (quads > 1).then(|| Shader::bundles(&LINE_BUNDLES, oriented(quads, 1)));
    }
    const THREADS: usize = 128;
    let [lines, run] = context.sizes(match (axis, per_quad) {
        (Y, _) => &tuning::FILTER_DOWN,
        (_, 1) => &tuning::FILTER_WIDE,
        _ => &tuning::FILTER_NARROW,
    });
    let step = run.min(8) / per_quad;
    let shader = Shader::workgroups(
        &LINE_WORKGROUPS,
        THREADS,
        oriented(THREADS / lines * run, lines),
    );
    Some(shader.define([
        ("LINES", lines),
        ("RUN", run),
        ("STEP", step),
        ("UNROLL_ALL", 1),
    ]))
}
