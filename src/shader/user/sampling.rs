//! The readers of an input that has a sampler.

use std::hash::{Hash, Hasher};

use crate::layout::{Encoding, Layout};
use crate::shader::glsl;
use crate::shader::text::{define, define_flag, put};

/// The numbers in a texel: red, green, blue and alpha.
const TEXEL_LANES: usize = 4;

/// What a sampler's readers are generated from.
#[derive(Clone, Debug)]
pub(crate) struct Sampling {
    /// Whether it blends neighbouring elements.
    pub linear: bool,
    /// Whether it blends neighbouring levels.
    pub mip_linear: bool,
    /// Whether coordinates run from 0 to 1.
    pub normalized: bool,
    pub srgb: bool,
    /// For the level of detail: the bias, the least and the most.
    pub lod: [f32; 3],
    /// The encodings that are left to the hardware's filter.
    pub hardware: &'static [Encoding],
}

impl Sampling {
    /// The hardware blends whole texels, so each must be one element.
    pub fn uses_hardware(&self, layout: Layout) -> bool {
        layout.lanes == TEXEL_LANES && self.hardware.contains(&layout.encoding)
    }

    /// Adds the readers, with `IN_` for the input's prefix and `NAME` for its name.
    pub(super) fn add_readers(&self, text: &mut String, layout: Layout) {
        let [bias, least, most] = self.lod;
        // `Debug` writes 1 as `1.0`, which GLSL needs to see a float.
        put!(text, "#define IN_LOD vec3({bias:?}, {least:?}, {most:?})");
        define(text, "IN_CHANNELS", layout.channels);
        define_flag(text, "IN_LINEAR", self.linear);
        define_flag(text, "IN_MIP_LINEAR", self.mip_linear);
        define_flag(text, "IN_NORMALIZED", self.normalized);
        define_flag(text, "IN_SRGB", self.srgb);
        define_flag(text, "IN_HARDWARE", self.uses_hardware(layout));
        *text += glsl!("lib/user_sampler.glsl");
    }

    /// Every field, in a form that can be compared and hashed. Floats cannot, but their bits can.
    fn key(&self) -> impl Eq + Hash + use<> {
        // With no `..` here, a new field cannot be forgotten.
        let Self {
            linear,
            mip_linear,
            normalized,
            srgb,
            lod,
            hardware,
        } = *self;
        let lod = lod.map(f32::to_bits);
        (linear, mip_linear, normalized, srgb, lod, hardware)
    }
}

impl PartialEq for Sampling {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Sampling {}

impl Hash for Sampling {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
