//! Finds the rectangle of numbers in a table, below its title and headings.
//!
//! A row is only ever left out with a note, and one that could be data is never left out:
//! it is an error that names the flag which settles it.

use anyhow::{Result, anyhow, bail, ensure};

use super::cells::{self, Delimiter, shown};
use super::dialect;
use super::number::{self, Decimal, Fault};
use super::options::ReadOptions;
use crate::files::data::{Data, Notes};
use crate::files::limits;

pub fn read(text: &str, options: &ReadOptions, notes: &mut Notes) -> Result<Data> {
    let lines = cells::lines(text).skip(options.header_rows.unwrap_or(0));
    let delimiter = options
        .delimiter
        .unwrap_or_else(|| dialect::delimiter(lines.clone(), options));
    let labels = options.label_columns.unwrap_or(0);
    let all = lines.map(|(number, line)| Row {
        number,
        line,
        delimiter,
        labels,
    });
    let rows = all
        .clone()
        .filter(|row| !row.is_blank() && !cells::is_comment(row.line));

    let first = match options.header_rows {
        Some(_) => rows.clone().next(),
        None => first_data_row(rows.clone()),
    };
    let first = first.ok_or_else(|| anyhow!("it holds no rows of numbers"))?;
    let above = rows.clone().take_while(|row| row.number < first.number);
    let width = first.filled().count();
    let headings = above
        .clone()
        .filter(|row| row.filled().count() == width)
        .last()
        .or(above.last());
    let body = rows.skip_while(|row| row.number < first.number);

    let decimal = match options.decimal {
        Some(decimal) => decimal,
        None => {
            let cells = body
                .clone()
                .flat_map(|r| r.cells().map(move |(c, cell)| (r.number, c, cell)));
            dialect::decimal(cells, delimiter)?
        }
    };
    let table = Table::new(first, headings, decimal)?;
    let values = table.values(body.clone())?;
    let data_rows = values.len() / table.cols();
    limits::elements(data_rows as u64, table.cols() as u64)?;

    if options.delimiter.is_none() && options.decimal.is_none() && delimiter == Delimiter::COMMA {
        table.check_commas(body.clone())?;
    }
    if options.label_columns.is_none() {
        table.check_index(&values)?;
    }
    note_skipped(all, first.number, notes);
    if options.header_rows.is_none() {
        table.note_doubts(&values, notes);
    }
    if options.decimal.is_none() && decimal == Decimal::Comma {
        notes.push("took the comma as the decimal mark".into());
    }
    Ok(Data::matrix(data_rows, table.cols(), values))
}

#[derive(Clone, Copy)]
struct Row<'a> {
    number: usize,
    line: &'a str,
    delimiter: Delimiter,
    labels: usize,
}

impl<'a> Row<'a> {
    /// The cells after the labels, each with its column, counted from 1.
    fn cells(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        (1..).zip(self.delimiter.split(self.line)).skip(self.labels)
    }

    fn filled(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        self.cells().filter(|(_, cell)| !cell.is_empty())
    }

    fn is_blank(self) -> bool {
        self.delimiter.split(self.line).all(str::is_empty)
    }

    /// The first and last columns that hold something.
    fn span(self) -> Option<(usize, usize)> {
        Some((self.filled().next()?.0, self.filled().last()?.0))
    }
}

/// The first row that is neither a title nor headings.
fn first_data_row<'a>(mut rows: impl Iterator<Item = Row<'a>> + Clone) -> Option<Row<'a>> {
    let is_numbers = |row: &Row| {
        row.filled().next().is_some() && row.filled().all(|(_, cell)| number::is_number(cell))
    };
    let width = rows
        .clone()
        .find(is_numbers)
        .map(|row| row.filled().count());
    rows.find(|row| {
        let mut cells = row.filled().map(|(_, cell)| cell);
        let Some(start) = cells.clone().next() else {
            return false;
        };
        // "Exported on 2024-05-01" has a value too, but not the shape of the rows below.
        let count = cells.clone().count();
        let is_title = !is_value(start) && !is_missing(start) && width.is_some_and(|w| w != count);
        !is_title && (cells.clone().any(is_value) || cells.all(is_missing))
    })
}

/// Whether `cell` is a number or was meant as one, like `12%` or `1.2.3`.
fn is_value(cell: &str) -> bool {
    number::is_number(cell)
        || cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic)
}

/// Whether `cell` is how R, a database or a spreadsheet marks a missing number.
fn is_missing(cell: &str) -> bool {
    ["NA", "N/A", "#N/A", "null", "none"]
        .iter()
        .any(|mark| cell.eq_ignore_ascii_case(mark))
        || cell.starts_with('#') && cell.ends_with(['!', '?'])
}

/// Where the numbers are. The first row of them sets the columns for the rest.
struct Table<'a> {
    first: Row<'a>,
    /// The last row above the numbers that names every column, or else the last of all.
    headings: Option<Row<'a>>,
    left: usize,
    right: usize,
    decimal: Decimal,
}

impl<'a> Table<'a> {
    fn new(first: Row<'a>, headings: Option<Row<'a>>, decimal: Decimal) -> Result<Self> {
        let Some((mut left, mut right)) = first.span() else {
            bail!("row {} has no cells after its labels", first.number);
        };
        // Empty columns at the sides are margins, unless they have headings.
        let named = headings
            .filter(|row| row.filled().nth(1).is_some())
            .and_then(Row::span);
        if let Some((from, to)) =
            named.filter(|&(_, to)| to <= first.labels + first.cells().count())
        {
            (left, right) = (left.min(from), right.max(to));
        }
        Ok(Self {
            first,
            headings,
            left,
            right,
            decimal,
        })
    }

    fn cols(&self) -> usize {
        self.right - self.left + 1
    }

    fn is_named(&self) -> bool {
        self.headings
            .is_some_and(|row| row.filled().count() == self.cols())
    }

    fn values(&self, body: impl Iterator<Item = Row<'a>>) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        for row in body {
            values
                .try_reserve(self.cols())
                .map_err(|_| limits::out_of_memory(4 * (values.len() + self.cols()) as u64))?;
            let mut last = 0;
            for (column, cell) in row.cells() {
                last = column;
                if (self.left..=self.right).contains(&column) {
                    let value = number::parse(cell, self.decimal);
                    values.push(value.map_err(|fault| self.bad_cell(row, column, cell, fault))?);
                } else if !cell.is_empty() {
                    ensure!(
                        self.first.cells().all(|(other, _)| other != column),
                        self.bad_cell(self.first, column, "", Fault::NotANumber)
                    );
                    bail!(self.ragged(row, column));
                }
            }
            ensure!(last >= self.right, self.ragged(row, last + 1));
        }
        Ok(values)
    }

    fn bad_cell(&self, row: Row, column: usize, cell: &str, fault: Fault) -> anyhow::Error {
        let place = format!("row {}, column {column}", row.number);
        let mut message = match cell {
            "" => format!("{place} is empty; write nan for a missing value"),
            _ => format!("{place}: {} {fault}", shown(cell)),
        };
        if fault == Fault::TooLarge {
            return anyhow!(message);
        }
        if number::is_number(cell) {
            let mark = if self.decimal == Decimal::Point {
                "point"
            } else {
                "comma"
            };
            message += &format!(" with a decimal {mark}, which the rest of the table has");
        } else if cell.contains(' ') && cell.split(' ').all(number::is_number) {
            message += "; if spaces separate the cells, give --delimiter space";
        } else if row.number == self.first.number {
            message += &format!(
                "; if the row is headings, give --header-rows {}",
                row.number
            );
            if column == self.left || cell.is_empty() && column < self.left {
                message += &format!("; if the column is labels, give --label-columns {column}");
            }
        }
        anyhow!(message)
    }

    fn ragged(&self, row: Row, column: usize) -> anyhow::Error {
        let (this, first) = (row.number, self.first.number);
        let commas = match row.delimiter {
            Delimiter::COMMA => "; if the commas are decimal marks, give --decimal comma",
            _ => "",
        };
        anyhow!(
            "row {this}, column {column}: the rows differ in length, with {} values here and {} in \
             row {first}; if row {first} is a title, give --header-rows {first}{commas}",
            row.filled().count(),
            self.cols()
        )
    }

    /// Refuses commas that look as much like parts of numbers as like delimiters.
    fn check_commas(&self, body: impl Iterator<Item = Row<'a>> + Clone) -> Result<()> {
        if self.is_named() {
            return Ok(());
        }
        let refuse = |row: Row, column| {
            Err(anyhow!(
                "row {}, column {column}: a comma in {} may be part of a number; give \
                 --delimiter comma if it separates cells, --decimal comma if it is a decimal \
                 mark, or --delimiter space --decimal point if it groups thousands",
                row.number,
                shown(row.line)
            ))
        };
        // One heading straight above what could be one column of numbers.
        if self
            .headings
            .is_some_and(|row| row.filled().count() == 1 && row.number + 1 == self.first.number)
            && body.clone().all(|row| number::is_number(row.line.trim()))
        {
            return refuse(self.first, self.left);
        }
        // The `050` of `1,050`: nobody writes a cell that way, unless all are padded.
        for row in body.filter(|row| row.line.contains(",0")) {
            for ((column, before), (_, after)) in row.cells().zip(row.cells().skip(1)) {
                let whole = after.split('.').next().unwrap_or_default();
                let digits = before.trim_start_matches('-');
                if whole.len() == 3
                    && whole.starts_with('0')
                    && whole.bytes().all(|byte| byte.is_ascii_digit())
                    && (1..=2).contains(&digits.len())
                {
                    return refuse(row, column);
                }
            }
        }
        Ok(())
    }

    /// Refuses the unnamed column of row numbers that pandas and R write by default.
    fn check_index(&self, values: &[f32]) -> Result<()> {
        let Some(headings) = self.headings else {
            return Ok(());
        };
        let names = headings.filled().count();
        let unnamed = names + 1 == self.cols()
            && (names > 1 || headings.span() == Some((self.right, self.right)));
        let mut column = values.iter().step_by(self.cols()).enumerate();
        ensure!(
            !(unnamed
                && [0.0, 1.0].contains(&values[0])
                && column.all(|(row, &value)| value == values[0] + row as f32)),
            "row {}, column {left}: this column has no heading and counts the rows; give \
             --label-columns {left} to leave it out, or --label-columns 0 to keep it",
            self.first.number,
            left = self.left
        );
        Ok(())
    }

    /// Points out a first row that may be pandas's numbered headings.
    fn note_doubts(&self, values: &[f32], notes: &mut Notes) {
        let (top, rest) = values.split_at(self.cols());
        if self.headings.is_none()
            && top.len() > 1
            && top
                .iter()
                .enumerate()
                .all(|(col, &value)| value == col as f32)
            && !self.first.line.contains('.')
            && rest.iter().any(|value| value.fract() != 0.0)
        {
            let row = self.first.number;
            notes.push(format!(
                "took row {row} as numbers; if it numbers the columns, give --header-rows {row}"
            ));
        }
    }
}

/// Says which rows were left out: those above row `first`, and gaps among the numbers.
fn note_skipped<'a>(rows: impl Iterator<Item = Row<'a>> + Clone, first: usize, notes: &mut Notes) {
    let mut above = rows
        .clone()
        .take_while(|row| row.number < first)
        .filter(|row| !row.is_blank());
    if let Some(top) = above.next() {
        notes.push(match above.last() {
            None => format!("took row {} as headings: {}", top.number, shown(top.line)),
            Some(last) => format!("took rows {} to {} as headings", top.number, last.number),
        });
    }
    let (mut gaps, mut pending, mut earliest) = (0, 0, None);
    for row in rows.skip_while(|row| row.number < first) {
        if row.is_blank() || cells::is_comment(row.line) {
            pending += 1;
            earliest.get_or_insert(row.number);
        } else {
            gaps += std::mem::take(&mut pending);
        }
    }
    match (gaps, earliest) {
        (1, Some(row)) => notes.push(format!("skipped row {row}, which is empty or a comment")),
        (2.., Some(row)) => {
            notes.push(format!(
                "skipped {gaps} empty or comment rows, the first at row {row}"
            ));
        }
        _ => {}
    }
}
