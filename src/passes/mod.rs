//! The passes that several ops, streams and kernels are built from.

pub(crate) mod chain;
pub(crate) mod color;
pub(crate) mod filter;
pub(crate) mod fold;
pub(crate) mod resample;
pub(crate) mod reshape;
pub(crate) mod transpose;
