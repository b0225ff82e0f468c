//! Joins kernels into one, so that each reads what the earlier ones wrote.
//!
//! This only renumbers the values of the kernels' recipes. `fuse` decides which of the links then
//! share a pass.

use std::rc::Rc;

use super::recipe::{Link, Recipe, Setting};
use super::{DeclaredUniform, Input, Kernel};
use crate::error::{Result, ensure, error};
use crate::limits::MAX_CHAIN_KERNELS;
use crate::syntax::words::float_type;

/// Kernels that are to run one after another, as one [`Kernel`].
///
/// A chain reads like a list of assignments. Each kernel's outputs are given names, and an input of a
/// later kernel reads the latest output of its own name. An input that finds none is an input of the
/// chain. Inputs of one name are one array, and uniforms of one name have one value. That must lie in
/// every range that they have, and has a default if those that have one agree.
///
/// The numbers are those of running the kernels in turn, apart from rounding. But where it pays they
/// share a pass, and what they hand on never touches memory.
///
/// # Example
/// ```
/// use quadpass::{Access, Chain, Context, Kernel};
///
/// let gpu = Context::new()?;
/// let slope = Kernel::builder("slope", "float kernel(ivec2 p) { return u(1, 0) - u(0, 0); }")
///     .input("u", Access::Window { radius: 1 })
///     .build(&gpu)?;
/// let square = Kernel::expression("d * d").input("d", Access::Point).build(&gpu)?;
/// let energy = Chain::new().then(&slope, &["d"]).then(&square, &["e"]).build(&["e"])?;
///
/// let u = gpu.upload((1, 3), &[1.0_f32, 4.0, 9.0])?;
/// assert_eq!(energy.bind("u", &u).run::<f32>()?.to_vec()?, [9.0, 25.0, 0.0]);
/// # Ok::<(), quadpass::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Chain {
    /// Each kernel, with the names of its outputs.
    kernels: Vec<(Kernel, Vec<String>)>,
}

impl Chain {
    /// A chain of no kernels.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a kernel, which may be a chain itself, and names its outputs. Nothing is checked until
    /// [`build`](Self::build).
    pub fn then(mut self, kernel: &Kernel, outputs: &[&str]) -> Self {
        let names = outputs.iter().map(|&name| name.to_owned()).collect();
        self.kernels.push((kernel.clone(), names));
        self
    }

    /// Makes the kernel whose outputs are the latest of these names.
    ///
    /// Those of its inputs that have the name of a result come first, in the results' order, and the
    /// others follow in the order in which they are first read. [`steps`](super::Call::steps) replaces
    /// just the former. It fails if there are none, or unless their results are listed first.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) if a kernel is not given one
    /// name for each output, if a result is unknown or repeated, if two uses of a name differ in type,
    /// if nothing reads a kernel's outputs, or if the kernels are of several contexts;
    /// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) for more than
    /// [`MAX_CHAIN_KERNELS`].
    pub fn build(&self, results: &[&str]) -> Result<Kernel> {
        let Some((first, _)) = self.kernels.first() else {
            return Err(error!(InvalidArgument, "a chain needs at least one kernel"));
        };
        let recipes = self.kernels.iter().map(|(kernel, _)| &kernel.recipe);
        let count: usize = recipes.map(|recipe| recipe.links.len()).sum();
        ensure!(
            count <= MAX_CHAIN_KERNELS,
            LimitExceeded,
            "a chain has {count} kernels; the limit is {MAX_CHAIN_KERNELS}"
        );

        let mut joiner = Joiner::new(self.inputs(results));
        for (kernel, outputs) in &self.kernels {
            let what = format_args!("the kernel {}", kernel.name());
            first.context.ensure_same(&kernel.context, what)?;
            joiner.add(kernel, outputs)?;
        }
        let values = joiner.results(results)?;
        joiner.ensure_all_read(&values)?;

        let names: Vec<_> = self
            .kernels
            .iter()
            .map(|(kernel, _)| kernel.name())
            .collect();
        let name = format!("the chain of {}", names.join(", "));
        let mut recipe = Recipe::new(name, joiner.inputs, joiner.uniforms, joiner.links, values);

        // Only the names say which inputs are fields. By position, a misspelt result would replace
        // some other input.
        let is_input = |result: &&&str| recipe.inputs.iter().any(|(name, _)| name == **result);
        let named = results.iter().filter(is_input).count();
        let come_first = results.iter().take_while(is_input).count() == named;
        recipe.fields = (named > 0 && come_first).then_some(named);
        Ok(Kernel {
            context: first.context.clone(),
            recipe: Rc::new(recipe),
        })
    }

    /// The names that are read before anything is given them, as their first readers declare them.
    fn inputs(&self, results: &[&str]) -> Vec<(String, Input)> {
        let mut known: Vec<&str> = Vec::new();
        let mut inputs = Vec::new();
        for (kernel, outputs) in &self.kernels {
            for (name, input) in kernel.inputs() {
                if !known.contains(&name) {
                    known.push(name);
                    inputs.push((name.to_owned(), input));
                }
            }
            known.extend(outputs.iter().map(String::as_str));
        }
        // The sort is stable, so those that are no result keep their order.
        let rank = |name: &str| results.iter().position(|result| *result == name);
        inputs.sort_by_key(|(name, _)| rank(name).unwrap_or(usize::MAX));
        inputs
    }
}

/// A name's value so far.
struct Named {
    name: String,
    value: usize,
    channels: usize,
}

/// A chain's recipe, as far as it has been put together.
struct Joiner {
    inputs: Vec<(String, Input)>,
    uniforms: Vec<DeclaredUniform>,
    links: Vec<Link>,
    /// A name that has been given twice stands for the later value.
    names: Vec<Named>,
    value_count: usize,
    /// Each kernel's name, and the values that are its outputs.
    kernels: Vec<(String, Vec<usize>)>,
}

impl Joiner {
    fn new(inputs: Vec<(String, Input)>) -> Self {
        let named = |(value, (name, input)): (usize, &(String, Input))| Named {
            name: name.clone(),
            value,
            channels: input.channels,
        };
        Self {
            names: inputs.iter().enumerate().map(named).collect(),
            value_count: inputs.len(),
            inputs,
            uniforms: Vec::new(),
            links: Vec::new(),
            kernels: Vec::new(),
        }
    }

    fn find(&self, name: &str) -> Option<&Named> {
        self.names.iter().rfind(|named| named.name == name)
    }

    fn add(&mut self, kernel: &Kernel, outputs: &[String]) -> Result<()> {
        let recipe = &kernel.recipe;
        let title = kernel.name();
        ensure!(
            outputs.len() == recipe.results.len(),
            InvalidArgument,
            "{title} has {} outputs, but the chain gives them the names {outputs:?}",
            recipe.results.len()
        );

        // The chain's number for each of the kernel's own values and uniforms.
        let mut values = Vec::new();
        for (name, input) in kernel.inputs() {
            values.push(self.value_for(title, name, input)?);
        }
        let made = recipe.channels.len() - recipe.inputs.len();
        values.extend(self.value_count..self.value_count + made);
        self.value_count += made;
        let mut uniforms = Vec::new();
        for uniform in kernel.uniforms() {
            uniforms.push(self.uniform_for(title, uniform)?);
        }

        let renumbered = |own: &[usize]| own.iter().map(|&value| values[value]).collect::<Vec<_>>();
        for link in &recipe.links {
            let mut link = link.clone();
            link.reads = renumbered(&link.reads);
            link.writes = renumbered(&link.writes);
            for setting in &mut link.settings {
                if let Setting::Uniform(index) = setting {
                    *index = uniforms[*index];
                }
            }
            self.links.push(link);
        }

        let results = renumbered(&recipe.results);
        for (index, name) in outputs.iter().enumerate() {
            ensure!(
                !outputs[..index].contains(name),
                InvalidArgument,
                "the chain gives two outputs of {title} the name {name:?}"
            );
            self.names.push(Named {
                name: name.clone(),
                value: results[index],
                channels: recipe.result_channels[index],
            });
        }
        self.kernels.push((title.to_owned(), results));
        Ok(())
    }

    fn value_for(&self, kernel: &str, name: &str, input: Input) -> Result<usize> {
        let named = self
            .find(name)
            .expect("a name that nothing has been given is an input");
        ensure!(
            named.channels == input.channels,
            InvalidArgument,
            "{kernel} reads {name} as a {}, but before it in the chain {name} is a {}",
            float_type(input.channels),
            float_type(named.channels)
        );
        Ok(named.value)
    }

    fn uniform_for(&mut self, kernel: &str, uniform: &DeclaredUniform) -> Result<usize> {
        let name = uniform.name();
        let Some(index) = self.uniforms.iter().position(|own| own.name() == name) else {
            self.uniforms.push(uniform.clone());
            return Ok(self.uniforms.len() - 1);
        };
        let shared = &mut self.uniforms[index];
        let earlier = shared.uniform_type();
        let of = uniform.uniform_type();
        ensure!(
            earlier == of,
            InvalidArgument,
            "{kernel} has the uniform `{}`, but before it in the chain that is `{}`",
            of.declare(name),
            earlier.declare(name)
        );
        (shared.share_with(uniform))
            .map_err(|why| error!(InvalidArgument, "{kernel}: {name} {why}"))?;
        Ok(index)
    }

    fn results(&self, names: &[&str]) -> Result<Vec<usize>> {
        ensure!(
            !names.is_empty(),
            InvalidArgument,
            "a chain needs at least one result"
        );
        let mut results = Vec::new();
        for name in names {
            let made = self
                .find(name)
                .filter(|named| named.value >= self.inputs.len());
            let Some(named) = made else {
                let outputs = self.names[self.inputs.len()..].iter();
                let known: Vec<_> = outputs.map(|named| named.name.as_str()).collect();
                return Err(error!(
                    InvalidArgument,
                    "no output in the chain is called {name:?}; it has {}",
                    known.join(", ")
                ));
            };
            ensure!(
                !results.contains(&named.value),
                InvalidArgument,
                "{name:?} is a result of the chain twice"
            );
            results.push(named.value);
        }
        Ok(results)
    }

    /// A kernel whose outputs all go unread shows a misspelt name. The kernel that was to read one
    /// would read an input of the chain in its place.
    fn ensure_all_read(&self, results: &[usize]) -> Result<()> {
        let is_read = |value: &usize| {
            results.contains(value) || self.links.iter().any(|link| link.reads.contains(value))
        };
        for (kernel, outputs) in &self.kernels {
            ensure!(
                outputs.iter().any(is_read),
                InvalidArgument,
                "nothing in the chain reads an output of {kernel}, and none is a result; name one as a later kernel's input is named"
            );
        }
        Ok(())
    }
}
