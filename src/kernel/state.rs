//! What a kernel's program needs in GL besides its textures: its uniforms, and the texture filters of
//! its sampled inputs. Portable and raw bodies need the same.

use super::Call;
use super::call::Binding;
use crate::exec::Uniforms;
use crate::geom::Shape;
use crate::gl::{Gl, LinearFilter};
use crate::grid::Grid;
use crate::shader::user::UserBody;

/// `step_index` is a GLSL `int`. It starts again from 0 here, where it would turn negative.
const STEP_INDEX_PERIOD: u64 = 1 << 31;

/// What the sampling code is told of an array without mipmaps: that there is nothing below level 0.
const NO_MIPMAPS: [i64; 2] = [0, 0];

impl Call<'_> {
    /// Sets the uniforms that are the same for every piece of an output whose shape is `whole`.
    pub(super) fn set_uniforms(
        &self,
        uniforms: &Uniforms<'_>,
        bindings: &[Binding<'_>],
        whole: Shape,
    ) {
        let definition = &self.kernel.definition;
        uniforms.ints("step_index", [self.step_index_in_glsl()]);

        // Most stencils use no size, and a small step is quicker for not looking them up.
        if definition.uses_coordinates || definition.is_raw || definition.has_sampler() {
            uniforms.ints("out_size", size_in_glsl(whole));
            self.set_input_sizes(uniforms, bindings);
        }

        for (index, name) in &definition.level_names {
            let levels = match bindings[*index] {
                Binding::Mipmaps(mipmaps) => mipmaps.uniform(),
                Binding::Resident(_) | Binding::Host(_) => NO_MIPMAPS,
            };
            uniforms.ints(name, levels);
        }

        for ((name, _), value) in definition.uniforms.iter().zip(&self.uniforms) {
            // No run gets this far with a uniform that has not been set.
            if let Some(value) = value {
                uniforms.set(name, value.numbers());
            }
        }
    }

    /// Sets each input's `name_size`.
    pub(super) fn set_input_sizes(&self, uniforms: &Uniforms<'_>, bindings: &[Binding<'_>]) {
        for (name, binding) in self.kernel.definition.size_names.iter().zip(bindings) {
            uniforms.ints(name, size_in_glsl(binding.shape()));
        }
    }

    /// The call's own step index, or else the one that a ping-pong has left in the context.
    fn step_index_in_glsl(&self) -> i64 {
        let of_context = self.kernel.context.step_index().get();
        let index = self.step_index.unwrap_or(of_context);
        (index % STEP_INDEX_PERIOD) as i64
    }
}

/// Turns on linear filtering for each input that `body` leaves to the hardware. Dropping the result
/// turns it off again.
pub(super) fn hardware_filters<'g>(
    gl: &'g Gl<'g>,
    body: &UserBody,
    grids: impl Iterator<Item = &'g Grid>,
) -> Vec<LinearFilter<'g>> {
    let mut filters = Vec::new();
    for (grid, input) in grids.zip(&body.inputs) {
        let Some(sampling) = &input.sampling else {
            continue;
        };
        if sampling.uses_hardware(grid.layout()) {
            // Only an input of one texture is left to the hardware, so its first tile is its only one.
            filters.push(LinearFilter::new(gl, grid.tile([0, 0])));
        }
    }
    filters
}

/// A shape as an `ivec2`: the columns, and then the rows.
fn size_in_glsl(shape: Shape) -> [i64; 2] {
    [shape.cols as i64, shape.rows as i64]
}
