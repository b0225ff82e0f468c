//! The pass that multiplies two matrices, and the choice of its shader by shape.

use super::exams;
use crate::context::Context;
use crate::error::Result;
use crate::exec::{Few, Input, Parts, Pass, Shader};
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::layout::Encoding;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};
use crate::tuning;

static PORTABLE: BuiltIn = BuiltIn {
    name: "matmul",
    form: Form::Bundle,
    inputs: &["a", "b"],
    files: &[glsl!("ops/matmul.glsl")],
    numbers: &[glsl!("numbers/matmul.glsl")],
    exam: exams::product,
};
static SLABS: BuiltIn = BuiltIn {
    name: "matmul",
    form: Form::Workgroup,
    inputs: &["a", "b"],
    files: &[glsl!("compute/matmul.comp")],
    numbers: &[],
    exam: exams::product,
};
static MATVEC: BuiltIn = BuiltIn {
    name: "matvec",
    form: Form::Workgroup,
    inputs: &["a", "b"],
    files: &[glsl!("compute/matvec.comp")],
    numbers: &[],
    exam: exams::product_with_vector,
};
static SUM_PARTS: BuiltIn = BuiltIn {
    name: "sum of parts",
    form: Form::Workgroup,
    inputs: &["parts"],
    files: &[glsl!("compute/sum_parts.comp")],
    numbers: &[],
    exam: exams::sum_of_parts,
};

/// How many large workgroups a big card runs at once. GL cannot be asked.
const WAVE: usize = 264;
/// A part of a split sum is no shallower than this.
const MIN_SPAN: usize = 256;

/// The slices whose parts are added up together. That many share the cost of adding, and their
/// stack still fits in a cache.
const MAX_STACKED_SLICES: usize = 4;

/// The ways to multiply, from the fastest to the smallest.
#[derive(Clone, Copy)]
enum Way {
    Workgroups,
    /// A fragment computes a quad of each of this many rows.
    Rows(usize),
    Numbers,
}

impl Way {
    /// Those worth trying for this output.
    fn all(dst: &Grid) -> Few<Self> {
        let context = &dst.context;
        let mut ways = Few::new();
        if context.uses_compute() {
            ways.push(Self::Workgroups);
        }
        // Where a texel holds one number, a fragment would drop three of the four that it computed.
        if dst.layout().encoding != Encoding::F32Bytes {
            // A bundle of a product with a row or two would be mostly overhang.
            let most = if dst.shape().rows > 2 {
                context.bundle_quads()
            } else {
                1
            };
            ways.extend(
                [8, 4, 1]
                    .into_iter()
                    .filter(|&rows| rows <= most)
                    .map(Self::Rows),
            );
        }
        ways.push(Self::Numbers);
        ways
    }

    /// The most terms that one pass adds.
    fn max_depth(self, context: &Context) -> usize {
        let caps = context.caps();
        match self {
            // Shader Model 3 cards end a loop after 255 turns. A turn adds one term, or four.
            Self::Numbers => 252,
            _ if caps.profile.is_legacy() => 512,
            // llvmpipe ends them after 65,535 in all, whether or not it has unrolled the inner ones.
            _ if caps.quirks.needs_short_passes => 2048,
            Self::Rows(_) => 4096,
            Self::Workgroups => 1 << 16,
        }
    }
}

/// Writes `alpha * a * b`, plus a multiple of `base`.
pub(super) fn run(
    a: &Grid,
    b: &Grid,
    dst: &Grid,
    alpha: f32,
    base: Option<(Input<'_>, f32)>,
) -> Result<()> {
    let context = &dst.context;
    context.first_that_runs(Way::all(dst), |way| match way {
        Way::Workgroups => multiply(way, [a, b], dst, alpha, base),
        _ => context.without_compute(|| multiply(way, [a, b], dst, alpha, base)),
    })
}

fn multiply(
    way: Way,
    [a, b]: [&Grid; 2],
    dst: &Grid,
    alpha: f32,
    base: Option<(Input<'_>, f32)>,
) -> Result<()> {
    let context = &dst.context;
    let depth = a.shape().cols;
    let max_depth = way.max_depth(context);
    let (shader, parts) = match way {
        Way::Workgroups => {
            let slice = depth.min(max_depth).min(b.tiling.tile[Y]);
            workgroups(context, dst.shape(), slice, depth.div_ceil(slice))
        }
        Way::Rows(rows) => {
            let ragged = !depth.is_multiple_of(4);
            let defines = [("MAX_DEPTH", max_depth), ("RAGGED", ragged.into())];
            (Shader::bundles(&PORTABLE, [1, rows]).define(defines), None)
        }
        Way::Numbers => (
            Shader::numbers(&PORTABLE).define([("MAX_DEPTH", max_depth)]),
            None,
        ),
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

/// The shader for a product whose sum is cut into so many `slices` of this `depth`.
fn workgroups(
    context: &Context,
    output: Shape,
    depth: usize,
    slices: usize,
) -> (Shader, Option<Parts>) {
    // An output that is one quad wide would leave nearly all of a tile idle.
    let shader = if output.cols <= 4 {
        let defines = [("THREADS_Y", 4), ("ROWS", 4), ("UNROLL_ALL", 1)];
        Shader::workgroups(&MATVEC, 128, [1, 16]).define(defines)
    } else {
        by_tiles(context, output, depth)
    };
    let parts = parts(context, output, shader.covers, depth, slices);
    (shader.define([("SPLIT", parts.is_some().into())]), parts)
}

/// The shader in which a workgroup computes a tile of the output, and each invocation a block of that.
fn by_tiles(context: &Context, Shape { rows, cols }: Shape, depth: usize) -> Shader {
    let tiles = |side: usize| rows.div_ceil(side).saturating_mul(cols.div_ceil(side));
    // Large tiles do more with each read, but a last wave that is half empty costs more. So they must
    // fill four fifths of their waves.
    let large_tiles = tiles(128) as u64;
    let full_waves = large_tiles * 5 >= large_tiles.next_multiple_of(WAVE as u64) * 4;
    let setting = match tiles(64) {
        _ if full_waves && depth >= 128 => &tuning::MATMUL_LARGE,
        200.. => &tuning::MATMUL_MEDIUM,
        _ => &tuning::MATMUL_SMALL,
    };
    let [tile_m, tile_n, tile_k, block_rows, block_cols] = context.sizes(setting);
    let threads = tile_m * tile_n / (block_rows * block_cols);
    Shader::workgroups(&SLABS, threads, [tile_n / 4, tile_m]).define([
        ("TILE_M", tile_m),
        ("TILE_N", tile_n),
        ("TILE_K", tile_k),
        ("ROWS", block_rows),
        ("QUADS", block_cols / 4),
        ("WARP_X", 8),
        // Unrolling the largest blocks any further costs registers.
        ("UNROLL_ALL", (block_rows * block_cols < 128).into()),
    ])
}

/// With too few workgroups to fill the card, each takes only a part of the depth. None, if there are
/// enough. One workgroup `covers` so many quads.
fn parts(
    context: &Context,
    Shape { rows, cols }: Shape,
    covers: [usize; 2],
    depth: usize,
    slices: usize,
) -> Option<Parts> {
    let groups_across = cols.div_ceil(4 * covers[X]);
    let groups = rows.div_ceil(covers[Y]).saturating_mul(groups_across);
    if groups >= WAVE / 2 || depth < 4 * MIN_SPAN {
        return None;
    }
    // Enough for two waves, if the depth allows.
    let wanted = (2 * WAVE / groups).min(depth / MIN_SPAN);
    // The parts' results lie below one another in one texture.
    let room = context.caps().limits.texture_size / rows;
    let count = wanted.min(room);
    if count <= 1 {
        return None;
    }
    let slices = slices.min(room / count).min(MAX_STACKED_SLICES);
    Some(Parts {
        count,
        slices,
        adder: adder(context, count * slices),
    })
}

/// The shader that adds up a stack of so many parts.
fn adder(context: &Context, stacked: usize) -> Shader {
    // Either 256, or the 128 that ES 3.1 promises.
    let threads = context.caps().limits.invocations.min(256) / 128 * 128;
    // In a tall stack, several invocations share the parts of each quad.
    let ([across, down], sharers) = if stacked > 16 {
        ([4, 2], threads / 8)
    } else {
        ([8, threads / 8], 1)
    };
    Shader::workgroups(&SUM_PARTS, threads, [across, down]).define([
        ("TILE_X", across),
        ("TILE_Y", down),
        ("SHARERS", sharers),
        ("UNROLL_ALL", 1),
    ])
}
