//! Says when a run may have been spoiled.
//!
//! A read outside a window gives NaN, which `max` or a comparison may swallow. So the first run looks
//! for such reads. One is only a warning, since the kernel may well ignore what it read. After that,
//! all that is looked for is NaN in a result.

use std::cell::Cell;

use quadpass::{Access, Border, Context, ErrorKind, Kernel, Summary};

use super::{Job, Source};
use crate::files::Data;

pub struct Watch<'a> {
    say: &'a dyn Fn(String),
    /// The kernel again, built to report stray reads. The first run takes it.
    probe: Cell<Option<Kernel>>,
    /// Whether NaN in a result would be news: nothing brought any in, and nothing has been said yet.
    nan_is_news: Cell<bool>,
    checking: bool,
}

impl<'a> Watch<'a> {
    /// Watches `job` for NaN, and gives its notes to `say`.
    pub fn new(job: &Job, say: &'a dyn Fn(String)) -> Self {
        let declarations = &job.declarations;
        let border_is_nan = matches!(declarations.border, Border::Constant(fill) if fill.is_nan());
        let was_given_nan = border_is_nan
            || declarations
                .uniforms
                .iter()
                .any(|uniform| uniform.has_nan())
            || job.inputs.iter().any(|data| data.has_nan());
        Self {
            say,
            probe: Cell::new(None),
            nan_is_news: Cell::new(!was_given_nan),
            checking: declarations.checking,
        }
    }

    /// Makes the first run look for stray reads too.
    pub fn probe(&self, gpu: &Context, job: &Job, source: &Source) {
        let declarations = &job.declarations;
        let mut inputs = declarations.inputs.iter();
        let has_window = inputs.any(|input| input.access(source) != Access::Anywhere);
        if has_window
            && !declarations.checking
            && let Ok(builder) = declarations.builder(source)
        {
            self.probe
                .set(builder.report_stray_reads(true).build(gpu).ok());
        }
    }

    /// Calls `run` with `kernel`, or the first time with the probe, which gives the same results.
    pub fn run<T>(
        &self,
        kernel: &Kernel,
        mut run: impl FnMut(&Kernel) -> quadpass::Result<T>,
    ) -> quadpass::Result<T> {
        let Some(probe) = self.probe.take() else {
            return run(kernel);
        };
        let failure = match run(&probe) {
            Ok(results) => return Ok(results),
            Err(failure) => failure,
        };
        // Whatever else was wrong will be wrong again. The probe may also just have lacked memory.
        let results = run(kernel)?;
        if failure.kind() == ErrorKind::KernelFault {
            (self.say)(format!(
                "warning: {failure}, and reads NaN; widen --window, or use --checking to stop there"
            ));
        }
        Ok(results)
    }

    /// Says so, once, if a result has NaN. One of integers shows that only in its summary.
    pub fn look_at(&self, results: &[Data], summaries: &[Summary]) {
        if !self.nan_is_news.get() {
            return;
        }
        let mut ends = summaries
            .iter()
            .flat_map(|summary| summary.ranges.as_flattened());
        if !ends.any(|end| end.is_nan()) && !results.iter().any(Data::has_nan) {
            return;
        }
        self.nan_is_news.set(false);
        let advice = if self.checking {
            "it comes from the kernel's own arithmetic, such as 0.0 / 0.0 or sqrt(-1.0)"
        } else {
            "unless the kernel's own arithmetic made it, --checking will find the cause"
        };
        (self.say)(format!("the result has NaN, which no input had; {advice}"));
    }
}
