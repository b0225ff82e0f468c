//! What no kernel may contain, because it would fail, or quietly differ, on some driver or path.

use super::lines::Lines;
use super::token::{Token, is_word};
use super::words;
use crate::error::Result;

/// The printable characters of ASCII that GLSL has no use for.
const FOREIGN_CHARACTERS: &str = "\"'`$@";

/// The two kinds of source that a user may write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    /// It defines `kernel`, and runs on every profile.
    Portable,
    /// It is a compute shader, with its own `main`.
    Raw,
}

/// Checks each token, and drops what is said about precision.
pub(super) fn sift<'a>(
    mut tokens: Vec<Token<'a>>,
    lines: &Lines,
    language: Language,
) -> Result<Vec<Token<'a>>> {
    // Those that are kept move up in the same list, since a second one could take 50 MB.
    let mut kept = 0;
    let mut at = 0;
    while let Some(&token) = tokens.get(at) {
        if let Some(after) = skip_precision(&tokens[at..]) {
            at = tokens.len() - after.len();
            continue;
        }
        if let Some(why) = objection(token.text, language) {
            return Err(lines.mistake(token.line, why));
        }
        tokens[kept] = token;
        kept += 1;
        at += 1;
    }
    tokens.truncate(kept);
    Ok(tokens)
}

/// What follows `highp`, or a statement such as `precision mediump float;`, if the tokens start with
/// one of those. Both are dropped: everything is highp, and GLSL 1.20 does not know the words. Shaders
/// have the statement because ES demands one, and not because they want fewer digits.
fn skip_precision<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    match tokens {
        [first, after @ ..] if first.text == "highp" => Some(after),
        [first, second, _type, end, after @ ..]
            if [first.text, end.text] == ["precision", ";"]
                && matches!(second.text, "lowp" | "mediump" | "highp") =>
        {
            Some(after)
        }
        _ => None,
    }
}

/// Why a token is refused, if it is.
fn objection(text: &str, language: Language) -> Option<String> {
    let first = text.chars().next()?;
    if !first.is_ascii_graphic() || FOREIGN_CHARACTERS.contains(first) {
        let code = u32::from(first);
        return Some(format!(
            "the character {first:?} (U+{code:04X}) is not part of GLSL, and may only be in a comment"
        ));
    }
    let why = match text {
        "\\" => "may only end a line of a directive; elsewhere just break the line",
        "##" => "is not supported, since GLSL ES 1.00 cannot paste tokens",
        "#" => "must start its line",
        _ if is_word(text) => objection_to_word(text, language)?,
        _ => return None,
    };
    Some(format!("`{text}` {why}"))
}

fn objection_to_word(word: &str, language: Language) -> Option<&'static str> {
    let is_raw = language == Language::Raw;
    let why = match word {
        "sampler2D" => {
            "is reserved: an array is an input, which `#pragma quadpass input NAME` declares"
        }
        "discard" => "would leave elements unwritten: return a value",
        "lowp" | "mediump" | "precision" => {
            "would lose digits on ES alone: remove it, and all is 32-bit"
        }
        "dFdx" | "dFdy" | "fwidth" => "means nothing in a kernel: subtract neighbouring elements",
        "main" if !is_raw => {
            "is written by quadpass: define `float kernel(ivec2 p)`, or run a whole fragment \
             shader as a shader, as `quadpass shade` does"
        }
        "shared" | "barrier" if !is_raw => "is only for a raw compute kernel",
        _ if word.starts_with("qp_") || word.starts_with("QP_") => {
            "is reserved: names that start with qp_ or QP_ are quadpass's own"
        }
        // A compute shader finds its place from such variables as `gl_GlobalInvocationID`.
        _ if is_raw && word.starts_with("gl_") => return None,
        _ if word.starts_with("gl_") || word.starts_with("GL_") => {
            "depends on the driver and the tiling: the position is the kernel's first parameter"
        }
        _ if word.contains("__") => "is reserved, as is every name with two underscores in a row",
        _ if words::is_reserved(word) => {
            "is reserved in some versions of GLSL, and a kernel cannot use it"
        }
        _ => return None,
    };
    Some(why)
}
