//! Failures on their way to Python. Their classes are in `quadpass/_errors.py`.

use pyo3::prelude::*;
use quadpass::ErrorKind;

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception that has not been made yet. Unlike a `PyErr`, it needs no interpreter.
pub struct Failure {
    class: &'static str,
    message: String,
}

impl Failure {
    pub fn new(class: &'static str, message: impl Into<String>) -> Self {
        Self {
            class,
            message: message.into(),
        }
    }

    pub fn argument(message: impl Into<String>) -> Self {
        Self::new("InvalidArgumentError", message)
    }
}

impl From<quadpass::Error> for Failure {
    fn from(error: quadpass::Error) -> Self {
        let class = match error.kind() {
            ErrorKind::InvalidArgument => "InvalidArgumentError",
            ErrorKind::LimitExceeded => "LimitExceededError",
            ErrorKind::NoDriver => "NoDriverError",
            ErrorKind::Unsupported => "UnsupportedError",
            ErrorKind::OutOfMemory => "OutOfMemoryError",
            ErrorKind::Compile => "CompileError",
            ErrorKind::KernelFault => "KernelFaultError",
            ErrorKind::ContextLost => "ContextLostError",
            ErrorKind::Driver => "DriverError",
            _ => "Error",
        };
        Self::new(class, error.to_string())
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let make = |py: Python<'_>| {
            let class = py.import("quadpass._errors")?.getattr(failure.class)?;
            Ok(Self::from_value(class.call1((failure.message,))?))
        };
        Python::attach(make).unwrap_or_else(|other| other)
    }
}
