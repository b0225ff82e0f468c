//! Keeps track of which lines the `#if` family leaves in.
//!
//! `#if`, `#elif` and `#else` each start a *branch*, and at most one branch of an `#if` is taken.
//! A line is *live* if every branch around it is taken.

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// No branch has been taken yet, so the next whose condition holds will be.
    Seeking,
    /// The present branch is taken.
    Taken,
    /// No more branches can be taken: an earlier one was, or the `#if` itself is not live.
    Finished,
}

/// An `#if` whose `#endif` has not come yet.
struct Open {
    line: usize,
    state: State,
    had_else: bool,
}

/// The `#if`s around the present line, the innermost last.
#[derive(Default)]
pub(super) struct Conditions(Vec<Open>);

impl Conditions {
    pub fn is_live(&self) -> bool {
        // The innermost is enough, since no branch is taken within one that is not.
        self.0.last().is_none_or(|open| open.state == State::Taken)
    }

    /// Whether the branch that has just started is to be taken if its condition holds.
    pub fn is_seeking(&self) -> bool {
        self.0
            .last()
            .is_some_and(|open| open.state == State::Seeking)
    }

    pub fn take_branch(&mut self) {
        if let Some(open) = self.0.last_mut() {
            open.state = State::Taken;
        }
    }

    /// The line of the innermost `#if` that has not ended.
    pub fn open_line(&self) -> Option<usize> {
        self.0.last().map(|open| open.line)
    }

    /// For `#if`, `#ifdef` and `#ifndef`.
    pub fn open(&mut self, line: usize) {
        let state = if self.is_live() {
            State::Seeking
        } else {
            State::Finished
        };
        self.0.push(Open {
            line,
            state,
            had_else: false,
        });
    }

    /// For `#elif`. False if there is no `#if` that can have another branch.
    pub fn next_branch(&mut self) -> bool {
        let Some(open) = self.0.last_mut() else {
            return false;
        };
        if open.state == State::Taken {
            open.state = State::Finished;
        }
        !open.had_else
    }

    /// For `#else`. False in the same case.
    pub fn last_branch(&mut self) -> bool {
        let belongs = self.next_branch();
        if let Some(open) = self.0.last_mut() {
            open.had_else = true;
        }
        belongs
    }

    /// For `#endif`. False if there is no `#if` to end.
    pub fn close(&mut self) -> bool {
        self.0.pop().is_some()
    }
}
