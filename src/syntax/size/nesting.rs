//! Measures how deep a compiler's tree of the code will be.
//!
//! Brackets are only one way to nest. Each operator of `a - b - c`, of `- - x` or of `v.xy.yx` lies
//! within the next, and each `else if` within the one before. Operators of different precedence do
//! not pile up so: `a*b + c*d + e*f` has five, and is three deep. So we add up the longest chain of
//! each precedence, the statements around them, and the deepest bracket among them.

use crate::error::Result;
use crate::limits::{MAX_KERNEL_LOOP_NESTING, MAX_KERNEL_NESTING};
use crate::syntax::code::Code;
use crate::syntax::operators::Binding;

/// What is known so far of the inside of one pair of brackets.
#[derive(Default)]
struct Level {
    /// For each precedence: the operators in the chain that is being read, and in the longest
    /// chain of the present expression.
    chains: [usize; Binding::COUNT],
    longest: [usize; Binding::COUNT],
    /// The depth of the deepest bracket in the present expression.
    inner: usize,
    /// The `if`s and loops of this level that the present statement lies in.
    statements: usize,
    /// The loops among those.
    loops: usize,
    /// The loops around the whole level.
    outer_loops: usize,
    /// The depth of the deepest expression that has ended.
    deepest: usize,
}

pub(super) fn check(code: &Code<'_>) -> Result<()> {
    let mut level = Level::default();
    let mut outer_levels = Vec::new();
    for at in 0..code.tokens.len() {
        let text = code.text(at);
        if let Some(binding) = Binding::of(code, at) {
            level.add_operator(binding, text);
        }
        match text {
            "if" | "switch" => level.statements += 1,
            "for" | "while" | "do" => {
                level.statements += 1;
                level.loops += 1;
            }
            "(" | "[" | "{" => {
                let inside = Level {
                    outer_loops: level.outer_loops + level.loops,
                    ..Level::default()
                };
                outer_levels.push(std::mem::replace(&mut level, inside));
            }
            ")" | "]" | "}" => {
                level.end_expression();
                let depth = level.deepest + 1;
                level = outer_levels.pop().unwrap_or_default();
                level.inner = level.inner.max(depth);
            }
            _ => {}
        }
        if matches!(text, ";" | "}") {
            level.end_expression();
            if code.text(at + 1) != "else" {
                level.statements = 0;
            }
            // Only a rare `for (...) if (...) ...; else for` goes on within a loop, and it is
            // better to count too few than each loop of an `else if` chain.
            level.loops = 0;
        }
        level.ensure_within_limits(code, at)?;
    }
    Ok(())
}

impl Level {
    fn add_operator(&mut self, binding: Binding, text: &str) {
        if binding == Binding::Separator {
            return self.end_expression();
        }
        // An operator ends the chains of those that bind more tightly.
        let own = binding as usize;
        self.chains[own + 1..].fill(0);
        // A `?` and its `:` are one operator.
        if text != ":" {
            self.chains[own] += 1;
        }
        self.longest[own] = self.longest[own].max(self.chains[own]);
    }

    fn end_expression(&mut self) {
        let operators: usize = self.longest.iter().sum();
        self.deepest = self.deepest.max(self.statements + operators + self.inner);
        self.chains.fill(0);
        self.longest.fill(0);
        self.inner = 0;
    }

    fn ensure_within_limits(&self, code: &Code<'_>, at: usize) -> Result<()> {
        if self.deepest > MAX_KERNEL_NESTING {
            let message = format!(
                "operators and statements are nested {} deep, and the limit is \
                 {MAX_KERNEL_NESTING}; break this up into several statements",
                self.deepest
            );
            return Err(code.past_limit(at, message));
        }
        if self.outer_loops + self.loops > MAX_KERNEL_LOOP_NESTING {
            let message =
                format!("loops are nested deeper than the limit of {MAX_KERNEL_LOOP_NESTING}");
            return Err(code.past_limit(at, message));
        }
        Ok(())
    }
}
