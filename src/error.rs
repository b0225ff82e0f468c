//! The one error type.

use std::borrow::Borrow;
use std::fmt;

/// A `Result` whose error is quadpass's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Programs match on [`kind`](Error::kind); the message is for people.
#[derive(Clone)]
pub struct Error(Box<(ErrorKind, String)>);

/// The kinds of [`Error`] that a caller may want to treat differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A shape, name, type or value that the call cannot accept.
    InvalidArgument,
    /// A size past one of the documented limits.
    LimitExceeded,
    /// No OpenGL context could be created: no library, no driver, or no such device.
    NoDriver,
    /// The driver or the profile lacks what was asked for.
    Unsupported,
    /// The GPU, the memory budget or the host ran out of memory. The context still works.
    OutOfMemory,
    /// A kernel did not compile or link.
    Compile,
    /// The checking mode caught a kernel misbehaving.
    KernelFault,
    /// The progress callback asked to stop. The context still works.
    Cancelled,
    /// The context was lost or released, and its arrays with it.
    ContextLost,
    /// The driver failed in some other way.
    Driver,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new((kind, message.into())))
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

// `main` prints a returned error with `Debug`, so that keeps a compiler log's line breaks.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

/// Names for a message, with commas between them, or else "none".
pub(crate) fn listed<S: Borrow<str>>(names: &[S]) -> String {
    match names {
        [] => "none".to_owned(),
        _ => names.join(", "),
    }
}

/// Builds an [`Error`] from a kind and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::error!($kind, $($message)+));
        }
    };
}

pub(crate) use {ensure, error};
