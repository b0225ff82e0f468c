//! Each fault, at each call where it can happen: an error of its kind, or else the right result.

use std::ops::ControlFlow;

use quadpass::{Context, ErrorKind, Profile, Result, ops};

use super::hooks::{Fault, state};
use super::shim::Shim;
use super::tour::{sample, tour, tour_with_shader, transfers};
use crate::support::on_both_paths;

/// One for each way of allocating, compiling and reading back.
pub fn profiles() -> impl Iterator<Item = Profile> {
    let profiles = [Profile::Gl43, Profile::Gles3, Profile::Gles2Rgba8];
    profiles
        .into_iter()
        .filter(|&profile| crate::machine::is_chosen(profile))
}

impl Fault {
    pub fn kind(self) -> ErrorKind {
        match self {
            Self::OutOfMemory => ErrorKind::OutOfMemory,
            Self::Corrupt | Self::Incomplete => ErrorKind::Driver,
            Self::Compile | Self::Link => ErrorKind::Compile,
            Self::Lost | Self::LostSilently => ErrorKind::ContextLost,
        }
    }

    /// Runs `work` with the fault at its chance number `skip`. None, if there were not so many.
    pub fn during<T>(self, skip: usize, work: impl FnOnce() -> T) -> (T, Option<&'static str>) {
        state(|state| (state.armed, state.struck) = (Some((self, skip)), None));
        let outcome = work();
        let struck = state(|state| {
            state.armed = None;
            state.struck
        });
        (outcome, struck.map(|(_, call)| call))
    }

    #[track_caller]
    fn judge(self, outcome: Result<Vec<f32>>, wanted: &[f32], what: impl std::fmt::Debug) {
        match outcome {
            Ok(values) => assert!(values == wanted, "{what:?}: {values:?}"),
            Err(error) => assert_eq!(error.kind(), self.kind(), "{what:?}: {error}"),
        }
    }
}

/// Asserts that no memory is held, and counts the objects left, but for the cached programs.
#[track_caller]
fn leftovers(shim: &Shim, gpu: &Context) -> usize {
    gpu.trim().unwrap();
    let stats = gpu.stats();
    assert_eq!((stats.bytes_held, stats.gl_objects), (0, shim.objects()));
    state(|state| {
        state
            .objects
            .iter()
            .filter(|(kind, _)| *kind != "program")
            .count()
    })
}

/// After each failure the same context must do the same work correctly.
fn in_every_op(fault: Fault) {
    for profile in profiles() {
        let shim = Shim::new(profile);
        let gpu = shim.open().unwrap();
        on_both_paths(&gpu, |gpu| {
            for (name, step) in &tour_with_shader() {
                let wanted = step(gpu).unwrap();
                let objects = leftovers(&shim, gpu);
                for skip in 0.. {
                    let (outcome, Some(call)) = fault.during(skip, || step(gpu)) else {
                        assert!(skip > 0, "{name} gave no chance for {fault:?}");
                        break;
                    };
                    let what = (name, call, skip);
                    fault.judge(outcome, &wanted, what);
                    assert!(step(gpu).unwrap() == wanted, "after {what:?}");
                    assert_eq!(leftovers(&shim, gpu), objects, "{what:?}");
                    shim.assert_no_complaints(what);
                }
                leftovers(&shim, gpu);
            }
        });
    }
}

#[test]
fn out_of_memory_in_every_op() {
    in_every_op(Fault::OutOfMemory);
}

/// It is made only for speed, so its failure need not be the upload's.
#[test]
fn a_large_texture_on_nvidia_gets_its_framebuffer_at_once() {
    needs!(Gl33);
    let shim = Shim::new(Profile::Gl33);
    state(|state| state.strings.insert(glow::VENDOR, c"NVIDIA".into()));
    let gpu = shim.open().unwrap();
    let values: Vec<f32> = (0..512 * 512).map(|index| index as f32).collect();

    let (array, call) = Fault::Incomplete.during(0, || gpu.upload((512, 512), &values));
    assert_eq!(call, Some("CheckFramebufferStatus"));
    assert!(array.unwrap().to_vec().unwrap() == values);
    shim.assert_no_complaints("an early framebuffer");
}

/// Between two steps of a pass, the pool retries a failed allocation and a progress callback gets
/// the host's error flags back. Neither may take the flag of a step that failed.
#[test]
fn a_failed_step_is_not_forgotten() {
    needs!(Gles2);
    for watched in [false, true] {
        let shim = Shim::new(Profile::Gles2);
        let builder = Context::builder().profile(Profile::Gles2);
        let gpu = shim.adopt(builder.max_texture_size(64)).unwrap();
        if watched {
            gpu.set_progress(|_| ControlFlow::Continue(()));
        }
        for skip in 0.. {
            gpu.trim().unwrap();
            let (a, b) = (sample(&gpu, 2, 150).unwrap(), sample(&gpu, 150, 2).unwrap());
            drop(sample::<f32>(&gpu, 9, 9));
            let (outcome, struck) = Fault::OutOfMemory.during(skip, || ops::matmul(&a, &b));
            match struck {
                None => {
                    assert!(skip > 3);
                    break;
                }
                Some("DrawArrays") => assert!(outcome.is_err(), "{watched} {skip}"),
                Some(_) => {}
            }
        }
    }
}

#[test]
fn a_buffer_that_is_lost_while_mapped_is_an_error() {
    needs!(Gles3);
    let shim = Shim::new(Profile::Gles3);
    let gpu = shim.open().unwrap();
    let wanted = transfers(&gpu).unwrap();
    let (read, _) = Fault::Corrupt.during(0, || transfers(&gpu));
    assert_eq!(read.unwrap_err().kind(), ErrorKind::Driver);
    let (written, _) = Fault::Corrupt.during(0, || sample::<[f32; 3]>(&gpu, 256, 256));
    assert_eq!(written.unwrap_err().kind(), ErrorKind::Driver);
    assert_eq!(transfers(&gpu).unwrap(), wanted);
}

#[test]
fn an_incomplete_framebuffer_in_every_op() {
    in_every_op(Fault::Incomplete);
}

#[test]
fn every_program_fails_to_compile_and_then_to_link() {
    for profile in profiles() {
        let shim = Shim::new(profile);
        let witness = shim.open().unwrap();
        on_both_paths(&witness, |witness| {
            // A context of its own has no program of the other path to fall back on.
            let gpu = &shim.open().unwrap();
            gpu.set_path(witness.path()).unwrap();
            for (name, step) in &tour() {
                let wanted = step(witness).unwrap();
                // A program that is built is kept, so letting one more through reaches the next.
                loop {
                    let outcomes = [Fault::Compile, Fault::Link].map(|fault| {
                        gpu.trim().unwrap();
                        let before = shim.objects();
                        let (outcome, struck) = fault.during(0, || step(gpu));
                        gpu.trim().unwrap();
                        assert_eq!(shim.objects(), before, "{name}");
                        assert!(outcome.is_ok() || struck.is_some(), "{name}");
                        // The probe's copy is at hand, and may stand in for a compute shader's.
                        fault.judge(outcome, &wanted, name);
                        struck
                    });
                    if outcomes == [None; 2] {
                        break;
                    }
                    drop(Fault::Link.during(1, || step(gpu)));
                }
                assert!(step(gpu).unwrap() == wanted, "{name}");
            }
            gpu.release();
        });
        witness.release();
        assert_eq!(shim.objects(), 0);
    }
}

/// The fault comes while the context is probed, or in the first work after that.
fn from_the_start(fault: Fault) {
    for profile in profiles() {
        let shim = Shim::new(profile);
        let (wanted, info) = {
            let gpu = shim.open().unwrap();
            let found = (transfers(&gpu).unwrap(), gpu.info());
            gpu.release();
            found
        };
        for skip in 0.. {
            let mut opened = None;
            let (outcome, struck) = fault.during(skip, || transfers(opened.insert(shim.open()?)));
            let what = (struck, skip);
            if let (Some(gpu), Some(_)) = (&opened, struck) {
                // Only a format that cannot be drawn to is a reason to settle for another.
                assert!(
                    fault == Fault::Incomplete || gpu.info().storage == info.storage,
                    "{what:?}"
                );
                match fault.kind() {
                    ErrorKind::ContextLost => fault.judge(transfers(gpu), &[], what),
                    _ => assert!(transfers(gpu).unwrap() == wanted, "after {what:?}"),
                }
            }
            fault.judge(outcome, &wanted, what);
            opened.inspect(Context::release);
            assert_eq!(shim.objects(), 0, "{what:?}");
            if struck.is_none() {
                assert!(skip > 1);
                break;
            }
        }
    }
}

#[test]
fn out_of_memory_from_the_start() {
    from_the_start(Fault::OutOfMemory);
}

#[test]
fn an_incomplete_framebuffer_from_the_start() {
    from_the_start(Fault::Incomplete);
}

#[test]
fn a_failed_compile_or_link_from_the_start() {
    from_the_start(Fault::Compile);
    from_the_start(Fault::Link);
}

#[test]
fn a_context_is_lost_at_any_call() {
    from_the_start(Fault::Lost);
}

#[test]
fn a_context_is_lost_at_any_call_without_an_error_flag() {
    from_the_start(Fault::LostSilently);
}

#[test]
fn no_op_gives_a_result_from_a_lost_context() {
    needs!(Gl43);
    let shim = Shim::new(Profile::Gl43);
    for fault in [Fault::Lost, Fault::LostSilently] {
        for (name, step) in &tour_with_shader() {
            state(|state| state.struck = None);
            let gpu = shim.open().unwrap();
            // With its programs and textures at hand, an op has the fewest chances to notice.
            step(&gpu).unwrap();
            fault.judge(fault.during(0, || step(&gpu)).0, &[], name);
            gpu.release();
        }
    }
}
