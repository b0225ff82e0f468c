//! Checks a kernel's declarations: their names, and their limits.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::{Access, Input, KernelBuilder, RawCompute};
use crate::border::Border;
use crate::error::{Result, ensure};
use crate::geom::{X, Y};
use crate::limits::{MAX_KERNEL_INPUTS, MAX_UNIFORM_ARRAY, MAX_WINDOW_RADIUS};
use crate::syntax::code::Code;
use crate::syntax::dialect::Given;
use crate::syntax::token::{is_in_word, is_word};
use crate::syntax::words::float_type;
use crate::syntax::{declarations, words};

/// What follows an input's name in the other names that it brings: `u` brings `u_at` and `u_size`.
const SUFFIXES: [&str; 3] = ["", "_at", "_size"];

/// An input with a sampler brings this one too.
const SAMPLE_SUFFIX: &str = "_sample";

/// WebGL 1 allows a name 256 characters, the fewest of any GL. This leaves room for a prefix and a
/// suffix.
const MAX_NAME_LEN: usize = 200;

/// An element is a `float`, or a vector of up to four.
const CHANNELS: RangeInclusive<usize> = 1..=4;

/// Every name that an input may bring.
pub(super) fn input_names(input: &str) -> impl Iterator<Item = String> {
    let suffixes = SUFFIXES.into_iter().chain([SAMPLE_SUFFIX]);
    suffixes.map(move |suffix| format!("{input}{suffix}"))
}

impl KernelBuilder {
    /// The names that the declarations may give to a kernel's text: its uniforms, and its inputs with
    /// every suffix.
    pub(super) fn given_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (name, _) in &self.inputs {
            names.extend(input_names(name));
        }
        for (name, _) in &self.uniforms {
            names.push(name.clone());
        }
        names
    }

    /// The names that the generator declares for this kernel, with their types. The declarations
    /// must have been checked.
    pub(super) fn given(&self) -> Vec<Given> {
        let mut given = Vec::new();
        let mut add = |name: &str, element: &str, is_array| {
            given.push(Given {
                name: name.to_owned(),
                element: element.to_owned(),
                is_array,
            });
        };
        for (name, input) in &self.inputs {
            let element = float_type(input.channels);
            add(name, element, false);
            add(&format!("{name}_at"), element, false);
            add(&format!("{name}{SAMPLE_SUFFIX}"), element, false);
            add(&format!("{name}_size"), "ivec2", false);
        }
        for (name, of) in &self.uniforms {
            add(name, of.element_name(), of.len.is_some());
        }
        add("out_size", "ivec2", false);
        add("step_index", "int", false);
        if self.raw.is_some() {
            add("store", "void", false);
        }
        given
    }

    /// The places of the names that nothing declares: not the code, the builder, quadpass or GLSL.
    pub(super) fn unknown_names(&self, code: &Code<'_>) -> Vec<usize> {
        let given = self.given();
        let mut known: HashSet<&str> = given.iter().map(|given| given.name.as_str()).collect();
        known.extend(words::ours());
        let variables = declarations::everywhere(code).into_iter();
        known.extend(variables.map(|variable| code.text(variable.name)));
        // The names of structs and functions, prototypes among them. A type stands before such a name.
        known.extend(code.mentions("struct").map(|at| code.text(at + 1)));
        let follows_type = |at: usize| is_word(code.before(at)) || code.before(at) == "]";
        let functions = (code.level(0)).filter(|&at| code.is_called(at) && follows_type(at));
        known.extend(functions.map(|at| code.text(at)));

        let is_unknown = |&at: &usize| {
            let word = code.text(at);
            is_word(word)
                && !code.selects_field(at)
                && !(known.contains(word) || words::is_glsl(word) || word.starts_with("gl_"))
        };
        (0..code.tokens.len()).filter(is_unknown).collect()
    }

    pub(super) fn check_declarations(&self) -> Result<()> {
        let kernel = self.name.as_str();
        let mut names = Names {
            kernel,
            taken: words::ours().map(String::from).collect(),
        };
        if let Some(raw) = &self.raw {
            names.taken.insert("store".into());
            check_raw(kernel, raw)?;
        }

        let count = self.inputs.len();
        ensure!(
            count <= MAX_KERNEL_INPUTS,
            LimitExceeded,
            "{kernel} has {count} inputs; the limit is {MAX_KERNEL_INPUTS}"
        );
        for (name, input) in &self.inputs {
            check_identifier(kernel, name)?;
            for suffix in SUFFIXES {
                names.claim(&format!("{name}{suffix}"))?;
            }
            if input.sampler.is_some() {
                names.claim(&format!("{name}{SAMPLE_SUFFIX}"))?;
            }
            check_input(kernel, name, input)?;
        }

        for (name, of) in &self.uniforms {
            check_identifier(kernel, name)?;
            names.claim(name)?;
            if let Some(len) = of.len {
                check_array(kernel, name, len)?;
            }
        }
        Ok(())
    }
}

/// The names that have a meaning in one kernel so far.
struct Names<'a> {
    /// What messages call the kernel.
    kernel: &'a str,
    taken: HashSet<String>,
}

impl Names<'_> {
    /// Takes a name, which must be free.
    fn claim(&mut self, name: &str) -> Result<()> {
        let kernel = self.kernel;
        let lowercase = name.to_lowercase();
        let is_reserved =
            lowercase.starts_with("gl_") || lowercase.starts_with("qp_") || name.contains("__");
        ensure!(
            !is_reserved,
            InvalidArgument,
            "{kernel}: the name {name} is reserved, as are all with gl_ or qp_ first or __ inside"
        );
        ensure!(
            !words::is_glsl(name),
            InvalidArgument,
            "{kernel}: the name {name} belongs to GLSL, in some version at least; choose another"
        );
        let was_free = self.taken.insert(name.to_owned());
        ensure!(
            was_free,
            InvalidArgument,
            "{kernel}: the name {name} is already taken"
        );
        Ok(())
    }
}

fn check_identifier(kernel: &str, name: &str) -> Result<()> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic());
    let goes_on_well = name.chars().all(is_in_word);
    ensure!(
        starts_well && goes_on_well && name.len() <= MAX_NAME_LEN,
        InvalidArgument,
        "{kernel}: {name:?} is no identifier: use a letter, then letters, digits and _"
    );
    Ok(())
}

fn check_raw(kernel: &str, raw: &RawCompute) -> Result<()> {
    ensure!(
        !raw.workgroup.contains(&0),
        InvalidArgument,
        "{kernel}: a workgroup of {:?} is empty",
        raw.workgroup
    );
    ensure!(
        CHANNELS.contains(&raw.channels),
        InvalidArgument,
        "{kernel}: the output must have 1 to 4 channels, not {}",
        raw.channels
    );
    Ok(())
}

fn check_input(kernel: &str, name: &str, input: &Input) -> Result<()> {
    if let Some(sampler) = input.sampler {
        let [bias, least, most] = sampler.lod;
        ensure!(
            bias.is_finite() && least <= most,
            InvalidArgument,
            "{kernel}: the sampler of {name} needs a finite bias and clamps in order, not {bias} and {least} to {most}"
        );
    }
    ensure!(
        CHANNELS.contains(&input.channels),
        InvalidArgument,
        "{kernel}: {name} must have 1 to 4 channels, not {}",
        input.channels
    );
    if let Some(radius) = input.radius() {
        ensure!(
            radius <= MAX_WINDOW_RADIUS,
            LimitExceeded,
            "{kernel}: the window of {name} has radius {radius}; the limit is {MAX_WINDOW_RADIUS}"
        );
    }
    ensure!(
        input.access != Access::Broadcast || input.border == [Border::Clamp; 2],
        InvalidArgument,
        "{kernel}: {name} is broadcast, so it is never read outside and can have no border"
    );
    if let Some(across) = input.border[X].fill()
        && let Some(down) = input.border[Y].fill()
    {
        // By their bits, so that NaN is the same as NaN.
        ensure!(
            across.to_bits() == down.to_bits(),
            InvalidArgument,
            "{kernel}: the two constant borders of {name} differ, which leaves its corners undefined"
        );
    }
    Ok(())
}

fn check_array(kernel: &str, name: &str, len: usize) -> Result<()> {
    ensure!(
        len > 0,
        InvalidArgument,
        "{kernel}: the array {name} is empty"
    );
    ensure!(
        len <= MAX_UNIFORM_ARRAY,
        LimitExceeded,
        "{kernel}: the array {name} has {len} elements; the limit is {MAX_UNIFORM_ARRAY}"
    );
    Ok(())
}
