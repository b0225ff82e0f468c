//! General-purpose GPU computing on plain OpenGL: one kernel, the same numbers, at any size, on
//! every GL from 2.1 and ES 2.0 up.
//!
//! Data lives in float textures, a full-viewport quad runs a fragment shader for each element, and
//! `glReadPixels` brings results back. Where there are compute shaders, they take over.
//!
//! ```
//! use quadpass::{BlurOptions, Context, ops};
//!
//! let gpu = Context::new()?;
//! let picture = gpu.upload((480, 640), &vec![0.5_f32; 480 * 640])?;
//! let soft = ops::blur(&picture, &BlurOptions::sigma(2.0))?;
//! assert!((ops::mean(&soft)? - 0.5).abs() < 1e-5);
//! # Ok::<(), quadpass::Error>(())
//! ```
//!
//! | To | See |
//! | --- | --- |
//! | open a device, or act as a weaker one | [`Context`], [`ContextBuilder`], [`Profile`] |
//! | move data | [`Context::upload`], [`Array2`], [`Readback`] |
//! | learn an array's channels only at run time | [`DynArray`] |
//! | blur, differentiate, multiply, resize, reduce | [`ops`] |
//! | scan, sort, compact, count, scatter | [`ops`], [`Along`], [`IntArray`] |
//! | do arithmetic on arrays in one line | [`ops::evaluate`] |
//! | write a kernel, step it, chain it | [`Kernel`], [`Call::steps`], [`PingPong`], [`Chain`] |
//! | run a fragment shader as it is | [`Shader`] |
//! | work on more data than the GPU holds | [`Stream`] |
#![cfg_attr(
    not(web),
    doc = "| work in an application's GL context | [`ContextBuilder::adopt`], [`HostTexture`] |"
)]
//! | work in a browser | `ContextBuilder::on_canvas`, which exists only for `wasm32` |
//! | find out what a machine can do | [`doctor`] |
//!
//! The library prints nothing; it logs through the `log` crate.

#[cfg(target_endian = "big")]
compile_error!("quadpass reads 16-bit and float samples from RGBA8 texels in little-endian order");

#[cfg(all(web, feature = "headless"))]
compile_error!("a browser has no headless contexts: turn quadpass's default features off");

// The unit tests choose their profiles as the other tests do, with a file that names this crate.
#[cfg(all(test, feature = "headless"))]
extern crate self as quadpass;
#[cfg(all(test, feature = "headless"))]
#[macro_use]
#[path = "../tests/common/machine.rs"]
mod machine;

// Each layer uses only those before it.
mod cell;
mod error;
pub mod limits;
mod private;

mod border;
mod filter;
mod geom;
mod layout;

mod host;

mod caps;
mod exam;
mod plan;
mod shader;
mod syntax;
mod tuning;

#[cfg(feature = "headless")]
#[allow(unsafe_code)]
mod platform;

mod gl;

mod context;

mod grid;

mod exec;

mod array;
mod passes;

mod primitives;

mod int_array;
mod op;
mod stream;

pub mod ops;

mod setup;

mod kernel;
mod pingpong;

#[cfg(web)]
mod canvas;
mod convert;
#[cfg(not(web))]
mod interop;
mod shading;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod reference;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod catalog;
pub mod doctor;

#[cfg(feature = "unstable-lab")]
#[doc(hidden)]
pub mod lab;

pub use array::{AnyArray, Array2, DynArray, Operand, Readback};
pub use border::Border;
pub use caps::{Glsl, Profile};
pub use context::{Clock, Context, ExecutionPath, Info, Progress, Stats, Storage, Timer, Timing};
#[cfg(feature = "image")]
pub use convert::image::ImagePixel;
pub use error::{Error, ErrorKind, Result};
pub use filter::Filter;
pub use geom::{Along, Region, Shape};
pub use host::{Element, HostView, HostViewMut, Pixel, Sample};
pub use int_array::IntArray;
#[cfg(not(web))]
pub use interop::HostTexture;
#[cfg(feature = "headless")]
pub use kernel::Verdict;
pub use kernel::{
    Access, Call, Chain, Declarations, DeclaredUniform, Input, Kernel, KernelBuilder, Mipmaps,
    RawCompute, Sampler, Uniform, UniformType,
};
pub use ops::blur::{BlurMethod, BlurOptions};
pub use ops::matmul::MatmulOptions;
pub use ops::sobel::{SobelOptions, SobelOutput};
pub use passes::color::Alpha;
pub use passes::resample::Interpolation;
pub use pingpong::{Fields, PingPong};
#[cfg(feature = "headless")]
pub use platform::Device;
pub use primitives::scan::Scan;
pub use setup::ContextBuilder;
#[cfg(feature = "headless")]
pub use setup::devices;
pub use shading::{Shader, ShaderBuilder, ShaderCall, ShaderTarget, ShaderUniform};
pub use stream::{Stream, Summary};
pub use tuning::Tuning;

// Programs may rely on these crossing threads, and a private field could take that away unseen.
const _: () = {
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Error, Info, Stats, Summary, doctor::SelfTest)>();
    crosses_threads::<(
        ContextBuilder,
        KernelBuilder,
        ShaderBuilder,
        HostView<'_>,
        HostViewMut<'_>,
    )>();
    crosses_threads::<(BlurOptions, SobelOptions, MatmulOptions)>();
    crosses_threads::<(Declarations, DeclaredUniform)>();

    const fn crosses_panics<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    crosses_panics::<KernelBuilder>();
};

#[cfg(all(doctest, feature = "headless"))]
#[doc = include_str!("../README.md")]
struct Readme;
