//! Runs a kernel's raw body.
//!
//! A raw body may read and store anywhere, so its work cannot be cut into pieces. It is one dispatch,
//! and each of its arrays must fit in one texture.
//!
//! Up to four elements of an array share a texel, but a shader can store only a whole texel: two
//! invocations that stored neighbouring elements would erase each other's. So `store` writes a scratch
//! texture in the *wide* layout, which has a texel for each element, and a copy then packs that into
//! the output.

use super::Raw;
use crate::border::Border;
use crate::error::{Result, ensure};
use crate::exec::{Bound, Few, Finish, Launch, Target};
use crate::geom::{Rect, Shape, X, Y};
use crate::gl::{Gl, Output};
use crate::grid::Grid;
use crate::kernel::fault;
use crate::kernel::portable::FAULT_CHANNELS;
use crate::kernel::state::hardware_filters;
use crate::kernel::task::{Placed, Task};
use crate::layout::Layout;
use crate::limits::MAX_WORKGROUPS;

/// An output is held to the limit for the most channels, so that there is one limit for all.
const MOST_CHANNELS: usize = 4;

/// An array that is too large for one texture.
struct Oversized<'a> {
    /// What a message calls it.
    name: &'a str,
    shape: Shape,
    /// The largest shape that would have fitted.
    limit: Shape,
}

impl Task<'_> {
    /// The raw body, if it is what should compute the output. Otherwise the fallback should.
    pub(in crate::kernel) fn choose_raw(&self) -> Result<Option<&Raw>> {
        let Some(raw) = self.programs().preferred_raw() else {
            return Ok(None);
        };
        let Some(Oversized { name, shape, limit }) = self.find_oversized(raw) else {
            return Ok(Some(raw));
        };
        let has_fallback = self.definition.is_portable();
        ensure!(
            has_fallback,
            LimitExceeded,
            "{} is a raw compute kernel, so {name} must fit in one texture, which here holds \
             {limit}; it is {shape}. A fallback can use several",
            self.definition.name
        );
        Ok(None)
    }

    /// The first of the arrays that does not fit in one texture.
    fn find_oversized<'r>(&self, raw: &'r Raw) -> Option<Oversized<'r>> {
        let context = self.context;
        let side = context.caps().limits.texture_size;
        let oversized = |name, shape: Shape, layout: Layout| {
            let limit = Shape::new(side, layout.columns(side));
            let fits = shape.rows <= limit.rows && shape.cols <= limit.cols;
            (!fits).then_some(Oversized { name, shape, limit })
        };

        for (input, Placed { grid, .. }) in raw.body.inputs.iter().zip(&self.inputs) {
            if let Some(found) = oversized(&input.name, grid.shape(), grid.layout()) {
                return Some(found);
            }
        }
        let widest = Layout::wide(context.floats(), MOST_CHANNELS);
        oversized("the output", self.whole, widest)
    }

    /// Runs the raw body, with the workgroups that the call has asked for, if it has.
    pub(in crate::kernel) fn run_raw(&self, raw: &Raw, asked: Option<[usize; 3]>) -> Result<()> {
        let context = self.context;
        // A raw kernel has only one output.
        let output = self.outputs[0];
        let gl = context.enter()?;
        let grids = self.inputs.iter().map(|input| input.grid);
        let _filters = hardware_filters(&gl, &raw.body, grids);
        let groups = self.workgroup_counts(raw, asked)?;

        // An output of three or four channels is wide already, and is stored to directly.
        let wide = Layout::wide(context.floats(), output.channels());
        let scratch = if output.layout() == wide {
            None
        } else {
            Some(Grid::new(context, output.shape(), wide)?)
        };
        // All invocations share one record of a fault.
        let faults = if raw.reports {
            Some(Grid::floats(context, Shape::new(1, 1), FAULT_CHANNELS)?)
        } else {
            None
        };

        let mut images = Few::new();
        images.push(scratch.as_ref().unwrap_or(output));
        images.extend(faults.as_ref());
        // An element that is never stored is zero, and a record of zeros means no fault.
        for image in &images {
            image.fill([0.0; 4])?;
        }

        self.dispatch(&gl, raw, &images, groups)?;

        if let Some(faults) = &faults {
            fault::ensure_none(&raw.body, faults, faults.rect(), [0, 0])?;
        }
        if let Some(scratch) = &scratch {
            output.copy_from(output.rect(), scratch, [0, 0])?;
        }
        Ok(())
    }

    /// The workgroups to run along x, y and z: those that the call asks for, or else enough to give
    /// each element of the output an invocation.
    fn workgroup_counts(&self, raw: &Raw, asked: Option<[usize; 3]>) -> Result<[usize; 3]> {
        let across = self.whole.cols.div_ceil(raw.workgroup[X]);
        let down = self.whole.rows.div_ceil(raw.workgroup[Y]);
        let [x, y, z] = asked.unwrap_or([across, down, 1]);
        ensure!(
            x.max(y).max(z) <= MAX_WORKGROUPS,
            LimitExceeded,
            "{} would run {x} by {y} by {z} workgroups; the limit is {MAX_WORKGROUPS} along each axis",
            self.definition.name
        );
        Ok([x, y, z])
    }

    /// Launches the workgroups. They store to the first of `images`, and record a fault in the second.
    fn dispatch(&self, gl: &Gl<'_>, raw: &Raw, images: &[&Grid], groups: [usize; 3]) -> Result<()> {
        // Every array fits in one texture, so its first tile is its only one.
        let mut bound = Few::new();
        for (Placed { grid, .. }, input) in self.inputs.iter().zip(&self.definition.inputs) {
            bound.push(Bound {
                spec: input.bordered_reader(grid.layout()),
                fill: Border::fill_of(input.border),
                ..Bound::whole(grid.tile([0, 0]), grid.layout(), grid.tiling.size)
            });
        }
        let textures: Few<_> = images.iter().map(|grid| grid.tile([0, 0])).collect();

        let stored = images[0];
        let [across, down, deep] = groups;
        let target = Target {
            output: Output {
                textures: &textures,
                writer: gl.new_writer(),
            },
            layout: stored.layout(),
            // `Raw::shader` explains why this rectangle counts workgroups.
            rect: Rect::whole([across, down]),
        };
        let shader = raw.shader();
        let launch = Launch {
            outputs: raw.images(),
            parts: deep,
            ..Launch::new(&shader, &bound, Finish::NONE, target)
        };
        launch.run(self.context, gl, |uniforms| self.set_uniforms(uniforms))?;
        gl.check("running a compute kernel")
    }
}
