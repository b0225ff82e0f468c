//! `--uniform NAME[:TYPE]=VALUE`.

use std::str::FromStr;

use anyhow::{Result, ensure};
use quadpass::{Call, KernelBuilder, UniformType};

use super::input::name_and_type;
use super::{Source, TYPES};
use crate::files::UsageError;
use crate::number;

const INT_TYPES: [&str; 4] = ["int", "ivec2", "ivec3", "ivec4"];
const MATRIX_TYPES: [&str; 3] = ["mat2", "mat3", "mat4"];

#[derive(Clone, Debug, PartialEq)]
pub struct UniformFlag {
    pub name: String,
    /// None if the flag leaves the type to the kernel's file, or else to its value.
    pub of: Option<UniformType>,
    /// The values as they were typed, and as numbers.
    words: Vec<String>,
    pub numbers: Vec<f64>,
}

impl UniformFlag {
    pub fn declare(&self, builder: KernelBuilder, source: &Source) -> Result<KernelBuilder> {
        let name = &self.name;
        let of_file = source.uniforms().iter().find(|own| own.name() == name);
        if of_file.is_none() {
            self.ensure_not_misspelt(source)?;
        }
        let declared = match (self.of, of_file) {
            (Some(of), _) => return Ok(builder.uniform_of(name, of)),
            (None, Some(uniform)) => Ok(uniform.uniform_type().to_string()),
            (None, None) => guessed_type(name, &self.words).map(String::from),
        };
        let parsed = declared.and_then(|declared| parse_as(&declared, &self.words));
        match (parsed, source.mistake()) {
            (Ok((of, _)), _) => Ok(builder.uniform_of(name, of)),
            // The file may well have the type, but cannot be read as far as that.
            (Err(_), Some(mistake)) => Err(mistake.clone().into()),
            (Err(why), None) => Err(UsageError(format!("--uniform {name}: {why}")).into()),
        }
    }

    /// A flag may declare a uniform that the kernel never uses. But where the file has uniforms of its
    /// own, that is most likely a misspelling, which would quietly leave a default in force.
    fn ensure_not_misspelt(&self, source: &Source) -> Result<()> {
        let known: Vec<_> = source.uniforms().iter().map(|own| own.name()).collect();
        ensure!(
            known.is_empty() || source.mentions(&self.name),
            UsageError(format!(
                "{} has no uniform called {}; it has {}",
                source.name,
                self.name,
                known.join(", ")
            ))
        );
        Ok(())
    }

    pub fn has_nan(&self) -> bool {
        self.numbers.iter().any(|number| number.is_nan())
    }

    pub fn set<'a>(&self, call: Call<'a>) -> Call<'a> {
        call.set_numbers(&self.name, &self.numbers)
    }
}

impl FromStr for UniformFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((head, value)) = text.split_once('=') else {
            return Err("give NAME=VALUE, such as rate=0.2".into());
        };
        let (name, declared) = name_and_type(head)?;
        let is_separator = |c: char| c.is_whitespace() || ",()[]".contains(c);
        let words = value.split(is_separator).filter(|word| !word.is_empty());
        let words: Vec<_> = words.map(String::from).collect();
        if words.is_empty() {
            return Err(format!("{name} has no value"));
        }

        let (of, numbers) = match declared {
            Some(declared) => {
                parse_as(declared, &words).map(|(of, numbers)| (Some(of), numbers))?
            }
            None => (None, parse_each(parse_any, &words)?),
        };
        Ok(Self {
            name,
            of,
            words,
            numbers,
        })
    }
}

/// Reads `words` as a value of the type that is spelled `declared`.
fn parse_as(declared: &str, words: &[String]) -> Result<(UniformType, Vec<f64>), String> {
    let (element, length) = split_brackets(declared);
    let numbers = parse_each(parser_for(element)?, words)?;
    let element = UniformType::from_str(element).map_err(|error| error.to_string())?;
    let of = match length {
        None => element,
        // Empty brackets make the array as long as its values need.
        Some("") => element.array(numbers.len().div_ceil(element.number_count())),
        Some(length) => match length.parse::<u16>() {
            Ok(length) => element.array(length.into()),
            Err(_) => return Err(format!("{length:?} is not the length of an array")),
        },
    };
    if numbers.len() != of.number_count() {
        return Err(format!(
            "the number of values is {}, but {declared} takes {}",
            numbers.len(),
            of.number_count()
        ));
    }
    Ok((of, numbers))
}

/// The type that a lone value shows.
fn guessed_type(name: &str, words: &[String]) -> Result<&'static str, String> {
    match words {
        [word] if parse_bool(word).is_ok() => Ok("bool"),
        [_] => Ok("float"),
        // `0,2` may be a vector, an array, or a fifth with a decimal comma.
        _ => Err(format!(
            "several numbers need a type, as {name}:vec2 or {name}:float[{}]; \
             the decimal mark is a point",
            words.len()
        )),
    }
}

/// Splits `float[3]` into `float` and `3`.
fn split_brackets(declared: &str) -> (&str, Option<&str>) {
    let unclosed = declared.strip_suffix(']');
    match unclosed.and_then(|text| text.split_once('[')) {
        Some((element, length)) => (element.trim(), Some(length.trim())),
        None => (declared, None),
    }
}

/// Reads one word as a number, or says why it is none.
type Parser = fn(&str) -> Result<f64, String>;

/// The parser for the numbers of the GLSL type called `element`.
fn parser_for(element: &str) -> Result<Parser, String> {
    if TYPES.contains(&element) || MATRIX_TYPES.contains(&element) {
        Ok(parse_float)
    } else if INT_TYPES.contains(&element) {
        Ok(parse_int)
    } else if element == "bool" {
        Ok(parse_bool)
    } else {
        let known = [&TYPES[..], &INT_TYPES, &MATRIX_TYPES].concat().join(", ");
        Err(format!(
            "the type {element:?} is not one of {known} and bool"
        ))
    }
}

fn parse_each(parse: Parser, words: &[String]) -> Result<Vec<f64>, String> {
    let mut numbers = Vec::new();
    for word in words {
        let number = parse(word).map_err(|why| format!("{word:?}: {why}"))?;
        numbers.push(number);
    }
    Ok(numbers)
}

/// For a word whose type is not known yet: the number that it is in whichever type has it.
fn parse_any(word: &str) -> Result<f64, String> {
    // A float would round a large integer, and an integer would lose the sign of `-0`.
    match word.parse::<i64>() {
        Ok(integer) if integer != 0 => Ok(integer as f64),
        _ => parse_bool(word).or_else(|_| parse_float(word)),
    }
}

fn parse_float(word: &str) -> Result<f64, String> {
    number::finite_f32(word).map(f64::from)
}

fn parse_int(word: &str) -> Result<f64, String> {
    match word.parse::<i32>() {
        Ok(integer) => Ok(integer.into()),
        Err(_) => Err("not a 32-bit integer".into()),
    }
}

fn parse_bool(word: &str) -> Result<f64, String> {
    match word {
        "false" => Ok(0.0),
        "true" => Ok(1.0),
        _ => Err("not true or false".into()),
    }
}
