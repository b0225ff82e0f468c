//! Makes one body of several links, or of many steps, so that what they hand on stays in registers.
//!
//! | Module | Fuses | Runs on |
//! | --- | --- | --- |
//! | `paste` | links that read each other only at their own position | both paths |
//! | `patch` | links that read windows of each other, and steps | the compute path |
//!
//! `shape` sizes a patch for the device, and `depth` decides how many steps a pass takes, or that plain
//! passes are faster. `run` carries such a pass out.
//!
//! A fused body is only a faster way to the same numbers. If it cannot be made, or a driver refuses it,
//! the links run as they are. So every error is still that of one kernel, with its own name and line.

mod depth;
mod paste;
mod patch;
mod run;
mod shape;

use std::cell::OnceCell;

use super::definition::Definition;
use super::recipe::{Link, Recipe};
use crate::context::Context;
use crate::exec::Few;
use crate::geom::Shape;
use crate::shader::user::{MAX_TURNS, Part};
pub(super) use patch::Patch;

/// The fused bodies of a recipe, each made when it is first wanted.
#[derive(Default)]
pub(super) struct Fusions {
    pasted: OnceCell<Vec<Link>>,
    /// For one step, and for several.
    patches: [OnceCell<Option<Patch>>; 2],
}

/// A way to run a recipe.
pub(super) enum Way<'a> {
    /// Its own links, a pass for each.
    Plain,
    /// These fewer links in their place.
    Pasted(&'a [Link]),
    /// One pass for all the links, and for up to `depth` steps.
    Patches { patch: &'a Patch, depth: u64 },
}

impl Way<'_> {
    /// The most steps that one round takes.
    pub fn depth(&self) -> u64 {
        match self {
            Self::Plain | Self::Pasted(_) => 1,
            Self::Patches { depth, .. } => *depth,
        }
    }
}

impl Recipe {
    /// The ways worth trying, the fastest first, for `steps` steps on grids of shape `part`. They hold
    /// all of an array of `whole`, or a part of it.
    pub(super) fn ways(
        &self,
        context: &Context,
        part: Shape,
        whole: Shape,
        steps: u64,
    ) -> Few<Way<'_>> {
        let mut ways = Few::new();
        let pasted = self.pasted_links(context);
        let repeats = steps > 1;
        if context.uses_compute() && (repeats || pasted.len() > 1) {
            let made = &self.fusions.patches[usize::from(repeats)];
            if let Some(patch) = made.get_or_init(|| Patch::new(context, self, repeats))
                && patch.serves(whole)
                && let Some(depth) = depth::best(context, self, patch, part, steps)
            {
                ways.push(Way::Patches { patch, depth });
            }
        }
        if pasted.len() < self.links.len() {
            ways.push(Way::Pasted(pasted));
        }
        ways.push(Way::Plain);
        // A test of fusing must not pass by falling back on plain passes.
        if context.always_fuses().get() {
            ways.truncate(1);
        }
        ways
    }

    /// The links, with as many as can be pasted together.
    pub(super) fn pasted_links(&self, context: &Context) -> &[Link] {
        if self.links.len() == 1 {
            return &self.links;
        }
        let paste = || paste::links(context, self);
        self.fusions.pasted.get_or_init(paste).as_slice()
    }
}

/// Whether a body may share a shader with others. One that is being checked may not, since a fault
/// must be traced to it.
fn is_sociable(definition: &Definition) -> bool {
    !definition.is_raw && definition.inspector.is_none() && !definition.overloads_glsl
}

/// The turns that the loops of these links take for one element, if their texts show that.
fn turns_of(links: &[Link]) -> Option<u64> {
    let mut turns: u64 = 0;
    for link in links {
        turns = turns.saturating_add(link.definition.effort?.turns);
    }
    Some(turns)
}

/// The turns that the loops of one invocation may take in all.
fn turn_budget(context: &Context) -> u64 {
    if context.caps().quirks.cuts_long_loops {
        MAX_TURNS as u64
    } else {
        u64::MAX
    }
}

/// Each link as a part of one body.
fn parts(links: &[Link]) -> impl Iterator<Item = Part<'_>> {
    links.iter().zip(1..).map(|(link, number)| Part {
        number,
        content: link.body(),
        reads: &link.reads,
        writes: &link.writes,
    })
}

/// The link of a fused body, which has the uniforms of all these `links`.
fn fused_link(
    links: &[Link],
    mut definition: Definition,
    reads: Vec<usize>,
    writes: Vec<usize>,
) -> Link {
    let mut settings = Vec::new();
    for (link, part) in links.iter().zip(parts(links)) {
        for (name, of) in &link.definition.uniforms {
            definition.uniforms.push((part.name_of(name), *of));
        }
        settings.extend(link.settings.iter().cloned());
        definition.cost = definition.cost.saturating_add(link.definition.cost);
        definition.has_loop |= link.definition.has_loop;
    }
    Link {
        definition: definition.into(),
        reads,
        writes,
        settings,
    }
}
