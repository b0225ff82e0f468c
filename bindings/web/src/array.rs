//! Arrays of floats on the GPU, and their transfers.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use js_sys::{Float32Array, Uint8Array, Uint8ClampedArray, Uint16Array};
use quadpass::{DynArray, HostView, Readback, Region, Shape, ops};
use wasm_bindgen::prelude::*;

use crate::error::{Failure, Result};
use crate::given::Given;

/// A copy of a typed array in WebAssembly's memory, which is all that Rust can see.
pub enum Numbers {
    Floats(Vec<f32>),
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
}

impl Numbers {
    pub fn copy_of(data: &JsValue) -> Result<Self> {
        if let Some(floats) = data.dyn_ref::<Float32Array>() {
            return filled(floats.length(), |room| floats.copy_to(room)).map(Self::Floats);
        }
        if let Some(bytes) = data.dyn_ref::<Uint8Array>() {
            return filled(bytes.length(), |room| bytes.copy_to(room)).map(Self::Bytes);
        }
        if let Some(bytes) = data.dyn_ref::<Uint8ClampedArray>() {
            return filled(bytes.length(), |room| bytes.copy_to(room)).map(Self::Bytes);
        }
        if let Some(shorts) = data.dyn_ref::<Uint16Array>() {
            return filled(shorts.length(), |room| shorts.copy_to(room)).map(Self::Shorts);
        }
        let expected = "a Float32Array, Uint8Array, Uint8ClampedArray or Uint16Array";
        Err(Given::new("the data", data).refusal(expected))
    }

    pub fn view(&self, shape: Shape, channels: usize) -> Result<HostView<'_>> {
        Ok(match self {
            Self::Floats(floats) => HostView::interleaved(shape, channels, floats),
            Self::Bytes(bytes) => HostView::interleaved(shape, channels, bytes),
            Self::Shorts(shorts) => HostView::interleaved(shape, channels, shorts),
        }?)
    }
}

/// `len` numbers that `fill` has written. A plain allocation would trap where there is no room.
fn filled<T: Clone + Default>(len: u32, fill: impl FnOnce(&mut [T])) -> Result<Vec<T>> {
    let mut numbers = Vec::new();
    if numbers.try_reserve_exact(len as usize).is_err() {
        let message = format!(
            "{len} numbers do not fit in WebAssembly's memory; write them a region at a time"
        );
        return Err(Failure::new("OutOfMemory", &message));
    }
    numbers.resize(len as usize, T::default());
    fill(&mut numbers);
    Ok(numbers)
}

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
            false => Given::new("the region", given).region(),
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

    pub fn paste(&self, src: &Self, region: &JsValue) -> Result<()> {
        let region = self.region(region)?;
        let src = src.input();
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
