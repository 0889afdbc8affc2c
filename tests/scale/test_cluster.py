"""A real Ray cluster, with every node on the loopback address."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

import pytest

import yeoron

pytestmark = pytest.mark.skipif(
    not find_spec("ray") or sys.platform != "linux", reason="needs the ray extra, on Linux"
)


# Ray adds no worker to a cluster that it keeps on loopback, so its command line is told otherwise.
RAY_ON_LOOPBACK = """
from ray._private import ray_constants, services
from ray.scripts.scripts import main
ray_constants.ENABLE_RAY_CLUSTER = True
services.node_ip_address_from_perspective = lambda address=None: "127.0.0.1"
main()
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def kill(node):
    with suppress(ProcessLookupError):
        os.killpg(node.pid, signal.SIGKILL)
    node.wait()
    node.stdout.close()


@pytest.fixture
def cluster():
    """The head's address, the nodes' environment, and a function that adds a worker.

    The head has no cores, so only the workers can do the work.
    """
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # Short, for the sockets.
        (home / "ray_bootstrap_config.yaml").write_text(
            "{}"
        )  # Or the head asks for a cloud's name.
        env = os.environ | {
            "HOME": str(home),
            "PYTHONUNBUFFERED": "1",
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "nowhere",  # Or the head reports that they are off.
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this keeps it on loopback.
            "RAY_health_check_initial_delay_ms": "0",
            "RAY_health_check_period_ms": "300",
        }

        def start(*options):
            command = [sys.executable, "-c", RAY_ON_LOOPBACK, "start", "--block", *options]
            command += [
                "--object-store-memory=200000000",
                "--min-worker-port=0",
                "--max-worker-port=0",
            ]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            node = subprocess.Popen(command, env=env, start_new_session=True, **pipes)
            stack.callback(kill, node)
            printed = list(takewhile(lambda line: "Ray runtime started" not in line, node.stdout))
            assert not any("Error" in line for line in printed), printed
            return node

        port = free_port()
        quiet = "--include-dashboard=false", "--disable-usage-stats"
        start("--head", f"--port={port}", "--num-cpus=0", f"--temp-dir={home}/r", *quiet)
        address = f"127.0.0.1:{port}"
        yield address, env, lambda: start(f"--address={address}", "--num-cpus=1")


def test_a_cluster_that_loses_its_worker_gives_the_same_tables(
    cluster, export, start_run, same_tables, tmp_path
):
    address, env, add_worker = cluster
    worker = add_worker()
    files = [export("a.csv", range(200)), export("b.csv", range(190, 400))]
    yeoron.analyze(files, tmp_path / "here", target="the tram")
    running = start_run(tmp_path / "ray", *files, "--target", "the tram", "--ray", address, env=env)
    kill(worker)
    assert running.poll() is None
    add_worker()
    notes = running.communicate(timeout=300)[1]
    assert running.returncode == 0, notes
    same_tables(tmp_path / "here", tmp_path / "ray")


def test_an_address_where_no_cluster_listens_is_refused_at_once(cli, export, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    result = cli("score", export("a.csv", range(3)), "--ray", address, "-o", tmp_path / "out.csv")
    assert result.code == 2 and f"--ray {address}: no Ray cluster" in result.err
