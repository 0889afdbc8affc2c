import gzip
import json
import zipfile
from datetime import date, datetime, time

import pandas as pd
import polars as pl
import pytest

from yeoron import YeoronError
from yeoron.corpus import read, read_corpus, read_table, texts_of

A, B = "전세 사기 막는 법 환영합니다", "월세만 오르고 더 힘들어졌다"
BODY = f"2025-03-01,{A}\n2025-03-02,{B}\n"
CLEAN = f"date,text\n{BODY}"
EXPECTED = [(date(2025, 3, 1), A), (date(2025, 3, 2), B)]


def found(files, **options):
    return read(files, **options).select("date", "text").rows()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "|"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        CLEAN.replace("\n", ",\n") + ",,\n\n",
        f'date, text\n2025-03-01, "{A}"\n   \n2025-03-02, {B}',
        f"sep=,\n{CLEAN}",
        f"```csv\n{CLEAN}```\n",
        f'댓글 "수집" 결과, 3월, 의원실\n수집일:,2025-03-15\n\n{CLEAN}',
        f"# Exported: 2025-03-15\nDetails,Values\n{CLEAN}",
        f"Query:,lease\nFrom:,2025-01-01\n\nwhen,what\n{BODY}",
        f"검색어,임대차\n기간,2025-01-01 ~ 2025-03-01\n\n올린 때,한 말\n{BODY}",
        BODY,
        f",DATE ,Full_Text\n0,2025-03-01,{A}\n1,2025-03-02,{B}\n",
        f"date,text,likes\n,,(명)\n2025-03-01,{A},1\n2025-03-02,{B},2\n합계,,3\n",
        f"date,text,text\n2025-03-01,{A},x\n2025-03-02,{B},y\n",
    ],
)
def test_a_table_as_people_save_it(save, content):
    corpus = read_corpus(save(content))
    assert corpus.posts.select("date", "text").rows() == EXPECTED
    assert corpus.rows_read == 2


@pytest.mark.parametrize(
    ("header", "extra"),
    [
        (
            "수집일,기사제목,댓글작성일,댓글내용",
            "20250401,임대차법 개정안 상임위 상정 여야 공방 예고",
        ),
        ("기사작성일,본문,작성일,댓글", "2025-02-01,국회는 오늘 임대차법 개정안을 상정했다"),
        ("조회수,댓글,등록일,내용", "31,[3]"),
        ("user.created_at,user.description,created,tweet", "2011-01-01,I write long things here"),
        ("이름,소속,타임스탬프,이 법안에 대한 생각을 자유롭게 적어 주세요", "홍길동,서울"),
        ("code,link,a,b", "1537514214,https://example.org/a/long/address/of/a/page"),
        ("Comments,Twitter Bio,Posted On,Remark", "4,a profile that is much longer than any post"),
    ],
)
def test_decoy_columns(save, header, extra):
    assert found(save(f"{header}\n{extra},2025-03-01,{A}\n{extra},2025-03-02,{B}\n")) == EXPECTED


def test_options_override_the_columns(save):
    path = save(f"date,text,Seen,Note\n2020-01-01,x,2025-03-01,{A}\n2020-01-01,y,2025-03-02,{B}\n")
    assert found(path, text_column="note", date_column="SEEN") == EXPECTED
    with pytest.raises(YeoronError, match=r"posts.csv.*'nope'.*--text-column.*'Note'"):
        read(path, text_column="nope")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("date,author\n2025-03-01,kim\n2025-03-02,lee\n", "'date', 'author'.*--text-column"),
        (f"text,likes,sentiment\n{A},1742533500,0\n", "no column.*--date-column"),
        (f"수집일,text\n2025-03-01,{A}\n", "--date-column"),
        (f"date,text,title\n2025-03-01,,{A}\n2025-03-02,,{B}\n", "no text in column 'text'"),
        (f"date,text\n어제,{A}\n3일 전,{B}\n2025-03-01,{A}\n", "2 of 3 rows.*row 2 .'어제'"),
        ("date,text\n", "no rows"),
        ("\ufeff \n", "empty"),
    ],
)
def test_a_table_without_posts_is_refused(save, content, message):
    with pytest.raises(YeoronError, match=f"posts.csv: .*{message}"):
        read(save(content))


def test_quotation_marks_in_a_file_without_quoting(save):
    texts = ['"시작만 있다', "보통 글", '끝만 있다"', '"인용" 그리고 "인용"', '5" 화면']
    path = save("text\tdate\tlikes\n" + "".join(f"{text}\t2025-03-01\t1\n" for text in texts))
    assert read(path)["text"].to_list() == texts


def test_backslash_escapes_and_unquoted_commas(save):
    path = save('date,text\n2025-03-01,"a \\"b\\", c"\n2025-03-02,yes, but, no\n')
    assert read(path)["text"].to_list() == ['a "b", c', "yes, but, no"]


def test_long_articles_whose_lines_look_like_rows(save):
    text = "\n".join(['he said, "no", twice'] * 20_000)
    path = save(pl.DataFrame({"text": [text, A], "date": "2025-03-01"}).write_csv())
    assert read(path)["text"].to_list() == [text, A]


def test_broken_rows_are_named(save):
    rows = (
        f'2025-03-01,{A},1\n2025-03-01,a,b,1\n2025-03-02,{B},2\n2025-03-02,{A},2\n2025-03-03,"cut'
    )
    corpus = read_corpus(save(f"date,text,likes\n{rows}"))
    assert corpus.skipped.select("row", "reason").rows() == [(3, "damaged row"), (6, "damaged row")]


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-16-le", "utf-16-be", "utf-8-sig"])
def test_encodings(save, encoding):
    assert found(save(CLEAN, encoding=encoding)) == EXPECTED


def test_cp949_after_much_ascii_and_western_text(save):
    path = save("date,text\n" + "2025-03-01,ok\n" * 20_000 + BODY, encoding="cp949")
    assert found(path)[1:] == EXPECTED
    assert (
        found(save("date,text\n2025-03-01,I don’t pay £5\n", encoding="cp1252"))[0][1]
        == "I don’t pay £5"
    )


def test_half_an_emoji_in_the_bytes(save):
    assert found(save(CLEAN.encode()[:-1] + "😀".encode()[:2] + b"\n")) == EXPECTED


def test_rows_in_another_encoding_are_named(save):
    corpus = read_corpus(save((CLEAN + BODY * 5).encode() + BODY.encode("cp949")))
    assert corpus.skipped.filter(reason="damaged row")["row"].to_list() == [14, 15]


def test_a_second_header_does_not_hide_the_rows_above_it(save):
    corpus = read_corpus(save(f"when,what\n{BODY}2025-03-03,{A}\ndate,text\n2025-03-04,{B}\n"))
    assert (corpus.rows_used, corpus.rows_skipped) == (4, {"unreadable date": 1})


def test_likes_and_ids_as_they_are_shown(save):
    likes = ["1,200", "1.200", "1.2K", "3만", "많음"]
    lines = [
        f'{{"id": 189999999999999900{n}.0, "date": "2025-03-01", "text": "a", "likes": "{k}"}}\n'
        for n, k in enumerate(likes)
    ]
    posts = read(save("".join(lines)))
    assert posts["likes"].to_list() == [1200, 1200, 1200, 30_000, None]
    assert posts["id"][1] == "1899999999999999001"


def test_sheets_of_posts_beside_notes(workbook):
    corpus = read_corpus(
        workbook(
            {
                "설명": [["항목", "내용"], ["담당", "의원실 정책팀"]],
                "1일": [
                    ["댓글 모음"],
                    [],
                    [None, "일자", "본문"],
                    [None, datetime(2025, 3, 1, 9), A],
                ],
                "빈 시트": [],
                "2일": [["날짜", "시간", "내용"], ["2025.3.2", time(14, 5), B], ["?", None, A]],
                "집계": [["날짜", "건수"], [date(2025, 3, 1), 1]],
            }
        )
    )
    assert corpus.posts.select("sheet", "row", "time").rows() == [
        ("1일", 4, datetime(2025, 3, 1, 9)),
        ("2일", 2, datetime(2025, 3, 2, 14, 5)),
    ]
    assert corpus.skipped.select("sheet", "row").rows() == [("2일", 3)]


def test_an_html_table_named_xls(save):
    cells = "".join("<tr><td>{}<td>{}</tr>".format(*line.split(",")) for line in CLEAN.splitlines())
    assert found(save(f"<html><table>{cells}</table>", "board.xls", "cp949")) == EXPECTED


RECORDS = [{"date": "2025-03-01", "text": A}, {"date": "2025-03-02", "text": B}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"status": "ok", "message": "done", "result": {"commentList": RECORDS}}),
        json.dumps({"query": "lease", "수집결과": RECORDS}, indent=2),
        json.dumps({"a1": RECORDS[0], "a2": RECORDS[1]}),
        json.dumps([RECORDS[0] | {"replies": [RECORDS[1]]}]),
        json.dumps([{"title": "기사", "url": "x", "comments": RECORDS}]),
        json.dumps([{"meta": {"date": r["date"]}, "text": r["text"]} for r in RECORDS]),
        json.dumps([RECORDS[0], {"created_at": "2025-03-02", "body": B}]),
        "".join(json.dumps({"items": [r]}, indent=1) for r in RECORDS),
        "// exported\n" + ",\n".join(map(json.dumps, RECORDS)),
        "_callback("
        + json.dumps({"message": "ok", "date": "2025", "result": {"list": RECORDS}})
        + ");",
        "window.YTD.tweets.part0 = " + json.dumps([{"tweet": r | {"urls": []}} for r in RECORDS]),
        json.dumps([r | {"items": [], "data": {"score": 1}} for r in RECORDS]),
        "\r".join(map(json.dumps, RECORDS)),
        *(pd.DataFrame(RECORDS).to_json(orient=o) for o in ("columns", "split", "index", "table")),
    ],
)
def test_json_shapes(save, content):
    assert found(save(content, "posts.json")) == EXPECTED


def test_folders_patterns_and_archives(save, tmp_path):
    first = save(f"date,text\n2025-03-01,{A}\n", "in/a [1].csv")
    save(gzip.compress(json.dumps(RECORDS[1]).encode()), "in/more/b.jsonl.gz")
    save("Collected in March.\nAsk the office.\n", "in/README.txt")
    save(b"\0\1", "in/~$a.xlsx")
    save("date,text\n", "in/quiet day.csv")
    save("", "in/failed.json")
    save("{}", "in/out/run.json")
    save(f"date,text\n2025-03-09,{A}\n", "in/out/old.csv")
    assert found(tmp_path / "in") == found([first, tmp_path / "in/**/*.gz", first]) == EXPECTED
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("자료/댓글.csv", CLEAN.encode("cp949"))
        archive.writestr("__MACOSX/._댓글.csv", b"\0\5")
    assert read(tmp_path / "all.zip")["file"][0].endswith("all.zip/자료/댓글.csv")


def test_undated_posts_in_a_folder_are_not_passed_over(save, tmp_path):
    save(CLEAN, "in/a.csv")
    save(f"author,text\nkim,{A}\n", "in/b.csv")
    with pytest.raises(YeoronError, match=r"b.csv.*--date-column"):
        read(tmp_path / "in")


def test_pandas_frames():
    stamps = pd.to_datetime(["2025-02-28 20:00", "2025-03-01 20:00", None], utc=True)
    frame = pd.DataFrame(
        {"text": [A + "\ud83d", B, None], "mixed": [1, "a", 2.5]}, index=stamps, dtype=object
    )
    assert found(frame) == EXPECTED


def test_read_table_keeps_every_row_and_texts_of_follows_it(save):
    table = read_table(save(f'id,댓글\n007," {A} "\n008,\n009,[deleted]\n'))
    assert table.rows() == [("007", f" {A} "), ("008", None), ("009", "[deleted]")]
    assert texts_of(table).to_list() == [A, None, None]
    assert texts_of(read_table(save("text\nyes, but no\n\nwell, no\n"))).to_list() == [
        "yes, but no",
        None,
        "well, no",
    ]
    assert texts_of(read_table(save(f"{A}\n{B}\n", "posts.txt"))).to_list() == [A, B]
    assert texts_of(pl.DataFrame({"text": [None, None]})).to_list() == [None, None]


@pytest.mark.parametrize(
    "lines",
    [
        ["한마디", "찬성입니다", "좋아요", "반대합니다"],
        ["answer", "Yes", "No", "Not sure"],
        ["who,did,said", "user,comment,fine", "user,comment,awful", "bot,reply,spam"],
        ["who,did,seq", "kim,left,1", "user,like,2", "park,joined,3"],
    ],
)
def test_values_that_are_also_column_names_do_not_make_a_header(tmp_path, lines):
    (tmp_path / "table.csv").write_text("\n".join(lines), encoding="utf-8")
    table = read_table(tmp_path / "table.csv")
    assert [",".join(row) for row in [table.columns, *table.cast(pl.String).rows()]] == lines
