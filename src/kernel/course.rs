//! Takes a call through its steps, and each step through its links.
//!
//! The work is done in *rounds*. A round runs some links once each, and so takes one step; or it
//! runs one fused body that takes several. Rounds write to the outputs and to a spare set of grids by
//! turns, beginning so that the last one writes to the outputs. The inputs are never written.

use std::ops::Range;
use std::slice;

use super::Call;
use super::call::NO_MIPMAPS;
use super::frame::{Frame, Margins};
use super::fuse::Way;
use super::mosaic::Mosaics;
use super::recipe::{Link, Recipe, Setting};
use super::task::{Placed, Task};
use super::value::Value;
use crate::context::Context;
use crate::error::Result;
use crate::exec::Few;
use crate::geom::{Rect, Shape, X, Y};
use crate::grid::{Grid, Outline};

/// With a progress callback, we wait for the GPU after this many rounds, so that it hears of work
/// done and not of work queued. A wait costs about as much as four small rounds.
const ROUNDS_PER_WAIT: u64 = 32;

/// A value on the GPU.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    pub grid: &'a Grid,
    /// Which of the whole's elements the grid has.
    pub frame: Frame,
    /// The shape of the whole.
    pub shape: Shape,
    /// What the sampling code is told of its mipmaps.
    pub levels: [i64; 2],
}

impl<'a> Held<'a> {
    pub fn whole(grid: &'a Grid) -> Self {
        Self::part(grid, Frame::whole(grid.shape()), grid.shape())
    }

    pub fn part(grid: &'a Grid, frame: Frame, shape: Shape) -> Self {
        Self {
            grid,
            frame,
            shape,
            levels: NO_MIPMAPS,
        }
    }
}

/// What all the blocks of a run have in common.
pub(super) struct Course<'a> {
    call: &'a Call<'a>,
    pub margins: Margins<'a>,
    first_step: u64,
    /// A stream runs no raw body.
    is_streamed: bool,
    /// For each of the recipe's links, its mosaics if they are the same in every step.
    mosaics: Few<Option<Mosaics>>,
    /// Whether any value that is read anywhere takes several textures.
    has_mosaics: bool,
}

/// The part of the results that is being computed, and the frame of every grid that is made for it.
#[derive(Clone, Copy)]
struct Scene {
    block: Rect,
    frame: Frame,
}

/// One round.
struct Round<'a> {
    way: &'a Way<'a>,
    scene: Scene,
    /// The steps before it, and its own.
    done: u64,
    steps: u64,
    inputs: &'a [Held<'a>],
    results: &'a [&'a Grid],
}

impl<'a> Course<'a> {
    /// For these of the call's `steps`, counted from 0. `resident` gives each input that is whole on
    /// the GPU.
    pub fn new(
        call: &'a Call<'a>,
        whole: Shape,
        steps: Range<u64>,
        is_streamed: bool,
        resident: &[Option<Held<'_>>],
    ) -> Result<Self> {
        let recipe = &*call.kernel.recipe;
        let mut course = Self {
            call,
            margins: Margins {
                recipe,
                whole,
                steps: steps.end - steps.start,
            },
            first_step: call.first_step().wrapping_add(steps.start),
            is_streamed,
            mosaics: Few::new(),
            has_mosaics: false,
        };
        for link in &recipe.links {
            let mosaics = course.lasting_mosaics(link, resident)?;
            course.mosaics.push(mosaics);
        }
        Ok(course)
    }

    /// Folds a link's large inputs now, unless the run makes one of them anew.
    fn lasting_mosaics(
        &mut self,
        link: &Link,
        resident: &[Option<Held<'_>>],
    ) -> Result<Option<Mosaics>> {
        let mut is_lasting = true;
        for (value, how) in link.uses().filter(|(_, how)| how.radius().is_none()) {
            if self.margins.is_made(value) {
                is_lasting = false;
                let made = Outline::floats(self.context(), self.whole().xy(), how.channels);
                self.has_mosaics |= made.tiling().tile_count() > 1;
            }
            if let Some(Some(held)) = resident.get(value) {
                self.has_mosaics |= held.grid.tiling.tile_count() > 1;
            }
        }
        if !self.has_mosaics || !is_lasting || !link.definition.is_portable() {
            return Ok(None);
        }
        let grid_of = |&value: &usize| Some(resident.get(value)?.as_ref()?.grid);
        Mosaics::new(
            self.context(),
            &link.definition,
            link.reads.iter().map(grid_of),
        )
    }

    pub fn context(&self) -> &'a Context {
        &self.call.kernel.context
    }

    fn recipe(&self) -> &'a Recipe {
        self.margins.recipe
    }

    fn whole(&self) -> Shape {
        self.margins.whole
    }

    /// The frame that the outputs of [`run`](Self::run) must have for this block.
    pub fn frame(&self, block: Rect) -> Frame {
        if self.is_streamed {
            self.margins.frame(block, self.margins.widest())
        } else {
            Frame::whole(self.whole())
        }
    }

    /// Computes a block of the results.
    pub fn run(&self, inputs: &[Held<'_>], block: Rect, outputs: &[&Grid]) -> Result<()> {
        let scene = Scene {
            block,
            frame: self.frame(block),
        };
        let steps = self.margins.steps;
        if steps == 0 {
            return self.copy_fields(inputs, block, outputs);
        }

        let recipe = self.recipe();
        // A mosaic takes texture units that a fused body may not have.
        let may_fuse = !self.has_mosaics && (steps > 1 || recipe.links.len() > 1);
        if !may_fuse {
            return self.run_rounds(&Way::Plain, scene, inputs, outputs);
        }
        let ways = recipe.ways(self.context(), scene.frame.shape(), self.whole(), steps);
        self.context()
            .first_that_runs(&ways, |way| self.run_rounds(way, scene, inputs, outputs))
    }

    /// After no step at all, the results are the fields.
    fn copy_fields(&self, inputs: &[Held<'_>], block: Rect, outputs: &[&Grid]) -> Result<()> {
        for (index, (field, output)) in inputs.iter().zip(outputs).enumerate() {
            let from = field.frame.place_of(block.corner());
            let copy = || output.copy_from(output.rect(), field.grid, from);
            self.context().as_part(index, outputs.len(), copy)?;
        }
        Ok(())
    }

    fn run_rounds(
        &self,
        way: &Way<'_>,
        scene: Scene,
        inputs: &[Held<'_>],
        outputs: &[&Grid],
    ) -> Result<()> {
        let context = self.context();
        let steps = self.margins.steps;
        let rounds = steps.div_ceil(way.depth());
        if rounds == 1 {
            return self.run_round(&Round {
                way,
                scene,
                done: 0,
                steps,
                inputs,
                results: outputs,
            });
        }

        // An output that is no field is never read, so every round may write it in its place.
        let fields = self.recipe().field_count();
        let mut spare = Vec::new();
        for output in &outputs[..fields] {
            spare.push(output.floats_like(output.shape())?);
        }
        let others: Few<&Grid> = spare
            .iter()
            .chain(outputs[fields..].iter().copied())
            .collect();

        let mut inputs = Few::from_slice(inputs);
        let mut done = 0;
        for rounds_left in (1..=rounds).rev() {
            let results = if rounds_left % 2 == 1 {
                outputs
            } else {
                &others
            };
            let round = Round {
                way,
                scene,
                done,
                // The steps are shared out evenly, which keeps the halos narrow.
                steps: (steps - done).div_ceil(rounds_left),
                inputs: &inputs,
                results,
            };
            done += round.steps;
            context.as_span(round.done..done, steps, || self.run_round(&round))?;

            for (input, result) in inputs.iter_mut().zip(&results[..fields]) {
                *input = Held::part(result, scene.frame, self.whole());
            }
            if rounds_left.is_multiple_of(ROUNDS_PER_WAIT) && context.is_watched() {
                context.finish()?;
            }
        }
        Ok(())
    }

    fn run_round(&self, round: &Round<'_>) -> Result<()> {
        let context = self.context();
        let recipe = self.recipe();
        let links = match round.way {
            Way::Plain => recipe.links.as_slice(),
            Way::Pasted(links) => *links,
            Way::Patches { patch, .. } => slice::from_ref(&patch.link),
        };
        // The values that only pass from one link to another.
        let mut passing: Few<(usize, Grid)> = Few::new();
        for (index, link) in links.iter().enumerate() {
            for &value in &link.writes {
                if !recipe.results.contains(&value) {
                    let shape = round.scene.frame.shape();
                    passing.push((value, Grid::floats(context, shape, recipe.channels[value])?));
                }
            }
            let later = &links[index + 1..];
            let work = || self.run_link(round, index, link, later, &passing);
            context.as_part(index, links.len(), work)?;
            passing.retain(|(value, _)| later.iter().any(|link| link.reads.contains(value)));
        }
        Ok(())
    }

    /// Has link number `index` compute all that the `later` links and steps will read.
    fn run_link(
        &self,
        round: &Round<'_>,
        index: usize,
        link: &Link,
        later: &[Link],
        passing: &[(usize, Grid)],
    ) -> Result<()> {
        let Scene { block, frame } = round.scene;
        let made = |value: usize| match passing.iter().find(|(own, _)| *own == value) {
            Some((_, grid)) => grid,
            None => {
                let result = self.recipe().results.iter().position(|&own| own == value);
                round.results[result.expect("a value that is made is a result or passes on")]
            }
        };
        let held = |value: usize| match round.inputs.get(value) {
            Some(&input) => input,
            None => Held::part(made(value), frame, self.whole()),
        };
        let outputs: Few<&Grid> = link.writes.iter().map(|&value| made(value)).collect();

        let run_part = |part: Rect| {
            let place = frame.place_of(part.corner());
            let from_corner =
                |at: [usize; 2]| [X, Y].map(|axis| at[axis] as i64 - place[axis] as i64);
            let placed = |&value: &usize| {
                let held = held(value);
                Placed {
                    grid: held.grid,
                    offset: from_corner(held.frame.place_of(part.corner())),
                    shape: held.shape,
                    levels: held.levels,
                }
            };
            let task = Task {
                context: self.context(),
                definition: &link.definition,
                inputs: link.reads.iter().map(placed).collect(),
                uniforms: self.uniforms_of(link),
                step_index: self.first_step.wrapping_add(round.done),
                outputs: &outputs,
                region: Rect::at(place, part.size()),
                corner: from_corner(part.corner()),
                whole: self.whole(),
            };
            self.run_task(&task, round, index)
        };

        if !self.is_streamed {
            return run_part(block);
        }
        let steps_left = self.margins.steps - round.done - round.steps;
        let needed = self
            .margins
            .frame(block, self.margins.before(later, steps_left));
        let parts: Few<Rect> = needed.parts().collect();
        for (number, &part) in parts.iter().enumerate() {
            self.context()
                .as_part(number, parts.len(), || run_part(part))?;
        }
        Ok(())
    }

    fn run_task(&self, task: &Task<'_>, round: &Round<'_>, link: usize) -> Result<()> {
        if let Way::Patches { patch, .. } = round.way {
            return task.run_patches(patch, round.steps as usize);
        }
        if !self.is_streamed
            && let Some(raw) = task.choose_raw()?
        {
            return task.run_raw(raw, self.call.groups);
        }
        if !self.has_mosaics {
            return task.run_portable(None);
        }
        // With mosaics nothing is fused, so the link is one of the recipe's own.
        if let Some(lasting) = &self.mosaics[link] {
            return task.run_portable(Some(lasting));
        }
        let grids = task.inputs.iter().map(|input| Some(input.grid));
        let mosaics = Mosaics::new(task.context, task.definition, grids)?;
        task.run_portable(mosaics.as_ref())
    }

    fn uniforms_of<'l>(&'l self, link: &'l Link) -> Few<&'l Value> {
        let value_of = |setting: &'l Setting| match setting {
            Setting::Uniform(index) => self.call.uniform(*index),
            Setting::Fixed(value) => value,
        };
        link.settings.iter().map(value_of).collect()
    }
}
