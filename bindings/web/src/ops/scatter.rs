//! Ops in which the data says where an element goes.

use quadpass::{Filter, ops};
use wasm_bindgen::prelude::*;

use crate::array::Floats;
use crate::error::Result;
use crate::given::Given;
use crate::ints::Ints;

#[wasm_bindgen]
pub fn compact(src: &Floats, mask: &Floats) -> Result<Option<Floats>> {
    Ok(ops::compact(&*src.input(), &*mask.input())?.map(Floats::from))
}

#[wasm_bindgen]
pub fn nonzero(mask: &Floats) -> Result<Option<Ints>> {
    Ok(ops::nonzero(&*mask.input())?.map(Ints::from))
}

#[wasm_bindgen]
pub fn histogram(src: &Floats, options: &JsValue) -> Result<Ints> {
    let options = Given::options(options, &["bins", "range"])?;
    let bins = options.required("bins").count()?;
    let [low, high] = options.required("range").pair(Given::float)?;
    Ok(ops::histogram(&*src.input(), bins, low..=high)?.into())
}

#[wasm_bindgen]
pub fn scatter_add(target: &Floats, indices: &Ints, values: &Floats) -> Result<Floats> {
    Ok(ops::scatter_add(&*target.input(), &indices.0, &*values.input())?.into())
}

#[wasm_bindgen]
pub fn deposit(
    target: &Floats,
    positions: &Floats,
    values: &Floats,
    options: &JsValue,
) -> Result<Floats> {
    let options = Given::options(options, &["filter", "border", "borderValue"])?;
    let filter = options.optional("filter", Given::filter)?;
    let filter = filter.unwrap_or(Filter::Linear);
    let border = options.border()?;
    let target = target.input();
    let positions = positions.input();
    let values = values.input();
    Ok(ops::deposit(&*target, &*positions, &*values, filter, border)?.into())
}
