"""The exceptions. Each is an `Error`, and most are also the built-in one that Python would raise."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from . import _native

P = ParamSpec("P")
R = TypeVar("R")


class Error(Exception):
    """Any failure of quadpass."""


class InvalidArgumentError(Error, ValueError):
    """A shape, name or value that the call cannot accept."""


class ArgumentTypeError(Error, TypeError):
    """A type or dtype that the call cannot accept, or an argument too many or too few."""


class BoundsError(InvalidArgumentError, IndexError):
    """An index or an axis outside its array."""


class LimitExceededError(InvalidArgumentError):
    """A size or a number past one of the documented limits."""


class UnsupportedError(Error, ValueError):
    """Something that quadpass, the driver or the profile cannot do."""


class CompileError(Error, ValueError):
    """A mistake in the text of a kernel or an expression."""


class KernelFaultError(Error):
    """A kernel that was caught reading outside its window, or looping for too long."""


class OutOfMemoryError(Error, MemoryError):
    """The GPU, the memory budget or the host has run out. The context still works."""


class NoDriverError(Error):
    """There is no OpenGL driver, or no such device. The message says what to install."""


class DriverError(Error):
    """The driver failed in a way that no other class describes."""


class ContextLostError(Error):
    """The context was closed, or lost to a GPU reset, and its arrays with it."""


class ForkError(Error):
    """The process was forked after a context had been opened. Start it with `spawn` instead."""


# A traceback then shows the names that a user can catch them by.
for _class in (Error, *Error.__subclasses__(), *InvalidArgumentError.__subclasses__()):
    _class.__module__ = "quadpass"

# What NumPy and the conversion of arguments raise. The first that matches counts.
_COUNTERPARTS: dict[type[Exception], type[Error]] = {
    IndexError: BoundsError,
    TypeError: ArgumentTypeError,
    ValueError: InvalidArgumentError,
    OverflowError: LimitExceededError,
    BufferError: InvalidArgumentError,
    MemoryError: OutOfMemoryError,
}
_FOREIGN = tuple(_COUNTERPARTS)


def public(function: Callable[P, R]) -> Callable[P, R]:
    """Makes every failure of a function an `Error`, whoever finds the mistake.

    In a forked child it always fails, even if it could have done without the GPU.
    """

    @functools.wraps(function)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> R:
        _native.ensure_not_forked()
        try:
            return function(*args, **kwargs)
        except Error:
            raise
        except _FOREIGN as error:
            ours = next(ours for kind, ours in _COUNTERPARTS.items() if isinstance(error, kind))
            # PyO3 names the argument in a note.
            message = ", ".join([str(error), *getattr(error, "__notes__", ())])
            raise ours(message) from error

    return guarded
