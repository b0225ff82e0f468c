//! Says which parts of a table were left out.

use super::cells::{self, shown};
use super::number;
use super::options::TableOptions;
use super::row::Row;
use crate::files::data::Notes;

/// Says so if `--header-rows` or `--label-columns` cut off numbers, not just words.
///
/// `header` is the rows that the first flag skips, and `body` the rows that were read.
pub fn note_cut<'a>(
    header: impl Iterator<Item = Row<'a>>,
    body: impl Iterator<Item = Row<'a>>,
    options: &TableOptions,
    notes: &mut Notes,
) {
    let in_header = header.flat_map(|row| row.delimiter.split(row.line));
    let in_labels = body.flat_map(|row| row.delimiter.split(row.line).take(row.labels));
    notes.extend(cut("--header-rows", in_header, options));
    notes.extend(cut("--label-columns", in_labels, options));
}

fn cut<'a>(
    flag: &str,
    cells: impl Iterator<Item = &'a str>,
    options: &TableOptions,
) -> Option<String> {
    let mut numbers = cells.filter(|cell| number::is_number(cell));
    let first = numbers.next()?;
    let mut note = match numbers.count() {
        0 => format!("{flag} left out the number {first}"),
        more => format!(
            "{flag} left out {} numbers, beginning with {first}",
            more + 1
        ),
    };
    if !options.scope.is_empty() {
        note += &format!("; {flag} FILE=N is for one input alone");
    }
    Some(note)
}

/// Says which rows were left out: those above row `first`, and gaps among the numbers.
pub fn note_skipped<'a>(
    rows: impl Iterator<Item = Row<'a>> + Clone,
    first: usize,
    notes: &mut Notes,
) {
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
    // A skipped row is `pending` until a later row shows that it is not just an empty one at the end.
    let mut gaps = 0;
    let mut pending = 0;
    let mut earliest = None;
    for row in rows.skip_while(|row| row.number < first) {
        if row.is_blank() || cells::is_comment(row.line) {
            pending += 1;
            earliest.get_or_insert(row.number);
        }
        // Empty rows at the very end are not worth a note, but a comment there is.
        if !row.is_blank() {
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
