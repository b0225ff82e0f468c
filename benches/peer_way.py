"""What all the peers share: a way to do a case, and calls into CUDA code."""

import ctypes
import functools
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch  # type: ignore[import-not-found, unused-ignore]

TOLERANCE = 1e-5


class PeerError(Exception):
    """A peer refused the work."""


@dataclass
class Way:
    """One way in which a peer does a case. `run` returns its result."""

    peer: str
    method: str
    run: Callable[[], Any]
    expected: Any
    bound: Any = TOLERANCE

    def is_correct(self) -> bool:
        """Whether a run is within `bound` of the float64 reference everywhere."""
        result = torch.as_tensor(self.run(), device="cuda").reshape(self.expected.shape)
        return bool(((result - self.expected).abs() <= self.bound).all())


def wait() -> None:
    """Returns when the card has finished all work."""
    torch.cuda.synchronize()


def card() -> dict[str, str]:
    """The card's name and its driver's version."""
    query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
    driver = subprocess.check_output(query, text=True).split()[0]
    return {"card": torch.cuda.get_device_name(), "driver": driver}


@functools.cache
def cuda_library() -> ctypes.CDLL:
    """Builds and loads the CUDA files beside this one."""
    sources = map(str, Path(__file__).parent.glob("*.cu"))
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "cuda_peers.so")
        flags = ["-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC"]
        command = ["nvcc", *flags, *sources, "-o", str(library)]
        subprocess.run([*command, "-lnppif", "-lnppc"], check=True)
        return ctypes.CDLL(str(library))


def cuda_call(name: str, result: Any, *arguments: Any) -> Callable[[], Any]:
    """Binds a CUDA function that fills `result`; tensors become pointers."""
    function = getattr(cuda_library(), name)

    def run() -> Any:
        status = function(
            *(
                ctypes.c_void_p(a.data_ptr()) if torch.is_tensor(a) else a
                for a in arguments
            )
        )
        if status != 0:
            raise PeerError(f"{name} returned {status}")
        return result

    return run


def noise(*shape: int) -> Any:
    """Uniform values in -1..1 on the card."""
    return torch.rand(shape, device="cuda") * 2 - 1
