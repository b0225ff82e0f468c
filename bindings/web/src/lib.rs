//! The WebAssembly half of the JavaScript package. `ts/` wraps it, and holds the documentation.
//!
//! JavaScript's values arrive here unconverted, and `given` reads them. wasm-bindgen's own
//! conversions would turn 1.5 into 1 and a misspelt option into nothing, without a word.

#![cfg(target_arch = "wasm32")]

mod array;
mod choices;
mod context;
mod error;
mod given;
mod ints;
mod kernel;
mod numbers;
mod ops;
mod record;
