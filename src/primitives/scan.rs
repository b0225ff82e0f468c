//! Running sums.
//!
//! A scan cuts each line into groups and finds their totals. It scans those, in the same way, to learn
//! the *carry* of each group: the sum of all that comes before it. A last pass scans each group by
//! itself and adds its carry. The work is linear, and no sum is a long chain.
//!
//! With groups of two:
//!
//! ```text
//! elements  1 2 | 3 4 | 5 6
//! totals      3 |   7 |  11
//! carries     0 |   3 |  10
//! result    1 3 | 6 10 | 15 21
//! ```

use super::builder::{pass, pass_of};
use super::groups::{self, Groups, LINES, SHARERS, THREADS};
use super::reduce::{Terms, fold_groups};
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::Shader;
use crate::geom::{Along, X, Y, oriented};
use crate::grid::{Grid, Outline};
use crate::layout::Layout;
use crate::passes::fold::Fold;
use crate::plan::{Reach, Tiling};
use crate::shader::{BuiltIn, Form, built_in, glsl};

static PORTABLE: BuiltIn = built_in!("scan", ["src", "carry"], ["primitives/scan.glsl"], exam);
static WORKGROUPS: BuiltIn = BuiltIn {
    name: "scan",
    form: Form::Workgroup,
    inputs: &["src", "carry"],
    files: &[glsl!("compute/lines.glsl"), glsl!("compute/scan_line.comp")],
    numbers: &[],
    exam,
};

/// The group of the portable body, whose elements each read up to this many. Every tile's side is a
/// multiple of it.
const GROUP: usize = 4;
/// The quads that a workgroup's invocation scans in its registers: 64 bytes of a row.
const RUN: usize = 4;

/// Whether an element counts in its own running sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scan {
    /// It does, as in NumPy's `cumsum`: `1 2 3` gives `1 3 6`.
    Inclusive,
    /// It does not, so each line starts with 0: `1 2 3` gives `0 1 3`.
    Exclusive,
}

/// The result has the lanes of `src`.
pub(crate) fn scan(src: &Grid, along: Along, kind: Scan) -> Result<Grid> {
    let axis = super::reduce::next_axis(src, along);
    let outline = Outline {
        layout: Layout {
            encoding: src.context.floats(),
            ..src.layout()
        },
        ..src.outline()
    };
    let groups = choose_groups(src, outline.tiling(), axis);

    // The totals of all the rows' groups, in row order, are themselves one line.
    let mut carries = None;
    if along.len(groups.shape(src.shape())) > 1 {
        let totals = fold_groups(Fold::Sum, Terms::of(src), groups, 1.0)?;
        carries = Some(scan(&totals, along, Scan::Exclusive)?);
    }

    let dst = outline.allocate()?;
    scan_groups(src, carries.as_ref(), &dst, groups, kind)?;
    Ok(dst)
}

fn choose_groups(src: &Grid, dst: Tiling, axis: usize) -> Groups {
    let len = SHARERS * RUN * groups::per_step(src.layout(), axis);
    let fits = |tiling: Tiling| {
        tiling.tile[axis] >= len
            && (!tiling.is_tiled(axis) || tiling.tile[axis].is_multiple_of(len))
    };
    let by_workgroups = groups::suit_workgroups(src, axis) && fits(src.tiling) && fits(dst);
    Groups {
        axis,
        len: if by_workgroups { len } else { GROUP },
        by_workgroups,
    }
}

/// The last pass.
fn scan_groups(
    src: &Grid,
    carries: Option<&Grid>,
    dst: &Grid,
    groups: Groups,
    kind: Scan,
) -> Result<()> {
    let context = &src.context;
    let axis = groups.axis;
    let pass = if groups.by_workgroups {
        let covers = oriented(axis, [SHARERS * RUN, LINES]);
        let pass = pass_of(context, Shader::workgroups(&WORKGROUPS, THREADS, covers));
        pass.define("AXIS", axis).define("RUN", RUN)
    } else {
        pass(context, &PORTABLE).define("GROUP", GROUP).reads(GROUP)
    };

    let mut of_group = Reach::POINT;
    of_group[axis] = of_group[axis].scaled(1, groups.len);
    // With no carries the shader is told not to read them, so any grid can stand in.
    let pass = pass.point(src).input(carries.unwrap_or(src), of_group);
    pass.grain(axis, groups.len).run(dst, |_, uniforms| {
        uniforms.ints("along", oriented(axis, [1, 0]));
        let switches = [kind == Scan::Inclusive, carries.is_some()];
        uniforms.ints("switches", switches.map(i64::from));
    })
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let (axis, len) = match exam.defined("AXIS") {
        Some(axis) => (axis, SHARERS * RUN * groups::per_step(exam.output(), axis)),
        None => (X, GROUP),
    };
    let src = exam.input(size, 0);
    let carries = exam.input(size, 0);
    exam.ints("along", oriented(axis, [1, 0]));
    exam.ints("switches", [1, 1]);

    Answer::new(size, move |at, lane| {
        let across = at[X + Y - axis];
        let group = at[axis] / len as i64;
        let members = group * len as i64..=at[axis];
        let terms = members.map(|along| src.at(oriented(axis, [along, across]), lane));
        carries.at(oriented(axis, [group, across]), lane) + terms.sum::<f64>()
    })
}
