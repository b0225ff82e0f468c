//! The small parts of an expression: numbers, swizzles, and the slips that other languages teach.
//!
//! Each error is a phrase that follows the token.

use super::statements::Value;

/// The ways to name four channels. A swizzle keeps to one of them.
const CHANNEL_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];

/// The most channels in a value.
const MAX_CHANNELS: usize = 4;

/// A decimal number, as a float literal that every dialect takes.
pub(super) fn number(text: &str) -> Result<Value, String> {
    let is_whole = text.bytes().all(|byte| byte.is_ascii_digit());
    // To GLSL, 010 is eight.
    if is_whole && text.starts_with('0') && text.len() > 1 {
        return Err("would be octal in GLSL; remove its leading 0".into());
    }
    let digits = text.strip_suffix(['f', 'F']).unwrap_or(text);
    match digits.parse::<f32>() {
        // `Debug` writes 1 as `1.0`, and as many digits as give the same float back.
        Ok(number) if number.is_finite() => Ok(vec![format!("{number:?}")]),
        Ok(_) => Err("is too large for a 32-bit float".into()),
        Err(_) => Err("is no decimal number".into()),
    }
}

/// The channels of `value` that `letters` picks: `zx` picks the third and the first.
pub(super) fn swizzle(value: &[String], letters: &str) -> Result<Value, String> {
    let indices_in = |names: &str| -> Option<Vec<usize>> {
        letters.chars().map(|letter| names.find(letter)).collect()
    };
    let indices = CHANNEL_NAMES.into_iter().find_map(indices_in);
    let Some(indices) = indices.filter(|indices| indices.len() <= MAX_CHANNELS) else {
        return Err("is no swizzle; that is one to four letters of `xyzw`, or of `rgba`".into());
    };
    let picked = indices.iter().map(|&index| value.get(index).cloned());
    let picked: Option<Value> = picked.collect();
    picked.ok_or_else(|| format!("names a channel past the {} of its value", value.len()))
}

/// What is wrong with a token that is right elsewhere, but in no expression. `next` is the one after
/// it, if no space is between them.
pub(super) fn slip(token: &str, next: &str) -> Option<&'static str> {
    Some(match (token, next) {
        ("^", _) | ("*", "*") => "is no power; write `pow(a, b)`",
        // To take `a // b` as a comment would give `a`, in silence.
        ("/", "/" | "*") => "would start a comment, which an expression cannot have",
        ("%", _) => "is only for integers, and every number here is a float; write `mod(a, b)`",
        ("&" | "|" | "~", _) => "is only for integers; write `&&`, `||` or `!`",
        ("=", _) => "would assign, but an expression only gives a value; to compare, write `==`",
        ("++" | "--", _) => "would change an operand; for two signs, put a space between them",
        ("[" | "]", _) => "cannot index; pick a channel with `.x`, or write a kernel",
        (";" | "{" | "}" | "#", _) => "belongs in a kernel; an expression is one formula",
        _ => return None,
    })
}
