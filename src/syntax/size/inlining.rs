//! Measures how large each function becomes once its calls are inlined.
//!
//! If `f1` calls `f0` twice, `f2` calls `f1` twice and so on, `f24` holds 16 million copies of `f0`.
//! A function that nothing calls counts too, since Mesa inlines before it drops any.
//!
//! We know no types, and so take a call to mean the largest overload of its name.

use std::collections::HashMap;

use crate::error::Result;
use crate::limits::{MAX_KERNEL_CALL_DEPTH, MAX_KERNEL_COPIED_CALLS, MAX_KERNEL_OPERATIONS};
use crate::syntax::code::Code;
use crate::syntax::declarations::{self, Function};
use crate::syntax::operators::Binding;

/// The size of a function with all its calls inlined.
#[derive(Clone, Copy, Default)]
struct Size {
    /// Its operators, and its calls of any function.
    operations: usize,
    /// Its calls of the kernel's own functions.
    calls: usize,
    /// The longest chain of those, each within the last.
    depth: usize,
}

/// A function as it is written.
struct Written<'a> {
    /// The place of its name.
    name: usize,
    operations: usize,
    /// The kernel's own functions that it calls, once for each call.
    callees: Vec<&'a str>,
}

/// The overloads of each name, in order.
type Overloads<'a> = HashMap<&'a str, Vec<Written<'a>>>;

pub(super) fn check(code: &Code<'_>) -> Result<()> {
    let functions = declarations::functions(code);
    let overloads = read(code, &functions);
    let all = overloads.values().flatten();
    let written_calls: usize = all.map(|function| function.callees.len()).sum();

    let mut sizes: HashMap<&str, Size> = HashMap::new();
    for name in callees_first(code, &functions, &overloads) {
        for function in &overloads[name] {
            let size = inlined(function, &sizes);
            ensure_within_limits(code, function.name, size, written_calls)?;
            let largest = sizes.entry(name).or_default();
            largest.operations = largest.operations.max(size.operations);
            largest.calls = largest.calls.max(size.calls);
            largest.depth = largest.depth.max(size.depth);
        }
    }
    Ok(())
}

fn read<'a>(code: &Code<'a>, functions: &[Function]) -> Overloads<'a> {
    let mut overloads = Overloads::new();
    for function in functions {
        overloads.entry(code.text(function.name)).or_default();
    }
    for function in functions {
        let mut written = Written {
            name: function.name,
            operations: 0,
            callees: Vec::new(),
        };
        for at in function.body.clone() {
            match Binding::of(code, at) {
                // Signs and commas are left out, or a table of numbers would count as work.
                Some(Binding::Separator | Binding::Unary) => {}
                Some(_) => written.operations += 1,
                None if code.is_called(at) => {
                    written.operations += 1;
                    if overloads.contains_key(code.text(at)) {
                        written.callees.push(code.text(at));
                    }
                }
                None => {}
            }
        }
        let name = code.text(function.name);
        overloads.entry(name).or_default().push(written);
    }
    overloads
}

/// The names of the functions, each after those that it calls. With prototypes, that need not be the
/// order of the text.
fn callees_first<'a>(
    code: &Code<'a>,
    functions: &[Function],
    overloads: &Overloads<'a>,
) -> Vec<&'a str> {
    enum Task<'a> {
        Visit(&'a str),
        /// All that this one calls has been visited.
        Finish(&'a str),
    }
    let names = functions.iter().map(|function| code.text(function.name));
    let mut tasks: Vec<_> = names.rev().map(Task::Visit).collect();
    let mut visited = std::collections::HashSet::new();
    let mut order = Vec::new();
    while let Some(task) = tasks.pop() {
        match task {
            Task::Visit(name) if visited.insert(name) => {
                tasks.push(Task::Finish(name));
                for function in &overloads[name] {
                    tasks.extend(function.callees.iter().copied().map(Task::Visit));
                }
            }
            Task::Visit(_) => {}
            Task::Finish(name) => order.push(name),
        }
    }
    order
}

fn inlined(function: &Written<'_>, sizes: &HashMap<&str, Size>) -> Size {
    let mut size = Size {
        operations: function.operations,
        ..Size::default()
    };
    for name in &function.callees {
        // Only in a recursion has a callee no size yet. The driver refuses that.
        let callee = sizes.get(name).copied().unwrap_or_default();
        size.operations = size.operations.saturating_add(callee.operations);
        size.calls = size.calls.saturating_add(callee.calls + 1);
        size.depth = size.depth.max(callee.depth + 1);
    }
    size
}

fn ensure_within_limits(
    code: &Code<'_>,
    name: usize,
    size: Size,
    written_calls: usize,
) -> Result<()> {
    let copied_calls = size.calls.saturating_sub(written_calls);
    let measures = [
        (size.operations, MAX_KERNEL_OPERATIONS, "operations"),
        (
            copied_calls,
            MAX_KERNEL_COPIED_CALLS,
            "more calls than the whole text",
        ),
        (size.depth, MAX_KERNEL_CALL_DEPTH, "levels of calls"),
    ];
    for (count, limit, what) in measures {
        if count > limit {
            let message = format!(
                "with its calls inlined, `{}` has {count} {what}, and the limit is {limit}; \
                 use a loop, or spread the work over several kernels",
                code.text(name)
            );
            return Err(code.past_limit(name, message));
        }
    }
    Ok(())
}
