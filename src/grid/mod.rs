//! An array's storage: a grid of textures in one layout. One tile is the common case.

mod outline;
mod rows;
mod transfer;

use std::fmt;

pub(crate) use outline::Outline;
pub(crate) use transfer::Download;

use crate::context::{Context, Label, Pooled};
use crate::error::Result;
use crate::geom::{Rect, Shape, X, Y};
use crate::gl::{Texture, TextureKey};
use crate::layout::Layout;
use crate::plan::Tiling;

pub(crate) struct Grid {
    pub context: Context,
    pub tiling: Tiling,
    /// Row of tiles by row of tiles.
    tiles: Vec<Pooled<Texture>>,
}

/// The texture that holds exactly `size` elements.
pub(crate) fn texture_key(layout: Layout, size: [usize; 2]) -> TextureKey {
    TextureKey {
        format: layout.encoding.format(),
        texels: [layout.texels(size[X]), size[Y]],
        layers: 1,
    }
}

impl Grid {
    /// A grid with undefined contents.
    pub fn new(context: &Context, shape: Shape, layout: Layout) -> Result<Self> {
        let tiling = Tiling::new(
            shape.validate()?.xy(),
            layout,
            context.caps().limits.texture_size,
        );
        context
            .pool()
            .ensure_room(shape.area() * layout.element_bytes() as u64)?;
        let gl = context.enter()?;
        let tiles = Rect::whole(tiling.size)
            .cut_at_multiples(tiling.tile)
            .map(|tile| {
                context
                    .pool()
                    .texture(&gl, texture_key(layout, tile.size()))
            })
            .collect::<Result<_>>()?;
        Ok(Self {
            context: context.clone(),
            tiling,
            tiles,
        })
    }

    /// A grid in the layout of computed arrays.
    pub fn floats(context: &Context, shape: Shape, channels: usize) -> Result<Self> {
        Self::new(context, shape, Layout::packed(context.floats(), channels))
    }

    /// A grid of floats with this one's context and channels.
    pub fn floats_like(&self, shape: Shape) -> Result<Self> {
        Self::floats(&self.context, shape, self.channels())
    }

    /// A grid of floats that is never written again, and whose contents `label` stands for. If the
    /// pool still has the one that was made last time, `make` is not called.
    pub fn remembered(
        label: Label,
        outline: Outline<'_>,
        make: impl FnOnce() -> Result<Self>,
    ) -> Result<Self> {
        let context = outline.context;
        let tiling = outline.tiling();
        let tiles = (0..tiling.tile_count()).map(|index| context.pool().recall(label, index));
        if let Some(tiles) = tiles.collect() {
            return Ok(Self {
                context: context.clone(),
                tiling,
                tiles,
            });
        }
        let mut grid = make()?;
        for (index, tile) in grid.tiles.iter_mut().enumerate() {
            tile.remember_as(label, index);
        }
        Ok(grid)
    }

    /// Whether the layout is that of computed arrays.
    pub fn holds_floats(&self) -> bool {
        self.layout() == Layout::packed(self.context.floats(), self.channels())
    }

    pub fn shape(&self) -> Shape {
        Shape::from_xy(self.tiling.size)
    }

    pub fn rect(&self) -> Rect {
        Rect::whole(self.tiling.size)
    }

    pub fn layout(&self) -> Layout {
        self.tiling.layout
    }

    pub fn channels(&self) -> usize {
        self.tiling.layout.channels
    }

    pub fn tile(&self, index: [usize; 2]) -> &Texture {
        &self.tiles[index[Y] * self.tiling.size[X].div_ceil(self.tiling.tile[X]) + index[X]]
    }

    /// The tile that holds an element, and the element's place in it.
    pub fn locate(&self, element: [usize; 2]) -> (&Texture, [usize; 2]) {
        let tile = self.tiling.tile;
        (
            self.tile([X, Y].map(|a| element[a] / tile[a])),
            [X, Y].map(|a| element[a] % tile[a]),
        )
    }

    /// The tile that holds a rectangle, and the texels of the quads that the rectangle touches.
    pub fn texels(&self, rect: Rect) -> (&Texture, Rect) {
        let (texture, [x, y]) = self.locate(rect.corner());
        let layout = self.layout();
        let start = layout.texels(x - x % layout.per_quad());
        let width = layout.texels(x + rect[X].len()) - start;
        (texture, Rect::at([start, y], [width, rect[Y].len()]))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.shape(), self.channels())
    }
}

#[cfg(all(test, feature = "headless"))]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_remembered_grid_is_made_again_only_once_it_is_freed() {
        let gpu = Context::builder().max_texture_size(64).build().unwrap();
        let outline = Outline::floats(&gpu, [100, 1], 4);
        let made = Cell::new(0);
        let get = |number| {
            let make = || {
                made.set(made.get() + 1);
                outline.allocate()
            };
            Grid::remembered(("test", [number; 5]), outline, make).unwrap();
            made.get()
        };
        assert_eq!([get(1), get(1), get(2), get(1)], [1, 1, 2, 2]);
        // An array of 100 tiles is more than the pool keeps.
        drop(Outline::floats(&gpu, [6400, 1], 4).allocate().unwrap());
        assert_eq!(get(1), 2);
        gpu.trim().unwrap();
        assert_eq!(get(1), 3);
    }
}
