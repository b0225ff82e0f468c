//! Knows what each name stands for, at the place that the checker has reached.
//!
//! A *scope* is the stretch of code in which a declaration holds: a pair of braces, a function with
//! its parameters, or a loop with its header. A name in an inner scope hides the same in an outer.

use std::collections::HashMap;

use crate::error::Result;
use crate::syntax::code::{Code, MAX_DEPTH};
use crate::syntax::token::is_word;

/// Loops need no braces, so the limit on brackets does not bound their nesting. This lets each of
/// the most deeply nested braces belong to a loop.
const MAX_SCOPES: usize = 2 * MAX_DEPTH;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symbol {
    Constant,
    /// The index of a loop.
    Index,
    /// A variable, a uniform, or a function that is not GLSL's own.
    Varies,
}

struct Scope<'a> {
    /// The first place past it.
    end: usize,
    symbols: HashMap<&'a str, Symbol>,
}

pub(super) struct Scopes<'a> {
    code: &'a Code<'a>,
    /// The innermost is the last.
    open: Vec<Scope<'a>>,
}

impl<'a> Scopes<'a> {
    /// Starts with the scope of the whole code, in which the `given` names are declared already.
    pub fn new(code: &'a Code<'a>, given: impl Iterator<Item = &'a str>) -> Self {
        let whole = Scope {
            end: usize::MAX,
            symbols: given.map(|name| (name, Symbol::Varies)).collect(),
        };
        Self {
            code,
            open: vec![whole],
        }
    }

    /// Forgets the scopes that have ended by this place.
    pub fn move_to(&mut self, at: usize) {
        self.open.retain(|scope| scope.end > at);
    }

    pub fn open(&mut self, start: usize, end: usize) -> Result<()> {
        if self.open.len() > MAX_SCOPES {
            return Err(self.code.mistake(start, "loops are nested too deeply"));
        }
        self.open.push(Scope {
            end,
            symbols: HashMap::new(),
        });
        Ok(())
    }

    /// Declares the name at this place in the innermost scope.
    pub fn define(&mut self, at: usize, symbol: Symbol) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.symbols.insert(self.code.text(at), symbol);
        }
    }

    /// What the token at this place stands for, if it is a declared name.
    pub fn symbol(&self, at: usize) -> Option<Symbol> {
        let name = self.code.text(at);
        if !is_word(name) || self.code.selects_field(at) {
            return None;
        }
        let mut outward = self.open.iter().rev();
        outward.find_map(|scope| scope.symbols.get(name).copied())
    }
}
