//! Folds each line into one element, which stays on the GPU.
//!
//! Each pass folds groups of neighbours, until one element of each line is left. A tree of short sums
//! is far more accurate than one long one.

use super::groups::{ExamGroups, Groups};
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::geom::{Along, X, Y};
use crate::grid::Grid;
use crate::passes::fold::Fold;
use crate::shader::{BuiltIn, Form, built_in, glsl};

static PORTABLE: BuiltIn = built_in!(
    "reduce along lines",
    ["src", "other"],
    [
        "ops/fold.glsl",
        "primitives/groups.glsl",
        "primitives/fold_line.glsl"
    ],
    exam
);
static WORKGROUPS: BuiltIn = BuiltIn {
    name: "reduce along lines",
    form: Form::Workgroup,
    inputs: &["src", "other"],
    files: &[
        glsl!("ops/fold.glsl"),
        glsl!("compute/lines.glsl"),
        glsl!("compute/fold_line.comp"),
    ],
    numbers: &[],
    exam,
};

/// What is folded.
#[derive(Clone, Copy)]
pub(crate) struct Terms<'a> {
    pub src: &'a Grid,
    /// If there is one, a term is the product of an element of each.
    pub other: Option<&'a Grid>,
    /// What a sum's plain terms are multiplied by.
    pub factor: f32,
}

impl<'a> Terms<'a> {
    pub fn of(src: &'a Grid) -> Self {
        Self {
            src,
            other: None,
            factor: 1.0,
        }
    }

    fn grids(self) -> Vec<&'a Grid> {
        [self.src].into_iter().chain(self.other).collect()
    }
}

pub(crate) fn mean(src: &Grid, along: Along) -> Result<Grid> {
    // Shrinking the terms by a power of two rounds nothing, and their sum then cannot overflow.
    let len = along.len(src.shape());
    let shrink = len.next_power_of_two() as f64;
    let terms = Terms {
        factor: shrink.recip() as f32,
        ..Terms::of(src)
    };
    reduce(Fold::Sum, terms, along, (shrink / len as f64) as f32)
}

/// The fold of each line, times `scale`.
pub(crate) fn reduce(fold: Fold, terms: Terms<'_>, along: Along, scale: f32) -> Result<Grid> {
    let mut level: Option<Grid> = None;
    loop {
        let terms = level.as_ref().map_or(terms, Terms::of);
        let groups = Groups::to_fold(&terms.grids(), next_axis(terms.src, along));
        let is_last = along.len(groups.shape(terms.src.shape())) == 1;
        let next = fold_groups(fold, terms, groups, if is_last { scale } else { 1.0 })?;
        if is_last {
            return Ok(next);
        }
        level = Some(next);
    }
}

/// All the elements are folded along the rows first, which keeps them in order, and then down.
pub(super) fn next_axis(src: &Grid, along: Along) -> usize {
    let of_all = if src.shape().cols > 1 { X } else { Y };
    along.axis().unwrap_or(of_all)
}

/// One pass, which folds each group.
pub(super) fn fold_groups(
    fold: Fold,
    terms: Terms<'_>,
    groups: Groups,
    scale: f32,
) -> Result<Grid> {
    let src = terms.src;
    let mut pass = groups.pass(&src.context, [&PORTABLE, &WORKGROUPS]);
    pass = pass.define("FOLD", fold as usize);
    pass = pass.define("PRODUCTS", terms.other.is_some().into());
    for grid in terms.grids() {
        pass = pass.input(grid, groups.footprint());
    }

    let factor = if fold == Fold::Sum { terms.factor } else { 0.0 };
    let dst = groups.grid(src, src.channels())?;
    pass.times(scale).run(&dst, |piece, uniforms| {
        groups.set(uniforms, src.shape(), piece);
        uniforms.floats("factor", 1, &[factor]);
    })?;
    Ok(dst)
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let fold = [Fold::Sum, Fold::Min, Fold::Max][exam.define("FOLD")];
    let groups = ExamGroups::new(exam);
    let src = exam.input(groups.size, 0);
    let other = (exam.define("PRODUCTS") == 1).then(|| exam.input(groups.size, 0));
    exam.floats("factor", 1, &[f32::from(fold == Fold::Sum)]);

    Answer::new(groups.output_size(), move |at, lane| {
        let term = |at| src.at(at, lane) * other.as_ref().map_or(1.0, |other| other.at(at, lane));
        let terms = groups.members(at).map(term);
        terms.fold(fold.identity(), |a, b| fold.combine(a, b))
    })
}
