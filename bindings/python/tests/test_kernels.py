import dataclasses
import pickle

import numpy as np
import pytest
from scipy import ndimage
from support import HEAT, assert_same, heat_by_numpy, heat_kernel, noise

import quadpass as qp

FALL = """void kernel(ivec2 p, out float next_height, out vec2 next_speed) {
    next_speed = speed(0, 0) - vec2(0.0, gravity(0, 0));
    next_height = height(0, 0) + next_speed.y + float(step_index);
}"""


def fall_kernel(gpu):
    inputs = {"height": qp.Point(), "speed": qp.Point(channels=2), "gravity": qp.Broadcast()}
    return gpu.kernel(FALL, inputs)


def test_the_result_is_where_the_inputs_are(gpu):
    heat, plate = heat_kernel(gpu), noise(9, 11)
    for given in (plate, gpu.asarray(plate)):
        for result in (heat(u=given, rate=0.2), heat(given, rate=np.float32(0.2))):
            assert type(result) is type(given)
            assert_same(result, heat_by_numpy(plate, 0.2))


@pytest.mark.parametrize("shape", [(), (5,), (2, 5), (2, 5, 1), (0, 5)])
def test_the_result_has_the_axes_of_the_input(gpu, shape):
    double = gpu.kernel("float kernel(ivec2 p) { return 2.0 * x(0, 0); }", {"x": qp.Point()})
    assert_same(double(x=noise(*shape)), 2 * noise(*shape))
    assert_same(double(x=gpu.asarray(noise(*shape))), 2 * noise(*shape))


def test_broadcast_and_anywhere_inputs(gpu):
    source = "vec2 kernel(ivec2 p) { return vec2(a(0, 0) * b(0, 0), table_at(p.yx)); }"
    inputs = {"table": qp.Anywhere(), "a": qp.Broadcast(), "b": qp.Broadcast()}
    table, column, row = noise(4, 3), noise(3, 1), noise(4)
    for given in (table, gpu.asarray(table)):
        result = gpu.kernel(source, inputs)(table=given, a=column, b=row)
        assert_same(result, np.dstack([column * row, table.T]))


def test_a_border_for_each_axis(gpu):
    window = qp.Window(1, border=("constant", "wrap"), border_value=7)
    shift = gpu.kernel("float kernel(ivec2 p) { return u(1, 1); }", {"u": window})
    assert_same(shift(u=[[1, 2], [3, 4]]), [[4.0, 3.0], [7.0, 7.0]])


def test_every_keyword_is_the_user_s_own(gpu):
    source = """float kernel(ivec2 p) {
        return self(0, 0) + float(count + steps.y) + (shape ? inputs[1].x : 0.0);
    }"""
    uniforms = {"count": int, "steps": "ivec2", "shape": bool, "inputs": "vec2[2]"}
    kernel = gpu.kernel(source, {"self": qp.Point()}, uniforms)
    arguments = {"self": [1], "count": 2, "steps": (0, 3), "shape": True, "inputs": np.eye(2)[::-1]}
    assert_same(kernel(**arguments), [7.0])
    assert_same(kernel.steps(2, **arguments), [13.0])


def test_a_kernel_with_no_input(gpu):
    ramp = gpu.kernel("float kernel(ivec2 p) { return float(p.x + 10 * p.y + step_index); }")
    assert isinstance(ramp.over((2, 2))(), qp.Array)
    assert_same(ramp.over((2, 2))(), [[0.0, 1.0], [10.0, 11.0]])
    assert_same(ramp.step_index(5).into(np.empty(2, np.float32))(), [5.0, 6.0])
    with pytest.raises(qp.InvalidArgumentError, match="over"):
        ramp()


def test_several_outputs(gpu):
    fall = fall_kernel(gpu)
    height, speed = np.full((2, 3), 10), np.zeros((2, 3, 2))
    once = np.full((2, 3), 9.0), np.full((2, 3, 2), [0.0, -1.0])
    # The height loses 1 + 2 + 3, and gains the step indices 4 + 5 + 6.
    thrice = np.full((2, 3), 19.0), np.full((2, 3, 2), [0.0, -3.0])
    for given in (height, gpu.asarray(height)):
        assert_same(fall(height=given, speed=speed, gravity=1), once)
        assert_same(fall.step_index(4).steps(3, given, speed, gravity=1), thrice)
    outputs = np.empty((2, 3), np.float32), np.empty((2, 3, 2), np.float32)
    fall.into(*outputs)(height, speed, 1)
    assert_same(outputs, once)


@pytest.mark.parametrize("count", [0, 1, 2, 37])
def test_steps_leave_their_input_alone(gpu, count):
    plate = noise(20, 30)
    for given in (plate.copy(), gpu.asarray(plate)):
        later = heat_kernel(gpu).steps(count, u=given, rate=0.2)
        assert_same(later, heat_by_numpy(plate, 0.2, count))
        assert_same(given, plate, 0)


def test_an_expression_as_a_kernel(gpu):
    grow = gpu.expression("rate * x * (1 - x)", {"x": qp.Point()}, {"rate": float})
    assert_same(grow.steps(2, x=[0.25], rate=2), [0.46875])
    assert all(grow.check().values())
    with pytest.raises(qp.CompileError, match="y"):
        gpu.expression("x + y", {"x": qp.Point()})


def test_a_chain(gpu):
    square = gpu.expression("u * u * gain", {"u": qp.Point()}, {"gain": float})
    start = qp.Chain().then(heat_kernel(gpu), "u")
    both = start.then(square, "energy").build("u", "energy")
    assert repr(both).endswith("(u, rate: float, gain: float) -> float, float>")
    plate = noise(9, 11)
    later = heat_by_numpy(plate, 0.2, 4)
    for kernel, given in [(both, gpu.asarray(plate)), (pickle.loads(pickle.dumps(both)), plate)]:
        assert_same(kernel.steps(4, u=given, rate=0.2, gain=3), (later, 3 * later**2))
    assert_same(start.build("u")(plate, rate=0.2), heat_by_numpy(plate, 0.2))
    both.assert_portable()


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda heat: qp.Chain().build("u"), "at least one"),
        (lambda heat: qp.Chain().then(heat, "u").build("v"), '"v"'),
        (lambda heat: qp.Chain().then(heat).build("u"), "names"),
        (lambda heat: qp.Chain().then(qp.blur, "u"), "kernels"),
        (lambda heat: qp.Chain().then(heat.over(3), "u"), "over"),
        (lambda heat: qp.Chain().then(heat, "u").then(heat_kernel(qp.Context()), "u"), "context"),
    ],
)
def test_a_mistake_in_a_chain(gpu, wrong, words):
    with pytest.raises(qp.Error, match=words):
        wrong(heat_kernel(gpu))


def test_samplers(gpu):
    source = "float kernel(ivec2 p) { return dye_sample(vec2(p) + vec2(0.75, 1.0)); }"
    dye = noise(5, 6)
    expected = ndimage.shift(dye, (-0.5, -0.25), order=1, mode="grid-wrap")
    for radius in (None, 2):
        advect = gpu.kernel(source, {"dye": qp.Sampler("linear", "wrap", radius=radius)})
        assert_same(advect(dye=dye), expected)


def test_mipmaps(gpu):
    source = "float kernel(ivec2 p) { return src_sample(vec2(0.125, 0.5), float(p.x) / 2.0); }"
    soften = gpu.kernel(source, {"src": qp.Sampler(normalized=True, mip_filter="linear")})
    levels = qp.Mipmaps(gpu.asarray([0, 4, 8, 12]))
    assert repr(levels) == "<quadpass.Mipmaps of (4,), 3 levels>"
    assert_same(soften.over(5)(src=levels), [0.0, 1.0, 2.0, 4.0, 6.0])


def test_the_mipmaps_of_an_ndarray_serve_any_context(gpu):
    source = "float kernel(ivec2 p) { return src_sample(vec2(0.5), float(p.x)); }"
    row = np.float32([0, 4, 8, 12])
    levels = qp.Mipmaps(row)
    row[:] = 99
    for context in (qp.Context("gl33"), gpu):
        each_level = context.kernel(source, {"src": qp.Sampler("nearest")}).over(3)
        result = each_level(src=levels)
        assert isinstance(result, np.ndarray)
        assert_same(result, [0.0, 2.0, 6.0])
    with pytest.raises(qp.InvalidArgumentError, match="another context"):
        each_level(src=qp.Mipmaps(qp.Context().zeros(4)))
    with pytest.raises(qp.InvalidArgumentError, match="empty"):
        qp.Mipmaps([])


def test_a_raw_kernel():
    gpu = qp.Context(path="compute")
    source = """void main() {
        ivec2 p = ivec2(gl_GlobalInvocationID.xy);
        store(p, src_at(p) + 1.0);
    }"""
    raw = gpu.kernel(source, {"src": qp.Anywhere()}, raw=qp.RawCompute((2, 1, 1)))
    assert_same(raw(src=[1, 2, 3]), [2.0, 3.0, 4.0])
    assert_same(raw.over(3, workgroups=(1, 1, 1))(src=gpu.zeros(3)), [1.0, 1.0, 0.0])


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        (qp.RawCompute((8, 8)), "three sizes"),
        (qp.RawCompute(64), "three sizes"),
        (qp.RawCompute((8, -8, 1)), "workgroup must be at least"),
        (qp.RawCompute((8, 8, 1), fallback="plain.glsl"), "pathlib.Path"),
        ((8, 8, 1), "RawCompute"),
    ],
)
def test_a_mistake_in_a_raw_kernel(gpu, raw, words):
    with pytest.raises(qp.Error, match=words):
        gpu.kernel("void main() {}", raw=raw)


def test_the_checking_mode(gpu):
    stray = gpu.kernel(
        "float kernel(ivec2 p) { return u(p.x, 0); }", {"u": qp.Window(1)}, checking=True
    )
    with pytest.raises(qp.KernelFaultError, match=r"u\(2, 0\)"):
        stray(u=gpu.zeros(3))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("float kernel(ivec2 p) { return (1.0; }", "mine"),
        ("float other(ivec2 p) { return 1.0; }", "kernel"),
        ("float kernel(ivec2 p) {\n return missing; }", "mine:2"),
        ("", "kernel"),
        ("\0", "mine"),
    ],
)
def test_a_mistake_in_the_text_raises_at_once(gpu, source, words):
    with pytest.raises(qp.CompileError, match=words):
        gpu.kernel(source, name="mine")


@pytest.mark.parametrize(
    ("inputs", "uniforms", "words"),
    [
        ({"u": "window"}, {}, "Window"),
        ({"u": qp.Point}, {}, "Point()"),
        ({"u": qp.Window(-1)}, {}, "radius"),
        ({"u": qp.Window(1000)}, {}, "128"),
        ({"u": qp.Window(1, "edge")}, {}, "wrap"),
        ({"u": qp.Window(1, channels=5)}, {}, "channels"),
        ({"u": qp.Sampler("cubic")}, {}, "linear"),
        ({"u": qp.Sampler(None)}, {}, "filter must be a name"),
        ({"u": qp.Window(1.5)}, {}, "radius must be an integer"),
        ({"u": qp.Window(1, ("wrap",))}, {}, "a pair"),
        ({"u": qp.Window(1, ("wrap", "clamp"), border_value=1)}, {}, "needs border='constant'"),
        (["u"], {}, "inputs must be a dict"),
        ({"u": qp.Window(1)}, ["rate"], "uniforms must be a dict"),
        ({"u": qp.Window(1)}, {"rate": 0.2}, "type"),
        ({"u": qp.Window(1)}, {"rate": "double"}, "double"),
        ({"u; }": qp.Window(1)}, {}, "u; }"),
    ],
)
def test_a_mistake_in_a_declaration(gpu, inputs, uniforms, words):
    with pytest.raises(qp.Error, match=words):
        gpu.kernel(HEAT, inputs, uniforms)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda heat, u: heat(u=u), "not given rate"),
        (lambda heat, u: heat(u=u, rat=1), "it has u, rate"),
        (lambda heat, u: heat(u, 0.2), "by name"),
        (lambda heat, u: heat(u, u=u, rate=1), "twice"),
        (lambda heat, u: heat(u=u, rate=[1, 2]), "rate"),
        (lambda heat, u: heat(u=u, rate=1e300), "rate"),
        (lambda heat, u: heat(u=u, rate="1"), "str"),
        (lambda heat, u: heat(u=np.zeros((2, 2, 3)), rate=1), "channels"),
        (lambda heat, u: heat(u=qp.Context().zeros(2), rate=1), "another context"),
        (lambda heat, u: heat.steps(-1, u=u, rate=1), "at least 0"),
        (lambda heat, u: heat.steps(1.5, u=u, rate=1), "integer"),
        (lambda heat, u: heat.steps(count=2, u=u, rate=1), "count"),
        (lambda heat, u: heat.over((3, 3))(u=u, rate=1), "3x3"),
        (lambda heat, u: heat.over(2, workgroups=(1, 1)), "three sizes"),
        (lambda heat, u: heat.into(u), "ndarray"),
    ],
)
def test_a_mistake_in_a_call(gpu, wrong, words):
    with pytest.raises(qp.Error, match=words):
        wrong(heat_kernel(gpu), gpu.zeros((2, 2)))


def test_what_a_kernel_tells_of_itself(gpu):
    assert repr(heat_kernel(gpu)) == "<quadpass.Kernel kernel(u, rate: float) -> float>"
    assert any("around" in text for text in heat_kernel(gpu).generated_glsl())


def test_a_kernel_lists_what_was_declared(gpu):
    source = """
        #pragma quadpass input vec3 rgb window(2)
        uniform vec2 gain = vec2(2.0, 0.5);
        #pragma quadpass uniform gain range(0, 4)
        void kernel(ivec2 p, out float a, out vec3 b) {
            a = u(0, 0) * float(count);
            b = rgb(0, 0) * gain.x;
        }"""
    kernel = gpu.kernel(source, {"u": qp.Broadcast()}, {"count": int})
    for one in (kernel, pickle.loads(pickle.dumps(kernel))):
        inputs = set(map(dataclasses.astuple, one.inputs))
        assert inputs == {("u", "broadcast", None, 1), ("rgb", "window", 2, 3)}
        uniforms = set(map(dataclasses.astuple, one.uniforms))
        assert uniforms == {("count", "int", None, None), ("gain", "vec2", (2, 0.5), (0, 4))}
        assert one.output_channels == (1, 3)


def test_the_portability_check(gpu):
    # GLSL 1.00 and 1.20 have no integer `%`.
    stripes = "float kernel(ivec2 p) { return float(p.x % 2); }"
    verdicts = qp.check(stripes)
    assert tuple(verdicts) == qp.PROFILES
    assert verdicts["gles3"]
    assert (verdicts["gles2"].status, "%" in verdicts["gles2"].reason) == ("fails", True)
    with pytest.raises(qp.CompileError, match="on gles2:"):
        qp.Context("gl33").kernel(stripes).assert_portable()
    heat_kernel(gpu).assert_portable()
