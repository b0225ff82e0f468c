//! A kernel that is reloaded when its file is saved, and may be stepped as a simulation.

use anyhow::Result;
use quadpass::{Border, Context, DynArray, Kernel, Timing};

use super::knobs::{Knobs, Uniform};
use super::pace::Pace;
use super::scene::{Layer, Scene, natural_range};
use super::status::file_name;
use super::watch::Watch;
use crate::files::Origin;
use crate::kernels::{Job, Runner, Source, fed_back, shape_of};

pub struct Plan {
    pub job: Job,
    pub source: Source,
    pub watch: Option<Watch<Source>>,
    /// None, unless it is a simulation.
    pub pace: Option<Pace>,
}

/// The last kernel that worked.
struct Loaded {
    source: Source,
    kernel: Kernel,
    runner: Runner,
}

pub struct Live {
    job: Job,
    watch: Option<Watch<Source>>,
    pace: Option<Pace>,
    /// The first input if it has the output's shape, else zeros.
    start: (DynArray, Origin),
    ranges: Vec<[f32; 2]>,
    loaded: Option<Loaded>,
    knobs: Knobs,
    output: usize,
    /// Text that has not been tried yet.
    incoming: Option<Source>,
    wants_rebuild: bool,
    problem: Option<String>,
}

impl Live {
    pub fn new(gpu: &Context, plan: Plan) -> Result<Self> {
        let job = plan.job;
        let start = match job.inputs.first() {
            Some(data) if shape_of(data) == job.shape => {
                (DynArray::upload(gpu, data.view()?)?, data.origin.clone())
            }
            _ => (DynArray::zeros(gpu, job.shape, 1)?, job.origin(0, 1)),
        };
        Ok(Self {
            ranges: job.inputs.iter().map(|data| natural_range(data)).collect(),
            job,
            watch: plan.watch,
            pace: plan.pace,
            start,
            loaded: None,
            knobs: Knobs::default(),
            output: 0,
            incoming: Some(plan.source),
            wants_rebuild: false,
            problem: None,
        })
    }

    /// Switches to `source`, or changes nothing. A simulation goes on from where it was, if it can.
    fn load(&mut self, gpu: &Context, source: Source, reset: bool) -> Result<Option<Timing>> {
        let kernel = self.job.declarations.builder(&source)?.build(gpu)?;
        let knobs = self.knobs.renewed(self.uniforms_of(&kernel));
        let old_knobs = std::mem::replace(&mut self.knobs, knobs);
        self.apply_knobs();
        self.start(gpu, source, kernel, reset).inspect_err(|_| {
            self.knobs = old_knobs;
            self.apply_knobs();
        })
    }

    /// Each uniform that has a value, from a flag or from the kernel's file.
    fn uniforms_of(&self, kernel: &Kernel) -> Vec<Uniform> {
        let mut uniforms = Vec::new();
        for uniform in kernel.uniforms() {
            let name = uniform.name();
            let of = uniform.uniform_type().to_string();
            let given = self.job.declarations.numbers_of(name);
            let numbers = given.or(uniform.default_numbers());
            uniforms
                .extend(numbers.map(|numbers| Uniform::new(name, &of, numbers, uniform.range())));
        }
        uniforms
    }

    fn apply_knobs(&mut self) {
        let values = self.knobs.values();
        let owned = values.map(|(name, numbers)| (name.to_owned(), numbers.to_vec()));
        self.job.declarations.overrides = owned.collect();
    }

    fn start(
        &mut self,
        gpu: &Context,
        source: Source,
        kernel: Kernel,
        reset: bool,
    ) -> Result<Option<Timing>> {
        let declarations = &self.job.declarations;
        let simulates = self.pace.is_some();
        if let Some(old) = &mut self.loaded
            && simulates
            && !reset
            && old.kernel.output_channels() == kernel.output_channels()
        {
            (old.source, old.kernel) = (source, kernel);
            return Ok(None);
        }

        let fed_back = match simulates {
            true => fed_back(&self.job, &kernel)?,
            false => 0,
        };
        let mut runner = Runner::new(gpu, &self.job, &kernel, fed_back)?;
        let mut timing = None;
        if !simulates {
            // A driver may finish compiling in the first run, so it is the second that is timed.
            runner.step(declarations, &kernel, 1)?;
            drop(runner);
            runner = Runner::new(gpu, &self.job, &kernel, fed_back)?;
            let timer = gpu.start_timer()?;
            runner.step(declarations, &kernel, 1)?;
            timing = Some(timer.stop()?);
        }
        self.output = self.output.min(kernel.output_channels().len() - 1);
        self.loaded = Some(Loaded {
            source,
            kernel,
            runner,
        });
        Ok(timing)
    }

    /// Takes this frame's steps, and returns the time of one.
    fn step(&mut self, gpu: &Context) -> Result<Option<Timing>> {
        let (Some(pace), Some(Loaded { kernel, runner, .. })) = (&mut self.pace, &mut self.loaded)
        else {
            return Ok(None);
        };
        let count = pace.take(runner.steps());
        if count == 0 {
            return Ok(None);
        }
        let timer = gpu.start_timer()?;
        runner
            .step(&self.job.declarations, kernel, count)
            .inspect_err(|_| pace.paused = true)?;
        let mut timing = timer.stop()?;
        timing.elapsed = timing.elapsed.div_f64(count as f64);
        Ok(Some(timing))
    }

    fn noting(&mut self, result: Result<Option<Timing>>) -> Option<Timing> {
        result.unwrap_or_else(|error| {
            self.problem = Some(format!("{error:#}"));
            None
        })
    }

    fn range(&self, output: usize) -> [f32; 2] {
        *(self.ranges.get(output).or(self.ranges.first())).unwrap_or(&[0.0, 1.0])
    }
}

impl Scene for Live {
    fn keys(&self) -> Vec<&'static str> {
        let outputs = (self.loaded.as_ref()).map_or(1, |last| last.kernel.output_channels().len());
        let of_outputs: &[&str] = if outputs > 1 { &["o:output"] } else { &[] };
        let of_pace: &[&str] = if self.pace.is_some() {
            &Pace::KEYS
        } else {
            &[]
        };
        [of_outputs, of_pace, self.knobs.keys()].concat()
    }

    fn press(&mut self, key: char) {
        if let ('o', Some(loaded)) = (key, &self.loaded) {
            self.output = (self.output + 1) % loaded.kernel.output_channels().len();
        }
        self.wants_rebuild |= self.knobs.press(key);
        if let Some(pace) = &mut self.pace {
            pace.press(key);
        }
    }

    fn border(&mut self) -> &mut Border {
        &mut self.job.declarations.border
    }

    fn invalidate(&mut self) {
        self.wants_rebuild = true;
    }

    fn poll(&mut self) -> bool {
        match self.watch.as_mut().and_then(Watch::changed) {
            Some(Ok(source)) => self.incoming = Some(source),
            Some(Err(why)) => (self.incoming, self.problem) = (None, Some(why)),
            None => return false,
        }
        true
    }

    fn is_running(&self) -> bool {
        self.loaded.is_some() && self.pace.as_ref().is_some_and(|pace| !pace.paused)
    }

    fn advance(&mut self, gpu: &Context) -> Option<Timing> {
        let mut timing = None;
        let reset = self.pace.as_mut().is_some_and(Pace::take_reset);
        if (std::mem::take(&mut self.wants_rebuild) || reset)
            && let Some(loaded) = &self.loaded
        {
            let result = self.load(gpu, loaded.source.clone(), reset);
            timing = self.noting(result);
        }
        if let Some(source) = self.incoming.take() {
            self.problem = None;
            let result = self.load(gpu, source, false);
            timing = self.noting(result).or(timing);
        }
        let result = self.step(gpu);
        self.noting(result).or(timing)
    }

    fn before(&self) -> Layer<'_> {
        Layer {
            array: &self.start.0,
            origin: self.start.1.clone(),
            range: self.range(0),
        }
    }

    fn after(&self) -> Layer<'_> {
        let Some(loaded) = &self.loaded else {
            return self.before();
        };
        let array = loaded.runner.result(self.output);
        Layer {
            array,
            origin: self.job.origin(self.output, array.channels()),
            range: self.range(self.output),
        }
    }

    fn status(&self) -> String {
        let Some(Loaded { kernel, runner, .. }) = &self.loaded else {
            return "no kernel yet".into();
        };
        let mut status = file_name(kernel.name()).to_owned();
        if let outputs @ 2.. = kernel.output_channels().len() {
            status += &format!(", output {} of {outputs}", self.output + 1);
        }
        if let Some(pace) = &self.pace {
            status += &pace.status(runner.steps());
        }
        status + &self.knobs.status()
    }

    fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }
}
