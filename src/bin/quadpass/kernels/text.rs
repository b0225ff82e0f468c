//! Reads a file of GLSL.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use quadpass::limits::MAX_KERNEL_SOURCE;

use crate::files::source_name;

/// A file's text, and what messages call it.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub name: String,
    pub text: String,
}

impl Text {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let name = source_name(path);
        let text = match path == Path::new("-") {
            true => decode(io::stdin().lock()),
            false => read_file(path),
        };
        let text = text.with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, text })
    }
}

pub(super) fn read_file(path: &Path) -> Result<String> {
    decode(File::open(path)?)
}

fn decode(file: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    file.take(MAX_KERNEL_SOURCE as u64 + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() <= MAX_KERNEL_SOURCE,
        "it is longer than a kernel's limit of {MAX_KERNEL_SOURCE} bytes"
    );
    // Only a comment can hold anything but ASCII, so bytes that are not UTF-8 do no harm.
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    ensure!(!text.contains('\0'), "it is not text, as a file of GLSL is");
    Ok(text.into_owned())
}
