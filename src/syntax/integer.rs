//! Evaluates the integer expressions of `#if`, and of the lengths of arrays.

use super::code::MAX_DEPTH;
use super::token::Token;

/// The binary operators, the loosest first.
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

/// The value of `tokens`, if they are such an expression and `lookup` knows the names that matter.
pub(crate) fn evaluate(tokens: &[Token<'_>], lookup: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut parser = Parser {
        rest: tokens,
        lookup,
    };
    let value = parser.binary(0, 0)?;
    value.filter(|_| parser.rest.is_empty())
}

/// A value that may be unknown, which does no harm on the far side of `&&` or `||`.
type Value = Option<i64>;

struct Parser<'a> {
    rest: &'a [Token<'a>],
    lookup: &'a dyn Fn(&str) -> Value,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.rest.split_off_first().map(|token| token.text)
    }

    fn binary(&mut self, loosest: usize, depth: usize) -> Option<Value> {
        let mut left = self.unary(depth)?;
        let level_of =
            |token: &Token<'_>| LEVELS.iter().position(|level| level.contains(&token.text));
        while let Some(level) = self
            .rest
            .first()
            .and_then(level_of)
            .filter(|&level| level >= loosest)
        {
            let (operator, right) = (self.next()?, self.binary(level + 1, depth + 1)?);
            left = match (operator, left) {
                ("&&", Some(0)) => Some(0),
                ("||", Some(value)) if value != 0 => Some(1),
                _ => left.zip(right).and_then(|(a, b)| apply(operator, a, b)),
            };
        }
        Some(left)
    }

    fn unary(&mut self, depth: usize) -> Option<Value> {
        Some(match self.next().filter(|_| depth < MAX_DEPTH)? {
            "(" => self
                .binary(0, depth + 1)
                .filter(|_| self.next() == Some(")"))?,
            "+" => self.unary(depth + 1)?,
            "-" => self.unary(depth + 1)?.and_then(i64::checked_neg),
            "~" => self.unary(depth + 1)?.map(|value| !value),
            "!" => self.unary(depth + 1)?.map(|value| (value == 0).into()),
            text => literal(text).or_else(|| (self.lookup)(text)),
        })
    }
}

fn literal(text: &str) -> Value {
    let (digits, radix) = match text.trim_end_matches(['u', 'U']) {
        text if text.starts_with("0x") || text.starts_with("0X") => (&text[2..], 16),
        text if text.starts_with('0') => (text, 8),
        text => (text, 10),
    };
    i64::from_str_radix(digits, radix).ok()
}

fn apply(operator: &str, a: i64, b: i64) -> Value {
    match operator {
        "||" | "&&" => Some((b != 0).into()),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "&" => Some(a & b),
        "==" => Some((a == b).into()),
        "!=" => Some((a != b).into()),
        "<" => Some((a < b).into()),
        ">" => Some((a > b).into()),
        "<=" => Some((a <= b).into()),
        ">=" => Some((a >= b).into()),
        "<<" => a.checked_shl(b.try_into().ok()?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        _ => a.checked_rem(b),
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
