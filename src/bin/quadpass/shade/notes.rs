//! Says when a shader's result will not look as it does on a screen.

use std::sync::Arc;

use crate::files::{Data, Notes, Output};

pub fn on_result(result: &Data, inputs: &[Arc<Data>], output: &Output) -> Notes {
    let name = output.name();
    let mut notes = Notes::new();
    if result.has_nan() && !inputs.iter().any(|input| input.has_nan()) {
        notes.push(format!(
            "{name}: the result has NaN, which no input had; it comes from arithmetic such as \
             0.0 / 0.0 or sqrt(-1.0)"
        ));
    }
    if output.holds_alpha() && is_invisible(result) {
        notes.push(format!(
            "{name}: alpha is 0 everywhere, so the picture is transparent; --channels 3 drops alpha"
        ));
    }
    notes
}

/// Whether a result has colours, and an alpha that hides them all. A screen ignores alpha, so many
/// shaders leave it at 0.
fn is_invisible(result: &Data) -> bool {
    if result.channels != 4 {
        return false;
    }
    let samples = &result.samples;
    let mut alphas = (3..samples.len())
        .step_by(4)
        .map(|index| samples.value(index));
    let mut values = (0..samples.len()).map(|index| samples.value(index));
    alphas.all(|alpha| alpha <= 0.0) && values.any(|value| value > 0.0)
}
