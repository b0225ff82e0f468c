//! The start of a shader, which is the same for a built-in body as for a user's: the version, the
//! spec as `#define` lines, the readers and the writer.

use super::text::{define, define_each, define_flag, put};
use super::{Body, Form, Group, InputSpec, Spec, Stage, glsl, input_prefix};
use crate::caps::Dialect;
use crate::geom::{X, Y};
use crate::layout::Format;

/// The start of the vertex shader.
pub(super) fn for_vertices(dialect: Dialect) -> String {
    let mut text = version_line(dialect);
    define_flag(&mut text, "QP_VERTEX", true);
    add_dialect(&mut text, dialect);
    text
}

/// The start of a fragment or compute shader.
pub(super) fn for_spec(dialect: Dialect, spec: &Spec) -> String {
    let mut text = version_line(dialect);
    // Beside a user's text, the name needs our prefix.
    let unrolls = |name| spec.defines.contains(&(name, 1));
    if unrolls("UNROLL_ALL") || unrolls("QP_UNROLL_ALL") {
        // This is NVIDIA's. Other compilers ignore a pragma that they do not know.
        put!(text, "#pragma optionNV(unroll all)");
    }
    if spec.defines.contains(&("QP_INLINE_ALL", 1)) {
        // Past a certain size, NVIDIA's compiler stops inlining. Arrays then leave the registers, and
        // driver 580 gave wrong numbers for patches that it had compiled in that way.
        put!(text, "#pragma optionNV(inline all)");
    }
    if spec.defines.contains(&("FLOAT_ATOMICS", 1)) {
        put!(text, "#extension GL_NV_shader_atomic_float : require");
    }
    if spec.defines.contains(&("QP_SHUFFLES", 1)) {
        put!(text, "#extension GL_NV_shader_thread_shuffle : require");
    }
    define_flag(&mut text, "QP_VERTEX", false);
    add_dialect(&mut text, dialect);

    define_spec(&mut text, spec);
    if let Stage::Compute(group) = spec.stage {
        define_compute(&mut text, spec, group);
    }
    text += glsl!("lib/border.glsl");
    text += glsl!("lib/codec.glsl");
    for (index, input) in spec.inputs.iter().enumerate() {
        text += &readers(input).replace("IN_", &input_prefix(index));
    }
    if spec.accumulates {
        // The earlier result, to which the writer adds, is bound as the last input.
        let earlier = input_prefix(spec.inputs.len() - 1);
        put!(text, "#define qp_earlier {earlier}clamped");
        put!(text, "#define qp_earlier_number {earlier}number");
    }
    text + glsl!("lib/writer.glsl")
}

fn version_line(dialect: Dialect) -> String {
    // GLSL ES 1.00 has a number that no desktop version has, and so does not say "es".
    let says_es = dialect.es && !dialect.is_legacy();
    let suffix = if says_es { " es" } else { "" };
    format!("#version {}{suffix}\n", dialect.number)
}

fn add_dialect(text: &mut String, dialect: Dialect) {
    define_flag(text, "QP_LEGACY", dialect.is_legacy());
    *text += glsl!("lib/dialect.glsl");
}

fn define_spec(text: &mut String, spec: &Spec) {
    for (name, value) in &spec.defines {
        define(text, name, value);
    }
    let form = spec.body.form();
    define_flag(text, "QP_ELEMENT_FORM", form == Form::Element);
    define_flag(text, "QP_QUAD_FORM", form == Form::Quad);
    define_flag(text, "QP_BUNDLE_FORM", form == Form::Bundle);
    define_flag(text, "QP_NUMBER_FORM", form == Form::Number);
    define_flag(text, "QP_USER", matches!(spec.body, Body::User(_)));
    define_flag(text, "QP_COMPUTE", spec.stage != Stage::Fragment);

    let encoding = spec.layout.encoding;
    define(text, "QP_OUTPUTS", spec.outputs.len());
    define(text, "QP_ENCODING", encoding as usize);
    define(text, "QP_PARTS", encoding.texels_per_quad());
    define(text, "QP_LANES", spec.layout.lanes);
    define_flag(text, "QP_SCALED", spec.scaled);
    define_flag(text, "QP_ACCUMULATES", spec.accumulates);
    define_each(text, "QP_EACH_OUTPUT", 0..spec.outputs.len());
}

fn define_compute(text: &mut String, spec: &Spec, group: Group) {
    let format = match spec.layout.encoding.format() {
        Format::Rgba32F => "rgba32f",
        Format::Rgba8 => "rgba8",
    };
    define(text, "QP_IMAGE_FORMAT", format);
    define(text, "QP_GROUP_X", group.invocations[X]);
    define(text, "QP_GROUP_Y", group.invocations[Y]);
    define(text, "QP_RUN", group.quads);
    define_each(text, "QP_EACH_QUAD", 0..group.quads);

    // Each output is an image with a name of its own, on the unit of its number.
    let images = (0..spec.outputs.len()).map(|unit| format!("qp_image{unit}, {unit}"));
    define_each(text, "QP_EACH_IMAGE", images);
}

/// The readers of one input, with `IN_` for its prefix.
fn readers(input: &InputSpec) -> String {
    let encoding = input.layout.encoding;
    let mut text = String::new();
    define(&mut text, "IN_ENCODING", encoding as usize);
    define(&mut text, "IN_PARTS", encoding.texels_per_quad());
    define(&mut text, "IN_LANES", input.layout.lanes);
    define(&mut text, "IN_EDGE_X", input.edges[X] as usize);
    define(&mut text, "IN_EDGE_Y", input.edges[Y] as usize);
    define(&mut text, "IN_LAYERS_X", input.layers[X]);
    define(&mut text, "IN_LAYERS_Y", input.layers[Y]);
    text + glsl!("lib/reader.glsl")
}
