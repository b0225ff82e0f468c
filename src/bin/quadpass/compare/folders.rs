//! Pairs the files of two folders by name, and compares each pair.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Args;
use super::pair::{self, Outcome};
use crate::files::{self, Output, UsageError, WriteOptions};
use crate::globals::Globals;

/// Returns each name that either folder has, in order, with what came of it. Errors are reported as
/// they come, and the other files are still compared.
pub fn compare(args: &mut Args, globals: &Globals) -> Result<Vec<(String, Outcome)>> {
    let folders = [args.a.clone(), args.b.clone()];
    let mut names = BTreeSet::new();
    // The two folders, and those that links in them lead to.
    let mut compared = folders.to_vec();
    for folder in &folders {
        list(folder, Path::new(""), &mut names, &mut compared)?;
    }
    // A test whose results were never written must not pass.
    ensure!(
        !names.is_empty(),
        "there are no files to compare in {} or {}",
        args.a.display(),
        args.b.display()
    );
    let both = |name: &PathBuf| folders.each_ref().map(|folder| folder.join(name));
    let inputs: Vec<_> = names.iter().flat_map(both).collect();
    args.read.set_inputs(&inputs)?;
    if let Some(diffs) = &args.diff {
        ensure!(
            diffs.is_dir() || !diffs.exists(),
            UsageError(format!(
                "for two folders --diff names a folder, but {} is a file",
                diffs.display()
            ))
        );
        check_apart(diffs, &compared)?;
    }

    let mut outcomes = Vec::new();
    for name in &names {
        let [a, b] = both(name);
        let outcome = match check_and_place(args, name, &compared) {
            Ok(diff) => pair::compare(args, [&a, &b], diff.as_ref(), globals),
            Err(error) => Outcome {
                error: Some(error),
                ..Outcome::default()
            },
        };
        outcome.error.iter().for_each(crate::report);
        outcomes.push((name.display().to_string(), outcome));
    }
    Ok(outcomes)
}

/// Adds the files under `root/below` to `names`, as paths from `root`, and links to folders to `links`.
fn list(
    root: &Path,
    below: &Path,
    names: &mut BTreeSet<PathBuf>,
    links: &mut Vec<PathBuf>,
) -> Result<()> {
    let folder = root.join(below);
    let failure = || format!("cannot list the folder {}", folder.display());
    for entry in fs::read_dir(&folder).with_context(failure)? {
        let entry = entry.with_context(failure)?;
        if is_clutter(&entry.file_name()) {
            continue;
        }
        let name = below.join(entry.file_name());
        if entry.path().is_dir() {
            if entry.path().is_symlink() {
                check_no_circle(root, &name)?;
                links.push(entry.path());
            }
            list(root, &name, names, links)?;
        } else {
            names.insert(name);
        }
    }
    Ok(())
}

/// Refuses a link that leads back to a folder on the way to it, since its listing would never end.
fn check_no_circle(root: &Path, name: &Path) -> Result<()> {
    let path = root.join(name);
    let real = path.canonicalize()?;
    for above in name.ancestors().skip(1) {
        ensure!(
            !root.join(above).canonicalize()?.starts_with(&real),
            "{} is a link to a folder that holds it",
            path.display()
        );
    }
    Ok(())
}

/// Whether a file is one that Git or a file manager leaves about, such as `.gitkeep` or `.DS_Store`.
fn is_clutter(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
        || name.eq_ignore_ascii_case("Thumbs.db")
        || name.eq_ignore_ascii_case("desktop.ini")
}

/// Pictures among the files compared could replace one, and would be compared the next time.
fn check_apart(diffs: &Path, folders: &[PathBuf]) -> Result<()> {
    let diffs = once_made(diffs)?;
    for folder in folders {
        ensure!(
            !diffs.starts_with(folder.canonicalize()?),
            UsageError(format!(
                "--diff must be outside {}, which is being compared",
                folder.display()
            ))
        );
    }
    Ok(())
}

/// Where `path` will lead once its missing folders are made, with no links and no `..`.
fn once_made(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for step in std::path::absolute(path)?.components() {
        match step {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(step),
        }
        // Alone, a drive such as `C:` would stand for its current folder.
        if real.has_root() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}

/// Checks that both folders have `name`, and returns where its picture goes, if one is wanted.
fn check_and_place(args: &Args, name: &Path, compared: &[PathBuf]) -> Result<Option<Output>> {
    for (folder, other) in [(&args.a, &args.b), (&args.b, &args.a)] {
        ensure!(
            folder.join(name).symlink_metadata().is_ok(),
            "{} is in {}, but not in {}",
            name.display(),
            other.display(),
            folder.display()
        );
    }
    let Some(diffs) = &args.diff else {
        return Ok(None);
    };
    // The old extension stays, so that `a.npy` and `a.tif` do not share a picture.
    let mut path = diffs.join(name).into_os_string();
    path.push(".png");
    let path = PathBuf::from(path);
    let parent = path.parent().unwrap_or(diffs);
    // A folder above the two may have one of them below it, under this very name.
    check_apart(&files::resolved(&path), compared)?;
    fs::create_dir_all(parent)
        .with_context(|| format!("cannot make the folder {}", parent.display()))?;
    Ok(Some(Output::new(&path, &WriteOptions::default())?))
}
