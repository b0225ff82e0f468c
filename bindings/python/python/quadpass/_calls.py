"""One run of a kernel: sorts its arguments, finds the outputs' shape, and runs or streams it."""

from __future__ import annotations

import contextlib
import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _array, _declared, _grid, _host, _levels, _mipmaps, _native, _storage, _streaming
from ._errors import ArgumentTypeError, InvalidArgumentError
from ._types import FLOAT, NDArray, Result, Shape

if TYPE_CHECKING:
    from ._context import Context

# A type such as `mat3`, or `mat2x3` with two columns of three rows.
_MATRIX = re.compile(r"mat(\d)(?:x(\d))?")


@dataclasses.dataclass(frozen=True)
class Options:
    """The settings of a run. They cannot be keywords of the call, since those are all the user's."""

    shape: Shape | None = None
    workgroups: tuple[int, int, int] | None = None
    outputs: tuple[NDArray, ...] = ()
    step_index: int = 0


class Compiled:
    """A kernel of the library, with what it tells of itself."""

    def __init__(self, context: Context, native: _native.Kernel, has_raw: bool) -> None:
        self.context = context
        self.native = native
        self.has_raw = has_raw
        self.name = native.name
        self.inputs = _declared.inputs(native)
        self.srgb_inputs = native.srgb_inputs
        self.uniforms = _declared.uniforms(native)
        self.names = self.inputs.keys() | self.uniforms.keys()
        self.channels = native.output_channels

    def run(
        self, options: Options, steps: int | None, args: Sequence[Any], kwargs: Mapping[str, Any]
    ) -> Result:
        is_complete = not args and kwargs.keys() == self.names
        given = kwargs if is_complete else self._named(args, kwargs)
        uniforms = [
            (name, numbers(given[name], uniform.type))
            for name, uniform in self.uniforms.items()
            if name in given
        ]
        arrays = {}
        is_resident = not self.inputs
        for name in self.inputs:
            data = given[name]
            data = data.array if isinstance(data, _mipmaps.Mipmaps) else data
            array = arrays[name] = _storage.lift(data, self.context)
            _storage.ensure_real(array, "a kernel")
            is_resident |= array is data
        for name in self.srgb_inputs:
            _levels.ensure_fractions(arrays[name], f"the sRGB sampler {name}")
        like = self._shape_to_follow(options, arrays)
        shapes = [_output_shape(like, channels) for channels in self.channels]

        if 0 in like:
            results = self._empty(options, shapes, is_resident)
        else:
            inputs = [(name, _argument(given[name], array)) for name, array in arrays.items()]
            call = (inputs, uniforms, steps, options.step_index, options.workgroups)
            if is_resident and not options.outputs:
                results = self._into_arrays(call, shapes, options)
            else:
                results = self._into_host(call, shapes, options)
        return results[0] if len(results) == 1 else tuple(results)

    def _named(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Mapping[str, Any]:
        if args:
            if len(args) > len(self.inputs):
                raise ArgumentTypeError(
                    f"{self.name} has {len(self.inputs)} inputs, but was given {len(args)} "
                    "arguments by position; give uniforms by name"
                )
            by_position = dict(zip(self.inputs, args, strict=False))
            for name in by_position.keys() & kwargs.keys():
                raise ArgumentTypeError(f"{self.name} was given {name} twice")
            kwargs = {**by_position, **kwargs}

        for name in kwargs:
            if name not in self.names:
                known = ", ".join([*self.inputs, *self.uniforms]) or "none"
                raise ArgumentTypeError(
                    f"{self.name} has no input or uniform called {name!r}; it has {known}"
                )
        without_default = [one.name for one in self.uniforms.values() if one.default is None]
        missing = [name for name in (*self.inputs, *without_default) if name not in kwargs]
        if missing:
            raise ArgumentTypeError(f"{self.name} was not given {', '.join(missing)}")
        return kwargs

    def _shape_to_follow(self, options: Options, arrays: Mapping[str, _array.Array]) -> Shape:
        """A shape with the outputs' rows and columns. It is the library's rule, with NumPy's axes."""
        if options.shape is not None:
            return options.shape
        if options.outputs:
            return options.outputs[0].shape
        broadcast = []
        for name, array in arrays.items():
            if self.inputs[name].access in ("point", "window"):
                return array._shape
            if self.inputs[name].access == "broadcast":
                broadcast.append(array._shape[:2])
        if broadcast:
            return np.broadcast_shapes(*broadcast)
        for array in arrays.values():
            return array._shape
        raise InvalidArgumentError(
            f"{self.name} has no input to give its output a shape; call kernel.over(shape)(...)"
        )

    def _empty(self, options: Options, shapes: list[Shape], is_resident: bool) -> list[Result]:
        """Dask tries a function on an empty array, to learn its dtype."""
        if is_resident and not options.outputs:
            return [self.context.zeros(shape) for shape in shapes]
        return self._checked_outputs(options, shapes)

    def _into_arrays(
        self, call: _native.Call, shapes: list[Shape], options: Options
    ) -> list[Result]:
        is_plain = len(shapes) == 1 and options.shape is None and not options.outputs
        outputs = self.native.run(call, None if is_plain else _grid.natural_grid(shapes[0])[:2])
        return [
            _array.Array._of(self.context, floats, shape, FLOAT)
            for floats, shape in zip(outputs, shapes, strict=True)
        ]

    def _into_host(self, call: _native.Call, shapes: list[Shape], options: Options) -> list[Result]:
        results = self._checked_outputs(options, shapes)
        # A compute shader of the user's own cannot be cut into blocks.
        if self.has_raw:
            for result, array in zip(
                results, self._into_arrays(call, shapes, options), strict=True
            ):
                result[...] = _storage.download(array)
            return results

        buffers = [argument for _, argument in call[0] if isinstance(argument, np.ndarray)]
        with contextlib.ExitStack() as stack:
            sinks: list[NDArray] = []
            for result in results:
                sinks.append(stack.enter_context(_streaming.sink(result, buffers + sinks)))
            self.native.stream(call, sinks)
        return results

    def _checked_outputs(self, options: Options, shapes: list[Shape]) -> list[Result]:
        outputs = options.outputs or (None,) * len(shapes)
        if len(outputs) != len(shapes):
            raise InvalidArgumentError(
                f"{self.name} has {len(shapes)} outputs, but was given {len(outputs)} to fill"
            )
        return list(map(_streaming.checked_output, outputs, shapes))


def _argument(given: Any, array: _array.Array) -> _native.Floats | _native.Mipmaps | NDArray:
    if isinstance(given, _mipmaps.Mipmaps):
        return given._in(array._context)
    if given is array or array.size == 0:
        return _storage.floats(array)
    return _streaming.source(np.asanyarray(array._data))


def numbers(value: Any, glsl_type: str) -> list[float]:
    """The numbers of a uniform's value, in GLSL's order."""
    if isinstance(value, (float, int)):
        return [value]
    array = _host.checked(value)
    if array.dtype.kind == "c":
        raise ArgumentTypeError("a uniform cannot be complex; declare a vec2, and give it a pair")
    matrix = _MATRIX.match(glsl_type)
    if matrix and array.shape[-2:] == (int(matrix[2] or matrix[1]), int(matrix[1])):
        # NumPy lists a matrix by rows, and GLSL by columns.
        array = array.swapaxes(-2, -1)
    return array.astype(np.float64).ravel().tolist()


def _output_shape(like: Shape, channels: int) -> Shape:
    if channels > 1:
        return (*_grid.natural_grid(like)[:2], channels)
    # One channel has no axis of its own, unless the input had one for it.
    return like if like[2:] == (1,) else like[:2]
