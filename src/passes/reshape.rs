//! Lays an array's elements, in row order, into rows of another length.
//!
//! A footprint cannot say "the next so many elements", since they turn the corner at the end of each
//! row. So the output is cut here into *bands*, each of which reads one rectangle of the input.

use crate::border::Border;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::{Input, Pass, Shader, Step, Uniforms};
use crate::geom::{Rect, Shape, Span, X, Y};
use crate::grid::Grid;
use crate::plan::Reach;
use crate::shader::{BuiltIn, built_in};

static POUR: BuiltIn = built_in!("reshape", ["src"], ["ops/pour.glsl"], exam);

/// The most elements from a band's first to its last. `place_of` in the shader is exact up to twice
/// this.
const LONGEST_RUN: u64 = 1 << 20;

/// A copy of `src` in floats, with as many of its elements as `shape` holds. Any more are undefined.
pub(crate) fn reshaped(src: &Grid, shape: Shape) -> Result<Grid> {
    let dst = src.floats_like(shape)?;
    pour(src, &dst)?;
    Ok(dst)
}

/// Gives each element of `dst` the one of `src` that is as far along in row order. It stops where
/// either ends.
pub(crate) fn pour(src: &Grid, dst: &Grid) -> Result<()> {
    let len = src.shape().area().min(dst.shape().area());
    let width = dst.shape().cols as u64;
    let rows = len.div_ceil(width) as usize;
    if src.shape().cols == dst.shape().cols {
        return dst.copy_from(Rect::whole([dst.shape().cols, rows]), src, [0, 0]);
    }

    for columns in dst.rect()[X].cut_at_multiples(widest_band(src)) {
        let mut row = 0;
        loop {
            let first = row as u64 * width + columns.start as u64;
            if first >= len {
                break;
            }
            // As many rows as read one tile. One that reads across a seam is a band by itself.
            let spare = run_in_tile(src, first).saturating_sub(columns.len() as u64);
            let height = (1 + (spare / width) as usize).min(rows - row);
            let band = Rect([columns, Span::new(row, row + height)]);
            pour_band(src, first, dst, band)?;
            row += height;
        }
    }
    Ok(())
}

/// The most columns in a band. What one of its rows reads across a seam must fit in a texture.
fn widest_band(src: &Grid) -> usize {
    let tiling = src.tiling;
    let in_half_a_tile = if tiling.is_tiled(X) {
        tiling.tile[X] / 2
    } else {
        tiling.tile[Y] / 2 * tiling.size[X]
    };
    // A power of two splits no quad, and most often no tile of the output either.
    1 << (in_half_a_tile as u64).min(LONGEST_RUN).ilog2()
}

/// How many elements, from number `first` on, lie in the same tile.
fn run_in_tile(src: &Grid, first: u64) -> u64 {
    let [width, _] = src.tiling.size.map(|len| len as u64);
    let tile = src.tiling.tile.map(|len| len as u64);
    let run = if src.tiling.is_tiled(X) {
        let column = first % width;
        (column + 1).next_multiple_of(tile[X]).min(width) - column
    } else {
        (first + 1).next_multiple_of(tile[Y] * width) - first
    };
    run.min(LONGEST_RUN)
}

/// Fills one band of `dst`, whose first element is number `first`.
fn pour_band(src: &Grid, first: u64, dst: &Grid, band: Rect) -> Result<()> {
    let Shape { rows, cols } = src.shape();
    let stride = dst.shape().cols;
    let run = (band[Y].len() - 1) * stride + band[X].len();
    let column = (first % cols as u64) as usize;
    let row = (first / cols as u64) as usize;

    let stays_in_its_row = column + run <= cols || row + 1 == rows;
    let (read, start, row_len) = if stays_in_its_row {
        let run = run.min(cols - column);
        (Rect::at([column, row], [run, 1]), 0, LONGEST_RUN as usize)
    } else if src.tiling.is_tiled(X) {
        return turn_the_corner(src, [column, row], dst, band);
    } else {
        let height = (column + run).div_ceil(cols).min(rows - row);
        (Rect::at([0, row], [cols, height]), column, cols)
    };

    let inputs = [Input::new(src, Reach::within(read))];
    let set_uniforms = |step: &Step, uniforms: &Uniforms<'_>| {
        let [right, down] = [X, Y].map(|axis| step.piece[axis].start - band[axis].start);
        uniforms.ints("start", [(start + down * stride + right) as i64]);
        uniforms.ints("widths", [stride as i64, row_len as i64]);
    };
    Pass {
        uniforms: &set_uniforms,
        region: Some(band),
        ..Pass::new(Shader::portable(&src.context, &POUR), &inputs)
    }
    .run(dst)
}

/// Fills a band of one row from the end of a row of `src` and the start of the next, which lie in
/// different tiles.
fn turn_the_corner(src: &Grid, [column, row]: [usize; 2], dst: &Grid, band: Rect) -> Result<()> {
    let turn = band[X].start + (src.shape().cols - column);
    // Each is also read on the other's side of the turn, outside `src`. That is not used.
    let lying = |from, to| Input::new(src, Reach::aligning(from, to)).bordered(Border::Clamp);
    let end_of_row = lying([column, row], band.corner());
    let next_row = lying([0, row + 1], [turn, band[Y].start]);
    dst.splice(band, end_of_row, next_row, Span::new(turn, band[X].end))
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    const START: i64 = 3;
    const SOURCE_WIDTH: i64 = 7;
    let [width, height] = [5, 3];
    let src = exam.input([SOURCE_WIDTH as usize, height], 0);
    exam.ints("start", [START]);
    exam.ints("widths", [width as i64, SOURCE_WIDTH]);
    Answer::new([width, height], move |[x, y], lane| {
        let index = START + y * width as i64 + x;
        src.at([index % SOURCE_WIDTH, index / SOURCE_WIDTH], lane)
    })
}
