"""What a machine and a context tell of themselves, and the self-test."""

from __future__ import annotations

import dataclasses
from typing import Any

from . import _native
from ._errors import public
from ._records import Record
from ._settings import Settings


@dataclasses.dataclass(frozen=True, init=False)
class Device(Record):
    """A GPU or a software renderer. Its `index` is the `device` of `Context`."""

    index: int
    name: str
    software: bool
    interface: str


@dataclasses.dataclass(frozen=True, init=False)
class Info(Record):
    """The driver behind a context, and the limits that the context keeps to. Memory is in bytes."""

    renderer: str
    vendor: str
    version: str
    software: bool
    profile: str
    compute: bool
    path: str
    storage: str
    precision_bits: int
    max_texture_size: int
    texture_units: int
    render_targets: int
    uniform_vectors: int
    max_invocations: int
    shared_memory: int
    memory_budget: int


@dataclasses.dataclass(frozen=True, init=False)
class Stats(Record):
    """What a context has done since it was opened, and what it holds."""

    draws: int
    dispatches: int
    programs_compiled: int
    allocations: int
    bytes_held: int
    peak_bytes_held: int
    gl_objects: int


@dataclasses.dataclass(frozen=True, init=False)
class Check(Record):
    """One op, compared with float64 on the CPU. If it did not run, `error` says why."""

    name: str
    passed: bool
    max_error: float | None
    tolerance: float
    error: str | None

    def __str__(self) -> str:
        detail = self.error or f"error {self.max_error:.1e}, tolerance {self.tolerance:g}"
        return f"{self.name:<14}{'ok' if self.passed else 'FAILED':<7}{detail}"


@dataclasses.dataclass(frozen=True, init=False)
class SpecialValue(Record):
    """What becomes of NaN, an infinity, a denormal or -0."""

    value: float
    after_transfer: float
    after_arithmetic: float


@dataclasses.dataclass(frozen=True, init=False)
class SelfTest(Record):
    """Every op, on one path."""

    path: str
    checks: tuple[Check, ...]
    special_values: tuple[SpecialValue, ...]


@dataclasses.dataclass(frozen=True, init=False, repr=False)
class Report(Record):
    """What `diagnose` found. Print it to read it.

    If no context opened, `info` is None and `error` says why.
    """

    passed: bool
    error: str | None
    devices: tuple[Device, ...]
    info: Info | None
    self_tests: tuple[SelfTest, ...]
    advice: tuple[str, ...]

    def __repr__(self) -> str:
        lines = ["Devices:" if self.devices else "Devices: none"]
        for device in self.devices:
            kind = "software" if device.software else "GPU"
            lines.append(f"  {device.index}  {device.name}: {kind}, through {device.interface}")
        if self.info:
            lines += ["", "In use:"]
            lines += [f"  {name:<18}{value}" for name, value in vars(self.info).items()]
        for test in self.self_tests:
            lines += ["", f"Self-test on the {test.path} path:"]
            lines += [f"  {check}" for check in test.checks]
        if self.advice:
            lines += ["", "Advice:", *(f"  - {line}" for line in self.advice)]
        verdict = "Everything passed." if self.passed else "The self-test FAILED."
        return "\n".join([*lines, "", self.error or verdict])


def devices() -> list[Device]:
    """The devices that a context can be opened on, the best first."""
    return [Device._of(**fields) for fields in _native.devices()]


@public
def diagnose(
    profile: str | None = None, path: str = "auto", *, device: int | None = None
) -> Report:
    """Lists the devices, opens a context, and tests each op on it.

    Whatever goes wrong there is part of the report, which says what to install or change.
    """
    fields = _native.diagnose(Settings(profile, path, device=device).native())
    return Report._of(
        passed=fields["passed"],
        error=fields["error"],
        devices=tuple(Device._of(**device) for device in fields["devices"]),
        info=fields["info"] and Info._of(**fields["info"]),
        self_tests=tuple(map(_self_test, fields["self_tests"])),
        advice=tuple(fields["advice"]),
    )


def _self_test(fields: dict[str, Any]) -> SelfTest:
    return SelfTest._of(
        path=fields["path"],
        checks=tuple(Check._of(**check) for check in fields["checks"]),
        special_values=tuple(SpecialValue._of(**value) for value in fields["special_values"]),
    )
