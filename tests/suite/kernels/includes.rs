//! `#include`, and macros that are defined from outside.

use std::path::Path;
use std::sync::{Arc, Mutex};

use quadpass::ErrorKind::{Compile, InvalidArgument, KernelFault, LimitExceeded};
use quadpass::limits::{MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_KERNEL_SOURCE};
use quadpass::{Access, Context, Kernel, KernelBuilder, Profile, Verdict};

use crate::support::assert_refused;

const RETURNS_N: &str = "float kernel(ivec2 p) { return float(N); }";

/// The one element that a kernel with no inputs gives.
pub fn value_of(gpu: &Context, builder: &KernelBuilder) -> quadpass::Result<f32> {
    let mut result = gpu.zeros::<f32>((1, 1))?;
    builder.build(gpu)?.call().run_into(&mut result)?;
    Ok(result.to_vec()?[0])
}

fn including(file: &str) -> KernelBuilder {
    Kernel::builder("k", format!("#include \"{file}\"\n{RETURNS_N}"))
}

#[test]
fn a_file_is_found_beside_the_one_that_includes_it() {
    let gpu = Context::new().unwrap();
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&asked);
    let source = format!(
        "#if 0\n#include \"absent\"\n#endif\n#include \"./my  lib\\a.glsl\" // why\n{RETURNS_N}"
    );
    let builder = Kernel::builder("fx/k.glsl", source)
        .include("fx/c.glsl", "#define C 4")
        .resolver(move |path| {
            log.lock().unwrap().push(path.to_owned());
            Ok(match path.ends_with("a.glsl") {
                true => "\u{feff}#include \"b.glsl\"\r\n#include \"../c.glsl\"".into(),
                false => "#define N (C + 1) // with no last newline".into(),
            })
        });
    assert_eq!(value_of(&gpu, &builder).unwrap(), 5.0);
    let wanted = ["fx/my  lib/a.glsl", "fx/my  lib/b.glsl"].map(Path::new);
    assert_eq!(*asked.lock().unwrap(), wanted);
}

#[test]
fn no_file_is_read_without_a_resolver() {
    let gpu = Context::new().unwrap();
    let builder = including(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
    assert_refused(builder.build(&gpu), Compile, "no resolver");
    let builder = including("absent").resolver(|path| std::fs::read_to_string(path));
    assert_refused(
        builder.build(&gpu),
        Compile,
        "k:1: error: cannot include absent",
    );
}

#[test]
fn a_guard_or_pragma_once_lets_a_file_come_twice() {
    let gpu = Context::new().unwrap();
    for common in [
        "#ifndef C\n#define C\nconst int N = 3;\n#endif",
        "#pragma once\nconst int N = 3;",
    ] {
        let builder = including("both")
            .include("both", "#include \"common\"\n#include \"lib/../common\"")
            .include("common", common);
        assert_eq!(value_of(&gpu, &builder).unwrap(), 3.0);
    }
}

#[test]
fn cycles_and_limits_are_errors() {
    let gpu = Context::new().unwrap();
    let cycle = including("a")
        .include("a", "#include \"lib/b\"")
        .include("lib/b", "\n#include \"../a\"");
    let cause = "lib/b:2: error: the includes form a cycle: a -> lib/b -> lib/../a";
    assert_refused(cycle.build(&gpu), Compile, cause);
    assert_refused(including("k").build(&gpu), Compile, "cycle: k -> k");

    let nested = |depth: usize| {
        let mut builder = including("1").include(depth.to_string(), "#define N 1");
        for level in 1..depth {
            builder = builder.include(level.to_string(), format!("#include \"{}\"", level + 1));
        }
        builder.build(&gpu)
    };
    nested(MAX_INCLUDE_DEPTH).unwrap();
    assert_refused(nested(MAX_INCLUDE_DEPTH + 1), LimitExceeded, "16 deep");

    let repeated = |times: usize, text: &str| {
        let source = "#include \"a\"\n".repeat(times) + RETURNS_N;
        let builder = Kernel::builder("k", source).define("N", "1");
        builder.include("a", text).build(&gpu)
    };
    repeated(MAX_INCLUDES, "").unwrap();
    assert_refused(repeated(MAX_INCLUDES + 1, ""), LimitExceeded, "256 times");
    let half = " ".repeat(MAX_KERNEL_SOURCE / 2);
    assert_refused(repeated(2, &half), LimitExceeded, "k:2: error: with a,");
}

#[test]
fn a_mistake_has_the_name_and_line_of_its_own_file() {
    let gpu = Context::new().unwrap();
    let with = |in_library: &str, in_kernel: &str| {
        let source = format!(
            "\n#include \"a\"\nfloat kernel(ivec2 p) {{\n{in_kernel}\nreturn f(float(p.x)); }}"
        );
        let library = format!("#include \"b\"\nfloat f(float x) {{\n{in_library}\nreturn x; }}");
        Kernel::builder("k", source)
            .input("u", Access::Point)
            .include("a", library)
            .include("b", "/* Some\n\n\n lines */\n#define F(a) a\n")
    };
    for (line, cause) in [
        ("#error stop", "#error stop"),
        ("#if 1", "this #if has no #endif"),
        ("#endif", "#endif belongs to no"),
        ("#include <x>", "#include needs"),
        ("/*", "this comment never ends"),
        ("F(1, 2);", "the macro F"),
        ("discard;", "`discard`"),
        ("u(1, 0);", "u(1, 0) is outside"),
    ] {
        let (in_library, in_kernel) = (with(line, ""), with("", line));
        assert_refused(
            in_library.build(&gpu),
            Compile,
            &format!("a:3: error: {cause}"),
        );
        assert_refused(
            in_kernel.build(&gpu),
            Compile,
            &format!("k:4: error: {cause}"),
        );
    }
    // This one is the driver's to find, and each words it in its own way.
    assert_refused(with("nothing;", "").build(&gpu), Compile, "a:3: error");
    assert_refused(with("", "nothing;").build(&gpu), Compile, "k:4: error");

    let misspelt = with("v(0, 0);", "").build(&gpu);
    assert_refused(misspelt, Compile, "did you mean `u`?");

    let stuck = with("while (x < 1.0) {}", "").build(&gpu).unwrap();
    let run = stuck
        .bind("u", &gpu.zeros::<f32>((1, 1)).unwrap())
        .run::<f32>();
    assert_refused(run, KernelFault, "a:3: at p = (0, 0), this loop never ends");

    for (profile, verdict) in with("x = 1.0f;", "").check(&Context::builder()) {
        if let (Profile::Gles2, Verdict::Fails(error)) = (profile, &verdict) {
            assert!(error.to_string().contains("a:3: error"), "{error}");
        }
        assert!(profile != Profile::Gles2 || !matches!(verdict, Verdict::Compiles));
    }
}

#[test]
fn a_macro_from_outside_is_only_a_macro() {
    let gpu = Context::new().unwrap();
    let source = format!("#ifndef N\n#define N 1\n#endif\n{RETURNS_N}");
    let builder = Kernel::builder("k", source);
    assert_eq!(value_of(&gpu, &builder).unwrap(), 1.0);
    for value in ["7", "3 + 4 // seven", "/* seven */ 7"] {
        let builder = builder.clone().define("N", value);
        assert_eq!(value_of(&gpu, &builder).unwrap(), 7.0);
    }

    for (name, value, cause) in [
        ("N", "1\nfloat g;", "must be one line"),
        ("N", "1\r#undef N", "must be one line"),
        ("N", "1 \\", "must be one line"),
        ("N", "1 /*", "never ends"),
        ("N", "1); } float g() { return (2.0", "do not pair up"),
        ("N 1", "", "cannot name a macro"),
        ("F(x)", "x", "cannot name a macro"),
        ("", "1", "cannot name a macro"),
    ] {
        let built = builder.clone().define(name, value).build(&gpu);
        assert_refused(built, InvalidArgument, cause);
    }
    let twice = builder.define("N", "1").define("N", "2");
    assert_refused(twice.build(&gpu), InvalidArgument, "two different values");
    let unguarded = Kernel::builder("k", format!("#define N 1\n{RETURNS_N}")).define("N", "2");
    assert_refused(unguarded.build(&gpu), Compile, "under #ifndef");
}
