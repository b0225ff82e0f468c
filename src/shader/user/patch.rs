//! Writes a compute shader that takes many steps of some bodies in one pass.
//!
//! A workgroup loads a *patch* of every input into its registers, and each invocation holds a few
//! *cells* of that. Before a body reads a window, the invocations *exchange* the rims of their cells.
//! A cell at the patch's side has no neighbour to ask, so each step spoils one more ring of cells.
//! Those rings are the *halo*. They are not stored, and patches overlap by them:
//!
//! ```text
//! loaded       a b c d e f g h            a patch of 8 cells, and a window of radius 1
//! step 0       . b c d e f g .
//! step 1       . . c d e f . .            c to f are stored
//! next patch           e f g h i j k l
//! ```
//!
//! For one body with one field, `main` is:
//!
//! ```text
//! qp_in0_load_cells();                       into qp_value0
//! for (each step) {
//!     qp_window1_0_exchange();               from qp_value0
//!     qp_window1_0_mend();                   applies the border
//!     for (each cell) qp_part1(p);           into qp_value1
//!     qp_value0 = qp_value1;
//! }
//! qp_store_results();
//! ```
//!
//! `ring` writes the windows, and `glsl/lib/patch*` have the rest. Every loop over cells is
//! unrolled by a macro, since an array stays in registers only if all its indices are constants.

use super::part::{Part, value_name};
use super::ring::Ring;
use super::{Content, Role, UserInput};
use crate::border::{Border, Edge};
use crate::geom::{X, Y};
use crate::shader::text::{define, define_each, put};
use crate::shader::{glsl, input_prefix};

/// The shape of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PatchShape {
    /// A workgroup's invocations, across and down.
    pub invocations: [usize; 2],
    /// An invocation's cells, across and down. The first is a multiple of 4.
    pub cells: [usize; 2],
    /// Whether invocations that are side by side *shuffle* their cells, as `glsl/lib/patch.glsl`
    /// explains. Only what goes up or down then passes through shared memory.
    pub shuffles: bool,
}

impl PatchShape {
    /// In elements, across and down.
    pub fn size(self) -> [usize; 2] {
        [X, Y].map(|axis| self.invocations[axis] * self.cells[axis])
    }

    pub fn threads(self) -> usize {
        self.invocations[X] * self.invocations[Y]
    }

    pub fn cell_count(self) -> usize {
        self.cells[X] * self.cells[Y]
    }

    /// The cells of an invocation's window, across and down.
    pub fn window(self, reach: [usize; 2]) -> [usize; 2] {
        [X, Y].map(|axis| reach[axis] + self.cells[axis] + reach[axis])
    }

    /// For windows with these reaches.
    pub fn shared_bytes(self, reaches: &[[usize; 2]]) -> usize {
        (self.threads() * self.rim(reaches) + 2 * self.slack(reaches)) * size_of::<f32>()
    }

    /// The part of a window's reach that shared memory serves.
    pub(super) fn shared_reach(self, reach: [usize; 2]) -> [usize; 2] {
        if self.shuffles { [0, reach[Y]] } else { reach }
    }

    /// The most cells that an invocation puts in shared memory. An array cannot be empty.
    fn rim(self, reaches: &[[usize; 2]]) -> usize {
        let rim = |&reach: &[usize; 2]| {
            let reach = self.shared_reach(reach);
            let [across, down] =
                [X, Y].map(|axis| self.cells[axis].saturating_sub(2 * reach[axis]));
            self.cell_count() - across * down
        };
        reaches.iter().map(rim).fold(1, usize::max)
    }

    /// How far the number of the invocation that holds a cell of one's window may be from one's own.
    fn slack(self, reaches: &[[usize; 2]]) -> usize {
        let slack = |&reach: &[usize; 2]| {
            let reach = self.shared_reach(reach);
            let [across, down] = [X, Y].map(|axis| reach[axis].div_ceil(self.cells[axis]));
            down * self.invocations[X] + across
        };
        reaches.iter().map(slack).max().unwrap_or(0)
    }
}

/// How a part reads one of its inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    /// Anywhere in a constant, through a texture of its own.
    Texture,
    /// Only the cell that it computes.
    Point,
    /// Up to `reach` cells around that.
    Window {
        reach: [usize; 2],
        border: [Border; 2],
    },
}

/// All that the shader is written from.
pub(crate) struct Patchwork<'a> {
    pub shape: PatchShape,
    /// Along which axes the windows wrap. Either all that reach along an axis do, or none.
    pub wraps: [bool; 2],
    /// Each part, with how it reads each of its inputs.
    pub parts: &'a [(Part<'a>, Vec<Reading>)],
    /// The channels of each value.
    pub channels: &'a [usize],
    /// The values that are loaded into cells. They are the body's first inputs, and those of its parts
    /// that have a texture follow.
    pub loaded: &'a [usize],
    pub results: &'a [usize],
    /// After each step, so many of the results replace the values 0, 1 and so on.
    pub fields: usize,
}

/// The statements of `main` that the bodies bring.
#[derive(Default)]
struct Statements {
    before_steps: String,
    in_a_step: String,
}

impl Patchwork<'_> {
    pub fn content(&self) -> Content {
        let mut text = String::new();
        let mut inputs = Vec::new();
        let mut statements = Statements::default();
        self.add_common(&mut text);

        for (unit, &value) in self.loaded.iter().enumerate() {
            let prefix = input_prefix(unit);
            let loader = glsl!("lib/patch_input.glsl").replace("IN_", &prefix);
            text += &loader.replace("VALUE", &value_name(value));
            put!(statements.before_steps, "    {prefix}load_cells();");
            inputs.push(UserInput::unread(
                format!("0_value{value}"),
                self.channels[value],
            ));
        }

        put!(text, "#define step_index qp_step");
        for (part, readings) in self.parts {
            let mut in_registers = Vec::new();
            for (index, &reading) in readings.iter().enumerate() {
                match reading {
                    Reading::Texture => {
                        inputs.push(part.own_input(index));
                        continue;
                    }
                    Reading::Point => {
                        part.add_point_reader(&mut text, index, &cell_of(part.reads[index]))
                    }
                    Reading::Window { reach, border } => {
                        self.add_window(&mut text, part, index, reach, border);
                        self.add_exchange(&mut statements, part, index);
                    }
                }
                in_registers.push(index);
            }
            part.add_body(&mut text, &in_registers, cell_of);

            let number = part.number;
            put!(
                text,
                "#define QP_RUN_PART{number}(i) qp_part{number}(qp_enter_cell(i));"
            );
            put!(
                statements.in_a_step,
                "    QP_EACH_CELL(QP_RUN_PART{number})"
            );
        }

        self.add_results(&mut text);
        self.add_main(&mut text, &statements);
        let outputs = self.results.iter().map(|&value| self.channels[value]);
        Content::fused(Role::Patch(self.shape), text, inputs, outputs.collect())
    }

    /// Adds what does not depend on the bodies' texts, and the cells of every value.
    fn add_common(&self, text: &mut String) {
        let shape = self.shape;
        let readings = self.parts.iter().flat_map(|(_, readings)| readings);
        let reaches = readings.filter_map(|reading| match reading {
            Reading::Window { reach, .. } => Some(*reach),
            Reading::Texture | Reading::Point => None,
        });
        let reaches: Vec<_> = reaches.collect();
        define(text, "QP_ACROSS", shape.invocations[X]);
        define(text, "QP_DOWN", shape.invocations[Y]);
        define(text, "QP_THREADS", shape.threads());
        define(text, "QP_COLUMNS", shape.cells[X]);
        define(text, "QP_ROWS", shape.cells[Y]);
        define(text, "QP_RIM", shape.rim(&reaches));
        define(text, "QP_SLACK", shape.slack(&reaches));
        put!(
            text,
            "#define QP_WRAPS bvec2({}, {})",
            self.wraps[X],
            self.wraps[Y]
        );
        define_each(text, "QP_EACH_CELL", 0..shape.cell_count());
        *text += glsl!("lib/patch.glsl");

        for value in 0..self.channels.len() {
            put!(text, "vec4 {}[QP_CELLS];", value_name(value));
        }
    }

    /// Adds the window through which `part` reads its input number `index`.
    fn add_window(
        &self,
        text: &mut String,
        part: &Part<'_>,
        index: usize,
        reach: [usize; 2],
        border: [Border; 2],
    ) {
        // Where the arrays wrap, the cells outside are loaded and stepped like any others.
        let edges = [X, Y].map(|axis| match border[axis].edge() {
            _ if reach[axis] == 0 || self.wraps[axis] => Edge::Inside,
            edge => edge,
        });
        let value = part.reads[index];
        let ring = Ring {
            shape: self.shape,
            reach,
            edges,
            fill: Border::fill_of(border),
            channels: self.channels[value],
            value: value_name(value),
            prefix: window_prefix(part, index),
        };
        ring.add(text, &part.reader(index));
    }

    /// Has `main` fill that window: in every step, or just once if its value never changes.
    fn add_exchange(&self, statements: &mut Statements, part: &Part<'_>, index: usize) {
        let value = part.reads[index];
        let is_constant = value >= self.fields && self.loaded.contains(&value);
        let prefix = window_prefix(part, index);
        let place = if is_constant {
            &mut statements.before_steps
        } else {
            &mut statements.in_a_step
        };
        put!(place, "    {prefix}exchange();");
        put!(place, "    if (qp_mends) {prefix}mend();");
    }

    fn add_results(&self, text: &mut String) {
        put!(text, "vec4 qp_result(int index, int i) {{");
        for (index, &value) in self.results.iter().enumerate() {
            put!(
                text,
                "    if (index == {index}) return {}[i];",
                value_name(value)
            );
        }
        put!(text, "    return vec4(0.0);");
        put!(text, "}}");
    }

    fn add_main(&self, text: &mut String, statements: &Statements) {
        let mut feedback = String::new();
        for (field, &result) in self.results[..self.fields].iter().enumerate() {
            feedback += &format!(" {}[i] = {}[i];", value_name(field), value_name(result));
        }
        put!(text, "#define QP_FEED_BACK(i){feedback}");

        put!(text, "void qp_prepare(bool qp_mends) {{");
        *text += &statements.before_steps;
        put!(text, "}}");
        put!(text, "void qp_take_step(bool qp_mends) {{");
        *text += &statements.in_a_step;
        put!(text, "    QP_EACH_CELL(QP_FEED_BACK)");
        put!(text, "}}");
        *text += glsl!("lib/patch_main.comp");
    }
}

/// The variable for the cell of a value that is being computed.
fn cell_of(value: usize) -> String {
    format!("{}[qp_cell]", value_name(value))
}

fn window_prefix(part: &Part<'_>, index: usize) -> String {
    format!("qp_window{}_{index}_", part.number)
}
