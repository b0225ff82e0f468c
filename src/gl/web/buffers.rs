//! Reaches the bytes of a pixel buffer by copying them, since WebGL cannot map one.

use glow::HasContext;

use crate::error::Result;
use crate::gl::{Buffer, Gl};
use crate::host;

impl Gl<'_> {
    /// Has `fill` write the buffer's first `len` bytes.
    pub(in crate::gl) fn fill_buffer(
        &self,
        buffer: &Buffer,
        len: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<()> {
        let mut bytes = host::zeroed(len)?;
        fill(&mut bytes);
        // SAFETY: the gate is held, and WebGL checks the range.
        self.with_bound(buffer, |target| unsafe {
            self.raw().buffer_sub_data_u8_slice(target, 0, &bytes)
        });
        Ok(())
    }

    /// Gives a download buffer new storage. Chromium warns of each readback into one that was used
    /// before, and throws away the copy that would have made it fast.
    pub(in crate::gl) fn renew_buffer(&self, buffer: &Buffer) {
        // SAFETY: the gate is held, and no data is passed.
        self.with_bound(buffer, |target| unsafe {
            self.raw()
                .buffer_data_size(target, buffer.bytes as i32, glow::STREAM_READ)
        });
    }

    /// Waits for the buffer, and lends its first `len` bytes to `drain`.
    pub fn read_buffer(
        &self,
        buffer: &Buffer,
        len: usize,
        drain: impl FnOnce(&[u8]),
    ) -> Result<()> {
        let mut bytes = host::zeroed(len)?;
        // SAFETY: the gate is held, only WebGL 2 has such a buffer, and it checks the range.
        self.with_bound(buffer, |target| unsafe {
            self.raw().get_buffer_sub_data(target, 0, &mut bytes)
        });
        self.verify("reading back")?;
        drain(&bytes);
        Ok(())
    }
}
