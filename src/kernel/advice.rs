//! Adds to a driver's error what the driver cannot know: the likely cure, and what was declared.
//!
//! A driver sees our readers as functions like any other. So it says "no function with name `v`",
//! and cannot say that the input is called `u`.

use super::KernelBuilder;
use crate::caps::Dialect;
use crate::error::{Error, ErrorKind, error, listed};
use crate::syntax::code::Code;
use crate::syntax::source::{Source, Texts};
use crate::syntax::token::is_in_word;
use crate::syntax::words::{FLOAT_TYPES, float_type};
use crate::syntax::{dialect, stand_ins};

/// A declared name is suggested if it is no more than this many slips of the finger away.
const MAX_SLIPS: usize = 2;

const INTEGER_HINT: &str =
    "GLSL ES turns no `int` into a `float` by itself: write `2.0` for `2`, and `float(i)` for `i`";
const OFFSET_HINT: &str =
    "offsets and positions are integers: write `u(1, 0)` and `u_at(ivec2(x, y))`";
const STAND_IN_HINT: &str = "here `isnan`, `isinf` and `tanh` take a `float` or a vector of them, and give no constant: call them in a function, and not for a `const`";
const CHANNEL_HINT: &str = "an input is read as a `float`, `vec2`, `vec3` or `vec4`, as it has 1 to 4 channels, and `kernel` must give the type that it declares";

impl KernelBuilder {
    /// `failure` with advice after it, if it is the error of a driver's compiler.
    pub(super) fn with_advice(&self, failure: Error, dialect: Dialect) -> Error {
        if failure.kind() != ErrorKind::Compile {
            return failure;
        }
        let mut message = failure.to_string();
        let mut bodies = self.bodies().into_iter();
        let hint = bodies.find_map(|body| self.hint_for_body(&message, &body, dialect));
        if let Some(hint) = hint {
            message += &format!("\nhint: {hint}");
        }
        error!(Compile, "{message}\n{}", self.list_declarations())
    }

    /// None unless the log's error is on a line of this body.
    fn hint_for_body(&self, log: &str, body: &Source<'_>, dialect: Dialect) -> Option<String> {
        let mut texts = Texts::default();
        let code = body.code(&mut texts).ok()?;
        // The first line only says which body does not compile.
        let (heading, remarks) = log.split_once('\n')?;
        if !heading.starts_with(body.name) {
            return None;
        }
        let (line, complaint) = remarks
            .lines()
            .find_map(|remark| code.lines.split_place(remark))?;

        if let Some(hint) = self.misspelling(&code, line) {
            return Some(hint);
        }
        // Our own rules may have something clearer to say about the same line. Only one that names a
        // cure is worth adding, and a cure comes after a semicolon.
        if let Err(breach) = dialect::check(&code, dialect, &self.given())
            && let Some(rule) = breach
                .to_string()
                .strip_prefix(&format!("{}: error: ", code.lines.place(line)))
            && rule.contains(';')
        {
            return Some(rule.to_owned());
        }
        self.hint_from_words(complaint, dialect).map(str::to_owned)
    }

    /// A hint about the first name on a line that nothing declares.
    fn misspelling(&self, code: &Code<'_>, line: usize) -> Option<String> {
        let mut places = self.unknown_names(code).into_iter();
        let unknown = code.text(places.find(|&at| code.line(at) == line)?);

        let given = self.given();
        let names = given.iter().map(|given| given.name.as_str());
        let nearest = names.min_by_key(|name| slips(unknown, name));
        Some(match nearest {
            Some(name) if slips(unknown, name) <= MAX_SLIPS => {
                format!("nothing is called `{unknown}`; did you mean `{name}`?")
            }
            _ => format!(
                "nothing is called `{unknown}`; declare it where the kernel is built or run, or in \
                 its text: `uniform float {unknown};` or `#pragma quadpass input float {unknown}`"
            ),
        })
    }

    /// A guess from the words that Mesa, NVIDIA and glslang's heirs use for these mistakes.
    fn hint_from_words(&self, complaint: &str, dialect: Dialect) -> Option<&'static str> {
        let words: Vec<&str> = complaint.split(|c| !is_in_word(c)).collect();
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        let names_reader = self
            .inputs
            .iter()
            .any(|(name, _)| has(&[name, &format!("{name}_at")]));
        let has_vector = has(&FLOAT_TYPES[1..]);

        if names_reader {
            Some(OFFSET_HINT)
        } else if dialect.is_legacy() && has(&stand_ins::NAMES) {
            Some(STAND_IN_HINT)
        } else if dialect.es
            && (has(&["implicitly", "implicit"]) || (has(&["int"]) && has(&["float"])))
        {
            Some(INTEGER_HINT)
        } else if has_vector || has(&["return", "swizzle", "vector", "incompatible", "constructor"])
        {
            Some(CHANNEL_HINT)
        } else {
            None
        }
    }

    /// Two lines, such as `inputs: vec3 src(dx, dy)` and `uniforms: float rate`.
    fn list_declarations(&self) -> String {
        let reader = if self.raw.is_some() {
            "_at(position)"
        } else {
            "(dx, dy)"
        };
        let mut inputs = Vec::new();
        for (name, input) in &self.inputs {
            inputs.push(format!("{} {name}{reader}", float_type(input.channels)));
        }
        let mut uniforms = Vec::new();
        for (name, of) in &self.uniforms {
            uniforms.push(of.declare(name));
        }
        format!(
            "inputs: {}\nuniforms: {}",
            listed(&inputs),
            listed(&uniforms)
        )
    }
}

/// How many letters must be added, dropped or changed to make one name of the other. Case is ignored.
fn slips(from: &str, to: &str) -> usize {
    // After each letter of `from`, entry `i` is the answer for what has been read and `to[..i]`.
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for letter in from.bytes() {
        let mut next = vec![row[0] + 1];
        for (i, wanted) in to.bytes().enumerate() {
            let changed = row[i] + usize::from(!letter.eq_ignore_ascii_case(&wanted));
            next.push(changed.min(row[i + 1] + 1).min(next[i] + 1));
        }
        row = next;
    }
    row[to.len()]
}
