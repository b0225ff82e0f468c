//! How one step reads one input: from which texture, and from where in it.

use super::reach::{Footprint, Need};
use super::tiling::Tiling;
use super::view::View;
use crate::border::Edge;
use crate::geom::{Rect, X, Y};

/// An input of a pass, as the planner sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub tiling: Tiling,
    pub footprint: Footprint,
    /// The border mode along each axis.
    pub edges: [Edge; 2],
}

/// How one step reads one input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    /// The column and row of the tile to read, or none if the views must be gathered.
    pub tile: Option<[usize; 2]>,
    /// The elements that the texture holds, along each axis.
    pub views: [View; 2],
    /// The position in the views that the shader calls 0.
    pub shift: [i64; 2],
    /// Along each axis, whether every read is inside the view and `shift` is at the edge of a quad.
    pub inside: [bool; 2],
}

impl Source {
    /// How the step that computes `slice` for `piece` reads this input.
    ///
    /// # Example
    /// A row of 2000 floats, four to a quad, has a seam at 1024 and a clamped border. Each output
    /// reads five elements to either side.
    ///
    /// | Piece | Need | Texture | View | Shift | Inside |
    /// | --- | --- | --- | --- | --- | --- |
    /// | 0..1016 | -5..=1020 | tile 0 | 0..1024 | 0 | no |
    /// | 1016..1024 | 1011..=1028 | gathered | 1008..1032 | 1016 - 1008 = 8 | yes |
    /// | 1032..2000 | 1027..=2004 | tile 1 | 1024..2000 | 1032 - 1024 = 8 | no |
    pub fn reading(&self, piece: Rect, slice: Rect) -> Reading {
        let needs = self.footprint.map(|reach| reach.need(piece, slice));
        let smallest_views = [X, Y].map(|axis| self.view_covering(needs[axis], axis));

        // A tile is bound as it is, so the shader then sees all of it.
        let tile = self.tile_holding(smallest_views);
        let views = match tile {
            Some(index) => {
                let whole_tile = self.tiling.tile_rect(index);
                [View::of(whole_tile[X]), View::of(whole_tile[Y])]
            }
            None => smallest_views,
        };

        let mut shift = [0; 2];
        let mut inside = [false; 2];
        for axis in [X, Y] {
            let need = needs[axis];
            let view = views[axis];
            let offset = view.offset(need, self.tiling.size[axis], self.edges[axis]);
            shift[axis] = self.footprint[axis].origin(piece, slice) + offset;

            let starts_inside = need.low + offset >= 0;
            let ends_inside = need.high + offset < view.len() as i64;
            let is_aligned = shift[axis] % self.tiling.align(axis) as i64 == 0;
            inside[axis] = starts_inside && ends_inside && is_aligned;
        }

        Reading {
            tile,
            views,
            shift,
            inside,
        }
    }

    fn view_covering(&self, need: Need, axis: usize) -> View {
        let array_len = self.tiling.size[axis];
        View::covering(need, array_len, self.edges[axis], self.tiling.align(axis))
    }

    /// The column and row of the tile that holds all of `views`, if one does.
    fn tile_holding(&self, views: [View; 2]) -> Option<[usize; 2]> {
        let column = views[X].tile(self.tiling.tile[X])?;
        let row = views[Y].tile(self.tiling.tile[Y])?;
        Some([column, row])
    }
}
