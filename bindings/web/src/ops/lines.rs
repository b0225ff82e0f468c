//! Ops that work along rows, along columns, or over all the elements.

use quadpass::{Along, Scan, ops};
use wasm_bindgen::prelude::*;

use crate::array::Floats;
use crate::error::Result;
use crate::given::Given;
use crate::ints::Ints;

fn along(options: &JsValue) -> Result<Along> {
    Given::options(options, &["along"])?.along()
}

/// Exports ops whose only option is `along`.
macro_rules! along_only {
    ($result:ty: $($op:ident)+) => {$(
        #[wasm_bindgen]
        pub fn $op(src: &Floats, options: &JsValue) -> Result<$result> {
            Ok(ops::$op(&*src.input(), along(options)?)?.into())
        }
    )+};
}

along_only!(Floats: sum_along mean_along min_along max_along sort fft ifft);
along_only!(Ints: argmin argmax argsort);

#[wasm_bindgen]
pub fn dot(a: &Floats, b: &Floats, options: &JsValue) -> Result<Floats> {
    Ok(ops::dot(&*a.input(), &*b.input(), along(options)?)?.into())
}

#[wasm_bindgen]
pub fn scan(src: &Floats, options: &JsValue) -> Result<Floats> {
    let options = Given::options(options, &["along", "exclusive"])?;
    let kind = match options.is_on("exclusive")? {
        true => Scan::Exclusive,
        false => Scan::Inclusive,
    };
    Ok(ops::scan(&*src.input(), options.along()?, kind)?.into())
}

#[wasm_bindgen]
pub fn take(src: &Floats, indices: &Ints, options: &JsValue) -> Result<Floats> {
    Ok(ops::take(&*src.input(), &indices.0, along(options)?)?.into())
}

#[wasm_bindgen]
pub fn fft2(src: &Floats, options: &JsValue) -> Result<Floats> {
    Given::options(options, &[])?;
    Ok(ops::fft2(&*src.input())?.into())
}

#[wasm_bindgen]
pub fn ifft2(src: &Floats, options: &JsValue) -> Result<Floats> {
    Given::options(options, &[])?;
    Ok(ops::ifft2(&*src.input())?.into())
}
