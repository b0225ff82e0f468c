//! The rules of a dialect that need no types: its numbers, words and operators, and its constants.

use std::ops::Range;

use super::built_ins::NEVER_CONSTANT;
use super::expressions::number_base;
use super::types::Base;
use crate::caps::Dialect;
use crate::error::Result;
use crate::syntax::code::Code;
use crate::syntax::declarations::{self, FirstValues};
use crate::syntax::operators::is_number;
use crate::syntax::token::is_word;
use crate::syntax::{integer, words};

pub(super) fn check(code: &Code<'_>, dialect: Dialect) -> Result<()> {
    let refuse = |at, rule: &str| Err(code.mistake(at, format!("{} {rule}", dialect.name())));
    for at in 0..code.tokens.len() {
        if let Some(rule) = objection(code, at, dialect) {
            return refuse(at, &rule);
        }
    }
    if let Some(at) = stray_semicolon(code) {
        return refuse(at, "has no empty declaration; remove this `;`");
    }
    if let Some(at) = false_constant(code, dialect) {
        let rule = format!(
            "cannot be relied on to take `{}` as a constant",
            code.text(at)
        );
        return refuse(at, &rule);
    }
    Ok(())
}

/// What the dialect has against a token, if anything.
fn objection(code: &Code<'_>, at: usize, dialect: Dialect) -> Option<String> {
    let text = code.text(at);
    let is_es2 = dialect.is_es2();
    let has_doubles = dialect.number >= 400 && !dialect.es;
    if is_number(text) {
        let value = integer::evaluate(&code.tokens[at..=at], &|_| None);
        let is_known = match number_base(text) {
            Base::Int | Base::Uint if value.is_none_or(|value| value > u32::MAX.into()) => false,
            Base::Uint => !dialect.is_legacy(),
            Base::Double => has_doubles,
            Base::Float if is_es2 && text.ends_with(['f', 'F']) => {
                return Some(format!(
                    "has no `f` after a number; remove that of `{text}`"
                ));
            }
            _ => true,
        };
        return (!is_known).then(|| format!("has no such number as `{text}`"));
    }

    let is_double = text == "double" || (text.starts_with("dvec") && words::is_type(text));
    let is_missing = match text {
        "%" | "%=" if dialect.is_legacy() => return Some("has no `%`; use `imod`".into()),
        "&" | "|" | "^" | "~" | "<<" | ">>" | "&=" | "|=" | "^=" | "<<=" | ">>=" => {
            dialect.is_legacy()
        }
        "switch" | "case" | "default" => dialect.is_legacy(),
        // Only a declaration has a name after a `]`, and only a constructor has a `(` there.
        "]" if is_es2 && (is_word(code.text(at + 1)) || code.is_called(at)) => {
            return Some(
                "has no array types; write `float a[2]`, and assign to each element".into(),
            );
        }
        // NVIDIA takes `float double = 1.0;`. The legacy dialects lack some types, and so may use their names.
        _ if words::is_type(text) && words::is_type(code.before(at)) && !dialect.is_legacy() => {
            return Some(format!("cannot use `{text}` as a name"));
        }
        _ => is_double && !has_doubles,
    };
    is_missing.then(|| format!("has no `{text}`"))
}

/// A `;` outside every function that ends nothing, as one after a function's braces does not.
fn stray_semicolon(code: &Code<'_>) -> Option<usize> {
    let mut after_functions = declarations::functions(code).into_iter();
    let after_function = after_functions.find(|function| code.text(function.body.end + 1) == ";");
    let is_repeated = |&at: &usize| code.text(at) == ";" && matches!(code.before(at), ";" | "");
    let repeated = code.level(0).find(is_repeated);
    repeated.or(after_function.map(|function| function.body.end + 1))
}

/// The expressions of declarations that must be constant.
pub(super) fn constant_places(code: &Code<'_>, dialect: Dialect) -> Vec<Range<usize>> {
    let first_values = FirstValues {
        // From 4.20 on, a `const` only cannot be assigned to.
        consts: dialect.es || dialect.number < 420,
        globals: dialect.es,
    };
    declarations::constant_places(code, first_values)
}

/// Where a constant is needed, the place of something that may not be taken for one.
fn false_constant(code: &Code<'_>, dialect: Dialect) -> Option<usize> {
    for at in constant_places(code, dialect).into_iter().flatten() {
        let text = code.text(at);
        if code.is_called(at) && words::among(NEVER_CONSTANT, text) {
            return Some(at);
        }
        // A comma between parentheses that are no call's is the operator.
        let is_grouping = text == "(" && !is_word(code.before(at)) && code.before(at) != "]";
        if is_grouping {
            let comma = code.find(at + 1, &[","]);
            if code.text(comma) == "," {
                return Some(comma);
            }
        }
    }
    None
}
