//! Reads the GLSL that users write, checks it, and writes it out again for a driver.
//!
//! A source passes through these in order:
//!
//! 1. `comments` takes the comments out, and `token` cuts the rest into words, numbers and operators.
//! 2. `preprocess` obeys the lines that start with `#`, and `lines` remembers which file each line
//!    came from.
//! 3. `rules` refuses what would differ between drivers. What is left becomes a `Code`: the tokens
//!    with their brackets paired. `uniforms` takes their declarations out of it, with `values` for
//!    their defaults. `size` refuses what would crash a compiler. `source` leads through all of this.
//! 4. `scan` finds the signature and the reads. `strict` refuses what an ES 2.0 device would.
//!    `loops` judges whether each loop ends, `offsets` how far the reads go, and `effort` how much
//!    one element can take.
//! 5. `rename` picks the names that are the kernel's own, which `rewrite` marks as it writes the
//!    text, and `stand_ins` the calls that go to functions of ours. `resets` writes the statements
//!    that start the kernel's variables afresh.
//!
//! `dialect` stands apart: it judges whether a kernel is portable, and alone knows the types of
//! expressions. Nothing here is a whole parser. What is not understood is passed on, and the driver
//! reports it. No GL is called, so the tests need no context.
//!
//! `expression` comes before all of them: it writes a kernel's source from a one-line formula.

pub(crate) mod code;
pub(crate) mod comments;
mod constants;
pub(crate) mod declarations;
pub(crate) mod dialect;
pub(crate) mod effort;
pub(crate) mod expression;
pub(crate) mod integer;
pub(crate) mod lines;
pub(crate) mod loops;
pub(crate) mod offsets;
mod operators;
pub(crate) mod preprocess;
pub(crate) mod rename;
pub(crate) mod resets;
pub(crate) mod rewrite;
pub(crate) mod rules;
pub(crate) mod scan;
mod size;
pub(crate) mod source;
pub(crate) mod stand_ins;
pub(crate) mod strict;
#[cfg(test)]
mod tests;
pub(crate) mod token;
pub(crate) mod uniforms;
pub(crate) mod values;
pub(crate) mod words;
mod writes;
