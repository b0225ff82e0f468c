//! Works out the constant expressions that a kernel's declarations have: a uniform's default, the
//! length of an array, and the numbers of a pragma.
//!
//! The host needs these numbers, and ES has no initial values for uniforms, so no driver can be asked.
//! An expression is made of numbers, `true` and `false`, the kernel's own constants, `+ - * /`,
//! parentheses and constructors. Each means what it does in GLSL: `1 / 2` is 0, and `mat2(3.0)` has
//! 3 on its diagonal.

mod arithmetic;
mod parser;

use std::collections::HashMap;
use std::fmt;

use super::code::Code;
use super::declarations::{self, Variable};
use super::token::Token;
use parser::Parser;

/// What is wrong with an expression, as a clause of a message.
pub(crate) type Outcome<T> = Result<T, String>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Base {
    Float,
    Int,
    Bool,
}

/// A type that is no array. A scalar or a vector has one column.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Element {
    base: Base,
    columns: usize,
    rows: usize,
}

/// The name of each base's scalar, and the start of those of its vectors.
const NAMES: [(Base, &str, &str); 3] = [
    (Base::Float, "float", "vec"),
    (Base::Int, "int", "ivec"),
    (Base::Bool, "bool", "bvec"),
];

impl Element {
    fn new(base: Base, columns: usize, rows: usize) -> Self {
        Self {
            base,
            columns,
            rows,
        }
    }

    fn named(word: &str) -> Option<Self> {
        let side_after = |start| match word.strip_prefix(start)? {
            "2" => Some(2),
            "3" => Some(3),
            "4" => Some(4),
            _ => None,
        };
        for (base, scalar, vector) in NAMES {
            if word == scalar {
                return Some(Self::new(base, 1, 1));
            }
            if let Some(rows) = side_after(vector) {
                return Some(Self::new(base, 1, rows));
            }
        }
        side_after("mat").map(|side| Self::new(Base::Float, side, side))
    }

    fn count(self) -> usize {
        self.columns * self.rows
    }

    fn is_matrix(self) -> bool {
        self.columns > 1
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = NAMES.iter().find(|(base, ..)| *base == self.base);
        let (_, scalar, vector) = row.expect("every base is in the table");
        match self.rows {
            1 => f.write_str(scalar),
            side if self.is_matrix() => write!(f, "mat{side}"),
            rows => write!(f, "{vector}{rows}"),
        }
    }
}

/// What an expression comes to.
#[derive(Clone, Debug)]
pub(crate) struct Value {
    element: Element,
    /// The length, if it is an array.
    pub len: Option<usize>,
    /// Element by element, and column by column. Each is exactly an `f32` or an `i32`.
    pub numbers: Vec<f64>,
}

impl Value {
    fn scalar(base: Base, number: f64) -> Self {
        Self {
            element: Element::new(base, 1, 1),
            len: None,
            numbers: vec![number],
        }
    }

    fn type_name(&self) -> String {
        match self.len {
            Some(len) => format!("{}[{len}]", self.element),
            None => self.element.to_string(),
        }
    }

    /// As it is when assigned to the type `wanted`, or to an array of that. As on the desktop, an
    /// integer turns into a float by itself.
    fn assigned(self, wanted: Element, is_array: bool) -> Outcome<Self> {
        let as_floats = Element {
            base: Base::Float,
            ..self.element
        };
        let converts = self.element.base == Base::Int && as_floats == wanted;
        if (self.element != wanted && !converts) || self.len.is_some() != is_array {
            let brackets = if is_array { "[]" } else { "" };
            let found = self.type_name();
            return Err(format!(
                "`{found}` stands where `{wanted}{brackets}` should be"
            ));
        }
        Ok(Self {
            element: wanted,
            len: self.len,
            numbers: arithmetic::all_as(wanted.base, &self.numbers)?,
        })
    }
}

/// The values of a kernel's constants outside functions, as far as they can be worked out.
pub(crate) struct Known<'a>(HashMap<&'a str, Value>);

impl<'a> Known<'a> {
    pub fn new(code: &Code<'a>) -> Self {
        let mut known = Self(HashMap::new());
        for variable in declarations::on_level(code, 0) {
            if variable.is_const(code)
                && let Ok(Some(value)) = known.first_value(code, &variable)
            {
                known.0.insert(code.text(variable.name), value);
            }
        }
        known
    }

    /// What follows a variable's `=`, as a value of its type. None if nothing does.
    pub fn first_value(&self, code: &Code<'_>, variable: &Variable) -> Outcome<Option<Value>> {
        let Some(places) = variable.value.clone() else {
            return Ok(None);
        };
        let kind = code.text(variable.kind);
        let wanted = Element::named(kind).ok_or_else(|| format!("a `{kind}` can have none"))?;
        let is_array = !variable.lengths.is_empty();

        let mut parser = Parser::new(&code.tokens[places], self);
        let value = if is_array && parser.take_if("{") {
            parser.array(wanted, "}")?
        } else {
            parser.sum()?
        };
        parser.finish()?;
        value.assigned(wanted, is_array).map(Some)
    }

    /// The value of an expression that is one `float` or `int`.
    pub fn number(&self, tokens: &[Token<'_>]) -> Outcome<f64> {
        let value = self.evaluate(tokens)?;
        let is_number = value.numbers.len() == 1 && value.element.base != Base::Bool;
        if !is_number {
            return Err(format!(
                "`{}` stands where a number should be",
                value.type_name()
            ));
        }
        Ok(value.numbers[0])
    }

    /// The value of an expression that is an `int`, and not negative.
    pub fn count(&self, tokens: &[Token<'_>]) -> Outcome<usize> {
        let int = Element::new(Base::Int, 1, 1);
        let number = self.evaluate(tokens)?.assigned(int, false)?.numbers[0];
        usize::try_from(number as i64).map_err(|_| format!("{number} is negative"))
    }

    fn evaluate(&self, tokens: &[Token<'_>]) -> Outcome<Value> {
        let mut parser = Parser::new(tokens, self);
        let value = parser.sum()?;
        parser.finish()?;
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::rules::Language;
    use crate::syntax::source;

    fn numbers(declaration: &str) -> Outcome<Vec<f64>> {
        let text = format!("const int N = 3; const vec2 V = vec2(1, N); {declaration};");
        let code = source::read("k", &text, Language::Portable).unwrap();
        let last = declarations::on_level(&code, 0).pop().unwrap();
        let value = Known::new(&code).first_value(&code, &last)?;
        Ok(value.unwrap().numbers)
    }

    #[test]
    fn expressions_mean_what_they_do_in_glsl() {
        let cases: &[(&str, &[f64])] = &[
            ("float a = 0.2", &[0.2_f32.into()]),
            ("float a = -1.0 / 3.f", &[(-1.0_f32 / 3.0).into()]),
            ("float a = 1 / 2 + 7 / N", &[2.0]),
            ("float a = 8. - 2e0 - (1 + 1) * -.5", &[7.0]),
            ("int a = 010 + 0x10 + int(-2.7)", &[22.0]),
            ("int a = -2147483648", &[i32::MIN.into()]),
            ("int a = 16777217", &[16_777_217.0]),
            ("bool a = bool(2)", &[1.0]),
            ("vec3 a = vec3(0.5)", &[0.5; 3]),
            ("vec4 a = vec4(0, V * 2.0, true)", &[0.0, 2.0, 6.0, 1.0]),
            ("vec2 a = vec2(vec3(V, 9))", &[1.0, 3.0]),
            ("mat2 a = mat2(3.0)", &[3.0, 0.0, 0.0, 3.0]),
            ("mat2 a = 2.0 * mat2(V, 5, 7)", &[2.0, 6.0, 10.0, 14.0]),
            ("float a[N] = float[N](1, 2.0, 1)", &[1.0, 2.0, 1.0]),
            ("vec2 a[] = { V, -V, }", &[1.0, 3.0, -1.0, -3.0]),
        ];
        for &(declaration, wanted) in cases {
            assert_eq!(numbers(declaration).unwrap(), wanted, "{declaration}");
        }
    }

    #[test]
    fn what_has_no_value_says_why() {
        let deep = format!("float a = {}1", "- ".repeat(1_000));
        for (declaration, cause) in [
            ("int a = 0.5", "`float` stands where `int`"),
            ("vec2 a = 1.0", "`float` stands where `vec2`"),
            ("vec3 a = vec3(1, 2)", "needs 3 numbers"),
            ("vec2 a = vec2(1, 2, 3)", "needs 2 numbers"),
            ("float a = 1e39", "32-bit float"),
            ("float a = 1.0 / 0.0", "divides by zero"),
            ("int a = 65536 * 65536", "32-bit integer"),
            ("float a = sqrt(2.0)", "`sqrt`"),
            ("float a = 1.0 2.0", "`2.0`"),
            ("float a = ", "missing"),
            ("mat2 a = mat2(1) * mat2(2)", "cannot work out"),
            ("mat3 a = mat3(mat4(1))", "cannot work out"),
            ("float a[2] = float[3](1, 2)", "has 2 elements"),
            ("float a[2] = 1.0", "`float[]`"),
            (&deep, "too deeply"),
        ] {
            let why = numbers(declaration).unwrap_err();
            assert!(why.contains(cause), "{why}");
        }
    }
}
