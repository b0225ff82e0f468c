//! Runs a call into arrays that are on the GPU.
//!
//! A run checks the outputs against the kernel and its inputs, uploads any input that is in host memory,
//! and hands the work to `course`. That deals in *grids*: a grid is an array's textures,
//! without its element type. `stream` is the other way in, for outputs in host memory.

use super::Call;
use super::call::Binding;
use super::course::{Course, Held};
use crate::array::{AnyArray, Array2, DynArray};
use crate::error::Result;
use crate::exec::Few;
use crate::geom::{Rect, Shape};
use crate::grid::Grid;
use crate::host::Element;
use crate::private::Private;

impl Call<'_> {
    /// Runs a kernel of one output, and returns a new array. It has the shape of the point and window
    /// inputs. With none, it has the least shape that the broadcast inputs fill, or else that of the
    /// first input.
    ///
    /// # Errors
    /// As [`run_into_all`](Self::run_into_all), and if there is no input to take a shape from.
    pub fn run<T: Element>(&self) -> Result<Array2<T>> {
        let bindings = self.bindings()?;
        let shape = self.output_shape(&bindings)?;
        self.check(&bindings, shape, &[T::CHANNELS])?;
        Array2::compute(&self.kernel.context, shape, |grid| {
            self.run_whole(&bindings, &[grid])
        })
    }

    /// Returns a new array for each of the kernel's outputs, whatever their number and channels. Their
    /// shape is the one that [`run`](Self::run) would choose.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    ///
    /// # Example
    /// ```
    /// use quadpass::{Access, Context, Kernel};
    ///
    /// let gpu = Context::new()?;
    /// let source = "void kernel(ivec2 p, out float twice, out vec2 pair) {
    ///     twice = 2.0 * u(0, 0);
    ///     pair = vec2(u(0, 0), 1.0);
    /// }";
    /// let both = Kernel::builder("both", source).input("u", Access::Point).build(&gpu)?;
    /// let outputs = both.bind("u", &gpu.upload((1, 1), &[3.0_f32])?).run_all()?;
    /// assert_eq!(outputs[0].to_vec()?, [6.0]);
    /// assert_eq!(outputs[1].to_vec()?, [3.0, 1.0]);
    /// # Ok::<(), quadpass::Error>(())
    /// ```
    pub fn run_all(&self) -> Result<Vec<DynArray>> {
        let context = &self.kernel.context;
        let bindings = self.bindings()?;
        let shape = self.output_shape(&bindings)?;
        let channels = self.kernel.output_channels();
        self.check(&bindings, shape, channels)?;

        let gl = context.enter()?;
        let mut grids = Few::new();
        for &channels in channels {
            grids.push(Grid::floats(context, shape, channels)?);
        }
        gl.undisturbed(|| self.run_whole(&bindings, &grids.iter().collect::<Few<_>>()))?;
        Ok(grids.into_iter().map(DynArray::new).collect())
    }

    /// As [`run`](Self::run), for a caller who has the shape, and the channels as a value.
    pub(super) fn run_new(&self, shape: Shape, channels: usize) -> Result<DynArray> {
        let bindings = self.bindings()?;
        self.check(&bindings, shape, &[channels])?;
        DynArray::compute(&self.kernel.context, shape, channels, |grid| {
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
    /// [`Anywhere`](super::Access::Anywhere) input larger than the free texture units hold, or for a
    /// side past [`MAX_LEGACY_COORDINATE`](crate::limits::MAX_LEGACY_COORDINATE) or
    /// [`MAX_SAMPLED_SIDE`](crate::limits::MAX_SAMPLED_SIDE);
    /// [`ErrorKind::KernelFault`](crate::ErrorKind::KernelFault) for what the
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
        let gl = context.enter()?;
        gl.undisturbed(|| self.overwrite(&bindings, outputs))?;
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

    /// Uploads those of the inputs in host memory that `wanted` picks by their number. Each grid of the
    /// result comes with that number.
    fn upload(
        &self,
        bindings: &[Binding<'_>],
        wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<(usize, Grid)>> {
        let mut uploaded = Vec::new();
        for (index, binding) in bindings.iter().enumerate() {
            if let Binding::Host(view) = binding
                && wanted(index)
            {
                uploaded.push((index, Grid::upload(&self.kernel.context, *view)?));
            }
        }
        Ok(uploaded)
    }

    /// Uploads the inputs that may be read anywhere, which a stream cannot cut.
    pub(super) fn upload_uncut(&self, bindings: &[Binding<'_>]) -> Result<Vec<(usize, Grid)>> {
        let recipe = &self.kernel.recipe;
        let is_uncut = |index| recipe.uses_of(index).any(|how| how.radius().is_none());
        self.upload(bindings, is_uncut)
    }

    /// Computes all of the outputs, with all of each input on the GPU.
    fn run_whole(&self, bindings: &[Binding<'_>], outputs: &[&Grid]) -> Result<()> {
        let uploaded = self.upload(bindings, |_| true)?;
        let resident: Few<_> = resident(bindings, &uploaded).collect();
        // Nothing was left in host memory, so every input is among these.
        let inputs: Few<_> = resident.iter().flatten().copied().collect();

        let whole = outputs[0].shape();
        let course = Course::new(self, whole, 0..self.step_count(), false, &resident)?;
        course.run(&inputs, Rect::whole(whole.xy()), outputs)
    }
}

/// Each input, or `None` if it is in host memory and not among those `uploaded`.
pub(super) fn resident<'g>(
    bindings: &'g [Binding<'_>],
    uploaded: &'g [(usize, Grid)],
) -> impl Iterator<Item = Option<Held<'g>>> {
    let numbered = bindings.iter().enumerate();
    numbered.map(|(index, binding)| match binding {
        Binding::Resident(grid) => Some(Held::whole(grid)),
        Binding::Mipmaps(mipmaps) => Some(Held {
            shape: mipmaps.shape(),
            levels: mipmaps.uniform(),
            ..Held::whole(&mipmaps.grid)
        }),
        Binding::Host(_) => {
            let (_, grid) = uploaded.iter().find(|(number, _)| *number == index)?;
            Some(Held::whole(grid))
        }
    })
}
