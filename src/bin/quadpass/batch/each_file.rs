//! `--out-dir` for `run` and `shade`: each of many files in turn is the input that is given as `@`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use quadpass::Context;

use super::{Batch, Task, into_folder};
use crate::files::{self, Data, Notes, Output, UsageError, WriteOptions};
use crate::globals::Globals;
use crate::kernels::KernelArgs;

/// Whether an input's `path` stands for each file of a batch.
pub fn is_placeholder(path: &Path) -> bool {
    path.as_os_str() == "@"
}

/// Checks the command line's `files`, and tells the flags for tables of every file that will be read.
/// `folder` is that of `--out-dir`.
pub fn settle_inputs(
    flags: &mut KernelArgs,
    files: &[PathBuf],
    folder: Option<&Path>,
) -> Result<(), UsageError> {
    // `blur` takes its input in this way, so it is a natural thing to try.
    if let (Some(file), None) = (files.first(), folder) {
        let file = file.display();
        return Err(UsageError(format!(
            "{file} needs the name that the GLSL has for it: give --input NAME={file}, \
             or for a batch --input NAME=@ and --out-dir"
        )));
    }
    // Outside a batch, `@` is a file's name.
    let is_file = |path: &&PathBuf| files.is_empty() || !is_placeholder(path);
    let paths: Vec<_> = flags
        .paths()
        .filter(is_file)
        .chain(files)
        .cloned()
        .collect();
    flags.read.set_inputs(&paths)
}

pub struct EachFile<'a> {
    pub flags: &'a KernelArgs,
    pub files: &'a [PathBuf],
    pub folder: &'a Path,
    pub write: &'a WriteOptions,
}

impl EachFile<'_> {
    /// Calls `compute` on each frame of each file, with the contents of each of the flags' paths. `verb`
    /// is what that does to a file, to follow "cannot".
    pub fn run(
        &self,
        globals: &Globals,
        verb: &str,
        mut compute: impl FnMut(&Context, Vec<Arc<Data>>, &Task<'_, ()>) -> Result<(Data, Notes)>,
    ) -> Result<()> {
        let flags = self.flags;
        ensure!(
            flags.paths().any(|path| is_placeholder(path)),
            UsageError("--out-dir needs --input NAME=@, to say which input each file is".into())
        );

        // The other inputs are the same for every file, so they are read once.
        let mut fixed: Vec<Option<Arc<Data>>> = Vec::new();
        for path in flags.paths() {
            fixed.push(match is_placeholder(path) {
                true => None,
                false => Some(Arc::new(flags.read_file(path, globals)?)),
            });
        }

        let jobs = into_folder(self.files, self.folder, self.write)?;
        for output in jobs.iter().flat_map(|job| &job.output) {
            self.check_spares_fixed_inputs(output)?;
        }

        let compute = move |gpu: &Context, task: Task<'_, ()>| {
            let content =
                |fixed: &Option<Arc<Data>>| Arc::clone(fixed.as_ref().unwrap_or(&task.input));
            compute(gpu, fixed.iter().map(content).collect(), &task)
        };
        // A result's channels may be known only once a kernel is built, so a worker makes nothing ready.
        Batch::new(globals, &flags.read, verb, &jobs).run(|_, _| Ok(()), compute)
    }

    /// A file may be replaced by its own result. But nobody means a mask to be replaced by the result of
    /// a file that happens to have its name.
    fn check_spares_fixed_inputs(&self, output: &Output) -> Result<(), UsageError> {
        let is_fixed_file = |path: &Path| !is_placeholder(path) && path != Path::new("-");
        for path in self.flags.paths() {
            if is_fixed_file(path) && files::same_file(path, output.path()) {
                return Err(UsageError(format!(
                    "a result would be written over {}, which is an input for every file; \
                     nothing was done",
                    path.display()
                )));
            }
        }
        Ok(())
    }
}
