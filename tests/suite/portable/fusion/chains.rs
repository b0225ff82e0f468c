//! What a `Chain` promises beside its numbers, and expressions as kernels.

use quadpass::ErrorKind::{Compile, InvalidArgument, KernelFault, LimitExceeded};
use quadpass::limits::MAX_CHAIN_KERNELS;
use quadpass::{
    Access, Array2, Chain, Context, ExecutionPath, Filter, HostView, HostViewMut, Input, Kernel,
    KernelBuilder, Sampler, Stream,
};

use super::fusing;
use crate::support::{assert_refused, everywhere, everywhere_tiled, with_context};

const WINDOW: Access = Access::Window { radius: 1 };

fn of_x(name: &str, source: &str, access: impl Into<Input>) -> KernelBuilder {
    Kernel::builder(name, source).input("x", access)
}

fn formula(gpu: &Context, text: &str, inputs: &[&str]) -> Kernel {
    let declare = |builder: KernelBuilder, name: &&str| builder.input(*name, Access::Point);
    inputs
        .iter()
        .fold(Kernel::expression(text), declare)
        .build(gpu)
        .unwrap()
}

/// Each of these reads `x` and writes it anew.
fn in_turn(kernels: &[&Kernel]) -> Kernel {
    let chain = kernels
        .iter()
        .fold(Chain::new(), |chain, kernel| chain.then(kernel, &["x"]));
    chain.build(&["x"]).unwrap()
}

fn row(gpu: &Context, values: &[f32]) -> Array2<f32> {
    gpu.upload((1, values.len()), values).unwrap()
}

/// What a kernel makes of `x`, and in how many passes.
fn run(gpu: &Context, kernel: &Kernel, x: &[f32]) -> (Vec<f32>, u64) {
    let x = row(gpu, x);
    let passes = || gpu.stats().draws + gpu.stats().dispatches;
    let before = passes();
    let result = kernel.bind("x", &x).run::<f32>().unwrap();
    let taken = passes() - before;
    (result.to_vec().unwrap(), taken)
}

#[test]
fn point_kernels_and_expressions_share_one_pass_on_both_paths() {
    fusing(Context::builder(), |gpu| {
        let slope = "float kernel(ivec2 p) { return x(1, 0) - x(0, 0); }";
        let slope = of_x("slope", slope, WINDOW).build(gpu).unwrap();
        let square = formula(gpu, "x * x", &["x"]);
        let place = "float kernel(ivec2 p) { return x(0, 0) + float(p.x + 10 * x_size.x); }";
        let place = of_x("place", place, Access::Point).build(gpu).unwrap();

        let inner = in_turn(&[&square, &place]);
        let all = in_turn(&[&slope, &inner]);
        assert_eq!(
            run(gpu, &all, &[1.0, 4.0, 9.0]),
            (vec![39.0, 56.0, 32.0], 1)
        );
        assert_eq!(all.generated_glsl().len(), slope.generated_glsl().len());

        // A window on what was made needs shared memory.
        let passes = if gpu.path() == ExecutionPath::Compute {
            1
        } else {
            2
        };
        let all = in_turn(&[&square, &slope, &square]);
        assert_eq!(
            run(gpu, &all, &[1.0, 2.0, 3.0]),
            (vec![9.0, 25.0, 0.0], passes)
        );
    });
}

#[test]
fn kernels_with_all_their_names_in_common_share_a_pass() {
    let twin = |gpu: &Context, number: f32| {
        let source = format!(
            "const float N = {number:?};
            struct Pair {{ float N, min; }};
            float _total;
            const float min = N;
            float imax(float a) {{ return a * float(imax(1, 0)); }}
            float x(float scale) {{ return scale; }}
            float sum(Pair pair) {{ return pair.N + pair.min; }}
            float kernel(ivec2 p) {{
                _total += N;
                return sum(Pair(N, min)) + _total + imax(N) + min(N, 1e9) + x(1.0) * x(0, 0);
            }}"
        );
        of_x("twin", &source, Access::Point).build(gpu).unwrap()
    };
    fusing(Context::builder(), |gpu| {
        let both = in_turn(&[&twin(gpu, 100.0), &twin(gpu, 1.0)]);
        assert_eq!(run(gpu, &both, &[20.0, 30.0]), (vec![525.0, 535.0], 1));
    });
}

#[test]
fn an_overload_of_a_glsl_function_stays_its_kernels_own() {
    needs!(Gl43);
    with_context(
        &Context::builder().profile(quadpass::Profile::Gl43),
        |gpu| {
            let source = "float abs(float a) { return 7.0; } float kernel(ivec2 p) { return abs(1.0) * x(0, 0); }";
            let own = of_x("own", source, Access::Point).build(gpu).unwrap();
            let (alone, _) = run(gpu, &own, &[-1.0]);
            let both = in_turn(&[&own, &formula(gpu, "abs(x)", &["x"])]);
            assert_eq!(run(gpu, &both, &[-1.0]), (vec![alone[0].abs()], 2));
        },
    );
}

#[test]
fn loops_that_would_pass_the_budget_together_are_not_cut_short() {
    // Each takes most of what llvmpipe allows one element.
    let source = "float kernel(ivec2 p) {
        float sum = x(0, 0);
        for (int i = 0; i < 12000; i++) sum = floor(sum + 1.5);
        return sum;
    }";
    everywhere(|gpu| {
        let count = of_x("count", source, Access::Point).build(gpu).unwrap();
        let x = row(gpu, &[0.0; 8]);
        let twice = in_turn(&[&count, &count]).bind("x", &x).run::<f32>();
        let stepped = count.bind("x", &x).steps(2).run::<f32>();
        for result in [twice, stepped] {
            assert_eq!(result.unwrap().to_vec().unwrap(), [24_000.0; 8]);
        }
    });
}

#[test]
fn what_a_link_made_may_be_read_anywhere_at_any_size() {
    let reverse = "float kernel(ivec2 p) { return x_sample(vec2(x_size - 1 - p) + 0.5); }";
    everywhere_tiled(|gpu| {
        let reverse = of_x("reverse", reverse, Sampler::new(Filter::Nearest))
            .build(gpu)
            .unwrap();
        let chain = in_turn(&[&formula(gpu, "2 * x", &["x"]), &reverse]);
        let x: Vec<_> = (0..70).map(|row| row as f32).collect();
        let wanted: Vec<_> = x.iter().rev().map(|x| 2.0 * x).collect();

        let call = chain
            .call()
            .bind_host("x", HostView::new((70, 1), &x).unwrap());
        assert_eq!(call.run::<f32>().unwrap().to_vec().unwrap(), wanted);
        let mut streamed = vec![0.0_f32; 70];
        Stream::new(gpu)
            .run(&call, HostViewMut::new((70, 1), &mut streamed).unwrap())
            .unwrap();
        assert_eq!(streamed, wanted);
    });
}

#[test]
fn steps_feed_each_result_to_the_input_of_its_name() {
    fusing(Context::builder(), |gpu| {
        let fall = formula(gpu, "speed - g", &["g", "speed"]);
        let travel = formula(gpu, "height + speed", &["speed", "height"]);
        let gain = formula(gpu, "-speed", &["speed"]);
        let chain = Chain::new()
            .then(&fall, &["speed"])
            .then(&travel, &["height"])
            .then(&gain, &["drop"]);
        let [height, speed, g] = [10.0, 0.0, 1.0].map(|value| row(gpu, &[value]));
        let run = |results: &[&str]| {
            let kernel = chain.build(results)?;
            let [mut a, mut b, mut c] = [(); 3].map(|()| row(gpu, &[0.0]));
            let call = kernel
                .bind("height", &height)
                .bind("speed", &speed)
                .bind("g", &g);
            call.steps(3).run_into_all(&mut [&mut a, &mut b, &mut c])?;
            Ok([a, b, c].map(|result| result.to_vec().unwrap()[0]))
        };
        // The last result does not replace `g`.
        assert_eq!(run(&["height", "speed", "drop"]).unwrap(), [4.0, -3.0, 3.0]);
        assert_eq!(run(&["speed", "height", "drop"]).unwrap(), [-3.0, 4.0, 3.0]);
        assert_refused(
            run(&["drop", "height", "speed"]),
            InvalidArgument,
            "listed first",
        );

        // By its position, this would replace `g`.
        let misnamed = Chain::new()
            .then(&fall, &["next"])
            .build(&["next"])
            .unwrap();
        let call = misnamed.bind("g", &g).bind("speed", &speed);
        assert_eq!(call.run_all().unwrap()[0].to_vec().unwrap(), [-1.0]);
        assert_refused(
            call.steps(2).run_all(),
            InvalidArgument,
            r#"["g", "speed"]"#,
        );
    });
}

#[test]
fn errors_name_each_kernels_own_file_and_line() {
    fusing(Context::builder(), |gpu| {
        let double = formula(gpu, "2 * x", &["x"]);
        let wrong = of_x(
            "wrong.glsl",
            "float kernel(ivec2 p) {\n\nreturn y; }",
            Access::Point,
        );
        assert_refused(wrong.build(gpu), Compile, "wrong.glsl:3: ");

        let stray = of_x(
            "stray.glsl",
            "float kernel(ivec2 p) { return x(p.x, 0); }",
            WINDOW,
        );
        let chain = in_turn(&[&double, &stray.checking(true).build(gpu).unwrap(), &double]);
        let outcome = chain.bind("x", &row(gpu, &[1.0; 3])).run::<f32>();
        assert_refused(
            outcome,
            KernelFault,
            "stray.glsl: at p = (2, 0), x(2, 0) is outside",
        );

        // ES 2.0 has no such loop.
        let stuck = "float kernel(ivec2 p) {\nfloat a = x(0, 0), b = 0.0;\nwhile (a > 1.0) b += 1.0;\nreturn b; }";
        if gpu.info().compute {
            let stuck = of_x("stuck.glsl", stuck, Access::Point).build(gpu).unwrap();
            let outcome = in_turn(&[&double, &stuck])
                .bind("x", &row(gpu, &[1.0]))
                .run::<f32>();
            assert_refused(outcome, KernelFault, "stuck.glsl:3: ");
        }
    });
}

#[test]
fn a_chain_that_makes_no_sense_is_refused() {
    with_context(&Context::builder(), |gpu| {
        let double = formula(gpu, "2 * x", &["x"]);
        let pair = formula(gpu, "vec2(x, x)", &["x"]);
        let with_k = |of: &str| {
            let source = "float kernel(ivec2 p) { return x(0, 0) * float(k); }";
            of_x("scale", source, Access::Point)
                .uniform_of("k", of.parse().unwrap())
                .build(gpu)
                .unwrap()
        };
        let one = |kernel: &Kernel, names: &[&str]| Chain::new().then(kernel, names);
        for (outcome, cause) in [
            (Chain::new().build(&["x"]), "at least one kernel"),
            (one(&double, &["y"]).build(&[]), "at least one result"),
            (one(&double, &["y", "z"]).build(&["y"]), "has 1 outputs"),
            (
                one(&double, &["y"]).build(&["x"]),
                "no output in the chain is called \"x\"; it has y",
            ),
            (one(&double, &["y"]).build(&["y", "y"]), "twice"),
            (
                one(&double, &["X"]).then(&double, &["y"]).build(&["y"]),
                "nothing in the chain reads",
            ),
            (
                one(&pair, &["x"]).then(&double, &["y"]).build(&["y"]),
                "as a float, but before it in the chain x is a vec2",
            ),
            (
                one(&with_k("int"), &["x"])
                    .then(&with_k("float"), &["y"])
                    .build(&["y"]),
                "that is `int k`",
            ),
        ] {
            assert_refused(outcome, InvalidArgument, cause);
        }

        let longest = in_turn(&[&formula(gpu, "x + 1", &["x"]); MAX_CHAIN_KERNELS]);
        assert_eq!(run(gpu, &longest, &[0.0]).0, [MAX_CHAIN_KERNELS as f32]);
        let longer = one(&longest, &["x"]).then(&double, &["x"]).build(&["x"]);
        assert_refused(longer, LimitExceeded, "65 kernels");
    });
}

#[test]
fn an_expression_takes_its_operands_in_any_order() {
    let builder = Kernel::expression("sqrt(in * scale.y) + row + k")
        .input("row", Access::Broadcast)
        .input("in", Access::Point)
        .uniform::<f32>("k")
        .uniform::<[f32; 2]>("scale");
    everywhere(|gpu| {
        let kernel = builder.build(gpu).unwrap();
        let [array, row] = [&[1.0, 4.0][..], &[10.0]].map(|values| row(gpu, values));
        let call = kernel
            .bind("in", &array)
            .bind("row", &row)
            .set("k", 100.0)
            .set("scale", [0.0, 4.0]);
        let got = call.run::<f32>().unwrap().to_vec().unwrap();
        assert!(
            (got[0] - 112.0).abs() < 1e-4 && (got[1] - 114.0).abs() < 1e-4,
            "{got:?}"
        );
    });
    for (profile, verdict) in builder.check(&Context::builder()) {
        assert!(
            !matches!(verdict, quadpass::Verdict::Fails(_)),
            "{profile}: {verdict:?}"
        );
    }
}

#[test]
fn an_expression_refuses_what_it_cannot_use() {
    with_context(&Context::builder(), |gpu| {
        let of_x = |text: &str| Kernel::expression(text).input("x", Access::Point);
        assert_refused(of_x("x + y").build(gpu), Compile, "none of the operands");
        for (builder, cause) in [
            (
                of_x("x").input("y", Access::Point),
                "does not use its operand \"y\"",
            ),
            (of_x("x").uniform::<f32>("x"), "two operands called \"x\""),
            (
                of_x("x + y").input("y", WINDOW),
                "as a point or a broadcast input",
            ),
            (
                of_x("x + y").input("y", Input::new(Access::Point).channels(5)),
                "1 to 4 channels",
            ),
            (of_x("x + n").uniform::<i32>("n"), "n is declared as int"),
        ] {
            assert_refused(builder.build(gpu), InvalidArgument, cause);
        }
    });
}
