//! Finds a kernel's loops, and what their text shows about whether they end.

use std::collections::HashSet;
use std::ops::Range;

use super::code::Code;
use super::constants::Constants;
use super::operators::{Binding, is_number};
use super::token::is_word;
use super::{declarations, words, writes};

pub(crate) struct Loop {
    /// The place of its `for` or `while`. That of a `do` loop comes after the body.
    pub keyword: usize,
    pub body: Range<usize>,
    pub course: Course,
}

/// How a loop will go.
pub(crate) enum Course {
    /// Its index moves steadily towards its bound, so it ends.
    Counted(Counter),
    /// Nothing in it changes its condition, or leaves it. If that holds once, it holds for ever.
    Stuck,
    Unknown,
}

/// The places in `for (int i = A; i < B; i++)`.
pub(crate) struct Counter {
    /// The first `i`.
    pub index: usize,
    /// `A`.
    pub start: Range<usize>,
    /// The `<`, or another comparison.
    pub comparison: usize,
    /// `B`.
    pub bound: Range<usize>,
}

/// Every loop, in the order of their keywords.
pub(crate) fn all(code: &Code<'_>) -> Vec<Loop> {
    let mut loops = Vec::new();
    if !code.has_loop() {
        return loops;
    }
    let judge = Judge::new(code);
    // The bodies of the `do` loops whose `while` is still to come.
    let mut do_bodies: Vec<Range<usize>> = Vec::new();
    for at in 0..code.tokens.len() {
        match code.text(at) {
            "do" => do_bodies.push(code.statement(at + 1)),
            "for" | "while" if code.is_called(at) => {
                let before = do_bodies.pop_if(|body| body.end == at);
                let body = before.unwrap_or_else(|| code.statement(code.skip(at + 1)));
                loops.push(Loop {
                    keyword: at,
                    course: judge.course(at, &body),
                    body,
                });
            }
            _ => {}
        }
    }
    loops
}

struct Judge<'a> {
    code: &'a Code<'a>,
    constants: Constants<'a>,
    functions: HashSet<&'a str>,
    /// Those of the functions that have an `out` or `inout` parameter.
    writers: HashSet<&'a str>,
    /// The variables outside every function, which any call, or another invocation, may change.
    globals: HashSet<&'a str>,
}

impl<'a> Judge<'a> {
    fn new(code: &'a Code<'a>) -> Self {
        let mut functions = HashSet::new();
        let mut writers = HashSet::new();
        for function in declarations::functions(code) {
            let name = code.text(function.name);
            functions.insert(name);
            if writes::has_output(code, code.inside(function.name + 1)) {
                writers.insert(name);
            }
        }
        let globals = declarations::on_level(code, 0).into_iter();
        let globals = globals.filter(|global| !global.is_const(code));
        Self {
            code,
            constants: Constants::new(code),
            functions,
            writers,
            globals: globals.map(|global| code.text(global.name)).collect(),
        }
    }

    fn course(&self, keyword: usize, body: &Range<usize>) -> Course {
        let code = self.code;
        let header = code.inside(keyword + 1);
        // A `while` has only its condition. A `for` has that between two semicolons.
        let mut condition = header.clone();
        if code.text(keyword) == "for" {
            condition.start = code.find(header.start, &[";"]) + 1;
            condition.end = code.find(condition.start, &[";"]);
        }
        if condition.end > header.end {
            return Course::Unknown;
        }

        let changed_in_body = self.changed(body.clone());
        if let Some(counter) = self.counter(&header, &condition)
            && !changed_in_body.contains(code.text(counter.index))
        {
            return Course::Counted(counter);
        }

        let changed_in_header = self.changed(condition.start..header.end);
        let may_change = |at| {
            let name = code.text(at);
            changed_in_body.contains(name)
                || changed_in_header.contains(name)
                || self.globals.contains(name)
                || self.functions.contains(name)
        };
        let leaves = |at| matches!(code.text(at), "break" | "return");
        // `do { ... } while (false)` is only a way to group statements.
        let never_holds = condition.len() == 1 && code.text(condition.start) == "false";
        if never_holds || condition.clone().any(may_change) || body.clone().any(leaves) {
            return Course::Unknown;
        }
        Course::Stuck
    }

    /// The header's parts, if it steps an index towards a bound.
    fn counter(&self, header: &Range<usize>, condition: &Range<usize>) -> Option<Counter> {
        let code = self.code;
        // Not a `uint`, since `i >= 0u` always holds.
        if !matches!(code.text(header.start), "int" | "float") {
            return None;
        }
        let variable = declarations::variables(code, header.start).pop()?;
        let index = code.text(variable.name);

        let comparison = condition.start + 1;
        let bound = comparison + 1..condition.end;
        let (by_one, by_more) = match code.text(comparison) {
            "<" | "<=" => ("++", "+="),
            ">" | ">=" => ("--", "-="),
            _ => return None,
        };
        // In `i < n || more`, the comparison is only a part of the condition.
        let is_looser = |at| Binding::of(code, at).is_some_and(|of| of <= Binding::Order);
        let mut in_bound = code.level_within(bound.clone());
        let compares = code.text(condition.start) == index && !in_bound.any(is_looser);

        let step = condition.end + 1;
        let first_two = [code.text(step), code.text(step + 1)];
        let rest = step + 2..header.end;
        let advances = if first_two == [index, by_more] {
            self.is_positive(rest)
        } else {
            rest.is_empty() && (first_two == [index, by_one] || first_two == [by_one, index])
        };

        (compares && advances).then_some(Counter {
            index: variable.name,
            start: variable.value?,
            comparison,
            bound,
        })
    }

    fn is_positive(&self, places: Range<usize>) -> bool {
        let first = self.code.text(places.start);
        if places.len() == 1
            && is_number(first)
            && let Ok(value) = first.parse::<f32>()
        {
            return value > 0.0;
        }
        (self.constants.evaluate(places)).is_some_and(|value| value > 0)
    }

    /// The names that the code at `places` may assign to. In doubt, a name is among them.
    fn changed(&self, places: Range<usize>) -> HashSet<&'a str> {
        let code = self.code;
        let mut names = HashSet::new();
        // The end of the arguments of the calls so far that may have `out` parameters.
        let mut passed_until = 0;
        for at in places {
            let name = code.text(at);
            if !is_word(name) || code.selects_field(at) {
                continue;
            }
            if code.is_called(at) {
                if self.may_write_arguments(name) {
                    passed_until = passed_until.max(code.partner(at + 1));
                }
                continue;
            }
            let (before, after) = surroundings(code, at);
            let is_stepped = [before, after].map(|at| matches!(code.text(at), "++" | "--"));
            let is_assigned = Binding::of(code, after) == Some(Binding::Assignment);
            let is_passed = at < passed_until;
            if is_assigned || is_stepped.contains(&true) || is_passed {
                names.insert(name);
            }
        }
        names
    }

    fn may_write_arguments(&self, function: &str) -> bool {
        let is_atomic = function.starts_with("atomic") && words::is_function(function);
        let has_output = words::WRITERS.iter().any(|(name, ..)| *name == function);
        self.writers.contains(function) || has_output || is_atomic
    }
}

/// The places of the operators on either side of a variable, beyond its fields, its indices and any
/// parentheses. For the `v` of `++(v.x) * 2`, they are `++` and `*`.
fn surroundings(code: &Code<'_>, name: usize) -> (usize, usize) {
    let mut before = name.saturating_sub(1);
    while before > 0 && code.text(before) == "(" {
        before -= 1;
    }
    let mut after = name + 1;
    loop {
        match code.text(after) {
            "." => after += 2,
            "[" => after = code.skip(after),
            ")" => after += 1,
            _ => return (before, after),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::rules::Language;
    use crate::syntax::source;

    /// The course of the first loop of some statements.
    fn course(statements: &str) -> Course {
        let source = format!(
            "const int N = 2; int g; void bump(inout int n) {{ n++; g++; }} float same(int n) {{}}
            void f() {{ {statements} }}"
        );
        let code = source::read("k", &source, Language::Portable).unwrap();
        all(&code).remove(0).course
    }

    #[test]
    fn counted_loops() {
        for text in [
            "for (int i = -N; i <= n + 1; ++i) s += u(i, 0) + same(i);",
            "for (float x = 1.0; x > 0.0; x -= .25) {}",
            "for (int i = 0; i < 9; i += N) if (a) b++; else c++; i = 0;",
        ] {
            assert!(matches!(course(text), Course::Counted(_)), "{text}");
        }
    }

    #[test]
    fn stuck_loops() {
        for text in [
            "while (i < 10) { s += float(i); } i++;",
            "do s += same(i); while (abs(i) < N);",
            "for (int j = 0; j < 4; i++) {}",
            "for (;;) if (a) continue;",
        ] {
            assert!(matches!(course(text), Course::Stuck), "{text}");
        }
    }

    #[test]
    fn the_rest_may_end() {
        for text in [
            "while (i < 10) if (a) s++; else (i) += 1;",
            "while (v[0].x < 10) ++v[0].x;",
            "while (i++ < 10);",
            "while (i < 10) bump(i);",
            "while (g < 10) bump(j);",
            "while (x < 1.0) modf(y, x);",
            "while (true) { if (a) return; }",
            "do i++; while (i < 3);",
            "for (int i = 0; i < 4; i--) {}",
            "for (int i = 0; i < 4; i++) i--;",
            "for (int i = 0; i < 4 || b; i++) {}",
        ] {
            assert!(matches!(course(text), Course::Unknown), "{text}");
        }
    }
}
