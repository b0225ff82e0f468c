//! Status codes, and the failures that they stand for.

use std::ffi::c_char;

use quadpass::ErrorKind;

use crate::boundary::{thread, wording};

/// `QP_OK`, or one of the `QP_ERROR_` codes. A later release may add codes.
pub type qp_status = i32;

/// The call did its work.
pub const QP_OK: qp_status = 0;
/// A null pointer, or a size, name, type or value that the call cannot accept.
pub const QP_ERROR_INVALID_ARGUMENT: qp_status = 1;
/// A size past one of the documented limits.
pub const QP_ERROR_LIMIT_EXCEEDED: qp_status = 2;
/// There is no OpenGL library, driver or such device; or no current context to adopt.
pub const QP_ERROR_NO_DRIVER: qp_status = 3;
/// The driver, the profile or this release of the library lacks what was asked for.
pub const QP_ERROR_UNSUPPORTED: qp_status = 4;
/// The GPU, the memory budget or the host ran out of memory. The context still works.
pub const QP_ERROR_OUT_OF_MEMORY: qp_status = 5;
/// A kernel or an expression did not compile.
pub const QP_ERROR_COMPILE: qp_status = 6;
/// A kernel was caught misbehaving.
pub const QP_ERROR_KERNEL_FAULT: qp_status = 7;
/// The context was lost or released, and its arrays with it.
pub const QP_ERROR_CONTEXT_LOST: qp_status = 8;
/// The driver failed in some other way.
pub const QP_ERROR_DRIVER: qp_status = 9;
/// A handle was used on another thread than the one that made it.
pub const QP_ERROR_WRONG_THREAD: qp_status = 10;
/// A fault in quadpass itself. Please report it, with the message.
pub const QP_ERROR_INTERNAL: qp_status = 11;

/// The message of the last call that failed on this thread, or "" if none has. It starts with that
/// function's name, and is valid until another call on this thread fails.
#[unsafe(no_mangle)]
pub extern "C" fn qp_last_error() -> *const c_char {
    thread::with(|thread| thread.last_error.as_deref().unwrap_or_default().as_ptr())
}

/// The library's release, such as "0.2.0".
#[unsafe(no_mangle)]
pub extern "C" fn qp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why a call failed.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub status: qp_status,
    pub message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl From<quadpass::Error> for Failure {
    fn from(error: quadpass::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::InvalidArgument => QP_ERROR_INVALID_ARGUMENT,
            ErrorKind::LimitExceeded => QP_ERROR_LIMIT_EXCEEDED,
            ErrorKind::NoDriver => QP_ERROR_NO_DRIVER,
            ErrorKind::Unsupported => QP_ERROR_UNSUPPORTED,
            ErrorKind::OutOfMemory => QP_ERROR_OUT_OF_MEMORY,
            ErrorKind::Compile => QP_ERROR_COMPILE,
            ErrorKind::KernelFault => QP_ERROR_KERNEL_FAULT,
            ErrorKind::ContextLost => QP_ERROR_CONTEXT_LOST,
            ErrorKind::Driver => QP_ERROR_DRIVER,
            // That leaves cancelling, for which C has no callback.
            _ => QP_ERROR_INTERNAL,
        };
        let message = match status {
            // This one quotes the caller's source, which must stay as it is.
            QP_ERROR_COMPILE => error.to_string(),
            _ => wording::for_c(&error.to_string()),
        };
        Self { status, message }
    }
}

/// Builds the [`Failure`] of an invalid argument from a format string.
macro_rules! invalid {
    ($($message:tt)+) => {
        $crate::status::Failure {
            status: $crate::status::QP_ERROR_INVALID_ARGUMENT,
            message: format!($($message)+),
        }
    };
}

/// Returns the [`Failure`] of an invalid argument unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::status::invalid!($($message)+));
        }
    };
}

pub(crate) use {ensure, invalid};
