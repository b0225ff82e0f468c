"""Integers are refused where values from 0 to 1 are needed, on the GPU as on the host."""

import pickle

import numpy as np
import pytest
from support import assert_same

import quadpass as qp

GREYS = np.uint8([[0, 51], [204, 255]])
SAMPLE = "float kernel(ivec2 p) { return src_sample(vec2(p) + 0.5); }"
PRAGMA = "#pragma quadpass input float src sampler(linear, srgb)\n"
COPY = """varying vec2 uv; uniform sampler2D src;
void main() { gl_FragColor = texture2D(src, uv); }"""


def srgb_kernel(gpu):
    return gpu.kernel(SAMPLE, {"src": qp.Sampler(srgb=True)})


DECODERS = {
    "blur": lambda gpu, x: qp.blur(x, 1, linear_light=True),
    "sampler": lambda gpu, x: srgb_kernel(gpu)(x),
    "pragma": lambda gpu, x: gpu.kernel(PRAGMA + SAMPLE)(x),
    "chain": lambda gpu, x: qp.Chain().then(srgb_kernel(gpu), "a").build("a")(x),
    "sampled mipmaps": lambda gpu, x: srgb_kernel(gpu)(qp.Mipmaps(x)),
    "srgb mipmaps": lambda gpu, x: srgb_kernel(gpu)(qp.Mipmaps(x, srgb=True)),
}

MOVES = {
    "slice": lambda x: x[1:],
    "mask": lambda x: x[x > 0],
    "reshape": lambda x: x.reshape(1, 4),
    "transpose": lambda x: x.T,
    "paste": lambda x: qp.paste(x, GREYS[:1], (1, 0)),
    "sort": qp.sort,
    "take": lambda x: qp.take(x, [1, 0], 1),
    "take_along_axis": lambda x: qp.take_along_axis(x, [[1], [0]], 1),
    "compress": lambda x: qp.compress([True, False, True, True], x),
    "pickle": lambda x: pickle.loads(pickle.dumps(x)),
    "another context": lambda x: qp.Context().asarray(x),
}


@pytest.mark.parametrize("name", DECODERS)
def test_srgb_is_not_decoded_from_levels(gpu, name):
    decode = DECODERS[name]
    resident = gpu.asarray(GREYS)
    for given in (GREYS, resident):
        with pytest.raises(qp.InvalidArgumentError, match="uint8; divide it by 255"):
            decode(gpu, given)
    with pytest.raises(qp.InvalidArgumentError, match="int64"):
        decode(gpu, gpu.asarray(GREYS, np.int64))
    assert_same(decode(gpu, resident / 255), decode(gpu, GREYS / 255))


@pytest.mark.parametrize(("dtype", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_a_shader_refuses_an_array_of_levels(gpu, dtype, white):
    levels = GREYS.astype(dtype)
    with pytest.raises(qp.InvalidArgumentError, match=f"divide it by {white},"):
        qp.shade(COPY, {"src": gpu.asarray(levels)})
    divided = qp.shade(COPY, {"src": gpu.asarray(levels) / white})
    assert_same(divided, qp.shade(COPY, {"src": levels}))


@pytest.mark.parametrize("name", MOVES)
def test_levels_that_are_moved_are_still_levels(gpu, name):
    moved = MOVES[name](gpu.asarray(GREYS))
    with pytest.raises(qp.InvalidArgumentError, match="uint8"):
        qp.blur(moved, 1, linear_light=True)


def test_a_fraction_among_levels_survives_a_pickle(gpu):
    mixed = qp.paste(gpu.asarray(GREYS), [[0.5]], (0, 0))
    assert pickle.loads(pickle.dumps(mixed)).tolist() == [[0.5, 51], [204, 255]]


def test_astype_keeps_the_values_and_forgets_the_integers(gpu):
    levels = gpu.asarray(GREYS)
    for floats in (levels.astype(np.float32), gpu.asarray(GREYS, np.float32)):
        assert_same(qp.shade(COPY, {"src": floats}, channels=1), GREYS.astype(float))
    with pytest.raises(qp.InvalidArgumentError, match="uint8"):
        qp.shade(COPY, {"src": levels})
