//! Runs a call into arrays that are on the GPU.
//!
//! A run checks the outputs against the kernel and its inputs, uploads any input that is in host memory,
//! and hands the work to `raw` or to `portable`. Those deal in *grids*: a grid is an array's textures,
//! without its element type. `stream` is the other way in, for outputs in host memory.

use super::Call;
use super::call::Binding;
use crate::array::{AnyArray, Array2};
use crate::error::{Result, ensure, error};
use crate::exec::Few;
use crate::geom::Shape;
use crate::grid::Grid;
use crate::host::Element;
use crate::limits::MAX_LEGACY_COORDINATE;
use crate::private::Private;

impl Call<'_> {
    /// Runs a kernel of one output, and returns a new array. It has the shape of the point and window
    /// inputs or, if there are none, of the first input.
    ///
    /// # Errors
    /// As [`run_into_all`](Self::run_into_all), and if there is no input to take a shape from.
    pub fn run<T: Element>(&self) -> Result<Array2<T>> {
        let bindings = self.bindings()?;
        let inputs = &self.kernel.definition.inputs;
        let first_window = inputs.iter().position(|input| input.radius().is_some());
        let Some(model) = bindings.get(first_window.unwrap_or(0)) else {
            return Err(error!(
                InvalidArgument,
                "{} has no input to give its output a shape; use run_into",
                self.kernel.name()
            ));
        };
        let shape = model.shape();
        self.check(&bindings, shape, &[T::CHANNELS])?;
        Array2::compute(&self.kernel.context, shape, |grid| {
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
        let context = &self.kernel.context;
        let bindings = self.bindings()?;

        // With no outputs any shape will do, since `check` refuses them for their number.
        let shape = match outputs.first() {
            Some(first) => first.shape(),
            None => Shape::new(0, 0),
        };
        let channels: Few<_> = outputs.iter().map(|output| output.channels()).collect();
        self.check(&bindings, shape, &channels)?;
        for output in outputs.iter() {
            output.untyped(Private).ensure_fits(context, shape)?;
        }

        // The gate is held from here on, so that an adopted context's state is set aside only once.
        let _gl = context.enter()?;
        self.overwrite(&bindings, outputs)?;
        for output in outputs {
            output.untyped_mut(Private).written();
        }
        Ok(())
    }

    /// Gives up the outputs' old values, and computes their new ones.
    fn overwrite(&self, bindings: &[Binding<'_>], outputs: &mut [&mut dyn AnyArray]) -> Result<()> {
        let mut grids = Few::new();
        for output in outputs {
            grids.push(output.untyped_mut(Private).start_overwrite()?);
        }
        self.run_whole(bindings, &grids)
    }

    /// Refuses outputs of this `shape`, with these `channels`, unless they suit the kernel and its inputs.
    pub(super) fn check(
        &self,
        bindings: &[Binding<'_>],
        shape: Shape,
        channels: &[usize],
    ) -> Result<()> {
        let name = self.kernel.name();
        let definition = &self.kernel.definition;
        ensure!(
            channels == definition.body.outputs,
            InvalidArgument,
            "{name} writes outputs with {:?} channels, but was given ones with {channels:?}",
            definition.body.outputs
        );

        for (input, binding) in definition.body.inputs.iter().zip(bindings) {
            let is_read_anywhere = input.radius.is_none();
            ensure!(
                is_read_anywhere || binding.shape() == shape,
                InvalidArgument,
                "{name}: {} is {} but the output is {shape}; only an input that is read anywhere \
                 may differ",
                input.name,
                binding.shape()
            );
        }

        // The old profiles keep integers in floats, which cannot count every element of a long side.
        let profile = self.kernel.context.caps().profile;
        if definition.uses_coordinates && profile.is_legacy() {
            ensure!(
                shape.rows.max(shape.cols) <= MAX_LEGACY_COORDINATE,
                LimitExceeded,
                "{name} uses its position or a size, which on {profile} are exact only up to \
                 {MAX_LEGACY_COORDINATE}, and the output is {}",
                shape.in_words()
            );
        }
        Ok(())
    }

    /// Uploads those of the inputs in host memory that `wanted` picks by their radius. The result has
    /// an entry for every input, which is `None` unless it was uploaded.
    pub(super) fn upload(
        &self,
        bindings: &[Binding<'_>],
        wanted: impl Fn(Option<usize>) -> bool,
    ) -> Result<Few<Option<Grid>>> {
        let mut uploaded = Few::new();
        for (binding, input) in bindings.iter().zip(&self.kernel.definition.inputs) {
            match binding {
                Binding::Host(view) if wanted(input.radius()) => {
                    let grid = Grid::upload(&self.kernel.context, *view)?;
                    uploaded.push(Some(grid));
                }
                _ => uploaded.push(None),
            }
        }
        Ok(uploaded)
    }

    /// Computes all of the outputs, with all of each input on the GPU.
    fn run_whole(&self, bindings: &[Binding<'_>], outputs: &[&Grid]) -> Result<()> {
        let uploaded = self.upload(bindings, |_| true)?;
        // Nothing was left in host memory, so every input has a grid.
        let grids: Few<_> = resident(bindings, &uploaded).flatten().collect();

        // A raw kernel has only one output, and a portable kernel's outputs all have one shape.
        let first_output = outputs[0];
        if let Some(raw) = self.choose_raw(&grids, first_output)? {
            return self.run_raw(raw, bindings, &grids, first_output);
        }

        // Whole arrays lie corner on corner.
        let inputs: Few<_> = grids.iter().map(|&grid| (grid, [0, 0])).collect();
        self.run_block(bindings, &inputs, outputs, [0, 0], first_output.shape())
    }
}

/// Each input's grid, or `None` if it is in host memory and not among those `uploaded`.
pub(super) fn resident<'g>(
    bindings: &'g [Binding<'_>],
    uploaded: &'g [Option<Grid>],
) -> impl Iterator<Item = Option<&'g Grid>> {
    let pairs = bindings.iter().zip(uploaded);
    pairs.map(|(binding, uploaded)| match binding {
        Binding::Resident(grid) => Some(*grid),
        Binding::Mipmaps(mipmaps) => Some(&mipmaps.grid),
        Binding::Host(_) => uploaded.as_ref(),
    })
}
