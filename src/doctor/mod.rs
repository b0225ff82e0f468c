//! What a machine can do, and what to change when that is not enough: the report behind
//! `quadpass doctor`.

#[cfg(feature = "headless")]
mod report;
mod special;

#[cfg(feature = "headless")]
pub use report::Report;

use crate::catalog::{Row, TABLE, Usual};
use crate::context::{Context, ExecutionPath};
use crate::error::Result;

/// What [`Context::self_test`] measured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfTest {
    /// The path that the work took.
    pub path: ExecutionPath,
    /// One for each op.
    pub checks: Vec<Check>,
    /// What becomes of NaN, the infinities, a denormal and -0. Empty if no kernel runs.
    pub special_values: Vec<SpecialValue>,
}

impl SelfTest {
    /// Whether every check passed.
    pub fn passed(&self) -> bool {
        self.checks.iter().all(Check::passed)
    }
}

/// One op, run on a small array and compared with `f64` arithmetic on the CPU.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// The op, such as `"blur"`.
    pub name: &'static str,
    /// The largest error, or why the op did not run. It is relative to the largest input or, for a
    /// sum or a product, to the sum of the terms' magnitudes. A stray NaN counts as infinite.
    pub max_error: Result<f64>,
    /// The largest error that passes.
    pub tolerance: f64,
}

impl Check {
    /// Whether the op ran, and kept to the tolerance.
    pub fn passed(&self) -> bool {
        (self.max_error.as_ref()).is_ok_and(|&error| error <= self.tolerance)
    }
}

/// What becomes of a value that GL does not promise to keep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SpecialValue {
    /// The value uploaded.
    pub value: f32,
    /// What a readback gives.
    pub after_transfer: f32,
    /// What a kernel that multiplies it by 1 gives.
    pub after_arithmetic: f32,
}

impl Context {
    /// Runs each op once on the current path, and measures its error.
    ///
    /// # Example
    /// ```
    /// let results = quadpass::Context::new()?.self_test();
    /// assert!(results.passed(), "{results:#?}");
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn self_test(&self) -> SelfTest {
        let check = |row: &Row| {
            let (outcome, _) = row.run(self, &mut Usual);
            Check {
                name: row.name,
                max_error: outcome.and_then(|outcome| outcome.error()),
                tolerance: row.tolerance,
            }
        };
        SelfTest {
            path: self.path(),
            checks: TABLE.iter().map(check).collect(),
            special_values: special::measure(self).unwrap_or_default(),
        }
    }
}
