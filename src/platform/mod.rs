//! Contexts of quadpass's own, with no window on the screen.
//!
//! Each operating system's module supplies the same few things: `ROUTES`, the places where a
//! driver may be found, in order of preference; `Source`, one such place; `Context`; `Current`,
//! whichever context is current on this thread; and `advice`. This module and [`inventory`] hold
//! the rules that they share.
//!
//! glutin finds and opens EGL devices. The contexts themselves are made through its raw bindings,
//! because it asks for reset notification only together with robust buffer access, which slows
//! shaders, and cannot make current again a context that it did not create.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::{fmt, ptr};

use crate::error::{Result, error};

mod inventory;
#[cfg(not(target_os = "macos"))]
mod request;
#[cfg(test)]
mod tests;

#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(target_os = "macos", path = "cgl.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "unix/mod.rs")]
mod os;

pub(crate) use inventory::devices;
pub(crate) use os::advice;

/// A GPU or software renderer on which a context can be opened.
#[non_exhaustive]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// The position in the list of devices, which is ordered best first.
    pub index: usize,
    /// The driver's name for it (`GL_RENDERER`).
    pub name: String,
    /// Whether it runs on the CPU.
    pub software: bool,
    /// How it is reached: `"EGL device"`, `"GLX"`, `"WGL"`, `"CGL"` and so on.
    pub interface: &'static str,
}

/// The kinds of context that can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Api {
    /// The newest core profile, 3.3 at least.
    GlCore,
    /// Asks for 2.1; drivers answer with their newest compatibility profile.
    GlCompatibility,
    /// The newest OpenGL ES, 2.0 at least.
    Gles,
}

impl Api {
    const ALL: [Self; 3] = [Self::GlCore, Self::Gles, Self::GlCompatibility];
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GlCore => "OpenGL 3.3 core",
            Self::GlCompatibility => "OpenGL 2.1",
            Self::Gles => "OpenGL ES",
        })
    }
}

// Neither has a destructor, so both still work for a context that lives in a thread-local itself.
thread_local! {
    /// The context of ours that was last made current on this thread, which tells it from a host's.
    static OURS: Cell<*const c_void> = const { Cell::new(ptr::null()) };
    /// How many values of [`Displaced`] are alive on this thread.
    static SCOPES: Cell<usize> = const { Cell::new(0) };
}

/// How many times contexts of ours have been entered on this thread, and not yet left.
pub(crate) fn entered_contexts() -> usize {
    SCOPES.get()
}

/// The handle of the context that is current on this thread, if quadpass created that one.
pub(crate) fn own_current_context() -> Option<*const c_void> {
    // A program that has opened no context of ours never asks the window system.
    if OURS.get().is_null() {
        return None;
    }
    let current = os::Current::get()?.handle();
    (current == OURS.get()).then_some(current)
}

/// A GL context that quadpass created, tied to the thread that opened it.
pub(crate) struct NativeContext(os::Context);

/// What [`NativeContext::enter`] must put back.
#[must_use = "pass it to `leave`"]
pub(crate) struct Displaced {
    context: Option<os::Current>,
    ours: *const c_void,
}

impl Displaced {
    fn new(context: Option<os::Current>) -> Self {
        SCOPES.set(SCOPES.get() + 1);
        Self {
            context,
            ours: OURS.get(),
        }
    }

    fn restore(&self) {
        if let Some(context) = &self.context {
            OURS.set(self.ours);
            if let Err(cause) = context.restore() {
                log::error!("cannot make the previous GL context current again: {cause}");
            }
        }
    }
}

impl Drop for Displaced {
    fn drop(&mut self) {
        SCOPES.set(SCOPES.get() - 1);
    }
}

impl NativeContext {
    /// Opens a context on the device of that index in [`devices`], leaving current whatever was.
    pub(crate) fn open(device: usize, api: Api) -> Result<Self> {
        let found = inventory::find(device)?;
        os::Context::create(&found.source, api)
            .map(Self)
            .map_err(|cause| {
                error!(
                    Unsupported,
                    "{} offers no {api} context: {cause}", found.name
                )
            })
    }

    /// Makes this context current. When it already is, that costs one query of the window system.
    pub(crate) fn enter(&self) -> Result<Displaced> {
        if self.0.is_current() {
            return Ok(Displaced::new(None));
        }
        // An idle context of ours need not come back, but one that is in the middle of a call must.
        let idle = |current: &os::Current| current.handle() == OURS.get() && SCOPES.get() == 0;
        let displaced = Displaced::new(os::Current::get().filter(|current| !idle(current)));
        if let Err(failure) = self.0.make_current() {
            displaced.restore();
            return Err(failure);
        }
        OURS.set(self.0.handle());
        Ok(displaced)
    }

    /// Makes current again a host's context that `enter` displaced, or one of ours that had been
    /// entered and not yet left. Otherwise this one stays current, so the next `enter` is free.
    pub(crate) fn leave(&self, displaced: Displaced) {
        displaced.restore();
    }

    /// Leaves the thread with no context, if this one is current and idle. Only EGL and GLX need
    /// that: each refuses a context while the other has one.
    pub(crate) fn vacate(&self) {
        #[cfg(not(any(windows, target_os = "macos")))]
        if SCOPES.get() == 0 && self.0.is_current() {
            self.0.release();
            OURS.set(ptr::null());
        }
    }

    /// The address of a GL function; WGL needs the context current for this. A non-null answer
    /// does not show that the driver has the function.
    pub(crate) fn proc_address(&self, name: &CStr) -> *const c_void {
        self.0.proc_address(name)
    }
}

impl Drop for NativeContext {
    fn drop(&mut self) {
        // The driver may give the same handle to a host's next context.
        if OURS.get() == self.0.handle() {
            OURS.set(ptr::null());
        }
    }
}
