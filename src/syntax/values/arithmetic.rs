//! What the operators and constructors of a constant expression compute.
//!
//! Each step is done in `f64`, and then rounded to its type. For one operation on two `f32`s that gives
//! the very number that 32-bit arithmetic does.

use super::{Base, Element, Outcome, Value};

/// `left + right` and the like. A scalar goes with each number of a vector or a matrix.
pub(super) fn apply(left: &Value, operator: &str, right: &Value) -> Outcome<Value> {
    let is_scalar = |value: &Value| value.element.count() == 1;
    let is_of_numbers = |value: &Value| value.len.is_none() && value.element.base != Base::Bool;
    let shape = |value: &Value| (value.element.columns, value.element.rows);
    // The product of two matrices is not that of their numbers.
    let is_matrix_product = operator == "*" && left.element.is_matrix();
    let pair_up = shape(left) == shape(right) && !is_matrix_product;
    let fit = is_scalar(left) || is_scalar(right) || pair_up;
    if !(fit && is_of_numbers(left) && is_of_numbers(right)) {
        let left = left.type_name();
        let right = right.type_name();
        return Err(format!(
            "quadpass cannot work out `{left} {operator} {right}`"
        ));
    }

    let mut element = if is_scalar(left) { right } else { left }.element;
    if left.element.base != right.element.base {
        element.base = Base::Float;
    }
    let pairs = left
        .numbers
        .iter()
        .cycle()
        .zip(right.numbers.iter().cycle());
    let mut numbers = Vec::new();
    for (a, &b) in pairs.take(element.count()) {
        let exact = match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            _ if b == 0.0 => return Err("it divides by zero".into()),
            _ => a / b,
        };
        numbers.push(number_as(element.base, exact)?);
    }
    Ok(Value {
        element,
        len: None,
        numbers,
    })
}

/// What a constructor such as `vec3` or `mat2` makes of its arguments.
pub(super) fn construct(element: Element, arguments: &[Value]) -> Outcome<Value> {
    let mut given = Vec::new();
    let mut before_last = 0;
    for argument in arguments {
        if argument.len.is_some() || argument.element.is_matrix() {
            let from = argument.type_name();
            return Err(format!("quadpass cannot work out `{element}({from})`"));
        }
        before_last = given.len();
        given.extend(&argument.numbers);
    }

    let wanted = element.count();
    let numbers = match given[..] {
        // In a `mat3` the diagonal is numbers 0, 4 and 8: every fourth.
        [only] if element.is_matrix() => (0..wanted)
            .map(|index| {
                if index % (element.rows + 1) == 0 {
                    only
                } else {
                    0.0
                }
            })
            .collect(),
        [only] => vec![only; wanted],
        // The last argument may be used in part, but must be used.
        _ if before_last < wanted && wanted <= given.len() => given[..wanted].to_vec(),
        _ => {
            let count = given.len();
            return Err(format!("a `{element}` needs {wanted} numbers, not {count}"));
        }
    };
    Ok(Value {
        element,
        len: None,
        numbers: all_as(element.base, &numbers)?,
    })
}

pub(super) fn all_as(base: Base, numbers: &[f64]) -> Outcome<Vec<f64>> {
    let converted = numbers.iter().map(|&number| number_as(base, number));
    converted.collect()
}

/// As `float(x)`, `int(x)` or `bool(x)` gives it.
fn number_as(base: Base, number: f64) -> Outcome<f64> {
    match base {
        Base::Bool => Ok(f64::from(number != 0.0)),
        Base::Int => match i32::try_from(number as i64) {
            Ok(integer) => Ok(integer.into()),
            Err(_) => Err(format!("{number} is outside the range of a 32-bit integer")),
        },
        Base::Float => match number as f32 {
            float if float.is_finite() => Ok(float.into()),
            _ => Err(format!("{number:e} is too large for a 32-bit float")),
        },
    }
}
