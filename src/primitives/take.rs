//! Reads elements by their numbers.
//!
//! A shader can read anywhere only within a window. So a longer source is *swept*: each window in turn
//! serves the requests that fall in it. With very many windows that would cost their number times the
//! requests'. The requests are then sorted first, so that each window meets only its own.

use std::ops::RangeInclusive;

use super::builder::{PassBuilder, pass};
use super::digits::{self, EXACT_IN_A_FLOAT, EXAM_RADIX, exam_digit, exam_keys, exam_number};
use super::folded::{Folded, Part};
use super::{lanes, network, numbering};
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::exec::{Input, MOVE};
use crate::geom::{Along, Rect, Shape, Y};
use crate::grid::Grid;
use crate::passes::transpose;
use crate::plan::Reach;
use crate::shader::{BuiltIn, built_in};

static TAKE: BuiltIn = built_in!(
    "take",
    ["keys", "src", "earlier"],
    [
        "primitives/digits.glsl",
        "primitives/window.glsl",
        "primitives/take.glsl"
    ],
    exam
);

static INDEX_IN_ALL: BuiltIn = built_in!(
    "indices of rows",
    ["keys", "starts"],
    ["primitives/digits.glsl", "primitives/index_in_all.glsl"],
    exam_of_index_in_all
);

/// The element that each of the numbers in `requests` names, within its own line of `src`. All are
/// inside it.
pub(crate) fn take(src: &Grid, requests: &Grid, along: Along) -> Result<Grid> {
    if along.len(src.shape()) == src.shape().area() {
        return take_from_all(src, requests);
    }
    if along == Along::Rows {
        return take_from_all(src, &indices_in_all(requests, src.shape())?);
    }
    let of_rows = take(&transposed(src)?, &transposed(requests)?, Along::Rows)?;
    transposed(&of_rows)
}

/// As [`transpose::transposed`], but by the portable body on either path.
fn transposed(src: &Grid) -> Result<Grid> {
    let pass = pass(&src.context, &MOVE).define("TRANSPOSE", 1);
    let pass = pass.input(src, transpose::footprint());
    pass.make(src.shape().transposed(), src.channels(), |_, _| {})
}

/// Adds to each place in a row the index of that row's first element.
fn indices_in_all(places: &Grid, src: Shape) -> Result<Grid> {
    let context = &places.context;
    // The host multiplies, since a product of digits is not exact in a float.
    let starts = (0..src.rows as u64).map(|row| row * src.cols as u64);
    let starts = digits::upload(context, Shape::new(src.rows, 1), starts, src.area())?;

    let pass = pass(context, &INDEX_IN_ALL).define("DIGITS", places.channels());
    let pass = pass
        .point(places)
        .input(&starts, [Reach::all(1), Reach::along(Y)]);
    pass.make(places.shape(), starts.channels(), |_, uniforms| {
        digits::set_radix(uniforms, context);
    })
}

fn take_from_all(src: &Grid, requests: &Grid) -> Result<Grid> {
    let src = Folded::of(src)?;
    // Sorting goes there and back.
    let passes_by_sorting = 2 * network::passes_to_sort(requests.shape().area());
    if src.parts(window_len(&src)).len() <= passes_by_sorting.max(1) {
        sweep(&src, requests, 0..=src.len - 1)
    } else {
        take_in_order(&src, requests)
    }
}

/// As [`take_from_all`], for requests that are all within `range`.
fn sweep(src: &Folded<'_>, requests: &Grid, range: RangeInclusive<u64>) -> Result<Grid> {
    let [first, last] = [range.start(), range.end()]
        .map(|&number| (number.min(src.len - 1) / window_len(src)) as usize);
    let mut windows = src.parts(window_len(src)).skip(first);
    let window = windows.next().expect("the first request is inside");
    let mut taken = Lookup::new(requests, &src.grid, window).run()?;
    for window in windows.take(last.saturating_sub(first)) {
        taken = Lookup::new(requests, &src.grid, window).over(&taken)?;
    }
    Ok(taken)
}

/// The elements of a whole tile, or the largest power of two of them.
fn window_len(src: &Folded<'_>) -> u64 {
    (src.width() as u64) << src.grid.tiling.tile[Y].ilog2()
}

fn take_in_order(src: &Folded<'_>, requests: &Grid) -> Result<Grid> {
    let line = Folded::of(requests)?;
    let len = line.len;
    let digits = requests.channels();

    // Each request carries its own place through the sort.
    let places = {
        let plane = Folded::new(lanes::select(&line.grid, 0..1)?, len);
        let records = numbering::records_of(&plane, 0.0)?.grid;
        lanes::select(&records, 1..records.channels())?
    };
    let records = Folded::new(lanes::join(&line.grid, &places)?, len);
    let sorted = network::sort(records, digits)?;
    let places = lanes::select(&sorted.grid, digits..digits + places.channels())?;
    let sorted = Folded::new(lanes::select(&sorted.grid, 0..digits)?, len);

    let taken = src.grid.floats_like(sorted.grid.shape())?;
    for part in sorted.windows() {
        let requests = sorted.part(part)?;
        let found = sweep(src, &requests.grid, key_range(&requests, digits)?)?;
        taken.copy_from(part.rect(), &found, [0, 0])?;
    }

    // Sorting by those places brings each value back to where it was asked for.
    let keys = places.channels();
    let in_order = lanes::map_planes(&taken, |plane| {
        let records = Folded::new(lanes::join(&places, plane)?, len);
        lanes::select(&network::sort(records, keys)?.grid, keys..keys + 1)
    })?;
    Folded::new(in_order, len).unfold(requests.shape())
}

/// Waits for the GPU, and returns the first and the last of some sorted keys.
pub(super) fn key_range(sorted: &Folded<'_>, digits: usize) -> Result<RangeInclusive<u64>> {
    let key = |index| -> Result<u64> {
        let rect = Rect::at(sorted.place(index), [1, 1]);
        Ok(digits::read(&sorted.grid, rect, digits)?[0])
    };
    Ok(key(0)?..=key(sorted.len - 1)?)
}

/// One pass, which serves the requests that fall in one window. Any other gets 0.
pub(super) struct Lookup<'a> {
    requests: &'a Grid,
    src: &'a Grid,
    window: Part,
    /// The number that stands for the window's first element.
    origin: u64,
}

impl<'a> Lookup<'a> {
    pub fn new(requests: &'a Grid, src: &'a Grid, window: Part) -> Self {
        Self {
            requests,
            src,
            window,
            origin: window.start,
        }
    }

    /// Has the requests count from the window's start.
    pub fn local(self) -> Self {
        Self { origin: 0, ..self }
    }

    pub fn run(&self) -> Result<Grid> {
        self.finish(self.pass().define("KEEPS", 0))
    }

    /// Keeps the element of `earlier` for a request that is outside the window.
    fn over(&self, earlier: &Grid) -> Result<Grid> {
        let run =
            |lookup: &Lookup<'_>| lookup.finish(lookup.pass().define("KEEPS", 1).point(earlier));
        // The smallest GPUs have no room to read two digits as well, so there a pass joins them first.
        let context = &self.src.context;
        let forms = if self.window.len <= EXACT_IN_A_FLOAT {
            2
        } else {
            1
        };
        context.first_that_runs(0..forms, |form| {
            if form == 0 {
                return run(self);
            }
            let offsets = digits::offsets(self.requests, self.origin)?;
            run(&Lookup::new(&offsets, self.src, self.window).local())
        })
    }

    /// Adds what is found to `base`.
    pub fn onto(&self, base: Input<'_>) -> Result<Grid> {
        self.finish(self.pass().define("KEEPS", 0).plus(base))
    }

    fn pass(&self) -> PassBuilder<'a> {
        let pass = pass(&self.src.context, &TAKE).define("DIGITS", self.requests.channels());
        let pass = pass.point(self.requests).reads(4);
        pass.input(self.src, self.window.anywhere())
    }

    fn finish(&self, pass: PassBuilder<'_>) -> Result<Grid> {
        pass.make(self.requests.shape(), self.src.channels(), |_, uniforms| {
            digits::set_origin(uniforms, &self.src.context, self.origin);
            self.window.set_window(uniforms);
            uniforms.floats("last_row", 1, &[(self.window.shape().rows - 1) as f32]);
        })
    }
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    const WIDTH: usize = 2;
    const LEN: usize = 6;
    const ORIGIN: usize = 2;
    let size = exam.piece();
    let bound = EXAM_RADIX * exam.define("DIGITS");
    exam_keys(exam, size, |at| exam_number(at, bound));
    let src = exam.input([WIDTH, LEN / WIDTH], 0);
    let earlier = (exam.define("KEEPS") == 1).then(|| exam.input(size, 0));

    let window = Part {
        width: WIDTH,
        start: 0,
        len: LEN as u64,
    };
    window.set_exam_window(exam);
    exam.floats("last_row", 1, &[(LEN / WIDTH - 1) as f32]);
    exam.floats("origin", 2, &[0.0, ORIGIN as f32]);
    Answer::new(size, move |at, lane| {
        let number = exam_number(at.map(|at| at as usize), bound);
        match number.checked_sub(ORIGIN).filter(|&index| index < LEN) {
            Some(index) => src.at([index % WIDTH, index / WIDTH].map(|at| at as i64), lane),
            None => earlier.as_ref().map_or(0.0, |earlier| earlier.at(at, lane)),
        }
    })
}

fn exam_of_index_in_all(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let digits = exam.output().channels;
    // With two digits, some sums carry. With one, none may.
    let bound = EXAM_RADIX * digits / 2;
    let start = move |row: usize| 3 * row % (bound * digits);
    exam_keys(exam, size, |at| exam_number(at, bound));
    exam.input_of([1, size[Y]], |at, lane| {
        exam_digit(start(at[Y]), digits, lane)
    });
    Answer::new(size, move |at, lane| {
        let at = at.map(|at| at as usize);
        exam_digit(start(at[Y]) + exam_number(at, bound), digits, lane)
    })
}
