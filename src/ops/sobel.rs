//! The Sobel gradient.

use crate::array::{Array2, DynArray};
use crate::border::Border;
use crate::error::{Result, ensure};
use crate::exam::{Answer, Exam};
use crate::exec::{Input, Pass, Shader};
use crate::grid::{Grid, Outline};
use crate::host::{Element, HostView, HostViewMut};
use crate::op::{self, Corners, Op};
use crate::passes::chain::{self, Stage};
use crate::passes::color::{self, Recolor};
use crate::plan::{Footprint, Reach};
use crate::shader::{BuiltIn, Form, glsl};
use crate::stream::{Stream, Summary};
use crate::tuning;

static PORTABLE: BuiltIn = BuiltIn {
    name: "sobel",
    form: Form::Quad,
    inputs: &["src"],
    files: &[
        glsl!("ops/polar.glsl"),
        glsl!("ops/sobel_stencil.glsl"),
        glsl!("ops/sobel.glsl"),
    ],
    numbers: &[glsl!("ops/polar.glsl"), glsl!("numbers/sobel.glsl")],
    exam,
};
static WORKGROUPS: BuiltIn = BuiltIn {
    name: "sobel",
    form: Form::Workgroup,
    inputs: &["src"],
    files: &[
        glsl!("ops/polar.glsl"),
        glsl!("ops/sobel_stencil.glsl"),
        glsl!("compute/sobel.comp"),
    ],
    numbers: &[],
    exam,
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
    border: Border,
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
}

struct Sobel<'a> {
    options: &'a SobelOptions,
    /// Whether three colours are first reduced to their luma.
    takes_luma: bool,
    /// The result's channels.
    channels: usize,
}

impl<'a> Sobel<'a> {
    /// For an input of `from` channels, and an output of `to`.
    fn new(options: &'a SobelOptions, from: usize, to: usize) -> Result<Self> {
        if options.keep_alpha {
            color::ensure_alpha(from)?;
        }
        let alphas = usize::from(options.keep_alpha);
        let colors = from - alphas;
        let written = to - alphas;
        ensure!(
            !options.gray || colors % 2 == 1,
            InvalidArgument,
            "gray takes one or three colour channels, not {colors}"
        );
        ensure!(
            written == colors || (options.gray && written == 1),
            InvalidArgument,
            "the gradient of {from} channels does not fit an output of {to}"
        );
        Ok(Self {
            options,
            takes_luma: options.gray && colors == 3,
            channels: to,
        })
    }

    fn gradient(&self, src: &Grid, dst: &Grid) -> Result<()> {
        src.context
            .on_either_path(|| self.gradient_on_this_path(src, dst))
    }

    fn gradient_on_this_path(&self, src: &Grid, dst: &Grid) -> Result<()> {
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
            Shader::portable(context, &PORTABLE).define([("QP_NEAR_BORDERS", 1)])
        };
        let shader = shader.define([
            ("RESULT", self.options.output as usize),
            ("KEEP_ALPHA", self.options.keep_alpha.into()),
        ]);
        let inputs = [Input::new(src, self.reach()).bordered(self.border())];
        Pass::new(shader, &inputs).run(dst)
    }
}

impl Op for Sobel<'_> {
    fn channels(&self, _: usize) -> usize {
        self.channels
    }

    fn reach(&self) -> Footprint {
        Reach::window([1, 1])
    }

    fn border(&self) -> Border {
        self.options.border
    }

    fn scratch(&self, _: Outline<'_>, dst: Outline<'_>) -> u64 {
        let stages = if self.takes_luma { 2 } else { 1 };
        chain::scratch(stages, dst)
    }

    fn run(&self, src: &Grid, dst: &Grid, _: Corners) -> Result<()> {
        if !self.takes_luma {
            return self.gradient(src, dst);
        }
        let luma = Recolor {
            alpha: self.options.keep_alpha,
            luma: true,
            ..Recolor::default()
        };
        let stages: [Stage<'_>; 2] = [
            Box::new(|src, dst| luma.run(src, dst)),
            Box::new(|src, dst| self.gradient(src, dst)),
        ];
        chain::run(src, dst, &stages)
    }
}

fn exam(exam: &mut Exam<'_>) -> Answer {
    use SobelOutput::{Direction, Dx, Dy, Magnitude};
    let size = exam.piece();
    let src = exam.input(size, 1);
    let output = [Magnitude, Dx, Dy, Direction][exam.define("RESULT")];
    let alpha = (exam.define("KEEP_ALPHA") == 1).then_some(exam.output().lanes - 1);
    let mut answer = Answer::new(size, move |[x, y], lane| {
        let read = |dx: i64, dy: i64| src.at([x + dx, y + dy], lane);
        let smooth = |line: &dyn Fn(i64) -> f64| line(-1) + 2.0 * line(0) + line(1);
        let dx = smooth(&|row| read(1, row) - read(-1, row));
        let dy = smooth(&|column| read(column, 1) - read(column, -1));
        match output {
            _ if alpha == Some(lane) => read(0, 0),
            Magnitude => dx.hypot(dy),
            Dx => dx,
            Dy => dy,
            // Rounding may put a level gradient on either side of the cut at pi.
            Direction if dy.abs() < 0.1 => f64::NAN,
            Direction => dy.atan2(dx),
        }
    });
    if output == Direction {
        answer.tolerance = 1e-3;
    }
    answer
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
    src.inner.sobel(options).map(Array2::wrap)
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
    src.inner.sobel_into(&mut dst.inner, options)
}

impl DynArray {
    /// As [`ops::sobel`](sobel), with its errors.
    pub fn sobel(&self, options: &SobelOptions) -> Result<Self> {
        op::allocate(
            &Sobel::new(options, self.channels(), self.channels())?,
            self,
        )
    }

    /// As [`ops::sobel_into`](sobel_into), with its errors.
    pub fn sobel_into(&self, dst: &mut Self, options: &SobelOptions) -> Result<()> {
        op::overwrite(
            &Sobel::new(options, self.channels(), dst.channels())?,
            self,
            dst,
        )
    }
}

impl Stream {
    /// As [`ops::sobel_into`](sobel_into).
    pub fn sobel(
        &self,
        src: HostView<'_>,
        dst: HostViewMut<'_>,
        options: &SobelOptions,
    ) -> Result<Summary> {
        self.apply(
            &Sobel::new(options, src.channels(), dst.channels())?,
            src,
            dst,
        )
    }
}
