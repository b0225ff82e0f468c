//! Compaction: a bit for each element that is kept, a scan of how many each word has, and a scatter.
//!
//! The mask is read only once, and the scan is of a thirty-second of the elements.

use super::words::{Addresses, Words, piece_shader};
use super::{REHEARSAL, buffer_body, rehearsal_input};
use crate::error::Result;
use crate::exec::{Dispatch, Uniforms};
use crate::geom::{Rect, Shape, X, Y};
use crate::grid::Grid;
use crate::plan::Tiling;
use crate::primitives::digits;
use crate::shader::BuiltIn;

static MARK: BuiltIn = buffer_body!(
    "mark",
    ["src"],
    ["buffers/pieces.glsl", "buffers/mark.comp"]
);
static KEEP: BuiltIn = buffer_body!(
    "keep",
    ["src"],
    ["buffers/pieces.glsl", "buffers/keep.comp"]
);

/// The elements that one word marks.
const RUN: usize = u32::BITS as usize;

/// Which elements of a mask are kept. At least one is.
pub(in crate::primitives) struct Marks {
    bits: Words,
    /// For each word of `bits`, how many are kept before it.
    starts: Words,
    count: u64,
}

/// The words for `columns` elements of a row. Each tile starts a new one.
fn words_in(tiling: Tiling, columns: usize) -> u64 {
    let tile = tiling.tile[X];
    (columns / tile * tile.div_ceil(RUN) + (columns % tile).div_ceil(RUN)) as u64
}

/// Tells a shader which words mark a piece, which is as wide as its tile.
fn set_addresses(uniforms: &Uniforms<'_>, tiling: Tiling, piece: Rect) {
    let addresses = Addresses {
        first: words_in(tiling, piece[X].start),
        strides: [1, words_in(tiling, tiling.size[X])],
    };
    addresses.set(uniforms, [0, piece[Y].start]);
}

impl Marks {
    /// The longest buffer that a compaction by this mask may need.
    pub fn words(mask: &Grid) -> u64 {
        mask.shape().area() + 1
    }

    /// Waits for the GPU, to learn how many elements the plane keeps.
    pub fn of(mask: &Grid) -> Result<Option<Self>> {
        let context = &mask.context;
        let digits = digits::count(context, mask.shape().area() + 1);
        context.rehearse("compaction", digits, || {
            let (values, grid) = rehearsal_input(context)?;
            let Some(marks) = Self::find(&grid, digits)? else {
                return Ok(false);
            };
            let kept = marks.values(&grid)?;
            let wanted: Vec<_> = values.into_iter().filter(|&value| value != 0.0).collect();
            Ok(kept.read_floats(kept.rect())? == wanted)
        })?;
        Self::find(mask, digits)
    }

    fn find(mask: &Grid, digits: usize) -> Result<Option<Self>> {
        let context = &mask.context;
        let len = words_in(mask.tiling, mask.shape().cols) * mask.shape().rows as u64;
        let bits = Words::new(context, len)?;
        // After the scan, the one word more has the sum of all the others.
        let starts = Words::new(context, len + 1)?;

        let (shader, row_bits) = piece_shader(&MARK, mask.shape().rows, RUN / 4);
        let buffers = [&*bits.buffer, &starts.buffer];
        Dispatch::new(context, shader, &buffers).reading(&[mask], |piece, uniforms| {
            uniforms.ints("row_bits", [row_bits]);
            set_addresses(uniforms, mask.tiling, piece);
        })?;
        starts.scan()?;

        let last = Addresses {
            first: len,
            strides: [0, 0],
        };
        let total = starts.numbers(Shape::new(1, 1), last, digits)?;
        let count = digits::read(&total, total.rect(), digits)?[0].min(mask.shape().area());
        Ok((count > 0).then_some(Self {
            bits,
            starts,
            count,
        }))
    }

    /// The marked elements of a plane that has the mask's shape.
    pub fn values(&self, plane: &Grid) -> Result<Grid> {
        self.keep(plane, false)?
            .floats(self.shape(), self.addresses())
    }

    /// The numbers of the marked elements of the mask itself.
    pub fn numbers(&self, mask: &Grid, digits: usize) -> Result<Grid> {
        let context = &mask.context;
        context.rehearse("compaction of numbers", digits, || {
            let (values, grid) = rehearsal_input(context)?;
            let Some(marks) = Self::find(&grid, digits)? else {
                return Ok(false);
            };
            let kept = marks.keep_numbers(&grid, digits)?;
            let wanted = (0..REHEARSAL.area()).filter(|&number| values[number as usize] != 0.0);
            Ok(digits::read(&kept, kept.rect(), digits)? == Vec::from_iter(wanted))
        })?;
        self.keep_numbers(mask, digits)
    }

    fn keep_numbers(&self, mask: &Grid, digits: usize) -> Result<Grid> {
        let kept = self.keep(mask, true)?;
        kept.numbers(self.shape(), self.addresses(), digits)
    }

    fn keep(&self, plane: &Grid, wants_numbers: bool) -> Result<Words> {
        let context = &plane.context;
        let cols = plane.shape().cols;
        let kept = Words::new(context, self.count)?;
        let (shader, row_bits) = piece_shader(&KEEP, plane.shape().rows, 1);
        let shader = shader.define([("WHOLE", wants_numbers.into())]);
        let buffers = [&*self.bits.buffer, &self.starts.buffer, &kept.buffer];
        Dispatch::new(context, shader, &buffers).reading(&[plane], |piece, uniforms| {
            uniforms.ints("row_bits", [row_bits]);
            set_addresses(uniforms, plane.tiling, piece);
            let first = piece[Y].start * cols + piece[X].start;
            uniforms.ints("numbers", [first as i64, cols as i64]);
        })?;
        Ok(kept)
    }

    fn shape(&self) -> Shape {
        Shape::new(1, self.count as usize)
    }

    fn addresses(&self) -> Addresses {
        Addresses::in_row_order(self.shape())
    }
}
