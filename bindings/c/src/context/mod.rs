//! Contexts: quadpass's own, and an application's.

pub mod info;
pub mod options;
pub mod scope;

use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::rc::Rc;

use quadpass::Context;

use crate::boundary::arena::Arena;
use crate::boundary::{Local, args, call, call_regardless, create, free, thread};
use crate::status::{Result, ensure, qp_status};
use info::qp_info;
use options::{qp_context_options, qp_path};

/// A GL context, and all that quadpass keeps in it.
pub struct qp_context(Local<Contents>);

/// `qp_context *`.
pub type ContextMut<'a> = Option<&'a qp_context>;

pub(crate) struct Contents {
    pub context: Rc<Context>,
    is_adopted: bool,
    info: *const qp_info,
    /// Owns what `info` points to.
    _arena: Arena,
}

impl qp_context {
    fn new(context: Context, is_adopted: bool) -> Self {
        let mut arena = Arena::default();
        Self(Local::new(Contents {
            info: qp_info::keep(&context.info(), &mut arena),
            context: Rc::new(context),
            is_adopted,
            _arena: arena,
        }))
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        scope::abandon(self);
    }
}

fn contents(handle: Option<&qp_context>) -> Result<&Contents> {
    args::required(handle, "context")?.0.get("context")
}

/// The context of a handle. Each handle that is made from it keeps a clone of the `Rc`, by which
/// [`ensure_same`] knows it.
pub(crate) fn get(handle: Option<&qp_context>) -> Result<&Rc<Context>> {
    Ok(&contents(handle)?.context)
}

/// Refuses the argument called `name` unless its context, `other`, is `context`.
pub(crate) fn ensure_same(context: &Rc<Context>, other: &Rc<Context>, name: &str) -> Result<()> {
    ensure!(
        Rc::ptr_eq(context, other),
        "{name} belongs to another context, and contexts share nothing"
    );
    Ok(())
}

/// As [`create`], and notes a failure for the `qp_begin` that may be given the null handle.
fn open(
    function: &str,
    out: Option<&mut *mut qp_context>,
    make: impl FnOnce() -> Result<qp_context>,
) -> qp_status {
    create(function, out, || {
        let outcome = make();
        thread::with(|thread| thread.failure_to_open = outcome.as_ref().err().cloned());
        outcome
    })
}

/// Any GL function.
pub type qp_function = Option<unsafe extern "C" fn()>;

/// Finds a GL function by name, or returns NULL. `eglGetProcAddress` is one.
pub type qp_loader = Option<unsafe extern "C" fn(name: *const c_char) -> qp_function>;

/// Opens a headless context of quadpass's own. `options` may be NULL.
///
/// It makes itself current for each call. If an application's context was current, that one is current
/// again afterwards. If none was, this one stays current, until a scope of it ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_context_new(
    options: *const qp_context_options,
    out: Option<&mut *mut qp_context>,
) -> qp_status {
    open("qp_context_new", out, || {
        // SAFETY: the caller vouches for the options.
        let builder = unsafe { options::builder(options) }?;
        Ok(qp_context::new(builder.build()?, false))
    })
}

/// Works in the application's GL context, which is current. `options` may be NULL. `loader` is used
/// only during this call.
///
/// That context must be current in every call that is given this handle, or an array or a kernel of it,
/// except in the frees. A call fails if no context is current, or one of quadpass's own; but it cannot
/// notice another of the application's.
///
/// Each call leaves the GL state as it found it. Leave quadpass's GL objects alone, and call
/// `qp_context_release` at the end, unless the GL context is about to be destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_context_adopt(
    options: *const qp_context_options,
    loader: qp_loader,
    out: Option<&mut *mut qp_context>,
) -> qp_status {
    open("qp_context_adopt", out, || {
        // SAFETY: the caller vouches for the options.
        let builder = unsafe { options::builder(options) }?;
        let loader = args::required(loader, "loader")?;
        let find = |name: &CStr| {
            // SAFETY: the caller vouches for the loader, and the name ends with a zero.
            let function = unsafe { loader(name.as_ptr()) };
            function.map_or(ptr::null(), |function| function as *const c_void)
        };
        // SAFETY: this function's comment asks of its caller all that `adopt` does.
        let context = unsafe { builder.adopt(find) }?;
        Ok(qp_context::new(context, true))
    })
}

/// Chooses the kind of shader for all later work.
#[unsafe(no_mangle)]
pub extern "C" fn qp_context_set_path(context: ContextMut, path: qp_path) -> qp_status {
    call("qp_context_set_path", || {
        let context = get(context)?;
        let path = options::path(path)?;
        Ok(context.set_path(path)?)
    })
}

/// Waits until the GPU has done all the work queued so far. A read waits by itself.
#[unsafe(no_mangle)]
pub extern "C" fn qp_context_finish(context: ContextMut) -> qp_status {
    call("qp_context_finish", || Ok(get(context)?.finish()?))
}

/// Gives the driver back the memory of freed arrays, which is otherwise kept for reuse.
#[unsafe(no_mangle)]
pub extern "C" fn qp_context_trim(context: ContextMut) -> qp_status {
    call("qp_context_trim", || Ok(get(context)?.trim()?))
}

/// Deletes every GL object that quadpass made in the context, those of live arrays and kernels too. All
/// later work gives `QP_ERROR_CONTEXT_LOST`. The handles must still be freed.
///
/// It does so even in a scope that has failed, which must still be ended. An adopted context must be
/// current, or it keeps the objects until it is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn qp_context_release(context: ContextMut) -> qp_status {
    call_regardless("qp_context_release", || {
        get(context)?.release();
        Ok(())
    })
}

/// Frees the handle. The context's arrays and kernels go on working, and a context of quadpass's own
/// closes with the last of them.
///
/// End an adopted context's scopes first: a free makes no GL call, so it cannot restore the GL state.
#[unsafe(no_mangle)]
pub extern "C" fn qp_context_free(context: Option<Box<qp_context>>) {
    free(context);
}
