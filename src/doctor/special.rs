//! Finds what becomes of the values that GL does not promise to keep.

use super::SpecialValue;
use crate::{Access, Context, Kernel, Result};

pub(super) fn measure(gpu: &Context) -> Result<Vec<SpecialValue>> {
    let values = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 1e-40, -0.0];
    let array = gpu.upload((1, values.len()), &values)?;
    let scale = Kernel::builder("scale", include_str!("../../glsl/doctor/scale.glsl"))
        .input("src", Access::Point)
        .uniform::<f32>("gain")
        .build(gpu)?;
    let read = array.to_vec()?;
    let product = scale.bind("src", &array).set("gain", 1.0).run::<f32>()?;
    let computed = product.to_vec()?;
    let fate = |index: usize| SpecialValue {
        value: values[index],
        after_transfer: read[index],
        after_arithmetic: computed[index],
    };
    Ok((0..values.len()).map(fate).collect())
}
