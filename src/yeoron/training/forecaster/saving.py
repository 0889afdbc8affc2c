"""A network to and from a model folder: ONNX to forecast with, safetensors to train on from."""

import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from yeoron.forecasting.model import KIND
from yeoron.model_folder import CARD, ModelFolder, saving_model
from yeoron.training.forecaster.network import Network, Shape


def save_network(
    network: Network, inputs: dict[str, Tensor], path: Path, settings: dict[str, Any], card: str
) -> None:
    network = network.cpu()
    outputs = ["daily", "average", "attention"]
    with saving_model(path, KIND, {"shape": asdict(network.shape), **settings}) as folder:
        (folder / "weights.safetensors").write_bytes(save(network.state_dict()))
        (folder / CARD).write_text(card, encoding="utf-8")
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                network,
                tuple(x[:2] for x in inputs.values()),
                folder / "model.onnx",
                input_names=list(inputs),
                output_names=outputs,
                dynamic_axes={name: {0: "windows"} for name in (*inputs, *outputs)},
                dynamo=False,
            )


def load_network(folder: ModelFolder) -> Network:
    network = Network(Shape(**folder.settings["shape"]))
    network.load_state_dict(load_file(folder.path / "weights.safetensors"))
    return network.eval()
