//! A kernel's text, which is built once and then run on one frame or file after another.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::{Context as _, Result};
use quadpass::{Context, Kernel};

use super::work::Work;
use super::{Args, emit};
use crate::files::{Data, Notes, Output, UsageError};
use crate::globals::Globals;
use crate::kernels::{Job, Source, Watch};

pub struct Program<'a> {
    args: &'a Args,
    globals: &'a Globals,
    source: Source,
    /// An input's type follows its file, so a batch of grey and colour pictures needs two kernels.
    /// The key is the inputs' channels. `None` is a kernel that did not compile.
    kernels: HashMap<Vec<usize>, Option<Kernel>>,
    /// The notes that were said as they came, which later frames would only repeat.
    said: RefCell<Notes>,
}

/// Where a job stands among the others.
pub struct Turn<'a> {
    pub outputs: &'a [Output],
    /// Only a file's first frame is watched for stray reads, which slows it.
    pub is_first_frame: bool,
    /// Whether it has standard error to itself, for a bar and for notes that come as it goes.
    pub is_alone: bool,
}

impl<'a> Program<'a> {
    pub fn new(args: &'a Args, globals: &'a Globals, source: Source) -> Self {
        Self {
            args,
            globals,
            source,
            kernels: HashMap::new(),
            said: RefCell::default(),
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Returns a result for each output, and the notes that have not been said yet.
    pub fn run(&mut self, gpu: &Context, job: Job, turn: &Turn) -> Result<(Vec<Data>, Notes)> {
        let channels: Vec<_> = job.inputs.iter().map(|data| data.channels).collect();
        if !self.kernels.contains_key(&channels) {
            // If this fails, the compiler's message is given once and not for every file.
            self.kernels.insert(channels.clone(), None);
            let kernel = self.build(gpu, &job, turn.outputs)?;
            self.kernels.insert(channels.clone(), Some(kernel));
        }
        let kernel = self.kernels[&channels].as_ref().with_context(|| {
            let name = &self.source.name;
            let types = job.declarations.types();
            format!("{name} does not compile where {types}")
        })?;
        for (output, &channels) in turn.outputs.iter().zip(kernel.output_channels()) {
            output.check(job.shape.rows, job.shape.cols, channels)?;
        }

        let held_back = RefCell::new(Notes::new());
        let say = |note: String| {
            if turn.is_alone {
                self.globals.note(&note);
                self.said.borrow_mut().push(note);
            } else if !self.said.borrow().contains(&note) {
                held_back.borrow_mut().push(self.labelled(note, turn));
            }
        };
        let watch = Watch::new(&job, &say);
        if turn.is_first_frame {
            watch.probe(gpu, &job, &self.source);
        }
        let work = Work {
            args: self.args,
            globals: self.globals,
            gpu,
            kernel,
            outputs: turn.outputs,
            watch,
            say: &say,
            shows_progress: turn.is_alone,
        };
        let (results, losses) = work.run(job)?;
        Ok((results, [held_back.take(), losses].concat()))
    }

    /// Among the files of a batch, a note must say which one it is about.
    fn labelled(&self, note: String, turn: &Turn) -> String {
        match self.args.out_dir {
            Some(_) => format!("{}: {note}", turn.outputs[0].name()),
            None => note,
        }
    }

    fn build(&self, gpu: &Context, job: &Job, outputs: &[Output]) -> Result<Kernel> {
        let kernel = job.declarations.builder(&self.source)?.build(gpu)?;
        let (wanted, given) = (kernel.output_channels().len(), outputs.len());
        if wanted != given {
            let name = &self.source.name;
            let why = match self.args.out_dir {
                None => format!("give -o once for each output: {name} has {wanted}, not {given}"),
                Some(_) => {
                    format!("--out-dir takes a kernel with one output, but {name} has {wanted}")
                }
            };
            return Err(UsageError(why).into());
        }
        if self.args.emit_glsl {
            emit(&kernel)?;
        }
        Ok(kernel)
    }
}
