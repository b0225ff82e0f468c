//! Finds the rectangle of numbers in a table, below its title and headings.
//!
//! A row is only ever left out with a note, and one that could be data is never left out:
//! it is an error that names the flag which settles it.

use anyhow::{Result, anyhow, bail, ensure};

use super::cells::{self, Delimiter};
use super::number::{self, Decimal, Fault};
use super::options::TableOptions;
use super::row::{Row, is_missing, is_value};
use super::{dialect, grid, left_out};
use crate::files::data::{Data, Notes};
use crate::files::limits;

pub fn read(text: &str, options: &TableOptions, notes: &mut Notes) -> Result<Data> {
    let header_rows = options.header_rows.unwrap_or(0);
    let lines = cells::lines(text);
    let delimiter = options
        .delimiter
        .unwrap_or_else(|| dialect::delimiter(lines.clone().skip(header_rows), options));
    let labels = options.label_columns.unwrap_or(0);
    let whole_file = lines.map(|(number, line)| Row {
        number,
        line,
        delimiter,
        labels,
    });
    let header = whole_file.clone().take(header_rows);
    let all = whole_file.skip(header_rows);
    let rows = all
        .clone()
        .filter(|row| !row.is_blank() && !cells::is_comment(row.line));

    let first = match options.header_rows {
        Some(_) => rows.clone().next(),
        None => first_data_row(rows.clone()),
    };
    let first = first.ok_or_else(|| anyhow!("it holds no rows of numbers"))?;
    grid::check_headings(cells::lines(text).take(first.number - 1))?;
    let above = rows.clone().take_while(|row| row.number < first.number);
    let headings = headings_among(above, first);
    let body = rows.skip_while(|row| row.number < first.number);

    let decimal = match options.decimal {
        Some(decimal) => decimal,
        None => {
            let cells = body
                .clone()
                .flat_map(|r| r.cells().map(move |(c, cell)| (r.number, c, cell)));
            dialect::decimal(cells, delimiter, &options.scope)?
        }
    };
    let table = Table::new(first, headings, decimal, &options.scope)?;
    let values = table.values(body.clone())?;
    let data_rows = values.len() / table.cols();
    limits::elements(data_rows as u64, table.cols() as u64)?;

    if options.delimiter.is_none() && options.decimal.is_none() && delimiter == Delimiter::COMMA {
        table.check_commas(body.clone())?;
    }
    left_out::note_cut(header.clone(), body, options, notes);
    left_out::note_skipped(all, first.number, notes);
    let skipped = header.filter(|row| !row.is_blank() && !cells::is_comment(row.line));
    if options.label_columns.is_none()
        && let Some(headings) = headings.or_else(|| headings_among(skipped, first))
    {
        table.check_index(headings, &values, notes)?;
    }
    if options.header_rows.is_none() {
        table.note_numbered_headings(&values, notes);
    }
    if options.decimal.is_none() && decimal == Decimal::Comma {
        notes.push("took the comma as the decimal mark".into());
    }
    Ok(Data::matrix(data_rows, table.cols(), values))
}

/// The last of the rows `above` that names every column of `first`, or else the last of all.
fn headings_among<'a>(above: impl Iterator<Item = Row<'a>> + Clone, first: Row) -> Option<Row<'a>> {
    let width = first.filled().count();
    let full = above.clone().filter(|row| row.filled().count() == width);
    full.last().or(above.last())
}

/// The first row that is neither a title nor headings.
fn first_data_row<'a>(mut rows: impl Iterator<Item = Row<'a>> + Clone) -> Option<Row<'a>> {
    let width = rows
        .clone()
        .find(|row| row.is_numbers())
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

/// Where the numbers are. The first row of them sets the columns for the rest.
pub struct Table<'a> {
    pub first: Row<'a>,
    pub headings: Option<Row<'a>>,
    /// The first and last columns of numbers, counted from 1.
    pub left: usize,
    pub right: usize,
    pub decimal: Decimal,
    /// As in [`TableOptions`].
    pub scope: &'a str,
}

impl<'a> Table<'a> {
    fn new(
        first: Row<'a>,
        headings: Option<Row<'a>>,
        decimal: Decimal,
        scope: &'a str,
    ) -> Result<Self> {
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
            scope,
        })
    }

    pub fn cols(&self) -> usize {
        self.right - self.left + 1
    }

    pub fn is_named(&self) -> bool {
        self.headings
            .is_some_and(|row| row.filled().count() == self.cols())
    }

    fn values(&self, body: impl Iterator<Item = Row<'a>> + Clone) -> Result<Vec<f32>> {
        let mut values = Vec::new();
        for row in body.clone() {
            values
                .try_reserve(self.cols())
                .map_err(|_| limits::out_of_memory(4 * (values.len() + self.cols()) as u64))?;
            let mut last = 0;
            for (column, cell) in row.cells() {
                last = column;
                if (self.left..=self.right).contains(&column) {
                    let value = number::parse(cell, self.decimal);
                    values.push(
                        value.map_err(|fault| self.bad_cell(row, column, fault, body.clone()))?,
                    );
                } else if !cell.is_empty() {
                    // A value beside the table. If the first row has an empty cell there, that is the fault.
                    ensure!(
                        self.first.cells().all(|(other, _)| other != column),
                        self.bad_cell(self.first, column, Fault::NotANumber, body)
                    );
                    bail!(self.ragged(row, column));
                }
            }
            ensure!(last >= self.right, self.ragged(row, last + 1));
        }
        Ok(values)
    }

    fn ragged(&self, row: Row, column: usize) -> anyhow::Error {
        let commas = match row.delimiter {
            Delimiter::COMMA => format!(
                "; if the commas are decimal marks, give --decimal {}comma",
                self.scope
            ),
            _ => String::new(),
        };
        anyhow!(
            "row {}, column {column}: the rows differ in length, with {} values here and {} in \
             row {}{commas}",
            row.number,
            row.filled().count(),
            self.cols(),
            self.first.number
        )
    }
}
