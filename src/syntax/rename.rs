//! Gives a kernel's top-level names a prefix, so that they clash with nothing else in a shader.
//!
//! A name is *top-level* if it is declared outside every function: a function, a variable, a constant
//! or a struct. The readers of the inputs, and the uniforms, count too. The prefix is chosen only
//! when a shader is generated, so here such a name gets a *mark*, `@`, in its place:
//!
//! ```text
//! const float min = 2.0;                const float @min = 2.0;
//! struct Ray { float gain; };           struct @Ray { float gain; };
//! float gain(Ray ray) {                 float @gain(@Ray ray) {
//!     float gain = min(ray.gain, min);      float @gain = min(ray.gain, @min);
//!     return gain;                          return @gain;
//! }                                     }
//! ```
//!
//! Scopes need not be followed. A local that hides a top-level name is marked as well, and so hides
//! it still. Two things are left as they are: fields, and calls of built-in functions.
//!
//! That includes a user's overload of a function of GLSL, such as a `max` of three numbers. Only the
//! types of its arguments say which `max` a call means, so both must keep the one name. Such a kernel
//! is therefore not safe to paste before another, whose own `max` it could clash with or hide. An
//! overload of one of our functions has no such limit: it is marked, and the generator repeats ours
//! beside it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::code::Code;
use super::token::is_word;
use super::{declarations, words};

/// Stands for the prefix. It is no character of GLSL, so `rules` has refused any of the user's.
const MARK: &str = "@";

/// Goes between the prefix and a name that starts with `_`, since GLSL reserves names with `__` in
/// them. No name starts with a digit, so the result cannot be that of another name.
const SPACER: &str = "0";

/// GLSL ES allows a name 1,024 characters. One that leaves no room for a prefix stays as it is.
const MAX_RENAMED_LEN: usize = 1000;

/// A name with the mark before it.
pub(crate) fn marked(name: &str) -> String {
    let spacer = if name.starts_with('_') { SPACER } else { "" };
    format!("{MARK}{spacer}{name}")
}

/// Marked text as a driver is to see it.
pub(crate) fn with_prefix(marked_text: &str, prefix: &str) -> String {
    marked_text.replace(MARK, prefix)
}

/// A driver's log with the names as the user wrote them.
pub(crate) fn without_prefix(log: &str, prefix: &str) -> String {
    let spaced = format!("{prefix}{SPACER}");
    log.replace(&spaced, "").replace(prefix, "")
}

/// Says which tokens of a kernel are marked.
pub(crate) struct Renaming<'a> {
    code: &'a Code<'a>,
    /// For each token.
    is_marked: Vec<bool>,
    /// Those of [`words::OUR_FUNCTIONS`] that the kernel overloads.
    pub overloads: Vec<&'static str>,
}

impl<'a> Renaming<'a> {
    /// `given` are the names that the generator declares, with the prefix, for this kernel alone.
    pub fn new(code: &'a Code<'a>, given: &[String]) -> Self {
        let mut names: HashSet<&str> = given.iter().map(String::as_str).collect();
        let mut functions = names.clone();
        for at in top_level_declarations(code) {
            let name = code.text(at);
            if !may_rename(name) {
                continue;
            }
            if !code.is_called(at) {
                names.insert(name);
            } else if !words::is_function(name) {
                names.insert(name);
                functions.insert(name);
            }
        }

        let mut overloads = words::OUR_FUNCTIONS.to_vec();
        overloads.retain(|name| functions.contains(name));
        Self {
            code,
            is_marked: mark(code, &names, &functions),
            overloads,
        }
    }

    /// The text of a token, with the mark if it takes one.
    pub fn spell(&self, at: usize) -> Cow<'a, str> {
        let text = self.code.text(at);
        match self.is_marked.get(at) {
            Some(true) => Cow::Owned(marked(text)),
            _ => Cow::Borrowed(text),
        }
    }
}

fn may_rename(name: &str) -> bool {
    // To declare one of our uniforms again is a mistake, which renaming would hide from the driver.
    let is_not_the_users =
        words::is_keyword(name) || name.starts_with("gl_") || words::OUR_UNIFORMS.contains(&name);
    !is_not_the_users && name.len() <= MAX_RENAMED_LEN
}

/// For each token, whether it is a use of one of `names`. Those that are `functions` may be called.
fn mark(code: &Code<'_>, names: &HashSet<&str>, functions: &HashSet<&str>) -> Vec<bool> {
    let fields = field_declarations(code);
    // For a struct with the name of a built-in function: the end of the scope in which it hides that.
    let mut hidden_until = HashMap::new();

    let mut is_marked = vec![false; code.tokens.len()];
    for (at, token) in code.tokens.iter().enumerate() {
        let name = token.text;
        if !names.contains(name) || code.selects_field(at) || fields.contains(&at) {
            continue;
        }
        let is_built_in = words::is_function(name) || words::OUR_FUNCTIONS.contains(&name);
        let is_hidden = hidden_until.get(name).is_some_and(|&end| at < end);
        let is_visible_built_in = is_built_in && !is_hidden && !functions.contains(name);
        if is_visible_built_in && code.before(at) == "struct" {
            // From here on, `step(...)` makes a `struct step`.
            hidden_until.insert(name, code.find(at, &[]));
        }
        // No variable can be called, so `min(a, b)` is the built-in even beside a variable `min`.
        is_marked[at] = !(is_visible_built_in && code.is_called(at));
    }
    is_marked
}

/// The places of the names that are declared outside every function.
fn top_level_declarations(code: &Code<'_>) -> Vec<usize> {
    let mut places = Vec::new();
    // Whether this is after an `=`, where names are only used.
    let mut in_value = false;
    for at in code.level(0) {
        match code.text(at) {
            "=" => in_value = true,
            "," | ";" => in_value = false,
            word if is_word(word) && !in_value => {
                let is_struct = code.before(at) == "struct";
                if is_struct || code.is_called(at) || names_a_variable(code, at) {
                    places.push(at);
                }
            }
            _ => {}
        }
    }
    places
}

/// The places of the names that structs give to their fields. The types of fields, and the lengths
/// of arrays, are not among them: of `struct S { T a[N], b; }`, only `a` and `b` are.
fn field_declarations(code: &Code<'_>) -> HashSet<usize> {
    let mut places = HashSet::new();
    for keyword in code.mentions("struct") {
        let has_name = is_word(code.text(keyword + 1));
        let open = if has_name { keyword + 2 } else { keyword + 1 };
        if code.text(open) != "{" {
            continue;
        }
        for at in code.level(open + 1) {
            if is_word(code.text(at)) && names_a_variable(code, at) {
                places.insert(at);
            }
        }
    }
    places
}

/// Whether a word in a declaration is the name of a variable or a field, and not its type. What
/// comes after any lengths tells: in `T[2] a[3];` a word follows the type, and `;` the name.
fn names_a_variable(code: &Code<'_>, at: usize) -> bool {
    let (_, next) = declarations::lengths(code, at + 1);
    matches!(code.text(next), "=" | "," | ";")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::rewrite::{self, Hooks};
    use crate::syntax::rules::Language;
    use crate::syntax::source;

    /// Takes the marks out of `wanted`, and asserts that renaming puts them back.
    #[track_caller]
    fn assert_marks(wanted: &str) {
        let source = without_prefix(wanted, MARK);
        let code = source::read("k", &source, Language::Raw).unwrap();
        let renaming = Renaming::new(&code, &["given".to_owned()]);
        let text = rewrite::text(&code, &renaming, &[], Hooks::default());
        assert_eq!(text, wanted);
    }

    #[test]
    fn every_kind_of_top_level_name_is_marked() {
        assert_marks("const int @N = 2, @M = @N; float @a[@N], @b = sin(1.0); shared int @c;");
        assert_marks("float @f(float x); float @f(float x) { float y = x; return @given(y); }");
        assert_marks("struct @S { int i; } @s, @t[2]; @S[2] @pair() { return @S[2](@s, @s); }");
        assert_marks("float @a; void @f(int @a) { for (int @a = 0; ; ) { float @f, @given; } }");
    }

    #[test]
    fn fields_are_not() {
        assert_marks(
            "float @x; int @N; struct @T { int x; }; struct { @T T, x[@N]; @T[@N] N; } @s;",
        );
        assert_marks(
            "float @x; void @f(vec2 v) { struct L { int x, given; } l; v.x = @x + l.given; }",
        );
    }

    #[test]
    fn calls_of_built_ins_are_not() {
        assert_marks("float @min = min(1.0, 2.0); int @imod; int @f() { return imod(@imod, 2); }");
        assert_marks("float max(float a, float b, float c) { return max(max(a, b), c); }");
        assert_marks("float @a = step(0.0, 1.0); struct @step { int i; }; @step @b = @step(1);");
        assert_marks("int @abs; void @f() { struct @abs { int i; }; @abs(1); } int @b = abs(1);");
    }

    #[test]
    fn an_overload_of_ours_is_marked_and_noted() {
        assert_marks("float @imin(float a) { return float(@imin(1, imax(2, 3))); }");
        let code = source::read("k", "float imin(float a); int iabs;", Language::Portable).unwrap();
        assert_eq!(Renaming::new(&code, &[]).overloads, ["imin"]);
    }

    #[test]
    fn no_name_gains_two_underscores() {
        assert_marks("float @0_, @0_a, @a_;");
        let text = with_prefix(&marked("_a"), "qp_b0_");
        assert_eq!(text, "qp_b0_0_a");
        assert_eq!(without_prefix(&text, "qp_b0_"), "_a");
    }

    #[test]
    fn what_is_not_the_users_keeps_its_name() {
        assert_marks("int step_index; float; in uvec3 gl_WorkGroupID;");
        assert_marks(&format!("float {};", "a".repeat(1024)));
    }
}
