"""Contexts, the doctor, and the pytest plugin."""

import os
import sys

import numpy as np
import pytest
from support import assert_same, run_python

import quadpass as qp


def test_settings():
    gpu = qp.Context(profile="gles2", path="auto", max_texture_size=64, memory_budget=2**24)
    info = gpu.info
    assert (info.profile, info.path) == ("gles2", "fragment")
    assert (info.max_texture_size, info.memory_budget) == (64, 2**24)
    assert repr(gpu) == f"<quadpass.Context gles2 on {info.renderer}>"
    assert qp.devices()[0].name == info.renderer


@pytest.mark.parametrize(
    ("settings", "kind", "words"),
    [
        ({"profile": "gl99"}, ValueError, "gles2"),
        ({"profile": 3}, TypeError, "profile"),
        ({"path": "fast"}, ValueError, "fragment"),
        ({"profile": "gl21", "path": "compute"}, qp.UnsupportedError, "compute"),
        ({"max_texture_size": 1}, ValueError, "64"),
        ({"memory_budget": -1}, ValueError, "memory_budget"),
        ({"device": 99}, qp.NoDriverError, "99"),
    ],
)
def test_settings_that_are_refused(settings, kind, words):
    with pytest.raises(qp.Error, match=words) as caught:
        qp.Context(**settings)
    assert isinstance(caught.value, kind)


def test_as_default():
    gpu = qp.Context("gl21")
    draws = gpu.stats().draws
    with gpu.as_default():
        assert qp.default_context() is gpu
        qp.sqrt(np.ones(3))
    assert gpu.stats().draws > draws
    assert qp.default_context() is not gpu


def test_close():
    gpu = qp.Context()
    array = gpu.zeros(2)
    gpu.close()
    gpu.close()
    for use in (lambda: array + 1, array.tolist, gpu.finish, lambda: gpu.zeros(1)):
        with pytest.raises(qp.ContextLostError):
            use()
    assert "ContextLostError" in repr(array)


def test_a_with_block_chooses_a_context_and_closes_it():
    before = qp.default_context()
    with pytest.raises(ZeroDivisionError), qp.Context("gl21") as outer:
        with qp.Context() as inner:
            assert qp.default_context() is inner
        assert qp.default_context() is outer
        raise ZeroDivisionError
    assert qp.default_context() is before
    for closed in (outer, inner):
        with pytest.raises(qp.ContextLostError):
            closed.zeros(1)


def test_a_closed_default_context_is_replaced():
    qp.default_context().close()
    assert_same(qp.sqrt([4]), [2.0])


def test_the_doctor():
    report = qp.diagnose("gles2")
    assert (report.passed, report.error, report.info.profile) == (True, None, "gles2")
    (self_test,) = report.self_tests
    (blur,) = (check for check in self_test.checks if check.name == "blur")
    assert blur.max_error <= blur.tolerance
    assert report.info.renderer in str(report)


def test_the_doctor_reports_what_would_be_raised():
    report = qp.diagnose(device=99)
    assert (report.passed, report.info) == (False, None)
    assert "99" in report.error
    assert report.error in str(report)


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a variable hide the drivers")
def test_a_machine_with_no_driver(pytester, monkeypatch):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", os.devnull)
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "NoDriverError" in run_python("qp.blur([1], 1)").stderr
    assert pytester.run(sys.executable, "-m", "quadpass").ret == 1
    pytester.makepyfile("def test_it(quadpass_context): pass")
    pytester.runpytest_subprocess().assert_outcomes(errors=len(qp.PROFILES))


def test_the_fixture_runs_a_test_on_each_profile(pytester):
    pytester.makepyfile("""
        import quadpass as qp

        def test_it(quadpass_context, request):
            assert request.node.name == f"test_it[{quadpass_context.info.profile}]"
            assert qp.default_context() is quadpass_context
    """)
    outcomes = pytester.runpytest_subprocess().parseoutcomes()
    assert outcomes.get("passed", 0) + outcomes.get("skipped", 0) == len(qp.PROFILES)
    pytester.runpytest_subprocess("--quadpass-profiles=gl21,gles2").assert_outcomes(passed=2)


def test_a_marker_narrows_the_profiles(pytester):
    pytester.makepyfile("""
        import pytest

        @pytest.mark.quadpass_profiles("gles2", "gl21")
        def test_it(quadpass_context):
            assert quadpass_context.info.profile in ("gles2", "gl21")
    """)
    pytester.runpytest_subprocess("--strict-markers").assert_outcomes(passed=2)
    pytester.runpytest_subprocess("--quadpass-profiles=gl21,gl33").assert_outcomes(passed=1)
    pytester.runpytest_subprocess("--quadpass-profiles=gl33").assert_outcomes(skipped=1)


@pytest.mark.parametrize(("names", "words"), [("'gl99'", "no profile called"), ("", "needs names")])
def test_a_mistake_in_the_marker(pytester, names, words):
    pytester.makepyfile(f"""
        import pytest

        @pytest.mark.quadpass_profiles({names})
        def test_it(quadpass_context): pass
    """)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(errors=1)
    assert words in result.stdout.str()
