//! Uniforms, whose names and types come from the program.

use quadpass::Profile;

use super::*;

/// The one element that a call draws.
fn drawn(call: quadpass::ShaderCall<'_>) -> Vec<f32> {
    call.shape((1, 1)).run().unwrap().to_vec().unwrap()
}

#[test]
fn every_type_is_set_from_its_numbers() {
    needs!(Gl33);
    let mut types = Vec::new();
    for (prefix, scalar) in [("", "float"), ("i", "int"), ("u", "uint")] {
        types.push((scalar.to_owned(), 1, "u".to_owned()));
        types.extend((2..=4).map(|n| (format!("{prefix}vec{n}"), n, format!("u[{}]", n - 1))));
    }
    for (columns, rows) in (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows))) {
        // The last number of the first column tells columns from rows.
        let read = format!("u[0][{}] * {columns}.0", rows - 1);
        types.push((format!("mat{columns}x{rows}"), columns * rows, read));
    }
    let gpu = Context::new().unwrap();
    for (of, count, read) in types {
        let text = format!(
            "#version 330\nuniform {of} u; out vec4 c; void main() {{ c = vec4({read}); }}"
        );
        let shader = Shader::builder("s.frag", text).build(&gpu).unwrap();
        let numbers: Vec<_> = (1..=count).map(f64::from).collect();
        assert_eq!(
            drawn(shader.call().set_numbers("u", &numbers))[0],
            count as f32,
            "{of}"
        );
    }
}

const MANY: &str = "#version 120
    #define TAPS 3
    struct Light { vec2 at; bool on; };
    uniform Light lights[2];
    uniform float weights[TAPS], unused;
    uniform vec2 gain = vec2(2.0, 3.0);
    uniform sampler2D spare;
    void main() {
        gl_FragColor = vec4(gain, weights[1], lights[1].on ? lights[1].at.y : 0.0);
    }";

fn all_set(shader: &Shader) -> quadpass::ShaderCall<'_> {
    let mut call = shader.call().set_numbers("weights", &[4.0, 5.0, 6.0]);
    // Drivers differ in whether they notice that the first light is not read.
    for light in ["lights[0]", "lights[1]"] {
        call = call.set(&format!("{light}.at"), [7.0, 8.0]);
        call = call.set(&format!("{light}.on"), true);
    }
    call.shape((1, 1))
}

#[test]
fn a_default_comes_back_and_an_unused_name_is_accepted() {
    needs!(Gl21);
    let (gpu, shader) = shader(MANY);
    let spare = photo(&gpu, 1);
    let changed = all_set(&shader).set("gain", [0.0, 1.0]).set("unused", 1.0);
    assert_eq!(drawn(changed.bind("spare", &spare)), [0.0, 1.0, 5.0, 8.0]);
    assert_eq!(drawn(all_set(&shader)), [2.0, 3.0, 5.0, 8.0]);

    let gain = shader.uniforms().last().unwrap();
    let described = (
        gain.name(),
        gain.type_name(),
        gain.array_len(),
        gain.default_numbers(),
    );
    assert_eq!(described, ("gain", "vec2", None, Some(&[2.0, 3.0][..])));
    assert_eq!(shader.inputs().len(), 0);
}

#[test]
fn a_misspelt_unset_or_misfit_uniform_is_an_error() {
    needs!(Gl21);
    let (gpu, shader) = shader(MANY);
    let (good, array) = (all_set(&shader), photo(&gpu, 1));
    for (call, words) in [
        (
            shader.call().shape((1, 1)),
            "lights[1].on, float weights[3]",
        ),
        (
            good.clone().set("gian", 1.0),
            "no uniform called \"gian\"; it reads",
        ),
        (
            good.clone().set("gain", 1.0),
            "vec2 gain takes 2 numbers, but was given 1",
        ),
        (
            good.clone().set("weights", [1.0; 4]),
            "float weights[3] takes 3 numbers",
        ),
        (
            good.clone().set("weights[1]", 1.0),
            "no uniform called \"weights[1]\"",
        ),
        (
            good.clone().set("lights[1].on", 2),
            "neither 0 for false nor 1",
        ),
        (good.clone().set_numbers("gain", &[1e40, 0.0]), "too large"),
        (good.clone().set("spare", 1), "no uniform called \"spare\""),
        (
            good.clone().bind("gain", &array),
            "no sampler called \"gain\"",
        ),
    ] {
        assert_refused(call.run(), ErrorKind::InvalidArgument, words);
    }
}

#[test]
fn an_array_of_samplers_is_bound_element_by_element() {
    needs!(Gl21);
    let (gpu, shader) = shader(
        "uniform sampler2D pair[2]; varying vec2 uv;
        void main() { gl_FragColor = texture2D(pair[0], uv) - 2.0 * texture2D(pair[1], uv); }",
    );
    let (first, second) = (floats(&gpu, |_, _, _| 5.0), photo(&gpu, 4));
    let result = shader
        .bind("pair[1]", &second)
        .bind("pair[0]", &first)
        .run();
    assert_picture(&result.unwrap(), ROUNDING, |x, y, c| {
        5.0 - 2.0 * value(x, y, c)
    });
}

/// Sets and reads two uniform blocks, in the dialect of this `#version` line.
pub fn check_blocks(gpu: &Context, version: &str) {
    let text = format!(
        "{version}
        precision highp float;
        layout(std140) uniform Plain {{ bool on; float weights[3]; vec3 padding; mat2x3 by_columns; }};
        layout(row_major) uniform Named {{ int count; mat2x3 by_rows[2]; }} instance;
        out vec4 c;
        void main() {{
            c = vec4(on ? weights[2] : 0.0, by_columns[1][0], instance.count, instance.by_rows[1][0][2]);
        }}"
    );
    let shader = Shader::builder("s.frag", text).build(gpu).unwrap();
    let counting: Vec<_> = (1..=12).map(f64::from).collect();
    let call = shader.call().set("on", true).set("Named.count", -5);
    let call = call.set_numbers("weights", &counting[..3]);
    let call = call.set_numbers("by_columns", &counting[..6]);
    let unset = call.clone().shape((1, 1)).run();
    assert_refused(
        unset,
        ErrorKind::InvalidArgument,
        "set: mat2x3 Named.by_rows[2]",
    );

    let call = call.set_numbers("Named.by_rows", &counting);
    assert_eq!(drawn(call.clone()), [3.0, 4.0, -5.0, 9.0]);
    assert_eq!(drawn(call.set("padding", [1.0; 3])), [3.0, 4.0, -5.0, 9.0]);
}

#[test]
fn the_members_of_blocks_are_set_as_other_uniforms() {
    needs!(Gl33, Gles3);
    for (profile, version) in [
        (Profile::Gl33, "#version 150"),
        (Profile::Gles3, "#version 300 es"),
    ] {
        check_blocks(
            &Context::builder().profile(profile).build().unwrap(),
            version,
        );
    }
}
