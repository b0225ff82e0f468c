//! Takes one file or many through a filter, on one context.
//!
//! A context belongs to its thread, so the main thread opens it and does all the GPU's work. Each
//! worker decodes a file, hands it over, waits for the result and encodes that. Decoding thus
//! starts while the context opens, and encoding goes on while it closes.

mod allowance;
mod jobs;

use std::num::NonZero;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, ensure};
use indicatif::ProgressBar;
use quadpass::Context;

use crate::files::{self, Data, Notes, Output, ReadOptions, WriteOptions};
use crate::globals::Globals;
use crate::progress;
use allowance::Allowance;
use jobs::Job;

/// The most bytes of decoded input in hand at once, unless a single file is larger.
const DECODED_BYTES: u64 = 1 << 30;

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
    fn apply(
        &self,
        gpu: &Context,
        input: &Data,
        result: &mut Data,
        output: &Output,
    ) -> Result<Notes>;
}

/// A decoded file and room for its result, on their way to the GPU.
struct Request<'a> {
    output: &'a Output,
    input: Data,
    result: Data,
    reply: mpsc::Sender<Result<Reply>>,
}

struct Reply {
    result: Data,
    losses: Notes,
    time: Duration,
}

/// What the workers share.
struct Batch<'a, F> {
    globals: &'a Globals,
    read: &'a ReadOptions,
    filter: &'a F,
    jobs: &'a [Job],
    next: AtomicUsize,
    allowance: Allowance,
    /// Hidden for a single file, whose bar follows the GPU instead.
    bar: ProgressBar,
}

impl BatchArgs {
    pub fn run(&self, globals: &Globals, filter: &impl Filter) -> Result<ExitCode> {
        let mut read = self.read.clone();
        read.set_inputs(&self.inputs)?;
        let jobs = jobs::plan(self)?;
        let batch = Batch {
            globals,
            read: &read,
            filter,
            jobs: &jobs,
            next: AtomicUsize::new(0),
            allowance: Allowance::new(DECODED_BYTES),
            bar: match jobs.len() {
                1 => ProgressBar::hidden(),
                count => progress::of_files(globals, count),
            },
        };
        let mut failures = batch.run()?;
        if let Some(error) = failures.pop_if(|_| batch.is_single()) {
            return Err(error);
        }
        let (failed, count) = (failures.len(), jobs.len());
        ensure!(failed == 0, "{failed} of {count} files failed");
        Ok(ExitCode::SUCCESS)
    }
}

impl<'a, F: Filter> Batch<'a, F> {
    fn is_single(&self) -> bool {
        self.jobs.len() == 1
    }

    /// Returns the errors of the files that failed.
    fn run(&self) -> Result<Vec<anyhow::Error>> {
        // One more than the cores, since one is usually waiting for the GPU.
        let workers = thread::available_parallelism().map_or(1, NonZero::get) + 1;
        thread::scope(|scope| {
            let (sender, requests) = mpsc::channel();
            let spawn = |sender| thread::Builder::new().spawn_scoped(scope, || self.work(sender));
            let workers = std::iter::repeat_n(sender, workers.min(self.jobs.len()))
                .map(spawn)
                .collect::<Result<Vec<_>, _>>()
                .context("cannot start a thread")?;
            let gpu = self.globals.open()?;
            for request in requests.into_iter().take(self.jobs.len()) {
                self.serve(&gpu, request);
            }
            drop(gpu);
            let joined = workers.into_iter().map(|worker| worker.join());
            Ok(joined
                .flat_map(|failures| failures.unwrap_or_else(|panic| resume_unwind(panic)))
                .collect())
        })
    }

    fn serve(&self, gpu: &Context, request: Request<'_>) {
        let (start, mut result) = (Instant::now(), request.result);
        let mut apply = || {
            self.filter
                .apply(gpu, &request.input, &mut result, request.output)
        };
        let losses = match self.is_single() {
            true => progress::of_ops(self.globals, gpu, apply),
            false => apply(),
        };
        let time = start.elapsed();
        // Its worker waits for this, unless it has panicked.
        let _ = request.reply.send(losses.map(|losses| Reply {
            result,
            losses,
            time,
        }));
    }

    fn work(&self, gpu: mpsc::Sender<Request<'a>>) -> Vec<anyhow::Error> {
        let mut failures = Vec::new();
        while let Some(job) = self.jobs.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            match self.process(job, &gpu) {
                Ok(()) => {}
                Err(error) if error.is::<mpsc::RecvError>() => break,
                Err(error) => {
                    if !self.is_single() {
                        self.bar.suspend(|| crate::report(&error));
                    }
                    failures.push(error);
                }
            }
            self.bar.inc(1);
        }
        failures
    }

    /// Fails with [`mpsc::RecvError`] if there is no context to send the file to.
    fn process(&self, job: &'a Job, gpu: &mpsc::Sender<Request<'a>>) -> Result<()> {
        let name = files::source_name(&job.source);
        let failure = || format!("cannot {} {name}", F::VERB);
        let output = (job.output.as_ref()).map_err(|why| anyhow!("{why}").context(failure()))?;
        let _held =
            (!self.is_single()).then(|| self.allowance.take(files::decoded_size(&job.source)));

        let start = Instant::now();
        let (input, notes) = files::read(&job.source, self.read)?;
        let (reading, size) = (start.elapsed(), input.size());
        self.say(notes);

        let mut result = self.filter.blank(&input, output).with_context(failure)?;
        touch_pages(result.samples.bytes_mut());

        let (reply, answer) = mpsc::channel();
        // A request that cannot be sent is dropped, and its reply with it.
        drop(gpu.send(Request {
            output,
            input,
            result,
            reply,
        }));
        let Reply {
            result,
            losses,
            time,
        } = answer.recv()?.with_context(failure)?;

        let start = Instant::now();
        self.say(output.write(&result)?);
        self.say(losses);
        if self.globals.verbose {
            self.say([format!(
                "{name} ({size}): read {reading:.1?}, GPU {time:.1?}, write {:.1?}",
                start.elapsed()
            )]);
        }
        Ok(())
    }

    fn say(&self, notes: impl IntoIterator<Item = String>) {
        for note in notes {
            self.bar.suspend(|| self.globals.note(note));
        }
    }
}

/// Makes the system supply fresh memory now, on a worker, and not while the GPU's thread fills it.
fn touch_pages(zeros: &mut [u8]) {
    for byte in zeros.iter_mut().step_by(4096) {
        *byte = std::hint::black_box(0);
    }
}
