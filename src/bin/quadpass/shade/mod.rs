//! `quadpass shade`: a fragment shader as it is, on one file, on frames or on a batch.

mod notes;
mod setup;
mod texts;

#[cfg(feature = "viewer")]
pub use setup::Inputs;
pub use setup::{Setup, ShaderArgs};
#[cfg(feature = "viewer")]
pub use texts::Texts;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::slice;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use clap::Arg;
use quadpass::{Context, DynArray, HostView, Shader, ShaderBuilder};

use crate::batch::{self, EachFile, Hopeless};
use crate::files::{Data, Notes, Output, UsageError, WriteOptions};
use crate::frames::FrameLoop;
use crate::globals::Globals;
use crate::kernels::{KernelArgs, download};
use crate::progress;

const EXAMPLES: &str = "\
With no #version, a shader is ES 1.00 if it has a precision qualifier and GLSL 1.10 if not, unless
--profile says which. A stream of PNM or .npy frames goes through frame by frame.

Examples:
  quadpass shade sepia.frag --input photo=in.png --uniform amount=0.8 -o out.png
  quadpass shade blur.frag --vertex blur.vert --input tex=@ --out-dir results tests/*.png
  quadpass shade saxpy.frag --input y=y.npy --input x=x.npy --uniform alpha=2 --steps 10 -o y10.npy
  quadpass shade toy.glsl --size 640x360 --uniform iTime=2.5 --channels 3 -o toy.png";

/// Run an existing fragment shader as it is
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(help_for_shaders))]
pub struct Args {
    /// GLSL 1.10 to 4.30, GLSL ES 1.00 to 3.10, or Shadertoy's mainImage
    #[arg(value_name = "FILE.frag")]
    source: PathBuf,

    /// With --out-dir: each in turn is the input that is given as SAMPLER=@
    #[arg(value_name = "FILES")]
    files: Vec<PathBuf>,

    /// Where the result goes, or - for standard output
    #[arg(
        short,
        long = "out",
        value_name = "OUT",
        required_unless_present = "out_dir"
    )]
    output: Option<PathBuf>,

    /// The folder to write to, under the name of each of the FILES
    #[arg(
        long,
        value_name = "DIR",
        requires = "files",
        conflicts_with = "output"
    )]
    out_dir: Option<PathBuf>,

    /// Draw N times, feeding the result back as the first input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,

    #[command(flatten)]
    shader: ShaderArgs,

    #[command(flatten)]
    flags: KernelArgs,

    #[command(flatten)]
    write: WriteOptions,
}

/// The flags that a shader shares with a kernel mean a little less here.
fn help_for_shaders(flag: Arg) -> Arg {
    let (value, help) = match flag.get_id().as_str() {
        "windows" | "checking" => return flag.hide(true),
        "inputs" => (
            "SAMPLER=FILE",
            "A sampler's texture: RGBA8 for an 8-bit image, else floats. SAMPLER:vec4 is all zeros",
        ),
        "samplers" => (
            "SAMPLER=FILTER",
            "A texture's filter: nearest or linear [default: nearest]",
        ),
        "borders" => (
            "[SAMPLER=]MODE",
            "What lies outside that texture, or else outside all the others: clamp, wrap (GL_REPEAT), \
             reflect (GL_MIRRORED_REPEAT) or constant [default: clamp]",
        ),
        "uniforms" => (
            "NAME=VALUE",
            "A uniform, whose type comes from the shader: gain=2, centre=0.5,0.5, on=true, or a matrix \
             column by column",
        ),
        "size" => (
            "WxH",
            "The output's width and height [default: those of the first input file]",
        ),
        "defines" => (
            "NAME[=VALUE]",
            "Define a macro in both stages; with no VALUE it is 1",
        ),
        _ => return flag,
    };
    flag.value_name(value).help(help)
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Result<ExitCode> {
        batch::settle_inputs(&mut self.flags, &self.files, self.out_dir.as_deref())?;
        ensure!(
            self.steps.is_none() || !self.flags.inputs.is_empty(),
            UsageError(
                "--steps feeds the result back to the first --input, and there is none; \
                 for a later moment of a Shadertoy shader, give --uniform iTime=SECONDS"
                    .into()
            )
        );
        let setup = Setup::new(self.flags.clone(), self.shader.clone(), globals)?;
        let texts = setup.read(&self.source)?;
        let builder = texts.builder();
        let globals = &globals.speaking(builder.glsl()?);
        let mut painter = Painter {
            setup,
            builder,
            steps: self.steps,
            globals,
            built: None,
        };

        match (&self.out_dir, &self.output) {
            (Some(folder), _) => self.run_batch(folder, &mut painter)?,
            (None, Some(output)) => self.run_alone(output, &mut painter)?,
            (None, None) => unreachable!("clap requires one of them"),
        }
        Ok(ExitCode::SUCCESS)
    }

    fn run_alone(&self, output: &Path, painter: &mut Painter<'_>) -> Result<()> {
        let globals = painter.globals;
        let output = Output::file_or_printed(output, &self.write)?;
        let say = |note: String| globals.note(note);
        let outputs = slice::from_ref(&output);
        let frames = FrameLoop::new(self.flags.paths(), &self.flags.read, outputs, &say);
        let mut opened = None;
        frames.run(|frame| {
            let gpu = globals.open_once(&mut opened)?;
            let shows_progress = frame.number == 0;
            let (result, notes) = painter.paint(gpu, frame.inputs, &output, shows_progress)?;
            Ok((vec![result], notes))
        })?;
        Ok(())
    }

    fn run_batch(&self, folder: &Path, painter: &mut Painter<'_>) -> Result<()> {
        let each_file = EachFile {
            flags: &self.flags,
            files: &self.files,
            folder,
            write: &self.write,
        };
        each_file.run(painter.globals, "shade", |gpu, contents, task| {
            if painter.built.is_none() {
                painter.rehearse(gpu).context(Hopeless)?;
            }
            painter.paint(gpu, contents, task.output, task.shows_progress)
        })
    }
}

/// A shader, which is built once and then run on one frame or file after another.
struct Painter<'a> {
    setup: Setup,
    builder: ShaderBuilder,
    steps: Option<u64>,
    globals: &'a Globals,
    built: Option<Shader>,
}

impl Painter<'_> {
    /// Returns the result for `contents`, which are one for each of the inputs' files, and notes on it.
    fn paint(
        &mut self,
        gpu: &Context,
        contents: Vec<Arc<Data>>,
        output: &Output,
        shows_progress: bool,
    ) -> Result<(Data, Notes)> {
        let shader = self.take_shader(gpu)?;
        let shader = self.built.insert(shader);
        let inputs = self.setup.inputs(contents)?;
        let channels = self.setup.channels();
        ensure!(
            channels == 1 || !output.is_text(),
            "cannot write {}: text holds one channel, but the result has {channels}; \
             add --channels 1, or write .npy or an image",
            output.name()
        );
        output.check(inputs.shape.rows, inputs.shape.cols, channels)?;

        let textures = inputs.upload(gpu)?;
        let call = self.setup.call(gpu, shader, &textures)?;
        let mut call = call.shape(inputs.shape).channels(channels);
        if let Some(count) = self.steps {
            call = call.steps(count);
        }
        let result = match shows_progress && self.steps.is_some() {
            true => progress::of_ops(self.globals, gpu, || call.run())?,
            false => call.run()?,
        };
        let result = download(&result, inputs.origin(channels))?;
        let notes = notes::on_result(&result, &inputs.all, output);
        Ok((result, notes))
    }

    fn take_shader(&mut self, gpu: &Context) -> Result<Shader> {
        if let Some(shader) = self.built.take() {
            return Ok(shader);
        }
        let shader = self.builder.build(gpu)?;
        let globals = self.globals;
        globals.detail(format_args!("{} is {}", shader.name(), shader.glsl()));
        if let Some(note) = self.setup.note_on_target(gpu) {
            globals.note(note);
        }
        Ok(shader)
    }

    /// Draws one fragment from blank inputs. That finds the mistakes which every file would meet.
    fn rehearse(&mut self, gpu: &Context) -> Result<()> {
        let shader = self.take_shader(gpu)?;
        let blank = HostView::new((1, 1), &[0_u8])?;
        let mut textures = Vec::new();
        for _ in self.setup.samplers() {
            textures.push(DynArray::upload(gpu, blank)?);
        }
        self.setup.call(gpu, &shader, &textures)?.run()?;
        self.built = Some(shader);
        Ok(())
    }
}
