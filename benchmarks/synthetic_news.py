"""Writes any number of made-up stories as RSS feeds, for speed benchmarks.

python -m benchmarks.synthetic_news FOLDER --stories 10000
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import cache
from itertools import accumulate, islice
from pathlib import Path
from xml.sax.saxutils import escape

from newsdial.news.search import terms

NOW = datetime(2026, 8, 13, 14, tzinfo=UTC)
# The most frequent of their kinds, so that a benchmark can ask for something that many stories mention.
PLACES = "France, Japan, Kenya, Brazil, Canada, India, Texas, London, Egypt, Norway, Chile, Poland, Sydney, Peru"
SUBJECTS = {
    "world": "earthquake, summit, ceasefire, flood, ferry, protest, border, embassy",
    "politics": "election, senate, budget, referendum, campaign, coalition, ballot, cabinet",
    "business": "inflation, merger, shares, tariff, bank, retailer, mortgage, exports",
    "technology": "software, robot, smartphone, chatbot, ransomware, internet, laptop, app",
    "science": "eclipse, telescope, fossil, comet, genome, particle, asteroid, study",
    "health": "vaccine, hospital, outbreak, diet, surgery, measles, therapy, cancer",
    "entertainment": "film, album, concert, sitcom, novel, festival, premiere, opera",
    "sport": "tennis, football, cricket, marathon, hockey, golf, league, championship",
}
_VERBS = "backs, rejects, delays, questions, announces, defends, wins, loses, reviews, blames, welcomes, halts"
_FIRST_NAMES = "Anna, Omar, Mei, Lucas, Priya, Tomas, Grace, Ivan, Sofia, Kwame, Helen, Diego, Yuki, Peter, Amina"
_SYLLABLES = "ba, del, fin, gor, ha, jen, ka, lo, mar, nu, or, pel, ri, sto, tan, vik, wen, zo"
_REPORTS_OF_AN_EVENT = (1, 1, 1, 1, 1, 1, 1, 2, 3, 5)
_DAYS = 5


@dataclass(frozen=True)
class Item:
    title: str
    summary: str
    section: str
    age: timedelta


def write_feeds(folder: Path, stories: int, feeds: int = 50, now: datetime = NOW, seed: int = 0) -> list[Path]:
    """The stories are dealt out evenly, and are dated over the days before `now`."""
    items = list(islice(_items(random.Random(seed)), stories))
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"feed-{number}.xml" for number in range(min(feeds, stories))]
    for number, path in enumerate(paths):
        path.write_text(_feed(number, items[number :: len(paths)], now), encoding="utf-8")
    return paths


def _items(rng: random.Random) -> Iterator[Item]:
    people = [f"{rng.choice(_listed(_FIRST_NAMES))} {_made_up_name(rng)}" for _ in range(3000)]
    places = [*_listed(PLACES), *(_made_up_name(rng) for _ in range(600))]
    nouns = rng.sample(_plain_words(), 8000)
    while True:
        section = rng.choice(list(SUBJECTS))
        person, place, subject = _often(rng, people), _often(rng, places), rng.choice(_listed(SUBJECTS[section]))
        first, second, count = rng.choice(nouns), rng.choice(nouns), rng.randint(3, 900)
        age = timedelta(days=_DAYS * rng.random() ** 2)
        for _ in range(rng.choice(_REPORTS_OF_AN_EVENT)):
            verb, more = rng.choice(_listed(_VERBS)), [_often(rng, nouns) for _ in range(7)]
            title = f"{person.split()[1]} {verb} {first} {subject} in {place} after {second} {more[0]}"
            summary = (
                f"{person} said that {count} people in {place} had seen the {subject} and its {first} {more[1]}. "
                f"The {second} {more[2]} follows a {more[3]} {more[4]} with {more[5]} and {more[6]}."
            )
            yield Item(title, summary, section, age + timedelta(minutes=rng.randint(1, 180)))


def _feed(number: int, items: Sequence[Item], now: datetime) -> str:
    site = f"https://paper{number}.example"
    entries = "\n".join(
        f"<item><title>{escape(item.title)}</title><description>{escape(item.summary)}</description>"
        f"<link>{site}/{item.section}/{place}</link><pubDate>{format_datetime(now - item.age)}</pubDate></item>"
        for place, item in enumerate(sorted(items, key=lambda item: item.age))
    )
    return f'<rss version="2.0"><channel><title>Paper {number}</title><link>{site}</link>\n{entries}\n</channel></rss>'


def _often(rng: random.Random, choices: Sequence[str]) -> str:
    """By Zipf's law: a few are very common, and most are rare."""
    return rng.choices(choices, cum_weights=_zipf(len(choices)))[0]


@cache
def _zipf(count: int) -> list[float]:
    return list(accumulate(1 / rank for rank in range(2, count + 2)))


def _made_up_name(rng: random.Random) -> str:
    return "".join(rng.choices(_listed(_SYLLABLES), k=3)).capitalize()


def _plain_words() -> list[str]:
    entries = (word for letter in "abcdefghilmnoprstuvw" for word in terms.starting_with(letter))
    return sorted({word for word in entries if 4 < len(word) < 10 and terms.is_common(word) and word[-1] != "s"})


def _listed(text: str) -> list[str]:
    return text.split(", ")


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes made-up stories as RSS feeds.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stories", type=int, default=1000)
    args = parser.parse_args()
    print(f"Wrote {len(write_feeds(args.folder, args.stories))} feeds. Use --now {NOW:%Y-%m-%dT%H:%MZ}.")


if __name__ == "__main__":
    main()
