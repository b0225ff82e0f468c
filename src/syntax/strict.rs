//! Holds a kernel to Appendix A of GLSL ES 1.00, which is all that an ES 2.0 driver must compile.
//!
//! Mesa and NVIDIA accept far more, so compiling there shows nothing. This is not a parser: it follows
//! declarations and scopes, and leaves whatever it does not understand to the driver.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::code::{Code, MAX_DEPTH};
use super::token::is_word;
use super::words;
use crate::error::{Error, Result};

const CHANGES: [&str; 7] = ["=", "+=", "-=", "*=", "/=", "++", "--"];
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

#[derive(Clone, Copy, PartialEq)]
enum Symbol {
    Constant,
    Index,
    /// A variable, a uniform, or a function that is not GLSL's own.
    Varies,
}

struct Scope<'a> {
    /// The index of the first token past it.
    end: usize,
    symbols: HashMap<&'a str, Symbol>,
}

struct Checker<'a> {
    code: &'a Code<'a>,
    scopes: Vec<Scope<'a>>,
    structs: HashSet<&'a str>,
    /// By name and number of parameters: which of those every such function writes.
    writes: HashMap<(&'a str, usize), Vec<bool>>,
}

/// `given` are the names of the kernel's uniforms and readers.
pub(crate) fn check<'a>(code: &'a Code<'a>, given: impl Iterator<Item = &'a str>) -> Result<()> {
    let symbols = given
        .chain(words::OURS)
        .map(|name| (name, Symbol::Varies))
        .collect();
    let mut checker = Checker {
        code,
        scopes: vec![Scope {
            end: usize::MAX,
            symbols,
        }],
        structs: HashSet::new(),
        writes: HashMap::new(),
    };
    let mut at = 0;
    while at < code.tokens.len() {
        checker.scopes.retain(|scope| scope.end > at);
        at = checker.visit(at)?;
    }
    Ok(())
}

impl<'a> Checker<'a> {
    /// Checks what starts at a token, and returns the next to look at.
    fn visit(&mut self, at: usize) -> Result<usize> {
        let (code, text) = (self.code, self.code.text(at));
        let is_changed =
            CHANGES.contains(&code.text(at + 1)) || matches!(code.before(at), "++" | "--");
        match text {
            "while" | "do" => {
                return Err(self.refuse(
                    at,
                    format!("has no `{text}` loop; use `for` with a constant bound, and `break`"),
                ));
            }
            "for" if code.text(at + 1) == "(" => return self.enter_loop(at),
            "struct" => {
                self.structs.insert(code.text(at + 1));
                let body = at + 1 + usize::from(code.text(at + 1) != "{");
                return Ok(code.partner(body).max(at) + 1);
            }
            "{" => self.open(at, code.partner(at))?,
            "[" => self.constant(
                at + 1..code.partner(at),
                true,
                "indexes only by constants and loop indices",
            )?,
            _ if self.is_type(text) && is_word(code.text(at + 1)) => return self.declare(at),
            _ if is_changed && self.symbol(at) == Some(Symbol::Index) => {
                return Err(self.changed(at));
            }
            _ if code.text(at + 1) == "(" => {
                let arguments: Vec<_> = code.items(at + 1).collect();
                let writes = self
                    .writes
                    .get(&(text, arguments.len()))
                    .into_iter()
                    .flatten();
                let mut written = arguments
                    .into_iter()
                    .zip(writes)
                    .filter(|(_, writes)| **writes);
                if let Some((at, _)) =
                    written.find(|&(at, _)| self.symbol(at) == Some(Symbol::Index))
                {
                    return Err(self.changed(at));
                }
            }
            _ => {}
        }
        Ok(at + 1)
    }

    fn is_type(&self, word: &str) -> bool {
        words::is_type(word) || self.structs.contains(word)
    }

    fn symbol(&self, at: usize) -> Option<Symbol> {
        let word =
            Some(self.code.text(at)).filter(|word| is_word(word) && self.code.before(at) != ".")?;
        (self.scopes.iter().rev()).find_map(|scope| scope.symbols.get(word).copied())
    }

    fn open(&mut self, at: usize, end: usize) -> Result<()> {
        if self.scopes.len() > 2 * MAX_DEPTH {
            return Err(self.code.mistake(at, "loops are nested too deeply"));
        }
        self.scopes.push(Scope {
            end,
            symbols: HashMap::new(),
        });
        Ok(())
    }

    fn define(&mut self, at: usize, symbol: Symbol) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.symbols.insert(self.code.text(at), symbol);
        }
    }

    /// Takes in the variables, or the function, whose type is at `at`.
    fn declare(&mut self, at: usize) -> Result<usize> {
        let code = self.code;
        if code.text(at + 2) != "(" {
            let symbol = if code.before(at) == "const" {
                Symbol::Constant
            } else {
                Symbol::Varies
            };
            let statement = code.level(at + 1).take_while(|&at| {
                code.text(at) != ";" && !(self.is_type(code.text(at)) && is_word(code.text(at + 1)))
            });
            let names: Vec<_> = statement
                .filter(|&name| name == at + 1 || code.before(name) == ",")
                .collect();
            for name in names {
                self.define(name, symbol);
            }
            return Ok(at + 2);
        }
        let close = code.partner(at + 2);
        self.define(at + 1, Symbol::Varies);
        self.open(
            at,
            if code.text(close + 1) == "{" {
                code.partner(close + 1)
            } else {
                close
            },
        )?;
        let mut writes = Vec::new();
        for start in code.items(at + 2) {
            let end = code.find(start, &[",", "["]);
            writes.push((start..end).any(|at| matches!(code.text(at), "out" | "inout")));
            // Even a `const` parameter is no constant expression.
            if !self.is_type(code.before(end)) {
                self.define(end - 1, Symbol::Varies);
            }
        }
        let known = self
            .writes
            .entry((code.text(at + 1), writes.len()))
            .or_insert(writes.clone());
        known
            .iter_mut()
            .zip(writes)
            .for_each(|(all, this)| *all &= this);
        Ok(close + 1)
    }

    fn enter_loop(&mut self, at: usize) -> Result<usize> {
        const BOUNDS: &str = "needs a loop's start, bound and step to be constants";
        let (code, close) = (self.code, self.code.partner(at + 1));
        let index = code.text(at + 3);
        let test = code.find(at + 2, &[";", ","]) + 1;
        let step = code.find(test, &[";", ",", "&&", "||", "^^", "?"]) + 1;
        let header = matches!(code.text(at + 2), "int" | "float")
            && code.text(at + 4) == "="
            && [code.before(test), code.text(test), code.before(step)] == [";", index, ";"]
            && COMPARISONS.contains(&code.text(test + 1));
        let advances = match [code.text(step), code.text(step + 1)] {
            [name, "++" | "--"] | ["++" | "--", name] => name == index && step + 2 == close,
            [name, "+=" | "-="] => name == index && code.find(step, &[","]) == close,
            _ => false,
        };
        if !(header && advances) {
            return Err(self.refuse(at, "has only loops of the form `for (int i = A; i < B; i++)`, with any one comparison, and `i--`, `i += C` or `i -= C`; use `break` for another condition".into()));
        }
        self.constant(at + 5..test - 1, false, BOUNDS)?;
        self.open(at, self.statement_end(close + 1))?;
        self.define(at + 3, Symbol::Index);
        self.constant(test + 2..step - 1, false, BOUNDS)?;
        self.constant(step + 2..close, false, BOUNDS)?;
        Ok(close + 1)
    }

    /// The index just past the statement that starts at `at`.
    fn statement_end(&self, mut at: usize) -> usize {
        let (code, mut ifs) = (self.code, 0);
        loop {
            while matches!(code.text(at), "for" | "if") && code.text(at + 1) == "(" {
                ifs += usize::from(code.text(at) == "if");
                at = code.partner(at + 1) + 1;
            }
            at = 1 + if code.text(at) == "{" {
                code.partner(at)
            } else {
                code.find(at, &[";"])
            };
            if ifs == 0 || code.text(at) != "else" {
                return at;
            }
            (ifs, at) = (ifs - 1, at + 1);
        }
    }

    fn constant(&self, mut range: Range<usize>, indices_too: bool, rule: &str) -> Result<()> {
        let varies = |&at: &usize| match self.symbol(at) {
            Some(Symbol::Varies) => true,
            Some(Symbol::Index) => !indices_too,
            Some(Symbol::Constant) | None => false,
        };
        range.find(varies).map_or(Ok(()), |at| {
            Err(self.refuse(
                at,
                format!("{rule}, and `{}` is not one", self.code.text(at)),
            ))
        })
    }

    fn changed(&self, at: usize) -> Error {
        self.refuse(
            at,
            format!(
                "lets only a loop's header change its index `{}`",
                self.code.text(at)
            ),
        )
    }

    fn refuse(&self, at: usize, rule: String) -> Error {
        self.code.mistake(at, format_args!("OpenGL ES 2.0 {rule}"))
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::rules;

    fn check(body: &str) -> crate::Result<()> {
        let text = format!(
            "#define TWICE(x) (2 * (x))\nconst int N = 3, M = N + 1; struct S {{ int N; float i; }};
            void bump(inout int n) {{ n++; }} int same(const int M) {{ return M; }}
            float kernel(ivec2 p) {{ float a[M], b; S s;\n{body} }}"
        );
        super::check(&rules::read("k", &text, false)?, ["count"].into_iter())
    }

    #[test]
    fn accepts_what_the_appendix_does() {
        for body in [
            "for (int i = -N; i <= TWICE(M) - 1; ++i) a[i + N] += float(same(i));",
            "const ivec2 size = ivec2(4, N); for (highp int i = size.x; i != 0; i -= size.y / 3) {}",
            "for (float x = 0.0; x < max(1e+1, float(N)); x += .5) if (x > b) break; else s.i = x;",
            "for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++) a[i * 2 + j] = b;",
            "for (int i = 0; i < (N > 2 ? 4 : 5); i++) { int k = i; k++; { int i = 0; i++; bump(i); } }",
            "int i = 0; for (int i = 0; i < 2; i++) b++; i = 1;",
            "{ int N = 1; } const int count = 2; for (int i = 0; i < N + count; i++) b = a[int(abs(-1.0))];",
        ] {
            check(body).unwrap();
        }
    }

    #[test]
    fn refuses_the_rest_on_its_line() {
        for (body, cause) in [
            ("while (b < 1.0) b++;", "no `while`"),
            ("do b++; while (b < 1.0);", "no `do`"),
            (
                "for (int i = 0; i < TWICE(count); i++) {}",
                "`count` is not",
            ),
            ("for (int i = 0; i < imin(1, 2); i++) {}", "`imin` is not"),
            ("int k, N = 2; for (int i = 0; i < N; i++) {}", "`N` is not"),
            (
                "for (int i = 0; i < 4; i++) for (int j = i; j < 4; j++) {}",
                "`i` is not",
            ),
            (
                "} void f(const int M) { for (int i = 0; i < M; i++) {}",
                "`M` is not",
            ),
            ("int i; for (i = 0; i < 4; i++) {}", "of the form"),
            ("for (int i = 0; i < 4 && b < 1.0; i++) {}", "of the form"),
            ("for (int i = 1; i < 4; i *= 2) {}", "of the form"),
            ("for (;;) {}", "of the form"),
            (
                "for (int i = 0; i < 4; i++) if (b > 0.0) b--; else i += 1;",
                "its index `i`",
            ),
            ("for (int i = 0; i < 4; i++) bump(i);", "its index `i`"),
            ("b = a[p.x];", "`p` is not"),
            (
                "for (int i = 0; i < 4; i++) { int k = i; b += a[k]; }",
                "`k` is not",
            ),
        ] {
            let message = check(body).unwrap_err().to_string();
            assert!(
                message.starts_with("k:5: ") && message.contains(cause),
                "{body}: {message}"
            );
        }
    }
}
