//! Memory and the count of GL objects stay flat.

use std::process::Command;

use quadpass::{BlurOptions, Context, PingPong, ops};

use super::increment;
use crate::support::{on_both_paths, rounds};

/// Runs the test called `name` in a process of its own, whose memory no other test moves.
fn alone(name: &str, test: impl FnOnce()) {
    if std::env::var_os("QUADPASS_TEST_ALONE").is_some() {
        return test();
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", &format!("soak::growth::{name}"), "--nocapture"])
        .env("QUADPASS_TEST_ALONE", "1")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("{text}");
    assert!(output.status.success() && text.contains(" 1 passed"));
}

/// The process's resident memory, where the system tells.
fn resident_kib() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mut words = status.split_whitespace();
    words.find(|&word| word == "VmRSS:");
    words.next()?.parse().ok()
}

/// Runs `count` rounds, of which the first quarter may fill caches. In the rest, the process may
/// grow by 8 MiB at most.
fn stays_flat(count: usize, mut round: impl FnMut(usize)) {
    (0..count / 4).for_each(&mut round);
    let before = resident_kib();
    (count / 4..count).for_each(round);
    if let (Some(before), Some(after)) = (before, resident_kib()) {
        println!("{count} rounds took {before} KiB to {after} KiB");
        assert!(after - before < 8 << 10);
    }
}

#[test]
fn a_hundred_thousand_steps() {
    alone("a_hundred_thousand_steps", || {
        on_both_paths(&Context::new().unwrap(), |gpu| {
            let (kernel, count) = (increment(gpu), rounds(100_000));
            let mut state = PingPong::new(gpu.zeros::<f32>((8, 8)).unwrap()).unwrap();
            let mut early = None;
            stays_flat(count, |round| {
                let step = state.step(|from, to| kernel.bind("u", from).run_into(to));
                step.unwrap();
                if round >= 10 {
                    let now = gpu.stats();
                    let now = (now.gl_objects, now.bytes_held, now.allocations);
                    assert_eq!(now, *early.get_or_insert(now));
                }
            });
            assert_eq!(state.current().to_vec().unwrap(), [count as f32; 64]);
        });
    });
}

#[test]
fn ten_thousand_arrays_of_changing_sizes() {
    alone("ten_thousand_arrays_of_changing_sizes", || {
        let (gpu, mut rng) = (Context::new().unwrap(), fastrand::Rng::with_seed(1));
        let empty = gpu.stats();
        stays_flat(10_000, |round| {
            let (rows, cols) = (rng.usize(1..100), rng.usize(1..100));
            let values = vec![round as f32; rows * cols];
            let copy = gpu.upload((rows, cols), &values).unwrap().try_clone();
            assert!(copy.unwrap().start_read::<f32>().unwrap().wait().unwrap() == values);
            let now = gpu.stats();
            assert!(now.gl_objects < 256 && now.bytes_held < 8 << 20, "{now:?}");
        });
        gpu.trim().unwrap();
        let now = gpu.stats();
        let programs = now.programs_compiled - empty.programs_compiled;
        assert_eq!(now.bytes_held, 0);
        assert!(programs < 10, "{now:?}");
        assert_eq!(now.gl_objects, empty.gl_objects + programs as usize);
    });
}

#[test]
fn ten_thousand_sigmas() {
    alone("ten_thousand_sigmas", || {
        on_both_paths(&Context::new().unwrap(), |gpu| {
            let (flat, count) = (
                gpu.upload((24, 24), &[3.0_f32; 576]).unwrap(),
                rounds(10_000),
            );
            let before = gpu.stats();
            stays_flat(count, |round| {
                // Every stretch of rounds covers the whole range.
                let sigma = 0.5 + 7.5 * (round * 6181 % count) as f64 / count as f64;
                let soft = ops::blur(&flat, &BlurOptions::sigma(sigma)).unwrap();
                if round % 100 == 0 {
                    let values = soft.to_vec().unwrap();
                    assert!(values.iter().all(|v| (v - 3.0).abs() < 3e-5), "{sigma}");
                }
            });
            let now = gpu.stats();
            println!("{now:?}");
            assert!(now.programs_compiled - before.programs_compiled <= 64);
            assert!(now.gl_objects < 256 && now.bytes_held < 1 << 20);
        });
    });
}

#[test]
fn a_thousand_contexts() {
    // Asked here, since what the other process says is shown only if it fails.
    let profiles = crate::machine::profiles();
    alone("a_thousand_contexts", || {
        // NVIDIA's driver grows for the first hundred, so a GPU always gets them all.
        let software = Context::new().unwrap().info().software;
        stays_flat(if software { rounds(1000) } else { 1000 }, |round| {
            let profile = profiles[round % profiles.len()];
            let gpu = Context::builder().profile(profile).build().unwrap();
            // It outlives the handle, and is large enough for a leak to show.
            let array = gpu
                .upload((256, 256), &vec![round as f32; 1 << 16])
                .unwrap();
            drop(gpu);
            assert_eq!(array.to_vec().unwrap()[999], round as f32);
        });
    });
}
