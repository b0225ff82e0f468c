import numpy as np
import pytest
from scipy import ndimage
from support import assert_same, noise

import quadpass as qp

# Each border's arguments here, and in SciPy.
BORDERS = [
    ({}, {"mode": "nearest"}),
    ({"border": "reflect"}, {"mode": "reflect"}),
    ({"border": "mirror"}, {"mode": "mirror"}),
    ({"border": "wrap"}, {"mode": "wrap"}),
    ({"border": "constant", "border_value": 2}, {"mode": "constant", "cval": 2}),
]


@pytest.mark.parametrize(("ours", "scipys"), BORDERS)
def test_borders(gpu, ours, scipys):
    image = noise(11, 14)
    down, across = noise(3), noise(4)
    correlated = ndimage.correlate(image, np.outer(down, across), **scipys)
    for given in (image, gpu.asarray(image)):
        soft = qp.blur(given, (1, 2.5), **ours)
        assert type(soft) is type(given)
        assert_same(soft, ndimage.gaussian_filter(image, (1, 2.5), **scipys))
        assert_same(qp.blur(given[0], 1, **ours), ndimage.gaussian_filter(image[0], 1, **scipys))
        assert_same(qp.correlate_image(given, np.outer(down, across), **ours), correlated)
        assert_same(qp.correlate_separable(given, down=down, across=across, **ours), correlated)


@pytest.mark.parametrize("channels", [1, 2, 4])
def test_a_photo_of_bytes(channels):
    photo = np.random.default_rng(0).integers(0, 256, (9, 12, channels), np.uint8)
    expected = ndimage.gaussian_filter(photo.astype(float), (2, 2, 0), mode="nearest", radius=3)
    assert_same(qp.blur(photo, sigma=(2, 2, 0), radius=3), expected)


def test_approximate_blurs():
    image = ndimage.gaussian_filter(noise(48, 48), 2)
    exact = qp.blur(image, 6)
    for options in ({"fixed_taps": True}, {"downsample": 2}):
        approximate = qp.blur(image, 6, **options)
        assert not np.array_equal(approximate, exact)
        assert_same(approximate, exact, 0.02)


def test_a_blur_of_colours():
    # A red pixel beside a green one that is transparent.
    soft = qp.blur([[[1, 0, 0, 1], [0, 1, 0, 0]]], 1, alpha="straight")
    assert_same(soft[..., :3], [[[1.0, 0, 0], [1, 0, 0]]])
    # Half of white's light is 0.735 in sRGB.
    grey = qp.blur([[0.0, 1.0]], 5, border="wrap", linear_light=True)
    assert_same(grey, [[0.7354, 0.7354]], 1e-3)
    with pytest.raises(qp.InvalidArgumentError, match="255"):
        qp.blur(np.uint8([[0, 255]]), 5, linear_light=True)


def test_sobel(gpu):
    image = noise(11, 14)
    dy, dx = (ndimage.sobel(image, axis, mode="wrap") for axis in (0, 1))
    outputs = {"dx": dx, "dy": dy, "magnitude": np.hypot(dx, dy), "direction": np.arctan2(dy, dx)}
    for output, expected in outputs.items():
        for given in (image, gpu.asarray(image)):
            assert_same(qp.sobel(given, output=output, border="wrap"), expected, 1e-3)


def test_sobel_of_the_luma(gpu):
    photo = noise(7, 8, 4)
    expected = ndimage.sobel(photo[..., :3] @ [0.2126, 0.7152, 0.0722], 1, mode="nearest")
    for given in (photo, gpu.asarray(photo)):
        assert_same(qp.sobel(given[..., :3], "dx", gray=True), expected)
        with_alpha = qp.sobel(given, "dx", gray=True, keep_alpha=True)
        assert_same(with_alpha, np.dstack([expected, photo[..., 3]]))


def test_resize_image(gpu):
    photo = noise(6, 8, 3)
    halved = photo.reshape(3, 2, 4, 2, 3).mean((1, 3))
    assert_same(qp.resize_image(gpu.asarray(photo), (3, 4), "area"), halved)
    doubled = ndimage.zoom(photo, (2, 2, 1), order=1, mode="nearest", grid_mode=True)
    assert_same(qp.resize_image(photo, (12, 16)), doubled)


@pytest.mark.parametrize(
    ("wrong", "kind", "words"),
    [
        (lambda x: qp.blur(x, -1), ValueError, "sigma"),
        (lambda x: qp.blur(x, np.nan), ValueError, "sigma"),
        (lambda x: qp.blur(x, 1e9), ValueError, "largest radius"),
        (lambda x: qp.blur(x, "2"), TypeError, "str"),
        (lambda x: qp.blur(x, (1, 2, 3)), ValueError, "sigma"),
        (lambda x: qp.blur(x), TypeError, "sigma"),
        (lambda x: qp.blur(x, 1, border="edge"), ValueError, "reflect"),
        (lambda x: qp.blur(x, 1, border="nearest"), ValueError, "clamp"),
        (lambda x: qp.correlate_separable(x, [1], [1]), TypeError, "positional"),
        (lambda x: qp.blur(x, 1, border_value=1), ValueError, "constant"),
        (lambda x: qp.blur(x, 1, border="constant", border_value=1e40), ValueError, "too large"),
        (lambda x: qp.blur(x, 1, downsample=-2), ValueError, "downsample"),
        (lambda x: qp.blur(x, 1, alpha="straight"), ValueError, "alpha"),
        (lambda x: qp.blur(x * 1j, 1), TypeError, "complex"),
        (lambda x: qp.blur(x[0, 0], 1), ValueError, "axis"),
        (lambda x: qp.sobel(x[0]), ValueError, "needs an image"),
        (lambda x: qp.sobel(x, "x"), ValueError, "dx"),
        (lambda x: qp.sobel(x, keep_alpha=True), ValueError, "alpha"),
        (lambda x: qp.correlate_image(x, [1, 2]), ValueError, "2-D"),
        (lambda x: qp.correlate_image(x, [[]]), ValueError, "empty|no "),
        (lambda x: qp.resize_image(x, (0, 2)), ValueError, "resized"),
        (lambda x: qp.resize_image(x, 2), TypeError, "factor"),
        (lambda x: qp.resize_image(x, (0.5, 0.5)), TypeError, "factor"),
    ],
)
def test_mistakes(gpu, wrong, kind, words):
    for given in (noise(3, 4), gpu.asarray(noise(3, 4))):
        with pytest.raises(qp.Error, match=words) as caught:
            wrong(given)
        assert isinstance(caught.value, kind)
