//! The declaration of a kernel's input.

use std::ffi::c_int;
use std::mem::offset_of;
use std::ptr;

use quadpass::{Access, Input, Sampler};

use crate::boundary::args;
use crate::boundary::growable::{self, Growable, Options};
use crate::choices::{self, QP_BORDER_CLAMP, QP_FILTER_NEAREST, qp_border, qp_filter, unknown};
use crate::status::{Result, ensure, invalid, qp_status};

/// One of the `QP_ACCESS_` constants: the elements of an input that one output element may read.
pub type qp_access = i32;

/// Only the one at `p`, as `name(0, 0)`. The input has the output's shape.
pub const QP_ACCESS_POINT: qp_access = 1200;
/// Any `name(dx, dy)` with both offsets within the radius. The input has the output's shape.
pub const QP_ACCESS_WINDOW: qp_access = 1201;
/// Any, also as `name_at(ivec2)`. The input has any shape.
pub const QP_ACCESS_ANYWHERE: qp_access = 1202;
/// As a point, but the input may have one row, one column or one element, which repeats.
pub const QP_ACCESS_BROADCAST: qp_access = 1203;

/// How an input is read between its elements, as `name_sample(vec2)` or `name_sample(vec2, float lod)`.
/// Element `i` has its centre at `i + 0.5`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct qp_sampler {
    /// Set by `qp_sampler_init`.
    pub size: usize,
    /// The filter between elements.
    pub filter: qp_filter,
    /// The filter between mipmap levels; `QP_FILTER_NEAREST` by default.
    pub mip_filter: qp_filter,
    /// Coordinates run from 0 to 1 across the array, and do not count elements.
    pub normalized: c_int,
    /// Decodes sRGB to linear light before filtering.
    pub srgb: c_int,
    /// Lets the texture unit filter where it can, with weights of about eight bits.
    pub hardware: c_int,
    /// Is added to every level of detail.
    pub lod_bias: f32,
    /// The least and the greatest level of detail, after its bias. By default 0, and no limit.
    pub lod_clamp: [f32; 2],
}

// SAFETY: it has only numbers, the larger ones first.
unsafe impl Growable for qp_sampler {
    const NAME: &str = "qp_sampler";
    const FIRST_SIZE: usize = offset_of!(Self, lod_clamp) + size_of::<[f32; 2]>();
}

// SAFETY: it starts with its size.
unsafe impl Options for qp_sampler {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        filter: QP_FILTER_NEAREST,
        mip_filter: QP_FILTER_NEAREST,
        normalized: 0,
        srgb: 0,
        hardware: 0,
        lod_bias: 0.0,
        lod_clamp: [0.0, f32::MAX],
    };
}

impl qp_sampler {
    fn convert(self) -> Result<Sampler> {
        Ok(Sampler::new(choices::filter(self.filter)?)
            .mip_filter(choices::filter(self.mip_filter)?)
            .normalized(self.normalized != 0)
            .srgb(self.srgb != 0)
            .hardware(self.hardware != 0)
            .lod_bias(self.lod_bias)
            .lod_clamp(self.lod_clamp[0], self.lod_clamp[1]))
    }
}

/// Fills `sampler` with this filter and the defaults. `size` is `sizeof *sampler`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_sampler_init(
    sampler: *mut qp_sampler,
    size: usize,
    filter: qp_filter,
) -> qp_status {
    // SAFETY: the caller vouches for the size.
    unsafe {
        growable::init("qp_sampler_init", sampler, size, |sampler| {
            sampler.filter = filter
        })
    }
}

/// The declaration of a kernel's input.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct qp_input {
    /// Set by `qp_input_init`.
    pub size: usize,
    /// 1 by default, which is read as a `float`. 2 to 4 are read as a `vec2` to `vec4`.
    pub channels: usize,
    /// The radius of `QP_ACCESS_WINDOW`. With any other access it is 0.
    pub radius: usize,
    /// A sampler, for an input that is a window or is read anywhere; or NULL.
    pub sampler: *const qp_sampler,
    /// Its footprint.
    pub access: qp_access,
    /// What lies to the left and right; `QP_BORDER_CLAMP` by default.
    pub border_across: qp_border,
    /// What lies above and below; `QP_BORDER_CLAMP` by default.
    pub border_down: qp_border,
    /// The value of a constant border.
    pub border_value: f32,
}

// SAFETY: it has only numbers and a raw pointer, the larger ones first.
unsafe impl Growable for qp_input {
    const NAME: &str = "qp_input";
    const FIRST_SIZE: usize = offset_of!(Self, border_value) + size_of::<f32>();
}

// SAFETY: it starts with its size.
unsafe impl Options for qp_input {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        channels: 1,
        radius: 0,
        sampler: ptr::null(),
        access: QP_ACCESS_POINT,
        border_across: QP_BORDER_CLAMP,
        border_down: QP_BORDER_CLAMP,
        border_value: 0.0,
    };
}

impl qp_input {
    fn access(self) -> Result<Access> {
        let access = match self.access {
            QP_ACCESS_POINT => Access::Point,
            QP_ACCESS_WINDOW => {
                return Ok(Access::Window {
                    radius: self.radius,
                });
            }
            QP_ACCESS_ANYWHERE => Access::Anywhere,
            QP_ACCESS_BROADCAST => Access::Broadcast,
            other => return Err(unknown(other, "QP_ACCESS_")),
        };
        ensure!(
            self.radius == 0,
            "the radius is {}, but the access is not QP_ACCESS_WINDOW",
            self.radius
        );
        Ok(access)
    }
}

/// Fills `input` with this access, one channel and a clamped border. `size` is `sizeof *input`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_input_init(
    input: *mut qp_input,
    size: usize,
    access: qp_access,
) -> qp_status {
    // SAFETY: the caller vouches for the size.
    unsafe { growable::init("qp_input_init", input, size, |input| input.access = access) }
}

/// # Safety
/// `input` is null or points to such a struct, whose own pointer is null or points to a sampler.
pub(super) unsafe fn convert(input: *const qp_input) -> Result<Input> {
    // SAFETY: the caller's promise.
    let input = args::required(unsafe { growable::read(input) }?, "input")?;
    // SAFETY: the caller's promise.
    let sampler = unsafe { growable::read(input.sampler) }?;
    let across = choices::border(input.border_across, input.border_value)?;
    let down = choices::border(input.border_down, input.border_value)?;
    let declared = match (sampler, input.access()?) {
        (None, access) => Input::new(access),
        (Some(sampler), Access::Anywhere) => Input::sampled(sampler.convert()?),
        (Some(sampler), Access::Window { radius }) => {
            Input::sampled(sampler.convert()?.radius(radius))
        }
        (Some(_), _) => {
            return Err(invalid!(
                "a sampler needs QP_ACCESS_WINDOW or QP_ACCESS_ANYWHERE"
            ));
        }
    };
    Ok(declared.channels(input.channels).border_xy(across, down))
}
