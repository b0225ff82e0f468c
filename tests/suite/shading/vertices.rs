//! Vertex shaders of the user's own.

use quadpass::{Profile, ShaderTarget};

use super::*;
use crate::machine;

fn with_vertex(vertex: &str, fragment: &str) -> ShaderBuilder {
    Shader::builder("s.frag", fragment).vertex("s.vert", vertex)
}

fn mirrored(x: usize, y: usize, channel: usize) -> f64 {
    value(COLS - 1 - x, y, channel)
}

const MIRROR_VERT: &str = "
    attribute vec4 position;
    attribute vec2 inputTextureCoordinate;
    attribute vec4 a_color;
    attribute vec3 aNormal;
    uniform mat2 turn;
    varying vec2 uv;
    varying vec4 tint;
    void main() {
        gl_Position = vec4(turn * position.xy, position.zw);
        uv = inputTextureCoordinate;
        tint = a_color * aNormal.z;
    }";

const TINT_FRAG: &str = "
    #ifdef GL_ES
    precision highp float;
    #endif
    varying vec2 uv;
    varying vec4 tint;
    uniform sampler2D src;
    void main() { gl_FragColor = tint * texture2D(src, uv); }";

#[test]
fn a_uniform_that_is_not_set_may_be_the_vertex_shader_s() {
    let (gpu, shader) = open(with_vertex(MIRROR_VERT, TINT_FRAG));
    let fault = shader.bind("src", &photo(&gpu, 4)).run().unwrap_err();
    let cause = "s.frag or s.vert reads uniforms that have not been set: mat2 turn";
    assert_eq!(fault.to_string(), cause);
}

/// Runs a vertex shader of four attributes, and checks its result after one of the engine's own passes.
pub fn mirror(gpu: &Context) -> quadpass::Result<Vec<f32>> {
    let shader = with_vertex(MIRROR_VERT, TINT_FRAG).build(gpu)?;
    let levels = samples(4, level);
    let src = gpu.upload::<[u8; 4]>((ROWS, COLS), bytemuck::cast_slice(&levels))?;
    let call = shader
        .bind("src", &src)
        .set("turn", [[-1.0, 0.0], [0.0, 1.0]]);
    // An odd number of steps leaves it mirrored.
    let result = call.target(ShaderTarget::Rgba8).steps(3).run()?;
    drop(shader);
    let values = result.try_clone()?.to_vec()?;
    assert_values(&values, ROUNDING, mirrored);
    Ok(values)
}

#[test]
fn attributes_are_known_by_their_names_on_every_profile() {
    for profile in machine::profiles() {
        mirror(&Context::builder().profile(profile).build().unwrap()).unwrap();
    }
}

#[test]
fn the_fixed_function_inputs_are_supplied() {
    needs!(Gl21);
    let fragment = "uniform sampler2DRect src;
        void main() { gl_FragColor = gl_Color * texture2DRect(src, gl_TexCoord[0].st); }";
    for position in ["ftransform()", "gl_ModelViewProjectionMatrix * gl_Vertex"] {
        let (gpu, shader) = open(with_vertex(
            &format!(
                "void main() {{
                    gl_Position = vec4(-1.0, 1.0, 1.0, 1.0) * ({position});
                    gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
                    gl_FrontColor = gl_Color;
                }}"
            ),
            fragment,
        ));
        let result = shader.bind("src", &photo(&gpu, 4)).run().unwrap();
        assert_picture(&result, ROUNDING, mirrored);
    }
}

#[test]
fn a_triangle_may_come_from_the_vertices_numbers() {
    needs!(Gles3);
    let vertex = "#version 300 es
        out vec2 uv;
        void main() {
            uv = vec2((gl_VertexID << 1) & 2, gl_VertexID & 2);
            gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
        }";
    let fragment = "#version 300 es
        in highp vec2 uv; out highp vec4 colour; void main() { colour = uv.xyxy; }";
    let (_, shader) = open(with_vertex(vertex, fragment));
    let result = shader.call().shape((ROWS, COLS)).run().unwrap();
    assert_picture(&result, ROUNDING, |x, y, channel| centre(x, y)[channel % 2]);
}

#[test]
fn a_vertex_shaders_mistakes_name_it() {
    needs!(Gles2);
    let gpu = Context::builder().profile(Profile::Gles2).build().unwrap();
    for (from, to, kind, words) in [
        (
            "= a_color",
            "= color",
            ErrorKind::Compile,
            "s.vert:12: error",
        ),
        (
            "tint",
            "shade",
            ErrorKind::Compile,
            "the_vertex_shader_does_not_write_tint",
        ),
        (
            "aNormal",
            "up",
            ErrorKind::Unsupported,
            "s.vert: there is no telling what the attribute up",
        ),
    ] {
        let builder = with_vertex(&MIRROR_VERT.replace(from, to), TINT_FRAG);
        assert_refused(builder.build(&gpu), kind, words);
    }
    let renamed =
        with_vertex(&MIRROR_VERT.replace("aNormal", "up"), TINT_FRAG).define("up", "normal");
    renamed.build(&gpu).unwrap();

    let wider = TINT_FRAG
        .replace("vec2 uv", "vec3 uv")
        .replace("uv)", "uv.xy)");
    let mismatched = with_vertex(MIRROR_VERT, &wider).build(&gpu);
    assert_refused(
        mismatched,
        ErrorKind::Compile,
        "s.frag does not link with s.vert",
    );
}

#[test]
fn a_varying_that_is_not_written_may_be_declared_if_it_is_not_read() {
    needs!(Gl21);
    let fragment = "
        varying vec4 fog;
        float halve(float fog) { return fog / 2.0; }
        void main() {
            gl_FragColor = vec4(halve(1.0));
            #ifdef FOGGY
            gl_FragColor += fog;
            #endif
        }";
    let builder = with_vertex("void main() { gl_Position = gl_Vertex; }", fragment);
    let (gpu, shader) = open(builder.clone());
    let result = shader.call().shape((ROWS, COLS)).run().unwrap();
    assert_picture(&result, 0.0, |_, _, _| 0.5);

    let foggy = builder.define("FOGGY", "1").build(&gpu);
    assert_refused(foggy, ErrorKind::Compile, "s.frag:7: error");
}
