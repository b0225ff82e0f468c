//! Times as many rungs and sizes as the budget allows, the quickest first.

use std::time::Instant;

use anyhow::{Context as _, Result};
use quadpass::lab::{BLUR, Ladder, MATMUL, Problem, Rung};
use quadpass::{Context, ErrorKind, ExecutionPath};

use crate::bench::timing::measure;
use crate::globals::Globals;

/// A GPU's watchdog may reset it after two seconds in one draw.
const LONGEST_GPU_RUN: f64 = 1.0;
/// The check, the warm-up and three batches each run a slow rung once.
const RUNS: f64 = 5.0;

pub const TOO_SLOW: &str = "would take too long";

/// One ladder's results.
pub struct Table {
    pub ladder: &'static Ladder,
    pub sizes: &'static [usize],
    pub rows: Vec<Row>,
    /// The inputs of the sizes reached so far.
    problems: Vec<Problem>,
    /// A guess at the seconds that the inputs of the next size will take to make.
    posing: f64,
}

pub struct Row {
    pub rung: &'static Rung,
    /// The seconds of a run, at the first so many sizes.
    pub seconds: Vec<f64>,
    /// The largest error at those sizes.
    pub error: Option<f64>,
    /// What kept it from the other sizes, unless that was the time.
    obstacle: Option<String>,
}

impl Row {
    /// Why the sizes past those in `seconds` were not run.
    pub fn excuse(&self) -> &str {
        self.obstacle.as_deref().unwrap_or(TOO_SLOW)
    }
}

impl Table {
    fn new(
        ladder: &'static Ladder,
        sizes: &'static [usize],
        gpu: &Context,
        only: Option<ExecutionPath>,
    ) -> Self {
        let row = |rung: &'static Rung| Row {
            rung,
            seconds: Vec::new(),
            error: None,
            obstacle: match (rung.fits(gpu), only.zip(rung.path)) {
                (Err(lack), _) => Some(lack.to_string()),
                (_, Some((only, path))) if only != path => Some("left out by --path".into()),
                _ => None,
            },
        };
        Self {
            ladder,
            sizes,
            rows: ladder.rungs.iter().map(row).collect(),
            problems: Vec::new(),
            posing: 0.0,
        }
    }

    /// A guess at one run of a row's next size; none if the row is finished.
    fn forecast(&self, row: &Row) -> Option<f64> {
        let done = row.seconds.len();
        let next = *self.sizes.get(done).filter(|_| row.obstacle.is_none())?;
        Some(row.seconds.last().map_or(0.0, |seconds| {
            seconds * (next as f64 / self.sizes[done - 1] as f64).powi(self.ladder.growth)
        }))
    }
}

pub fn climb(
    globals: &Globals,
    gpu: &Context,
    only: Option<ExecutionPath>,
    budget: f64,
) -> Result<[Table; 2]> {
    let start = Instant::now();
    let software = gpu.info().software;
    let mut tables = [
        Table::new(&MATMUL, &[128, 256, 512, 1024, 2048], gpu, only),
        Table::new(&BLUR, &[256, 2048], gpu, only),
    ];
    loop {
        let left = budget - start.elapsed().as_secs_f64();
        let candidates = tables.iter().enumerate().flat_map(|(t, table)| {
            table.rows.iter().enumerate().filter_map(move |(r, row)| {
                let seconds = table.forecast(row)?;
                let safe = software || row.rung.path.is_none() || seconds < LONGEST_GPU_RUN;
                let posing = if row.seconds.len() < table.problems.len() {
                    0.0
                } else {
                    table.posing
                };
                (safe && posing + RUNS * seconds < left).then_some((seconds, t, r))
            })
        });
        let Some((_, t, r)) = candidates.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Ok(tables);
        };
        let Table {
            ladder,
            sizes,
            rows,
            problems,
            posing,
        } = &mut tables[t];
        let row = &mut rows[r];
        let column = row.seconds.len();
        if column == problems.len() {
            let start = Instant::now();
            problems.push(ladder.problem(sizes[column])?);
            let growth = sizes.get(column + 1).map_or(0, |next| next / sizes[column]);
            *posing = start.elapsed().as_secs_f64() * growth.pow(2) as f64;
        }
        let name = format!("{}, {} at {}", ladder.name, row.rung.name, sizes[column]);
        globals.detail(&name);
        match row.rung.checked(gpu, &problems[column]) {
            Err(lack) if lack.kind() == ErrorKind::Unsupported => {
                row.obstacle = Some(lack.to_string())
            }
            Err(lack) if lack.kind() == ErrorKind::OutOfMemory => {
                row.obstacle = Some("needs more memory".into())
            }
            checked => {
                let (mut job, error) = checked.context(name)?;
                row.seconds.push(measure(gpu, || job.run())?);
                row.error = Some(row.error.map_or(error, |worst| worst.max(error)));
            }
        }
        gpu.trim()?;
    }
}
