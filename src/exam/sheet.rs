//! The inputs of an exam.

use crate::border::Edge;
use crate::geom::{X, Y};
use crate::layout::Layout;

/// How a program reads one input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader {
    pub layout: Layout,
    pub edges: [Edge; 2],
    /// The size in texels of the texture that the real work will read.
    pub real_texels: [usize; 2],
}

impl Reader {
    /// Grows `size` until its texture's sides are powers of two just where the real one's are.
    ///
    /// Some drivers compile a program anew for each such kind of texture. The exam should meet the
    /// code that the real work will, and not make the driver compile twice.
    pub(super) fn mimic(self, size: [usize; 2], max_texels: usize) -> [usize; 2] {
        let grow = |texels: usize, real: usize, step: usize| {
            let mut grown = texels;
            while grown.is_power_of_two() != real.is_power_of_two() {
                grown += step;
            }
            if grown <= max_texels { grown } else { texels }
        };
        let texels = self.layout.texels(size[X]);
        let per_quad = self.layout.encoding.texels_per_quad();
        let added_quads = (grow(texels, self.real_texels[X], per_quad) - texels) / per_quad;
        [
            size[X] + added_quads * self.layout.per_quad(),
            grow(size[Y], self.real_texels[Y], 1),
        ]
    }
}

/// A small array, and how a program is to find the piece in it.
#[derive(Debug)]
pub(crate) struct Sheet {
    pub reader: Reader,
    pub size: [usize; 2],
    /// The element that the shader calls (0, 0).
    pub shift: [usize; 2],
    /// Row by row, with every lane of each element.
    values: Vec<f64>,
}

impl Sheet {
    /// What a constant border holds.
    pub const FILL: f32 = 0.3;

    /// Values with no pattern, which differ with the `seed`. They are 8-bit levels, so that every
    /// encoding can hold them, and far enough from 0 to divide by.
    pub(super) fn scattered(
        reader: Reader,
        size: [usize; 2],
        shift: [usize; 2],
        seed: usize,
    ) -> Self {
        const LOWEST_LEVEL: usize = 32;
        /// A prime, so that squares modulo it take long to repeat.
        const LEVELS: usize = 193;
        let value = |index: usize| {
            let turn = (index + 50 * seed) % LEVELS;
            let level = LOWEST_LEVEL + (turn * turn * 7 + index / LEVELS) % LEVELS;
            level as f64 / 255.0
        };
        let count = size[X] * size[Y] * reader.layout.lanes;
        Self {
            reader,
            size,
            shift,
            values: (0..count).map(value).collect(),
        }
    }

    pub(super) fn from_fn(
        reader: Reader,
        size: [usize; 2],
        value: impl Fn([usize; 2], usize) -> f64,
    ) -> Self {
        let lanes = reader.layout.lanes;
        let at = |index: usize| {
            value(
                [index / lanes % size[X], index / lanes / size[X]],
                index % lanes,
            )
        };
        Self {
            reader,
            size,
            shift: [0, 0],
            values: (0..size[X] * size[Y] * lanes).map(at).collect(),
        }
    }

    /// Elements of four lanes, over and over.
    pub(super) fn repeating(reader: Reader, size: [usize; 2], elements: &[[f64; 4]]) -> Self {
        let values = elements.as_flattened().iter().cycle();
        Self {
            reader,
            size,
            shift: [0, 0],
            values: values.take(size[X] * size[Y] * 4).copied().collect(),
        }
    }

    /// What a shader finds at a position counted from the piece's corner, with the border applied.
    pub fn at(&self, position: [i64; 2], lane: usize) -> f64 {
        let mut element = [0; 2];
        for axis in [X, Y] {
            let at = position[axis] + self.shift[axis] as i64;
            let len = self.size[axis] as i64;
            let edge = self.reader.edges[axis];
            if edge == Edge::Constant && !(0..len).contains(&at) {
                return f64::from(Self::FILL);
            }
            element[axis] = edge.fold(at, len) as usize;
        }
        let lanes = self.reader.layout.lanes;
        self.values[(element[Y] * self.size[X] + element[X]) * lanes + lane % lanes]
    }

    /// The four numbers of a quad. Those that lie outside the array are 0.
    pub fn quad(&self, [column, row]: [usize; 2]) -> [f64; 4] {
        let row_len = self.size[X] * self.reader.layout.lanes;
        std::array::from_fn(|lane| {
            let index = 4 * column + lane;
            let is_inside = index < row_len && row < self.size[Y];
            if is_inside {
                self.values[row * row_len + index]
            } else {
                0.0
            }
        })
    }
}
