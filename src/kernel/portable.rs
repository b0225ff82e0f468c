//! Runs a kernel's portable body.
//!
//! The work is described as *passes*: a shader, its inputs with their footprints, and some of the
//! outputs. `exec` then cuts each pass into pieces that fit the textures, so nothing here knows of
//! tiles. One pass is the rule. There are more if the outputs cannot all be written at once, and the
//! checking mode puts one of its own first.

use super::call::Binding;
use super::{Call, fault};
use crate::error::{Error, ErrorKind, Result, ensure, error};
use crate::exec::{self, Few, Pass};
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::plan::Reach;

/// An input's grid, and the element of it that lies under the corner of the output's.
type Placed<'a> = (&'a Grid, [i64; 2]);

/// The inspector records a fault as one `vec4` for each element.
pub(super) const FAULT_CHANNELS: usize = 4;

impl Call<'_> {
    /// Computes `outputs`, which are the part that begins at `corner` of outputs whose shape is
    /// `whole`. A stream calls this for each block; any other run calls it once, for everything.
    pub(super) fn run_block(
        &self,
        bindings: &[Binding<'_>],
        inputs: &[Placed<'_>],
        outputs: &[&Grid],
        corner: [usize; 2],
        whole: Shape,
    ) -> Result<()> {
        let mut pass_inputs = Few::new();
        for (index, &placed) in inputs.iter().enumerate() {
            pass_inputs.push(self.pass_input(index, placed)?);
        }

        let set_uniforms = |step: &exec::Step, uniforms: &exec::Uniforms<'_>| {
            // The kernel's `p` counts from the corner of the whole, not from that of this piece.
            let x = corner[X] + step.piece[X].start;
            let y = corner[Y] + step.piece[Y].start;
            uniforms.ints("qp_base", [x as i64, y as i64]);
            self.set_uniforms(uniforms, bindings, whole);
        };

        // Without a sampler there is no filter to set, and so no need for the GL gate here.
        if !self.kernel.definition.has_sampler() {
            return self.run_passes(&pass_inputs, &set_uniforms, outputs, corner);
        }
        let gl = self.kernel.context.enter()?;
        let grids = pass_inputs.iter().map(|input| input.grid);
        let _filters = self.hardware_filters(&gl, grids);
        self.run_passes(&pass_inputs, &set_uniforms, outputs, corner)
    }

    /// Runs the inspector, if there is one, and then the body. Each pass is an equal part of the
    /// progress that is reported.
    fn run_passes(
        &self,
        inputs: &[exec::Input<'_>],
        set_uniforms: &dyn Fn(&exec::Step, &exec::Uniforms<'_>),
        outputs: &[&Grid],
        corner: [usize; 2],
    ) -> Result<()> {
        let context = &self.kernel.context;
        let definition = &self.kernel.definition;
        let pass_of = |body, first_output| Pass {
            uniforms: set_uniforms,
            cost: definition.cost,
            first_output,
            ..Pass::new(self.kernel.shader(body), inputs)
        };

        let passes = self.kernel.passes();
        let mut parts = passes.len();
        let mut part = 0;

        if let Some(inspector) = &definition.inspector {
            parts += 1;
            let faults = Grid::floats(context, outputs[0].shape(), FAULT_CHANNELS)?;
            let pass = pass_of(inspector, 0);
            let outcome = context.as_part(part, parts, || pass.run(&faults));
            outcome.map_err(|error| self.blame_window(error, inputs))?;
            fault::ensure_none(inspector, &faults, corner)?;
            part += 1;
        }

        for written in passes {
            let pass = pass_of(&definition.body, written.start);
            let results = &outputs[written];
            let outcome = context.as_part(part, parts, || pass.run_many(results));
            outcome.map_err(|error| self.blame_window(error, inputs))?;
            if definition.body.marks_cuts {
                // The outputs of one pass are spoiled together.
                fault::ensure_not_cut(&definition.body, results[0], corner)?;
            }
            part += 1;
        }
        Ok(())
    }

    /// Names the input, if a pass has failed because a window is larger than a texture. The planner
    /// knows no names.
    #[cold]
    fn blame_window(&self, error: Error, inputs: &[exec::Input<'_>]) -> Error {
        if error.kind() != ErrorKind::LimitExceeded {
            return error;
        }
        for (input, declared) in inputs.iter().zip(&self.kernel.definition.body.inputs) {
            let Some(radius) = declared.radius else {
                continue;
            };
            let tiling = input.grid.tiling;
            for (axis, unit) in [(Y, "rows"), (X, "columns")] {
                // A row is computed and gathered in whole quads, of up to four elements.
                let align = tiling.align(axis);
                let half = radius.next_multiple_of(align);
                let own = if axis == X { 4 } else { 1 };
                let side = half + own + half;
                if tiling.is_tiled(axis) && side > tiling.tile[axis] {
                    return error!(
                        LimitExceeded,
                        "{}: the window of {} has radius {radius}, and so needs {side} {unit} in one \
                         texture, which here holds {}; use a smaller window, or larger textures",
                        self.kernel.name(),
                        declared.name,
                        tiling.tile[axis]
                    );
                }
            }
        }
        error
    }

    /// Describes the input at `index` to the planner.
    fn pass_input<'g>(&self, index: usize, placed: Placed<'g>) -> Result<exec::Input<'g>> {
        let (grid, offset) = placed;
        let input = &self.kernel.definition.inputs[index];
        let footprint = match input.radius() {
            Some(radius) => {
                let radius = radius as i64;
                let centre = Reach::moved(offset);
                centre.map(|reach| reach.around(-radius, radius))
            }
            None => {
                self.ensure_one_texture(index, grid)?;
                grid.tiling.size.map(Reach::all)
            }
        };
        Ok(exec::Input {
            grid,
            footprint,
            border: Some(input.border),
        })
    }

    /// A shader is given one texture for each input. If any element may be read, all must be in it.
    fn ensure_one_texture(&self, index: usize, grid: &Grid) -> Result<()> {
        let tiling = grid.tiling;
        ensure!(
            !tiling.is_tiled(X) && !tiling.is_tiled(Y),
            LimitExceeded,
            "{}: {} may be read anywhere, so it must fit in one texture, which here holds {}; \
             it is {}. A window has no such limit",
            self.kernel.name(),
            self.kernel.definition.body.inputs[index].name,
            Shape::from_xy(tiling.tile).in_words(),
            grid.shape().in_words()
        );
        Ok(())
    }
}
