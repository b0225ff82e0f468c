//! Kernels so long or so deep that they would crash a compiler.

use quadpass::{Context, ErrorKind, Kernel, Result};

use crate::support::{assert_refused, everywhere};

/// Runs `test` on a thread with the stack that Rust gives by default.
fn on_a_small_stack(test: fn(&Context)) {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let running = thread.spawn(move || test(&Context::new().unwrap()));
    running.unwrap().join().unwrap();
}

/// The value of a kernel in which `x` is 1. It has four channels, so that it is inlined only once.
fn run(gpu: &Context, helpers: &str, statements: &str) -> Result<f32> {
    let source = format!(
        "{helpers} vec4 kernel(ivec2 p) {{ float x = float(p.x + 1); {statements} return vec4(x); }}"
    );
    let kernel = Kernel::builder("k", source).build(gpu)?;
    let mut result = gpu.zeros::<[f32; 4]>((1, 1))?;
    kernel.call().run_into(&mut result)?;
    Ok(result.to_vec()?[0][0])
}

/// The lines that `line` gives for 1 to `count`.
fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(line).collect()
}

#[test]
fn long_chains_give_their_result() {
    on_a_small_stack(|gpu| {
        // The documented limit is 2,500.
        let deepest = 2_490;
        for (statement, wanted) in [
            (format!("x = x{};", "+x".repeat(19_999)), 20_000.0),
            (format!("x = -x{};", "-x*2.0 + -x".repeat(2_500)), -7_501.0),
            (format!("x = 2.0{};", "*x".repeat(5_000)), 2.0),
            (
                format!("x += float(true{});", "&& p.x == 0".repeat(5_000)),
                2.0,
            ),
            (format!("x = x{};", "/x".repeat(deepest)), 1.0),
        ] {
            assert_eq!(run(gpu, "", &statement).unwrap(), wanted, "{statement:.20}");
        }
    });
}

#[test]
fn what_nests_too_deeply_is_refused() {
    on_a_small_stack(|gpu| {
        for (link, end) in [
            ("x / ", "x;"),
            ("- ", "x;"),
            ("x = ", "x;"),
            ("x > 0.0 ? x : ", "x;"),
            ("if (x > 0.0) ", "x++;"),
            ("if (x > 0.0) { x++; } else ", "x++;"),
            ("for (int i = 0; i < 1; i++) ", "x++;"),
        ] {
            let refusal = run(gpu, "", &(link.repeat(7_000) + end));
            assert_refused(refusal, ErrorKind::LimitExceeded, "nested");
        }
        let swizzles = format!("vec2(x){};", ".yx".repeat(7_000));
        assert_refused(run(gpu, "", &swizzles), ErrorKind::LimitExceeded, "nested");
        // No one of these chains is too long, but each lies within the next.
        let within = "(".repeat(9) + "x" + &format!("{})", "/x".repeat(500)).repeat(9) + ";";
        assert_refused(run(gpu, "", &within), ErrorKind::LimitExceeded, "nested");
    });
}

#[test]
fn what_grows_too_large_is_refused() {
    on_a_small_stack(|gpu| {
        let first = "float f0(float x) { return sin(x); }";
        let twice = |n| format!("float f{n}(float x) {{ return f{0}(f{0}(x)); }}", n - 1);
        let once = |n| format!("float f{n}(float x) {{ return f{}(x); }}", n - 1);
        let prototypes = numbered(24, |n| format!("float f{n}(float x);"));
        let overloads = numbered(24, |n| {
            format!(
                "struct S{n} {{ int i; }}; void f(S{n} s) {{ f(S{0}(0)); f(S{0}(0)); }}",
                n - 1
            )
        });
        for helpers in [
            numbered(24, twice),
            prototypes + &numbered(24, |n| twice(25 - n)),
            "struct S0 { int i; }; void f(S0 s) {}".to_owned() + &overloads,
            numbered(3_000, once),
            format!(
                "void f(float x) {{ {} }} void g() {{ {} }}",
                "x *= x;".repeat(999),
                "f(1.0);".repeat(999)
            ),
        ] {
            let refusal = run(gpu, &format!("{first} {helpers}"), "");
            assert_refused(refusal, ErrorKind::LimitExceeded, "inlined");
        }
        assert!(run(gpu, &(first.to_owned() + &numbered(6, twice)), "x = f6(x);").is_ok());
    });
}

#[test]
fn a_long_ladder_takes_the_right_branch() {
    everywhere(|gpu| {
        for (action, link) in [("x =", "else"), ("return", "else"), ("return", "")] {
            let ladder = numbered(130, |n| {
                format!("if (p.x < {n}) {action} vec4({n}); {link} ")
            });
            let source =
                format!("vec4 kernel(ivec2 p) {{ vec4 x; {ladder} x = vec4(-1); return x; }}");
            let kernel = Kernel::builder("k", source).build(gpu).unwrap();
            let mut result = gpu.zeros::<[f32; 4]>((1, 131)).unwrap();
            kernel.call().run_into(&mut result).unwrap();
            let wanted: Vec<_> = (1..=130).chain([-1]).map(|n| [n as f32; 4]).collect();
            assert_eq!(result.to_vec().unwrap(), wanted, "{action}");
        }
    });
}
