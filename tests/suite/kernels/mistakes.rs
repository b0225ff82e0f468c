use quadpass::ErrorKind::{Compile, InvalidArgument, LimitExceeded};
use quadpass::{Access, Context, Kernel, Profile, Verdict};

use crate::support::assert_refused;

#[test]
fn a_whole_shader_is_sent_to_shade() {
    let gpu = Context::new().unwrap();
    for text in ["void main() {}", "#version 100\nvoid main() {}"] {
        let built = Kernel::builder("k.frag", text).build(&gpu);
        assert_refused(built, Compile, "as `quadpass shade` does");
    }
}

#[test]
fn a_mistake_in_the_text_is_named_with_its_line() {
    let gpu = Context::new().unwrap();
    for (line, cause) in [
        ("#version 330", "#version is written by quadpass"),
        ("#extension GL_foo : enable", "#extension"),
        ("#line 40", "#line"),
        ("#include \"other.glsl\"", "cannot include other.glsl"),
        ("#if __VERSION__ > 100", "#if needs"),
        ("#ifdef A", "this #if has no #endif"),
        ("#endif", "#endif belongs to no"),
        ("#error stop here", "#error stop here"),
        ("uniform float rate;", "`uniform`"),
        ("void main() {}", "`main`"),
        ("float qp_here;", "`qp_here` is reserved"),
        ("discard;", "`discard`"),
        ("mediump float a;", "`mediump`"),
        ("float a = gl_FragCoord.x;", "`gl_FragCoord`"),
        ("float sample = 1.0;", "`sample` is reserved"),
        ("float a = 1.0 + \\", "`\\`"),
        ("float a\0;", "the character '\\0'"),
        ("float a = −1.0;", "the character '−'"),
        ("if (true) (", "this `(` is not closed"),
        ("float a = u_at(p);", "u_at is only for"),
        ("float a = u_sample(vec2(p));", "u_sample needs"),
        ("float a = FAR(0);", "u(2, 0) is outside"),
    ] {
        let source =
            format!("#define FAR(y) u(2, y)\nfloat kernel(ivec2 p) {{\n{line}\nreturn 0.0; }}");
        let builder = Kernel::builder("k.glsl", source).input("u", Access::Window { radius: 1 });
        assert_refused(
            builder.build(&gpu),
            Compile,
            &format!("k.glsl:3: error: {cause}"),
        );
    }
    for (source, cause) in [
        (
            "\nfloat kernel(ivec2 p) {\n{ return 0.0; }",
            "k:2: error: this `{` is never closed",
        ),
        (
            "float kernel(ivec2 p) { return 0.0; }\n}",
            "k:2: error: this `}` closes nothing",
        ),
        ("", "defines no kernel"),
    ] {
        assert_refused(Kernel::builder("k", source).build(&gpu), Compile, cause);
    }
}

#[test]
fn a_name_must_be_free() {
    let gpu = Context::new().unwrap();
    let builder = Kernel::builder("k", "float kernel(ivec2 p) { return 0.0; }");
    for name in [
        "input",
        "sample",
        "filter",
        "mix",
        "vec3",
        "sampler2D",
        "for",
        "imod",
        "qp_a",
        "a b",
        "",
    ] {
        assert_refused(
            builder.clone().input(name, Access::Point).build(&gpu),
            InvalidArgument,
            name,
        );
        assert_refused(
            builder.clone().uniform::<f32>(name).build(&gpu),
            InvalidArgument,
            name,
        );
    }
    let hidden = "k:1: error: the parameter p would hide";
    assert_refused(
        builder.clone().input("p", Access::Point).build(&gpu),
        Compile,
        hidden,
    );
    assert_refused(builder.uniform::<f32>("p").build(&gpu), Compile, hidden);
}

#[test]
fn macros_and_habits_mean_the_same_on_every_profile() {
    let source = "\u{feff}#ifdef GL_ES
        precision mediump float;
        #endif
        precision highp float;
        #define x y // Would break the generated code, were it to get there. Größe \\
        #define RIGHT(input) \\
            input(STEP, 0)
        #define STEP 2
        float calls;
        float count() { return ++calls; }
        highp float kernel(ivec2 p) { return RIGHT(image) - image(0, 0) + count(); }";
    crate::support::everywhere(|gpu| {
        let kernel = Kernel::builder("k", source)
            .input("image", Access::Window { radius: 2 })
            .build(gpu)
            .unwrap();
        let image = gpu.upload((1, 5), &[1.0_f32, 2.0, 4.0, 8.0, 16.0]).unwrap();
        let result = kernel.bind("image", &image).run::<f32>().unwrap();
        assert_eq!(result.to_vec().unwrap(), [4.0, 7.0, 13.0, 9.0, 1.0]);
    });
}

#[test]
fn check_tells_the_profiles_apart() {
    let source = "float kernel(ivec2 p) {
        float sum = 0.0;
        for (int i = 0; i < count; i++) sum += 1.0;
        return sum;
    }";
    let builder = Kernel::builder("sum.glsl", source).uniform::<i32>("count");
    let verdicts = builder.check(&Context::builder());
    assert_eq!(verdicts.len(), Profile::ALL.len());
    for (profile, verdict) in verdicts {
        match (verdict, profile.name().starts_with("gles2")) {
            (Verdict::Unavailable(_), _) if !crate::machine::opens(profile) => {}
            (Verdict::Compiles, false) => {}
            (Verdict::Fails(error), true) => {
                assert_refused(Err::<(), _>(error), Compile, "sum.glsl:3: ")
            }
            (verdict, _) => panic!("{profile}: {verdict:?}"),
        }
    }
    let nowhere = builder.check(&Context::builder().device(999));
    assert!(
        nowhere
            .iter()
            .all(|(_, verdict)| matches!(verdict, Verdict::Unavailable(_)))
    );
    assert!(std::panic::catch_unwind(|| builder.assert_portable()).is_err());
}

#[test]
fn es2_has_few_uniforms() {
    needs!(Gles2);
    let gpu = Context::builder().profile(Profile::Gles2).build().unwrap();
    let builder = Kernel::builder("k", "float kernel(ivec2 p) {\nreturn table[1].x; }");
    let build = |len| {
        builder
            .clone()
            .uniform_array::<[f32; 4]>("table", len)
            .uniform_array::<f32>("unused", 128)
            .build(&gpu)
    };
    build(61).unwrap();
    assert_refused(
        build(62),
        LimitExceeded,
        "k:2: error: the uniforms take 65 vectors",
    );
}
