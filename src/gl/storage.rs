//! Storage buffers, which a compute shader can read and write anywhere.
//!
//! They are never mapped: some drivers then move a buffer to host memory for good. What the host needs
//! of one goes through a texture.

use glow::HasContext;

use super::{Buffer, Direction, Gl};

/// The indices that quadpass binds. ES 3.1 promises a compute shader four.
pub(super) const STORAGE_BINDINGS: usize = 3;

impl Gl<'_> {
    /// Binds buffer `i` at index `i`.
    pub fn bind_storage(&self, buffers: &[&Buffer]) {
        assert!(buffers.len() <= STORAGE_BINDINGS);
        for (index, buffer) in (0..).zip(buffers) {
            assert_eq!(buffer.direction, Direction::Storage);
            let name = Some(buffer.name.raw);
            // SAFETY: the gate is held, and a profile that has made a storage buffer has this call.
            unsafe {
                self.raw()
                    .bind_buffer_base(glow::SHADER_STORAGE_BUFFER, index, name)
            };
        }
    }

    /// Orders later dispatches after all that earlier ones read from or wrote to storage buffers.
    pub fn await_storage(&self) {
        assert!(self.caps().profile.has_compute());
        // SAFETY: the gate is held, and the profile has barriers.
        unsafe { self.raw().memory_barrier(glow::SHADER_STORAGE_BARRIER_BIT) };
    }
}
