import os
import subprocess
import sys

import pytest

import yeoron
from yeoron import device

needs_no_gpu = pytest.mark.skipif(device.device_in_use() == "cuda", reason="there is a GPU")


@needs_no_gpu
@pytest.mark.parametrize(
    ("name", "cause"), [("cuda", "needs an NVIDIA GPU"), ("tpu", "one of auto, cpu, cuda")]
)
@pytest.mark.parametrize(("command", "output"), [("run", "out"), ("score", "out.csv")])
def test_a_device_that_is_not_there_is_refused(cli, export, tmp_path, command, output, name, cause):
    result = cli(command, export("a.csv", range(3)), "-o", tmp_path / output, "--device", name)
    assert result.code == 2 and cause in result.err and not (tmp_path / output).exists()


@needs_no_gpu
@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_gpu_build_without_a_card_scores_on_the_processor(monkeypatch):
    listed = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: listed)
    monkeypatch.setattr(device, "_cuda_works", device._cuda_works.__wrapped__)
    assert device.device_in_use() == "cpu"
    assert yeoron.score(["I love this"], device="AUTO")["label"].to_list() == ["positive"]


def test_the_runtime_starts_no_telemetry(tmp_path):
    """Its uploader leaves an id of the machine in the user's folders as soon as it starts."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ORT", "XDG"))}
    code = "import yeoron; yeoron.score(['I love this'])"
    subprocess.run([sys.executable, "-c", code], env=env | {"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []


def test_help_loads_no_heavy_library():
    code = "import sys, yeoron.cli; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "polars", "onnxruntime", "rich", "scipy", "torch", "ray"} & set(loaded)


def test_ray_without_an_address_does_not_swallow_the_file(cli, export, tmp_path):
    posts = export("a.csv", range(3))
    result = cli("score", "--ray", posts, "-o", tmp_path / "out.csv", "--device", "tpu")
    assert "--device tpu is not known" in result.err
