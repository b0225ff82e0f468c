//! Releases, drops, and several contexts on one thread.

use std::any::Any;
use std::cell::Cell;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use glow::HasContext;
use quadpass::{
    Access, Array2, BlurOptions, Context, ErrorKind, ExecutionPath, Kernel, PingPong, Profile, ops,
};

use super::canvas::{BYTES, Canvas};
use super::setups;
use super::snapshot::Snapshot;
use crate::support::assert_refused;
use crate::support::host::{Host, Kind};

/// The kind and name of every object in the context. Drivers count names up from 1.
fn objects(host: &Host) -> Vec<(&'static std::ffi::CStr, u32)> {
    let mut kinds = vec![
        c"glIsTexture",
        c"glIsBuffer",
        c"glIsFramebuffer",
        c"glIsProgram",
        c"glIsShader",
    ];
    if host.reaches((3, 0), (3, 0)) {
        kinds.extend([c"glIsVertexArray", c"glIsQuery"]);
    }
    let named = |kind| {
        let is: extern "system" fn(u32) -> u8 =
            unsafe { std::mem::transmute(host.proc_address(kind)) };
        (1..2000)
            .filter(move |&name| is(name) != 0)
            .map(move |name| (kind, name))
    };
    kinds.into_iter().flat_map(named).collect()
}

fn pair(gpu: &Context, first: f32) -> Array2<f32> {
    gpu.upload((1, 2), &[first, 1.0]).unwrap()
}

fn doubler(gpu: &Context) -> Kernel {
    Kernel::builder("double", "float kernel(ivec2 p) { return 2.0 * u(0, 0); }")
        .input("u", Access::Point)
        .build(gpu)
        .unwrap()
}

#[test]
fn a_release_leaves_no_object_and_ends_all_use() {
    for setup in setups() {
        let host = Host::new(setup.kind);
        let canvas = Canvas::new(&host, glow::TEXTURE_2D, BYTES, (1, 2), None);
        let before = objects(&host);
        let gpu = setup.adopt(&host, Context::builder());
        let (array, _kernel, timer) = (pair(&gpu, 0.0), doubler(&gpu), gpu.start_timer().unwrap());
        let _pending = array.start_read::<f32>().unwrap();
        array.export(&canvas.texture).unwrap();
        drop(gpu.import::<f32>(&canvas.texture).unwrap());
        assert!(objects(&host).len() > before.len());

        gpu.release();
        assert_eq!(objects(&host), before);
        // The application's next textures may get the very names that were ours.
        let _more: Vec<_> = (0..8)
            .map(|_| Canvas::new(&host, glow::TEXTURE_2D, BYTES, (1, 1), None))
            .collect();
        let later = objects(&host);
        for refusal in [
            array.to_vec().err(),
            array.export(&canvas.texture).err(),
            ops::sum(&array).err(),
            timer.stop().err(),
            gpu.scope(|| Ok(())).err(),
        ] {
            assert_eq!(refusal.unwrap().kind(), ErrorKind::ContextLost);
        }
        drop(array);
        gpu.release();
        assert_eq!(objects(&host), later);
        assert_eq!(canvas.read::<u8>(), [0, 0, 0, 255, 255, 0, 0, 255]);
    }
}

#[test]
fn a_release_may_come_in_the_middle_of_work() {
    needs!(Gl33);
    let host = Host::new(Kind::Core);
    host.turn_hostile();
    let (state, before) = (Snapshot::of(&host), objects(&host));
    let works: [fn(&Context) -> quadpass::Result<f32>; 2] = [
        |gpu| {
            gpu.scope(|| {
                let array = gpu.zeros::<f32>((2, 2))?;
                gpu.release();
                ops::sum(&array)
            })
        },
        |gpu| {
            let inner = gpu.clone();
            gpu.set_progress(move |_| {
                inner.release();
                ControlFlow::Continue(())
            });
            ops::sum(&gpu.zeros::<f32>((2, 2))?)
        },
    ];
    for work in works {
        let gpu = host.adopt(&Context::builder()).unwrap();
        assert_eq!(work(&gpu).unwrap_err().kind(), ErrorKind::ContextLost);
        gpu.clear_progress();
        state.assert_holds(&host, "after the release");
        assert_eq!(objects(&host), before);
    }
}

#[test]
fn a_callback_that_is_dropped_mid_pass_may_release() {
    needs!(Gl33);
    struct Releases(Context);
    impl Drop for Releases {
        fn drop(&mut self) {
            self.0.release();
        }
    }
    let host = Host::new(Kind::Core);
    let gpu = host.adopt(&Context::builder()).unwrap();
    let owner = Releases(gpu.clone());
    gpu.set_progress(move |_| {
        let Releases(gpu) = &owner;
        gpu.clear_progress();
        ControlFlow::Continue(())
    });
    let refusal = gpu.zeros::<f32>((2, 2)).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::ContextLost);
}

#[test]
fn a_panic_leaves_no_step_or_part_under_way() {
    let gpu = Context::new().unwrap();
    let mut state = PingPong::new(pair(&gpu, 0.0)).unwrap();
    state.step::<()>(|_, _| Ok(())).unwrap();
    let step = || state.step::<()>(|_, _| panic!("in a step"));
    assert!(catch_unwind(AssertUnwindSafe(step)).is_err());
    let source = "float kernel(ivec2 p) { return u(0, 0) + float(step_index); }";
    let add = Kernel::builder("add", source).input("u", Access::Point);
    let (add, array) = (add.build(&gpu).unwrap(), pair(&gpu, 0.0));
    let sum = add.bind("u", &array).run::<f32>().unwrap();
    assert_eq!(sum.to_vec().unwrap(), [0.0, 1.0]);

    gpu.set_progress(|_| panic!("in a callback"));
    let blur = || ops::blur(&array, &BlurOptions::sigma(9.0));
    assert!(catch_unwind(AssertUnwindSafe(blur)).is_err());
    let last = Rc::new(Cell::new(0.0));
    let seen = Rc::clone(&last);
    gpu.set_progress(move |progress| {
        seen.set(progress.fraction);
        ControlFlow::Continue(())
    });
    gpu.zeros::<f32>((2, 2)).unwrap();
    assert_eq!(last.get(), 1.0);
}

/// Only one context's kernels would see `step_index`.
#[test]
fn a_ping_pong_has_one_context() {
    let [one, two] = [(); 2].map(|()| Context::new().unwrap());
    let refusal = PingPong::new((pair(&one, 0.0), pair(&two, 0.0))).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_failed_adoption_leaves_no_object() {
    needs!(Gl33);
    let host = Host::new(Kind::Core);
    let builder = Context::builder()
        .profile(Profile::Gl33)
        .path(ExecutionPath::Compute);
    assert_eq!(
        host.adopt(&builder).unwrap_err().kind(),
        ErrorKind::Unsupported
    );
    assert_eq!(objects(&host), []);
}

#[test]
fn drops_come_in_any_order_and_touch_no_context() {
    needs!(Gl33, Gles2Rgba8);
    let (first, second) = (Host::new(Kind::Core), Host::new(Kind::Core));
    let canvases: Vec<_> = (0..8)
        .map(|_| Canvas::new(&second, glow::TEXTURE_2D, BYTES, (1, 1), None))
        .collect();
    let (mut hosts, mut rng) = (Some(first), fastrand::Rng::with_seed(5));
    for _ in 0..6 {
        let host = hosts.take().unwrap_or_else(|| Host::new(Kind::Es));
        let gpu = host.adopt(&Context::builder()).unwrap();
        let array = pair(&gpu, 0.0);
        let mut things: Vec<Box<dyn Any>> = vec![
            Box::new(array.start_read::<f32>().unwrap()),
            Box::new(doubler(&gpu)),
            Box::new(gpu.start_timer().unwrap()),
            Box::new(array),
            Box::new(gpu),
            Box::new(host),
        ];
        rng.shuffle(&mut things);
        second.make_current();
        drop(things);
        assert!(second.is_current() && second.error() == glow::NO_ERROR);
        assert!(
            canvases
                .iter()
                .all(|canvas| unsafe { second.gl.is_texture(canvas.name) })
        );
    }
}

#[test]
fn two_adopted_contexts_never_mix() {
    needs!(Gl33, Gles2Rgba8);
    let hosts = [Host::new(Kind::Core), Host::new(Kind::Es)];
    let [(one, a), (two, b)] = [0, 1].map(|index| {
        let gpu = hosts[index].adopt(&Context::builder()).unwrap();
        let array = pair(&gpu, index as f32 + 5.0);
        (gpu, array)
    });
    hosts[0].make_current();
    let foreign = doubler(&one).bind("u", &b).run::<f32>();
    assert_eq!(foreign.unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(ops::sum(&a).unwrap(), 6.0);
    one.release();
    hosts[1].make_current();
    assert_eq!(ops::sum(&b).unwrap(), 7.0);
    two.release();
    assert_eq!(objects(&hosts[1]), []);
}

#[test]
fn one_context_may_be_adopted_twice() {
    needs!(Gl33, Gl21);
    let host = Host::new(Kind::Compatibility);
    host.turn_hostile();
    let before = Snapshot::of(&host);
    let [one, two] = [Profile::Gl21, Profile::Gl33]
        .map(|profile| host.adopt(&Context::builder().profile(profile)).unwrap());
    let (a, b) = (pair(&one, 5.0), pair(&two, 6.0));
    let sums = one.scope(|| two.scope(|| Ok([ops::sum(&a)?, ops::sum(&b)?])));
    assert_eq!(sums.unwrap(), [6.0, 7.0]);
    one.release();
    assert_eq!(ops::sum(&b).unwrap(), 7.0);
    before.assert_holds(&host, "after both");
}

#[test]
fn an_owned_context_leaves_the_applications_current() {
    needs!(Gles2Rgba8);
    let host = Host::new(Kind::Es);
    let adopted = host.adopt(&Context::builder()).unwrap();
    host.turn_hostile();
    let before = Snapshot::of(&host);
    let owned = Context::new().unwrap();
    let (ours, theirs) = (pair(&owned, 5.0), pair(&adopted, 6.0));
    let sums = adopted.scope(|| Ok([ops::sum(&ours)?, ops::sum(&theirs)?]));
    assert_eq!(sums.unwrap(), [6.0, 7.0]);
    assert_eq!(owned.scope(|| ops::sum(&ours)).unwrap(), 6.0);
    owned.release();
    assert_eq!(ours.to_vec().unwrap_err().kind(), ErrorKind::ContextLost);
    drop((ours, owned));
    assert!(host.is_current());
    before.assert_holds(&host, "after the owned context");
}

#[test]
fn a_callback_may_make_another_context_current_and_go_on_using_ours() {
    needs!(Gles2Rgba8);
    let host = Host::new(Kind::Es);
    let owned = Context::new().unwrap();
    // The compute path would take all the steps in one pass, and so call back only at the end.
    owned.set_path(ExecutionPath::Fragment).unwrap();
    let kernel = doubler(&owned);
    let threes = pair(&owned, 3.0);
    let nines = pair(&owned, 9.0);
    let calls = Rc::new(Cell::new(0));

    let counted = Rc::clone(&calls);
    owned.set_progress(move |_| {
        host.make_current();
        assert_eq!(nines.to_vec().unwrap(), [9.0, 1.0]);
        counted.update(|count| count + 1);
        ControlFlow::Continue(())
    });
    let call = kernel.bind("u", &threes).steps(4);
    let result = call.run::<f32>().unwrap();
    owned.clear_progress();
    assert!(calls.get() > 1);
    assert_eq!(result.to_vec().unwrap(), [48.0, 16.0]);
}

#[test]
fn a_scope_leaves_the_thread_free() {
    needs!(Gl33);
    let host = Host::new(Kind::Core);
    let current: extern "system" fn() -> usize =
        unsafe { std::mem::transmute(host.proc_address(c"eglGetCurrentContext")) };
    drop(host);
    let gpu = Context::new().unwrap();
    let array = pair(&gpu, 5.0);
    gpu.scope(|| {
        gpu.scope(|| Ok(()))?;
        assert_ne!(current(), 0);
        Ok(())
    })
    .unwrap();
    assert_eq!(current(), 0);
    assert_eq!(ops::sum(&array).unwrap(), 6.0);
}

#[test]
fn a_call_fails_while_no_context_or_one_of_our_own_is_current() {
    for setup in setups() {
        let (host, adopted) = setup.open();
        let mut ones = pair(&adopted, 1.0);
        // A new context counts its textures from 1 too, so the names of the two arrays may be equal.
        let own = Context::new().unwrap();
        let nines = pair(&own, 9.0);

        let outcomes = own.scope(|| Ok((ones.to_vec(), ones.write(&[2.0, 2.0]))));
        let (read, written) = outcomes.unwrap();
        assert_refused(read, ErrorKind::InvalidArgument, "of quadpass's own");
        assert_refused(written, ErrorKind::InvalidArgument, "of quadpass's own");
        assert_eq!(nines.to_vec().unwrap(), [9.0, 1.0]);

        // A context that is dropped while it is current leaves none.
        drop(Host::new(setup.kind).adopt(&Context::builder()));
        assert!(!host.is_current());
        assert_refused(ones.to_vec(), ErrorKind::InvalidArgument, "none is");

        host.make_current();
        assert_eq!(ones.to_vec().unwrap(), [1.0, 1.0]);
    }
}
