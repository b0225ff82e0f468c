//! Writes the statements that start a kernel's variables afresh for each element.
//!
//! An invocation computes one, two or four elements, by the layout. Were a variable outside a
//! function to keep its value from one to the next, results would differ between profiles. So each
//! is given its first value again, or zero if it had none:
//!
//! ```text
//! declared                    before each element
//! float sum, gain = 2.0;      sum = float(0); gain = 2.0;
//! const int N = 3;            nothing, since it cannot change
//! float table[N]; Ray ray;    nothing, since GLSL has no short way to write their zeros
//! ```

use super::code::Code;
use super::rename::Renaming;
use super::token::is_word;
use super::words;
use crate::error::Result;

/// The statements, a line each, with their top-level names marked.
pub(crate) fn statements(code: &Code<'_>, renaming: &Renaming<'_>) -> Result<String> {
    let mut resets = String::new();
    // Where the present declaration starts, and whether its present variable has had an `=`.
    let mut start = 0;
    let mut has_value = false;
    for at in code.level(0) {
        match code.text(at) {
            // A function ends with its braces, and has no `;`.
            "{" if code.before(at) == ")" => start = code.skip(at),
            "=" if code.text(start) != "const" => {
                resets += &first_value(code, renaming, at)?;
                has_value = true;
            }
            separator @ ("," | ";") => {
                if !has_value && has_plain_zero(code, start, at) {
                    let name = renaming.spell(at - 1);
                    let kind = code.text(start);
                    resets += &format!("    {name} = {kind}(0);\n");
                }
                has_value = false;
                if separator == ";" {
                    start = at + 1;
                }
            }
            _ => {}
        }
    }
    Ok(resets)
}

/// The statement that repeats the `=` of a declaration.
fn first_value(code: &Code<'_>, renaming: &Renaming<'_>, equals: usize) -> Result<String> {
    let value_start = equals + 1;
    if code.text(value_start) == "{" {
        // Such a list is no expression, and so could not be assigned again.
        let message =
            "outside a function, only a `const` may take a list in braces; use a constructor";
        return Err(code.mistake(equals, message));
    }

    // The name comes before the lengths of an array: `a[2] = ...`.
    let mut name = equals.saturating_sub(1);
    while code.text(name) == "]" {
        name = code.partner(name).saturating_sub(1);
    }

    // A second `=` gets a statement of its own, so no token is copied twice.
    let value_end = code.find(value_start, &[",", ";", "="]);
    let value: Vec<_> = (value_start..value_end)
        .map(|at| renaming.spell(at))
        .collect();
    Ok(format!(
        "    {} = {};\n",
        renaming.spell(name),
        value.join(" ")
    ))
}

/// Whether the variable that ends before `end`, in the declaration from `start` on, is one number,
/// vector or matrix. Its zero is then written as `vec2(0)` is.
fn has_plain_zero(code: &Code<'_>, start: usize, end: usize) -> bool {
    let has_built_in_type = words::components(code.text(start)).is_some();
    let has_array_type = code.text(start + 1) == "[";
    // An array would end with `]`, and the prototype of a function with `)`.
    let ends_with_name = is_word(code.before(end));
    has_built_in_type && !has_array_type && ends_with_name
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::rules::{self, Language};

    #[test]
    fn only_variables_are_reset() {
        let source = "const int N = 2; float f(int a); int g() { int b = 1; } vec2 u, v = vec2(N, 1), w[2]; struct S { int c; };";
        let code = rules::read("k", source, Language::Portable).unwrap();
        let resets = statements(&code, &Renaming::new(&code, &[])).unwrap();
        assert_eq!(resets, "    @u = vec2(0);\n    @v = vec2 ( @N , 1 );\n");
    }
}
