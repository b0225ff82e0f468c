//! Runs a kernel on arrays that are on the GPU.

use super::Call;
use super::call::Binding;
use crate::array::{AnyArray, Array2};
use crate::error::{Result, ensure, error};
use crate::exec::{self, Few, Pass};
use crate::geom::{Shape, X, Y};
use crate::gl::{Gl, LinearFilter};
use crate::grid::Grid;
use crate::host::Element;
use crate::limits::MAX_LEGACY_COORDINATE;
use crate::plan::Reach;
use crate::private::Private;

/// An input's grid, and the element of it that lies under the corner of the output's.
type Placed<'a> = (&'a Grid, [i64; 2]);

impl Call<'_> {
    /// Runs a kernel of one output, and returns a new array the shape of the first input.
    ///
    /// # Errors
    /// As [`run_into_all`](Self::run_into_all), and if there is no input to take a shape from.
    pub fn run<T: Element>(&self) -> Result<Array2<T>> {
        let (bindings, name) = (self.bindings()?, self.kernel.name());
        let first = bindings.first().ok_or_else(|| {
            error!(
                InvalidArgument,
                "{name} has no input to give its output a shape; use run_into"
            )
        })?;
        self.check(&bindings, first.shape(), &[T::CHANNELS])?;
        Array2::compute(&self.kernel.context, first.shape(), |grid| {
            self.run_whole(&bindings, &[grid])
        })
    }

    /// Runs a kernel of one output, once for each element of `output`.
    ///
    /// # Errors
    /// As [`run_into_all`](Self::run_into_all).
    pub fn run_into(&self, output: &mut dyn AnyArray) -> Result<()> {
        self.run_into_all(&mut [output])
    }

    /// Runs the kernel into arrays of one shape, in the order of its `out` parameters. They are
    /// borrowed mutably, so none can be an input too.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`](crate::ErrorKind::InvalidArgument) for a name that is unknown,
    /// unbound or unset, a wrong type or shape, or an array from another context;
    /// [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded) for an
    /// [`Anywhere`](super::Access::Anywhere) input larger than a texture, or past
    /// [`MAX_LEGACY_COORDINATE`]; [`ErrorKind::KernelFault`](crate::ErrorKind::KernelFault) for what the
    /// [checking mode](super::KernelBuilder::checking) finds; and those of every [op](crate::ops).
    pub fn run_into_all(&self, outputs: &mut [&mut dyn AnyArray]) -> Result<()> {
        let (bindings, context) = (self.bindings()?, &self.kernel.context);
        let shape = outputs
            .first()
            .map_or(Shape::new(0, 0), |output| output.shape());
        self.check(
            &bindings,
            shape,
            &outputs
                .iter()
                .map(|output| output.channels())
                .collect::<Few<_>>(),
        )?;
        outputs
            .iter()
            .try_for_each(|output| output.untyped(Private).ensure_fits(context, shape))?;

        let _gl = context.enter()?;
        let grids = outputs
            .iter_mut()
            .map(|output| output.untyped_mut(Private).start_overwrite());
        self.run_whole(&bindings, &grids.collect::<Result<Few<_>>>()?)?;
        outputs
            .iter_mut()
            .for_each(|output| output.untyped_mut(Private).written());
        Ok(())
    }

    pub(super) fn check(
        &self,
        bindings: &[Binding<'_>],
        shape: Shape,
        channels: &[usize],
    ) -> Result<()> {
        let (name, definition, caps) = (
            self.kernel.name(),
            &self.kernel.definition,
            self.kernel.context.caps(),
        );
        ensure!(
            channels == definition.body.outputs,
            InvalidArgument,
            "{name} writes outputs with {:?} channels, but was given ones with {channels:?}",
            definition.body.outputs
        );
        for (input, binding) in definition.body.inputs.iter().zip(bindings) {
            ensure!(
                input.radius.is_none() || binding.shape() == shape,
                InvalidArgument,
                "{name}: {} is {} but the output is {shape}; only an input that is read anywhere may differ",
                input.name,
                binding.shape()
            );
        }
        ensure!(
            !(definition.uses_coordinates && caps.profile.is_legacy())
                || shape.rows.max(shape.cols) <= MAX_LEGACY_COORDINATE,
            LimitExceeded,
            "{name} uses its position or a size, which on {} are exact only up to {MAX_LEGACY_COORDINATE}, and the output is {}",
            caps.profile,
            shape.in_words()
        );
        Ok(())
    }

    /// Uploads the inputs in host memory that `wanted` picks, given their radius.
    pub(super) fn upload(
        &self,
        bindings: &[Binding<'_>],
        wanted: impl Fn(Option<usize>) -> bool,
    ) -> Result<Few<Option<Grid>>> {
        let upload = |(binding, input): (&Binding<'_>, &super::Input)| match binding {
            Binding::Host(view) if wanted(input.radius()) => {
                Grid::upload(&self.kernel.context, *view).map(Some)
            }
            _ => Ok(None),
        };
        bindings
            .iter()
            .zip(&self.kernel.definition.inputs)
            .map(upload)
            .collect()
    }

    fn run_whole(&self, bindings: &[Binding<'_>], outputs: &[&Grid]) -> Result<()> {
        let uploaded = self.upload(bindings, |_| true)?;
        let grids: Few<_> = resident(bindings, &uploaded).flatten().collect();
        if let Some(raw) = self.choose_raw(&grids, outputs[0])? {
            let gl = self.kernel.context.enter()?;
            let _filters = self.hardware_filters(&gl, grids.iter().copied());
            return self.run_raw(raw, bindings, &grids, outputs[0]);
        }
        let inputs: Few<_> = grids.iter().map(|&grid| (grid, [0, 0])).collect();
        self.run_block(bindings, &inputs, outputs, [0, 0], outputs[0].shape())
    }

    /// Turns on the filter of each input that is left to the hardware, for as long as the result lives.
    fn hardware_filters<'g>(
        &self,
        gl: &'g Gl<'g>,
        inputs: impl Iterator<Item = &'g Grid>,
    ) -> Vec<LinearFilter<'g>> {
        (inputs.zip(&self.kernel.definition.body.inputs))
            .filter(|(grid, input)| {
                input
                    .sampling
                    .as_ref()
                    .is_some_and(|sampling| sampling.uses_hardware(grid.layout()))
            })
            .map(|(grid, _)| LinearFilter::new(gl, grid.tile([0, 0])))
            .collect()
    }

    /// Sets the uniforms that are the same for every piece of an output of `whole`.
    pub(super) fn set_uniforms(
        &self,
        uniforms: &exec::Uniforms<'_>,
        bindings: &[Binding<'_>],
        whole: Shape,
    ) {
        let definition = &self.kernel.definition;
        let context_step = self.kernel.context.step_index().get();
        let step_index = self.step_index.unwrap_or(context_step);
        uniforms.ints("step_index", [(step_index % (1 << 31)) as i64]);
        if definition.uses_coordinates || definition.is_raw || !definition.level_names.is_empty() {
            uniforms.ints("out_size", whole.xy().map(|side| side as i64));
            for (name, binding) in definition.size_names.iter().zip(bindings) {
                uniforms.ints(name, binding.shape().xy().map(|side| side as i64));
            }
        }
        for (index, name) in &definition.level_names {
            let levels = match bindings[*index] {
                Binding::Mipmaps(mipmaps) => mipmaps.uniform(),
                Binding::Resident(_) | Binding::Host(_) => [0, 0],
            };
            uniforms.ints(name, levels);
        }
        self.values()
            .for_each(|(name, value)| uniforms.set(name, value.numbers()));
    }

    /// Computes the part of an output of `whole` that has its corner at `corner`.
    pub(super) fn run_block(
        &self,
        bindings: &[Binding<'_>],
        inputs: &[Placed<'_>],
        outputs: &[&Grid],
        corner: [usize; 2],
        whole: Shape,
    ) -> Result<()> {
        let (kernel, definition) = (self.kernel, &self.kernel.definition);
        let inputs = (0..inputs.len())
            .map(|index| self.footprint(index, inputs[index]))
            .collect::<Result<Few<_>>>()?;
        let gl = (!definition.level_names.is_empty())
            .then(|| kernel.context.enter())
            .transpose()?;
        let _filters = gl
            .as_ref()
            .map(|gl| self.hardware_filters(gl, inputs.iter().map(|input| input.grid)));
        let set_uniforms = |step: &exec::Step, uniforms: &exec::Uniforms<'_>| {
            uniforms.ints(
                "qp_base",
                [X, Y].map(|axis| (corner[axis] + step.piece[axis].start) as i64),
            );
            self.set_uniforms(uniforms, bindings, whole);
        };
        let pass = |body, first_output| Pass {
            uniforms: &set_uniforms,
            cost: definition.cost,
            first_output,
            ..Pass::new(kernel.shader(body), &inputs)
        };
        let count = kernel.passes().count() + usize::from(definition.inspector.is_some());
        if let Some(inspector) = &definition.inspector {
            let faults = Grid::floats(&kernel.context, outputs[0].shape(), 4)?;
            kernel
                .context
                .as_part(0, count, || pass(inspector, 0).run(&faults))?;
            super::fault::ensure_none(inspector, &faults, corner)?;
        }
        let indices = usize::from(definition.inspector.is_some())..;
        kernel
            .passes()
            .zip(indices)
            .try_for_each(|(written, index)| {
                let pass = pass(&definition.body, written.start);
                kernel
                    .context
                    .as_part(index, count, || pass.run_many(&outputs[written]))
            })
    }

    fn footprint<'g>(&self, index: usize, (grid, offset): Placed<'g>) -> Result<exec::Input<'g>> {
        let (input, tiling) = (&self.kernel.definition.inputs[index], grid.tiling);
        let footprint = match input.radius() {
            Some(radius) => {
                Reach::moved(offset).map(|reach| reach.around(-(radius as i64), radius as i64))
            }
            None => {
                ensure!(
                    !tiling.is_tiled(X) && !tiling.is_tiled(Y),
                    LimitExceeded,
                    "{}: {} may be read anywhere, so it must fit in one texture, which here holds {}; it is {}. A window has no such limit",
                    self.kernel.name(),
                    self.kernel.definition.body.inputs[index].name,
                    Shape::from_xy(tiling.tile).in_words(),
                    grid.shape().in_words()
                );
                tiling.size.map(Reach::all)
            }
        };
        Ok(exec::Input {
            grid,
            footprint,
            border: Some(input.border),
        })
    }
}

/// Each input's grid, if all of it is on the GPU.
pub(super) fn resident<'g>(
    bindings: &'g [Binding<'_>],
    uploaded: &'g [Option<Grid>],
) -> impl Iterator<Item = Option<&'g Grid>> {
    bindings
        .iter()
        .zip(uploaded)
        .map(|(binding, uploaded)| match binding {
            Binding::Resident(grid) => Some(*grid),
            Binding::Mipmaps(mipmaps) => Some(&mipmaps.grid),
            Binding::Host(_) => uploaded.as_ref(),
        })
}
