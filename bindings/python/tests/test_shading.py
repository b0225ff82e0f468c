"""Whole fragment shaders, run as they are."""

import numpy as np
import pytest

import quadpass as qp

SEPIA = """
precision highp float;
varying vec2 uv;
uniform sampler2D photo;
uniform vec3 tint;
void main() {
    vec4 pixel = texture2D(photo, uv);
    gl_FragColor = vec4(tint * dot(pixel.rgb, vec3(0.3, 0.6, 0.1)), pixel.a);
}
"""
SHIFT = """
#version 330 core
in vec2 uv;
out vec4 colour;
uniform sampler2D state;
void main() { colour = texture(state, uv + vec2(BY / float(textureSize(state, 0).x), 0.0)); }
"""
PHOTO = np.random.default_rng(1).integers(0, 256, (5, 7, 3), np.uint8)
TINT = (1.0, 0.8, 0.5)


def sepia(photo):
    colours = (photo @ [0.3, 0.6, 0.1])[..., None] * TINT
    return np.dstack([colours, np.ones(photo.shape[:2])])


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float64])
def test_integers_are_read_as_0_to_1_and_floats_as_they_are(dtype):
    white = 1 if dtype is np.float64 else np.iinfo(dtype).max
    photo = PHOTO.astype(dtype) * (257 if dtype is np.uint16 else 1)
    result = qp.shade(
        SEPIA.replace("uniform s", "uniform highp s"), {"photo": photo}, {"tint": TINT}
    )
    assert result.dtype == np.float32
    np.testing.assert_allclose(result, sepia(photo / white), rtol=1e-5, atol=1e-6)


def test_an_8_bit_target_gives_uint8_and_needs_no_floats():
    weakest = qp.Context("gles2-rgba8")
    photo = PHOTO[::-1, ::2]
    result = qp.shade(SEPIA, {"photo": photo}, {"tint": TINT}, target="rgba8", context=weakest)
    assert result.dtype == np.uint8
    np.testing.assert_allclose(result, 255 * sepia(photo / 255), atol=1)


@pytest.mark.quadpass_profiles("gles2", "gles3")
@pytest.mark.parametrize("channels", [1, 3])
def test_an_8_bit_target_gives_the_same_levels_on_the_gpu(quadpass_context, channels):
    copy = """precision highp float; varying vec2 uv; uniform sampler2D photo;
        void main() { gl_FragColor = texture2D(photo, uv); }"""
    fractions = quadpass_context.asarray(PHOTO / 255)
    result = qp.shade(copy, {"photo": fractions}, channels=channels, target="rgba8")
    assert isinstance(result, qp.Array)
    np.testing.assert_array_equal(result, PHOTO[..., :channels].squeeze())
    with pytest.raises(qp.InvalidArgumentError, match="divide it by 255"):
        qp.shade(copy, {"photo": result})


def test_with_no_input_the_result_is_an_array(quadpass_context):
    source = "void main() { gl_FragColor = vec4(0.0, 0.2, 1.0, 2.0); }"
    result = qp.shade(source, shape=(1, 1), target="rgba8")
    assert isinstance(result, qp.Array)
    assert result.tolist() == [[[0, 51, 255, 255]]]


def test_a_dialect_s_context_is_replaced_once_closed():
    source = "void main() { gl_FragColor = vec4(3.0); }"
    qp.shade(source, shape=(1, 1)).context.close()
    assert qp.shade(source, shape=(1, 1), channels=1).tolist() == [[3]]


def test_steps_filters_and_borders():
    state = np.arange(6.0).reshape(2, 3)
    settings = {"channels": 1, "border": "wrap"}
    rolled = qp.shade(SHIFT, {"state": state}, steps=2, defines={"BY": 1.0}, **settings)
    np.testing.assert_array_equal(rolled, np.roll(state, -2, axis=1))
    between = qp.shade(
        SHIFT, {"state": state}, filter={"state": "linear"}, defines={"BY": 0.5}, **settings
    )
    np.testing.assert_allclose(between, (state + np.roll(state, -1, axis=1)) / 2, atol=0.02)


def test_a_constant_border():
    settings = {"channels": 1, "border": "constant", "border_value": 9}
    shifted = qp.shade(SHIFT, {"state": [[1.0, 2.0]]}, defines={"BY": 1.0}, **settings)
    assert shifted.tolist() == [[2, 9]]


def test_an_array_stays_on_the_gpu(gpu):
    state = gpu.asarray([[1.0, 2.0]])
    result = qp.shade(SHIFT, {"state": state}, defines={"BY": 0.0}, channels=2)
    assert result.context is gpu
    np.testing.assert_array_equal(result, [[[1, 1], [2, 2]]])


def test_a_vertex_shader_and_a_matrix():
    vertex = """attribute vec2 position; uniform mat2 turn; varying vec2 at;
        void main() { at = turn * position; gl_Position = vec4(position, 0.0, 1.0); }"""
    source = '#include "at.glsl"\nvoid main() { gl_FragColor = vec4(at, 0.0, 1.0); }'
    turn = np.array([[1.0, 2.0], [3.0, 4.0]])
    includes = {"at.glsl": "varying vec2 at;"}
    result = qp.shade(source, {}, {"turn": turn}, vertex=vertex, shape=(2, 2), includes=includes)
    np.testing.assert_allclose(result[0, 1, :2], turn @ [0.5, -0.5], atol=1e-6)


def test_a_file_finds_its_includes_and_names_its_mistakes(tmp_path):
    (tmp_path / "colour.glsl").write_text("uniform mat3x2 oblong;")
    path = tmp_path / "s.frag"
    body = "void main() { gl_FragColor = vec4(oblong * vec3(1, 10, 100), 0, 1); }"
    path.write_text(f'#version 120\n#include "colour.glsl"\n{body}')
    result = qp.shade(path, uniforms={"oblong": [[1, 2, 3], [4, 5, 6]]}, shape=(1, 1), channels=2)
    assert result.tolist() == [[[321, 654]]]
    (tmp_path / "colour.glsl").write_text("\nuniform mat3x2 oblong = missing;")
    with pytest.raises(qp.CompileError, match=r"colour\.glsl:2"):
        qp.shade(path, shape=(1, 1))


def test_the_default_context_is_used_where_one_is_chosen():
    with qp.Context("gl33").as_default(), pytest.raises(qp.UnsupportedError, match="gl33 profile"):
        qp.shade("#version 300 es\nvoid main() {}", shape=(1, 1))


@pytest.mark.quadpass_profiles("gl33")
def test_under_the_fixture_another_dialect_points_to_the_marker(quadpass_context):
    with pytest.raises(qp.UnsupportedError, match=r"(?s)gles3.*mark\.quadpass_profiles"):
        qp.shade("#version 300 es\nvoid main() {}", shape=(1, 1))
    # NVIDIA compiles a sound ES shader as a desktop one too, so this one has a mistake.
    broken = SEPIA.replace("pixel.a", "missing")
    with pytest.raises(qp.CompileError, match=r"is in GLSL ES.*mark\.quadpass_profiles"):
        qp.shade(broken, {"photo": PHOTO}, {"tint": TINT})
    with pytest.raises(qp.CompileError) as caught:
        qp.shade("#version 330\nvoid main() { missing; }", shape=(1, 1))
    assert "quadpass_profiles" not in str(caught.value)


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"uniforms": {}}, qp.InvalidArgumentError, "not been set: vec3 tint"),
        ({"uniforms": {"tnit": TINT}}, qp.InvalidArgumentError, 'no uniform called "tnit"'),
        ({"inputs": {"photo": PHOTO[:0]}}, qp.InvalidArgumentError, "0x7"),
        ({"inputs": {"photo": PHOTO[0] * 1j}}, qp.ArgumentTypeError, "complex"),
        ({"filter": {"foto": "linear"}}, qp.InvalidArgumentError, 'no sampler called "foto"'),
        ({"filter": None}, qp.ArgumentTypeError, "filter must be a name"),
        ({"border_value": 1}, qp.InvalidArgumentError, "needs border='constant'"),
        ({"inputs": PHOTO}, qp.ArgumentTypeError, "inputs must be a dict"),
        ({"context": "gles2"}, qp.ArgumentTypeError, "quadpass.Context"),
        ({"target": "half"}, qp.InvalidArgumentError, "float32, rgba8"),
        ({"shape": (2, 2, 4)}, qp.InvalidArgumentError, "rows, columns"),
        ({"steps": -1}, qp.InvalidArgumentError, "at least 1"),
        ({"source": SEPIA.replace("pixel.a", "alpha")}, qp.CompileError, "shader:8: error"),
    ],
)
def test_a_mistake_is_named(changes, error, words):
    arguments = {"source": SEPIA, "inputs": {"photo": PHOTO}, "uniforms": {"tint": TINT}}
    with pytest.raises(error, match=words):
        qp.shade(**(arguments | changes))
