//! Texels to and from host memory, directly or through pixel buffers.
//!
//! GL never sees the length of a slice: it touches as many bytes as the rectangle has, spaced by
//! the pixel-store state. While the gate is held that state is GL's default, under which rows of
//! RGBA texels are tight, and no pixel buffer stays bound. So the lengths asserted here are exact.

use glow::{HasContext, PixelPackData, PixelUnpackData};

use super::object::{Name, Owned};
use super::texture::transfer_type;
use super::{Gl, Texture};
use crate::error::Result;
use crate::geom::{Rect, X, Y};
use crate::layout::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Upload,
    Download,
    /// Neither: it is a storage buffer, and stays on the GPU.
    Storage,
}

impl Direction {
    fn target(self) -> u32 {
        match self {
            Self::Upload => glow::PIXEL_UNPACK_BUFFER,
            Self::Download => glow::PIXEL_PACK_BUFFER,
            Self::Storage => glow::SHADER_STORAGE_BUFFER,
        }
    }
}

/// A pixel buffer or a storage buffer. Only contexts with `Caps::async_transfers` make the first, and
/// fences.
#[derive(Debug)]
pub(crate) struct Buffer {
    pub direction: Direction,
    pub bytes: usize,
    pub(super) name: Owned<glow::Buffer>,
}

/// A point in the stream of commands.
#[derive(Debug)]
pub(crate) struct Fence(Owned<glow::Fence>);

/// The size of a transfer. GL leaves bytes unwritten for texels outside the texture.
fn byte_len(texture: &Texture, texels: Rect) -> usize {
    assert!(texels[X].end <= texture.key.texels[X] && texels[Y].end <= texture.key.texels[Y]);
    texels[X].len() * texels[Y].len() * texture.key.format.texel_bytes()
}

/// Whether the bytes can pass as they are. WebGL takes floats only as a `Float32Array`, and glow
/// makes one over the bytes without asking whether a float may start there.
fn is_aligned(texture: &Texture, bytes: &[u8]) -> bool {
    texture.key.format == Format::Rgba8 || bytes.as_ptr().cast::<f32>().is_aligned()
}

impl Gl<'_> {
    pub fn write_texels(&self, texture: &Texture, texels: Rect, bytes: &[u8]) -> Result<()> {
        assert_eq!(bytes.len(), byte_len(texture, texels));
        if !is_aligned(texture, bytes) {
            let floats: Vec<f32> = bytemuck::pod_collect_to_vec(bytes);
            return self.write_texels(texture, texels, bytemuck::cast_slice(&floats));
        }
        // SAFETY: the slice has exactly the bytes that GL reads; see the module's notes.
        unsafe { self.unpack(texture, texels, PixelUnpackData::Slice(Some(bytes))) };
        self.check_in_time("uploading")
    }

    /// Overwrites all of one layer of a texture of any target.
    pub fn write_layer(&self, texture: &Texture, layer: usize, bytes: &[u8]) -> Result<()> {
        let texels = Rect::whole(texture.key.texels);
        if texture.key.layers == 1 {
            return self.write_texels(texture, texels, bytes);
        }
        assert_eq!(bytes.len(), byte_len(texture, texels));
        self.order(&[&[texture]], None);
        let [width, height] = texture.key.texels.map(|side| side as i32);
        let kind = transfer_type(texture.key.format);
        let data = PixelUnpackData::Slice(Some(bytes));
        // SAFETY: the gate is held, and a profile that has made layers has this call. The slice has
        // exactly the bytes that GL reads; see the module's notes.
        unsafe {
            let raw = self.raw();
            raw.bind_texture(texture.target, Some(texture.name.raw));
            raw.tex_sub_image_3d(
                texture.target,
                0,
                0,
                0,
                layer as i32,
                width,
                height,
                1,
                glow::RGBA,
                kind,
                data,
            );
        }
        self.check_in_time("uploading")
    }

    pub fn read_texels(&self, texture: &Texture, texels: Rect, bytes: &mut [u8]) -> Result<()> {
        assert_eq!(bytes.len(), byte_len(texture, texels));
        if !is_aligned(texture, bytes) {
            let mut floats = vec![0.0_f32; bytes.len() / size_of::<f32>()];
            self.read_texels(texture, texels, bytemuck::cast_slice_mut(&mut floats))?;
            bytes.copy_from_slice(bytemuck::cast_slice(&floats));
            return Ok(());
        }
        // SAFETY: the slice has exactly the bytes that GL writes; see the module's notes.
        unsafe { self.pack(texture, texels, PixelPackData::Slice(Some(bytes))) }?;
        self.verify("reading back")
    }

    /// # Safety
    /// `data` must hold the rectangle's texels.
    unsafe fn unpack(&self, texture: &Texture, texels: Rect, data: PixelUnpackData<'_>) {
        self.order(&[&[texture]], None);
        let [x, y] = texels.corner().map(|at| at as i32);
        let [width, height] = texels.size().map(|len| len as i32);
        let kind = transfer_type(texture.key.format);
        // SAFETY: the gate is held, and the caller vouches for the data.
        unsafe {
            self.raw()
                .bind_texture(texture.target, Some(texture.name.raw));
            self.raw().tex_sub_image_2d(
                texture.target,
                0,
                x,
                y,
                width,
                height,
                glow::RGBA,
                kind,
                data,
            );
        }
    }

    /// # Safety
    /// `data` must have room for the rectangle's texels.
    unsafe fn pack(&self, texture: &Texture, texels: Rect, data: PixelPackData<'_>) -> Result<()> {
        self.order(&[&[texture]], None);
        self.bind_framebuffer_of(texture)?;
        let [x, y] = texels.corner().map(|at| at as i32);
        let [width, height] = texels.size().map(|len| len as i32);
        // SAFETY: the gate is held, and the caller vouches for the room.
        unsafe {
            self.raw().read_pixels(
                x,
                y,
                width,
                height,
                glow::RGBA,
                transfer_type(texture.key.format),
                data,
            )
        };
        Ok(())
    }

    pub fn create_buffer(&self, direction: Direction, bytes: usize) -> Result<Buffer> {
        let (is_available, usage) = match direction {
            Direction::Upload => (self.caps().async_transfers, glow::STREAM_DRAW),
            Direction::Download => (self.caps().async_transfers, glow::STREAM_READ),
            Direction::Storage => (self.caps().profile.has_compute(), glow::DYNAMIC_COPY),
        };
        assert!(is_available && i32::try_from(bytes).is_ok());
        // SAFETY: the gate is held, and every profile has `glGenBuffers`.
        let name = self.own(unsafe { self.raw().create_buffer() }, Name::Buffer)?;
        let buffer = Buffer {
            direction,
            bytes,
            name,
        };
        // SAFETY: the gate is held, and no data is passed.
        self.with_bound(&buffer, |target| unsafe {
            self.raw().buffer_data_size(target, bytes as i32, usage)
        });
        self.check("allocating a buffer").map(|()| buffer)
    }

    pub(super) fn with_bound<R>(&self, buffer: &Buffer, work: impl FnOnce(u32) -> R) -> R {
        let target = buffer.direction.target();
        // SAFETY: the gate is held, and a context that has such a buffer has this target.
        let bind = |name| unsafe { self.raw().bind_buffer(target, name) };
        bind(Some(buffer.name.raw));
        let result = work(target);
        bind(None);
        result
    }

    /// Has `fill` write the texels into `buffer`, and starts their upload from there.
    pub fn write_texels_through(
        &self,
        buffer: &Buffer,
        texture: &Texture,
        texels: Rect,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<()> {
        let len = byte_len(texture, texels);
        self.fill_buffer(buffer, len, fill)?;
        assert_eq!(buffer.direction, Direction::Upload);
        // SAFETY: an unpack buffer of at least `len` bytes is bound, so 0 is an offset into it.
        self.with_bound(buffer, |_| unsafe {
            self.unpack(texture, texels, PixelUnpackData::BufferOffset(0))
        });
        self.flush();
        self.check_in_time("uploading")
    }

    /// Starts reading texels into `buffer`.
    pub fn start_reading(&self, buffer: &Buffer, texture: &Texture, texels: Rect) -> Result<()> {
        assert!(
            buffer.direction == Direction::Download && byte_len(texture, texels) <= buffer.bytes
        );
        #[cfg(web)]
        self.renew_buffer(buffer);
        // SAFETY: a large enough pack buffer is bound, so 0 is an offset into it.
        self.with_bound(buffer, |_| unsafe {
            self.pack(texture, texels, PixelPackData::BufferOffset(0))
        })?;
        self.check_in_time("reading back")
    }

    /// Marks the end of the commands so far, and sends them on their way.
    pub fn fence(&self) -> Result<Fence> {
        assert!(self.caps().async_transfers);
        // SAFETY: the gate is held, and the context has fences.
        let fence = unsafe { self.raw().fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) };
        self.flush();
        // Only on the web does glow notice that it got no fence.
        #[cfg(not(web))]
        let fence = fence.and_then(|fence| match fence.0.is_null() {
            true => Err(String::new()),
            false => Ok(fence),
        });
        let fence = self.own(fence, Name::Fence)?;
        self.check_in_time("reading back").map(|()| Fence(fence))
    }

    pub fn has_passed(&self, fence: &Fence) -> Result<bool> {
        // SAFETY: the gate is held, and the fence lives: the gate closes when a release deletes it.
        match unsafe {
            self.raw()
                .client_wait_sync(fence.0.raw, glow::SYNC_FLUSH_COMMANDS_BIT, 0)
        } {
            glow::ALREADY_SIGNALED | glow::CONDITION_SATISFIED => Ok(true),
            glow::TIMEOUT_EXPIRED => Ok(false),
            _ => Err(self.failure("polling a fence")),
        }
    }
}
