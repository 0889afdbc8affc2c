"""Nested dataclasses as arrays and JSON. Their fields' names are part of the saved format."""

from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_type_hints

import numpy as np


def flatten(value: Any, name: str) -> dict[str, Any]:
    """Each array or JSON value inside `value`, under its dotted name. None leaves nothing."""
    if value is None:
        return {}
    if not is_dataclass(value):
        return {name: np.ascontiguousarray(value) if isinstance(value, np.ndarray) else value}
    parts = (flatten(getattr(value, field.name), f"{name}.{field.name}") for field in fields(value))
    return {key: leaf for part in parts for key, leaf in part.items()}


def rebuild(kind: Any, name: str, leaves: dict[str, Any]) -> Any:
    if type(None) in get_args(kind):
        is_there = any(f"{key}.".startswith(f"{name}.") for key in leaves)
        return rebuild(get_args(kind)[0], name, leaves) if is_there else None
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return leaves[name]
    hints = get_type_hints(kind)
    return kind(**{field: rebuild(hints[field], f"{name}.{field}", leaves) for field in hints})
