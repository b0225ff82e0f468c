//! Finds or makes the one texture through which a step reads an input.
//!
//! If all that the step reads lies in one tile, that tile is the texture. Otherwise it is
//! *gathered*: copied from the tiles that hold it into a staging texture.

use super::copy::COPY;
use super::launch::{Bound, Finish, Launch, Target};
use super::pass::{Input, Shader};
use super::uniforms::Uniforms;
use crate::border::Edge;
use crate::context::Pooled;
use crate::error::Result;
use crate::geom::{Rect, X, Y};
use crate::gl::{Gl, Output, Texture};
use crate::grid::{Grid, texture_key};
use crate::layout::Layout;
use crate::plan::{Reading, View};
use crate::shader::InputSpec;

/// The texture that holds what a step reads.
#[allow(
    clippy::large_enum_variant,
    reason = "a box would cost an allocation for each gather"
)]
enum Holder<'a> {
    Tile(&'a Texture),
    Staged(Pooled<Texture>),
}

/// An input, ready for one step.
pub(super) struct Prepared<'a> {
    holder: Holder<'a>,
    reading: Reading,
    spec: InputSpec,
    fill: f32,
}

impl<'a> Prepared<'a> {
    /// Gathers the input if `reading` says that no one tile will do.
    pub fn new(
        gl: &Gl<'_>,
        input: &Input<'a>,
        reading: Reading,
        split_borders: bool,
    ) -> Result<Self> {
        let holder = match reading.tile {
            Some(index) => Holder::Tile(input.grid.tile(index)),
            None => Holder::Staged(gather(gl, input.grid, reading.views)?),
        };
        let spec = InputSpec {
            edges: edges_to_compile(input, &reading, split_borders),
            ..InputSpec::plain(input.grid.layout())
        };
        Ok(Self {
            holder,
            reading,
            spec,
            fill: input.fill(),
        })
    }

    /// The memory that this input has taken from the pool.
    pub fn staged_bytes(&self) -> u64 {
        match &self.holder {
            Holder::Tile(_) => 0,
            Holder::Staged(texture) => texture.key.bytes(),
        }
    }

    /// The input as a launch takes it.
    pub fn bound(&self) -> Bound<'_> {
        let texture: &Texture = match &self.holder {
            Holder::Tile(texture) => texture,
            Holder::Staged(texture) => texture,
        };
        Bound {
            texture,
            spec: self.spec,
            size: self.reading.views.map(View::len),
            shift: self.reading.shift,
            fill: self.fill,
        }
    }
}

/// The border modes to compile the input's reader for.
///
/// Along an axis where a step reads only inside its view, the border code could be left out. But
/// each variant is one more program to compile, so that is done in just two cases:
///
/// - Each output reads a single position along that axis, as it does down the columns for a filter
///   along the rows. Then the other steps stay inside too, as a rule, and share the variant.
/// - The borders were split off, and this step is the interior: it stays inside along both axes.
fn edges_to_compile(input: &Input<'_>, reading: &Reading, split_borders: bool) -> [Edge; 2] {
    let is_interior = split_borders && reading.inside[X] && reading.inside[Y];
    let mut edges = input.edges();
    for axis in [X, Y] {
        let reach = input.footprint[axis];
        // An input that may be read anywhere may be read outside, too, whatever its footprint says.
        let stays_inside = reading.inside[axis] && reach.follows.is_some();
        let reads_one_position = reach.low == 0 && reach.high == 0 && reach.summed.is_none();
        if stays_inside && (reads_one_position || is_interior) {
            edges[axis] = Edge::Inside;
        }
    }
    edges
}

/// Copies the texels of a view that spans several tiles into one texture, without decoding them.
fn gather(gl: &Gl<'_>, grid: &Grid, views: [View; 2]) -> Result<Pooled<Texture>> {
    let context = &grid.context;
    let layout = grid.layout();
    let key = texture_key(layout, views.map(View::len));
    let staging = context.pool().texture(gl, key)?;

    // In this layout an element is a texel, so the copy's positions and sizes count texels.
    let raw = Layout::raw(staging.key.format);
    let copy = Shader::portable(context, &COPY);
    // The copies do not overlap, so they share a writer and need no barrier between them.
    let output = Output {
        textures: &[&staging],
        writer: gl.new_writer(),
    };

    // Each view has one range or two, and each rectangle that they make may span several tiles.
    for (rows, rows_start_in_view) in views[Y].parts() {
        for (columns, columns_start_in_view) in views[X].parts() {
            for in_one_tile in Rect([columns, rows]).cut_at_multiples(grid.tiling.tile) {
                let (tile, texels) = grid.texels(in_one_tile);
                let inputs = [Bound {
                    shift: texels.corner().map(|at| at as i64),
                    ..Bound::whole(tile, raw, tile.key.texels)
                }];

                let left = columns_start_in_view + (in_one_tile[X].start - columns.start);
                let top = rows_start_in_view + (in_one_tile[Y].start - rows.start);
                let target = Target {
                    output,
                    layout: raw,
                    rect: Rect::at([layout.texels(left), top], texels.size()),
                };

                let launch = Launch::new(&copy, &inputs, Finish::NONE, target);
                launch.run(context, gl, Uniforms::none)?;
            }
        }
    }
    Ok(staging)
}
