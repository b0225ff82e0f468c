//! What a linked program reads and writes: its uniforms, its samplers and its output.
//!
//! Names and types come from the driver. It drops whatever the shader does not use, and drivers
//! differ in how much of that they notice. So a name that is declared is always accepted.

use std::fmt;

use super::text::{Declaration, EXTENT, Scan, Stages, Storage, TEXTURE_MATRIX};
use crate::caps::Caps;
use crate::error::{Result, ensure, error};
use crate::gl::shading::{Active, Kind, Member, NumberType};
use crate::gl::{Gl, Location, Program};

/// A uniform that a [`Shader`](super::Shader) reads, other than a sampler.
#[derive(Clone)]
pub struct ShaderUniform {
    pub(super) name: String,
    pub(super) location: Location,
    /// Where it lies instead, if it is in a block.
    pub(super) member: Option<Member>,
    pub(super) of: NumberType,
    pub(super) array: Option<ArrayLength>,
    pub(super) default: Option<Vec<f64>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ArrayLength {
    /// Up to the last element that the shader uses.
    pub used: usize,
    /// None, if it takes the driver to work that out.
    pub declared: Option<usize>,
}

impl ShaderUniform {
    /// Its name. A member of a struct has its whole path, such as `lights[1].colour`. One of a block that
    /// has an instance's name starts with the name of the block.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// GLSL's name for its type, or for that of its elements: `float`, `uvec2` or `mat3`, say.
    pub fn type_name(&self) -> &str {
        self.of.name
    }

    /// Its length, if it is an array.
    pub fn array_len(&self) -> Option<usize> {
        self.array.map(|len| len.declared.unwrap_or(len.used))
    }

    /// The numbers that the shader's text gives it, if any. A matrix has them column by column.
    pub fn default_numbers(&self) -> Option<&[f64]> {
        self.default.as_deref()
    }
}

impl fmt::Debug for ShaderUniform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ShaderUniform")
            .field("name", &self.name())
            .field("type_name", &self.type_name())
            .field("array_len", &self.array_len())
            .field("default_numbers", &self.default_numbers())
            .finish()
    }
}

/// A sampler, or one element of an array of them.
#[derive(Debug)]
pub(super) struct Sampler {
    pub name: String,
    pub location: Location,
    pub is_rectangle: bool,
}

pub(super) struct Interface {
    pub uniforms: Vec<ShaderUniform>,
    pub samplers: Vec<Sampler>,
    /// The uniforms and samplers of both texts, used or not.
    pub declared: Vec<Declaration>,
    /// The two uniforms that our part of a vertex shader may have.
    pub extent: Location,
    pub texture_matrix: Option<ShaderUniform>,
    /// The bytes in each uniform block.
    pub block_sizes: Vec<usize>,
    /// How many channels the output has.
    pub channels: usize,
}

impl Interface {
    pub fn new(gl: &Gl<'_>, caps: &Caps, program: &Program, stages: &Stages) -> Result<Self> {
        let name = stages.fragment.name();
        let scans = [&stages.fragment, &stages.vertex].map(Scan::new);
        if let Some(block) = scans[0].with_storage(Storage::Buffer).next() {
            return Err(error!(
                Unsupported,
                "{name}: {} is a storage block, which cannot be given data", block.name
            ));
        }
        let mut declared = Vec::new();
        for uniform in scans
            .iter()
            .flat_map(|scan| scan.with_storage(Storage::Uniform))
        {
            ensure!(
                uniform.members.is_empty() || !uniform.is_array,
                Unsupported,
                "{name}: {} is an array of uniform blocks, which cannot be given values",
                uniform.name
            );
            declared.push(uniform.clone());
            declared.extend_from_slice(&uniform.members);
        }
        let mut interface = Self {
            uniforms: Vec::new(),
            samplers: Vec::new(),
            declared,
            extent: gl.locate(program, EXTENT),
            texture_matrix: None,
            block_sizes: gl.prepare_blocks(program),
            channels: output_channels(gl, program, stages, &scans[0])?,
        };

        let mut active = gl.active_uniforms(program);
        // GL supplies its own, such as `gl_DepthRange`.
        active.retain(|uniform| !uniform.name.starts_with("gl_") && uniform.name != EXTENT);
        // It lists every member of a block, though the text never reads it. Those stay zero.
        let is_read = |uniform: &Active| {
            let own_name = uniform.name.rsplit('.').next().unwrap_or_default();
            scans.iter().any(|scan| scan.mentions(own_name) > 1)
        };
        active.retain(|uniform| uniform.member.is_none() || is_read(uniform));
        // Drivers list them in any order, and people expect that of the text.
        active.sort_by_key(|uniform| interface.position(&uniform.name));
        for uniform in active {
            interface.add(gl, program, stages, uniform)?;
        }

        let count = interface.samplers.len();
        let units = caps.limits.texture_units;
        ensure!(
            count <= units,
            LimitExceeded,
            "{name} reads {count} textures, but the context has {units} texture units"
        );
        Ok(interface)
    }

    /// Where the variable that a path such as `lights[1].colour` starts with is among those declared.
    pub fn position(&self, path: &str) -> Option<usize> {
        let root = path.split(['[', '.']).next()?;
        self.declared.iter().position(|one| one.name == root)
    }

    fn add(
        &mut self,
        gl: &Gl<'_>,
        program: &Program,
        stages: &Stages,
        active: Active,
    ) -> Result<()> {
        let shader = stages.fragment.name();
        let name = &active.name;
        let location = gl.locate(program, name);
        let declaration = self.position(name).map(|at| &self.declared[at]);
        let Some(kind) = active.kind else {
            let of = declaration.map_or("type", |declaration| &declaration.of);
            return Err(error!(
                Unsupported,
                "{shader}: the uniform {name} cannot be given a value, as no {of} can; \
                 an input is a sampler2D or a sampler2DRect"
            ));
        };
        // This is a block on a driver that has those only by an extension.
        ensure!(
            location.exists() || active.member.is_some(),
            Unsupported,
            "{shader}: {name} is in a uniform block, which needs OpenGL 3.1 or ES 3.0"
        );

        let elements = match active.len {
            None => vec![name.clone()],
            Some(len) => (0..len).map(|index| format!("{name}[{index}]")).collect(),
        };
        let of = match kind {
            Kind::Numbers(of) => of,
            Kind::Sampler { rectangle } => {
                self.samplers
                    .extend(elements.into_iter().map(|name| Sampler {
                        location: gl.locate(program, &name),
                        name,
                        is_rectangle: rectangle,
                    }));
                return Ok(());
            }
        };

        // A call may overwrite the value from the text, so that is read now. ES has no such values,
        // and one that the scan has found there is in a branch for the desktop.
        let has_default = !stages.glsl.es && declaration.is_some_and(|one| one.has_default);
        let value = |element: &String| gl.uniform_value(program, &gl.locate(program, element), of);
        let itself = declaration.filter(|one| one.name == *name);
        let uniform = ShaderUniform {
            location,
            member: active.member,
            of,
            array: active.len.map(|used| ArrayLength {
                used,
                declared: itself.and_then(|one| one.len).filter(|&len| len >= used),
            }),
            default: has_default.then(|| elements.iter().flat_map(value).collect()),
            name: active.name,
        };
        match uniform.name == TEXTURE_MATRIX {
            true => self.texture_matrix = Some(uniform),
            false => self.uniforms.push(uniform),
        }
        Ok(())
    }
}

/// The channels of the output that goes to the first render target.
fn output_channels(gl: &Gl<'_>, program: &Program, stages: &Stages, scan: &Scan) -> Result<usize> {
    let name = stages.fragment.name();
    let has_built_in = scan.mentions("gl_FragColor") + scan.mentions("gl_FragData") > 0;
    let mut outputs = Vec::new();
    if !stages.glsl.is_legacy() {
        for output in scan.with_storage(Storage::Out) {
            outputs.extend(
                gl.output_location(program, &output.name)
                    .map(|at| (at, output)),
            );
        }
    }
    let Some(&(_, first)) = outputs.iter().find(|(at, _)| *at == 0) else {
        // A macro may hide an output from the scan, so only what is certain is refused.
        let may_be_hidden = outputs.is_empty() && scan.mentions("out") > 0;
        ensure!(
            has_built_in || may_be_hidden,
            Unsupported,
            "{name} writes no colour to the first render target"
        );
        return Ok(4);
    };
    // Otherwise the driver would have chosen which of them is first.
    ensure!(
        first.location.is_some() || outputs.iter().all(|(at, _)| *at == 0),
        Unsupported,
        "{name} has several outputs; say which is the result, with layout(location = 0)"
    );
    match first.of.as_str() {
        "float" => Ok(1),
        "vec2" => Ok(2),
        "vec3" => Ok(3),
        of if of == "int" || of == "uint" || of.starts_with("ivec") || of.starts_with("uvec") => {
            Err(error!(
                Unsupported,
                "{name}: the output {} is an {of}, but a target holds floats or colours",
                first.name
            ))
        }
        _ => Ok(4),
    }
}
