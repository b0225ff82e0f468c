//! What each thread keeps between calls: its last error, and the scopes that it is in.
//!
//! Scopes are the thread's and not a context's, because a call that fails for a null handle has no
//! context, and `qp_end` must report it all the same.

use std::cell::RefCell;
use std::ffi::CString;
use std::mem::ManuallyDrop;

use super::{arena, local};
use crate::context::scope::Scope;
use crate::status::{Failure, QP_OK, qp_status};

pub(crate) struct Thread {
    pub last_error: Option<CString>,
    /// Those that have begun and not ended, the innermost last.
    pub scopes: Vec<Scope>,
    /// The status of the first failure since the outermost scope began.
    pub scope_status: qp_status,
    /// Why the last attempt to open or adopt a context failed, if it did.
    pub failure_to_open: Option<Failure>,
}

impl Thread {
    const NEW: Self = Self {
        last_error: None,
        scopes: Vec::new(),
        scope_status: QP_OK,
        failure_to_open: None,
    };
}

/// Tidies up when its thread ends.
struct Janitor;

impl Drop for Janitor {
    fn drop(&mut self) {
        local::drop_what_other_threads_freed();
        drop(THREAD.with(|thread| thread.replace(Thread::NEW)));
    }
}

thread_local! {
    // A thread-local with a destructor is gone before `atexit` handlers and C++'s static destructors
    // run, and those may well call us. So this one has none, and the janitor only empties it.
    static THREAD: ManuallyDrop<RefCell<Thread>> = const { ManuallyDrop::new(RefCell::new(Thread::NEW)) };
    static JANITOR: Janitor = const { Janitor };
}

/// Lends this thread's state to `work`, which must not ask for it again.
pub(crate) fn with<R>(work: impl FnOnce(&mut Thread) -> R) -> R {
    // The first use is what registers the destructor. This fails only once that has run.
    let _ = JANITOR.try_with(|_| ());
    THREAD.with(|thread| work(&mut thread.borrow_mut()))
}

/// `QP_OK`, unless this thread is in a scope in which a call has failed.
pub(crate) fn scope_status() -> qp_status {
    with(|thread| thread.scope_status)
}

/// Notes that `function` has failed, and returns the status for its caller.
pub(crate) fn record(function: &str, failure: &Failure) -> qp_status {
    with(|thread| {
        // In a scope, the first failure is the cause, and later ones are only its effects.
        if thread.scope_status != QP_OK {
            return thread.scope_status;
        }
        if !thread.scopes.is_empty() {
            thread.scope_status = failure.status;
        }
        thread.last_error = Some(arena::c_string(&format!("{function}: {}", failure.message)));
        failure.status
    })
}
