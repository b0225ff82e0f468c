//! Turns a body into a program that this context can run.
//!
//! A body never names a sampler, an output or `main`. We add the version line, a set of reader
//! functions for each input, the writer and `main`, all from the templates in `glsl/lib`. That is
//! why the same text runs from ES 2.0 to GL 4.3, as a fragment or a compute shader, on any layout.
//!
//! This module only builds strings, so its tests need no GL context.

mod log;
mod spec;
pub(crate) mod user;

use std::fmt::Write;
use std::ops::Range;

use crate::caps::Dialect;
use crate::geom::{X, Y};
use crate::layout::Format;
pub(crate) use spec::{Body, BuiltIn, Form, Group, InputSpec, Spec, Stage};

/// The text of a file under `glsl/`.
macro_rules! glsl {
    ($path:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/glsl/", $path))
    };
}

/// Appends a line to a `String`, which cannot fail.
macro_rules! put {
    ($text:expr, $($line:tt)+) => {{
        let _ = writeln!($text, $($line)+);
    }};
}

pub(crate) use {glsl, put};

/// The text of a fragment or compute shader.
#[derive(Debug)]
pub(crate) struct Source {
    pub text: String,
    /// The lines of `text`, counted from 1, that are the body's own.
    body_lines: Range<usize>,
}

impl Source {
    /// A driver's log about this text, with places in the body given as `name:line`.
    pub fn translate_log(&self, name: &str, log: &str) -> String {
        log::translate(log, name, &self.body_lines)
    }
}

/// The start of every name that belongs to input `index`.
pub(crate) fn input_prefix(index: usize) -> String {
    format!("qp_in{index}_")
}

/// The vertex shader of every draw.
pub(crate) fn vertex(dialect: Dialect) -> String {
    header(dialect, true, false) + glsl!("quad.vert")
}

pub(crate) fn generate(dialect: Dialect, spec: &Spec) -> Source {
    let unroll = spec.defines.contains(&("UNROLL_ALL", 1));
    let mut text = header(dialect, false, unroll);
    define_spec(&mut text, spec);
    text += glsl!("lib/border.glsl");
    text += glsl!("lib/codec.glsl");
    for (index, input) in spec.inputs.iter().enumerate() {
        text += &reader(input).replace("IN_", &input_prefix(index));
    }
    if spec.accumulates {
        put!(
            text,
            "#define qp_earlier {}clamped",
            input_prefix(spec.inputs.len() - 1)
        );
    }
    text += glsl!("lib/writer.glsl");

    match &spec.body {
        Body::BuiltIn(body) => name_built_in(&mut text, body),
        Body::User(body) => body.declare(&mut text, dialect, spec),
    }
    let first_line = text.lines().count() + 1;
    match &spec.body {
        Body::BuiltIn(body) => text.extend(body.files.iter().copied()),
        Body::User(body) => put!(text, "{}", body.text),
    }
    let body_lines = first_line..text.lines().count() + 1;
    if let Body::User(body) = &spec.body {
        body.call(&mut text, dialect, spec);
    }

    match (spec.body.form(), spec.stage) {
        (Form::Workgroup, _) => {}
        (form, stage) => {
            text += if form == Form::Element {
                glsl!("lib/elements.glsl")
            } else {
                ""
            };
            text += if stage == Stage::Fragment {
                glsl!("lib/main.frag")
            } else {
                glsl!("lib/main.comp")
            };
        }
    }
    Source { text, body_lines }
}

fn header(dialect: Dialect, vertex: bool, unroll: bool) -> String {
    let suffix = if dialect.es && !dialect.is_legacy() {
        " es"
    } else {
        ""
    };
    let mut text = format!("#version {}{suffix}\n", dialect.number);
    if unroll {
        // Other compilers ignore a pragma that they do not know.
        put!(text, "#pragma optionNV(unroll all)");
    }
    define(
        &mut text,
        &[
            ("QP_LEGACY", dialect.is_legacy().into()),
            ("QP_VERTEX", vertex.into()),
        ],
    );
    text + glsl!("lib/dialect.glsl")
}

fn define(text: &mut String, defines: &[(&str, usize)]) {
    for (name, value) in defines {
        put!(text, "#define {name} {value}");
    }
}

/// Defines `name(F)` as `F` applied to each item: a loop that is unrolled in every dialect.
fn define_each(text: &mut String, name: &str, items: impl Iterator<Item = impl std::fmt::Display>) {
    let calls: String = items.map(|item| format!(" QP_F({item})")).collect();
    put!(text, "#define {name}(QP_F){calls}");
}

fn define_spec(text: &mut String, spec: &Spec) {
    let (form, layout) = (spec.body.form(), spec.layout);
    define(text, &spec.defines);
    define(
        text,
        &[
            ("QP_ELEMENT_FORM", (form == Form::Element).into()),
            ("QP_QUAD_FORM", (form == Form::Quad).into()),
            ("QP_BUNDLE_FORM", (form == Form::Bundle).into()),
            ("QP_COMPUTE", (spec.stage != Stage::Fragment).into()),
            ("QP_OUTPUTS", spec.outputs.len()),
            ("QP_ENCODING", layout.encoding as usize),
            ("QP_PARTS", layout.encoding.texels_per_quad()),
            ("QP_LANES", layout.lanes),
            ("QP_SCALED", spec.scaled.into()),
            ("QP_ACCUMULATES", spec.accumulates.into()),
        ],
    );
    define_each(text, "QP_EACH_OUTPUT", 0..spec.outputs.len());
    if let Stage::Compute(Group { invocations, quads }) = spec.stage {
        let format = if layout.encoding.format() == Format::Rgba32F {
            "rgba32f"
        } else {
            "rgba8"
        };
        put!(text, "#define QP_IMAGE_FORMAT {format}");
        define(
            text,
            &[
                ("QP_GROUP_X", invocations[X]),
                ("QP_GROUP_Y", invocations[Y]),
                ("QP_RUN", quads),
            ],
        );
        define_each(text, "QP_EACH_QUAD", 0..quads);
        define_each(
            text,
            "QP_EACH_IMAGE",
            (0..spec.outputs.len()).map(|i| format!("qp_image{i}, {i}")),
        );
    }
}

fn reader(input: &InputSpec) -> String {
    let mut text = String::new();
    define(
        &mut text,
        &[
            ("IN_ENCODING", input.layout.encoding as usize),
            ("IN_PARTS", input.layout.encoding.texels_per_quad()),
            ("IN_LANES", input.layout.lanes),
            ("IN_EDGE_X", input.edges[X] as usize),
            ("IN_EDGE_Y", input.edges[Y] as usize),
            ("IN_LAYERS_X", input.layers[X]),
            ("IN_LAYERS_Y", input.layers[Y]),
        ],
    );
    text + glsl!("lib/reader.glsl")
}

/// Gives a built-in body its inputs under their own names, such as `src_quad`.
fn name_built_in(text: &mut String, body: &BuiltIn) {
    for (index, input) in body.inputs.iter().enumerate() {
        for reader in [
            "at", "quad", "clamped", "holds", "spread", "bordered", "PER_QUAD",
        ] {
            put!(
                text,
                "#define {input}_{reader} {}{reader}",
                input_prefix(index)
            );
        }
    }
    *text += glsl!("lib/built_in.glsl");
}
