"""The frame of every page: one offline HTML file, in one style, that keeps users' text as text."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from yeoron.errors import YeoronError
from yeoron.output import check_place, replacing
from yeoron.report.wording import Wording

TEMPLATES = Path(__file__).parent / "templates"


def render(template: Path, say: Wording, /, *, script: str = "", **values: Any) -> str:
    """Fill a template. A page's template extends `base.html`, and may include its neighbours.

    `script` is the one piece of JavaScript that the page's security policy lets run.
    """
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment(template.parent).get_template(template.name)
    return page.render(say=say, script=script, script_digest=digest, **values)


def check_page(path: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse, before long work, a page that could not be written or would replace an input."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise YeoronError(f"{path}: end the page's name in .html.")
    check_place(path, inputs)


def write_page(page: str, path: str | Path) -> None:
    """Replace `path` only once the page is whole."""
    check_page(path)
    with replacing(Path(path)) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")


@cache
def environment(folder: Path) -> Environment:
    """Finds a feature's templates in `folder`, then the shared ones."""
    found = Environment(
        loader=FileSystemLoader([folder, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    found.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return found
