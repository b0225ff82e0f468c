//! Arrays of indices and counts on the GPU.

use std::rc::Rc;

use quadpass::IntArray;
use wasm_bindgen::prelude::*;

use crate::array::Floats;
use crate::error::Result;

#[wasm_bindgen]
pub struct Ints(pub(crate) Rc<IntArray>);

impl From<IntArray> for Ints {
    fn from(array: IntArray) -> Self {
        Self(Rc::new(array))
    }
}

#[wasm_bindgen]
impl Ints {
    pub fn from_floats(src: &Floats) -> Result<Self> {
        Ok(IntArray::from_floats(&*src.input())?.into())
    }

    /// A second handle, which keeps the array alive after this one is freed.
    pub fn share(&self) -> Self {
        Self(Rc::clone(&self.0))
    }

    /// Rows, columns and channels.
    pub fn dimensions(&self) -> Vec<usize> {
        let shape = self.0.shape();
        vec![shape.rows, shape.cols, self.0.channels()]
    }

    pub fn to_floats(&self) -> Result<Floats> {
        Ok(self.0.to_floats()?.into())
    }

    pub fn read(&self) -> Result<Vec<usize>> {
        Ok(self.0.to_vec()?)
    }
}
