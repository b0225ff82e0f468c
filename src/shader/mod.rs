//! Turns a body into the text of a shader that this context can run.
//!
//! A *body* is the GLSL that an op or a user writes: a function that computes one element, say. It
//! never names a sampler or an output. We add the version line, a set of *readers* for each input,
//! the *writer* that stores a result, and `main`. That is why the same body runs from ES 2.0 to
//! GL 4.3, as a fragment or a compute shader, on any layout.
//!
//! What we add comes from the *templates* in `glsl/lib`. They are plain GLSL, which we steer with
//! `#define` lines. A template that is repeated for each input writes `IN_` where that input's own
//! prefix goes. A [`Spec`] holds all the choices, so equal specs give equal text.
//!
//! This module only builds strings, so its tests need no GL context.

pub(crate) mod log;
mod prelude;
mod spec;
mod text;
pub(crate) mod user;

use std::ops::Range;

use crate::caps::Dialect;
use crate::syntax::lines::Lines;
use crate::syntax::{rename, stand_ins};
pub(crate) use spec::{Body, BuiltIn, Form, Group, InputSpec, Spec, Stage};
use text::put;
use user::UserBody;

/// The text of a file under `glsl/`.
macro_rules! glsl {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/glsl/", $path))
    };
}

/// A body in element form that is its own number form, since it reads only through the readers
/// `_own` and `_number`. It takes a name, the inputs' names, the files and the exam.
macro_rules! built_in {
    ($name:literal, $inputs:expr, [$($path:literal),+], $exam:expr) => {
        $crate::shader::BuiltIn {
            name: $name,
            form: $crate::shader::Form::Element,
            inputs: &$inputs,
            files: &[$($crate::shader::glsl!($path)),+],
            numbers: &[
                $($crate::shader::glsl!($path),)+
                $crate::shader::glsl!("lib/own_number.glsl"),
            ],
            exam: $exam,
        }
    };
}

pub(crate) use {built_in, glsl};

/// The prefix for the names of the user's body in a shader.
const BODY_PREFIX: &str = "qp_b0_";

/// What `glsl/lib/reader.glsl` defines for an input that a built-in body may use.
const READERS: [&str; 9] = [
    "at", "number", "own", "quad", "clamped", "holds", "spread", "bordered", "PER_QUAD",
];

/// The text of a fragment or compute shader.
#[derive(Debug)]
pub(crate) struct Source {
    pub text: String,
    /// The lines of `text`, counted from 1, that are the body's own.
    body_lines: Range<usize>,
    /// For a user's body: the files that those lines came from.
    origins: Option<Lines>,
}

impl Source {
    /// A driver's log about this text, with the body's own names, and its places as `name:line`.
    pub fn translate_log(&self, name: &str, log: &str) -> String {
        let mut log = rename::without_prefix(log, BODY_PREFIX);
        for function in stand_ins::NAMES {
            log = log.replace(&stand_ins::name_for(function), function);
        }
        let one_file = Lines::new(name);
        let origins = self.origins.as_ref().unwrap_or(&one_file);
        log::translate(&log, origins, &self.body_lines)
    }
}

/// The start of every name that belongs to input `index`.
pub(crate) fn input_prefix(index: usize) -> String {
    format!("qp_in{index}_")
}

/// What a generated shader calls the uniform that `body` knows as `name`.
pub(crate) fn uniform_name(body: &Body, name: &str) -> String {
    match body {
        Body::BuiltIn(_) | Body::Numbers(_) => name.to_owned(),
        Body::User(_) => user::uniform_name(name, BODY_PREFIX),
    }
}

/// The vertex shader of every draw.
pub(crate) fn vertex(dialect: Dialect) -> String {
    prelude::for_vertices(dialect) + glsl!("quad.vert")
}

/// The fragment or compute shader that `spec` describes.
pub(crate) fn generate(dialect: Dialect, spec: &Spec) -> Source {
    let mut text = prelude::for_spec(dialect, spec);
    let body_lines = match &spec.body {
        Body::BuiltIn(body) => add_built_in(&mut text, body.inputs, body.files, spec),
        Body::Numbers(body) => add_built_in(&mut text, body.inputs, body.numbers, spec),
        Body::User(body) => add_user(&mut text, body, dialect, spec),
    };
    let origins = match &spec.body {
        Body::BuiltIn(_) | Body::Numbers(_) => None,
        Body::User(body) => Some(body.lines.clone()),
    };
    Source {
        text,
        body_lines,
        origins,
    }
}

/// Adds a built-in body and `main`, and returns the body's lines.
fn add_built_in(text: &mut String, inputs: &[&str], files: &[&str], spec: &Spec) -> Range<usize> {
    // The body reads its inputs under their own names, such as `src_quad` for `qp_in0_quad`.
    for (index, input) in inputs.iter().enumerate() {
        let prefix = input_prefix(index);
        for reader in READERS {
            put!(text, "#define {input}_{reader} {prefix}{reader}");
        }
    }
    *text += glsl!("lib/built_in.glsl");
    let lines = add_body(text, &files.concat());
    add_main(text, spec);
    lines
}

/// Adds `main` and a user's body, and returns the body's lines.
///
/// The body comes after all of our code that calls a function of GLSL. A user may overload such a
/// function, and in some dialects that hides the built-in one from whatever follows.
fn add_user(text: &mut String, body: &UserBody, dialect: Dialect, spec: &Spec) -> Range<usize> {
    body.add_library(text, dialect, spec, BODY_PREFIX);
    add_main(text, spec);
    body.add_declarations(text, BODY_PREFIX);
    let lines = add_body(text, &body.text_with(BODY_PREFIX));
    body.add_call(text, spec, BODY_PREFIX);
    lines
}

/// Adds `body` to the text, and returns the lines that it takes there, counted from 1.
fn add_body(text: &mut String, body: &str) -> Range<usize> {
    let first = text.lines().count() + 1;
    *text += body;
    first..first + body.lines().count()
}

fn add_main(text: &mut String, spec: &Spec) {
    match spec.body.form() {
        // It brings its own.
        Form::Workgroup => return,
        Form::Number => {
            *text += glsl!("lib/numbers.frag");
            return;
        }
        Form::Element => *text += glsl!("lib/elements.glsl"),
        Form::Quad | Form::Bundle => {}
    }
    *text += match spec.stage {
        Stage::Fragment => glsl!("lib/main.frag"),
        Stage::Compute(_) => glsl!("lib/main.comp"),
    };
}
