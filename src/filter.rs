//! What lies between elements.

/// How a [`Sampler`](crate::Sampler) finds a value between elements, or between the levels of
/// [`Mipmaps`](crate::Mipmaps); and how [`deposit`](crate::ops::deposit) shares one out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// The two around it on each axis, weighted by nearness.
    Linear,
}
