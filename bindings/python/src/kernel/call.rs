//! One run of a kernel.

use std::rc::Rc;

use pyo3::prelude::*;
use quadpass::{AnyArray, DynArray, Stream};

use super::{Kernel, Mipmaps};
use crate::error::Result;
use crate::floats::Floats;
use crate::host::Host;
use crate::worker::{Remote, Store};

/// All that a run is given, from a tuple in this order.
#[derive(FromPyObject)]
pub struct Call(
    /// Each input's name and array.
    Vec<(String, Argument)>,
    /// Each uniform's name and numbers.
    Vec<(String, Vec<f64>)>,
    /// How many steps to take, if the outputs are to replace the inputs.
    Option<u64>,
    /// The `step_index` of the first step.
    u64,
    /// The workgroups of a raw kernel.
    Option<[usize; 3]>,
);

enum Argument {
    Resident(Remote<DynArray>),
    Mipmaps(Remote<quadpass::Mipmaps>),
    Host(Host),
}

impl FromPyObject<'_, '_> for Argument {
    type Error = PyErr;

    // A derived one would build an exception for each variant that it passes over.
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(array) = object.cast::<Floats>() {
            return Ok(Self::Resident(array.get().remote.clone()));
        }
        if let Ok(mipmaps) = object.cast::<Mipmaps>() {
            return Ok(Self::Mipmaps(mipmaps.get().remote.clone()));
        }
        object.extract().map(Self::Host)
    }
}

/// An [`Argument`] that has been looked up in the store.
enum Found<'a> {
    Resident(Rc<DynArray>),
    Mipmaps(Rc<quadpass::Mipmaps>),
    Host(&'a Host),
}

impl Call {
    /// Sets up the library's call, and gives it to `run`.
    fn run<R>(
        &self,
        kernel: &quadpass::Kernel,
        store: &Store<'_>,
        run: impl FnOnce(&quadpass::Call<'_>) -> Result<R>,
    ) -> Result<R> {
        let Self(inputs, uniforms, steps, step_index, workgroups) = self;
        let mut found = Vec::new();
        for (_, argument) in inputs {
            found.push(match argument {
                Argument::Resident(array) => Found::Resident(store.get(array)?),
                Argument::Mipmaps(mipmaps) => Found::Mipmaps(store.get(mipmaps)?),
                Argument::Host(host) => Found::Host(host),
            });
        }

        let mut call = kernel.call().step_index(*step_index);
        for ((name, _), argument) in inputs.iter().zip(&found) {
            call = match argument {
                Found::Resident(array) => call.bind(name, &**array),
                Found::Mipmaps(mipmaps) => call.bind_mipmaps(name, mipmaps),
                Found::Host(host) => call.bind_host(name, host.view()?),
            };
        }
        for (name, numbers) in uniforms {
            call = call.set_numbers(name, numbers);
        }
        if let Some(count) = steps {
            call = call.steps(*count);
        }
        if let Some(counts) = workgroups {
            call = call.workgroups(*counts);
        }
        run(&call)
    }

    fn host_inputs(&self) -> Vec<&Host> {
        let mut hosts = Vec::new();
        for (_, argument) in &self.0 {
            if let Argument::Host(host) = argument {
                hosts.push(host);
            }
        }
        hosts
    }

    /// Runs into new arrays. With no `shape`, the library finds one.
    pub fn into_arrays(
        self,
        py: Python<'_>,
        kernel: &Kernel,
        shape: Option<(usize, usize)>,
    ) -> PyResult<Vec<Floats>> {
        kernel.remote.with(py, move |kernel, store| {
            let outputs = self.run(kernel, store, |call| match shape {
                None => Ok(call.run_all()?),
                Some(shape) => run_over(call, store.context()?, shape, kernel.output_channels()),
            })?;
            let keep = |output| Floats::keep(store, output);
            Ok(outputs.into_iter().map(keep).collect())
        })
    }

    /// Streams into host memory.
    pub fn into_host(
        self,
        py: Python<'_>,
        kernel: &Kernel,
        mut outputs: Vec<Host>,
    ) -> PyResult<()> {
        let remote = kernel.remote.clone();
        kernel.remote.worker().run_writing(py, move |store| {
            let stream = Stream::new(store.context()?);
            let mut views = Host::views_mut(&mut outputs, &self.host_inputs())?;
            self.run(&*store.get(&remote)?, store, |call| {
                stream.run_all(call, &mut views)?;
                Ok(())
            })
        })
    }
}

fn run_over(
    call: &quadpass::Call<'_>,
    context: &quadpass::Context,
    shape: (usize, usize),
    channels: &[usize],
) -> Result<Vec<DynArray>> {
    let mut outputs = Vec::new();
    for &channels in channels {
        outputs.push(DynArray::zeros(context, shape, channels)?);
    }
    let borrowed = outputs.iter_mut().map(|one| one as &mut dyn AnyArray);
    call.run_into_all(&mut borrowed.collect::<Vec<_>>())?;
    Ok(outputs)
}
