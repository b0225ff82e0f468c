//! What needs a loader, function pointers or mapped memory, which a browser does not have.

mod currency;
mod foreign;
mod guard;
mod load;
mod mapping;
mod reset;

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;

use glow::HasContext;

pub(crate) use foreign::Foreign;

use super::{Driver, Gl};
use crate::caps::Profile;
use crate::error::Result;
#[cfg(feature = "headless")]
use crate::platform::NativeContext;
use currency::Currency;
use guard::Guard;

/// Finds a GL function by name.
pub(crate) type Loader<'a> = &'a mut dyn FnMut(&CStr) -> *const c_void;

/// The functions that glow lacks, and the keeper of an application's state.
pub(super) struct System {
    reset_status: Option<reset::ResetStatus>,
    unmap_buffer: Option<mapping::UnmapBuffer>,
    /// Keeps the application's state, if the context is an application's.
    guard: Option<Guard>,
    /// Sees whether such a context is current.
    currency: Option<Currency>,
}

impl System {
    /// Whether an application's state is in place, and so must be set aside.
    pub fn has_state_to_take(&self) -> bool {
        self.guard.as_ref().is_some_and(|guard| !guard.is_taken())
    }

    /// Where the guard has no vertex array to lend, it keeps the pointer of one attribute alone.
    pub fn may_set_any_attribute(&self) -> bool {
        let guard = self.guard.as_ref();
        guard.is_none_or(|guard| guard.has_vertex_arrays)
    }

    /// The buffer that GL has reported by this number.
    pub fn buffer_named(&self, name: i32) -> Option<glow::Buffer> {
        NonZeroU32::new(name as u32).map(glow::NativeBuffer)
    }
}

impl Driver {
    /// Takes charge of a context of our own.
    #[cfg(feature = "headless")]
    pub fn owning(native: NativeContext, profile: Option<Profile>) -> Result<Self> {
        let displaced = native.enter()?;
        // SAFETY: the context is current until `leave`, and the loader is its own. From then on
        // `enter` makes it current for every call.
        let driver = unsafe { Self::load(&mut |name| native.proc_address(name), profile) };
        native.leave(displaced);
        let driver = Self {
            native: Some(native),
            ..driver?
        };
        let gl = driver.enter()?;
        // SAFETY: the gate is held, and every profile has `glDisable`. Dithering is the one default
        // that could alter a result.
        unsafe { gl.raw().disable(glow::DITHER) };
        drop(gl);
        Ok(driver)
    }

    /// Works in an application's context.
    ///
    /// # Safety
    /// As [`load`](Self::load), and the application must change no GL state while a [`Gl`] is alive.
    pub unsafe fn adopting(loader: Loader<'_>, profile: Option<Profile>) -> Result<Self> {
        // SAFETY: the caller's promise is the same. Loading only asks, so it needs no guard.
        unsafe {
            let mut driver = Self::load(loader, profile)?;
            driver.system.guard = Some(Guard::new(loader, &driver.caps)?);
            driver.system.currency = Some(Currency::new(loader)?);
            Ok(driver)
        }
    }

    /// # Safety
    /// The context that `loader` belongs to must be current now, and whenever a [`Gl`] is alive.
    unsafe fn load(loader: Loader<'_>, profile: Option<Profile>) -> Result<Self> {
        // SAFETY: the caller's promise is the same.
        let (raw, caps) = unsafe { load::load(loader, profile) }?;
        let system = System {
            // SAFETY: the caller vouches for the loader.
            reset_status: unsafe { reset::find(loader, &caps.identity) },
            // SAFETY: the same.
            unmap_buffer: unsafe { mapping::find_unmap_buffer(loader) },
            guard: None,
            currency: None,
        };
        Ok(Self::new(raw, caps, system))
    }
}

impl Gl<'_> {
    /// Fails if a command has, since the last check. `doing` completes "while ...".
    pub fn check(&self, doing: &str) -> Result<()> {
        self.take_error(doing)
    }

    /// The check after work that is done very often. Here that is as cheap as any other.
    pub fn check_in_time(&self, doing: &str) -> Result<()> {
        self.check(doing)
    }

    /// The check after work whose results are thrown away if it has failed.
    pub fn check_trial(&self, doing: &str) -> Result<()> {
        self.check(doing)
    }

    pub(super) fn wait(&self) {
        // SAFETY: the gate is held, and every profile has `glFinish`.
        unsafe { self.raw().finish() };
    }

    pub(super) fn take_state(&self) -> Result<()> {
        let Some(guard) = &self.driver.system.guard else {
            return Ok(());
        };
        // SAFETY: the gate is held.
        match unsafe { guard.take() }? {
            true => Err(self.lost()),
            false => self.check("setting the application's GL state aside"),
        }
    }

    pub(super) fn give_state_back(&self) {
        if let Some(guard) = &self.driver.system.guard {
            // SAFETY: the gate is held.
            unsafe { guard.give_back() };
        }
    }
}
