//! Refuses to write to what is no variable.
//!
//! Mesa keeps the value of a call, or of `c ? a : b`, in a variable of its own, and lets a kernel
//! assign to that. The value is then lost.

use std::collections::HashMap;

use crate::error::Result;
use crate::syntax::code::Code;
use crate::syntax::declarations;
use crate::syntax::operators::Binding;
use crate::syntax::token::is_word;
use crate::syntax::words;

/// For a function's name and number of parameters: whether it writes to each of them.
type Writes<'a> = HashMap<(&'a str, usize), Vec<bool>>;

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
        let arguments: Vec<usize> = code.items(at + 1).collect();
        let written = writes.get(&(code.text(at), arguments.len()));
        for (&start, &is_written) in arguments.iter().zip(written.into_iter().flatten()) {
            let is_parameter = words::is_keyword(code.text(start));
            if is_written && !is_parameter && !is_variable(code, start, code.find(start, &[","])) {
                return refuse(start);
            }
        }
    }
    Ok(())
}

fn written_parameters<'a>(code: &Code<'a>) -> Writes<'a> {
    let mut writes = Writes::new();
    for (name, inputs, outputs) in words::WRITERS {
        let is_written = (0..inputs + outputs).map(|index| index >= inputs);
        writes.insert((name, inputs + outputs), is_written.collect());
    }
    for function in declarations::functions(code) {
        let mut by_this = Vec::new();
        for start in code.items(function.name + 1) {
            let mut words = start..code.find(start, &[","]);
            by_this.push(words.any(|at| matches!(code.text(at), "out" | "inout")));
        }
        // A parameter counts only if every overload writes it.
        let key = (code.text(function.name), by_this.len());
        let by_all = writes.entry(key).or_insert(by_this.clone());
        for (by_all, by_this) in by_all.iter_mut().zip(by_this) {
            *by_all &= by_this;
        }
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
                return !is_call && is_variable(code, open + 1, last);
            }
            _ if code.selects_field(last) => end = last - 1,
            _ => return true,
        }
    }
}

/// Whether all from `start` to `end` is one variable, with any fields and indices.
fn is_variable(code: &Code<'_>, start: usize, end: usize) -> bool {
    let mut level = code.level(start).take_while(|&at| at < end);
    let has_operator = level.any(|at| Binding::of(code, at).is_some_and(|of| of != Binding::Unary));
    !has_operator && ends_variable(code, end)
}
