"""What is known about English spelling before any sample is read."""

import re

from penname.spelling.rules import shared_start
from penname.text.dictionary import ARCHAIC

# Old pronouns and verbs, which stand only in some of the places where today's do.
_OLD_GRAMMAR = re.compile(
    "th(ou|ee|y|ine)|(ha|do|sai|quo)th|(ha|do|wa|had|did|can|would|could|should)st|(ar|wer|wil|shal)t|spake|unto"
)
_OLD_ENDING = re.compile(r"(?<=..)(?:eth|est|[d']st)$")
_YE_AS_OBJECT = re.compile(r"\b(?:to|unto|with|for|of|at|upon|on|among|tell|thank) (ye|you)\b")

# Words of their own that look like, and stand where, another word does. "thou" is no spelling of "you".
LOOK_ALIKES = ARCHAIC | frozenset(
    """'tis 'twas 'twere 'twill 'twould 't ain't gonna wanna gotta kinda sorta outta lemme gimme dunno gotcha
    lol lmao omg idk imo btw tbh haha hmm huh uh um ah eh oh ooh yeah yep yup nope nah mr mrs ms dr etc
    learnt burnt dreamt spelt spilt smelt leapt towards afterwards""".split()  # noqa: SIM905
)

# Short forms too far from their word, or too common on the web, to be found by their letters.
# The sample must still use them where that word would stand.
SHORT_FORMS = {
    "u": ("you",),
    "ya": ("you",),
    "ye": ("you",),
    "ur": ("your", "you're"),
    "yer": ("your", "you're"),
    "r": ("are",),
    "n": ("and",),
    "'n": ("and",),
    "'n'": ("and",),
    "an'": ("and",),
    "an": ("and",),
    "o'": ("of",),
    "b": ("be",),
    "c": ("see",),
    "y": ("why",),
    "w": ("with",),
    "em": ("them",),
    "'em": ("them",),
    "bc": ("because",),
    "cuz": ("because",),
    "coz": ("because",),
    "cos": ("because",),
    "'cause": ("because",),
    "afore": ("before",),
    "tho": ("though",),
    "thru": ("through",),
    "ppl": ("people",),
    "pls": ("please",),
    "plz": ("please",),
    "thx": ("thanks",),
    "abt": ("about",),
    "rly": ("really",),
    "prolly": ("probably",),
    "smth": ("something",),
    "tmrw": ("tomorrow",),
    "wan": ("one",),
}

# British habits: a rule, and the American words that it holds for. "color" changes, and "doctor" does not.
BRITISH = (
    (
        "-or*",
        "-our*",
        "(dis|un|mis|water)?(arb|ard|arm|behavi|cand|clam|col|demean|endeav|fav|ferv|flav|harb|hon|hum|lab"
        "|neighb|od|parl|ranc|rig|rum|savi?|splend|tum|val|vap|vig)or"
        "(s|ed|ing|ings|er|ers|ful|less|abl[ey]|ites?|hoods?|al|y|ly)?",
    ),
    ("-iz-", "-is-", "(?!.*(size|seiz|maiz|prize))[a-z]{3,}iz(e|es|ed|ing|ers?|able)"),
    ("-izat-", "-isat-", "[a-z]{3,}ization(s|al)?"),
    ("-yz-", "-ys-", "[a-z]+lyz(e|es|ed|ing)"),
    ("-er*", "-re*", "(cent|theat|fib|lit|(kilo|centi|milli)met|somb|meag|calib|lust|spect|sab)ers?"),
    ("-ns-", "-nc-", "(def|off|pret)ense(s|less)?"),
    (
        "-l-",
        "-ll-",
        "(trave|cance|labe|mode|fue|marve|quarre|counse|signa|leve|channe)l(ed|ing|ers?|ors?|ous)",
    ),
    ("gray*", "grey*", "gray(s|er|ish|ing)?"),
)

# Contractions that some authors write without the apostrophe. Bare, the second kind are other words too.
CONTRACTIONS = """don't doesn't didn't isn't wasn't aren't weren't haven't hasn't hadn't couldn't wouldn't
    shouldn't i'm i've you're you've you'll you'd they're they've they'll they'd we've he's she's that's
    there's what's here's who's where's it'll could've would've should've""".split()  # noqa: SIM905
AMBIGUOUS_CONTRACTIONS = ("can't", "won't", "it's", "i'll", "i'd", "let's", "we're", "we'll")

_INFLECTION = re.compile(r"(?:e?s|e?d|ing|ings|ers?|e?st|e?th|'st|ly|ness|'s|s'|'d|'ll|'t|e|y|ie[sd]|en|al|)")
_PREFIXES = ("un", "re", "de", "in", "im", "dis", "mis", "non", "pre", "en", "be", "co", "sub")


def is_old_grammar(plain: str, written: str) -> bool:
    """Whether `written` is an old form with a person and tense of its own, as "hast" and "walketh" are."""
    inflected = _OLD_ENDING.search(written) and not plain.endswith(("st", "th"))
    return bool(inflected or _OLD_GRAMMAR.fullmatch(written))


def keeps_ye_for_subjects(text: str) -> bool:
    """Whether "ye" is a case of the pronoun, as in the King James Bible, and not a way to spell "you"."""
    objects = _YE_AS_OBJECT.findall(text)
    return len(objects) >= 3 and objects.count("ye") < 0.05 * len(objects)


def are_relatives(plain: str, written: str, *, stem_is_word: bool) -> bool:
    """Whether the two differ by grammar, as "knows" and "knowest" do, rather than by spelling."""
    if any(written == prefix + plain for prefix in _PREFIXES):
        return True
    stem = shared_start(plain, written)
    endings = (plain[len(stem) :], written[len(stem) :])
    if set(endings) in ({"", "e"}, {"ed", "'d"}, {"y", "e"}, {"", "d"}) and not stem.endswith("e"):
        return False
    return stem_is_word and all(map(_INFLECTION.fullmatch, endings))
