"""`yeoron adapt`: from unlabelled posts to a base for `yeoron train --base`."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch

from yeoron import __version__
from yeoron.corpus import read_table, texts_of
from yeoron.corpus.language import mostly_korean
from yeoron.errors import YeoronError
from yeoron.model_folder import CARD, check_destination, saving_model
from yeoron.sentiment.model import model_input
from yeoron.training.bases import KIND, SCRATCH, Base, named_base, new_base, shipped_base
from yeoron.training.batches import in_windows, plan_batches
from yeoron.training.classifier import Training
from yeoron.training.loop import best_device, fit
from yeoron.training.merging import DEV_SHARE, MIN_TEXTS
from yeoron.training.objectives import TASKS, Objective
from yeoron.training.resuming import checkpoint_folder, first_tokenizer

MAX_DEV_TEXTS = 1_000


def adapt(
    files: Any,
    output: str | Path,
    *,
    objective: Objective = "masked",
    base: str | Path | None = None,
    epochs: float | None = None,
    learning_rate: float | None = None,
    max_tokens: int = 128,
    seed: int = 0,
    text_column: str | None = None,
    device: str | None = None,
) -> tuple[float, float]:
    """Pre-train on the texts of files or frames. Returns the held-out loss before and after."""
    if objective not in TASKS:
        raise YeoronError(f"--objective {objective}: choose masked, structural or causal.")
    output, place = Path(output), best_device(device)
    check_destination(output)
    texts = _read_texts(files if isinstance(files, list | tuple) else [files], text_column, seed)
    options = (objective, base, epochs, learning_rate, max_tokens, seed)

    with checkpoint_folder(output, texts.to_frame(), options) as checkpoints:
        torch.manual_seed(seed)
        checkpoint = checkpoints / "base.safetensors"
        start = _choose_base(base, objective, texts, max_tokens)
        start = Base(start.model, first_tokenizer(start.tokenizer, checkpoint))
        windows = in_windows(texts.to_frame("text"), start.tokenizer)["text"]
        task = TASKS[objective](start, windows).to(place)

        lengths = task.lengths
        is_dev = np.arange(len(windows)) < min(MAX_DEV_TEXTS, DEV_SHARE * len(windows))
        tokens = int(np.clip(lengths.sum() / 30, 64, 2048))
        training = Training(epochs or 3, learning_rate or start.learning_rate, tokens, seed=seed)
        plan = plan_batches(lengths, 1.0 * ~is_dev, training.epochs, tokens, seed)
        dev_plan = plan_batches(lengths, 1.0 * is_dev, 1, tokens, seed)

        @torch.no_grad()
        def dev_loss() -> float:
            torch.manual_seed(seed)  # The same tokens are hidden at every check.
            return float(np.mean([task.eval()(batch).item() for batch in dev_plan]))

        before = dev_loss()
        schedule = training.schedule(len(plan))
        after = fit(task, lambda step: task(plan[step]), dev_loss, schedule, checkpoint).best_loss
        with saving_model(output, KIND, {"objective": objective}) as staged:
            start.model.cpu().save_pretrained(staged)
            start.tokenizer.save(str(staged / "tokenizer.json"))
            (staged / CARD).write_text(
                f"# Adapted base\n\nPre-trained with yeoron {__version__} on {len(texts):,} "
                f"unlabelled texts, with the {objective} objective. Its loss on held-out texts "
                f"went from {before:.3f} to {after:.3f}.\n\nIt gives no labels yet. Use it with "
                "`yeoron train FILE --base THIS_FOLDER -o MODEL`.\n",
                encoding="utf-8",
            )
    return before, after


def _read_texts(files: Any, text_column: str | None, seed: int) -> pl.Series:
    names = [file if isinstance(file, str | Path) else "the table" for file in files]
    texts = pl.concat(
        [texts_of(read_table(f), text_column, name=n) for f, n in zip(files, names, strict=True)]
    )
    texts = model_input(texts.drop_nulls()).unique(maintain_order=True).shuffle(seed)
    if len(texts) < MIN_TEXTS:
        raise YeoronError(
            f"Too few rows to adapt on: there are {len(texts)} distinct texts. Give at least "
            f"{MIN_TEXTS}, and tens of thousands for a gain."
        )
    return texts


def _choose_base(
    name: str | Path | None, objective: Objective, texts: pl.Series, max_tokens: int
) -> Base:
    causal = objective == "causal"
    if name == SCRATCH or (name is None and causal):
        base = new_base(texts, causal, max_tokens)
    elif name is None:
        base = shipped_base("korean" if mostly_korean(texts) else "english")
    else:
        base = named_base(name)
    if base.is_causal != causal:
        family = "GPT-family model, such as distilgpt2" if causal else "BERT-family encoder"
        raise YeoronError(f"--objective {objective} needs a {family}, and {name} is not one.")
    base.read_at_most(max_tokens)
    return base
