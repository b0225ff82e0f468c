//! Runs a call: arrays become textures, the steps are drawn, and the last becomes an array.

use super::text::TEXTURE_MATRICES;
use super::textures::Textures;
use super::values::{self, Values};
use super::{Shader, ShaderCall};
use crate::array::DynArray;
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::geom::Shape;
use crate::gl::shading::Drawing;
use crate::gl::{Gl, Numbers, Texture};
use crate::host::ensure_channels;
use crate::shader::Stage;

/// Steps are sent to the GPU, and progress is reported, after about this many fragments. A shader's
/// cost is unknown, so this is one step of a video frame.
const FRAGMENTS_PER_FLUSH: u64 = 1 << 21;

/// The cost of a draw, however small, as so many fragments.
const FRAGMENTS_PER_DRAW: u64 = 1 << 12;

pub(super) fn run(call: &ShaderCall<'_>) -> Result<DynArray> {
    let shader = call.shader;
    values::check_names(call)?;
    ensure_channels(call.channels)?;
    let shape = output_shape(call)?;
    let values = Values::new(call, shape.xy())?;
    let gl = shader.context.enter()?;
    let mut textures = Textures::new(call, &gl);

    let mut inputs = Vec::new();
    for sampler in &shader.interface.samplers {
        inputs.push(textures.input(sampler)?);
    }
    // The sampler that each step's result goes back to, unless the shader never reads it.
    let first_bound = call.arrays.names().next().filter(|_| call.steps.is_some());
    let fed_back = shader.inputs().position(|name| Some(name) == first_bound);
    let state = fed_back.map(|unit| &shader.interface.samplers[unit]);

    let steps = call.steps.unwrap_or(1);
    let mut target = textures.target(shape, state)?;
    let mut unsent = 0;
    for done in 0..steps {
        if let Some(unit) = fed_back.filter(|_| done > 0) {
            // This is the ping-pong: what was drawn is read, and what was read is drawn over.
            std::mem::swap(&mut inputs[unit], &mut target);
            if target.key != inputs[unit].key {
                // The first state is of another format than the results.
                target = textures.target(shape, state)?;
            }
        }
        gl.use_program(&shader.program);
        set_own_uniforms(&gl, shader, shape);
        let blocks = values.set(&gl, done)?;
        draw(&gl, shader, &inputs, &blocks, &target)?;

        unsent += shape.area().max(FRAGMENTS_PER_DRAW);
        if unsent >= FRAGMENTS_PER_FLUSH && done + 1 < steps {
            unsent = 0;
            send(&shader.context, &gl, (done + 1) as f64 / steps as f64)?;
        }
    }
    let result = textures.result(target)?;
    shader.context.report(&gl, 1.0)?;
    Ok(result)
}

fn output_shape(call: &ShaderCall<'_>) -> Result<Shape> {
    let name = &call.shader.name;
    let first = call.arrays.0.first();
    let shape = (call.shape.or(first.map(|(_, array)| array.shape()))).ok_or_else(|| {
        error!(
            InvalidArgument,
            "{name} has been given no input, so its output needs a size"
        )
    })?;
    let Some(steps) = call.steps else {
        return shape.validate();
    };
    ensure!(steps > 0, InvalidArgument, "{name} cannot take 0 steps");
    let (state, array) = first.ok_or_else(|| {
        error!(
            InvalidArgument,
            "{name} has no input for its steps to feed their result back to"
        )
    })?;
    ensure!(
        array.shape() == shape,
        InvalidArgument,
        "{name}: each step's result takes the place of {state}, which is {}, but the output is {shape}",
        array.shape()
    );
    Ok(shape)
}

/// Sets the samplers' units, and the uniforms of our part of the vertex shader.
fn set_own_uniforms(gl: &Gl<'_>, shader: &Shader, shape: Shape) {
    let interface = &shader.interface;
    for (unit, sampler) in (0..).zip(&interface.samplers) {
        gl.set_uniform(&sampler.location, Numbers::Ints(1, &[unit]));
    }
    // A rectangle texture's coordinates count texels.
    let extent = match interface.samplers.iter().any(|one| one.is_rectangle) {
        true => shape.xy().map(|side| side as f32),
        false => [1.0; 2],
    };
    gl.set_uniform(&interface.extent, Numbers::Floats(2, &extent));
    if let Some(matrices) = &interface.texture_matrix {
        // Every fifth number of a 4 by 4 matrix is on its diagonal.
        let identity: [f32; 16] = std::array::from_fn(|at| f32::from(at % 5 == 0));
        let identities = [identity; TEXTURE_MATRICES];
        gl.set_uniform(
            &matrices.location,
            Numbers::Matrices(4, identities.as_flattened()),
        );
    }
}

fn draw(
    gl: &Gl<'_>,
    shader: &Shader,
    inputs: &[Texture],
    blocks: &[Vec<u8>],
    target: &Texture,
) -> Result<()> {
    let inputs: Vec<_> = inputs.iter().collect();
    let drawing = Drawing {
        inputs: &inputs,
        blocks,
        target,
        channels: shader.interface.channels,
    };
    shader.context.count_launch(Stage::Fragment);
    gl.draw_quad(&shader.quad, &drawing)
}

/// Sends the steps so far on their way, and tells a progress callback once they are done.
fn send(context: &Context, gl: &Gl<'_>, fraction: f64) -> Result<()> {
    gl.flush();
    if context.is_watched() {
        gl.finish()?;
    }
    context.report(gl, fraction)
}
