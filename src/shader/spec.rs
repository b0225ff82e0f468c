//! What a program is generated from, and so what it is cached by.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use super::user::UserBody;
use crate::border::Edge;
use crate::exam::{Answer, Exam};
use crate::layout::Layout;

/// What a body defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// `vec4 kernel(ivec2 p)`: one element.
    Element,
    /// `vec4 quad(ivec2 q)`: four adjacent numbers.
    Quad,
    /// `void bundle(ivec2 q)`: a *bundle*, the `BUNDLE_X` by `BUNDLE_Y` quads that one fragment
    /// computes from shared reads. It puts them in `results`, and each goes to its own render target.
    Bundle,
    /// `main` itself, as a compute shader that calls `store`.
    Workgroup,
    /// `float number(ivec2 p, int lane)`: one number, which a fragment stores as four bytes.
    Number,
}

/// The body of a built-in op. It is always a `static`, and known by its address.
#[derive(Debug)]
pub(crate) struct BuiltIn {
    /// What messages call it.
    pub name: &'static str,
    pub form: Form,
    /// What its text calls each input.
    pub inputs: &'static [&'static str],
    /// Its text, in parts that are joined in this order.
    pub files: &'static [&'static str],
    /// The same in number form, for the GPUs that have no room for more. Empty, if it has none.
    pub numbers: &'static [&'static str],
    /// Sets the problem that each of its programs must solve before it is trusted.
    pub exam: fn(&mut Exam<'_>) -> Answer,
}

/// The GLSL that a shader is generated around.
#[derive(Clone, Debug)]
pub(crate) enum Body {
    BuiltIn(&'static BuiltIn),
    /// The number form of a built-in body.
    Numbers(&'static BuiltIn),
    /// Made at run time, and known by its content.
    User(Rc<UserBody>),
}

impl Body {
    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(body) | Self::Numbers(body) => body.name,
            Self::User(body) => &body.name,
        }
    }

    pub fn form(&self) -> Form {
        match self {
            Self::BuiltIn(body) => body.form,
            Self::Numbers(_) => Form::Number,
            Self::User(body) => body.form(),
        }
    }
}

/// Two bodies are equal if they give the same shader. Every step looks its program up, so this
/// must be quick.
impl PartialEq for Body {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::BuiltIn(a), Self::BuiltIn(b)) | (Self::Numbers(a), Self::Numbers(b)) => {
                std::ptr::eq(*a, *b)
            }
            // Most often it is the very body that the program was compiled for.
            (Self::User(a), Self::User(b)) => Rc::ptr_eq(a, b) || a.has_content_of(b),
            _ => false,
        }
    }
}

impl Eq for Body {}

impl Hash for Body {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::BuiltIn(body) | Self::Numbers(body) => std::ptr::hash(*body, state),
            Self::User(body) => state.write_u64(body.content_hash()),
        }
    }
}

/// The shape in which a generated compute `main` runs a portable body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Group {
    /// Those of one workgroup, across and down.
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

/// The kind of shader that a body runs in.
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
    /// The border mode along each axis.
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
    /// Constants for the body, such as the size of a tile.
    pub defines: Vec<(&'static str, usize)>,
    /// The body's inputs, then the earlier result if the program accumulates.
    pub inputs: Vec<InputSpec>,
    /// Which of the body's outputs are written. They share a layout, channels apart.
    pub outputs: Range<usize>,
    pub layout: Layout,
    /// Whether the result is multiplied by a factor before it is stored.
    pub scaled: bool,
    /// Whether an earlier result is added to it.
    pub accumulates: bool,
}
