//! Writes a user's tokens out again for the driver, each on the line that it came from.

use std::collections::HashMap;

use super::code::Code;
use super::token::is_word;
use super::words;
use crate::error::Result;

/// The text of the code. With `count_turns`, each loop calls `qp_turn` with its line as it starts and
/// at every turn, and ends if that returns true.
pub(crate) fn text(code: &Code<'_>, count_turns: bool) -> String {
    let (mut text, mut line, mut depth) = (String::new(), 1, 0_usize);
    let mut after = HashMap::new();
    for (at, token) in code.tokens.iter().enumerate() {
        depth -= usize::from(token.text == "}");
        if token.line > line {
            text += &("\n".repeat(token.line - line) + &"    ".repeat(depth.min(8)));
            line = token.line;
        } else if at > 0 && !code.tokens[at - 1].touches(token) {
            text.push(' ');
        }
        depth += usize::from(token.text == "{");

        if count_turns && matches!(token.text, "for" | "while") && code.text(at + 1) == "(" {
            let (turn, close) = (format!("qp_turn({})", token.line), code.partner(at + 1));
            // Every `if` brings its `else`, so none can take one of the user's. A `while` may end a
            // `do`, and so counts in its condition, unless that is a declaration.
            if token.text == "for" || is_word(code.text(at + 3)) && code.text(at + 2) == "bool" {
                text += &format!(" if ({turn}) {{}} else ");
                after.insert(close, format!(" if ({turn}) break; else "));
            } else {
                after.insert(at + 1, format!("!{turn} && ("));
                after.insert(close, ")".into());
            }
        }
        text += token.text;
        text.extend(after.remove(&at));
    }
    text
}

/// Statements that give each variable outside a function its first value again, or zero.
///
/// An invocation computes one, two or four elements, by the layout. Were a variable to keep its
/// value from one to the next, results would differ between profiles.
pub(crate) fn resets(code: &Code<'_>) -> Result<String> {
    let (mut resets, mut start, mut initialised) = (String::new(), 0, false);
    for at in code.level(0) {
        let kind = code.text(start);
        match code.text(at) {
            "{" if code.before(at) == ")" => start = code.partner(at) + 1,
            "=" if kind != "const" => {
                if code.text(at + 1) == "{" {
                    return Err(code.mistake(at, "outside a function, only a `const` may take a list in braces; use a constructor"));
                }
                let mut name = at.saturating_sub(1);
                while code.text(name) == "]" {
                    name = code.partner(name).saturating_sub(1);
                }
                let value: Vec<_> = (at + 1..code.find(at + 1, &[",", ";", "="]))
                    .map(|at| code.text(at))
                    .collect();
                resets += &format!("    {} = {};\n", code.text(name), value.join(" "));
                initialised = true;
            }
            end @ ("," | ";") => {
                if !initialised
                    && words::components(kind).is_some()
                    && is_word(code.before(at))
                    && code.text(start + 1) != "["
                {
                    resets += &format!("    {} = {kind}(0);\n", code.before(at));
                }
                (start, initialised) = (if end == ";" { at + 1 } else { start }, false);
            }
            _ => {}
        }
    }
    Ok(resets)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::rules::{self, Language};

    #[test]
    fn tokens_keep_their_lines_and_stay_apart() {
        let code = rules::read(
            "k",
            "#define M -x\nf() {\nreturn -M+1e-3;\n\n}",
            Language::Portable,
        )
        .unwrap();
        assert_eq!(text(&code, false), "\nf() {\n    return - -x +1e-3;\n\n}");
    }

    #[test]
    fn only_variables_are_reset() {
        let source = "const int N = 2; float f(int a); int g() { int b = 1; } vec2 u, v = vec2(N, 1), w[2]; struct S { int c; };";
        let resets = resets(&rules::read("k", source, Language::Portable).unwrap()).unwrap();
        assert_eq!(resets, "    u = vec2(0);\n    v = vec2 ( N , 1 );\n");
    }
}
