import polars as pl
import polars.selectors as cs
import pytest
from vote_makers import long_of, planted

from yeoron import YeoronError
from yeoron.corpus.formats import open_sheets
from yeoron.corpus.tables import _tidied
from yeoron.discourse.votes import read_votes

WIDE = planted()[0]
LONG = long_of(WIDE)


def cells(votes):
    stored = votes.matrix.tocoo()
    people, items = votes.people.gather(stored.row), votes.items["item"].gather(stored.col)
    return dict(zip(zip(people, items, strict=True), stored.data.tolist(), strict=True))


def test_tidying_a_wide_file_makes_no_second_copy_of_its_cells(tmp_path):
    (tmp_path / "votes.csv").write_text("participant,a,b\nkim,1,' -1\n lee ,,0\n")
    [sheet] = open_sheets(tmp_path / "votes.csv")
    assert _tidied(sheet) is sheet.table
    assert sheet.table.rows() == [("kim", "1", "-1"), ("lee", None, "0")]


def spelled(table, words):
    return table.with_columns(cs.integer().replace_strict(words, default=None))


@pytest.mark.parametrize(
    "table",
    [
        WIDE,
        LONG.sample(fraction=1, shuffle=True, seed=0),
        spelled(WIDE, {1: " Agree", -1: "DISAGREE", 0: "pass"}),
        spelled(WIDE, {1: "찬성", -1: "반대", 0: "기권"}).fill_null("불참"),
        LONG.rename({"participant": "의원명", "item": "의안명", "vote": "표결결과"}),
        LONG.rename({"participant": "voter-id", "item": "comment-id"}),
        LONG.with_columns(LONG["item"].scatter(0, "bill\u00a00 ")),
        spelled(WIDE, {1: "1.0E+00", -1: "-1.0E+00", 0: "0"}),
        LONG.pivot("participant", index="item", values="vote"),
    ],
)
def test_every_layout_gives_the_same_votes(table, tmp_path):
    table.write_csv(tmp_path / "votes.csv")
    expected = {(person, item): vote for person, item, vote in LONG.rows()}
    assert cells(read_votes(tmp_path / "votes.csv")) == expected == cells(read_votes(table))


@pytest.mark.parametrize(
    "name",
    [
        *("age", "Age group", "SEX", "gender_female", "is_male", "Q1. Age", "birth year"),
        *("성별", "연령대", "귀하의 성별은 무엇입니까?", "How old are you?", "소속 정당"),
        *("I am a woman.", "I'm over 50", "I am under 30 years old", "나는 20대이다"),
        *("group-id", "Group ID", "n-agree", "n-comments", "cluster", "Unnamed: 0", "weight"),
    ],
)
def test_traits_and_bookkeeping_are_never_votes(name):
    wide = WIDE.with_columns((pl.int_range(pl.len()) % 2).alias(name))
    assert cells(read_votes(wide)) == cells(read_votes(long_of(wide))) == cells(read_votes(WIDE))


@pytest.mark.parametrize(
    "name", ["Lower the voting age to 16", "Gender quotas", "성별 임금 공시제", "I am against it"]
)
def test_opinions_about_age_and_sex_are_votes(name):
    assert name in read_votes(WIDE.rename({"bill 3": name})).items["item"]


def test_titles_unmask_traits_and_rejected_statements(tmp_path):
    WIDE.rename(lambda name: name.removeprefix("bill ")).write_csv(
        tmp_path / "participants-votes.csv"
    )
    bodies = {"comment-id": [0, 1, 2], "comment-body": ["Fund buses", "I am male", "spam"]}
    pl.DataFrame(bodies | {"moderated": [1, 1, -1]}).write_csv(tmp_path / "comments.csv")
    assert read_votes(tmp_path).items.head(2).rows() == [("0", "Fund buses"), ("3", None)]


def test_the_latest_vote_counts():
    rows = {"voter": "a", "item": "x", "vote": [1, -1, 0], "timestamp": [9, 10, 8]}
    assert cells(read_votes(pl.DataFrame(rows))) == {("a", "x"): -1}


def test_signatures_counts_and_ratings():
    table = pl.DataFrame({"signer": ["a", "a", "a", "b"], "petition": ["x", "x", "y", "x"]})
    assert cells(read_votes(table)) == {("a", "x"): 1, ("a", "y"): 1, ("b", "x"): 1}
    counted = table.with_columns(signatures=pl.Series(["1,200", "3", "0", "7"]))
    assert cells(read_votes(counted)) == {("a", "x"): 1203, ("b", "x"): 7}
    unclear = table[1:].with_columns(value=pl.Series([5, 3, 1]))
    with pytest.raises(YeoronError, match="--kind ratings"):
        read_votes(unclear)
    assert list(cells(read_votes(unclear, kind="ratings")).values()) == [1, 0, -1]


def test_scored_posts_are_averaged_by_author_and_topic(tmp_path):
    posts = pl.DataFrame(
        {
            "text": "words",
            "author": ["kim", "kim", "kim", "kim", "lee", "abcd****"],
            "stance": ["favor", "favor", "against", "none", "none", "favor"],
        }
    )
    posts.write_csv(tmp_path / "tax.csv")
    posts[2:].write_csv(tmp_path / "rail.csv")
    found = cells(read_votes([tmp_path / "tax.csv", tmp_path / "rail.csv"]))
    assert found == {("kim", "rail"): -1, ("kim", "tax"): pytest.approx(1 / 3)}
    numbered = posts.with_columns(author=pl.lit("author-1"), target=pl.lit("tax"))
    with pytest.raises(YeoronError, match="--keep-authors"):
        read_votes([numbered, numbered])


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (pl.DataFrame({"text": ["a", "b"], "date": ["x", "y"]}), {}, "cannot tell who voted"),
        (WIDE.with_columns(WIDE["bill 2"].scatter(3, 11)), {}, r"'bill 2' \(data row 4\)"),
        (LONG.with_columns(LONG["vote"].cast(str).scatter(0, "agre")), {}, "'agre'"),
        (LONG.rename({"vote": "v"}), {}, "--value-column 'v'"),
        (LONG.with_columns(age=3), {"item_column": "age"}, "who people are"),
        (LONG, {"person_column": "who"}, "no column 'who'"),
        (LONG, {"items": pl.DataFrame({"item": ["z"], "title": ["t"]})}, "none of the items"),
    ],
)
def test_unclear_tables_are_refused_with_the_cause(table, options, message):
    with pytest.raises(YeoronError, match=message):
        read_votes(table, **options)


def test_rows_of_several_files_without_names_are_different_people():
    nameless = WIDE.drop("participant")
    halves = [nameless.head(30), nameless.slice(30)]
    assert cells(read_votes(halves)) == cells(read_votes(nameless))
    with pytest.raises(YeoronError, match="column `participant`"):
        read_votes([nameless[:, :3], nameless[:, 3:]])


def test_the_order_of_files_does_not_change_what_a_zero_means():
    full = pl.DataFrame({"participant": ["a", "b"], "x": [1, 0], "y": [0, 1]})
    gappy = pl.DataFrame({"participant": ["c", "d"], "x": [1, None], "y": [0, 1]})
    assert read_votes([full, gappy]).kind == read_votes([gappy, full]).kind == "votes"


@pytest.mark.parametrize(
    "times",
    [
        ["2025. 3. 10 오후 1:00:00", "2025. 3. 9 오전 11:00:00", None],
        ["2025-03-10T01:00:00+00:00", "2025-03-10T09:30:00+09:00", "2025-03-10T01:00:00+00:00"],
        [20, 10, None],
    ],
)
def test_the_latest_vote_counts_however_its_time_is_written(times):
    table = pl.DataFrame({"voter": "kim", "item": list("aab"), "vote": [-1, 1, 1]})
    votes = read_votes(table.with_columns(timestamp=pl.Series(times)))
    assert cells(votes) == {("kim", "a"): -1, ("kim", "b"): 1}


@pytest.mark.parametrize(
    "times", [("2025. 3. 10 오후 1:00:00", "2025-03-09"), (1741600000000, 1741500000000)]
)
def test_the_latest_vote_counts_whichever_file_holds_it(times):
    new, old = (
        pl.DataFrame({"voter": "kim", "item": list("ab"), "vote": [vote, -vote], "timestamp": time})
        for vote, time in zip((-1, 1), times, strict=True)
    )
    for files in ([new, old], [old, new]):
        assert cells(read_votes(files)) == {("kim", "a"): -1, ("kim", "b"): 1}
