//! The built-in ops. Each reads its options, and makes one call of the library.

mod filters;
mod lines;
mod matrices;
mod scatter;

use quadpass::{DynArray, Operand, ops};
use wasm_bindgen::prelude::*;

use crate::array::Floats;
use crate::error::Result;
use crate::given::Given;
use crate::kernel::Arguments;

/// The numbers of a scalar, as the type that has as many channels.
fn scalar(given: &Given) -> Result<Box<dyn Operand>> {
    Ok(match given.numbers()?[..] {
        [x] => Box::new(x),
        [x, y] => Box::new([x, y]),
        [x, y, z] => Box::new([x, y, z]),
        [x, y, z, w] => Box::new([x, y, z, w]),
        _ => return Err(given.refusal("a GpuArray, or one to four numbers")),
    })
}

#[wasm_bindgen]
pub fn evaluate(expression: &JsValue, arguments: &Arguments) -> Result<Floats> {
    let expression = Given::new("the expression", expression).text()?;
    let arrays = arguments.arrays();
    let mut scalars = Vec::new();
    for (name, given) in arguments.others() {
        scalars.push((name, scalar(given)?));
    }

    let mut operands: Vec<(&str, &dyn Operand)> = Vec::new();
    for (name, array) in &arrays {
        operands.push((name, &**array));
    }
    for (name, scalar) in &scalars {
        operands.push((name, &**scalar));
    }
    Ok(ops::evaluate::<DynArray>(&expression, &operands)?.into())
}
