//! The ops in a random order on one context, with random settings, and something going wrong in each.
//!
//! `faults` tries every call of an op, but only with its usual settings. Here an op also meets what
//! the others have left in the pool and the caches when they were stopped halfway.

use std::ops::ControlFlow;

use quadpass::catalog::{Outcome, TABLE};
use quadpass::{Context, ErrorKind, ExecutionPath, Result};

use super::faults::profiles;
use super::hooks::Fault;
use super::shim::Shim;
use crate::support::{Dice, rounds};

/// Enough for any trial, but so little that the pool must often give textures up.
const BUDGET: u64 = 48 << 20;

#[derive(Clone, Copy, Debug)]
enum Mishap {
    Driver(Fault),
    /// The progress callback stops the op.
    Cancelled,
}

const MISHAPS: [Mishap; 3] = [
    Mishap::Driver(Fault::OutOfMemory),
    Mishap::Driver(Fault::Incomplete),
    Mishap::Cancelled,
];

impl Mishap {
    fn kind(self) -> ErrorKind {
        match self {
            Self::Driver(fault) => fault.kind(),
            Self::Cancelled => ErrorKind::Cancelled,
        }
    }

    /// Runs `work` with the mishap at its chance number `skip`, if there are so many.
    fn during<T>(self, gpu: &Context, skip: usize, work: impl FnOnce() -> T) -> T {
        if let Self::Driver(fault) = self {
            return fault.during(skip, work).0;
        }
        let mut reports = 0;
        gpu.set_progress(move |_| {
            reports += 1;
            if reports > skip {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let outcome = work();
        gpu.clear_progress();
        outcome
    }
}

/// A trial has from a few chances to hundreds, so each power of two is about as likely as the next.
fn random_skip(rng: &mut fastrand::Rng) -> usize {
    let most = 1 << rng.u32(1..8);
    rng.usize(..most)
}

#[test]
fn no_mishap_gives_a_wrong_number_then_or_later() {
    let mut rng = fastrand::Rng::with_seed(1);
    for profile in profiles() {
        let shim = Shim::new(profile);
        let builder = Context::builder().profile(profile).max_texture_size(64);
        let gpu = shim.adopt(builder.memory_budget(BUDGET)).unwrap();
        let mut failures = 0;

        for _ in 0..rounds(300) {
            let row = rng.choice(TABLE).unwrap();
            let mishap = rng.choice(MISHAPS).unwrap();
            let skip = random_skip(&mut rng);
            let seed = rng.u64(..);
            let path = if rng.bool() && gpu.info().compute {
                ExecutionPath::Compute
            } else {
                ExecutionPath::Fragment
            };
            gpu.set_path(path).unwrap();

            let run = || row.run(&gpu, &mut Dice::new(seed));
            let (struck, _) = mishap.during(&gpu, skip, run);
            let (again, settings) = run();

            let what = format!("{profile}, {path}: {settings}, with {mishap:?} at {skip}");
            let assert_right = |outcome: Result<Outcome>| {
                let error = outcome.and_then(|outcome| outcome.error());
                let passed = error.as_ref().is_ok_and(|&error| error <= row.tolerance);
                assert!(passed, "{what}: {error:?}");
            };
            match struck {
                Err(error) if error.kind() == mishap.kind() => failures += 1,
                outcome => assert_right(outcome),
            }
            assert_right(again);
            shim.assert_no_complaints(&what);
        }

        assert!(failures > 0, "no mishap came early enough to matter");
        gpu.trim().unwrap();
        let stats = gpu.stats();
        assert_eq!((stats.bytes_held, stats.gl_objects), (0, shim.objects()));
        gpu.release();
    }
}
