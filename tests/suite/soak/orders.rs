//! Commands, drops and threads in any order.

use std::any::Any;

use quadpass::{Context, ExecutionPath, PingPong, Profile, ops};

use super::increment;
use crate::machine;

#[test]
fn no_order_of_compute_fragment_and_transfers_shows_stale_data() {
    const SIDE: usize = 32;
    const ACTIONS: usize = 5;
    for profile in [Profile::Gl43, Profile::Gles31] {
        if !machine::opens(profile) {
            continue;
        }
        let gpu = Context::builder().profile(profile).build().unwrap();
        let kernel = increment(&gpu);
        let mut level = 0.0;
        let mut array = gpu.zeros::<f32>((SIDE, SIDE)).unwrap();
        let mut pending = Vec::new();
        let mut act = |action| match action {
            // Each result takes the texture that the step before it read.
            0 | 1 => {
                let path = [ExecutionPath::Compute, ExecutionPath::Fragment][action];
                gpu.set_path(path).unwrap();
                array = kernel.bind("u", &array).run().unwrap();
                level += 1.0;
            }
            2 => assert!(array.to_vec().unwrap() == [level; SIDE * SIDE], "{level}"),
            3 => {
                pending.push((array.start_read::<f32>().unwrap(), level));
                if pending.len() > 2 {
                    let (readback, then) = pending.remove(0);
                    assert!(readback.wait().unwrap() == [then; SIDE * SIDE], "{then}");
                }
            }
            _ => {
                level += 1.0;
                array.write(&[level; SIDE * SIDE]).unwrap();
            }
        };
        // Compute, fragment and readback in each of their six orders.
        for _ in 0..1000 {
            let orders = [
                [0, 1, 2],
                [0, 2, 1],
                [1, 0, 2],
                [1, 2, 0],
                [2, 0, 1],
                [2, 1, 0],
            ];
            orders.into_iter().flatten().for_each(&mut act);
        }
        // Every sequence of four, with uploads and background readbacks among them.
        for code in 0..ACTIONS.pow(4) {
            (0..4).for_each(|place| act(code / ACTIONS.pow(place) % ACTIONS));
            act(2);
        }
        assert!(gpu.stats().dispatches >= 6000 && gpu.stats().draws >= 6000);
    }
}

#[test]
fn things_may_be_dropped_in_any_order() {
    let bystander = Context::new().unwrap().upload((1, 1), &[7.0_f32]).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for profile in machine::profiles().into_iter().cycle().take(21) {
        let gpu = Context::builder().profile(profile).build().unwrap();
        let (kernel, array) = (increment(&gpu), gpu.zeros::<f32>((3, 5)).unwrap());
        let result = kernel.bind("u", &array).run::<f32>().unwrap();
        let last = result.start_read::<f32>().unwrap();
        let mut things: Vec<Box<dyn Any>> = vec![
            Box::new(array.start_read::<f32>().unwrap()),
            Box::new(PingPong::new(array.try_clone().unwrap()).unwrap()),
            Box::new(gpu.start_timer().unwrap()),
            Box::new(kernel),
            Box::new(array),
            Box::new(result),
            Box::new(gpu),
        ];
        rng.shuffle(&mut things);
        let early = things.split_off(rng.usize(..=things.len()));
        for thing in early {
            // Another context is current at the drop, and has objects of the same names.
            assert_eq!(bystander.to_vec().unwrap(), [7.0]);
            drop(thing);
        }
        assert_eq!(last.wait().unwrap(), [1.0; 15]);
        drop(things);
        assert_eq!(bystander.try_clone().unwrap().to_vec().unwrap(), [7.0]);
    }
}

#[test]
fn threads_work_side_by_side() {
    let start = std::sync::Barrier::new(14);
    std::thread::scope(|scope| {
        for (index, profile) in machine::profiles().into_iter().cycle().take(14).enumerate() {
            let start = &start;
            scope.spawn(move || {
                start.wait();
                let gpu = Context::builder().profile(profile).build().unwrap();
                for round in 0..20 {
                    let value = (100 * index + round) as f32;
                    let a = gpu.upload((8, 8), &[value; 64]).unwrap();
                    let product = ops::matmul(&a, &a).unwrap().to_vec().unwrap();
                    assert_eq!(product, [8.0 * value * value; 64], "{profile}");
                }
            });
        }
    });
}

/// On llvmpipe threads take turns, which must not keep an application's own code from waiting for one.
#[test]
fn a_scope_and_a_callback_may_wait_for_another_thread() {
    fn on_another_thread() -> f32 {
        let work = || quadpass::ops::sum(&Context::new()?.upload((1, 2), &[1.0_f32, 2.0])?);
        std::thread::spawn(work).join().unwrap().unwrap()
    }
    let gpu = Context::new().unwrap();
    assert_eq!(gpu.scope(|| Ok(on_another_thread())).unwrap(), 3.0);

    let heard = std::rc::Rc::new(std::cell::Cell::new(0.0));
    let log = std::rc::Rc::clone(&heard);
    gpu.set_progress(move |_| {
        log.set(on_another_thread());
        std::ops::ControlFlow::Continue(())
    });
    gpu.zeros::<f32>((1, 1)).unwrap();
    assert_eq!(heard.get(), 3.0);
}
