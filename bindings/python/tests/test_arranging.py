"""Slices, reshapes, transposes and pastes."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_same, complex_noise, noise

import quadpass as qp

KEYS = np.s_[2, -1, 1:4, -3:, :99, 4:2, None, ..., np.int64(1), ::1]
KEYS_OF_TWO = [np.s_[2:5, 1:], np.s_[:, 3], np.s_[1, 2], np.s_[:, None, 1], np.s_[..., :2]]
KEYS_OF_THREE = [np.s_[1:, :, 1:], np.s_[:, :, 0], np.s_[1, 2, -1], np.s_[2, :, 1:2]]


@pytest.mark.parametrize("shape", [(6,), (6, 4), (6, 5, 4)])
def test_slices(gpu, shape):
    keys = [*KEYS, *KEYS_OF_TWO * (len(shape) > 1), *KEYS_OF_THREE * (len(shape) > 2)]
    array = noise(*shape)
    x = gpu.asarray(array)
    for key in keys:
        if array[key].ndim < 4:
            assert_same(x[key], array[key], 0)
            # The result may be kept in another grid than its natural one.
            assert_same(x[key] * 1, array[key], 0)


def test_slices_of_other_dtypes(gpu):
    def each(xp, z):
        return z[1:, 2], (z.real > 0)[1:3], xp.argsort(z.real)[1:, :2].T

    assert_like_numpy(gpu, each, complex_noise(4, 5))


def test_masks_and_indices_as_keys(gpu):
    def each(_, x):
        return x[x > 0], x[x[..., 0] > 0], x[x[:, 0, 0] > 0], x[[3, 0]], x[x > 99]

    assert_like_numpy(gpu, each, noise(4, 5, 3), tolerance=0)


@pytest.mark.parametrize(
    ("key", "kind"),
    [
        (np.s_[::2], ValueError),
        (np.s_[::-1], ValueError),
        (3, IndexError),
        ((0, -5), IndexError),
        ((0, 0, 0), IndexError),
        (np.s_[..., ...], IndexError),
        (1.5, TypeError),
        (True, ValueError),
        (([0, 1], [0, 1]), ValueError),
        (np.ones(4, bool), IndexError),
    ],
)
def test_keys_that_are_refused(gpu, key, kind):
    with pytest.raises(qp.Error) as caught:
        gpu.zeros((3, 4))[key]
    assert isinstance(caught.value, kind)


def test_floats_are_no_key(gpu):
    x = gpu.asarray([5, 6, 7])
    zeros_and_ones = qp.evaluate("x > 5", x=x)
    for key in (zeros_and_ones, zeros_and_ones[0], [0.0, 1.0], np.ones(3), 1.0, np.s_[1.0:]):
        with pytest.raises(qp.ArgumentTypeError):
            x[key]
    assert_same(x[zeros_and_ones != 0], [6.0, 7.0])
    assert_same(x[gpu.asarray([2, 0], np.int64)], [7.0, 5.0])


SHAPES = [(24,), (4, 6), (24, 1), (2, 3, 4), (4, 2, 3), (3, 4, 2), (6, 4, 1)]


@pytest.mark.parametrize("before", SHAPES)
def test_reshape(gpu, before):
    array = noise(*before)
    x = gpu.asarray(array)
    for after in [*SHAPES, -1, (-1, 2, 3)]:
        assert_same(qp.reshape(x, after) * 1, array.reshape(after), 0)
    assert_same(x.reshape(2, -1), array.reshape(2, -1), 0)
    assert_same(qp.reshape(array, (2, 12)), array.reshape(2, 12), 0)


def test_reshapes_that_are_refused(gpu):
    x = gpu.zeros(24)
    for shape in [(5, 5), (-1, -1), (2, 2, 6), (2, 2, 2, 3)]:
        with pytest.raises(qp.Error):
            x.reshape(shape)
    with pytest.raises(qp.UnsupportedError):
        x.reshape(4, 6, order="F")


def test_reshapes_across_tiles():
    gpu = qp.Context(max_texture_size=64)
    array = noise(70, 90, 3)
    assert_like_numpy(gpu, lambda _, x: x.reshape(105, 90, 2) * 1, array, tolerance=0)


def test_transpose(gpu):
    for shape in [(), (3,), (3, 5)]:
        assert_like_numpy(gpu, lambda _, x: x.T, noise(*shape), tolerance=0)
    assert_same(qp.transpose(noise(3, 5)), noise(3, 5).T, 0)
    with pytest.raises(qp.UnsupportedError, match="channels"):
        _ = gpu.zeros((2, 2, 2)).T


def test_paste(gpu):
    target = gpu.zeros((3, 4))
    expected = np.zeros((3, 4))
    expected[1:, 1:3] = noise(2, 2)
    assert_same(qp.paste(target, noise(2, 2), (1, 1)), expected, 0)
    assert_same(target, np.zeros((3, 4)))
    assert_same(qp.paste(dst=[0, 0, 0], src=[7], corner=2), [0.0, 0.0, 7.0])
    for corner in [(2, 0), (-1, 0), (0,)]:
        with pytest.raises(qp.InvalidArgumentError):
            qp.paste(target, noise(2, 2), corner)
