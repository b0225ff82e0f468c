//! Decides whether a recipe can run on patches, and makes the body that does.
//! `shader/user/patch.rs` explains patches.

use std::rc::Rc;

use super::{fused_link, is_sociable, parts, shape, turns_of};
use crate::border::Border;
use crate::context::Context;
use crate::geom::{Shape, X, Y};
use crate::kernel::definition::Definition;
use crate::kernel::recipe::{Link, Recipe};
use crate::kernel::{Access, Input};
use crate::layout::{Encoding, QUAD_MULTIPLE};
use crate::shader::user::{PatchShape, Patchwork, Reading, UserBody};
use crate::syntax::lines::Lines;

/// The furthest that a window in registers may reach. At 5, the ring alone would take 200 of them.
/// A shuffle would fall short too: it asks the next invocation, which may hold only four columns.
const MAX_REACH: usize = 4;

/// A patch may overhang the array. With this many elements to a side, its positions fit in an `int`.
const MAX_SIDE: usize = 1 << 30;

/// A recipe as one body that works on patches.
pub(in crate::kernel) struct Patch {
    pub link: Link,
    pub(super) shape: PatchShape,
    pub(super) needs: Needs,
}

/// What one step of a recipe takes, for each cell.
#[derive(Default)]
pub(super) struct Needs {
    /// How far the results depend on the inputs, along each axis.
    pub reach: [usize; 2],
    /// The reach and the channels of each window.
    pub windows: Vec<([usize; 2], usize)>,
    /// The floats that are loaded, and those of them that are read only as points.
    pub loaded: usize,
    pub points: usize,
    /// The floats that the links make.
    pub made: usize,
    /// About how many instructions the links take.
    pub instructions: u64,
    /// The turns of their loops.
    pub turns: u64,
}

impl Patch {
    /// None if the recipe cannot run on patches. If it `repeats`, its results replace its fields.
    pub(super) fn new(context: &Context, recipe: &Recipe, repeats: bool) -> Option<Self> {
        let fields = if repeats { recipe.field_count() } else { 0 };
        let mut parts_read = Vec::new();
        for (link, part) in recipe.links.iter().zip(parts(&recipe.links)) {
            parts_read.push((part, readings(recipe, link, fields)?));
        }
        let uses = || {
            let all = parts_read
                .iter()
                .map(|(part, readings)| part.reads.iter().zip(readings));
            all.flatten().map(|(&value, &reading)| (value, reading))
        };
        let wraps = [wraps(uses(), X)?, wraps(uses(), Y)?];

        let is_in_cells =
            |input: &usize| uses().any(|(value, how)| value == *input && how != Reading::Texture);
        let loaded: Vec<_> = (0..recipe.inputs.len()).filter(is_in_cells).collect();
        let needs = Needs::of(recipe, &loaded, uses())?;
        let shape = shape::choose(context, &needs)?;
        let work = Patchwork {
            shape,
            wraps,
            parts: &parts_read,
            channels: &recipe.channels,
            loaded: &loaded,
            results: &recipe.results,
            fields,
        };
        let body = Rc::new(UserBody::new(Lines::new(&recipe.name), work.content()));

        // A cell outside the array matters only where that wraps. Elsewhere any border will do.
        let [across, down] = wraps.map(|wraps| if wraps { Border::Wrap } else { Border::Clamp });
        let cells = Input::new(Access::Point).border_xy(across, down);
        let mut reads = loaded.clone();
        let mut inputs: Vec<_> = loaded
            .iter()
            .map(|&value| cells.channels(recipe.channels[value]))
            .collect();
        for (value, &how) in recipe.links.iter().flat_map(Link::uses) {
            if how.radius().is_none() {
                reads.push(value);
                inputs.push(how);
            }
        }

        let fits = inputs.len() <= context.caps().limits.texture_units;
        let definition = Definition::new(body, inputs, Vec::new());
        let link = fused_link(&recipe.links, definition, reads, recipe.results.clone());
        (fits && context.floats() == Encoding::F32).then_some(Self { link, shape, needs })
    }

    pub(super) fn serves(&self, whole: Shape) -> bool {
        // A window that reaches past both ends of an axis would be reflected twice.
        let is_long = |axis: usize| {
            let mut reaches = self.needs.windows.iter().map(|(reach, _)| reach[axis]);
            reaches.all(|reach| reach < whole.xy()[axis])
        };
        is_long(X) && is_long(Y) && whole.rows.max(whole.cols) <= MAX_SIDE
    }

    /// The width of the rim that this many steps spoil, in whole quads.
    pub(super) fn halo(&self, steps: usize) -> [usize; 2] {
        let [across, down] = self.needs.reach.map(|reach| reach * steps);
        [across.next_multiple_of(QUAD_MULTIPLE), down]
    }

    /// The elements of a patch that are still right after this many steps, across and down.
    pub(super) fn core(&self, steps: usize) -> [usize; 2] {
        let halo = self.halo(steps);
        [X, Y].map(|axis| self.shape.size()[axis].saturating_sub(2 * halo[axis]))
    }
}

/// How a link would read each of its inputs on a patch, if it can run on one.
fn readings(recipe: &Recipe, link: &Link, fields: usize) -> Option<Vec<Reading>> {
    let definition = &link.definition;
    // The halo is computed from wrong values, which must not decide how long a loop runs. And an
    // offset that is no constant would move a window from registers to memory.
    if !is_sociable(definition) || !definition.is_bounded() {
        return None;
    }
    let mut readings = Vec::new();
    for ((value, how), input) in link.uses().zip(&link.body().inputs) {
        let is_constant = recipe.is_input(value) && value >= fields;
        readings.push(match how.radius() {
            None if is_constant => Reading::Texture,
            None => return None,
            Some(radius) => match input.literal_reach.unwrap_or([radius; 2]) {
                [0, 0] => Reading::Point,
                reach if reach[X].max(reach[Y]) > MAX_REACH => return None,
                reach => Reading::Window {
                    reach,
                    border: how.border,
                },
            },
        });
    }
    Some(readings)
}

/// Whether the windows wrap along an axis. None if only some do: a cell past the array's end cannot
/// be both the element at its start and a copy of the one at its end.
fn wraps(uses: impl Iterator<Item = (usize, Reading)>, axis: usize) -> Option<bool> {
    let mut each = uses.filter_map(|(_, reading)| match reading {
        Reading::Window { reach, border } if reach[axis] > 0 => Some(border[axis] == Border::Wrap),
        _ => None,
    });
    let first = each.next().unwrap_or(false);
    each.all(|other| other == first).then_some(first)
}

impl Needs {
    /// `uses` has each input of each link in turn: its value, and how that is read.
    fn of(
        recipe: &Recipe,
        loaded: &[usize],
        mut uses: impl Iterator<Item = (usize, Reading)>,
    ) -> Option<Self> {
        let channels = &recipe.channels;
        let mut needs = Self {
            turns: turns_of(&recipe.links)?,
            ..Self::default()
        };
        let mut in_windows = Vec::new();
        // How far each value depends on the inputs.
        let mut reaches = vec![[0, 0]; channels.len()];
        for link in &recipe.links {
            let mut furthest = [0, 0];
            for (value, reading) in uses.by_ref().take(link.reads.len()) {
                let mut own = [0, 0];
                if let Reading::Window { reach, .. } = reading {
                    needs.windows.push((reach, channels[value]));
                    in_windows.push(value);
                    own = reach;
                }
                furthest = [X, Y].map(|axis| furthest[axis].max(reaches[value][axis] + own[axis]));
            }
            for &value in &link.writes {
                reaches[value] = furthest;
                needs.made += channels[value];
            }
            needs.reach = [X, Y].map(|axis| needs.reach[axis].max(furthest[axis]));
            needs.instructions = needs.instructions.saturating_add(instructions(link)?);
        }
        for value in loaded {
            needs.loaded += channels[*value];
            if !in_windows.contains(value) {
                needs.points += channels[*value];
            }
        }
        Some(needs)
    }
}

/// About half of a text's operations cost nothing: reads, assignments, and additions that join a
/// product. Those that are left may each act on a whole vector.
fn instructions(link: &Link) -> Option<u64> {
    let widest = link.body().outputs.iter().max()?;
    let operations = link.definition.effort?.operations;
    Some(operations.saturating_mul(*widest as u64).div_ceil(2))
}
