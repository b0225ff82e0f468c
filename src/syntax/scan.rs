//! Finds the two things in a kernel that the code around it depends on: what `kernel` takes and
//! gives, and where the inputs are read. The real parsing is left to the driver.

use super::lines::Lines;
use super::token::Token;
use super::words::float_channels;
use crate::error::{Result, error};

/// The signatures that `kernel` may have, for messages.
const FORMS: &str = "`float kernel(ivec2 p)` (or vec2, vec3, vec4), or `void kernel(ivec2 p, out float a, out vec2 b, ...)`";

/// The tokens of the longest pair of literal offsets, such as `( - 1 , + 2 )`.
const MAX_OFFSET_TOKENS: usize = 7;

/// What `kernel` takes and gives.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Signature<'a> {
    /// The name of its position. A parameter that is not used may go without one.
    pub position: Option<&'a str>,
    /// The index of its opening parenthesis.
    pub open: usize,
    /// Whether its one output is its return value. Otherwise its outputs are `out` parameters.
    pub returns: bool,
    /// The channels of each output.
    pub outputs: Vec<usize>,
}

/// The signature of the first function called `kernel`.
pub(crate) fn signature<'a>(lines: &Lines, tokens: &[Token<'a>]) -> Result<Signature<'a>> {
    let starts_kernel = |three: &[Token<'_>]| three[1].text == "kernel" && three[2].text == "(";
    let Some(start) = tokens.windows(3).position(starts_kernel) else {
        return Err(error!(
            Compile,
            "{} defines no kernel; it needs {FORMS}",
            lines.name()
        ));
    };
    let line = tokens[start].line;
    parse_signature(tokens, start)
        .ok_or_else(|| lines.mistake(line, format!("a kernel is {FORMS}")))
}

/// `start` is the place of the return type.
fn parse_signature<'a>(tokens: &[Token<'a>], start: usize) -> Option<Signature<'a>> {
    let return_type = tokens[start].text;
    let open = start + 2;

    let mut words = Vec::new();
    for token in &tokens[open + 1..] {
        match token.text {
            ")" => break,
            // These change nothing for a caller.
            "in" | "const" | "highp" => {}
            word => words.push(word),
        }
    }
    let mut parameters = words.split(|&word| word == ",");
    let position = match parameters.next()? {
        ["ivec2"] => None,
        ["ivec2", name] => Some(*name),
        _ => return None,
    };

    let mut outputs = Vec::new();
    for parameter in parameters {
        let (&["out", kind] | &["out", kind, _]) = parameter else {
            return None;
        };
        outputs.push(float_channels(kind)?);
    }
    // A kernel has a return value or `out` parameters: not both, and not neither.
    let returns = outputs.is_empty();
    if returns {
        outputs.push(float_channels(return_type)?);
    } else if return_type != "void" {
        return None;
    }
    Some(Signature {
        position,
        open,
        returns,
        outputs,
    })
}

/// A mention of an input.
pub(crate) struct Read {
    pub line: usize,
    /// Known only if it is a call with two literals, such as `u(-1, 2)`.
    pub offsets: Option<[i32; 2]>,
}

/// Every mention of `input`, in order.
pub(crate) fn reads(input: &str, tokens: &[Token<'_>]) -> Vec<Read> {
    let mut reads = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_field = at > 0 && tokens[at - 1].text == ".";
        if token.text == input && !is_field {
            reads.push(Read {
                line: token.line,
                offsets: literal_offsets(&tokens[at + 1..]),
            });
        }
    }
    reads
}

/// The offsets, if the tokens start with a pair of literals in parentheses.
fn literal_offsets(tokens: &[Token<'_>]) -> Option<[i32; 2]> {
    // A sign is a token of its own, so it is simplest to join the tokens again.
    let mut call = String::new();
    for token in tokens.iter().take(MAX_OFFSET_TOKENS) {
        call += token.text;
    }
    let (arguments, _) = call.strip_prefix('(')?.split_once(')')?;
    let (dx, dy) = arguments.split_once(',')?;
    Some([decimal(dx)?, decimal(dy)?])
}

/// The value of a decimal literal. Sixteen bits hold any radius, and leave callers no overflow to fear.
fn decimal(text: &str) -> Option<i32> {
    let value = i32::from(text.parse::<i16>().ok()?);
    // A leading zero makes a literal octal, which only for a single digit is the same: 010 is eight.
    let is_octal = text.trim_start_matches(['-', '+']).starts_with('0');
    let is_octal_digit = matches!(value, -7..=7);
    (!is_octal || is_octal_digit).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::token::tokens;

    #[test]
    fn signatures() {
        let outputs = |text| {
            signature(&Lines::new("k"), &tokens(text))
                .ok()
                .map(|signature| signature.outputs)
        };
        assert_eq!(outputs("vec3 kernel(in ivec2 at) {}"), Some(vec![3]));
        assert_eq!(
            outputs("void kernel(ivec2 p, out float a, out vec4 b) {}"),
            Some(vec![1, 4])
        );
        for wrong in [
            "",
            "int kernel(ivec2 p)",
            "float kernel(vec2 p)",
            "void kernel(ivec2 p)",
            "float kernel(ivec2 p, out float a)",
        ] {
            assert_eq!(outputs(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn only_literal_offsets_are_known() {
        let tokens = tokens("u(-1, +2) + u(i, 0) + s.u + u(1 + 1, 0) + u(010, 0)");
        let offsets: Vec<_> = reads("u", &tokens)
            .iter()
            .map(|read| read.offsets)
            .collect();
        assert_eq!(offsets, [Some([-1, 2]), None, None, None]);
    }
}
