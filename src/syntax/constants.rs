//! Knows the values of a kernel's integer constants, such as the `N` of `float table[N]`.
//!
//! Scopes are not followed. A name that is declared twice may mean either, and so has no value here.

use std::collections::HashMap;
use std::ops::Range;

use super::code::Code;
use super::{declarations, integer};

pub(crate) struct Constants<'a> {
    code: &'a Code<'a>,
    values: HashMap<&'a str, i64>,
}

impl<'a> Constants<'a> {
    pub fn new(code: &'a Code<'a>) -> Self {
        let variables = declarations::everywhere(code);
        let mut times_declared: HashMap<&str, usize> = HashMap::new();
        for variable in &variables {
            *times_declared.entry(code.text(variable.name)).or_default() += 1;
        }

        let mut constants = Self {
            code,
            values: HashMap::new(),
        };
        for variable in variables {
            let name = code.text(variable.name);
            let is_integer = matches!(code.text(variable.kind), "int" | "uint");
            if variable.is_const(code)
                && is_integer
                && times_declared[name] == 1
                && let Some(value) = variable.value.and_then(|value| constants.evaluate(value))
            {
                constants.values.insert(name, value);
            }
        }
        constants
    }

    pub fn value(&self, name: &str) -> Option<i64> {
        self.values.get(name).copied()
    }

    /// The value of the tokens at `places`, if they are an expression of known integers.
    pub fn evaluate(&self, places: Range<usize>) -> Option<i64> {
        let tokens = self.code.tokens.get(places)?;
        integer::evaluate(tokens, &|name| self.value(name))
    }
}
