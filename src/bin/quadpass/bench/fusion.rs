//! Times many steps in one call, and chains of kernels beside the same kernels one by one.

use std::fmt;

use anyhow::{Result, ensure};
use quadpass::{Access, Array2, Chain, Context, HostView, HostViewMut, Kernel, Shape, Stream, ops};

use super::data::{Noise, Reference};
use super::timing::measure;

/// The steps in one timed call.
const STEPS: u64 = 1000;
/// The same on a software renderer, where a large step takes milliseconds.
const SOFTWARE_STEPS: u64 = 50;
/// The steps that are checked: enough for several fused passes.
const CHECKED_STEPS: usize = 24;
/// The side of the corner that is checked. It has the array's border, and several patches each way.
const CHECKED_SIDE: usize = 256;

const RATE: f32 = 0.125;
const FEED: f32 = 0.04;
const KILL: f32 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fusion {
    /// Each step of many.
    Heat,
    Reaction,
    StreamedHeat,
    /// Three point kernels.
    Points {
        chained: bool,
    },
    /// Three window kernels.
    Windows {
        chained: bool,
    },
}

impl fmt::Display for Fusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Heat => "stencil-steps",
            Self::Reaction => "reaction-steps",
            Self::StreamedHeat => "stencil-steps-streamed",
            Self::Points { chained: true } => "points-chained",
            Self::Points { chained: false } => "points-unchained",
            Self::Windows { chained: true } => "windows-chained",
            Self::Windows { chained: false } => "windows-unchained",
        })
    }
}

impl Fusion {
    /// The seconds of one step, or of all three kernels.
    pub fn time(self, gpu: &Context, noise: Noise) -> Result<f64> {
        match self {
            Self::Heat => heat_steps(gpu, noise),
            Self::Reaction => reaction_steps(gpu, noise),
            Self::StreamedHeat => streamed_heat_steps(gpu, noise),
            Self::Points { chained } => points(gpu, noise, chained),
            Self::Windows { chained } => windows(gpu, noise, chained),
        }
    }
}

/// One step of heat diffusion, with the input `u` and the uniform `rate`.
pub fn heat(gpu: &Context) -> quadpass::Result<Kernel> {
    Kernel::builder(
        "stencil",
        include_str!("../../../../glsl/bench/stencil.glsl"),
    )
    .input("u", Access::Window { radius: 1 })
    .uniform::<f32>("rate")
    .build(gpu)
}

/// The time of one step, where `run` takes as many as it is told.
fn time_steps(gpu: &Context, mut run: impl FnMut(u64) -> quadpass::Result<()>) -> Result<f64> {
    let steps = if gpu.info().software {
        SOFTWARE_STEPS
    } else {
        STEPS
    };
    Ok(measure(gpu, || run(steps))? / steps as f64)
}

fn heat_steps(gpu: &Context, noise: Noise) -> Result<f64> {
    let kernel = heat(gpu)?;
    let u = noise.upload::<f32>(gpu)?;
    let mut later = gpu.zeros::<f32>(noise.shape)?;
    let call = kernel.bind("u", &u).set("rate", RATE);

    call.clone()
        .steps(CHECKED_STEPS as u64)
        .run_into(&mut later)?;
    Corner::of(noise)
        .heated(CHECKED_STEPS)
        .check_array(&later)?;
    time_steps(gpu, |steps| call.clone().steps(steps).run_into(&mut later))
}

fn streamed_heat_steps(gpu: &Context, noise: Noise) -> Result<f64> {
    let kernel = heat(gpu)?;
    let u = noise.values()?;
    let mut later = noise.values()?;
    let call = kernel
        .call()
        .bind_host("u", HostView::new(noise.shape, &u)?);
    let run = |steps, later: &mut [f32]| {
        let call = call.clone().set("rate", RATE).steps(steps);
        Stream::new(gpu).run(&call, HostViewMut::new(noise.shape, later)?)
    };

    run(CHECKED_STEPS as u64, &mut later)?;
    let wanted = Corner::of(noise).heated(CHECKED_STEPS);
    wanted.check(|row, col| later[row * noise.shape.cols + col])?;
    time_steps(gpu, |steps| run(steps, &mut later).map(drop))
}

fn reaction_steps(gpu: &Context, noise: Noise) -> Result<f64> {
    let kernel = Kernel::builder(
        "reaction",
        include_str!("../../../../glsl/bench/reaction.glsl"),
    )
    .input("u", Access::Window { radius: 1 })
    .input("v", Access::Window { radius: 1 })
    .uniform::<f32>("feed")
    .uniform::<f32>("kill")
    .build(gpu)?;
    // Concentrations are positive.
    let x = noise.upload::<f32>(gpu)?;
    let u: Array2<f32> = ops::evaluate("0.5 + 0.25 * x", &[("x", &x)])?;
    let v: Array2<f32> = ops::evaluate("0.25 - 0.125 * x", &[("x", &x)])?;
    let mut later = [x, gpu.zeros(noise.shape)?];
    let call = kernel
        .bind("u", &u)
        .bind("v", &v)
        .set("feed", FEED)
        .set("kill", KILL);
    let run =
        |steps, [u, v]: &mut [Array2<f32>; 2]| call.clone().steps(steps).run_into_all(&mut [u, v]);

    run(CHECKED_STEPS as u64, &mut later)?;
    let x = Corner::of(noise);
    let mut wanted = [
        x.map(|at| 0.5 + 0.25 * x.at(at)),
        x.map(|at| 0.25 - 0.125 * x.at(at)),
    ];
    let [feed, kill] = [FEED, KILL].map(f64::from);
    for _ in 0..CHECKED_STEPS {
        let [u, v] = &wanted;
        let eaten = |at| u.at(at) * v.at(at) * v.at(at);
        wanted = [
            u.map(|at| u.at(at) + 0.2 * u.spread(at) - eaten(at) + feed * (1.0 - u.at(at))),
            v.map(|at| v.at(at) + 0.1 * v.spread(at) + eaten(at) - (feed + kill) * v.at(at)),
        ];
    }
    for (wanted, got) in wanted.iter().zip(&later) {
        wanted.check_array(got)?;
    }
    time_steps(gpu, |steps| run(steps, &mut later))
}

fn points(gpu: &Context, noise: Noise, chained: bool) -> Result<f64> {
    let mut kernels = Vec::new();
    for formula in [
        "rate * u(0, 0) + 0.5",
        "sqrt(u(0, 0))",
        "min(u(0, 0), 0.75)",
    ] {
        let source = format!("float kernel(ivec2 p) {{ return {formula}; }}");
        let builder = Kernel::builder("point", source).input("u", Access::Point);
        kernels.push(builder.uniform::<f32>("rate").build(gpu)?);
    }
    let value = |row, col| {
        (f64::from(RATE) * noise.at(row, col) + 0.5)
            .sqrt()
            .min(0.75)
    };
    let reference = Reference {
        value: Box::new(|row, col| [value(row, col), 1e-5]),
        terms: 1,
    };
    in_turn(gpu, noise, kernels, chained, |got| {
        reference.check_array(got)
    })
}

fn windows(gpu: &Context, noise: Noise, chained: bool) -> Result<f64> {
    let wanted = Corner::of(noise).heated(3);
    in_turn(gpu, noise, vec![heat(gpu)?; 3], chained, |got| {
        wanted.check_array(got)
    })
}

/// Times kernels that each read the one before as `u`.
fn in_turn(
    gpu: &Context,
    noise: Noise,
    mut kernels: Vec<Kernel>,
    chained: bool,
    check: impl Fn(&Array2<f32>) -> Result<()>,
) -> Result<f64> {
    if chained {
        let chain = kernels
            .iter()
            .fold(Chain::new(), |chain, kernel| chain.then(kernel, &["u"]));
        kernels = vec![chain.build(&["u"])?];
    }
    let u = noise.upload::<f32>(gpu)?;
    let mut results = Vec::new();
    for _ in &kernels {
        results.push(gpu.zeros::<f32>(noise.shape)?);
    }
    let run = |results: &mut [Array2<f32>]| -> quadpass::Result<()> {
        let mut from = &u;
        for (kernel, to) in kernels.iter().zip(results) {
            kernel.bind("u", from).set("rate", RATE).run_into(to)?;
            from = to;
        }
        Ok(())
    };
    run(&mut results)?;
    check(&results[kernels.len() - 1])?;
    measure(gpu, || run(&mut results))
}

/// The top left corner of a field, in `f64`. It is large enough that the steps which are checked
/// cannot carry what is wrong at its far sides into the part that is compared.
struct Corner {
    shape: Shape,
    values: Vec<f64>,
}

impl Corner {
    fn of(noise: Noise) -> Self {
        let side = |whole: usize| whole.min(CHECKED_SIDE + CHECKED_STEPS);
        let blank = Self {
            shape: Shape::new(side(noise.shape.rows), side(noise.shape.cols)),
            values: Vec::new(),
        };
        blank.map(|[row, col]| noise.at(row, col))
    }

    fn map(&self, value: impl Fn([i64; 2]) -> f64) -> Self {
        let Shape { rows, cols } = self.shape;
        let place = |index: usize| [(index / cols) as i64, (index % cols) as i64];
        Self {
            shape: self.shape,
            values: (0..rows * cols).map(place).map(value).collect(),
        }
    }

    /// With a clamped border.
    fn at(&self, [row, col]: [i64; 2]) -> f64 {
        let clamp = |at: i64, len: usize| at.clamp(0, len as i64 - 1) as usize;
        self.values[clamp(row, self.shape.rows) * self.shape.cols + clamp(col, self.shape.cols)]
    }

    /// The five-point Laplacian.
    fn spread(&self, [row, col]: [i64; 2]) -> f64 {
        let around = [
            [row - 1, col],
            [row + 1, col],
            [row, col - 1],
            [row, col + 1],
        ];
        around.map(|at| self.at(at)).iter().sum::<f64>() - 4.0 * self.at([row, col])
    }

    fn heated(mut self, steps: usize) -> Self {
        for _ in 0..steps {
            self = self.map(|at| self.at(at) + f64::from(RATE) * self.spread(at));
        }
        self
    }

    /// The part that is compared.
    fn compared(&self) -> Shape {
        Shape::new(
            self.shape.rows.min(CHECKED_SIDE),
            self.shape.cols.min(CHECKED_SIDE),
        )
    }

    fn check_array(&self, array: &Array2<f32>) -> Result<()> {
        let Shape { rows, cols } = self.compared();
        let got = array.crop((0..rows, 0..cols))?.to_vec()?;
        self.check(|row, col| got[row * cols + col])
    }

    fn check(&self, got: impl Fn(usize, usize) -> f32) -> Result<()> {
        let Shape { rows, cols } = self.compared();
        for row in 0..rows {
            for col in 0..cols {
                let got = got(row, col);
                let wanted = self.at([row as i64, col as i64]);
                ensure!(
                    (f64::from(got) - wanted).abs() <= 1e-5,
                    "row {row}, column {col} is {got}, but should be {wanted}"
                );
            }
        }
        Ok(())
    }
}
