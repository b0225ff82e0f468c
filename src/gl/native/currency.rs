//! Notices the commonest ways in which an application breaks its promise to keep its context current.
//!
//! With no context current, GL's functions do nothing and raise no error, so a readback would leave its
//! buffer as it was. With a context of quadpass's own current, the adopted one's names would stand for
//! that one's textures. Another context of the application's cannot be told from the right one.

use std::ffi::c_char;

use glow::HasContext;

use super::Loader;
use super::load::find_get_string;
use crate::error::{Result, error};
use crate::gl::Gl;
#[cfg(feature = "headless")]
use crate::platform::own_current_context;

/// `glGetString`. glow's own panics at a null answer.
pub(super) type GetString = unsafe extern "system" fn(u32) -> *const c_char;

pub(super) struct Currency {
    get_string: GetString,
    /// A context of quadpass's own may itself be the one that is adopted.
    #[cfg(feature = "headless")]
    adopted_own: Option<*const std::ffi::c_void>,
}

impl Currency {
    /// For the context that is current now.
    ///
    /// # Safety
    /// `loader` must return null or the function of that name.
    pub unsafe fn new(loader: Loader<'_>) -> Result<Self> {
        Ok(Self {
            // SAFETY: the caller's promise is the same.
            get_string: unsafe { find_get_string(loader) }?,
            #[cfg(feature = "headless")]
            adopted_own: own_current_context(),
        })
    }
}

impl Gl<'_> {
    /// Fails if the context is an application's, and is seen not to be current.
    pub(in crate::gl) fn ensure_current(&self) -> Result<()> {
        let Some(currency) = &self.driver.system.currency else {
            return Ok(());
        };
        let not_current = |instead: &str| {
            error!(
                InvalidArgument,
                "the adopted GL context is not current on this thread: {instead}"
            )
        };

        #[cfg(feature = "headless")]
        if own_current_context().is_some_and(|own| Some(own) != currency.adopted_own) {
            return Err(not_current(
                "a context of quadpass's own is, as it is inside that one's scope",
            ));
        }

        // While the application's state is set aside, it has promised to change nothing.
        if !self.driver.system.has_state_to_take() {
            return Ok(());
        }
        // Not the version, which a loader that poses as another GL answers by itself.
        // SAFETY: it reads and writes no memory of ours, and every GL lets it be asked.
        if !unsafe { (currency.get_string)(glow::VENDOR) }.is_null() {
            return Ok(());
        }
        // A context that has been lost may answer null too.
        // SAFETY: the same.
        match unsafe { self.raw().get_error() } {
            glow::CONTEXT_LOST => Err(self.lost()),
            _ => Err(not_current("none is")),
        }
    }
}
