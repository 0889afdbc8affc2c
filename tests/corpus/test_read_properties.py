"""A table saved in any supported way reads back the same, and damage never gives a traceback."""

import csv
import gzip
import io
import json
import unicodedata
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random

import polars as pl
import pytest
import xlsxwriter
import xlwt
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from yeoron import YeoronError
from yeoron.corpus import read_corpus, read_table, texts_of
from yeoron.corpus.formats.archives import zstd

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15,
    suppress_health_check=list(HealthCheck),
)
HEADER = ("작성일", "내용", "작성자")


def delimited(separator, encoding, **dialect):
    def write(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, **dialect).writerows([HEADER, *rows])
        return text.getvalue().encode(encoding)

    return write


def as_json(rows):
    return json.dumps([dict(zip(HEADER, row, strict=True)) for row in rows], indent=1).encode()


def as_lines(rows):
    records = (dict(zip(HEADER, row, strict=True)) for row in rows)
    return "\n".join(json.dumps(record, ensure_ascii=False) for record in records).encode()


def as_parquet(rows):
    pl.DataFrame(rows, HEADER, orient="row").write_parquet(file := io.BytesIO())
    return file.getvalue()


def as_xlsx(rows):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"strings_to_formulas": False}) as book:
        book.set_properties({"created": datetime(2025, 1, 1)})
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, *rows]):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def as_xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("posts")
    for number, row in enumerate([HEADER, *rows]):
        for position, cell in enumerate(row):
            sheet.write(number, position, cell)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("posts.csv"), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


WAYS = {
    "csv": delimited(",", "utf-8"),
    "cp949.csv": delimited(";", "cp949"),
    "tsv": delimited("\t", "utf-16", lineterminator="\n"),
    "txt": delimited("|", "utf-8-sig", quoting=csv.QUOTE_ALL),
    "json": as_json,
    "jsonl": as_lines,
    "parquet": as_parquet,
    "xlsx": as_xlsx,
    "xls": as_xls,
    "csv.gz": lambda rows: gzip.compress(delimited(",", "cp949")(rows), mtime=0),
    "jsonl.zst": lambda rows: zstd.compress(as_lines(rows)),
    "zip": lambda rows: zipped(delimited("\t", "utf-8")(rows)),
}
SPELLINGS = ["%Y-%m-%d %H:%M:%S", "%Y년 %m월 %d일 %H:%M:%S", "%d %b %Y %I:%M:%S %p", "%Y%m%d%H%M%S"]
PIECES = [
    "법안",
    "반대",
    "ㅋㅋ",
    "good",
    "text",
    " ",
    ",",
    ";",
    "|",
    '"',
    "\n",
    "\\",
    "=",
    "2025-01-01",
]
texts = st.lists(st.sampled_from(PIECES), max_size=8).map("".join).map(str.strip).filter(bool)
posts = st.lists(st.tuples(st.integers(0, 10**7), texts), min_size=1, max_size=8)


@pytest.mark.parametrize("way", WAYS)
@seeded
@given(posts=posts, spelling=st.sampled_from(SPELLINGS))
def test_round_trip(save, way, posts, spelling):
    rows = [
        (datetime(2025, 1, 1, 0, 0, 1) + timedelta(seconds=second), text, f"user{number}")
        for number, (second, text) in enumerate(posts)
    ]
    path = save(
        WAYS[way]([(time.strftime(spelling), *rest) for time, *rest in rows]), f"posts.{way}"
    )
    assert read_corpus(path).posts.select("time", "text", "author").rows() == rows


@pytest.mark.parametrize("way", WAYS)
def test_damage_gives_a_result_or_a_message(save, way):
    whole = WAYS[way]([(f"2025-03-{n + 1:02}", f'"글" {n}, 입니다', "kim") for n in range(9)])
    for seed in range(20):
        path = save(damaged(whole, Random(seed)), f"posts.{way}")
        with suppress(YeoronError):
            corpus = read_corpus(path)
            assert corpus.rows_read == corpus.posts.height + corpus.skipped.height, seed
        with suppress(YeoronError):
            table = read_table(path)
            assert len(texts_of(table)) == table.height, seed


def damaged(whole, random):
    data = bytearray(whole)
    for _ in range(random.randint(1, 4)):
        start = random.randrange(len(data) + 1)
        lost, added = random.choice([(1, 1), (1, 1), (4, 4), (0, 1), (9, 0), (len(data), 0)])
        data[start : start + lost] = random.randbytes(added)
    return bytes(data)


@seeded
@given(st.lists(st.text(), min_size=1))
def test_decomposed_text_equals_composed(texts):
    composed, decomposed = (
        texts_of(
            pl.DataFrame({"text": [unicodedata.normalize(form, f"한{text}") for text in texts]})
        )
        for form in ("NFC", "NFD")
    )
    assert composed.equals(decomposed)
