//! `--border` for a kernel, whose inputs may each have their own.

use std::str::FromStr;

use clap::{Args, ValueEnum};
use quadpass::Border;

use crate::border::{self, Mode};
use crate::files::UsageError;
use crate::number;

#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct Borders {
    /// What lies outside the input NAME, or else outside all the others: clamp (aaa|abcd), reflect
    /// (cba|abcd), mirror (dcb|abcd), wrap (bcd|abcd) or constant [default: clamp]
    #[arg(id = "borders", long = "border", value_name = "[NAME=]MODE")]
    flags: Vec<BorderFlag>,

    /// The value of every constant border; an integer image runs from 0 to 1 [default: 0]
    #[arg(long, value_name = "V", allow_hyphen_values = true, value_parser = number::finite_f32)]
    border_value: Option<f32>,
}

/// One `--border`: `MODE` or `NAME=MODE`.
#[derive(Clone, Debug)]
struct BorderFlag {
    name: Option<String>,
    mode: Mode,
}

impl FromStr for BorderFlag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, mode) = match text.split_once('=') {
            Some((name, mode)) => (Some(name.trim().to_owned()), mode.trim()),
            None => (None, text),
        };
        let ignore_case = true;
        let mode = Mode::from_str(mode, ignore_case).map_err(|_| {
            format!("{mode:?} is not one of clamp, reflect, mirror, wrap, constant")
        })?;
        Ok(Self { name, mode })
    }
}

impl Borders {
    pub fn validate(&self) -> Result<(), UsageError> {
        if self.flags.len() - self.names().count() > 1 {
            let why = "--border is given twice for every input; NAME=MODE gives it for one";
            return Err(UsageError(why.into()));
        }
        border::check_value(self.border_value, self.flags.iter().map(|flag| flag.mode))
    }

    /// The inputs that are given a border of their own.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.flags.iter().flat_map(|flag| &flag.name)
    }

    /// The border of the input `name`, if it has its own.
    pub fn of(&self, name: &str) -> Option<Border> {
        self.find(Some(name))
    }

    /// The border of the other inputs.
    pub fn common(&self) -> Border {
        self.find(None).unwrap_or(Border::Clamp)
    }

    /// Whether a flag gives that border, which is otherwise only the default.
    pub fn has_common(&self) -> bool {
        self.find(None).is_some()
    }

    fn find(&self, name: Option<&str>) -> Option<Border> {
        let flag = (self.flags.iter()).find(|flag| flag.name.as_deref() == name)?;
        Some(flag.mode.border(self.border_value))
    }
}
