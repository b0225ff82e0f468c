"""How a kernel reads each input. That footprint is what lets its work be tiled and streamed."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TypeAlias

from . import _checks, _native
from ._errors import ArgumentTypeError, InvalidArgumentError

# One mode, or one for axis 0 and one for axis 1.
Borders: TypeAlias = str | tuple[str, str]
NamedBorder: TypeAlias = tuple[str, float]


def named_borders(borders: Sequence[str], value: float | None) -> list[NamedBorder]:
    """Each border with the `border_value` that they share, which one of them must use."""
    names = [_checks.name("border", border, "reflect") for border in borders]
    if value is not None and "constant" not in names:
        raise InvalidArgumentError("border_value needs border='constant'")
    return [(name, value or 0.0) for name in names]


def named_border(border: str, value: float | None) -> NamedBorder:
    return named_borders([border], value)[0]


def _down_and_across(borders: Borders, value: float | None) -> tuple[NamedBorder, NamedBorder]:
    pair = borders if isinstance(borders, (tuple, list)) else (borders, borders)
    if len(pair) != 2:
        raise InvalidArgumentError(f"border is one name, or a pair (down, across), not {borders}")
    down, across = named_borders(pair, value)
    return down, across


@dataclasses.dataclass(frozen=True, kw_only=True)
class Input:
    """What every input has: 1 to 4 `channels`, which are read as a float, vec2, vec3 or vec4."""

    channels: int = 1

    def _declare(self) -> _native.Input:
        raise ArgumentTypeError("an input is a Point, Broadcast, Window, Anywhere or Sampler")


@dataclasses.dataclass(frozen=True)
class Point(Input):
    """An input of the output's shape, read only at the element being computed: `name(0, 0)`."""

    def _declare(self) -> _native.Input:
        return _native.Input.point(_checks.count("channels", self.channels))


@dataclasses.dataclass(frozen=True)
class Broadcast(Input):
    """As `Point`, but it may also be one row, one column or one element, which then repeats."""

    def _declare(self) -> _native.Input:
        return _native.Input.broadcast(_checks.count("channels", self.channels))


@dataclasses.dataclass(frozen=True)
class Window(Input):
    """An input of the output's shape, read as `name(dx, dy)` within `radius` of the element.

    `border` and `border_value` are as in `blur`. A pair of borders is in NumPy's order of axes,
    (down, across), which is the reverse of the pragma's.
    """

    radius: int
    border: Borders = "clamp"
    _: dataclasses.KW_ONLY
    border_value: float | None = None

    def _declare(self) -> _native.Input:
        borders = _down_and_across(self.border, self.border_value)
        channels = _checks.count("channels", self.channels)
        return _native.Input.window(_checks.count("radius", self.radius), channels, borders)


@dataclasses.dataclass(frozen=True)
class Anywhere(Input):
    """An input of any shape, read at any distance or as `name_at(ivec2)`. It must fit on the GPU."""

    border: Borders = "clamp"
    _: dataclasses.KW_ONLY
    border_value: float | None = None

    def _declare(self) -> _native.Input:
        borders = _down_and_across(self.border, self.border_value)
        return _native.Input.anywhere(_checks.count("channels", self.channels), borders)


@dataclasses.dataclass(frozen=True)
class Sampler(Input):
    """An input that is read between its elements, as `name_sample(vec2 at)` or with a `float lod`.

    Element `i` has its centre at `i + 0.5`.

    Attributes:
        filter: "linear" or "nearest".
        radius: Makes it a window, which is tiled and streamed. A sample outside that is NaN.
        normalized: Coordinates run from 0 to 1, and do not count elements.
        srgb: Decodes sRGB to linear light before filtering. The values must run from 0 to 1.
        mip_filter: With `Mipmaps`, "linear" blends the two levels around `lod`.
        lod_bias, lod_clamp: Are added to `lod`, and then bound it.
        hardware: Lets the texture unit filter, with weights of about eight bits.
    """

    filter: str = "linear"
    border: Borders = "clamp"
    _: dataclasses.KW_ONLY
    border_value: float | None = None
    radius: int | None = None
    normalized: bool = False
    srgb: bool = False
    mip_filter: str = "nearest"
    lod_bias: float = 0.0
    lod_clamp: tuple[float, float] | None = None
    hardware: bool = False

    def _declare(self) -> _native.Input:
        borders = _down_and_across(self.border, self.border_value)
        _checks.optional_count("radius", self.radius)
        _checks.name("filter", self.filter, "linear")
        _checks.name("mip_filter", self.mip_filter, "linear")
        return _native.Input.sampled(self, _checks.count("channels", self.channels), borders)
