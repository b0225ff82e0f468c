"""NumPy's own functions, given an `Array`."""

import collections

import numpy as np
import pytest
from support import assert_same, noise

import quadpass as qp

ON_THE_GPU = {
    "abs": np.abs,
    "exp": np.exp,
    "sum": lambda x: np.sum(x, axis=0, keepdims=True),
    "mean": np.mean,
    "amax": np.amax,
    "argmin": np.argmin,
    "cumsum": np.cumsum,
    "sort": np.sort,
    "where": lambda x: np.where(x > 0, x, 0.0),
    "take": lambda x: np.take(x, [2, 0], axis=1),
    "reshape": lambda x: np.reshape(x, (2, 6)),
    "ravel": np.ravel,
    "dot": lambda x: np.dot(x, np.transpose(x)),
    "fft": lambda x: np.real(np.fft.fft2(x)),
}

READ_BACK = {
    "sin": np.sin,
    "flip": np.flip,
    "median": lambda x: np.median(x, axis=0),
    "an argument that quadpass refuses": lambda x: np.sum(x, 0, dtype=np.float64),
    "an argument that quadpass lacks": lambda x: np.max(x, 0, initial=0.5),
    "a shape that quadpass lacks": lambda x: np.reshape(x, (1, 2, 2, 3)),
    "a dtype that quadpass lacks": lambda x: np.sqrt(x.astype(np.complex64)),
    "a broadcast that quadpass lacks": lambda x: np.take_along_axis(x, np.array([[1]]), 1),
    "a list": lambda x: np.block([[x, np.ones((3, 1))], [x, x[:, :1]]]),
    "a deque": lambda x: np.stack(collections.deque([x, x])),
    "a keyword": lambda x: np.average(np.ones((3, 4)), axis=0, weights=x),
    "a ufunc's method": np.add.accumulate,
}


@pytest.mark.parametrize("name", ON_THE_GPU)
def test_what_quadpass_has_stays_on_the_gpu(gpu, name):
    result = ON_THE_GPU[name](gpu.asarray(noise(3, 4)))
    assert isinstance(result, qp.Array)
    assert_same(result, ON_THE_GPU[name](noise(3, 4)))


@pytest.mark.parametrize("name", READ_BACK)
def test_numpy_does_the_rest(gpu, name):
    result = READ_BACK[name](gpu.asarray(noise(3, 4)))
    assert isinstance(result, np.ndarray)
    np.testing.assert_array_equal(result, READ_BACK[name](noise(3, 4)), strict=True)


def test_a_shape_needs_no_readback():
    with qp.Context() as gpu:
        x = gpu.zeros((3, 4))
    assert (np.shape(x), np.ndim(x), np.size(x)) == ((3, 4), 2, 12)


def test_an_ndarray_may_be_an_output(gpu):
    total = alias = np.ones(3, np.float32)
    total += gpu.asarray([1, 2, 3])
    assert total is alias
    assert_same(total, [2.0, 3.0, 4.0])
    assert np.cumsum(gpu.asarray([1, 2, 3]), out=total) is total
    assert_same(total, [1.0, 3.0, 6.0])


def test_an_array_may_not(gpu):
    x = gpu.zeros(3)
    for write in (lambda: np.copyto(x, 1), lambda: np.cumsum(np.ones(3), 0, None, x)):
        with pytest.raises(ValueError, match="read-only"):
            write()
    with pytest.raises(qp.ArgumentTypeError, match="never changes"):
        np.add(x, 1, out=x)


def test_a_mistake_is_not_hidden(gpu):
    with pytest.raises(qp.BoundsError):
        np.sum(gpu.zeros(3), axis=1)
