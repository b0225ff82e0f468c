//! `--input`: the name, the type and the file of one of a kernel's inputs.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, ensure};
use quadpass::Shape;

use super::results::zeros;
use super::{TYPES, plain_array};
use crate::files::{Data, Depth};

/// One `--input`. It has a type, a file or both.
#[derive(Clone, Debug)]
pub struct InputFlag {
    pub name: String,
    pub channels: Option<usize>,
    pub path: Option<PathBuf>,
}

impl InputFlag {
    /// What the input holds: the `content` of its file, or without a file zeros of the output's `shape`.
    pub fn data(&self, content: Option<Arc<Data>>, shape: Shape) -> Result<Arc<Data>> {
        let Some(data) = content else {
            let channels = self.channels.unwrap_or(1);
            return zeros(shape, channels, Depth::U8, plain_array(channels)).map(Arc::new);
        };
        self.check_type(&data)?;
        ensure!(
            data.rows.min(data.cols) > 0,
            "the input {} is empty",
            self.name
        );
        Ok(data)
    }

    /// Refuses what a file holds, if the flag gives another type.
    fn check_type(&self, data: &Data) -> Result<()> {
        if let (Some(channels), Some(path)) = (self.channels, &self.path) {
            ensure!(
                channels == data.channels,
                "{} is given as a {}, but each element of {} is a {}",
                self.name,
                TYPES[channels - 1],
                path.display(),
                TYPES[data.channels - 1]
            );
        }
        Ok(())
    }
}

impl FromStr for InputFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (head, path) = text.split_once('=').unwrap_or((text, ""));
        let (name, kind) = name_and_type(head)?;
        if head == text && kind.is_none() {
            // This is most likely a file's name, with no name of an input before it.
            ensure_identifier(&name)?;
        }
        let channels = kind.map(|kind| {
            (1..=4)
                .find(|channels| TYPES[channels - 1] == kind)
                .ok_or_else(|| format!("the type {kind:?} is not one of {}", TYPES.join(", ")))
        });
        if path.is_empty() && (kind.is_none() || head != text) {
            return Err(format!("give {name}=FILE, or {name}:TYPE for zeros"));
        }
        Ok(Self {
            name,
            channels: channels.transpose()?,
            path: (!path.is_empty()).then(|| path.into()),
        })
    }
}

/// Splits `NAME[:TYPE]`.
pub(super) fn name_and_type(text: &str) -> Result<(String, Option<&str>), String> {
    let (name, kind) = match text.split_once(':') {
        Some((name, kind)) => (name.trim(), Some(kind.trim())),
        None => (text.trim(), None),
    };
    // A shader's names may also start with `_`, and be paths such as `lights[1].colour`.
    ensure_name(name, "_", "_.[]")?;
    Ok((name.to_owned(), kind))
}

/// Refuses a name that no kernel's input or uniform can have.
pub(super) fn ensure_identifier(name: &str) -> Result<(), String> {
    ensure_name(name, "", "_")
}

/// Beside letters, a name may start with one of `at_start`, and go on with digits and those of `within`.
fn ensure_name(name: &str, at_start: &str, within: &str) -> Result<(), String> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || at_start.contains(c));
    let goes_on_well = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || within.contains(c));
    if !(starts_well && goes_on_well) {
        return Err(format!(
            "{name:?} is no identifier; begin with the name that the GLSL uses, then ="
        ));
    }
    Ok(())
}
