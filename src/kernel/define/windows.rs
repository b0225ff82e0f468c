//! Holds each input's window against how far the text can be seen to read.
//!
//! A read outside the window gives NaN, but `max` or a comparison swallows that, and leaves a wrong
//! number that looks right. So where constant loops pass the window, it is widened to hold them. To
//! refuse them would be wrong: a condition may well keep every read inside.

use crate::caps::Caps;
use crate::kernel::{Access, Input, KernelBuilder};
use crate::limits::MAX_WINDOW_RADIUS;
use crate::syntax::code::Code;
use crate::syntax::loops::Loop;
use crate::syntax::offsets;

/// A texture holds at least one column of elements for this many texels: four floats, in bytes.
const MOST_TEXELS_PER_ELEMENT: usize = 4;

/// A window is gathered in whole quads, which may add one of four elements at either end.
const GATHERING_SLACK: usize = 8;

/// A portable body's inputs as it will read them.
pub(super) struct Windows {
    pub inputs: Vec<Input>,
    /// Whether a read may still leave its window.
    pub may_stray: bool,
}

impl KernelBuilder {
    pub(super) fn windows(&self, code: &Code<'_>, loops: &[Loop], caps: Option<&Caps>) -> Windows {
        let mut inputs = Vec::new();
        let mut may_stray = false;
        for (name, declared) in &self.inputs {
            let mut input = *declared;
            if let Some(radius) = declared.radius() {
                let reach = offsets::reach(code, loops, name);
                let needed = usize::try_from(reach.known).unwrap_or(usize::MAX);
                let widened = Input {
                    access: Access::Window { radius: needed },
                    ..input
                };
                // The checking mode is there to hold a kernel to what it declares. And a window has
                // the output's shape, which a broadcast input need not have.
                let may_widen = !self.checking && declared.access != Access::Broadcast;
                if needed > radius && may_widen && is_possible(&widened, caps) {
                    input = widened;
                } else {
                    may_stray |= needed > radius;
                }
                // Where a sample falls is known only when the kernel runs.
                may_stray |= reach.has_unknown || declared.sampler.is_some();
            }
            inputs.push(input);
        }
        Windows { inputs, may_stray }
    }
}

/// Whether this window works on arrays of any size.
fn is_possible(window: &Input, caps: Option<&Caps>) -> bool {
    let fits = |caps: &Caps| {
        let halo = window.halo().unwrap_or(0);
        let side = halo + 1 + halo;
        side + GATHERING_SLACK <= caps.limits.texture_size / MOST_TEXELS_PER_ELEMENT
    };
    window.radius() <= Some(MAX_WINDOW_RADIUS) && caps.is_some_and(fits)
}
