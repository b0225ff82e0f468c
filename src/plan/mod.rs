//! Cuts a pass into steps that fit the device. Nothing here calls GL.
//!
//! # The problem
//!
//! A *pass* runs one shader over a rectangle of an output array. Each element may be a sum of many
//! *terms*, such as the taps of a filter or the products of a matrix multiplication. The terms are
//! numbered along two axes, so the sum is a rectangle too. It is 1 by 1 where nothing is summed.
//!
//! One draw or dispatch cannot always do all that. An array too large for one texture is stored in
//! several, its *tiles*, which meet at *seams*, and a shader sees only one texture of each array.
//! Drivers also limit how long a command, or a loop in a shader, may run.
//!
//! # The plan
//!
//! So the output is cut into *pieces* and the sum into *slices*. A *step* computes one slice for
//! one piece, and adds it to what the slice before left. When a step reads an input on both sides
//! of a seam, what it reads is first *gathered*: copied into one *staging texture*.
//!
//! The cuts ensure that:
//!
//! - a piece lies in one tile of the output;
//! - what a step reads of an input lies in one tile, or fits in one staging texture;
//! - a step's work is bounded, and so are its loops.
//!
//! # The files, in reading order
//!
//! | File | The question that it answers |
//! | --- | --- |
//! | `tiling` | How is an array cut into tiles? |
//! | `reach` | Which positions of an input does a step read? |
//! | `view` | Which elements must the shader be shown, given the border mode? |
//! | `source` | Are those in one tile, and where in the texture does the step begin? |
//! | `job` | What must the planner know of a pass? |
//! | `slices` | Where is the sum cut? |
//! | `pieces`, `cut` | Where is the output cut? |
//! | `seam` | Which cuts leave only thin strips to gather? |

mod cut;
mod job;
mod pieces;
mod reach;
mod seam;
mod slices;
mod source;
mod tiling;
mod view;

pub(crate) use job::Job;
pub(crate) use reach::{Footprint, Reach};
pub(crate) use slices::SLICES_IN_A_GROUP;
pub(crate) use source::{Reading, Source};
pub(crate) use tiling::Tiling;
pub(crate) use view::View;

use smallvec::SmallVec;

use crate::error::Result;
use crate::geom::Rect;

/// What something is cut into. A small pass is never cut, and takes so little time that an
/// allocation would show. So a single part stays off the heap.
pub(crate) type Parts<T> = SmallVec<[T; 1]>;

/// The steps of a pass: every piece runs once for each slice.
#[derive(Debug)]
pub(crate) struct Plan {
    pub pieces: Parts<Rect>,
    pub slices: Parts<Rect>,
}

impl Plan {
    /// Fails if what a single element reads of an input cannot fit in a texture.
    pub fn new(job: &Job<'_>) -> Result<Self> {
        // Slices come first, because how large a piece may be depends on them.
        let slices = slices::slices(job);
        let pieces = pieces::pieces(job, &slices)?;
        Ok(Self { pieces, slices })
    }

    pub fn step_count(&self) -> usize {
        self.pieces.len() * self.slices.len()
    }
}

#[cfg(test)]
mod tests;
