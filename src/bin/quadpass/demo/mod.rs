//! `quadpass demo`: the three main ops on inputs of its own, checked against the CPU.

mod scene;

use std::f64::consts::{FRAC_PI_2, TAU};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use quadpass::reference::Image;
use quadpass::{BlurOptions, Border, HostViewMut, MatmulOptions, SobelOptions, Stream, Summary};

use crate::files::{Data, Output, Samples, WriteOptions};
use crate::globals::Globals;

const ROWS: usize = 432;
const COLS: usize = 768;
const SIGMA: f64 = 4.0;
/// The plane waves that the product adds up. Each takes two columns of the left matrix.
const WAVES: usize = 96;
/// The largest error allowed. The picture's values, and the sizes of a product's terms added
/// together, are at most 1.
const TOLERANCE: f64 = 1e-5;

/// Run blur, Sobel and matmul on built-in inputs, check them against the CPU, and write PNGs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  quadpass demo
  quadpass demo --profile gles2 --out-dir pictures")]
pub struct Args {
    /// The folder for the pictures
    #[arg(long, value_name = "DIR", default_value = "quadpass-demo")]
    out_dir: PathBuf,
}

/// One op, with what it should give.
struct Step<'a> {
    name: &'a str,
    task: String,
    run: &'a dyn Fn(HostViewMut<'_>) -> quadpass::Result<Summary>,
    expected: Vec<f64>,
    /// Brings a result into 0..1 for its picture.
    shade: fn(f64) -> f64,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let gpu = globals.open()?;
        let info = gpu.info();
        let stream = Stream::new(&gpu);
        let folder = self.out_dir.display();
        std::fs::create_dir_all(&self.out_dir)
            .with_context(|| format!("cannot make the folder {folder}"))?;
        let picture = Data::image(ROWS, COLS, 3, Samples::U8(scene::render(ROWS, COLS)));
        self.save("input", &picture)?;

        let (a, b) = waves();
        let (src, left, right) = (picture.view()?, a.view()?, b.view()?);
        let [dx, dy] = doubles(&picture).sobel(Border::Clamp);
        let steps = [
            Step {
                name: "blur",
                task: format!("{COLS}x{ROWS} RGB, sigma {SIGMA}"),
                run: &|dst| stream.blur(src, dst, &BlurOptions::sigma(SIGMA)),
                expected: doubles(&picture).blur(SIGMA, Border::Clamp).values,
                shade: |value| value,
            },
            Step {
                name: "sobel",
                task: format!("{COLS}x{ROWS} RGB"),
                run: &|dst| stream.sobel(src, dst, &SobelOptions::default()),
                expected: dx.zip(&dy, f64::hypot).values,
                shade: |value| value.tanh(),
            },
            Step {
                name: "matmul",
                task: format!("{ROWS}x{0} by {0}x{COLS}", 2 * WAVES),
                run: &|dst| stream.matmul(left, right, dst, &MatmulOptions::default()),
                expected: doubles(&a).matmul(&doubles(&b)).values,
                shade: |value| 0.5 + 0.5 * (6.0 * value).tanh(),
            },
        ];

        let mut report = format!(
            "{}, profile {}, {} path\n\n{:8}{:24}{:>10}{:>15}\n",
            info.renderer,
            info.profile,
            gpu.path(),
            "op",
            "input",
            "time",
            "largest error"
        );
        let mut passed = true;
        for step in &steps {
            let (milliseconds, error) = self.perform(step)?;
            let verdict = if error <= TOLERANCE { "ok" } else { "WRONG" };
            passed &= error <= TOLERANCE;
            let Step { name, task, .. } = step;
            report += &format!("{name:8}{task:24}{milliseconds:7.2} ms{error:15.1e}  {verdict}\n");
        }
        let printed = writeln!(
            std::io::stdout(),
            "{report}\nTimes include upload and readback. Errors are against f64 on the CPU.\n\
             The pictures are in {folder}"
        );
        ensure!(
            passed,
            "an error is larger than {TOLERANCE:e}; `quadpass doctor` tests the driver"
        );
        printed?;
        Ok(ExitCode::SUCCESS)
    }

    /// Runs `step` and saves its picture. Returns its time in milliseconds and its largest error.
    fn perform(&self, step: &Step<'_>) -> Result<(f64, f64)> {
        let count = step.expected.len();
        let channels = count / (ROWS * COLS);
        let mut result = Data::image(ROWS, COLS, channels, Samples::F32(vec![0.0; count]));
        // The first run compiles the shaders.
        (step.run)(result.view_mut()?)?;
        let start = Instant::now();
        (step.run)(result.view_mut()?)?;
        let milliseconds = 1e3 * start.elapsed().as_secs_f64();

        let values = doubles(&result).values;
        let errors = values
            .iter()
            .zip(&step.expected)
            .map(|(got, wanted)| (got - wanted).abs());
        // In the total order, a NaN without its sign is above every number.
        let error = errors.max_by(f64::total_cmp).unwrap_or(f64::NAN);
        let levels = values
            .iter()
            .map(|&value| (255.0 * (step.shade)(value)).round() as u8);
        self.save(
            step.name,
            &Data::image(ROWS, COLS, channels, Samples::U8(levels.collect())),
        )?;
        Ok((milliseconds, error))
    }

    fn save(&self, name: &str, image: &Data) -> Result<()> {
        let path = self.out_dir.join(name).with_extension("png");
        Output::new(&path, &WriteOptions::default())?
            .write(image)
            .map(drop)
    }
}

fn doubles(data: &Data) -> Image {
    Image::from_fn(
        (data.rows, data.cols),
        data.channels,
        |row, col, channel| {
            let index = (row * data.cols + col) * data.channels + channel;
            data.samples.value(index).into()
        },
    )
}

/// Two matrices whose product shows ripples. Since `cos(u + v) = cos u cos v - sin u sin v`, a plane
/// wave is two columns times two rows, and plane waves from all sides add up to rings.
fn waves() -> (Data, Data) {
    let phases = |term: usize, row: usize, col: usize| {
        let (sin, cos) = ((term / 2) as f64 * TAU / 2.0 / WAVES as f64).sin_cos();
        let [y, x] =
            [(row, ROWS), (col, COLS)].map(|(at, len)| 0.2 * (at as f64 - 0.5 * len as f64));
        let quarter = (term % 2) as f64 * FRAC_PI_2;
        [y * sin + quarter, x * cos - quarter]
    };
    let depth = 2 * WAVES;
    let left = (0..ROWS * depth).map(|i| phases(i % depth, i / depth, 0)[0].cos() / WAVES as f64);
    let right = (0..depth * COLS).map(|i| phases(i / COLS, 0, i % COLS)[1].cos());
    (
        Data::matrix(ROWS, depth, left.map(|value| value as f32).collect()),
        Data::matrix(depth, COLS, right.map(|value| value as f32).collect()),
    )
}
