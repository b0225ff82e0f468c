//! Collects the statements of an expression's kernel.

use crate::syntax::words::float_type;

/// A value, as the GLSL for each of its channels. Each is a literal, a variable or a field of one, so it
/// may be used twice, and beside any operator.
pub(super) type Value = Vec<String>;

/// The fields of a vector, in order.
const FIELDS: [char; 4] = ['x', 'y', 'z', 'w'];

#[derive(Default)]
pub(super) struct Statements {
    lines: Vec<String>,
}

impl Statements {
    /// Adds a statement that computes `glsl`, which has this many channels, and returns its result.
    pub fn compute(&mut self, channels: usize, glsl: &str) -> Value {
        let variable = format!("value{}", self.lines.len());
        let of_type = float_type(channels);
        self.lines
            .push(format!("    {of_type} {variable} = {glsl};\n"));
        match channels {
            1 => vec![variable],
            _ => fields(&variable, channels),
        }
    }

    /// The function `kernel`, which runs the statements and returns `result`.
    pub fn into_kernel(self, result: &[String]) -> String {
        let of_type = float_type(result.len());
        let statements = self.lines.concat();
        let result = packed(result);
        format!("{of_type} kernel(ivec2 p) {{\n{statements}    return {result};\n}}\n")
    }
}

/// The first channels of the GLSL vector called `vector`.
pub(super) fn fields(vector: &str, channels: usize) -> Value {
    let fields = FIELDS[..channels].iter();
    fields.map(|field| format!("{vector}.{field}")).collect()
}

/// A value as one `float` or vector of GLSL.
pub(super) fn packed(value: &[String]) -> String {
    format!("{}({})", float_type(value.len()), value.join(", "))
}
