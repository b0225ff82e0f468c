//! Knows which of a call's arguments the function writes to, through `out` and `inout` parameters.
//!
//! Without types there is no telling which overload a call means. To refuse nothing that is valid, a
//! parameter counts as written only if every overload with that many parameters writes it.

use std::collections::HashMap;
use std::ops::Range;

use super::code::Code;
use super::words;

/// For a function's name and number of parameters: whether it writes to each of them.
#[derive(Default)]
pub(super) struct Writes<'a>(HashMap<(&'a str, usize), Vec<bool>>);

impl<'a> Writes<'a> {
    /// Starts with the functions of GLSL itself.
    pub fn of_built_ins() -> Self {
        let mut writes = Self::default();
        for (name, inputs, outputs) in words::WRITERS {
            let is_written = (0..inputs + outputs).map(|index| index >= inputs);
            writes.add(name, is_written.collect());
        }
        writes
    }

    /// Takes in one overload, with whether it writes to each of its parameters.
    pub fn add(&mut self, name: &'a str, by_this: Vec<bool>) {
        let function = (name, by_this.len());
        let by_all = self.0.entry(function).or_insert(by_this.clone());
        for (by_all, by_this) in by_all.iter_mut().zip(by_this) {
            *by_all &= by_this;
        }
    }

    /// The places of each argument that is written to by the call whose name is at `name`.
    pub fn arguments(&self, code: &Code<'a>, name: usize) -> Vec<Range<usize>> {
        let arguments: Vec<_> = code.items(name + 1).collect();
        let Some(is_written) = self.0.get(&(code.text(name), arguments.len())) else {
            return Vec::new();
        };
        let mut written = Vec::new();
        for (argument, &is_written) in arguments.into_iter().zip(is_written) {
            if is_written {
                written.push(argument);
            }
        }
        written
    }
}

/// Whether any parameter that is declared at `places` is `out` or `inout`.
pub(super) fn has_output(code: &Code<'_>, mut places: Range<usize>) -> bool {
    places.any(|at| matches!(code.text(at), "out" | "inout"))
}
