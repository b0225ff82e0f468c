//! Which elements of a whole array a grid holds, and which of them each link must compute.
//!
//! In a stream, only one block of the results is wanted at a time. The last link computes just that.
//! But it reads a window of what the link or the step before it made, so that one must compute a
//! *margin* around the block, and the one before it a wider margin still. For three steps of radius 1:
//!
//! ```text
//! uploaded    . . . # # # # . . .
//! step 0        . . # # # # . .
//! step 1          . # # # # .
//! step 2            # # # #
//! ```
//!
//! A block with a margin is a *frame*. Along each axis that is a [`View`], so a shader can apply the
//! border to a frame's grid as if that were the whole array.

use super::recipe::{Link, Recipe};
use crate::border::{Border, Edge};
use crate::geom::{Rect, Shape, X, Y};
use crate::layout::QUAD_ALIGNMENT;
use crate::plan::{Footprint, Reach, View};

/// The elements that a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Frame(pub [View; 2]);

impl Frame {
    pub fn whole(shape: Shape) -> Self {
        Self(Rect::whole(shape.xy()).0.map(View::of))
    }

    /// The shape of a grid that holds it.
    pub fn shape(self) -> Shape {
        Shape::from_xy(self.0.map(View::len))
    }

    /// The rectangles of the whole array that it consists of: one, or up to four if it wraps.
    pub fn parts(self) -> impl Iterator<Item = Rect> {
        let [columns, rows] = self.0.map(View::parts);
        rows.flat_map(move |(y, _)| columns.clone().map(move |(x, _)| Rect([x, y])))
    }

    /// Where a grid that holds it has this element of the whole.
    pub fn place_of(self, element: [usize; 2]) -> [usize; 2] {
        [X, Y].map(|axis| self.0[axis].place_of(element[axis]))
    }
}

/// The margins of one run of a recipe. None is more than a side of the array.
pub(super) struct Margins<'a> {
    pub recipe: &'a Recipe,
    pub whole: Shape,
    pub steps: u64,
}

impl Margins<'_> {
    /// Whether a value is made in the course of the run, in the first step or a later one.
    pub fn is_made(&self, value: usize) -> bool {
        let is_field = self.steps > 1 && value < self.recipe.field_count();
        is_field || !self.recipe.is_input(value)
    }

    /// The margin that must be ready for `links` to run, and then for so many more whole steps.
    pub fn before(&self, links: &[Link], steps: u64) -> [usize; 2] {
        [X, Y].map(|axis| {
            let of_links = self.of_links(links, axis);
            let of_steps = self
                .of_links(&self.recipe.links, axis)
                .saturating_mul(steps);
            self.at_most_a_side(of_links.saturating_add(of_steps), axis)
        })
    }

    /// The widest margin that any link computes.
    pub fn widest(&self) -> [usize; 2] {
        match self.steps {
            0 => [0, 0],
            steps => self.before(&self.recipe.links[1..], steps - 1),
        }
    }

    /// The margin that the run reads of an input, which no link may read anywhere.
    pub fn of_input(&self, input: usize) -> [usize; 2] {
        let links = &self.recipe.links;
        let mut margin = [0, 0];
        for (index, link) in links.iter().enumerate() {
            let computed = self.before(&links[index + 1..], self.steps.saturating_sub(1));
            for (_, how) in link.uses().filter(|&(value, _)| value == input) {
                for axis in [X, Y] {
                    let read = computed[axis] as u64 + self.reach(how.halo(), axis);
                    margin[axis] = margin[axis].max(self.at_most_a_side(read, axis));
                }
            }
        }
        margin
    }

    /// The borders by which frames are cut. If any window wraps, every frame must have both ends
    /// of the array, and that serves the other modes too.
    pub fn edges(&self) -> [Edge; 2] {
        [X, Y].map(|axis| {
            let mut uses = self.recipe.links.iter().flat_map(Link::uses);
            let wraps =
                uses.any(|(_, how)| how.halo() > Some(0) && how.border[axis] == Border::Wrap);
            if wraps { Edge::Wrap } else { Edge::Clamp }
        })
    }

    /// A block with a margin.
    pub fn frame(&self, block: Rect, margin: [usize; 2]) -> Frame {
        let footprint: Footprint = Reach::window(margin);
        let edges = self.edges();
        Frame([X, Y].map(|axis| {
            let need = footprint[axis].need(block, Rect::whole([1, 1]));
            View::covering(
                need,
                self.whole.xy()[axis],
                edges[axis],
                QUAD_ALIGNMENT[axis],
            )
        }))
    }

    /// The most that a frame with this margin can hold, wherever its block lies.
    pub fn largest_frame(&self, block: [usize; 2], margin: [usize; 2]) -> [usize; 2] {
        [X, Y].map(|axis| {
            // If a row wraps, neither of its parts need be a whole number of quads.
            let rounding = if margin[axis] > 0 {
                2 * (QUAD_ALIGNMENT[axis] - 1)
            } else {
                0
            };
            let len = block[axis] as u64 + 2 * margin[axis] as u64 + rounding as u64;
            self.at_most_a_side(len, axis)
        })
    }

    /// How far some links, one after the other, read what the run itself makes.
    fn of_links(&self, links: &[Link], axis: usize) -> u64 {
        let of_link = |link: &Link| {
            let made = link.uses().filter(|&(value, _)| self.is_made(value));
            made.map(|(_, how)| self.reach(how.halo(), axis)).max()
        };
        links.iter().filter_map(of_link).sum()
    }

    /// How much wider a window makes the margin before it.
    ///
    /// A pass begins and ends at the edge of a quad, so it computes up to three columns more than are
    /// needed. As a rule they may be wrong, since nothing that is needed reads them. Otherwise the margin
    /// must grow by whole quads, which for a radius of 1 is four times as fast.
    fn reach(&self, halo: Option<usize>, axis: usize) -> u64 {
        let Some(halo) = halo else {
            return self.whole.xy()[axis] as u64;
        };
        let mut links = self.recipe.links.iter();
        if links.all(|link| link.definition.bears_wrong_values()) {
            halo as u64
        } else {
            halo.next_multiple_of(QUAD_ALIGNMENT[axis]) as u64
        }
    }

    fn at_most_a_side(&self, len: u64, axis: usize) -> usize {
        len.min(self.whole.xy()[axis] as u64) as usize
    }
}

#[cfg(all(test, feature = "headless"))]
#[test]
fn a_margin_grows_by_quads_only_where_wrong_values_would_show() {
    use crate::{Access, Context, Kernel};

    let gpu = Context::new().unwrap();
    let margin_of = |statements: &str, checking: bool| {
        let source =
            format!("float kernel(ivec2 p) {{ float x = u(1, 1); {statements} return x; }}");
        let builder = Kernel::builder("k", source).input("u", Access::Window { radius: 1 });
        let kernel = builder.checking(checking).build(&gpu).unwrap();
        let margins = Margins {
            recipe: &kernel.recipe,
            whole: Shape::new(5000, 5000),
            steps: 100,
        };
        margins.of_input(0)
    };
    assert_eq!(margin_of("", false), [100, 100]);
    assert_eq!(margin_of("", true), [400, 100]);
    let by_data = "for (int i = 0; i < 9; i++) x += u(int(x), 0);";
    assert_eq!(margin_of(by_data, false), [400, 100]);
}
