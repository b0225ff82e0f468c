//! Uniform blocks, whose members a shader reads from a buffer.

use glow::HasContext;

use super::NumberType;
use crate::error::Result;
use crate::gl::object::{Name, Owned};
use crate::gl::{Gl, Program};

/// Every kind of number takes this much of a block, a `bool` too.
const NUMBER_BYTES: usize = 4;

/// Where a member's numbers lie in its block, as the driver has laid that out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    /// The block's index, which is also made its binding.
    pub block: usize,
    offset: usize,
    /// The bytes from one element of an array to the next.
    array_stride: usize,
    /// The bytes from one column of a matrix to the next, or from one row if it is kept by rows.
    matrix_stride: usize,
    is_row_major: bool,
}

impl Member {
    /// Puts a value into the bytes of its block. A matrix comes column by column.
    pub fn write(&self, block: &mut [u8], of: NumberType, bits: &[u32]) {
        for (index, number) in bits.iter().enumerate() {
            let element = index / of.count();
            let column = index % of.count() / of.rows;
            let row = index % of.rows;
            let (vector, within) = match self.is_row_major && of.columns > 1 {
                true => (row, column),
                false => (column, row),
            };
            let at = self.offset
                + element * self.array_stride
                + vector * self.matrix_stride
                + within * NUMBER_BYTES;
            block[at..at + NUMBER_BYTES].copy_from_slice(&number.to_ne_bytes());
        }
    }
}

/// Buffers that are bound for one draw. Dropping them brings back what was bound before, since the guard
/// keeps none of these bindings.
pub(super) struct BoundBlocks<'a> {
    gl: &'a Gl<'a>,
    buffers: Vec<Owned<glow::Buffer>>,
    /// For each binding: its buffer, and the start and size of its range.
    displaced: Vec<[i32; 3]>,
    plain_binding: i32,
}

impl Gl<'_> {
    /// The size in bytes of each of a program's blocks. Block `i` is given binding `i`.
    pub fn prepare_blocks(&self, program: &Program) -> Vec<usize> {
        if !self.caps().identity.has_uniform_blocks() {
            return Vec::new();
        }
        let raw = self.raw();
        let program = program.raw();
        let mut sizes = Vec::new();
        // SAFETY: the gate is held, the context has the calls, and each index is below the count.
        unsafe {
            let count = raw.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS);
            for block in 0..count.max(0) as u32 {
                raw.uniform_block_binding(program, block, block);
                let name = glow::UNIFORM_BLOCK_DATA_SIZE;
                let size = raw.get_active_uniform_block_parameter_i32(program, block, name);
                sizes.push(size.max(0) as usize);
            }
        }
        sizes
    }

    /// Where the active uniform of this index lies, if it is in a block.
    pub(super) fn member(&self, program: &Program, index: u32) -> Option<Member> {
        if !self.caps().identity.has_uniform_blocks() {
            return None;
        }
        // SAFETY: the gate is held, and the context has the call. glow makes room for the answer.
        let ask = |name| unsafe {
            let answers = self
                .raw()
                .get_active_uniforms_parameter(program.raw(), &[index], name);
            // Each is -1 for a uniform that is in no block.
            usize::try_from(answers[0]).ok()
        };
        Some(Member {
            block: ask(glow::UNIFORM_BLOCK_INDEX)?,
            offset: ask(glow::UNIFORM_OFFSET)?,
            array_stride: ask(glow::UNIFORM_ARRAY_STRIDE).unwrap_or(0),
            matrix_stride: ask(glow::UNIFORM_MATRIX_STRIDE).unwrap_or(0),
            is_row_major: ask(glow::UNIFORM_IS_ROW_MAJOR) == Some(1),
        })
    }

    /// Binds a new buffer with the bytes of each block. None, if there is no block.
    pub(super) fn bind_blocks(&self, blocks: &[Vec<u8>]) -> Result<Option<BoundBlocks<'_>>> {
        use glow::{UNIFORM_BUFFER_BINDING, UNIFORM_BUFFER_SIZE, UNIFORM_BUFFER_START};
        if blocks.is_empty() {
            return Ok(None);
        }
        let raw = self.raw();
        // SAFETY: the gate is held, and a context whose program has blocks has these calls. glow passes
        // each slice's length.
        unsafe {
            let mut bound = BoundBlocks {
                gl: self,
                buffers: Vec::new(),
                displaced: Vec::new(),
                plain_binding: raw.get_parameter_i32(UNIFORM_BUFFER_BINDING),
            };
            for (binding, bytes) in (0..).zip(blocks) {
                let buffer = self.own(raw.create_buffer(), Name::Buffer)?;
                let parts = [
                    UNIFORM_BUFFER_BINDING,
                    UNIFORM_BUFFER_START,
                    UNIFORM_BUFFER_SIZE,
                ];
                bound
                    .displaced
                    .push(parts.map(|part| raw.get_parameter_indexed_i32(part, binding)));
                // This binds it to the plain target too.
                raw.bind_buffer_base(glow::UNIFORM_BUFFER, binding, Some(buffer.raw));
                raw.buffer_data_u8_slice(glow::UNIFORM_BUFFER, bytes, glow::STREAM_DRAW);
                bound.buffers.push(buffer);
            }
            Ok(Some(bound))
        }
    }
}

impl Drop for BoundBlocks<'_> {
    fn drop(&mut self) {
        let raw = self.gl.raw();
        let target = glow::UNIFORM_BUFFER;
        let buffer = |name| self.gl.driver.system.buffer_named(name);
        // SAFETY: the gate is held, and these are the very bindings that GL reported.
        unsafe {
            for (binding, &[name, start, size]) in (0..).zip(&self.displaced) {
                // A size of 0 stands for all of the buffer.
                match name == 0 || size == 0 {
                    true => raw.bind_buffer_base(target, binding, buffer(name)),
                    false => raw.bind_buffer_range(target, binding, buffer(name), start, size),
                }
            }
            raw.bind_buffer(target, buffer(self.plain_binding));
        }
        // Otherwise many steps would leave as many buffers, until the gate is next passed.
        self.buffers.clear();
        self.gl.delete_dropped();
    }
}
