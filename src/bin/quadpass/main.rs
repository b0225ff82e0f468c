//! The `quadpass` command line.

mod batch;
mod bench;
mod blur;
mod border;
mod check;
mod clipping;
mod compare;
mod completions;
mod demo;
mod doctor;
mod files;
mod frames;
mod globals;
mod kernels;
mod ladder;
mod matmul;
mod number;
mod progress;
mod run;
mod shade;
mod sobel;
#[cfg(feature = "viewer")]
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use globals::Globals;

/// General-purpose GPU computing on plain OpenGL
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  quadpass demo
  quadpass blur photo.jpg -o soft.png --sigma 2
  quadpass sobel photos/*.jpg --out-dir edges --gray --normalize
  quadpass matmul a.csv b.npy -o product.csv

The exit status is 0 if all was done, 1 if something failed, and 2 for wrong usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    globals: Globals,
}

#[derive(Subcommand)]
enum Command {
    Blur(blur::Args),
    Sobel(sobel::Args),
    Matmul(matmul::Args),
    Run(run::Args),
    Check(check::Args),
    Shade(shade::Args),
    #[cfg(feature = "viewer")]
    View(view::Args),
    Compare(compare::Args),
    Demo(demo::Args),
    Bench(bench::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self, globals: &Globals) -> anyhow::Result<ExitCode> {
        match self {
            Self::Blur(args) => args.run(globals),
            Self::Sobel(args) => args.run(globals),
            Self::Matmul(args) => args.run(globals),
            Self::Run(args) => args.run(globals),
            Self::Check(args) => args.run(globals),
            Self::Shade(args) => args.run(globals),
            #[cfg(feature = "viewer")]
            Self::View(args) => args.run(globals),
            Self::Compare(args) => args.run(globals),
            Self::Demo(args) => args.run(globals),
            Self::Bench(args) => bench::run(globals, &args),
            Self::Doctor(args) => args.run(globals),
            Self::Completions(args) => args.run(Cli::command()),
        }
    }
}

/// Prints `error` with its causes.
fn report(error: &anyhow::Error) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(std::io::stderr(), "quadpass: {error:#}");
}

/// Whether the reader of our output went away, as `head` does once it has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let is_broken = |cause: &std::io::Error| cause.kind() == std::io::ErrorKind::BrokenPipe;
    error.is::<files::ClosedPipe>() || error.downcast_ref().is_some_and(is_broken)
}

fn main() -> ExitCode {
    let Cli { command, globals } = Cli::parse();
    match command.run(&globals) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            report(&error);
            match error.is::<files::UsageError>() {
                true => ExitCode::from(2),
                false => ExitCode::FAILURE,
            }
        }
    }
}
