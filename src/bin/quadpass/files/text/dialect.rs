//! Works out a table's delimiter and decimal mark from its numbers, not its headings.

use anyhow::{Result, bail};

use super::cells::{self, Delimiter, shown};
use super::number::{self, Decimal};
use super::options::TableOptions;

/// How many rows of numbers decide the delimiter.
const SAMPLE_ROWS: usize = 100;

pub fn delimiter<'a>(
    lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    options: &TableOptions,
) -> Delimiter {
    let lines = lines
        .map(|(_, line)| line)
        .filter(|line| !cells::is_comment(line));
    let mut sample: Vec<_> = lines
        .clone()
        .filter(|l| is_all_numbers(l))
        .take(SAMPLE_ROWS)
        .collect();
    if sample.is_empty() {
        // Every row has a label or a fault. The last is the least likely to be a title.
        sample.extend(lines.filter(|line| number::has_digit(line)).last());
    }
    let divides = |delimiter: Delimiter, line: &str| delimiter.split(line).nth(1).is_some();
    let any = |test: &dyn Fn(&str) -> bool| sample.iter().any(|line| test(line));
    // Decimal commas can stand between delimiting commas only inside quotes.
    let commas_may_delimit = options.decimal != Some(Decimal::Comma) || any(&|l| l.contains('"'));

    if any(&|line| divides(Delimiter::SEMICOLON, line)) {
        Delimiter::SEMICOLON
    } else if any(&|line| divides(Delimiter::Char('|'), line)) {
        Delimiter::Char('|')
    } else if any(&|line| divides(Delimiter::TAB, line.trim()) && !line.contains(",\t")) {
        Delimiter::TAB
    } else if commas_may_delimit && any(&|line| divides(Delimiter::COMMA, line)) {
        Delimiter::COMMA
    } else if any(&|line| line.contains('\t')) && !any(&|line| line.trim().contains(' ')) {
        // One column of numbers, and the tabs beside it stand for empty cells.
        Delimiter::TAB
    } else {
        Delimiter::Blanks
    }
}

fn is_all_numbers(line: &str) -> bool {
    let pieces = line.split(|c: char| c.is_whitespace() || ",;|\"".contains(c));
    let mut pieces = pieces.filter(|piece| !piece.is_empty()).peekable();
    pieces.peek().is_some() && pieces.all(number::is_number)
}

/// The decimal mark of the first cell, given with its row and column, that allows only one.
///
/// `1,234` allows both. So does `1.234`, but it is doubted only between semicolons, the
/// delimiter of countries where a point groups thousands.
pub fn decimal<'a>(
    cells: impl Iterator<Item = (usize, usize, &'a str)>,
    delimiter: Delimiter,
    scope: &str,
) -> Result<Decimal> {
    let mut doubtful = None;
    for (row, column, cell) in cells.filter(|(_, _, cell)| cell.contains(['.', ','])) {
        match (
            number::fits(cell, Decimal::Point),
            number::fits(cell, Decimal::Comma),
        ) {
            (true, false) => return Ok(Decimal::Point),
            (false, true) => return Ok(Decimal::Comma),
            (true, true) if cell.contains(',') || delimiter == Delimiter::SEMICOLON => {
                doubtful.get_or_insert((row, column, cell));
            }
            _ => {}
        }
    }
    let Some((row, column, cell)) = doubtful else {
        return Ok(Decimal::Point);
    };
    bail!(
        "row {row}, column {column}: the mark in {} may be decimal or may group thousands; \
         give --decimal {scope}point or --decimal {scope}comma",
        shown(cell)
    )
}
