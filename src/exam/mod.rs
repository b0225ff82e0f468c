//! Exams: small problems with known answers, which a built-in program sits before it is trusted.
//!
//! A link that succeeds proves little. An old driver that finds a shader too long may swap in a
//! dummy, skip the draw, or run code whose registers it never allocated, and raise no error.
//!
//! So each built-in body has a function that sets its exam. It asks an [`Exam`] for inputs, gives
//! its uniforms values, and returns the [`Answer`], worked out in `f64`. The very program that is
//! about to do real work is launched on those inputs, by `exec::examine`. Nothing here calls GL.

mod sheet;

use std::rc::Rc;

pub(crate) use sheet::{Reader, Sheet};

use crate::border::Edge;
use crate::geom::{X, Y};
use crate::layout::Layout;

/// The largest error that passes, relative to 1 or to the answer if that is larger. An exam is to
/// catch a wrong program, and a right one may round differently on each GPU.
const TOLERANCE: f64 = 1e-4;

/// The longest sides of an exam's piece: more than one of most workgroups, and still quick on a CPU.
const LARGEST_PIECE: [usize; 2] = [69, 19];

/// The value of one of a body's uniforms.
#[derive(Debug)]
pub(crate) enum Setting {
    Ints(Vec<i32>),
    /// How many floats make one vector, and the floats.
    Floats(usize, Vec<f32>),
}

/// The program that is examined.
#[derive(Debug)]
pub(crate) struct Candidate<'a> {
    pub defines: &'a [(&'static str, usize)],
    pub readers: &'a [Reader],
    pub output: Layout,
    /// The quads that one workgroup, or one fragment, computes.
    pub covers: [usize; 2],
    /// The longest side of a texture.
    pub max_texels: usize,
}

/// An exam being set.
#[derive(Debug)]
pub(crate) struct Exam<'a> {
    candidate: &'a Candidate<'a>,
    /// Whether the inputs go on past all that is read, as they do in the middle of a large array.
    interior: bool,
    pub sheets: Vec<Rc<Sheet>>,
    pub settings: Vec<(&'static str, Setting)>,
}

/// The right value for an element's position and a lane of it. NaN means that any will do.
pub(crate) type Values = Box<dyn Fn([i64; 2], usize) -> f64>;

/// What a program must write.
pub(crate) struct Answer {
    /// The size of the piece, in elements.
    pub size: [usize; 2],
    /// One for each of the body's outputs.
    pub outputs: Vec<Values>,
    pub tolerance: f64,
}

impl Answer {
    pub fn new(size: [usize; 2], values: impl Fn([i64; 2], usize) -> f64 + 'static) -> Self {
        Self {
            size,
            outputs: vec![Box::new(values)],
            tolerance: TOLERANCE,
        }
    }
}

impl<'a> Exam<'a> {
    pub fn new(candidate: &'a Candidate<'a>, interior: bool) -> Self {
        Self {
            candidate,
            interior,
            sheets: Vec::new(),
            settings: Vec::new(),
        }
    }

    /// The value of one of the body's macros, if it is defined.
    pub fn defined(&self, name: &str) -> Option<usize> {
        let mut defines = self.candidate.defines.iter();
        defines
            .find(|define| define.0 == name)
            .map(|define| define.1)
    }

    /// The value of one of the body's macros, or 0.
    pub fn define(&self, name: &str) -> usize {
        self.defined(name).unwrap_or(0)
    }

    pub fn output(&self) -> Layout {
        self.candidate.output
    }

    /// How the program reads the input that will be made next.
    fn next_reader(&self) -> Reader {
        self.candidate.readers[self.sheets.len()]
    }

    /// The layout of that input.
    pub fn next_layout(&self) -> Layout {
        self.next_reader().layout
    }

    /// The longest side that every array of the exam can have. It is 16 at least.
    pub fn room(&self) -> usize {
        let Candidate {
            readers,
            output,
            max_texels,
            ..
        } = *self.candidate;
        let layouts = readers.iter().map(|reader| reader.layout).chain([output]);
        layouts.fold(max_texels, |room, layout| {
            room.min(layout.columns(max_texels))
        })
    }

    /// The size for a piece: a little more than one workgroup, and ragged at its far edges. It
    /// leaves half of the room for what lies around it.
    pub fn piece(&self) -> [usize; 2] {
        let Candidate { covers, output, .. } = *self.candidate;
        let wanted = [covers[X] * output.per_quad() + 5, covers[Y] + 2];
        [X, Y].map(|axis| wanted[axis].min(LARGEST_PIECE[axis]).min(self.room() / 2))
    }

    /// The furthest that a body may read around a piece: whole quads, and 4 at least.
    pub fn max_reach(&self) -> usize {
        self.room() / 16 * 4
    }

    /// Makes the next input, of which the body reads `size` elements and `reach` more on each side.
    pub fn input(&mut self, size: [usize; 2], reach: usize) -> Rc<Sheet> {
        /// Enough around a piece for its workgroups to find all their reads inside.
        const INTERIOR_MARGIN: usize = 16;

        let reader = self.next_reader();
        // With no margin, the reads meet the border. A reader compiled without one must not.
        let margin = reader.edges.map(|edge| {
            if self.interior {
                reach.max(INTERIOR_MARGIN).min(self.max_reach())
            } else if edge == Edge::Inside {
                reach
            } else {
                0
            }
        });
        let margin = margin.map(|margin| margin.next_multiple_of(4));
        let size = [X, Y].map(|axis| size[axis] + 2 * margin[axis]);
        let size = reader.mimic(size, self.candidate.max_texels);
        self.add(Sheet::scattered(reader, size, margin, self.sheets.len()))
    }

    /// Makes the next input of `size` elements, with the `value` for each position and lane. Its
    /// layout must hold floats, unless they are all from 0 to 1.
    pub fn input_of(
        &mut self,
        size: [usize; 2],
        value: impl Fn([usize; 2], usize) -> f64,
    ) -> Rc<Sheet> {
        let reader = self.next_reader();
        let size = reader.mimic(size, self.candidate.max_texels);
        self.add(Sheet::from_fn(reader, size, value))
    }

    /// Makes the next input a row of these elements.
    pub fn table(&mut self, elements: &[[f64; 4]]) {
        let reader = self.next_reader();
        let size = reader.mimic([elements.len(), 1], self.candidate.max_texels);
        self.add(Sheet::repeating(reader, size, elements));
    }

    fn add(&mut self, sheet: Sheet) -> Rc<Sheet> {
        let sheet = Rc::new(sheet);
        self.sheets.push(Rc::clone(&sheet));
        sheet
    }

    /// Sets an `int` or an `ivec`.
    pub fn ints<const N: usize>(&mut self, name: &'static str, values: [i64; N]) {
        let values = values.iter().map(|&value| value as i32).collect();
        self.settings.push((name, Setting::Ints(values)));
    }

    /// Sets a float or a vector of `width` floats, or an array of either.
    pub fn floats(&mut self, name: &'static str, width: usize, values: &[f32]) {
        self.settings
            .push((name, Setting::Floats(width, values.to_vec())));
    }
}

/// `count` weights that all differ, and add up to 1.
pub(crate) fn weights(count: usize) -> Vec<f32> {
    let total = count * (count + 1) / 2;
    (1..=count).map(|rank| rank as f32 / total as f32).collect()
}

/// Stands in for the exam of a body whose whole algorithm is rehearsed instead. It asks for nothing.
pub(crate) fn by_rehearsal(_: &mut Exam<'_>) -> Answer {
    Answer::new([0, 0], |_, _| f64::NAN)
}
