//! Textures, each attached to a framebuffer of its own by the time it is drawn to or read back.

use std::cell::{Cell, OnceCell};

use glow::HasContext;

use super::Gl;
use super::object::{Name, Owned};
use super::pass::LastUse;
use crate::caps::Profile;
use crate::error::{ErrorKind, Result, error};
use crate::layout::{Format, ROW_ALIGNMENT};

/// On a driver that wants framebuffers early, a texture of this size gets one as it is made. On an
/// H200, the first upload of 144 MB then takes 14 ms, not 80, and the first readback is spared over
/// 100 ms. A smaller texture has little to lose, and may never need a framebuffer.
const EARLY_FRAMEBUFFER_BYTES: u64 = 1 << 20;

/// How a float texture is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatSpelling {
    /// `RGBA32F`.
    Sized,
    /// `RGBA` with `FLOAT` data, which is all that most ES 2.0 devices know.
    Unsized,
}

impl FloatSpelling {
    pub fn candidates(profile: Profile) -> &'static [Self] {
        match profile {
            // WebGL 1 knows no other, and would complain of the first in the page's console.
            Profile::Gles2 if cfg!(web) => &[Self::Unsized],
            Profile::Gles2 => &[Self::Sized, Self::Unsized],
            _ => &[Self::Sized],
        }
    }
}

/// All that tells one texture from another, its contents apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextureKey {
    pub format: Format,
    pub texels: [usize; 2],
    /// With more than one, this is an array texture whose layers are drawn to at once.
    pub layers: usize,
}

impl TextureKey {
    /// The memory it takes.
    pub fn bytes(&self) -> u64 {
        let row = (self.texels[0] * self.format.texel_bytes()).next_multiple_of(ROW_ALIGNMENT);
        row as u64 * self.texels[1] as u64 * self.layers as u64
    }

    pub(super) fn target(&self) -> u32 {
        if self.layers > 1 {
            glow::TEXTURE_2D_ARRAY
        } else {
            glow::TEXTURE_2D
        }
    }
}

/// The type of a number in a transfer. The transfer's format is always RGBA.
pub(super) fn transfer_type(format: Format) -> u32 {
    match format {
        Format::Rgba32F => glow::FLOAT,
        Format::Rgba8 => glow::UNSIGNED_BYTE,
    }
}

#[derive(Debug)]
pub(crate) struct Texture {
    pub key: TextureKey,
    pub(super) name: Owned<glow::Texture>,
    pub(super) target: u32,
    pub(super) framebuffer: OnceCell<Owned<glow::Framebuffer>>,
    pub(super) last_use: LastUse,
    pub(super) is_linear: Cell<bool>,
}

impl Texture {
    /// An application's texture. Whatever its format, shaders read and write it as four floats.
    #[cfg(not(web))]
    pub(super) fn foreign(name: Owned<glow::Texture>, target: u32, texels: [usize; 2]) -> Self {
        Self {
            key: TextureKey {
                format: Format::Rgba32F,
                texels,
                layers: 1,
            },
            name,
            target,
            framebuffer: OnceCell::new(),
            last_use: LastUse::default(),
            is_linear: Cell::new(false),
        }
    }

    pub fn is_rectangle(&self) -> bool {
        self.target == glow::TEXTURE_RECTANGLE
    }
}

impl Gl<'_> {
    /// A texture with undefined contents.
    pub fn create_texture(&self, key: TextureKey) -> Result<Texture> {
        let texture = self.create_for_target(key, key.target())?;
        if self.caps().quirks.wants_early_framebuffers && key.bytes() >= EARLY_FRAMEBUFFER_BYTES {
            // This makes the framebuffer. If that is incomplete, whatever needs it will say so.
            self.can_draw_to(&texture)?;
        }
        Ok(texture)
    }

    /// A stand-in for a rectangle texture of the application's, on a driver that has those.
    pub fn create_rectangle(&self, key: TextureKey) -> Result<Texture> {
        self.create_for_target(key, glow::TEXTURE_RECTANGLE)
    }

    fn create_for_target(&self, key: TextureKey, target: u32) -> Result<Texture> {
        let raw = self.raw();
        let profile = self.caps().profile;
        let [width, height] = key.texels.map(|side| side as i32);
        let internal = match (key.format, self.driver.float_spelling.get()) {
            (Format::Rgba32F, FloatSpelling::Sized) => glow::RGBA32F,
            (Format::Rgba32F, FloatSpelling::Unsized) => glow::RGBA,
            (Format::Rgba8, _) if profile.is_legacy() && profile.floor().es => glow::RGBA,
            (Format::Rgba8, _) => glow::RGBA8,
        };
        let kind = transfer_type(key.format);
        let nothing = glow::PixelUnpackData::Slice(None);
        // SAFETY: the gate is held. Only profiles that have the calls ask for layers or immutable
        // storage. No unpack buffer stays bound between our calls, so a null pointer reads nothing.
        let name = unsafe {
            let name = self.own(raw.create_texture(), Name::Texture)?;
            raw.bind_texture(target, Some(name.raw));
            // Without these a texture is incomplete on ES, and reads as zeros.
            raw.tex_parameter_i32(target, glow::TEXTURE_MIN_FILTER, glow::NEAREST as i32);
            raw.tex_parameter_i32(target, glow::TEXTURE_MAG_FILTER, glow::NEAREST as i32);
            raw.tex_parameter_i32(target, glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE as i32);
            raw.tex_parameter_i32(target, glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE as i32);
            if key.layers > 1 {
                raw.tex_image_3d(
                    target,
                    0,
                    internal as i32,
                    width,
                    height,
                    key.layers as i32,
                    0,
                    glow::RGBA,
                    kind,
                    nothing,
                );
            } else if profile.has_compute() {
                // ES binds only immutable textures as images.
                raw.tex_storage_2d(target, 1, internal, width, height);
            } else {
                raw.tex_image_2d(
                    target,
                    0,
                    internal as i32,
                    width,
                    height,
                    0,
                    glow::RGBA,
                    kind,
                    nothing,
                );
            }
            name
        };
        self.check("allocating a texture")?;
        Ok(Texture {
            key,
            name,
            target,
            framebuffer: OnceCell::new(),
            last_use: LastUse::default(),
            is_linear: Cell::new(false),
        })
    }

    /// Binds the framebuffer that has all of the texture's layers attached.
    pub(super) fn bind_framebuffer_of(&self, texture: &Texture) -> Result<()> {
        if let Some(framebuffer) = texture.framebuffer.get() {
            // SAFETY: the gate is held, and every profile has framebuffers.
            unsafe {
                self.raw()
                    .bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.raw))
            };
        } else {
            let framebuffer = self.bind_new_framebuffer(&[texture])?;
            texture.framebuffer.get_or_init(|| framebuffer);
        }
        Ok(())
    }

    /// Whether one draw can write all the layers of this texture.
    pub fn can_draw_to(&self, texture: &Texture) -> Result<bool> {
        match self.bind_framebuffer_of(texture) {
            Ok(()) => Ok(true),
            Err(error) if error.kind() == ErrorKind::Driver => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Binds the default framebuffer, which is a canvas in a browser.
    pub(super) fn bind_canvas(&self) {
        // SAFETY: the gate is held, and every profile has framebuffers.
        unsafe { self.raw().bind_framebuffer(glow::FRAMEBUFFER, None) };
    }

    /// Binds a new framebuffer, with each layer of each texture as a render target.
    pub(super) fn attach_to_new_framebuffer(
        &self,
        textures: &[&Texture],
    ) -> Result<Owned<glow::Framebuffer>> {
        let raw = self.raw();
        let layers = textures
            .iter()
            .flat_map(|texture| (0..texture.key.layers).map(move |layer| (texture, layer)));
        let mut attachments = Vec::new();
        // SAFETY: the gate is held. Legacy profiles, which lack layers and `glDrawBuffers`, have a
        // limit of one render target, and the planner keeps to it.
        unsafe {
            let framebuffer = self.own(raw.create_framebuffer(), Name::Framebuffer)?;
            raw.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.raw));
            for (attachment, (texture, layer)) in (glow::COLOR_ATTACHMENT0..).zip(layers) {
                let name = Some(texture.name.raw);
                match texture.key.layers {
                    1 => raw.framebuffer_texture_2d(
                        glow::FRAMEBUFFER,
                        attachment,
                        texture.target,
                        name,
                        0,
                    ),
                    _ => raw.framebuffer_texture_layer(
                        glow::FRAMEBUFFER,
                        attachment,
                        name,
                        0,
                        layer as i32,
                    ),
                }
                attachments.push(attachment);
            }
            if attachments.len() > 1 {
                raw.draw_buffers(&attachments);
            }
            Ok(framebuffer)
        }
    }

    /// As [`attach_to_new_framebuffer`](Self::attach_to_new_framebuffer), and makes sure that the
    /// driver can draw to it.
    pub(super) fn bind_new_framebuffer(
        &self,
        textures: &[&Texture],
    ) -> Result<Owned<glow::Framebuffer>> {
        let framebuffer = self.attach_to_new_framebuffer(textures)?;
        // SAFETY: the gate is held, and every profile has framebuffers.
        let status = unsafe { self.raw().check_framebuffer_status(glow::FRAMEBUFFER) };
        self.check("attaching a texture to a framebuffer")?;
        match status {
            glow::FRAMEBUFFER_COMPLETE => Ok(framebuffer),
            _ => self.unless_reset().and(Err(error!(
                Driver,
                "the driver cannot render to a texture: its framebuffer is incomplete ({status:#06x})"
            ))),
        }
    }
}
