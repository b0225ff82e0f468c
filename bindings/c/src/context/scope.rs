//! Scopes: a frame's work, with one setting aside of the GL state and one status to check.

use std::rc::Rc;

use quadpass::Context;

use super::{Contents, ContextMut, get};
use crate::boundary::{call_regardless, thread};
use crate::status::{Failure, QP_OK, Result, invalid, qp_status};

/// A `qp_begin` that awaits its `qp_end`.
pub(crate) struct Scope {
    /// `None` if the handle was null, or another thread's.
    context: Option<Rc<Context>>,
    /// Whether the library's scope began. It does not after a failure.
    has_begun: bool,
}

impl Scope {
    fn is_of(&self, context: Option<&Rc<Context>>) -> bool {
        self.context.as_ref().map(Rc::as_ptr) == context.map(Rc::as_ptr)
    }

    fn end(self) -> Result<()> {
        match self.context {
            Some(context) if self.has_begun => Ok(context.end_scope()?),
            _ => Ok(()),
        }
    }
}

/// Begins a scope, which lasts until `qp_end`. Call that whatever this returns. Scopes may nest.
///
/// Once a call on this thread has failed, this one included, all later calls do nothing and return the
/// same status, until the outermost scope ends. So it is enough to check `qp_end`. The frees, the `_init`
/// functions and `qp_context_release` still do their work.
///
/// If `context` is NULL, the scope has failed from the start. If this thread's last attempt to open or
/// adopt a context failed, the scope has that status and cause.
///
/// On an adopted context the application's GL state is set aside once, and not by each call. Make no GL
/// call of your own inside. A context of quadpass's own stays current throughout, so a call on an adopted
/// one fails inside its scope.
#[unsafe(no_mangle)]
pub extern "C" fn qp_begin(context: ContextMut) -> qp_status {
    call_regardless("qp_begin", || {
        let is_sound = thread::scope_status() == QP_OK;
        let outcome = if is_sound { begin(context) } else { Ok(()) };
        // Even a scope that did not begin is noted, for `qp_end` to report.
        let scope = Scope {
            context: get(context).ok().cloned(),
            has_begun: is_sound && outcome.is_ok(),
        };
        thread::with(|thread| thread.scopes.push(scope));
        outcome
    })
}

/// Begins the library's scope.
fn begin(handle: ContextMut) -> Result<()> {
    // "context is NULL" would replace the message that says why it is.
    if handle.is_none()
        && let Some(cause) = thread::with(|thread| thread.failure_to_open.clone())
    {
        return Err(Failure {
            status: cause.status,
            message: format!("context is NULL, as none was opened: {}", cause.message),
        });
    }
    Ok(get(handle)?.begin_scope()?)
}

/// Ends the scope that this thread began last, and restores the application's GL state. `context` is what
/// `qp_begin` was given. Returns the first failure since the outermost `qp_begin`, whose message
/// `qp_last_error` still has.
#[unsafe(no_mangle)]
pub extern "C" fn qp_end(context: ContextMut) -> qp_status {
    let status = call_regardless("qp_end", || {
        let context = get(context);
        let is_ours = |scope: &mut Scope| scope.is_of(context.as_ref().ok().copied());
        match thread::with(|thread| thread.scopes.pop_if(is_ours)) {
            Some(scope) => scope.end(),
            None => {
                // A handle that cannot be used is the likelier mistake.
                context?;
                Err(invalid!(
                    "this context is in no scope, or another's was begun later and must end first"
                ))
            }
        }
    });
    forget_failure_outside_scopes();
    status
}

/// Forgets the scopes of a context whose handle is freed, since nothing could end them now.
pub(super) fn abandon(freed: &Contents) {
    let is_its = |scope: &mut Scope| scope.is_of(Some(&freed.context));
    let scopes: Vec<_> = thread::with(|thread| thread.scopes.extract_if(.., is_its).collect());
    // Ending an adopted context's scope takes GL calls. Ending our own takes none, and lets other
    // contexts begin theirs.
    if !freed.is_adopted {
        for scope in scopes {
            // A free cannot fail, and this does only if another context's scope is inside.
            let _ = scope.end();
        }
    }
    forget_failure_outside_scopes();
}

fn forget_failure_outside_scopes() {
    thread::with(|thread| {
        if thread.scopes.is_empty() {
            thread.scope_status = QP_OK;
        }
    });
}
