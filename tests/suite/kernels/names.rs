//! A kernel's names are its own, and its programs are found by its content.

use quadpass::ErrorKind::{Compile, KernelFault};
use quadpass::{
    Access, Context, Filter, Kernel, KernelBuilder, Profile, RawCompute, Result, Sampler,
};

use crate::support::{assert_refused, everywhere};

/// Five elements, so that a quad is shared and another is only partly used.
const U: [f32; 5] = [1.0, 2.0, 4.0, 8.0, 16.0];

fn builder(name: &str, source: &str) -> KernelBuilder {
    Kernel::builder(name, source)
        .input("u", Access::Window { radius: 1 })
        .uniform::<f32>("gain")
}

/// Runs a kernel on [`U`].
fn run(gpu: &Context, kernel: &Kernel, gain: f32) -> Result<Vec<f32>> {
    let u = gpu.upload((1, U.len()), &U)?;
    kernel
        .bind("u", &u)
        .set("gain", gain)
        .run::<f32>()?
        .to_vec()
}

/// Asserts that `source`, with a gain of 3, multiplies by `factor`.
#[track_caller]
fn assert_multiplies(gpu: &Context, source: &str, factor: f32) {
    let kernel = builder("k", source).build(gpu).unwrap();
    assert_eq!(
        run(gpu, &kernel, 3.0).unwrap(),
        U.map(|u| u * factor),
        "{source}"
    );
}

#[test]
fn a_variable_may_have_the_name_of_a_built_in() {
    // The generated code calls the first three, and so does the kernel.
    let source = "
        const float min = 2.0;
        float any = max(5.0, 1.0), greaterThanEqual;
        int imod = 7;
        float before() { return step(0.0, 1.0); }
        struct step { float size; };
        float kernel(ivec2 p) {
            step one = step(before());
            greaterThanEqual += any(bvec2(true, false)) ? one.size : 0.0;
            return u(0, 0) * (min(min, gain) + any + greaterThanEqual + float(imod(imod, 4)));
        }";
    everywhere(|gpu| assert_multiplies(gpu, source, 2.0 + 5.0 + 1.0 + 3.0));
}

#[test]
fn fields_locals_and_underscores() {
    let source = "
        const int N = 2;
        float x = 10.0, _ = 20.0, _x = 30.0, element = 40.0;
        struct Inner { float gain, u; };
        struct Outer { Inner inner; float x[N], kernel; };
        float twice(float gain);
        float kernel(ivec2 p) {
            Outer outer;
            outer.inner = Inner(gain, u(0, 0));
            outer.x[N - 1] = vec2(x, 0.0).x;
            outer.kernel = twice(_);
            float sum = outer.inner.gain + outer.x[1] + outer.kernel + _x + element;
            {
                float x = 100.0, twice = 200.0, u = 300.0;
                sum += x + twice + u;
            }
            x += 1.0;
            return outer.inner.u * (sum + x);
        }
        float twice(float gain) { return 2.0 * gain; }";
    let factor = 3.0 + 10.0 + 40.0 + 30.0 + 40.0 + 600.0 + 11.0;
    everywhere(|gpu| {
        assert_multiplies(gpu, source, factor);
        let checked = builder("k", source).checking(true).build(gpu).unwrap();
        assert_eq!(run(gpu, &checked, 3.0).unwrap(), U.map(|u| u * factor));
    });
}

#[test]
fn our_functions_and_the_readers_may_be_overloaded() {
    let source = "
        float imod(float a) { return a + float(imod(-1, 3) + imod(ivec2(5), ivec2(4)).x); }
        float imin(float a) { return a + float(imin(1, 2) + imin(ivec2(2), ivec2(3)).x); }
        float imax(float a) { return a + float(imax(1, 0) + imax(ivec2(2), ivec2(1)).x); }
        float iabs(float a, float b) { return a + float(iabs(-1) + iabs(ivec2(-2)).x); }
        float iclamp(float a) { return a + float(iclamp(9, 0, 1) + iclamp(ivec2(9), ivec2(0), ivec2(2)).x); }
        float iround(float a, float b) { return a + float(iround(0.5) + iround(vec2(1.5)).x); }
        float u(ivec2 offset) { return u(offset.x, offset.y); }
        float kernel(ivec2 p) { return u(ivec2(0)) * iround(iclamp(iabs(imax(imin(imod(0.0))), 0.0)), 0.0); }";
    everywhere(|gpu| assert_multiplies(gpu, source, 18.0));
}

#[test]
fn glsls_functions_may_be_overloaded_where_the_dialect_allows() {
    let beside = "
        float max(float a, float b, float c) { return max(max(a, b), c); }
        float kernel(ivec2 p) { return u(0, 0) * max(1.0, gain, 2.0); }";
    // The generated code has its own use for `min` of two ints.
    let instead = "
        int min(int a, int b) { return 0; }
        float kernel(ivec2 p) { return u(0, 0) * float(2 + min(4, 5)); }";
    everywhere(|gpu| match gpu.info().profile {
        // NVIDIA treats these as it does the desktop's.
        Profile::Gles2 | Profile::Gles2Rgba8 if !gpu.info().vendor.starts_with("NVIDIA") => {
            assert_multiplies(gpu, beside, 3.0);
        }
        Profile::Gles3 | Profile::Gles31 => {}
        // Here a user's function may hide the built-in ones of its name, as it does on Mesa.
        _ => assert_multiplies(gpu, instead, 2.0),
    });
}

#[test]
fn a_raw_kernel_has_its_own_names_too() {
    let source = "
        shared float any[8];
        struct Call { float main, store; };
        const float kernel = 2.0, lessThan = 0.0;
        void store(int x, Call call) { store(ivec2(x, 0), call.main * call.store); }
        void main() {
            int x = int(gl_LocalInvocationID.x);
            any[x] = u_at(ivec2(x, 0)) + lessThan;
            if (any(lessThan(ivec2(x), u_size.xx))) store(x, Call(any[x], kernel * gain));
        }";
    everywhere(|gpu| {
        if gpu.info().compute {
            let raw = builder("k", source).raw(RawCompute::new([8, 1, 1]));
            let kernel = raw.build(gpu).unwrap();
            assert_eq!(run(gpu, &kernel, 3.0).unwrap(), U.map(|u| u * 6.0));
        }
    });
}

#[test]
fn a_log_has_the_users_names() {
    let source = "float _helper(float a) { return a; }\nfloat kernel(ivec2 p) { return _helper(1.0, gain); }";
    everywhere(|gpu| {
        // The second failure must not be given the first one's name.
        for name in ["first", "second"] {
            let message = builder(name, source).build(gpu).unwrap_err().to_string();
            assert!(message.contains(&format!("{name}:2: ")), "{message}");
            // NVIDIA's message for this mistake names no function.
            let names_it = message.contains("_helper") || gpu.info().vendor.starts_with("NVIDIA");
            assert!(names_it, "{message}");
            assert!(
                !message.contains("qp_") && !message.contains("0_helper"),
                "{message}"
            );
        }
    });
}

#[test]
fn a_given_name_cannot_be_declared_again() {
    let gpu = Context::new().unwrap();
    for line in [
        "float gain;",
        "ivec2 u_size;",
        "int step_index;",
        "int imod(int a, int b) { return 0; }",
    ] {
        let source = format!("{line} float kernel(ivec2 p) {{ return 0.0; }}");
        assert_refused(builder("k", &source).build(&gpu), Compile, "k:1: ");
    }
}

#[test]
fn a_kernel_built_again_compiles_nothing() {
    let source = "float kernel(ivec2 p) { return gain * u(0, 0); }";
    everywhere(|gpu| {
        let first = builder("first", source).build(gpu).unwrap();
        run(gpu, &first, 1.0).unwrap();
        let compiled = gpu.stats().programs_compiled;

        let second = builder("second", &format!("{source} // Again."))
            .build(gpu)
            .unwrap();
        assert_eq!(run(gpu, &second, 2.0).unwrap(), U.map(|u| u * 2.0));
        assert_eq!(run(gpu, &first, 3.0).unwrap(), U.map(|u| u * 3.0));
        drop((first, second));
        assert_multiplies(gpu, source, 3.0);
        assert_eq!(gpu.stats().programs_compiled, compiled);
    });
}

#[test]
fn any_difference_is_another_program() {
    let gpu = Context::new().unwrap();
    let source = "float kernel(ivec2 p) { return u(0, 0); }";
    let plain = || Kernel::builder("k", source);
    let sampler = Sampler::new(Filter::Linear);
    for builder in [
        plain().input("u", Access::Point),
        plain().input("u", Access::Window { radius: 1 }),
        plain().input("u", Access::Anywhere),
        plain().input("u", sampler),
        plain().input("u", sampler.lod_bias(1.0)),
        plain().input("u", sampler.normalized(true)),
        plain().input("u", Access::Point).uniform::<f32>("a"),
        plain().input("u", Access::Point).uniform::<i32>("a"),
        Kernel::builder("k", source.replace("u(", "-u(")).input("u", Access::Point),
    ] {
        let before = gpu.stats().programs_compiled;
        builder.build(&gpu).unwrap();
        assert_eq!(gpu.stats().programs_compiled, before + 1, "{builder:?}");
    }
}

#[test]
fn kernels_that_share_a_program_keep_their_names() {
    let gpu = Context::new().unwrap();
    let source = "float kernel(ivec2 p) { return u(p.x, 0); }";
    for name in ["first", "second"] {
        let kernel = builder(name, source).checking(true).build(&gpu).unwrap();
        let cause = format!("{name}: at p = (2, 0), u(2, 0) is outside");
        assert_refused(run(&gpu, &kernel, 1.0), KernelFault, &cause);
    }
}
