//! Finds where a table that was read without fault could still mean something else.

use anyhow::{Result, anyhow, bail};

use super::cells::shown;
use super::number;
use super::row::Row;
use super::table::Table;
use crate::files::data::Notes;

impl<'a> Table<'a> {
    /// Refuses commas that look as much like parts of numbers as like delimiters.
    pub fn check_commas(&self, body: impl Iterator<Item = Row<'a>> + Clone) -> Result<()> {
        if self.is_named() {
            return Ok(());
        }
        let scope = self.scope;
        let refuse = |row: Row, column| {
            Err(anyhow!(
                "row {}, column {column}: a comma in {} may be part of a number; give \
                 --delimiter {scope}comma if it separates cells, --decimal {scope}comma if it is a \
                 decimal mark, or --delimiter {scope}space --decimal {scope}point if it groups \
                 thousands",
                row.number,
                shown(row.line)
            ))
        };
        // One heading straight above what could be one column of numbers.
        if self
            .headings
            .filter(|row| !row.cell(1).is_empty())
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

    /// Refuses the unnamed columns of row labels that pandas and R write by default.
    ///
    /// `headings` may be a row that `--header-rows` skipped.
    pub fn check_index(&self, headings: Row, values: &[f32], notes: &mut Notes) -> Result<()> {
        let names = headings.filled().count();
        let Some((first_named, last_named)) = headings.span() else {
            return Ok(());
        };
        // pandas leaves a cell empty above each column of labels: `,a,b`.
        let has_gap = first_named > self.left
            && last_named == self.right
            && first_named + names == self.right + 1;
        // R writes no cell there at all: `a b`. But a title may have as many words by chance.
        let is_one_short = names > 1 && names + 1 == self.cols();
        let mut column = values.iter().step_by(self.cols()).enumerate();
        let counts_rows = [0.0, 1.0].contains(&values[0])
            && column.all(|(row, &value)| value == values[0] + row as f32);

        let labels = if has_gap { first_named - 1 } else { self.left };
        let (row, left, scope) = (self.first.number, self.left, self.scope);
        let choice = format!(
            "if it labels the rows, give --label-columns {scope}{labels} to leave it out, or else \
             --label-columns {scope}0 to keep it"
        );
        if has_gap || is_one_short && counts_rows {
            bail!("row {row}, column {left}: this column has no heading; {choice}");
        }
        if is_one_short {
            notes.push(format!(
                "took column {left} as numbers, though the headings are one short; {choice}"
            ));
        }
        Ok(())
    }

    /// Points out a first row of `0,1,2`, which is how pandas heads columns that have no names.
    pub fn note_numbered_headings(&self, values: &[f32], notes: &mut Notes) {
        let (top, rest) = values.split_at(self.cols());
        let counts_columns = top
            .iter()
            .enumerate()
            .all(|(col, &value)| value == col as f32);
        let is_plain = self
            .first
            .filled()
            .all(|(_, cell)| cell.bytes().all(|byte| byte.is_ascii_digit()));
        if !self.is_named() && top.len() > 1 && !rest.is_empty() && counts_columns && is_plain {
            let (row, scope) = (self.first.number, self.scope);
            notes.push(format!(
                "took row {row} as numbers, though it counts the columns; if it is headings, give \
                 --header-rows {scope}{row}"
            ));
        }
    }
}
