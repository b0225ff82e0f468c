"""GLSL as a user gives it: a text or a file, and the files that it includes.

All are read when a kernel is made, and kept as texts. So a kernel pickles without its folder.
"""

from __future__ import annotations

import codecs
import os
import pathlib
import re
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

from . import _native
from ._errors import ArgumentTypeError, InvalidArgumentError

# A text, or the path of its file.
Source: TypeAlias = str | os.PathLike[str]
# The text for each path; or a function that gives it, and raises `FileNotFoundError` for none.
Includes: TypeAlias = Mapping[str, str] | Callable[[str], str] | None
# What messages call a text, and the text.
NamedText: TypeAlias = tuple[str, str]

# One line with an extension and none of GLSL's punctuation, such as `fx/glow.glsl`.
_FILE_NAME = re.compile(r"[^\n#;{}]+\.[A-Za-z]\w*")


def named_text(name: str, source: Source) -> NamedText:
    """A text is called `name`. A file is called by its path, which says where its includes are."""
    if isinstance(source, os.PathLike):
        return os.fspath(source), _read_file(source)
    if not isinstance(source, str):
        raise ArgumentTypeError(
            f"the source of the {name} must be a str or a pathlib.Path, not {type(source).__name__}"
        )
    if _FILE_NAME.fullmatch(source):
        raise InvalidArgumentError(
            f"a str is the GLSL itself; to read a file, give pathlib.Path({source!r})"
        )
    return name, source


def included(
    includes: Includes,
    sources: Iterable[Source | None],
    includer: _native.Definition | _native.ShaderTexts,
) -> tuple[NamedText, ...]:
    """The texts that `includer`, which was made from `sources`, may include.

    With no `includes`, they come from disk if one of the sources did.
    """
    if includes is None:
        has_file = any(isinstance(source, os.PathLike) for source in sources)
        includes = _read_file if has_file else {}
    if callable(includes):
        return _asked_for(includer, includes)
    if not isinstance(includes, Mapping):
        raise ArgumentTypeError(
            f"includes is a dict of texts, or a function that reads one, and not {includes!r}"
        )
    return tuple((os.fspath(path), _checked(path, text)) for path, text in includes.items())


def _read_file(path: str | os.PathLike[str]) -> str:
    """As the command line reads one: UTF-8, or UTF-16 with a byte-order mark."""
    data = pathlib.Path(path).read_bytes()
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Only a comment can hold anything but ASCII, so bytes that are not UTF-8 do no harm.
    return data.decode("utf-16" if is_utf16 else "utf-8", errors="replace")


def _asked_for(
    includer: _native.Definition | _native.ShaderTexts, read: Callable[[str], str]
) -> tuple[NamedText, ...]:
    """Each path that `includer` includes, and what `read` gives for it."""
    found: dict[str, str] = {}

    def read_and_note(path: str) -> str | None:
        try:
            text = read(path)
        except FileNotFoundError:
            # The compiler will say so, with the line that includes it.
            return None
        found[path] = _checked(path, text)
        return text

    includer.visit_includes(read_and_note)
    return tuple(found.items())


def _checked(path: str, text: object) -> str:
    if not isinstance(text, str):
        raise ArgumentTypeError(f"the text of {path} must be a str, not {type(text).__name__}")
    return text
