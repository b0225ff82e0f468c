//! Runs a kernel's portable body.
//!
//! The work is described as *passes*: a shader, its inputs with their footprints, and some of the
//! outputs. `exec` then cuts each pass into pieces that fit the textures, so nothing here knows of
//! tiles. One pass is the rule. There are more if the outputs cannot all be written at once, and the
//! checking mode puts one of its own first.

use std::rc::Rc;

use super::call::Binding;
use super::mosaic::{self, Mosaics};
use super::state::hardware_filters;
use super::{Call, fault};
use crate::error::{Error, ErrorKind, Result, error};
use crate::exec::{self, Few, Pass};
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::shader::user::UserBody;

/// An input's grid, and the element of it that lies under the corner of the output's.
type Placed<'a> = (&'a Grid, [i64; 2]);

/// The inspector records a fault as one `vec4` for each element.
pub(super) const FAULT_CHANNELS: usize = 4;

/// What all the blocks of a run have in common.
pub(super) struct Run<'a> {
    pub bindings: &'a [Binding<'a>],
    /// None if each input that may be read anywhere is one texture.
    pub mosaics: Option<&'a Mosaics>,
    /// The shape of the whole outputs.
    pub whole: Shape,
}

impl Call<'_> {
    /// Computes `outputs`, which are the part of the whole outputs that begins at `corner`. A stream
    /// calls this for each block; any other run calls it once, for everything.
    pub(super) fn run_block(
        &self,
        run: &Run<'_>,
        inputs: &[Placed<'_>],
        outputs: &[&Grid],
        corner: [usize; 2],
    ) -> Result<()> {
        let definition = &self.kernel.definition;
        let pass_inputs = self.pass_inputs(run, inputs);
        let (body, inspector) = match run.mosaics {
            Some(mosaics) => (&mosaics.body, mosaics.inspector.as_ref()),
            None => (&definition.body, definition.inspector.as_ref()),
        };

        let set_uniforms = |step: &exec::Step, uniforms: &exec::Uniforms<'_>| {
            // The kernel's `p` counts from the corner of the whole, not from that of this piece.
            let x = corner[X] + step.piece[X].start;
            let y = corner[Y] + step.piece[Y].start;
            uniforms.ints("qp_base", [x as i64, y as i64]);
            self.set_uniforms(uniforms, run.bindings, run.whole);
            // A mosaic's reader needs its input's size, even if the kernel never asks for that.
            if run.mosaics.is_some() {
                self.set_input_sizes(uniforms, run.bindings);
            }
        };
        let run_passes = || {
            self.run_passes(
                body,
                inspector,
                &pass_inputs,
                &set_uniforms,
                outputs,
                corner,
            )
        };

        // Without a sampler there is no filter to set, and so no need for the GL gate here.
        if !definition.has_sampler() {
            return run_passes();
        }
        let gl = self.kernel.context.enter()?;
        let grids = pass_inputs.iter().map(|input| input.grid);
        let _filters = hardware_filters(&gl, body, grids);
        run_passes()
    }

    /// Runs the inspector, if there is one, and then the body. Each pass is an equal part of the
    /// progress that is reported.
    fn run_passes(
        &self,
        body: &Rc<UserBody>,
        inspector: Option<&Rc<UserBody>>,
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

        if let Some(inspector) = inspector {
            parts += 1;
            let faults = Grid::floats(context, outputs[0].shape(), FAULT_CHANNELS)?;
            let pass = pass_of(inspector, 0);
            let outcome = context.as_part(part, parts, || pass.run(&faults));
            outcome.map_err(|error| self.blame_window(error, inputs))?;
            fault::ensure_none(inspector, &faults, corner)?;
            part += 1;
        }

        for written in passes {
            let pass = pass_of(body, written.start);
            let results = &outputs[written];
            let outcome = context.as_part(part, parts, || pass.run_many(results));
            outcome.map_err(|error| self.blame_window(error, inputs))?;
            if body.marks_cuts {
                // The outputs of one pass are spoiled together.
                fault::ensure_not_cut(body, results[0], corner)?;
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
        let definition = &self.kernel.definition;
        for (index, (input, declared)) in inputs.iter().zip(&definition.inputs).enumerate() {
            let (Some(radius), Some(halo)) = (declared.radius(), declared.halo()) else {
                continue;
            };
            let tiling = input.grid.tiling;
            for (axis, unit) in [(Y, "rows"), (X, "columns")] {
                // A row is computed and gathered in whole quads, of up to four elements.
                let align = tiling.align(axis);
                let half = halo.next_multiple_of(align);
                let own = if axis == X { 4 } else { 1 };
                let side = half + own + half;
                if tiling.is_tiled(axis) && side > tiling.tile[axis] {
                    return error!(
                        LimitExceeded,
                        "{}: the window of {} has radius {radius}, and so needs {side} {unit} in one \
                         texture, which here holds {}; use a smaller window, or larger textures",
                        self.kernel.name(),
                        definition.body.inputs[index].name,
                        tiling.tile[axis]
                    );
                }
            }
        }
        error
    }

    /// Describes the inputs to the planner, in the order of their texture units.
    fn pass_inputs<'g>(&self, run: &Run<'g>, inputs: &[Placed<'g>]) -> Few<exec::Input<'g>> {
        let mut described = Few::new();
        let mut further_tiles = Vec::new();
        for (index, &(grid, offset)) in inputs.iter().enumerate() {
            let input = &self.kernel.definition.inputs[index];
            let shape = run.bindings[index].shape();
            let plain = match input.footprint(shape, run.whole, offset) {
                Some(footprint) => exec::Input::new(grid, footprint),
                // All of it may be read, so each of its tiles is an input of the pass.
                None => {
                    let folded = run.mosaics.and_then(|mosaics| mosaics.folded(index));
                    let (first, further) = mosaic::tiles(folded.unwrap_or(grid));
                    further_tiles.extend(further);
                    first
                }
            };
            described.push(exec::Input {
                border: Some(input.border),
                ..plain
            });
        }
        described.extend(further_tiles);
        described
    }
}
