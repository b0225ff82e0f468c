//! Which profiles the tests run on: those that are asked for, and that this machine can open.
//!
//! A test passes over a profile that the machine lacks, and the run says so once. With `CI=true`
//! that is a failure instead. A machine with no GL at all always fails.
//!
//! `QUADPASS_TEST_PROFILES` narrows the profiles:
//!
//! | Value | Profiles |
//! | --- | --- |
//! | unset | All seven |
//! | `gl21,gles2` | Those named |
//! | `ends` | The strongest and the weakest that open |
//! | `native` | The one that quadpass picks by itself. The others then count as not opening |
//!
//! The unit tests, the suite and the command line's tests each include this file.

// None of the three uses all of it.
#![allow(dead_code)]

use std::io::Write;
use std::sync::OnceLock;
use std::{env, io, thread};

use quadpass::{Context, ContextBuilder, Error, ErrorKind, ExecutionPath, Profile};

/// Returns from a test unless this machine opens each of these profiles: `needs!(Gl43, Gles2)`.
macro_rules! needs {
    ($($profile:ident),+) => {
        $(
            if !$crate::machine::opens(quadpass::Profile::$profile) {
                return;
            }
        )+
    };
}

/// The profiles for a test that takes them in turn, the strongest first. There is at least one.
pub fn profiles() -> Vec<Profile> {
    let mut profiles = match env::var("QUADPASS_TEST_PROFILES").as_deref() {
        Ok("native") | Err(_) => Profile::ALL.to_vec(),
        Ok("ends") => ends(),
        Ok(names) => names.split(',').map(|name| name.parse().unwrap()).collect(),
    };
    profiles.retain(|&profile| opens(profile));
    assert!(!profiles.is_empty(), "no profile that was asked for opens");
    profiles
}

/// Whether `profile` is among [`profiles`].
pub fn is_chosen(profile: Profile) -> bool {
    profiles().contains(&profile)
}

/// The strongest and the weakest profile that open, which may be the same one.
fn ends() -> Vec<Profile> {
    let all = Profile::ALL.iter().copied();
    let strongest = all.clone().find(|&profile| opens(profile));
    let weakest = all.rev().find(|&profile| opens(profile));
    let mut ends: Vec<_> = strongest.into_iter().chain(weakest).collect();
    ends.dedup();
    ends
}

/// Whether this machine opens `profile`.
pub fn opens(profile: Profile) -> bool {
    // This is for a driver that has been restricted on purpose, so what it lacks is no news.
    if env::var("QUADPASS_TEST_PROFILES").as_deref() == Ok("native") {
        static NATIVE: OnceLock<Profile> = OnceLock::new();
        return profile == *NATIVE.get_or_init(|| attempt(Context::builder()).unwrap());
    }
    const COUNT: usize = Profile::ALL.len();
    // A panic leaves an answer unset, so in CI every test that asks fails, and not just the first.
    static ANSWERS: [OnceLock<bool>; COUNT] = [const { OnceLock::new() }; COUNT];
    let index = Profile::ALL.iter().position(|&other| other == profile);
    let ask = || match attempt(Context::builder().profile(profile)) {
        Ok(given) if given == profile => true,
        // With no float target, `gles2` turns into `gles2-rgba8`.
        Ok(given) => pass_over(profile.name(), &format!("the driver runs it as {given}")),
        Err(refusal) => pass_over(profile.name(), &reason(refusal)),
    };
    *ANSWERS[index.unwrap()].get_or_init(ask)
}

/// Whether the context that quadpass picks by itself has the compute path.
pub fn has_compute() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    let ask = || match attempt(Context::builder().path(ExecutionPath::Compute)) {
        Ok(_) => true,
        Err(refusal) => pass_over("the compute path", &reason(refusal)),
    };
    *ANSWER.get_or_init(ask)
}

/// Builds a context and gives its profile. It uses another thread, so that whichever context is
/// current on the caller's stays so.
fn attempt(builder: ContextBuilder) -> quadpass::Result<Profile> {
    let attempt = thread::spawn(move || Ok(builder.build()?.info().profile));
    attempt.join().unwrap()
}

/// A refusal on one line. Panics unless it is only a matter of what the driver lacks.
fn reason(refusal: Error) -> String {
    if let Err(error) = attempt(Context::builder()) {
        panic!("this machine has no GL to test on: {error}");
    }
    assert_eq!(refusal.kind(), ErrorKind::Unsupported, "{refusal}");
    refusal.to_string().replace('\n', "; ")
}

/// Says that `what` goes untested, and returns false. In CI, it panics.
fn pass_over(what: &str, reason: &str) -> bool {
    let in_ci = env::var("CI").is_ok_and(|value| value == "true");
    assert!(!in_ci, "CI must test {what}, but cannot open it: {reason}");

    // The test harness would hide what `eprintln!` wrote, since the test passes.
    let notice = format!("\nNOT TESTED: {what}, which this machine cannot open: {reason}\n");
    io::stderr().write_all(notice.as_bytes()).unwrap();
    false
}
