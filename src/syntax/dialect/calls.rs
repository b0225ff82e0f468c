//! Finds the overload that a call means, and refuses a call that the dialect has none for.

use super::Checker;
use super::built_ins::{self, Overload};
use super::types::{Base, Type};
use crate::caps::Dialect;
use crate::error::{Error, Result};
use crate::syntax::{stand_ins, words};

/// The functions that the old dialects have only for floats, and our own for integers.
const FOR_INTEGERS: [(&str, &str); 6] = [
    ("min", "imin"),
    ("max", "imax"),
    ("abs", "iabs"),
    ("clamp", "iclamp"),
    ("mod", "imod"),
    ("sign", "int(sign(float(i)))"),
];

/// A dialect whose `isnan`, `isinf` and `tanh` have just the overloads that our stand-ins have.
const LIKE_STAND_INS: Dialect = Dialect {
    es: true,
    number: 300,
};

impl Checker<'_> {
    /// The result of the call whose name is at `at`. The types of its arguments are known by now.
    pub(super) fn call(&mut self, at: usize) -> Result<Option<Type>> {
        let Self { code, dialect, .. } = *self;
        let name = code.text(at);
        if let Some(made) = self.type_named(name) {
            return Ok(Some(made));
        }
        let mut arguments = Vec::new();
        for argument in code.items(at + 1) {
            arguments.push(self.expression(argument));
        }
        let arguments: Option<Vec<Type>> = arguments.into_iter().collect();

        let own = self.functions.get(name).map_or(&[][..], Vec::as_slice);
        let has_stand_in = own.is_empty() && stand_ins::NAMES.contains(&name);
        let library = if has_stand_in && dialect.is_legacy() {
            LIKE_STAND_INS
        } else {
            dialect
        };
        let built_in =
            (self.built_ins.entry(name)).or_insert_with(|| built_ins::overloads(name, library));
        let is_built_in = !built_in.in_dialect.is_empty() || !built_in.elsewhere.is_empty();
        if !is_built_in && own.is_empty() {
            // A reader's result is the same whatever it is given.
            return match self.given.get(name) {
                Some(&result) => Ok(result),
                None => Err(self.refuse(at, format!("has no function `{name}`"))),
            };
        }
        // What is not understood is left to the driver.
        let Some(arguments) = arguments else {
            return Ok(None);
        };

        let overloads = || own.iter().chain(&built_in.in_dialect);
        if let Some(exact) = overloads().find(|overload| overload.is_for(&arguments)) {
            return Ok(exact.result);
        }
        // In GLSL 1.20, `min(1, 2)` converts its arguments and is a float. But a driver that knows
        // the later overload takes that, and gives an `int`.
        let is_later = (built_in.elsewhere.iter()).any(|overload| overload.is_for(&arguments));
        let possible: Vec<_> = overloads()
            .filter(|overload| overload.accepts(name, &arguments, dialect))
            .collect();
        // From 4.00 on the least conversion wins. Before that, there must be only one choice.
        let is_clear = possible.len() == 1 || dialect.number >= 400;
        let best = possible
            .into_iter()
            .min_by_key(|overload| overload.widest());
        match best {
            Some(overload) if is_clear && !is_later => Ok(overload.result),
            _ if !is_built_in => Ok(self.given.get(name).copied().flatten()),
            _ => Err(self.no_overload(at, &arguments)),
        }
    }

    fn no_overload(&self, at: usize, arguments: &[Type]) -> Error {
        let name = self.code.text(at);
        let types: Vec<String> = arguments.iter().map(Type::to_string).collect();
        let dialect = self.dialect.name();
        let mut message = format!("{dialect} has no `{name}({})`", types.join(", "));

        let all_integers = arguments.iter().all(|argument| argument.base == Base::Int);
        let ours = FOR_INTEGERS.iter().find(|(theirs, _)| *theirs == name);
        if all_integers && let Some((_, ours)) = ours {
            message += &format!("; use `{ours}`, which works everywhere");
        } else if name == "round" {
            message += "; use `iround`, or `floor(x + 0.5)`";
        }
        self.code.mistake(at, message)
    }
}

impl Overload {
    fn is_for(&self, arguments: &[Type]) -> bool {
        let arguments = arguments.iter().copied().map(Some);
        self.parameters.iter().copied().eq(arguments)
    }

    fn accepts(&self, name: &str, arguments: &[Type], dialect: Dialect) -> bool {
        let writer = words::WRITERS.iter().find(|(writer, ..)| *writer == name);
        let first_output = writer.map_or(usize::MAX, |&(_, inputs, _)| inputs);
        let converts = |index: usize| match self.parameters[index] {
            None => true,
            // What comes out of a function is converted the other way.
            Some(parameter) if index >= first_output => {
                parameter.converts_to(arguments[index], dialect)
            }
            Some(parameter) => arguments[index].converts_to(parameter, dialect),
        };
        arguments.len() == self.parameters.len() && (0..arguments.len()).all(converts)
    }

    fn widest(&self) -> Option<Base> {
        let parameters = self.parameters.iter().flatten();
        parameters.map(|parameter| parameter.base).max()
    }
}
