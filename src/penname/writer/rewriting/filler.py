"""The stock phrases of assistant prose, in English. They go before the model can copy them."""

import re

from penname.text.sentences import split_sentences

_IT_IS = r"it(?: is|['’]s)(?: also)?"
_I_AM = r"(?:I am|I['’]m|we are|we['’]re)"
_CONTACT = r"(?:reach out|contact (?:me|us)|get in touch|let (?:me|us) know|ask)(?: (?:to|with) (?:me|us))?"
_IF_NEEDED = (
    r"(?:(?:if|should) you (?:have|need|require)|with)(?: any(?:thing)?)?"
    r"(?: (?:further|other|more|additional))?"
    r"(?: (?:or )?(?:questions|concerns|assistance|help|information|clarification|else))+"
)
_PLEASE = r"(?:please )?(?:(?:do not|don['’]t) hesitate to |feel free to )?"
# A sentence that is made of these alone says nothing.
_COURTESIES = (
    r"(?:I )?(?:hope|trust) (?:that )?(?:this(?: \w+)? finds you (?:well|in good \w+)|all is well)",
    r"(?:I )?(?:hope|trust) (?:that )?(?:you(?: are|['’]re)(?: doing)? well|(?:this|that) helps)",
    rf"{_IF_NEEDED},? {_PLEASE}{_CONTACT}|{_PLEASE}{_CONTACT} {_IF_NEEDED}",
    rf"(?:please )?(?:(?:do not|don['’]t) hesitate|feel free) to {_CONTACT}",
    r"(?:thank you|thanks) for (?:reaching out"
    r"|your (?:(?:understanding|time|patience|consideration)(?: and )?)+)",
    r"(?:I|we) look forward to (?:hearing from you|your (?:reply|response))(?: soon)?",
    r"(?:that['’]s a |what a )?(?:great|excellent) question",
    r"stay tuned(?: for (?:more|further)(?: updates)?)?",
)
_EMPTY = re.compile(rf"(?i)(?:(?:{'|'.join(_COURTESIES)})(?:,? and |[.!]\s*|\Z))+")
_LEAD_INS = (
    r"furthermore|moreover|additionally|in addition(?=,)|in (?:conclusion|summary|essence)",
    r"notably|importantly",
    r"(?:ultimately|overall|(?:moving|going) forward|at the end of the day)(?=,)",
    r"(?:rest assured|needless to say)(?=,)",
    r"in today['’]s(?: [\w-]+,?){0,2} (?:world|age|landscape|environment)(?=,)",
    rf"{_IT_IS} (?:important|worth|crucial|essential)(?: to)? (?:not(?:e|ing)|mention(?:ing)?|remember) that",
    r"it (?:should be noted|goes without saying) that|(?:please|kindly) (?:note|be advised|be aware) that",
    rf"(?:{_I_AM} (?:writing|reaching out)|I (?:just )?wanted) to (?:inform you|let you know) that",
    rf"{_I_AM} (?:thrilled|excited|delighted|pleased) to (?:announce|share|inform you) that",
)
_LEAD_IN = re.compile(rf"(?i)^((?:however|therefore|but|and),? )?(?:(?:{'|'.join(_LEAD_INS)}),? )+(\w?)")
_PLAINER = {
    r"utili[sz](e|es|ed|ing)": r"us\1",
    r"(to|will|can|we|they|you|that|by|and) leverag(e|es|ing)": r"\1 us\2",
    r"(?:delv|div)(?:e|(ing)|e(s)) (?:deep )?into(?! the (?:water|pool|sea|lake|river))": r"look\1\2 at",
    r"play an? (?:crucial|pivotal|vital|key|significant) role": "matter a lot",
    r"plays an? (?:crucial|pivotal|vital|key|significant) role": "matters a lot",
    r"(?:the )?ever-(?:evolving|changing) (?:landscape|world|realm) of": "",
    r"navigat(?:e|(ing)) the (?:complexities|challenges) of": r"deal\1 with",
    r"(?:a )?(?:myriad|plethora|multitude)(?: of)?": "many",
    r"(?:I|we) (?:just )?wanted to (?:take a moment to|reach out (?:to|and))": "I want to",
    r"express my (?:sincere |heartfelt |deepest )?gratitude": "say thank you",
    r"reach(ing)? out(?! (?:a|an|the|his|her|my|for)\b)": r"get\1 in touch",
    r"(?:do not|don['’]t) hesitate to|kindly(?= \w+ (?:the|me|us|your)\b)": "",
    r"regret to inform you": "must tell you",
    r"apologi[sz]e for any inconvenience": "apologize",
    r"at your earliest convenience": "as soon as you can",
    r"as per our (?:previous |earlier |last )?(?:conversation|discussion)": "as we discussed",
    r"(?:that being|with that) said": "still",
    r"when it comes to": "in",
    r"a testament to": "proof of",
    r"in the heart of": "in the middle of",
    r"embark(s|ing)? on": r"start\1",
    r"foster(s|ed|ing)?(?! (?:care|home|parent|child|famil|mother|father))": r"encourage\1",
    r"enhanc(e|es|ed|ing)": r"improv\1",
    r"ensur(e|es|ing)": r"mak\1 sure",
    r"boasts(?= an?\b)": "has",
    r"seamless(ly)?": r"smooth\1",
    r"crucial|pivotal(?! trial)|paramount": "very important",
    r"invaluable": "very useful",
    r"comprehensive(?= (?:guide|overview|set|range|list|review|approach|understanding))": "full",
    r"robust(?! (?:to|against|regress|standard|statistic|estimat))": "solid",
    r"vibrant|bustling": "lively",
    r"daunting": "hard",
    r"nestled": "set",
    r"cutting-edge|state-of-the-art": "newest",
}
# In mid-sentence a capital marks a name, such as Foster.
_STOCK = [(re.compile(rf"(?:(?<![\w,] )|(?=[a-z]|I\b))\b(?i:{old})\b"), new) for old, new in _PLAINER.items()]


def without_filler(text: str) -> str:
    """The text less its empty sentences and lead-ins. A rewrite must say all that is left."""
    sentences = (each for each in split_sentences(text) if not _EMPTY.fullmatch(each))
    return "".join(_LEAD_IN.sub(_opening, each) for each in sentences).strip()


def _opening(found: re.Match[str]) -> str:
    return found[1] + found[2] if found[1] else found[2].upper()


def plainer(text: str) -> str:
    """With everyday words for stock ones. This is for the model to start from: its grammar may be off."""
    sentences = []
    for sentence in split_sentences(text):
        plain = sentence
        for stock, everyday in _STOCK:
            plain = stock.sub(everyday, plain).lstrip()
        sentences.append(plain[:1].upper() + plain[1:] if sentence[0].isupper() else plain)
    return " ".join("".join(sentences).split())


def stock_phrases(text: str) -> int:
    return sum(len(stock.findall(text)) for stock, _ in _STOCK) + (without_filler(text) != text)
