//! Turns what `glsl/lib/user_loops.glsl` has recorded into an error.
//!
//! A *fault* is something that a kernel did and should not have: a read outside its window, or too
//! many turns of its loops. A shader cannot stop or print, so it writes a *record* of four numbers.

use crate::error::{Error, Result, error};
use crate::geom::{X, Y};
use crate::grid::Grid;
use crate::host::{self, HostViewMut};
use crate::shader::user::{Role, UserBody, UserInput};

/// The first number says what went wrong, and the next two give the details.
type Record = [f32; 4];

/// The first number of a record if nothing went wrong.
const NO_FAULT: f32 = 0.0;

/// The first number for a stray read of the first input. Those of the other inputs follow.
const FIRST_INPUT: i64 = 1;

/// Given in place of a loop's line when the driver stopped the loops, so that none is known.
const NO_LINE: i64 = 0;

enum Fault<'a> {
    StrayRead {
        input: &'a UserInput,
        dx: i64,
        dy: i64,
    },
    /// The checking mode's count ran out in the loop on this line.
    TooManyTurns { line: i64 },
    /// The driver ended the loops early.
    CutShort,
}

/// Reads back a record for each element of the block at `corner`, and reports the first fault.
pub(super) fn ensure_none(body: &UserBody, faults: &Grid, corner: [usize; 2]) -> Result<()> {
    let shape = faults.shape();
    let mut records = host::zeroed::<Record>(shape.len()?)?;
    let mut view = HostViewMut::new(shape, &mut records)?;
    faults.read(faults.rect(), &mut view, [0, 0])?;

    let Some(index) = records.iter().position(|record| record[0] != NO_FAULT) else {
        return Ok(());
    };
    let place = match body.role {
        // All its invocations share one record.
        Role::Raw(_) => "in one invocation".to_owned(),
        Role::Portable | Role::Inspector => {
            let x = corner[X] + index % shape.cols;
            let y = corner[Y] + index / shape.cols;
            format!("at p = ({x}, {y})")
        }
    };
    let fault = decode(body, records[index]);
    Err(describe(body, fault, &place))
}

fn decode(body: &UserBody, record: Record) -> Fault<'_> {
    let [what, first, second, _] = record.map(|number| number as i64);
    // For a fault of the loops, `what` is negative.
    if let Ok(index) = usize::try_from(what - FIRST_INPUT)
        && let Some(input) = body.inputs.get(index)
    {
        return Fault::StrayRead {
            input,
            dx: first,
            dy: second,
        };
    }
    match first {
        NO_LINE => Fault::CutShort,
        line => Fault::TooManyTurns { line },
    }
}

fn describe(body: &UserBody, fault: Fault<'_>, place: &str) -> Error {
    let name = &body.name;
    match fault {
        Fault::StrayRead { input, dx, dy } => error!(
            KernelFault,
            "{name}: {place}, {}({dx}, {dy}) is outside its footprint, a window of radius {}",
            input.name,
            input.radius.unwrap_or(0)
        ),
        Fault::TooManyTurns { line } => error!(
            KernelFault,
            "{name}:{line}: {place}, the loops take more than {} turns in all, so llvmpipe would cut them short; spread the work over several runs",
            body.max_turns()
        ),
        Fault::CutShort => error!(
            KernelFault,
            "{name}: {place}, llvmpipe cut the loops short, as it does after 65,535 turns in all; spread the work over several runs"
        ),
    }
}
