//! A table under the header of an Esri ASCII grid, which says where it lies and what is nodata.
//!
//! ```text
//! ncols 3
//! nrows 2
//! xllcorner 0
//! yllcorner 0
//! cellsize 30
//! NODATA_value -9999
//! ```

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::cells::{self, shown};
use super::number::{self, Fault};
use crate::files::data::{Data, Notes, Samples};
use crate::files::limits;
use crate::files::metadata::{Metadata, Position};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// Keys with which other tools' headers change the meaning of the numbers below.
const FOREIGN_KEYS: [&str; 5] = [
    "nodata_value",
    "nodata",
    "null",
    "missing_value",
    "multiplier",
];

/// The values of a header's keys.
pub struct Header {
    values: HashMap<&'static str, f64>,
    /// How many lines it takes.
    lines: usize,
}

impl Header {
    /// The header at the top of `text`, if it has one that gives a size.
    pub fn of(text: &str) -> Option<Self> {
        let mut header = Self {
            values: HashMap::new(),
            lines: 0,
        };
        for (number, line) in cells::lines(text).filter(|(_, line)| !line.trim().is_empty()) {
            let Some((key, value)) = entry(line, &KEYS) else {
                break;
            };
            header.values.insert(key, value);
            header.lines = number;
        }
        let has_size = header.get("ncols").is_some() && header.get("nrows").is_some();
        has_size.then_some(header)
    }

    fn get(&self, key: &str) -> Option<f64> {
        self.values.get(key).copied()
    }

    fn count(&self, key: &str) -> Result<u64> {
        let count = self
            .get(key)
            .filter(|count| *count >= 1.0 && count.fract() == 0.0);
        Ok(count.with_context(|| format!("its {key} is not a whole number from 1 up"))? as u64)
    }

    /// The header gives the bottom left of the grid, as a corner or as the centre of a cell.
    fn position(&self, rows: u64) -> Option<Position> {
        let width = self.get("cellsize").or(self.get("dx"))?;
        let height = self.get("cellsize").or(self.get("dy"))?;
        let west = self
            .get("xllcorner")
            .or_else(|| Some(self.get("xllcenter")? - width / 2.0))?;
        let south = self
            .get("yllcorner")
            .or_else(|| Some(self.get("yllcenter")? - height / 2.0))?;
        Some(Position::north_up(
            west,
            south + rows as f64 * height,
            width,
            height,
        ))
    }
}

/// Reads the values below `header`. It gives their size, so lines may break anywhere.
pub fn read(text: &str, header: &Header, notes: &mut Notes) -> Result<Data> {
    let (rows, cols) = (header.count("nrows")?, header.count("ncols")?);
    let count = limits::elements(rows, cols)?;
    let lines = cells::lines(text).skip(header.lines);
    let words =
        lines.flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)));
    let found = words.clone().count() as u64;
    ensure!(
        found == count,
        "its header calls for {rows} rows of {cols} values, but it has {found} in all"
    );

    let nodata = header.get("nodata_value");
    let mut values = limits::zeros::<f32>(count)?;
    let mut voids = 0;
    for (value, (line, word)) in values.iter_mut().zip(words) {
        let refuse = |fault: Fault| anyhow!("line {line}: {} {fault}", shown(word));
        let wide = real(word).ok_or_else(|| refuse(Fault::NotANumber))?;
        *value = wide as f32;
        // The header and the cells may spell one float with different numbers of digits.
        if nodata
            .is_some_and(|nodata| nodata == wide || nodata as f32 == *value && value.is_finite())
        {
            *value = f32::NAN;
            voids += 1;
        }
        ensure!(
            !value.is_infinite() || !number::has_digit(word),
            refuse(Fault::TooLarge)
        );
    }
    if let Some(nodata) = nodata.filter(|_| voids > 0) {
        notes.push(format!(
            "nodata ({nodata:?}) was read as NaN, in {voids} of {count} values"
        ));
    }

    let mut data = Data::image(rows as usize, cols as usize, 1, Samples::F32(values));
    data.set_metadata(Metadata {
        position: header.position(rows),
        // One that is too large for an f32 gives way to NaN.
        nodata: nodata.map(|wide| match wide as f32 {
            near if near.is_finite() => near,
            _ => f32::NAN,
        }),
        ..Metadata::default()
    });
    Ok(data)
}

/// Refuses a table whose headings declare what [`read`] would have obeyed in a whole header.
pub fn check_headings<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<()> {
    for (number, line) in lines {
        match entry(line.trim_start_matches(['#', ' ']), &FOREIGN_KEYS) {
            None | Some(("multiplier", 1.0)) => {}
            Some((_, value)) if value.is_nan() => {}
            Some(_) => bail!(
                "row {number}: {} changes the meaning of the numbers, and is obeyed only in the \
                 header of an Esri grid; save the table as one, or as GeoTIFF",
                shown(line)
            ),
        }
    }
    Ok(())
}

/// A line of one of `keys` and a number.
fn entry(line: &str, keys: &[&'static str]) -> Option<(&'static str, f64)> {
    let is_mark = |c: char| c.is_whitespace() || ":=".contains(c);
    let (word, value) = line.trim().split_once(is_mark)?;
    let key = keys.iter().find(|key| word.eq_ignore_ascii_case(key))?;
    Some((key, real(value.trim_start_matches(is_mark))?))
}

/// ArcGIS writes the decimal mark of its locale, and never groups thousands.
fn real(word: &str) -> Option<f64> {
    word.parse()
        .or_else(|_| word.replace(',', ".").parse())
        .ok()
}
