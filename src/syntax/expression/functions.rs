//! What each function and operator of an expression computes.
//!
//! Each has a *template*: its GLSL, with `A`, `B` and `C` where the arguments go. There is no `bool`.
//! A comparison gives 1 or 0, and any number but 0 counts as true.

use super::statements::{Statements, Value, packed};
use crate::syntax::words::{self, FLOAT_TYPES, float_channels};

/// What stands for each argument in a template. No argument has a capital in it.
const PLACES: [&str; 3] = ["A", "B", "C"];

/// How a template is applied to arguments of several channels.
#[derive(Clone, Copy)]
enum Applied {
    /// To each channel by itself.
    ByChannel,
    /// The same, and it calls a function of `glsl/lib/expression.glsl`.
    ByHelper,
    /// Once, to whole vectors, and gives a `float`.
    ToFloat,
    /// Once, to whole vectors, and gives another.
    ToVector,
}

use Applied::{ByChannel, ByHelper, ToFloat, ToVector};

/// Names, the number of arguments, and the template, in which `NAME` stands for the name.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, usize, Applied, &str)] = &[
    ("abs sign floor ceil fract sqrt inversesqrt", 1, ByChannel, "NAME(A)"),
    ("exp exp2 log log2", 1, ByChannel, "NAME(A)"),
    ("sin cos tan asin acos atan tanh radians degrees", 1, ByChannel, "NAME(A)"),
    ("min max step", 2, ByChannel, "NAME(A, B)"),
    ("atan", 2, ByHelper, "angle(A, B)"),
    ("clamp mix smoothstep", 3, ByChannel, "NAME(A, B, C)"),
    ("trunc", 1, ByChannel, "A < 0.0 ? ceil(A) : floor(A)"),
    ("round", 1, ByHelper, "nearest(A)"),
    ("pow", 2, ByHelper, "power(A, B)"),
    ("mod", 2, ByHelper, "modulo(A, B)"),
    ("isnan", 1, ByHelper, "is_nan(A)"),
    ("isinf", 1, ByHelper, "is_infinite(A)"),
    ("length", 1, ToFloat, "length(A)"),
    ("dot distance", 2, ToFloat, "NAME(A, B)"),
    ("normalize", 1, ToVector, "normalize(A)"),
    ("cross", 2, ToVector, "cross(A, B)"),
];

/// The same for the operators. `?` stands for `A ? B : C`.
#[rustfmt::skip]
const OPERATORS: &[(&str, usize, Applied, &str)] = &[
    ("+ -", 1, ByChannel, "NAMEA"),
    ("!", 1, ByChannel, "float(A == 0.0)"),
    ("+ - * /", 2, ByChannel, "A NAME B"),
    ("< <= > >= == !=", 2, ByChannel, "float(A NAME B)"),
    ("&& ||", 2, ByChannel, "float(A != 0.0 NAME B != 0.0)"),
    ("?", 3, ByChannel, "A != 0.0 ? B : C"),
];

/// The channels of the vectors that `cross` takes.
const CROSS_CHANNELS: usize = 3;

/// Whether `name` may be called.
pub(super) fn exists(name: &str) -> bool {
    names().any(|known| known == name)
}

/// The names of all that may be called. One with two forms comes twice.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let functions = FUNCTIONS.iter().flat_map(|(names, ..)| names.split(' '));
    functions.chain(FLOAT_TYPES)
}

/// Applies functions and operators, and keeps the statements that compute them.
#[derive(Default)]
pub(super) struct Calculator {
    pub statements: Statements,
    /// Whether any statement calls a function of `glsl/lib/expression.glsl`.
    pub needs_helpers: bool,
}

impl Calculator {
    /// Applies a function or operator that exists. An error is a phrase that follows its name.
    pub fn apply(&mut self, name: &str, arguments: &[Value]) -> Result<Value, String> {
        if let Some(channels) = float_channels(name) {
            return construct(channels, arguments);
        }
        let (applied, template) = find(name, arguments.len())?;
        let template = template.replace("NAME", name);
        let channels = common_channels(arguments)?;
        if name == "cross" && channels != CROSS_CHANNELS {
            return Err(format!("takes {CROSS_CHANNELS} channels, not {channels}"));
        }
        let arguments: Vec<Value> = arguments.iter().map(|one| spread(one, channels)).collect();

        self.needs_helpers |= matches!(applied, ByHelper);
        let whole = || fill(&template, arguments.iter().map(|one| packed(one)));
        Ok(match applied {
            ToFloat => self.statements.compute(1, &whole()),
            ToVector => self.statements.compute(channels, &whole()),
            ByChannel | ByHelper => {
                let mut result = Value::new();
                for channel in 0..channels {
                    let glsl = fill(&template, arguments.iter().map(|one| one[channel].clone()));
                    result.extend(self.statements.compute(1, &glsl));
                }
                result
            }
        })
    }
}

/// The form of `name` that takes `count` arguments.
fn find(name: &str, count: usize) -> Result<(Applied, &'static str), String> {
    let mut counts = Vec::new();
    for &(names, takes, applied, template) in FUNCTIONS.iter().chain(OPERATORS) {
        if !words::among(names, name) {
            continue;
        }
        if takes == count {
            return Ok((applied, template));
        }
        counts.push(takes.to_string());
    }
    let counts = counts.join(" or ");
    let noun = if counts == "1" {
        "argument"
    } else {
        "arguments"
    };
    Err(format!("takes {counts} {noun}, not {count}"))
}

/// As in GLSL, one channel goes with any number, and otherwise the numbers must be equal.
fn common_channels(arguments: &[Value]) -> Result<usize, String> {
    let most = arguments.iter().map(Vec::len).max().unwrap_or(1);
    let mut counts = arguments.iter().map(Vec::len);
    match counts.find(|&count| count != 1 && count != most) {
        None => Ok(most),
        Some(fewer) => Err(format!(
            "cannot combine {fewer} channels with {most}; pick some with a swizzle, such as `.xy`"
        )),
    }
}

/// A value of one channel, repeated. One that has the channels already stays as it is.
fn spread(value: &[String], channels: usize) -> Value {
    value.iter().cycle().take(channels).cloned().collect()
}

fn fill(template: &str, arguments: impl Iterator<Item = String>) -> String {
    let mut glsl = template.to_owned();
    for (place, argument) in PLACES.iter().zip(arguments) {
        glsl = glsl.replace(place, &argument);
    }
    glsl
}

/// What a constructor such as `vec3` makes: its arguments' channels, one after another. As in GLSL, a
/// lone argument is repeated if it has one channel, and cut short if it has too many.
fn construct(channels: usize, arguments: &[Value]) -> Result<Value, String> {
    let given = arguments.concat();
    let is_adapted = arguments.len() == 1 && (given.len() == 1 || given.len() > channels);
    if given.len() == channels || is_adapted {
        return Ok(spread(&given, channels));
    }
    Err(format!(
        "has {channels} channels, but its arguments have {} in all",
        given.len()
    ))
}
