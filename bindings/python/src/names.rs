//! The library's settings, by the names that Python gives them.

use quadpass::{
    Along, Alpha, Border, ExecutionPath, Filter, Interpolation, ShaderTarget, SobelOutput,
};

use crate::error::{Failure, Result};

/// The choice that is called `name`. `what` is the argument, for the message.
fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    if let Some(&(_, choice)) = choices.iter().find(|(known, _)| *known == name) {
        return Ok(choice);
    }
    let known: Vec<_> = choices.iter().map(|(known, _)| *known).collect();
    let known = known.join(", ");
    let message = format!("{what} cannot be {name:?}; choose from {known}");
    Err(Failure::argument(message))
}

/// `number` as an `f32`. An infinity that the caller gave is kept, but one that rounding makes is a
/// mistake.
pub fn rounded(what: &str, number: f64) -> Result<f32> {
    if number.is_finite() && !(number as f32).is_finite() {
        let message = format!("{what} is {number:e}, which is too large for float32");
        return Err(Failure::argument(message));
    }
    Ok(number as f32)
}

/// A border's name, and the value that it has if it is constant.
pub type NamedBorder = (String, f64);

pub fn border((name, value): &NamedBorder) -> Result<Border> {
    let choices = [
        ("clamp", Border::Clamp),
        ("reflect", Border::Reflect),
        ("mirror", Border::Mirror),
        ("wrap", Border::Wrap),
        (
            "constant",
            Border::Constant(rounded("border_value", *value)?),
        ),
    ];
    choose("border", name, &choices)
}

pub fn path(name: &str) -> Result<ExecutionPath> {
    let choices = [
        ("auto", ExecutionPath::Auto),
        ("fragment", ExecutionPath::Fragment),
        ("compute", ExecutionPath::Compute),
    ];
    choose("path", name, &choices)
}

pub fn along(name: &str) -> Result<Along> {
    let choices = [
        ("rows", Along::Rows),
        ("columns", Along::Columns),
        ("all", Along::All),
    ];
    choose("along", name, &choices)
}

pub fn alpha(name: &str) -> Result<Alpha> {
    let choices = [
        ("straight", Alpha::Straight),
        ("premultiplied", Alpha::Premultiplied),
    ];
    choose("alpha", name, &choices)
}

pub fn sobel_output(name: &str) -> Result<SobelOutput> {
    let choices = [
        ("magnitude", SobelOutput::Magnitude),
        ("dx", SobelOutput::Dx),
        ("dy", SobelOutput::Dy),
        ("direction", SobelOutput::Direction),
    ];
    choose("output", name, &choices)
}

pub fn interpolation(name: &str) -> Result<Interpolation> {
    let choices = [
        ("nearest", Interpolation::Nearest),
        ("linear", Interpolation::Linear),
        ("area", Interpolation::Area),
    ];
    choose("interpolation", name, &choices)
}

pub fn filter(name: &str) -> Result<Filter> {
    let choices = [("nearest", Filter::Nearest), ("linear", Filter::Linear)];
    choose("filter", name, &choices)
}

pub fn target(name: &str) -> Result<ShaderTarget> {
    let choices = [
        ("float32", ShaderTarget::Float32),
        ("rgba8", ShaderTarget::Rgba8),
    ];
    choose("target", name, &choices)
}

/// The error for an op that the package asks for, and this module does not have.
pub fn unknown_op(name: &str) -> Failure {
    Failure::argument(format!("there is no op called {name:?}"))
}
