//! Uniforms whose types are values, what a kernel says of its declarations, and a call's own step.

use quadpass::ErrorKind::{InvalidArgument, LimitExceeded};
use quadpass::limits::MAX_UNIFORM_ARRAY;
use quadpass::{
    Access, Call, Context, Filter, HostView, HostViewMut, Input, Kernel, PingPong, RawCompute,
    Result, Sampler, Stream, UniformType,
};

use crate::support::{assert_refused, everywhere, everywhere_tiled};

/// A kernel of no input and one uniform, `v`, that returns `expression`.
fn kernel_of(gpu: &Context, of: &str, expression: &str) -> Result<Kernel> {
    let source = format!("float kernel(ivec2 p) {{ return {expression}; }}");
    Kernel::builder("k", source)
        .uniform_of("v", of.parse()?)
        .build(gpu)
}

fn one_element(gpu: &Context, call: Call<'_>) -> Result<f32> {
    let mut output = gpu.zeros::<f32>((1, 1))?;
    call.run_into(&mut output)?;
    Ok(output.to_vec()?[0])
}

#[test]
fn a_type_is_spelt_as_in_glsl() {
    for (name, element, width) in [
        ("float", UniformType::of::<f32>(), 1),
        ("vec2", UniformType::of::<[f32; 2]>(), 2),
        ("vec3", UniformType::of::<[f32; 3]>(), 3),
        ("vec4", UniformType::of::<[f32; 4]>(), 4),
        ("int", UniformType::of::<i32>(), 1),
        ("ivec2", UniformType::of::<[i32; 2]>(), 2),
        ("ivec3", UniformType::of::<[i32; 3]>(), 3),
        ("ivec4", UniformType::of::<[i32; 4]>(), 4),
        ("bool", UniformType::of::<bool>(), 1),
    ] {
        assert_eq!(name.parse::<UniformType>().unwrap(), element);
        assert_eq!(element.to_string(), name);
        assert_eq!(element.number_count(), width);
        assert_eq!(element.array_len(), None);

        let array: UniformType = format!(" {name} [ 9 ] ").parse().unwrap();
        assert_eq!(array, element.array(9));
        assert_eq!(array.to_string(), format!("{name}[9]"));
        assert_eq!(array.number_count(), 9 * width);
        assert_eq!(array.array_len(), Some(9));
        assert_eq!(array.element(), element);
        assert_ne!(element.array(1), element);
    }
}

#[test]
fn other_text_is_no_type() {
    for text in ["", "Float", "vec1", "vec5", "double", "[3]", "float]"] {
        let parsed = text.parse::<UniformType>();
        assert_refused(parsed, InvalidArgument, "there are float, vec2");
    }
    for brackets in ["[", "[]", "[3", "[-1]", "[1.5]", "[2][2]", "[2]x"] {
        let parsed = format!("int{brackets}").parse::<UniformType>();
        assert_refused(parsed, InvalidArgument, "as int[9]");
    }
}

#[test]
fn a_length_is_checked_when_the_kernel_is_built() {
    let gpu = Context::new().unwrap();
    assert_refused(kernel_of(&gpu, "int[0]", "0.0"), InvalidArgument, "empty");
    for len in [MAX_UNIFORM_ARRAY + 1, usize::MAX] {
        let of = UniformType::of::<[f32; 4]>().array(len);
        assert!(of.number_count() >= len);
        let built = kernel_of(&gpu, &of.to_string(), "0.0");
        assert_refused(built, LimitExceeded, "the limit is");
    }
}

#[test]
fn numbers_become_the_declared_type() {
    let cases: [(&str, &[f64], &str, f32); 8] = [
        ("float", &[0.1], "v", 0.1),
        ("vec3", &[1.0, 2.0, 3.5], "v.z - v.x", 2.5),
        ("int", &[-7.0], "float(v)", -7.0),
        ("ivec4", &[1.0, 2.0, 3.0, -4.0], "float(v.w * v.y)", -8.0),
        ("bool", &[1.0], "v ? 2.0 : 3.0", 2.0),
        ("bool[2]", &[1.0, -0.0], "v[1] ? 2.0 : 3.0", 3.0),
        ("float[1]", &[5.0], "v[0]", 5.0),
        ("vec2[2]", &[1.0, 2.0, 4.0, 8.0], "v[1].x - v[0].y", 2.0),
    ];
    everywhere(|gpu| {
        for (of, numbers, expression, wanted) in cases {
            let kernel = kernel_of(gpu, of, expression).unwrap();
            let call = kernel.call().set_numbers("v", numbers);
            assert_eq!(one_element(gpu, call).unwrap(), wanted, "{of}");
        }
    });
}

#[test]
fn the_ends_of_each_range_are_accepted() {
    let gpu = Context::new().unwrap();
    for (of, number, wanted) in [
        ("int", f64::from(i32::MIN), i32::MIN as f32),
        ("int", f64::from(i32::MAX), i32::MAX as f32),
        // This is how `f32::MAX` is printed. It is a little more, and rounds down.
        ("float", 3.4028235e38, f32::MAX),
        ("float", f64::NEG_INFINITY, f32::NEG_INFINITY),
        ("float", 1e-300, 0.0),
    ] {
        let kernel = kernel_of(&gpu, of, "float(v)").unwrap();
        let call = kernel.call().set_numbers("v", &[number]);
        assert_eq!(one_element(&gpu, call).unwrap(), wanted, "{of}");
    }
    let kernel = kernel_of(&gpu, "float", "v").unwrap();
    let call = kernel.call().set_numbers("v", &[f64::NAN]);
    assert!(one_element(&gpu, call).unwrap().is_nan());
}

#[test]
fn numbers_that_do_not_fit_the_type_are_refused() {
    let gpu = Context::new().unwrap();
    let cases: [(&str, &[f64], &str); 11] = [
        ("float", &[], "k: `float v` takes 1 number, but was given 0"),
        ("vec2[2]", &[0.0; 5], "`vec2 v[2]` takes 4 numbers, but"),
        ("float", &[-1e39], "-1e39, which is too large"),
        ("int", &[0.5], "0.5, which is not a whole number"),
        ("int", &[f64::NAN], "NaN, which is not a whole"),
        ("int", &[f64::INFINITY], "inf, which is not a whole"),
        ("int", &[2_147_483_648.0], "outside the range"),
        (
            "ivec2",
            &[0.0, -2_147_483_649.0],
            "at index 1, which is out",
        ),
        ("bool", &[2.0], "neither 0"),
        ("bool", &[0.5], "neither 0"),
        ("bool", &[f64::NAN], "neither 0"),
    ];
    for (of, numbers, cause) in cases {
        let kernel = kernel_of(&gpu, of, "0.0").unwrap();
        let call = kernel.call().set_numbers("v", numbers);
        assert_refused(one_element(&gpu, call), InvalidArgument, cause);
    }
    let kernel = kernel_of(&gpu, "float", "0.0").unwrap();
    let call = kernel.call().set_numbers("w", &[0.0]);
    let cause = "no uniform called \"w\"; it has v";
    assert_refused(one_element(&gpu, call), InvalidArgument, cause);
}

#[test]
fn either_way_to_declare_goes_with_either_way_to_set() {
    let gpu = Context::new().unwrap();
    let kernel = Kernel::builder("k", "float kernel(ivec2 p) { return a + b[1]; }")
        .uniform::<f32>("a")
        .uniform_of("b", "float[2]".parse().unwrap())
        .build(&gpu)
        .unwrap();
    let call = kernel.call().set_numbers("a", &[1.0]);
    let call = call.set_array("b", &[2.0, 4.0]);
    assert_eq!(one_element(&gpu, call).unwrap(), 5.0);
}

#[test]
fn a_kernel_lists_its_declarations_in_order() {
    let gpu = Context::new().unwrap();
    let window = Input::new(Access::Window { radius: 2 }).channels(3);
    let sampled = Input::sampled(Sampler::new(Filter::Linear));
    let kernel = Kernel::builder("k", "float kernel(ivec2 p) { return 0.0; }")
        .input("z", window)
        .uniform::<bool>("on")
        .input("a", sampled)
        .uniform_array::<[i32; 2]>("cells", 3)
        .build(&gpu)
        .unwrap();

    let inputs: Vec<_> = kernel.inputs().collect();
    assert_eq!(inputs, [("z", window), ("a", sampled)]);
    assert_eq!(window.access(), Access::Window { radius: 2 });
    assert_eq!(window.channel_count(), 3);
    assert_eq!(sampled.access(), Access::Anywhere);

    let uniforms = kernel.uniforms().iter();
    let uniforms = uniforms.map(|one| format!("{}: {}", one.name(), one.uniform_type()));
    let uniforms: Vec<_> = uniforms.collect();
    assert_eq!(uniforms, ["on: bool", "cells: ivec2[3]"]);
}

#[test]
fn a_call_can_have_a_step_index_of_its_own() {
    everywhere_tiled(|gpu| {
        let portable = "float kernel(ivec2 p) { return u(0, 0) + float(step_index); }";
        let add = Kernel::builder("add", portable).input("u", Access::Point);
        let add = add.build(gpu).unwrap();

        // The second step is told its index. The first and the third keep the ping-pong's.
        let mut state = PingPong::new(gpu.zeros::<f32>((1, 1)).unwrap()).unwrap();
        for own_index in [None, Some(100), None] {
            let stepped = state.step(|from, to| match own_index {
                Some(index) => add.bind("u", from).step_index(index).run_into(to),
                None => add.bind("u", from).run_into(to),
            });
            stepped.unwrap();
        }
        assert_eq!(state.current().to_vec().unwrap(), [102.0]);

        // An index starts again where an `int` ends.
        let call = add.bind("u", state.current()).step_index((1 << 31) + 3);
        assert_eq!(one_element(gpu, call).unwrap(), 105.0);

        let shape = (200, 3);
        let ones = [1.0_f32; 600];
        let mut result = [0.0_f32; 600];
        let input = HostView::new(shape, &ones).unwrap();
        let output = HostViewMut::new(shape, &mut result).unwrap();
        let call = add.call().bind_host("u", input).step_index(7);
        Stream::new(gpu).run(&call, output).unwrap();
        assert_eq!(result, [8.0; 600]);

        let source = "void main() { store(ivec2(0), float(step_index)); }";
        let fallback = "float kernel(ivec2 p) { return float(step_index); }";
        let compute = RawCompute::new([1, 1, 1]).fallback("fallback", fallback);
        let raw = Kernel::builder("raw", source).raw(compute);
        let raw = raw.build(gpu).unwrap();
        assert_eq!(one_element(gpu, raw.call().step_index(9)).unwrap(), 9.0);
    });
}
