//! Reads the GLSL that users write.

pub(crate) mod code;
pub(crate) mod integer;
mod preprocess;
pub(crate) mod rewrite;
pub(crate) mod rules;
pub(crate) mod scan;
pub(crate) mod strict;
pub(crate) mod token;
pub(crate) mod words;
