//! Runs a kernel on one set of inputs: once, or for many steps.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use quadpass::{Context, ErrorKind, Kernel, Stream, Summary};

use super::{Args, saves};
use crate::clipping::{self, Levels};
use crate::files::{self, Data, Depth, Notes, Output};
use crate::globals::Globals;
use crate::kernels::{Job, Runner, Watch, download, fed_back, zeros};
use crate::progress;

pub struct Work<'a> {
    pub args: &'a Args,
    pub globals: &'a Globals,
    pub gpu: &'a Context,
    pub kernel: &'a Kernel,
    pub outputs: &'a [Output],
    pub watch: Watch<'a>,
    /// Takes the notes that should not wait for the end of a long simulation.
    pub say: &'a dyn Fn(String),
    pub shows_progress: bool,
}

impl Work<'_> {
    /// Returns a result for each output, and what their forms could not hold.
    pub fn run(&self, job: Job) -> Result<(Vec<Data>, Notes)> {
        match self.args.steps {
            None => self.once(&job),
            Some(steps) => Ok((self.simulate(job, steps)?, Notes::new())),
        }
    }

    fn once(&self, job: &Job) -> Result<(Vec<Data>, Notes)> {
        let mut results = self.blank_results(job)?;
        for (result, output) in results.iter_mut().zip(self.outputs) {
            // Where the host must still change the kind of alpha, it needs the floats.
            if output.target(result).alpha == result.alpha() {
                *result = output.blank(result, result.channels)?;
            }
        }
        let mut work = || self.stream(job, 0..1, &mut results);
        let summaries = match self.shows_progress {
            true => progress::of_ops(self.globals, self.gpu, work)?,
            false => work()?,
        };
        let mut notes = Notes::new();
        for (index, (result, summary)) in results.iter().zip(&summaries).enumerate() {
            let depth = result.samples.depth();
            let output = &self.outputs[index];
            let levels = [Levels::UNCHANGED; 4];
            notes.extend(clipping::note(
                summary,
                &levels,
                depth,
                output,
                ".npy keeps them",
            ));
        }
        Ok((results, notes))
    }

    fn simulate(&self, job: Job, steps: u64) -> Result<Vec<Data>> {
        let fed_back = fed_back(&job, self.kernel)?;
        let started = Runner::new(self.gpu, &job, self.kernel, fed_back).and_then(|mut runner| {
            let step = |kernel: &Kernel| runner.step(&job.declarations, kernel, 1);
            self.watch.run(self.kernel, step).map(|()| runner)
        });
        let mut runner = match started {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                return self.simulate_on_host(job, steps, fed_back);
            }
            started => started?,
        };
        let bar = self.bar(steps);
        for stretch in self.stretches(steps) {
            // The first step has been taken.
            if stretch.start > 0 {
                let count = stretch.end - stretch.start;
                let work = || runner.step(&job.declarations, self.kernel, count);
                progress::following(&bar, stretch.clone(), self.gpu, work)?;
            }
            if self.is_saved(stretch.end) {
                bar.suspend(|| self.save(stretch.end, &self.download(&job, &runner)?))?;
            }
        }
        drop(bar);
        self.download(&job, &runner)
    }

    fn simulate_on_host(&self, mut job: Job, steps: u64, fed_back: usize) -> Result<Vec<Data>> {
        (self.say)("the state does not fit in GPU memory, so it is streamed through it".into());
        let bar = self.bar(steps);
        let mut results = Vec::new();
        for stretch in self.stretches(steps) {
            // The results of the stretch before, if there was one, replace the first inputs.
            for (input, result) in job.inputs[..fed_back].iter_mut().zip(results) {
                *input = Arc::new(result);
            }
            results = self.blank_results(&job)?;
            let work = || self.stream(&job, stretch.clone(), &mut results);
            progress::following(&bar, stretch.clone(), self.gpu, work)?;
            if self.is_saved(stretch.end) {
                bar.suspend(|| self.save(stretch.end, &results))?;
            }
        }
        Ok(results)
    }

    fn bar(&self, steps: u64) -> ProgressBar {
        match self.shows_progress {
            true => progress::of_steps(self.globals, steps),
            false => ProgressBar::hidden(),
        }
    }

    fn download(&self, job: &Job, runner: &Runner) -> Result<Vec<Data>> {
        let mut results = Vec::new();
        for (index, &channels) in self.kernel.output_channels().iter().enumerate() {
            results.push(download(runner.result(index), job.origin(index, channels))?);
        }
        self.watch.look_at(&results, &[]);
        Ok(results)
    }

    /// The steps, counted from 0, in the runs that one call takes. A run ends where a step is saved.
    /// The first step is a run of its own, since it alone is watched for stray reads. So 10 steps,
    /// with every fourth saved, are `0..1`, `1..4`, `4..8` and `8..10`.
    fn stretches(&self, steps: u64) -> impl Iterator<Item = Range<u64>> {
        let every = self.args.save_every.unwrap_or(steps);
        std::iter::successors(Some(0..1), move |last: &Range<u64>| {
            let start = last.end;
            let to_next_save = every - start % every;
            (start < steps).then(|| start..start + to_next_save.min(steps - start))
        })
    }

    fn blank_results(&self, job: &Job) -> Result<Vec<Data>> {
        let mut results = Vec::new();
        for (index, &channels) in self.kernel.output_channels().iter().enumerate() {
            let origin = job.origin(index, channels);
            results.push(zeros(job.shape, channels, Depth::F32, origin)?);
        }
        Ok(results)
    }

    fn stream(&self, job: &Job, steps: Range<u64>, results: &mut [Data]) -> Result<Vec<Summary>> {
        let inputs = job.inputs.iter().map(|data| data.view());
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let is_integer = |result: &Data| result.samples.depth() != Depth::F32;
        let may_clip = results.iter().any(is_integer);
        let views = results.iter_mut().map(Data::view_mut);
        let mut views = views.collect::<Result<Vec<_>, _>>()?;
        let stream = Stream::new(self.gpu).measure_range(may_clip);
        let summaries = self.watch.run(self.kernel, |kernel| {
            let mut call = job.declarations.call(kernel).step_index(steps.start);
            let count = steps.end - steps.start;
            if count > 1 {
                call = call.steps(count);
            }
            for (name, &input) in job.declarations.names().zip(&inputs) {
                call = call.bind_host(name, input);
            }
            stream.run_all(&call, &mut views)
        })?;
        self.watch.look_at(results, &summaries);
        Ok(summaries)
    }

    fn is_saved(&self, step: u64) -> bool {
        (self.args.save_every).is_some_and(|every| step.is_multiple_of(every))
    }

    /// Writes all of a step's results under numbered names, or none.
    fn save(&self, step: u64, results: &[Data]) -> Result<()> {
        let outputs = saves::outputs_of_step(self.args, step)?;
        let notes = files::write_all(&outputs, results)?;
        notes.into_iter().for_each(self.say);
        Ok(())
    }
}
