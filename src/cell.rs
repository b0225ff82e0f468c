//! A setting that holds for the length of a call.

use std::cell::Cell;

/// Runs `work` with `value` in `cell`, and puts the old value back even if `work` panics.
pub(crate) fn while_set<T: Copy, R>(cell: &Cell<T>, value: T, work: impl FnOnce() -> R) -> R {
    struct Outer<'a, T: Copy>(&'a Cell<T>, T);
    impl<T: Copy> Drop for Outer<'_, T> {
        fn drop(&mut self) {
            self.0.set(self.1);
        }
    }
    let _outer = Outer(cell, cell.replace(value));
    work()
}
