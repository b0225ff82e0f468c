//! All that has been declared of one uniform: its name and type, and any default and range.

use std::ops::RangeInclusive;

use crate::kernel::UniformType;
use crate::kernel::uniform::Kind;
use crate::kernel::value::Value;

/// A uniform of a kernel, with what a program needs to offer a control for it.
///
/// # Example
/// ```
/// use quadpass::{Context, Kernel};
///
/// let source = "
///     uniform float rate = 0.125;
///     #pragma quadpass uniform rate range(0.0, 0.25)
///     float kernel(ivec2 p) { return rate; }";
/// let kernel = Kernel::builder("rate.glsl", source).build(&Context::new()?)?;
///
/// let rate = &kernel.uniforms()[0];
/// assert_eq!((rate.name(), rate.uniform_type()), ("rate", "float".parse()?));
/// assert_eq!(rate.default_numbers(), Some(&[0.125][..]));
/// assert_eq!(rate.range(), Some(0.0..=0.25));
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DeclaredUniform {
    name: String,
    of: UniformType,
    preset: Preset,
    range: Option<RangeInclusive<f64>>,
}

/// What a uniform is when a call does not set it.
#[derive(Clone, Debug)]
enum Preset {
    None,
    /// The same value twice: for callers, and for GL.
    Given {
        numbers: Vec<f64>,
        value: Value,
    },
    /// The kernels of a chain have defaults for it, but none suits them all.
    Disputed,
}

impl DeclaredUniform {
    /// What the kernel's text calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its type.
    pub fn uniform_type(&self) -> UniformType {
        self.of
    }

    /// What it is when a call does not set it, as [`set_numbers`](crate::Call::set_numbers) takes a
    /// value. A float has been rounded to `f32`.
    pub fn default_numbers(&self) -> Option<&[f64]> {
        match &self.preset {
            Preset::Given { numbers, .. } => Some(numbers),
            Preset::None | Preset::Disputed => None,
        }
    }

    /// The least and the most that each of its numbers may be. A call that sets another is refused.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        self.range.clone()
    }

    /// A uniform with no default and no range.
    pub(in crate::kernel) fn plain((name, of): &(String, UniformType)) -> Self {
        Self {
            name: name.clone(),
            of: *of,
            preset: Preset::None,
            range: None,
        }
    }

    /// Gives it a default. An error, here and below, is a phrase that follows the uniform's name.
    pub(super) fn set_default(&mut self, numbers: &[f64]) -> Result<(), String> {
        if self
            .default_numbers()
            .is_some_and(|earlier| earlier != numbers)
        {
            return Err("has been given another default already".into());
        }
        self.preset = Preset::Given {
            numbers: numbers.to_vec(),
            value: Value::from_numbers(self.of, numbers)?,
        };
        Ok(())
    }

    /// Gives it a range, which must hold any default that it has.
    pub(super) fn set_range(&mut self, least: f64, most: f64) -> Result<(), String> {
        if self.of.kind == Kind::Bool {
            return Err("is a bool, which can have no range".into());
        }
        if least > most {
            return Err("needs the lower end of its range first".into());
        }
        if self
            .range()
            .is_some_and(|earlier| earlier != (least..=most))
        {
            return Err("has been given another range already".into());
        }
        self.range = Some(least..=most);
        self.default_value()
            .map_or(Ok(()), |value| self.admit(value))
    }

    pub(in crate::kernel) fn default_value(&self) -> Option<&Value> {
        match &self.preset {
            Preset::Given { value, .. } => Some(value),
            Preset::None | Preset::Disputed => None,
        }
    }

    pub(in crate::kernel) fn is_disputed(&self) -> bool {
        matches!(self.preset, Preset::Disputed)
    }

    /// Refuses a value with a number outside the range. NaN is outside every range.
    pub(in crate::kernel) fn admit(&self, value: &Value) -> Result<(), String> {
        let Some(range) = &self.range else {
            return Ok(());
        };
        let Some(outside) = value.as_f64().find(|number| !range.contains(number)) else {
            return Ok(());
        };
        let [outside, least, most] = [outside, *range.start(), *range.end()].map(spelled);
        Err(format!(
            "is {outside}, outside its range of {least} to {most}"
        ))
    }

    /// Makes it serve a later kernel of a chain too, whose uniform has the same name and type.
    pub(in crate::kernel) fn share_with(&mut self, other: &Self) -> Result<(), String> {
        if let Some(theirs) = &other.range {
            let own = self.range.as_ref().unwrap_or(theirs);
            let common = own.start().max(*theirs.start())..=own.end().min(*theirs.end());
            if common.is_empty() {
                return Err("has a range that excludes the one before it in the chain".into());
            }
            self.range = Some(common);
        }
        match (&self.preset, &other.preset) {
            (_, Preset::None) => {}
            (Preset::None, theirs) => self.preset = theirs.clone(),
            _ if self.default_numbers() == other.default_numbers() => {}
            _ => self.preset = Preset::Disputed,
        }
        let default = self.default_value();
        if default.is_some_and(|value| self.admit(value).is_err()) {
            self.preset = Preset::Disputed;
        }
        Ok(())
    }
}

/// As it was typed: 0.1 as an `f32` is 0.10000000149 as an `f64`. An `i32` may not fit an `f32`.
fn spelled(number: f64) -> String {
    let is_integer = f64::from(number as i32) == number;
    match is_integer {
        true => number.to_string(),
        false => format!("{:?}", number as f32),
    }
}
