//! Makes threads take turns at a driver whose contexts cannot safely work at the same time.
//!
//! At each draw, llvmpipe looks through the queued work of every other context in the process, with no
//! lock. If that context's thread is adding to it just then, the process may crash.
//!
//! A thread has its turn while it holds the gate. It gives the turn up while an application's code runs,
//! since that may wait for another thread.

use std::cell::Cell;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Turns go in the order in which they were asked for, so a busy thread cannot shut the others out.
struct Queue {
    tickets_given: u64,
    now_serving: u64,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    tickets_given: 0,
    now_serving: 0,
});
static MOVED_ON: Condvar = Condvar::new();

thread_local! {
    /// How many values of [`Turn`] this thread holds. Gates nest, and only the outermost waits.
    static HELD: Cell<usize> = const { Cell::new(0) };
}

fn queue() -> MutexGuard<'static, Queue> {
    // No panic can leave two counters half changed.
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets how many this thread holds, and waits for its turn or passes it on if that begins or ends it.
fn hold(count: usize) {
    let before = HELD.replace(count);
    if before == 0 && count > 0 {
        let mut queue = queue();
        let ticket = queue.tickets_given;
        queue.tickets_given += 1;
        drop(MOVED_ON.wait_while(queue, |queue| queue.now_serving != ticket));
    } else if before > 0 && count == 0 {
        let mut queue = queue();
        queue.now_serving += 1;
        if queue.now_serving != queue.tickets_given {
            MOVED_ON.notify_all();
        }
    }
}

pub(super) struct Turn(());

impl Turn {
    pub fn take() -> Self {
        hold(HELD.get() + 1);
        Self(())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        hold(HELD.get() - 1);
    }
}

/// Runs an application's code without this thread's turn, and takes it back even after a panic.
pub(crate) fn out_of_turn<R>(work: impl FnOnce() -> R) -> R {
    struct TakeBack(usize);
    impl Drop for TakeBack {
        fn drop(&mut self) {
            hold(self.0);
        }
    }
    let _take_back = TakeBack(HELD.get());
    hold(0);
    work()
}

#[test]
fn no_two_threads_have_their_turn_at_once() {
    use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
    let is_taken = AtomicBool::new(false);
    let take_turns = || {
        for _ in 0..1000 {
            let _outer = Turn::take();
            out_of_turn(std::thread::yield_now);
            assert!(!is_taken.swap(true, SeqCst));
            drop(Turn::take());
            std::thread::yield_now();
            is_taken.store(false, SeqCst);
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(take_turns);
        scope.spawn(take_turns);
    });
}
