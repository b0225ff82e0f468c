//! What a program is generated from, and so what it is cached by.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use super::user::UserBody;
use crate::border::Edge;
use crate::layout::Layout;

/// What a body defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `vec4 kernel(ivec2 p)`: one element.
    Element,
    /// `vec4 quad(ivec2 q)`: four adjacent numbers.
    Quad,
    /// `void bundle(ivec2 q)`: `BUNDLE_X` by `BUNDLE_Y` quads from shared reads, into `results`.
    /// Each is drawn to a render target of its own.
    Bundle,
    /// `main` itself, as a compute shader that calls `store`.
    Workgroup,
}

/// The body of a built-in op. It is always a `static`, and known by its address.
#[derive(Debug)]
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub form: Form,
    pub inputs: &'static [&'static str],
    pub files: &'static [&'static str],
}

#[derive(Clone, Debug)]
pub(crate) enum Body {
    BuiltIn(&'static BuiltIn),
    User(Rc<UserBody>),
}

impl Body {
    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(body) => body.name,
            Self::User(body) => &body.name,
        }
    }

    pub fn form(&self) -> Form {
        match self {
            Self::BuiltIn(body) => body.form,
            Self::User(body) => body.form(),
        }
    }

    fn address(&self) -> *const () {
        match self {
            Self::BuiltIn(body) => std::ptr::from_ref(*body).cast(),
            Self::User(body) => Rc::as_ptr(body).cast(),
        }
    }
}

impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Body {}

impl Hash for Body {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

/// The shape in which a generated compute `main` runs a portable body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Group {
    pub invocations: [usize; 2],
    /// The quads that each invocation computes, side by side.
    pub quads: usize,
}

impl Group {
    /// Within ES 3.1's 128 invocations, and about square in a texture's memory.
    pub const PLAIN: Self = Self {
        invocations: [8, 16],
        quads: 1,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Fragment,
    /// A body of [`Form::Workgroup`] sets its own shape.
    Compute(Group),
}

/// What a reader is generated from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InputSpec {
    pub layout: Layout,
    pub edges: [Edge; 2],
    /// The size of the bundles whose quads lie in separate layers; 1 by 1 for a plain texture.
    pub layers: [usize; 2],
}

impl InputSpec {
    /// A plain texture with no border.
    pub fn plain(layout: Layout) -> Self {
        Self {
            layout,
            edges: [Edge::Inside; 2],
            layers: [1, 1],
        }
    }
}

/// Everything that a program's text depends on, apart from the dialect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spec {
    pub body: Body,
    pub stage: Stage,
    pub defines: Vec<(&'static str, usize)>,
    /// The body's inputs, then the earlier result if the program accumulates.
    pub inputs: Vec<InputSpec>,
    /// Which of the body's outputs are written. They share a layout, channels apart.
    pub outputs: Range<usize>,
    pub layout: Layout,
    pub scaled: bool,
    pub accumulates: bool,
}
