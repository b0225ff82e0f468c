//! An expression as a kernel of the user's own, whose operands are its declared inputs and uniforms.

use std::rc::Rc;

use super::{SPECIAL_NUMBERS, formula};
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::kernel::recipe::{Recipe, Setting};
use crate::kernel::value::Value;
use crate::kernel::{Access, DeclaredUniform, Kernel, KernelBuilder};
use crate::syntax::expression::{self, Kind, Translation};

impl Kernel {
    /// Starts a kernel from an expression, in the language of [`ops::evaluate`](crate::ops::evaluate). It can
    /// then be stepped, streamed or put in a [`Chain`](crate::Chain) like any other.
    ///
    /// Declare each array as a point or a broadcast input, and each scalar as a uniform of floats. The
    /// expression must name them all.
    ///
    /// # Example
    /// ```
    /// use quadpass::{Access, Context, Kernel};
    ///
    /// let gpu = Context::new()?;
    /// let grow = Kernel::expression("rate * x * (1 - x)")
    ///     .input("x", Access::Point)
    ///     .uniform::<f32>("rate")
    ///     .build(&gpu)?;
    /// let x = gpu.upload((1, 1), &[0.25_f32])?;
    /// let later = grow.bind("x", &x).set("rate", 2.0).steps(2).run::<f32>()?;
    /// assert_eq!(later.to_vec()?, [0.46875]);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn expression(text: impl Into<String>) -> KernelBuilder {
        let text = text.into();
        KernelBuilder {
            is_expression: true,
            ..Self::builder(expression::title(&text), text)
        }
    }
}

impl KernelBuilder {
    pub(in crate::kernel) fn build_expression(&self, context: &Context) -> Result<Kernel> {
        let (translation, glsl) = self.translated()?;
        let mut link = glsl.build(context)?.recipe.links[0].clone();

        // The GLSL has its operands in the order of the text, and the kernel in that of the declarations.
        link.reads.clear();
        link.settings.clear();
        for used in &translation.operands {
            link.reads.extend(position(&self.inputs, &used.name));
            link.settings
                .extend(position(&self.uniforms, &used.name).map(Setting::Uniform));
        }
        if translation.needs_special {
            let special = Value::single(SPECIAL_NUMBERS);
            link.settings.push(Setting::Fixed(special));
        }

        let results = link.writes.clone();
        let recipe = Recipe::new(
            self.name.clone(),
            self.inputs.clone(),
            self.uniforms.iter().map(DeclaredUniform::plain).collect(),
            vec![link],
            results,
        );
        Ok(Kernel {
            context: context.clone(),
            recipe: Rc::new(recipe),
        })
    }

    /// The expression's translation, and the kernel of GLSL that it is.
    pub(in crate::kernel) fn translated(&self) -> Result<(Translation, Self)> {
        let title = &self.name;
        let operands = self.operands()?;
        let translation = expression::translate(&self.source, &operands)?;
        for (index, (name, _)) in operands.iter().enumerate() {
            ensure!(
                operands[..index].iter().all(|(earlier, _)| earlier != name),
                InvalidArgument,
                "{title} is given two operands called {name:?}"
            );
            ensure!(
                translation.operands.iter().any(|used| used.name == *name),
                InvalidArgument,
                "{title} does not use its operand {name:?}"
            );
        }
        let access = |name: &str| {
            let index = position(&self.inputs, name);
            index.map_or(Access::Point, |index| self.inputs[index].1.access)
        };
        let glsl = formula::builder(&self.source, &translation, access)?;
        Ok((translation, glsl))
    }

    fn operands(&self) -> Result<Vec<(&str, Kind)>> {
        let title = &self.name;
        ensure!(
            self.raw.is_none(),
            InvalidArgument,
            "{title} cannot be a raw compute kernel"
        );
        ensure!(
            self.defines.is_empty(),
            InvalidArgument,
            "{title} is no GLSL, and so can have no macros"
        );
        let mut operands = Vec::new();
        for (name, input) in &self.inputs {
            ensure!(
                matches!(input.access, Access::Point | Access::Broadcast),
                InvalidArgument,
                "{title} reads {name} at one element, so declare it as a point or a broadcast input"
            );
            ensure!(
                (1..=4).contains(&input.channels),
                InvalidArgument,
                "{title}: {name} must have 1 to 4 channels, not {}",
                input.channels
            );
            operands.push((name.as_str(), Kind::Array(input.channels)));
        }
        for (name, of) in &self.uniforms {
            let channels = of.float_width().ok_or_else(|| {
                error!(
                    InvalidArgument,
                    "{title} has only floats and vectors of them, but {name} is declared as {of}"
                )
            })?;
            operands.push((name.as_str(), Kind::Scalar(channels)));
        }
        Ok(operands)
    }
}

fn position<T>(declared: &[(String, T)], name: &str) -> Option<usize> {
    declared.iter().position(|(own, _)| own == name)
}
