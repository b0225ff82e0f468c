//! The value that a call gives a uniform, kept as GL wants it.

use smallvec::SmallVec;

use super::uniform::{Kind, Uniform, UniformType};
use crate::gl::Numbers;
use crate::private::Private;

/// The numbers of a `vec4`. With room for these, only an array or a large matrix is kept on the heap.
const INLINE_NUMBERS: usize = 4;

/// A value that has been set.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub of: UniformType,
    /// Each number, as the bits of an `f32` or an `i32`.
    bits: SmallVec<[u32; INLINE_NUMBERS]>,
}

impl Value {
    pub fn single<U: Uniform>(value: U) -> Self {
        Self {
            of: UniformType::of::<U>(),
            bits: value.bits(Private).collect(),
        }
    }

    pub fn array<U: Uniform>(values: &[U]) -> Self {
        let mut bits = SmallVec::new();
        for value in values {
            bits.extend(value.bits(Private));
        }
        Self {
            of: UniformType::of::<U>().array(values.len()),
            bits,
        }
    }

    /// Converts `numbers` to the type `of`. An error is a phrase that follows the uniform's name.
    pub fn from_numbers(of: UniformType, numbers: &[f64]) -> Result<Self, String> {
        let wanted = of.number_count();
        if numbers.len() != wanted {
            let noun = if wanted == 1 { "number" } else { "numbers" };
            let given = numbers.len();
            return Err(format!("takes {wanted} {noun}, but was given {given}"));
        }

        let mut bits = SmallVec::with_capacity(wanted);
        for (index, &number) in numbers.iter().enumerate() {
            match number_bits(of.kind, number) {
                Ok(converted) => bits.push(converted),
                Err(why) if wanted == 1 => return Err(format!("was given {number:?}, {why}")),
                Err(why) => return Err(format!("was given {number:?} at index {index}, {why}")),
            }
        }
        Ok(Self { of, bits })
    }

    pub fn numbers(&self) -> Numbers<'_> {
        match self.of.kind {
            Kind::Float(width) => Numbers::Floats(width, bytemuck::cast_slice(&self.bits)),
            Kind::Int(width) => Numbers::Ints(width, bytemuck::cast_slice(&self.bits)),
            Kind::Bool => Numbers::Ints(1, bytemuck::cast_slice(&self.bits)),
            Kind::Matrix(side) => Numbers::Matrices(side, bytemuck::cast_slice(&self.bits)),
        }
    }

    /// Each number. An `f64` holds either kind exactly.
    pub fn as_f64(&self) -> impl Iterator<Item = f64> {
        self.bits.iter().map(|&bits| match self.of.kind {
            Kind::Float(_) | Kind::Matrix(_) => f32::from_bits(bits).into(),
            Kind::Int(_) | Kind::Bool => bits.cast_signed().into(),
        })
    }
}

/// Each number of a value.
pub(crate) fn numbers_of(value: impl Uniform) -> Vec<f64> {
    Value::single(value).as_f64().collect()
}

/// Whether rounding to `f32` would make an infinity. One that the caller asked for is no mistake.
pub(super) fn overflows_a_float(number: f64) -> bool {
    number.is_finite() && (number as f32).is_infinite()
}

/// The bits of `number` as one number of a `kind`, or why it cannot be one.
pub(crate) fn number_bits(kind: Kind, number: f64) -> Result<u32, &'static str> {
    match kind {
        Kind::Float(_) | Kind::Matrix(_) => {
            if overflows_a_float(number) {
                return Err("which is too large for a 32-bit float");
            }
            Ok((number as f32).to_bits())
        }
        Kind::Int(_) => {
            // The fraction of an infinity or a NaN is NaN, so this refuses them too.
            if number.fract() != 0.0 {
                return Err("which is not a whole number");
            }
            if number < f64::from(i32::MIN) || number > f64::from(i32::MAX) {
                return Err("which is outside the range of a 32-bit integer");
            }
            Ok((number as i32).cast_unsigned())
        }
        Kind::Bool if number == 0.0 => Ok(0),
        Kind::Bool if number == 1.0 => Ok(1),
        Kind::Bool => Err("which is neither 0 for false nor 1 for true"),
    }
}
