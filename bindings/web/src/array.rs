//! Arrays of floats on the GPU, and their transfers.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use js_sys::{Float32Array, Uint8Array};
use quadpass::{DynArray, Readback, Region, Shape, ops};
use wasm_bindgen::prelude::*;

use crate::error::{Failure, Result};
use crate::given::Given;
use crate::numbers::Numbers;

/// An array. It is shared, since wasm-bindgen cannot pass a list of references, and so the
/// arguments of a kernel must be gathered one at a time.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Floats(Rc<RefCell<DynArray>>);

impl From<DynArray> for Floats {
    fn from(array: DynArray) -> Self {
        Self(Rc::new(RefCell::new(array)))
    }
}

impl Floats {
    /// A function takes all of its inputs before any output, so this cannot fail.
    pub fn input(&self) -> Ref<'_, DynArray> {
        self.0.borrow()
    }

    pub fn output(&self) -> Result<RefMut<'_, DynArray>> {
        self.0.try_borrow_mut().map_err(|_| {
            Failure::argument(
                "an output cannot also be an input, or another output, of the same call",
            )
        })
    }

    /// The region that `given` describes, or else the whole array.
    fn region(&self, given: &JsValue) -> Result<Region> {
        let shape = self.input().shape();
        match given.is_undefined() {
            true => Ok(Region::new(0..shape.rows, 0..shape.cols)),
            false => Given::new("the region", given).region(shape),
        }
    }
}

#[wasm_bindgen]
impl Floats {
    /// Rows, columns and channels.
    pub fn dimensions(&self) -> Vec<usize> {
        let array = self.input();
        vec![array.shape().rows, array.shape().cols, array.channels()]
    }

    pub fn start_read(&self, region: &JsValue, as_bytes: bool) -> Result<Reading> {
        let region = self.region(region)?;
        let array = self.input();
        Ok(Reading(match as_bytes {
            true => Started::Bytes(array.start_read_region(region)?),
            false => Started::Floats(array.start_read_region(region)?),
        }))
    }

    pub fn write(&self, data: &JsValue, region: &JsValue) -> Result<()> {
        let region = self.region(region)?;
        let numbers = Numbers::copy_of(data)?;
        let mut array = self.output()?;
        let view = numbers.view(region.shape(), array.channels())?;
        Ok(array.write_region(region, view)?)
    }

    /// As `write`, for the RGBA bytes of a picture, which has a shape of its own.
    pub fn write_picture(
        &self,
        data: &JsValue,
        rows: usize,
        cols: usize,
        region: &JsValue,
    ) -> Result<()> {
        let picture = Shape::new(rows, cols);
        let room = self.region(region)?.shape();
        let channels = self.input().channels();
        if picture != room || channels != 4 {
            return Err(Failure::argument(format!(
                "the picture is {picture} with 4 channels, but it is to overwrite {room} with {channels}"
            )));
        }
        self.write(data, region)
    }

    pub fn crop(&self, region: &JsValue) -> Result<Self> {
        let region = self.region(region)?;
        Ok(self.input().crop(region)?.into())
    }

    pub fn fill(&self, value: &JsValue) -> Result<()> {
        let value = Given::new("the value", value);
        let mut array = self.output()?;
        let numbers = match value.is_list() {
            true => value.list(Given::float)?,
            false => vec![value.float()?; array.channels()],
        };
        Ok(ops::fill(&mut *array, &numbers)?)
    }

    pub fn paste(&self, src: &Self, corner: &JsValue) -> Result<()> {
        let src = src.input();
        let whole = self.input().shape();
        let region = Given::new("the corner", corner).corner(src.shape(), whole)?;
        Ok(ops::paste(&mut *self.output()?, region, &*src)?)
    }

    /// Draws the array on the context's canvas.
    pub fn show(&self, options: &JsValue) -> Result<()> {
        let options = Given::options(options, &["range"])?;
        let array = self.input();
        let Some([low, high]) = options.optional("range", |range| range.pair(Given::float))? else {
            return Ok(array.show()?);
        };
        if low == high || !(high - low).is_finite() {
            return Err(options
                .required("range")
                .refusal("two finite numbers that differ"));
        }
        let formula = match array.channels() {
            4 => "vec4((x.rgb - low) / (high - low), x.a)",
            _ => "(x - low) / (high - low)",
        };
        let scaled: DynArray =
            ops::evaluate(formula, &[("x", &*array), ("low", &low), ("high", &high)])?;
        Ok(scaled.show()?)
    }
}

/// A readback that is on its way.
#[wasm_bindgen]
pub struct Reading(Started);

enum Started {
    Floats(Readback<f32>),
    Bytes(Readback<u8>),
}

#[wasm_bindgen]
impl Reading {
    pub fn is_ready(&self) -> Result<bool> {
        Ok(match &self.0 {
            Started::Floats(readback) => readback.is_ready(),
            Started::Bytes(readback) => readback.is_ready(),
        }?)
    }

    /// The numbers, as a typed array.
    pub fn take(self) -> Result<JsValue> {
        Ok(match self.0 {
            Started::Floats(readback) => Float32Array::from(&readback.wait()?[..]).into(),
            Started::Bytes(readback) => Uint8Array::from(&readback.wait()?[..]).into(),
        })
    }
}
