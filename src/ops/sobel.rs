//! The Sobel gradient.

use crate::array::Array2;
use crate::border::Border;
use crate::error::{Result, ensure};
use crate::exec::{Input, Pass, Shader};
use crate::grid::Grid;
use crate::host::Element;
use crate::passes::chain::{self, Stage};
use crate::passes::color::{self, Recolor};
use crate::plan::Reach;
use crate::shader::{BuiltIn, Form, glsl};
use crate::tuning;

static PORTABLE: BuiltIn = BuiltIn {
    name: "sobel",
    form: Form::Quad,
    inputs: &["src"],
    files: &[glsl!("ops/sobel_result.glsl"), glsl!("ops/sobel.glsl")],
};
static WORKGROUPS: BuiltIn = BuiltIn {
    name: "sobel",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[glsl!("ops/sobel_result.glsl"), glsl!("compute/sobel.comp")],
};

/// What [`sobel`] returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SobelOutput {
    /// `sqrt(dx^2 + dy^2)`.
    #[default]
    Magnitude,
    /// Positive where values rise to the right.
    Dx,
    /// Positive where values rise downward.
    Dy,
    /// `atan2(dy, dx)` in radians, and 0 where both are 0.
    Direction,
}

/// The settings of [`sobel`]. The default is the magnitude of each channel, with a clamped border.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct SobelOptions {
    output: SobelOutput,
    pub(crate) border: Border,
    gray: bool,
    keep_alpha: bool,
}

impl SobelOptions {
    /// The default settings, with this output.
    pub fn new(output: SobelOutput) -> Self {
        Self {
            output,
            ..Self::default()
        }
    }

    /// What lies outside the array.
    pub fn border(self, border: Border) -> Self {
        Self { border, ..self }
    }

    /// Takes the gradient of the Rec. 709 luma of three colour channels. The result fills every
    /// colour channel of the output, which may have one or three.
    pub fn gray(self, gray: bool) -> Self {
        Self { gray, ..self }
    }

    /// Takes the last of two or four channels as alpha, and passes it through unchanged.
    pub fn keep_alpha(self, keep_alpha: bool) -> Self {
        Self { keep_alpha, ..self }
    }

    /// Checks the channels of an input and an output.
    pub(crate) fn validate(&self, from: usize, to: usize) -> Result<()> {
        if self.keep_alpha {
            color::ensure_alpha(from)?;
        }
        let [colors, written] = [from, to].map(|channels| channels - usize::from(self.keep_alpha));
        ensure!(
            !self.gray || colors % 2 == 1,
            InvalidArgument,
            "gray takes one or three colour channels, not {colors}"
        );
        ensure!(
            written == colors || (self.gray && written == 1),
            InvalidArgument,
            "the gradient of {from} channels does not fit an output of {to}"
        );
        Ok(())
    }

    pub(crate) fn run(&self, src: &Grid, dst: &Grid) -> Result<()> {
        let luma = Recolor {
            alpha: self.keep_alpha,
            luma: true,
            ..Recolor::default()
        };
        let stages: [Stage<'_>; 2] = [
            Box::new(|src, dst| luma.run(src, dst)),
            Box::new(|src, dst| self.gradient(src, dst)),
        ];
        chain::run(
            src,
            dst,
            &stages[usize::from(!self.gray || src.channels() < 3)..],
        )
    }

    fn gradient(&self, src: &Grid, dst: &Grid) -> Result<()> {
        let context = &src.context;
        let shader = if context.uses_compute() {
            let [across, down, rows] = context.sizes(&tuning::SOBEL);
            Shader::workgroups(&WORKGROUPS, across * down / rows, [across, down]).define([
                ("TILE_X", across),
                ("TILE_Y", down),
                ("ROWS", rows),
                ("UNROLL_ALL", 1),
            ])
        } else {
            Shader::portable(context, &PORTABLE)
        };
        let shader = shader.define([
            ("RESULT", self.output as usize),
            ("KEEP_ALPHA", self.keep_alpha.into()),
        ]);
        Pass::new(
            shader,
            &[Input::new(src, Reach::window([1, 1])).bordered(self.border)],
        )
        .run(dst)
    }
}

/// Returns the Sobel gradient of `src`, unscaled: a ramp of slope 1 gives 8, as in SciPy and OpenCV.
///
/// # Errors
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the options ask for grey or
/// alpha and the channels do not suit.
///
/// # Example
/// ```
/// # use quadpass::{ops, Context, SobelOptions};
/// let ramp = Context::new()?.upload((1, 3), &[0.0_f32, 1.0, 2.0])?;
/// assert_eq!(ops::sobel(&ramp, &SobelOptions::default())?.to_vec()?, [4.0, 8.0, 4.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn sobel<T: Element>(src: &Array2<T>, options: &SobelOptions) -> Result<Array2<T>> {
    options.validate(T::CHANNELS, T::CHANNELS)?;
    let src = src.grid()?;
    Array2::compute(&src.context, src.shape(), |dst| options.run(src, dst))
}

/// As [`sobel`], into `dst`, which has fewer channels than `src` only for [`SobelOptions::gray`].
///
/// # Errors
/// As [`sobel`].
pub fn sobel_into<T: Element, U: Element>(
    src: &Array2<T>,
    dst: &mut Array2<U>,
    options: &SobelOptions,
) -> Result<()> {
    options.validate(T::CHANNELS, U::CHANNELS)?;
    let src = src.grid()?;
    dst.inner
        .overwrite(&src.context, src.shape(), |dst| options.run(src, dst))
}
