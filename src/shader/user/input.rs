//! The readers that a user's kernel calls: for an input `u`, they are `u`, `u_at` and `u_sample`.
//! They stand on those of `glsl/lib/reader.glsl`, which every body has.

use super::window::Window;
use super::{Sampling, float_type};
use crate::geom::{X, Y};
use crate::layout::Layout;
use crate::shader::text::{define, define_each, define_flag, put};
use crate::shader::{glsl, input_prefix};
use crate::syntax::rename;

/// An input of a user's kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UserInput {
    /// As the user declared it.
    pub name: String,
    pub channels: usize,
    /// None, if it may be read anywhere.
    pub radius: Option<usize>,
    /// How far the reads go along each axis, if all their offsets are literals.
    pub literal_reach: Option<[usize; 2]>,
    pub sampling: Option<Sampling>,
}

impl UserInput {
    /// The readers of this input as number `index`, with their names marked.
    pub(super) fn readers(&self, index: usize, layout: Layout, window: Option<Window>) -> String {
        let mut text = String::new();
        define(&mut text, "IN_TYPE", float_type(self.channels));
        put!(text, "uniform ivec2 NAME_size;");
        if let Some(sampling) = &self.sampling {
            sampling.add_readers(&mut text, layout);
        }
        define_flag(&mut text, "IN_ANYWHERE", self.radius.is_none());
        define(&mut text, "IN_INDEX", index);
        define_flag(&mut text, "IN_SAMPLED", self.sampling.is_some());
        define(&mut text, "IN_RADIUS", self.radius.unwrap_or(0));

        let Window { margin, size } = window.unwrap_or_default();
        define_flag(&mut text, "IN_PRELOADED", window.is_some());
        define(&mut text, "IN_MARGIN", margin);
        define(&mut text, "IN_WINDOW_X", size[X]);
        define(&mut text, "IN_WINDOW_Y", size[Y]);
        define_each(&mut text, "IN_EACH_CELL", 0..size[X] * size[Y]);
        text += glsl!("lib/user_input.glsl");

        // The user's name goes in last, so that nothing in it is replaced.
        let text = text.replace("IN_", &input_prefix(index));
        text.replace("NAME", &rename::marked(&self.name))
    }
}
