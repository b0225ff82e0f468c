//! Mipmaps, which an input with a sampler may read in place of an array.

use std::rc::Rc;

use quadpass::Mipmaps;
use wasm_bindgen::prelude::*;

use crate::array::Floats;
use crate::error::Result;
use crate::given::Given;

/// An array with its smaller copies.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Levels(pub(super) Rc<Mipmaps>);

#[wasm_bindgen]
impl Levels {
    #[wasm_bindgen(constructor)]
    pub fn new(array: &Floats, options: &JsValue) -> Result<Self> {
        let srgb = Given::options(options, &["srgb"])?.is_on("srgb")?;
        let mipmaps = match srgb {
            true => array.input().srgb_mipmaps()?,
            false => array.input().mipmaps()?,
        };
        Ok(Self(mipmaps.into()))
    }

    pub fn count(&self) -> usize {
        self.0.levels()
    }
}
