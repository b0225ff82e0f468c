//! Finds what an output's path leads to.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

pub enum Place {
    Stdout,
    Stream,
    /// A regular file, present or not, after any symbolic links.
    File(PathBuf),
}

impl Place {
    pub fn of(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            Ok(found) if !found.is_file() => return Ok(Self::Stream),
            // Renaming would succeed even over a file that is protected from writing.
            Ok(_) => drop(File::options().append(true).open(path)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        // One link at a time, as the last may point to a file that is yet to be made.
        // `metadata` has ruled out a loop.
        let mut path = path.to_owned();
        loop {
            // `/dev/stdout` leads through these to a file that the shell holds open.
            if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
                return Ok(Self::Stream);
            }
            let Ok(next) = fs::read_link(&path) else {
                break;
            };
            path = folder_of(&path).join(next);
        }
        let folder = folder_of(&path);
        ensure!(
            folder.is_dir(),
            "the folder {} does not exist",
            folder.display()
        );
        Ok(Self::File(path))
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// The one spelling of the file that writing to `path` would make or replace: no links, no `..`.
///
/// A stream, or a path that cannot be written, is only made absolute.
pub fn resolved(path: &Path) -> PathBuf {
    let of_file = || {
        let Ok(Place::File(file)) = Place::of(path) else {
            return None;
        };
        // The file itself may not exist yet, but its folder does.
        let folder = folder_of(&file).canonicalize().ok()?;
        Some(folder.join(file.file_name()?))
    };
    of_file()
        .or_else(|| std::path::absolute(path).ok())
        .unwrap_or_else(|| path.to_owned())
}

/// Whether two outputs are one file, so that only one result would be left in it.
pub fn same_file(a: &Path, b: &Path) -> bool {
    let first = identity(a);
    resolved(a) == resolved(b) || (first.is_some() && first == identity(b))
}

/// The device and inode of a regular file that exists. They match where paths do not: across hard
/// links, letter case on a disk that ignores it, and a shell's `> file`.
#[cfg(unix)]
fn identity(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    let is_stdout = path == Path::new("-");
    let path = if is_stdout {
        Path::new("/dev/stdout")
    } else {
        path
    };
    let found = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((found.dev(), found.ino()))
}

/// Windows ignores letter case in names.
#[cfg(not(unix))]
fn identity(path: &Path) -> Option<String> {
    Some(resolved(path).to_str()?.to_lowercase())
}
