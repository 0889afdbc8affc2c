"""The processor or the GPU: which one runs the networks."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from yeoron.errors import YeoronError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

DEVICES = ("auto", "cpu", "cuda")
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
_asked = ["auto"]
"""One choice for the whole process, since the networks run on threads of their own."""


def device_named(device: str | None) -> str:
    name = (device or "auto").strip().lower()
    if name not in DEVICES:
        raise YeoronError(f"--device {device} is not known. Give one of {', '.join(DEVICES)}.")
    return name


@contextmanager
def using_device(device: str | None) -> Iterator[None]:
    """Score on this device inside the block. None leaves the choice as it is."""
    name = _asked[-1] if device is None else device_named(device)
    if name == "cuda" and not _cuda_works():
        raise YeoronError(
            "--device cuda needs an NVIDIA GPU that ONNX Runtime can use. Install "
            "onnxruntime-gpu in place of onnxruntime, or give --device cpu."
        )
    _asked.append(name)
    try:
        yield
    finally:
        _asked.pop()


def device_in_use() -> str:
    return "cuda" if _asked[-1] != "cpu" and _cuda_works() else "cpu"


def training_device(device: str | None) -> str:
    """Where PyTorch is to train: "cuda" or "cpu"."""
    import torch

    name = device_named(device)
    if name == "cuda" and not torch.cuda.is_available():
        raise YeoronError(
            "--device cuda needs an NVIDIA GPU and a CUDA build of PyTorch. "
            "Install one, or give --device cpu."
        )
    return "cuda" if name != "cpu" and torch.cuda.is_available() else "cpu"


class Session:
    """An ONNX network that runs on the device in use."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        self._path, self._threads = path, threads
        self._loaded: dict[str, InferenceSession] = {}
        self._loading = Lock()

    def __getattr__(self, name: str) -> Any:
        device = device_in_use()
        with self._loading:
            if device not in self._loaded:
                self._loaded[device] = _load(self._path, device, self._threads)
        return getattr(self._loaded[device], name)


def _load(path: Path, device: str, threads: int = 1) -> "InferenceSession":
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    providers = dict.fromkeys([_PROVIDERS[device], _PROVIDERS["cpu"]])
    return onnxruntime.InferenceSession(path, options, list(providers))


@cache
def _cuda_works() -> bool:
    """A GPU build lists CUDA even without a card or a driver, so a small network is tried."""
    import onnxruntime

    if _PROVIDERS["cuda"] not in onnxruntime.get_available_providers():
        return False
    onnxruntime.preload_dlls()  # Finds the CUDA libraries that pip installed.
    trial = _load(Path(__file__).parent / "weights" / "forecaster" / "model.onnx", "cuda")
    return _PROVIDERS["cuda"] in trial.get_providers()
