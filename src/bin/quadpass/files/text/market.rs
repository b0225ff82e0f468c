//! Matrix Market: a banner, a line of sizes, then a dense matrix column by column or the
//! entries of a sparse one. A symmetric matrix stores only one triangle.

use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::cells::{self, shown};
use super::number::{self, Shortest};
use super::options::TableOptions;
use crate::files::data::{Data, Notes};
use crate::files::limits;

const BANNER: &str = "%MatrixMarket";

pub fn begins(text: &str) -> bool {
    let start = text.trim_start();
    let start = if start.starts_with("%%") {
        &start[1..]
    } else {
        start
    };
    start
        .get(..BANNER.len())
        .is_some_and(|word| word.eq_ignore_ascii_case(BANNER))
}

/// Keeps Matrix Market that has lost its banner from passing as a table.
///
/// It cannot be read instead: only the banner says whether the matrix is symmetric.
pub fn check_unmarked(text: &str, options: &TableOptions, notes: &mut Notes) -> Result<()> {
    if options.delimiter.is_some() {
        return Ok(());
    }
    let lines = cells::lines(text).map(|(_, line)| line.trim());
    let mut lines = lines.filter(|line| !line.is_empty()).peekable();
    let has_comments = lines.peek().is_some_and(|line| line.starts_with('%'));
    let mut lines = lines.filter(|line| !line.starts_with('%'));
    let whole = |word: &str| word.parse::<u64>().ok();
    // A fourth word is enough to rule out a line of sizes.
    let words = lines.next().unwrap_or_default().split_whitespace().take(4);
    let sizes: Option<Vec<_>> = words.map(whole).collect();

    let fits_its_sizes = match sizes.as_deref() {
        Some(&[rows, cols, entries]) => {
            let is_entry = |line: &str| {
                let mut words = line.split_whitespace();
                let mut index_up_to = |last| {
                    words
                        .next()
                        .and_then(whole)
                        .is_some_and(|i| (1..=last).contains(&i))
                };
                index_up_to(rows) && index_up_to(cols)
            };
            entries > 0 && lines.clone().all(is_entry) && lines.count() as u64 == entries
        }
        Some(&[_, _]) => lines.next().is_some_and(number::is_number),
        _ => return Ok(()),
    };
    // Whole numbers in a true table can fit by chance, so that alone is only a doubt.
    ensure!(
        !(options.named_mtx || has_comments && fits_its_sizes),
        "it looks like Matrix Market, but its first line is not the banner that says how to read \
         it, such as \"%{BANNER} matrix coordinate real general\""
    );
    if fits_its_sizes {
        notes.push(format!(
            "took it as a table, though it looks like Matrix Market without the %{BANNER} banner"
        ));
    }
    Ok(())
}

pub fn read(text: &str) -> Result<Data> {
    let mut lines = cells::lines(text)
        .map(|(number, line)| Line {
            number,
            text: line.trim(),
        })
        .filter(|line| !line.text.is_empty());
    let kind = Kind::parse(lines.next().context("it has no banner")?)?;
    let mut lines = lines.filter(|line| !line.text.starts_with('%'));
    let sizes = lines
        .next()
        .context("the file ends before the matrix's size")?;
    let (rows, cols, stated) = if kind.sparse {
        let [rows, cols, entries] = sizes.fields("rows, columns and entries")?;
        (
            sizes.count(rows)?,
            sizes.count(cols)?,
            Some(sizes.count(entries)?),
        )
    } else {
        let [rows, cols] = sizes.fields("rows and columns")?;
        (sizes.count(rows)?, sizes.count(cols)?, None)
    };
    let elements = limits::elements(rows, cols)?;
    ensure!(
        kind.symmetry == Symmetry::General || rows == cols,
        "line {}: a symmetric matrix must be square, not {rows} by {cols}",
        sizes.number
    );
    let expected = stated.unwrap_or(match kind.symmetry {
        Symmetry::General => elements,
        Symmetry::Symmetric => (elements + rows) / 2,
        Symmetry::Skew => (elements - rows) / 2,
    });
    let found = lines.clone().count() as u64;
    ensure!(
        found == expected,
        "line {} calls for {expected} entries, one to a line, but the file has {found}",
        sizes.number
    );

    let values = limits::zeros(elements)?;
    let mut matrix = Matrix {
        rows: rows as usize,
        cols: cols as usize,
        kind,
        values,
    };
    if kind.sparse {
        matrix.fill_sparse(lines)
    } else {
        matrix.fill_dense(lines)
    }?;
    Ok(Data::matrix(matrix.rows, matrix.cols, matrix.values))
}

pub fn write(writer: &mut impl Write, rows: usize, cols: usize, values: &[f32]) -> Result<()> {
    writeln!(writer, "%{BANNER} matrix array real general\n{rows} {cols}")?;
    for index in 0..values.len() {
        writeln!(
            writer,
            "{}",
            Shortest(values[index % rows * cols + index / rows])
        )?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

#[derive(Clone, Copy)]
struct Kind {
    sparse: bool,
    /// Entries have no values, and stand for ones.
    pattern: bool,
    symmetry: Symmetry,
}

impl Kind {
    fn parse(banner: Line) -> Result<Self> {
        let [_, object, layout, field, symmetry] =
            banner.fields("%%MatrixMarket matrix, then a layout, a number type and a symmetry")?;
        let choose = |word: &str, choices: &[&str]| {
            choices
                .iter()
                .position(|choice| word.eq_ignore_ascii_case(choice))
                .ok_or_else(|| {
                    let (line, word, choices) = (banner.number, shown(word), choices.join(", "));
                    anyhow!("line {line}: {word} cannot be read; it must be one of {choices}")
                })
        };
        choose(object, &["matrix"])?;
        let sparse = choose(layout, &["array", "coordinate"])? == 1;
        let pattern = choose(
            field,
            &["pattern", "real", "double", "integer", "unsigned-integer"],
        )? == 0;
        ensure!(
            sparse || !pattern,
            "line {}: an array cannot be a pattern",
            banner.number
        );
        let symmetry = match choose(
            symmetry,
            &["general", "skew-symmetric", "symmetric", "hermitian"],
        )? {
            0 => Symmetry::General,
            1 => Symmetry::Skew,
            _ => Symmetry::Symmetric,
        };
        Ok(Self {
            sparse,
            pattern,
            symmetry,
        })
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn fields<const N: usize>(self, meaning: &str) -> Result<[&'a str; N]> {
        let mut words = self.text.split_whitespace();
        let fields = std::array::from_fn(|_| words.next().unwrap_or_default());
        ensure!(
            !fields.contains(&"") && words.next().is_none(),
            "line {}: expected {meaning}, but found {}",
            self.number,
            shown(self.text)
        );
        Ok(fields)
    }

    fn count(self, word: &str) -> Result<u64> {
        let line = self.number;
        word.parse()
            .map_err(|_| anyhow!("line {line}: {} is not a size or an index", shown(word)))
    }

    fn value(self, word: &str) -> Result<f32> {
        number::parse_plain(word)
            .map_err(|fault| anyhow!("line {}: {} {fault}", self.number, shown(word)))
    }
}

struct Matrix {
    rows: usize,
    cols: usize,
    kind: Kind,
    values: Vec<f32>,
}

impl Matrix {
    fn fill_dense<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>) -> Result<()> {
        let (rows, symmetry) = (self.rows, self.kind.symmetry);
        let top = |col| match symmetry {
            Symmetry::General => 0,
            Symmetry::Symmetric => col,
            Symmetry::Skew => col + 1,
        };
        let places = (0..self.cols).flat_map(|col| (top(col)..rows).map(move |row| (row, col)));
        for (line, (row, col)) in lines.zip(places) {
            let [value] = line.fields("one value")?;
            self.set(row, col, line.value(value)?);
        }
        Ok(())
    }

    /// Entries that repeat a place are added, as in SciPy.
    fn fill_sparse<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>) -> Result<()> {
        let (mut above, mut below) = (false, false);
        for line in lines {
            let (row, col, value) = if self.kind.pattern {
                let [row, col] = line.fields("a row and a column")?;
                (line.count(row)?, line.count(col)?, 1.0)
            } else {
                let [row, col, value] = line.fields("a row, a column and a value")?;
                (line.count(row)?, line.count(col)?, line.value(value)?)
            };
            let place = || format!("line {}: row {row}, column {col}", line.number);
            let (rows, cols) = (self.rows, self.cols);
            if !(1..=rows as u64).contains(&row) || !(1..=cols as u64).contains(&col) {
                bail!(
                    "{} is outside the {rows} by {cols} matrix, counted from 1",
                    place()
                );
            }
            let (row, col) = (row as usize - 1, col as usize - 1);
            let old = self.values[row * cols + col];
            (above, below) = (above || row < col, below || row > col);
            match self.kind.symmetry {
                Symmetry::General => {}
                Symmetry::Skew if row == col && value != 0.0 => {
                    bail!(
                        "{} is on the diagonal of a skew-symmetric matrix, but not 0",
                        place()
                    );
                }
                _ if above && below && row != col && old != 0.0 => {
                    bail!(
                        "{} is given in both triangles of a symmetric matrix",
                        place()
                    );
                }
                _ => {}
            }
            let sum = old + value;
            if sum.is_infinite() && old.is_finite() && value.is_finite() {
                bail!("{} adds up to too much for a 32-bit float", place());
            }
            self.set(row, col, sum);
        }
        Ok(())
    }

    fn set(&mut self, row: usize, col: usize, value: f32) {
        match self.kind.symmetry {
            Symmetry::General => {}
            Symmetry::Symmetric => self.values[col * self.cols + row] = value,
            Symmetry::Skew => self.values[col * self.cols + row] = -value,
        }
        self.values[row * self.cols + col] = value;
    }
}
