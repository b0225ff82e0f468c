//! Shapes and rectangles.
//!
//! The public types count rows first, as NumPy does. Inside the crate a pair is `[x, y]`, as in GL.

use std::fmt;
use std::ops::{Index, IndexMut, Range};

use crate::error::{Result, ensure, error};
use crate::limits::{MAX_ELEMENTS, MAX_SIDE};

/// The index of the axis that runs along a row, across the columns.
pub(crate) const X: usize = 0;
/// The index of the axis that runs down the rows.
pub(crate) const Y: usize = 1;

/// A pair for along the lines and across them, as a pair for x and y. It is its own inverse.
pub(crate) fn oriented<T>(axis: usize, [along, across]: [T; 2]) -> [T; 2] {
    if axis == X {
        [along, across]
    } else {
        [across, along]
    }
}

/// The size of an array. A `(rows, cols)` tuple converts to it, and it is displayed in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The number of rows: an image's height.
    pub rows: usize,
    /// The number of columns: an image's width.
    pub cols: usize,
}

impl Shape {
    /// A shape of `rows` by `cols`.
    pub const fn new(rows: usize, cols: usize) -> Self {
        Self { rows, cols }
    }

    pub(crate) fn from_xy([cols, rows]: [usize; 2]) -> Self {
        Self { rows, cols }
    }

    pub(crate) fn xy(self) -> [usize; 2] {
        [self.cols, self.rows]
    }

    pub(crate) fn transposed(self) -> Self {
        Self::new(self.cols, self.rows)
    }

    pub(crate) fn area(self) -> u64 {
        (self.rows as u64).saturating_mul(self.cols as u64)
    }

    /// For a message that may reach the command line, where `3x5` would be a width and a height.
    pub(crate) fn in_words(self) -> String {
        format!("{} rows by {} columns", self.rows, self.cols)
    }

    /// Refuses an empty shape and one past the limits. No op has to think of either after this.
    pub(crate) fn validate(self) -> Result<Self> {
        ensure!(
            self.rows > 0 && self.cols > 0,
            InvalidArgument,
            "an array of {self} is empty; it needs at least one row and one column"
        );
        ensure!(
            self.rows.max(self.cols) <= MAX_SIDE && self.area() <= MAX_ELEMENTS,
            LimitExceeded,
            "an array of {} is past the limit of {MAX_SIDE} a side and {MAX_ELEMENTS} elements",
            self.in_words()
        );
        Ok(self)
    }

    /// The number of elements, where this machine can index that many.
    pub(crate) fn len(self) -> Result<usize> {
        (self.rows.checked_mul(self.cols)).ok_or_else(|| {
            error!(
                OutOfMemory,
                "an array of {} does not fit in host memory",
                self.in_words()
            )
        })
    }
}

impl From<(usize, usize)> for Shape {
    fn from((rows, cols): (usize, usize)) -> Self {
        Self { rows, cols }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// The *lines* that an op works along, each by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Along {
    /// Each row, from left to right: NumPy's `axis=1`. A sum along rows has one column.
    Rows,
    /// Each column, from top to bottom: NumPy's `axis=0`. A sum along columns has one row.
    Columns,
    /// All the elements as one line, row after row: NumPy's `axis=None`.
    All,
}

impl Along {
    /// The axis that a line runs along, if it keeps to one.
    pub(crate) fn axis(self) -> Option<usize> {
        match self {
            Self::Rows => Some(X),
            Self::Columns => Some(Y),
            Self::All => None,
        }
    }

    /// The elements in one line of an array of `shape`.
    pub(crate) fn len(self, shape: Shape) -> u64 {
        self.axis()
            .map_or(shape.area(), |axis| shape.xy()[axis] as u64)
    }
}

/// A half-open range of rows or columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn len(self) -> usize {
        self.end.saturating_sub(self.start)
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// Grows the span to multiples of `step`, but not past `limit`.
    pub fn aligned(self, step: usize, limit: usize) -> Self {
        Self::new(
            self.start / step * step,
            self.end.next_multiple_of(step).min(limit),
        )
    }

    /// Cuts the span at every multiple of `step`.
    pub fn cut_at_multiples(self, step: usize) -> impl Iterator<Item = Self> + Clone {
        (self.start / step..self.end.div_ceil(step)).map(move |i| {
            Self::new(
                self.start.max(i * step),
                self.end.min((i * step).saturating_add(step)),
            )
        })
    }

    /// Cuts the span into lengths of `step`, from its start.
    pub fn chunks(self, step: usize) -> impl Iterator<Item = Self> + Clone {
        let chunk = move |start: usize| Self::new(start, self.end.min(start.saturating_add(step)));
        self.range().step_by(step).map(chunk)
    }
}

/// A rectangle of an array. A `(rows, cols)` tuple of ranges converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(Rect);

impl Region {
    /// The elements in both `rows` and `cols`.
    pub fn new(rows: Range<usize>, cols: Range<usize>) -> Self {
        Self(Rect([
            Span::new(cols.start, cols.end),
            Span::new(rows.start, rows.end),
        ]))
    }

    /// The rows it covers.
    pub fn rows(&self) -> Range<usize> {
        self.0[Y].range()
    }

    /// The columns it covers.
    pub fn cols(&self) -> Range<usize> {
        self.0[X].range()
    }

    /// Its size.
    pub fn shape(&self) -> Shape {
        Shape::from_xy(self.0.size())
    }

    /// The region as a rectangle of an array of `shape`, if it is one.
    pub(crate) fn within(self, shape: Shape) -> Result<Rect> {
        let fits = |axis: usize| self.0[axis].len() > 0 && self.0[axis].end <= shape.xy()[axis];
        ensure!(
            fits(X) && fits(Y),
            InvalidArgument,
            "rows {:?} and columns {:?} are empty or not inside an array of {shape}",
            self.rows(),
            self.cols()
        );
        Ok(self.0)
    }
}

/// The crate's own rectangle: a span per axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Rect(pub [Span; 2]);

impl Rect {
    pub fn at(corner: [usize; 2], size: [usize; 2]) -> Self {
        Self([X, Y].map(|axis| Span::new(corner[axis], corner[axis] + size[axis])))
    }

    pub fn whole(size: [usize; 2]) -> Self {
        Self::at([0, 0], size)
    }

    pub fn corner(self) -> [usize; 2] {
        self.0.map(|span| span.start)
    }

    pub fn size(self) -> [usize; 2] {
        self.0.map(Span::len)
    }

    pub fn area(self) -> u64 {
        Shape::from_xy(self.size()).area()
    }

    /// Cuts the rectangle along a grid with cells of `step`, row of cells by row of cells.
    pub fn cut_at_multiples(self, step: [usize; 2]) -> impl Iterator<Item = Self> {
        let columns = self[X].cut_at_multiples(step[X]);
        (self[Y].cut_at_multiples(step[Y]))
            .flat_map(move |y| columns.clone().map(move |x| Self([x, y])))
    }
}

impl Index<usize> for Rect {
    type Output = Span;

    fn index(&self, axis: usize) -> &Span {
        &self.0[axis]
    }
}

impl IndexMut<usize> for Rect {
    fn index_mut(&mut self, axis: usize) -> &mut Span {
        &mut self.0[axis]
    }
}

impl From<(Range<usize>, Range<usize>)> for Region {
    fn from((rows, cols): (Range<usize>, Range<usize>)) -> Self {
        Self::new(rows, cols)
    }
}
