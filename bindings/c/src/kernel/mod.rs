//! Users' kernels.
//!
//! In Rust a `Call` borrows its arrays for one run. C has no lifetimes, and its programmers know GL's
//! way: a program keeps its uniforms and its textures until they are set again. So a kernel's handle
//! keeps its arguments, and each run makes a `Call` of them.

pub mod input;

pub mod raw;

pub mod builder;

pub mod mipmaps;

pub mod bind;

pub mod uniform;

pub mod run;

pub mod chain;

use std::cell::RefCell;
use std::rc::Rc;

use quadpass::{Context, Kernel};

use crate::boundary::{Local, args, free};
use crate::status::{Result, invalid};
use bind::Binding;

/// A compiled kernel, with the arrays that are bound to it and the values of its uniforms. Those stay
/// from run to run. A call that fails to change one leaves it as it was.
pub struct qp_kernel(Local<Contents>);

/// `qp_kernel *`.
pub type KernelMut<'a> = Option<&'a qp_kernel>;

struct Contents {
    context: Rc<Context>,
    kernel: Kernel,
    arguments: RefCell<Arguments>,
}

/// All that the next run is given. Inputs and uniforms have a slot each, in the order of their
/// declarations.
struct Arguments {
    inputs: Vec<Option<Binding>>,
    uniforms: Vec<Option<Vec<f64>>>,
    workgroups: Option<[usize; 3]>,
    step_index: u64,
}

impl qp_kernel {
    fn new(context: &Rc<Context>, kernel: Kernel) -> Self {
        let arguments = Arguments {
            inputs: vec![None; kernel.inputs().len()],
            uniforms: vec![None; kernel.uniforms().len()],
            workgroups: None,
            step_index: 0,
        };
        Self(Local::new(Contents {
            context: Rc::clone(context),
            kernel,
            arguments: RefCell::new(arguments),
        }))
    }
}

fn get(handle: Option<&qp_kernel>) -> Result<&Contents> {
    args::required(handle, "kernel")?.0.get("kernel")
}

/// The slot and the declaration of `name`, among a kernel's inputs or its uniforms, as `what` says.
fn find<'a, D>(
    kernel: &Kernel,
    what: &str,
    name: &str,
    declared: impl Iterator<Item = (&'a str, D)>,
) -> Result<(usize, D)> {
    let mut others = Vec::new();
    for (slot, (other, declaration)) in declared.enumerate() {
        if other == name {
            return Ok((slot, declaration));
        }
        others.push(other);
    }
    let known = match others[..] {
        [] => "none".to_owned(),
        _ => others.join(", "),
    };
    Err(invalid!(
        "{} has no {what} called {name:?}; it has {known}",
        kernel.name()
    ))
}

/// Frees the handle, and lets go of the arrays that are bound to it.
#[unsafe(no_mangle)]
pub extern "C" fn qp_kernel_free(kernel: Option<Box<qp_kernel>>) {
    free(kernel);
}
