//! Element-wise expressions. `docs/operations.md` is the reference of their language.
//!
//! An expression runs as an ordinary portable kernel, with a broadcast input for each array and a
//! uniform for each scalar. `syntax::expression` writes that kernel, and `formula` keeps it for the next
//! call. `declared` makes a kernel that the user can keep.

mod declared;
mod formula;

use std::rc::Rc;

use super::value::overflows_a_float;
use super::{Call, Kernel, shapes};
use crate::array::{AnyArray, DynArray, Given, Operand};
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::exec::Few;
use crate::private::Private;
use crate::syntax::expression::{self, Kind, SPECIAL};
use formula::Formula;

/// What the uniform [`SPECIAL`] holds.
const SPECIAL_NUMBERS: [f32; 2] = [f32::INFINITY, f32::NAN];

/// Computes `expression` for each element, in one pass, and returns the result as a new array.
///
/// The expression is GLSL arithmetic on the named `operands`, in which every number is a float and a
/// comparison gives 1 or 0. An array of one row, one column or one element is broadcast to the shape of
/// the others. An operand that the expression does not name is ignored.
///
/// A call with the same text and the same kinds of operand as a recent one reads and compiles nothing,
/// whatever the values. So give a number that changes as an operand, and not in the text.
///
/// # Errors
/// [`ErrorKind::Compile`](crate::ErrorKind::Compile) for a mistake in the text, such as an unknown
/// name or channels that do not go together;
/// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if the shapes do not go together,
/// no array is named, two operands have one name, or `A` has other channels than the result;
/// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) for more than eight arrays, or past one
/// of the other [limits](crate::limits).
///
/// # Example
/// ```
/// # use quadpass::{ops, Array2, Context};
/// let gpu = Context::new()?;
/// let x = gpu.upload((2, 2), &[1.0_f32, 2.0, 3.0, 4.0])?;
/// let row = gpu.upload((1, 2), &[10.0_f32, 20.0])?;
/// let y: Array2<f32> = ops::evaluate("k * x + row", &[("x", &x), ("row", &row), ("k", &0.5)])?;
/// assert_eq!(y.to_vec()?, [10.5, 21.0, 11.5, 22.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn evaluate<A: AnyArray>(expression: &str, operands: &[(&str, &dyn Operand)]) -> Result<A> {
    let bound = Bound::new(expression, Operands(operands))?;
    let title = bound.title();
    let arrays = bound.arrays();
    let Some((_, first)) = arrays.clone().next() else {
        return Err(error!(
            InvalidArgument,
            "{title} names no array to give its result a shape"
        ));
    };
    let shape = shapes::common_shape(title, arrays.map(|(name, array)| (name, array.shape())))?;
    if let Some(channels) = A::channels_of_type(Private) {
        bound.ensure_channels(channels)?;
    }

    let kernel = bound.kernel(first.context());
    let call = bound.call(&kernel)?;
    let result = call.run_new(shape, bound.channels())?;
    Ok(A::typed(result, Private))
}

/// As [`evaluate`], overwriting `dst`. Every array is broadcast to the shape of `dst`, and there need be
/// none.
///
/// # Errors
/// As [`evaluate`].
///
/// # Example
/// ```
/// # use quadpass::{ops, Context};
/// let gpu = Context::new()?;
/// let gray = gpu.upload((1, 2), &[0.25_f32, 0.75])?;
/// let mut pairs = gpu.zeros::<[f32; 2]>((1, 2))?;
/// ops::evaluate_into("vec2(gray, gray > 0.5)", &[("gray", &gray)], &mut pairs)?;
/// assert_eq!(pairs.to_vec()?, [[0.25, 0.0], [0.75, 1.0]]);
/// # Ok::<(), quadpass::Error>(())
/// ```
pub fn evaluate_into(
    expression: &str,
    operands: &[(&str, &dyn Operand)],
    dst: &mut dyn AnyArray,
) -> Result<()> {
    let bound = Bound::new(expression, Operands(operands))?;
    for (name, array) in bound.arrays() {
        shapes::ensure_fills(bound.title(), name, array.shape(), dst.shape())?;
    }
    bound.ensure_channels(dst.channels())?;

    let kernel = bound.kernel(dst.untyped(Private).context());
    bound.call(&kernel)?.run_into(dst)
}

/// The operands of one call, by name.
struct Operands<'a>(&'a [(&'a str, &'a dyn Operand)]);

impl<'a> Operands<'a> {
    fn find(&self, name: &str) -> Option<Given<'a>> {
        let (_, operand) = self.0.iter().find(|(known, _)| *known == name)?;
        Some((*operand).given(Private))
    }

    fn kinds(&self) -> Vec<(&'a str, Kind)> {
        let kind_of = |operand: &dyn Operand| operand.given(Private).kind();
        let operands = self.0.iter();
        operands
            .map(|&(name, operand)| (name, kind_of(operand)))
            .collect()
    }

    /// A name that two of them have.
    fn repeated_name(&self) -> Option<&'a str> {
        for (index, &(name, _)) in self.0.iter().enumerate() {
            if self.0[..index].iter().any(|&(earlier, _)| earlier == name) {
                return Some(name);
            }
        }
        None
    }
}

/// A formula with its operands.
///
/// The kernel knows them only by their aliases. So all that can be wrong with one is looked for here,
/// where the message can use the caller's own name for it.
struct Bound<'a> {
    formula: Rc<Formula>,
    /// One for each of the formula's operands.
    given: Few<Given<'a>>,
}

impl<'a> Bound<'a> {
    fn new(text: &str, operands: Operands<'a>) -> Result<Self> {
        if let Some(name) = operands.repeated_name() {
            let title = expression::title(text);
            return Err(error!(
                InvalidArgument,
                "{title} is given two operands called {name:?}"
            ));
        }
        let formula = Formula::get(text, &operands)?;
        // A formula names only operands that are there.
        let used = formula.operands.iter();
        let given = used.filter_map(|used| operands.find(&used.name)).collect();
        Ok(Self { formula, given })
    }

    /// What messages call the expression.
    fn title(&self) -> &str {
        &self.formula.recipe.name
    }

    /// The channels of the result.
    fn channels(&self) -> usize {
        self.formula.recipe.result_channels[0]
    }

    /// Each array that the expression names, with that name.
    fn arrays(&self) -> impl Iterator<Item = (&str, &'a DynArray)> + Clone {
        let operands = self.formula.operands.iter().zip(&self.given);
        operands.filter_map(|(used, given)| match *given {
            Given::Array(array) => Some((used.name.as_str(), array)),
            Given::Scalar { .. } => None,
        })
    }

    fn ensure_channels(&self, of_output: usize) -> Result<()> {
        ensure!(
            self.channels() == of_output,
            InvalidArgument,
            "{} gives {} channels, but the output has {of_output}",
            self.title(),
            self.channels()
        );
        Ok(())
    }

    /// Unlike a kernel that is built, it compiles nothing until it runs, and so only what it needs.
    fn kernel(&self, context: &Context) -> Kernel {
        Kernel {
            context: context.clone(),
            recipe: Rc::clone(&self.formula.recipe),
        }
    }

    /// A call of the formula's kernel, with every input bound and every uniform set.
    fn call<'k>(&'k self, kernel: &'k Kernel) -> Result<Call<'k>> {
        let mut call = kernel.call();
        for (used, given) in self.formula.operands.iter().zip(&self.given) {
            let name = &used.name;
            call = match *given {
                Given::Array(array) => {
                    let what = format_args!("the operand {name}");
                    kernel.context.ensure_same(array.context(), what)?;
                    call.bind(&used.alias, array)
                }
                Given::Scalar { numbers, channels } => {
                    self.ensure_in_range(name, numbers)?;
                    call.set_numbers(&used.alias, &numbers[..channels])
                }
            };
        }
        if self.formula.needs_special {
            call = call.set(SPECIAL, SPECIAL_NUMBERS);
        }
        Ok(call)
    }

    /// Refuses the scalar called `name` if its uniform cannot hold these numbers.
    fn ensure_in_range(&self, name: &str, numbers: [f64; 4]) -> Result<()> {
        for number in numbers {
            ensure!(
                !overflows_a_float(number),
                InvalidArgument,
                "{}: {name} is {number:e}, which is too large for a 32-bit float",
                self.title()
            );
        }
        Ok(())
    }
}
