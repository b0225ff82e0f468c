//! Runs a kernel on blocks of host arrays as they pass through the GPU.
//!
//! One passage of the arrays is a *trip*. The bus is hundreds of times slower than a step, so a trip
//! takes as many steps as it can: each block comes with a margin wide enough for them all, as `frame`
//! explains. If the steps need several trips, the fields wait in host memory between them.
//!
//! This file plans the trips. `work` is what one of them does with each block.

mod work;

use std::ops::Range;

use super::Call;
use super::call::Binding;
use super::course::Course;
use super::run::resident;
use crate::error::{Result, ensure};
use crate::exec::Few;
use crate::geom::{Shape, X, Y};
use crate::host::{self, HostLayout, HostViewMut};
use crate::stream::{self, Stream, Summary, Sweep};
use work::Streamed;

/// A block that is cut from an axis is at least this many times as long as its margin. The two
/// margins then add at most half to what is uploaded along that axis, and a quarter to the work.
const MARGINS_PER_BLOCK: usize = 4;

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
        for link in &call.kernel.recipe.links {
            ensure!(
                link.definition.is_portable(),
                Unsupported,
                "{} is a raw compute kernel, which cannot be cut into blocks; give it a fallback",
                link.definition.name
            );
        }
        let shape = outputs.first().map_or(Shape::new(0, 0), HostViewMut::shape);
        let channels: Few<_> = outputs.iter().map(HostViewMut::channels).collect();
        call.check(&bindings, shape, &channels)?;
        for output in outputs.iter() {
            stream::ensure_shape(shape, output)?;
        }

        let _gl = context.enter()?;
        let journey = Journey {
            stream: self,
            call,
            bindings: &bindings,
            shape,
        };
        journey.run(outputs)
    }
}

/// All the trips of one call.
struct Journey<'a> {
    stream: &'a Stream,
    call: &'a Call<'a>,
    bindings: &'a [Binding<'a>],
    shape: Shape,
}

impl Journey<'_> {
    fn run(&self, outputs: &mut [HostViewMut<'_>]) -> Result<Vec<Summary>> {
        let steps = self.call.step_count();
        let trips = self.trips_for(steps, outputs)?;
        if trips == 1 {
            return self.trip(self.stream, &[], 0..steps, outputs);
        }

        // The fields go back and forth between two sets of arrays. Outputs of floats serve as one.
        let fields = self.call.kernel.recipe.field_count();
        let hold_floats = outputs[..fields].iter().all(HostViewMut::holds_floats);
        let mut first = self.blank_fields(&outputs[..fields])?;
        let mut second = if hold_floats || trips == 2 {
            Vec::new()
        } else {
            self.blank_fields(&outputs[..fields])?
        };
        let mut spare = self.views_of(&mut first, outputs)?;
        let mut second = self.views_of(&mut second, outputs)?;

        // Only the last trip may rescale what it writes.
        let context = self.stream.context();
        let plain = Stream::new(context);
        let mut done = 0;
        for trips_left in (2..=trips).rev() {
            let other = if hold_floats {
                &mut outputs[..fields]
            } else {
                &mut []
            };
            // The steps are shared out evenly, which keeps the margins narrow.
            let end = done + (steps - done).div_ceil(trips_left);
            let trip = |from: &[HostViewMut<'_>], to: &mut [HostViewMut<'_>]| {
                // The first trip reads the fields that the call has bound.
                let from = if done == 0 { &[] } else { from };
                self.trip(&plain, from, done..end, to).map(drop)
            };
            // The last trip but one must write to the spare set.
            context.as_span(done..end, steps, || {
                match (trips_left % 2 == 0, hold_floats) {
                    (true, true) => trip(other, &mut spare),
                    (true, false) => trip(&second, &mut spare),
                    (false, true) => trip(&spare, other),
                    (false, false) => trip(&spare, &mut second),
                }
            })?;
            done = end;
        }
        let last_trip = || self.trip(self.stream, &spare, done..steps, outputs);
        context.as_span(done..steps, steps, last_trip)
    }

    /// The fewest trips, to within a factor of two, in which the margins leave room for the blocks.
    fn trips_for(&self, steps: u64, outputs: &[HostViewMut<'_>]) -> Result<u64> {
        if steps <= 1 {
            return Ok(1);
        }
        let layouts: Vec<_> = outputs.iter().map(|output| output.layout).collect();
        // After a trip, every field is in the host's memory as floats, whatever it was at first.
        let mut later = layouts.clone();
        for layout in &mut later {
            *layout = HostLayout::tight::<f32>(layout.shape, layout.channels)?;
        }
        let uploaded = self.call.upload_uncut(self.bindings)?;
        let resident: Few<_> = resident(self.bindings, &uploaded).collect();

        let mut per_trip = steps;
        while per_trip > 1 {
            let course = Course::new(self.call, self.shape, 0..per_trip, true, &resident)?;
            let work = Streamed {
                course,
                resident: &resident,
                sent: outputs.len(),
                fields_return: per_trip < steps,
            };
            let feeds = work.feeds(self.bindings);
            let sweep = Sweep {
                shape: self.shape,
                feeds: &feeds,
                work: &work,
            };
            let layouts = if work.fields_return { &later } else { &layouts };
            let margin = work.course.margins.widest();
            let is_ample = |block: [usize; 2], axis: usize| {
                block[axis] == self.shape.xy()[axis]
                    || block[axis] / MARGINS_PER_BLOCK >= margin[axis]
            };
            let block = self.stream.block_size(&sweep, layouts);
            if block.is_some_and(|block| is_ample(block, X) && is_ample(block, Y)) {
                break;
            }
            per_trip = per_trip.div_ceil(2);
        }
        Ok(steps.div_ceil(per_trip))
    }

    /// Takes these of the call's `steps`. `fields` take the place of the first inputs.
    fn trip(
        &self,
        stream: &Stream,
        fields: &[HostViewMut<'_>],
        steps: Range<u64>,
        outputs: &mut [HostViewMut<'_>],
    ) -> Result<Vec<Summary>> {
        let mut bindings = self.bindings.to_vec();
        for (binding, field) in bindings.iter_mut().zip(fields) {
            *binding = Binding::Host(field.as_view());
        }
        let uploaded = self.call.upload_uncut(&bindings)?;
        let resident: Few<_> = resident(&bindings, &uploaded).collect();
        let work = Streamed {
            course: Course::new(self.call, self.shape, steps, true, &resident)?,
            resident: &resident,
            sent: outputs.len(),
            fields_return: false,
        };
        let sweep = Sweep {
            shape: self.shape,
            feeds: &work.feeds(&bindings),
            work: &work,
        };
        stream.sweep(&sweep, outputs)
    }

    /// Floats in host memory for each of these outputs.
    fn blank_fields(&self, outputs: &[HostViewMut<'_>]) -> Result<Vec<Vec<f32>>> {
        let elements = self.shape.len()?;
        let blank =
            |output: &HostViewMut<'_>| host::zeroed(elements.saturating_mul(output.channels()));
        outputs.iter().map(blank).collect()
    }

    fn views_of<'f>(
        &self,
        fields: &'f mut [Vec<f32>],
        like: &[HostViewMut<'_>],
    ) -> Result<Vec<HostViewMut<'f>>> {
        let pairs = fields.iter_mut().zip(like);
        let view = |(floats, like): (&'f mut Vec<f32>, &HostViewMut<'_>)| {
            HostViewMut::interleaved(self.shape, like.channels(), floats)
        };
        pairs.map(view).collect()
    }
}
