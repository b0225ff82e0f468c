"""Each kind of op on every profile. The other files try every shape and argument on one."""

import numpy as np
import pytest
from scipy import ndimage
from support import assert_like_numpy, assert_same, complex_noise, heat_by_numpy, heat_kernel, noise

import quadpass as qp

SPECIAL = np.array([np.nan, np.inf, -np.inf, 0, 1, -1, 2.5, -3], np.float32)


@pytest.fixture
def gpu(quadpass_context):
    return quadpass_context


def test_filters(gpu):
    photo = noise(19, 23, 3)
    expected = ndimage.gaussian_filter(photo, (2, 2, 0), mode="reflect")
    assert_same(qp.blur(photo, sigma=2, border="reflect"), expected)
    assert_same(qp.blur(gpu.asarray(photo), sigma=2, border="reflect"), expected)
    grey = photo[..., 0]
    assert_same(qp.sobel(grey, output="dx"), ndimage.sobel(grey, 1, mode="nearest"))
    weights = noise(3, 2)
    assert_same(qp.correlate_image(grey, weights), ndimage.correlate(grey, weights, mode="nearest"))
    assert_same(qp.resize_image(grey, (38, 46), "nearest"), grey.repeat(2, 0).repeat(2, 1), 0)


def test_products(gpu):
    a, b = noise(9, 14), noise(14, 5)
    assert_same(qp.matmul(a, b), a @ b)
    assert_like_numpy(gpu, lambda _, a, b: a @ b, a, b)
    assert_like_numpy(gpu, lambda xp, v: xp.dot(v, v), a[0])


def test_the_line_of_the_interface(gpu):
    def line(xp, x):
        y = xp.sqrt(x * x + 1) - xp.mean(x, axis=0)
        return y[2:5, 1:].T, xp.sum(y)

    assert_like_numpy(gpu, line, noise(7, 9))


@pytest.mark.parametrize("name", ["sqrt", "exp", "log", "abs", "isnan"])
def test_special_values_in_functions_of_one(gpu, name):
    assert_like_numpy(gpu, lambda xp, x: getattr(xp, name)(x), SPECIAL)


def test_special_values_in_functions_of_two(gpu):
    def each(xp, a, b):
        compared = a == b, a != b, a < b, a <= b, a > b, a >= b
        return *compared, a / b, xp.minimum(a, b), xp.maximum(a, b), xp.where(a, a, b)

    assert_like_numpy(gpu, each, SPECIAL[:, None], SPECIAL)


def test_special_values_in_powers(gpu):
    bases = np.array([np.nan, np.inf, 0, 1, -1, 2.5, -3], np.float32)
    exponents = np.array([np.nan, 0, 1, 2, 3, -1, 0.5], np.float32)
    assert_like_numpy(gpu, lambda _, a, b: a**b, bases[:, None], exponents)


def test_reductions(gpu):
    def each(xp, x):
        return xp.min(x, 1), xp.argmax(x), xp.cumsum(x, 0), xp.sum(x > 0)

    assert_like_numpy(gpu, each, noise(7, 9))


def test_channels_as_an_axis(gpu):
    photo = noise(5, 6, 3)
    photo[1, 2, 1] = np.nan

    def each(xp, x):
        return xp.max(x, 2), x.reshape(5, 18) * 1, x.reshape(3, 15, 2) * 1, x[..., 1]

    assert_like_numpy(gpu, each, photo, tolerance=0)


def test_sorting_and_selecting(gpu):
    def each(xp, x):
        order = xp.argsort(x, kind="stable")
        return order, xp.take(x, order), xp.compress(x > 0, x), *xp.nonzero(x > 0)

    assert_like_numpy(gpu, each, noise(21).round(1), tolerance=0)


def test_counting_and_scattering(gpu):
    values = noise(40)
    assert_like_numpy(gpu, lambda xp, x: xp.histogram(x, 5, (-2, 3)), values)
    indices = np.arange(40) % 7
    expected = np.bincount(indices, values)
    assert_same(qp.scatter_add(gpu.zeros(7), indices, values), expected)


def test_fourier_transforms(gpu):
    def filtered(xp, z):
        spectrum = xp.fft.fft2(z)
        return xp.abs(spectrum), xp.fft.ifft2(spectrum * spectrum)

    assert_like_numpy(gpu, filtered, complex_noise(4, 8))


def test_kernels(gpu):
    heat = heat_kernel(gpu)
    plate = noise(12, 17)
    assert_same(heat(u=plate, rate=0.2), heat_by_numpy(plate, 0.2))
    assert_same(heat.steps(9, u=gpu.asarray(plate), rate=0.2), heat_by_numpy(plate, 0.2, 9))
