//! Matrices as text: Matrix Market, and tables as spreadsheets and `savetxt` write them.

mod advice;
mod cells;
mod dialect;
mod doubts;
mod grid;
mod left_out;
mod market;
mod number;
mod options;
mod row;
mod table;
#[cfg(test)]
mod tests;

use std::io::{Read, Write};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::data::{Data, Notes};
use super::format::Format;
use number::Shortest;

pub use options::{ReadOptions, TableOptions};

/// Whether a file that begins with `head` may be text.
pub fn is_text(head: &[u8]) -> bool {
    !encoding_rs::UTF_8.decode(head).0.contains('\0')
}

pub fn read(bytes: impl Read, options: &TableOptions, notes: &mut Notes) -> Result<Data> {
    let mut text = String::new();
    DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes)
        .read_to_string(&mut text)?;
    if market::begins(&text) {
        return market::read(&text);
    }
    if let Some(header) = grid::Header::of(&text) {
        return grid::read(&text, &header, notes);
    }
    market::check_unmarked(&text, options, notes)?;
    table::read(&text, options, notes)
}

pub fn write(
    writer: &mut impl Write,
    format: Format,
    rows: usize,
    cols: usize,
    values: &[f32],
) -> Result<()> {
    let delimiter = match format {
        Format::Mtx => return market::write(writer, rows, cols, values),
        Format::Csv => ',',
        Format::Tsv => '\t',
        _ => ' ',
    };
    for (index, &value) in values.iter().enumerate() {
        let end = if (index + 1).is_multiple_of(cols) {
            '\n'
        } else {
            delimiter
        };
        write!(writer, "{}{end}", Shortest(value))?;
    }
    Ok(())
}
