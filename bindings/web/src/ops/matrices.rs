//! Products, and the same elements in another order.

use quadpass::{MatmulOptions, ops};
use wasm_bindgen::prelude::*;

use crate::array::Floats;
use crate::error::Result;
use crate::given::Given;

fn matmul_options(options: &Given) -> Result<MatmulOptions> {
    Ok(MatmulOptions::default()
        .alpha(options.optional("alpha", Given::float)?.unwrap_or(1.0))
        .beta(options.optional("beta", Given::float)?.unwrap_or(0.0))
        .transpose_a(options.is_on("transposeA")?)
        .transpose_b(options.is_on("transposeB")?)
        .strassen(options.is_on("strassen")?))
}

#[wasm_bindgen]
pub fn matmul(a: &Floats, b: &Floats, options: &JsValue) -> Result<Floats> {
    let known = ["alpha", "transposeA", "transposeB", "strassen"];
    let options = matmul_options(&Given::options(options, &known)?)?;
    Ok(a.input().matmul(&b.input(), &options)?.into())
}

#[wasm_bindgen]
pub fn matmul_into(a: &Floats, b: &Floats, c: &Floats, options: &JsValue) -> Result<()> {
    let known = ["alpha", "beta", "transposeA", "transposeB", "strassen"];
    let options = matmul_options(&Given::options(options, &known)?)?;
    let a = a.input();
    let b = b.input();
    Ok(a.matmul_into(&b, &mut *c.output()?, &options)?)
}

#[wasm_bindgen]
pub fn transpose(src: &Floats) -> Result<Floats> {
    Ok(src.input().transpose()?.into())
}

#[wasm_bindgen]
pub fn reshape(src: &Floats, shape: &JsValue) -> Result<Floats> {
    let src = src.input();
    let shape = Given::new("the shape", shape).shape(&[src.channels()])?;
    Ok(ops::reshape(&*src, shape)?.into())
}
