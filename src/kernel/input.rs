//! How a kernel reads an input.
//!
//! An input's *footprint* is the set of its elements that one output element may read. Its *border* is
//! what a read outside the array gives. Its *reader* is the GLSL function that is generated from both,
//! and that the kernel calls by the input's name.

use super::Sampler;
use crate::border::Border;
use crate::geom::{Shape, X, Y};
use crate::layout::Layout;
use crate::plan::{Footprint, Reach};
use crate::shader::InputSpec;

/// An input's footprint: the elements that one output element may read. It is what lets quadpass
/// cut a kernel's work into tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// Only the element at `p`, as `name(0, 0)`. The input has the output's shape.
    Point,
    /// Any `name(dx, dy)` with both offsets within `radius`. The input has the output's shape.
    Window {
        /// At most [`MAX_WINDOW_RADIUS`](crate::limits::MAX_WINDOW_RADIUS).
        radius: usize,
    },
    /// Any element, also as `name_at(ivec2)`. The input has any shape, and as many elements as the
    /// free texture units hold.
    Anywhere,
    /// As [`Point`](Self::Point), but the input may also have one row, one column or one element,
    /// which then repeats to fill the output's shape. It has no border.
    Broadcast,
}

/// The declaration of an input. An [`Access`] converts to one with one channel and a clamped border.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Input {
    pub(super) access: Access,
    pub(super) channels: usize,
    /// Along x, and along y.
    pub(super) border: [Border; 2],
    pub(super) sampler: Option<Sampler>,
}

impl Input {
    /// One channel, read as a `float`, with a clamped border.
    pub fn new(access: Access) -> Self {
        Self {
            access,
            channels: 1,
            border: [Border::Clamp; 2],
            sampler: None,
        }
    }

    /// One channel, read through a sampler, whose address modes are its border. It is a window if the
    /// sampler has a [`radius`](Sampler::radius), and may otherwise be read anywhere.
    pub fn sampled(sampler: Sampler) -> Self {
        let access = match sampler.radius {
            Some(radius) => Access::Window { radius },
            None => Access::Anywhere,
        };
        Self {
            border: sampler.address,
            sampler: Some(sampler),
            ..Self::new(access)
        }
    }

    /// The input has 1 to 4 channels, and is read as a `float`, `vec2`, `vec3` or `vec4`.
    pub fn channels(self, channels: usize) -> Self {
        Self { channels, ..self }
    }

    /// What lies outside the array.
    pub fn border(self, border: Border) -> Self {
        self.border_xy(border, border)
    }

    /// What lies to the left and right, and what lies above and below. Two constants must be equal.
    pub fn border_xy(self, across: Border, down: Border) -> Self {
        Self {
            border: [across, down],
            ..self
        }
    }

    /// The footprint that it was declared with.
    pub fn access(&self) -> Access {
        self.access
    }

    /// How many [`channels`](Self::channels) it was declared with.
    pub fn channel_count(&self) -> usize {
        self.channels
    }

    /// What it was declared to have to its left and right, and what above and below.
    pub fn borders(&self) -> [Border; 2] {
        self.border
    }

    /// The sampler that it was declared with, if any.
    pub fn sampler(&self) -> Option<Sampler> {
        self.sampler
    }

    /// The reader that a portable body has for a whole array.
    pub(super) fn portable_reader(&self, layout: Layout) -> InputSpec {
        // An input that is read only at `p` is never read outside, and needs no code for its border.
        if self.halo() == Some(0) {
            return InputSpec::plain(layout);
        }
        self.bordered_reader(layout)
    }

    /// A reader for a whole array that applies the border. A raw body always needs one, since the
    /// footprint binds only its fallback.
    pub(super) fn bordered_reader(&self, layout: Layout) -> InputSpec {
        InputSpec {
            edges: self.border.map(Border::edge),
            ..InputSpec::plain(layout)
        }
    }

    /// How far from `p` it may be read, or `None` if it may be read anywhere.
    pub(super) fn radius(&self) -> Option<usize> {
        match self.access {
            Access::Point | Access::Broadcast => Some(0),
            Access::Window { radius } => Some(radius),
            Access::Anywhere => None,
        }
    }

    /// How far from `p` its elements may be fetched. A sample at the rim of a window is blended with
    /// the element just outside.
    pub(super) fn halo(&self) -> Option<usize> {
        let blended = usize::from(self.sampler.is_some());
        self.radius().map(|radius| radius + blended)
    }

    /// Its [`footprint`], or `None` if it may be read anywhere.
    pub(super) fn footprint(
        &self,
        shape: Shape,
        whole: Shape,
        offset: [i64; 2],
    ) -> Option<Footprint> {
        Some(footprint([self.halo()?; 2], shape, whole, offset))
    }
}

/// What the planner is told of an array of `shape` that is read as far as `halo` for an output of
/// `whole`. Element `offset` of the array lies under the output's corner.
pub(super) fn footprint(
    halo: [usize; 2],
    shape: Shape,
    whole: Shape,
    offset: [i64; 2],
) -> Footprint {
    let centre = Reach::moved(offset);
    [X, Y].map(|axis| {
        // Only a broadcast side may differ from the output's, and it has one element. Every read
        // past that is outside the array, where the border repeats it.
        let is_repeated = shape.xy()[axis] != whole.xy()[axis];
        if is_repeated {
            Reach::all(1)
        } else {
            let halo = halo[axis] as i64;
            centre[axis].around(-halo, halo)
        }
    })
}

impl From<Access> for Input {
    fn from(access: Access) -> Self {
        Self::new(access)
    }
}

impl From<Sampler> for Input {
    fn from(sampler: Sampler) -> Self {
        Self::sampled(sampler)
    }
}
