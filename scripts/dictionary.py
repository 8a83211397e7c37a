"""Build src/penname/data/english.json.gz from SCOWL and WordNet.

apt-get install scowl wordnet-base
python scripts/dictionary.py /usr/share
"""

import gzip
import json
import sys
from collections import Counter
from pathlib import Path

TARGET = Path(__file__).parents[1] / "src/penname/data/english.json.gz"
EVERYDAY, KNOWN = 20, 60  # SCOWL's sizes: about 12,000 and 100,000 words
VARIETIES = ("english", "american", "british", "british_z", "variant_1", "british_variant_1")
ENDINGS = {
    "noun": ["s:", "es:", "ies:y", "men:man"],
    "verb": ["s:", "es:", "ies:y", "ed:", "ed:e", "ing:", "ing:e"],
    "adj": ["er:", "er:e", "est:", "est:e"],
    "adv": [],
}
PART = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}


def listed(folder: Path, kinds: tuple[str, ...], size: int) -> set[str]:
    files = [file for name in VARIETIES for kind in kinds for file in folder.glob(f"{name}-{kind}.*")]
    words = {word for file in files if int(file.suffix[1:]) <= size for word in file.read_text().split()}
    return {word.lower() for word in words if not word.endswith("'s")}


def nouns(folder: Path, words: set[str]) -> set[str]:
    """The words whose senses, weighted by their use in WordNet's tagged texts, are mostly nouns."""
    weight: Counter[tuple[str, str]] = Counter()
    irregular: dict[tuple[str, str], list[str]] = {}
    for part in ENDINGS:
        for line in (folder / f"index.{part}").read_text().splitlines():
            if not line.startswith(" "):
                weight[line.split()[0], part] += int(line.split()[2])
        for line in (folder / f"{part}.exc").read_text().splitlines():
            irregular[line.split()[0], part] = line.split()[1:]
    for line in (folder / "cntlist.rev").read_text().splitlines():
        lemma, _, sense = line.partition("%")
        weight[lemma, PART[sense[0]]] += int(line.split()[2])

    def as_part(word: str, part: str) -> int:
        swaps = (ending.split(":") for ending in ENDINGS[part])
        regular = [word.removesuffix(old) + new for old, new in swaps if word.endswith(old)]
        return max(weight[lemma, part] for lemma in [word, *regular, *irregular.get((word, part), [])])

    return {
        word for word in words if 2 * as_part(word, "noun") > sum(as_part(word, part) for part in ENDINGS)
    }


def main(share: Path) -> None:
    scowl = share / "dict/scowl"
    everyday, known = (listed(scowl, ("words", "contractions"), size) for size in (EVERYDAY, KNOWN))
    lists = {
        "everyday": everyday,
        "rare": known - everyday,
        "nouns": nouns(share / "wordnet", known),
        "names": listed(scowl, ("upper", "proper-names"), KNOWN),
    }
    content = json.dumps({name: " ".join(sorted(words)) for name, words in lists.items()})
    TARGET.write_bytes(gzip.compress(content.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
