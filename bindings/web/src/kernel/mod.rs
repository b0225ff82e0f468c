//! Users' kernels.

mod arguments;
mod chain;
mod define;
mod mipmaps;

use quadpass::{Access, AnyArray, Call, Context, DynArray, Kernel};
use wasm_bindgen::prelude::*;

pub use arguments::Arguments;

use crate::array::Floats;
use crate::context::Gpu;
use crate::error::{Failure, Result};
use crate::given::Given;
use crate::record::{list, record};

#[wasm_bindgen]
pub struct Program {
    kernel: Kernel,
    context: Context,
}

impl Program {
    fn new(gpu: &Gpu, kernel: Kernel) -> Self {
        Self {
            kernel,
            context: gpu.0.clone(),
        }
    }
}

#[wasm_bindgen]
impl Program {
    pub fn of_glsl(gpu: &Gpu, source: &JsValue, options: &JsValue) -> Result<Self> {
        let kernel = define::kernel(source, options)?.build(&gpu.0)?;
        Ok(Self::new(gpu, kernel))
    }

    pub fn of_expression(gpu: &Gpu, text: &JsValue, options: &JsValue) -> Result<Self> {
        let kernel = define::expression(text, options)?.build(&gpu.0)?;
        Ok(Self::new(gpu, kernel))
    }

    pub fn inputs(&self) -> JsValue {
        list(self.kernel.inputs().map(|(name, input)| {
            let (access, radius) = match input.access() {
                Access::Point => ("point", None),
                Access::Broadcast => ("broadcast", None),
                Access::Window { radius } => ("window", Some(radius)),
                _ => ("anywhere", None),
            };
            record([
                ("name", name.into()),
                ("access", access.into()),
                ("radius", radius.into()),
                ("channels", input.channel_count().into()),
            ])
        }))
    }

    pub fn uniforms(&self) -> JsValue {
        list(self.kernel.uniforms().iter().map(|uniform| {
            let default = uniform
                .default_numbers()
                .map(|numbers| list(numbers.iter().map(as_typed)));
            let range = uniform
                .range()
                .map(|range| list([range.start(), range.end()].map(as_typed)));
            record([
                ("name", uniform.name().into()),
                ("type", uniform.uniform_type().to_string().into()),
                ("default", default.unwrap_or_default()),
                ("range", range.unwrap_or_default()),
            ])
        }))
    }

    pub fn output_channels(&self) -> Vec<usize> {
        self.kernel.output_channels().to_vec()
    }

    pub fn generated_glsl(&self) -> Vec<String> {
        self.kernel.generated_glsl()
    }

    /// Runs into new arrays.
    pub fn run(&self, arguments: &Arguments, options: &JsValue) -> Result<Vec<Floats>> {
        let options = Given::options(options, &["shape", "steps", "stepIndex"])?;
        let channels = self.kernel.output_channels();
        let shape = options.optional("shape", |shape| shape.shape(channels))?;
        let outputs = arguments.call(&self.kernel, &options, |call| {
            let Some(shape) = shape else {
                if self.kernel.inputs().len() == 0 {
                    let cure = "no input sets the shape of the outputs, so give the option shape";
                    return Err(Failure::argument(cure));
                }
                return Ok(call.run_all()?);
            };
            let mut outputs = Vec::new();
            for &channels in channels {
                outputs.push(DynArray::zeros(&self.context, shape, channels)?);
            }
            run_into_all(call, outputs.iter_mut())?;
            Ok(outputs)
        })?;
        Ok(outputs.into_iter().map(Floats::from).collect())
    }

    /// Runs into the outputs that `arguments` holds.
    pub fn run_into(&self, arguments: &Arguments, options: &JsValue) -> Result<()> {
        let options = Given::options(options, &["steps", "stepIndex"])?;
        arguments.call(&self.kernel, &options, |call| {
            let mut outputs = arguments.outputs()?;
            run_into_all(call, outputs.iter_mut().map(|output| &mut **output))
        })
    }
}

/// A uniform's number as its author would type it: 0.2, and not the 0.20000000298 that a float holds.
fn as_typed(&number: &f64) -> f64 {
    // An integer may have more digits than a float.
    match number.fract() == 0.0 {
        true => number,
        false => (number as f32).to_string().parse().unwrap_or(number),
    }
}

fn run_into_all<'a>(
    call: &Call<'_>,
    outputs: impl Iterator<Item = &'a mut DynArray>,
) -> Result<()> {
    let mut outputs: Vec<_> = outputs.map(|output| output as &mut dyn AnyArray).collect();
    Ok(call.run_into_all(&mut outputs)?)
}
