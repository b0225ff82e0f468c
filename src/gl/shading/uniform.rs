//! Asks a linked program for its uniforms, and sets them whatever their type.

use glow::HasContext;

use super::Member;
use crate::gl::{Gl, Location, Numbers, Program};

/// What each number of a uniform is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Float,
    Int,
    Unsigned,
    Bool,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NumberType {
    /// As GLSL spells it.
    pub name: &'static str,
    pub scalar: Scalar,
    /// 1, unless it is a matrix.
    pub columns: usize,
    pub rows: usize,
}

impl NumberType {
    pub fn count(self) -> usize {
        self.columns * self.rows
    }
}

/// GL's number for each type, its name, its scalar, its columns and its rows.
#[rustfmt::skip]
const NUMBER_TYPES: [(u32, &str, Scalar, usize, usize); 25] = [
    (glow::FLOAT, "float", Scalar::Float, 1, 1),
    (glow::FLOAT_VEC2, "vec2", Scalar::Float, 1, 2),
    (glow::FLOAT_VEC3, "vec3", Scalar::Float, 1, 3),
    (glow::FLOAT_VEC4, "vec4", Scalar::Float, 1, 4),
    (glow::INT, "int", Scalar::Int, 1, 1),
    (glow::INT_VEC2, "ivec2", Scalar::Int, 1, 2),
    (glow::INT_VEC3, "ivec3", Scalar::Int, 1, 3),
    (glow::INT_VEC4, "ivec4", Scalar::Int, 1, 4),
    (glow::UNSIGNED_INT, "uint", Scalar::Unsigned, 1, 1),
    (glow::UNSIGNED_INT_VEC2, "uvec2", Scalar::Unsigned, 1, 2),
    (glow::UNSIGNED_INT_VEC3, "uvec3", Scalar::Unsigned, 1, 3),
    (glow::UNSIGNED_INT_VEC4, "uvec4", Scalar::Unsigned, 1, 4),
    (glow::BOOL, "bool", Scalar::Bool, 1, 1),
    (glow::BOOL_VEC2, "bvec2", Scalar::Bool, 1, 2),
    (glow::BOOL_VEC3, "bvec3", Scalar::Bool, 1, 3),
    (glow::BOOL_VEC4, "bvec4", Scalar::Bool, 1, 4),
    (glow::FLOAT_MAT2, "mat2", Scalar::Float, 2, 2),
    (glow::FLOAT_MAT3, "mat3", Scalar::Float, 3, 3),
    (glow::FLOAT_MAT4, "mat4", Scalar::Float, 4, 4),
    (glow::FLOAT_MAT2x3, "mat2x3", Scalar::Float, 2, 3),
    (glow::FLOAT_MAT2x4, "mat2x4", Scalar::Float, 2, 4),
    (glow::FLOAT_MAT3x2, "mat3x2", Scalar::Float, 3, 2),
    (glow::FLOAT_MAT3x4, "mat3x4", Scalar::Float, 3, 4),
    (glow::FLOAT_MAT4x2, "mat4x2", Scalar::Float, 4, 2),
    (glow::FLOAT_MAT4x3, "mat4x3", Scalar::Float, 4, 3),
];

/// The numbers of a `mat4`, the largest of those types.
const MOST_NUMBERS: usize = 16;

/// The kinds of uniform that can be given a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Numbers(NumberType),
    Sampler { rectangle: bool },
}

impl Kind {
    fn of(gl_type: u32) -> Option<Self> {
        match gl_type {
            glow::SAMPLER_2D => return Some(Self::Sampler { rectangle: false }),
            glow::SAMPLER_2D_RECT => return Some(Self::Sampler { rectangle: true }),
            _ => {}
        }
        let row = NUMBER_TYPES.iter().find(|row| row.0 == gl_type)?;
        let &(_, name, scalar, columns, rows) = row;
        Some(Self::Numbers(NumberType {
            name,
            scalar,
            columns,
            rows,
        }))
    }
}

/// A uniform that the compiler found a use for.
#[derive(Clone, Debug)]
pub(crate) struct Active {
    /// A struct's member has its whole path, such as `lights[1].colour`.
    pub name: String,
    /// None for any other type, such as a cube map or an image.
    pub kind: Option<Kind>,
    /// An array's length, up to the last element that is used.
    pub len: Option<usize>,
    /// Where it lies, if it is in a block.
    pub member: Option<Member>,
}

impl Gl<'_> {
    pub fn active_uniforms(&self, program: &Program) -> Vec<Active> {
        // SAFETY: the gate is held, the program is linked, and each index is below the count.
        let found: Vec<_> = unsafe {
            let indices = 0..self.raw().get_active_uniforms(program.raw());
            let ask = |index| Some((index, self.raw().get_active_uniform(program.raw(), index)?));
            indices.filter_map(ask).collect()
        };
        let mut uniforms = Vec::new();
        for (index, uniform) in found {
            // Drivers differ in whether an array's name ends with its first index.
            let stem = uniform.name.strip_suffix("[0]");
            let is_array = stem.is_some() || uniform.size > 1;
            uniforms.push(Active {
                name: stem.unwrap_or(&uniform.name).to_owned(),
                kind: Kind::of(uniform.utype),
                len: is_array.then_some(uniform.size.max(1) as usize),
                member: self.member(program, index),
            });
        }
        uniforms
    }

    /// The value that a uniform, or one element of an array, has now.
    pub fn uniform_value(&self, program: &Program, at: &Location, of: NumberType) -> Vec<f64> {
        let Some(at) = at.raw() else {
            return vec![0.0; of.count()];
        };
        let raw = self.raw();
        let program = program.raw();
        let mut bits = [0_u32; MOST_NUMBERS];
        // SAFETY: the gate is held, and there is room for the largest type. A context whose shaders
        // have unsigned integers has the call for them.
        unsafe {
            match of.scalar {
                Scalar::Float => {
                    raw.get_uniform_f32(program, at, bytemuck::cast_slice_mut(&mut bits));
                }
                Scalar::Int | Scalar::Bool => {
                    raw.get_uniform_i32(program, at, bytemuck::cast_slice_mut(&mut bits));
                }
                Scalar::Unsigned => raw.get_uniform_u32(program, at, &mut bits),
            }
        }
        let number = |&bits: &u32| match of.scalar {
            Scalar::Float => f64::from(f32::from_bits(bits)),
            Scalar::Int => f64::from(bits.cast_signed()),
            Scalar::Unsigned => f64::from(bits),
            Scalar::Bool => f64::from(bits != 0),
        };
        bits[..of.count()].iter().map(number).collect()
    }

    /// Sets a uniform of the program in use, from the 32 bits of each of its numbers.
    pub fn set_uniform_bits(&self, location: &Location, of: NumberType, bits: &[u32]) {
        let raw = self.raw();
        let at = location.raw();
        let floats: &[f32] = bytemuck::cast_slice(bits);
        // The numbers come column by column, as GL wants them.
        let transpose = false;
        // SAFETY: the gate is held. A context whose shaders have a type has the call for it, and glow
        // derives the count of elements from the slice's length.
        unsafe {
            match (of.scalar, of.columns, of.rows) {
                (Scalar::Float, 1, width) => {
                    self.set_uniform(location, Numbers::Floats(width, floats));
                }
                (Scalar::Int | Scalar::Bool, _, width) => {
                    self.set_uniform(location, Numbers::Ints(width, bytemuck::cast_slice(bits)));
                }
                (Scalar::Unsigned, _, 1) => raw.uniform_1_u32_slice(at, bits),
                (Scalar::Unsigned, _, 2) => raw.uniform_2_u32_slice(at, bits),
                (Scalar::Unsigned, _, 3) => raw.uniform_3_u32_slice(at, bits),
                (Scalar::Unsigned, _, _) => raw.uniform_4_u32_slice(at, bits),
                (_, columns, rows) if columns == rows => {
                    self.set_uniform(location, Numbers::Matrices(rows, floats));
                }
                (_, 2, 3) => raw.uniform_matrix_2x3_f32_slice(at, transpose, floats),
                (_, 2, _) => raw.uniform_matrix_2x4_f32_slice(at, transpose, floats),
                (_, 3, 2) => raw.uniform_matrix_3x2_f32_slice(at, transpose, floats),
                (_, 3, _) => raw.uniform_matrix_3x4_f32_slice(at, transpose, floats),
                (_, _, 2) => raw.uniform_matrix_4x2_f32_slice(at, transpose, floats),
                (_, _, _) => raw.uniform_matrix_4x3_f32_slice(at, transpose, floats),
            }
        }
    }

    /// The render target that a fragment shader's `out` variable goes to; none, if it is unused.
    /// Only for a dialect that has such variables.
    pub fn output_location(&self, program: &Program, name: &str) -> Option<u32> {
        // SAFETY: the gate is held, and a context with such a dialect has the call.
        let location = unsafe { self.raw().get_frag_data_location(program.raw(), name) };
        location.try_into().ok()
    }
}
