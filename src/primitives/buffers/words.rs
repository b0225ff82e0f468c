//! Buffers of words: making, clearing and scanning them, and dispatching over them or over an array.

use super::buffer_body;
use crate::context::{Context, Pooled};
use crate::error::Result;
use crate::exec::{Dispatch, Shader, Uniforms};
use crate::geom::{Shape, X, Y};
use crate::gl::{Buffer, Direction};
use crate::grid::Grid;
use crate::primitives::digits;
use crate::primitives::groups::THREADS;
use crate::shader::BuiltIn;

static CLEAR: BuiltIn = buffer_body!("clear", [], ["buffers/prefix.glsl", "buffers/clear.comp"]);
static SCAN: BuiltIn = buffer_body!(
    "scan of counts",
    [],
    ["buffers/prefix.glsl", "buffers/scan.comp"]
);
static UNLOAD: BuiltIn = buffer_body!("unload", [], ["buffers/pieces.glsl", "buffers/unload.comp"]);

const WORD_BYTES: u64 = 4;
/// The words that an invocation clears or scans.
const RUN: usize = 16;

/// The most words in a buffer. It is a power of two, so rounding a length up never passes it.
pub(super) fn most(context: &Context) -> u64 {
    let words = context.caps().limits.storage_bytes as u64 / WORD_BYTES;
    words.checked_ilog2().map_or(0, |bits| 1 << bits)
}

pub(super) struct Words {
    context: Context,
    pub buffer: Pooled<Buffer>,
    len: u64,
}

/// Element `(x, y)` of an array belongs to word `first + x * strides[X] + y * strides[Y]`.
#[derive(Clone, Copy)]
pub(super) struct Addresses {
    pub first: u64,
    pub strides: [u64; 2],
}

impl Addresses {
    pub fn in_row_order(shape: Shape) -> Self {
        Self {
            first: 0,
            strides: [1, shape.cols as u64],
        }
    }

    /// Sets the uniform `addresses` of `glsl/buffers/pieces.glsl`, for a piece with this corner.
    pub fn set(self, uniforms: &Uniforms<'_>, corner: [usize; 2]) {
        let [across, down] = self.strides;
        let first = self.first + corner[X] as u64 * across + corner[Y] as u64 * down;
        uniforms.ints(
            "addresses",
            [first, across, down].map(|number| number as i64),
        );
    }
}

impl Words {
    /// With undefined contents.
    pub fn new(context: &Context, len: u64) -> Result<Self> {
        // Buffers come in eight sizes to each doubling, so that the pool often has one that fits.
        let step = (len.next_power_of_two() / 16).max(1);
        let bytes = (len.next_multiple_of(step) * WORD_BYTES) as usize;
        let buffer = (context.pool()).buffer(&context.enter()?, Direction::Storage, bytes)?;
        Ok(Self {
            context: context.clone(),
            buffer,
            len,
        })
    }

    pub fn zeros(context: &Context, len: u64) -> Result<Self> {
        let words = Self::new(context, len)?;
        words.over_blocks(&CLEAR, &[&words.buffer], |_| {})?;
        Ok(words)
    }

    /// Replaces each word with the sum of those before it.
    pub fn scan(&self) -> Result<()> {
        let totals = Self::new(&self.context, self.blocks())?;
        let step = |finds_totals: bool| {
            self.over_blocks(&SCAN, &[&self.buffer, &totals.buffer], |uniforms| {
                uniforms.ints("finds_totals", [finds_totals.into()]);
            })
        };
        if totals.len > 1 {
            step(true)?;
            totals.scan()?;
        }
        step(false)
    }

    fn blocks(&self) -> u64 {
        self.len.div_ceil((THREADS * RUN) as u64)
    }

    fn over_blocks(
        &self,
        body: &'static BuiltIn,
        buffers: &[&Buffer],
        uniforms: impl Fn(&Uniforms<'_>),
    ) -> Result<()> {
        let shader = Shader::workgroups(body, THREADS, [1, 1]).define([("RUN", RUN)]);
        let dispatch = Dispatch::new(&self.context, shader, buffers);
        dispatch.over_blocks(self.blocks(), THREADS * RUN, |set| {
            set.ints("count", [self.len as i64]);
            uniforms(set);
        })
    }

    /// A plane of the floats whose bits the words are.
    pub fn floats(&self, shape: Shape, addresses: Addresses) -> Result<Grid> {
        self.unload(shape, addresses, 1, false)
    }

    /// A grid of the words as whole numbers, with so many `digits`.
    pub fn numbers(&self, shape: Shape, addresses: Addresses, digits: usize) -> Result<Grid> {
        self.unload(shape, addresses, digits, true)
    }

    fn unload(
        &self,
        shape: Shape,
        addresses: Addresses,
        channels: usize,
        whole: bool,
    ) -> Result<Grid> {
        let context = &self.context;
        let dst = Grid::floats(context, shape, channels)?;
        let buffers = [&*self.buffer];
        let (shader, row_bits) = piece_shader(&UNLOAD, shape.rows, 1);
        let dispatch = Dispatch::new(context, shader.define([("WHOLE", whole.into())]), &buffers);
        dispatch.writing(&dst, |piece, uniforms| {
            uniforms.ints("row_bits", [row_bits]);
            uniforms.ints("radix", [digits::radix(context) as i64]);
            addresses.set(uniforms, piece.corner());
        })?;
        Ok(dst)
    }
}

/// The shader of a body built on `glsl/buffers/pieces.glsl` whose invocations each take `quads`, for
/// an array of so many `rows`; and the value of its uniform `row_bits`.
pub(super) fn piece_shader(body: &'static BuiltIn, rows: usize, quads: usize) -> (Shader, i64) {
    /// A patch of a texture's memory is commonly eight rows high.
    const ROWS: usize = 8;
    let rows: usize = 1 << rows.min(ROWS).ilog2();
    let shader = Shader::workgroups(body, THREADS, [THREADS / rows * quads, rows]);
    (shader, rows.ilog2().into())
}
