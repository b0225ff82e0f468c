//! `quadpass compare`: the largest difference between two files. It needs no GL.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::files::{self, Data, Origin, ReadOptions};
use crate::globals::Globals;
use crate::number::{self, brief};

/// Find the largest difference between two images or arrays
#[derive(clap::Args)]
#[command(after_help = "\
An integer image runs from 0 to 1, so one 8-bit level is just under 0.004. NaN equals NaN.

Examples:
  quadpass compare result.npy expected.npy --tol 1e-5
  quadpass compare soft.png reference.tif --tol 0.004")]
pub struct Args {
    /// An image or an array; - is standard input
    a: PathBuf,

    /// Another of the same size, in any format
    b: PathBuf,

    /// Exit with status 1 if any difference is larger than this
    #[arg(long, value_name = "T", default_value = "0", allow_hyphen_values = true, value_parser = number::not_negative)]
    tol: f64,

    #[command(flatten)]
    read: ReadOptions,
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Result<ExitCode> {
        self.read.set_inputs([&self.a, &self.b])?;
        let read = |path| {
            let (data, notes) = files::read(path, &self.read)?;
            notes.iter().for_each(|note| globals.note(note));
            anyhow::Ok(data)
        };
        let (a, b) = (read(&self.a)?, read(&self.b)?);
        let [first, second] = [&self.a, &self.b].map(|path| files::source_name(path));
        ensure!(
            shape(&a, &b) == shape(&b, &a),
            "the sizes differ: {first} has {}, but {second} has {}",
            a.size(),
            b.size()
        );
        if a.alpha().zip(b.alpha()).is_some_and(|(a, b)| a != b) {
            globals.note("only one of the images is premultiplied; they are compared as stored");
        }

        let pair = |index| [&a, &b].map(|data| data.samples.value(index));
        let (count, mut past, mut largest, mut at) = (a.samples.len(), 0_usize, 0.0, 0);
        for index in 0..count {
            let difference = difference(pair(index));
            past += usize::from(difference > self.tol);
            if difference > largest {
                (largest, at) = (difference, index);
            }
        }

        let mut report = format!("largest difference {}", brief(largest));
        if largest > 0.0 {
            let [here, there] = pair(at);
            report += &format!(
                " at {}: {here:?} against {there:?}\n{past} of {count} values differ by more than {}",
                place(&a, at),
                brief(self.tol)
            );
        }
        // The status is the answer, so a reader that has gone away must not change it.
        match writeln!(std::io::stdout(), "{report}") {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(ExitCode::from(u8::from(past > 0))),
        }
    }
}

/// The rows, columns and channels. A 1-D array is a row, or a column if `other` is one.
fn shape(data: &Data, other: &Data) -> [usize; 3] {
    match data.origin {
        Origin::Array { rank: 1 } if other.rows > 1 => [data.cols, 1, 1],
        _ => [data.rows, data.cols, data.channels],
    }
}

/// NaN is no distance from NaN, and infinitely far from all else.
fn difference([a, b]: [f32; 2]) -> f64 {
    match (a.is_nan(), b.is_nan()) {
        (true, true) => 0.0,
        (false, false) if a == b => 0.0,
        (false, false) => (f64::from(a) - f64::from(b)).abs(),
        _ => f64::INFINITY,
    }
}

fn place(data: &Data, index: usize) -> String {
    let (element, channel) = (index / data.channels, index % data.channels);
    let (row, col) = (element / data.cols, element % data.cols);
    match (&data.origin, data.channels) {
        (Origin::Array { rank: 1 }, _) => format!("index {index}"),
        (_, 1) => format!("row {row}, column {col}"),
        _ => format!("row {row}, column {col}, channel {channel}"),
    }
}
