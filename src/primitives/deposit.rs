//! Adds values to the elements around 2-D positions: sampling, run backwards.
//!
//! Each of the four elements around a position takes its turn. Its column and row become the number
//! of a cell, the value is weighted by its share, and a scatter does the rest.

use super::builder::pass;
use super::digits::{self, EXAM_RADIX, exam_digit, exam_number};
use super::{lanes, scatter};
use crate::border::{Border, Edge};
use crate::error::Result;
use crate::exam::{Answer, Exam};
use crate::geom::{Shape, X, Y};
use crate::grid::Grid;
use crate::shader::{BuiltIn, built_in};

static CORNER: BuiltIn = built_in!(
    "corners",
    ["src"],
    ["primitives/corner.glsl"],
    exam_of_corner
);
static CELL: BuiltIn = built_in!(
    "cells",
    ["src"],
    ["primitives/digits.glsl", "primitives/cell.glsl"],
    exam_of_cell
);
static WEIGH: BuiltIn = built_in!(
    "weights",
    ["src", "shares"],
    ["primitives/weigh.glsl"],
    exam_of_weigh
);

/// The elements that share a value, counted from the one above and to the left of its position.
const AROUND: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];

pub(crate) struct Deposit<'a> {
    /// x and y.
    pub positions: &'a Grid,
    pub values: &'a Grid,
    pub is_bilinear: bool,
    pub border: Border,
}

impl Deposit<'_> {
    pub fn corners(&self) -> &'static [[f32; 2]] {
        if self.is_bilinear {
            &AROUND
        } else {
            &AROUND[..1]
        }
    }

    /// `target` with the values added.
    pub fn onto(&self, target: &Grid) -> Result<Grid> {
        let mut total: Option<Grid> = None;
        for &corner in self.corners() {
            let sums = self.sums_at(corner, target.shape())?;
            total = Some(scatter::add(total.as_ref().unwrap_or(target), &sums)?);
        }
        Ok(total.expect("there is a corner"))
    }

    fn sums_at(&self, corner: [f32; 2], target: Shape) -> Result<Grid> {
        let context = &self.positions.context;
        let shape = self.positions.shape();
        // With rows whose length is a power of two, a shader can number the cells exactly.
        let cells = Shape::new(target.rows, target.cols.next_power_of_two());

        let places = self.around(corner, target, false)?;
        let digits = digits::count(context, cells.area());
        let keys = pass(context, &CELL)
            .point(&places)
            .make(shape, digits, |_, uniforms| {
                digits::set_radix(uniforms, context);
                uniforms.floats("row_length", 1, &[cells.cols as f32]);
            })?;

        let shares = self.around(corner, target, true)?;
        let weigh = pass(context, &WEIGH).point(self.values).point(&shares);
        let weighted = weigh.make(shape, self.values.channels(), |_, _| {})?;
        lanes::map_planes(&weighted, |plane| scatter::sums(&keys, plane, cells))
    }

    /// The column and row of one corner for each position, or its two shares.
    fn around(&self, corner: [f32; 2], target: Shape, shares: bool) -> Result<Grid> {
        let pass = pass(&self.positions.context, &CORNER)
            .define("EDGE", self.border.edge() as usize)
            .define("SHARES", shares.into())
            .point(self.positions);
        pass.make(self.positions.shape(), 2, |_, uniforms| {
            uniforms.ints("target_size", target.xy().map(|len| len as i64));
            uniforms.floats(
                "corner",
                3,
                &[corner[X], corner[Y], self.is_bilinear.into()],
            );
        })
    }
}

fn exam_of_corner(exam: &mut Exam<'_>) -> Answer {
    use Edge::{Clamp, Constant, Inside, Mirror, Reflect, Wrap};
    const TARGET: [i64; 2] = [3, 4];
    let edge = [Inside, Clamp, Reflect, Mirror, Wrap, Constant][exam.define("EDGE")];
    let shares = exam.define("SHARES") == 1;
    let size = exam.piece();
    // Positions may be 8-bit data, so these are the usual values from 0 to 1.
    let src = exam.input(size, 0);
    exam.ints("target_size", TARGET);
    exam.floats("corner", 3, &[0.0, 1.0, 1.0]);

    Answer::new(size, move |at, axis| {
        let position = src.at(at, axis) - 0.5;
        let element = position.floor() as i64 + axis as i64;
        let past = position - position.floor();
        if !shares {
            edge.fold(element, TARGET[axis]) as f64
        } else if edge == Constant && element < 0 {
            0.0
        } else {
            [1.0 - past, past][axis]
        }
    })
}

fn exam_of_cell(exam: &mut Exam<'_>) -> Answer {
    const ROW_LENGTH: usize = 4;
    let size = exam.piece();
    let digits = exam.output().channels;
    let bound = EXAM_RADIX.pow(digits as u32);
    exam.input_of(size, |at, axis| {
        let number = exam_number(at, bound);
        [number % ROW_LENGTH, number / ROW_LENGTH][axis] as f64
    });
    exam.floats("radix", 1, &[EXAM_RADIX as f32]);
    exam.floats("row_length", 1, &[ROW_LENGTH as f32]);
    Answer::new(size, move |at, lane| {
        exam_digit(exam_number(at.map(|at| at as usize), bound), digits, lane)
    })
}

fn exam_of_weigh(exam: &mut Exam<'_>) -> Answer {
    let size = exam.piece();
    let src = exam.input(size, 0);
    let shares = exam.input(size, 0);
    Answer::new(size, move |at, lane| {
        src.at(at, lane) * shares.at(at, X) * shares.at(at, Y)
    })
}
