"""How a context is to be opened."""

import dataclasses

from . import _checks, _native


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
            _checks.optional_count(name, getattr(self, name))
        return _native.Settings(**dataclasses.asdict(self))
