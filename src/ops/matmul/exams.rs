//! The exams of the bodies that multiply matrices.

use crate::exam::{Answer, Exam};
use crate::geom::Y;

pub(super) fn product(exam: &mut Exam<'_>) -> Answer {
    product_of_size(exam, exam.piece())
}

/// The second factor is one quad wide.
pub(super) fn product_with_vector(exam: &mut Exam<'_>) -> Answer {
    product_of_size(exam, [3, exam.piece()[Y]])
}

fn product_of_size(exam: &mut Exam<'_>, [cols, rows]: [usize; 2]) -> Answer {
    // More than one slab of any workgroup, and a ragged end unless the program cannot take one.
    let depth = if exam.defined("RAGGED") == Some(0) {
        20
    } else {
        23
    };
    let a = exam.input([depth, rows], 0);
    let b = exam.input([cols, depth], 0);
    exam.ints("depth", [depth as i64]);
    // A program that splits the depth has only one part here, which takes all of it.
    exam.ints("span", [depth.next_multiple_of(16) as i64]);
    Answer::new([cols, rows], move |[x, y], _| {
        (0..depth as i64)
            .map(|k| a.at([k, y], 0) * b.at([x, k], 0))
            .sum()
    })
}

pub(super) fn sum_of_parts(exam: &mut Exam<'_>) -> Answer {
    const PARTS: usize = 5;
    let [width, height] = exam.piece();
    // The parts lie below one another, and together must fit the room for a piece.
    let height = height.min(exam.room() / 2 / PARTS);
    let parts = exam.input([width, PARTS * height], 0);
    exam.ints("count", [PARTS as i64]);
    Answer::new([width, height], move |[x, y], _| {
        (0..PARTS)
            .map(|part| parts.at([x, (part * height) as i64 + y], 0))
            .sum()
    })
}
