"""The first screen as a one-page .docx."""

import re
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import resvg_py
from docx import Document
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from yeoron.report.figures import event_letter

if TYPE_CHECKING:
    from docx.text.paragraph import Paragraph

    from yeoron.report import Report

_FONT = "Malgun Gothic"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_EVENTS = 12
_GREY = "#5b6167"


def write_document(report: "Report", path: Path) -> None:
    document = Document()
    document.core_properties.author = "yeoron"
    document.core_properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    style = document.styles["Normal"]
    style.font.name = _FONT
    style.element.rPr.rFonts.set(qn("w:eastAsia"), _FONT)
    style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(6), 1.0

    _add(document.add_paragraph(), report.subject, 10, bold=True, colour=_GREY)
    _add(document.add_paragraph(), report.headline, 17, bold=True)
    _add(document.add_paragraph(), report.byline, 9, colour=_GREY)
    if report.note:
        _add(document.add_paragraph(), report.note, 9, bold=True)
    for heading, text in report.summary:
        paragraph = document.add_paragraph()
        _add(paragraph, f"{heading}  ", 10, bold=True)
        _add(paragraph, text, 10)
    chart = report.main_chart
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.space_before = Pt(8)
    _add(paragraph, chart.title, 10, bold=True)
    for mark in chart.legend:
        _add(paragraph, "   ■ ", 9, colour=mark.colour)
        _add(paragraph, mark.name, 9)
    picture = resvg_py.svg_to_bytes(report.picture(), background="#ffffff", zoom=2)
    document.add_picture(BytesIO(bytes(picture)), width=Mm(170))
    caption = document.add_paragraph()
    _add(caption, chart.caption, 8, colour=_GREY)
    for index, (day, event) in enumerate(report.found.events.head(_MOST_EVENTS).rows()):
        _add(caption, f"  ({event_letter(index)}) {day} {event[:40]}", 8, colour=_GREY)
    # In memory first: on a full disk, python-docx would print a traceback as it is collected.
    document.save(whole := BytesIO())
    path.write_bytes(whole.getvalue())


def _add(
    paragraph: "Paragraph", text: str, size: int, bold: bool = False, colour: str = "#1b1e21"
) -> None:
    run = paragraph.add_run(_NOT_XML.sub("", text))
    run.bold, run.font.size = bold, Pt(size)
    run.font.color.rgb = RGBColor.from_string(colour[1:])
