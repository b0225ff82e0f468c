"""Indices and counts, which stay exact; and the ops that scatter."""

import numpy as np
import pytest
from support import assert_like_numpy, assert_same, complex_noise, noise

import quadpass as qp

PAST_A_FLOAT = 2**24 + 1


def test_arithmetic_on_indices(gpu):
    def each(xp, x):
        order = xp.argsort(x)
        exact = (
            order - 3,
            -order,
            order * order,
            order & 1,
            order == 2,
            xp.sum(order),
            order @ order,
        )
        return *exact, xp.where(x > 0, order, -1), order / 2, order * x, xp.take(order, order)

    assert_like_numpy(gpu, each, noise(7))


def test_integers_past_a_float_stay_exact_or_raise(gpu):
    large = gpu.asarray([PAST_A_FLOAT], np.int64)
    assert (large + np.array([2])).tolist() == [PAST_A_FLOAT + 2]
    assert not large == PAST_A_FLOAT - 1  # noqa: SIM201
    assert float(gpu.full(1, 2) * large) == pytest.approx(2 * PAST_A_FLOAT)
    with pytest.raises(qp.LimitExceededError, match=str(PAST_A_FLOAT)):
        _ = gpu.full(1, 2**24) == large


def test_counts_and_indices_past_a_float(gpu):
    # The area is odd and past 2**24, so no float32 holds it.
    side = 4099
    ones = gpu.full((side, side), 1)
    assert int(qp.sum(ones > 0)) == side * side
    peak = qp.paste(ones, [[5]], (side - 1, side - 2))
    place = qp.argmax(peak)
    assert int(place) == side * side - 2
    assert float(qp.take(peak, place)) == 5
    assert qp.take(peak, [side * side - 2, -1]).tolist() == [5, 1]
    with pytest.raises(qp.LimitExceededError):
        place + gpu.zeros(1)


@pytest.mark.parametrize("shape", [(50,), (5, 6, 3), (0,)])
@pytest.mark.parametrize("limits", [None, (-1, 2), (0.25, 0.25)])
def test_histogram(gpu, shape, limits):
    array = noise(*shape)
    assert_like_numpy(gpu, lambda xp, x: xp.histogram(x, 7, limits), array)
    assert_same(qp.histogram(array, bins=7, range=limits), np.histogram(array, 7, limits))


def test_a_histogram_of_bytes():
    grey = np.random.default_rng(0).integers(0, 256, (30, 40), np.uint8)
    assert_same(qp.histogram(grey, 256, (0, 256)), np.histogram(grey, 256, (0, 256)))


@pytest.mark.parametrize(
    "arguments", [(0,), (-1,), (1.5,), ([0, 1],), ("auto",), (3, (2, 1)), (3, (0, np.inf))]
)
def test_histograms_that_are_refused(gpu, arguments):
    with pytest.raises(qp.Error):
        qp.histogram(gpu.zeros(3), *arguments)


def test_a_histogram_cannot_find_the_range_of_nan():
    with pytest.raises(qp.InvalidArgumentError, match="finite"):
        qp.histogram([1, np.nan])


@pytest.mark.parametrize(
    ("target", "indices", "values"),
    [
        (noise(5), [4, 0, -1, 2], noise(4)),
        (noise(5), [[1, 1], [0, 1]], noise(2)),
        (noise(5), np.ones((2, 2, 3), int), noise(2, 2, 3)),
        (noise(5), [1, 1], 2.5),
        (noise(5), 3, 1),
        (noise(5), np.array([], int), 1.0),
        (complex_noise(5), [1, 1], noise(2)),
    ],
)
def test_scatter_add(gpu, target, indices, values):
    expected = target.copy()
    np.add.at(expected, indices, np.broadcast_to(values, np.shape(indices)))
    assert_same(qp.scatter_add(target, indices, values), expected)
    assert_same(qp.scatter_add(*map(gpu.asarray, (target, indices, values))), expected)


def test_scatter_add_to_counts(gpu):
    counts = gpu.asarray([PAST_A_FLOAT, 0], np.int64)
    assert qp.scatter_add(counts, [0, 0], 1).tolist() == [PAST_A_FLOAT + 2, 0]
    with pytest.raises(qp.ArgumentTypeError):
        qp.scatter_add(counts, [0], 0.5)


@pytest.mark.parametrize(
    "arguments", [([0], [1], [1]), ([[0]], [0], [1]), ([0], [0], [1, 2]), ([0], [0], [1j])]
)
def test_scatters_that_are_refused(arguments):
    with pytest.raises(qp.Error):
        qp.scatter_add(*arguments)


def test_deposit(gpu):
    field = gpu.zeros((2, 2))
    assert_same(qp.deposit(field, [[0.75, 0.5], [0.5, 1.5]], 8), [[6.0, 2.0], [8.0, 0.0]])
    colours = qp.deposit(np.zeros((1, 2, 3)), [[1.9, 0.1]], [[1, 2, 3]], filter="nearest")
    assert_same(colours, [[[0.0, 0, 0], [1, 2, 3]]])
    with pytest.raises(qp.InvalidArgumentError, match="position"):
        qp.deposit(field, [[np.nan, 0]], 1)
