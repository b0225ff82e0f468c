//! Programs and their uniforms.

use glow::HasContext;

use super::Gl;
use super::object::{Name, Owned};
use super::pass::CORNER_ATTRIBUTE;
use crate::error::{Result, error};

#[derive(Debug)]
pub(crate) struct Program(Owned<glow::Program>);

impl Program {
    pub(super) fn raw(&self) -> glow::Program {
        self.0.raw
    }
}

/// A driver's log, from the step at which it refused a program.
#[derive(Debug)]
pub(crate) enum Refusal {
    Vertex(String),
    /// The fragment shader's, or the compute shader's.
    Main(String),
    Link(String),
}

/// Where a uniform is in its program; nowhere, if the compiler found no use for it.
#[derive(Clone, Debug)]
pub(crate) struct Location(Option<glow::UniformLocation>);

impl Location {
    pub(super) fn raw(&self) -> Option<&glow::UniformLocation> {
        self.0.as_ref()
    }

    pub fn exists(&self) -> bool {
        self.0.is_some()
    }
}

/// The numbers of a uniform or of an array of them, and how many make one vector.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Numbers<'a> {
    Floats(usize, &'a [f32]),
    Ints(usize, &'a [i32]),
    /// Square matrices with sides this long, column by column.
    Matrices(usize, &'a [f32]),
}

impl Gl<'_> {
    /// Builds a draw's program or, with no vertex shader, a dispatch's. A refusal is an error of
    /// kind `Compile` whose message is the driver's log.
    pub fn create_program(&self, vertex: Option<&str>, text: &str) -> Result<Program> {
        self.try_program(vertex, text)?.map_err(|refusal| {
            let (Refusal::Vertex(log) | Refusal::Main(log) | Refusal::Link(log)) = refusal;
            error!(Compile, "{log}")
        })
    }

    /// As [`create_program`](Self::create_program), but tells a refusal from other failures.
    pub fn try_program(
        &self,
        vertex: Option<&str>,
        text: &str,
    ) -> Result<Result<Program, Refusal>> {
        let raw = self.raw();
        let stages = match vertex {
            Some(vertex) => vec![(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, text)],
            None => vec![(glow::COMPUTE_SHADER, text)],
        };
        let refusal = |step: fn(String) -> Refusal, log: String| {
            self.verify("compiling a shader")?;
            // glow puts the driver's bytes in a `String` unchecked.
            let log = String::from_utf8_lossy(log.as_bytes());
            Ok(Err(step(log.into_owned())))
        };
        // SAFETY: the gate is held, and every profile has these calls. glow passes each text's length.
        unsafe {
            let program = self.own(raw.create_program(), Name::Program)?;
            for (stage, text) in stages {
                // GL keeps a deleted shader for as long as it is attached.
                let shader = self.own(raw.create_shader(stage), Name::Shader)?;
                raw.shader_source(shader.raw, text);
                raw.compile_shader(shader.raw);
                if !raw.get_shader_compile_status(shader.raw) {
                    let step = match stage {
                        glow::VERTEX_SHADER => Refusal::Vertex,
                        _ => Refusal::Main,
                    };
                    return refusal(step, raw.get_shader_info_log(shader.raw));
                }
                raw.attach_shader(program.raw, shader.raw);
            }
            raw.bind_attrib_location(program.raw, CORNER_ATTRIBUTE, "qp_corner");
            raw.link_program(program.raw);
            if !raw.get_program_link_status(program.raw) {
                return refusal(Refusal::Link, raw.get_program_info_log(program.raw));
            }
            self.check("linking a program")?;
            Ok(Ok(Program(program)))
        }
    }

    /// `name` must be an identifier.
    pub fn locate(&self, program: &Program, name: &str) -> Location {
        // SAFETY: the gate is held, and the program is linked.
        Location(unsafe { self.raw().get_uniform_location(program.0.raw, name) })
    }

    pub fn use_program(&self, program: &Program) {
        // SAFETY: the gate is held, and the program is linked.
        unsafe { self.raw().use_program(Some(program.0.raw)) };
    }

    /// Sets a uniform of the program in use.
    pub fn set_uniform(&self, location: &Location, numbers: Numbers<'_>) {
        let raw = self.raw();
        let at = location.0.as_ref();
        // ES 2.0 allows nothing else.
        let transpose = false;
        // SAFETY: the gate is held. glow derives the count of elements from the slice's length.
        unsafe {
            match numbers {
                Numbers::Floats(1, values) => raw.uniform_1_f32_slice(at, values),
                Numbers::Floats(2, values) => raw.uniform_2_f32_slice(at, values),
                Numbers::Floats(3, values) => raw.uniform_3_f32_slice(at, values),
                Numbers::Floats(_, values) => raw.uniform_4_f32_slice(at, values),
                Numbers::Ints(1, values) => raw.uniform_1_i32_slice(at, values),
                Numbers::Ints(2, values) => raw.uniform_2_i32_slice(at, values),
                Numbers::Ints(3, values) => raw.uniform_3_i32_slice(at, values),
                Numbers::Ints(_, values) => raw.uniform_4_i32_slice(at, values),
                Numbers::Matrices(2, values) => {
                    raw.uniform_matrix_2_f32_slice(at, transpose, values)
                }
                Numbers::Matrices(3, values) => {
                    raw.uniform_matrix_3_f32_slice(at, transpose, values)
                }
                Numbers::Matrices(_, values) => {
                    raw.uniform_matrix_4_f32_slice(at, transpose, values)
                }
            }
        }
    }
}
