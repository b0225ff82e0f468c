import operator

import numpy as np
import pytest
from support import assert_like_numpy, assert_same, complex_noise, noise

import quadpass as qp

ARITHMETIC = ["add", "sub", "mul", "truediv"]
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]


@pytest.mark.parametrize("name", [*ARITHMETIC, "pow", *COMPARISONS])
def test_operators_take_arrays_ndarrays_and_numbers_on_either_side(gpu, name):
    apply = getattr(operator, name)
    a, b = np.abs(noise(3, 4)).round(1) + 0.5, np.abs(noise(3, 4, seed=1)).round(1) + 0.5
    x = gpu.asarray(a)
    for other in (gpu.asarray(b), b, b.tolist(), 1.5, 2, np.float32(1.5), np.float64(1.5)):
        on_host = np.asarray(other, np.float32)
        for actual, expected in [
            (apply(x, other), apply(a, on_host)),
            (apply(other, x), apply(on_host, a)),
        ]:
            assert isinstance(actual, qp.Array)
            assert_same(actual, expected)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ((3, 4), (4,)),
        ((3, 1), (4,)),
        ((3, 4), ()),
        ((1,), (1, 1)),
        ((), ()),
        ((5, 6, 3), (3,)),
        ((5, 6, 3), (6, 3)),
        ((5, 6, 3), (6, 1)),
        ((5, 1, 1), (6, 4)),
        ((3, 3, 3), (3, 3)),
        ((5, 6, 3), (5, 6, 1)),
        ((0, 3), (3,)),
    ],
)
def test_broadcasting(gpu, one, other):
    a, b = noise(*one), noise(*other, seed=1)
    assert_like_numpy(gpu, lambda _, a, b: a - b, a, b)
    assert_same(b - gpu.asarray(a), b - a)


@pytest.mark.parametrize(("one", "other"), [((3, 4), (3,)), ((5, 6, 3), (5, 6)), ((2, 1, 1), (5,))])
def test_shapes_that_do_not_go_together(gpu, one, other):
    with pytest.raises(ValueError, match="cannot be"):
        gpu.zeros(one) + gpu.zeros(other)


def test_bools(gpu):
    def each(xp, a, b):
        return a & b, a | b, a ^ b, ~a, a + b, a * b, a == b, a & True, xp.maximum(a, b)

    assert_like_numpy(gpu, each, noise(9) > 0, noise(9, seed=1) > 0)
    mask = gpu.asarray([True, False])
    assert_same(mask * 2.5, [2.5, 0.0])
    for wrong in (lambda: mask - mask, lambda: -mask, lambda: mask & 1.0, lambda: ~(mask * 1.0)):
        with pytest.raises(qp.ArgumentTypeError):
            wrong()


def test_where(gpu):
    def each(xp, x, z):
        return xp.where(x > 0, x, 0.0), xp.where(x[0] > 0, 1.5, x), xp.where(x > 0, z, x)

    assert_like_numpy(gpu, each, noise(3, 4), complex_noise(3, 4))
    assert_like_numpy(gpu, lambda xp, x: xp.where(x > 0), noise(3, 4))
    assert_same(qp.where([True, False], [1.0, 2.0], 5), [1.0, 5.0])
    with pytest.raises(qp.LimitExceededError):
        qp.where(gpu.asarray([True]), 2**24 + 1, 0)


def test_complex_arithmetic(gpu):
    def each(xp, z, w, x):
        arithmetic = z + w, z - x, z * w, x * z, z / w, 2 / z, x * 1j, -z
        return *arithmetic, xp.abs(z), z.real, z.imag, z.conj(), z == w, z != z * 1, x.imag

    assert_like_numpy(gpu, each, complex_noise(3, 4), complex_noise(4), noise(3, 1))
    assert_like_numpy(gpu, lambda xp, z: xp.abs(z), np.array([3e30 + 4e30j, 0, np.inf], "c8"))
    for wrong in (qp.sqrt, qp.sort, qp.max, lambda z: z < 0, lambda z: z @ z):
        with pytest.raises(qp.ArgumentTypeError, match="complex"):
            wrong(gpu.asarray([1j]))


def test_a_scalar_too_large_for_float32(gpu):
    for scalar in (1e39, 10**39, 10**400):
        with pytest.raises(qp.Error, match="too large"):
            gpu.zeros(1) * scalar


def test_evaluate(gpu):
    a, rgb = noise(3, 4), noise(3, 4, 3)
    x = gpu.asarray(a)
    assert_same(qp.evaluate("sqrt(x*x + y*y) * k", x=x, y=a[0], k=2), np.hypot(a, a[0]) * 2)
    assert_same(
        qp.evaluate("c.bg * expression", c=rgb, expression=a), rgb[..., :0:-1] * a[..., None]
    )
    assert_same(qp.evaluate("v > 0", v=a[0]), (a[0] > 0) * 1.0)
    with pytest.raises(qp.CompileError, match="y"):
        qp.evaluate("x + y", x=x)


@pytest.mark.parametrize("shape", [(2, 3, 3), (2, 5, 3), (2, 3, 1)])
def test_beside_channels_a_1_d_operand_is_one_element(gpu, shape):
    image = noise(*shape)
    gains = np.float32([1, 2, 3])
    for given in (gains, gains.tolist(), gpu.asarray(gains)):
        assert_same(qp.evaluate("gains * image", gains=given, image=image), gains * image)


def test_beside_channels_a_row_needs_two_axes():
    image = noise(2, 5, 3)
    row = noise(5)
    with pytest.raises(qp.InvalidArgumentError, match=r"row\[None\]"):
        qp.evaluate("image * row", image=image, row=row)
    assert_same(qp.evaluate("image * row", image=image, row=row[None]), image * row[:, None])


@pytest.mark.parametrize("shape", [(), (5,), (2, 5), (2, 5, 1), (2, 5, 2)])
def test_an_expression_keeps_the_axes_of_its_operand(shape):
    assert_same(qp.evaluate("x + 1", x=noise(*shape)), noise(*shape) + 1)


def test_whole_powers_are_exact(quadpass_context):
    x = quadpass_context.asarray([5, -5, 10])
    assert (x**3).tolist() == [125, -125, 1000]
    assert qp.evaluate("pow(x, 3)", x=x).tolist() == [125, -125, 1000]


def test_arrays_of_two_contexts_do_not_mix(gpu):
    other = qp.Context()
    with pytest.raises(qp.InvalidArgumentError, match="another context"):
        gpu.zeros(2) + other.zeros(2)
    assert_same(gpu.zeros(2) + gpu.asarray(other.full(2, 3)), [3.0, 3.0])
