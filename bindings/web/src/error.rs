//! Turns the library's errors into JavaScript's.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    type QuadpassError;

    #[wasm_bindgen(constructor)]
    fn new(kind: &str, message: &str) -> QuadpassError;
}

/// Phrases of the library's messages that speak of its Rust API, and what JavaScript says instead.
const REWORDINGS: [(&str, &str); 8] = [
    ("has been released", "has been closed"),
    ("has not been bound", "was not given"),
    ("has not been set", "was not given"),
    ("takes a slice of", "takes"),
    ("values, but this one has", "numbers, but the data has"),
    (
        "raise the budget, drop arrays, or stream the data if the op can",
        "raise the option memoryBudget, or free() some arrays",
    ),
    ("where an f32 has", "where a 32-bit float has"),
    (
        "allow reduced precision",
        "give the option allowReducedPrecision",
    ),
];

/// What a function throws.
pub struct Failure(JsValue);

pub type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(kind: &str, message: &str) -> Self {
        Self(QuadpassError::new(kind, message).into())
    }

    pub fn argument(message: impl AsRef<str>) -> Self {
        Self::new("InvalidArgument", message.as_ref())
    }
}

impl From<quadpass::Error> for Failure {
    fn from(error: quadpass::Error) -> Self {
        let kind = format!("{:?}", error.kind());
        let mut message = error.to_string();
        for (rust, javascript) in REWORDINGS {
            message = message.replace(rust, javascript);
        }
        Self::new(&kind, &message)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
