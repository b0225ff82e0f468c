//! Tries a whole algorithm on a known input, where its programs cannot each sit an exam.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Context;
use crate::error::{ErrorKind, Result, error};

/// The outcome for each algorithm's name and variant.
#[derive(Default)]
pub(super) struct Rehearsals(RefCell<FxHashMap<(&'static str, usize), Result<()>>>);

impl Rehearsals {
    pub fn forget_refusals(&self) {
        self.0.borrow_mut().retain(|_, outcome| outcome.is_ok());
    }
}

impl Context {
    /// Fails with a refusal unless `is_right` has returned true, now or earlier. It must use the very
    /// programs that the real work will, so `variant` tells apart all the sets of them.
    pub(crate) fn rehearse(
        &self,
        name: &'static str,
        variant: usize,
        is_right: impl FnOnce() -> Result<bool>,
    ) -> Result<()> {
        let outcomes = &self.0.rehearsals.0;
        if !self.examines().get() {
            return Ok(());
        }
        if let Some(outcome) = outcomes.borrow().get(&(name, variant)) {
            return outcome.clone();
        }
        let outcome = match is_right() {
            Ok(true) => Ok(()),
            Ok(false) => Err(error!(Compile, "{name} links, but gives wrong results")),
            Err(refusal) if refusal.kind() == ErrorKind::Compile => Err(refusal),
            // Running out of memory says nothing about the programs.
            Err(failure) => return Err(failure),
        };
        outcomes
            .borrow_mut()
            .insert((name, variant), outcome.clone());
        outcome
    }
}
