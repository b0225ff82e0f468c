//! A radix sort, which orders the keys by one byte at a time, the lowest first.
//!
//! For each byte it counts the keys of each block, scans the counts, and moves each key to its place.
//! A move keeps the order of keys that tie, so the sort is stable, and its work is linear.

use super::words::{Addresses, Words, piece_shader};
use super::{REHEARSAL, buffer_body, rehearsal_input};
use crate::context::Context;
use crate::error::Result;
use crate::exec::{Dispatch, Shader, Uniforms};
use crate::geom::Along;
use crate::grid::Grid;
use crate::primitives::digits;
use crate::shader::BuiltIn;

static LOAD: BuiltIn = buffer_body!(
    "load",
    ["src"],
    ["buffers/pieces.glsl", "buffers/load.comp"]
);
static COUNT: BuiltIn = buffer_body!(
    "radix count",
    [],
    [
        "compute/ranks.glsl",
        "buffers/prefix.glsl",
        "buffers/radix.glsl",
        "buffers/radix_count.comp"
    ]
);
static MOVE: BuiltIn = buffer_body!(
    "radix move",
    [],
    [
        "compute/ranks.glsl",
        "buffers/prefix.glsl",
        "buffers/radix.glsl",
        "buffers/radix_move.comp"
    ]
);

/// The values that a byte can have. Each block has a count for each.
const BYTE_VALUES: u64 = 256;
/// A line takes a whole workgroup however short it is. Below this, a network is less work.
const SHORTEST_LINE: u64 = 512;

/// The longest buffer that it needs, if it suits these lines.
pub(in crate::primitives) fn words(plane: &Grid, along: Along, with_places: bool) -> Option<u64> {
    let shape = plane.shape();
    (along.len(shape) >= SHORTEST_LINE).then(|| shape.area() * (1 + u64::from(with_places)))
}

pub(in crate::primitives) fn sort(plane: &Grid, along: Along) -> Result<Grid> {
    let context = &plane.context;
    context.rehearse("radix sort", 0, || {
        let (mut values, grid) = rehearsal_input(context)?;
        let sorted = Sort::new(&grid, Along::All).values()?;
        values.sort_by(f32::total_cmp);
        Ok(sorted.read_floats(sorted.rect())? == values)
    })?;
    Sort::new(plane, along).values()
}

pub(in crate::primitives) fn argsort(plane: &Grid, along: Along) -> Result<Grid> {
    let context = &plane.context;
    let digits = digits::count(context, along.len(plane.shape()));
    context.rehearse("radix sort", digits, || {
        let (values, grid) = rehearsal_input(context)?;
        let places = Sort::new(&grid, Along::All).places(digits)?;
        let mut wanted: Vec<_> = (0..REHEARSAL.area()).collect();
        wanted.sort_by(|&a, &b| values[a as usize].total_cmp(&values[b as usize]));
        Ok(digits::read(&places, places.rect(), digits)? == wanted)
    })?;
    Sort::new(plane, along).places(digits)
}

struct Sort<'a> {
    plane: &'a Grid,
    /// The elements in all, and in a line.
    count: u64,
    line_len: u64,
    /// Each line is a run of words.
    addresses: Addresses,
}

impl<'a> Sort<'a> {
    fn new(plane: &'a Grid, along: Along) -> Self {
        let shape = plane.shape();
        let mut addresses = Addresses::in_row_order(shape);
        if along == Along::Columns {
            addresses.strides = [shape.rows as u64, 1];
        }
        Self {
            plane,
            count: shape.area(),
            line_len: along.len(shape),
            addresses,
        }
    }

    fn values(&self) -> Result<Grid> {
        self.run(false)?.floats(self.plane.shape(), self.addresses)
    }

    fn places(&self, digits: usize) -> Result<Grid> {
        let addresses = Addresses {
            first: self.count,
            ..self.addresses
        };
        self.run(true)?
            .numbers(self.plane.shape(), addresses, digits)
    }

    /// The sorted keys and then, if wanted, their old places.
    fn run(&self, with_places: bool) -> Result<Words> {
        let context = &self.plane.context;
        let len = self.count * (1 + u64::from(with_places));
        let mut before = Words::new(context, len)?;
        let mut after = Words::new(context, len)?;
        self.load(&before, with_places)?;

        let [threads, run] = block_shape(context);
        let block = threads * run;
        let blocks_in_line = self.line_len.div_ceil(block as u64);
        let blocks = self.count / self.line_len * blocks_in_line;
        let table = Words::new(context, blocks * BYTE_VALUES)?;
        let shader = |body| {
            Shader::workgroups(body, threads, [1, 1]).define([("RUN", run), ("UNROLL_ALL", 1)])
        };

        for shift in (0..u32::BITS).step_by(8) {
            let set_sizes = |uniforms: &Uniforms<'_>| {
                let sizes = [self.line_len as i64, blocks_in_line as i64, shift.into()];
                uniforms.ints("sizes", sizes);
                uniforms.ints("count", [self.count as i64]);
            };
            let buffers = [&*before.buffer, &table.buffer, &after.buffer];
            Dispatch::new(context, shader(&COUNT), &buffers)
                .over_blocks(blocks, block, set_sizes)?;
            table.scan()?;
            let mover = shader(&MOVE).define([("PLACES", with_places.into())]);
            Dispatch::new(context, mover, &buffers).over_blocks(blocks, block, set_sizes)?;
            std::mem::swap(&mut before, &mut after);
        }
        Ok(before)
    }

    fn load(&self, words: &Words, with_places: bool) -> Result<()> {
        // With two rows to a workgroup, each writes long runs of words.
        let shape = self.plane.shape();
        let (shader, row_bits) = piece_shader(&LOAD, shape.rows.min(2), 1);
        let shader = shader.define([("PLACES", with_places.into())]);
        let buffers = [&*words.buffer];
        Dispatch::new(&self.plane.context, shader, &buffers).reading(
            &[self.plane],
            |piece, uniforms| {
                uniforms.ints("row_bits", [row_bits]);
                uniforms.ints("count", [self.count as i64]);
                uniforms.ints("line_length", [self.line_len as i64]);
                self.addresses.set(uniforms, piece.corner());
            },
        )
    }
}

/// A workgroup's invocations, and the keys of each. A larger block has more keys of each byte, which
/// are written together. An odd run spreads the invocations over the banks of shared memory.
fn block_shape(context: &Context) -> [usize; 2] {
    /// Fifteen is the most that four bits can count.
    const LARGE: [usize; 2] = [256, 15];
    /// What the large block needs: its keys, and a little more.
    const SHARED_BYTES: usize = 18 << 10;
    /// It is within what ES 3.1 promises, and needs half the registers.
    const SMALL: [usize; 2] = [128, 7];

    let caps = context.caps();
    let fits = caps.limits.invocations >= LARGE[0] && caps.limits.shared_bytes >= SHARED_BYTES;
    let would_spill = caps.quirks.slow_compute && !caps.quirks.has_no_bus;
    if fits && !would_spill { LARGE } else { SMALL }
}
