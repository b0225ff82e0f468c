//! The table of ops. It is no part of the API.
//!
//! Each row is a *trial*: a function that asks for its settings one by one, runs its op with them,
//! and says what the result should have been. Who answers decides what the row is for:
//!
//! | Who | Answers with |
//! | --- | --- |
//! | the doctor | the first of each |
//! | the tests' fault injection | the same, on the GPU and streamed |
//! | the soak | random settings and sizes |
//! | glslang | every combination of a few, to see every shader |
//!
//! So an op that has a row cannot escape any of them.

mod fft;
mod fusion;
mod kernels;
mod ops;
mod outcome;
mod primitives;
mod trial;
mod variants;

pub use outcome::Outcome;
pub use trial::{Answers, Trial, Usual};

use crate::context::Context;
use crate::error::Result;

/// Trusts every program that links, for a test whose driver only pretends to run them.
pub fn skip_exams(gpu: &Context) {
    gpu.examines().set(false);
}

/// Fuses steps, and shares a stencil's rows, wherever that can be done. So a small test on a software
/// renderer reaches their code.
/// A fused program that is refused is then an error, which plain passes would hide.
pub fn fuse_whatever_it_costs(gpu: &Context) {
    gpu.always_fuses().set(true);
}

/// One op.
#[derive(Debug)]
pub struct Row {
    pub name: &'static str,
    /// The largest [`Outcome::error`] that passes.
    pub tolerance: f64,
    /// Whether its work is done by a user's kernel. That shows only that it runs, and sits no exam.
    pub is_kernel: bool,
    /// Whether its arrays can stay in host memory, and so be larger than the budget.
    pub streams: bool,
    trial: fn(&mut Trial<'_>) -> Result<Outcome>,
}

const EXACT: f64 = 0.0;
/// The bound of `docs/operations.md`.
const CLOSE: f64 = 1e-5;

pub const TABLE: &[Row] = &[
    Row::new("transfer", EXACT, ops::transfer).resident(),
    Row::new("kernel", CLOSE, ops::kernel).by_kernel(),
    Row::new("blur", CLOSE, ops::blur),
    Row::new("sobel", CLOSE, ops::sobel),
    Row::new("correlate", CLOSE, ops::correlate),
    Row::new("matmul", CLOSE, ops::matmul),
    Row::new("transpose", EXACT, ops::transpose),
    Row::new("resize", CLOSE, ops::resize),
    Row::new("sum", CLOSE, ops::sum),
    Row::new("min-max", EXACT, ops::extremes),
    Row::new("arrange", EXACT, primitives::arrange).resident(),
    Row::new("sum-along", CLOSE, primitives::sum_along).resident(),
    Row::new("best-along", EXACT, primitives::best_along).resident(),
    Row::new("scan", CLOSE, primitives::scan).resident(),
    Row::new("sort", EXACT, primitives::sort).resident(),
    Row::new("take", EXACT, primitives::take).resident(),
    Row::new("compact", EXACT, primitives::compact).resident(),
    Row::new("histogram", EXACT, primitives::histogram).resident(),
    Row::new("scatter-add", EXACT, primitives::scatter_add).resident(),
    Row::new("evaluate", CLOSE, kernels::expression)
        .by_kernel()
        .resident(),
    Row::new("gather", EXACT, kernels::gather)
        .by_kernel()
        .resident(),
    Row::new("advect", CLOSE, kernels::advect).by_kernel(),
    Row::new("steps", CLOSE, fusion::steps).by_kernel(),
    Row::new("chain", CLOSE, fusion::chain).by_kernel(),
    Row::new("fft", 2e-6, fft::fft).resident(),
];

impl Row {
    const fn new(
        name: &'static str,
        tolerance: f64,
        trial: fn(&mut Trial<'_>) -> Result<Outcome>,
    ) -> Self {
        Self {
            name,
            tolerance,
            is_kernel: false,
            streams: true,
            trial,
        }
    }

    const fn resident(self) -> Self {
        Self {
            streams: false,
            ..self
        }
    }

    const fn by_kernel(self) -> Self {
        Self {
            is_kernel: true,
            ..self
        }
    }

    /// Runs the op once. Beside the outcome stand the settings that it took, in words.
    pub fn run(&self, gpu: &Context, answers: &mut dyn Answers) -> (Result<Outcome>, String) {
        let mut trial = Trial::new(gpu, answers, self.name);
        let outcome = (self.trial)(&mut trial);
        (outcome, trial.description)
    }
}
