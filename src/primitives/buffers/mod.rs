//! The compute forms that need to write anywhere, and so work on storage buffers.
//!
//! A buffer is a run of 32-bit *words*. Each algorithm reads its arrays piece by piece, keeps what is
//! between its steps in buffers, and unloads the result into an array.
//!
//! Their programs make sense only together, so none sits an exam of its own. Instead each algorithm is
//! *rehearsed* once, whole, on a small input whose result the CPU knows.

pub(super) mod atomics;
pub(super) mod marks;
pub(super) mod radix;
mod words;

use crate::context::Context;
use crate::error::Result;
use crate::geom::Shape;
use crate::grid::Grid;
use crate::host::HostView;

/// A body that works on buffers. It takes a name, the inputs' names and the files.
macro_rules! buffer_body {
    ($name:literal, $inputs:expr, [$($path:literal),+]) => {
        $crate::shader::BuiltIn {
            name: $name,
            form: $crate::shader::Form::Workgroup,
            inputs: &$inputs,
            files: &[$($crate::shader::glsl!($path)),+],
            numbers: &[],
            exam: $crate::exam::by_rehearsal,
        }
    };
}

use buffer_body;

/// Runs `with_buffers` if the context can and should, and otherwise `portable`. `words` is the length
/// of the longest buffer that it needs, or none if it does not suit this work.
pub(super) fn or_portable<R>(
    src: &Grid,
    words: Option<u64>,
    with_buffers: impl Fn() -> Result<R>,
    portable: impl Fn() -> Result<R>,
) -> Result<R> {
    let context = &src.context;
    let fits = words.is_some_and(|words| words <= words::most(context));
    let first = if fits && context.uses_buffers() { 0 } else { 1 };
    context.first_that_runs(first..2, |attempt| match attempt {
        0 => with_buffers(),
        _ => portable(),
    })
}

/// The shape of a rehearsal's input: ragged, and more than a workgroup's share of any algorithm.
const REHEARSAL: Shape = Shape::new(67, 63);

/// Whole numbers from -100 to 100 with no pattern, on the host and on the GPU.
fn rehearsal_input(context: &Context) -> Result<(Vec<f32>, Grid)> {
    let value = |index: u64| (index * index * 7 % 1009 % 201) as f32 - 100.0;
    let values: Vec<_> = (0..REHEARSAL.area()).map(value).collect();
    let grid = Grid::upload(context, HostView::new(REHEARSAL, &values)?)?;
    Ok((values, grid))
}
