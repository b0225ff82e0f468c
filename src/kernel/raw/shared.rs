//! Measures a raw kernel's `shared` variables from its text.
//!
//! *Shared memory* is what the invocations of one workgroup have in common, and a device has little
//! of it. Measuring it before any driver sees the text lets the fallback stand in on a small device,
//! and lets an error give both the need and the limit.

use std::collections::HashMap;
use std::ops::Range;

use crate::syntax::code::Code;
use crate::syntax::{integer, words};

/// A `float`, an `int`, a `uint` and a `bool` each take 32 bits.
const BYTES_PER_COMPONENT: u64 = 4;

/// The integers whose values are known so far, by name. An array's length may use them.
type Constants<'a> = HashMap<&'a str, i64>;

/// The least that the code's `shared` variables take. What is not understood, such as a struct,
/// counts as nothing and is left to the linker.
pub(in crate::kernel) fn shared_bytes(code: &Code<'_>) -> u64 {
    let mut constants = Constants::new();
    let mut total: u64 = 0;
    // Only the tokens outside all brackets: no function can declare a shared variable.
    for at in code.level(0) {
        match code.text(at) {
            "=" => {
                let name = code.before(at);
                let end = code.find(at + 1, &[",", ";", "="]);
                if let Some(value) = evaluate(code, at + 1..end, &constants) {
                    constants.insert(name, value);
                }
            }
            "shared" => {
                let bytes = declaration_bytes(code, at, &constants);
                total = total.saturating_add(bytes);
            }
            _ => {}
        }
    }
    total
}

/// The size of the declaration whose `shared` is the token at `start`.
///
/// In `shared vec2 a[4][3], b;` the type has 8 bytes. So `a` takes 8 × 4 × 3 = 96, `b` takes 8, and
/// the result is 104.
fn declaration_bytes(code: &Code<'_>, start: usize, constants: &Constants<'_>) -> u64 {
    let type_at = start + 1;
    let components = words::components(code.text(type_at)).unwrap_or(0);
    let type_bytes = components as u64 * BYTES_PER_COMPONENT;

    let mut total: u64 = 0;
    let mut variable_bytes = type_bytes;
    for at in code.level(type_at + 1) {
        // A second `shared` means that the semicolon is missing, which the compiler will report.
        if matches!(code.before(at), ";" | "shared") {
            break;
        }
        match code.text(at) {
            "[" => {
                let length = evaluate(code, at + 1..code.partner(at), constants);
                let length = length.map_or(0, i64::unsigned_abs);
                variable_bytes = variable_bytes.saturating_mul(length);
            }
            "," | ";" => {
                total = total.saturating_add(variable_bytes);
                variable_bytes = type_bytes;
            }
            _ => {}
        }
    }
    total
}

/// The value of the tokens in `range`, if they are an expression of known integers.
fn evaluate(code: &Code<'_>, range: Range<usize>, constants: &Constants<'_>) -> Option<i64> {
    let tokens = code.tokens.get(range)?;
    integer::evaluate(tokens, &|name| constants.get(name).copied())
}
