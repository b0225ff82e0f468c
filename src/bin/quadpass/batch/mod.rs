//! Takes one file or many through a filter, on one context.
//!
//! `jobs` pairs each input with its output, and `workers` takes the pairs to the GPU and back.
//! `each_file` puts those to work for a kernel or a shader, which may have other inputs too.

mod allowance;
mod each_file;
mod jobs;
mod workers;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use quadpass::Context;

use crate::files::{Data, Notes, Output, ReadOptions, WriteOptions};
use crate::globals::Globals;
use crate::progress;

pub use each_file::{EachFile, is_placeholder, settle_inputs};
use jobs::into_folder;
use workers::Batch;
pub use workers::{Hopeless, Task};

/// The inputs and outputs of a filter.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
#[command(group(clap::ArgGroup::new("destination").required(true)))]
pub struct BatchArgs {
    /// Images or arrays; - is standard input
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,

    /// The file to write; - is standard output
    #[arg(short = 'o', long, value_name = "OUT", group = "destination")]
    out: Option<PathBuf>,

    /// The folder to write to, under each input's own name
    #[arg(long, value_name = "DIR", group = "destination")]
    out_dir: Option<PathBuf>,

    #[command(flatten)]
    write: WriteOptions,

    #[command(flatten)]
    read: ReadOptions,
}

/// What a subcommand does to each input.
pub trait Filter: Sync {
    /// What it does, to follow "cannot".
    const VERB: &'static str;

    /// Returns room for the result, in the form that `output` stores.
    fn blank(&self, input: &Data, output: &Output) -> Result<Data>;

    /// Fills `result`, and says what its form could not hold.
    fn apply(&self, work: Work<'_>, result: &mut Data) -> Result<Notes>;
}

/// What a filter is given for one input.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub gpu: &'a Context,
    pub input: &'a Data,
    pub output: &'a Output,
    /// Whether a note about clipping would be seen. Measuring a result's range for one takes time.
    pub says_clipping: bool,
}

impl BatchArgs {
    pub fn run<F: Filter>(&self, globals: &Globals, filter: &F) -> Result<ExitCode> {
        let mut read = self.read.clone();
        read.set_inputs(&self.inputs)?;
        let jobs = jobs::plan(self)?;
        let batch = Batch::new(globals, &read, F::VERB, &jobs);

        let prepare = |input: &Data, output: &Output| {
            let mut result = filter.blank(input, output)?;
            touch_pages(result.samples.bytes_mut());
            Ok(result)
        };
        let compute = |gpu: &Context, task: Task<'_, Data>| {
            let mut result = task.prepared;
            let work = Work {
                gpu,
                input: &task.input,
                output: task.output,
                says_clipping: !globals.quiet,
            };
            let mut apply = || filter.apply(work, &mut result);
            let losses = match task.shows_progress {
                true => progress::of_ops(globals, gpu, apply)?,
                false => apply()?,
            };
            Ok((result, losses))
        };
        batch.run(prepare, compute)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Makes the system supply fresh memory now, on a worker, and not while the GPU's thread fills it.
fn touch_pages(zeros: &mut [u8]) {
    for byte in zeros.iter_mut().step_by(4096) {
        *byte = std::hint::black_box(0);
    }
}
