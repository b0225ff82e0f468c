//! Runs a pass: plans it, gathers its inputs, and launches each step.
//!
//! A texture cannot be read and written by one command, and old drivers cannot blend floats. So
//! the slices of a sum ping-pong between two scratch textures, and the last one writes the output.

mod copy;
mod foreign;
mod gather;
mod launch;
mod pass;

pub(crate) use copy::{COPY, MOVE};
pub(crate) use launch::{Bound, Few, Finish, Launch, Target, Uniforms};
pub(crate) use pass::{Input, Parts, Pass, Shader, Step};

use crate::context::{Context, Pooled};
use crate::error::Result;
use crate::geom::{Rect, X, Y};
use crate::gl::{Gl, Output, Texture, TextureKey};
use crate::grid::{Grid, texture_key};
use crate::layout::{Encoding, Layout};
use crate::plan::{Job, Plan, Source};
use crate::shader::{InputSpec, Stage};
use gather::Prepared;

/// The inputs of this many steps are gathered at once, so that one barrier serves them all.
const BATCH: usize = 32;

/// From this many elements on, a software renderer gains more from an interior without border code
/// than it loses by compiling a second program. It runs both sides of every branch, and a border
/// that reflects or wraps fetches each lane of a quad by itself.
const SPLIT_BORDERS_FROM: u64 = 1 << 20;

impl Pass<'_> {
    pub fn run(&self, output: &Grid) -> Result<()> {
        self.run_many(&[output])
    }

    /// The outputs share a shape, an encoding and their lanes, and none of them is an input.
    pub fn run_many(&self, outputs: &[&Grid]) -> Result<()> {
        let (context, tiling) = (&outputs[0].context, outputs[0].tiling);
        let inputs = || {
            self.inputs
                .iter()
                .chain(self.base.as_ref().map(|(base, _)| base))
        };
        inputs().try_for_each(|input| context.ensure_same(&input.grid.context, "an input"))?;
        let sources: Few<_> = inputs().map(Input::source).collect();
        let region = self.region.unwrap_or(outputs[0].rect());
        let copies = self
            .parts
            .as_ref()
            .map_or(self.shader.is_layered().into(), |parts| parts.count);
        // With several texels to a quad, each of them computes the quad, and decodes as many.
        let repeats = tiling.layout.encoding.texels_per_quad().pow(2);
        let job = Job {
            output: tiling,
            region,
            sources: &sources,
            sum: self.sum,
            max_slice: self.max_slice,
            cost: self.cost * (tiling.layout.lanes * repeats) as u64,
            max_work: context
                .caps()
                .work_per_pass(self.shader.stage != Stage::Fragment),
            max_scratch: context.scratch_bytes(),
            scratch_per_element: copies * 4 * tiling.layout.lanes,
            split_borders: context.caps().quirks.runs_both_branches
                && region.area() >= SPLIT_BORDERS_FROM
                && sources.iter().any(|source| {
                    source.edges[X].period(1).is_some() && source.tiling.layout.lanes < 4
                }),
        };
        let gl = context.enter()?;
        let run = Run {
            pass: self,
            context,
            gl: &gl,
            job: &job,
            outputs,
            writer: gl.new_writer(),
        };
        run.all(&Plan::new(&job)?)?;
        gl.check("running a pass")
    }
}

/// A pass under way.
struct Run<'a> {
    pass: &'a Pass<'a>,
    context: &'a Context,
    gl: &'a Gl<'a>,
    job: &'a Job<'a>,
    outputs: &'a [&'a Grid],
    writer: u64,
}

/// A step with its inputs ready. Those of a piece's first step end with the pass's base.
struct Ready<'a> {
    step: Step,
    last: bool,
    inputs: Vec<Prepared<'a>>,
}

impl<'a> Run<'a> {
    fn all(&self, plan: &Plan) -> Result<()> {
        let terms = Rect::whole(self.pass.sum).area() as f64;
        let (total, mut done, mut unsent) = (self.job.region.area() as f64 * terms, 0.0, 0.0);
        let mut steps = plan
            .pieces
            .iter()
            .flat_map(|&piece| (0..plan.slices.len()).map(move |index| (piece, index)));
        let mut left = plan.pieces.len() * plan.slices.len();
        let (mut batch, mut partial_sum) = (Vec::new(), None);
        while left > 0 {
            let mut staged = 0;
            for (piece, index) in steps.by_ref().take(BATCH) {
                let ready = self.prepare(plan, piece, index)?;
                staged += ready.inputs.iter().map(Prepared::staged_bytes).sum::<u64>();
                batch.push(ready);
                if staged > self.job.max_scratch / 2 {
                    break;
                }
            }
            for ready in batch.drain(..) {
                partial_sum = self.step(&ready, partial_sum)?;
                let work = ready.step.piece.area() as f64 * ready.step.slice.area() as f64;
                (left, done, unsent) =
                    (left - 1, done + work, unsent + work * self.job.cost as f64);
                // A watchdog times a batch of commands, so bounded steps must be sent apart.
                if unsent > self.job.max_work as f64 / 2.0 {
                    unsent = 0.0;
                    self.gl.flush();
                    if self.context.is_watched() {
                        self.gl.finish()?;
                    }
                }
                self.context
                    .report(self.gl, if left == 0 { 1.0 } else { done / total })?;
            }
        }
        Ok(())
    }

    fn prepare(&self, plan: &Plan, piece: Rect, index: usize) -> Result<Ready<'a>> {
        let slice = plan.slices[index];
        let base = self
            .pass
            .base
            .as_ref()
            .filter(|_| index == 0)
            .map(|(base, _)| base);
        let prepare = |(input, source): (&Input<'a>, &Source)| {
            Prepared::new(
                self.gl,
                input,
                source.reading(piece, slice),
                self.job.split_borders,
            )
        };
        let inputs = self
            .pass
            .inputs
            .iter()
            .chain(base)
            .zip(self.job.sources)
            .map(prepare)
            .collect::<Result<_>>()?;
        Ok(Ready {
            step: Step { piece, slice },
            last: index + 1 == plan.slices.len(),
            inputs,
        })
    }

    /// Adds one slice to `partial_sum`, and returns the new one unless that was the last slice.
    fn step(
        &self,
        ready: &Ready<'_>,
        partial_sum: Option<Pooled<Texture>>,
    ) -> Result<Option<Pooled<Texture>>> {
        let (Step { piece, .. }, layout) = (ready.step, self.job.output.layout);
        let floats = Layout {
            encoding: self.context.floats(),
            ..layout
        };
        let bound: Few<_> = ready.inputs.iter().map(Prepared::bound).collect();
        let (inputs, base) = bound.split_at(self.pass.inputs.len());
        let earlier = match &partial_sum {
            Some(sum) => Some((Bound::whole(sum, floats, piece.size()), 1.0)),
            None => base
                .first()
                .copied()
                .zip(self.pass.base.map(|(_, factor)| factor)),
        };
        let finish = Finish {
            scale: self.pass.scale,
            earlier,
        };

        if ready.last {
            let textures: Few<_> = self
                .outputs
                .iter()
                .map(|grid| grid.locate(piece.corner()).0)
                .collect();
            let rect = Rect::at(self.outputs[0].locate(piece.corner()).1, piece.size());
            let output = Output {
                textures: &textures,
                writer: self.writer,
            };
            self.compute(
                &ready.step,
                inputs,
                finish,
                Target {
                    output,
                    layout,
                    rect,
                },
            )
            .map(|()| None)
        } else {
            let key = texture_key(floats, piece.size());
            self.to_scratch(key, floats, piece, |target| {
                self.compute(&ready.step, inputs, finish, target)
            })
            .map(Some)
        }
    }

    /// Has `write` put a piece into a new scratch texture.
    fn to_scratch(
        &self,
        key: TextureKey,
        layout: Layout,
        piece: Rect,
        write: impl FnOnce(Target<'_>) -> Result<()>,
    ) -> Result<Pooled<Texture>> {
        let texture = self.context.pool().texture(self.gl, key)?;
        let output = Output {
            textures: &[&texture],
            writer: self.gl.new_writer(),
        };
        write(Target {
            output,
            layout,
            rect: Rect::whole(piece.size()),
        })?;
        Ok(texture)
    }

    /// Launches the shader and, if it leaves its result in layers or parts, the one that joins them.
    fn compute(
        &self,
        step: &Step,
        inputs: &[Bound<'_>],
        finish: Finish<'_>,
        target: Target<'_>,
    ) -> Result<()> {
        let Self {
            pass, context, gl, ..
        } = *self;
        let launch = |outputs, parts, finish: Finish<'_>, target: Target<'_>| {
            let launch = Launch {
                outputs,
                parts,
                ..Launch::new(&pass.shader, inputs, finish, target)
            };
            launch.run(context, gl, |uniforms| (pass.uniforms)(step, uniforms))
        };
        let (size, floats) = (
            step.piece.size(),
            Layout {
                encoding: Encoding::F32,
                ..target.layout
            },
        );

        if let Some(Parts { count, adder }) = &pass.parts {
            let stacked = [size[X], size[Y] * count];
            let write = |scratch: Target<'_>| launch(0..1, *count, Finish::NONE, scratch);
            let parts = self.to_scratch(texture_key(floats, stacked), floats, step.piece, write)?;
            let inputs = [Bound::whole(&parts, floats, stacked)];
            Launch::new(adder, &inputs, finish, target).run(context, gl, |uniforms| {
                uniforms.ints("count", [*count as i64])
            })
        } else if pass.shader.is_layered() {
            let (block, plain) = (pass.shader.covers, texture_key(floats, size));
            let texels = [X, Y].map(|axis| plain.texels[axis].div_ceil(block[axis]));
            let key = TextureKey {
                texels,
                layers: block[X] * block[Y],
                ..plain
            };
            let write = |scratch: Target<'_>| launch(0..key.layers, 1, Finish::NONE, scratch);
            let layers = self.to_scratch(key, floats, step.piece, write)?;
            let spec = InputSpec {
                layers: block,
                ..InputSpec::plain(floats)
            };
            let inputs = [Bound {
                spec,
                ..Bound::whole(&layers, floats, size)
            }];
            Launch::new(&Shader::portable(context, &COPY), &inputs, finish, target).run(
                context,
                gl,
                |_| {},
            )
        } else {
            launch(
                pass.first_output..pass.first_output + self.outputs.len(),
                1,
                finish,
                target,
            )
        }
    }
}
