//! The blur and matmul ladders, which the lessons and `quadpass bench --ladder` both climb.
//!
//! **This is not part of quadpass's API.** It may change or go in any release.
//!
//! A rung is a whole shader from `glsl/ladder/`, run on plain textures. To stay short, rungs take
//! only squares whose side is a multiple of 64.

mod blur;
mod matmul;
mod rig;

use crate::error::{Result, ensure};
use crate::{Context, ExecutionPath};

pub use blur::BLUR;
pub use matmul::{MATMUL, NAIVE_FRAGMENT};

/// Ways to solve one problem, in the order in which they are taught.
pub struct Ladder {
    /// One word.
    pub name: &'static str,
    /// What is computed.
    pub title: &'static str,
    /// The work grows as the side to this power.
    pub growth: i32,
    /// From the bottom up.
    pub rungs: &'static [Rung],
    pose: fn(usize) -> Problem,
}

impl Ladder {
    /// Makes the inputs for a side of `n`, and works out on the CPU what checks an answer.
    pub fn problem(&self, n: usize) -> Result<Problem> {
        ensure!(
            n.is_multiple_of(64) && (64..=8192).contains(&n),
            InvalidArgument,
            "a ladder takes a multiple of 64 up to 8192, not {n}"
        );
        Ok((self.pose)(n))
    }
}

/// Inputs, and the means to judge an answer.
pub struct Problem {
    n: usize,
    inputs: Vec<Vec<f32>>,
    error_of: Box<ErrorOf>,
}

type ErrorOf = dyn Fn(&[f32]) -> f64;

/// One way to solve a ladder's problem.
pub struct Rung {
    /// What it is called in a table.
    pub name: &'static str,
    /// The kind of shader; none for the CPU.
    pub path: Option<ExecutionPath>,
    /// The largest error accepted, as a fraction of the largest value.
    tolerance: f64,
    build: fn(&Context, &Problem) -> Result<Box<dyn Job>>,
}

/// What rounding may cost an exact method.
const ROUNDING: f64 = 2e-5;

impl Rung {
    const fn new(
        name: &'static str,
        path: Option<ExecutionPath>,
        build: fn(&Context, &Problem) -> Result<Box<dyn Job>>,
    ) -> Self {
        Self {
            name,
            path,
            tolerance: ROUNDING,
            build,
        }
    }

    const fn within(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Refuses a rung whose kind of shader the driver lacks.
    pub fn fits(&self, gpu: &Context) -> Result<()> {
        ensure!(
            self.path != Some(ExecutionPath::Compute) || gpu.info().compute,
            Unsupported,
            "needs compute shaders"
        );
        Ok(())
    }

    /// Sets the rung up, runs it once and checks it; returns the job and the error that it made.
    ///
    /// # Errors
    /// `Unsupported`, with a few words for a table, if the driver lacks something; `Driver` if the
    /// answer is wrong.
    pub fn checked(&self, gpu: &Context, problem: &Problem) -> Result<(Box<dyn Job>, f64)> {
        self.fits(gpu)?;
        let mut job = (self.build)(gpu, problem)?;
        job.run()?;
        let error = (problem.error_of)(&job.read()?);
        ensure!(
            error <= self.tolerance,
            Driver,
            "\"{}\" at {} differs from the CPU by {error:.1e}, where {:.0e} is allowed",
            self.name,
            problem.n,
            self.tolerance
        );
        Ok((job, error))
    }
}

/// A rung whose data is in place.
pub trait Job {
    /// Queues the work once. [`Context::finish`] waits for it.
    fn run(&mut self) -> Result<()>;
    /// The last result, row by row.
    fn read(&self) -> Result<Vec<f32>>;
}

const FRAGMENT: Option<ExecutionPath> = Some(ExecutionPath::Fragment);
const COMPUTE: Option<ExecutionPath> = Some(ExecutionPath::Compute);

/// Numbers in 0..1 that are the same on every run.
fn noise(seed: u64) -> impl Iterator<Item = f32> {
    let next = |state: &u64| {
        Some(
            state
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1),
        )
    };
    std::iter::successors(Some(seed), next)
        .skip(2)
        .map(|state| (state >> 40) as f32 / (1 << 24) as f32)
}

/// The largest difference, as a fraction of the largest expected value. A NaN makes it NaN.
fn relative_error(got: impl ExactSizeIterator<Item = f64>, expected: &[f64]) -> f64 {
    assert_eq!(got.len(), expected.len());
    let differences = got
        .zip(expected)
        .map(|(got, expected)| (got - expected).abs());
    let largest = expected
        .iter()
        .fold(0.0, |most, value| value.abs().max(most));
    differences.max_by(f64::total_cmp).unwrap_or(0.0) / largest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_element_fails_the_check() -> Result<()> {
        let gpu = Context::new()?;
        for (ladder, rung) in [(&MATMUL, &MATMUL.rungs[0]), (&BLUR, &BLUR.rungs[6])] {
            let problem = ladder.problem(64)?;
            let right = rung.checked(&gpu, &problem)?.0.read()?;
            for (at, change) in [(0, 0.01), (777, -0.01), (right.len() - 1, f32::NAN)] {
                let mut wrong = right.clone();
                wrong[at] += change;
                let error = (problem.error_of)(&wrong);
                assert!(
                    error > ROUNDING || error.is_nan(),
                    "{}: {error}",
                    ladder.name
                );
            }
        }
        Ok(())
    }
}
