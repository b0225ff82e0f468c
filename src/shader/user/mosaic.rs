//! The reader of an input that may be read anywhere, and does not fit in one texture as it is.

use crate::geom::{X, Y};
use crate::shader::text::{define, define_each, put};
use crate::shader::{glsl, input_prefix};

/// The longest *run*: the base of the two digits in which a shader finds an element's number. The
/// product of two digits, plus a third, is then below 2^24, and so is exact in a float.
const LONGEST_RUN: usize = 1 << 12;

/// What such a reader is generated from. The array's own size is not in it, so arrays of about the same
/// size share a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mosaic {
    /// If the elements have been folded, the length of the new rows. It is a power of two.
    pub folded_width: Option<usize>,
    /// How many tiles there are, across and down.
    pub tiles: [usize; 2],
    /// The elements of a full tile, across and down.
    pub tile: [usize; 2],
    /// The texture unit of the second tile, which the others follow. The first has the input's own.
    pub second_unit: usize,
}

impl Mosaic {
    /// Adds the readers of input number `index`, with `IN_` for its prefix and `NAME` for its name.
    pub(super) fn add_readers(&self, text: &mut String, index: usize) {
        if let Some(width) = self.folded_width {
            // Both are powers of two, so even a driver that divides in floats divides by them exactly.
            let run = width.min(LONGEST_RUN);
            define(text, "IN_RUN", run);
            define(text, "IN_RUNS_IN_A_ROW", width / run);
        }
        let [columns, rows] = self.tile;
        put!(text, "#define IN_TILE_SIZE ivec2({columns}, {rows})");
        define(text, "IN_TILES_X", self.tiles[X]);
        define(text, "IN_TILES_Y", self.tiles[Y]);

        // Each tile's number, and the function that fetches its texels.
        let units = std::iter::once(index).chain(self.second_unit..);
        let tiles = units.take(self.tiles[X] * self.tiles[Y]).enumerate();
        let fetches = tiles.map(|(tile, unit)| format!("{tile}, {}texel", input_prefix(unit)));
        define_each(text, "IN_EACH_TILE", fetches);
        *text += glsl!("lib/user_mosaic.glsl");
    }
}
