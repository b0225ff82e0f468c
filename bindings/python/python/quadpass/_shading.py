"""Runs a fragment shader that was written for some other program, as it is."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from . import _array, _calls, _context, _grid, _host, _includes, _native, _recipes, _storage
from ._errors import InvalidArgumentError, public
from ._inputs import NamedBorder
from ._settings import Settings
from ._types import FLOAT, Data, Grid, Result

# One for each dialect that has been run with no context given. They last until the exit.
_BY_DIALECT: dict[_native.Glsl, _context.Context] = {}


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
    source: _recipes.Source,
    inputs: Mapping[str, Data] | None = None,
    uniforms: Mapping[str, Any] | None = None,
    *,
    vertex: _recipes.Source | None = None,
    shape: tuple[int, int] | None = None,
    channels: int = 4,
    target: str = "float32",
    steps: int | None = None,
    filter: str | Mapping[str, str] = "nearest",
    border: str | Mapping[str, str] = "clamp",
    border_value: float = 0.0,
    defines: _recipes.Defines = None,
    includes: _includes.Includes = None,
    context: _context.Context | None = None,
) -> Result:
    """Runs a whole fragment shader unchanged, on a quad that covers the output.

    Args:
        source: Its text, or its file as a `pathlib.Path`: GLSL 1.10 to 4.30, GLSL ES 1.00 to 3.10,
            or Shadertoy's `mainImage`.
        inputs: An array for each sampler. As in GL, uint8 and uint16 are read as 0 to 1, and uint8
            makes a real 8-bit texture. Any other array keeps its values.
        uniforms: A value for each other uniform that the shader reads.
        vertex: A vertex shader. Without one, each `vec2` varying runs from 0 to 1.
        shape: The output's rows and columns, which are otherwise the first input's.
        channels: How many of the output's four to keep. One channel has no axis of its own.
        target: "float32", or "rgba8" to clamp and round as a screen does.
        steps: Draws this many times, with each result in the place of the first input.
        filter: "nearest" or "linear", for every input or for each by its name.
        border: "clamp", "wrap", "reflect" or "constant", in the same way.
        border_value: The value of a constant border.
        defines: Macros for both stages.
        includes: As for `Context.kernel`.
        context: Where to run. Otherwise it is that of an `Array` among the inputs, or that of
            `as_default`, or else one that speaks the shader's dialect.

    Returns:
        An `Array` if an input is one. Otherwise an ndarray, which is uint8 for "rgba8".
    """
    inputs = inputs or {}
    texts = _texts(source, vertex, defines, includes)
    resident = [data for data in inputs.values() if isinstance(data, _array.Array)]
    if context is None:
        context = resident[0].context if resident else _speaking(texts.glsl())
    shader = _native.Shader(context._open(), texts)

    types = dict(shader.uniforms)
    borders = _for_each(inputs, border)
    call = Call(
        textures=[(sampler, _texture(data, context)) for sampler, data in inputs.items()],
        filters=_for_each(inputs, filter),
        borders=[(sampler, (mode, border_value)) for sampler, mode in borders],
        uniforms=[
            (name, _calls.numbers(value, types.get(name, "")))
            for name, value in (uniforms or {}).items()
        ],
        shape=None if shape is None else _rows_and_columns(shape),
        channels=_count("channels", channels),
        target=target,
        steps=None if steps is None else _count("steps", steps),
    )
    floats = shader.run(call)
    result = _array.Array._of(context, floats, floats.grid[: 2 if channels == 1 else 3], FLOAT)
    if resident:
        return result
    values = _storage.download(result)
    return np.rint(values * 255).astype(np.uint8) if target == "rgba8" else values


def _texts(
    source: _recipes.Source,
    vertex: _recipes.Source | None,
    defines: _recipes.Defines,
    includes: _includes.Includes,
) -> _native.ShaderTexts:
    if includes is None and any(isinstance(stage, os.PathLike) for stage in (source, vertex)):
        includes = _includes.read_file
    stages = _stage("shader", source), None if vertex is None else _stage("vertex shader", vertex)
    macros = _recipes.macros(defines)
    if callable(includes):
        included = _includes.asked_for(_native.ShaderTexts(*stages, macros, ()), includes)
    else:
        included = _includes.given(includes or {})
    return _native.ShaderTexts(*stages, macros, included)


def _stage(name: str, source: _recipes.Source) -> tuple[str, str]:
    """What messages call a stage, and its text. A file is called by its path."""
    if isinstance(source, os.PathLike):
        return os.fspath(source), _includes.read_file(source)
    return name, source


def _speaking(glsl: _native.Glsl) -> _context.Context:
    context = _context._CHOSEN.get() or _BY_DIALECT.get(glsl)
    if context is not None:
        return context
    settings = Settings()
    context = _context.Context.__new__(_context.Context)
    context._prepare(settings)
    context._native = _native.Context(glsl.settings(settings.native()))
    # If two threads get here at once, both return the context of the first.
    return _BY_DIALECT.setdefault(glsl, context)


def _texture(data: Data, context: _context.Context) -> _native.Floats | tuple[bytes, Grid]:
    if not isinstance(data, _array.Array):
        data = _host.checked(data)
        _grid.ensure_supported(data.shape, FLOAT)
        if data.dtype == np.uint8:
            return data.tobytes(), _grid.natural_grid(data.shape)
        if data.dtype.kind == "u" and data.itemsize == 2:
            data = data / np.iinfo(np.uint16).max
    array = _storage.lift(data, context)
    _storage.ensure_real(array, "a shader")
    return _storage.floats(array)


def _for_each(
    inputs: Mapping[str, Data], setting: str | Mapping[str, str]
) -> list[tuple[str, str]]:
    if isinstance(setting, str):
        return [(sampler, setting) for sampler in inputs]
    return list(setting.items())


def _rows_and_columns(shape: tuple[int, int]) -> tuple[int, int]:
    sides = _context.checked_shape(shape)
    if len(sides) != 2:
        raise InvalidArgumentError(f"a shader's shape is (rows, columns), and cannot be {sides}")
    return sides[0], sides[1]


def _count(what: str, count: int) -> int:
    if count < 1:
        raise InvalidArgumentError(f"{what} must be at least 1, not {count}")
    return count
