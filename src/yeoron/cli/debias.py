from pathlib import Path
from typing import Annotated, Any

import typer


def _list(what: str) -> Any:
    return typer.Option(metavar="FILE", help=what)


def command(
    vectors: Annotated[Path, typer.Argument(help="A word2vec, fastText, GloVe or Parquet file.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The new vectors: .vec, .txt, .bin or .parquet.")
    ],
    method: Annotated[
        str, typer.Option(metavar="hard|leace", help="Which to write. Both are measured.")
    ] = "hard",
    dimensions: Annotated[int, typer.Option(metavar="N", help="Of the bias subspace.")] = 1,
    report: Annotated[
        Path | None, typer.Option(metavar="PAGE", help="Also write the findings as HTML.")
    ] = None,
    lang: Annotated[
        str | None,
        typer.Option(metavar="ko|en", help="Of the built-in lists. Default: the file's."),
    ] = None,
    words: Annotated[Path | None, _list("All the lists, as TOML. Default: gender.")] = None,
    pairs: Annotated[Path | None, _list("Pairs that give the direction, such as she,he.")] = None,
    equalize: Annotated[Path | None, _list("Further pairs to equalize.")] = None,
    definitional: Annotated[Path | None, _list("Words that hold the attribute.")] = None,
    neutral: Annotated[Path | None, _list("Words that must lose the attribute.")] = None,
) -> None:
    """Take gender, or an attribute that you list, out of word vectors, and show what is left."""
    from yeoron.bias.vectors.debiasing import debias

    result = debias(
        vectors,
        output,
        method=method,
        dimensions=dimensions,
        lang=lang,
        words=words,
        pairs=pairs,
        equalize=equalize,
        definitional=definitional,
        neutral=neutral,
        report=report,
    )
    print(result)
