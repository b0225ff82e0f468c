//! Writes a body's window on a value in a patch: an invocation's own cells, and a *ring* of its
//! neighbours' around them.
//!
//! The window is an array, row by row, and must stay in registers. So each statement that fills it
//! is written out here, with its indices as literals. Left to the shader, the same arithmetic is a
//! thousand calls for the compiler to inline and fold.

use super::float_type;
use super::patch::PatchShape;
use crate::border::Edge;
use crate::geom::{X, Y};
use crate::shader::text::put;

/// A column and a row, counted from an invocation's first cell. It may be a neighbour's.
type Cell = [isize; 2];

pub(super) struct Ring {
    pub shape: PatchShape,
    /// The width of the ring, across and down.
    pub reach: [usize; 2],
    /// `Inside` where no border need be applied.
    pub edges: [Edge; 2],
    /// What a constant border holds.
    pub fill: f32,
    pub channels: usize,
    /// The array that holds the invocation's own cells.
    pub value: String,
    /// For the names of the window and its functions.
    pub prefix: String,
}

impl Ring {
    /// Adds the window, `exchange` and `mend`, and the body's `reader`.
    pub fn add(&self, text: &mut String, reader: &str) {
        let element = float_type(self.channels);
        let area = self.window().count();
        put!(text, "{element} {}cells[{area}];", self.prefix);
        self.add_exchange(text);
        self.add_mend(text);
        self.add_reader(text, reader);
    }

    /// Adds the function that fills the window, one channel at a time. The *rim* passes through
    /// shared memory first. Any shuffles come after, and so can hand on the window's corners too.
    fn add_exchange(&self, text: &mut String) {
        let rim = self.rim();
        let (shuffled, others): (Vec<_>, Vec<_>) =
            self.window().partition(|&cell| self.is_shuffled(cell));
        put!(text, "void {}exchange() {{", self.prefix);
        for lane in &[".x", ".y", ".z", ".w"][..self.channels] {
            // The others may still be reading the rims of the last exchange.
            put!(text, "    barrier();");
            for &cell in &rim {
                let shared = self.shared(cell, &rim);
                let own = self.own(cell);
                put!(text, "    {shared} = {own}{lane};");
            }
            put!(text, "    qp_shared_barrier();");

            // GLSL ES gives a float no lane.
            let window_lane = if self.channels == 1 { "" } else { lane };
            for &cell in &others {
                let source = match self.is_own(cell) {
                    true => self.own(cell) + lane,
                    false => self.shared(cell, &rim),
                };
                put!(text, "    {}{window_lane} = {source};", self.held(cell));
            }
            for &[x, y] in &shuffled {
                let side = if x < 0 { "left" } else { "right" };
                let ours = self.held([x, y]) + window_lane;
                let theirs = self.held([x.rem_euclid(self.cells()[X]), y]) + window_lane;
                put!(text, "    {ours} = qp_from_{side}({theirs});");
            }
        }
        put!(text, "}}");
    }

    /// Adds the function that applies the border anew, as each single step would. Columns are mended
    /// first, and whole, so that the corners are copied from cells that are right already.
    fn add_mend(&self, text: &mut String) {
        put!(text, "void {}mend() {{", self.prefix);
        // Where the array's first and last elements lie, counted like cells.
        put!(text, "    ivec2 first = -(qp_base + qp_first);");
        put!(text, "    ivec2 last = first + out_size - 1;");
        // One test spares the many invocations whose window lies inside the array.
        let window: Vec<_> = self.window().collect();
        let [[left, top], [right, bottom]] = [window[0], window[window.len() - 1]];
        put!(
            text,
            "    bool starts_inside = all(lessThanEqual(first, ivec2({left}, {top})));"
        );
        put!(
            text,
            "    if (starts_inside && all(greaterThanEqual(last, ivec2({right}, {bottom})))) return;"
        );
        for axis in [X, Y] {
            if self.edges[axis] == Edge::Inside {
                continue;
            }
            let name = ["x", "y"][axis];
            let reach = self.reach[axis] as isize;
            let cells = self.cells()[axis];
            // Only an end within the window has lines beyond it. And where an invocation's own cells
            // are all outside the array, nothing that it computes is used.
            self.add_end(text, &format!("first.{name}"), axis, -1, 1 - reach..cells);
            self.add_end(text, &format!("last.{name}"), axis, 1, 0..cells + reach - 1);
        }
        put!(text, "}}");
    }

    /// Mends what lies beyond one end of an axis, for each of the `places` where that `end` may be.
    /// `outward` is -1 at the start of the axis, and 1 at its end.
    fn add_end(
        &self,
        text: &mut String,
        end: &str,
        axis: usize,
        outward: isize,
        places: std::ops::Range<isize>,
    ) {
        let (low, high) = (places.start, places.end);
        put!(text, "    if ({end} >= {low} && {end} < {high}) {{");
        for place in places {
            put!(text, "        if ({end} == {place}) {{");
            for cell in self.window() {
                let past = (cell[axis] - place) * outward;
                if (1..=self.reach[axis] as isize).contains(&past) {
                    let border = self.border(cell, axis, outward, past);
                    put!(text, "            {} = {border};", self.held(cell));
                }
            }
            put!(text, "        }}");
        }
        put!(text, "    }}");
    }

    /// What the border puts in a cell that lies `past` cells outside the array, which must be longer
    /// than that.
    fn border(&self, mut cell: Cell, axis: usize, outward: isize, past: isize) -> String {
        let inward = match self.edges[axis] {
            Edge::Constant => {
                // By its bits, since GLSL cannot spell an infinity or a NaN.
                let element = float_type(self.channels);
                let bits = self.fill.to_bits();
                return format!("{element}(uintBitsToFloat({bits}u))");
            }
            Edge::Reflect => 2 * past - 1,
            Edge::Mirror => 2 * past,
            Edge::Clamp | Edge::Inside | Edge::Wrap => past,
        };
        cell[axis] -= outward * inward;
        self.held(cell)
    }

    /// For an offset that is a constant, the test costs nothing and the read only names a register.
    fn add_reader(&self, text: &mut String, reader: &str) {
        let element = float_type(self.channels);
        let [across, down] = self.reach;
        let [width, _] = self.shape.window(self.reach);
        let prefix = &self.prefix;
        put!(text, "{element} {reader}(int qp_dx, int qp_dy) {{");
        put!(
            text,
            "    bool qp_inside = abs(qp_dx) <= {across} && abs(qp_dy) <= {down};"
        );
        put!(
            text,
            "    ivec2 qp_at = QP_CELL(qp_cell) + ivec2({across}, {down});"
        );
        put!(text, "    if (qp_inside) qp_at += ivec2(qp_dx, qp_dy);");
        put!(
            text,
            "    return qp_inside ? {prefix}cells[qp_at.y * {width} + qp_at.x] : {element}(qp_special.y);"
        );
        put!(text, "}}");
    }

    /// An invocation's cells, across and down.
    fn cells(&self) -> [isize; 2] {
        self.shape.cells.map(|count| count as isize)
    }

    /// The window's cells, row by row.
    fn window(&self) -> impl Iterator<Item = Cell> {
        let span = |axis: usize| {
            let reach = self.reach[axis] as isize;
            -reach..self.cells()[axis] + reach
        };
        span(Y).flat_map(move |y| span(X).map(move |x| [x, y]))
    }

    fn is_own(&self, cell: Cell) -> bool {
        [X, Y]
            .iter()
            .all(|&axis| (0..self.cells()[axis]).contains(&cell[axis]))
    }

    /// Whether a cell of the window comes by a shuffle, from the invocation to the left or right.
    fn is_shuffled(&self, cell: Cell) -> bool {
        self.shape.shuffles && !(0..self.cells()[X]).contains(&cell[X])
    }

    /// The invocation's own cells that a neighbour reads from shared memory.
    fn rim(&self) -> Vec<Cell> {
        let is_near_a_side = |cell: Cell, axis: usize| {
            let reach = self.shape.shared_reach(self.reach)[axis] as isize;
            cell[axis] < reach || cell[axis] + reach >= self.cells()[axis]
        };
        let own = self.window().filter(|&cell| self.is_own(cell));
        own.filter(|&cell| is_near_a_side(cell, X) || is_near_a_side(cell, Y))
            .collect()
    }

    /// The variable for one of the invocation's own cells.
    fn own(&self, [x, y]: Cell) -> String {
        format!("{}[{}]", self.value, y * self.cells()[X] + x)
    }

    /// The variable for a cell of the window.
    fn held(&self, cell: Cell) -> String {
        let [x, y] = [X, Y].map(|axis| cell[axis] + self.reach[axis] as isize);
        let width = self.shape.window(self.reach)[X] as isize;
        format!("{}cells[{}]", self.prefix, y * width + x)
    }

    /// Where shared memory keeps a cell of one's own rim or a neighbour's. Like cells of all the
    /// invocations lie side by side, so a warp reads or writes them in one go.
    fn shared(&self, cell: Cell, rim: &[Cell]) -> String {
        let cells = self.cells();
        let [across, down] = [X, Y].map(|axis| cell[axis].div_euclid(cells[axis]));
        let neighbour = down * self.shape.invocations[X] as isize + across;
        let theirs = [X, Y].map(|axis| cell[axis].rem_euclid(cells[axis]));
        // The rim is in order, row by row.
        let slot = rim.partition_point(|&[x, y]| (y, x) < (theirs[Y], theirs[X]));
        let offset = (slot * self.shape.threads()) as isize + neighbour;
        format!("qp_rims[QP_SLACK + qp_thread + {offset}]")
    }
}
