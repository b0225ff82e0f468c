//! Keeps the elements where a mask is not 0, in order, as one row.
//!
//! This is Horn's method. A scan gives each element its *rank*: how many are kept up to and including
//! it. Ranks never fall, so each element of the result can find its source by binary search.
//!
//! ```text
//! mask   0 1 0 0 1 1
//! ranks  0 1 1 1 2 3
//! ```
//!
//! Four ranks are no greater than 1, so element 1 of the result is element 4 of the source.

use super::buffers::{self, marks::Marks};
use super::builder::pass;
use super::folded::{self, Folded, Part, from_corner};
use super::scan::{Scan, scan};
use super::search::Search;
use super::take::Lookup;
use super::{digits, lanes};
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::geom::{Along, Rect, Shape, X, Y};
use crate::grid::Grid;
use crate::passes::reshape::reshaped;
use crate::shader::{BuiltIn, built_in};

static FLAGS: BuiltIn = built_in!(
    "mask",
    ["src"],
    ["primitives/order.glsl", "primitives/flags.glsl"],
    exam
);

/// The elements of `src`. It waits for the GPU, to learn how many there are.
pub(crate) fn compact(src: &Grid, mask: &Grid) -> Result<Option<Grid>> {
    let by_search = || {
        let src = Folded::of(src)?;
        concatenate(mask, src.grid.channels(), |sources, window| {
            Lookup::new(sources, &src.grid, window).local().run()
        })
    };
    let by_marks = || {
        let Some(marks) = Marks::of(&*lanes::plane(mask, 0)?)? else {
            return Ok(None);
        };
        lanes::map_planes(src, |plane| marks.values(plane)).map(Some)
    };
    buffers::or_portable(mask, Some(Marks::words(mask)), by_marks, by_search)
}

/// The digits of the elements' numbers.
pub(crate) fn nonzero(mask: &Grid) -> Result<Option<Grid>> {
    let len = mask.shape().area();
    let digits = digits::count(&mask.context, len);
    let by_search = || {
        concatenate(mask, digits, |sources, window| {
            digits::split(sources, window.start, len)
        })
    };
    let by_marks = || {
        let plane = lanes::plane(mask, 0)?;
        let marks = Marks::of(&plane)?;
        marks.map(|marks| marks.numbers(&plane, digits)).transpose()
    };
    buffers::or_portable(mask, Some(Marks::words(mask)), by_marks, by_search)
}

/// Compacts each window of the mask by itself, and lays the results end to end. `fetch` is given a
/// plane of places in a window, and makes the elements of the result from them.
fn concatenate(
    mask: &Grid,
    channels: usize,
    fetch: impl Fn(&Grid, Part) -> Result<Grid>,
) -> Result<Option<Grid>> {
    let context = &mask.context;
    let mask = Folded::of(mask)?;
    let mut found = Vec::new();
    let mut total = 0;
    for window in mask.windows() {
        if let Some(sources) = sources_in(&mask, window)? {
            let len = sources.len as usize;
            found.push((total, len, fetch(&sources.grid, window)?));
            total += len;
        }
    }

    let as_row = |len: usize, kept: &Grid| reshaped(kept, Shape::new(1, len));
    match &found[..] {
        [] => Ok(None),
        [(_, len, kept)] => as_row(*len, kept).map(Some),
        _ => {
            let row = Grid::floats(context, Shape::new(1, total), channels)?;
            for (start, len, kept) in found {
                row.paste([start, 0], &as_row(len, &kept)?)?;
            }
            Ok(Some(row))
        }
    }
}

/// The places in a window of the elements that are kept, if any is.
fn sources_in(mask: &Folded<'_>, window: Part) -> Result<Option<Folded<'static>>> {
    let context = &mask.grid.context;
    let pass = pass(context, &FLAGS).input(&mask.grid, window.aligned());
    let flags = pass.make(window.shape(), 1, |piece, uniforms| {
        uniforms.ints("end", from_corner(mask.place(window.len), piece));
    })?;
    let ranks = Folded::new(scan(&flags, Along::All, Scan::Inclusive)?, window.len);

    let last = Rect::at(ranks.place(ranks.len - 1), [1, 1]);
    let count = digits::read(&ranks.grid, last, 1)?[0].min(window.len);
    if count == 0 {
        return Ok(None);
    }
    let numbers = Part {
        width: folded::shape(context, count).cols,
        start: 0,
        len: count,
    };
    let search = Search::new(&ranks, 1, numbers);
    Ok(Some(Folded::new(search.counts_up_to()?, count)))
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let end = [1, size[Y] as i64 - 1];
    let src = exam.input_of(size, |at, _| digits::exam_number(at, 3) as f64 - 1.0);
    exam.ints("end", end);
    Answer::new(size, move |at, _| {
        let is_inside = at[Y] < end[Y] || at[X] < end[X];
        f64::from(is_inside && src.at(at, 0) != 0.0)
    })
}
