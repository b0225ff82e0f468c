//! The threads of a batch.
//!
//! A context belongs to its thread, so the main thread opens it and does all the GPU's work. Each
//! worker takes a file through the frame loop: it decodes a frame, hands it over, waits for the
//! result and encodes that. Decoding thus starts while the context opens, and encoding goes on while
//! it closes.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, slice, thread};

use anyhow::{Context as _, Result, anyhow, ensure};
use indicatif::ProgressBar;
use quadpass::Context;

use super::allowance::Allowance;
use super::jobs::Job;
use crate::files::{self, Data, Notes, Output, ReadOptions, UsageError};
use crate::frames::FrameLoop;
use crate::globals::Globals;
use crate::progress;

/// The most bytes of decoded input in hand at once, unless a single file is larger.
const DECODED_BYTES: u64 = 1 << 30;

/// Marks an error that every file would meet.
#[derive(Debug)]
pub struct Hopeless;

impl fmt::Display for Hopeless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no file can be done")
    }
}

/// One decoded frame, on its way to the GPU.
pub struct Task<'a, P> {
    pub source: &'a Path,
    pub output: &'a Output,
    pub input: Arc<Data>,
    /// What the worker made ready for it.
    pub prepared: P,
    pub is_first_frame: bool,
    /// Whether it may draw a bar. Among several files, the batch has its own.
    pub shows_progress: bool,
}

struct Request<'a, P> {
    task: Task<'a, P>,
    /// Whether its file is known to have no more frames.
    is_last: bool,
    reply: mpsc::Sender<Result<Reply>>,
}

struct Reply {
    result: Data,
    losses: Notes,
    time: Duration,
}

/// What the workers share.
pub struct Batch<'a> {
    globals: &'a Globals,
    read: &'a ReadOptions,
    /// What is done to a file, to follow "cannot".
    verb: &'a str,
    jobs: &'a [Job],
    next: AtomicUsize,
    allowance: Allowance,
    /// Hidden for a single file, whose bar follows the GPU instead.
    bar: ProgressBar,
}

impl<'a> Batch<'a> {
    pub fn new(
        globals: &'a Globals,
        read: &'a ReadOptions,
        verb: &'a str,
        jobs: &'a [Job],
    ) -> Self {
        Self {
            globals,
            read,
            verb,
            jobs,
            next: AtomicUsize::new(0),
            allowance: Allowance::new(DECODED_BYTES),
            bar: match jobs.len() {
                1 => ProgressBar::hidden(),
                count => progress::of_files(globals, count),
            },
        }
    }

    /// Calls `prepare` on a worker for each frame of each file, and then `compute` on this thread.
    ///
    /// A file that fails is reported, and the rest are done. But a [`UsageError`] from `compute`
    /// would come again for every file, so it ends the batch, as does one marked [`Hopeless`].
    pub fn run<P: Send>(
        self,
        prepare: impl Fn(&Data, &Output) -> Result<P> + Sync,
        compute: impl FnMut(&Context, Task<'a, P>) -> Result<(Data, Notes)>,
    ) -> Result<()> {
        // One more than the cores, since one is usually waiting for the GPU.
        let workers = thread::available_parallelism().map_or(1, NonZero::get) + 1;
        let mut failures: Vec<_> = thread::scope(|scope| {
            let (sender, requests) = mpsc::channel();
            let spawn =
                |sender| thread::Builder::new().spawn_scoped(scope, || self.work(&prepare, sender));
            let workers = std::iter::repeat_n(sender, workers.min(self.jobs.len()))
                .map(spawn)
                .collect::<Result<Vec<_>, _>>()
                .context("cannot start a thread")?;
            self.serve(requests, compute)?;
            let joined = workers.into_iter().map(|worker| worker.join());
            let failures =
                joined.flat_map(|failures| failures.unwrap_or_else(|panic| resume_unwind(panic)));
            anyhow::Ok(failures.collect())
        })?;

        if let Some(error) = failures.pop_if(|_| self.is_single()) {
            return Err(error);
        }
        let (failed, count) = (failures.len(), self.jobs.len());
        ensure!(failed == 0, "{failed} of {count} files failed");
        Ok(())
    }

    fn is_single(&self) -> bool {
        self.jobs.len() == 1
    }

    /// Opens the context, answers requests until no more can come, and closes it.
    fn serve<P>(
        &self,
        requests: mpsc::Receiver<Request<'a, P>>,
        mut compute: impl FnMut(&Context, Task<'a, P>) -> Result<(Data, Notes)>,
    ) -> Result<()> {
        let gpu = self.globals.open()?;
        let mut unfinished = self.jobs.len();
        for request in requests {
            let start = Instant::now();
            let reply = match compute(&gpu, request.task) {
                Ok((result, losses)) => Ok(Reply {
                    result,
                    losses,
                    time: start.elapsed(),
                }),
                Err(error) if error.is::<UsageError>() || error.is::<Hopeless>() => {
                    return Err(error);
                }
                Err(error) => Err(error),
            };
            // Its worker waits for this, unless it has panicked.
            let _ = request.reply.send(reply);
            unfinished -= usize::from(request.is_last);
            if unfinished == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Takes files until none is left, and returns the errors of those that failed.
    fn work<P>(
        &self,
        prepare: &impl Fn(&Data, &Output) -> Result<P>,
        gpu: mpsc::Sender<Request<'a, P>>,
    ) -> Vec<anyhow::Error> {
        let mut failures = Vec::new();
        while let Some(job) = self.jobs.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            match self.process(job, prepare, &gpu) {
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
    fn process<P>(
        &self,
        job: &'a Job,
        prepare: &impl Fn(&Data, &Output) -> Result<P>,
        gpu: &mpsc::Sender<Request<'a, P>>,
    ) -> Result<()> {
        let name = files::source_name(&job.source);
        let failure = || format!("cannot {} {name}", self.verb);
        let output = match &job.output {
            Ok(output) => output,
            Err(why) => return Err(anyhow!("{why}").context(failure())),
        };
        // This waits until the other workers leave room for the file, and holds that room to the end.
        let _held =
            (!self.is_single()).then(|| self.allowance.take(files::decoded_size(&job.source)));

        let say = |note: String| self.bar.suspend(|| self.globals.note(note));
        let frames = FrameLoop::new([&job.source], self.read, slice::from_ref(output), &say);
        let mut size = String::new();
        let mut computing = Duration::ZERO;
        let totals = frames.run(|mut frame| {
            let input = frame.inputs.remove(0);
            size = input.size();
            let task = Task {
                source: &job.source,
                output,
                prepared: prepare(&input, output).with_context(failure)?,
                input,
                is_first_frame: frame.number == 0,
                shows_progress: frame.number == 0 && self.is_single(),
            };
            let (reply, answer) = mpsc::channel();
            // A request that cannot be sent is dropped, and its reply with it.
            drop(gpu.send(Request {
                task,
                is_last: frame.is_last,
                reply,
            }));
            let reply = answer.recv()?.with_context(failure)?;
            computing += reply.time;
            Ok((vec![reply.result], reply.losses))
        })?;

        if self.globals.verbose {
            if totals.frames > 1 {
                size = format!("{} frames, the last of {size}", totals.frames);
            }
            let (reading, writing) = (totals.reading, totals.writing);
            say(format!(
                "{name} ({size}): read {reading:.1?}, GPU {computing:.1?}, write {writing:.1?}"
            ));
        }
        Ok(())
    }
}
