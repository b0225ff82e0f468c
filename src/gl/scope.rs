//! Scopes that are begun and ended by two calls, for callers that cannot pass a closure.
//!
//! Beginning one passes the gate, and keeps in the driver what the [`Gl`] would have undone when
//! dropped. Ending it builds that `Gl` again, and drops it. Gates must close in the reverse of the
//! order in which they opened, so neither call is allowed while another gate is open.

use std::cell::Cell;

use super::{Driver, Gl};
use crate::error::{Result, ensure};
#[cfg(feature = "headless")]
use crate::platform::{self, Displaced};

/// The scopes of one driver that have begun and not ended.
#[derive(Default)]
pub(super) struct Scopes {
    /// They may nest. Only the outermost holds the gate.
    depth: Cell<usize>,
    #[cfg(feature = "headless")]
    displaced: Cell<Option<Displaced>>,
}

impl Driver {
    pub fn begin_scope(&self) -> Result<()> {
        self.ensure_idle("begun")?;
        let mut gl = self.enter()?;
        let depth = self.scopes.depth.get();
        if depth == 0 {
            // Take from `gl` all that it would undo.
            gl.outermost = false;
            #[cfg(feature = "headless")]
            self.scopes.displaced.set(gl.displaced.take());
        }
        self.scopes.depth.set(depth + 1);
        Ok(())
    }

    pub fn end_scope(&self) -> Result<()> {
        let depth = self.scopes.depth.get();
        ensure!(
            depth > 0,
            InvalidArgument,
            "no scope has been begun on this context, so none can be ended"
        );
        self.ensure_idle("ended")?;
        self.scopes.depth.set(depth - 1);
        if depth == 1 {
            let mut gl = Gl::new(self);
            gl.outermost = true;
            #[cfg(feature = "headless")]
            {
                gl.displaced = self.scopes.displaced.take();
            }
            drop(gl);
            self.vacate();
        }
        Ok(())
    }

    /// `done` completes "a scope cannot be ...".
    fn ensure_idle(&self, done: &str) -> Result<()> {
        ensure!(
            self.open_gates.get() == 0,
            InvalidArgument,
            "a scope cannot be {done} inside a progress callback or the closure of `scope`"
        );
        // Contexts of our own take turns at being current, so they must nest with each other too.
        #[cfg(feature = "headless")]
        if self.native.is_some() {
            let own_entries = self.scopes.depth.get().min(1);
            ensure!(
                platform::entered_contexts() == own_entries,
                InvalidArgument,
                "a scope cannot be {done} while another context is in a scope or a callback"
            );
        }
        Ok(())
    }
}
