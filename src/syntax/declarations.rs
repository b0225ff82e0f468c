//! Finds the variables, structs and functions that a kernel declares.
//!
//! GLSL's grammar makes that easy: a type and then a name are the only two names that ever stand
//! side by side. So `Ray ray` is a declaration, with no need to know that `Ray` is a struct.

use std::ops::Range;

use super::code::Code;
use super::token::is_word;
use super::words;

/// A variable, a parameter or a field.
pub(crate) struct Variable {
    /// The place of its type: a name, or the word `struct`.
    pub kind: usize,
    /// The place of its name.
    pub name: usize,
    /// The `[` of each of its lengths, the outermost first. In `float[2] a[3]`, `a` is three pairs.
    pub lengths: Vec<usize>,
    /// What follows its `=`, if it has one.
    pub value: Option<Range<usize>>,
}

impl Variable {
    pub fn is_const(&self, code: &Code<'_>) -> bool {
        code.before(self.kind) == "const"
    }
}

/// The definition of a function.
pub(crate) struct Function {
    /// The place of its name.
    pub name: usize,
    /// What lies between its braces.
    pub body: Range<usize>,
}

/// The kinds of variable whose first values must be constant.
#[derive(Clone, Copy)]
pub(super) struct FirstValues {
    pub consts: bool,
    /// Those outside every function.
    pub globals: bool,
}

/// The variables of the declaration whose type is at `kind`; none, if no such thing starts there.
pub(crate) fn variables(code: &Code<'_>, kind: usize) -> Vec<Variable> {
    let mut variables = Vec::new();
    let Some(after_type) = skip_type(code, kind) else {
        return variables;
    };
    let (lengths_of_type, mut name) = lengths(code, after_type);
    while is_name(code, name) && !code.is_called(name) {
        let (mut lengths, mut end) = lengths(code, name + 1);
        // In `(float a, Ray b)`, what follows the comma is the type of the next parameter.
        if is_word(code.text(end)) {
            break;
        }
        lengths.extend(&lengths_of_type);

        let mut value = None;
        if code.text(end) == "=" {
            let start = end + 1;
            end = code.find(start, &[",", ";"]);
            value = Some(start..end);
        }
        variables.push(Variable {
            kind,
            name,
            lengths,
            value,
        });
        if code.text(end) != "," {
            break;
        }
        name = end + 1;
    }
    variables
}

/// The variables that are declared on the level of `start`: from 0, those outside every function.
pub(crate) fn on_level(code: &Code<'_>, start: usize) -> Vec<Variable> {
    declared_at(code, code.level(start))
}

/// Every variable, parameter and field.
pub(crate) fn everywhere(code: &Code<'_>) -> Vec<Variable> {
    declared_at(code, 0..code.tokens.len())
}

fn declared_at(code: &Code<'_>, places: impl Iterator<Item = usize>) -> Vec<Variable> {
    places.flat_map(|at| variables(code, at)).collect()
}

/// The expressions of declarations that must be constant: the lengths of arrays, and the first values
/// that are asked for. Dialects differ in which of those they need.
pub(super) fn constant_places(code: &Code<'_>, of: FirstValues) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    for variable in everywhere(code) {
        places.extend(variable.lengths.iter().map(|&open| code.inside(open)));
        if of.consts && variable.is_const(code) {
            places.extend(variable.value);
        }
    }
    if of.globals {
        let globals = on_level(code, 0).into_iter();
        places.extend(globals.filter_map(|global| global.value));
    }
    places
}

/// The functions that the code defines, in order. Prototypes are left out.
pub(crate) fn functions(code: &Code<'_>) -> Vec<Function> {
    let mut functions = Vec::new();
    for name in code.level(0) {
        let brace = code.skip(name + 1);
        if code.is_called(name) && code.text(brace) == "{" {
            let body = code.inside(brace);
            functions.push(Function { name, body });
        }
    }
    functions
}

/// The `{` that opens the fields of the struct whose keyword is at `keyword`.
pub(crate) fn fields_brace(code: &Code<'_>, keyword: usize) -> Option<usize> {
    // A struct need not have a name.
    let mut places = keyword + 1..=keyword + 2;
    places.find(|&at| code.text(at) == "{")
}

/// The place after the type that may start at `at`, before any lengths that it has.
fn skip_type(code: &Code<'_>, at: usize) -> Option<usize> {
    if code.text(at) == "struct" {
        return fields_brace(code, at).map(|brace| code.skip(brace));
    }
    // Looking ahead comes first, since it rules most tokens out, and far sooner.
    let next = code.text(at + 1);
    let may_declare = is_word(next) || next == "[";
    (may_declare && (words::is_type(code.text(at)) || is_name(code, at))).then_some(at + 1)
}

/// The `[` of each pair of square brackets from `start` on, and the place after them.
pub(super) fn lengths(code: &Code<'_>, start: usize) -> (Vec<usize>, usize) {
    let mut opens = Vec::new();
    let mut at = start;
    while code.text(at) == "[" {
        opens.push(at);
        at = code.skip(at);
    }
    (opens, at)
}

fn is_name(code: &Code<'_>, at: usize) -> bool {
    let text = code.text(at);
    is_word(text) && !words::is_keyword(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::rules::Language;
    use crate::syntax::source;

    #[test]
    fn each_form_of_declaration_is_found() {
        let source = "const int a = f(1, 2), b[2]; struct S { float c; } d; S[2] e;
            S g(S h, in vec2 i, S[2] j, float) { for (int k = 0; ; ) return h; else l = m[0]; }";
        let code = source::read("k", source, Language::Portable).unwrap();
        let names = |variables: Vec<Variable>| -> String {
            let names = variables.iter().map(|variable| code.text(variable.name));
            names.collect()
        };
        assert_eq!(names(on_level(&code, 0)), "abde");
        assert_eq!(names(everywhere(&code)), "abdcehijk");
        assert_eq!(functions(&code).len(), 1);
    }
}
