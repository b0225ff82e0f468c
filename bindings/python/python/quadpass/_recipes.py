"""What a kernel is made from. A recipe belongs to no context, and so can be pickled."""

from __future__ import annotations

import dataclasses
import numbers
import os
from collections.abc import Mapping
from typing import TypeAlias

from . import _includes, _native
from ._errors import ArgumentTypeError, InvalidArgumentError
from ._inputs import Input

# `float`, `int` or `bool`; or GLSL's spelling of any type, such as "vec2" or "float[5]".
UniformType: TypeAlias = type[float] | type[int] | type[bool] | str
Inputs: TypeAlias = Mapping[str, Input] | None
Uniforms: TypeAlias = Mapping[str, UniformType] | None
Defines: TypeAlias = Mapping[str, str | int | float] | None
# A kernel's text, or the path of its file.
Source: TypeAlias = str | os.PathLike[str]


@dataclasses.dataclass(frozen=True)
class RawCompute:
    """Makes a kernel's source a compute shader, with its own `main` and workgroups of this size.

    It reads `name_at(ivec2)`, and writes `channels` numbers with `store(ivec2, value)`. The
    `fallback` is the source of an ordinary kernel, which runs wherever the shader cannot.
    """

    workgroup: tuple[int, int, int]
    channels: int = 1
    fallback: str | None = None


@dataclasses.dataclass(frozen=True)
class Definition:
    """A text with its declarations. An expression is its own name, and so has None for one."""

    name: str | None
    source: str
    inputs: tuple[tuple[str, Input], ...]
    uniforms: tuple[tuple[str, str], ...]
    checking: bool = False
    raw: RawCompute | None = None
    defines: tuple[tuple[str, str], ...] = ()
    includes: _includes.Texts = ()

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


def define(
    name: str | None,
    source: str,
    inputs: Inputs,
    uniforms: Uniforms,
    checking: bool = False,
    raw: RawCompute | None = None,
) -> Definition:
    declared = tuple(dict(inputs or {}).items())
    for input_name, one in declared:
        if not isinstance(one, Input):
            raise ArgumentTypeError(
                f"the input {input_name} is declared as {one!r}; give it Point(), Broadcast(), "
                "Window(radius), Anywhere() or Sampler()"
            )
    types = tuple((key, _glsl_type(key, kind)) for key, kind in dict(uniforms or {}).items())
    return Definition(name, source, declared, types, checking, raw)


def define_glsl(
    name: str | None,
    source: Source,
    inputs: Inputs,
    uniforms: Uniforms,
    *,
    checking: bool = False,
    raw: RawCompute | None,
    defines: Defines,
    includes: _includes.Includes,
) -> Definition:
    """As `define`, for a kernel that is no expression, and so may be a file and include others."""
    if isinstance(source, os.PathLike):
        if name is not None:
            raise InvalidArgumentError(
                "a kernel's file is its name, which says where its includes are"
            )
        name, source = os.fspath(source), _includes.read_file(source)
        includes = _includes.read_file if includes is None else includes
    bare = define("kernel" if name is None else name, source, inputs, uniforms, checking, raw)

    with_macros = dataclasses.replace(bare, defines=macros(defines))
    if callable(includes):
        texts = _includes.asked_for(with_macros.native(), includes)
    else:
        texts = _includes.given(includes or {})
    return dataclasses.replace(with_macros, includes=texts)


def macros(defines: Defines) -> tuple[tuple[str, str], ...]:
    return tuple((name, _macro_value(name, value)) for name, value in dict(defines or {}).items())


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
