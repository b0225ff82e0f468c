//! `quadpass bench`: times the ops on this machine.

mod cases;
mod data;
mod fft;
mod fusion;
mod primitives;
pub mod timing;
mod tune;
mod work;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use quadpass::{Context, ExecutionPath};
use serde_json::{Value, json};

use crate::globals::Globals;
use crate::ladder;
use cases::{Case, Setup};
use work::Work;

/// Time the ops on this machine, each checked against the CPU first
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  quadpass bench                       each op, small and large, on both paths
  quadpass bench --full --only blur    the large blurs, for a modern card
  quadpass bench --tune                find this card's best tile sizes
  quadpass bench --ladder              twenty years of matmul and blur, with a chart")]
pub struct Args {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,

    /// Add the large cases, of 256 MiB and more
    #[arg(long, group = "kind")]
    full: bool,

    /// Time arrays of 6 GiB instead, resident and streamed (needs 20 GiB on the GPU and the host)
    #[arg(long, group = "kind")]
    huge: bool,

    /// Try every tile and workgroup size instead, and print the winners for --tuning
    #[arg(long, group = "kind")]
    tune: bool,

    /// Time the lessons' matmul and blur ladders instead, and chart them
    #[arg(long, group = "kind", conflicts_with = "only")]
    ladder: bool,

    #[command(flatten)]
    ladder_args: ladder::Args,

    /// Only the cases with this in their name; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
}

impl Args {
    fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|text| name.contains(text))
    }

    /// The cases to time. `forced` says that `--path` has chosen one path for them all.
    fn cases(&self, gpu: &Context, forced: bool) -> Vec<Case> {
        let info = gpu.info();
        let both = [ExecutionPath::Fragment, ExecutionPath::Compute];
        let paths = if forced || !info.compute {
            &[gpu.path()][..]
        } else {
            &both
        };
        let mut cases = if self.huge {
            cases::huge()
        } else {
            cases::quick(info.software, paths)
        };
        if self.full {
            // The large cases come first, and then the quick ones that they do not repeat.
            let quick = std::mem::replace(&mut cases, cases::full());
            let repeated = |case: &Case| {
                case.path == Some(gpu.path())
                    && cases.iter().any(|other| other.name() == case.name())
            };
            let others: Vec<_> = quick.into_iter().filter(|case| !repeated(case)).collect();
            cases.extend(others);
        }
        if !self.huge && paths.contains(&ExecutionPath::Fragment) {
            let peers = cases::fragment_peers(info.software && !self.full);
            let same = |a: &Case, b: &Case| {
                (a.name(), a.path.unwrap_or(gpu.path())) == (b.name(), ExecutionPath::Fragment)
            };
            cases.retain(|case| !peers.iter().any(|peer| same(case, peer)));
            cases.extend(peers);
        }
        cases.retain(|case| self.wants(&case.name()));
        cases.retain(|case| {
            case.work != Work::NaiveFragment || ladder::has_naive_fragment(gpu, case.size[0])
        });
        cases
    }
}

pub fn run(globals: &Globals, args: &Args) -> Result<ExitCode> {
    if args.ladder {
        return ladder::run(globals, &args.ladder_args.with_json(args.json));
    }
    let gpu = globals.open()?;
    let (info, path) = (gpu.info(), gpu.path());
    let table: &mut dyn Write = if args.json {
        &mut io::sink()
    } else {
        &mut io::stdout()
    };
    writeln!(
        table,
        "{} ({}), profile {}; its path is {path}\n",
        info.renderer, info.version, info.profile
    )?;
    let mut report = json!({
        "renderer": info.renderer,
        "version": info.version,
        "profile": info.profile.name(),
        "path": path.to_string(),
    });

    let rows = if args.tune {
        writeln!(table, "{:<44} {:>12}", "choice", "ms")?;
        let (rows, winners) = tune::run(&gpu, args, table)?;
        report["tuning"] = winners.into();
        rows
    } else {
        writeln!(table, "{:<44} {:<9} {:>12}", "case", "path", "ms")?;
        let time = |case: &Case| {
            time(globals, &gpu, case, case.path.unwrap_or(path), table).with_context(|| case.name())
        };
        args.cases(&gpu, globals.path() != ExecutionPath::Auto)
            .iter()
            .map(time)
            .collect::<Result<_>>()?
    };
    ensure!(!rows.is_empty(), "no case has {:?} in its name", args.only);
    if args.json {
        report["cases"] = rows.into();
        writeln!(io::stdout(), "{report:#}")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn time(
    globals: &Globals,
    plain: &Context,
    case: &Case,
    path: ExecutionPath,
    table: &mut dyn Write,
) -> Result<Value> {
    let gpu = match case.setup {
        Setup::Plain => plain.clone(),
        Setup::Tiled => globals.builder().max_texture_size(4096).build()?,
        Setup::Budget => globals.builder().memory_budget(1 << 30).build()?,
    };
    gpu.set_path(path)?;
    let seconds = case.work.time(&gpu, case.size)?;
    gpu.trim()?;
    write!(
        table,
        "{:<44} {path:<9} {:>12.4}",
        case.name(),
        seconds * 1e3
    )?;
    let mut row = json!({ "name": case.name(), "path": path.to_string(), "seconds": seconds });
    if case.setup == Setup::Budget {
        let on_gpu = gpu.stats().peak_bytes_held;
        let on_host = peak_host_bytes();
        write!(table, "   peak: {} MiB on the GPU", on_gpu >> 20)?;
        if let Some(bytes) = on_host {
            write!(table, ", {} MiB on the host", bytes >> 20)?;
        }
        row["peak_gpu_bytes"] = on_gpu.into();
        row["peak_host_bytes"] = on_host.into();
    }
    writeln!(table)?;
    Ok(row)
}

/// The most memory that this process has had so far, where Linux tells.
fn peak_host_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    kib.trim().parse::<u64>().ok().map(|kib| kib << 10)
}
