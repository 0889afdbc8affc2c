"""Ray Data as a `map`. Inputs travel with the work, so the machines need no disk in common."""

import logging
import os
import pickle
import re
import secrets
import site
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from yeoron.device import device_named, using_device
from yeoron.errors import YeoronError
from yeoron.progress import log

LOCAL = "local"
_WINDOW_BYTES = 512 * 2**20
"""How much input is handed to the cluster at a time."""
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
_ONE_THREAD = dict.fromkeys(["POLARS_MAX_THREADS", "RAYON_NUM_THREADS", "OMP_NUM_THREADS"], "1")


class Cluster:
    def __init__(self, device: str) -> None:
        self.device = device

    def map(
        self, work: Callable[[Any], Any], items: Iterable[Any], networks: bool
    ) -> Iterator[Any]:
        """In order. Ray gives the items of a worker that dies to another."""
        import pyarrow
        import ray

        device = self.device if networks else "cpu"
        task = partial(_on_worker, ray.cloudpickle.dumps(work), device)
        for window in _windows(items):
            inputs = ray.data.from_blocks([pyarrow.table({"item": [item]}) for item in window])
            inputs.context.execution_options.preserve_order = True
            inputs.context.enable_progress_bars = False
            results = inputs.map_batches(
                task,
                batch_size=None,
                batch_format="pyarrow",
                num_cpus=1,
                num_gpus=int(device == "cuda"),
                runtime_env={"env_vars": _ONE_THREAD},
            )
            for block in results.iter_batches(batch_size=None, batch_format="pyarrow"):
                for result in map(pickle.loads, block["item"].to_pylist()):
                    if isinstance(result, YeoronError):
                        raise result
                    yield result


def _windows(items: Iterable[Any]) -> Iterator[list[bytes]]:
    window, size = [], 0
    for item in map(pickle.dumps, items):
        window.append(item)
        if (size := size + len(item)) >= _WINDOW_BYTES:
            yield window
            window, size = [], 0
    if window:
        yield window


def _on_worker(work: bytes, device: str, block: Any) -> Any:
    import pyarrow

    results = []
    for item in block["item"].to_pylist():
        try:
            with using_device(device):
                result = pickle.loads(work)(pickle.loads(item))
        except YeoronError as error:  # Handed back as it is: Ray would wrap it in a traceback.
            result = error
        results.append(pickle.dumps(result))
    return pyarrow.table({"item": pyarrow.array(results, pyarrow.large_binary())})


@contextmanager
def joining(address: str | bool, device: str | None) -> Iterator[Cluster]:
    """Join the cluster at `address`, or start one for True. A program's own `ray.init` stands."""
    address = LOCAL if address is True else str(address)
    on_gpus = device_named(device) == "cuda"
    with ExitStack() as stack:
        stack.enter_context(_environment(RAY_USAGE_STATS_ENABLED="0"))
        try:
            import ray.data
        except ImportError:
            raise YeoronError("--ray needs the `ray` extra: pip install '.[ray]'.") from None
        if not ray.is_initialized():
            logging.getLogger("ray.data").setLevel(logging.ERROR)
            _start(stack) if address == LOCAL else _connect(address)
            stack.callback(ray.shutdown)
        resources = ray.cluster_resources()
        if on_gpus and not resources.get("GPU"):
            raise YeoronError("--device cuda: the Ray cluster has no GPU. Give --device cpu.")
        log.info(f"Ray: {resources.get('CPU', 0):.0f} cores.")
        yield Cluster("cuda" if on_gpus else "cpu")


def _start(stack: ExitStack) -> None:
    """A cluster on the loopback address, which talks to no other machine."""
    import ray

    # Without this file in its home, a head asks the clouds' metadata servers where it runs, even
    # with usage statistics off.
    home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    token = home / ".ray" / "auth_token"  # Keeps the machine's other users out.
    token.parent.mkdir(0o700)
    token.touch(0o600)
    token.write_text(secrets.token_hex())
    private = {"HOME": str(home), "USERPROFILE": str(home), "PYTHONUSERBASE": site.getuserbase()}
    stack.enter_context(_environment(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_AUTH_MODE="token"))
    constants = ray._private.ray_constants  # The first variable was read when Ray was imported.
    stack.callback(setattr, constants, "ENABLE_RAY_CLUSTER", constants.ENABLE_RAY_CLUSTER)
    constants.ENABLE_RAY_CLUSTER = False
    with _environment(**private):
        ray.init(LOCAL, num_cpus=pl.thread_pool_size(), include_dashboard=False, **_QUIET)


def _connect(address: str) -> None:
    import ray

    try:
        if place := re.fullmatch(r"\[?([^/]+?)\]?:(\d{1,5})", address):
            # Ray itself keeps trying for minutes.
            socket.create_connection((place[1], int(place[2])), timeout=10).close()
        elif address != "auto":
            raise ValueError("it is not HOST:PORT, `auto` or `local`")
        ray.init(address, **_QUIET)
    except (OSError, ValueError, OverflowError, RuntimeError, ray.exceptions.RayError) as error:
        raise YeoronError(
            f"--ray {address}: no Ray cluster could be joined ({error}). Give the address that "
            "`ray start --head` printed, on a machine that is part of that cluster."
        ) from error


@contextmanager
def _environment(**values: str) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            os.environ.pop(name) if value is None else os.environ.update({name: value})
