//! A long line, folded into rows.
//!
//! As one row, a million floats would take 500 textures on an ES 2.0 device, and a shader sees only a
//! few. Folded, they take one. The rows' length is a power of two, so that a shader finds an
//! element's row and column exactly, and the grid is never more than one tile wide.

use std::ops::Range;

use super::digits::EXACT_IN_A_FLOAT;
use super::lanes::Held;
use crate::context::Context;
use crate::error::Result;
use crate::exam::Exam;
use crate::exec::Uniforms;
use crate::geom::{Rect, Shape, Span, X, Y};
use crate::grid::Grid;
use crate::layout::Layout;
use crate::passes::reshape::reshaped;
use crate::plan::{Footprint, Reach, Tiling};

/// Wider rows would gain nothing, and this divides every radix.
const LONGEST_ROW: usize = 4096;

pub(super) struct Folded<'a> {
    /// Its last row may end in padding, which holds anything.
    pub grid: Held<'a>,
    pub len: u64,
}

/// The shape of a folded line of `len` elements. It is the same for any number of channels.
pub(super) fn shape(context: &Context, len: u64) -> Shape {
    let room = widest_tile(context, 1)[X].min(LONGEST_ROW);
    let cols = len.next_power_of_two().min(1 << room.ilog2());
    Shape::new(len.div_ceil(cols) as usize, cols as usize)
}

/// The size of a tile of four channels, in a grid of `cols` columns.
fn widest_tile(context: &Context, cols: usize) -> [usize; 2] {
    let layout = Layout::wide(context.floats(), 4);
    Tiling::new([cols, 1], layout, context.caps().limits.texture_size).tile
}

impl<'a> Folded<'a> {
    /// All the elements of `src`, in floats.
    pub fn of(src: &'a Grid) -> Result<Self> {
        let len = src.shape().area();
        let shape = shape(&src.context, len);
        let grid = if src.shape() == shape && src.holds_floats() {
            Held::Borrowed(src)
        } else {
            Held::Owned(reshaped(src, shape)?)
        };
        Ok(Self { grid, len })
    }

    /// Takes a grid that is folded already.
    pub fn new(grid: Grid, len: u64) -> Self {
        let grid = Held::Owned(grid);
        Self { grid, len }
    }

    /// The elements as a grid of `shape`.
    pub fn unfold(self, shape: Shape) -> Result<Grid> {
        if self.grid.shape() == shape {
            return self.grid.into_owned();
        }
        reshaped(&self.grid, shape)
    }

    pub fn width(&self) -> usize {
        self.grid.shape().cols
    }

    /// The column and row of an element.
    pub fn place(&self, index: u64) -> [usize; 2] {
        let width = self.width() as u64;
        [(index % width) as usize, (index / width) as usize]
    }

    /// Cuts the line into parts of `len` elements, a power of two that is a row or more.
    pub fn parts(&self, len: u64) -> impl ExactSizeIterator<Item = Part> + use<> {
        let width = self.width();
        let end = self.len;
        let count = end.div_ceil(len) as usize;
        (0..count).map(move |index| {
            let start = index as u64 * len;
            Part {
                width,
                start,
                len: len.min(end - start),
            }
        })
    }

    /// Windows that lie in one texture with any channels, and whose elements a float can count.
    pub fn windows(&self) -> impl ExactSizeIterator<Item = Part> + use<> {
        let rows = widest_tile(&self.grid.context, self.width())[Y];
        self.parts(EXACT_IN_A_FLOAT.min((self.width() as u64) << rows.ilog2()))
    }

    /// A part as a line by itself, with rows of the same length.
    pub fn part(&self, part: Part) -> Result<Folded<'_>> {
        let grid = if part.len == self.len {
            Held::Borrowed(&self.grid)
        } else {
            Held::Owned(self.grid.extract(part.rect(), self.grid.layout())?)
        };
        let len = part.len;
        Ok(Folded { grid, len })
    }

    /// The whole line as one part.
    pub fn whole(&self) -> Part {
        self.rows_with(0..self.len)
    }

    /// The whole rows that these elements lie in.
    pub fn rows_with(&self, elements: Range<u64>) -> Part {
        let width = self.width() as u64;
        let start = elements.start / width * width;
        let end = elements.end.next_multiple_of(width).min(self.len);
        Part {
            width: self.width(),
            start,
            len: end - start,
        }
    }
}

/// Some rows of a folded line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub width: usize,
    /// The number of its first element.
    pub start: u64,
    /// Its elements, without any padding.
    pub len: u64,
}

impl Part {
    pub fn rect(self) -> Rect {
        let width = self.width as u64;
        let top = (self.start / width) as usize;
        let rows = Span::new(top, top + self.len.div_ceil(width) as usize);
        Rect([Span::new(0, self.width), rows])
    }

    pub fn shape(self) -> Shape {
        Shape::from_xy(self.rect().size())
    }

    /// The footprint of a shader that reads it anywhere.
    pub fn anywhere(self) -> Footprint {
        Reach::within(self.rect())
    }

    /// The footprint by which a grid of its shape reads it, element for element.
    pub fn aligned(self) -> Footprint {
        Reach::aligning(self.rect().corner(), [0, 0])
    }

    /// Sets what `glsl/primitives/window.glsl` needs.
    pub fn set_window(self, uniforms: &Uniforms<'_>) {
        uniforms.floats("window", 3, &self.window_numbers());
    }

    pub fn set_exam_window(self, exam: &mut Exam<'_>) {
        exam.floats("window", 3, &self.window_numbers());
    }

    fn window_numbers(self) -> [f32; 3] {
        let width = self.width as f32;
        [self.len as f32, width, width.recip()]
    }
}

/// A position as a shader counts it, from the corner of `piece`. One far outside the piece is brought
/// to just outside, which changes no comparison and keeps it small enough for a float.
pub(super) fn from_corner(position: [usize; 2], piece: Rect) -> [i64; 2] {
    [X, Y].map(|axis| {
        let offset = position[axis] as i64 - piece[axis].start as i64;
        offset.clamp(-1, piece[axis].len() as i64)
    })
}
