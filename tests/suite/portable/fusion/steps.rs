//! What `Call::steps` promises beside its numbers.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use quadpass::ErrorKind::{Cancelled, InvalidArgument, KernelFault};
use quadpass::{
    Access, Border, Context, ExecutionPath, Filter, HostView, HostViewMut, Input, Kernel,
    KernelBuilder, Mipmaps, PingPong, RawCompute, Sampler, Stream,
};

use super::fusing;
use crate::support::{Image, assert_refused, is_soak, with_context};

const WINDOW: Access = Access::Window { radius: 1 };

fn of_u(body: &str, input: impl Into<Input>) -> KernelBuilder {
    Kernel::builder("step.glsl", format!("float kernel(ivec2 p) {{\n{body}\n}}")).input("u", input)
}

/// Moves everything one column to the right, and adds 1.
fn drift(gpu: &Context) -> Kernel {
    let wrapped = Input::new(WINDOW).border(Border::Wrap);
    of_u("return u(-1, 0) + 1.0;", wrapped).build(gpu).unwrap()
}

fn drifted(u: &Image, steps: i64) -> Image {
    u.remake(|y, x, _| u.bordered(y as i64, x as i64 - steps, 0, Border::Wrap) + steps as f64)
}

/// Whole numbers, on which `drift` is exact.
fn counting(rows: usize, cols: usize) -> Image {
    Image::from_fn(rows, cols, 1, |y, x, _| (y * cols + x) as f64)
}

#[test]
fn any_count_is_taken_and_the_input_is_kept() {
    fusing(Context::builder(), |gpu| {
        let kernel = drift(gpu);
        let u = counting(3, 37);
        let on_gpu = u.upload::<f32>(gpu);
        for steps in [0, 1, 2, 3, 64, 65, 1000] {
            let got = kernel.bind("u", &on_gpu).steps(steps).run::<f32>().unwrap();
            assert_eq!(Image::download(&got), drifted(&u, steps as i64), "{steps}");
        }
        assert_eq!(Image::download(&on_gpu), u);
    });
}

#[test]
fn the_compute_path_takes_many_steps_in_a_pass() {
    fusing(Context::builder(), |gpu| {
        let u = counting(64, 64).upload::<f32>(gpu);
        let kernel = drift(gpu);
        let before = gpu.stats();
        kernel.bind("u", &u).steps(120).run::<f32>().unwrap();
        let after = gpu.stats();
        match gpu.path() {
            ExecutionPath::Compute => assert!(after.dispatches - before.dispatches <= 30),
            _ => assert_eq!(after.draws - before.draws, 120),
        }
    });
}

#[test]
fn the_step_index_goes_on_from_the_calls_own() {
    fusing(Context::builder(), |gpu| {
        // Each step appends the last digit of its index.
        let digits = of_u(
            "return 10.0 * u(0, 0) + float(imod(step_index, 10));",
            Access::Point,
        );
        let kernel = digits.build(gpu).unwrap();
        let zero = gpu.zeros::<f32>((1, 1)).unwrap();
        let from = |first| {
            let call = kernel.bind("u", &zero).step_index(first).steps(4);
            call.run::<f32>().unwrap().to_vec().unwrap()
        };
        assert_eq!(from(7), [7890.0]);
        if gpu.info().compute {
            // After 2,147,483,647 comes 0.
            assert_eq!(from((1 << 31) - 2), [6701.0]);
        }

        let mut state = PingPong::new(zero.try_clone().unwrap()).unwrap();
        for _ in 0..2 {
            state
                .step(|from, to| kernel.bind("u", from).steps(2).run_into(to))
                .unwrap();
        }
        assert_eq!(state.current().to_vec().unwrap(), [123.0]);
    });
}

#[test]
fn an_output_that_replaces_no_input_is_that_of_the_last_step() {
    let source = "void kernel(ivec2 p, out float next, out vec2 both) {
        next = u(1, 0) + 1.0;
        both = vec2(u(0, 0), next);
    }";
    fusing(Context::builder(), |gpu| {
        let kernel = Kernel::builder("two", source)
            .input("u", WINDOW)
            .build(gpu)
            .unwrap();
        let u = gpu.upload((1, 2), &[10.0_f32, 20.0]).unwrap();
        let mut next = gpu.zeros::<f32>((1, 2)).unwrap();
        let mut both = gpu.zeros::<[f32; 2]>((1, 2)).unwrap();
        let mut run = |steps| {
            kernel
                .bind("u", &u)
                .steps(steps)
                .run_into_all(&mut [&mut next, &mut both])
        };
        assert_refused(run(0), InvalidArgument, "must take at least one step");
        run(100).unwrap();
        assert_eq!(next.to_vec().unwrap(), [120.0; 2]);
        assert_eq!(both.to_vec().unwrap(), [[119.0, 120.0]; 2]);
    });
}

#[test]
fn what_cannot_be_fused_takes_plain_steps() {
    let wrapped = |access| Input::new(access).border(Border::Wrap);
    let sampler = Sampler::new(Filter::Nearest).address(Border::Wrap);
    let sample = "return u_sample(vec2(p) + vec2(-0.5, 0.5)) + 1.0;";
    let raw = "void main() {
        ivec2 p = ivec2(gl_GlobalInvocationID.xy);
        store(p, u_at(p - ivec2(1, 0)) + 1.0);
    }";
    let fallback = "float kernel(ivec2 p) { return u(-1, 0) + 1.0; }";
    let builders = [
        of_u("return u(-1, 0) + 1.0;", wrapped(Access::Anywhere)),
        of_u("return u(-1, 0) + 1.0;", wrapped(WINDOW)).checking(true),
        of_u("return u(imax(-1, -out_size.x), 0) + 1.0;", wrapped(WINDOW)),
        of_u(sample, sampler),
        of_u(sample, sampler.radius(1)),
        Kernel::builder("raw", raw)
            .raw(RawCompute::new([8, 8, 1]).fallback("fallback", fallback))
            .input("u", wrapped(WINDOW)),
    ];
    // The stream takes several blocks, unless the field is read anywhere.
    fusing(Context::builder().memory_budget(2 << 20), |gpu| {
        let u = counting(150, 301);
        let floats = u.floats();
        for (index, builder) in builders.iter().enumerate() {
            let kernel = builder.build(gpu).unwrap();
            let small = counting(5, 9);
            let got = kernel
                .bind("u", &small.upload::<f32>(gpu))
                .steps(5)
                .run::<f32>();
            assert_eq!(
                Image::download(&got.unwrap()),
                drifted(&small, 5),
                "{index}"
            );

            let mut got = vec![0.0_f32; floats.len()];
            let call = kernel
                .call()
                .bind_host("u", HostView::new((150, 301), &floats).unwrap());
            let output = HostViewMut::new((150, 301), &mut got).unwrap();
            Stream::new(gpu).run(&call.steps(5), output).unwrap();
            assert!(got == drifted(&u, 5).floats(), "{index}");
        }
    });
}

#[test]
fn a_fault_in_a_later_step_names_its_kernel_and_place() {
    fusing(Context::builder(), |gpu| {
        let stray = of_u("return u(p.x == 2 ? step_index : 0, 0);", WINDOW);
        let kernel = stray.checking(true).build(gpu).unwrap();
        let u = gpu.zeros::<f32>((1, 4)).unwrap();
        let run = |steps| kernel.bind("u", &u).steps(steps).run::<f32>();
        run(2).unwrap();
        assert_refused(
            run(3),
            KernelFault,
            "step.glsl: at p = (2, 0), u(2, 0) is outside",
        );
    });
}

#[test]
fn an_output_must_be_like_the_input_that_it_replaces() {
    with_context(&Context::builder(), |gpu| {
        let u = gpu.zeros::<f32>((4, 4)).unwrap();
        let widen = Kernel::builder("widen", "vec2 kernel(ivec2 p) { return vec2(u(0, 0)); }");
        let widen = widen.input("u", Access::Point).build(gpu).unwrap();
        let outcome = widen.bind("u", &u).steps(1).run::<[f32; 2]>();
        assert_refused(
            outcome,
            InvalidArgument,
            "step's vec2 replaces the input u, but that is a float",
        );

        let anywhere = of_u("return u(0, 0);", Sampler::new(Filter::Nearest))
            .build(gpu)
            .unwrap();
        let mut smaller = gpu.zeros::<f32>((2, 4)).unwrap();
        let outcome = anywhere.bind("u", &u).steps(2).run_into(&mut smaller);
        assert_refused(
            outcome,
            InvalidArgument,
            "output of 2x4 replaces the input u, but that is 4x4",
        );

        let levels = Mipmaps::new(&u).unwrap();
        let outcome = anywhere
            .call()
            .bind_mipmaps("u", &levels)
            .steps(2)
            .run::<f32>();
        assert_refused(outcome, InvalidArgument, "cannot have mipmaps");
    });
}

/// The fractions that `work` reports. It is cancelled at the first that passes `limit`.
fn reports(
    gpu: &Context,
    limit: f64,
    work: impl FnOnce() -> quadpass::Result<()>,
) -> (Vec<f64>, quadpass::Result<()>) {
    let fractions = Rc::new(RefCell::new(Vec::new()));
    let heard = Rc::clone(&fractions);
    gpu.set_progress(move |progress| {
        heard.borrow_mut().push(progress.fraction);
        match progress.fraction > limit {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    let outcome = work();
    gpu.clear_progress();
    (fractions.take(), outcome)
}

#[test]
fn progress_rises_through_the_steps_and_can_cancel() {
    fusing(Context::builder().memory_budget(1 << 20), |gpu| {
        let kernel = drift(gpu);
        let small = counting(8, 8).upload::<f32>(gpu);
        let resident = |steps| kernel.bind("u", &small).steps(steps).run::<f32>().map(drop);
        let large = counting(20, 9000).floats();
        let streamed = |steps| {
            let mut result = vec![0.0_f32; large.len()];
            let call = kernel
                .call()
                .bind_host("u", HostView::new((20, 9000), &large)?);
            let output = HostViewMut::new((20, 9000), &mut result)?;
            Stream::new(gpu).run(&call.steps(steps), output).map(drop)
        };
        for run in [&resident as &dyn Fn(u64) -> _, &streamed] {
            let (fractions, outcome) = reports(gpu, 1.0, || run(130));
            outcome.unwrap();
            assert!(fractions.is_sorted() && fractions.len() > 2 && fractions.ends_with(&[1.0]));

            // These would never end.
            let (fractions, outcome) = reports(gpu, 0.0, || run(u64::MAX));
            assert_refused(outcome, Cancelled, "cancelled");
            assert_eq!(fractions.len(), 1);
        }
    });
}

#[test]
fn a_stream_takes_many_steps_for_each_trip() {
    fusing(Context::builder().memory_budget(2 << 20), |gpu| {
        // It is larger than the budget, and so are three trips' margins.
        let shape = (900, 601);
        let bytes: Vec<u8> = (0..shape.0 * shape.1)
            .map(|index| (index % 251) as u8)
            .collect();
        let wrapped = Input::new(WINDOW).border(Border::Wrap);
        let kernel = of_u("return u(-1, 1);", wrapped).build(gpu).unwrap();
        let call = kernel
            .call()
            .bind_host("u", HostView::new(shape, &bytes).unwrap());
        let moved = |steps: usize, index: usize| {
            let (row, col) = (index / shape.1, index % shape.1);
            bytes[(row + steps) % shape.0 * shape.1 + (col + shape.1 - steps) % shape.1]
        };

        for steps in [0, 4, 19] {
            // Only the last trip may round or rescale.
            let mut got = vec![0_u8; bytes.len()];
            let output = HostViewMut::new(shape, &mut got).unwrap();
            let inverting = Stream::new(gpu).rescale([-1.0; 4], [1.0; 4]);
            inverting
                .run(&call.clone().steps(steps as u64), output)
                .unwrap();
            assert!(
                got.iter()
                    .enumerate()
                    .all(|(index, &got)| got == 255 - moved(steps, index))
            );
        }
        assert!(gpu.stats().peak_bytes_held <= 2 << 20);
    });
}

/// Past some thousands of calls, NVIDIA's compiler stops inlining, and keeps windows in memory.
#[test]
fn a_window_kernel_of_thousands_of_calls_is_right() {
    fusing(Context::builder(), |gpu| {
        let calls = if is_soak(gpu) { 100 } else { 2 };
        let source = format!(
            "float mean() {{ return 0.25 * (u(-1, -1) + u(1, 0) + u(0, 1) + u(2, -1)); }}
            float kernel(ivec2 p) {{ return (0.0{}) / {calls}.0; }}",
            " + mean()".repeat(calls)
        );
        let kernel = Kernel::builder("long.glsl", source).input("u", Access::Window { radius: 2 });
        let kernel = kernel.build(gpu).unwrap();
        let u = Image::random(70, 90, 1, 3);
        let got = kernel
            .bind("u", &u.upload::<f32>(gpu))
            .steps(2)
            .run::<f32>();

        let taps = [(-1, -1, 0.25), (0, 1, 0.25), (1, 0, 0.25), (-1, 2, 0.25)];
        let step = |u: &Image| u.correlate(&taps, Border::Clamp);
        Image::download(&got.unwrap()).assert_near(&step(&step(&u)), 2e-5, calls);
    });
}
