//! How tightly each of GLSL's operators binds.

use super::code::Code;
use super::token::is_word;

/// The levels of precedence, the loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    /// A comma, a semicolon, or a word such as `return`: no expression reaches across it.
    Separator,
    Assignment,
    /// The `?` and the `:`.
    Choice,
    Or,
    Xor,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    /// What has one operand: a sign, `!`, `++`, a field or an index.
    Unary,
}

impl Binding {
    pub const COUNT: usize = Self::Unary as usize + 1;

    /// None for an operand, and for a bracket other than `[`.
    pub fn of(code: &Code<'_>, at: usize) -> Option<Self> {
        Some(match code.text(at) {
            "+" | "-" if ends_operand(code, at) => Self::Sum,
            "+" | "-" | "!" | "~" | "++" | "--" | "." | "[" => Self::Unary,
            "*" | "/" | "%" => Self::Product,
            "," | ";" | "return" | "else" | "case" | "do" => Self::Separator,
            "?" | ":" => Self::Choice,
            "||" => Self::Or,
            "^^" => Self::Xor,
            "&&" => Self::And,
            "|" => Self::BitOr,
            "^" => Self::BitXor,
            "&" => Self::BitAnd,
            "==" | "!=" => Self::Equality,
            "<" | ">" | "<=" | ">=" => Self::Order,
            "<<" | ">>" => Self::Shift,
            text if text.ends_with('=') => Self::Assignment,
            _ => return None,
        })
    }
}

/// Whether an operand ends just before `at`. A `-` there subtracts; any other is a sign.
fn ends_operand(code: &Code<'_>, at: usize) -> bool {
    match code.before(at) {
        // A `++` before a sign comes after its variable, since `++-x` means nothing.
        ")" | "]" | "++" | "--" => true,
        "return" | "else" | "case" | "do" => false,
        text => is_word(text) || is_number(text),
    }
}

pub(super) fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix('.').unwrap_or(text);
    digits.starts_with(|c: char| c.is_ascii_digit())
}
