//! Writes a user's tokens out again for the driver, each on the line that it came from. A line
//! number in the driver's log is then the kernel's own, but for a fixed offset.

use std::collections::HashMap;
use std::ops::Range;

use super::code::Code;
use super::loops::{Course, Loop};
use super::rename::Renaming;
use super::token::is_word;
use super::{declarations, stand_ins, words};

/// Lines are indented for the people who read generated shaders, but no further than this. Deep
/// nesting would otherwise make the text hundreds of times longer.
const MAX_INDENT: usize = 8;

/// What the loops are to be watched for. The default is nothing, which leaves them as they are.
///
/// A loop is watched by a *hook*: a function of `glsl/lib/user_loops.glsl` that it calls at every
/// turn, and that returns true to end it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Hooks {
    /// A stuck loop that turns at all is a fault.
    pub reports_stuck: bool,
    /// For the checking mode: every loop counts its start and its turns.
    pub counts_turns: bool,
    /// A loop that may never end is given a way out that is never taken. Where llvmpipe can see that
    /// there is none, it drops all that follows, the canary and the store of the result included.
    pub hides_endless: bool,
}

/// The text of the code, with its top-level names marked.
pub(crate) fn text(
    code: &Code<'_>,
    renaming: &Renaming<'_>,
    loops: &[Loop],
    hooks: Hooks,
) -> String {
    let mut insertions = Insertions::default();
    insertions.name_parameters(code);
    for each in loops {
        insertions.watch(code, each, hooks);
    }
    let stand_ins = stand_ins::calls(code);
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
        if stand_ins.contains(&at) {
            text += &stand_ins::name_for(token.text);
        } else {
            text += &renaming.spell(at);
        }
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

impl Insertions {
    /// Names the parameters that a definition leaves without one, as in `float kernel(ivec2) {`.
    /// GLSL allows that, but Mesa does not.
    fn name_parameters(&mut self, code: &Code<'_>) {
        for function in declarations::functions(code) {
            for Range { start, end } in code.items(function.name + 1) {
                let level = code.level_within(start..end);
                // Qualifiers and lengths aside, a parameter is a type and a name.
                let is_type_or_name = |&at: &usize| {
                    let text = code.text(at);
                    is_word(text) && (words::is_type(text) || !words::is_keyword(text))
                };
                if level.filter(is_type_or_name).count() == 1 && code.text(start) != "void" {
                    self.after.insert(end - 1, format!(" qp_unnamed{start}"));
                }
            }
        }
    }

    /// Gives a loop the hook that it needs, if any. With `H` for the hook:
    ///
    /// ```text
    /// for (A; B; C) S      for (A; B; C) if (H) break; else S
    /// while (B) S          while ((B) && !H) S
    /// do S while (B);      do S while ((B) && !H);
    /// ```
    ///
    /// No braces are added. Each new `if` brings its own `else`, and so cannot take one that belongs
    /// to an `if` of the user's.
    fn watch(&mut self, code: &Code<'_>, watched: &Loop, hooks: Hooks) {
        let keyword = watched.keyword;
        let line = code.line(keyword);
        let (hook, counts_start) = match watched.course {
            Course::Stuck if hooks.reports_stuck => (format!("qp_stuck({line})"), false),
            _ if hooks.counts_turns => (format!("qp_turn({line})"), true),
            Course::Stuck | Course::Unknown if hooks.hides_endless => ("qp_never()".into(), false),
            _ => return,
        };
        let open = keyword + 1;
        let close = code.partner(open);

        // A `while` may end a `do`, where no statement can go before or after it. So its hook is in
        // its condition, unless that is no expression but a declaration: `while (bool b = ...)`.
        let declares = code.text(open + 1) == "bool" && is_word(code.text(open + 2));
        if code.text(keyword) == "for" || declares {
            if counts_start {
                self.before
                    .insert(keyword, format!(" if ({hook}) {{}} else "));
            }
            self.after
                .insert(close, format!(" if ({hook}) break; else "));
        } else if counts_start {
            // The condition is tested once more than the loop turns, and that stands for its start.
            self.after.insert(open, format!("!{hook} && ("));
            self.after.insert(close, ")".to_owned());
        } else {
            self.after.insert(open, "(".to_owned());
            self.after.insert(close, format!(" && !{hook})"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::rules::Language;
    use crate::syntax::source;

    const COUNTING: Hooks = Hooks {
        reports_stuck: false,
        counts_turns: true,
        hides_endless: false,
    };

    fn rewritten(source: &str, hooks: Hooks) -> String {
        let code = source::read("k", source, Language::Portable).unwrap();
        let loops = crate::syntax::loops::all(&code);
        text(&code, &Renaming::new(&code, &[]), &loops, hooks)
    }

    #[test]
    fn tokens_keep_their_lines_and_stay_apart() {
        let text = rewritten(
            "#define M -x\nf() {\nreturn -M+1e-3;\n\n}",
            Hooks::default(),
        );
        assert_eq!(text, "\n@f() {\n    return - -x +1e-3;\n\n}");
    }

    #[test]
    fn each_kind_of_loop_counts() {
        assert_eq!(
            rewritten("{for (;;)s;}", COUNTING),
            "{ if (qp_turn(1)) {} else for (;;) if (qp_turn(1)) break; else s;}"
        );
        assert_eq!(
            rewritten("{do s; while (b);}", COUNTING),
            "{do s; while (!qp_turn(1) && (b));}"
        );
    }
}
