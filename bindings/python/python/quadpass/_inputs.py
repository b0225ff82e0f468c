"""How a kernel reads each input. That footprint is what lets its work be tiled and streamed."""

from __future__ import annotations

import dataclasses
from typing import TypeAlias

from . import _native
from ._errors import ArgumentTypeError, InvalidArgumentError

# One mode, or one for axis 0 and one for axis 1.
Borders: TypeAlias = str | tuple[str, str]
NamedBorder: TypeAlias = tuple[str, float]


def named_border(border: str, value: float | None) -> NamedBorder:
    if not isinstance(border, str):
        raise ArgumentTypeError(f"a border is a name such as 'reflect', and not {border!r}")
    if value is not None and border != "constant":
        raise InvalidArgumentError("border_value needs border='constant'")
    return border, value or 0.0


def _named_borders(borders: Borders, value: float | None) -> tuple[NamedBorder, NamedBorder]:
    if not isinstance(borders, (tuple, list)):
        return named_border(borders, value), named_border(borders, value)
    down, across = borders
    if "constant" not in borders:
        return named_border(down, value), named_border(across, value)
    return (down, value or 0.0), (across, value or 0.0)


def _count(name: str, value: int) -> int:
    if isinstance(value, int) and value < 0:
        raise InvalidArgumentError(f"{name} cannot be negative, but is {value}")
    return value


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
        return _native.Input.point(_count("channels", self.channels))


@dataclasses.dataclass(frozen=True)
class Broadcast(Input):
    """As `Point`, but it may also be one row, one column or one element, which then repeats."""

    def _declare(self) -> _native.Input:
        return _native.Input.broadcast(_count("channels", self.channels))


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
        borders = _named_borders(self.border, self.border_value)
        channels = _count("channels", self.channels)
        return _native.Input.window(_count("radius", self.radius), channels, borders)


@dataclasses.dataclass(frozen=True)
class Anywhere(Input):
    """An input of any shape, read at any distance or as `name_at(ivec2)`. It must fit on the GPU."""

    border: Borders = "clamp"
    _: dataclasses.KW_ONLY
    border_value: float | None = None

    def _declare(self) -> _native.Input:
        borders = _named_borders(self.border, self.border_value)
        return _native.Input.anywhere(_count("channels", self.channels), borders)


@dataclasses.dataclass(frozen=True)
class Sampler(Input):
    """An input that is read between its elements, as `name_sample(vec2 at)` or with a `float lod`.

    Element `i` has its centre at `i + 0.5`.

    Attributes:
        filter: "linear" or "nearest".
        radius: Makes it a window, which is tiled and streamed. A sample outside that is NaN.
        normalized: Coordinates run from 0 to 1, and do not count elements.
        srgb: Decodes sRGB, from 0 to 1, to linear light before filtering.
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
        borders = _named_borders(self.border, self.border_value)
        _count("radius", self.radius or 0)
        return _native.Input.sampled(self, _count("channels", self.channels), borders)
