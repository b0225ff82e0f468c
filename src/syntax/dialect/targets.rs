//! Refuses to write to what is no variable.
//!
//! Mesa keeps the value of a call, or of `c ? a : b`, in a variable of its own, and lets a kernel
//! assign to that. The value is then lost.

use std::ops::Range;

use crate::error::Result;
use crate::syntax::code::Code;
use crate::syntax::declarations;
use crate::syntax::operators::Binding;
use crate::syntax::token::is_word;
use crate::syntax::words;
use crate::syntax::writes::{self, Writes};

pub(super) fn check(code: &Code<'_>) -> Result<()> {
    let writes = written_parameters(code);
    let refuse = |at| Err(code.mistake(at, "only a variable, or a part of one, can be written to"));
    for at in 0..code.tokens.len() {
        let assigns = Binding::of(code, at) == Some(Binding::Assignment);
        if assigns && !ends_variable(code, at) {
            return refuse(at);
        }
        if matches!(code.text(at), "++" | "--") && !ends_variable(code, stepped_end(code, at)) {
            return refuse(at);
        }
        // Where a function is declared, its type stands before its name.
        if !code.is_called(at) || words::is_type(code.before(at)) {
            continue;
        }
        for argument in writes.arguments(code, at) {
            let is_parameter = words::is_keyword(code.text(argument.start));
            if !is_parameter && !is_variable(code, argument.clone()) {
                return refuse(argument.start);
            }
        }
    }
    Ok(())
}

fn written_parameters<'a>(code: &Code<'a>) -> Writes<'a> {
    let mut writes = Writes::of_built_ins();
    for function in declarations::functions(code) {
        let parameters = code.items(function.name + 1);
        let is_written = parameters.map(|parameter| writes::has_output(code, parameter));
        writes.add(code.text(function.name), is_written.collect());
    }
    writes
}

/// Where the operand of a `++` or a `--` ends. It stands either before the operator or after it.
fn stepped_end(code: &Code<'_>, operator: usize) -> usize {
    let mut end = operator + 1;
    if !is_word(code.text(end)) && code.text(end) != "(" {
        return operator;
    }
    while is_word(code.text(end)) || matches!(code.text(end), "(" | "[" | ".") {
        end = code.skip(end);
    }
    end
}

/// Whether the operand that ends before `end` is a variable, with any fields and indices.
fn ends_variable(code: &Code<'_>, mut end: usize) -> bool {
    loop {
        let Some(last) = end.checked_sub(1) else {
            return true;
        };
        match code.text(last) {
            "]" => end = code.partner(last),
            ")" => {
                let open = code.partner(last);
                let before = code.before(open);
                let is_call = is_word(before) && !matches!(before, "return" | "else" | "do");
                return !is_call && is_variable(code, open + 1..last);
            }
            _ if code.selects_field(last) => end = last - 1,
            _ => return true,
        }
    }
}

/// Whether all of `places` is one variable, with any fields and indices.
fn is_variable(code: &Code<'_>, places: Range<usize>) -> bool {
    let mut level = code.level_within(places.clone());
    let has_operator = level.any(|at| Binding::of(code, at).is_some_and(|of| of != Binding::Unary));
    !has_operator && ends_variable(code, places.end)
}
