//! What no kernel may contain, because it would fail, or quietly differ, on some driver or path.

use super::code::Code;
use super::token::{Token, is_word, mistake};
use super::{preprocess, words};
use crate::error::Result;

/// Preprocesses cleaned text, and checks each token. `raw` is for a compute shader with its own `main`.
pub(crate) fn read<'a>(name: &'a str, text: &'a str, raw: bool) -> Result<Code<'a>> {
    let all = preprocess::run(name, text)?;
    let (mut rest, mut kept) = (&all[..], Vec::new());
    while let Some(&token) = rest.split_off_first() {
        match (token.text, rest) {
            // Everything is highp already, and GLSL 1.20 does not know the word.
            (
                "precision",
                [
                    Token { text: "highp", .. },
                    _,
                    Token { text: ";", .. },
                    after @ ..,
                ],
            ) => rest = after,
            ("highp", _) => {}
            (text, _) => match objection(text, raw) {
                Some(why) => return Err(mistake(name, token.line, why)),
                None => kept.push(token),
            },
        }
    }
    Code::new(name, kept)
}

fn objection(text: &str, raw: bool) -> Option<String> {
    let first = text.chars().next()?;
    let starts = |prefixes: [&str; 2]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    let why = match text {
        "\\" => "may only end a line of a directive; elsewhere just break the line",
        "##" => "is not supported, since GLSL ES 1.00 cannot paste tokens",
        "#" => "must start its line",
        _ if !first.is_ascii_graphic() || "\"'`$@".contains(first) => {
            let code = u32::from(first);
            return Some(format!(
                "the character {first:?} (U+{code:04X}) is not part of GLSL, and may only be in a comment"
            ));
        }
        _ if !is_word(text) => return None,
        "uniform" => {
            "is written by quadpass: declare the uniform where the kernel is built, and just use its name here"
        }
        "discard" => "would leave elements unwritten: return a value",
        "lowp" | "mediump" | "precision" => {
            "would lose digits on ES alone: remove it, and all is 32-bit"
        }
        "dFdx" | "dFdy" | "fwidth" => "means nothing in a kernel: subtract neighbouring elements",
        "main" if !raw => "is written by quadpass: define `float kernel(ivec2 p)`",
        "shared" | "barrier" if !raw => "is only for a raw compute kernel",
        _ if starts(["qp_", "QP_"]) => {
            "is reserved: names that start with qp_ or QP_ are quadpass's own"
        }
        _ if raw && text.starts_with("gl_") => return None,
        _ if starts(["gl_", "GL_"]) => {
            "depends on the driver and the tiling: the position is the kernel's first parameter"
        }
        _ if text.contains("__") => "is reserved, as is every name with two underscores in a row",
        _ if words::is_reserved(text) => {
            "is reserved in some versions of GLSL, and a kernel cannot use it"
        }
        _ => return None,
    };
    Some(format!("`{text}` {why}"))
}
