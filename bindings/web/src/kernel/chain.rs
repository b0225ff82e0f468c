//! Joins kernels into one.

use quadpass::Chain;
use wasm_bindgen::prelude::*;

use super::Program;
use crate::context::Gpu;
use crate::error::Result;
use crate::given::Given;

/// Kernels that are being joined into one.
#[wasm_bindgen]
#[derive(Default)]
pub struct Links {
    chain: Chain,
}

#[wasm_bindgen]
impl Links {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, program: &Program, outputs: &JsValue) -> Result<()> {
        let outputs = Given::new("a link's outputs", outputs).list(Given::text)?;
        let outputs: Vec<_> = outputs.iter().map(String::as_str).collect();
        self.chain = std::mem::take(&mut self.chain).then(&program.kernel, &outputs);
        Ok(())
    }

    pub fn build(&self, gpu: &Gpu, results: &JsValue) -> Result<Program> {
        let results = Given::new("the results", results).list(Given::text)?;
        let results: Vec<_> = results.iter().map(String::as_str).collect();
        Ok(Program::new(gpu, self.chain.build(&results)?))
    }
}
