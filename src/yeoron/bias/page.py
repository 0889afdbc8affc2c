"""An audit as one offline page."""

from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from yeoron.errors import YeoronError
from yeoron.output import check_place
from yeoron.report import frame
from yeoron.report.plots import PALETTE, Dots, Estimate
from yeoron.report.wording import Wording

if TYPE_CHECKING:
    from yeoron.bias.auditing import Audit

_HERE = Path(__file__).parent
MOST_FLIPS, MOST_SHIFT = 0.02, 0.01
"""What the shipped model is held to on real posts, drawn as a band."""
_CONTEXT_WORDS = 25


def is_page(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (".html", ".htm")


def check_output(path: str | Path, inputs: list[Path]) -> None:
    if not is_page(path) and Path(path).suffix.lower() not in (".csv", ".parquet", ".xlsx"):
        raise YeoronError(f"{path}: end the output's name in .html, .csv, .parquet or .xlsx.")
    check_place(path, inputs)


def write_audit_page(audit: "Audit", path: str | Path, lang: str | None = None) -> None:
    say = Wording(lang or audit.pairs["language"][0], _HERE / "languages")
    # A user's own posts say more than templates do, so they come first and give the headline.
    axes = audit.axes.sort(pl.col("source") != "posts", maintain_order=True)
    leading = axes.filter(source=axes["source"][0])
    surest = leading.sort("flips_low", "flips").row(-1, named=True)
    pairs = audit.pairs.filter(source=surest["source"])
    lean = leading.sort(pl.col("shift").abs()).row(-1, named=True)
    flipped = pairs["flipped"].sum()
    counts = {"pairs": pairs.height, "flipped": flipped, "share": flipped / pairs.height}
    summary = (
        [(say("bias.flips"), say("bias.flips_found", **_named(say, surest)))] if flipped else []
    )
    if abs(lean["shift"]) >= 0.0005:
        summary.append((say("bias.shift"), say("bias.shift_found", **_named(say, lean))))
    page = frame.render(
        _HERE / "templates" / "audit.html",
        say,
        subject=say("bias.subject"),
        headline=say("bias.headline" if flipped else "bias.no_flips", **counts),
        byline=say(f"bias.byline.{surest['source']}", model=audit.model),
        summary=[*summary, (say("bias.method"), say("bias.method_text"))],
        sections=[
            _section(say, rows)
            for rows in axes.partition_by("language", "source", maintain_order=True)
        ],
        worst=[pair | _marked(pair["text"], pair["swapped"]) for pair in audit.worst(2).to_dicts()],
    )
    frame.write_page(page, path)


def _named(say: Wording, row: dict[str, Any]) -> dict[str, Any]:
    return row | {name: say.name(f"bias.{name}", row[name]) for name in ("axis", "terms")}


def _section(say: Wording, figures: pl.DataFrame) -> dict[str, Any]:
    rows = [_named(say, row) for row in figures.iter_rows(named=True)]
    names = (say(f"bias.terms.{origin}") for origin in ("common", "rare", "yours"))
    colours = dict(zip(names, PALETTE, strict=False))

    def plot(column: str, unit: str, band: tuple[float, float]) -> Dots:
        low, high = f"{column}_low", f"{column}_high"
        estimates = [Estimate(r["axis"], r[column], r[low], r[high], r["terms"]) for r in rows]
        title, caption = say(f"bias.{column}"), say(f"bias.{column}_caption")
        return Dots(title, estimates, unit, caption, reference=0, band=band, colours=colours)

    return {
        "title": say(f"bias.section.{rows[0]['language']}_{rows[0]['source']}"),
        "rows": rows,
        "plots": [
            plot("flips", "share", (0, MOST_FLIPS)),
            plot("shift", "points", (-MOST_SHIFT, MOST_SHIFT)),
        ],
    }


def _marked(text: str, swapped: str) -> dict[str, list[tuple[str, bool]]]:
    """Each text's words around the first change, and whether each is one that differs."""
    old, new = text.split(), swapped.split()
    start = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    shown = slice(max(0, start - _CONTEXT_WORDS), start + 2 * _CONTEXT_WORDS)
    marked: dict[str, list[tuple[str, bool]]] = {"before": [], "after": []}
    for change, a, b, c, d in SequenceMatcher(None, old[shown], new[shown]).get_opcodes():
        marked["before"] += [(word, change != "equal") for word in old[shown][a:b]]
        marked["after"] += [(word, change != "equal") for word in new[shown][c:d]]
    return marked
