//! The fixed limits on input.
//!
//! Input past one of these is refused with
//! [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded). A later release may raise them.
//! The limits that depend on the device are in [`Info`](crate::Info).

/// The most rows, or columns, in an array.
pub const MAX_SIDE: usize = (1 << 31) - 1;

/// The most elements in an array.
pub const MAX_ELEMENTS: u64 = 1 << 36;

/// The largest radius of a blur.
pub const MAX_BLUR_RADIUS: usize = 1_000_000;

/// The most weights in a correlation kernel.
pub const MAX_WEIGHTS: usize = 1 << 22;

/// The most elements in an array that is sorted, searched, compacted, counted or indexed, and the
/// largest index. Compute shaders count in 32-bit integers.
pub const MAX_INDEXED: u64 = (1 << 31) - 1;

/// The most bins in a histogram.
// A bin's number is worked out in floats, which still tell quarters apart here.
pub const MAX_BINS: usize = 1 << 22;

/// The furthest from 0 that a position of [`deposit`](crate::ops::deposit) may lie.
// Past this, a float could not tell an element's centre from its edge.
pub const MAX_DEPOSIT_POSITION: usize = 1 << 22;

/// The largest radius of a kernel's [`Access::Window`](crate::Access::Window).
pub const MAX_WINDOW_RADIUS: usize = 128;

/// The longest side of an array that a kernel reads through a [`Sampler`](crate::Sampler). A position
/// is a float, which further out can tell no more than the halves of an element apart.
pub const MAX_SAMPLED_SIDE: usize = 1 << 22;

/// The most inputs of one kernel. ES 2.0 promises eight texture units.
pub const MAX_KERNEL_INPUTS: usize = 8;

/// The most outputs of one kernel.
pub const MAX_KERNEL_OUTPUTS: usize = 8;

/// The most kernels in a [`Chain`](crate::Chain), those of the chains in it included.
pub const MAX_CHAIN_KERNELS: usize = 64;

/// The longest source text of a kernel, in bytes. Each file counts as often as it is included.
pub const MAX_KERNEL_SOURCE: usize = 1 << 20;

/// How deeply `#include` may nest. A file that the kernel itself includes is 1 deep.
pub const MAX_INCLUDE_DEPTH: usize = 16;

/// The most times that files may be included in one kernel.
pub const MAX_INCLUDES: usize = 256;

// The next five follow what drivers' compilers can bear, which may change. So they are not public.

/// How deeply a kernel's operators and statements may nest. In `a / b / c`, and in a chain of
/// `else if`, each link is a level. A long sum is regrouped, and so does not meet this limit.
// Mesa's compiler takes 700 bytes of stack for a level, and 3,000 overflow a thread of 2 MiB.
pub(crate) const MAX_KERNEL_NESTING: usize = 2_500;

/// How deeply the loops of one of a kernel's functions may nest.
// llvmpipe takes seconds to compile 16, and miscompiles more than 80.
pub(crate) const MAX_KERNEL_LOOP_NESTING: usize = 64;

/// The most operators and calls in one of a kernel's functions, with all its calls inlined.
// llvmpipe's time grows with the square of this, and is a second at 6,000.
pub(crate) const MAX_KERNEL_OPERATIONS: usize = 200_000;

/// The most calls that inlining may put in one of a kernel's functions, beyond as many as the text
/// has itself.
// Mesa's memory grows with the square of this, and is a gigabyte at 2,000.
pub(crate) const MAX_KERNEL_COPIED_CALLS: usize = 10_000;

/// The longest chain of a kernel's functions, each of which calls the next.
// Mesa takes 3 GB for a chain of 3,000.
pub(crate) const MAX_KERNEL_CALL_DEPTH: usize = 2_000;

/// The most names, numbers, operators and brackets in an [expression](crate::ops::evaluate).
// A compiler may join the operations into one tree, which then stays within `MAX_KERNEL_NESTING`.
pub const MAX_EXPRESSION_TOKENS: usize = 1_000;

/// How deeply the brackets, signs and choices of an expression may nest.
pub const MAX_EXPRESSION_NESTING: usize = 64;

/// The most scalar operands that an expression may name.
// With eight arrays, this many still fit in the 64 uniform vectors of the `gles2` profiles.
pub const MAX_EXPRESSION_SCALARS: usize = 32;

/// The most elements in a uniform array.
pub const MAX_UNIFORM_ARRAY: usize = 128;

/// The most workgroups along one axis of a raw compute kernel: what every driver allows.
pub const MAX_WORKGROUPS: usize = 65_535;

/// The longest side of an output whose kernel uses `p` or a size, and of an input that may be read
/// anywhere, on the `gl21`, `gles2` and `gles2-rgba8` profiles. Their drivers keep integers in floats,
/// which count exactly up to here.
pub const MAX_LEGACY_COORDINATE: usize = 1 << 24;

/// The smallest value for [`ContextBuilder::max_texture_size`](crate::ContextBuilder::max_texture_size).
pub const MIN_TEXTURE_SIZE: usize = 64;
