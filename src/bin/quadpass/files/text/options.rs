//! The flags for reading a table of numbers.

use super::cells::Delimiter;
use super::number::Decimal;

const HEADING: &str = "Reading tables of numbers";

/// The flags that settle what a table of numbers leaves open.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ReadOptions {
    /// What separates cells: comma, semicolon, tab, space or another character [default: detected]
    #[arg(long, help_heading = HEADING, value_name = "SEP", value_parser = Delimiter::parse)]
    pub(super) delimiter: Option<Delimiter>,

    /// The decimal mark; the other one may then group thousands [default: detected]
    #[arg(long, help_heading = HEADING, value_name = "MARK")]
    pub(super) decimal: Option<Decimal>,

    /// How many rows at the top, empty ones included, are not numbers [default: detected]
    #[arg(long, help_heading = HEADING, value_name = "N")]
    pub(super) header_rows: Option<usize>,

    /// How many columns at the left are row labels, to be left out
    #[arg(long, help_heading = HEADING, value_name = "N")]
    pub(super) label_columns: Option<usize>,
}
