//! Writes a user's tokens out again for the driver, each on the line that it came from. A line
//! number in the driver's log is then the user's own, but for a fixed offset.

use std::collections::HashMap;

use super::code::Code;
use super::rename::Renaming;
use super::token::is_word;

/// Lines are indented for the people who read generated shaders, but no further than this. Deep
/// nesting would otherwise make the text hundreds of times longer.
const MAX_INDENT: usize = 8;

/// How loops are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loops {
    AsWritten,
    /// For the checking mode. Each loop calls `qp_turn` with its line as it starts and at every
    /// turn, and ends if that returns true.
    Counted,
}

/// The text of the code, with its top-level names marked.
pub(crate) fn text(code: &Code<'_>, renaming: &Renaming<'_>, loops: Loops) -> String {
    let insertions = match loops {
        Loops::AsWritten => Insertions::default(),
        Loops::Counted => count_turns(code),
    };
    let mut text = String::new();
    let mut line = 1;
    let mut open_braces = 0;
    for (at, token) in code.tokens.iter().enumerate() {
        if token.text == "}" {
            open_braces -= 1;
        }
        if token.line > line {
            text += &"\n".repeat(token.line - line);
            text += &"    ".repeat(MAX_INDENT.min(open_braces));
            line = token.line;
        } else if at > 0 && !code.tokens[at - 1].touches(token) {
            // This also keeps apart tokens that a macro has brought together: `- -x` is no `--x`.
            text.push(' ');
        }
        if token.text == "{" {
            open_braces += 1;
        }

        if let Some(before) = insertions.before.get(&at) {
            text += before;
        }
        text += &renaming.spell(at);
        if let Some(after) = insertions.after.get(&at) {
            text += after;
        }
    }
    text
}

/// Text to add around tokens, by their places.
#[derive(Default)]
struct Insertions {
    before: HashMap<usize, String>,
    after: HashMap<usize, String>,
}

/// What makes each loop count its turns. On line 7, with `T` for `qp_turn(7)`:
///
/// ```text
/// for (A; B; C) S      if (T) {} else for (A; B; C) if (T) break; else S
/// while (B) S          while (!T && (B)) S
/// do S while (B);      do S while (!T && (B));
/// ```
///
/// No braces are added, so we need not find where `S` ends. Each new `if` brings its own `else`,
/// and so cannot take one that belongs to an `if` of the user's.
fn count_turns(code: &Code<'_>) -> Insertions {
    let mut insertions = Insertions::default();
    for (at, token) in code.tokens.iter().enumerate() {
        if !matches!(token.text, "for" | "while") || !code.is_called(at) {
            continue;
        }
        let turn = format!("qp_turn({})", token.line);
        let open = at + 1;
        let close = code.partner(open);

        // A `while` may end a `do`, where no statement can go before or after it. So it counts in
        // its condition, unless that is no expression but a declaration: `while (bool b = ...)`.
        let declares = code.text(open + 1) == "bool" && is_word(code.text(open + 2));
        if token.text == "for" || declares {
            insertions
                .before
                .insert(at, format!(" if ({turn}) {{}} else "));
            insertions
                .after
                .insert(close, format!(" if ({turn}) break; else "));
        } else {
            insertions.after.insert(open, format!("!{turn} && ("));
            insertions.after.insert(close, ")".to_owned());
        }
    }
    insertions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::rules::{self, Language};

    fn rewritten(source: &str, loops: Loops) -> String {
        let code = rules::read("k", source, Language::Portable).unwrap();
        text(&code, &Renaming::new(&code, &[]), loops)
    }

    #[test]
    fn tokens_keep_their_lines_and_stay_apart() {
        let text = rewritten(
            "#define M -x\nf() {\nreturn -M+1e-3;\n\n}",
            Loops::AsWritten,
        );
        assert_eq!(text, "\n@f() {\n    return - -x +1e-3;\n\n}");
    }

    #[test]
    fn each_kind_of_loop_counts() {
        assert_eq!(
            rewritten("{for (;;)s;}", Loops::Counted),
            "{ if (qp_turn(1)) {} else for (;;) if (qp_turn(1)) break; else s;}"
        );
        assert_eq!(
            rewritten("{do s; while (b);}", Loops::Counted),
            "{do s; while (!qp_turn(1) && (b));}"
        );
    }
}
