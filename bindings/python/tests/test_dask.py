"""Pickles, and the Dask cluster that they are for."""

import functools
import os
import pickle

import dask.array as da
import numpy as np
import pytest
from dask.distributed import Client, LocalCluster
from support import assert_prints, assert_same, heat_by_numpy, heat_kernel, noise

import quadpass as qp


def round_trip(thing):
    return pickle.loads(pickle.dumps(thing))


def test_in_its_own_process_a_pickle_has_the_same_context():
    gpu = qp.Context("gl21")
    plate = gpu.asarray(noise(4, 5))
    assert round_trip(gpu) is gpu
    assert_same(round_trip(heat_kernel(gpu))(plate, rate=0.2), heat_by_numpy(noise(4, 5), 0.2))
    for array in (plate, plate > 0, plate * 1j, qp.argsort(plate), plate[:0]):
        assert round_trip(array).context is gpu
        assert_same(round_trip(array), np.asarray(array), 0)
    assert round_trip(qp.Mipmaps(plate)).levels == 3


def test_another_process_opens_a_like_context_at_the_first_call():
    heat = heat_kernel(qp.Context("gles2", max_texture_size=128))
    program = f"""
        import pickle
        first, second = (pickle.loads({pickle.dumps(heat)!r}) for _ in range(2))
        print(first.context, first.context is second.context)
        print(first(u=[[0, 8, 0, 0]], rate=0.25), first.context.info.profile)
        print(first.context.info.max_texture_size)
    """
    assert_prints(program, "<quadpass.Context, not yet opened> True\n[[2. 4. 2. 0.]] gles2\n128")


def test_functions_and_errors_pickle():
    assert round_trip(qp.blur) is qp.blur
    assert round_trip(qp.fft.fft) is qp.fft.fft
    assert type(round_trip(qp.BoundsError("why"))) is qp.BoundsError


def test_reports_pickle(gpu):
    assert round_trip(gpu.info) == gpu.info
    assert round_trip(qp.devices()) == qp.devices()


def test_a_kernel_that_fills_an_output_does_not_pickle(gpu):
    with pytest.raises(qp.UnsupportedError, match="copy of the output"):
        pickle.dumps(heat_kernel(gpu).into(np.zeros(1, np.float32)))


def state_of_worker():
    return os.getpid(), repr(qp.default_context())


def test_map_overlap_on_a_cluster_equals_the_single_result(gpu, tmp_path):
    image = noise(90, 120)
    blocks = da.from_array(image, chunks=(30, 40))
    heat = heat_kernel(gpu)
    five_steps = functools.partial(heat.steps, 5)
    cases = [
        (qp.blur, {"sigma": 2, "border": "reflect"}, 8, "none"),
        (qp.sobel, {}, 1, "none"),
        (functools.partial(qp.sobel, output="dx"), {}, 1, "none"),
        (heat, {"rate": 0.2}, 1, "periodic"),
        (five_steps, {"rate": 0.2}, 5, "periodic"),
    ]
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    )
    with cluster, Client(cluster) as client:
        for function, options, depth, boundary in cases:
            tiled = da.map_overlap(function, blocks, depth=depth, boundary=boundary, **options)
            assert tiled.dtype == np.float32
            assert_same(tiled.compute(), function(image, **options), 1e-6)
        # The scheduler was free to give all of that to one of them.
        for address in cluster.scheduler.workers:
            there = client.submit(heat, image, rate=0.2, workers=[address], pure=False)
            assert_same(there.result(), heat_by_numpy(image, 0.2))
        workers = client.run(state_of_worker).values()

    assert len({os.getpid(), *(pid for pid, _ in workers)}) == 3
    assert [context for _, context in workers] == [repr(gpu)] * 2
