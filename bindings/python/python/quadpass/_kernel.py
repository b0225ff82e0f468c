"""Users' kernels, and chains of them."""

from __future__ import annotations

import copy
import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Never

import numpy as np

from . import _calls, _checks, _context, _declared, _portability, _recipes
from ._errors import ArgumentTypeError, CompileError, InvalidArgumentError, UnsupportedError, public
from ._types import NDArray, Result

if TYPE_CHECKING:
    from ._context import Context


class Kernel:
    """A function that computes each element of an array. `Context.kernel` makes one.

    Call it with its inputs and uniforms by name. Inputs may also come by position, in their declared
    order. If any is an `Array`, or there is no input, the result stays on the GPU. If all are
    ndarrays, they are streamed. A kernel of several outputs returns a tuple.

    A uniform that has a default may be left out. A matrix is NumPy's: `m * v` in GLSL is `m @ v`.

    It pickles as its text and includes. Another process compiles those on a context of its own, at
    the first call.
    """

    __module__ = "quadpass"

    _context: Context
    _recipe: _recipes.Recipe
    _options: _calls.Options
    _compiled: _calls.Compiled | None

    def __init__(self, *args: Never, **kwargs: Never) -> None:
        raise ArgumentTypeError("make a Kernel with a context's kernel or expression, or a Chain")

    @staticmethod
    def _of(context: Context, recipe: _recipes.Recipe) -> Kernel:
        kernel = object.__new__(Kernel)
        kernel._context = context
        kernel._recipe = recipe
        kernel._options = _calls.Options()
        kernel._compiled = None
        return kernel

    def _compile(self) -> _calls.Compiled:
        if self._compiled is None:
            native = self._recipe.compile(self._context._open())
            has_raw = any(one.raw is not None for one in self._recipe.definitions())
            self._compiled = _calls.Compiled(self._context, native, has_raw)
        return self._compiled

    @public
    def __call__(self, /, *inputs: Any, **arguments: Any) -> Result:
        """Runs the kernel once."""
        return self._compile().run(self._options, None, inputs, arguments)

    @public
    def steps(self, count: int, /, *inputs: Any, **arguments: Any) -> Result:
        """Runs the kernel `count` times, and returns the outputs of the last.

        After each step the outputs replace the inputs that were declared first, in order, and
        `step_index` goes up by one. The arrays that are given stay as they are. Where it pays, one
        pass takes many steps.
        """
        count = _checks.count("the count of steps", count)
        return self._compile().run(self._options, count, inputs, arguments)

    @public
    def into(self, *outputs: NDArray) -> Kernel:
        """The same kernel, streaming its outputs into these float32 ndarrays or memmaps."""
        if not outputs or not all(isinstance(one, np.ndarray) for one in outputs):
            raise ArgumentTypeError("into takes an ndarray or a memmap for each output")
        return self._with(outputs=outputs)

    @public
    def over(
        self, shape: int | Sequence[int], *, workgroups: tuple[int, int, int] | None = None
    ) -> Kernel:
        """The same kernel with outputs of this shape, `(H, W)` or `(N,)`, whatever its inputs'.

        A `RawCompute` kernel then runs these `workgroups`, and not just enough to cover the output.
        """
        sides = _context.checked_shape(shape)
        if len(sides) not in (1, 2):
            raise InvalidArgumentError(
                f"the shape must be (H, W) or (N,), with no channels, not {sides}"
            )
        if workgroups is not None:
            workgroups = _checks.counts_xyz("workgroups", workgroups)
        return self._with(shape=sides, workgroups=workgroups)

    @public
    def step_index(self, index: int) -> Kernel:
        """The same kernel, with a `step_index` that starts here and not at 0."""
        return self._with(step_index=_checks.count("a step's index", index))

    def _with(self, **options: Any) -> Kernel:
        other = Kernel._of(self._context, self._recipe)
        other._compiled = self._compiled
        other._options = dataclasses.replace(self._options, **options)
        return other

    @property
    def context(self) -> Context:
        """The context that it runs in."""
        return self._context

    @property
    def inputs(self) -> tuple[_declared.DeclaredInput, ...]:
        """Its inputs, in the order that a call takes them by position."""
        return tuple(self._compile().inputs.values())

    @property
    def uniforms(self) -> tuple[_declared.DeclaredUniform, ...]:
        """Its uniforms, with any defaults and ranges."""
        return tuple(self._compile().uniforms.values())

    @property
    def output_channels(self) -> tuple[int, ...]:
        """The channels of each output."""
        return tuple(self._compile().channels)

    def check(self) -> dict[str, _portability.Verdict]:
        """Whether it would compile on each profile, as `quadpass.check`."""
        return _portability.verdicts(self._recipe, self._context._settings.device)

    def assert_portable(self) -> None:
        """For a test: raises `CompileError` unless it compiles on every profile."""
        verdicts = self.check().items()
        complaints = [f"on {name}: {verdict.reason}" for name, verdict in verdicts if not verdict]
        if complaints:
            raise CompileError("\n".join(complaints))

    def generated_glsl(self) -> list[str]:
        """The shaders that the driver is given."""
        return self._compile().native.generated_glsl()

    def __repr__(self) -> str:
        compiled = self._compiled
        if compiled is None:
            return "<quadpass.Kernel, not yet compiled>"
        uniforms = [f"{one.name}: {one.type}" for one in compiled.uniforms.values()]
        parameters = ", ".join([*compiled.inputs, *uniforms])
        outputs = ", ".join("float" if count == 1 else f"vec{count}" for count in compiled.channels)
        return f"<quadpass.Kernel {compiled.name}({parameters}) -> {outputs}>"

    def __getstate__(self) -> dict[str, Any]:
        if self._options.outputs:
            raise UnsupportedError("a pickle of kernel.into(...) would fill a copy of the output")
        return {**vars(self), "_compiled": None}


def compiled(context: Context, recipe: _recipes.Recipe) -> Kernel:
    """A kernel whose mistakes have been raised already."""
    kernel = Kernel._of(context, recipe)
    kernel._compile()
    return kernel


class Chain:
    """Kernels that run one after another as one kernel, and share a pass where that pays.

    It reads like a list of assignments: an input reads the latest output of its own name, and one that
    finds none is an input of the chain.

        energy = Chain().then(slope, "d").then(square, "e").build("e")
    """

    __module__ = "quadpass"

    def __init__(self) -> None:
        self._links: tuple[tuple[Kernel, tuple[str, ...]], ...] = ()

    @public
    def then(self, kernel: Kernel, *outputs: str) -> Chain:
        """A longer chain, which ends with `kernel` and gives its outputs these names."""
        if not isinstance(kernel, Kernel):
            raise ArgumentTypeError(f"a chain is made of kernels, and not {type(kernel).__name__}")
        options = kernel._options
        if options.outputs or options.shape is not None or options.step_index:
            raise InvalidArgumentError("call into, over or step_index on the chain's own kernel")
        if self._links and kernel.context is not self._links[0][0].context:
            raise InvalidArgumentError(
                "this kernel belongs to another context than the chain's first"
            )
        longer = copy.copy(self)
        longer._links = (*self._links, (kernel, outputs))
        return longer

    @public
    def build(self, *results: str) -> Kernel:
        """The kernel whose outputs are the latest of these names.

        Its `steps` replace the inputs that have the name of a result.
        """
        if not self._links:
            raise InvalidArgumentError("a chain needs at least one kernel")
        links = tuple((kernel._recipe, outputs) for kernel, outputs in self._links)
        return compiled(self._links[0][0].context, _recipes.Links(links, results))

    def __repr__(self) -> str:
        links = "; ".join(", ".join(outputs) for _, outputs in self._links)
        return f"<quadpass.Chain that gives {links or 'nothing'}>"
