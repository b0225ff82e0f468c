//! `quadpass run`: a user's kernel, once or as a simulation, on one file or many.

mod program;
mod saves;
mod work;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::slice;
use std::time::Instant;

use anyhow::Result;
use quadpass::Kernel;

use crate::batch::{self, EachFile};
use crate::files::{self, Output, UsageError, WriteOptions};
use crate::frames::FrameLoop;
use crate::globals::Globals;
use crate::kernels::KernelArgs;
use program::{Program, Turn};

const EXAMPLES: &str = "\
A stream of PNM or .npy frames goes through frame by frame, if the outputs are PNM or .npy too.

Examples:
  quadpass run swirl.glsl --input src=photo.jpg --uniform turn=3 -o swirled.png
  quadpass run heat.glsl --input u=plate.npy --window u=1 --uniform rate=0.2 --steps 500 -o warm.npy
  quadpass run swirl.glsl --input src=@ --uniform turn=3 --out-dir swirled photos/*.jpg
  cat frames.ppm | quadpass run swirl.glsl --input src=- --uniform turn=3 -o - --format ppm
  quadpass run ramp.glsl --size 640x480 --emit-glsl";

/// Run a kernel of your own, written in GLSL
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file that defines `float kernel(ivec2 p)`, or vec2, vec3 or vec4
    #[arg(value_name = "KERNEL.glsl")]
    pub source: PathBuf,

    /// With --out-dir: each in turn is the input that is given as NAME=@
    #[arg(value_name = "FILES")]
    files: Vec<PathBuf>,

    /// Where the result goes, or - for standard output; once for each of the kernel's outputs
    #[arg(short, long = "out", value_name = "OUT")]
    output: Vec<PathBuf>,

    /// The folder to write to, under the name of each of the FILES
    #[arg(long, value_name = "DIR", requires = "files")]
    #[arg(conflicts_with_all = ["output", "save_every", "emit_glsl"])]
    out_dir: Option<PathBuf>,

    /// Run N times, feeding the outputs back as the inputs that were declared first
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub steps: Option<u64>,

    /// Also write every Nth step, with its number after OUT's name
    #[arg(long, value_name = "N", requires = "steps", value_parser = clap::value_parser!(u64).range(1..))]
    save_every: Option<u64>,

    /// Print the generated shaders; without -o, do nothing else
    #[arg(long)]
    pub emit_glsl: bool,

    #[command(flatten)]
    pub kernel: KernelArgs,

    #[command(flatten)]
    write: WriteOptions,
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Result<ExitCode> {
        self.settle_inputs()?;
        match &self.out_dir {
            Some(folder) => self.run_batch(folder, globals)?,
            None => self.run_alone(globals)?,
        }
        Ok(ExitCode::SUCCESS)
    }

    pub fn settle_inputs(&mut self) -> Result<(), UsageError> {
        batch::settle_inputs(&mut self.kernel, &self.files, self.out_dir.as_deref())
    }

    /// The kernel's flags, as they are for the first file of a batch.
    pub fn first_flags(&self) -> KernelArgs {
        match self.files.first() {
            Some(file) => self.flags_for(file),
            None => self.kernel.clone(),
        }
    }

    /// The kernel's flags, with `file` in the place of `@`.
    fn flags_for(&self, file: &Path) -> KernelArgs {
        let mut flags = self.kernel.clone();
        for input in &mut flags.inputs {
            if input.path.as_deref().is_some_and(batch::is_placeholder) {
                input.path = Some(file.to_owned());
            }
        }
        flags
    }

    fn run_batch(&self, folder: &Path, globals: &Globals) -> Result<()> {
        self.kernel.validate()?;
        let source = self.kernel.source(&self.source, globals)?;
        let verb = format!("run {} on", source.name);
        let mut program = Program::new(self, globals, source);
        let each_file = EachFile {
            flags: &self.kernel,
            files: &self.files,
            folder,
            write: &self.write,
        };
        each_file.run(globals, &verb, move |gpu, contents, task| {
            let job = self
                .flags_for(task.source)
                .job(contents, program.source())?;
            let turn = Turn {
                outputs: slice::from_ref(task.output),
                is_first_frame: task.is_first_frame,
                is_alone: task.shows_progress,
            };
            let (mut results, notes) = program.run(gpu, job, &turn)?;
            Ok((results.remove(0), notes))
        })
    }

    fn run_alone(&self, globals: &Globals) -> Result<()> {
        let outputs = self.outputs()?;
        let source = self.kernel.source(&self.source, globals)?;
        if outputs.is_empty() {
            let builder = self.kernel.declare(&source, globals)?.builder(&source)?;
            return emit(&builder.build(&globals.open()?)?);
        }
        self.kernel.validate()?;

        let say = |note: String| globals.note(note);
        let mut frames = FrameLoop::new(self.kernel.paths(), &self.kernel.read, &outputs, &say);
        if self.save_every.is_some() {
            frames = frames.first_only("--save-every takes one frame");
        }
        let mut program = Program::new(self, globals, source);
        let mut opened = None;
        let start = Instant::now();
        let totals = frames.run(|frame| {
            let job = self.kernel.job(frame.inputs, program.source())?;
            let gpu = globals.open_once(&mut opened)?;
            let turn = Turn {
                outputs: &outputs,
                is_first_frame: frame.number == 0,
                is_alone: frame.number == 0,
            };
            program.run(gpu, job, &turn)
        })?;
        let work = match totals.frames {
            1 => "read, ran and wrote".to_owned(),
            count => format!("read, ran and wrote {count} frames"),
        };
        globals.detail(format_args!("{work} in {:.1?}", start.elapsed()));
        Ok(())
    }

    fn outputs(&self) -> Result<Vec<Output>, UsageError> {
        let refuse = |why: &str| Err(UsageError(why.into()));
        let paths = &self.output;
        if paths.is_empty() && (!self.emit_glsl || self.save_every.is_some()) {
            return refuse("give -o OUT, to say where the result goes");
        }
        for (at, path) in paths.iter().enumerate() {
            if let Some(earlier) = paths[..at]
                .iter()
                .find(|other| files::same_file(other, path))
            {
                let [earlier, path] = [earlier, path].map(|path| path.display());
                return refuse(&format!(
                    "two outputs are the same file: {earlier} and {path}"
                ));
            }
        }
        let piped = paths.iter().any(|path| path == Path::new("-"));
        if piped && (self.emit_glsl || self.save_every.is_some()) {
            return refuse("with --emit-glsl or --save-every, -o must name a file");
        }
        let output = |path: &PathBuf| Output::file_or_printed(path, &self.write);
        paths.iter().map(output).collect()
    }
}

/// Prints the shaders that a kernel became.
pub fn emit(kernel: &Kernel) -> Result<()> {
    let shaders = kernel.generated_glsl();
    let mut out = std::io::stdout().lock();
    for (shader, number) in shaders.iter().zip(1..) {
        writeln!(out, "// Shader {number} of {}\n{shader}", shaders.len())?;
    }
    Ok(())
}
