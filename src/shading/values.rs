//! Checks a call's names against the shader, and gives each uniform its value.
//!
//! GL ignores a misspelt uniform and reads an unset one as zero, and either way draws a plausible
//! picture. Here both are errors.

use super::interface::ShaderUniform;
use super::text::ToyInputs;
use super::{Shader, ShaderCall};
use crate::error::{Error, Result, ensure, error, listed};
use crate::gl::Gl;
use crate::gl::shading::Scalar;
use crate::kernel::{Kind, number_bits};

/// Refuses a name that is none of the shader's, or that is of the other kind.
pub(super) fn check_names(call: &ShaderCall<'_>) -> Result<()> {
    let shader = call.shader;
    let samplers: Vec<_> = shader.inputs().collect();
    let uniforms: Vec<_> = shader.uniforms().iter().map(ShaderUniform::name).collect();

    let settings = call.filters.names().chain(call.borders.names());
    for name in call.arrays.names().chain(settings) {
        if !samplers.contains(&name) && !is_unused(shader, name, &uniforms, true) {
            return Err(unknown(shader, "sampler", name, &samplers));
        }
    }
    for name in call.numbers.names() {
        ensure!(
            !samplers.contains(&name),
            InvalidArgument,
            "{}: {name} is a sampler, so it takes an input and not numbers",
            shader.name
        );
        if !uniforms.contains(&name) && !is_unused(shader, name, &uniforms, false) {
            return Err(unknown(shader, "uniform", name, &uniforms));
        }
    }
    Ok(())
}

/// Whether `name` is declared, as a sampler or else as another uniform, though the shader does not read
/// it. `uniforms` are the names of those that it does read.
fn is_unused(shader: &Shader, name: &str, uniforms: &[&str], as_sampler: bool) -> bool {
    let Some(at) = shader.interface.position(name) else {
        return false;
    };
    let declaration = &shader.interface.declared[at];
    // An array of numbers is set whole, so to set one element would do nothing.
    let (stem, _) = name.rsplit_once('[').unwrap_or((name, ""));
    if uniforms.contains(&name) || uniforms.contains(&stem) {
        return false;
    }
    let is_member = name.contains('.');
    is_member || declaration.of.contains("sampler") == as_sampler
}

fn unknown(shader: &Shader, kind: &str, name: &str, known: &[&str]) -> Error {
    let known = listed(known);
    error!(
        InvalidArgument,
        "{} has no {kind} called {name:?}; it reads {known}", shader.name
    )
}

/// GL does not tell which of a program's two shaders reads a uniform, so this names both.
fn not_set(shader: &Shader, declarations: &[String]) -> Error {
    let readers = match &shader.vertex_name {
        Some(vertex_name) => format!("{} or {vertex_name}", shader.name),
        None => shader.name.clone(),
    };
    error!(
        InvalidArgument,
        "{readers} reads uniforms that have not been set: {}",
        declarations.join(", ")
    )
}

/// A value for each uniform that the shader reads.
pub(super) struct Values<'a> {
    call: &'a ShaderCall<'a>,
    numbers: Vec<(&'a ShaderUniform, Vec<f64>)>,
}

impl<'a> Values<'a> {
    /// `size` is the output's width and height.
    pub fn new(call: &'a ShaderCall<'a>, size: [usize; 2]) -> Result<Self> {
        let shader = call.shader;
        let size_of = |sampler: &str| Some(call.arrays.get(sampler)?.shape().xy());
        let toy = shader.is_toy.then_some(ToyInputs {
            size,
            size_of: &size_of,
        });

        let mut numbers = Vec::new();
        let mut unset = Vec::new();
        for uniform in shader.uniforms() {
            let given = call.numbers.get(&uniform.name).cloned();
            if let Some(given) = &given {
                check_count(shader, uniform, given.len())?;
            }
            let of_toy = || toy.as_ref()?.default(&uniform.name);
            match given.or_else(|| uniform.default.clone()).or_else(of_toy) {
                Some(value) => numbers.push((uniform, value)),
                None => unset.push(declaration_of(uniform)),
            }
        }
        if !unset.is_empty() {
            return Err(not_set(shader, &unset));
        }
        Ok(Self { call, numbers })
    }

    /// Sets every uniform of the program in use, for the step that has `done` others before it. Returns
    /// the bytes of each uniform block.
    pub fn set(&self, gl: &Gl<'_>, done: u64) -> Result<Vec<Vec<u8>>> {
        let shader = self.call.shader;
        let sizes = &shader.interface.block_sizes;
        let mut blocks: Vec<_> = sizes.iter().map(|&size| vec![0; size]).collect();
        let step_index = self.call.step_index as f64 + done as f64;
        for (uniform, numbers) in &self.numbers {
            let growth = ToyInputs::growth(&uniform.name).filter(|_| shader.is_toy);
            let used = uniform.of.count() * uniform.array.map_or(1, |len| len.used);
            let mut bits = Vec::new();
            for &number in numbers.iter().take(used) {
                let number = growth.map_or(number, |growth| number + growth * step_index);
                bits.push(convert(uniform.of.scalar, number).map_err(|why| {
                    let shader = &shader.name;
                    let uniform = declaration_of(uniform);
                    error!(
                        InvalidArgument,
                        "{shader}: {uniform} was given {number:?}, {why}"
                    )
                })?);
            }
            match uniform.member {
                Some(member) => member.write(&mut blocks[member.block], uniform.of, &bits),
                None => gl.set_uniform_bits(&uniform.location, uniform.of, &bits),
            }
        }
        Ok(blocks)
    }
}

/// As GLSL declares it, such as `vec2 offsets[9]`.
fn declaration_of(uniform: &ShaderUniform) -> String {
    let brackets = uniform.array_len().map(|len| format!("[{len}]"));
    let of = uniform.of.name;
    let name = &uniform.name;
    format!("{of} {name}{}", brackets.unwrap_or_default())
}

fn check_count(shader: &Shader, uniform: &ShaderUniform, given: usize) -> Result<()> {
    let each = uniform.of.count();
    let wanted = each * uniform.array_len().unwrap_or(1);
    // The array may be longer than the driver says, if its last elements are never read.
    let may_be_longer = uniform.array.is_some_and(|len| len.declared.is_none());
    let fits = given == wanted || (may_be_longer && given > wanted && given.is_multiple_of(each));
    let noun = if wanted == 1 { "number" } else { "numbers" };
    ensure!(
        fits,
        InvalidArgument,
        "{}: {} takes {wanted} {noun}, but was given {given}",
        shader.name,
        declaration_of(uniform)
    );
    Ok(())
}

/// The 32 bits that GL is given for a number, or why it cannot be one of that kind.
fn convert(scalar: Scalar, number: f64) -> Result<u32, &'static str> {
    match scalar {
        Scalar::Float => number_bits(Kind::Float(1), number),
        Scalar::Int => number_bits(Kind::Int(1), number),
        Scalar::Bool => number_bits(Kind::Bool, number),
        // A cast changes any number that is not a whole one within the range.
        Scalar::Unsigned if f64::from(number as u32) == number => Ok(number as u32),
        Scalar::Unsigned => Err("which is not a whole number from 0 to 4294967295"),
    }
}
