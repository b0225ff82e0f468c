"""Contexts: opening them, the default one, and what a pickled one becomes."""

from __future__ import annotations

import contextlib
import contextvars
import dataclasses
import operator
import threading
import uuid
import weakref
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import numpy.typing as npt

from . import _array, _grid, _host, _kernel, _native, _recipes, _reports, _sources, _storage
from ._errors import ArgumentTypeError, InvalidArgumentError, public
from ._settings import Settings
from ._types import COMPLEX, FLOAT, INT, Data, Shape


class Context:
    """An OpenGL context with no window, and all that quadpass keeps in it.

    Any thread may use it. It does one call at a time, and lasts as long as any of its arrays.

    Within `with Context() as gpu:` it is the thread's default context, and at the end it is closed.

    Args:
        profile: One of `PROFILES`, to act as that class of driver, with its limits. The default is
            the one that `QUADPASS_PROFILE` names, or else the best.
        path: The kind of shader: "auto", "fragment" or "compute".
        max_texture_size: Lowers the longest side of a texture, so that arrays are tiled sooner.
        memory_budget: The most bytes to hold on the GPU.
        device: An index into `devices()`. The default is the best.
        allow_reduced_precision: Accepts a device whose arithmetic is less than float32.
    """

    __module__ = "quadpass"

    @public
    def __init__(
        self,
        profile: str | None = None,
        *,
        path: str = "auto",
        max_texture_size: int | None = None,
        memory_budget: int | None = None,
        device: int | None = None,
        allow_reduced_precision: bool = False,
    ) -> None:
        settings = Settings(
            profile, path, max_texture_size, memory_budget, device, allow_reduced_precision
        )
        self._prepare(settings, dialect=None)
        self._open()

    @staticmethod
    def _unopened(settings: Settings, dialect: _native.Glsl | None) -> Context:
        """A context that its first call opens, and that speaks `dialect` if there is one."""
        context = object.__new__(Context)
        context._prepare(settings, dialect)
        return context

    def _prepare(self, settings: Settings, dialect: _native.Glsl | None) -> None:
        self._settings = settings
        self._dialect = dialect
        self._native: _native.Context | None = None
        # A signal's handler may use the context while its own thread is opening it.
        self._opening = threading.RLock()
        self._is_closed = False
        # Tells a pickle of this context from one of another with the same settings.
        self._identity = uuid.uuid4().hex
        _BY_IDENTITY[self._identity] = self

    def _open(self) -> _native.Context:
        """The library's context. A shared one is opened by its first call."""
        if self._native is not None:
            return self._native
        # The lock may be held by a thread that a fork left behind.
        _native.ensure_not_forked()
        with self._opening:
            if self._native is None:
                settings = self._settings.native()
                if self._dialect is not None:
                    settings = self._dialect.settings(settings)
                self._native = _native.Context(settings)
            return self._native

    @public
    def asarray(self, data: Data, dtype: npt.DTypeLike | None = None) -> _array.Array:
        """Copies `data` to the GPU. An `Array` of this context is returned as it is.

        Real numbers become float32 and keep their values, so a uint8 200 is 200.0. Complex numbers
        become complex64, and bools stay bools. With `dtype=np.int64`, integers stay exact.

        The array remembers being made from integers, so that it is refused where values from 0 to 1
        are needed. With `dtype=np.float32` it does not.
        """
        if isinstance(data, _array.Array):
            array = data if data.context is self else self.asarray(*data._as_given())
            return array if dtype is None else array.astype(dtype)
        values = _host.checked(data)
        if dtype is not None and np.dtype(dtype) == INT:
            return _array.Array._of(self, _exact_integers(values), values.shape, INT)

        array = _storage.lift(values, self)
        array._data = _storage.floats(array) if array.size else _storage.download(array)
        return array if dtype is None else array.astype(dtype)

    @public
    def zeros(self, shape: int | Sequence[int]) -> _array.Array:
        """A new float32 array of zeros."""
        return self.full(shape, 0.0)

    @public
    def full(self, shape: int | Sequence[int], fill_value: complex) -> _array.Array:
        """A new array with `fill_value` everywhere. It is float32, unless that is complex."""
        sides = checked_shape(shape)
        dtype = COMPLEX if np.iscomplexobj(fill_value) else FLOAT
        _grid.ensure_supported(sides, dtype)
        number = _host.narrowed(_host.checked(fill_value), dtype)
        if number.ndim:
            raise InvalidArgumentError(
                f"fill_value must be one number, but has the shape {number.shape}"
            )
        if 0 in sides:
            return self.asarray(np.empty(sides, dtype))
        rows, cols, channels = _grid.natural_grid(sides, dtype)
        element = np.resize(number.reshape(1).view(FLOAT), channels).tolist()
        return _array.Array._of(self, self._open().full((rows, cols), element), sides, dtype)

    @public
    def kernel(
        self,
        source: _sources.Source,
        inputs: _recipes.Inputs = None,
        uniforms: _recipes.Uniforms = None,
        *,
        name: str | None = None,
        checking: bool = False,
        raw: _recipes.RawCompute | None = None,
        defines: _recipes.Defines = None,
        includes: _sources.Includes = None,
    ) -> _kernel.Kernel:
        """Compiles a GLSL function that computes one element, such as `float kernel(ivec2 p)`.

        Args:
            source: Its text, or its file as a `pathlib.Path`. What it declares itself need not be
                among `inputs` and `uniforms`.
            inputs: For each name a `Point`, `Broadcast`, `Window`, `Anywhere` or `Sampler`.
            uniforms: For each name `float`, `int`, `bool`, or a GLSL type such as "vec2[3]".
            name: What messages call a text, if not "kernel". A file is called by its path.
            checking: Makes a read outside a window raise, where it would give NaN. It is slow.
            raw: Makes the source a compute shader with its own `main`.
            defines: Macros for the text: for each name a number, or GLSL as a `str`.
            includes: The text for each path that an `#include` may name, or a function that gives
                it. For a file the default is to read from disk, and for a text to read nothing.
        """
        definition = _recipes.define_glsl(
            name,
            source,
            inputs,
            uniforms,
            checking=checking,
            raw=raw,
            defines=defines,
            includes=includes,
        )
        return _kernel.compiled(self, definition)

    @public
    def expression(
        self, text: str, inputs: _recipes.Inputs = None, uniforms: _recipes.Uniforms = None
    ) -> _kernel.Kernel:
        """Makes a kernel of a formula in the language of `evaluate`, to step, stream or chain it.

        Each input is a `Point` or a `Broadcast`, and each uniform is `float` or a vector of floats.
        """
        return _kernel.compiled(self, _recipes.define(None, text, inputs, uniforms))

    @contextlib.contextmanager
    def as_default(self) -> Iterator[Context]:
        """Within `with gpu.as_default():`, this thread's calls on ndarrays use this context."""
        token = _CHOSEN.set((*_CHOSEN.get(), self))
        try:
            yield self
        finally:
            _CHOSEN.reset(token)

    @property
    def info(self) -> _reports.Info:
        """The driver, the profile and the limits."""
        return _reports.Info._of(**self._open().info())

    def stats(self) -> _reports.Stats:
        """Counters of the work done so far, and of the memory held."""
        return _reports.Stats._of(**self._open().stats())

    def finish(self) -> None:
        """Waits until the GPU has done all the work queued so far. A readback waits by itself."""
        self._open().finish()

    def trim(self) -> None:
        """Gives the driver back the memory of dropped arrays, which is otherwise kept for reuse."""
        self._open().trim()

    def close(self) -> None:
        """Frees everything now. Any later use of its arrays or kernels raises `ContextLostError`."""
        self._open().close()
        self._is_closed = True

    def __enter__(self) -> Self:
        _CHOSEN.set((*_CHOSEN.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _CHOSEN.set(_CHOSEN.get()[:-1])
        self.close()

    def __repr__(self) -> str:
        # It makes no call, so that it works while the context is busy, and in a forked child.
        if self._is_closed:
            return "<quadpass.Context, closed>"
        if self._native is None:
            return "<quadpass.Context, not yet opened>"
        return f"<quadpass.Context {self._native.description}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._identity, dataclasses.astuple(self._settings))


_BY_IDENTITY: weakref.WeakValueDictionary[str, Context] = weakref.WeakValueDictionary()
# The default context, those that pickles from other processes use, and one for each dialect that
# `shade` has run. They last until the exit, so that a Dask worker opens its context and compiles its
# programs only once.
_SHARED: dict[tuple[Settings, _native.Glsl | None], Context] = {}
# The contexts whose `with` blocks this thread is in, the innermost last.
_CHOSEN: contextvars.ContextVar[tuple[Context, ...]] = contextvars.ContextVar("chosen", default=())
_DEFAULT_SETTINGS = Settings()


def default_context() -> Context:
    """The context of calls that are given no `Array`. It is opened by the first of them."""
    return chosen() or _shared(_DEFAULT_SETTINGS)


def chosen() -> Context | None:
    """The context that a `with` block has made the default, if any."""
    contexts = _CHOSEN.get()
    return contexts[-1] if contexts else None


def speaking(dialect: _native.Glsl) -> Context:
    """The shared context for whole shaders in this dialect."""
    return _shared(_DEFAULT_SETTINGS, dialect)


def _shared(settings: Settings, dialect: _native.Glsl | None = None) -> Context:
    key = (settings, dialect)
    context = _SHARED.get(key)
    if context is not None and not context._is_closed:
        return context
    fresh = Context._unopened(settings, dialect)
    if context is not None:
        _SHARED[key] = fresh
    # If two threads get here at once, both return the context of the first.
    return _SHARED.setdefault(key, fresh)


def _unpickle(identity: str, settings: tuple[Any, ...]) -> Context:
    """Opens nothing: Dask's scheduler unpickles tasks too, and may have no GL."""
    return _BY_IDENTITY.get(identity) or _shared(Settings(*settings))


def checked_shape(shape: int | Sequence[int]) -> Shape:
    sides = tuple(map(operator.index, shape if isinstance(shape, Sequence) else (shape,)))
    if any(side < 0 for side in sides):
        raise InvalidArgumentError(f"a shape cannot be {sides}")
    return sides


def _exact_integers(values: npt.NDArray[Any]) -> npt.NDArray[Any]:
    if values.size and values.dtype.kind not in "biu":
        raise ArgumentTypeError(f"int64 is for integers, and these are {values.dtype}")
    if values.size and int(values.max()) > np.iinfo(INT).max:
        raise InvalidArgumentError(f"int64 cannot hold {values.max()}")
    return np.array(values, INT, order="C")
