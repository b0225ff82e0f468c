//! `quadpass matmul`: the product of two matrices.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use quadpass::{MatmulOptions, Shape, Stream};

use crate::files::{self, Data, Depth, Origin, Output, ReadOptions, Samples, WriteOptions};
use crate::globals::Globals;
use crate::{number, progress};

/// Multiply two matrices: alpha * A * B + beta * C
#[derive(clap::Args)]
#[command(after_help = "\
As in NumPy, a 1-D .npy is a row on the left and a column on the right.

Examples:
  quadpass matmul a.csv b.csv
  quadpass matmul a.npy b.npy -o product.npy
  quadpass matmul x.csv x.csv --transpose-a -o gram.csv
  quadpass matmul a.mtx x.npy --alpha -1 --add b.npy -o residual.npy")]
pub struct Args {
    /// The left matrix; - is standard input
    a: PathBuf,

    /// The right matrix
    b: PathBuf,

    /// The file to write [default: print the result]
    #[arg(short = 'o', long, value_name = "OUT")]
    out: Option<PathBuf>,

    /// Use the transpose of A
    #[arg(long)]
    transpose_a: bool,

    /// Use the transpose of B
    #[arg(long)]
    transpose_b: bool,

    /// The factor of the product
    #[arg(long, value_name = "X", default_value = "1", allow_hyphen_values = true, value_parser = number::finite_f32)]
    alpha: f32,

    /// A matrix of the product's size, to be added to it
    #[arg(long, value_name = "C")]
    add: Option<PathBuf>,

    /// The factor of the matrix that --add gives [default: 1]
    #[arg(long, value_name = "X", requires = "add", allow_hyphen_values = true, value_parser = number::finite_f32)]
    beta: Option<f32>,

    /// Use one level of Strassen's method: faster on large matrices, with a weaker error bound
    #[arg(long)]
    strassen: bool,

    #[command(flatten)]
    write: WriteOptions,

    #[command(flatten)]
    read: ReadOptions,
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Result<ExitCode> {
        self.read
            .set_inputs([&self.a, &self.b].into_iter().chain(&self.add))?;
        let output = match &self.out {
            Some(path) => Output::new(path, &self.write)?,
            None => Output::printed(&self.write)?,
        };
        let (gpu, a, b, c) = thread::scope(|scope| {
            let options = &self.read;
            let start = |path| scope.spawn(move || read(path, options, globals));
            let join = |reader: thread::ScopedJoinHandle<'_, _>| {
                reader.join().unwrap_or_else(|panic| resume_unwind(panic))
            };
            let a = start(&self.a);
            // A file that is given twice is read once, so it may be standard input.
            let b = (self.b != self.a).then(|| start(&self.b));
            let c = self.add.as_deref().map(start);
            (globals.open(), join(a), b.map(join), c.map(join))
        });
        let (a, b, c, gpu) = (a?, b.transpose()?, c.transpose()?, gpu?);

        let start = Instant::now();
        let multiply = || {
            self.multiply(
                &Stream::new(&gpu),
                [&a, b.as_ref().unwrap_or(&a)],
                c,
                &output,
            )
        };
        let product = progress::of_ops(globals, &gpu, multiply).with_context(|| {
            let [a, b] = [&self.a, &self.b].map(|path| files::source_name(path));
            format!("{a} times {b}")
        })?;
        let working = start.elapsed();
        let start = Instant::now();
        drop((a, b));
        output
            .write(&product)?
            .iter()
            .for_each(|note| globals.note(note));
        globals.detail(format_args!(
            "product ({}): GPU {working:.1?}, write {:.1?}",
            product.size(),
            start.elapsed()
        ));
        Ok(ExitCode::SUCCESS)
    }

    fn multiply(
        &self,
        stream: &Stream,
        [a, b]: [&Data; 2],
        c: Option<Data>,
        output: &Output,
    ) -> Result<Data> {
        // A vector is its own transpose. It is read as a row, and on the right it is a column.
        let options = MatmulOptions::default()
            .alpha(self.alpha)
            .beta(c.as_ref().map_or(0.0, |_| self.beta.unwrap_or(1.0)))
            .transpose_a(self.transpose_a && !is_vector(a))
            .transpose_b(self.transpose_b && !is_vector(b))
            .strassen(self.strassen);
        let left = a.view()?;
        let right = match is_vector(b) {
            true => b.view_as(Shape::new(b.cols, 1))?,
            false => b.view()?,
        };
        let Shape { rows, cols } = options.output_shape(left.shape(), right.shape())?;
        output.check(rows, cols, 1)?;
        let rank = 2 - usize::from(is_vector(a)) - usize::from(is_vector(b));

        let count = rows as u64 * cols as u64;
        let samples = match c.zip(self.add.as_ref()) {
            None => Samples::zeros(Depth::F32, count)
                .with_context(|| format!("the product has {rows} rows by {cols} columns"))?,
            Some((c, path)) => {
                // Text cannot say that it is 1-D, so a row or a column serves for a vector.
                let as_line =
                    (rank < 2 || is_vector(&c)) && rows.min(cols) == 1 && c.rows.min(c.cols) == 1;
                ensure!(
                    (c.rows, c.cols) == (rows, cols)
                        || (as_line && c.samples.len() as u64 == count),
                    "the product has {rows} rows by {cols} columns, but {} has {}",
                    files::source_name(path),
                    c.size()
                );
                c.samples.into_floats()?
            }
        };
        let mut product = Data {
            rows,
            cols,
            channels: 1,
            samples,
            origin: Origin::Array { rank },
        };
        stream.matmul(left, right, product.view_mut()?, &options)?;
        Ok(product)
    }
}

fn is_vector(data: &Data) -> bool {
    data.origin == Origin::Array { rank: 1 }
}

fn read(path: &Path, options: &ReadOptions, globals: &Globals) -> Result<Data> {
    let name = files::source_name(path);
    let start = Instant::now();
    let (data, notes) = files::read(path, options)?;
    notes.iter().for_each(|note| globals.note(note));
    let Data {
        rows,
        cols,
        channels,
        ..
    } = data;
    ensure!(
        data.origin != Origin::Array { rank: 3 },
        "{name} is not a matrix: it is a 3-D array of shape ({rows}, {cols}, {channels})"
    );
    ensure!(
        channels == 1,
        "{name} is not a matrix: it is an image with {channels} channels"
    );
    globals.detail(format_args!(
        "{name} ({}): read {:.1?}",
        data.size(),
        start.elapsed()
    ));
    Ok(data)
}
