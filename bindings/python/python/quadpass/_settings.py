"""How a context is to be opened."""

import dataclasses

from . import _native
from ._errors import InvalidArgumentError


@dataclasses.dataclass(frozen=True)
class Settings:
    """The arguments of `Context`."""

    profile: str | None = None
    path: str = "auto"
    max_texture_size: int | None = None
    memory_budget: int | None = None
    device: int | None = None
    allow_reduced_precision: bool = False

    def native(self) -> _native.Settings:
        for name in ("max_texture_size", "memory_budget", "device"):
            value = getattr(self, name)
            if isinstance(value, int) and value < 0:
                raise InvalidArgumentError(f"{name} cannot be negative, but is {value}")
        return _native.Settings(**dataclasses.asdict(self))
