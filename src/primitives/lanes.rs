//! Takes channels apart, and puts them together.

use std::ops::{Deref, Range};

use super::builder::pass;
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::grid::Grid;
use crate::shader::{BuiltIn, built_in};

static LANES: BuiltIn = built_in!(
    "channels",
    ["left", "right"],
    ["primitives/lanes.glsl"],
    exam
);

/// A grid that was copied only if it had to be.
pub(crate) enum Held<'a> {
    Borrowed(&'a Grid),
    Owned(Grid),
}

impl Deref for Held<'_> {
    type Target = Grid;

    fn deref(&self) -> &Grid {
        match self {
            Self::Borrowed(grid) => grid,
            Self::Owned(grid) => grid,
        }
    }
}

impl Held<'_> {
    pub fn into_owned(self) -> Result<Grid> {
        match self {
            Self::Borrowed(grid) => grid.extract(grid.rect(), grid.layout()),
            Self::Owned(grid) => Ok(grid),
        }
    }
}

/// Some of the channels of `src`.
pub(crate) fn select(src: &Grid, channels: Range<usize>) -> Result<Grid> {
    pick(src, src, channels)
}

/// The channels of `left`, and then those of `right`.
pub(crate) fn join(left: &Grid, right: &Grid) -> Result<Grid> {
    pick(left, right, 0..left.channels() + right.channels())
}

fn pick(left: &Grid, right: &Grid, channels: Range<usize>) -> Result<Grid> {
    let pass = pass(&left.context, &LANES).point(left).point(right);
    pass.make(left.shape(), channels.len(), |_, uniforms| {
        uniforms.ints("channels", [channels.start as i64, left.channels() as i64]);
    })
}

/// One channel of `src`, in floats.
pub(crate) fn plane(src: &Grid, channel: usize) -> Result<Held<'_>> {
    if src.channels() == 1 && src.holds_floats() {
        return Ok(Held::Borrowed(src));
    }
    select(src, channel..channel + 1).map(Held::Owned)
}

/// What `work` makes of each plane of `src`.
pub(crate) fn each_plane<R>(src: &Grid, work: impl Fn(&Grid) -> Result<R>) -> Result<Vec<R>> {
    let channels = 0..src.channels();
    channels
        .map(|channel| work(&*plane(src, channel)?))
        .collect()
}

/// One grid, each of whose channels is what `work` makes of that plane of `src`.
pub(crate) fn map_planes(src: &Grid, work: impl Fn(&Grid) -> Result<Grid>) -> Result<Grid> {
    merge(each_plane(src, work)?)
}

/// One grid with a channel from each of the planes.
pub(crate) fn merge(planes: Vec<Grid>) -> Result<Grid> {
    let mut planes = planes.into_iter();
    let first = planes.next().expect("an array has a channel");
    planes.try_fold(first, |merged, plane| join(&merged, &plane))
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let in_left = exam.next_layout().channels;
    let left = exam.input(size, 0);
    let in_right = exam.next_layout().channels;
    let right = exam.input(size, 0);
    // Start at the last channel of `left`, if there are then enough.
    let first = (in_left - 1).min(in_left + in_right - exam.output().channels);
    exam.ints("channels", [first as i64, in_left as i64]);
    Answer::new(size, move |at, lane| match first + lane {
        channel if channel < in_left => left.at(at, channel),
        channel => right.at(at, channel - in_left),
    })
}
