//! Moves rectangles between a grid and host memory.
//!
//! A transfer is cut into chunks. Where there are pixel buffers, the bus carries one chunk while
//! the host copies the next. The grid's layout must be the packed one for the host's samples.

use std::collections::VecDeque;

use super::Grid;
use super::rows::{self, Rows};
use crate::context::{Context, Pooled};
use crate::error::Result;
use crate::geom::{Rect, Shape, X, Y};
use crate::gl::{Buffer, Direction, Fence, Gl};
use crate::host::{self, HostLayout, HostView, HostViewMut};
use crate::layout::Layout;

const MAX_CHUNK_BYTES: usize = 16 << 20;
/// A smaller transfer is over sooner without a pixel buffer. But an upload goes by the size of its
/// texture: NVIDIA takes tens of milliseconds to write part of a large one directly.
const MIN_BUFFERED_BYTES: u64 = 1 << 20;
/// The chunks on their way at one time.
const IN_FLIGHT: usize = 3;

/// A part of a transfer that lies in one tile.
#[derive(Clone, Copy, Debug)]
struct Chunk {
    /// Its elements in the grid.
    rect: Rect,
    /// Its corner, counted from the transfer's.
    place: [usize; 2],
    /// The bytes of a row of its texels, of which the first `lead` come before its first element.
    row_bytes: usize,
    lead: usize,
    element_bytes: usize,
}

impl Chunk {
    fn bytes(&self) -> usize {
        self.row_bytes * self.rect[Y].len()
    }

    /// Buffers come in few sizes, so that the pool has one that fits.
    fn buffer_bytes(&self) -> usize {
        self.bytes().next_power_of_two()
    }

    /// Where it starts in a host's array to which the transfer's corner is `at`.
    fn host_start(&self, host: HostLayout, at: [usize; 2]) -> usize {
        (at[Y] + self.place[Y]) * host.row_bytes() + (at[X] + self.place[X]) * host.element_bytes()
    }

    /// Whether the host's bytes are the texels' own, with no gaps.
    fn is_contiguous_in(&self, host: HostLayout) -> bool {
        self.row_bytes == self.rect[X].len() * host.element_bytes()
            && (self.row_bytes == host.row_bytes() || self.rect[Y].len() == 1)
    }

    fn fill(&self, texels: &mut [u8], host: HostView<'_>, at: [usize; 2]) {
        let from = host_rows(&host.bytes[self.host_start(host.layout, at)..], host.layout);
        rows::copy(from, self.rows(texels), self.rect.size());
    }

    fn drain(&self, texels: &[u8], host: &mut HostViewMut<'_>, at: [usize; 2]) {
        let to = host_rows(
            &mut host.bytes[self.host_start(host.layout, at)..],
            host.layout,
        );
        rows::copy(self.rows(&texels[self.lead..]), to, self.rect.size());
    }

    fn rows<B>(&self, bytes: B) -> Rows<B> {
        Rows {
            bytes,
            row_bytes: self.row_bytes,
            element_bytes: self.element_bytes,
        }
    }
}

fn host_rows<B>(bytes: B, host: HostLayout) -> Rows<B> {
    Rows {
        bytes,
        row_bytes: host.row_bytes(),
        element_bytes: host.element_bytes(),
    }
}

impl Grid {
    /// A grid of `size` for the host's samples as they are, with undefined contents.
    pub fn for_host(context: &Context, size: [usize; 2], host: HostLayout) -> Result<Self> {
        Self::new(
            context,
            Shape::from_xy(size),
            Self::host_layout(context, host),
        )
    }

    /// The layout that a transfer to or from this host's array needs.
    pub fn host_layout(context: &Context, host: HostLayout) -> Layout {
        Layout::packed(host.encoding(context.floats()), host.channels)
    }

    pub fn upload(context: &Context, host: HostView<'_>) -> Result<Self> {
        let _gl = context.enter()?;
        let grid = Self::for_host(context, host.shape().xy(), host.layout)?;
        grid.write(grid.rect(), host, [0, 0])?;
        Ok(grid)
    }

    /// Waits for the GPU, and returns the numbers in a rectangle of a grid of floats.
    pub fn read_floats(&self, rect: Rect) -> Result<Vec<f32>> {
        let shape = Shape::from_xy(rect.size());
        let mut numbers = host::zeroed::<f32>(shape.len()? * self.channels())?;
        let mut view = HostViewMut::interleaved(shape, self.channels(), &mut numbers)?;
        self.read(rect, &mut view, [0, 0])?;
        Ok(numbers)
    }

    /// Overwrites `region` with the rectangle of `host` whose corner is `at`. Whole quads are
    /// written, so the region must start at the edge of one, and end at one or with the row.
    pub fn write(&self, region: Rect, host: HostView<'_>, at: [usize; 2]) -> Result<()> {
        let gl = self.context.enter()?;
        let mut in_flight = VecDeque::new();
        let mut scratch = Vec::new();
        for chunk in self.chunks(region) {
            let (texture, texels) = self.texels(chunk.rect);
            if in_flight.len() == IN_FLIGHT {
                in_flight.pop_front();
            }
            if self.gains_by_buffer(&chunk, host.layout, texture.key.bytes()) {
                let buffer =
                    self.context
                        .pool()
                        .buffer(&gl, Direction::Upload, chunk.buffer_bytes())?;
                gl.write_texels_through(&buffer, texture, texels, |bytes| {
                    chunk.fill(bytes, host, at)
                })?;
                in_flight.push_back(buffer);
            } else if chunk.is_contiguous_in(host.layout) {
                gl.write_texels(
                    texture,
                    texels,
                    &host.bytes[chunk.host_start(host.layout, at)..][..chunk.bytes()],
                )?;
            } else {
                scratch.resize(chunk.bytes(), 0);
                chunk.fill(&mut scratch, host, at);
                gl.write_texels(texture, texels, &scratch)?;
            }
        }
        Ok(())
    }

    /// Reads `region` into the rectangle of `host` whose corner is `at`.
    pub fn read(&self, region: Rect, host: &mut HostViewMut<'_>, at: [usize; 2]) -> Result<()> {
        let gl = self.context.enter()?;
        let mut in_flight = VecDeque::new();
        for chunk in self.chunks(region) {
            let buffered = self.gains_by_buffer(&chunk, host.layout, chunk.bytes() as u64);
            if !buffered && chunk.is_contiguous_in(host.layout) {
                let ((texture, texels), start) =
                    (self.texels(chunk.rect), chunk.host_start(host.layout, at));
                gl.read_texels(texture, texels, &mut host.bytes[start..][..chunk.bytes()])?;
            } else {
                in_flight.push_back(self.start_chunk(&gl, chunk, buffered)?);
                gl.flush();
            }
            if in_flight.len() == IN_FLIGHT {
                in_flight
                    .pop_front()
                    .map_or(Ok(()), |part: Part| part.finish(&gl, host, at))?;
            }
        }
        in_flight
            .into_iter()
            .try_for_each(|part| part.finish(&gl, host, at))
    }

    /// Starts to read `region`. What the budget or the driver has no pixel buffer for is read now.
    pub fn start_read(&self, region: Rect) -> Result<Download> {
        let gl = self.context.enter()?;
        let start = |chunk: Chunk| self.start_chunk(&gl, chunk, self.can_buffer(&chunk));
        let parts = self.chunks(region).map(start).collect::<Result<_>>()?;
        let fence = self
            .context
            .caps()
            .async_transfers
            .then(|| gl.fence())
            .transpose()?;
        Ok(Download {
            context: self.context.clone(),
            parts,
            fence,
        })
    }

    fn start_chunk(&self, gl: &Gl<'_>, chunk: Chunk, buffered: bool) -> Result<Part> {
        let (texture, texels) = self.texels(chunk.rect);
        if buffered {
            let buffer =
                self.context
                    .pool()
                    .buffer(gl, Direction::Download, chunk.buffer_bytes())?;
            gl.start_reading(&buffer, texture, texels)
                .map(|()| Part::Buffered(chunk, buffer))
        } else {
            let mut bytes = host::zeroed(chunk.bytes())?;
            gl.read_texels(texture, texels, &mut bytes)
                .map(|()| Part::Read(chunk, bytes))
        }
    }

    fn can_buffer(&self, chunk: &Chunk) -> bool {
        self.context.caps().async_transfers
            && chunk.buffer_bytes() as u64 <= self.context.pool().room()
    }

    /// A software renderer has no bus, and a browser cannot map a buffer. So there a buffer is only
    /// a place in which to repack.
    fn gains_by_buffer(&self, chunk: &Chunk, host: HostLayout, bytes: u64) -> bool {
        let only_repacks = self.context.caps().quirks.has_no_bus || cfg!(web);
        bytes >= MIN_BUFFERED_BYTES
            && self.can_buffer(chunk)
            && !(only_repacks && chunk.is_contiguous_in(host))
    }

    fn chunks(&self, region: Rect) -> impl Iterator<Item = Chunk> {
        let layout = self.layout();
        let limit = MAX_CHUNK_BYTES.min(1 << self.context.scratch_bytes().max(1).ilog2());
        region
            .cut_at_multiples(self.tiling.tile)
            .flat_map(move |part| {
                let row_bytes =
                    self.texels(part).1[X].len() * layout.encoding.format().texel_bytes();
                let count = part[Y].len().div_ceil((limit / row_bytes).max(1));
                part[Y]
                    .chunks(part[Y].len().div_ceil(count))
                    .map(move |rows| Chunk {
                        rect: Rect([part[X], rows]),
                        place: [
                            part[X].start - region[X].start,
                            rows.start - region[Y].start,
                        ],
                        row_bytes,
                        lead: part[X].start % layout.per_quad() * layout.element_bytes(),
                        element_bytes: layout.element_bytes(),
                    })
            })
    }
}

#[derive(Debug)]
enum Part {
    Buffered(Chunk, Pooled<Buffer>),
    Read(Chunk, Vec<u8>),
}

impl Part {
    fn finish(self, gl: &Gl<'_>, host: &mut HostViewMut<'_>, at: [usize; 2]) -> Result<()> {
        match self {
            Self::Buffered(chunk, buffer) => {
                gl.read_buffer(&buffer, chunk.bytes(), |bytes| chunk.drain(bytes, host, at))?
            }
            Self::Read(chunk, bytes) => chunk.drain(&bytes, host, at),
        }
        Ok(())
    }
}

/// A readback that has been started. Later writes to its grid do not change it.
#[derive(Debug)]
pub(crate) struct Download {
    context: Context,
    parts: Vec<Part>,
    fence: Option<Fence>,
}

impl Download {
    pub fn is_ready(&self) -> Result<bool> {
        let gl = self.context.enter()?;
        self.fence
            .as_ref()
            .map_or(Ok(true), |fence| gl.has_passed(fence))
    }

    /// Waits, and fills the rectangle of `host` whose corner is `at`.
    pub fn finish(self, host: &mut HostViewMut<'_>, at: [usize; 2]) -> Result<()> {
        let gl = self.context.enter()?;
        self.parts
            .into_iter()
            .try_for_each(|part| part.finish(&gl, host, at))
    }
}
