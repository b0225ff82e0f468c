//! Reports how far an op has got, and lets the caller stop it.

use std::cell::{Cell, RefCell};
use std::ops::{ControlFlow, Range};

use super::Context;
use crate::cell::while_set;
use crate::error::{Result, ensure};
use crate::gl::Gl;

/// How far the current op has got.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// From 0 to 1. It never falls within one op, and ends at 1.
    pub fraction: f64,
}

type Callback = Box<dyn FnMut(Progress) -> ControlFlow<()>>;

pub(super) struct Tracker {
    callback: RefCell<Option<Callback>>,
    /// Counts changes of the callback, to notice one made by the callback itself.
    changes: Cell<u64>,
    /// The part of the whole op that the work in hand stands for.
    range: Cell<[f64; 2]>,
    /// How many reports there have been, and the last one's fraction.
    reported: Cell<(u64, f64)>,
    /// The least that may be reported, since an attempt that was given up had got so far.
    floor: Cell<f64>,
    count: Cell<Option<PassCount>>,
}

/// The progress of an op that is measured by counting its passes.
#[derive(Clone, Copy)]
struct PassCount {
    /// The op's part of the whole.
    range: [f64; 2],
    expected: f64,
    /// The passes that are done, and the fraction of the one in hand.
    done: f64,
}

impl PassCount {
    /// An op that takes more passes than were expected stays here until it ends.
    const NEARLY: f64 = 0.99;

    /// Takes in a pass's own report, and returns the fraction of the whole.
    fn advance(&mut self, of_pass: f64) -> f64 {
        self.done = self.done.max(self.done.floor() + of_pass);
        let [start, end] = self.range;
        start + (self.done / self.expected).min(Self::NEARLY) * (end - start)
    }
}

impl Default for Tracker {
    fn default() -> Self {
        Self {
            callback: RefCell::default(),
            changes: Cell::new(0),
            range: Cell::new([0.0, 1.0]),
            reported: Cell::new((0, 0.0)),
            floor: Cell::new(0.0),
            count: Cell::new(None),
        }
    }
}

impl Tracker {
    fn at(&self, fraction: f64) -> f64 {
        let [start, end] = self.range.get();
        if fraction < 1.0 {
            (start + fraction * (end - start)).min(end)
        } else {
            end
        }
    }

    fn set(&self, callback: Option<Callback>) {
        self.changes.set(self.changes.get() + 1);
        self.callback.replace(callback);
    }
}

impl Context {
    /// Has every op on this context report to `callback`, which stops it by returning
    /// [`ControlFlow::Break`]. The op then fails with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled), and the context goes on working.
    ///
    /// While a callback is set, a long op waits for the GPU now and then, so that the reports tell
    /// of work done and not of work queued.
    ///
    /// # Example
    /// ```
    /// # use quadpass::{ops, Context, ErrorKind};
    /// # use std::ops::ControlFlow;
    /// let gpu = Context::new()?;
    /// let a = gpu.upload((2, 2), &[1.0_f32; 4])?;
    /// gpu.set_progress(|_| ControlFlow::Break(()));
    /// assert_eq!(ops::matmul(&a, &a).unwrap_err().kind(), ErrorKind::Cancelled);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn set_progress(&self, callback: impl FnMut(Progress) -> ControlFlow<()> + 'static) {
        self.0.progress.set(Some(Box::new(callback)));
    }

    /// Removes the callback of [`set_progress`](Self::set_progress).
    pub fn clear_progress(&self) {
        self.0.progress.set(None);
    }

    pub(crate) fn is_watched(&self) -> bool {
        self.0.progress.callback.borrow().is_some()
    }

    /// Runs `work` as part `index` of `count` equal parts of the work in hand.
    pub(crate) fn as_part<R>(&self, index: usize, count: usize, work: impl FnOnce() -> R) -> R {
        self.as_span(index as u64..index as u64 + 1, count as u64, work)
    }

    /// Runs `work`, which is too brief to count, where part `index` of `count` begins.
    pub(crate) fn at_part<R>(&self, index: usize, count: usize, work: impl FnOnce() -> R) -> R {
        self.as_span(index as u64..index as u64, count as u64, work)
    }

    /// Runs an op of about this many passes, each of which counts as an equal part of it. The gate
    /// is held throughout, so that an adopted context's state is set aside only once.
    pub(crate) fn in_passes<R>(
        &self,
        expected: usize,
        work: impl FnOnce() -> Result<R>,
    ) -> Result<R> {
        let gl = self.enter()?;
        let tracker = &self.0.progress;
        if tracker.count.get().is_some() {
            return work();
        }
        let count = PassCount {
            range: tracker.range.get(),
            expected: expected.max(1) as f64,
            done: 0.0,
        };
        let result = while_set(&tracker.count, Some(count), work)?;
        self.report(&gl, 1.0)?;
        Ok(result)
    }

    /// Runs `work` as these of `count` equal parts of the work in hand.
    pub(crate) fn as_span<R>(&self, parts: Range<u64>, count: u64, work: impl FnOnce() -> R) -> R {
        let tracker = &self.0.progress;
        let range = [parts.start, parts.end].map(|part| tracker.at(part as f64 / count as f64));
        while_set(&tracker.range, range, work)
    }

    /// Marks the start of some work that may have to start again.
    pub(super) fn progress_mark(&self) -> u64 {
        self.0.progress.reported.get().0
    }

    /// Runs `work`, whose reports never fall below what has been reported since `mark`.
    pub(super) fn resuming_from<R>(&self, mark: u64, work: impl FnOnce() -> R) -> R {
        let tracker = &self.0.progress;
        match tracker.reported.get() {
            (count, fraction) if count != mark => while_set(&tracker.floor, fraction, work),
            _ => work(),
        }
    }

    /// Tells the callback that `fraction` of the work in hand is done.
    pub(crate) fn report(&self, gl: &Gl<'_>, fraction: f64) -> Result<()> {
        let tracker = &self.0.progress;
        if !self.is_watched() {
            return Ok(());
        }
        let fraction = match tracker.count.get() {
            Some(mut count) => {
                let fraction = count.advance(fraction);
                tracker.count.set(Some(count));
                fraction
            }
            None => tracker.at(fraction),
        };
        let fraction = fraction.max(tracker.floor.get());
        tracker.reported.update(|(count, _)| (count + 1, fraction));
        let progress = Progress { fraction };
        let changes = tracker.changes.get();
        let stopped = gl.call_out(|| {
            // It is taken out for the call, so that an op which it runs itself reports to nobody.
            let mut callback = tracker.callback.take()?;
            let flow = callback(progress);
            // Otherwise it is dropped here, where what it owns may still use the context.
            if tracker.changes.get() == changes {
                tracker.callback.replace(Some(callback));
            }
            flow.break_value()
        });
        ensure!(stopped?.is_none(), Cancelled, "the work was cancelled");
        Ok(())
    }
}
