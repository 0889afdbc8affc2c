"""The real series of a training table: how much each source counts, and where they are cut."""

import polars as pl

# A source is drawn by the square root of its days, times this. Bots, smoothed series and slow
# indexes say little about posts; the sets of posts say most.
EMPHASIS = {
    "covid_emotions": 2.0,
    "blm": 2.0,
    "uk_mood": 1.5,
    "wiki_wikipediatrend": 1.5,
    "mediacloud_2015": 1.3,
    "uk_leaders_2017": 1.3,
    "epu": 0.5,
    "hedonometer": 0.5,
    "gpr": 0.4,
    "web_traffic_defi3": 0.4,
    "fte_raw_polls": 0.3,
    "wiki_kaggle_spider": 0.25,
    "fte_averages": 0.1,
    "sffed": 0.1,
}
_COUNTRIES = {
    "US": "^(blm|epu|gpr|gdelt|mediacloud|twitter_unc|hedonometer|covid_emotions/NewYork)",
    "GB": "^(uk_|wiki_uk|covid_emotions/UK)",
    "AU": "^covid_emotions/Australia",
    "BE": "^covid_emotions/Belgium",
    "CA": "^covid_emotions/Canada",
    "DE": "^covid_emotions/Germany",
    "IT": "^covid_emotions/Italy",
    "MX": "^covid_emotions/Mexico",
}
COLUMNS = ("source", "unique_id", "country", "is_share", "ds", "y", "n")


def from_collection(table: pl.DataFrame) -> pl.DataFrame:
    """Rows with a `source` and a `kind`. An index becomes a share if it is a tone, else a count."""
    y = pl.col("y")
    is_index = pl.col("kind") == "index"
    is_tone = is_index & ((y.min() < 0) | (y.std() < 0.05 * y.mean())).over("unique_id")
    as_share = 1 / (1 + (-0.3 * (y - y.mean()) / y.std()).exp())
    as_count = (1000 * y / y.mean()).round()
    name = pl.col("unique_id")
    return table.with_columns(
        y=pl.when(is_tone)
        .then(as_share.over(name))
        .when(is_index)
        .then(as_count.over(name))
        .otherwise(y),
        is_share=is_tone | (pl.col("kind") == "share"),
        country=pl.coalesce(
            pl.when(name.str.contains(pattern)).then(pl.lit(country))
            for country, pattern in _COUNTRIES.items()
        ),
    ).select(COLUMNS)


def source_weights(table: pl.DataFrame) -> dict[str, float]:
    sizes = table.group_by("source").len().sort("source").iter_rows()
    weights = {source: days**0.5 * EMPHASIS.get(source, 1.0) for source, days in sizes}
    return {source: weight / sum(weights.values()) for source, weight in weights.items()}


def split_by_day(fraction: float) -> pl.Expr:
    """Whether a row is among the earliest `fraction` of its source's known days."""
    day = pl.col("ds").cast(pl.Int32)
    return day <= day.filter(pl.col("y").is_not_null()).quantile(fraction).over("source")
