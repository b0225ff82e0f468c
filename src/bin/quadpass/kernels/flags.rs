//! The flags that declare a kernel's inputs and uniforms.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, ensure};
use clap::Args;
use quadpass::limits::{MAX_ELEMENTS, MAX_SIDE, MAX_WINDOW_RADIUS};
use quadpass::{Access, Shape};

use super::results::zeros;
use super::{Declarations, Declared, Job, TYPES, UniformFlag, shape_of};
use crate::border::BorderArgs;
use crate::files::{self, Data, Depth, Origin, ReadOptions, UsageError};
use crate::globals::Globals;

#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct KernelArgs {
    /// An input, read as NAME(dx, dy): a float, vec2, vec3 or vec4, as the file has 1 to 4
    /// channels. NAME:TYPE with no file is all zeros
    #[arg(long = "input", value_name = "NAME[:TYPE]=FILE")]
    pub inputs: Vec<InputFlag>,

    /// Read NAME no further than RADIUS from p, so that it may have any size [default: anywhere]
    #[arg(long = "window", value_name = "NAME=RADIUS", value_parser = window)]
    windows: Vec<(String, usize)>,

    #[command(flatten)]
    pub border: BorderArgs,

    /// A uniform: rate=0.2, turns:int=3, centre:vec2=10,20 or weights:float[3]=1,2,1
    #[arg(long = "uniform", value_name = "NAME[:TYPE]=VALUE")]
    uniforms: Vec<UniformFlag>,

    /// The output's width and height [default: the first input's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<Shape>,

    /// Stop at a read outside a window, or a loop that llvmpipe would cut short; slow
    #[arg(long)]
    checking: bool,

    #[command(flatten)]
    pub read: ReadOptions,
}

/// One `--input`. It has a type, a file or both.
#[derive(Clone, Debug)]
pub struct InputFlag {
    pub name: String,
    pub channels: Option<usize>,
    pub path: Option<PathBuf>,
}

impl FromStr for InputFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (head, path) = text.split_once('=').unwrap_or((text, ""));
        let (name, kind) = name_and_type(head)?;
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
    let shaped = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !shaped {
        return Err(format!(
            "{name:?} is no identifier; begin with the name that the kernel uses, then ="
        ));
    }
    Ok((name.to_owned(), kind))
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
    /// Reads every input's file.
    pub fn load(&self, globals: &Globals) -> Result<Job> {
        self.validate()?;
        let read = |input| self.read_input(input, globals);
        let from_files = self.inputs.iter().map(read).collect::<Result<Vec<_>>>()?;
        let first = from_files.iter().flatten().next().map(shape_of);
        let shape = self.size.or(first).ok_or_else(|| {
            UsageError("no input file gives the output a size; add --size WxH".into())
        })?;
        let filled = |(data, input): (Option<Data>, &InputFlag)| {
            let channels = input.channels.unwrap_or(1);
            let origin = Origin::Array {
                rank: if channels == 1 { 2 } else { 3 },
            };
            data.map_or_else(|| zeros(shape, channels, Depth::U8, origin), Ok)
        };
        let inputs = from_files.into_iter().zip(&self.inputs).map(filled);
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let job = Job {
            declarations: self.declarations(inputs.iter().map(|data| data.channels))?,
            inputs,
            shape,
        };
        job.checked()
    }

    /// The declarations alone. A file is read only if it exists and its input has no type.
    pub fn declare(&self, globals: &Globals) -> Result<Declarations> {
        self.validate()?;
        let channels = |input: &InputFlag| match (input.channels, &input.path) {
            (Some(channels), _) => Ok(channels),
            (None, Some(path)) if path != Path::new("-") && !path.exists() => {
                let (name, path) = (&input.name, path.display());
                globals.note(format_args!(
                    "there is no {path}, so {name} is taken to be a float; \
                     --input {name}:vec3 would say otherwise"
                ));
                Ok(1)
            }
            _ => Ok((self.read_input(input, globals)?).map_or(1, |data| data.channels)),
        };
        let channels = self.inputs.iter().map(channels);
        self.declarations(channels.collect::<Result<Vec<_>>>()?)
    }

    /// Whether a flag was given that means nothing without a kernel.
    #[cfg(feature = "viewer")]
    pub fn need_kernel(&self) -> bool {
        let declared = self.inputs.len() + self.windows.len() + self.uniforms.len();
        declared > 0 || self.checking
    }

    fn validate(&self) -> Result<(), UsageError> {
        let inputs: Vec<_> = self.inputs.iter().map(|input| &input.name).collect();
        let windows: Vec<_> = self.windows.iter().map(|(name, _)| name).collect();
        let uniforms = self.uniforms.iter().map(|uniform| &uniform.name);
        for names in [&inputs.iter().copied().chain(uniforms).collect(), &windows] {
            if let Some(at) = (1..names.len()).find(|&at| names[..at].contains(&names[at])) {
                return Err(UsageError(format!("{} is given twice", names[at])));
            }
        }
        if let Some(name) = windows.iter().find(|name| !inputs.contains(name)) {
            return Err(UsageError(format!(
                "--window names {name:?}, but no --input does"
            )));
        }
        let piped = |input: &&InputFlag| input.path.as_deref() == Some(Path::new("-"));
        if self.inputs.iter().filter(piped).count() > 1 {
            return Err(UsageError("only one input can be standard input".into()));
        }
        self.border.border().map(drop)
    }

    fn read_input(&self, input: &InputFlag, globals: &Globals) -> Result<Option<Data>> {
        let Some(path) = &input.path else {
            return Ok(None);
        };
        let (data, notes) = files::read(path, &self.read)?;
        notes.iter().for_each(|note| globals.note(note));
        let channels = input.channels.unwrap_or(data.channels);
        ensure!(
            channels == data.channels,
            "{} is given as a {}, but each element of {} is a {}",
            input.name,
            TYPES[channels - 1],
            path.display(),
            TYPES[data.channels - 1]
        );
        Ok(Some(data))
    }

    fn declarations(&self, channels: impl IntoIterator<Item = usize>) -> Result<Declarations> {
        let declared = |(input, channels): (&InputFlag, usize)| Declared {
            name: input.name.clone(),
            access: match self.windows.iter().find(|(name, _)| *name == input.name) {
                None => Access::Anywhere,
                Some((_, 0)) => Access::Point,
                Some(&(_, radius)) => Access::Window { radius },
            },
            channels,
        };
        Ok(Declarations {
            inputs: self.inputs.iter().zip(channels).map(declared).collect(),
            uniforms: self.uniforms.clone(),
            border: self.border.border()?,
            checking: self.checking,
        })
    }
}
