//! Checks the header of a `for` loop, and finds where the loop ends.

use std::ops::Range;

use super::Checker;
use super::scopes::Symbol;
use crate::error::Result;
use crate::syntax::code::Code;

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

const FORM_RULE: &str = "has only loops of the form `for (int i = A; i < B; i++)`, with any one comparison, and `i--`, `i += C` or `i -= C`; use `break` for another condition";
const CONSTANT_RULE: &str = "needs a loop's start, bound and step to be constants";

/// The places of the parts of `for (int i = A; i < B; i += C)`.
struct Header {
    /// The first `i`.
    index: usize,
    /// `A`.
    start: Range<usize>,
    /// `B`.
    bound: Range<usize>,
    /// `C`, which is empty for `i++` and its like.
    step: Range<usize>,
}

impl Checker<'_> {
    /// Checks the header after the `for` at `keyword`, and returns the place of the loop's statement.
    pub(super) fn enter_loop(&mut self, keyword: usize) -> Result<usize> {
        let open = keyword + 1;
        let Some(header) = parse_header(self.code, open) else {
            return Err(self.refuse(keyword, FORM_RULE));
        };
        let statement = self.code.skip(open);

        // The index is not yet declared where its first value is worked out.
        self.ensure_only(&[Symbol::Constant], header.start, CONSTANT_RULE)?;
        self.scopes
            .open(keyword, self.code.statement(statement).end)?;
        self.scopes.define(header.index, Symbol::Index);
        self.ensure_only(&[Symbol::Constant], header.bound, CONSTANT_RULE)?;
        self.ensure_only(&[Symbol::Constant], header.step, CONSTANT_RULE)?;
        Ok(statement)
    }
}

/// None if the header that opens at `open` has not the one form that is allowed.
fn parse_header(code: &Code<'_>, open: usize) -> Option<Header> {
    let close = code.partner(open);

    // `int i = A;`, and no second variable after a comma.
    let kind = open + 1;
    let index = kind + 1;
    let equals = index + 1;
    let start_end = code.find(kind, &[";", ","]);
    let declares = matches!(code.text(kind), "int" | "float")
        && code.text(equals) == "="
        && code.text(start_end) == ";";

    // `i < B;`, and no operator that would make the comparison a part of something larger.
    let compared = start_end + 1;
    let comparison = compared + 1;
    let bound_end = code.find(compared, &[";", ",", "&&", "||", "^^", "?"]);
    let compares = code.text(compared) == code.text(index)
        && COMPARISONS.contains(&code.text(comparison))
        && code.text(bound_end) == ";";

    // `i++`, `++i` or `i += C`, and nothing more.
    let first = bound_end + 1;
    let second = first + 1;
    let step = second + 1..close;
    let advances = match [code.text(first), code.text(second)] {
        [name, "++" | "--"] | ["++" | "--", name] => {
            name == code.text(index) && step.start == close
        }
        [name, "+=" | "-="] => name == code.text(index) && code.find(first, &[","]) == close,
        _ => false,
    };

    (declares && compares && advances).then_some(Header {
        index,
        start: equals + 1..start_end,
        bound: comparison + 1..bound_end,
        step,
    })
}
