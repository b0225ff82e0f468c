"""Every function that has an axis, along every axis of every kind of shape."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_same, complex_noise, noise

import quadpass as qp

SHAPES = [(7,), (4, 6), (4, 5, 3)]
AXES = [(shape, axis) for shape in SHAPES for axis in (None, -1, *range(len(shape) - 1))]
REDUCTIONS = ["sum", "mean", "min", "max", "argmin", "argmax"]


@pytest.mark.parametrize(("shape", "axis"), AXES)
@pytest.mark.parametrize("name", [*REDUCTIONS, "cumsum", "sort"])
def test_along_an_axis(gpu, name, shape, axis):
    # Rounding makes ties.
    array = noise(*shape).round(1)
    assert_like_numpy(gpu, lambda xp, x: getattr(xp, name)(x, axis=axis), array)
    on_host = getattr(qp, name)(array, axis)
    assert isinstance(on_host, (np.ndarray, np.generic))
    assert_same(on_host, getattr(np, name)(array, axis))


@pytest.mark.parametrize(("shape", "axis"), AXES)
def test_argsort_and_what_takes_its_indices(gpu, shape, axis):
    def each(xp, x):
        order = xp.argsort(x, axis, kind="stable")
        return order, xp.take_along_axis(x, order, axis)

    array = noise(*shape).round(1)
    assert_like_numpy(gpu, each, array, tolerance=0)
    assert_same(each(qp, array), each(np, array), 0)


@pytest.mark.parametrize(("shape", "axis"), AXES)
def test_take_and_compress(gpu, shape, axis):
    array = noise(*shape)
    x = gpu.asarray(array)
    for indices in (np.array([2, -1, 0, 2]), np.array(1), np.array([], int)):
        expected = np.take(array, indices, axis)
        for given in (indices, indices.tolist(), gpu.asarray(indices), gpu.asarray(indices, int)):
            assert_same(qp.take(x, given, axis), expected, 0)
    length = array.size if axis is None else shape[axis]
    for mask in (noise(length) > 0, np.zeros(length, bool), np.array([False, True])):
        assert_like_numpy(gpu, lambda xp, m, x: xp.compress(m, x, axis), mask, array, tolerance=0)


@pytest.mark.parametrize("name", REDUCTIONS)
def test_keepdims_and_nan(gpu, name):
    array = noise(4, 5, 3)
    array[2, 1, 1] = np.nan
    for axis in (None, 1, 2):
        assert_like_numpy(gpu, lambda xp, x: getattr(xp, name)(x, axis, keepdims=True), array)  # noqa: B023


@pytest.mark.parametrize("axes", [(), (0, 1), (2, 0), (1, -1), (0, 1, 2)])
def test_several_axes(gpu, axes):
    assert_like_numpy(gpu, lambda xp, x: (xp.mean(x, axes), x.max(axes)), noise(4, 5, 3))


@pytest.mark.parametrize("name", [*REDUCTIONS, "cumsum"])
def test_an_array_with_no_axes(gpu, name):
    assert_like_numpy(gpu, lambda xp, x: getattr(xp, name)(x), noise())


@pytest.mark.parametrize("name", [*REDUCTIONS, "cumsum", "sort"])
@pytest.mark.parametrize("axis", [None, 0])
def test_bools(gpu, name, axis):
    assert_like_numpy(gpu, lambda xp, x: getattr(xp, name)(x, axis), noise(4, 6) > 0)


def test_complex_numbers(gpu):
    def each(xp, z):
        return xp.sum(z), xp.mean(z, 0), xp.cumsum(z, 1), xp.take(z, [1, 0], 1), z[z.real > 0], z.T

    assert_like_numpy(gpu, each, complex_noise(4, 6))


def test_empty_arrays(gpu):
    def each(xp, x):
        return xp.sum(x), xp.sum(x, 0), xp.max(x, 1), xp.cumsum(x), xp.argsort(x), x.T, x.T @ x

    assert_like_numpy(gpu, each, noise(0, 3))
    with pytest.raises(qp.InvalidArgumentError, match="zero-size"):
        qp.min(gpu.zeros(0))


@pytest.mark.parametrize("shape", SHAPES)
def test_nonzero(gpu, shape):
    assert_like_numpy(gpu, lambda xp, x: xp.nonzero(x), noise(*shape).round())
    assert_like_numpy(gpu, lambda xp, x: xp.nonzero(x), np.zeros(shape))


def test_an_exclusive_scan(gpu):
    assert_same(qp.scan(gpu.asarray([1, 2, 3]), exclusive=True), [0.0, 1.0, 3.0])
    assert_same(qp.scan(np.array([[True, False, True]]), 1, exclusive=True), [[0, 1, 1]])
    assert_same(qp.scan(gpu.asarray([1, 2, 3], np.int64), exclusive=True), [0, 1, 3])


@pytest.mark.parametrize(
    ("wrong", "kind"),
    [
        (lambda x: qp.sum(x, 2), qp.BoundsError),
        (lambda x: qp.sum(x, (0, 0)), qp.InvalidArgumentError),
        (lambda x: qp.sum(x, 0.5), qp.ArgumentTypeError),
        (lambda x: qp.sum(x, 0, np.float64), qp.UnsupportedError),
        (lambda x: qp.sum(x, where=True), qp.ArgumentTypeError),
        (lambda x: qp.argmax(x, (0, 1)), qp.ArgumentTypeError),
        (lambda x: qp.sort(x, kind="best"), qp.InvalidArgumentError),
        (lambda x: qp.take(x, [6]), qp.BoundsError),
        (lambda x: qp.take(x, [-3], 0), qp.BoundsError),
        (lambda x: qp.take(x, [2**40]), qp.BoundsError),
        (lambda x: qp.take(x, x[0] + 6), qp.BoundsError),
        (lambda x: qp.take(x, x[0] - 7), qp.BoundsError),
        (lambda x: qp.take(x, qp.argsort(x, None), 0), qp.BoundsError),
        (lambda x: qp.take(x, x[0] + 0.5), qp.InvalidArgumentError),
        (lambda x: qp.take(x, [1.0]), qp.ArgumentTypeError),
        (lambda x: qp.take(x, [1], mode="wrap"), qp.UnsupportedError),
        (lambda x: qp.take_along_axis(x, [0], 1), qp.InvalidArgumentError),
        (lambda x: qp.take_along_axis(x, [[0]], 1), qp.UnsupportedError),
        (lambda x: qp.compress(x > 0, x), qp.InvalidArgumentError),
        (lambda x: qp.compress([0, 0, 1], x, 0), qp.BoundsError),
    ],
)
def test_mistakes(gpu, wrong, kind):
    with pytest.raises(kind):
        wrong(gpu.zeros((2, 3)))
