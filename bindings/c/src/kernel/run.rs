//! Runs a kernel with the arguments that it keeps.

use quadpass::AnyArray;

use super::bind::Binding;
use super::{KernelMut, get};
use crate::array::{ArrayMut, output};
use crate::boundary::{args, call};
use crate::status::{Result, qp_status};

/// Sets the `step_index` that later runs see. It is 0 at first, and no run changes it.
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
#[unsafe(no_mangle)]
pub extern "C" fn qp_run(kernel: KernelMut, dst: ArrayMut) -> qp_status {
    call("qp_run", || run(kernel, None, &[dst]))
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
        run(kernel, None, outputs)
    })
}

/// As `qp_run_all`, but takes `steps` steps and writes the outputs of the last. After each, the outputs
/// replace the inputs that were declared first, in order, and `step_index` goes up by one. The arrays that
/// are bound stay as they are. Where it pays, one pass takes many steps.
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
        run(kernel, Some(steps), outputs)
    })
}

fn run(kernel: KernelMut, steps: Option<u64>, outputs: &[ArrayMut]) -> Result<()> {
    let contents = get(kernel)?;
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

    let borrowed = outputs.iter().map(|&handle| output(handle, "an output"));
    let mut borrowed = borrowed.collect::<Result<Vec<_>>>()?;
    let mut outputs: Vec<&mut dyn AnyArray> = Vec::new();
    for array in &mut borrowed {
        outputs.push(&mut **array);
    }
    Ok(call.run_into_all(&mut outputs)?)
}
