//! Expressions: one formula for every element.

use std::cell::Ref;
use std::ffi::c_char;

use quadpass::{DynArray, Operand, ops};

use crate::array::{ArrayMut, input, output, qp_array};
use crate::boundary::{args, call};
use crate::status::{Result, ensure, invalid, qp_status};

/// What a name in an expression stands for: an array, as `{"x", x, 0, {0}}`, or a scalar that is the
/// same for every element, as `{"k", NULL, 1, {2.5f}}`. This struct is final: no release will add to it.
#[repr(C)]
pub struct qp_operand {
    /// The name.
    pub name: *const c_char,
    /// The array; or NULL for a scalar.
    pub array: *const qp_array,
    /// A scalar's channels, 1 to 4; or 0 for an array.
    pub count: usize,
    /// A scalar's numbers.
    pub numbers: [f32; 4],
}

/// An operand, with its array borrowed.
enum Held<'a> {
    Array(Ref<'a, DynArray>),
    Scalar(Box<dyn Operand>),
}

impl Held<'_> {
    fn operand(&self) -> &dyn Operand {
        match self {
            Self::Array(array) => &**array,
            Self::Scalar(scalar) => &**scalar,
        }
    }
}

impl qp_operand {
    /// # Safety
    /// Its pointers are null, or point to text and to an array.
    unsafe fn hold(&self) -> Result<(&str, Held<'_>)> {
        // SAFETY: the caller's promise.
        let name = unsafe { args::text(self.name, "an operand's name") }?;
        // SAFETY: the caller's promise.
        let array = unsafe { self.array.as_ref() };
        if array.is_some() {
            ensure!(
                self.count == 0,
                "the operand {name} has an array, so its count must be 0"
            );
            return Ok((name, Held::Array(input(array, name)?)));
        }
        let [x, y, z, w] = self.numbers;
        let scalar: Box<dyn Operand> = match self.count {
            1 => Box::new(x),
            2 => Box::new([x, y]),
            3 => Box::new([x, y, z]),
            4 => Box::new([x, y, z, w]),
            count => {
                return Err(invalid!(
                    "the operand {name} needs an array, or 1 to 4 numbers, but its array is NULL and its \
                     count is {count}"
                ));
            }
        };
        Ok((name, Held::Scalar(scalar)))
    }
}

/// Computes `expression` for each element of `dst`, in one pass. It is GLSL arithmetic on `count` named
/// operands, such as "sqrt(x*x + y*y) * k". An array of one row, one column or one element is broadcast.
///
/// The same text compiles only once, so give a number that changes as an operand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_evaluate(
    expression: *const c_char,
    operands: *const qp_operand,
    count: usize,
    dst: ArrayMut,
) -> qp_status {
    call("qp_evaluate", || {
        // SAFETY: the caller vouches for the text.
        let expression = unsafe { args::text(expression, "expression") }?;
        // SAFETY: the caller vouches for the operands.
        let operands = unsafe { args::list(operands, count, "operands") }?;
        let mut held = Vec::new();
        for operand in operands {
            // SAFETY: the caller vouches for what each operand points to.
            held.push(unsafe { operand.hold() }?);
        }
        let mut named = Vec::new();
        for (name, value) in &held {
            named.push((*name, value.operand()));
        }
        let mut dst = output(dst, "dst")?;
        Ok(ops::evaluate_into(expression, &named, &mut *dst)?)
    })
}
