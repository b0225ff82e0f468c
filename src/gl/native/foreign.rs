//! An application's textures, borrowed for one pass.
//!
//! GL reads zeros from a texture that is missing, incomplete or of the wrong kind, and raises no
//! error. So all that can be found out is checked first, and the parameters that would change what
//! a shader reads are set aside for as long as the texture is borrowed.

use std::num::NonZeroU32;

use glow::HasContext;

use crate::error::{ErrorKind, Result, ensure, error};
use crate::geom::{Shape, X, Y};
use crate::gl::{Gl, Texture};

const TEXTURE_SRGB_DECODE: u32 = 0x8A48;
const DECODE: u32 = 0x8A49;
const HALF_FLOAT_OES: u32 = 0x8D61;
/// Far more texels than a side of any texture has.
const PAST_ANY_EDGE: usize = 1 << 24;

/// An application's texture, as the application describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Foreign {
    pub name: u32,
    pub rectangle: bool,
    pub shape: Shape,
}

/// An application's texture with plain parameters. Dropping it gives the application's own back.
pub(crate) struct Borrowed<'a> {
    gl: &'a Gl<'a>,
    pub texture: Texture,
    changed: Vec<(u32, i32)>,
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        let raw = self.gl.raw();
        let target = self.texture.target;
        // SAFETY: the gate is held, and every profile has these calls.
        unsafe {
            raw.bind_texture(target, Some(self.texture.name.raw));
            for &(parameter, value) in &self.changed {
                raw.tex_parameter_i32(target, parameter, value);
            }
        }
        // A framebuffer of ours would keep the texture alive after the application deletes it.
        self.texture.framebuffer.take();
        self.gl.delete_dropped();
    }
}

impl Gl<'_> {
    /// Borrows level 0 of an application's texture, to read it.
    pub fn borrow_source(&self, foreign: Foreign) -> Result<Borrowed<'_>> {
        let Foreign { name, shape, .. } = foreign;
        let raw = self.raw();
        let identity = &self.caps().identity;
        ensure!(
            self.driver.system.guard.is_some(),
            InvalidArgument,
            "this context is quadpass's own, so texture {name} is not in it; adopt the application's"
        );
        ensure!(
            !foreign.rectangle || identity.has_rectangles(),
            Unsupported,
            "{} has no rectangle textures",
            identity.version
        );
        shape.validate()?;
        let found = NonZeroU32::new(name).map(glow::NativeTexture);
        // SAFETY: the gate is held, and the guard has checked for this function.
        let found = found.filter(|&name| unsafe { raw.is_texture(name) });
        let Some(name_only) = found.and_then(|name| self.unowned(name)) else {
            return Err(error!(
                InvalidArgument,
                "{name} is not the name of one of the application's textures in this GL context"
            ));
        };
        let (target, kind) = match foreign.rectangle {
            true => (glow::TEXTURE_RECTANGLE, "rectangle"),
            false => (glow::TEXTURE_2D, "2-D"),
        };
        // SAFETY: the gate is held, and the context has this target.
        let bound = self.succeeds(|| unsafe { raw.bind_texture(target, found) })?;
        ensure!(
            bound,
            InvalidArgument,
            "texture {name} is not a {kind} texture"
        );
        match identity.version.reaches((0, 0), (3, 1)) {
            true => self.inspect(foreign, target)?,
            false => self.inspect_by_trial(foreign)?,
        }

        let mut borrowed = Borrowed {
            gl: self,
            texture: Texture::foreign(name_only, target, shape.xy()),
            changed: Vec::new(),
        };
        for (parameter, plain) in self.plain_parameters() {
            // SAFETY: the gate is held, and the context has the calls and the parameter, which is
            // a single number.
            unsafe {
                let value = raw.get_tex_parameter_i32(target, parameter);
                if value != plain as i32 {
                    borrowed.changed.push((parameter, value));
                    raw.tex_parameter_i32(target, parameter, plain as i32);
                }
            }
        }
        self.check("setting a texture's parameters aside")
            .map(|()| borrowed)
    }

    /// Borrows level 0 of an application's texture, to draw to it.
    pub fn borrow_target(&self, foreign: Foreign) -> Result<Borrowed<'_>> {
        let borrowed = self.borrow_source(foreign)?;
        let identity = &self.caps().identity;
        let name = foreign.name;
        let encodes = identity.version.reaches((3, 0), (2, 0))
            || identity.has("GL_ARB_framebuffer_sRGB")
            || identity.has("GL_EXT_framebuffer_sRGB");
        let format =
            || self.level_parameter(borrowed.texture.target, glow::TEXTURE_INTERNAL_FORMAT);
        ensure!(
            encodes || !(glow::SRGB..=glow::SRGB8_ALPHA8).contains(&format()),
            Unsupported,
            "texture {name} is sRGB, which this driver cannot encode as it draws"
        );
        match self.bind_framebuffer_of(&borrowed.texture) {
            Err(cause) if cause.kind() == ErrorKind::Driver => Err(error!(
                Unsupported,
                "texture {name} has a format that cannot be drawn to, as RGBA8 can: {cause}"
            )),
            bound => bound.map(|()| borrowed),
        }
    }

    fn plain_parameters(&self) -> Vec<(u32, u32)> {
        let identity = &self.caps().identity;
        let mut plain = vec![
            (glow::TEXTURE_MIN_FILTER, glow::NEAREST),
            (glow::TEXTURE_MAG_FILTER, glow::NEAREST),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
        ];
        if identity.version.reaches((0, 0), (3, 0)) {
            plain.extend([
                (glow::TEXTURE_BASE_LEVEL, 0),
                (glow::TEXTURE_COMPARE_MODE, glow::NONE),
            ]);
        }
        if identity.version.reaches((3, 3), (3, 0))
            || identity.has("GL_ARB_texture_swizzle")
            || identity.has("GL_EXT_texture_swizzle")
        {
            plain.extend((glow::TEXTURE_SWIZZLE_R..).zip(glow::RED..=glow::ALPHA));
        }
        if identity.has("GL_EXT_texture_sRGB_decode") {
            plain.push((TEXTURE_SRGB_DECODE, DECODE));
        }
        plain
    }

    /// Only for desktop GL and ES 3.1.
    fn level_parameter(&self, target: u32, name: u32) -> u32 {
        // SAFETY: the gate is held, and the guard has checked for this function on those versions.
        unsafe { self.raw().get_tex_level_parameter_i32(target, 0, name) as u32 }
    }

    fn inspect(&self, Foreign { name, shape, .. }: Foreign, target: u32) -> Result<()> {
        let (identity, ask) = (&self.caps().identity, |what| {
            self.level_parameter(target, what)
        });
        let size = [glow::TEXTURE_WIDTH, glow::TEXTURE_HEIGHT].map(|side| ask(side) as usize);
        let format = ask(glow::TEXTURE_INTERNAL_FORMAT);
        let typed = identity.version.number >= (3, 0) || identity.has("GL_ARB_texture_float");
        let integers = typed
            && [glow::TEXTURE_RED_TYPE, glow::TEXTURE_ALPHA_TYPE]
                .into_iter()
                .any(|channel| [glow::INT, glow::UNSIGNED_INT].contains(&ask(channel)));
        let colourless = ask(glow::TEXTURE_DEPTH_SIZE) > 0 || format == glow::STENCIL_INDEX8;
        self.check("asking about a texture")?;
        ensure!(
            size != [0, 0],
            InvalidArgument,
            "texture {name} has no image at level 0"
        );
        ensure!(
            size == shape.xy(),
            InvalidArgument,
            "texture {name} has {} rows and {} columns, not {} and {}",
            size[Y],
            size[X],
            shape.rows,
            shape.cols
        );
        ensure!(
            !integers && !colourless,
            InvalidArgument,
            "texture {name} holds integers, depth or stencil (format {format:#06x}), not normalised or float colours"
        );
        Ok(())
    }

    /// Before 3.1, ES tells nothing of an image. But it checks an update of no texels like any
    /// other: the format must be the image's, and the corner must not be past its edges.
    fn inspect_by_trial(&self, Foreign { name, shape, .. }: Foreign) -> Result<()> {
        use glow::{ALPHA, BGRA, LUMINANCE, LUMINANCE_ALPHA, RED, RG, RGB, RGBA, SRGB, SRGB_ALPHA};
        const FORMATS: [u32; 10] = [
            RGBA,
            RGB,
            RG,
            RED,
            BGRA,
            LUMINANCE,
            LUMINANCE_ALPHA,
            ALPHA,
            SRGB_ALPHA,
            SRGB,
        ];
        const TYPES: [u32; 3] = [glow::UNSIGNED_BYTE, glow::FLOAT, HALF_FLOAT_OES];
        let accepts = |(format, kind), corner: [usize; 2]| {
            let [x, y] = corner.map(|at| at.min(i32::MAX as usize) as i32);
            let nothing = glow::PixelUnpackData::Slice(Some(&[0; 16]));
            // SAFETY: the gate is held, and an update of no texels reads no bytes.
            self.succeeds(|| unsafe {
                self.raw()
                    .tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, 0, 0, format, kind, nothing)
            })
        };
        for pair in FORMATS
            .into_iter()
            .flat_map(|f| TYPES.map(|kind| (f, kind)))
        {
            if accepts(pair, [0, 0])? {
                let [width, height] = shape.xy();
                let fits = accepts(pair, [width, height])?
                    && !accepts(pair, [width + 1, 0])?
                    && !accepts(pair, [0, height + 1])?;
                // A driver that skips an empty update unchecked tells nothing, so the application
                // is trusted.
                ensure!(
                    fits || accepts(pair, [PAST_ANY_EDGE; 2])?,
                    InvalidArgument,
                    "texture {name} does not have {height} rows and {width} columns"
                );
                return Ok(());
            }
        }
        Err(error!(
            InvalidArgument,
            "texture {name} has no image of 8-bit or float colours at level 0"
        ))
    }

    /// Whether the driver accepts a call that it may well refuse.
    fn succeeds(&self, call: impl FnOnce()) -> Result<bool> {
        match &self.driver.system.guard {
            // SAFETY: the gate is held.
            Some(guard) => unsafe { guard.quietly(call) },
            None => call(),
        }
        match self.check("asking about a texture") {
            Err(refusal) if refusal.kind() == ErrorKind::Driver => Ok(false),
            checked => checked.map(|()| true),
        }
    }
}
