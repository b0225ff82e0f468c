//! How a kernel reads an input between its elements.
//!
//! To *sample* an array is to read it at a position that need not be an element's centre, and the
//! *filter* is the rule that makes a value from the elements nearby. *Mipmaps* are copies of the array,
//! each half the size of the one before. A *level of detail*, or lod, picks among them: 0 is the array
//! itself, 1 the first copy, and a fraction lies between two.
//!
//! The shader does the filtering, unless the user asks for the hardware's. GL's own filters blend
//! whole texels, and a texel here may hold several elements, or only a part of one.

use crate::border::Border;
use crate::caps::Caps;
use crate::filter::Filter;
use crate::layout::Encoding;
use crate::shader::user::Sampling;

/// The upper clamp of a level of detail that has been given none. It is GL's own default, and far past
/// the last level of any array.
const NO_LOD_LIMIT: f32 = 1000.0;

/// Declares an input that is read as `name_sample(vec2)` or `name_sample(vec2, float lod)`, as CUDA
/// reads a texture object. It converts to an [`Input`](super::Input) that may be read anywhere, unless
/// it has a [`radius`](Self::radius).
///
/// Element `i` has its centre at `i + 0.5`.
///
/// # Example
/// ```
/// use quadpass::{Context, Filter, Kernel, Sampler};
///
/// let gpu = Context::new()?;
/// let source = "float kernel(ivec2 p) { return src_sample(vec2(p) + vec2(0.75, 0.5)); }";
/// let shift = Kernel::builder("shift", source).input("src", Sampler::new(Filter::Linear)).build(&gpu)?;
/// let src = gpu.upload((1, 3), &[0.0_f32, 4.0, 12.0])?;
/// assert_eq!(shift.bind("src", &src).run::<f32>()?.to_vec()?, [1.0, 6.0, 12.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Sampler {
    pub(super) address: [Border; 2],
    pub(super) radius: Option<usize>,
    filter: Filter,
    mip_filter: Filter,
    normalized: bool,
    srgb: bool,
    hardware: bool,
    /// The bias that is added to a level of detail, and the least and the most that the sum may be.
    pub(super) lod: [f32; 3],
}

impl Sampler {
    /// Clamped, in coordinates that count elements, with the nearest mipmap level.
    pub fn new(filter: Filter) -> Self {
        Self {
            address: [Border::Clamp; 2],
            radius: None,
            filter,
            mip_filter: Filter::Nearest,
            normalized: false,
            srgb: false,
            hardware: false,
            lod: [0.0, 0.0, NO_LOD_LIMIT],
        }
    }

    /// What lies outside the array.
    pub fn address(self, mode: Border) -> Self {
        self.address_xy(mode, mode)
    }

    /// What lies to the left and right, and what lies above and below. Two constants must be equal.
    pub fn address_xy(self, across: Border, down: Border) -> Self {
        Self {
            address: [across, down],
            ..self
        }
    }

    /// Makes the input a [window](super::Access::Window): every sample falls on an element within
    /// `radius` of `p`, as in advection at a bounded speed. Any other gives NaN.
    ///
    /// The input then has the output's shape, and is tiled and streamed at any size. It cannot read
    /// [`Mipmaps`](super::Mipmaps).
    pub fn radius(self, radius: usize) -> Self {
        Self {
            radius: Some(radius),
            ..self
        }
    }

    /// Coordinates run from 0 to 1 across the array, whatever its size.
    pub fn normalized(self, normalized: bool) -> Self {
        Self { normalized, ..self }
    }

    /// Decodes sRGB to linear light before filtering. The last of two or four channels is alpha, and
    /// is left as it is, as is a constant border.
    pub fn srgb(self, srgb: bool) -> Self {
        Self { srgb, ..self }
    }

    /// How a level of detail between two levels is read.
    pub fn mip_filter(self, mip_filter: Filter) -> Self {
        Self { mip_filter, ..self }
    }

    /// Is added to every level of detail.
    pub fn lod_bias(self, bias: f32) -> Self {
        let [_, least, most] = self.lod;
        Self {
            lod: [bias, least, most],
            ..self
        }
    }

    /// Clamps the level of detail, after its bias.
    pub fn lod_clamp(self, low: f32, high: f32) -> Self {
        let [bias, _, _] = self.lod;
        Self {
            lod: [bias, low, high],
            ..self
        }
    }

    /// Lets the texture unit do linear filtering: one read in place of four, with weights of about
    /// eight bits. The error is at most 1/128 of the range of the four elements, and 1/128 more for
    /// 8-bit data.
    ///
    /// It applies to float and 8-bit arrays of three or four channels, from GL 3 and ES 3 up, without
    /// sRGB decoding or a radius, if they fit in one texture and the driver can filter them. Anything
    /// else is filtered exactly.
    pub fn hardware(self, hardware: bool) -> Self {
        Self { hardware, ..self }
    }

    /// What the generator needs to know. Without `caps`, nothing is left to the hardware.
    pub(super) fn sampling(&self, caps: Option<&Caps>) -> Sampling {
        Sampling {
            linear: self.filter == Filter::Linear,
            mip_linear: self.mip_filter == Filter::Linear,
            normalized: self.normalized,
            srgb: self.srgb,
            // These are written into the shader, and GLSL has no literal for infinity.
            lod: self.lod.map(|number| number.clamp(-f32::MAX, f32::MAX)),
            hardware: match caps {
                Some(caps) => self.hardware_encodings(caps),
                None => &[],
            },
        }
    }

    /// The encodings of the arrays that the texture unit is to filter.
    fn hardware_encodings(&self, caps: &Caps) -> &'static [Encoding] {
        if !self.hardware || self.filter != Filter::Linear {
            return &[];
        }
        // A window is read from tiles and staging textures, and the result must not depend on which.
        if self.radius.is_some() {
            return &[];
        }
        // sRGB must be decoded before it is filtered, and it is the shader that decodes it.
        if self.srgb {
            return &[];
        }
        // The old dialects have no fetch that ignores the filter, which the exact reads need.
        if caps.profile.is_legacy() {
            return &[];
        }
        // Desktop GL can filter floats, but ES needs an extension for that.
        if caps.dialect.es && !caps.identity.has("GL_OES_texture_float_linear") {
            return &[Encoding::U8];
        }
        &[Encoding::U8, Encoding::F32]
    }
}
