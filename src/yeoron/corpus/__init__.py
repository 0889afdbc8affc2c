"""Files to posts: formats, columns, dates and cleaning."""

from yeoron.corpus.dates import parse_days
from yeoron.corpus.files import find_files
from yeoron.corpus.names import find_column
from yeoron.corpus.numbers import parse_numbers
from yeoron.corpus.reading import Corpus, read, read_corpus
from yeoron.corpus.selection import mentions
from yeoron.corpus.tables import fields_of, read_numbered, read_table, texts_of

__all__ = [
    "Corpus",
    "fields_of",
    "find_column",
    "find_files",
    "mentions",
    "parse_days",
    "parse_numbers",
    "read",
    "read_corpus",
    "read_numbered",
    "read_table",
    "texts_of",
]
