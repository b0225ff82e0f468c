//! Runs a kernel on blocks of host arrays as they pass through the GPU.

use super::Call;
use super::call::Binding;
use super::portable::Run;
use super::run::resident;
use crate::border::Border;
use crate::error::{Result, ensure};
use crate::exec::Few;
use crate::geom::{Rect, Shape, X, Y};
use crate::grid::{Grid, Outline};
use crate::host::HostViewMut;
use crate::stream::{self, Fed, Feed, Stream, Summary, Sweep, Work};

impl Stream {
    /// Runs a kernel of one output into host memory. Its point, window and broadcast inputs that were
    /// bound with [`Call::bind_host`] pass through the GPU block by block.
    ///
    /// # Errors
    /// As [`run_all`](Self::run_all).
    pub fn run(&self, call: &Call<'_>, output: HostViewMut<'_>) -> Result<Summary> {
        let mut summaries = self.run_all(call, &mut [output])?;
        Ok(summaries.remove(0))
    }

    /// As [`run`](Self::run), for a kernel of several outputs.
    ///
    /// # Errors
    /// As [`Call::run_into_all`] and [`Stream`].
    pub fn run_all(
        &self,
        call: &Call<'_>,
        outputs: &mut [HostViewMut<'_>],
    ) -> Result<Vec<Summary>> {
        let bindings = call.bindings()?;
        let context = &call.kernel.context;
        self.context().ensure_same(context, "the kernel")?;
        ensure!(
            call.kernel.definition.is_portable(),
            Unsupported,
            "{} is a raw compute kernel, which cannot be cut into blocks; give it a fallback",
            call.kernel.name()
        );
        let shape = outputs.first().map_or(Shape::new(0, 0), HostViewMut::shape);
        let channels: Few<_> = outputs.iter().map(HostViewMut::channels).collect();
        call.check(&bindings, shape, &channels)?;
        for output in outputs.iter() {
            stream::ensure_shape(shape, output)?;
        }

        let _gl = context.enter()?;
        // An input that may be read anywhere cannot be cut, so it is uploaded whole.
        let uploaded = call.upload(&bindings, |radius| radius.is_none())?;
        let mosaics = call.mosaics(resident(&bindings, &uploaded))?;
        let mut feeds = Vec::new();
        for (binding, input) in bindings.iter().zip(&call.kernel.definition.inputs) {
            let footprint = input.footprint(binding.shape(), shape, [0, 0]);
            if let (Binding::Host(host), Some(footprint)) = (*binding, footprint) {
                feeds.push(Feed {
                    host,
                    footprint,
                    edges: input.border.map(Border::edge),
                });
            }
        }
        let work = Streamed {
            call,
            run: Run {
                bindings: &bindings,
                mosaics: mosaics.as_ref(),
                whole: shape,
            },
            uploaded: &uploaded,
        };
        let sweep = Sweep {
            shape,
            feeds: &feeds,
            work: &work,
        };
        self.sweep(&sweep, outputs)
    }
}

/// A call, as the work of a sweep.
struct Streamed<'a> {
    call: &'a Call<'a>,
    run: Run<'a>,
    /// For each input, its grid if it was uploaded whole.
    uploaded: &'a [Option<Grid>],
}

impl Work for Streamed<'_> {
    fn outlines(&self, block: [usize; 2], _: &[Outline<'_>]) -> (Vec<Outline<'_>>, u64) {
        let kernel = self.call.kernel;
        let floats = |&channels: &usize| Outline::floats(&kernel.context, block, channels);
        let results = kernel.output_channels().iter().map(floats).collect();
        // The checking mode records four numbers for each element.
        let faults = match kernel.definition.inspector {
            Some(_) => floats(&4).bytes(),
            None => 0,
        };
        (results, faults)
    }

    fn run(&self, block: Rect, views: &[Fed]) -> Result<Vec<(Grid, Rect)>> {
        // Each input is whole on the GPU, or else the next of the views. Beside its grid stands the
        // element of it that lies under the block's corner.
        let corner = block.corner().map(|at| at as i64);
        let mut views = views.iter();
        let mut inputs = Few::new();
        for whole in resident(self.run.bindings, self.uploaded) {
            if let Some(grid) = whole {
                inputs.push((grid, corner));
            } else if let Some(view) = views.next() {
                let under = [X, Y].map(|axis| corner[axis] - view.corner[axis]);
                inputs.push((&view.grid, under));
            }
        }

        let kernel = self.call.kernel;
        let size = Shape::from_xy(block.size());
        let mut results = Vec::new();
        for &channels in kernel.output_channels() {
            let grid = Grid::floats(&kernel.context, size, channels)?;
            results.push((grid, Rect::whole(block.size())));
        }
        let outputs: Few<_> = results.iter().map(|(grid, _)| grid).collect();
        self.call
            .run_block(&self.run, &inputs, &outputs, block.corner())?;
        drop(outputs);
        Ok(results)
    }
}
