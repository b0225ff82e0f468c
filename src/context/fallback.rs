//! Goes on in a smaller form when a driver refuses a program.
//!
//! A *refusal* is an error of kind `Compile`: the program did not compile, did not link, or failed
//! its exam. No program is launched on real work before it has passed, and a pass never changes its
//! inputs. So work that meets a refusal can simply start again in another form.

use std::cell::Cell;

use super::Context;
use crate::cell::while_set;
use crate::error::{Error, ErrorKind, Result, error};

#[derive(Default)]
pub(super) struct Fallbacks {
    /// Whether some work that has other forms to try is under way.
    active: Cell<bool>,
    /// Whether the work in hand has fallen back from compute shaders.
    pub without_compute: Cell<bool>,
}

fn is_refusal(failure: &Error) -> bool {
    failure.kind() == ErrorKind::Compile
}

impl Context {
    /// Runs `work` with each of `forms` in turn, until one meets no refusal.
    pub(crate) fn first_that_runs<F, R>(
        &self,
        forms: impl IntoIterator<Item = F>,
        work: impl Fn(F) -> Result<R>,
    ) -> Result<R> {
        let active = &self.0.fallbacks.active;
        let is_outermost = !active.get();
        let start = self.progress_mark();
        let mut last = None;
        for form in forms {
            match while_set(active, true, || self.resuming_from(start, || work(form))) {
                Err(failure) if is_refusal(&failure) => last = Some(failure),
                outcome => return outcome,
            }
        }
        let refusal = last.expect("all work has at least one form");
        if !is_outermost {
            return Err(refusal);
        }
        // The next call asks the driver afresh, in case it was only short of memory.
        self.0.programs.forget_refusals();
        self.0.rehearsals.forget_refusals();
        Err(self.nothing_fits(&refusal))
    }

    /// Runs `work` on the context's path and, if that is compute and meets a refusal, once more on
    /// the fragment path.
    pub(crate) fn on_either_path<R>(&self, work: impl Fn() -> Result<R>) -> Result<R> {
        let attempts = if self.uses_compute() { 2 } else { 1 };
        self.first_that_runs(0..attempts, |attempt| match attempt {
            0 => work(),
            _ => self.without_compute(&work),
        })
    }

    /// Runs `work` on the fragment path.
    pub(crate) fn without_compute<R>(&self, work: impl FnOnce() -> R) -> R {
        while_set(&self.0.fallbacks.without_compute, true, work)
    }

    /// Whether a refusal is worth remembering, since another form may follow it on every call.
    pub(super) fn can_fall_back(&self) -> bool {
        self.0.fallbacks.active.get()
    }

    fn nothing_fits(&self, refusal: &Error) -> Error {
        let caps = self.caps();
        let limit = match caps.quirks.max_instructions {
            Some(count) => format!("its limit of {count} instructions"),
            None => "its limit of instructions or of registers".to_owned(),
        };
        error!(
            Compile,
            "{refusal}\n{} can run no form of this shader. Most likely even the smallest is past {limit}",
            caps.identity.renderer
        )
    }
}
