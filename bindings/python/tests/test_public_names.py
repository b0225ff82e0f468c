"""What the package shows, and what it keeps to itself."""

import inspect
import re
from pathlib import Path

import pytest

import quadpass as qp

MANUAL = Path(__file__).parents[3] / "docs/python.md"
CLASSES = (qp.Array, qp.Context, qp.Kernel, qp.Chain, qp.Mipmaps)


def public_names(thing):
    # pytest adds names such as `@py_builtins` to the modules of a plugin.
    return {name for name in vars(thing) if not name.startswith(("_", "@"))}


def test_no_other_name_shows():
    # pytest has imported the plugin.
    assert public_names(qp) - {"pytest_plugin"} == set(qp.__all__)
    assert public_names(qp.fft) == set(qp.fft.__all__)


def test_everything_public_has_a_docstring():
    things = [getattr(qp, name) for name in qp.__all__ if name != "PROFILES"]
    things += [getattr(qp.fft, name) for name in qp.fft.__all__]
    for kind in CLASSES:
        things += [getattr(kind, name) for name in public_names(kind)]
    assert [thing for thing in things if not inspect.getdoc(thing)] == []


def test_the_manual_mentions_every_name():
    code = re.findall(r"```.*?```|`.*?`", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    mentioned = set(re.findall(r"\w+", " ".join(code)))
    names = {*qp.__all__, *qp.fft.__all__}
    for kind in (qp.Context, qp.Kernel, qp.Chain):
        names |= public_names(kind)
    assert names - mentioned == set()


@pytest.mark.parametrize(
    "kind",
    [qp.Array, qp.Kernel, qp.Info, qp.Stats, qp.Device, qp.Report, qp.Verdict, qp.DeclaredInput],
)
def test_what_only_quadpass_makes(kind):
    with pytest.raises(qp.ArgumentTypeError, match="make"):
        kind()


def test_settings_that_may_grow_are_given_by_keyword():
    for wrong in (
        lambda: qp.Context("gl33", "auto"),
        lambda: qp.Window(1, "constant", 3),
        lambda: qp.Anywhere("constant", 3),
        lambda: qp.Sampler("linear", "constant", 3),
        lambda: qp.RawCompute((8, 8, 1), 4),
    ):
        with pytest.raises(TypeError, match="positional"):
            wrong()
