//! All that one run of a kernel or of an expression is given.

use std::cell::{Ref, RefMut};

use quadpass::{Call, DynArray, Kernel};
use wasm_bindgen::prelude::*;

use super::mipmaps::Levels;
use crate::array::Floats;
use crate::error::Result;
use crate::given::Given;

#[wasm_bindgen]
#[derive(Default)]
pub struct Arguments {
    arrays: Vec<(String, Floats)>,
    mipmaps: Vec<(String, Levels)>,
    /// Uniforms or scalars, and whatever is given by mistake.
    others: Vec<(String, Given)>,
    outputs: Vec<Floats>,
}

#[wasm_bindgen]
impl Arguments {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_array(&mut self, name: String, array: &Floats) {
        self.arrays.push((name, array.clone()));
    }

    pub fn add_mipmaps(&mut self, name: String, levels: &Levels) {
        self.mipmaps.push((name, levels.clone()));
    }

    pub fn add_other(&mut self, name: String, value: &JsValue) {
        let given = Given::new(&name, value);
        self.others.push((name, given));
    }

    pub fn add_output(&mut self, array: &Floats) {
        self.outputs.push(array.clone());
    }
}

impl Arguments {
    pub fn arrays(&self) -> Vec<(&str, Ref<'_, DynArray>)> {
        let arrays = self.arrays.iter();
        arrays
            .map(|(name, array)| (name.as_str(), array.input()))
            .collect()
    }

    pub fn others(&self) -> &[(String, Given)] {
        &self.others
    }

    pub fn outputs(&self) -> Result<Vec<RefMut<'_, DynArray>>> {
        self.outputs.iter().map(Floats::output).collect()
    }

    /// Sets up the library's call, and gives it to `run`.
    pub fn call<R>(
        &self,
        kernel: &Kernel,
        options: &Given,
        run: impl FnOnce(&Call<'_>) -> Result<R>,
    ) -> Result<R> {
        let arrays = self.arrays();
        let mut call = kernel.call();
        for (name, array) in &arrays {
            call = call.bind(name, &**array);
        }
        for (name, levels) in &self.mipmaps {
            call = call.bind_mipmaps(name, &levels.0);
        }
        for (name, given) in &self.others {
            if kernel.inputs().any(|(input, _)| input == name) {
                return Err(given.refusal("a GpuArray, as upload() gives"));
            }
            call = call.set_numbers(name, &given.numbers()?);
        }
        if let Some(count) = options.optional("steps", Given::large_count)? {
            call = call.steps(count);
        }
        if let Some(index) = options.optional("stepIndex", Given::large_count)? {
            call = call.step_index(index);
        }
        run(&call)
    }
}
