//! Runs a kernel's portable body.
//!
//! The work is described as *passes*: a shader, its inputs with their footprints, and some of the
//! outputs. `exec` then cuts each pass into pieces that fit the textures, so nothing here knows of
//! tiles. One pass is the rule. There are more if the outputs cannot all be written at once, and the
//! checking mode puts one of its own first.

use std::rc::Rc;

use super::fault;
use super::mosaic::{self, Mosaics};
use super::state::hardware_filters;
use super::task::Task;
use crate::error::{Error, ErrorKind, Result, error};
use crate::exec::{self, Few, Pass};
use crate::geom::{X, Y};
use crate::grid::Grid;
use crate::layout::QUAD_ALIGNMENT;
use crate::shader::user::UserBody;

/// The inspector records a fault as one `vec4` for each element.
pub(super) const FAULT_CHANNELS: usize = 4;

impl Task<'_> {
    /// `mosaics` is none if each input that may be read anywhere is one texture.
    pub(super) fn run_portable(&self, mosaics: Option<&Mosaics>) -> Result<()> {
        let definition = self.definition;
        let inputs = self.pass_inputs(mosaics);
        let (body, inspector) = match mosaics {
            Some(mosaics) => (&mosaics.body, mosaics.inspector.as_ref()),
            None => (&definition.body, definition.inspector.as_ref()),
        };

        let set_uniforms = |step: &exec::Step, uniforms: &exec::Uniforms<'_>| {
            self.set_base(uniforms, step.piece);
            self.set_uniforms(uniforms);
            // A mosaic's reader needs its input's size, even if the kernel never asks for that.
            if mosaics.is_some() {
                self.set_input_sizes(uniforms);
            }
        };
        let run_passes = || self.run_passes(body, inspector, &inputs, &set_uniforms);

        // Without a sampler there is no filter to set, and so no need for the GL gate here.
        if !definition.has_sampler() {
            return run_passes();
        }
        let gl = self.context.enter()?;
        let grids = inputs.iter().map(|input| input.grid);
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
    ) -> Result<()> {
        let Self {
            context,
            definition,
            outputs,
            region,
            corner,
            ..
        } = *self;
        let programs = self.programs();
        let pass_of = |body, first_output| Pass {
            uniforms: set_uniforms,
            cost: definition.cost,
            first_output,
            region: Some(region),
            ..Pass::new(programs.shader_for(body, region.area()), inputs)
        };

        let passes = programs.passes();
        let mut parts = passes.len();
        let mut part = 0;

        if let Some(inspector) = inspector {
            parts += 1;
            let faults = Grid::floats(context, outputs[0].shape(), FAULT_CHANNELS)?;
            let pass = pass_of(inspector, 0);
            let outcome = context.as_part(part, parts, || pass.run(&faults));
            outcome.map_err(|error| self.blame_window(error, inputs))?;
            fault::ensure_none(inspector, &faults, region, corner)?;
            part += 1;
        }

        for written in passes {
            let pass = pass_of(body, written.start);
            let results = &outputs[written];
            let outcome = context.as_part(part, parts, || pass.run_many(results));
            outcome.map_err(|error| self.blame_window(error, inputs))?;
            if body.marks_cuts {
                // The outputs of one pass are spoiled together.
                fault::ensure_not_cut(body, results[0], region, corner)?;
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
        let definition = self.definition;
        for (index, (input, declared)) in inputs.iter().zip(&definition.inputs).enumerate() {
            let (Some(radius), Some(halo)) = (declared.radius(), declared.halo()) else {
                continue;
            };
            let tiling = input.grid.tiling;
            for (axis, unit) in [(Y, "rows"), (X, "columns")] {
                // A row is computed and gathered in whole quads, of up to four elements.
                let align = tiling.align(axis);
                let half = halo.next_multiple_of(align);
                let own = QUAD_ALIGNMENT[axis];
                let side = half + own + half;
                if tiling.is_tiled(axis) && side > tiling.tile[axis] {
                    return error!(
                        LimitExceeded,
                        "{}: the window of {} has radius {radius}, and so needs {side} {unit} in one \
                         texture, which here holds {}; use a smaller window, or larger textures",
                        definition.name,
                        definition.body.inputs[index].name,
                        tiling.tile[axis]
                    );
                }
            }
        }
        error
    }

    /// Describes the inputs to the planner, in the order of their texture units.
    fn pass_inputs<'g>(&'g self, mosaics: Option<&'g Mosaics>) -> Few<exec::Input<'g>> {
        let mut described = Few::new();
        let mut further_tiles = Vec::new();
        for (index, placed) in self.inputs.iter().enumerate() {
            let input = &self.definition.inputs[index];
            let grid = placed.grid;
            let plain = match input.footprint(placed.shape, self.whole, placed.offset) {
                Some(footprint) => exec::Input::new(grid, footprint),
                // All of it may be read, so each of its tiles is an input of the pass.
                None => {
                    let folded = mosaics.and_then(|mosaics| mosaics.folded(index));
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
