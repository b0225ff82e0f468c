//! What is said of a kernel that a driver refuses, or that is not portable.

use quadpass::{Access, Context, Input, Kernel, KernelBuilder, Profile, Verdict};

use crate::machine;
use crate::support::everywhere;

fn builder(statement: &str) -> KernelBuilder {
    Kernel::builder(
        "k.glsl",
        format!("float kernel(ivec2 p) {{\n{statement}\n}}"),
    )
    .input("a", Access::Point)
    .input("photo", Input::new(Access::Anywhere).channels(3))
    .uniform_array::<i32>("counts", 2)
}

#[test]
fn one_error_comes_with_a_hint_and_the_declarations() {
    everywhere(|gpu| {
        let mut cases = vec![
            (
                "return poto(0, 0).x + poto(1, 0).x;",
                "did you mean `photo`?",
            ),
            (
                "return a(0, 0) * steepness;",
                "nothing is called `steepness`",
            ),
            ("return photo(0, 0);", "1 to 4 channels"),
            ("return photo(0, 0).w;", "1 to 4 channels"),
            ("return a(p);", "offsets and positions are integers"),
        ];
        if gpu.info().profile.name().starts_with("gles") {
            cases.push(("return 2 * a(0, 0);", "write `2.0`"));
        }
        for (statement, hint) in cases {
            // Some drivers take a vector for its first number. The words of their errors differ too.
            let built = builder(statement).build(gpu);
            if !gpu.info().renderer.contains("llvmpipe") && !hint.contains("steepness") {
                continue;
            }
            let message = built.unwrap_err().to_string();
            let lines: Vec<&str> = message.lines().collect();
            assert!(lines[1].starts_with("k.glsl:2: "), "{message}");
            assert!(
                lines[2].starts_with("hint: ") && lines[2].contains(hint),
                "{message}"
            );
            let declared = [
                "inputs: float a(dx, dy), vec3 photo(dx, dy)",
                "uniforms: int counts[2]",
            ];
            assert_eq!(lines[3..], declared, "{message}");
        }
    });
}

#[test]
fn the_check_knows_the_types_of_what_was_declared() {
    let integers = builder("return float(max(counts[1], photo_size.x + step_index));");
    let floats = builder("return max(photo(0, 0).g, a(0, 0) * float(iabs(counts[0])));");
    let contexts = Context::builder();
    for (kernel, fails_when_old) in [(integers, true), (floats, false)] {
        for (profile, verdict) in kernel.check(&contexts) {
            let is_old = matches!(
                profile,
                Profile::Gl21 | Profile::Gles2 | Profile::Gles2Rgba8
            );
            match verdict {
                Verdict::Compiles => assert!(!(is_old && fails_when_old), "{profile}"),
                Verdict::Fails(error) => {
                    let names_ours = error.to_string().contains("`imax`");
                    assert!(is_old && fails_when_old && names_ours, "{profile}: {error}");
                }
                _ => assert!(!machine::opens(profile)),
            }
        }
    }
}
