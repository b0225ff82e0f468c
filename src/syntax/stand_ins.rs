//! Finds the calls of `isnan`, `isinf` and `tanh` that go to a *stand-in*: a function of
//! `glsl/lib/user_math.glsl`, which is the same name after `qp_`.
//!
//! The old dialects lack all three, and Mesa's own `tanh` is wrong for small numbers and for NaN. A call
//! is left as it is in two cases, in which it has a meaning that a stand-in would take away:
//!
//! - The kernel has a function or a struct of that name. Many that were written for ES 2.0 do.
//! - The call must be a constant, as in `const float limit = tanh(2.0);`. Only GLSL's own can be.

use std::collections::HashSet;
use std::ops::Range;

use super::code::Code;
use super::declarations::{self, FirstValues};

/// The functions of GLSL that have a stand-in.
pub(crate) const NAMES: [&str; 3] = ["isnan", "isinf", "tanh"];

/// What a shader calls the stand-in for one of [`NAMES`].
pub(crate) fn name_for(function: &str) -> String {
    format!("qp_{function}")
}

/// The places of the names that are to be replaced.
pub(super) fn calls(code: &Code<'_>) -> HashSet<usize> {
    let mut calls = HashSet::new();
    for name in NAMES {
        let own_calls: Vec<_> = code
            .mentions(name)
            .filter(|&at| code.is_called(at))
            .collect();
        if !own_calls.is_empty() && !is_the_kernels_own(code, name) {
            calls.extend(own_calls);
        }
    }
    if !calls.is_empty() {
        for at in constant_places(code).into_iter().flatten() {
            calls.remove(&at);
        }
    }
    calls
}

fn is_the_kernels_own(code: &Code<'_>, name: &str) -> bool {
    let functions = declarations::functions(code);
    let is_function = functions.iter().any(|each| code.text(each.name) == name);
    is_function || code.mentions(name).any(|at| code.before(at) == "struct")
}

/// The expressions that must be constant in some dialect.
fn constant_places(code: &Code<'_>) -> Vec<Range<usize>> {
    let all = FirstValues {
        consts: true,
        globals: true,
    };
    let mut places = declarations::constant_places(code, all);
    // Before GLSL 1.30, `case` may be a variable.
    for keyword in code.mentions("case") {
        let end = code.find(keyword, &[":", ";", "="]);
        if code.text(end) == ":" {
            places.push(keyword..end);
        }
    }
    places
}
