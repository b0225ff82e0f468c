//! Makes a job of the flags, the kernel's file and the inputs' files.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use quadpass::{Access, Shape};

use super::declarations::{Declarations, Declared, rank};
use super::input::{InputFlag, ensure_identifier};
use super::{Job, KernelArgs, Source, TYPES, shape_of};
use crate::files::{Data, UsageError};
use crate::globals::Globals;

impl KernelArgs {
    /// Reads the kernel's file, and what it includes. A `--uniform` that does not suit it is refused.
    pub fn source(&self, path: &Path, globals: &Globals) -> Result<Source> {
        let inputs = self.inputs.iter().map(|input| &input.name);
        for name in inputs.chain(self.uniforms.iter().map(|uniform| &uniform.name)) {
            ensure_identifier(name).map_err(UsageError)?;
        }
        let source = Source::read(path, &self.defines)?;
        let mut builder = source.builder();
        for uniform in &self.uniforms {
            builder = uniform.declare(builder, &source)?;
        }
        // Only the inputs' names matter below, and their files have not been read yet.
        for input in &self.inputs {
            builder = builder.input(&input.name, Access::Anywhere);
        }
        // A kernel needs no pragma if the flags declare all that it uses, so a wrong one cannot stop it.
        // But its author may think that it counts.
        if let Some(mistake) = source.mistake()
            && builder.declarations().is_ok()
        {
            globals.note(format_args!(
                "warning: the flags alone declare this kernel, and its pragmas are ignored: {mistake}"
            ));
        }
        Ok(source)
    }

    /// Reads the first image or array of every input's file.
    #[cfg(feature = "viewer")]
    pub fn load(&self, source: &Source, globals: &Globals) -> Result<Job> {
        self.validate()?;
        self.job(self.read_files(globals)?, source)
    }

    /// The job whose inputs are `contents`, one for each of [`paths`](Self::paths).
    pub fn job(&self, contents: Vec<Arc<Data>>, source: &Source) -> Result<Job> {
        self.ensure_all_given(source)?;
        let mut given = self.pair_with(contents);
        given.sort_by_key(|(input, _)| rank(&input.name, source));

        let shape = self
            .size
            .or_else(|| first_shape(&given, source))
            .ok_or_else(|| {
                UsageError("no input file gives the output a size; add --size WxH".into())
            })?;
        let mut declared = Vec::new();
        let mut inputs = Vec::new();
        for (input, content) in given {
            let data = input.data(content, shape)?;
            declared.push(self.declared(input, data.channels));
            inputs.push(data);
        }
        let job = Job {
            declarations: self.declarations(declared),
            inputs,
            shape,
        };
        job.checked(source)
    }

    fn ensure_all_given(&self, source: &Source) -> Result<()> {
        for (name, declared) in source.inputs() {
            let kind = TYPES[declared.channel_count() - 1];
            ensure!(
                self.inputs.iter().any(|input| input.name == name),
                UsageError(format!(
                    "{} has the input {name}; give --input {name}=FILE, or --input {name}:{kind} \
                     for zeros",
                    source.name
                ))
            );
        }
        Ok(())
    }

    /// The declarations alone. A file is read only if it exists and its input has no type.
    pub fn declare(&self, source: &Source, globals: &Globals) -> Result<Declarations> {
        let of_file: Vec<_> = source.inputs().map(|(name, _)| name).collect();
        self.validate_beside(&of_file)?;
        let channels = |input: &InputFlag| match (input.channels, &input.path) {
            (Some(channels), _) => Ok(channels),
            (None, Some(path)) if path != Path::new("-") && !path.exists() => {
                let (name, path) = (&input.name, path.display());
                if let Some(declared) = source.input(name) {
                    return Ok(declared.channel_count());
                }
                globals.note(format_args!(
                    "there is no {path}, so {name} is taken to be a float; \
                     --input {name}:vec3 would say otherwise"
                ));
                Ok(1)
            }
            (None, Some(path)) => self.read_file(path, globals).map(|data| data.channels),
            (None, None) => Ok(1),
        };
        let mut declared = Vec::new();
        for input in &self.inputs {
            declared.push(self.declared(input, channels(input)?));
        }
        // Nothing is run, so an input that the kernel declares needs no flag.
        for (name, of_file) in source.inputs() {
            if self.inputs.iter().all(|input| input.name != name) {
                declared.push(self.declared_as(name, of_file.channel_count()));
            }
        }
        declared.sort_by_key(|input| rank(&input.name, source));
        Ok(self.declarations(declared))
    }

    fn declared(&self, input: &InputFlag, channels: usize) -> Declared {
        Declared {
            is_typed: input.channels.is_some(),
            ..self.declared_as(&input.name, channels)
        }
    }

    /// What the flags other than `--input` say of the input `name`.
    fn declared_as(&self, name: &str, channels: usize) -> Declared {
        let window = self.windows.iter().find(|(own, _)| own == name);
        let sampler = self.samplers.iter().find(|flag| flag.name == name);
        Declared {
            name: name.to_owned(),
            channels,
            is_typed: true,
            access: window.map(|&(_, radius)| match radius {
                0 => Access::Point,
                radius => Access::Window { radius },
            }),
            border: self.borders.of(name),
            sampler: sampler.map(|flag| flag.sampler),
        }
    }

    fn declarations(&self, inputs: Vec<Declared>) -> Declarations {
        Declarations {
            inputs,
            uniforms: self.uniforms.clone(),
            overrides: Vec::new(),
            border: self.borders.common(),
            border_is_given: self.borders.has_common(),
            checking: self.checking,
        }
    }
}

/// The shape of the first input that has a file. A broadcast input is the last resort, since it may be
/// just one row or column of the output.
fn first_shape(given: &[(&InputFlag, Option<Arc<Data>>)], source: &Source) -> Option<Shape> {
    let is_broadcast =
        |name| (source.input(name)).is_some_and(|of| of.access() == Access::Broadcast);
    let with_files = given.iter().filter(|(_, data)| data.is_some());
    let (_, first) = with_files.min_by_key(|(input, _)| is_broadcast(&input.name))?;
    first.as_deref().map(shape_of)
}
