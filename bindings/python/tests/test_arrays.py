"""What crosses to the GPU and back, and what is refused."""

import copy
import tracemalloc

import numpy as np
import pytest
from support import assert_same, complex_noise, noise

import quadpass as qp

REAL_DTYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "g", ">f4", ">i2"]


def unaligned(array):
    raw = np.zeros(array.nbytes + 1, np.uint8)[1:]
    moved = raw.view(array.dtype).reshape(array.shape)
    moved[...] = array
    assert not moved.flags.aligned
    return moved


def read_only(array):
    array.flags.writeable = False
    return array


LAYOUTS = {
    "fortran": np.asfortranarray,
    "upside down": lambda a: a[::-1],
    "mirrored": lambda a: a[:, ::-1],
    "channels reversed": lambda a: a[..., ::-1],
    "every other row": lambda a: a[::2],
    "every other column": lambda a: a[:, ::2],
    "a region": lambda a: a[1:5, 2:7],
    "one channel": lambda a: a[..., 1],
    "one column": lambda a: a[:, 3, 1],
    "repeated rows": lambda a: np.broadcast_to(a[0], a.shape),
    "overlapping rows": lambda a: np.lib.stride_tricks.sliding_window_view(a.ravel(), 5),
    "unaligned": unaligned,
    "read-only": read_only,
}


@pytest.mark.parametrize("shape", [(), (1,), (5,), (3, 4), (3, 4, 1), (3, 4, 3), (0,), (3, 0)])
def test_a_round_trip_keeps_the_shape_and_the_dtype(gpu, shape):
    assert_same(gpu.asarray(noise(*shape)), noise(*shape), 0)
    assert_same(gpu.asarray(noise(*shape) > 0), noise(*shape) > 0)
    if len(shape) < 3:
        assert_same(gpu.asarray(complex_noise(*shape)), complex_noise(*shape), 0)


@pytest.mark.parametrize("dtype", REAL_DTYPES)
def test_numbers_keep_their_values(gpu, dtype):
    numbers = np.array([[0, 1, 100], [127, 3, 64]], dtype)
    assert_same(gpu.asarray(numbers), numbers.astype(np.float32), 0)
    assert_same(qp.blur(numbers, 0), numbers.astype(np.float32), 0)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_strides(gpu, layout):
    array = LAYOUTS[layout](noise(6, 8, 3))
    assert_same(gpu.asarray(array), array, 0)
    assert_same(qp.blur(array, 0), array, 0)
    assert_same(qp.sum(array), array.sum(dtype=np.float64))


def test_complex_numbers_of_any_strides(gpu):
    array = complex_noise(4, 6).astype(np.complex128).T[::-1]
    assert_same(gpu.asarray(array), array, 0)


def test_lists_and_numbers(gpu):
    assert gpu.asarray([[1, 2], [3, 4]]).tolist() == [[1.0, 2.0], [3.0, 4.0]]
    assert float(gpu.asarray(2.5)) == 2.5
    assert qp.sqrt(4) == 2


def test_an_array_is_a_copy_both_ways(gpu):
    for dtype in (np.float32, np.int64):
        numbers = np.arange(4, dtype=dtype)
        array = gpu.asarray(numbers, dtype)
        numbers[:] = 9
        np.asarray(array)[:] = 9
        assert array.tolist() == [0, 1, 2, 3]


def test_contiguous_float32_crosses_with_no_extra_copy(gpu):
    def peak_of(work):
        tracemalloc.start()
        work()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak / image.nbytes

    image = noise(512, 512)
    out = np.empty_like(image)
    resident = gpu.asarray(image)
    assert peak_of(lambda: gpu.asarray(image)) < 0.1
    assert peak_of(lambda: qp.blur(image, 1, out=out)) < 0.1
    assert peak_of(lambda: qp.blur(image[:, 8:], 1, out=out[:, 8:])) < 0.1
    assert peak_of(lambda: qp.matmul(image.T, image, out)) < 0.1
    assert 1 <= peak_of(lambda: qp.blur(image, 1)) < 1.1
    assert 1 <= peak_of(lambda: np.asarray(resident)) < 1.1


@pytest.mark.parametrize(
    ("data", "kind", "words"),
    [
        (np.array([1, 2**24 + 1]), ValueError, "16777217"),
        (np.array([-(2**24) - 1], np.int32), ValueError, "-16777217"),
        (np.array([2**64 - 2**30], np.uint64), ValueError, "astype"),
        (np.array([1e39]), ValueError, "too large for float32"),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), TypeError, "mask"),
        (np.array([1.0, None]), TypeError, "object"),
        ([2**80], TypeError, "object"),
        ("12", TypeError, "str"),
        (None, TypeError, "NoneType"),
        (np.zeros(2, "datetime64[s]"), TypeError, "datetime"),
        (np.zeros(2, "f4,f4"), TypeError, "dtype"),
        ([[1.0], [1.0, 2.0]], ValueError, "inhomogeneous"),
        (np.zeros((2, 2, 5)), ValueError, "up to 4"),
        (np.zeros((2, 2, 2, 2)), ValueError, "cannot be"),
    ],
)
def test_what_would_change_a_number_is_refused(gpu, data, kind, words):
    for function in (gpu.asarray, qp.sum, qp.sqrt, lambda x: qp.blur(x, 1)):
        with pytest.raises(qp.Error, match=words) as caught:
            function(data)
        assert isinstance(caught.value, kind)


def test_complex_overflow_is_refused(gpu):
    with pytest.raises(qp.InvalidArgumentError, match="too large"):
        gpu.asarray([1e39j])


def test_large_numbers_that_float32_holds_are_taken(gpu):
    assert gpu.asarray(np.array([2**24, 2**40])).tolist() == [2**24, 2**40]
    assert gpu.asarray(np.array([np.inf, 1e38])).tolist() == [np.inf, np.float32(1e38)]


def test_zeros_and_full(gpu):
    assert_same(gpu.zeros(3), np.zeros(3))
    assert_same(gpu.zeros((2, 0)), np.zeros((2, 0)))
    assert_same(gpu.full((2, 3, 3), fill_value=1.5), np.full((2, 3, 3), 1.5))
    assert_same(gpu.full((2, 3), 1 - 2j), np.full((2, 3), 1 - 2j))
    for shape in (-1, (2**40, 2**40), 2**70, 1.5):
        with pytest.raises(qp.Error):
            gpu.zeros(shape)


def test_astype(gpu):
    array = gpu.asarray([0.0, -1.5, 2.5])
    assert_same(array.astype(bool), [False, True, True])
    assert_same(array.astype(np.int64), [0, -1, 2])
    assert_same(array.astype(np.complex64), [0j, -1.5, 2.5])
    assert_same((array > 0).astype(np.float32), [0.0, 0.0, 1.0])
    with pytest.raises(qp.ArgumentTypeError, match="float64"):
        array.astype(np.float64)


def test_python_s_own_conversions(gpu):
    array = gpu.asarray([3.0, 1.5])
    assert (len(array), array.size, array.ndim) == (2, 2, 1)
    assert [float(one) for one in array] == [3.0, 1.5]
    assert "ab"[qp.argmin(array)] == "b"
    assert f"{qp.sum(array):.2f}" == "4.50"
    assert array[0] > 2
    assert_same(copy.deepcopy(array), [3.0, 1.5])
    for convert in (bool, float, hash, lambda x: np.asarray(x, copy=False)):
        with pytest.raises((ValueError, TypeError)):
            convert(array)


def test_an_array_never_changes(gpu):
    array = alias = gpu.zeros(2)
    array += 1
    assert (array.tolist(), alias.tolist()) == ([1, 1], [0, 0])
    with pytest.raises(qp.ArgumentTypeError, match="paste"):
        array[0] = 1
    with pytest.raises(qp.ArgumentTypeError):
        np.add.at(array, 0, 1)


def test_repr(gpu):
    assert repr(gpu.asarray([1, 2])) == "Array([1., 2.], shape=(2,), dtype=float32)"
    assert repr(gpu.zeros((40, 40))) == "Array(shape=(40, 40), dtype=float32)"
    assert str(gpu.asarray([1, 2])) == "[1. 2.]"
