//! What happens where C calls Rust. The body of every function runs inside [`call`], [`create`] or
//! [`free`], which stop a panic and turn a failure into a status and a message.

pub mod arena;
pub mod args;
pub mod growable;
mod local;
pub mod thread;
pub mod wording;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

pub(crate) use local::Local;

use crate::status::{Failure, QP_ERROR_INTERNAL, QP_OK, Result, qp_status};

/// Runs the body of `function`, unless a call has failed in the scope that this thread is in.
pub(crate) fn call(function: &str, body: impl FnOnce() -> Result<()>) -> qp_status {
    call_regardless(function, || match thread::scope_status() {
        QP_OK => body(),
        _ => Ok(()),
    })
}

/// Runs the body of `function` even after a failure in the scope, whose status is then the result.
pub(crate) fn call_regardless(function: &str, body: impl FnOnce() -> Result<()>) -> qp_status {
    // The library puts its own state in order as it unwinds, and marks a half-written array as such.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        local::drop_what_other_threads_freed();
        body()
    }));
    match outcome.unwrap_or_else(|payload| Err(panicked(&*payload))) {
        Ok(()) => thread::scope_status(),
        Err(failure) => thread::record(function, &failure),
    }
}

/// As [`call`], for a function that returns a new handle through `out`.
pub(crate) fn create<T>(
    function: &str,
    out: Option<&mut *mut T>,
    make: impl FnOnce() -> Result<T>,
) -> qp_status {
    create_if_any(function, out, || make().map(Some))
}

/// As [`create`], for a function that may succeed with no handle to return.
pub(crate) fn create_if_any<T>(
    function: &str,
    mut out: Option<&mut *mut T>,
    make: impl FnOnce() -> Result<Option<T>>,
) -> qp_status {
    // So the caller can free the handle without asking whether the call worked.
    clear(&mut out, ptr::null_mut());
    call(function, || {
        let out = args::required(out, "out")?;
        if let Some(handle) = make()? {
            *out = Box::into_raw(Box::new(handle));
        }
        Ok(())
    })
}

/// Gives a result its value in case of failure, so that the caller never reads an unset variable.
pub(crate) fn clear<T>(result: &mut Option<&mut T>, value: T) {
    if let Some(result) = result {
        **result = value;
    }
}

/// Drops a handle.
pub(crate) fn free<T>(handle: Option<Box<T>>) {
    // A free has no status in which to report a panic. Rust's hook has printed it.
    let _ = panic::catch_unwind(AssertUnwindSafe(|| {
        local::drop_what_other_threads_freed();
        drop(handle);
    }));
}

fn panicked(payload: &(dyn Any + Send)) -> Failure {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let literal = payload.downcast_ref::<&str>().copied();
    let cause = formatted.or(literal).unwrap_or("no message");
    Failure {
        status: QP_ERROR_INTERNAL,
        message: format!("a fault in quadpass: {cause}"),
    }
}

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    let mut handle = ptr::dangling_mut::<u8>();
    let status = create("qp_example", Some(&mut handle), || panic!("out of\0order"));
    assert_eq!(status, QP_ERROR_INTERNAL);
    assert!(handle.is_null());
    let message = thread::with(|thread| thread.last_error.clone()).unwrap();
    assert_eq!(
        &*message,
        c"qp_example: a fault in quadpass: out of\\0order"
    );
}

#[test]
fn a_panic_does_not_leave_a_free() {
    struct Faulty<'a>(&'a mut bool);
    impl Drop for Faulty<'_> {
        fn drop(&mut self) {
            *self.0 = true;
            panic!("in a drop");
        }
    }
    let mut dropped = false;
    free(Some(Box::new(Faulty(&mut dropped))));
    assert!(dropped);
}
