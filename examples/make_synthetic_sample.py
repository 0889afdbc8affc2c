"""Write the synthetic sample: made-up comments on Korea's 2020 lease laws (임대차 3법).

    python examples/make_synthetic_sample.py

Every comment, headline, outlet and author is invented, and so is the course of opinion: it turns
negative on 31 July, when the laws took effect, and eases on 7 September. Two copy campaigns are
planted. It shows what a report looks like, and says nothing of what anyone thought.
"""

import csv
import random
import re
import tomllib
from collections import defaultdict
from datetime import date, datetime, timedelta
from itertools import pairwise
from pathlib import Path

HERE = Path(__file__).parent
PHRASES = tomllib.loads((HERE / "synthetic_phrases.toml").read_text(encoding="utf-8"))
FIRST, IN_FORCE, LAST = date(2020, 6, 15), date(2020, 7, 31), date(2020, 9, 29)
TONES = ("negative", "neutral", "positive")
OUTLETS = {"가상일보": 1.0, "예시경제": 1.25, "모의뉴스": 0.8}  # How much each leans negative.
HOURS = [3, 1, 1, 1, 1, 2, 4, 7, 9, 8, 7, 7, 9, 8, 7, 6, 6, 7, 8, 8, 8, 9, 8, 5]
# From each day on: the weights of the tones, and of the themes in the order of the phrase file.
PERIODS = {
    FIRST: ((41, 29, 30), (1, 4, 2, 1, 6, 2)),
    IN_FORCE: ((70, 18, 12), (7, 2, 3, 5, 1, 2)),
    date(2020, 9, 7): ((49, 22, 29), (2, 8, 3, 2, 0, 2)),
}
rng = random.Random(2020)


def spell(phrase):
    phrase = phrase.replace("@", f"({PHRASES['places']})")
    return re.sub(r"\(([^()]*\|[^()]*)\)", lambda found: rng.choice(found[1].split("|")), phrase)


def pick(phrases, day=LAST):
    timely = [phrase for phrase in phrases.split(" / ") if day >= IN_FORCE or phrase[0] != "+"]
    return rng.choice(timely).removeprefix("+")


def comment(day, theme, tone, said):
    """A fact and a reaction, too short or too unlike the earlier comments to pass for a copy."""
    for _ in range(50):
        fact, reaction = pick(theme[tone], day), pick(PHRASES["reactions"][tone])
        opener = pick(PHRASES["openers"][tone]) + " " if rng.random() < 0.3 else ""
        text = spell(opener + fact + rng.choice([". ", ". ", ".. ", " "]) + reaction)
        letters = re.sub(r"\W", "", text)
        pairs = set(pairwise(letters))
        if len(letters) < 20 or all(len(pairs & other) < 15 for other in said[fact]):
            said[fact] += [pairs] * (len(letters) >= 20)
            return text
    return reaction


def articles_of(day, theme_weights):
    for outlet in [*OUTLETS, *rng.choices(list(OUTLETS), k=2)]:
        theme = rng.choices(list(PHRASES["themes"].values()), theme_weights)[0]
        title = f"{spell(pick(theme['headlines'], day))} (합성 기사 {day:%m%d})"
        yield title, outlet, theme, OUTLETS[outlet] * rng.lognormvariate(0, 0.2)


def row(day, text, title, outlet):
    moment = datetime(day.year, day.month, day.day, rng.choices(range(24), HOURS)[0])
    moment += timedelta(minutes=rng.randrange(60))
    author = f"synthetic{int(4000 * rng.random() ** 2)}"
    return (
        f"{moment:%Y-%m-%d %H:%M}+09:00",
        text,
        title,
        outlet,
        author,
        int(rng.paretovariate(1.4)) - 1,
    )


def rows():
    said, articles = defaultdict(list), {}
    for day in (FIRST + timedelta(n) for n in range((LAST - FIRST).days + 1)):
        tones, theme_weights = PERIODS[max(start for start in PERIODS if start <= day)]
        articles[day] = list(articles_of(day, theme_weights))
        since = (day - IN_FORCE).days
        interest = 58 + 130 * 0.5 ** (since / 6 if since >= 0 else -since / 2)
        weekday = 0.7 if day.weekday() >= 5 else 1
        for _ in range(round(interest * weekday * rng.lognormvariate(0, 0.12))):
            title, outlet, theme, lean = rng.choice(articles[day])
            tone = rng.choices(TONES, (tones[0] * lean, *tones[1:]))[0]
            yield row(day, comment(day, theme, tone, said), title, outlet)
    for campaign in PHRASES["campaigns"]:
        for _ in range(campaign["copies"]):
            day = campaign["from"] + (campaign["to"] - campaign["from"]) * rng.random()
            yield row(day, spell(campaign["text"]), *rng.choice(articles[day])[:2])


if __name__ == "__main__":
    with (HERE / "synthetic_lease_law_comments.csv").open("w", encoding="utf-8-sig") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["date", "text", "title", "source", "author", "likes"])
        writer.writerows(sorted(rows()))
