//! The one way in which everything is timed.

use std::time::{Duration, Instant};

use anyhow::Result;
use quadpass::Context;

/// A card takes about this long to raise its clocks.
const WARM_UP: Duration = Duration::from_millis(350);
/// Shorter batches read up to three times too slow.
const BATCH: Duration = Duration::from_millis(80);
const BATCHES: usize = 3;

/// The seconds that `work` takes: after a warm-up, the median of batches that each end in a wait.
pub fn measure<E>(gpu: &Context, mut work: impl FnMut() -> Result<(), E>) -> Result<f64>
where
    anyhow::Error: From<E>,
{
    let mut batch = |runs: u32| -> Result<f64> {
        let start = Instant::now();
        (0..runs).try_for_each(|_| work())?;
        gpu.finish()?;
        Ok(start.elapsed().as_secs_f64() / f64::from(runs))
    };
    // The warm-up also finds how many runs fill a batch.
    let start = Instant::now();
    let mut runs = 1;
    while start.elapsed() < WARM_UP {
        runs = (BATCH.as_secs_f64() / batch(runs)?).ceil() as u32;
    }
    let mut times = (0..BATCHES)
        .map(|_| batch(runs))
        .collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[BATCHES / 2])
}
