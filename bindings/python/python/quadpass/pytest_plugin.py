"""The fixture `quadpass_context`. pytest finds this module by itself once quadpass is installed."""

import os
from collections.abc import Iterable, Iterator

import pytest

from . import PROFILES, Context, UnsupportedError

_OPEN = pytest.StashKey[dict[str, Context]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("quadpass").addoption(
        "--quadpass-profiles",
        default=",".join(PROFILES),
        metavar="NAMES",
        help="the profiles that quadpass_context takes in turn (default: %(default)s)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "quadpass_profiles(*names): the only profiles that quadpass_context takes"
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "_quadpass_profile" not in metafunc.fixturenames:
        return
    profiles = metafunc.config.getoption("--quadpass-profiles").split(",")
    _ensure_known(profiles)
    marker = metafunc.definition.get_closest_marker("quadpass_profiles")
    if marker is not None:
        # With no name at all, the test would be skipped everywhere.
        if not marker.args:
            raise pytest.UsageError('quadpass_profiles needs names, such as ("gles3", "gles31")')
        _ensure_known(marker.args)
        profiles = [profile for profile in profiles if profile in marker.args]
    metafunc.parametrize("_quadpass_profile", profiles)


def _ensure_known(profiles: Iterable[str]) -> None:
    for profile in profiles:
        if profile not in PROFILES:
            raise pytest.UsageError(
                f"there is no profile called {profile!r}; choose from {', '.join(PROFILES)}"
            )


@pytest.fixture
def quadpass_context(request: pytest.FixtureRequest, _quadpass_profile: str) -> Iterator[Context]:
    """A quadpass.Context. The test runs once on each profile, which is the default context meanwhile.

    `@pytest.mark.quadpass_profiles("gles3", "gles31")` narrows the profiles.
    A profile that the driver lacks is skipped, unless CI=true. With no GL at all, the test fails.
    """
    # Tests share a context for each profile, and so the programs that it has compiled.
    contexts = request.config.stash.setdefault(_OPEN, {})
    context = contexts.get(_quadpass_profile)
    if context is None or context._is_closed:
        context = contexts[_quadpass_profile] = _open(_quadpass_profile)
    with context.as_default():
        yield context


def _open(profile: str) -> Context:
    try:
        context = Context(profile)
    except UnsupportedError as error:
        reason = str(error)
    else:
        # With no float target, gles2 turns into gles2-rgba8.
        if context.info.profile == profile:
            return context
        reason = f"the driver runs it as {context.info.profile}"
    # This raises if no profile at all will open.
    Context()
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    give_up(f"this machine cannot open {profile}: {reason}")
