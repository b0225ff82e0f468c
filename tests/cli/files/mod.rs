//! Files that declare more than their numbers, and outputs that could lose a result.
//!
//! The inputs in `cases/` were made for these tests, most of them after reports against other tools.

mod outputs;
mod streams;
mod tables;

use std::fs;
use std::path::Path;

use crate::support::Folder;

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
