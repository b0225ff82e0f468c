//! A kernel's text and declarations.

use std::cell::RefCell;
use std::ffi::{c_char, c_int};

use quadpass::{Kernel, KernelBuilder};

use super::input::{self, qp_input};
use super::qp_kernel;
use super::raw::{self, qp_raw_compute};
use crate::boundary::{Local, args, call, create, free};
use crate::context::{self, ContextMut};
use crate::status::{Result, qp_status};

/// The text and the declarations of a kernel. It belongs to no context, and can build for several.
pub struct qp_kernel_builder(Local<RefCell<KernelBuilder>>);

/// `qp_kernel_builder *`.
pub type BuilderMut<'a> = Option<&'a qp_kernel_builder>;

impl qp_kernel_builder {
    fn new(builder: KernelBuilder) -> Self {
        // Loops that llvmpipe has cut short would otherwise give NaN, and no word of why.
        let builder = builder.report_cut_loops(true);
        Self(Local::new(RefCell::new(builder)))
    }
}

fn get(handle: Option<&qp_kernel_builder>) -> Result<&RefCell<KernelBuilder>> {
    args::required(handle, "builder")?.0.get("builder")
}

/// Applies one of the builder's methods, which take it by value.
fn change(handle: BuilderMut, method: impl FnOnce(KernelBuilder) -> KernelBuilder) -> Result<()> {
    let mut builder = get(handle)?.borrow_mut();
    *builder = method(builder.clone());
    Ok(())
}

/// Starts a kernel from its GLSL, which docs/kernels.md describes. Messages call it `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_kernel_builder_new(
    name: *const c_char,
    source: *const c_char,
    out: Option<&mut *mut qp_kernel_builder>,
) -> qp_status {
    create("qp_kernel_builder_new", out, || {
        // SAFETY: the caller vouches for the text.
        let name = unsafe { args::text(name, "name") }?;
        // SAFETY: the same.
        let source = unsafe { args::text(source, "source") }?;
        Ok(qp_kernel_builder::new(Kernel::builder(name, source)))
    })
}

/// Starts a kernel from an expression, as `qp_evaluate` takes one, so that it can be stepped or chained.
/// Declare each of its arrays as a point or a broadcast input, and each scalar as a uniform of floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_kernel_builder_expression(
    expression: *const c_char,
    out: Option<&mut *mut qp_kernel_builder>,
) -> qp_status {
    create("qp_kernel_builder_expression", out, || {
        // SAFETY: the caller vouches for the text.
        let expression = unsafe { args::text(expression, "expression") }?;
        Ok(qp_kernel_builder::new(Kernel::expression(expression)))
    })
}

/// Declares an input, in place of any `#pragma` of the source for the same name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_kernel_builder_input(
    builder: BuilderMut,
    name: *const c_char,
    input: *const qp_input,
) -> qp_status {
    call("qp_kernel_builder_input", || {
        // SAFETY: the caller vouches for the text.
        let name = unsafe { args::text(name, "name") }?;
        // SAFETY: the caller vouches for the struct.
        let input = unsafe { input::convert(input) }?;
        change(builder, |builder| builder.input(name, input))
    })
}

/// Declares a uniform, whose type is spelled as in GLSL: `float`, `vec2` to `vec4`, `int`, `ivec2` to
/// `ivec4`, `bool`, or `mat2` to `mat4`; or an array, such as `vec4[9]`. The source need not declare it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_kernel_builder_uniform(
    builder: BuilderMut,
    name: *const c_char,
    type_name: *const c_char,
) -> qp_status {
    call("qp_kernel_builder_uniform", || {
        // SAFETY: the caller vouches for the text.
        let name = unsafe { args::text(name, "name") }?;
        // SAFETY: the same.
        let type_name = unsafe { args::text(type_name, "type_name") }?;
        let uniform_type = type_name.parse()?;
        change(builder, |builder| builder.uniform_of(name, uniform_type))
    })
}

/// Defines a macro before the source's first line. `value` is one line of GLSL; or NULL, for 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_kernel_builder_define(
    builder: BuilderMut,
    name: *const c_char,
    value: *const c_char,
) -> qp_status {
    call("qp_kernel_builder_define", || {
        // SAFETY: the caller vouches for the text.
        let name = unsafe { args::text(name, "name") }?;
        // SAFETY: the same.
        let value = unsafe { args::optional_text(value, "value") }?;
        change(builder, |builder| {
            builder.define(name, value.unwrap_or("1"))
        })
    })
}

/// Gives the text that an `#include` of `path` stands for, since the library reads no file. Includes are
/// looked for beside the including file: in a kernel called `fx/glow.glsl`, `"noise.glsl"` is the path
/// `fx/noise.glsl`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_kernel_builder_include(
    builder: BuilderMut,
    path: *const c_char,
    text: *const c_char,
) -> qp_status {
    call("qp_kernel_builder_include", || {
        // SAFETY: the caller vouches for the text.
        let path = unsafe { args::text(path, "path") }?;
        // SAFETY: the same.
        let text = unsafe { args::text(text, "text") }?;
        change(builder, |builder| builder.include(path, text))
    })
}

/// Makes the source a compute shader with its own `main`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qp_kernel_builder_raw(
    builder: BuilderMut,
    raw: *const qp_raw_compute,
) -> qp_status {
    call("qp_kernel_builder_raw", || {
        // SAFETY: the caller vouches for the struct.
        let raw = unsafe { raw::convert(raw) }?;
        change(builder, |builder| builder.raw(raw))
    })
}

/// Makes a run fail with `QP_ERROR_KERNEL_FAULT` for a read outside a window, which otherwise gives NaN,
/// and on every driver for loops that llvmpipe would cut short. It is slow, and meant for tests.
#[unsafe(no_mangle)]
pub extern "C" fn qp_kernel_builder_checking(builder: BuilderMut, on: c_int) -> qp_status {
    call("qp_kernel_builder_checking", || {
        change(builder, |builder| builder.checking(on != 0))
    })
}

/// Checks the declarations, and compiles the kernel for a context.
#[unsafe(no_mangle)]
pub extern "C" fn qp_kernel_builder_build(
    builder: Option<&qp_kernel_builder>,
    context: ContextMut,
    out: Option<&mut *mut qp_kernel>,
) -> qp_status {
    create("qp_kernel_builder_build", out, || {
        let context = context::get(context)?;
        let kernel = get(builder)?.borrow().build(context)?;
        Ok(qp_kernel::new(context, kernel))
    })
}

/// Frees the handle. The kernels that it built go on working.
#[unsafe(no_mangle)]
pub extern "C" fn qp_kernel_builder_free(builder: Option<Box<qp_kernel_builder>>) {
    free(builder);
}
