//! Steps a kernel whose arrays stay on the GPU.

use anyhow::{Result, ensure};
use quadpass::{AnyArray, Context, DynArray, ErrorKind, Kernel};

use super::{Declarations, Job, TYPES, shape_of, size_text};

impl Declarations {
    /// Checks that each output has the type of the input that it is to replace.
    pub fn check_feedback(&self, kernel: &Kernel) -> Result<()> {
        for (input, &channels) in self.inputs.iter().zip(kernel.output_channels()) {
            ensure!(
                input.channels == channels,
                "{}: each step's {} replaces the input {}, but that is a {}",
                kernel.name(),
                TYPES[channels - 1],
                input.name,
                TYPES[input.channels - 1]
            );
        }
        Ok(())
    }
}

/// How many of the outputs become inputs after a step, having checked that they can.
pub fn fed_back(job: &Job, kernel: &Kernel) -> Result<usize> {
    job.declarations.check_feedback(kernel)?;
    let count = kernel.output_channels().len().min(job.inputs.len());
    for (name, data) in job.declarations.names().zip(&job.inputs[..count]) {
        ensure!(
            shape_of(data) == job.shape,
            "each step's output of {} replaces the input {name}, but that is {} (width x height)",
            size_text(job.shape),
            size_text(shape_of(data))
        );
    }
    Ok(count)
}

/// A kernel's inputs and outputs on the GPU. A step reads nothing back.
pub struct Runner {
    inputs: Vec<DynArray>,
    outputs: Vec<DynArray>,
    fed_back: usize,
    steps: u64,
    /// Whether there is room for the third copy of the state that several steps in one call need.
    has_room: bool,
}

impl Runner {
    /// Uploads the inputs. After each step, the first `fed_back` outputs replace the first inputs.
    pub fn new(
        gpu: &Context,
        job: &Job,
        kernel: &Kernel,
        fed_back: usize,
    ) -> quadpass::Result<Self> {
        let inputs = job
            .inputs
            .iter()
            .map(|data| DynArray::upload(gpu, data.view()?));
        let outputs = (kernel.output_channels().iter())
            .map(|&channels| DynArray::zeros(gpu, job.shape, channels));
        Ok(Self {
            inputs: inputs.collect::<Result<_, _>>()?,
            outputs: outputs.collect::<Result<_, _>>()?,
            fed_back,
            steps: 0,
            has_room: true,
        })
    }

    /// Takes `count` steps: in one call, which can fuse them, if there is room.
    pub fn step(
        &mut self,
        declarations: &Declarations,
        kernel: &Kernel,
        count: u64,
    ) -> quadpass::Result<()> {
        if count > 1 && self.has_room {
            match self.call(declarations, kernel, count) {
                Err(error) if error.kind() == ErrorKind::OutOfMemory => self.has_room = false,
                outcome => return outcome,
            }
        }
        (0..count).try_for_each(|_| self.call(declarations, kernel, 1))
    }

    fn call(
        &mut self,
        declarations: &Declarations,
        kernel: &Kernel,
        count: u64,
    ) -> quadpass::Result<()> {
        let mut call = declarations.call(kernel).step_index(self.steps);
        // A single run may have outputs that could replace no input.
        if count > 1 {
            call = call.steps(count);
        }
        for (name, input) in declarations.names().zip(&self.inputs) {
            call = call.bind(name, input);
        }
        let outputs = self.outputs.iter_mut();
        let mut outputs: Vec<_> = outputs.map(|output| output as &mut dyn AnyArray).collect();
        call.run_into_all(&mut outputs)?;
        if self.steps == 0 {
            // An 8-bit input is no place for floats. Replacing it now means that a state too large
            // for the GPU fails in the first step.
            for index in 0..self.fed_back {
                self.inputs[index] = self.outputs[index].try_clone()?;
            }
        }
        self.steps += count;
        // This is the ping-pong: what was written is read next, and what was read is written over.
        self.inputs[..self.fed_back].swap_with_slice(&mut self.outputs[..self.fed_back]);
        Ok(())
    }

    /// An output of the last step. Before the first, it is the input in its place, or zeros.
    pub fn result(&self, index: usize) -> &DynArray {
        match index < self.fed_back {
            true => &self.inputs[index],
            false => &self.outputs[index],
        }
    }

    /// The steps taken so far, which the viewer shows.
    #[cfg(feature = "viewer")]
    pub fn steps(&self) -> u64 {
        self.steps
    }
}
