"""The training loop that every model shares: schedule, precision, early stopping, resuming."""

import json
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from yeoron.device import training_device
from yeoron.errors import YeoronError
from yeoron.progress import log, progress


@dataclass(frozen=True)
class Schedule:
    steps: int
    learning_rate: float
    check_every: int
    """Steps between measuring on the dev split and writing a checkpoint."""
    patience: int | None = None
    """Stop after this many checks without a better dev loss."""
    weight_decay: float = 0.01
    warmup: float = 0.05
    seed: int = 0
    mixed_precision: bool = True

    def precision(self, device: str) -> torch.autocast:
        enabled = self.mixed_precision and has_fast_bfloat16(device)
        return torch.autocast(device, torch.bfloat16, enabled=enabled)

    def rate_factor(self, step: int) -> float:
        warmup_steps = max(1.0, self.warmup * self.steps)
        return min((step + 1) / warmup_steps, (self.steps - step) / (self.steps - warmup_steps + 1))


@dataclass
class Record:
    """Where a run stands."""

    step: int = 0
    best_step: int = 0
    best_loss: float = math.inf
    stale_checks: int = 0
    seconds: float = 0.0


def best_device(asked: str | None = None) -> torch.device:
    return torch.device(training_device(asked))


def has_fast_bfloat16(device: str = "cpu") -> bool:
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # Without these instructions bfloat16 is emulated, many times slower than float32.
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def fit(
    model: nn.Module,
    loss_at: Callable[[int], Tensor],
    dev_loss: Callable[[], float],
    schedule: Schedule,
    checkpoint: Path | None = None,
    learning_rates: dict[str, float] | None = None,
    optimizer: torch.optim.Optimizer | None = None,
) -> Record:
    """Train `model`, and leave it in eval mode with the weights of its best dev loss.

    `loss_at(step)` must draw its batch from the step number alone, so that a run resumed from
    `checkpoint` sees the batches that an unbroken one would. `learning_rates` gives another rate
    to the parameters whose names start with a key. An `optimizer` takes AdamW's place; each of its
    groups names its learning rate as `peak`.
    """
    optimizer = optimizer or _optimizer(model, schedule, learning_rates or {})
    record, best = Record(), _copy_weights(model)
    if checkpoint and checkpoint.exists():
        record, best = _resume(checkpoint, model, optimizer)
        log.info(f"Resuming at step {record.step:,} of {schedule.steps:,}.")
    device = next(model.parameters()).device.type
    started = time.monotonic() - record.seconds
    with progress("Training", schedule.steps - record.step) as advance:
        while record.step < schedule.steps and record.stale_checks != schedule.patience:
            torch.default_generator.manual_seed(schedule.seed * 1_000_003 + record.step)
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * schedule.rate_factor(record.step)
            model.train()
            with schedule.precision(device):
                loss = loss_at(record.step)
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            record.step += 1
            advance(1)
            if record.step % schedule.check_every and record.step < schedule.steps:
                continue
            model.eval()
            with torch.no_grad(), schedule.precision(device):
                measured = dev_loss()
            record.seconds = time.monotonic() - started
            record.stale_checks += 1
            if measured < record.best_loss:
                record.best_loss, record.best_step, record.stale_checks = measured, record.step, 0
                best = _copy_weights(model)
            log.info(
                f"Step {record.step:,} of {schedule.steps:,}: dev loss {measured:.4f} "
                f"after {record.seconds:.0f} s"
            )
            if checkpoint:
                _save(checkpoint, model, optimizer, best, record)
    model.load_state_dict(best)
    model.eval()
    return record


def _optimizer(model: nn.Module, schedule: Schedule, rates: dict[str, float]) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            matches = (rate for prefix, rate in rates.items() if name.startswith(prefix))
            decay = schedule.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault((next(matches, schedule.learning_rate), decay), []).append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "peak": rate, "weight_decay": decay}
            for (rate, decay), parameters in groups.items()
        ],
        betas=(0.9, 0.98),
        fused=True,
    )


def _copy_weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: value.detach().clone().contiguous() for name, value in model.state_dict().items()}


def _save(
    path: Path,
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    best: dict[str, Tensor],
    record: Record,
) -> None:
    parts = {"now": _copy_weights(model), "best": best, **optimizer.state_dict()["state"]}
    tensors = {f"{part}/{name}": value for part in parts for name, value in parts[part].items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(path.name + ".part")
    save_file(tensors, staged, {"record": json.dumps(asdict(record))})
    staged.replace(path)


def _resume(
    path: Path, model: nn.Module, optimizer: torch.optim.Optimizer
) -> tuple[Record, dict[str, Tensor]]:
    parts: dict[str, dict[str, Any]] = {}
    try:
        with safe_open(path, "pt") as file:
            record = Record(**json.loads(file.metadata()["record"]))
            for key in file.keys():  # noqa: SIM118 (not a dict)
                part, name = key.split("/", 1)
                parts.setdefault(part, {})[name] = file.get_tensor(key).clone()
        model.load_state_dict(parts.pop("now"))
    except (SafetensorError, RuntimeError, KeyError) as error:
        raise YeoronError(f"Cannot resume from {path}. Delete it to start over.") from error
    best = parts.pop("best")
    state = {int(index): values for index, values in parts.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    return record, best
