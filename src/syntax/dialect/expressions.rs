//! Works out the type of an expression.
//!
//! The expression is cut at its loosest operators, and the type follows from those of the parts. So
//! `a * b + c` is the sum of `a * b` and `c`. What stands in parentheses has its type already, which
//! bounds the recursion by the number of precedences.

use std::ops::Range;

use super::Checker;
use super::types::{Base, Type};
use crate::syntax::operators::{Binding, is_number};

impl Checker<'_> {
    /// None for what is not understood.
    pub(super) fn expression(&self, places: Range<usize>) -> Option<Type> {
        let code = self.code;
        let level = || code.level_within(places.clone());
        let loosest = level().filter_map(|at| Binding::of(code, at)).min();
        let Some(loosest) = loosest.filter(|&loosest| loosest != Binding::Unary) else {
            return self.operand(places);
        };

        // Each part ends at an operator, or with the whole.
        let mut parts = Vec::new();
        let mut start = places.start;
        for at in level().filter(|&at| Binding::of(code, at) == Some(loosest)) {
            parts.push(start..at);
            start = at + 1;
        }
        parts.push(start..places.end);

        match loosest {
            Binding::Separator => self.expression(parts.pop()?),
            Binding::Assignment | Binding::Shift => self.expression(parts.swap_remove(0)),
            Binding::Or | Binding::Xor | Binding::And | Binding::Equality | Binding::Order => {
                Some(Type::scalar(Base::Bool))
            }
            _ => {
                // What comes before a `?` is a condition, and no part of the value.
                parts.retain(|part| code.text(part.end) != "?" || part.end == places.end);
                self.combine(parts)
            }
        }
    }

    /// The type of operands with arithmetic between them.
    fn combine(&self, parts: Vec<Range<usize>>) -> Option<Type> {
        let mut parts = parts.into_iter();
        let mut left = self.expression(parts.next()?)?;
        for part in parts {
            let operator = self.code.before(part.start);
            let right = self.expression(part)?;
            left = match operator {
                "*" => left.times(right),
                _ => left.joined(right),
            };
        }
        Some(left)
    }

    /// The type of a name, a number, a call or a parenthesis, with its signs, fields and indices.
    fn operand(&self, places: Range<usize>) -> Option<Type> {
        let code = self.code;
        let is_sign = |at| matches!(code.text(at), "+" | "-" | "!" | "~" | "++" | "--");
        let first = places.clone().find(|&at| !is_sign(at))?;

        let mut found = match code.text(first) {
            "true" | "false" => Some(Type::scalar(Base::Bool)),
            text if is_number(text) => Some(Type::scalar(number_base(text))),
            _ => self.variable(first),
        };
        for at in code.level_within(first..places.end) {
            found = match code.text(at) {
                // Whatever came before was the name of a function or a type.
                "(" => self.parentheses.get(&at).copied(),
                "[" => found.map(Type::indexed),
                "." => found.and_then(|of| self.field(of, code.text(at + 1))),
                _ => found,
            };
        }
        found
    }

    fn field(&self, of: Type, name: &str) -> Option<Type> {
        match of.base {
            Base::Struct(number) => *self.structs[number].get(name)?,
            // A swizzle has a letter for each number.
            _ => Some(of.with_shape(name.len(), 1)),
        }
    }
}

pub(super) fn number_base(literal: &str) -> Base {
    let text = literal.to_ascii_lowercase();
    let is_hexadecimal = text.starts_with("0x");
    if text.ends_with('u') {
        Base::Uint
    } else if is_hexadecimal || !text.contains(['.', 'e', 'f']) {
        Base::Int
    } else if text.ends_with("lf") {
        Base::Double
    } else {
        Base::Float
    }
}
