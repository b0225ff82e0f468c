//! Checks the macros that are defined from outside a kernel, as by `-D NAME=VALUE`.
//!
//! No `#define` line is ever written for one. Its value is cut into tokens on its own, and those are
//! the macro. So a value cannot start a directive, or a comment that swallows the kernel's text. Its
//! brackets must pair up, so that it cannot close one of the kernel's either.

use crate::error::{Result, ensure, error};
use crate::limits::MAX_KERNEL_SOURCE;
use crate::syntax::code::Code;
use crate::syntax::comments;
use crate::syntax::lines::Lines;
use crate::syntax::token::{is_in_word, is_word, tokens};

/// The value of each macro, without its comments. `kernel` is for messages.
pub(crate) fn values_of(kernel: &str, defines: &[(String, String)]) -> Result<Vec<String>> {
    let mut values = Vec::new();
    let mut bytes = 0;
    for (index, (name, value)) in defines.iter().enumerate() {
        let goes_on_well = name.chars().all(is_in_word);
        ensure!(
            is_word(name) && goes_on_well && name != "defined",
            InvalidArgument,
            "{kernel}: {name:?} cannot name a macro: use a letter, then letters, digits and _"
        );
        let mut earlier = defines[..index].iter();
        ensure!(
            earlier.all(|(other, its_value)| other != name || its_value == value),
            InvalidArgument,
            "{kernel}: the macro {name} is given two different values"
        );
        bytes += value.len();
        ensure!(
            bytes <= MAX_KERNEL_SOURCE,
            LimitExceeded,
            "{kernel}: the macros' values are longer than the limit of {MAX_KERNEL_SOURCE} bytes"
        );
        ensure!(
            !value.contains(['\n', '\r', '#', '\\']),
            InvalidArgument,
            "{kernel}: the value of the macro {name} must be one line, with no # or \\"
        );
        let value = comments::remove(kernel, value).map_err(|_| {
            error!(
                InvalidArgument,
                "{kernel}: the value of the macro {name} has a comment that never ends"
            )
        })?;
        ensure!(
            Code::new(kernel, Lines::new(kernel), tokens(&value)).is_ok(),
            InvalidArgument,
            "{kernel}: the brackets in the value of the macro {name} do not pair up"
        );
        values.push(value);
    }
    Ok(values)
}
