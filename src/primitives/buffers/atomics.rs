//! Histogram and scatter, in which each invocation adds to its cell directly.

use super::words::{Addresses, Words, piece_shader};
use super::{REHEARSAL, buffer_body, rehearsal_input};
use crate::context::Context;
use crate::error::Result;
use crate::exec::Dispatch;
use crate::geom::{Along, Shape, X, Y};
use crate::grid::Grid;
use crate::passes::fold::Fold;
use crate::passes::reshape::reshaped;
use crate::primitives::digits;
use crate::primitives::histogram::Bins;
use crate::primitives::reduce::{Terms, reduce};
use crate::shader::BuiltIn;

static HISTOGRAM: BuiltIn = buffer_body!(
    "histogram",
    ["src"],
    [
        "primitives/bins.glsl",
        "buffers/pieces.glsl",
        "buffers/histogram.comp"
    ]
);
static SCATTER: BuiltIn = buffer_body!(
    "scatter",
    ["src", "keys"],
    ["buffers/pieces.glsl", "buffers/scatter.comp"]
);

/// The most bins that a workgroup counts by itself. More would leave room for fewer workgroups.
const SHARED_BINS: usize = 1024;
/// The quads that an invocation counts. With so many, a workgroup's last step is a small part of it.
const RUN: usize = 32;

/// A scatter copies its cells while each copy would still get about this many values, and all the
/// copies would still fit in a GPU's cache.
const VALUES_TO_A_CELL: u64 = 32;
const MOST_COPIED_CELLS: u64 = 1 << 18;

/// Whether buffers have atomics for floats. Without them, a loop of compare-and-swap could take as
/// many turns as there are invocations that want the same cell.
pub(in crate::primitives) fn adds_floats(context: &Context) -> bool {
    let caps = context.caps();
    !caps.dialect.es && caps.identity.has("GL_NV_shader_atomic_float")
}

pub(in crate::primitives) fn histogram(plane: &Grid, bins: Bins) -> Result<Grid> {
    let context = &plane.context;
    let digits = digits::count(context, plane.shape().area() + 1);
    context.rehearse("histogram", digits, || {
        let (values, grid) = rehearsal_input(context)?;
        // Few enough bins for shared memory, and too many. Each whole number starts one.
        for count in [256, 256 * 8] {
            let bins = Bins {
                low: -128.0,
                high: 128.0,
                count,
            };
            let mut wanted = vec![0; count];
            for value in &values {
                wanted[(value - bins.low) as usize * (count / 256)] += 1;
            }
            let counts = count_bins(&grid, bins, digits)?;
            if digits::read(&counts, counts.rect(), digits)? != wanted {
                return Ok(false);
            }
        }
        Ok(true)
    })?;
    count_bins(plane, bins, digits)
}

fn count_bins(plane: &Grid, bins: Bins, digits: usize) -> Result<Grid> {
    let context = &plane.context;
    let counts = Words::zeros(context, bins.count as u64)?;
    let (shader, row_bits) = piece_shader(&HISTOGRAM, plane.shape().rows, RUN);
    let covers = shader.covers;
    let shader = shader.define([("RUN", RUN), ("SHARED_BINS", SHARED_BINS)]);

    let buffers = [&*counts.buffer];
    Dispatch::new(context, shader, &buffers).reading(&[plane], |piece, uniforms| {
        // A workgroup that has fewer values than bins would spend its time on empty ones.
        let values = piece[X].len().min(4 * covers[X]) * covers[Y];
        let own_bins = if bins.count <= SHARED_BINS.min(values) {
            bins.count
        } else {
            0
        };
        uniforms.ints("own_bins", [own_bins as i64]);
        uniforms.ints("row_bits", [row_bits]);
        bins.set(uniforms);
    })?;
    counts.numbers(bins.shape(), Addresses::in_row_order(bins.shape()), digits)
}

pub(in crate::primitives) fn sums(keys: &Grid, values: &Grid, shape: Shape) -> Result<Grid> {
    let context = &keys.context;
    let digits = keys.channels();
    context.rehearse("scatter", digits, || {
        const CELLS: usize = 41;
        let (values, grid) = rehearsal_input(context)?;
        let cells = (0..REHEARSAL.area()).map(|number| number % CELLS as u64);
        let keys = digits::upload_with(context, REHEARSAL, cells, digits)?;
        let sums = add_up(&keys, &grid, Shape::new(1, CELLS))?;
        // Small whole numbers add up exactly, in any order.
        let wanted = (0..CELLS).map(|cell| values[cell..].iter().step_by(CELLS).sum::<f32>());
        Ok(sums.read_floats(sums.rect())? == Vec::from_iter(wanted))
    })?;
    add_up(keys, values, shape)
}

fn add_up(keys: &Grid, values: &Grid, shape: Shape) -> Result<Grid> {
    let context = &keys.context;
    let cells = shape.area();
    let copies = (values.shape().area() / VALUES_TO_A_CELL).min(MOST_COPIED_CELLS) / cells;
    let copies = copies.max(1);
    let sums = Words::zeros(context, copies * cells)?;
    let (shader, row_bits) = piece_shader(&SCATTER, values.shape().rows, 1);
    let shader = shader.define([("DIGITS", keys.channels()), ("FLOAT_ATOMICS", 1)]);
    let buffers = [&*sums.buffer];
    Dispatch::new(context, shader, &buffers).reading(&[values, keys], |_, uniforms| {
        uniforms.ints("row_bits", [row_bits]);
        uniforms.ints("radix", [digits::radix(context) as i64]);
        uniforms.ints("copies", [copies as i64, cells as i64]);
    })?;
    if copies == 1 {
        return sums.floats(shape, Addresses::in_row_order(shape));
    }

    // With a row for each cell, its copies are a line to add up.
    let addresses = Addresses {
        first: 0,
        strides: [cells, 1],
    };
    let table = sums.floats(Shape::new(cells as usize, copies as usize), addresses)?;
    let totals = reduce(Fold::Sum, Terms::of(&table), Along::Rows, 1.0)?;
    reshaped(&totals, shape)
}
