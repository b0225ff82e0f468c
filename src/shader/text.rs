//! Adds lines to the text of a shader.

use std::fmt::Display;

/// Appends a line, given as for `format!`.
macro_rules! put {
    ($text:expr, $($line:tt)+) => {{
        $text.push_str(&format!($($line)+));
        $text.push('\n');
    }};
}

pub(super) use put;

pub(super) fn define(text: &mut String, name: &str, value: impl Display) {
    put!(text, "#define {name} {value}");
}

/// Defines `name` as 1 or 0, which is what `#if` takes for true and false.
pub(super) fn define_flag(text: &mut String, name: &str, flag: bool) {
    define(text, name, if flag { 1 } else { 0 });
}

/// Defines `name(F)` as `F` applied to each item: for `0..3`, as `F(0) F(1) F(2)`. That is a loop
/// which is unrolled in every dialect, and whose index is a literal.
pub(super) fn define_each(
    text: &mut String,
    name: &str,
    items: impl Iterator<Item = impl Display>,
) {
    let mut calls = String::new();
    for item in items {
        calls += &format!(" QP_F({item})");
    }
    put!(text, "#define {name}(QP_F){calls}");
}
