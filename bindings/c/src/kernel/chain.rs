//! Kernels that run one after another, as one kernel.

use std::cell::RefCell;
use std::ffi::c_char;
use std::rc::Rc;

use quadpass::{Chain, Context};

use super::qp_kernel;
use crate::boundary::{Local, args, call, create, free};
use crate::context::{self, ContextMut};
use crate::status::{Result, qp_status};

/// Kernels that are to run one after another. Their outputs are given names, and an input of a later
/// kernel reads the latest output of its own name. Where it pays, they share a pass.
pub struct qp_chain(Local<Contents>);

/// `qp_chain *`.
pub type ChainMut<'a> = Option<&'a qp_chain>;

struct Contents {
    context: Rc<Context>,
    chain: RefCell<Chain>,
}

fn get(handle: Option<&qp_chain>) -> Result<&Contents> {
    args::required(handle, "chain")?.0.get("chain")
}

/// Starts a chain of no kernels.
#[unsafe(no_mangle)]
pub extern "C" fn qp_chain_new(context: ContextMut, out: Option<&mut *mut qp_chain>) -> qp_status {
    create("qp_chain_new", out, || {
        Ok(qp_chain(Local::new(Contents {
            context: Rc::clone(context::get(context)?),
            chain: RefCell::default(),
        })))
    })
}

/// Adds a kernel, and gives `count` names to its outputs. What is bound to it and set on it does not
/// come along, and its handle may be freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_chain_then(
    chain: ChainMut,
    kernel: Option<&qp_kernel>,
    outputs: *const *const c_char,
    count: usize,
) -> qp_status {
    call("qp_chain_then", || {
        // SAFETY: the caller vouches for the names.
        let outputs = unsafe { args::texts(outputs, count, "outputs") }?;
        let chain = get(chain)?;
        let kernel = super::get(kernel)?;
        context::ensure_same(&chain.context, &kernel.context, "kernel")?;
        let mut chain = chain.chain.borrow_mut();
        *chain = chain.clone().then(&kernel.kernel, &outputs);
        Ok(())
    })
}

/// Checks the chain, and makes the kernel whose outputs are the latest of `count` names.
///
/// Its inputs are those that found no output to read, and uniforms of one name have one value. In
/// `qp_run_steps`, a result replaces the input of its own name; list such results first. A chain that has
/// no such result cannot take steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_chain_build(
    chain: Option<&qp_chain>,
    results: *const *const c_char,
    count: usize,
    out: Option<&mut *mut qp_kernel>,
) -> qp_status {
    create("qp_chain_build", out, || {
        // SAFETY: the caller vouches for the names.
        let results = unsafe { args::texts(results, count, "results") }?;
        let chain = get(chain)?;
        let kernel = chain.chain.borrow().build(&results)?;
        Ok(qp_kernel::new(&chain.context, kernel))
    })
}

/// Frees the handle. The kernels that it built go on working.
#[unsafe(no_mangle)]
pub extern "C" fn qp_chain_free(chain: Option<Box<qp_chain>>) {
    free(chain);
}
