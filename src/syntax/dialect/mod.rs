//! Holds a kernel to the letter of one version of GLSL, its *dialect*.
//!
//! A driver has one compiler for all versions, and lets much of the later ones through: Mesa takes
//! `min(1, 2)` and `1.0f` as GLSL ES 1.00. A phone's compiler does not, and nor does glslang,
//! Khronos's reference. So asking this machine's driver cannot show that a kernel is portable.
//!
//! These rules close that gap and no more: what every driver refuses is left to the driver. They
//! never stop a kernel from being built. `spelling` and `targets` have those that need no types. For
//! the others, the tokens are read once, in order:
//!
//! - `names` notes the type of each thing that is declared.
//! - At each `)`, all within it is known. `expressions` gives the types of the arguments, and `calls`
//!   looks for an overload among the `built_ins`.

mod built_ins;
mod calls;
mod expressions;
mod names;
mod spelling;
mod targets;
mod types;

use std::collections::HashMap;
use std::fmt::Display;

use super::code::Code;
use super::operators::Binding;
use super::token::is_word;
use super::{loops, words};
use crate::caps::Dialect;
use crate::error::{Error, Result};
use built_ins::{Overload, Overloads};
use names::Scoped;
use types::{Base, Type};

/// A name that the generator declares for a kernel.
pub(crate) struct Given {
    pub name: String,
    /// The type of a uniform or of its elements, or that of a reader's result.
    pub element: String,
    pub is_array: bool,
}

pub(crate) fn check(code: &Code<'_>, dialect: Dialect, given: &[Given]) -> Result<()> {
    spelling::check(code, dialect)?;
    targets::check(code)?;
    let mut checker = Checker::new(code, dialect, given);
    // The brackets that are open, the innermost last.
    let mut open = Vec::new();
    // The places of the operators that wait for the types on their right.
    let mut copies = Vec::new();
    for at in 0..code.tokens.len() {
        checker.declare(at, open.last().copied());
        match code.text(at) {
            "(" | "[" | "{" => open.push(at),
            "]" | "}" => drop(open.pop()),
            ")" => {
                open.pop();
                checker.close_parenthesis(code.partner(at), open.is_empty())?;
            }
            "=" | "==" | "!=" | "return" => copies.push(at),
            ";" => {
                for operator in copies.drain(..) {
                    checker.check_copy(operator)?;
                }
            }
            _ => {}
        }
    }
    checker.check_constant_mixes()
}

struct Checker<'a> {
    code: &'a Code<'a>,
    dialect: Dialect,
    given: HashMap<&'a str, Option<Type>>,
    /// For the `(` of each loop that may declare an index: where the loop ends.
    header_ends: HashMap<usize, usize>,
    variables: HashMap<&'a str, Vec<Scoped>>,
    functions: HashMap<&'a str, Vec<Overload>>,
    /// The fields of each struct.
    structs: Vec<HashMap<&'a str, Option<Type>>>,
    struct_names: HashMap<&'a str, Type>,
    /// The structs that have an array somewhere inside.
    with_arrays: Vec<Base>,
    /// Those that have been called so far.
    built_ins: HashMap<&'a str, Overloads>,
    /// For each `(` that has been closed: the type of the call, or of what it holds.
    parentheses: HashMap<usize, Type>,
}

impl<'a> Checker<'a> {
    fn new(code: &'a Code<'a>, dialect: Dialect, given: &'a [Given]) -> Self {
        let mut given_types = HashMap::new();
        for given in given {
            let of = Type::named(&given.element).map(|of| of.in_arrays(given.is_array.into()));
            given_types.insert(given.name.as_str(), of);
        }
        let loops = loops::all(code).into_iter();
        Self {
            code,
            dialect,
            given: given_types,
            header_ends: loops
                .map(|each| (each.keyword + 1, each.body.end))
                .collect(),
            variables: HashMap::new(),
            functions: HashMap::new(),
            structs: Vec::new(),
            struct_names: HashMap::new(),
            with_arrays: Vec::new(),
            built_ins: HashMap::new(),
            parentheses: HashMap::new(),
        }
    }

    /// Takes in the parenthesis that opened at `open`. `is_outermost` if no bracket is around it.
    fn close_parenthesis(&mut self, open: usize, is_outermost: bool) -> Result<()> {
        let code = self.code;
        let name = open.saturating_sub(1);
        let before = code.before(open);
        let is_call = is_word(before) && (words::is_type(before) || !words::is_keyword(before));
        // A call follows an operator or a word such as `return`, and a declaration its type.
        let earlier = code.before(name);
        let follows_type =
            earlier == "void" || earlier == "]" || self.type_named(earlier).is_some();

        let found = if is_call && (follows_type || (is_outermost && is_word(earlier))) {
            self.declare_function(name);
            None
        } else if is_call && code.selects_field(name) {
            // The only method is `length()`.
            Some(Type::scalar(Base::Int))
        } else if is_call {
            self.call(name)?
        } else if before == "]" {
            let element = self.type_named(code.before(code.partner(name)));
            element.map(|element| element.in_arrays(1))
        } else if matches!(before, "for" | "if" | "while" | "switch") {
            None
        } else {
            self.expression(code.inside(open))
        };
        self.parentheses.extend(found.map(|found| (open, found)));
        Ok(())
    }

    /// GLSL ES 1.00 cannot assign, compare or return an array, even one that is inside a struct.
    fn check_copy(&self, operator: usize) -> Result<()> {
        let code = self.code;
        if !self.dialect.is_es2() || self.with_arrays.is_empty() {
            return Ok(());
        }
        // The operand ends where something binds no more tightly than `==`.
        let start = operator + 1;
        let goes_on = |&at: &usize| Binding::of(code, at).is_none_or(|of| of > Binding::Equality);
        let end = (code.level(start).take_while(goes_on).last()).map_or(start, |at| code.skip(at));
        match self.expression(start..end) {
            Some(copied) if self.holds_array(copied) => Err(self.refuse(
                operator,
                "cannot assign, compare or return a struct that has an array in it",
            )),
            _ => Ok(()),
        }
    }

    /// glslang works out a constant `mix` of floats, but not one of integers or of `bool`s.
    fn check_constant_mixes(&self) -> Result<()> {
        let places = spelling::constant_places(self.code, self.dialect);
        for at in places.into_iter().flatten() {
            let result = self.parentheses.get(&(at + 1));
            let is_of_floats =
                result.is_none_or(|of| matches!(of.base, Base::Float | Base::Double));
            if self.code.text(at) == "mix" && !is_of_floats {
                return Err(self.refuse(at, "cannot be relied on to take this `mix` as a constant"));
            }
        }
        Ok(())
    }

    fn refuse(&self, at: usize, rule: impl Display) -> Error {
        let dialect = self.dialect.name();
        self.code.mistake(at, format_args!("{dialect} {rule}"))
    }
}
