//! `quadpass view`: a window in which to watch an op, a kernel or a shader.
//!
//! The window's own GL context is adopted, so a result goes from its array to a texture and on to
//! the screen without leaving the GPU.

mod app;
mod camera;
mod filter;
#[allow(unsafe_code)]
mod gl;
mod knobs;
mod live;
mod pace;
mod painting;
mod save;
mod scene;
mod shade;
mod status;
mod subject;
mod text;
mod viewer;
mod watch;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use quadpass::{Access, BlurOptions, Shape};

use crate::files::{Depth, Origin, UsageError, WriteOptions};
use crate::globals::Globals;
use crate::kernels::{Declarations, InputFlag, Job, KernelArgs, Source, zeros};
use crate::number;
use crate::shade::{Setup, ShaderArgs};
use live::Plan;
use pace::Pace;
use save::Saver;
use shade::Look;
use subject::Subject;
use watch::Watch;

const EXAMPLES: &str = "\
The window lists its keys.

Examples:
  quadpass view
  quadpass view photo.jpg
  quadpass view photo.jpg --kernel swirl.glsl --uniform turn=3
  quadpass view --kernel heat.glsl --input u=plate.png --window u=1 --uniform rate=0.2 --simulate
  quadpass view --shader sepia.frag --input photo=photo.jpg --uniform amount=0.8";

/// Watch a blur, a Sobel filter, or a kernel or shader of your own in a window
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An image or an array; a kernel reads it as its first input, src [default: a reaction-diffusion]
    image: Option<PathBuf>,

    /// Run this kernel, and again whenever its file is saved
    #[arg(long, value_name = "K.glsl", group = "program")]
    kernel: Option<PathBuf>,

    /// Run this fragment shader as `quadpass shade` does, and again whenever its file is saved
    #[arg(
        long,
        value_name = "FILE.frag",
        group = "program",
        conflicts_with = "image"
    )]
    shader: Option<PathBuf>,

    /// Step the kernel or the shader without end, feeding the outputs back as the first inputs
    #[arg(long, requires = "program")]
    simulate: bool,

    /// As --simulate, but pause after N steps
    #[arg(long, value_name = "N")]
    steps: Option<u64>,

    /// The blur's standard deviation at the start
    #[arg(long, default_value = "2", value_parser = number::not_negative, requires = "image", conflicts_with = "kernel")]
    sigma: f64,

    /// The values shown as black and as white [default: 0,1, or an array's least and greatest]
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = range)]
    range: Option<[f32; 2]>,

    /// Where the s key saves [default: a new file, quadpass-1.png or the like]
    #[arg(short, long = "out", value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    flags: KernelArgs,

    #[command(flatten)]
    shader_flags: ShaderArgs,

    #[command(flatten)]
    write: WriteOptions,
}

fn range(text: &str) -> Result<[f32; 2], String> {
    let (low, high) = (text.split_once(',')).ok_or("give two numbers, such as -1,1")?;
    let [low, high] = [number::finite_f32(low)?, number::finite_f32(high)?];
    (low < high)
        .then_some([low, high])
        .ok_or_else(|| "the first must be less than the second".into())
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Result<ExitCode> {
        let paths: Vec<_> = self.flags.paths().chain(&self.image).cloned().collect();
        self.flags.read.set_inputs(&paths)?;
        let saver = Saver::new(self.output.clone(), self.write.clone())?;
        self.validate(globals)?;
        let mut look = Look::new(self.range);
        let subject = match (&self.kernel, &self.shader, &self.image) {
            (Some(kernel), _, _) => self.users_kernel(kernel, globals)?,
            (_, Some(shader), _) => self.users_shader(shader, globals)?,
            (_, _, Some(image)) => {
                BlurOptions::sigma(self.sigma).validate()?;
                let data = self.flags.read_file(image, globals)?;
                ensure!(data.rows.min(data.cols) > 0, "{} is empty", image.display());
                Subject::Image {
                    data,
                    sigma: self.sigma,
                    border: self.flags.borders.common(),
                }
            }
            (None, None, None) => {
                look = Look::new(self.range.or(Some([0.0, 0.4])));
                look.channel = Some(1);
                self.reaction()?
            }
        };
        app::run(globals, subject, look, saver).map(|()| ExitCode::SUCCESS)
    }

    fn validate(&self, globals: &Globals) -> Result<(), UsageError> {
        self.flags.borders.validate()?;
        let stepped = self.steps.is_some() || self.flags.size.is_some();
        let why = if globals.device.is_some() {
            "a window is drawn by its display's device, so --device does not apply"
        } else if self.shader.is_none() && self.shader_flags.any_is_given() {
            "--vertex, --target and --channels need --shader"
        } else if self.shader.is_some() && self.simulates() && self.flags.inputs.is_empty() {
            "--simulate and --steps feed a shader's result back to its first --input, and it has none"
        } else if self.kernel.is_none() && self.shader.is_none() && self.flags.need_kernel() {
            "--input, --window, --sampler, --border NAME=MODE, --uniform, -D and --checking need --kernel or --shader"
        } else if self.kernel.is_none() && self.image.is_some() && stepped {
            "with an image, --steps and --size need --kernel"
        } else {
            return Ok(());
        };
        Err(UsageError(why.into()))
    }

    fn users_kernel(&self, path: &Path, globals: &Globals) -> Result<Subject> {
        let source = self.flags.source(path, globals)?;
        let mut flags = self.flags.clone();
        if let Some(image) = &self.image {
            let input = InputFlag {
                name: "src".into(),
                channels: None,
                path: Some(image.clone()),
            };
            flags.inputs.insert(0, input);
        }
        let first = source.clone();
        let own_path = path.to_owned();
        Ok(Subject::Kernel(Box::new(Plan {
            job: flags.load(&source, globals)?,
            watch: Watch::new(&[path], &source, move || first.read_again(&own_path)),
            source,
            pace: self.simulates().then(|| Pace::new(1, self.steps)),
        })))
    }

    fn users_shader(&self, path: &Path, globals: &Globals) -> Result<Subject> {
        let setup = Setup::new(self.flags.clone(), self.shader_flags.clone(), globals)?;
        let texts = setup.read(path)?;
        let contents = self.flags.read_files(globals)?;

        let vertex = self.shader_flags.vertex.as_deref();
        let paths: Vec<_> = vertex.into_iter().chain([path]).collect();
        let reader = setup.clone();
        let own_path = path.to_owned();
        Ok(Subject::Shader(Box::new(painting::Plan {
            inputs: setup.inputs(contents)?,
            watch: Watch::new(&paths, &texts, move || reader.read(&own_path)),
            setup,
            texts,
            pace: Pace::new(1, self.steps),
            feeds_back: self.simulates(),
        })))
    }

    fn simulates(&self) -> bool {
        self.simulate || self.steps.is_some()
    }

    fn reaction(&self) -> Result<Subject> {
        let shape = self.flags.size.unwrap_or(Shape::new(320, 480));
        let window = Access::Window { radius: 1 };
        let border = self.flags.borders.common();
        Ok(Subject::Kernel(Box::new(Plan {
            job: Job {
                declarations: Declarations::of_one_input("state", window, 2, border),
                inputs: vec![zeros(shape, 2, Depth::U8, Origin::Array { rank: 3 })?.into()],
                shape,
            },
            source: Source::new(
                "reaction-diffusion".into(),
                include_str!("../../../../glsl/view/reaction.glsl").into(),
                &[],
            ),
            watch: None,
            pace: Some(Pace::new(16, self.steps)),
        })))
    }
}
