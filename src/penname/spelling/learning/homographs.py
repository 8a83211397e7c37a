"""Find spellings that serve two words, such as "thin" for "then" and "than", or "me" for "my" and itself."""

from collections import Counter

from rapidfuzz.distance.Levenshtein import distance

from penname.spelling.english import SHORT_FORMS
from penname.spelling.learning.edits import find_edits, sound_key
from penname.spelling.learning.pairs import PairFinder, Uses

_WORDS = 150  # only the commonest words are sure enough to be missed when they are gone
_LEAST_EXPECTED = 6
_GONE = 0.25  # of the expected count
_MOST_COST = 7.0
_LEAST_GAIN = 0.35  # nats a use, from the neighbours
_MARGIN = 6.0


def add_second_readings(finder: PairFinder, uses: Uses) -> None:
    """Give each common word that the sample lacks its share of a spelling that stands where it would."""
    counts = finder.sample.counts
    hosts = [word for word, count in counts.items() if count >= _LEAST_EXPECTED and word[0] not in "<.,"]
    for plain in finder.lexicon.targets[:_WORDS]:
        expected = finder.candidates.expected(plain)
        seen = counts[plain] * (plain not in finder.found) + uses.get(plain, Counter()).total()
        if expected < _LEAST_EXPECTED or seen > _GONE * expected:
            continue
        near = [host for host in hosts if host != plain and distance(plain, host) <= 2]
        near = [host for host in near if not finder.candidates.differ_in_grammar(host, plain)]
        score, host, count = max((_weigh(finder, plain, host, seen) for host in near), default=(0.0, "", 0))
        if score > _MARGIN:
            uses.setdefault(plain, Counter())[host] = count
            if host in finder.found:
                first = uses[finder.found[host].plain]
                first[host] = max(1, first[host] - count)


def _weigh(finder: PairFinder, plain: str, host: str, seen: int) -> tuple[float, str, int]:
    """The evidence that some uses of `host` stand for `plain`, and how many do."""
    first = finder.found[host].plain if host in finder.found else host
    alike = sound_key(plain) == sound_key(host)
    cost = finder.habits.cost(plain, find_edits(plain, host), sounds_alike=alike, novelty=finder.novelty)
    if plain in SHORT_FORMS.get(host, ()):
        cost = 0.0
    if first == host and not alike and cost > 0:  # a word of its own must at least sound the same
        return 0.0, host, 0
    share, gain = finder.neighbours.second_reading(host, first, plain)
    count = round(share * finder.sample.counts[host])
    if first == plain or cost > _MOST_COST or count <= 2 * seen or gain < _LEAST_GAIN * count:
        return 0.0, host, 0
    chance, expected = finder.lexicon.log_chance, finder.candidates.expected(plain)
    missing = chance(plain, seen + count, expected) - chance(plain, seen, expected)
    return gain + missing - cost, host, count
