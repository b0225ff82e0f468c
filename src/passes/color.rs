//! The changes of colour that go around a filter.

use crate::error::{Result, ensure};
use crate::exam::{Answer, Exam};
use crate::exec::{Input, Pass, Shader};
use crate::geom::Rect;
use crate::grid::Grid;
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};

static COLOR: BuiltIn = BuiltIn {
    name: "color",
    form: Form::Element,
    inputs: &["src"],
    files: &[
        glsl!("lib/srgb.glsl"),
        glsl!("ops/recolor.glsl"),
        glsl!("ops/color.glsl"),
    ],
    numbers: &[
        glsl!("lib/srgb.glsl"),
        glsl!("ops/recolor.glsl"),
        glsl!("numbers/color.glsl"),
    ],
    exam,
};

/// What the last channel of an image with alpha means for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Alpha {
    /// The colours are stored as they are, as in PNG.
    Straight,
    /// The colours have been multiplied by alpha, as in OpenEXR.
    Premultiplied,
}

pub(crate) fn ensure_alpha(channels: usize) -> Result<()> {
    ensure!(
        channels.is_multiple_of(2),
        InvalidArgument,
        "alpha is the last of 2 or 4 channels, but this array has {channels}"
    );
    Ok(())
}

/// One pass of changes, made in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Recolor {
    /// Whether the last channel is alpha, which only `rescale` changes.
    pub alpha: bool,
    pub unpremultiply: bool,
    pub from_srgb: bool,
    pub to_srgb: bool,
    pub premultiply: bool,
    pub luma: bool,
    /// A scale and an offset for each channel.
    pub rescale: Option<[[f32; 4]; 2]>,
}

impl Recolor {
    /// The changes that take `from` alpha to `to`, by way of straight colour if they are decoded or encoded.
    pub fn between(alpha: Option<[Alpha; 2]>, from_srgb: bool, to_srgb: bool) -> Option<Self> {
        let changes = from_srgb || to_srgb || alpha.is_some_and(|[from, to]| from != to);
        let [unpremultiply, premultiply] = alpha.map_or([false; 2], |ends| {
            ends.map(|end| end == Alpha::Premultiplied)
        });
        changes.then(|| Self {
            alpha: alpha.is_some(),
            unpremultiply,
            from_srgb,
            to_srgb,
            premultiply,
            ..Self::default()
        })
    }

    pub fn run(&self, src: &Grid, dst: &Grid) -> Result<()> {
        self.run_on(src, src.rect(), dst)
    }

    /// Writes `dst` from `rect` of `src`.
    pub fn run_on(&self, src: &Grid, rect: Rect, dst: &Grid) -> Result<()> {
        let lane = |grid: &Grid| if self.alpha { grid.channels() - 1 } else { 0 };
        let shader = Shader::portable(&src.context, &COLOR).define([
            ("ALPHA_IN", lane(src)),
            ("ALPHA_OUT", lane(dst)),
            ("UNPREMULTIPLY", self.unpremultiply.into()),
            ("FROM_SRGB", self.from_srgb.into()),
            ("TO_SRGB", self.to_srgb.into()),
            ("PREMULTIPLY", self.premultiply.into()),
            ("LUMA", self.luma.into()),
            ("RESCALE", self.rescale.is_some().into()),
        ]);
        let [whole_scale, offset] = self.rescale.unwrap_or_default();
        // A GPU reads a denormal as 0. Any is normal once it is divided by this.
        let second_scale = whole_scale.map(|scale| {
            if scale.is_subnormal() {
                f32::EPSILON
            } else {
                1.0
            }
        });
        let scale: [f32; 4] = std::array::from_fn(|lane| whole_scale[lane] / second_scale[lane]);
        Pass {
            uniforms: &|_, uniforms| {
                uniforms.floats("scale", 4, &scale);
                uniforms.floats("second_scale", 4, &second_scale);
                uniforms.floats("offset", 4, &offset);
            },
            ..Pass::new(
                shader,
                &[Input::new(
                    src,
                    Reach::moved(rect.corner().map(|at| at as i64)),
                )],
            )
        }
        .run(dst)
    }
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    const SCALE: [f32; 4] = [0.5, 0.6, 0.7, 0.8];
    const OFFSET: [f32; 4] = [0.2, 0.15, 0.1, 0.05];
    const LUMA: [f64; 3] = [0.2126, 0.7152, 0.0722];
    let size = exam.piece();
    let src = exam.input(size, 0);
    exam.floats("scale", 4, &SCALE);
    exam.floats("second_scale", 4, &[1.0; 4]);
    exam.floats("offset", 4, &OFFSET);
    let [alpha_in, alpha_out] = ["ALPHA_IN", "ALPHA_OUT"].map(|name| exam.define(name));
    let changes = [
        "UNPREMULTIPLY",
        "FROM_SRGB",
        "TO_SRGB",
        "PREMULTIPLY",
        "LUMA",
        "RESCALE",
    ];
    let [
        unpremultiply,
        from_srgb,
        to_srgb,
        premultiply,
        luma,
        rescale,
    ] = changes.map(|name| exam.define(name) == 1);

    Answer::new(size, move |at, lane| {
        let alpha = src.at(at, alpha_in);
        // An exam's values are all past the straight foot of the sRGB curve.
        let color = |lane: usize| {
            let mut value = src.at(at, lane);
            if unpremultiply {
                value /= alpha;
            }
            if from_srgb {
                value = ((value + 0.055) / 1.055).powf(2.4);
            }
            if to_srgb {
                value = 1.055 * value.powf(1.0 / 2.4) - 0.055;
            }
            if premultiply { value * alpha } else { value }
        };
        let value = match lane {
            1.. if lane == alpha_out => alpha,
            _ if luma => (0..3).map(|lane| LUMA[lane] * color(lane)).sum(),
            _ => color(lane),
        };
        if rescale {
            value * f64::from(SCALE[lane]) + f64::from(OFFSET[lane])
        } else {
            value
        }
    })
}
