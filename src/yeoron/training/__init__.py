"""PyTorch models, recipes and export. Nothing outside this package imports torch."""

from importlib.util import find_spec

from yeoron.errors import YeoronError

if not all(find_spec(name) for name in ("torch", "transformers", "onnx")):
    raise YeoronError(
        "Training needs the `train` extra. In yeoron's folder, run: pip install '.[train]'"
    )
