//! Reads an expression from left to right, and has each operation computed as soon as it is whole.
//!
//! Each rule of the grammar is a method. The operators bind as GLSL's do.
//!
//! ```text
//! choice  = binary [ "?" choice ":" choice ]
//! binary  = unary { operator unary }
//! unary   = ( "+" | "-" | "!" ) unary  |  primary { "." swizzle }
//! primary = number  |  name  |  name "(" choice { "," choice } ")"  |  "(" choice ")"
//! ```

use std::fmt::Display;

use super::functions::{self, Calculator};
use super::statements::{Value, fields};
use super::{Kind, Translation, Used, spelling, title};
use crate::error::{Error, Result, ensure, error};
use crate::limits::MAX_EXPRESSION_NESTING;
use crate::shader::glsl;
use crate::syntax::operators::is_number;
use crate::syntax::token::{Token, is_word};

const EQUALITIES: &[&str] = &["==", "!="];
const ORDERINGS: &[&str] = &["<", "<=", ">", ">="];

/// The operators between two values, by *level*. Those of level 0 bind most loosely.
const LEVELS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    EQUALITIES,
    ORDERINGS,
    &["+", "-"],
    &["*", "/"],
];

pub(super) struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    /// The place of the next token.
    at: usize,
    /// How many brackets, signs and choices are open.
    depth: usize,
    operands: &'a [(&'a str, Kind)],
    /// The operands that have been named so far, each with its value.
    used: Vec<(Used, Value)>,
    calculator: Calculator,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token<'a>], operands: &'a [(&'a str, Kind)]) -> Self {
        Self {
            text,
            tokens,
            at: 0,
            depth: 0,
            operands,
            used: Vec::new(),
            calculator: Calculator::default(),
        }
    }

    pub fn translate(mut self) -> Result<Translation> {
        ensure!(!self.tokens.is_empty(), Compile, "the expression is empty");
        self.refuse_slips()?;
        let result = self.choice()?;
        if self.at < self.tokens.len() {
            return Err(self.unexpected("an operator"));
        }

        let needs_helpers = self.calculator.needs_helpers;
        let mut source = String::new();
        if needs_helpers {
            source += &glsl!("lib/classify.glsl").replace("OUR_", "");
            source += glsl!("lib/expression.glsl");
        }
        source += &self.calculator.statements.into_kernel(&result);
        Ok(Translation {
            source,
            operands: self.used.into_iter().map(|(used, _)| used).collect(),
            needs_special: needs_helpers,
        })
    }

    /// The grammar would refuse these too, but could not say what to write instead.
    fn refuse_slips(&self) -> Result<()> {
        for (at, token) in self.tokens.iter().enumerate() {
            let next = self.tokens.get(at + 1).filter(|next| token.touches(next));
            if let Some(why) = spelling::slip(token.text, next.map_or("", |next| next.text)) {
                return Err(self.mistake(at, why));
            }
        }
        Ok(())
    }

    fn choice(&mut self) -> Result<Value> {
        let condition = self.binary(0)?;
        let Some(question) = self.take(&["?"]) else {
            return Ok(condition);
        };
        let if_true = self.nested(Self::choice)?;
        self.expect(":")?;
        let if_false = self.nested(Self::choice)?;
        self.apply(question, &[condition, if_true, if_false])
    }

    /// Values that are joined by operators of this level, or of those that bind more tightly.
    fn binary(&mut self, level: usize) -> Result<Value> {
        let Some(&operators) = LEVELS.get(level) else {
            return self.unary();
        };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.take(operators) {
            let right = self.binary(level + 1)?;
            left = self.apply(operator, &[left, right])?;

            // `0 < x < 1` would compare 1 with the result of `0 < x`, which nobody means.
            let compares = operators == EQUALITIES || operators == ORDERINGS;
            if compares && let Some(second) = self.take(operators) {
                return Err(self.mistake(second, "follows another comparison; join two with `&&`"));
            }
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Value> {
        if let Some(sign) = self.take(&["+", "-", "!"]) {
            let value = self.nested(Self::unary)?;
            return self.apply(sign, &[value]);
        }
        let mut value = self.primary()?;
        while self.take(&["."]).is_some() {
            let Some(letters) = self.take_if(is_word) else {
                return Err(self.unexpected("a swizzle"));
            };
            let picked = spelling::swizzle(&value, self.tokens[letters].text);
            value = picked.map_err(|why| self.mistake(letters, why))?;
        }
        Ok(value)
    }

    fn primary(&mut self) -> Result<Value> {
        if let Some(number) = self.take_if(is_number) {
            let value = spelling::number(self.tokens[number].text);
            return value.map_err(|why| self.mistake(number, why));
        }
        if let Some(name) = self.take_if(is_word) {
            return match self.take(&["("]) {
                Some(_) => self.call(name),
                None => self.operand(name),
            };
        }
        if self.take(&["("]).is_none() {
            return Err(self.unexpected("a value"));
        }
        let value = self.nested(Self::choice)?;
        self.expect(")")?;
        Ok(value)
    }

    /// The rest of a call of the function at `name`, whose `(` has been taken.
    fn call(&mut self, name: usize) -> Result<Value> {
        if !functions::exists(self.tokens[name].text) {
            let mut known: Vec<_> = functions::names().collect();
            known.sort_unstable();
            known.dedup();
            let why = format!("is no function; there are {}", known.join(", "));
            return Err(self.mistake(name, why));
        }
        let mut arguments = vec![self.nested(Self::choice)?];
        while self.take(&[","]).is_some() {
            arguments.push(self.nested(Self::choice)?);
        }
        self.expect(")")?;
        self.apply(name, &arguments)
    }

    /// The value of the operand that is named at `at`. An array is read only once, however often it
    /// is named.
    fn operand(&mut self, at: usize) -> Result<Value> {
        let name = self.tokens[at].text;
        if let Some((_, value)) = self.used.iter().find(|(used, _)| used.name == name) {
            return Ok(value.clone());
        }
        let Some(&(_, kind)) = self.operands.iter().find(|(known, _)| *known == name) else {
            let known: Vec<_> = self.operands.iter().map(|(known, _)| *known).collect();
            return Err(self.mistake(at, format!("is none of the operands, {known:?}")));
        };

        let alias = format!("operand{}", self.used.len());
        let statements = &mut self.calculator.statements;
        let value = match kind {
            Kind::Array(channels) => statements.compute(channels, &format!("{alias}(0, 0)")),
            Kind::Scalar(1) => vec![alias.clone()],
            Kind::Scalar(channels) => fields(&alias, channels),
        };
        let name = name.to_owned();
        self.used.push((Used { name, alias, kind }, value.clone()));
        Ok(value)
    }

    /// Applies the function or operator at `at`.
    fn apply(&mut self, at: usize, arguments: &[Value]) -> Result<Value> {
        let result = self.calculator.apply(self.tokens[at].text, arguments);
        result.map_err(|why| self.mistake(at, why))
    }

    /// Follows a rule that may lead back to itself. The limit keeps the stack from overflowing.
    fn nested(&mut self, rule: fn(&mut Self) -> Result<Value>) -> Result<Value> {
        ensure!(
            self.depth < MAX_EXPRESSION_NESTING,
            LimitExceeded,
            "{} nests more than {MAX_EXPRESSION_NESTING} deep",
            title(self.text)
        );
        self.depth += 1;
        let value = rule(self);
        self.depth -= 1;
        value
    }

    /// Moves past the next token if it is wanted, and returns its place.
    fn take_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let at = self.at;
        if !is_wanted(self.tokens.get(at)?.text) {
            return None;
        }
        self.at += 1;
        Some(at)
    }

    fn take(&mut self, wanted: &[&str]) -> Option<usize> {
        self.take_if(|text| wanted.contains(&text))
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        match self.take(&[wanted]) {
            Some(_) => Ok(()),
            None => Err(self.unexpected(&format!("`{wanted}`"))),
        }
    }

    /// The error for a next token that is not what is `wanted`.
    fn unexpected(&self, wanted: &str) -> Error {
        if self.at == self.tokens.len() {
            return error!(
                Compile,
                "{} ends where {wanted} should be",
                title(self.text)
            );
        }
        self.mistake(self.at, format!("stands where {wanted} should be"))
    }

    /// `why` is a phrase about the token at `at`.
    fn mistake(&self, at: usize, why: impl Display) -> Error {
        let token = self.tokens[at].text;
        let offset = self.tokens[at].offset_in(self.text);
        let column = self.text[..offset].chars().count() + 1;
        let title = title(self.text);
        error!(Compile, "in {title}, `{token}` at character {column} {why}")
    }
}
