//! Scopes that are begun and ended without a closure.

use std::ops::ControlFlow;

use quadpass::{Context, DynArray, ErrorKind};

use super::canvas::{BYTES, Canvas};
use super::setups;
use super::snapshot::Snapshot;
use crate::support::assert_refused;
use crate::support::host::{Host, Kind};

#[test]
fn the_state_is_set_aside_from_the_first_begin_to_the_last_end() {
    for setup in setups() {
        let (host, gpu) = setup.open();
        let pixels = [0, 51, 255, 255];
        let source = Canvas::new(&host, glow::TEXTURE_2D, BYTES, (1, 1), Some(&pixels));
        let target = Canvas::new(&host, glow::TEXTURE_2D, BYTES, (1, 1), None);
        host.turn_hostile();
        let before = Snapshot::of(&host);

        gpu.begin_scope().unwrap();
        gpu.begin_scope().unwrap();
        let mut array = DynArray::import(&gpu, &source.texture, 3).unwrap();
        array.import_from(&source.texture).unwrap();
        gpu.end_scope().unwrap();
        assert!(!before.differences(&Snapshot::of(&host)).is_empty());
        array.export(&target.texture).unwrap();
        gpu.end_scope().unwrap();
        before.assert_holds(&host, "after the last end");

        gpu.begin_scope().unwrap();
        gpu.release();
        gpu.end_scope().unwrap();
        before.assert_holds(&host, "after a release in a scope");
        host.allow_reading();
        assert_eq!(target.read::<u8>(), pixels);
    }
}

#[test]
fn a_scope_of_our_own_context_brings_the_applications_back() {
    needs!(Gl33);
    let host = Host::new(Kind::Core);
    host.turn_hostile();
    let before = Snapshot::of(&host);
    let gpu = Context::new().unwrap();
    gpu.begin_scope().unwrap();
    assert_eq!(gpu.zeros::<f32>((1, 1)).unwrap().to_vec().unwrap(), [0.0]);
    gpu.end_scope().unwrap();
    before.assert_holds(&host, "after the scope");
}

#[test]
fn scopes_that_would_not_nest_are_refused() {
    let (gpu, other) = (Context::new().unwrap(), Context::new().unwrap());
    let refused = |result, cause| assert_refused(result, ErrorKind::InvalidArgument, cause);
    refused(gpu.end_scope(), "no scope has been begun");
    refused(gpu.scope(|| gpu.begin_scope()), "closure");

    gpu.begin_scope().unwrap();
    refused(other.begin_scope(), "another context");
    refused(other.scope(|| gpu.end_scope()), "another context");
    let inner = gpu.clone();
    gpu.set_progress(move |_| {
        refused(inner.end_scope(), "callback");
        ControlFlow::Continue(())
    });
    gpu.zeros::<f32>((1, 1)).unwrap();
    gpu.clear_progress();
    gpu.end_scope().unwrap();
    other.begin_scope().unwrap();
    other.end_scope().unwrap();
}
