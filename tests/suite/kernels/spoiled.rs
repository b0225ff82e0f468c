//! Runs that a loop or a window would spoil.

use quadpass::ErrorKind::KernelFault;
use quadpass::{Access, Context, Input, Kernel, KernelBuilder, RawCompute, Result};

use crate::machine;
use crate::support::{assert_refused, everywhere, everywhere_tiled, on_both_paths};

/// Runs a kernel of no inputs, eight elements wide and two high.
fn run(gpu: &Context, builder: KernelBuilder) -> Result<Vec<f32>> {
    let mut result = gpu.zeros::<f32>((2, 8))?;
    builder.build(gpu)?.call().run_into(&mut result)?;
    result.to_vec()
}

/// The same statements as a portable kernel and, where there can be one, as a raw one.
fn both_kinds(statements: &str) -> Vec<KernelBuilder> {
    let body = format!("float s = 1.0; int i = 0;\n{statements}");
    let portable = format!("float kernel(ivec2 p) {{ {body} return s; }}");
    let raw =
        format!("void main() {{ ivec2 p = ivec2(gl_GlobalInvocationID.xy); {body} store(p, s); }}");
    let mut builders = vec![Kernel::builder("k", portable)];
    if machine::has_compute() {
        builders.push(Kernel::builder("k", raw).raw(RawCompute::new([8, 2, 1])));
    }
    builders
}

fn is_llvmpipe(gpu: &Context) -> bool {
    gpu.info().renderer.contains("llvmpipe")
}

#[test]
fn a_loop_that_nothing_can_end_is_a_fault_if_it_is_entered() {
    on_both_paths(&Context::new().unwrap(), |gpu| {
        for stuck in [
            "while (i < 10) { s += float(p.x); }",
            "do s++; while (i < 10);",
            "if (p.x == 5) for (int j = 0; j < 4; i++) s++;",
        ] {
            for builder in both_kinds(stuck) {
                assert_refused(run(gpu, builder.clone()), KernelFault, "k:2: ");
                assert_refused(run(gpu, builder.checking(true)), KernelFault, "never ends");
            }
        }
        for builder in both_kinds("while (p.x < 0) s++;") {
            assert_eq!(run(gpu, builder).unwrap(), [1.0; 16]);
        }
    });
}

#[test]
fn llvmpipe_shows_an_endless_loop_that_only_its_compiler_can_see() {
    let gpu = Context::new().unwrap();
    // These would hang a GPU.
    if !is_llvmpipe(&gpu) {
        return;
    }
    on_both_paths(&gpu, |gpu| {
        for endless in [
            "while (i < 10) { i *= 2; s += float(p.x); }",
            "for (;;) { s++; if (i > 0) break; }",
        ] {
            for builder in both_kinds(endless) {
                match run(gpu, builder.clone()) {
                    Ok(values) => assert!(values.iter().all(|value| value.is_nan()), "{values:?}"),
                    refusal => assert_refused(refusal, KernelFault, "cut the loops"),
                }
                let reporting = builder.clone().report_cut_loops(true);
                assert_refused(run(gpu, reporting), KernelFault, "cut the loops");
                assert_refused(run(gpu, builder.checking(true)), KernelFault, "loops");
            }
        }
    });
}

#[test]
fn loops_that_diverge_are_right_or_a_fault() {
    let source = "float kernel(ivec2 p) {
        float s = 0.0;
        if (p.y == 0) for (int i = 0; i < 10000; i++) s += step(0.0, float(i + p.x));
        else for (int i = 0; i < 10000; i++) s += step(1.0, float(i + p.x + 1));
        return s;
    }";
    everywhere(|gpu| {
        let builder = Kernel::builder("k", source);
        for builder in [
            builder.clone().checking(true),
            builder.report_cut_loops(true),
        ] {
            match run(gpu, builder) {
                Err(fault) if is_llvmpipe(gpu) => assert_eq!(fault.kind(), KernelFault),
                result => assert_eq!(result.unwrap(), [10_000.0; 16]),
            }
        }
    });
}

#[test]
fn a_window_grows_to_hold_a_constant_loop() {
    let source = "const int R = 3;
        float kernel(ivec2 p) {
            float most = 0.0;
            for (int i = 0; i <= 2 * R; i++) most = max(most, u(0, i - R));
            return most;
        }";
    // The rows span three textures.
    let rising: Vec<f32> = (0..150).map(|row| row as f32).collect();
    let wanted: Vec<f32> = rising.iter().map(|row| 149_f32.min(row + 3.0)).collect();
    everywhere_tiled(|gpu| {
        let u = gpu.upload((150, 1), &rising).unwrap();
        let builder = Kernel::builder("k", source).input("u", Access::Point);
        let kernel = builder.report_stray_reads(true).build(gpu).unwrap();
        assert_eq!(
            kernel.inputs().next(),
            Some(("u", Input::new(Access::Point)))
        );
        let result = kernel.bind("u", &u).run::<f32>().unwrap();
        assert_eq!(result.to_vec().unwrap(), wanted);
    });
}

#[test]
fn a_stray_read_is_reported_unless_a_condition_guards_it() {
    let source = "float kernel(ivec2 p) {
        float sum = 0.0;
        for (int i = 0; i < 200; i++) if (i <= far) sum += u(i, 0);
        return sum;
    }";
    everywhere(|gpu| {
        let kernel = Kernel::builder("k", source)
            .input("u", Access::Window { radius: 1 })
            .uniform::<i32>("far")
            .report_stray_reads(true)
            .build(gpu)
            .unwrap();
        let u = gpu.upload((1, 2), &[1.0_f32, 2.0]).unwrap();
        let run = |far| kernel.bind("u", &u).set("far", far).run::<f32>();
        assert_eq!(run(1).unwrap().to_vec().unwrap(), [3.0, 4.0]);
        assert_refused(run(2), KernelFault, "u(2, 0) is outside");
    });
}
