//! Runs a body that works on patches.

use std::rc::Rc;

use super::Patch;
use crate::error::Result;
use crate::exec::{self, Few, Pass, Shader};
use crate::geom::{X, Y};
use crate::kernel::input::footprint;
use crate::kernel::state::hardware_filters;
use crate::kernel::task::Task;
use crate::layout::QUAD_ALIGNMENT;
use crate::plan::Reach;
use crate::shader::{Body, Group, Stage};

impl Task<'_> {
    /// Takes `steps` steps in one pass, or in one for each kind of output.
    pub(in crate::kernel) fn run_patches(&self, patch: &Patch, steps: usize) -> Result<()> {
        let definition = self.definition;
        let halo = patch.halo(steps);
        let mut inputs = Few::new();
        for (placed, how) in self.inputs.iter().zip(&definition.inputs) {
            let footprint = match how.radius() {
                Some(_) => footprint(halo, placed.shape, self.whole, placed.offset),
                None => Reach::within(placed.grid.rect()),
            };
            inputs.push(exec::Input {
                border: Some(how.border),
                ..exec::Input::new(placed.grid, footprint)
            });
        }
        let set_uniforms = |step: &exec::Step, uniforms: &exec::Uniforms<'_>| {
            self.set_base(uniforms, step.piece);
            self.set_uniforms(uniforms);
            uniforms.ints("qp_steps", [steps as i64]);
            uniforms.ints("qp_halo", halo.map(|width| width as i64));
        };

        let gl = self.context.enter()?;
        let grids = self.inputs.iter().map(|input| input.grid);
        let _filters = hardware_filters(&gl, &definition.body, grids);

        let core = patch.core(steps);
        let quirks = self.context.caps().quirks;
        let passes = self.programs().passes();
        for (index, written) in passes.iter().enumerate() {
            let outputs = &self.outputs[written.clone()];
            let shader = Shader {
                body: Body::User(Rc::clone(&definition.body)),
                // The body sets its own shape.
                stage: Stage::Compute(Group::PLAIN),
                defines: vec![
                    // Where offsets are the indices of loops, this is what makes them constants.
                    ("QP_UNROLL_ALL", definition.has_loop.into()),
                    ("QP_INLINE_ALL", 1),
                    ("QP_SHUFFLES", patch.shape.shuffles.into()),
                    ("QP_BARRIER_SUFFICES", quirks.barrier_suffices.into()),
                ],
                covers: [outputs[0].layout().quads(core[X]), core[Y]],
                writes_bytes: false,
            };
            let pass = Pass {
                uniforms: &set_uniforms,
                cost: patch.needs.instructions.max(1) * steps as u64,
                first_output: written.start,
                region: Some(self.region),
                grain: QUAD_ALIGNMENT,
                ..Pass::new(shader, &inputs)
            };
            self.context
                .as_part(index, passes.len(), || pass.run_many(outputs))?;
        }
        Ok(())
    }
}
