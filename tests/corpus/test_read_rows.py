"""Which rows are kept: text, language, repeats and the user's choice of posts."""

import unicodedata
from datetime import date

import polars as pl
import pytest

from yeoron import YeoronError
from yeoron.corpus import parse_numbers, read, read_corpus, read_table, texts_of
from yeoron.corpus.language import is_korean, is_supported


def cleaned(text):
    return texts_of(pl.DataFrame({"text": [text]}))[0]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "ㅋㅋㅋ ㅠㅠ",
            "👩‍💻❤️🇰🇷",
            "NA",
            "null",
            "1",
            "<속보> a < b > c",
            "R&D https://a.b/?x&copy=1",
        ),
        *(
            "<b>찬성</b> </script>",
            "<img src=x onerror=alert(1)>",
            "삭제된 댓글이 더 많네",
            "'인용'",
        ),
    ],
)
def test_cleaning_keeps_what_was_written(text):
    assert cleaned(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (unicodedata.normalize("NFD", "한글 café"), "한글 café"),
        ("\u200b a\u00a0b\r\nc\0 ", "a b\nc"),
        ("<p>a</p><p>b<br/>c &lt;d&gt; &#39;</p>", "a\nb\nc <d> '"),
        ("\x1b[32mgreen\x1b[0m", "green"),
        *((blank, None) for blank in ("", " \n", "\u3164", "<p></p>", "&nbsp;", "#NAME?")),
        *((gone, None) for gone in ("[deleted]", "[ Removed by Reddit ]", "삭제된 댓글입니다.")),
        ("운영규정 미준수로 인해 삭제된 댓글입니다.", None),
        ("정보통신망법에 따른 권리침해 요청으로 게시중단 되었습니다.", None),
    ],
)
def test_cleaning(text, expected):
    assert cleaned(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *(
            "ㅋㅋ",
            "👍👍",
            "!!!",
            "lol",
            "#Brexit",
            "李·與 충돌",
            "與野 合意 不發… 政局 급랭",
            "¯\\_(ツ)_/¯",
        ),
        *(
            "smh ur so fkn dumb",
            "Los Angeles de facto ban",
            "Marine Le Pen en route",
            "café résumé",
        ),
        *("Al Gore, Des Moines", "「ありがとう」라고 했다는 일본 총리 진짜 웃긴다", "𝐕𝐨𝐭𝐞 𝐧𝐨𝐰"),
    ],
)
def test_korean_and_english_are_supported(text):
    assert is_supported(pl.Series([text])).to_list() == [True]


@pytest.mark.parametrize(
    "text",
    [
        *("この法案には反対です", "iPhoneが最高です https://t.co/abcdefghijk", "我反对这项法案"),
        *("Это плохой закон", "هذا قانون سيء", "กฎหมายนี้แย่มาก", "यह कानून बुरा है"),
        *("Esta ley es un desastre", "Cette loi est une catastrophe", "Das Gesetz ist schlecht"),
        *("Essa lei é muito ruim", "Questa legge non va bene", "Saya tidak setuju dengan ini"),
    ],
)
def test_other_languages_are_not(text):
    assert is_supported(pl.Series([text])).to_list() == [False]


def test_other_languages_are_still_read():
    posts = read(pl.DataFrame({"date": "2025-03-01", "text": ["Это плохой закон", "반대"]}))
    assert is_korean(posts["text"]).to_list() == [False, True]


@pytest.mark.parametrize(
    ("header", "first", "second", "used"),
    [
        ("likes", "1", "5", 1),
        ("수집일", "2025-03-02", "2025-03-03", 1),
        ("author", "kim", "kim", 1),
        ("author", "kim", "lee", 2),
        ("id", "1899999999999999001", "1899999999999999002", 2),
        ("id,author", "1.9E+18,kim", "1.9E+18,lee", 2),
        ("id,author", "501,abcd****", "502,abcd****", 2),
        ("author,title", "kim,one article", "kim,another", 2),
        ("지역", "서울", "부산", 2),
    ],
)
def test_the_same_words_twice(save, header, first, second, used):
    rows = [f"date,text,{header}\n", *(f"2025-03-01,찬성합니다,{row}\n" for row in (first, second))]
    assert read(save("".join(rows))).height == used
    files = [save(rows[0] + rows[n], f"{n}.csv") for n in (1, 2)]
    assert read(files).height == used


def test_overlapping_files_that_number_their_own_rows(save):
    first = save("no,date,text\n1,2025-03-01,a\n2,2025-03-02,b\n3,2025-03-02,b\n", "1.csv")
    second = save("no,date,text\n1,2025-03-02,b\n2,2025-03-02,b\n3,2025-03-03,c\n", "2.csv")
    assert read([first, second])["text"].to_list() == ["a", "b", "b", "c"]


def test_a_copy_that_went_through_excel(save):
    original = save(
        [{"id": 1899999999999999001, "date": "2025-03-01T01:00:05Z", "text": "반대"}], "1.jsonl"
    )
    copy = save("id,date,text\n1.9E+18,2025-03-01 10:00:05,반대\n", "2.csv", "cp949")
    assert read([original, copy])["id"].to_list() == ["1899999999999999001"]


def test_a_post_edited_between_two_saves(save):
    files = [save(f"id,date,text\n907,2025-03-01 10:00:05,{t}\n", f"{t}.csv") for t in "ab"]
    assert read(files)["text"].to_list() == ["a"]


def test_choosing_posts():
    table = pl.DataFrame(
        {
            "date": [f"2025-03-0{day}" for day in range(1, 8)],
            "text": [
                "임대차 3법",
                "임대차3법",
                "LEASE (new)",
                "날씨",
                "lease 광고",
                "반대",
                "lease",
            ],
            "title": [None] * 5 + ["임대차 3법 통과", None],
        }
    )
    words = {"match": ["임대차 3법", "lease (new)", "lease"], "exclude": "광고"}
    corpus = read_corpus(table, since="2025.3.2", until=date(2025, 3, 6), **words)
    assert corpus.posts["row"].to_list() == [2, 3, 6]
    assert corpus.collected.height == 5
    assert corpus.rows_read == corpus.rows_used + sum(corpus.rows_skipped.values()) == 7
    with pytest.raises(YeoronError, match=r"no post is left.*2025-03-01 to 2025-03-07"):
        read(table, since="2026-01-01")
    with pytest.raises(YeoronError, match="--until 1/2/2025"):
        read(table, until="1/2/2025")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "987", "n/a", " ", "#DIV/0!"], [1234, 987, None, None, None]),
        (["12,5", "1.234,5", "0,125"], [12.5, 1234.5, 0.125]),
        (["1\u00a0234", "１２", "(3)", "−4", "5-", "1.5E+02"], [1234, 12, -3, -4, -5, 150]),
        (["45%", "0.5", "NaN", "12건"], [0.45, 0.5, None, 12]),
    ],
)
def test_numbers(cells, numbers):
    assert parse_numbers(pl.Series(cells)).to_list() == numbers


def test_doubtful_numbers_are_refused(save):
    with pytest.raises(YeoronError, match=r"'about 12' in column 'y'"):
        parse_numbers(pl.Series("y", ["1", "about 12"]))
    with pytest.raises(YeoronError, match=r"1\.234 could be"):
        read_table(save("ds;y\n2025-03-01;1.234\n2025-03-02;987\n"))
