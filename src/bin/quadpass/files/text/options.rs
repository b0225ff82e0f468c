//! The flags for reading a table of numbers. Each is for every input, or for one that it names.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::cells::Delimiter;
use super::number::Decimal;
use crate::files::usage::UsageError;

const HEADING: &str = "Reading tables of numbers (FILE= gives a flag for that input alone)";

/// The flags that settle what a table of numbers leaves open.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReadOptions {
    /// What separates cells: comma, semicolon, tab, space or another character [default: detected]
    #[arg(long, help_heading = HEADING, value_name = "[FILE=]SEP")]
    #[arg(value_parser = |text: &str| Flag::parse(text, Delimiter::parse))]
    delimiter: Vec<Flag<Delimiter>>,

    /// The decimal mark, point or comma; the other may then group thousands [default: detected]
    #[arg(long, help_heading = HEADING, value_name = "[FILE=]MARK")]
    #[arg(value_parser = |text: &str| Flag::parse(text, mark))]
    decimal: Vec<Flag<Decimal>>,

    /// How many rows at the top, empty ones included, are not numbers [default: detected]
    #[arg(long, help_heading = HEADING, value_name = "[FILE=]N")]
    #[arg(value_parser = |text: &str| Flag::parse(text, count))]
    header_rows: Vec<Flag<usize>>,

    /// How many columns at the left are row labels, to be left out
    #[arg(long, help_heading = HEADING, value_name = "[FILE=]N")]
    #[arg(value_parser = |text: &str| Flag::parse(text, count))]
    label_columns: Vec<Flag<usize>>,

    /// Whether the command has other inputs, which a flag without a file would cut too.
    #[arg(skip)]
    several_inputs: bool,
}

impl ReadOptions {
    /// Takes note of the command's inputs, and refuses a flag for a file that is none of them.
    pub fn set_inputs<'a>(
        &mut self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<(), UsageError> {
        let inputs: Vec<_> = inputs.into_iter().collect();
        self.several_inputs = inputs.iter().any(|input| *input != inputs[0]);
        check("--delimiter", &self.delimiter, &inputs)?;
        check("--decimal", &self.decimal, &inputs)?;
        check("--header-rows", &self.header_rows, &inputs)?;
        check("--label-columns", &self.label_columns, &inputs)
    }

    /// The flags that apply to `source`.
    pub(in crate::files) fn of(&self, source: &Path) -> TableOptions {
        let name = source.display().to_string();
        let is_plain = |c: char| c.is_alphanumeric() || "._-/".contains(c);
        let extension = source.extension().unwrap_or_default();
        TableOptions {
            delimiter: value_for(&self.delimiter, source),
            decimal: value_for(&self.decimal, source),
            header_rows: value_for(&self.header_rows, source),
            label_columns: value_for(&self.label_columns, source),
            named_mtx: extension.eq_ignore_ascii_case("mtx"),
            scope: match self.several_inputs {
                false => String::new(),
                true if name.chars().all(is_plain) => format!("{name}="),
                true => format!("\"{name}\"="),
            },
        }
    }
}

/// How one file is to be read.
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    pub(super) delimiter: Option<Delimiter>,
    pub(super) decimal: Option<Decimal>,
    pub(super) header_rows: Option<usize>,
    pub(super) label_columns: Option<usize>,
    /// Whether its name says that it is Matrix Market.
    pub(super) named_mtx: bool,
    /// What advice puts before a flag's value to spare the other inputs: `FILE=`, or nothing.
    pub(super) scope: String,
}

/// One use of a flag: `VALUE` or `FILE=VALUE`.
#[derive(Clone, Debug)]
struct Flag<T> {
    file: Option<PathBuf>,
    value: T,
}

impl<T> Flag<T> {
    fn parse(text: &str, parse: fn(&str) -> Result<T, &'static str>) -> Result<Self, &'static str> {
        // A file's name may hold `=`, and a delimiter may be one. So the cut is at the last `=`
        // that has something on both sides.
        let inside = |&(at, _): &(usize, &str)| at > 0 && at + 1 < text.len();
        let (file, value) = match text.rmatch_indices('=').find(inside) {
            Some((at, _)) => (Some(text[..at].into()), &text[at + 1..]),
            None => (None, text),
        };
        let value = parse(value)?;
        Ok(Self { file, value })
    }

    fn names(&self, source: &Path) -> bool {
        let Some(file) = &self.file else {
            return false;
        };
        let real = file.canonicalize().ok();
        file == source || (real.is_some() && real == source.canonicalize().ok())
    }
}

fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().map_err(|_| "give a whole number, 0 or more")
}

fn mark(text: &str) -> Result<Decimal, &'static str> {
    Decimal::from_str(text, false).map_err(|_| "give point or comma")
}

/// A flag for this very file comes before one for all.
fn value_for<T: Copy>(flags: &[Flag<T>], source: &Path) -> Option<T> {
    let own = flags.iter().find(|flag| flag.names(source));
    let common = flags.iter().find(|flag| flag.file.is_none());
    own.or(common).map(|flag| flag.value)
}

fn check<T>(name: &str, flags: &[Flag<T>], inputs: &[&PathBuf]) -> Result<(), UsageError> {
    for (at, flag) in flags.iter().enumerate() {
        if flags[..at].iter().any(|earlier| earlier.file == flag.file) {
            return Err(UsageError(format!(
                "{name} is given twice for the same input"
            )));
        }
        if let Some(file) = &flag.file
            && !inputs.iter().any(|input| flag.names(input))
        {
            let file = file.display();
            return Err(UsageError(format!(
                "{name} names {file}, which is not an input"
            )));
        }
    }
    Ok(())
}
