//! One cut through a piece.

use crate::geom::Rect;

/// A place to cut a piece in two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    /// The axis of the output that gets shorter.
    pub axis: usize,
    /// The first position along that axis that goes to the second piece.
    pub at: usize,
}

impl Cut {
    /// What lies before the cut, and what lies after.
    pub fn split(self, piece: Rect) -> (Rect, Rect) {
        let mut before = piece;
        before[self.axis].end = self.at;
        let mut after = piece;
        after[self.axis].start = self.at;
        (before, after)
    }
}
