//! The blur ladder. Each rung fetches less, or makes fewer trips through memory.

use std::rc::Rc;

use super::rig::{Op, Rig, Shader};
use super::{COMPUTE, FRAGMENT, Job, Ladder, Problem, Rung, noise, relative_error};
use crate::error::Result;
use crate::gl::lab::Plain;
use crate::reference::{Image, gaussian};
use crate::{BlurOptions, Border, Context, ExecutionPath, ops};

const SQUARE: &str = include_str!("../../glsl/ladder/blur/1_square.frag");
const SEPARABLE: &str = include_str!("../../glsl/ladder/blur/2_separable.frag");
const LINEAR: &str = include_str!("../../glsl/ladder/blur/3_linear.frag");
const SHARED_ROW: &str = include_str!("../../glsl/ladder/blur/4_shared_row.comp");
const DOWNSAMPLED: &str = include_str!("../../glsl/ladder/blur/5_downsampled.frag");
const FUSED: &str = include_str!("../../glsl/ladder/blur/6_fused.comp");

const SIGMA: f64 = 3.0;
const RADIUS: usize = 12;

/// A Gaussian blur whose edges repeat outward.
pub const BLUR: Ladder = Ladder {
    name: "blur",
    title: "Blur of n x n RGBA floats, sigma 3, radius 12",
    growth: 2,
    pose,
    rungs: &[
        Rung::new("2-D", FRAGMENT, |gpu, p| one_pass(gpu, p, SQUARE, None)),
        Rung::new("separable", FRAGMENT, |gpu, p| {
            two_passes(Rig::new(gpu)?, p, SEPARABLE, None)
        }),
        Rung::new("linear-filter taps", FRAGMENT, |gpu, p| {
            two_passes(Rig::filtered(gpu)?, p, LINEAR, None)
        })
        .within(2e-3),
        Rung::new("64 sharing a row", COMPUTE, |gpu, p| {
            two_passes(Rig::new(gpu)?, p, SHARED_ROW, Some((64, [p.n / 64, p.n])))
        }),
        Rung::new("downsampled", FRAGMENT, downsampled).within(5e-2),
        Rung::new("fused", COMPUTE, |gpu, p| {
            one_pass(gpu, p, FUSED, Some((128, [p.n / 8, p.n / 64])))
        }),
        Rung::new("quadpass, fragment", FRAGMENT, |gpu, p| {
            own(gpu, p, ExecutionPath::Fragment)
        }),
        Rung::new("quadpass, compute", COMPUTE, |gpu, p| {
            own(gpu, p, ExecutionPath::Compute)
        }),
    ],
};

/// The weights from the centre outward.
fn weights(sigma: f64, radius: usize) -> Vec<f32> {
    let whole = gaussian(sigma, radius);
    whole[radius..].iter().map(|&w| w as f32).collect()
}

/// A noisy chessboard. Noise alone would blur to a grey that nearly any method gets right.
fn pose(n: usize) -> Problem {
    // No square starts in the last texels, where shrinking would change the value that is repeated.
    let square = |at: usize, side: usize| at.min(n - 8) / side;
    let dark = |i: usize| (square(i / 4 % n, 21) + square(i / 4 / n, 27) + i).is_multiple_of(2);
    let image: Vec<f32> = (0..n * n * 4)
        .zip(noise(4))
        .map(|(i, grain)| 0.1 * grain + if dark(i) { 0.0 } else { 0.9 })
        .collect();

    let weights = gaussian(SIGMA, RADIUS);
    let doubles = Image::from_floats((n, n), 4, &image);
    let expected = doubles.separable(&weights, &weights, Border::Clamp).values;
    Problem {
        n,
        inputs: vec![image],
        error_of: Box::new(move |got| relative_error(got.iter().map(|&v| f64::from(v)), &expected)),
    }
}

type Dispatch = Option<(usize, [usize; 2])>;

/// Adds a pass from `src` to a new image with a side of `n`, and returns that.
fn stage(
    rig: &mut Rig,
    shader: Shader<'_>,
    src: &Rc<Plain>,
    n: usize,
    down: bool,
) -> Result<Rc<Plain>> {
    let dst = rig.blank([n, n], 4)?;
    let radius = shader.weights.len().saturating_sub(1);
    let defines = &[("N", n), ("RADIUS", radius), ("DOWN", down.into())];
    rig.pass(
        Shader { defines, ..shader },
        &[("src", src)],
        std::slice::from_ref(&dst),
    )?;
    Ok(dst)
}

fn one_pass(
    gpu: &Context,
    problem: &Problem,
    text: &str,
    dispatch: Dispatch,
) -> Result<Box<dyn Job>> {
    let (mut rig, n, weights) = (Rig::new(gpu)?, problem.n, &weights(SIGMA, RADIUS));
    let image = rig.texture([n, n], 4, &problem.inputs[0])?;
    stage(
        &mut rig,
        Shader {
            text,
            weights,
            dispatch,
            defines: &[],
        },
        &image,
        n,
        false,
    )?;
    Ok(Box::new(rig))
}

fn two_passes(
    mut rig: Rig,
    problem: &Problem,
    text: &str,
    dispatch: Dispatch,
) -> Result<Box<dyn Job>> {
    let (n, weights) = (problem.n, &weights(SIGMA, RADIUS));
    let shader = Shader {
        text,
        weights,
        dispatch,
        defines: &[],
    };
    let image = rig.texture([n, n], 4, &problem.inputs[0])?;
    let across = stage(&mut rig, shader, &image, n, false)?;
    stage(&mut rig, shader, &across, n, true)?;
    Ok(Box::new(rig))
}

fn downsampled(gpu: &Context, problem: &Problem) -> Result<Box<dyn Job>> {
    let (mut rig, n) = (Rig::filtered(gpu)?, problem.n);
    // Variances add, and resampling blurs too: by 1/4 on the way down and 3/4 on the way up.
    let weights = &weights((SIGMA * SIGMA - 1.0).sqrt() / 2.0, RADIUS / 2);
    let resample = Shader {
        text: DOWNSAMPLED,
        ..Shader::default()
    };
    let blur = Shader {
        text: SEPARABLE,
        weights,
        ..Shader::default()
    };
    let image = rig.texture([n, n], 4, &problem.inputs[0])?;
    let small = stage(&mut rig, resample, &image, n / 2, false)?;
    let across = stage(&mut rig, blur, &small, n / 2, false)?;
    let soft = stage(&mut rig, blur, &across, n / 2, true)?;
    stage(&mut rig, resample, &soft, n, false)?;
    Ok(Box::new(rig))
}

fn own(gpu: &Context, problem: &Problem, path: ExecutionPath) -> Result<Box<dyn Job>> {
    let shape = (problem.n, problem.n);
    let image = gpu.upload::<[f32; 4]>(shape, bytemuck::cast_slice(&problem.inputs[0]))?;
    let options = BlurOptions::sigma(SIGMA).radius(RADIUS as f64);
    let op = move |soft: &mut _| ops::blur_into(&image, soft, &options);
    Ok(Box::new(Op {
        path,
        result: gpu.zeros(shape)?,
        op,
    }))
}
