"""What is known about English words. The long lists are SCOWL's and WordNet's: see data/english.LICENSE."""

import gzip
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that open a noun phrase, and the rest of the closed classes.
OPENERS = _words(
    "the a an his her my your their our its thy this these those every any some of in for with from on by"
)
CLOSED = _words(
    """and or but to at as that which who when while if than is was are were be been has had have will would
    can could may might should shall must do does did not i he she it we you they him them me us so into upon
    am thou thee ye hath doth no nor such very all what"""
)
ARCHAIC = _words(
    """thou thee thy thine hath doth dost hast hadst didst canst art wert wast wilt shalt wouldst couldst
    shouldst saith quoth spake nay yea aye ay ere oft unto amongst whilst amidst betwixt mine yon lo ho
    ha o"""
)
# Old, regional and casual words, which a dictionary lacks or calls rare.
COLOURFUL = ARCHAIC | _words(
    """ye yer ya yo afore ain't tis twas twere twill twould em th wi ol nae ken dinna canna didna ach och wee
    nowt owt summat nought naught aught anon alas alack prithee forsooth methinks methought mayhap perchance
    whence thence hither thither whither yonder wherefore whereof thereof therein wherein thereon thereto
    withal nigh twain verily behold shew shewed sware bade thyself sirrah hark fie tut pshaw reckon y'all yall
    gonna wanna gotta kinda sorta outta lemme gimme dunno gotcha lotta betcha whatcha innit tryna imma finna
    lol lmao lmfao rofl omg idk idc imo imho btw tbh tbf ngl smh fyi afaik iirc irl nvm brb wtf ffs fwiw ikr
    lmk rn af fr jk tho thru cuz coz cos bc u ur ppl pls plz thx ty abt rly prolly def defo obv obvs smth tmrw
    ok okay hey hi hiya bye yeah yea yep yup nope nah haha hahaha hehe heh hm hmm huh uh um ah aha eh oh ooh
    aw ugh meh oof oops whoa wow yay yikes welp phew gosh jeez geez darn dang damn dammit heck hell crap shit
    fuck fucking bloody blimey dude bro bruh mate lowkey legit sus super cheers etc vs ie eg n't"""
)
# Nouns that name no subject, and words that a dictionary gives as nouns but that seldom are.
_NO_SUBJECT = _words(
    """thing things stuff way ways time times lot lots bit deal kind sort couple bunch matter manner fact
    course case point reason sense rest moment instance example sake means part number degree extent doubt
    one ones someone somebody something nothing nobody anything everything none yes why thanks sir madam
    whose it's there here out till being regards folks guys today tonight tomorrow yesterday half least"""
)
GRAMMAR = OPENERS | CLOSED
# What may be added to a word, and what it stood for: "walk'd", "goin'", "knoweth", "unbothered", "sooo".
_DERIVED = [
    (re.compile(pattern), stems)
    for pattern, stems in (
        (r"(?:'(?:s|ll|ve|re|m|t|em|st)|n't)$", ("",)),
        (r"'d$", ("", "ed")),
        (r"(?<=...)in$", ("ing",)),
        (r"(?<=..)(?:eth|e?st)$", ("", "e")),
        (r"(?<=..)(.)\1e(?:th|st)$", (r"\1",)),
        (r"(?<=..)ie(?:th|st)$", ("y",)),
        (r"(?<=....)(?:ly|ish|ness|able)$|^(?:un|re|non|over)(?=....)", ("",)),
        (r"(.)\1{2,}", (r"\1", r"\1\1")),
    )
]


@dataclass(frozen=True)
class Dictionary:
    """Every word is in lower case."""

    everyday: frozenset[str]
    rare: frozenset[str]
    nouns: frozenset[str]  # mostly nouns, and so subjects: "sister", "code"
    names: frozenset[str]  # of people and places; some are words too, such as "rose"
    manner: frozenset[str]  # grammar, slang and other words that name no subject

    def entry(self, word: str) -> str | None:
        """The listed word that `word` is, or is made from. None if it is no English word, or only a name."""
        if word in self.everyday or word in self.rare or len(word) == 1:
            return word
        for ending, stems in () if word in self.names else _DERIVED:
            for stem in (ending.sub(stem, word) for stem in stems):
                if stem in self.everyday or (stem in self.rare and (len(stem) > 5 or "'" in word)):
                    return stem
        return None


@cache
def dictionary() -> Dictionary:
    packed = (Path(__file__).parent.parent / "data" / "english.json.gz").read_bytes()
    lists = {name: _words(words) for name, words in json.loads(gzip.decompress(packed)).items()}
    manner = GRAMMAR | COLOURFUL | _NO_SUBJECT
    # The lists take any word with a capital for a name, and so "I'll" too.
    names = frozenset(word for word in lists["names"] - manner if not word.startswith("i'"))
    return Dictionary(lists["everyday"] | manner, lists["rare"], lists["nouns"] - manner, names, manner)
