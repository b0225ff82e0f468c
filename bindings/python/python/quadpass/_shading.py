"""Runs a fragment shader that was written for some other program, as it is."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from . import (
    _array,
    _calls,
    _checks,
    _context,
    _elementwise,
    _grid,
    _levels,
    _native,
    _recipes,
    _sources,
    _storage,
)
from ._errors import ArgumentTypeError, CompileError, InvalidArgumentError, UnsupportedError, public
from ._inputs import NamedBorder, named_borders
from ._types import FLOAT, Data, Grid, Result

# A call does not name such a context, so its author may not know where it came from.
_HOW_IT_WAS_CHOSEN = (
    "This context was chosen by a `with` block or by the fixture quadpass_context. To run a test on "
    "some profiles only, name them in @pytest.mark.quadpass_profiles(...)"
)


class Call(NamedTuple):
    """What the extension module is given for one run."""

    textures: list[tuple[str, _native.Floats | tuple[bytes, Grid]]]
    filters: list[tuple[str, str]]
    borders: list[tuple[str, NamedBorder]]
    uniforms: list[tuple[str, list[float]]]
    shape: tuple[int, int] | None
    channels: int
    target: str
    steps: int | None


@public
def shade(
    source: _sources.Source,
    inputs: Mapping[str, Data] | None = None,
    uniforms: Mapping[str, Any] | None = None,
    *,
    vertex: _sources.Source | None = None,
    shape: tuple[int, int] | None = None,
    channels: int = 4,
    target: str = "float32",
    steps: int | None = None,
    filter: str | Mapping[str, str] = "nearest",
    border: str | Mapping[str, str] = "clamp",
    border_value: float | None = None,
    defines: _recipes.Defines = None,
    includes: _sources.Includes = None,
    context: _context.Context | None = None,
) -> Result:
    """Runs a whole fragment shader unchanged, on a quad that covers the output.

    Args:
        source: Its text, or its file as a `pathlib.Path`: GLSL 1.10 to 4.30, GLSL ES 1.00 to 3.10,
            or Shadertoy's `mainImage`.
        inputs: An array for each sampler. As in GL, uint8 and uint16 are read as 0 to 1, and uint8
            makes a real 8-bit texture. An `Array` that was made from those must be divided first.
            Any other array keeps its values.
        uniforms: A value for each other uniform that the shader reads.
        vertex: A vertex shader. Without one, each `vec2` varying runs from 0 to 1.
        shape: The output's rows and columns, which are otherwise the first input's.
        channels: How many of the output's four to keep. One channel has no axis of its own.
        target: "float32", or "rgba8" to clamp and round as a screen does, and give 0 to 255.
        steps: Draws this many times, with each result in the place of the first input.
        filter: "nearest" or "linear", for every input or for each by its name.
        border: "clamp", "wrap", "reflect" or "constant", in the same way.
        border_value: The value of a constant border. The default is 0.
        defines: Macros for both stages.
        includes: As for `Context.kernel`.
        context: Where to run. Otherwise it is that of an `Array` among the inputs, or that of
            a `with` block, or else one that speaks the shader's dialect.

    Returns:
        An `Array` if an input is one, or if there is no input. Otherwise an ndarray with the same
        values, which is uint8 for "rgba8".
    """
    inputs = _checks.by_name("inputs", inputs, '{"photo": array}')
    uniforms = _checks.by_name("uniforms", uniforms, '{"gain": 2.0}')
    texts = _texts(source, vertex, defines, includes)
    resident = [data for data in inputs.values() if isinstance(data, _array.Array)]
    if context is None and resident:
        context = resident[0].context
    if context is None:
        context = _context.chosen() or _context.speaking(texts.glsl())
    if not isinstance(context, _context.Context):
        raise ArgumentTypeError(f"context must be a quadpass.Context, not {context!r}")
    shader = _compiled(texts, context)

    types = dict(shader.uniforms)
    filters = _for_each(inputs, filter, "filter", "linear")
    modes = _for_each(inputs, border, "border", "wrap")
    borders = named_borders(list(modes.values()), border_value)
    call = Call(
        textures=[(sampler, _texture(data, context)) for sampler, data in inputs.items()],
        filters=list(filters.items()),
        borders=list(zip(modes, borders, strict=True)),
        uniforms=[
            (name, _calls.numbers(value, types.get(name, ""))) for name, value in uniforms.items()
        ],
        shape=None if shape is None else _rows_and_columns(shape),
        channels=_checks.count("channels", channels, least=1),
        target=target,
        steps=_checks.optional_count("steps", steps, least=1),
    )
    floats = shader.run(call)
    sides = floats.grid[:2] if channels == 1 else floats.grid
    result = _array.Array._of(context, floats, sides, FLOAT)
    is_resident = bool(resident) or not inputs
    if target == "rgba8":
        return _as_levels(result, is_resident)
    return result if is_resident else _storage.download(result)


def _as_levels(fractions: _array.Array, is_resident: bool) -> Result:
    """Levels from 0 to 255: a uint8 ndarray, or the `Array` that `asarray` would make of one."""
    if not is_resident:
        return np.rint(_storage.download(fractions) * 255).astype(np.uint8)
    levels: _array.Array = _elementwise.evaluate("round(x * 255)", x=fractions)
    levels._made_from = np.dtype(np.uint8)
    return levels


def _texts(
    source: _sources.Source,
    vertex: _sources.Source | None,
    defines: _recipes.Defines,
    includes: _sources.Includes,
) -> _native.ShaderTexts:
    fragment_text = _sources.named_text("shader", source)
    vertex_text = None if vertex is None else _sources.named_text("vertex shader", vertex)
    macros = _recipes.macros(defines)
    bare = _native.ShaderTexts(fragment_text, vertex_text, macros, ())
    included = _sources.included(includes, (source, vertex), bare)
    return _native.ShaderTexts(fragment_text, vertex_text, macros, included)


def _compiled(texts: _native.ShaderTexts, context: _context.Context) -> _native.Shader:
    native_context = context._open()
    try:
        return _native.Shader(native_context, texts)
    except UnsupportedError as error:
        if context is _context.chosen():
            raise UnsupportedError(f"{error}\n{_HOW_IT_WAS_CHOSEN}") from None
        raise
    except CompileError as error:
        # With no `#version`, an ES shader is compiled as a desktop one there, and may fail as such.
        is_desktop = not context.info.profile.startswith("gles")
        if context is _context.chosen() and is_desktop and texts.glsl().is_es:
            cause = f"The shader is in GLSL ES, and {context.info.profile} is a desktop profile."
            raise CompileError(f"{error}\n{cause} {_HOW_IT_WAS_CHOSEN}") from None
        raise


def _texture(data: Data, context: _context.Context) -> _native.Floats | tuple[bytes, Grid]:
    array = _storage.lift(data, context)
    _storage.ensure_real(array, "a shader")
    dtype = _levels.integer_dtype(array)
    is_read_as_fractions = dtype is not None and dtype.kind == "u" and dtype.itemsize <= 2
    if not is_read_as_fractions:
        return _storage.floats(array)
    if isinstance(data, _array.Array):
        # It holds floats from 0 to 255, where the shader would see its ndarray from 0 to 1.
        _levels.ensure_fractions(array, "a shader")

    levels = np.asarray(data)
    if levels.dtype == np.uint8:
        return levels.tobytes(), _grid.natural_grid(levels.shape)
    fractions = levels / np.iinfo(np.uint16).max
    return _storage.floats(_storage.lift(fractions, context))


def _for_each(
    inputs: Mapping[str, Data], setting: str | Mapping[str, str], what: str, example: str
) -> dict[str, str]:
    """A setting for each input that has one."""
    if not isinstance(setting, Mapping):
        return dict.fromkeys(inputs, _checks.name(what, setting, example))
    return {sampler: _checks.name(what, one, example) for sampler, one in setting.items()}


def _rows_and_columns(shape: tuple[int, int]) -> tuple[int, int]:
    sides = _context.checked_shape(shape)
    if len(sides) != 2:
        raise InvalidArgumentError(f"a shader's shape is (rows, columns), and cannot be {sides}")
    return sides[0], sides[1]
