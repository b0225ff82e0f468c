//! `quadpass compare`: how two files, or two folders of them, differ. It needs no GL.
//!
//! `pair` goes through the images of two files, `tally` adds up their differences and `picture`
//! draws them. `folders` finds the pairs in two folders, and `report` puts the outcome in words.

mod folders;
mod pair;
mod picture;
mod report;
mod tally;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};

use crate::files::{self, Output, ReadOptions, UsageError, WriteOptions};
use crate::globals::Globals;
use crate::number;
use pair::Outcome;

/// Find how two images, arrays, streams of frames or folders differ
#[derive(clap::Args)]
#[command(after_help = "\
An integer image runs from 0 to 1, so one 8-bit level is just under 0.004. NaN equals NaN.
Of files that hold several images or arrays, all are compared. PSNR is for a peak of 1.

Examples:
  quadpass compare result.npy expected.npy --tol 1e-5
  quadpass compare soft.png reference.tif --tol 0.004 --diff where.png
  quadpass compare results golden --tol 0.004 --diff diffs --json")]
pub struct Args {
    /// An image, an array or a folder of them; - is standard input
    a: PathBuf,

    /// Another of the same size, in any format; or another folder, with the same names in it
    b: PathBuf,

    /// Exit with status 1 if any difference is larger than this
    #[arg(long, value_name = "T", default_value = "0", allow_hyphen_values = true, value_parser = number::not_negative)]
    tol: f64,

    /// Write a picture of the differences; for two folders, a folder of pictures
    #[arg(long, value_name = "OUT")]
    diff: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    read: ReadOptions,
}

impl Args {
    pub fn run(mut self, globals: &Globals) -> Result<ExitCode> {
        ensure!(
            self.diff.as_deref() != Some(Path::new("-")),
            UsageError("the report goes to standard output, so --diff must name a file".into())
        );
        // Beside a folder, a name that leads nowhere is a missing folder.
        let paths = [&self.a, &self.b];
        let is_file =
            |path: &&PathBuf| *path == Path::new("-") || (path.exists() && !path.is_dir());
        let are_folders = paths.iter().any(|path| path.is_dir()) && !paths.iter().any(is_file);
        let outcome = match are_folders {
            true => self.compare_folders(globals)?,
            false => self.compare_files(globals)?,
        };
        match outcome.error {
            Some(error) => Err(error),
            None if outcome.is_ok() => Ok(ExitCode::SUCCESS),
            None => Ok(ExitCode::FAILURE),
        }
    }

    fn compare_files(&mut self, globals: &Globals) -> Result<Outcome> {
        self.read.set_inputs([&self.a, &self.b])?;
        let diff = self.diff.as_deref().map(|path| self.diff_output(path));
        let diff = diff.transpose()?;
        let outcome = pair::compare(self, [&self.a, &self.b], diff.as_ref(), globals);
        if self.json {
            print(&report::json(&outcome, self.tol, None))?;
        } else if outcome.is_measured {
            print(&report::lines(&outcome.tally, self.tol).join("\n"))?;
        }
        Ok(outcome)
    }

    fn diff_output(&self, path: &Path) -> Result<Output, UsageError> {
        for input in [&self.a, &self.b] {
            // The shell may have opened a file as standard input.
            let file = match input == Path::new("-") {
                true => Path::new("/dev/stdin"),
                false => input,
            };
            if files::same_file(file, path) {
                let name = files::source_name(input);
                return Err(UsageError(format!("--diff would be written over {name}")));
            }
        }
        if files::Format::of_path(path).is_none() {
            let name = path.display();
            return Err(UsageError(format!(
                "cannot write {name}: give --diff a name that ends in a format, such as .png or .npy"
            )));
        }
        Output::new(path, &WriteOptions::default())
    }

    fn compare_folders(&mut self, globals: &Globals) -> Result<Outcome> {
        let mut whole = Outcome::default();
        let files = match folders::compare(self, globals) {
            Ok(files) => files,
            // A program that asks for JSON gets it after any failure but wrong usage.
            Err(error) if self.json && !error.is::<UsageError>() => {
                whole.error = Some(error);
                Vec::new()
            }
            Err(error) => return Err(error),
        };
        for (name, outcome) in &files {
            whole.tally.merge(&outcome.tally, name);
        }
        let faulty = files.iter().filter(|(_, outcome)| outcome.error.is_some());
        let count = faulty.count();
        if count > 0 {
            let total = files.len();
            whole.error = Some(anyhow!(
                "{count} of {total} files could not be compared in full"
            ));
        }
        print(&match self.json {
            true => report::json(&whole, self.tol, Some(&files)),
            false => report::of_folders(&files, &whole.tally, self.tol),
        })?;
        Ok(whole)
    }
}

/// The status is the answer, so a reader that has gone away must not change it.
fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
