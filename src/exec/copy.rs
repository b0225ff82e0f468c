//! Passes that only move elements about.

use super::pass::{Input, Pass, Shader, Step};
use super::uniforms::Uniforms;
use crate::border::Border;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::geom::{Rect, Shape, Span, X, Y};
use crate::grid::Grid;
use crate::layout::Layout;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, built_in, glsl};

/// Copies quads, from any encoding to any other.
pub(crate) static COPY: BuiltIn = BuiltIn {
    name: "copy",
    form: Form::Quad,
    inputs: &["src"],
    files: &[glsl!("ops/copy.glsl")],
    numbers: &[glsl!("numbers/copy.glsl")],
    exam: exam_of_move,
};

/// Copies elements, from any layout to any other. `TRANSPOSE` must be defined, as 1 to swap the
/// axes or as 0 to keep them.
pub(crate) static MOVE: BuiltIn = built_in!("move", ["src"], ["ops/move.glsl"], exam_of_move);

/// Writes the uniform `value` to every element.
static FILL: BuiltIn = BuiltIn {
    name: "fill",
    form: Form::Element,
    inputs: &[],
    files: &[glsl!("ops/fill.glsl")],
    numbers: &[],
    exam: exam_of_fill,
};

/// Takes the range of columns in the uniform `columns` from `fresh`, and the rest from `old`.
static SPLICE: BuiltIn = built_in!(
    "splice",
    ["old", "fresh"],
    ["ops/splice.glsl"],
    exam_of_splice
);

/// For any body that only moves elements, and swaps the axes if `TRANSPOSE` is 1.
pub(crate) fn exam_of_move(exam: &mut Exam<'_>) -> Answer {
    let [width, height] = exam.piece();
    if exam.define("TRANSPOSE") == 1 {
        let src = exam.input([height, width], 0);
        return Answer::new([width, height], move |[x, y], lane| src.at([y, x], lane));
    }
    let src = exam.input([width, height], 0);
    Answer::new([width, height], move |at, lane| src.at(at, lane))
}

fn exam_of_fill(exam: &mut Exam<'_>) -> Answer {
    const VALUE: [f32; 4] = [0.2, 0.4, 0.6, 0.8];
    exam.floats("value", 4, &VALUE);
    Answer::new(exam.piece(), |_, lane| f64::from(VALUE[lane]))
}

fn exam_of_splice(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let old = exam.input(size, 0);
    let fresh = exam.input(size, 0);
    exam.ints("columns", [1, 3]);
    Answer::new(size, move |at, lane| match at[X] {
        1..3 => fresh.at(at, lane),
        _ => old.at(at, lane),
    })
}

impl Grid {
    /// Overwrites `region` with the rectangle of `src` whose corner is `from`.
    ///
    /// The region must start at the edge of a quad. If it ends within one, the rest of that quad is
    /// overwritten too. [`paste`](Self::paste) has neither restriction.
    pub fn copy_from(&self, region: Rect, src: &Grid, from: [usize; 2]) -> Result<()> {
        // Whole quads can be copied only if each of the source's is one of the output's.
        let same_lanes = src.layout().lanes == self.layout().lanes;
        let starts_at_a_quad = from[X].is_multiple_of(src.layout().per_quad());
        let shader = if same_lanes && starts_at_a_quad {
            Shader::portable(&self.context, &COPY)
        } else {
            Shader::portable(&self.context, &MOVE).define([("TRANSPOSE", 0)])
        };
        let inputs = [Input::new(src, Reach::aligning(from, region.corner()))];
        let pass = Pass {
            region: Some(region),
            ..Pass::new(shader, &inputs)
        };
        pass.run(self)
    }

    /// A copy of `rect` in another layout.
    pub fn extract(&self, rect: Rect, layout: Layout) -> Result<Grid> {
        let copy = Grid::new(&self.context, Shape::from_xy(rect.size()), layout)?;
        copy.copy_from(copy.rect(), self, rect.corner())?;
        Ok(copy)
    }

    /// Overwrites the rectangle whose corner is `at` with all of `src`, and no more than that.
    pub fn paste(&self, at: [usize; 2], src: &Grid) -> Result<()> {
        let pasted = Rect::at(at, src.tiling.size);
        let widened = self.whole_quads(pasted);
        if widened == pasted {
            return self.copy_from(pasted, src, [0, 0]);
        }

        // A quad is written whole, so the old elements in those at the edges must be written again.
        // A pass cannot read its own output, so old and new are first spliced in a second grid.
        let spliced = Grid::new(&self.context, Shape::from_xy(widened.size()), self.layout())?;
        let old = Input::new(self, Reach::aligning(widened.corner(), [0, 0]));
        // The widened columns lie outside `src`. What is read there is not used.
        let fresh = Input::new(src, Reach::aligning(widened.corner(), at)).bordered(Border::Clamp);
        let first = pasted[X].start - widened[X].start;
        let columns = Span::new(first, first + pasted[X].len());
        spliced.splice(spliced.rect(), old, fresh, columns)?;
        self.copy_from(widened, &spliced, [0, 0])
    }

    /// Overwrites `region`: these `columns` of it from `fresh`, and the others from `old`.
    pub fn splice(
        &self,
        region: Rect,
        old: Input<'_>,
        fresh: Input<'_>,
        columns: Span,
    ) -> Result<()> {
        // The shader counts columns from the left of its piece.
        let set_columns = |step: &Step, uniforms: &Uniforms<'_>| {
            let piece = step.piece[X];
            let in_piece =
                |column: usize| (column.clamp(piece.start, piece.end) - piece.start) as i64;
            uniforms.ints("columns", [columns.start, columns.end].map(in_piece));
        };
        let inputs = [old, fresh];
        let pass = Pass {
            uniforms: &set_columns,
            region: Some(region),
            ..Pass::new(Shader::portable(&self.context, &SPLICE), &inputs)
        };
        pass.run(self)
    }

    /// `rect`, grown to the edges of the quads that it touches.
    pub fn whole_quads(&self, rect: Rect) -> Rect {
        let columns = rect[X].aligned(self.layout().per_quad(), self.tiling.size[X]);
        Rect([columns, rect[Y]])
    }

    /// Sets every element to `value`, or to as many of its first numbers as there are channels.
    pub fn fill(&self, value: [f32; 4]) -> Result<()> {
        let shader = Shader::portable(&self.context, &FILL);
        let pass = Pass {
            uniforms: &|_, uniforms| uniforms.floats("value", value.len(), &value),
            ..Pass::new(shader, &[])
        };
        pass.run(self)
    }
}
