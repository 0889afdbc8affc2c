"""Bytes to UTF-8."""

import codecs
import re

from yeoron.errors import YeoronError

_NARROW, _WIDE = ["utf_8", "cp949", "cp1252"], ["utf_16_le", "utf_16_be"]
# Whole lines of a sample are enough to tell the encoding, and the file may be gigabytes.
_SAMPLE = 65_536


def as_utf8(data: bytes) -> bytes:
    """The text of a file in UTF-8. Broken bytes in it are left for the parsers to replace."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf_16", "replace").encode()
    first = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
    start = max(first.start() - 200, 0) // 2 * 2 if first else 0
    sample = data[start : start + _SAMPLE]
    if _is_utf8(sample):
        return data.removeprefix(codecs.BOM_UTF8)

    from charset_normalizer import from_bytes

    lines = sample[: sample.rfind(b"\n") + 1]
    sample = sample if lines.isascii() or b"\0" in lines else lines
    # Comments look like noise to the detector, so noise must not rule an encoding out.
    match = from_bytes(sample, cp_isolation=_NARROW + _WIDE * (0 in sample), threshold=1.0).best()
    if match is None:
        raise YeoronError(
            "it is not text in UTF-8, cp949 or UTF-16, nor a workbook or Parquet: it may be "
            "damaged, encrypted or of another kind. Save it as CSV UTF-8 or xlsx."
        )
    return data.decode(match.encoding, "replace").encode()


def _is_utf8(sample: bytes) -> bool:
    """Half an emoji or a cut-off last line does not make a file something else."""
    text = sample.decode(errors="ignore")
    sound = len(text.encode())
    broken, beyond_ascii = len(sample) - sound, sound - len(text.encode("ascii", "ignore"))
    return broken * 4 <= beyond_ascii and sample[:100].count(0) < 2
