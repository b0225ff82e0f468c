//! The numbers of a typed array, on their way to the GPU.

use js_sys::{Float32Array, Uint8Array, Uint8ClampedArray, Uint16Array};
use quadpass::{HostView, Shape};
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
