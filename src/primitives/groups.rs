//! Cuts each line into groups of neighbours, for a pass that makes one element of each group.

use super::builder::{PassBuilder, pass, pass_of};
use crate::context::Context;
use crate::error::Result;
use crate::exam::Exam;
use crate::exec::{Shader, Uniforms};
use crate::geom::{Rect, Shape, X, Y, oriented};
use crate::grid::Grid;
use crate::layout::Layout;
use crate::plan::{Footprint, Reach};
use crate::shader::BuiltIn;

/// A workgroup's invocations: the most that ES 3.1 promises.
pub(super) const THREADS: usize = 128;
/// The lines of a workgroup, and the invocations that share each, as in `glsl/compute/lines.glsl`.
pub(super) const LINES: usize = 8;
pub(super) const SHARERS: usize = THREADS / LINES;

/// The longest group of a portable body. It keeps a sum's chain of roundings short, and is within the
/// bound of the shader's loop.
const LONGEST_PORTABLE: usize = 32;
/// The most steps in a workgroup's group. Each invocation then adds 32 sums of four.
const MOST_STEPS: usize = 32 * 4 * SHARERS;
/// A small array gets shorter groups, down to this, so that it has about [`BUSY`] workgroups. A few long
/// ones would leave most of a GPU idle, while each waited for memory again and again.
const FEWEST_STEPS: usize = 2 * 4 * SHARERS;
const BUSY: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct Groups {
    pub axis: usize,
    /// The elements in a group.
    pub len: usize,
    /// Whether a workgroup takes each group, and not a fragment or a single invocation.
    pub by_workgroups: bool,
}

/// The elements that a workgroup's invocation reads at a step: a quad's along a row, and one down a column.
pub(super) fn per_step(layout: Layout, axis: usize) -> usize {
    if axis == X { layout.per_quad() } else { 1 }
}

/// Whether workgroups should take the lines of `grid`, which they do if no invocation would be idle.
pub(super) fn suit_workgroups(grid: &Grid, axis: usize) -> bool {
    let steps = grid.tiling.size[axis].min(grid.tiling.tile[axis]) / per_step(grid.layout(), axis);
    grid.context.uses_compute() && steps >= SHARERS
}

impl Groups {
    /// The best groups for a pass that reads these grids, which have one shape.
    pub fn to_fold(grids: &[&Grid], axis: usize) -> Self {
        // What one quad of the output reads must fit in a texture. It may have four elements.
        let tiles = grids.iter().map(|grid| grid.tiling.tile[axis]);
        let room: usize = 1 << tiles.min().unwrap_or(usize::MAX).ilog2();
        let by_workgroups = grids.iter().all(|grid| suit_workgroups(grid, axis));
        let len = if by_workgroups {
            let src = grids[0];
            let quads = src.shape().area() / src.layout().per_quad() as u64;
            let share = (quads / (BUSY * LINES) as u64).next_power_of_two();
            let steps = share.clamp(FEWEST_STEPS as u64, MOST_STEPS as u64) as usize;
            room.min(steps * per_step(src.layout(), axis))
        } else {
            LONGEST_PORTABLE.min(room / 4)
        };
        Self {
            axis,
            len,
            by_workgroups,
        }
    }

    /// The shape with an element for each group.
    pub fn shape(self, src: Shape) -> Shape {
        let mut size = src.xy();
        size[self.axis] = size[self.axis].div_ceil(self.len);
        Shape::from_xy(size)
    }

    /// A grid of floats with an element for each group of `src`.
    pub fn grid(self, src: &Grid, channels: usize) -> Result<Grid> {
        let shape = self.shape(src.shape());
        // Two workgroups cannot share a quad. With one column there is no need to.
        let layout = if self.by_workgroups && self.axis == X && shape.cols > 1 {
            Layout::wide(src.context.floats(), channels)
        } else {
            Layout::packed(src.context.floats(), channels)
        };
        Grid::new(&src.context, shape, layout)
    }

    /// Starts the pass, with whichever of the two bodies takes these groups.
    pub fn pass<'a>(
        self,
        context: &'a Context,
        [portable, workgroups]: [&'static BuiltIn; 2],
    ) -> PassBuilder<'a> {
        if !self.by_workgroups {
            return pass(context, portable).reads(self.len);
        }
        let shader = Shader::workgroups(workgroups, THREADS, oriented(self.axis, [1, LINES]));
        let pass = pass_of(context, shader).define("AXIS", self.axis);
        pass.reads(self.len)
    }

    /// How an element of the output reads its group.
    pub fn footprint(self) -> Footprint {
        let mut footprint = Reach::POINT;
        let reach = footprint[self.axis].scaled(self.len, 1);
        footprint[self.axis] = reach.around(0, self.len as i64 - 1);
        footprint
    }

    /// Sets what `glsl/primitives/groups.glsl` needs for a piece of the output.
    pub fn set(self, uniforms: &Uniforms<'_>, src: Shape, piece: Rect) {
        let groups = piece[self.axis];
        let left = src.xy()[self.axis] - groups.start * self.len;
        let extent = left.min(groups.len() * self.len);
        uniforms.ints("along", oriented(self.axis, [1, 0]));
        uniforms.ints("lengths", [self.len as i64, extent as i64]);
    }
}

/// The groups of an exam.
#[derive(Clone, Copy)]
pub(super) struct ExamGroups {
    axis: usize,
    len: usize,
    /// The size of the input.
    pub size: [usize; 2],
}

impl ExamGroups {
    /// One whole group and a short one or, where the output can have only one column, a short one.
    pub fn new(exam: &mut Exam<'_>) -> Self {
        /// More than one workgroup has.
        const ACROSS: usize = LINES + 1;
        let workgroup_axis = exam.defined("AXIS");
        let axis = workgroup_axis.unwrap_or(X);
        let longest = if workgroup_axis.is_some() {
            5 * SHARERS
        } else {
            8
        };
        let room = exam.room() / 2;
        let len = longest.min(room - 4) / 4 * 4;
        let has_one_column = workgroup_axis == Some(X) && exam.output().per_quad() > 1;
        let extent = if has_one_column { len - 1 } else { len + 3 };

        exam.ints("along", oriented(axis, [1, 0]));
        exam.ints("lengths", [len as i64, extent as i64]);
        Self {
            axis,
            len,
            size: oriented(axis, [extent, ACROSS.min(room)]),
        }
    }

    pub fn output_size(self) -> [usize; 2] {
        let mut size = self.size;
        size[self.axis] = size[self.axis].div_ceil(self.len);
        size
    }

    /// The positions in the group of an element of the output.
    pub fn members(self, at: [i64; 2]) -> impl Iterator<Item = [i64; 2]> {
        let start = at[self.axis] * self.len as i64;
        let end = (start + self.len as i64).min(self.size[self.axis] as i64);
        (start..end).map(move |along| oriented(self.axis, [along, at[X + Y - self.axis]]))
    }
}
