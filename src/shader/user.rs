//! The code that goes around a user's kernel: its readers and uniforms before, its call after.

use std::fmt::Write;

use super::{Form, InputSpec, Spec, Stage, define, define_each, glsl, input_prefix, put};
use crate::caps::Dialect;
use crate::geom::{X, Y};
use crate::layout::{Encoding, Layout};
use crate::syntax::scan::FLOAT_TYPES;

/// Reads no further away than this come from a window that `main` loads into registers.
const MAX_PRELOADED: usize = 2;

/// The turns that llvmpipe allows the loops of one invocation, less a few for our own.
const MAX_TURNS: usize = 65_500;

/// What a sampler's reader is generated from.
#[derive(Clone, Debug)]
pub(crate) struct Sampling {
    pub linear: bool,
    pub mip_linear: bool,
    pub normalized: bool,
    pub srgb: bool,
    /// The bias, the least and the most.
    pub lod: [f32; 3],
    /// The encodings that are left to the hardware's filter.
    pub hardware: &'static [Encoding],
}

impl Sampling {
    /// The hardware blends whole texels, so each must be one element.
    pub fn uses_hardware(&self, layout: Layout) -> bool {
        layout.lanes == 4 && self.hardware.contains(&layout.encoding)
    }

    fn reader(&self, layout: Layout) -> String {
        let [bias, least, most] = self.lod;
        let mut text = format!("#define IN_LOD vec3({bias:?}, {least:?}, {most:?})\n");
        define(
            &mut text,
            &[
                ("IN_CHANNELS", layout.channels),
                ("IN_LINEAR", self.linear.into()),
                ("IN_MIP_LINEAR", self.mip_linear.into()),
                ("IN_NORMALIZED", self.normalized.into()),
                ("IN_SRGB", self.srgb.into()),
                ("IN_HARDWARE", self.uses_hardware(layout).into()),
            ],
        );
        text + glsl!("lib/user_sampler.glsl")
    }
}

/// What a program made from a user's text does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It computes the outputs from `kernel`.
    Portable,
    /// It calls `kernel`, and writes each element's first fault as four channels.
    Inspector,
    /// It runs the user's `main` in workgroups of this size. A second output takes a fault.
    Raw([usize; 3]),
}

#[derive(Clone, Debug)]
pub(crate) struct UserInput {
    pub name: String,
    pub channels: usize,
    /// None, if it may be read anywhere.
    pub radius: Option<usize>,
    /// How far the reads go along each axis, if all their offsets are literals.
    pub literal_reach: Option<[usize; 2]>,
    pub sampling: Option<Sampling>,
}

#[derive(Clone, Debug)]
pub(crate) struct UserBody {
    /// What messages call it. It never reaches a shader.
    pub name: String,
    pub text: String,
    /// Statements that give the text's own variables their first values.
    pub resets: String,
    pub role: Role,
    /// Whether it must find out if the driver has cut its loops short.
    pub canary: bool,
    pub inputs: Vec<UserInput>,
    /// Each uniform's type and name, as in `vec2 centre` or `float weights[9]`.
    pub uniforms: Vec<String>,
    pub returns: bool,
    /// The channels of each output.
    pub outputs: Vec<usize>,
}

impl UserInput {
    /// The quads to preload on either side, and the size of the window, if that can be done.
    fn window(
        &self,
        dialect: Dialect,
        spec: &Spec,
        input: &InputSpec,
    ) -> Option<(usize, [usize; 2])> {
        // The window is indexed by what must become constants, and starts at the edge of a quad.
        let possible = !dialect.is_legacy()
            && spec.body.form() == Form::Element
            && spec.layout.encoding.texels_per_quad() == 1
            && input.layout.lanes >= spec.layout.lanes;
        let reach = self
            .radius
            .and(self.literal_reach)
            .filter(|reach| possible && reach[X].max(reach[Y]) <= MAX_PRELOADED)?;
        let run = if let Stage::Compute(group) = spec.stage {
            group.quads
        } else {
            1
        };
        let margin = input.layout.quads(reach[X]);
        Some((
            margin,
            [
                input.layout.quads(run * spec.layout.per_quad()) + 2 * margin,
                2 * reach[Y] + 1,
            ],
        ))
    }
}

impl UserBody {
    pub(super) fn form(&self) -> Form {
        match self.role {
            Role::Raw(_) => Form::Workgroup,
            Role::Portable | Role::Inspector => Form::Element,
        }
    }

    /// The turns that the loops may take for one element, or in one invocation of a raw kernel.
    pub fn max_turns(&self) -> usize {
        let per_quad = |&channels| Layout::packed(Encoding::F32, channels).per_quad();
        match self.role {
            Role::Raw(_) => MAX_TURNS,
            _ => MAX_TURNS / self.outputs.iter().map(per_quad).max().unwrap_or(1),
        }
    }

    pub(super) fn declare(&self, text: &mut String, dialect: Dialect, spec: &Spec) {
        define(
            text,
            &[
                ("QP_RAW", (self.form() == Form::Workgroup).into()),
                ("QP_INSPECTS", (self.role == Role::Inspector).into()),
                ("QP_CANARY", self.canary.into()),
                ("QP_MAX_TURNS", self.max_turns()),
            ],
        );
        *text += glsl!("lib/user.glsl");
        if self.canary || self.role != Role::Portable {
            *text += glsl!("lib/user_loops.glsl");
        }
        if (self.inputs.iter().flat_map(|input| &input.sampling)).any(|sampling| sampling.srgb) {
            *text += glsl!("lib/srgb.glsl");
        }
        for (index, (input, input_spec)) in self.inputs.iter().zip(&spec.inputs).enumerate() {
            let window = input.window(dialect, spec, input_spec);
            let (margin, size) = window.unwrap_or_default();
            let mut reader = format!("#define IN_TYPE {}\n", FLOAT_TYPES[input.channels - 1]);
            put!(reader, "uniform ivec2 NAME_size;");
            reader.extend(
                (input.sampling.as_ref()).map(|sampling| sampling.reader(input_spec.layout)),
            );
            define(
                &mut reader,
                &[
                    ("IN_ANYWHERE", input.radius.is_none().into()),
                    ("IN_INDEX", index),
                    ("IN_SAMPLED", input.sampling.is_some().into()),
                    ("IN_RADIUS", input.radius.unwrap_or(0)),
                    ("IN_PRELOADED", window.is_some().into()),
                    ("IN_MARGIN", margin),
                    ("IN_WINDOW_X", size[X]),
                    ("IN_WINDOW_Y", size[Y]),
                ],
            );
            define_each(&mut reader, "IN_EACH_CELL", 0..size[X] * size[Y]);
            reader += glsl!("lib/user_input.glsl");
            // The user's name goes in last, so that nothing in it is replaced.
            *text += &reader
                .replace("IN_", &input_prefix(index))
                .replace("NAME", &input.name);
        }
        for uniform in &self.uniforms {
            put!(text, "uniform {uniform};");
        }
        if let Role::Raw([x, y, z]) = self.role {
            define(
                text,
                &[("QP_SIZE_X", x), ("QP_SIZE_Y", y), ("QP_SIZE_Z", z)],
            );
            put!(
                text,
                "#define QP_OUT_TYPE {}",
                FLOAT_TYPES[self.outputs[0] - 1]
            );
            *text += glsl!("lib/user_raw.glsl");
        }
    }

    pub(super) fn call(&self, text: &mut String, dialect: Dialect, spec: &Spec) {
        if self.form() == Form::Workgroup {
            return;
        }
        let inputs = self.inputs.iter().zip(&spec.inputs).enumerate();
        let preloaded = inputs
            .filter(|(_, (input, input_spec))| input.window(dialect, spec, input_spec).is_some());
        let preloads: String = preloaded
            .map(|(index, _)| format!(" {}preload(qp_q);", input_prefix(index)))
            .collect();
        put!(text, "void qp_preload(ivec2 qp_q) {{{preloads} }}");

        put!(text, "void qp_element(ivec2 qp_p) {{\n    qp_here = qp_p;");
        if self.role == Role::Inspector {
            put!(text, "    qp_fault = vec4(0.0);\n    qp_turns = 0.0;");
        }
        *text += &self.resets;
        let mut parameters = String::new();
        for (index, channels) in self.outputs.iter().enumerate() {
            put!(text, "    {} qp_out{index};", FLOAT_TYPES[channels - 1]);
            parameters += &format!(", qp_out{index}");
        }
        match self.returns {
            true => put!(text, "    qp_out0 = kernel(qp_base + qp_p);"),
            false => put!(text, "    kernel(qp_base + qp_p{parameters});"),
        }
        if self.role == Role::Inspector {
            put!(
                text,
                "    if (qp_cut_short(qp_p.y)) qp_report(-1, 0, 0);\n    qp_values[0] = qp_fault;\n}}"
            );
            return;
        }
        if self.canary {
            put!(text, "    bool qp_spoiled = qp_cut_short(qp_p.y);");
        }
        let unless = if self.canary {
            "qp_spoiled ? qp_special.yyyy : "
        } else {
            ""
        };
        for (slot, index) in spec.outputs.clone().enumerate() {
            put!(
                text,
                "    qp_values[{slot}] = {unless}qp_widen(qp_out{index});"
            );
        }
        put!(text, "}}");
    }
}
