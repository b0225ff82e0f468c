//! Takes note of the types that a kernel gives to its variables, fields and functions.

use std::collections::HashMap;
use std::ops::Range;

use super::Checker;
use super::built_ins::Overload;
use super::types::{Base, Type};
use crate::syntax::declarations::{self, Variable};
use crate::syntax::words;

/// A variable, and the places in which its name means it.
pub(super) struct Scoped {
    scope: Range<usize>,
    of: Option<Type>,
}

impl Checker<'_> {
    /// Takes in what is declared at a place. `around` is the bracket that this lies in.
    pub(super) fn declare(&mut self, at: usize, around: Option<usize>) {
        let code = self.code;
        if code.text(at) == "struct" {
            self.declare_struct(at);
        }
        let Some(end) = self.scope_end(around) else {
            return;
        };
        for variable in declarations::variables(code, at) {
            // In `float x = x;` the second is still an outer one.
            let start = variable
                .value
                .as_ref()
                .map_or(variable.name, |value| value.end);
            let of = self.type_of(&variable);
            let same_name = self.variables.entry(code.text(variable.name)).or_default();
            same_name.retain(|earlier| earlier.scope.end > at);
            same_name.push(Scoped {
                scope: start..end,
                of,
            });
        }
    }

    /// Where the variables end that are declared directly in a bracket. None, if they are fields.
    fn scope_end(&self, around: Option<usize>) -> Option<usize> {
        let code = self.code;
        let Some(open) = around else {
            return Some(usize::MAX);
        };
        let after = code.skip(open);
        let follows_struct =
            code.before(open) == "struct" || code.before(open.max(1) - 1) == "struct";
        match code.text(open) {
            "{" if follows_struct => None,
            // A loop's index, and a function's parameters, last through what follows.
            "(" if self.header_ends.contains_key(&open) => self.header_ends.get(&open).copied(),
            "(" if code.text(after) == "{" => Some(code.partner(after)),
            _ => Some(after),
        }
    }

    fn declare_struct(&mut self, keyword: usize) {
        let code = self.code;
        let Some(brace) = declarations::fields_brace(code, keyword) else {
            return;
        };
        let mut fields = HashMap::new();
        for field in declarations::on_level(code, brace + 1) {
            fields.insert(code.text(field.name), self.type_of(&field));
        }
        let base = Base::Struct(self.structs.len());
        let has_array = fields
            .values()
            .flatten()
            .any(|&field| self.holds_array(field));
        if has_array {
            self.with_arrays.push(base);
        }
        self.structs.push(fields);

        // Variables that follow the braces have the word `struct` for their type.
        for at in keyword..brace {
            self.struct_names.insert(code.text(at), Type::scalar(base));
        }
    }

    /// Takes in the prototype or the definition whose name is at `name`.
    pub(super) fn declare_function(&mut self, name: usize) {
        let code = self.code;
        let mut parameters = Vec::new();
        for parameter in code.items(name + 1) {
            if code.text(parameter.start) != "void" {
                parameters.push(self.type_among(parameter));
            }
        }
        // The type of the result may have lengths, as in `float[2] pair()`.
        let mut start = name.saturating_sub(1);
        while start > 0 && code.text(start) == "]" {
            start = code.partner(start).saturating_sub(1);
        }
        let overload = Overload {
            result: self.type_among(start..name),
            parameters,
        };
        let overloads = self.functions.entry(code.text(name)).or_default();
        if !overloads.contains(&overload) {
            overloads.push(overload);
        }
    }

    /// The type in such words as `const in vec2 a[3]`.
    fn type_among(&self, places: Range<usize>) -> Option<Type> {
        let code = self.code;
        let texts: Vec<&str> = code.level_within(places).map(|at| code.text(at)).collect();
        let element = texts.iter().find_map(|text| self.type_named(text))?;
        Some(element.in_arrays(texts.iter().filter(|&&text| text == "[").count()))
    }

    fn type_of(&self, variable: &Variable) -> Option<Type> {
        let element = self.type_named(self.code.text(variable.kind))?;
        Some(element.in_arrays(variable.lengths.len()))
    }

    pub(super) fn type_named(&self, name: &str) -> Option<Type> {
        if words::is_type(name) {
            return Type::named(name);
        }
        self.struct_names.get(name).copied()
    }

    /// The type of the variable that is named at a place.
    pub(super) fn variable(&self, at: usize) -> Option<Type> {
        let name = self.code.text(at);
        let mut declared = self.variables.get(name).into_iter().flatten();
        match declared.rfind(|variable| variable.scope.contains(&at)) {
            Some(variable) => variable.of,
            None if name == "gl_LocalInvocationIndex" => Type::named("uint"),
            None if name.starts_with("gl_") && !name.starts_with("gl_Max") => Type::named("uvec3"),
            None => *self.given.get(name)?,
        }
    }

    pub(super) fn holds_array(&self, of: Type) -> bool {
        of.arrays > 0 || self.with_arrays.contains(&of.base)
    }
}
