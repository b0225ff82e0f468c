"""What a kernel tells of its inputs and uniforms, whether its text or its maker declared them."""

import dataclasses

from . import _native
from ._records import Record


@dataclasses.dataclass(frozen=True, init=False)
class DeclaredInput(Record):
    """One of `Kernel.inputs`.

    Attributes:
        access: "point", "broadcast", "window" or "anywhere". A sampler has one of the last two.
        radius: That of a window, and otherwise None.
    """

    name: str
    access: str
    radius: int | None
    channels: int


@dataclasses.dataclass(frozen=True, init=False)
class DeclaredUniform(Record):
    """One of `Kernel.uniforms`.

    Attributes:
        type: As GLSL spells it.
        default: Its numbers when a call gives none, or None. A matrix's go column by column.
        range: The least and the most that each of its numbers may be, or None.
    """

    name: str
    type: str
    default: tuple[float, ...] | None
    range: tuple[float, float] | None


def inputs(kernel: _native.Kernel) -> dict[str, DeclaredInput]:
    declared = {}
    for name, access, radius, channels in kernel.inputs:
        declared[name] = DeclaredInput._of(
            name=name, access=access, radius=radius, channels=channels
        )
    return declared


def uniforms(kernel: _native.Kernel) -> dict[str, DeclaredUniform]:
    declared = {}
    for name, glsl_type, numbers, limits in kernel.uniforms:
        default = None if numbers is None else tuple(numbers)
        declared[name] = DeclaredUniform._of(
            name=name, type=glsl_type, default=default, range=limits
        )
    return declared
