//! No public call puts two bodies in one shader, so this pastes them together by hand.

use std::rc::Rc;

use crate::shader::user::{Content, UserBody};
use crate::{Context, ErrorKind, Kernel, KernelBuilder, Result};

/// Kernels that have all their names in common. One gives `5 * number + gain + other`.
fn builder(number: f32, other: &str) -> KernelBuilder {
    let source = format!(
        "const float N = {number:?};
        struct Pair {{ float N, min; }};
        float _total;
        const float min = N;
        float imax(float a) {{ return a * float(imax(1, 0)); }}
        float sum(Pair pair) {{ return pair.N + pair.min; }}
        float kernel(ivec2 p) {{
            _total = N;
            float beside = {other};
            return sum(Pair(N, min)) + _total + imax(N) + min(N, 1e9) + gain + beside;
        }}"
    );
    Kernel::builder("twin", source).uniform::<f32>("gain")
}

/// Runs one kernel that calls another, whose names have `prefix`.
fn run_both(gpu: &Context, prefix: &str) -> Result<Vec<f32>> {
    let inner = builder(100.0, "0.0").define(Some(gpu.caps()))?.body;
    let mut text = String::new();
    inner.add_declarations(&mut text, prefix);
    text += &inner.text_with(prefix);

    let mut definition = builder(1.0, "INNER(p)").define(Some(gpu.caps()))?;
    text += &definition
        .body
        .text
        .replace("INNER", &format!("{prefix}kernel"));
    let content = Content {
        text,
        ..Content::clone(&definition.body)
    };
    definition.body = Rc::new(UserBody::new("both", content));

    let mut kernel = builder(1.0, "0.0").build(gpu)?;
    kernel.definition = Rc::new(definition);
    let mut output = gpu.zeros::<f32>((1, 1))?;
    kernel.call().set("gain", 20.0).run_into(&mut output)?;
    output.to_vec()
}

#[test]
fn two_bodies_with_the_same_names_share_a_shader() {
    for profile in crate::machine::profiles() {
        let gpu = Context::builder().profile(profile).build().unwrap();
        // The inner body's own `gain` is never set, and so is 0.
        assert_eq!(run_both(&gpu, "qp_b1_").unwrap(), [525.0], "{profile}");
        // It is the prefix that keeps them apart.
        let clash = run_both(&gpu, "qp_b0_").unwrap_err();
        assert_eq!(clash.kind(), ErrorKind::Compile, "{profile}");
    }
}
