//! Chooses the *depth*: how many steps one pass takes.
//!
//! A deeper pass shares its launch and its traffic among more steps, but more of each patch is halo,
//! which is computed for nothing. So this estimates the time of a step at each depth, and that of a
//! plain step, and takes the least. Time is counted in instructions for one element, on a large card.
//!
//! Take the heat kernel on a large array: a float in, a float out, and 8 instructions with its exchange.
//! A plain step waits for memory, and so takes 2 * 40 = 80 for each element. At depth 8, a patch of
//! 128 x 64 has a core of 112 x 48, and so 1.52 cells to an element. Each is loaded and stepped eight
//! times, and the element is stored: (1.52 * (40 + 8 * 8) + 40) / 8 = 25 for each step.

use super::patch::Patch;
use super::turn_budget;
use crate::context::Context;
use crate::geom::{Shape, X, Y};
use crate::kernel::recipe::Recipe;
use crate::layout::QUAD_MULTIPLE;

/// To move a float to or from memory. An H100 carries out 30 instructions in a picosecond, and moves
/// 3 bytes.
const FLOAT: f64 = 40.0;

/// To launch a pass and wait for the one before it: 5 microseconds.
const LAUNCH: f64 = 1.5e8;

/// To hand one channel of a cell to the neighbours, on average.
const EXCHANGE: f64 = 2.0;

/// A card works on about this many patches at once, and so takes no less time for fewer.
const PATCHES_AT_ONCE: f64 = 132.0;

/// A fused pass must promise this share of the plain time or less. The estimates are rough, and it
/// costs a compilation.
const WORTHWHILE: f64 = 0.9;

/// With no halo to hold it back, this bounds the time of a pass, and of a wait for a cancellation.
const MAX_DEPTH: u64 = 64;

/// The best depth for `steps` steps on an array of `shape`. None if plain passes are faster.
pub(super) fn best(
    context: &Context,
    recipe: &Recipe,
    patch: &Patch,
    shape: Shape,
    steps: u64,
) -> Option<u64> {
    // On llvmpipe a fused step of heat takes seven times as long as a plain one.
    if context.caps().quirks.slow_barriers && !context.always_fuses().get() {
        return None;
    }
    let passes = patch.link.definition.programs(context).passes().len() as f64;
    let stored: usize = recipe.result_channels.iter().sum();
    let storing = shape.area() as f64 * stored as f64 * FLOAT;

    let mut best = None;
    let mut least = if context.always_fuses().get() {
        f64::INFINITY
    } else {
        WORTHWHILE * plain_step(context, recipe, patch, shape)
    };
    for depth in 1..=steps.min(MAX_DEPTH) {
        if !fits(context, patch, depth) {
            break;
        }
        let pass = passes * fused_pass(patch, shape, depth) + storing;
        let step = pass / depth as f64;
        if step < least {
            least = step;
            best = Some(depth);
        }
    }
    best
}

fn fits(context: &Context, patch: &Patch, depth: u64) -> bool {
    let has_core = !patch.core(depth as usize).contains(&0);

    // What one quad reads is gathered in whole quads, and 16-bit data takes two texels for each.
    let halo = patch.halo(depth as usize);
    let gathered = 2 * halo[X].max(halo[Y]) + 3 * QUAD_MULTIPLE;
    let fits_a_texture = 2 * gathered <= context.caps().limits.texture_size;

    let cells = patch.shape.cell_count() as u64;
    // The loop over the steps takes a turn for each, too.
    let of_a_step = patch.needs.turns.saturating_mul(cells).saturating_add(1);
    has_core && fits_a_texture && of_a_step.saturating_mul(depth) <= turn_budget(context)
}

/// The time of one pass, but for what it stores.
fn fused_pass(patch: &Patch, shape: Shape, depth: u64) -> f64 {
    let needs = &patch.needs;
    let core = patch.core(depth as usize);
    let patches = shape.cols.div_ceil(core[X]) as f64 * shape.rows.div_ceil(core[Y]) as f64;
    let cells = (patch.shape.threads() * patch.shape.cell_count()) as f64;

    let exchanged: usize = needs.windows.iter().map(|(_, channels)| channels).sum();
    let of_a_step = needs.instructions as f64 + exchanged as f64 * EXCHANGE;
    let of_a_cell = needs.loaded as f64 * FLOAT + depth as f64 * of_a_step;
    LAUNCH + patches.max(PATCHES_AT_ONCE) * cells * of_a_cell
}

/// The time of a step in plain passes, whose arithmetic runs while they wait for memory.
fn plain_step(context: &Context, recipe: &Recipe, patch: &Patch, shape: Shape) -> f64 {
    let mut launches = 0;
    let mut floats = 0;
    for link in recipe.pasted_links(context) {
        let passes = link.definition.programs(context).passes().len();
        let near = link.uses().filter(|(_, how)| how.radius().is_some());
        let read: usize = near.map(|(_, how)| how.channels).sum();
        let written: usize = link.body().outputs.iter().sum();
        launches += passes;
        floats += passes * read + written;
    }
    let of_an_element = (floats as f64 * FLOAT).max(patch.needs.instructions as f64);
    launches as f64 * LAUNCH + shape.area() as f64 * of_an_element
}
