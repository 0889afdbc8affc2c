"""A file of word vectors to the same words, with an attribute taken out of the neutral ones."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from yeoron.bias.vectors import files
from yeoron.bias.vectors.comparing import compare
from yeoron.bias.vectors.lexicon import Lexicon
from yeoron.bias.vectors.plan import METHODS, ROLES, make_plan
from yeoron.bias.vectors.result import Debiased
from yeoron.bias.vectors.words import choose_words, read_words
from yeoron.corpus.formats.sheet import about
from yeoron.corpus.frames import is_frame, sheet_of_frame
from yeoron.corpus.language import is_korean
from yeoron.errors import YeoronError
from yeoron.geometry import unit
from yeoron.output import check_place
from yeoron.report import frame
from yeoron.report.wording import check_language

_BATCH = 20_000


def debias(
    source: Any,
    output: str | Path | None = None,
    *,
    method: str = "hard",
    dimensions: int = 1,
    lang: str | None = None,
    words: str | Path | dict | None = None,
    pairs: Any = None,
    equalize: Any = None,
    definitional: Any = None,
    neutral: Any = None,
    report: str | Path | None = None,
    folds: int = 5,
) -> Debiased:
    """Debias a file of vectors, or a frame of `word` and `vector`, and measure what that does.

    `method` is "hard" or "leace". `words` holds every list, in place of the built-in ones for
    gender. `pairs`, `equalize`, `definitional` and `neutral` each replace one, as a list or a file.
    """
    method, lang = method.lower(), lang and lang.lower()
    if method not in METHODS:
        raise YeoronError(f"--method {method}: choose hard or leace.")
    check_language(lang)
    if dimensions < 1 or not 2 <= folds <= 20:
        raise YeoronError("Give 1 or more --dimensions, and 2 to 20 folds.")
    own = {"pairs": pairs, "equalize": equalize, "definitional": definitional, "neutral": neutral}
    inputs = [one for one in (source, words, *own.values()) if isinstance(one, str | Path)]
    if output is not None:
        files.check_output(output)
        check_place(output, inputs)
    if report is not None:
        frame.check_page(report, inputs)
    given = read_words(words, **own)  # A slip in a list should not wait for gigabytes to be read.
    name = "the table" if is_frame(source) else str(source)
    if is_frame(source):
        with about(name):
            vectors = files.checked(files.vectors_in(sheet_of_frame(source).table))
        vectors = replace(vectors, matrix=vectors.matrix.copy())
    else:
        vectors = files.read_vectors(source)
    matrix, lexicon = vectors.matrix, Lexicon(vectors.words)
    lang = lang or (
        "ko" if is_korean(lexicon.words.head(10_000)).sum() * 3 > min(len(matrix), 10_000) else "en"
    )
    lists = choose_words(lang, given)
    batches = np.array_split(np.arange(len(matrix)), -(-len(matrix) // _BATCH))
    for rows in batches:  # In place, since a large file leaves no room for a second copy.
        matrix[rows] = unit(matrix[rows])
    with about(name):
        plan = make_plan(matrix, lexicon, lists, dimensions, folds)
    comparison = compare(matrix, lexicon, lists, plan)
    for rows in batches:
        matrix[rows] = plan.apply(method, rows, matrix[rows])
    roles = pl.Series("role", ROLES, pl.Enum(ROLES)).gather(plan.roles)
    first, second = (vectors.words[row] for row in plan.pairs[0])
    result = Debiased(
        **vars(comparison),
        vectors=vectors,
        words=pl.DataFrame([lexicon.words, roles]),
        subspace=plan.subspace,
        method=method,
        sides=(first, second),
        explained=plan.explained,
        f1=plan.f1,
        language=lang,
        name=Path(name).name,
    )
    if output is not None:
        files.write_vectors(vectors, output)
    if report is not None:
        frame.write_page(result.page(), report)
    return result
