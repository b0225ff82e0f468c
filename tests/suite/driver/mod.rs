//! quadpass on a driver that lacks things, lies or fails: a real one behind a loader of our own.

#![allow(unsafe_code)]

mod faults;
mod glslang;
mod hooks;
mod limited;
mod mishaps;
#[cfg(feature = "unstable-lab")]
mod real;
mod refusals;
mod shim;
mod shuffles;
mod spec;
mod tour;
