//! A user's kernel as a body, and the code that goes around it.
//!
//! This file says what such a body is. `library` writes what comes before its text, with the help
//! of `input`, and `call` writes what comes after. `paste` and `patch` each make one body of several,
//! every one of which is then a `part`.
//!
//! Every top-level name of a body takes a *prefix* in a shader, so that the user's `gain` is
//! `qp_b0_gain` there. A body holds its text with a mark in place of the prefix, as
//! [`rename`] leaves it, and whoever generates a shader says which prefix to use.

mod call;
mod input;
mod library;
mod mosaic;
mod part;
mod paste;
mod patch;
mod ring;
mod sampling;
mod window;

use std::hash::BuildHasher;
use std::ops::Deref;

use rustc_hash::FxBuildHasher;

use super::Form;
use crate::layout::{Encoding, Layout};
use crate::syntax::lines::Lines;
use crate::syntax::words::float_type;
use crate::syntax::{rename, words};
pub(crate) use input::UserInput;
pub(crate) use mosaic::Mosaic;
pub(crate) use part::Part;
pub(crate) use patch::{PatchShape, Patchwork, Reading};
pub(crate) use sampling::Sampling;
pub(crate) use window::{SHARES_ROWS, SHARING_GROUP};

/// llvmpipe allows the loops of one invocation 65,535 turns in all. This leaves a few for our own.
pub(crate) const MAX_TURNS: usize = 65_500;

/// What stands for an element whose loops were cut short, where the host is to look for one. Unlike
/// NaN, it is nothing that a kernel would give by itself: it has no meaning, and is far from 1.
pub(crate) const CUT_MARK: f32 = -8.765_432e23;

/// What a program made from a user's text does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// It computes the outputs from `kernel`.
    Portable,
    /// It calls `kernel`, and writes each element's first fault as four channels.
    Inspector,
    /// It runs the user's `main` in workgroups of this size. A second output takes a fault.
    Raw([usize; 3]),
    /// It takes many steps of other bodies, on patches of this shape. Its text has `main`.
    Patch(PatchShape),
}

/// All of a body that reaches a shader. Bodies with equal content share their programs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Content {
    /// The user's code, with its top-level names marked.
    pub text: String,
    /// Statements that give the text's own variables their first values, marked likewise.
    pub resets: String,
    /// Each uniform's type and marked name, as in `vec2 @centre` or `float @weights[9]`.
    pub uniforms: Vec<String>,
    /// Those of our functions, such as `imod`, that the text overloads.
    pub overloads: Vec<&'static str>,
    pub role: Role,
    /// Whether it runs a *canary*: a last, short loop, which shows if the driver has begun to cut
    /// loops short.
    pub canary: bool,
    /// Whether an element that the canary finds spoiled is [`CUT_MARK`]. Otherwise it is NaN.
    pub marks_cuts: bool,
    /// Whether a read outside a window is recorded as a fault.
    pub reports_strays: bool,
    pub inputs: Vec<UserInput>,
    /// Whether `kernel` returns its one output. Otherwise it has `out` parameters.
    pub returns: bool,
    /// The channels of each output.
    pub outputs: Vec<usize>,
}

/// A [`Content`] with a name. The content's fields can be read through it but not changed, which
/// keeps its hash true.
#[derive(Debug)]
pub(crate) struct UserBody {
    /// What messages call it. It never reaches a shader.
    pub name: String,
    /// The files that its lines came from. They do not reach one either.
    pub lines: Lines,
    content: Content,
    /// Worked out once: every step looks its program up, and the text may be a megabyte long.
    hash: u64,
}

impl UserBody {
    pub fn new(lines: Lines, content: Content) -> Self {
        Self {
            name: lines.name().to_owned(),
            lines,
            hash: FxBuildHasher.hash_one(&content),
            content,
        }
    }

    /// The same body, reading those inputs that have one through a mosaic.
    pub fn with_mosaics(&self, mosaics: &[Option<Mosaic>]) -> Self {
        let mut content = self.content.clone();
        for (input, &mosaic) in content.inputs.iter_mut().zip(mosaics) {
            input.mosaic = mosaic;
            // The hardware cannot blend across a seam or a fold.
            if let (Some(sampling), Some(_)) = (&mut input.sampling, mosaic) {
                sampling.hardware = &[];
            }
        }
        Self::new(self.lines.clone(), content)
    }

    pub(super) fn content_hash(&self) -> u64 {
        self.hash
    }

    pub(super) fn has_content_of(&self, other: &Self) -> bool {
        // Equal hashes prove nothing, and a wrong program would give wrong numbers in silence.
        self.hash == other.hash && self.content == other.content
    }
}

impl Deref for UserBody {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl Content {
    pub(super) fn form(&self) -> Form {
        match self.role {
            Role::Raw(_) | Role::Patch(_) => Form::Workgroup,
            Role::Portable | Role::Inspector => Form::Element,
        }
    }

    /// The user's code as a driver is to see it.
    pub fn text_with(&self, prefix: &str) -> String {
        rename::with_prefix(&self.text, prefix) + "\n"
    }

    /// The turns that the loops may take for one element, or in one invocation of a raw kernel.
    ///
    /// An invocation computes a quad. That is four elements of a `float` output, which so have
    /// 65,500 / 4 = 16,375 turns each.
    pub fn max_turns(&self) -> usize {
        if let Role::Raw(_) = self.role {
            return MAX_TURNS;
        }
        let mut most_elements = 1;
        for &channels in &self.outputs {
            let elements = Layout::packed(Encoding::F32, channels).per_quad();
            most_elements = most_elements.max(elements);
        }
        MAX_TURNS / most_elements
    }
}

/// What a shader calls a uniform of a body with this prefix.
pub(super) fn uniform_name(name: &str, prefix: &str) -> String {
    let is_ours = name.starts_with("qp_") || words::OUR_UNIFORMS.contains(&name);
    if is_ours {
        return name.to_owned();
    }
    rename::with_prefix(&rename::marked(name), prefix)
}
