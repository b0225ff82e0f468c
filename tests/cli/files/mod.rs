//! Files that declare more than their numbers, and outputs that could lose a result.
//!
//! The inputs in `cases/` were made for these tests, most of them after reports against other tools.

mod metadata;
mod nodata;
mod outputs;
mod streams;
mod tables;
mod tiff_file;
mod tiffs;

use std::fs;
use std::path::Path;

use crate::support::{Folder, Run};

/// The values that quadpass reads from `file`, and what it says of them.
#[track_caller]
fn values(folder: &Folder, file: &str) -> (Vec<f32>, Run) {
    let run = folder.run(&format!("blur {file} -o values.npy --sigma 0"));
    (folder.array("values.npy").1, run)
}

/// Whether two lists are equal, where NaN equals NaN.
fn same(got: &[f32], wanted: &[f32]) -> bool {
    let equal = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-6 || a.is_nan() && b.is_nan();
    got.len() == wanted.len() && got.iter().zip(wanted).all(equal)
}

/// A folder with a copy of every case.
fn cases() -> Folder {
    let folder = Folder::new();
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/files/cases");
    for entry in fs::read_dir(cases).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name();
        folder.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}
