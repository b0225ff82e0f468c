//! Sets a kernel's uniforms. As with `glUniform`, floats set floats, and integers set integers and bools.

use std::ffi::c_char;

use quadpass::UniformType;

use super::{KernelMut, find, get};
use crate::boundary::{args, call};
use crate::status::{Result, ensure, invalid, qp_status};

const BOOL: UniformType = UniformType::of::<bool>();
const INTEGERS: [UniformType; 4] = [
    UniformType::of::<i32>(),
    UniformType::of::<[i32; 2]>(),
    UniformType::of::<[i32; 3]>(),
    UniformType::of::<[i32; 4]>(),
];

enum Numbers<'a> {
    Floats(&'a [f32]),
    Ints(&'a [i32]),
}

impl Numbers<'_> {
    /// As `Call::set_numbers` takes them, if they suit the type. An `f64` holds either kind exactly.
    fn suiting(self, of: UniformType) -> Option<Vec<f64>> {
        let is_bool = of.element() == BOOL;
        let is_integer = INTEGERS.contains(&of.element());
        match self {
            Self::Ints(ints) if is_bool => {
                Some(ints.iter().map(|&int| f64::from(int != 0)).collect())
            }
            Self::Ints(ints) if is_integer => {
                Some(ints.iter().map(|&int| f64::from(int)).collect())
            }
            Self::Floats(floats) if !is_bool && !is_integer => {
                Some(floats.iter().map(|&float| f64::from(float)).collect())
            }
            _ => None,
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Floats(floats) => floats.len(),
            Self::Ints(ints) => ints.len(),
        }
    }
}

fn set(kernel: KernelMut, name: &str, numbers: Numbers<'_>) -> Result<()> {
    let contents = get(kernel)?;
    let kernel = &contents.kernel;
    let uniforms = kernel.uniforms().iter();
    let types = uniforms.map(|uniform| (uniform.name(), uniform.uniform_type()));
    let (slot, of) = find(kernel, "uniform", name, types)?;
    ensure!(
        numbers.len() == of.number_count(),
        "{}: {name} is declared as {of}, which has {} numbers, not {}",
        kernel.name(),
        of.number_count(),
        numbers.len()
    );
    let remedy = match numbers {
        Numbers::Floats(_) => "qp_set_int or qp_set_ints",
        Numbers::Ints(_) => "qp_set_float or qp_set_floats",
    };
    let Some(numbers) = numbers.suiting(of) else {
        return Err(invalid!(
            "{}: {name} is declared as {of}; use {remedy}",
            kernel.name()
        ));
    };
    contents.arguments.borrow_mut().uniforms[slot] = Some(numbers);
    Ok(())
}

/// Sets a `float` uniform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_set_float(
    kernel: KernelMut,
    name: *const c_char,
    value: f32,
) -> qp_status {
    call("qp_set_float", || {
        // SAFETY: the caller vouches for the text.
        let name = unsafe { args::text(name, "name") }?;
        set(kernel, name, Numbers::Floats(&[value]))
    })
}

/// Sets an `int` uniform, or a `bool`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_set_int(
    kernel: KernelMut,
    name: *const c_char,
    value: i32,
) -> qp_status {
    call("qp_set_int", || {
        // SAFETY: the caller vouches for the text.
        let name = unsafe { args::text(name, "name") }?;
        set(kernel, name, Numbers::Ints(&[value]))
    })
}

/// Sets all of a vector, a matrix or an array of floats. `count` counts numbers, so it is 6 for a
/// `vec2[3]`. A matrix goes column by column, as in OpenGL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_set_floats(
    kernel: KernelMut,
    name: *const c_char,
    values: *const f32,
    count: usize,
) -> qp_status {
    call("qp_set_floats", || {
        // SAFETY: the caller vouches for the text.
        let name = unsafe { args::text(name, "name") }?;
        // SAFETY: the caller vouches for the numbers.
        let values = unsafe { args::list(values, count, "values") }?;
        set(kernel, name, Numbers::Floats(values))
    })
}

/// As `qp_set_floats`, for integers or bools.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_set_ints(
    kernel: KernelMut,
    name: *const c_char,
    values: *const i32,
    count: usize,
) -> qp_status {
    call("qp_set_ints", || {
        // SAFETY: the caller vouches for the text.
        let name = unsafe { args::text(name, "name") }?;
        // SAFETY: the caller vouches for the numbers.
        let values = unsafe { args::list(values, count, "values") }?;
        set(kernel, name, Numbers::Ints(values))
    })
}
