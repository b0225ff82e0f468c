"""What a kernel is made from. A recipe belongs to no context, and so can be pickled."""

from __future__ import annotations

import dataclasses
import numbers
import os
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from . import _checks, _native, _sources
from ._errors import ArgumentTypeError, InvalidArgumentError
from ._inputs import Input

# `float`, `int` or `bool`; or GLSL's spelling of any type, such as "vec2" or "float[5]".
UniformType: TypeAlias = type[float] | type[int] | type[bool] | str
Inputs: TypeAlias = Mapping[str, Input] | None
Uniforms: TypeAlias = Mapping[str, UniformType] | None
Defines: TypeAlias = Mapping[str, str | int | float] | None


@dataclasses.dataclass(frozen=True)
class RawCompute:
    """Makes a kernel's source a compute shader, with its own `main` and workgroups.

    It reads `name_at(ivec2)`, and writes with `store(ivec2, value)`.

    Attributes:
        workgroup: The invocations of a workgroup along x, y and z, such as `(8, 8, 1)`.
        channels: How many numbers each `store` writes.
        fallback: An ordinary kernel, as a text or a `pathlib.Path`. It runs wherever the shader cannot.
    """

    workgroup: tuple[int, int, int]
    _: dataclasses.KW_ONLY
    channels: int = 1
    fallback: _sources.Source | None = None


class Raw(NamedTuple):
    """A `RawCompute` that has been checked, and whose fallback has been read."""

    workgroup: tuple[int, int, int]
    channels: int
    fallback: _sources.NamedText | None


@dataclasses.dataclass(frozen=True)
class Definition:
    """A text with its declarations. An expression is its own name, and so has None for one."""

    name: str | None
    source: str
    inputs: tuple[tuple[str, Input], ...]
    uniforms: tuple[tuple[str, str], ...]
    checking: bool = False
    raw: Raw | None = None
    defines: tuple[tuple[str, str], ...] = ()
    includes: tuple[_sources.NamedText, ...] = ()

    def native(self) -> _native.Definition:
        inputs = [(name, declared._declare()) for name, declared in self.inputs]
        uniforms = list(self.uniforms)
        bare = _native.Definition(self.name, self.source, inputs, uniforms, self.checking, self.raw)
        return bare.beside(self.defines, self.includes)

    def compile(self, context: _native.Context) -> _native.Kernel:
        return _native.Kernel(context, self.native())

    def definitions(self) -> list[Definition]:
        return [self]


@dataclasses.dataclass(frozen=True)
class Links:
    """The kernels of a chain, each with the names of its outputs."""

    links: tuple[tuple[Recipe, tuple[str, ...]], ...]
    results: tuple[str, ...]

    def compile(self, context: _native.Context) -> _native.Kernel:
        links = [(recipe.compile(context), outputs) for recipe, outputs in self.links]
        return _native.Kernel.chain(context, links, self.results)

    def definitions(self) -> list[Definition]:
        return [one for recipe, _ in self.links for one in recipe.definitions()]


Recipe: TypeAlias = Definition | Links


def define(name: str | None, source: str, inputs: Inputs, uniforms: Uniforms) -> Definition:
    inputs = _checks.by_name("inputs", inputs, '{"u": Point()}')
    for input_name, one in inputs.items():
        if not isinstance(one, Input):
            raise ArgumentTypeError(
                f"the input {input_name} is declared as {one!r}; give it Point(), Broadcast(), "
                "Window(radius), Anywhere() or Sampler()"
            )
    uniforms = _checks.by_name("uniforms", uniforms, '{"rate": float}')
    types = tuple((key, _glsl_type(key, kind)) for key, kind in uniforms.items())
    return Definition(name, source, tuple(inputs.items()), types)


def define_glsl(
    name: str | None,
    source: _sources.Source,
    inputs: Inputs,
    uniforms: Uniforms,
    *,
    checking: bool = False,
    raw: RawCompute | None,
    defines: Defines,
    includes: _sources.Includes,
) -> Definition:
    """As `define`, for a kernel that is no expression, and so may be a file and include others."""
    if isinstance(source, os.PathLike) and name is not None:
        raise InvalidArgumentError("a kernel's file is its name, which says where its includes are")
    name, text = _sources.named_text("kernel" if name is None else name, source)
    definition = dataclasses.replace(
        define(name, text, inputs, uniforms),
        checking=checking,
        raw=None if raw is None else _checked_raw(raw),
        defines=macros(defines),
    )
    fallback = None if raw is None else raw.fallback
    texts = _sources.included(includes, (source, fallback), definition.native())
    return dataclasses.replace(definition, includes=texts)


def _checked_raw(raw: RawCompute) -> Raw:
    if not isinstance(raw, RawCompute):
        raise ArgumentTypeError(f"raw must be a RawCompute(workgroup), not {raw!r}")
    return Raw(
        workgroup=_checks.counts_xyz("workgroup", raw.workgroup),
        channels=_checks.count("channels", raw.channels),
        fallback=None if raw.fallback is None else _sources.named_text("fallback", raw.fallback),
    )


def macros(defines: Defines) -> tuple[tuple[str, str], ...]:
    defines = _checks.by_name("defines", defines, '{"RADIUS": 2}')
    return tuple((name, _macro_value(name, value)) for name, value in defines.items())


def _macro_value(name: str, value: object) -> str:
    """A float keeps its point, and so stays one in GLSL. `True` is 1, as `#if` needs it."""
    if isinstance(value, str):
        return value
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    raise ArgumentTypeError(f"the macro {name} is {value!r}; give it a number, or GLSL as a str")


def _glsl_type(name: str, kind: UniformType) -> str:
    if isinstance(kind, str):
        return kind
    if kind is float or kind is int or kind is bool:
        return kind.__name__
    raise ArgumentTypeError(
        f"the uniform {name} is declared as {kind!r}; give it a type: float, int, bool, or one of "
        "GLSL's such as 'vec2'"
    )
