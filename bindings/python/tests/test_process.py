"""Forks, exits and Ctrl-C. Each test is a program in a process of its own."""

import os
import platform
import textwrap

import pytest
from support import assert_prints, run_python

needs_posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no fork, nor such signals")

# `endless` would take years. `interrupt` has Ctrl-C pressed once `started()` holds.
PRELUDE = """
import os, signal, sys, threading, time, warnings
warnings.simplefilter("ignore", DeprecationWarning)
signal.signal(signal.SIGINT, signal.default_int_handler)
gpu = qp.Context()
x = gpu.full((64, 64), 1)
drift = gpu.kernel("float kernel(ivec2 p) { return u(1, 0) + 1.0; }", {"u": qp.Window(1)})

def endless():
    drift.steps(10**15, u=x)

def interrupt(work, started=lambda: time.sleep(0.3) or True):
    def press():
        while not started():
            time.sleep(0.001)
        os.kill(os.getpid(), signal.SIGINT)
    threading.Thread(target=press).start()
    try:
        work()
    except KeyboardInterrupt:
        print("stopped")

def keep_busy(work):
    threading.Thread(target=work, daemon=True).start()
    time.sleep(0.3)
"""


def program(text):
    return PRELUDE + textwrap.dedent(text)


@needs_posix
def test_ctrl_c_stops_long_work_and_the_context_goes_on():
    assert_prints(program("interrupt(endless); print(float(qp.sum(x)))"), "stopped\n4096.0")


@needs_posix
def test_ctrl_c_stops_a_call_that_waits_behind_another_thread_s():
    text = """
        keep_busy(endless)
        with gpu.as_default():
            interrupt(lambda: qp.blur(np.ones(3), 1))
    """
    assert_prints(program(text), "stopped")


@needs_posix
def test_an_output_is_not_written_after_ctrl_c():
    text = """
        small = qp.Context(memory_budget=2**20)
        source = '''float kernel(ivec2 p) {
            float total = 2.0;
            for (int i = 0; i < 10000; i++) total += 1e-4 * sin(total + float(p.x));
            return total;
        }'''
        out = np.zeros((20000, 4000), np.float32)
        interrupt(small.kernel(source).into(out), started=lambda: out[0, 0] != 0)
        written = np.count_nonzero(out)
        small.finish()
        print(0 < written == np.count_nonzero(out) < out.size)
    """
    assert_prints(program(text), "stopped\nTrue")


@needs_posix
def test_a_signal_s_handler_may_use_the_gpu_during_a_call():
    text = """
        def handler(*_):
            print(qp.sum([1, 2]))
            raise KeyboardInterrupt
        signal.signal(signal.SIGINT, handler)
        interrupt(endless)
    """
    assert_prints(program(text), "3.0\nstopped")


@needs_posix
@pytest.mark.parametrize("busy", ["", "keep_busy(endless)"])
@pytest.mark.parametrize("leave", ["sys.exit", "os._exit"])
def test_a_forked_child_raises_and_can_exit(busy, leave):
    text = f"""
        other = qp.Context().full(2, 3)
        {busy}
        child = os.fork()
        if child == 0:
            calls = [qp.Context, qp.diagnose, qp.devices, gpu.finish, gpu.close, x.tolist, endless]
            calls += [lambda: x + 1, lambda: qp.blur([1], 1), lambda: gpu.asarray([1])]
            calls += [x.ravel, lambda: qp.sum([])]
            for call in calls:
                try:
                    call()
                    os._exit(1)
                except qp.ForkError as error:
                    assert "spawn" in str(error)
            assert "ForkError" in repr(other)
            del other, x, drift, gpu, calls
            {leave}(7)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), float(qp.sum(other)))
    """
    assert_prints(program(text), "7 6.0")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has on_exit")
def test_a_forked_child_does_not_run_the_driver_s_exit_handler():
    # NVIDIA's would hang. This one stands in for it.
    text = """
        import ctypes
        child = os.fork()
        if child == 0:
            libc = ctypes.CDLL(None)
            libc.on_exit(libc.abort, None)
            print("bye")
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    """
    assert_prints(program(text), "bye\n7")


@needs_posix
def test_a_fork_before_the_first_context_does_no_harm():
    text = """
        import multiprocessing, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(qp.sum, ([1, 2],)), qp.sum([3, 4]))
    """
    assert_prints(text, "3.0 7.0")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "keep_busy(endless)",
        "keep_busy(lambda: [qp.blur(np.ones((300, 300)), 2).size for _ in range(10**9)])",
        "keep_busy(lambda: [qp.Context().zeros(1).size for _ in range(10**9)])",
        "for number in range(500): x = x + number",
        "import ctypes; ctypes.pythonapi.Py_IncRef(ctypes.py_object(x))",
    ],
    ids=["idle", "endless", "streaming", "opening", "queued", "leaked"],
)
def test_an_exit_at_any_moment(text):
    finished = run_python(program(text) + "\nsys.exit(5)")
    assert (finished.returncode, finished.stderr) == (5, "")


def test_arrays_work_until_the_very_end():
    text = """
        import atexit

        class Last:
            def __del__(self):
                print(self.array.tolist())

        last = Last()
        last.array = qp.Context().full(1, 2)
        atexit.register(lambda: print(qp.sum([1, 2])))
    """
    assert_prints(text, "3.0\n[2.0]")
