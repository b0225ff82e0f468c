use quadpass::{Context, ErrorKind, Kernel, RawCompute};

use crate::support::{assert_refused, everywhere, on_both_paths};

#[test]
fn a_long_loop_is_right_or_nan() {
    let source = "float kernel(ivec2 p) {
        float sum = 0.0;
        for (int i = 0; i < 300; i++) for (int j = 0; j < 300; j++) { if (j >= turns) break; sum += 1.0; }
        return sum;
    }";
    everywhere(|gpu| {
        let kernel = Kernel::builder("long", source)
            .uniform::<i32>("turns")
            .build(gpu)
            .unwrap();
        let mut sums = gpu.zeros::<f32>((2, 9)).unwrap();
        for turns in [50, 60, 150, 300] {
            kernel
                .call()
                .set("turns", turns)
                .run_into(&mut sums)
                .unwrap();
            let may_be_cut = turns > 50 && gpu.info().renderer.contains("llvmpipe");
            for sum in sums.to_vec().unwrap() {
                assert!(
                    sum == 300.0 * turns as f32 || (may_be_cut && sum.is_nan()),
                    "{sum} of {turns}"
                );
            }
        }
    });
}

#[test]
fn checking_keeps_each_kind_of_loop_and_ends_an_endless_one() {
    let source = "vec4 kernel(ivec2 p) {
        vec4 n = vec4(0.0);
        if (p.x == 0) for (int i = 0; i < 3; i++) n.x++; else n.x = 7.0;
        do { n.y++; if (n.y < 2.0) continue; } while (n.y < 4.0 || endless);
        while (n.z++ < 1.0);
        while (bool more = n.w < 5.0) n.w++;
        return n;
    }";
    on_both_paths(&Context::new().unwrap(), |gpu| {
        let kernel = Kernel::builder("k", source)
            .uniform::<bool>("endless")
            .checking(true)
            .build(gpu)
            .unwrap();
        let mut counts = gpu.zeros::<[f32; 4]>((1, 2)).unwrap();
        kernel
            .call()
            .set("endless", false)
            .run_into(&mut counts)
            .unwrap();
        assert_eq!(
            counts.to_vec().unwrap(),
            [[3.0, 4.0, 2.0, 5.0], [7.0, 4.0, 2.0, 5.0]]
        );
        assert_refused(
            kernel.call().set("endless", true).run_into(&mut counts),
            ErrorKind::KernelFault,
            "k:4: at p = (0, 0)",
        );
    });
}

#[test]
fn a_raw_kernels_long_loop_is_right_or_reported() {
    if !crate::machine::has_compute() {
        return;
    }
    let source = "void main() {
        for (int i = 0; i < turns; i++) store(ivec2(0), float(i + 1));
    }";
    let gpu = Context::new().unwrap();
    let mut last = gpu.zeros::<f32>((1, 1)).unwrap();
    for checking in [false, true] {
        let builder = Kernel::builder("k", source)
            .raw(RawCompute::new([1, 1, 1]))
            .uniform::<i32>("turns");
        let kernel = builder.checking(checking).build(&gpu).unwrap();
        for turns in [60_000, 70_000] {
            let result = kernel.call().set("turns", turns).run_into(&mut last);
            if turns > 65_535 && (checking || gpu.info().renderer.contains("llvmpipe")) {
                assert_refused(result, ErrorKind::KernelFault, "llvmpipe");
            } else {
                result.unwrap();
                assert_eq!(last.to_vec().unwrap(), [turns as f32]);
            }
        }
    }
}
