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
//! | `native` | The one that quadpass picks by itself, in `everywhere`; elsewhere, all seven |
//!
//! The unit tests, the suite and the command line's tests each include this file.

// None of the three uses all of it.
#![allow(dead_code)]

use std::io::Write;
use std::sync::OnceLock;
use std::{env, io, thread};

use quadpass::{Context, ContextBuilder, ErrorKind, ExecutionPath, Profile};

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
    const COUNT: usize = Profile::ALL.len();
    static ANSWERS: [OnceLock<bool>; COUNT] = [const { OnceLock::new() }; COUNT];
    let index = Profile::ALL.iter().position(|&other| other == profile);
    let ask = || builds(Context::builder().profile(profile), profile.name());
    *ANSWERS[index.unwrap()].get_or_init(ask)
}

/// Whether the context that quadpass picks by itself has the compute path.
pub fn has_compute() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    let builder = Context::builder().path(ExecutionPath::Compute);
    *ANSWER.get_or_init(|| builds(builder, "the compute path"))
}

/// Tries to build a context, and reports a refusal. A panic leaves the caller's answer unset, so
/// every test that asks fails in the same way.
fn builds(builder: ContextBuilder, what: &str) -> bool {
    let Err(refusal) = attempt(builder) else {
        return true;
    };
    if let Err(error) = attempt(Context::builder()) {
        panic!("this machine has no GL to test on: {error}");
    }
    // Any other kind of error is a fault, and not something that the machine lacks.
    assert_eq!(refusal.kind(), ErrorKind::Unsupported, "{what}: {refusal}");

    let in_ci = env::var("CI").is_ok_and(|value| value == "true");
    assert!(!in_ci, "CI must test {what}, but cannot open it: {refusal}");

    // The test harness would hide what `eprintln!` wrote, since the test passes.
    let reason = refusal.to_string().replace('\n', "; ");
    let notice = format!("\nNOT TESTED: {what}, which this machine cannot open: {reason}\n");
    io::stderr().write_all(notice.as_bytes()).unwrap();
    false
}

/// Builds a context and drops it, on another thread, so that the caller's stays current.
fn attempt(builder: ContextBuilder) -> quadpass::Result<()> {
    let attempt = thread::spawn(move || builder.build().map(drop));
    attempt.join().unwrap()
}
