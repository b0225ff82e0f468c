//! A small blur in one compute pass, so that the array crosses memory once.

use crate::border::Border;
use crate::error::Result;
use crate::exam::{self, Answer, Exam};
use crate::exec::{Input, Pass, Shader, Step, Uniforms};
use crate::geom::{X, Y};
use crate::grid::Grid;
use crate::passes::filter::Taps;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};
use crate::tuning;

static FUSED: BuiltIn = BuiltIn {
    name: "blur",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[glsl!("compute/blur_fused.comp")],
    numbers: &[],
    exam,
};

/// Past this, two passes are faster.
const MAX_RADIUS: usize = 16;
/// Radii are compiled for in steps of this, so that a changing sigma needs few programs.
const RADIUS_STEP: usize = 4;
/// About how many workgroups keep a large card busy.
const BUSY: usize = 1000;

/// The whole kernel of one axis, if this pass can apply it to `src`.
pub(super) fn weights(taps: &Taps, axis: usize, src: &Grid) -> Option<Vec<f32>> {
    let radius = taps.reach(axis);
    // A view grows by up to a quad at either end. A tile too small for two such windows can still
    // take a slice of a line filter's.
    let window = 2 * radius + 8;
    let suits = src.context.uses_compute() && !src.context.caps().quirks.few_registers;
    if !suits || radius > MAX_RADIUS || 2 * window > src.tiling.tile[axis] {
        return None;
    }
    // Folding can leave a kernel lopsided.
    let line = taps.line(axis)?;
    let symmetric = line.len() == 2 * radius + 1 && line.iter().eq(line.iter().rev());
    symmetric.then_some(line)
}

/// `weights` holds each axis's whole symmetric kernel.
pub(super) fn run(src: &Grid, dst: &Grid, weights: &[Vec<f32>; 2], border: Border) -> Result<()> {
    let layout = src.layout();
    let size = src.tiling.size;
    let radius = [X, Y].map(|axis| weights[axis].len() / 2);
    let longest = radius[X].max(radius[Y]).max(1);
    let most = longest.next_multiple_of(RADIUS_STEP);
    let wide = layout.lanes == 4 && most > RADIUS_STEP;
    let [threads, rows, quads] = src.context.sizes(if wide {
        &tuning::BLUR_WIDE
    } else {
        &tuning::BLUR_NARROW
    });
    // A row of the strip, with its halo at both ends, has a quad for each invocation.
    let across = (threads - 2 * layout.quads(most)) / quads * quads;
    // A taller strip fetches less of its halo, but leaves fewer workgroups.
    let strips = layout.quads(size[X]).div_ceil(across);
    let down = [96, 32]
        .into_iter()
        .find(|down| strips * size[Y].div_ceil(*down) >= BUSY)
        .unwrap_or(16);

    let shader = Shader::workgroups(&FUSED, threads, [across, down]).define([
        ("MAX_RADIUS", most),
        ("TILE_X", across),
        ("TILE_Y", down),
        ("ROWS", rows),
        ("QUADS", quads),
        ("UNROLL_ALL", 1),
    ]);
    // Each kernel is symmetric, so the shader is given it from the centre outward.
    let set_uniforms = |_: &Step, uniforms: &Uniforms<'_>| {
        uniforms.ints("radius_x", [radius[X] as i64]);
        uniforms.floats("weights_x", 1, &weights[X][radius[X]..]);
        uniforms.ints("radius_y", [radius[Y] as i64]);
        uniforms.floats("weights_y", 1, &weights[Y][radius[Y]..]);
    };
    let inputs = [Input::new(src, Reach::window(radius)).bordered(border)];
    let pass = Pass {
        // Two axes, each with taps on both sides.
        cost: 4 * most as u64,
        uniforms: &set_uniforms,
        ..Pass::new(shader, &inputs)
    };
    pass.run(dst)
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let longest = exam.define("MAX_RADIUS").min(exam.max_reach());
    let src = exam.input(size, longest);
    // Each is one side of a line, so it adds up to about a half.
    let halves = [longest, longest - 1].map(|radius| {
        let weights = exam::weights(radius + 1);
        weights
            .iter()
            .map(|weight| weight / 2.0)
            .collect::<Vec<_>>()
    });
    let radius = [X, Y].map(|axis| halves[axis].len() as i64 - 1);
    exam.ints("radius_x", [radius[X]]);
    exam.ints("radius_y", [radius[Y]]);
    exam.floats("weights_x", 1, &halves[X]);
    exam.floats("weights_y", 1, &halves[Y]);

    Answer::new(size, move |[x, y], lane| {
        let weight =
            |axis: usize, offset: i64| f64::from(halves[axis][offset.unsigned_abs() as usize]);
        let mut sum = 0.0;
        for dy in -radius[Y]..=radius[Y] {
            for dx in -radius[X]..=radius[X] {
                sum += weight(X, dx) * weight(Y, dy) * src.at([x + dx, y + dy], lane);
            }
        }
        sum
    })
}
