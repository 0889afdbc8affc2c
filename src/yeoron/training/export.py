"""Writes a classifier as ONNX, in int8 where that keeps its answers."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import polars as pl
import torch
from onnx.numpy_helper import to_array
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from tokenizers import Tokenizer
from torch import Tensor, nn

from yeoron.progress import log
from yeoron.sentiment.encoder import BATCH_TOKENS, batch_by_length, pad, tokenize
from yeoron.sentiment.model import softmax
from yeoron.training.batches import tensors
from yeoron.training.hierarchy import Attention
from yeoron.training.networks import Classifier

_TRANSPOSED = "transposed_weight"
SAMPLE_TEXTS = 512
SAMPLE_TOKENS = 24_000
MAX_INT8_DRIFT = 0.04
"""The most that int8 may move the likeliest label's probability, on average."""


class _Outputs(nn.Module):
    def __init__(self, classifier: Classifier) -> None:
        super().__init__()
        self.classifier = classifier

    def forward(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        return self.classifier(ids, mask)[:2]


class _Batches(CalibrationDataReader):
    def __init__(self, batches: list[dict[str, np.ndarray]]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._batches, None)


def export(
    classifier: Classifier, tokenizer: Tokenizer, sample: pl.Series, folder: Path, name: str
) -> None:
    """Write the files that `Encoder(folder, name)` runs. `sample` sets the int8 ranges."""
    tokenizer.save(str(folder / f"{name}.tokenizer.json"), pretty=False)
    rows = tokenize(tokenizer, sample.sample(min(len(sample), SAMPLE_TEXTS), seed=0))
    rows = rows[: 1 + np.searchsorted(np.cumsum([len(row) for row in rows]), SAMPLE_TOKENS)]
    groups = batch_by_length(np.array([len(row) for row in rows]), BATCH_TOKENS)
    batches = [pad([rows[row] for row in group]) for group in groups]
    with tempfile.TemporaryDirectory(dir=folder) as scratch, _quiet():
        exact, small = Path(scratch, "float.onnx"), Path(scratch, "int8.onnx")
        _trace(classifier, exact)
        _quantize(exact, small, batches)
        drift = np.abs(_answers(exact, batches) - _answers(small, batches)).max(axis=1).mean()
        if drift > MAX_INT8_DRIFT:
            log.info(f"Keeping float32 weights: int8 moves probabilities by {drift:.3f}.")
        (exact if drift > MAX_INT8_DRIFT else small).rename(folder / f"{name}.onnx")


def export_attention(attention: Attention, folder: Path, name: str) -> None:
    """Write the network that weighs the segments of one text."""
    with _quiet():
        torch.onnx.export(
            attention.eval(),
            (torch.zeros(1, 3, attention.gru.input_size),),
            folder / f"{name}.attention.onnx",
            input_names=["segments"],
            output_names=["gates"],
            dynamic_axes={"segments": {1: "count"}, "gates": {1: "count"}},
            opset_version=18,
            dynamo=False,
        )


def _trace(classifier: Classifier, path: Path) -> None:
    free = {0: "texts", 1: "tokens"}
    torch.onnx.export(
        _Outputs(classifier).eval(),
        tuple(tensors([[1, 2, 3], [1, 2]]).values()),
        path,
        input_names=["ids", "mask"],
        output_names=["logits", "pooled"],
        dynamic_axes={"ids": free, "mask": free, "logits": {0: "texts"}, "pooled": {0: "texts"}},
        opset_version=18,
        dynamo=False,
    )
    # Tracing numbers the weights of linear layers; with names, training can start from them again.
    model = onnx.load(path)
    weights = {weight.name: weight for weight in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "MatMul" and (weight := weights.pop(node.input[1], None)):
            name = node.name.strip("/").replace("/", ".").removesuffix("MatMul") + _TRANSPOSED
            for user in model.graph.node:
                user.input[:] = [name if given == weight.name else given for given in user.input]
            weight.name = name
    onnx.save(model, path)


def exported_weights(path: Path, prefix: str) -> dict[str, Tensor]:
    """Read back, as float32, the weights whose names start with `prefix`."""
    stored = {weight.name: to_array(weight) for weight in onnx.load(path).graph.initializer}
    weights = {}
    for name, array in stored.items():
        if name.endswith("_quantized"):
            name = name.removesuffix("_quantized")
            shifted = array.astype(np.float32) - stored[f"{name}_zero_point"]
            array = shifted * stored[f"{name}_scale"]
        if name.endswith(_TRANSPOSED):
            name, array = name.replace(_TRANSPOSED, "weight"), array.T
        if prefix in name and name.endswith((".weight", ".bias")):
            weights[name.partition(prefix)[2]] = torch.tensor(array)
    return weights


def _quantize(source: Path, target: Path, batches: list[dict[str, np.ndarray]]) -> None:
    graph = onnx.load(source).graph
    matrices = {weight.name for weight in graph.initializer if len(weight.dims) == 2}
    # Fixed ranges, unlike ranges taken from each batch, give a text one answer in any company.
    quantize_static(
        source,
        target,
        _Batches(batches),
        op_types_to_quantize=["MatMul", "Gather"],
        nodes_to_quantize=[node.name for node in graph.node if matrices & set(node.input)],
        activation_type=QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # Full-range products overflow on processors with only AVX2.
        extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"]},
    )


def _answers(path: Path, batches: list[dict[str, np.ndarray]]) -> np.ndarray:
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    return softmax(np.concatenate([session.run(["logits"], batch)[0] for batch in batches]))


@contextmanager
def _quiet() -> Iterator[None]:
    """The exporter and the quantiser give advice that a user of yeoron cannot act on."""
    with warnings.catch_warnings(action="ignore"):
        logging.disable(logging.WARNING)
        try:
            yield
        finally:
            logging.disable(logging.NOTSET)
