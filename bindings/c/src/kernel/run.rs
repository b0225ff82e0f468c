//! Runs a kernel with the arguments that it keeps.

use std::rc::Rc;

use quadpass::AnyArray;

use super::bind::Binding;
use super::{Contents, KernelMut, get};
use crate::array::{self, Array, ArrayMut};
use crate::boundary::{args, call};
use crate::status::{Result, ensure, qp_status};

/// An array that a run writes, and what messages call it.
#[derive(Clone)]
struct Output {
    name: String,
    array: Rc<Array>,
}

impl Output {
    fn new(handle: ArrayMut, name: String) -> Result<Self> {
        let array = Rc::clone(array::get(handle, &name)?);
        Ok(Self { name, array })
    }

    /// The argument `outputs`, in which no array may come twice.
    fn list(handles: &[ArrayMut]) -> Result<Vec<Self>> {
        let mut outputs: Vec<Self> = Vec::new();
        for (index, &handle) in handles.iter().enumerate() {
            let output = Self::new(handle, format!("outputs[{index}]"))?;
            for earlier in &outputs {
                ensure!(
                    !Rc::ptr_eq(&earlier.array, &output.array),
                    "{} is the same array as {}; give each output its own",
                    output.name,
                    earlier.name
                );
            }
            outputs.push(output);
        }
        Ok(outputs)
    }
}

/// Sets the `step_index` that later runs see. It is 0 at first, and no run changes it: each call of
/// `qp_run_steps` counts up from it anew.
#[unsafe(no_mangle)]
pub extern "C" fn qp_set_step_index(kernel: KernelMut, index: u64) -> qp_status {
    call("qp_set_step_index", || {
        get(kernel)?.arguments.borrow_mut().step_index = index;
        Ok(())
    })
}

/// Has later runs of a raw kernel launch this many workgroups along each axis. Three zeros bring back
/// the default, which is just enough for an invocation to each element. The run checks the counts.
#[unsafe(no_mangle)]
pub extern "C" fn qp_set_workgroups(kernel: KernelMut, x: usize, y: usize, z: usize) -> qp_status {
    call("qp_set_workgroups", || {
        let counts = Some([x, y, z]).filter(|&counts| counts != [0; 3]);
        get(kernel)?.arguments.borrow_mut().workgroups = counts;
        Ok(())
    })
}

/// Runs a kernel of one output, once for each element of `dst`. Every input must have been bound and
/// every uniform set that has no default.
///
/// It gives `QP_ERROR_KERNEL_FAULT` if the driver cut a loop short. Only llvmpipe does that, and only there
/// does a run of a kernel with loops wait for its result.
#[unsafe(no_mangle)]
pub extern "C" fn qp_run(kernel: KernelMut, dst: ArrayMut) -> qp_status {
    call("qp_run", || {
        let contents = get(kernel)?;
        let dst = Output::new(dst, "dst".to_owned())?;
        run(contents, None, &[dst])
    })
}

/// As `qp_run`, into `count` arrays of one shape, in the order of the kernel's `out` parameters.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_run_all(
    kernel: KernelMut,
    outputs: *const ArrayMut,
    count: usize,
) -> qp_status {
    call("qp_run_all", || {
        // SAFETY: the caller vouches for the handles.
        let outputs = unsafe { args::list(outputs, count, "outputs") }?;
        run(get(kernel)?, None, &Output::list(outputs)?)
    })
}

/// As `qp_run_all`, but takes `steps` steps and writes the outputs of the last. After each, the outputs
/// replace the inputs that were declared first, in order, and `step_index` goes up by one. Those inputs
/// are the *fields*. Where it pays, one pass takes many steps.
///
/// An output may be the array that is bound to its own field, so that each call goes on from the last.
/// That needs memory for one more array of its size, and after a failure it is as it was. Every other
/// array that is bound stays as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_run_steps(
    kernel: KernelMut,
    steps: u64,
    outputs: *const ArrayMut,
    count: usize,
) -> qp_status {
    call("qp_run_steps", || {
        // SAFETY: the caller vouches for the handles.
        let outputs = unsafe { args::list(outputs, count, "outputs") }?;
        run_steps(get(kernel)?, steps, &Output::list(outputs)?)
    })
}

/// No run can write an array that it reads. So for an output that is its own field, the steps write a
/// spare array, and the two then exchange their textures.
fn run_steps(contents: &Contents, steps: u64, outputs: &[Output]) -> Result<()> {
    let mut written = outputs.to_vec();
    let mut exchanges = Vec::new();
    for (output, field) in written.iter_mut().zip(&contents.arguments.borrow().inputs) {
        if let Some(Binding::Array(field)) = field
            && Rc::ptr_eq(field, &output.array)
        {
            let spare = Rc::new(field.zeros_like()?);
            output.array = Rc::clone(&spare);
            exchanges.push((Rc::clone(field), spare));
        }
    }

    run(contents, Some(steps), &written)?;
    for (field, spare) in exchanges {
        field.exchange(&spare);
    }
    Ok(())
}

fn run(contents: &Contents, steps: Option<u64>, outputs: &[Output]) -> Result<()> {
    let kernel = &contents.kernel;
    let arguments = contents.arguments.borrow();

    // The arrays are borrowed first, since the call borrows from them in turn.
    let mut arrays = Vec::new();
    let mut mipmaps = Vec::new();
    for ((name, _), binding) in kernel.inputs().zip(&arguments.inputs) {
        match binding {
            Some(Binding::Array(array)) => arrays.push((name, array.read())),
            Some(Binding::Mipmaps(levels)) => mipmaps.push((name, &levels.mipmaps)),
            // The library names an input that has not been bound.
            None => {}
        }
    }

    let mut call = kernel.call().step_index(arguments.step_index);
    for (name, array) in &arrays {
        call = call.bind(name, &**array);
    }
    for (name, mipmaps) in mipmaps {
        call = call.bind_mipmaps(name, mipmaps);
    }
    for (uniform, numbers) in kernel.uniforms().iter().zip(&arguments.uniforms) {
        if let Some(numbers) = numbers {
            call = call.set_numbers(uniform.name(), numbers);
        }
    }
    if let Some(counts) = arguments.workgroups {
        call = call.workgroups(counts);
    }
    if let Some(count) = steps {
        call = call.steps(count);
    }

    let mut borrowed = Vec::new();
    for output in outputs {
        borrowed.push(output.array.write(&output.name)?);
    }
    let mut outputs: Vec<&mut dyn AnyArray> = Vec::new();
    for array in &mut borrowed {
        outputs.push(&mut **array);
    }
    Ok(call.run_into_all(&mut outputs)?)
}
