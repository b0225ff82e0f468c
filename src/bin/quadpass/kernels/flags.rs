//! The flags that declare a kernel's inputs and uniforms.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use quadpass::Shape;
use quadpass::limits::{MAX_ELEMENTS, MAX_SIDE, MAX_WINDOW_RADIUS};

use super::borders::Borders;
use super::define::DefineFlag;
use super::input::InputFlag;
use super::sampler::SamplerFlag;
use super::uniform::UniformFlag;
use crate::files::{self, Data, ReadOptions, UsageError};
use crate::globals::Globals;

#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct KernelArgs {
    /// An input, read as NAME(dx, dy): a float, vec2, vec3 or vec4, as the file has 1 to 4
    /// channels. NAME:TYPE with no file is all zeros
    #[arg(long = "input", value_name = "NAME[:TYPE]=FILE")]
    pub inputs: Vec<InputFlag>,

    /// Read NAME no further than RADIUS from p. It then has the output's size, and may be larger
    /// than the GPU's memory [default: anywhere]
    #[arg(long = "window", value_name = "NAME=RADIUS", value_parser = window)]
    pub windows: Vec<(String, usize)>,

    /// Read NAME between its elements, as NAME_sample(vec2). FILTER is nearest or linear, and the
    /// options are normalized, srgb and hardware
    #[arg(long = "sampler", value_name = "NAME=FILTER[,OPTION...]")]
    pub samplers: Vec<SamplerFlag>,

    #[command(flatten)]
    pub borders: Borders,

    /// A uniform: rate=0.2, turns:int=3, centre:vec2=10,20, weights:float[3]=1,2,1, or
    /// m:mat2=1,0,0,1 column by column. One that the kernel declares needs no type
    #[arg(long = "uniform", value_name = "NAME[:TYPE]=VALUE")]
    pub uniforms: Vec<UniformFlag>,

    /// Define a macro before the kernel's first line; with no VALUE it is 1
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    pub defines: Vec<DefineFlag>,

    /// The output's width and height [default: those of the first input declared with a file]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<Shape>,

    /// Stop at a read outside a window, or a loop that llvmpipe would cut short; slow
    #[arg(long)]
    pub checking: bool,

    #[command(flatten)]
    pub read: ReadOptions,
}

fn window(text: &str) -> Result<(String, usize), String> {
    let parsed = text.split_once('=').and_then(|(name, radius)| {
        let radius = radius.trim().parse().ok()?;
        (radius <= MAX_WINDOW_RADIUS).then(|| (name.trim().to_owned(), radius))
    });
    parsed.ok_or_else(|| {
        format!("give an input's name and a radius from 0 to {MAX_WINDOW_RADIUS}, such as u=1")
    })
}

fn size(text: &str) -> Result<Shape, String> {
    let side = |text: &str| text.trim().parse::<u64>().ok().filter(|&side| side > 0);
    let (cols, rows) = (text.split_once(['x', 'X', '×']))
        .and_then(|(cols, rows)| side(cols).zip(side(rows)))
        .ok_or("give a width and a height of at least 1, such as 640x480")?;
    if rows.max(cols) > MAX_SIDE as u64 || rows * cols > MAX_ELEMENTS {
        return Err(format!(
            "the limit is {MAX_SIDE} a side and {MAX_ELEMENTS} elements"
        ));
    }
    Ok(Shape::new(rows as usize, cols as usize))
}

impl KernelArgs {
    /// The inputs' files, in order. An input of zeros has none.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().flat_map(|input| &input.path)
    }

    /// Each input with its share of `contents`, which are one for each of [`paths`](Self::paths).
    pub fn pair_with(&self, contents: Vec<Arc<Data>>) -> Vec<(&InputFlag, Option<Arc<Data>>)> {
        let mut contents = contents.into_iter();
        let mut pairs = Vec::new();
        for input in &self.inputs {
            let content = match input.path {
                Some(_) => contents.next(),
                None => None,
            };
            pairs.push((input, content));
        }
        pairs
    }

    /// Whether a flag was given that means nothing without a kernel.
    #[cfg(feature = "viewer")]
    pub fn need_kernel(&self) -> bool {
        let declared =
            self.inputs.len() + self.windows.len() + self.uniforms.len() + self.defines.len();
        let is_read_specially = !self.samplers.is_empty() || self.borders.names().next().is_some();
        declared > 0 || is_read_specially || self.checking
    }

    /// Refuses flags that contradict each other, before any file is read.
    pub fn validate(&self) -> Result<(), UsageError> {
        self.validate_beside(&[])
    }

    /// `also_inputs` need no `--input` for other flags to name them.
    pub(super) fn validate_beside(&self, also_inputs: &[&str]) -> Result<(), UsageError> {
        let inputs: Vec<_> = self.inputs.iter().map(|input| &input.name).collect();
        let uniforms = self.uniforms.iter().map(|uniform| &uniform.name);
        let declared: Vec<_> = inputs.iter().copied().chain(uniforms).collect();
        if let Some(name) = repeated(&declared) {
            return Err(UsageError(format!("{name} is given twice")));
        }

        let windows: Vec<_> = self.windows.iter().map(|(name, _)| name).collect();
        let samplers = self.samplers.iter().map(|flag| &flag.name).collect();
        let borders = self.borders.names().collect();
        for (flag, names) in [
            ("--window", windows),
            ("--sampler", samplers),
            ("--border", borders),
        ] {
            if let Some(name) = repeated(&names) {
                return Err(UsageError(format!("{name} is given twice to {flag}")));
            }
            let is_input = |name: &String| inputs.contains(&name) || also_inputs.contains(&&**name);
            if let Some(name) = names.iter().find(|name| !is_input(name)) {
                return Err(UsageError(format!(
                    "{flag} names {name:?}, but no --input does"
                )));
            }
        }

        let piped = |input: &&InputFlag| input.path.as_deref() == Some(Path::new("-"));
        if self.inputs.iter().filter(piped).count() > 1 {
            return Err(UsageError("only one input can be standard input".into()));
        }
        self.borders.validate()
    }

    /// Reads the first image or array of a file, and says its notes.
    pub fn read_file(&self, path: &Path, globals: &Globals) -> Result<Data> {
        let (data, notes) = files::read(path, &self.read)?;
        notes.iter().for_each(|note| globals.note(note));
        Ok(data)
    }

    /// As [`read_file`](Self::read_file), for each of [`paths`](Self::paths).
    #[cfg(feature = "viewer")]
    pub fn read_files(&self, globals: &Globals) -> Result<Vec<Arc<Data>>> {
        let read = |path: &PathBuf| self.read_file(path, globals).map(Arc::new);
        self.paths().map(read).collect()
    }
}

/// The first name that is in the list twice.
fn repeated<'a>(names: &[&'a String]) -> Option<&'a String> {
    let at = (1..names.len()).find(|&at| names[..at].contains(&names[at]))?;
    Some(names[at])
}
