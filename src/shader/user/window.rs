//! Decides whether an input is preloaded, and how much of it.
//!
//! An invocation computes several elements side by side, and their reads overlap. If every offset is
//! a small literal, `main` fetches all the quads that they touch, once, into an array: the *preloaded
//! window*. The compiler keeps that in registers, and each read then only names one.
//!
//! Take one channel, reads as far as `u(-1, -1)` and `u(1, 1)`, and an invocation that computes the
//! quad of elements 8 to 11. Its reads go from column 7 to column 12:
//!
//! ```text
//!             margin        own quad        margin
//! above     . . . 7       8 9 10 11       12 . . .
//! own row   . . . 7       8 9 10 11       12 . . .
//! below     . . . 7       8 9 10 11       12 . . .
//! ```
//!
//! So the margin is one quad and the window 3 by 3. That is 9 fetches, where four elements with nine
//! reads each would make 36.

use super::UserInput;
use crate::caps::Dialect;
use crate::geom::{X, Y};
use crate::shader::{Form, InputSpec, Spec, Stage};

/// The longest offset that is preloaded. The window grows with its square, and registers are few:
/// with four channels, this already takes 5 by 5 quads, or 100 numbers.
const MAX_REACH: usize = 2;

/// The preloaded window of one input. The default is an empty one.
#[derive(Clone, Copy, Default)]
pub(super) struct Window {
    /// The quads to the left of those that the invocation computes, and as many to the right.
    pub margin: usize,
    /// In quads, across and down.
    pub size: [usize; 2],
}

impl Window {
    /// None if the input is to be fetched read by read.
    pub fn of(
        input: &UserInput,
        input_spec: &InputSpec,
        dialect: Dialect,
        spec: &Spec,
    ) -> Option<Self> {
        let reach = input.literal_reach?;
        let is_near = input.radius.is_some() && reach[X].max(reach[Y]) <= MAX_REACH;
        if !is_near || !can_preload(input_spec, dialect, spec) {
            return None;
        }

        let output_quads = match spec.stage {
            Stage::Compute(group) => group.quads,
            Stage::Fragment => 1,
        };
        // The input may have more channels than the output, and so more quads for the same elements.
        let elements = output_quads * spec.layout.per_quad();
        let own_quads = input_spec.layout.quads(elements);
        let margin = input_spec.layout.quads(reach[X]);
        Some(Self {
            margin,
            size: [margin + own_quads + margin, reach[Y] + 1 + reach[Y]],
        })
    }
}

fn can_preload(input: &InputSpec, dialect: Dialect, spec: &Spec) -> bool {
    // A reader indexes the window by its parameters, which GLSL ES 1.00 forbids, and with `%`.
    let can_index = !dialect.is_legacy();
    // The index must become a constant once the reader is inlined. It would not in a raw kernel, nor
    // where a fragment writes only a part of a quad, and learns which at run time.
    let computes_whole_quads =
        spec.body.form() == Form::Element && spec.layout.encoding.texels_per_quad() == 1;
    // The first element of each output quad must also be the first of an input quad.
    let starts_at_a_quad = input.layout.lanes >= spec.layout.lanes;
    can_index && computes_whole_quads && starts_at_a_quad
}
