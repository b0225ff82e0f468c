"""Kernels that declare their own inputs and uniforms, include files, and take macros."""

import pickle
import shutil

import numpy as np
import pytest
from support import assert_same, noise

import quadpass as qp

SCALE = """
#include "lib/offset.glsl"
#pragma quadpass input float u point
uniform float gain = 2.0;
#pragma quadpass uniform gain range(0, 4)
float kernel(ivec2 p) { return gain * u(0, 0) + OFFSET; }"""


def test_a_text_needs_no_declarations_beside_it(gpu):
    scale, u = gpu.kernel(SCALE, includes={"lib/offset.glsl": "#define OFFSET 1.0"}), noise(3, 4)
    assert_same(scale(u), 2 * u + 1)
    assert_same(scale(u=gpu.asarray(u), gain=3), 3 * u + 1)
    assert_same(qp.Chain().then(scale, "u").then(scale, "u").build("u")(u), 4 * u + 3)
    with pytest.raises(ValueError, match="outside its range of 0 to 4"):
        scale(u, gain=5)
    with pytest.raises(TypeError, match=r"was not given u$"):
        scale(gain=1)
    with pytest.raises(TypeError, match="no input or uniform called 'gian'"):
        scale(u, gian=1)


def test_a_file_brings_its_includes_and_pickles_without_them(gpu, tmp_path):
    folder = tmp_path / "fx"
    (folder / "lib").mkdir(parents=True)
    (folder / "scale.glsl").write_text(SCALE, encoding="utf-8-sig", newline="\r\n")
    (folder / "lib/offset.glsl").write_text('#include "../more.glsl"', encoding="utf-16")
    with pytest.raises(qp.CompileError, match=r"offset\.glsl:1: error: cannot include"):
        gpu.kernel(folder / "scale.glsl")

    (folder / "more.glsl").write_text("#define OFFSET MORE")
    assert all(qp.check(folder / "scale.glsl", defines={"MORE": 0.5}).values())
    pickled = pickle.dumps(gpu.kernel(folder / "scale.glsl", defines={"MORE": 0.5}))
    shutil.rmtree(folder)
    assert_same(pickle.loads(pickled)(noise(5)), 2 * noise(5) + 0.5)


def test_a_fallback_may_be_a_file(tmp_path):
    (tmp_path / "value.glsl").write_text("#define VALUE 7.0")
    fallback = tmp_path / "plain.glsl"
    fallback.write_text('#include "value.glsl"\nfloat kernel(ivec2 p) { return VALUE; }')
    source = "void main() { store(ivec2(gl_GlobalInvocationID.xy), 1.0); }"
    kernel = qp.Context("gl33").kernel(source, raw=qp.RawCompute((1, 1, 1), fallback=fallback))
    assert_same(kernel.over(2)(), [7.0, 7.0])


def test_a_file_s_name_is_no_source(gpu):
    for make in (gpu.kernel, qp.check, qp.shade):
        with pytest.raises(qp.InvalidArgumentError, match=r"pathlib.Path\('fx/glow.glsl'\)"):
            make("fx/glow.glsl")
        with pytest.raises(qp.ArgumentTypeError, match="not bytes"):
            make(b"void main() {}")


def test_only_what_includes_gives_is_read(gpu, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/offset.glsl").write_text("#define OFFSET 1.0")
    with pytest.raises(qp.CompileError, match="kernel:2: error: cannot include"):
        gpu.kernel(SCALE)

    scale = gpu.kernel(SCALE, includes=lambda path: f"#define OFFSET {len(path)}.0")
    assert_same(pickle.loads(pickle.dumps(scale))(noise(5)), 2 * noise(5) + 15)
    with pytest.raises(ZeroDivisionError):
        gpu.kernel(SCALE, includes=lambda path: 1 / 0)
    with pytest.raises(TypeError, match="must be a str"):
        gpu.kernel(SCALE, includes=lambda path: b"")
    with pytest.raises(TypeError, match="a dict of texts"):
        gpu.kernel(SCALE, includes="lib")


@pytest.mark.parametrize(
    ("value", "wanted"), [(3, 1), (3.0, 1.5), (np.float32(3), 1.5), (True, 0), ("1.0 + 4.0", 3)]
)
def test_a_macro_has_the_type_of_its_value(gpu, value, wanted):
    half = gpu.kernel("float kernel(ivec2 p) { return float(N / 2); }", defines={"N": value})
    assert np.asarray(half.over((1,))()).tolist() == [wanted]


def test_a_matrix_means_what_it_does_to_numpy(quadpass_context):
    source = """
        #pragma quadpass input vec3 v point
        uniform mat3 pair[2];
        vec3 kernel(ivec2 p) { return pair[1] * (m * v(0, 0)); }"""
    turn = quadpass_context.kernel(source, uniforms={"m": "mat3"})
    v, m, pair = noise(2, 4, 3), noise(3, 3), noise(2, 3, 3)
    wanted = v @ (pair[1] @ m).T
    assert_same(turn(v, m=m, pair=pair), wanted)
    assert_same(turn(v, m=m.ravel(order="F"), pair=pair), wanted)
