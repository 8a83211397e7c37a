"""The small English words that say how sure, how many or how long. A judge of meaning often lets them go."""

import re

_HEDGES = r"""
    probabl[ey]|possibl[ey]|perhaps|maybe|might|(?-i:may)|(?:un)?likely|apparently|allegedly|reportedly
    |supposedly|presumably|seem\w*|suspect\w*|sometimes|usually|almost|nearly|roughly|approximately
    |I[ ](?:think|believe|guess|suppose)|can[ ]be|tend(?:s|ed)?[ ]to"""
_ALSO_HEDGES = r"""
    can|could|should|appear\w*|looks?[ ]like|sounds?[ ]like|suggest\w*|think\w*|believe\w*|guess
    |suppose\w*|hope\w*|chance\w*|likelihood|said[ ]to|peradventure|haply|mayest|dare[ ]?say|imagine
    |tends?|apt|often|generally|as[ ]a[ ]rule|at[ ]times|now[ ]and[ ]then|occasionally|about|around|some|nigh
    |or[ ]so|potentially|expect\w*"""
_AMOUNT = r"[$£€]?\d|half|an[ ]hour|one|two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|fifty"


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?ix)\b(?:{words})\b")


_HEDGE, _ANY_HEDGE = _any_of(_HEDGES), _any_of(f"{_HEDGES}|{_ALSO_HEDGES}")
# What a draft may have, and what else will do for it in a rewording.
_KINDS = [
    (_any_of(words), _any_of(f"{words}|{others}"))
    for words, others in (
        (rf"(?:about|around)(?=[ ](?:{_AMOUNT}))", "about|around|some|nigh|near|roughly|or[ ]so"),
        ("every|each|always", r"all|every\w+|ever|whenever|per|nightly|daily|weekly|monthly|yearly"),
        ("many", "lots?|plenty|tons?|loads|bunch|numerous|host|multitude|manifold|number|divers"),
        ("(?<!a[ ])(?:little|few)", "much|many|small|short|scant|scarce|scarcely|hardly|barely|tiny|wee"),
        ("until|till", "til|unto|before|ere|up[ ]to|through|only"),
        ("half", "halves|halved|middle|thirty|30|50"),
        (rf"at[ ]least(?=[ ](?:{_AMOUNT}))|or[ ]more", "at[ ]least|no[ ](?:less|fewer)|upwards?|minimum"),
        ("at[ ]most|or[ ](?:less|fewer)", "no[ ]more|up[ ]to|maximum|tops"),
    )
]


def changed_qualifier(draft: str, text: str) -> str | None:
    """What `text` did to one of them, in words for the user."""
    if len(_ANY_HEDGE.findall(text)) < len(hedges := _HEDGE.findall(draft)):
        return f'it lost a hedge, such as "{hedges[0]}"'
    if len(_ANY_HEDGE.findall(draft)) < len(_HEDGE.findall(text)):
        return "it added a hedge"
    for own, alike in _KINDS:
        if (found := own.search(draft)) and not alike.search(text):
            return f'it lost "{found[0]}"'
    return None
