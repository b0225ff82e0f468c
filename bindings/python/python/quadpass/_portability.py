"""Would a kernel compile on each profile?"""

from __future__ import annotations

import dataclasses

from . import _recipes, _sources
from ._errors import public
from ._records import Record
from ._settings import Settings


@dataclasses.dataclass(frozen=True, init=False)
class Verdict(Record):
    """What `check` found on one profile. It is true only if the kernel compiles there.

    Attributes:
        status: "compiles", "fails", or "unavailable" if this machine cannot open the profile.
        reason: The compiler's complaint, or the driver's.
    """

    status: str
    reason: str

    def __bool__(self) -> bool:
        return self.status == "compiles"


def verdicts(recipe: _recipes.Recipe, device: int | None) -> dict[str, Verdict]:
    """For a chain, each profile has the verdict on the first kernel that does not compile there."""
    settings = Settings(device=device).native()
    found: dict[str, Verdict] = {}
    for definition in recipe.definitions():
        for profile, status, reason in definition.native().check(settings):
            if found.get(profile, True):
                found[profile] = Verdict._of(status=status, reason=reason)
    return found


@public
def check(
    source: _sources.Source,
    inputs: _recipes.Inputs = None,
    uniforms: _recipes.Uniforms = None,
    *,
    name: str | None = None,
    raw: _recipes.RawCompute | None = None,
    defines: _recipes.Defines = None,
    includes: _sources.Includes = None,
    device: int | None = None,
) -> dict[str, Verdict]:
    """Compiles a kernel on each of `PROFILES`, and holds it to that profile's version of GLSL.

    The arguments are those of `Context.kernel`. A mistake in the source is a verdict, and raises
    nothing.
    """
    definition = _recipes.define_glsl(
        name, source, inputs, uniforms, raw=raw, defines=defines, includes=includes
    )
    return verdicts(definition, device)
