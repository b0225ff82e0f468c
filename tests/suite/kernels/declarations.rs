//! What a kernel's text declares for itself, and how that goes with what its builder declares.

use quadpass::ErrorKind::{Compile, InvalidArgument, LimitExceeded};
use quadpass::{
    Access, Border, Chain, Context, Filter, Input, Kernel, KernelBuilder, Profile, RawCompute,
    Sampler,
};

use super::includes::value_of;
use crate::support::{assert_refused, with_context};

/// A kernel whose second line is `declarations`.
fn returning(result: &str, declarations: &str) -> KernelBuilder {
    let source = format!("\n{declarations}\nfloat kernel(ivec2 p) {{ return {result}; }}");
    Kernel::builder("k", source)
}

fn inputs_of(builder: &KernelBuilder) -> Vec<(String, Input)> {
    let declared = builder.declarations().unwrap();
    let inputs = declared.inputs();
    inputs.map(|(name, input)| (name.into(), input)).collect()
}

#[test]
fn a_pragma_can_say_all_that_an_input_can() {
    let window = Input::new(Access::Window { radius: 3 });
    let linear = Sampler::new(Filter::Linear);
    let elaborate = (Sampler::new(Filter::Nearest).normalized(true))
        .srgb(true)
        .hardware(true)
        .mip_filter(Filter::Linear)
        .lod_bias(0.5)
        .lod_clamp(1.0, 2.0);
    for (words, wanted) in [
        ("u", Input::new(Access::Anywhere)),
        ("vec3 u point", Input::new(Access::Point).channels(3)),
        ("float u broadcast", Input::new(Access::Broadcast)),
        (
            "u border(mirror) window(R + ONE)",
            window.border(Border::Mirror),
        ),
        (
            "u window(3) border(wrap, constant(-0.5))",
            window.border_xy(Border::Wrap, Border::Constant(-0.5)),
        ),
        (
            "u window(2) sampler(linear) border(reflect)",
            linear.radius(2).address(Border::Reflect).into(),
        ),
        (
            "u anywhere sampler(nearest, normalized, srgb, hardware, \\
                mip_filter(linear), lod_bias(0.5), lod_clamp(1, 2))",
            elaborate.into(),
        ),
    ] {
        let lines = format!(
            "#define R 2\n#define window 9\nconst int ONE = 1;\n#pragma quadpass input {words}"
        );
        let builder = returning("float(u_size.x)", &lines);
        assert_eq!(inputs_of(&builder), [("u".into(), wanted)], "{words}");
    }
}

#[test]
fn a_mistake_in_a_declaration_has_its_line() {
    let gpu = Context::new().unwrap();
    let range = |words| format!("#pragma quadpass uniform {words}\nuniform float a = 0.5;");
    for (declarations, kind, cause) in [
        ("uniform float a", Compile, "a uniform is declared as"),
        ("uniform float a b;", Compile, "a uniform is declared as"),
        ("uniform float a, f();", Compile, "a uniform is declared as"),
        (
            "uniform Block { float a; };",
            Compile,
            "a uniform is declared as",
        ),
        (
            "uniform float a = 1.0 uniform float b;",
            Compile,
            "`uniform` is not expected",
        ),
        (
            "const uniform float a;",
            Compile,
            "must start a declaration",
        ),
        (
            "uniform uint a;",
            Compile,
            "no uniform type is called \"uint\"",
        ),
        ("uniform sampler2D a;", Compile, "#pragma quadpass input"),
        ("uniform int a = 0.5;", Compile, "the default of a"),
        ("uniform float a[];", Compile, "the length of a"),
        (
            "uniform float a[3] = float[](1, 2);",
            Compile,
            "2 elements, not 3",
        ),
        ("uniform float a[129];", LimitExceeded, "the limit is 128"),
        ("uniform float mix;", InvalidArgument, "belongs to GLSL"),
        (
            "uniform float a; uniform int a;",
            Compile,
            "also declared as `float a`",
        ),
        (
            "uniform float a = 1.0, a = 2.0;",
            Compile,
            "another default",
        ),
        (
            &range("a range(1, 2)"),
            Compile,
            "a is 0.5, outside its range of 1 to 2",
        ),
        (&range("a range(1, 0)"), Compile, "lower end"),
        (&range("a range(1)"), Compile, "`range(LOW, HIGH)`"),
        (&range("b range(0, 1)"), Compile, "no uniform called b"),
        (
            "#pragma quadpass inptu u",
            Compile,
            "write `input TYPE NAME",
        ),
        ("#pragma quadpass input u windw(1)", Compile, "this `windw`"),
        ("#pragma quadpass input u window(1", Compile, "never closed"),
        ("#pragma quadpass input u window(-1)", Compile, "negative"),
        (
            "#pragma quadpass input u window(129)",
            LimitExceeded,
            "radius 129",
        ),
        (
            "#pragma quadpass input u point anywhere",
            Compile,
            "given twice",
        ),
        (
            "#pragma quadpass input u border(warp)",
            Compile,
            "a border is",
        ),
        (
            "#pragma quadpass input u sampler(cubic)",
            Compile,
            "a filter is",
        ),
    ] {
        let built = returning("u(0, 0)", declarations).build(&gpu);
        assert_refused(built.clone(), kind, "k:2: ");
        assert_refused(built, kind, cause);
    }
}

#[test]
fn a_range_bounds_what_a_call_sets() {
    let gpu = Context::new().unwrap();
    let lines = "uniform vec2 a;\n#pragma quadpass uniform a range(-1, 0.1)";
    let kernel = returning("a.y", lines).build(&gpu).unwrap();
    let mut result = gpu.zeros::<f32>((1, 1)).unwrap();
    let call = kernel.call().set_numbers("a", &[-1.0, 0.1]);
    call.run_into(&mut result).unwrap();
    assert_eq!(result.to_vec().unwrap(), [0.1]);

    for (call, cause) in [
        (
            kernel.call().set("a", [0.0, 0.2]),
            "a is 0.2, outside its range of -1 to 0.1",
        ),
        (kernel.call().set_numbers("a", &[f64::NAN, 0.0]), "a is NaN"),
        (kernel.call(), "the uniform a has not been set"),
    ] {
        assert_refused(call.run_into(&mut result), InvalidArgument, cause);
    }
}

#[test]
fn the_builder_replaces_an_input_and_must_agree_on_a_uniform() {
    let gpu = Context::new().unwrap();
    let builder = returning("a", "uniform float a = 3.0;");
    let agreeing = builder.clone().uniform::<f32>("a");
    assert_eq!(value_of(&gpu, &agreeing).unwrap(), 3.0);
    let differing = builder.uniform::<i32>("a").build(&gpu);
    assert_refused(differing, Compile, "`float a` is also declared as `int a`");

    let lines = "#pragma quadpass input u point\n#pragma quadpass input v point";
    let builder = returning("u(0, 0) + v(0, 0)", lines)
        .input("w", Access::Point)
        .input("v", Access::Anywhere);
    let [point, anywhere] = [Access::Point, Access::Anywhere].map(Input::new);
    let named = |inputs: [(&str, Input); 3]| inputs.map(|(name, input)| (name.to_owned(), input));
    assert_eq!(
        inputs_of(&builder),
        named([("u", point), ("v", anywhere), ("w", point)])
    );
    let all = builder.input("u", Access::Point);
    assert_eq!(
        inputs_of(&all),
        named([("w", point), ("v", anywhere), ("u", point)])
    );
}

#[test]
fn a_kernel_that_needs_no_pragma_ignores_them_all() {
    let gpu = Context::new().unwrap();
    let lines = "#define F(a) a
        #pragma quadpass input u window(1) border(wrap)
        #pragma quadpass input unused point
        #pragma quadpass uniform gain range(0, 1)
        #pragma quadpass is \"great\" @ F((F(1, 2)) )) ((
        #pragma quadpass
        #pragma once";
    let builder = returning("gain * F(u(1, 0))", lines)
        .input("u", Access::Window { radius: 1 })
        .uniform::<f32>("gain");
    let kernel = builder.build(&gpu).unwrap();
    let u = gpu.upload((1, 2), &[1.0_f32, 2.0]).unwrap();
    let result = kernel.bind("u", &u).set("gain", 5.0).run::<f32>().unwrap();
    assert_eq!(result.to_vec().unwrap(), [10.0, 10.0]);
}

#[test]
fn a_chain_has_the_default_that_its_kernels_agree_on() {
    let gpu = Context::new().unwrap();
    let chain_of = |all: &[&str]| {
        let mut chain = Chain::new();
        for lines in all {
            let builder = returning("u(0, 0) + a", lines).input("u", Access::Point);
            chain = chain.then(&builder.build(&gpu).unwrap(), &["u"]);
        }
        chain.build(&["u"])
    };
    let u = gpu.zeros::<f32>((1, 1)).unwrap();
    let run = |all: &[&str]| chain_of(all)?.bind("u", &u).run::<f32>()?.to_vec();
    let [none, one, two] = ["", "= 1.0", "= 2.0"].map(|value| format!("uniform float a {value};"));
    let within = |range| format!("{none}\n#pragma quadpass uniform a range({range})");

    assert_eq!(run(&[&none, &two, &two]).unwrap(), [6.0]);
    assert_refused(
        run(&[&one, &two, &two]),
        InvalidArgument,
        "no default suits",
    );
    assert_refused(
        run(&[&two, &within("0, 1")]),
        InvalidArgument,
        "no default suits",
    );
    assert_refused(
        run(&[&within("0, 1"), &within("2, 3")]),
        InvalidArgument,
        "excludes",
    );
    let narrowed = chain_of(&[&within("0, 2"), &within("1, 3")]).unwrap();
    assert_eq!(narrowed.uniforms()[0].range(), Some(1.0..=2.0));
}

#[test]
fn a_raw_kernel_shares_its_declarations_with_its_fallback() {
    let source = "uniform mat2 m = mat2(1, 2, 3, 4);
        void main() { store(ivec2(0), m[1].x + tanh(20.0)); }";
    let fallback = "float kernel(ivec2 p) { return m[1].x + tanh(20.0); }";
    let builder =
        Kernel::builder("k", source).raw(RawCompute::new([1, 1, 1]).fallback("f", fallback));
    crate::support::everywhere(|gpu| assert_eq!(value_of(gpu, &builder).unwrap(), 4.0));
}

#[test]
fn a_kernels_own_tanh_and_constant_calls_keep_their_meaning() {
    let own = "float tanh(float x) { return 2.0 * x; } bool isnan(float x) { return true; }";
    let own = returning("isnan(1.0) ? tanh(3.0) : 0.0", own);
    let variable = returning("tanh + tanh(20.0)", "float tanh = 5.0;");
    let constants = "const float ONE = tanh(20.0); float b = tanh(20.0);";
    let constants = returning("5.0 + ONE * b", constants);
    for (profile, builder) in [
        (Profile::Gles2, &own),
        (Profile::Gl21, &own),
        (Profile::Gl33, &own),
        (Profile::Gles2, &variable),
        (Profile::Gles3, &constants),
    ] {
        with_context(&Context::builder().profile(profile), |gpu| {
            assert_eq!(value_of(gpu, builder).unwrap(), 6.0, "{profile}");
        });
    }

    // NVIDIA's compiler does not take `isinf` in the size of an array.
    let sized = returning("float(a.length())", "float a[isinf(1.0) ? 1 : 5];");
    with_context(&Context::builder().profile(Profile::Gles3), |gpu| {
        if gpu.info().software {
            assert_eq!(value_of(gpu, &sized).unwrap(), 5.0);
        }
    });
}

#[test]
fn the_new_functions_and_matrices_are_portable() {
    let result = "any(isnan(m * vec2(p))) || isinf(m[0].x) ? 0.0 : tanh(m[1]).x";
    returning(result, "uniform mat2 m;").assert_portable();

    let too_many = returning("m[15][0].x", "uniform mat4 m[16];");
    with_context(&Context::builder().profile(Profile::Gles2), |gpu| {
        assert_refused(
            too_many.build(gpu),
            LimitExceeded,
            "the uniforms take 67 vectors",
        );
    });
}

#[test]
fn an_old_profile_says_why_tanh_is_no_constant_there() {
    let builder = returning("ONE", "const float ONE = tanh(20.0);");
    with_context(&Context::builder().profile(Profile::Gles2), |gpu| {
        assert_refused(builder.build(gpu), Compile, "give no constant");
    });
}
