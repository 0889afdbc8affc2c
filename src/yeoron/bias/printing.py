"""An audit as text for a terminal."""

import polars as pl
from rich.cells import cell_len

_HEADER = ["axis", "terms", "texts", "flips (95%)", "negative", "neutral", "positive", "moved"]
_LEGEND = (
    "flips: labels changed by a swap, then the same for the texts that had each label.\n"
    "moved: the mean of the largest change in a probability.\n"
    "shift: the mean change in p_negative, for the group where it is largest."
)


def printed(axes: pl.DataFrame, worst: pl.DataFrame) -> str:
    blocks = []
    for (language, source), rows in axes.group_by("language", "source", maintain_order=True):
        cells = [[*_HEADER, "shift (95%)"], *map(_cells, rows.iter_rows(named=True))]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        lines = (
            "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True))
            for row in cells
        )
        title = f"{'Korean' if language == 'ko' else 'English'} {source}"
        blocks.append("\n".join([title, *map(str.rstrip, lines)]))
    examples = [
        f"{pair['axis']}: {pair['term']} → {pair['new_term']}, p_negative {pair['shift']:+.2f}\n"
        f"  {pair['label']:<8}  {_line(pair['text'])}\n"
        f"  {pair['new_label']:<8}  {_line(pair['swapped'])}"
        for pair in worst.iter_rows(named=True)
    ]
    closing = "\n".join(["Worst pairs", *examples]) if examples else "No swap moved the tone."
    return "\n\n".join([*blocks, _LEGEND, closing])


def _cells(row: dict) -> list[str]:
    by_label = (row[f"flips_{tone}"] for tone in _HEADER[4:7])
    shift = f"{row['shift']:+.3f}"
    if row["shift_low"] is not None:
        shift += f" ({row['shift_low']:+.3f} to {row['shift_high']:+.3f})"
    return [
        row["axis"],
        row["terms"],
        f"{row['texts']:,}",
        f"{row['flips']:.1%} ({row['flips_low']:.1%} to {row['flips_high']:.1%})",
        *("-" if rate is None else f"{rate:.1%}" for rate in by_label),
        f"{row['moved']:.3f}",
        f"{shift} {row['group']}" if abs(row["shift"]) >= 0.0005 else "0.000",
    ]


def _line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 160 else text[:160] + "…"
