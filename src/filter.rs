//! What lies between elements.

/// How a [`Sampler`](crate::Sampler) finds a value between elements, or between the levels of
/// [`Mipmaps`](crate::Mipmaps); and how [`scatter_add_at`](crate::ops::scatter_add_at) shares one out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// The two around it on each axis, weighted by nearness.
    Linear,
}
