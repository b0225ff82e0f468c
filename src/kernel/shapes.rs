//! Finds the shape of a kernel's output, and checks that the arrays of a call go together.
//!
//! To *broadcast* an array is to repeat it along each side that has one element, as NumPy does. A row
//! of 1x4 and a column of 3x1 both fill a shape of 3x4.

use super::call::Binding;
use super::recipe::Link;
use super::{Access, Call, Input};
use crate::border::Border;
use crate::error::{Result, ensure, error};
use crate::geom::{Shape, X, Y};
use crate::limits::{MAX_LEGACY_COORDINATE, MAX_SAMPLED_SIDE, MAX_SIDE};
use crate::syntax::words::float_type;

/// What every message about a shape that cannot be broadcast ends with.
const BROADCAST_RULE: &str = "only a row, a column or one element is broadcast";

/// The least shape that all these named arrays fill. `what` is the work that messages are about.
pub(super) fn common_shape<'a>(
    what: &str,
    arrays: impl Iterator<Item = (&'a str, Shape)> + Clone,
) -> Result<Shape> {
    let mut size = [1, 1];
    for axis in [X, Y] {
        let mut long = arrays.clone().filter(|(_, shape)| shape.xy()[axis] > 1);
        let Some((first_name, first)) = long.next() else {
            continue;
        };
        size[axis] = first.xy()[axis];
        for (name, shape) in long {
            ensure!(
                shape.xy()[axis] == size[axis],
                InvalidArgument,
                "{what}: {first_name} is {first} but {name} is {shape}; {BROADCAST_RULE}"
            );
        }
    }
    Ok(Shape::from_xy(size))
}

/// Refuses the array called `name` unless it can be broadcast to fill `output`.
pub(super) fn ensure_fills(what: &str, name: &str, shape: Shape, output: Shape) -> Result<()> {
    let fills = |side: usize, wanted: usize| side == wanted || side == 1;
    ensure!(
        fills(shape.rows, output.rows) && fills(shape.cols, output.cols),
        InvalidArgument,
        "{what}: {name} is {shape} but the output is {output}; {BROADCAST_RULE}"
    );
    Ok(())
}

/// Outputs with these channels, such as "2 outputs (float, vec3)".
fn outputs_in_words(channels: &[usize]) -> String {
    let types: Vec<_> = channels.iter().map(|&n| float_type(n)).collect();
    match types[..] {
        [] => "no output".to_owned(),
        [only] => format!("one {only}"),
        _ => format!("{} outputs ({})", types.len(), types.join(", ")),
    }
}

impl Call<'_> {
    /// The shape of an output that the caller has not made.
    pub(super) fn output_shape(&self, bindings: &[Binding<'_>]) -> Result<Shape> {
        let kernel = self.kernel;
        let mut broadcast = Vec::new();
        for (index, ((name, _), binding)) in kernel.inputs().zip(bindings).enumerate() {
            for input in kernel.recipe.declarations_of(index) {
                match input.access {
                    Access::Point | Access::Window { .. } => return Ok(binding.shape()),
                    Access::Broadcast => broadcast.push((name, binding.shape())),
                    Access::Anywhere => {}
                }
            }
        }
        if !broadcast.is_empty() {
            return common_shape(kernel.name(), broadcast.into_iter());
        }
        bindings.first().map(Binding::shape).ok_or_else(|| {
            error!(
                InvalidArgument,
                "{} has no input to give its output a shape, so it needs an array to run into",
                kernel.name()
            )
        })
    }

    /// Refuses outputs of this `shape`, with these `channels`, unless they suit the kernel and its inputs.
    pub(super) fn check(
        &self,
        bindings: &[Binding<'_>],
        shape: Shape,
        channels: &[usize],
    ) -> Result<()> {
        let kernel = self.kernel.name();
        let recipe = &self.kernel.recipe;
        ensure!(
            channels == recipe.result_channels,
            InvalidArgument,
            "{kernel} gives {}, but was asked for {}",
            outputs_in_words(&recipe.result_channels),
            outputs_in_words(channels)
        );
        for link in &recipe.links {
            self.check_link(link, bindings, shape)?;
        }
        if let Some(steps) = self.steps {
            self.check_fields(bindings, shape, steps)?;
        }
        Ok(())
    }

    fn check_link(&self, link: &Link, bindings: &[Binding<'_>], shape: Shape) -> Result<()> {
        let definition = &link.definition;
        let kernel = &definition.name;
        for (index, &value) in link.reads.iter().enumerate() {
            let input = &definition.declared_inputs[index];
            // What a link makes has the outputs' shape.
            let (name, own) = match bindings.get(value) {
                Some(binding) => (&self.kernel.recipe.inputs[value].0, binding.shape()),
                None => (&definition.body.inputs[index].name, shape),
            };
            match input.access {
                Access::Point | Access::Window { .. } => {
                    ensure!(
                        own == shape,
                        InvalidArgument,
                        "{kernel}: {name} is {own} but the output is {shape}; only an input that is \
                         read anywhere or broadcast may differ"
                    );
                }
                Access::Broadcast => ensure_fills(kernel, name, own, shape)?,
                Access::Anywhere => {}
            }
            self.ensure_exact_positions(kernel, name, input, own)?;
        }

        // The old profiles keep integers in floats, which cannot count every element of a long side.
        let profile = self.kernel.context.caps().profile;
        if definition.uses_coordinates && profile.is_legacy() {
            ensure!(
                shape.rows.max(shape.cols) <= MAX_LEGACY_COORDINATE,
                LimitExceeded,
                "{kernel} uses its position or a size, which on {profile} are exact only up to \
                 {MAX_LEGACY_COORDINATE}, and the output is {}",
                shape.in_words()
            );
        }
        Ok(())
    }

    /// Refuses to take steps unless each output can replace the input in its place.
    fn check_fields(&self, bindings: &[Binding<'_>], shape: Shape, steps: u64) -> Result<()> {
        let kernel = self.kernel.name();
        let Some(fields) = self.kernel.recipe.fields else {
            let inputs: Vec<_> = self.kernel.inputs().map(|(name, _)| name).collect();
            return Err(error!(
                InvalidArgument,
                "{kernel} can take steps only if some results have the names of the inputs that they \
                 replace, and are listed first; its inputs are {inputs:?}"
            ));
        };
        let (outputs, others) = self.kernel.output_channels().split_at(fields);
        ensure!(
            steps > 0 || others.is_empty(),
            InvalidArgument,
            "{kernel} has outputs that replace no input, so it must take at least one step to give them"
        );
        for (((name, input), binding), &channels) in self.kernel.inputs().zip(bindings).zip(outputs)
        {
            ensure!(
                input.channels == channels,
                InvalidArgument,
                "{kernel}: each step's {} replaces the input {name}, but that is a {}",
                float_type(channels),
                float_type(input.channels)
            );
            ensure!(
                binding.shape() == shape,
                InvalidArgument,
                "{kernel}: each step's output of {shape} replaces the input {name}, but that is {}",
                binding.shape()
            );
            ensure!(
                !matches!(binding, Binding::Mipmaps(_)),
                InvalidArgument,
                "{kernel}: each step's output replaces the input {name}, which so cannot have mipmaps"
            );
        }
        Ok(())
    }

    /// Refuses an input that is read by position, if a shader could not name each of its elements.
    fn ensure_exact_positions(
        &self,
        kernel: &str,
        name: &str,
        input: &Input,
        shape: Shape,
    ) -> Result<()> {
        let is_sampled = input.sampler.is_some();
        if !is_sampled && input.access != Access::Anywhere {
            return Ok(());
        }
        let profile = self.kernel.context.caps().profile;
        let largest_int = if profile.is_legacy() {
            MAX_LEGACY_COORDINATE
        } else {
            MAX_SIDE
        };
        for axis in [X, Y] {
            let (how, limit) = match input.border[axis] {
                _ if is_sampled => ("is sampled", MAX_SAMPLED_SIDE),
                // The reader counts along the array and back again.
                Border::Reflect | Border::Mirror => ("is reflected", largest_int / 2),
                _ => ("may be read anywhere", largest_int),
            };
            ensure!(
                shape.xy()[axis] <= limit,
                LimitExceeded,
                "{kernel}: {name} {how}, so on {profile} its positions are exact only up to {limit}, and it \
                 is {}; reshape it into more nearly a square",
                shape.in_words()
            );
        }
        Ok(())
    }
}
