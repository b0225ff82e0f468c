//! Evaluates the integer expressions of `#if`, and of the lengths of arrays.
//!
//! The method is *precedence climbing*. To read an operator's right side, the parser calls itself,
//! and takes only the operators that bind more tightly. In `1 + 2 * 3 - 4`, the call for the right
//! side of `+` takes `2 * 3` and stops at `-`. Its caller adds, and goes on with `7 - 4`.

use super::code::MAX_DEPTH;
use super::token::Token;

/// The binary operators. An operator's *level* is its index here: the higher, the more tightly it
/// binds.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// The level from which on every operator is taken.
const ANY_LEVEL: usize = 0;

/// The value of `tokens`, if they are such an expression and `lookup` knows the names that matter.
pub(crate) fn evaluate(tokens: &[Token<'_>], lookup: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut parser = Parser {
        rest: tokens,
        lookup,
    };
    let value = parser.binary(ANY_LEVEL, 0).ok()?;
    if parser.rest.is_empty() { value } else { None }
}

/// None for an unknown name, or a division by zero. That is not yet a failure: `0 && unknown` is 0.
type Value = Option<i64>;

/// The tokens are no expression, or one that is nested too deeply.
struct Malformed;

struct Parser<'a> {
    rest: &'a [Token<'a>],
    lookup: &'a dyn Fn(&str) -> Value,
}

impl<'a> Parser<'a> {
    fn take(&mut self) -> Result<&'a str, Malformed> {
        let token = self.rest.split_off_first().ok_or(Malformed)?;
        Ok(token.text)
    }

    /// The level of the next token, if that is a binary operator.
    fn next_level(&self) -> Option<usize> {
        let next = self.rest.first()?.text;
        LEVELS.iter().position(|level| level.contains(&next))
    }

    /// Reads operands for as long as operators of level `lowest` or higher join them.
    fn binary(&mut self, lowest: usize, depth: usize) -> Result<Value, Malformed> {
        let mut left = self.operand(depth)?;
        while let Some(level) = self.next_level() {
            if level < lowest {
                break;
            }
            let operator = self.take()?;
            let right = self.binary(level + 1, depth + 1)?;
            left = match (left, operator, right) {
                (Some(0), "&&", _) => Some(0),
                (Some(a), "||", _) if a != 0 => Some(1),
                (Some(a), _, Some(b)) => apply(a, operator, b),
                _ => None,
            };
        }
        Ok(left)
    }

    /// Reads a number, a name or an expression in parentheses, with any signs before it.
    fn operand(&mut self, depth: usize) -> Result<Value, Malformed> {
        if depth >= MAX_DEPTH {
            return Err(Malformed);
        }
        let value = match self.take()? {
            "(" => {
                let inside = self.binary(ANY_LEVEL, depth + 1)?;
                if self.take()? != ")" {
                    return Err(Malformed);
                }
                inside
            }
            "+" => self.operand(depth + 1)?,
            "-" => self.operand(depth + 1)?.and_then(i64::checked_neg),
            "~" => self.operand(depth + 1)?.map(|value| !value),
            "!" => self.operand(depth + 1)?.and_then(|value| truth(value == 0)),
            text => literal(text).or_else(|| (self.lookup)(text)),
        };
        Ok(value)
    }
}

/// The value of a number as C writes it: sixteen is `16`, `16u`, `0x10` or `020`.
fn literal(text: &str) -> Value {
    let text = text.trim_end_matches(['u', 'U']);
    let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    match hexadecimal {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None if text.starts_with('0') => i64::from_str_radix(text, 8).ok(),
        None => text.parse().ok(),
    }
}

/// As in C, true is 1 and false is 0.
fn truth(holds: bool) -> Value {
    Some(i64::from(holds))
}

fn apply(a: i64, operator: &str, b: i64) -> Value {
    match operator {
        "||" => truth(a != 0 || b != 0),
        "&&" => truth(a != 0 && b != 0),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "&" => Some(a & b),
        "==" => truth(a == b),
        "!=" => truth(a != b),
        "<" => truth(a < b),
        ">" => truth(a > b),
        "<=" => truth(a <= b),
        ">=" => truth(a >= b),
        "<<" => a.checked_shl(b.try_into().ok()?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::token::tokens;

    #[test]
    fn follows_the_rules_of_c() {
        for (text, wanted) in [
            ("1 + 2 * 3 - 4 - 1", Some(2)),
            ("(n + 1) << 2 == 16u", Some(1)),
            ("0x10 + 010 + -~0", Some(25)),
            ("0 && unknown || !0", Some(1)),
            ("1 && unknown", None),
            ("1 / 0", None),
            ("1.5", None),
            ("(1", None),
            ("1 1", None),
            ("", None),
        ] {
            assert_eq!(
                evaluate(&tokens(text), &|name| (name == "n").then_some(3)),
                wanted,
                "{text}"
            );
        }
    }
}
