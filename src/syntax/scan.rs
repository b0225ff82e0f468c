//! Reads just enough of a user's GLSL to generate the code around it. The driver does the parsing.

use super::token::Token;
use crate::error::{Result, ensure, error};

/// GLSL's float types, by their number of channels less one.
pub(crate) const FLOAT_TYPES: [&str; 4] = ["float", "vec2", "vec3", "vec4"];

/// What `kernel` takes and gives.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Signature<'a> {
    /// The name of its position.
    pub position: &'a str,
    /// The index of its opening parenthesis.
    pub open: usize,
    /// Whether its one output is its return value. Otherwise its outputs are `out` parameters.
    pub returns: bool,
    /// The channels of each output.
    pub outputs: Vec<usize>,
}

pub(crate) fn signature<'a>(name: &str, tokens: &[Token<'a>]) -> Result<Signature<'a>> {
    const FORMS: &str = "`float kernel(ivec2 p)` (or vec2, vec3, vec4), or `void kernel(ivec2 p, out float a, out vec2 b, ...)`";
    let at = (tokens
        .windows(3)
        .position(|three| three[1].text == "kernel" && three[2].text == "("))
    .ok_or_else(|| error!(Compile, "{name} defines no kernel; it needs {FORMS}"))?;
    let words = tokens[at + 3..]
        .iter()
        .map(|token| token.text)
        .take_while(|&text| text != ")");
    let words: Vec<_> = words
        .filter(|text| !["in", "const", "highp"].contains(text))
        .collect();
    let channels = |kind: &str| {
        FLOAT_TYPES
            .iter()
            .position(|&known| known == kind)
            .map(|index| index + 1)
    };

    let mut parameters = words.split(|&text| text == ",");
    let position = match parameters.next() {
        Some(&["ivec2", position]) => Some(position),
        _ => None,
    };
    let returns = tokens[at].text != "void";
    let out = |parameter: &[&str]| {
        if let ["out", kind, _] = parameter {
            channels(kind)
        } else {
            None
        }
    };
    let outputs: Option<Vec<_>> = returns
        .then(|| channels(tokens[at].text))
        .into_iter()
        .chain(parameters.map(out))
        .collect();
    let outputs = outputs.filter(|outputs| {
        if returns {
            outputs.len() == 1
        } else {
            !outputs.is_empty()
        }
    });
    ensure!(
        position.is_some() && outputs.is_some(),
        Compile,
        "{name}:{}: error: a kernel is {FORMS}",
        tokens[at].line
    );
    Ok(Signature {
        position: position.unwrap_or_default(),
        open: at + 2,
        returns,
        outputs: outputs.unwrap_or_default(),
    })
}

/// For each mention of `input`: its line, and its offsets if it is a call with two literals.
pub(crate) fn reads<'a>(
    input: &'a str,
    tokens: &'a [Token<'_>],
) -> impl Iterator<Item = (usize, Option<[i32; 2]>)> + 'a {
    let mentions = (0..tokens.len())
        .filter(move |&at| tokens[at].text == input && (at == 0 || tokens[at - 1].text != "."));
    mentions.map(|at| {
        let call: String = tokens[at + 1..]
            .iter()
            .take(7)
            .map(|token| token.text)
            .collect();
        let offsets = || {
            let (dx, dy) = call.strip_prefix('(')?.split_once(')')?.0.split_once(',')?;
            // A leading zero would make it octal.
            let decimal = |text: &str| {
                text.parse::<i16>().ok().filter(|n| {
                    n.unsigned_abs() < 8 || !text.trim_start_matches(['-', '+']).starts_with('0')
                })
            };
            Some([decimal(dx)?.into(), decimal(dy)?.into()])
        };
        (tokens[at].line, offsets())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::token::tokens;

    #[test]
    fn signatures() {
        let outputs = |text| {
            signature("k", &tokens(text))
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
        let offsets: Vec<_> = reads("u", &tokens).map(|(_, offsets)| offsets).collect();
        assert_eq!(offsets, [Some([-1, 2]), None, None, None]);
    }
}
