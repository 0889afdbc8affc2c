import gzip
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from yeoron import YeoronError
from yeoron.corpus import read
from yeoron.corpus.formats.archives import zstd

ROW = b"2025-03-01,the same post again\n"
CAPPED = """
import resource, sys
from yeoron.cli import main
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
main(sys.argv[1:])
"""


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (lambda: b"date,text\n2025-03-01," + b"a" * 6 * 2**20 + b"\n", "5 MB in one cell"),
        (lambda: b'{"text": "' + b"a" * 21 * 2**20, "5 MB in one cell"),
        (lambda: b'{"text": ' + b"[" * 100_000, "200 levels"),
        (lambda: b'{"text": "a"}\n{"text": ' + b'{"a":' * 300 + b"1" + b"}" * 301, "200 levels"),
        (lambda: b"date,text" + b"\n" * 20_000_000, "50,000,000 empty cells"),
        (lambda: b"a," * 100_000 + b"\n" + b"1," * 100_000, "2,000 columns"),
        (lambda: b"".join(b'{"key%d": 1}\n' % n for n in range(5_000)), "2,000 columns"),
        (lambda: gzip.compress(gzip.compress(gzip.compress(gzip.compress(ROW)))), "3 archives"),
    ],
)
def test_limits(save, content, limit):
    with pytest.raises(YeoronError, match=f"posts.csv: .*limit of {limit}"):
        read(save(content()))


def test_just_inside_the_limits(save):
    nested = '{"a":' * 190 + "1" + "}" * 190
    path = save(f'{{"date": "2025-03-01", "text": "{"a" * 4 * 2**20}", "more": {nested}}}')
    assert read(path)["text"].str.len_bytes().to_list() == [4 * 2**20]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
@pytest.mark.parametrize("kind", ["gz", "zst", "zip", "xlsx"])
def test_small_files_that_would_fill_the_memory(tmp_path, kind):
    path = tmp_path / f"posts.{kind}"
    if kind == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("posts.csv", ROW * 3_000_000)
    elif kind == "xlsx":
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
            sheet = book.add_worksheet()
            sheet.write("A1", "text")
            sheet.write("XFD100000", "stray")
    else:  # 15 GB, once unpacked.
        path.write_bytes({"gz": gzip, "zst": zstd}[kind].compress(ROW * 100_000) * 5_000)
    command = [sys.executable, "-c", CAPPED, "read", path, "-o", tmp_path / "out.csv"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert "over the limit" in result.stderr
