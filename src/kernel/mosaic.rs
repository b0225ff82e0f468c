//! Lets a kernel read anywhere in an input that is larger than a texture.
//!
//! The planner cannot cut such an input, since any element of it may be wanted. So the shader is given
//! all its tiles, each on a texture unit of its own, and picks one at every read. The input is then a
//! *mosaic*.
//!
//! Units are few, and a thin array wastes its tiles. Where a texture holds 2,048 by 2,048 numbers, a
//! vector of 100,000 lies in 49 tiles of one row each. So it is first *folded*: its elements are copied,
//! in row order, into rows as long as a texture's. That makes 49 rows of one texture.

use std::iter;
use std::rc::Rc;

use super::definition::Definition;
use crate::context::Context;
use crate::error::{Error, Result, error};
use crate::exec;
use crate::geom::{Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::passes::reshape::pour;
use crate::plan::{Reach, Tiling};
use crate::shader::user::{Mosaic, UserBody};

/// Up to this many tiles are read where they lie, if the units allow. That saves a copy in every run.
/// But each tile is one more fetch in the code of every read, which a small GPU has no room for.
const MOST_TILES_IN_PLACE: usize = 4;

/// What a run needs if any of its inputs is a mosaic.
pub(super) struct Mosaics {
    /// For each input, its folded copy if it has one.
    copies: Vec<Option<Grid>>,
    /// The kernel's body and its inspector, with readers for the mosaics.
    pub body: Rc<UserBody>,
    pub inspector: Option<Rc<UserBody>>,
}

/// An input that is to be a mosaic.
struct Large<'a> {
    /// Its place among the inputs.
    index: usize,
    grid: &'a Grid,
    /// What a folded copy would be like.
    folded: Outline<'a>,
    is_folded: bool,
}

impl<'a> Large<'a> {
    fn new(index: usize, grid: &'a Grid) -> Self {
        let width = 1 << grid.tiling.tile[X].ilog2();
        let height = grid.shape().area().div_ceil(width as u64) as usize;
        let folded = Outline {
            size: [width, height],
            ..grid.outline()
        };
        Self {
            index,
            grid,
            folded,
            is_folded: false,
        }
    }

    /// How the array that the shader reads is tiled.
    fn tiling(&self) -> Tiling {
        if self.is_folded {
            self.folded.tiling()
        } else {
            self.grid.tiling
        }
    }

    fn units(&self) -> usize {
        self.tiling().tile_count()
    }

    fn fold_if_that_saves_units(&mut self) {
        self.is_folded = self.folded.tiling().tile_count() < self.grid.tiling.tile_count();
    }

    fn mosaic(&self, second_unit: usize) -> Mosaic {
        let tiling = self.tiling();
        Mosaic {
            folded_width: self.is_folded.then_some(tiling.size[X]),
            tiles: tiling.tiles(),
            tile: tiling.tile,
            second_unit,
        }
    }

    /// Makes the folded copy. It keeps the layout, so 8-bit data stays that small.
    fn fold(&self) -> Result<Grid> {
        let copy = self.folded.allocate()?;
        // The progress that is reported is the kernel's own.
        copy.context.at_part(0, 1, || pour(self.grid, &copy))?;
        Ok(copy)
    }
}

impl Mosaics {
    /// The folded copy of input number `index`, which is read in its place.
    pub fn folded(&self, index: usize) -> Option<&Grid> {
        self.copies[index].as_ref()
    }

    /// Makes a mosaic of each input that may be read anywhere and has several tiles. `grids` has each
    /// input's grid, if all of it is on the GPU. The result is `None` if no input needs one.
    pub fn new<'g>(
        context: &Context,
        definition: &Definition,
        grids: impl Iterator<Item = Option<&'g Grid>>,
    ) -> Result<Option<Self>> {
        let mut large = Vec::new();
        for (index, (grid, input)) in grids.zip(&definition.inputs).enumerate() {
            if let (Some(grid), None) = (grid, input.radius())
                && grid.tiling.tile_count() > 1
            {
                large.push(Large::new(index, grid));
            }
        }
        if large.is_empty() {
            return Ok(None);
        }
        let available = context.caps().limits.texture_units;
        Units {
            definition,
            available,
        }
        .choose_folds(&mut large)?;

        let input_count = definition.inputs.len();
        let mut copies: Vec<_> = iter::repeat_with(|| None).take(input_count).collect();
        let mut mosaics = vec![None; input_count];
        // Each input has the unit of its own number, so the further tiles come after those.
        let mut next_unit = input_count;
        for input in &large {
            mosaics[input.index] = Some(input.mosaic(next_unit));
            next_unit += input.units() - 1;
            if input.is_folded {
                copies[input.index] = Some(input.fold()?);
            }
        }

        let reading_them = |body: &Rc<UserBody>| Rc::new(body.with_mosaics(&mosaics));
        Ok(Some(Self {
            copies,
            body: reading_them(&definition.body),
            inspector: definition.inspector.as_ref().map(reading_them),
        }))
    }
}

/// The texture units for one body.
struct Units<'a> {
    definition: &'a Definition,
    available: usize,
}

impl Units<'_> {
    /// Decides which inputs to fold, and fails if the units are too few even so.
    fn choose_folds(&self, large: &mut [Large<'_>]) -> Result<()> {
        for input in large.iter_mut() {
            if input.units() > MOST_TILES_IN_PLACE {
                input.fold_if_that_saves_units();
            }
        }
        let units = self.available;
        if self.units_needed(large) > units {
            large.iter_mut().for_each(Large::fold_if_that_saves_units);
        }
        if self.units_needed(large) > units {
            return Err(self.too_few_units(large));
        }
        Ok(())
    }

    fn units_needed(&self, large: &[Large<'_>]) -> usize {
        let further: usize = large.iter().map(|input| input.units() - 1).sum();
        self.definition.inputs.len() + further
    }

    /// The error blames the input that takes the most.
    #[cold]
    fn too_few_units(&self, large: &[Large<'_>]) -> Error {
        let largest = large.iter().max_by_key(|input| input.units());
        let largest = largest.expect("only a large input can need a further unit");
        let units = self.available;
        let of_others = self.units_needed(large) - largest.units();
        let free = units.saturating_sub(of_others);
        let texture = Shape::new(largest.folded.tiling().tile[Y], largest.folded.size[X]);
        error!(
            LimitExceeded,
            "{}: {} may be read anywhere, so all of it must be bound at once. It has {} elements, but \
             the limit is {}: {free} of the {units} texture units are free for it, and each holds {}. \
             A window, or a sampler with a radius, has no such limit",
            self.definition.name,
            self.definition.body.inputs[largest.index].name,
            largest.grid.shape().area(),
            free as u64 * texture.area(),
            texture.area()
        )
    }
}

/// Each tile of `grid` as an input of a pass: the first, and then the others row by row.
pub(super) fn tiles(grid: &Grid) -> (exec::Input<'_>, impl Iterator<Item = exec::Input<'_>>) {
    let [across, down] = grid.tiling.tiles();
    let tile = move |number: usize| {
        let rect = grid.tiling.tile_rect([number % across, number / across]);
        exec::Input::new(grid, Reach::within(rect))
    };
    (tile(0), (1..across * down).map(tile))
}
