//! The pass that multiplies two matrices, and the choice of its shader by shape.

use crate::context::Context;
use crate::error::Result;
use crate::exec::{Input, Parts, Pass, Shader};
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};
use crate::tuning;

static PORTABLE: BuiltIn = BuiltIn {
    name: "matmul",
    form: Form::Bundle,
    inputs: &["a", "b"],
    files: &[glsl!("ops/matmul.glsl")],
};
static SLABS: BuiltIn = BuiltIn {
    name: "matmul",
    form: Form::Workgroup,
    inputs: &["a", "b"],
    files: &[glsl!("compute/matmul.comp")],
};
static MATVEC: BuiltIn = BuiltIn {
    name: "matvec",
    form: Form::Workgroup,
    inputs: &["a", "b"],
    files: &[glsl!("compute/matvec.comp")],
};
static SUM_PARTS: BuiltIn = BuiltIn {
    name: "sum of parts",
    form: Form::Workgroup,
    inputs: &["parts"],
    files: &[glsl!("compute/sum_parts.comp")],
};

/// How many large workgroups a big card runs at once. GL cannot be asked.
const WAVE: usize = 264;
/// A part of a split sum is no shallower than this.
const MIN_SPAN: usize = 256;

/// Writes `alpha * a * b`, plus a multiple of `base`.
pub(super) fn run(
    a: &Grid,
    b: &Grid,
    dst: &Grid,
    alpha: f32,
    base: Option<(Input<'_>, f32)>,
) -> Result<()> {
    let (context, depth) = (&dst.context, a.shape().cols);
    let max_depth = match (
        context.caps().quirks.needs_short_passes,
        context.uses_compute(),
    ) {
        // Shader Model 3 cards end a loop after 255 turns.
        _ if context.caps().profile.is_legacy() => 512,
        // llvmpipe ends them after 65,535 in all, whether or not it has unrolled the inner ones.
        (true, _) => 2048,
        (false, false) => 4096,
        (false, true) => 1 << 16,
    };
    let (shader, parts) = if context.uses_compute() {
        workgroups(
            context,
            dst.shape(),
            depth.min(max_depth).min(b.tiling.tile[Y]),
        )
    } else {
        let shader = Shader::bundles(
            &PORTABLE,
            [
                1,
                if dst.shape().rows > 2 {
                    context.bundle_quads()
                } else {
                    1
                },
            ],
        );
        (
            shader.define([
                ("MAX_DEPTH", max_depth),
                ("RAGGED", (depth % 4 != 0).into()),
            ]),
            None,
        )
    };
    let count = parts.as_ref().map_or(1, |parts| parts.count);
    let inputs = [
        Input::new(a, [Reach::sum(X), Reach::along(Y)]),
        Input::new(b, [Reach::along(X), Reach::sum(X)]),
    ];
    Pass {
        sum: [depth, 1],
        max_slice: [max_depth, 1],
        cost: 1,
        scale: alpha,
        base,
        parts,
        uniforms: &|step, uniforms| {
            let depth = step.slice[X].len();
            uniforms.ints("depth", [depth as i64]);
            uniforms.ints("span", [depth.div_ceil(count).next_multiple_of(16) as i64]);
        },
        ..Pass::new(shader, &inputs)
    }
    .run(dst)
}

fn workgroups(
    context: &Context,
    Shape { rows, cols }: Shape,
    depth: usize,
) -> (Shader, Option<Parts>) {
    let shader = if cols <= 4 {
        Shader::workgroups(&MATVEC, 128, [1, 16]).define([
            ("THREADS_Y", 4),
            ("ROWS", 4),
            ("UNROLL_ALL", 1),
        ])
    } else {
        let tiles = |side: usize| rows.div_ceil(side).saturating_mul(cols.div_ceil(side));
        // Large tiles do more with each read, but a last wave that is half empty costs more.
        let full_waves =
            tiles(128) as u64 * 5 >= (tiles(128) as u64).next_multiple_of(WAVE as u64) * 4;
        let [tile_m, tile_n, tile_k, block_rows, block_cols] = context.sizes(match tiles(64) {
            _ if full_waves && depth >= 128 => &tuning::MATMUL_LARGE,
            200.. => &tuning::MATMUL_MEDIUM,
            _ => &tuning::MATMUL_SMALL,
        });
        Shader::workgroups(
            &SLABS,
            tile_m * tile_n / (block_rows * block_cols),
            [tile_n / 4, tile_m],
        )
        .define([
            ("TILE_M", tile_m),
            ("TILE_N", tile_n),
            ("TILE_K", tile_k),
            ("ROWS", block_rows),
            ("QUADS", block_cols / 4),
            ("WARP_X", 8),
            // Unrolling the largest blocks any further costs registers.
            ("UNROLL_ALL", (block_rows * block_cols < 128).into()),
        ])
    };

    // With too few workgroups to fill the card, each takes only a part of the depth.
    let groups = rows
        .div_ceil(shader.covers[Y])
        .saturating_mul(cols.div_ceil(4 * shader.covers[X]));
    let wanted = if groups < WAVE / 2 && depth >= 4 * MIN_SPAN {
        (2 * WAVE / groups).min(depth / MIN_SPAN)
    } else {
        1
    };
    let count = wanted.min(context.caps().limits.texture_size / rows);
    let parts = (count > 1).then(|| {
        let threads = context.caps().limits.invocations.min(256) / 128 * 128;
        let ([across, down], sharers) = if count > 16 {
            ([4, 2], threads / 8)
        } else {
            ([8, threads / 8], 1)
        };
        let adder = Shader::workgroups(&SUM_PARTS, threads, [across, down]);
        Parts {
            count,
            adder: adder.define([
                ("TILE_X", across),
                ("TILE_Y", down),
                ("SHARERS", sharers),
                ("UNROLL_ALL", 1),
            ]),
        }
    });
    (shader.define([("SPLIT", parts.is_some().into())]), parts)
}
