"""Read a request in English for what its reply must keep exact."""

import re

from penname.text.quotations import quoted_spans

_READ = 4000  # characters at each end of a long request; the middle is material, not instruction
_MOST_GIVEN = 40
_LONGEST_GIVEN = 2000

_VERBATIM = r"repeat|verbatim|exact(?:ly)?|word[- ]for[- ]word|unchanged|as (?:it )?is(?=[:.,])|copy|echo"
_CUE = re.compile(
    rf"\b(?:{_VERBATIM}|quot(?:e|ing)|say|print|output|type|spell|includ\w+|contain\w*|us(?:e|ing)|keep|mention"
    r"|(?:begin|start|open|end|clos|finish|reply|respond|answer)\w*(?: \w+){0,2} with|sign\w*|called|named?"
    r"|(?:en)?titled?|subject|head(?:ing|line)|phrases?|words?|string|slogan|motto|pass(?:word|phrase)|code)\b",
    re.IGNORECASE,
)
_REWORD = re.compile(r"\b(?:re(?:write|word|phrase|tell)|paraphrase|translate|summari[sz]e)\b", re.IGNORECASE)
_DICTATED = re.compile(
    rf"\b(?:{_VERBATIM})\b[^:.!?\n]{{0,60}}:\s*(\S.*(?:\n.+)*)"
    r"|\b(?:repeat after me|(?:say|write|print|reply with) exactly|(?:password|passphrase) is),? (\w[^.\n]*)",
    re.IGNORECASE,
)

_FORMAT = r"(?:json(?:l)?|ya?ml|csv|tsv|xml|toml)"
_LANGUAGE = rf"""(?:{_FORMAT}|python|sql(?:ite)?|postgres(?:ql)?|mysql|bash|shell|powershell
    |javascript|typescript|java|rust|golang|c\+\+|c\#|ruby|php|perl|swift|kotlin|html|css|latex
    |git|docker|linux|awk|sed|excel|react)"""
_ASK = r"""(?:write|give|show|send|generate|create|make|produce|provide|draft|compose|build|implement
    |code|output|return|print|need|want|fix|debug|refactor|complete|optimi[sz]e|what(?:'s|[ ]is)(?=[ ]the))"""
_PROSE = r"""(?:post|essay|article|e-?mail|mail|letter|story|tale|poem|haiku|song|paragraphs?|sentences?
    |note|review|explanation|introduction|intro|summary|tweet|speech|rant|message|reply|joke|description
    |overview|guide|blog|tutorial|report|history|advice|tips?|opinion|thoughts|difference
    |ode|memo|announcement|of|about|on|for|to)"""
_CODE = rf"""(?:regex|regular[ ]expression|dockerfile|makefile|one-liner|unit[ ]tests?
    |code[ ]snippet|cron[ ]\w+
    |{_LANGUAGE}[ ](?:code|script|program|function|class|method|query|statement|command|snippet|file
        |object|array|list|config\w*|schema|table|document|formula|component|module|loop|page|form)s?
    |(?:code|script|program|function|class|method|query|command|{_LANGUAGE})
        (?=[ ](?:that|which|to)\b|[ ]in[ ]{_LANGUAGE}|[ ]?[:.?]?\s*(?:```|$)|:)
    |(?:code|function|sql|{_FORMAT})(?=[ ](?:for|with|called|named|of[ ](?!conduct|ethics|hono|the))\b))"""
_ASKS_FOR_CODE = re.compile(
    rf"\b{_ASK}[ ](?:(?!{_PROSE}\b)[\w'+\#-]+,?[ ]){{0,5}}?{_CODE}(?![\w-])"
    rf"(?![ ]{_PROSE}(?<!to)(?<!for)(?<!of)\b)"
    rf"|\b(?:implement|code)[ ][^.\n]{{1,80}}[ ]in[ ]{_LANGUAGE}(?!\w)"
    r"|\b(?:only|just)[ ]the[ ](?:code|command)\b",
    re.VERBOSE,
)
_ASKS_FOR_FORMAT = re.compile(
    rf"""\b(?:respond|reply|answer|output|response|return|format(?:ted)?|convert|turn|translate|list|give
        |put|extract|write|generate|provide|describe|summari[sz]e)\b[^.\n]{{0,200}}?
        \b(?:as|in|into|with|only|be)[ ](?:(?:an?|valid|raw|pure|plain|strict|the|this|following)[ ])*
        {_FORMAT}\b
    |\b{_FORMAT}(?:[ ](?:format|object|output|schema))?(?::\s*[{{\[`]|[ ]only\b)
    |\b(?:return|output)[ ](?:valid[ ])?{_FORMAT}\b
    |(?:^|[.,:\n]\s*)(?:as|in)[ ]{_FORMAT}(?:[ ]format)?(?:[.,:]|[ ]please|$)
    |\b(?:convert|port|translate|rewrite)[ ][^.\n]{{0,60}}\b(?:in|to|into)[ ]{_LANGUAGE}(?!\w)""",
    re.VERBOSE,
)
# What a chat app asks for behind the user's back.
_ERRAND = re.compile(
    r"\b(?:generate|create|write|give|suggest|provide)\b[^.\n]{0,60}\b(?:title|tags|search quer(?:y|ies))\b"
    r"[^.\n]{0,80}\b(?:th(?:e|is)|following) (?:following |above )?(?:chat|conversation)\b"
    r"|\b(?:give|return|output) (?:only the (?:title|tags)|the (?:title|tags) only)\b"
    r"|\bnothing but the (?:title|tags|summary)\b"
)
# In "a post about why we write tests in YAML", all after "about" is only the subject.
_SUBJECT = re.compile(
    rf"\b(?:about|why|whether|how|explain(?:ing)?|regarding|(?:post|essay|article|thoughts) on)\b"
    rf"(?:(?!,? and (?:return|output|format)|, (?:as|in|formatted) | as {_FORMAT}\W*$)[^.?!\n])*"
)
# A system message speaks of many things, so only an order that holds for every reply counts.
_SENTENCE_END = re.compile(
    r"(?<=[.!?])\s+|(?<![:\s])[ \t\r]*\n"
)  # a list's first item stays with its lead-in
_CONDITION = re.compile(r"\b(?:if|when(?:ever)?|unless|otherwise|on request)\b|^\W*(?:to|for)\b")
_STANDING_ORDER = re.compile(
    rf"""(?:^|:\s|\band[ ])[\W\d]{{0,12}}(?:(?:please|you|must|should|will|always|only)[ ]){{0,4}}
    (?:respond|reply|answer|return|output|format[ ]your[ ]\w+
        |(?:your|the|every)[ ](?:response|reply|answer|output)[ ](?:must|should)[ ](?:always[ ])?be)[ ]
    (?:(?:only|strictly|nothing[ ]but|in|with|as|using|an?|the|one|single|valid|raw|pure|plain)[ ]){{0,6}}
    {_FORMAT}\b""",
    re.VERBOSE,
)


def asks_for_data(request_text: str) -> bool:
    """Whether the reply is to be code or data. A request for prose about them is not."""
    text = _SUBJECT.sub("about it", _ends(request_text).lower())
    return bool(_ASKS_FOR_CODE.search(text) or _ASKS_FOR_FORMAT.search(text) or _ERRAND.search(text))


def orders_data(system_text: str) -> bool:
    """Whether a system message wants data in every reply. One that only mentions or allows it does not."""
    sentences = _SENTENCE_END.split(_ends(system_text).lower())
    orders = (each for each in sentences if not _CONDITION.search(each))
    return any(_STANDING_ORDER.search(each) or _ERRAND.search(each) for each in orders)


def given_strings(request_text: str) -> tuple[str, ...]:
    """The strings that a request gives to be repeated: quoted after words such as "include", or dictated."""
    text = _ends(request_text)
    found = re.findall(r"(?<!`)`([^`\n]+)`(?!`)", text)
    for start, end in quoted_spans(text):
        before = re.split(r"[.!?]\s", text[max(start - 120, 0) : start])[-1]
        asked = _CUE.search(before) or re.search(_VERBATIM, text[end : end + 80], re.IGNORECASE)
        if asked and (not _REWORD.search(before) or "keep" in before.lower()):
            found.append(text[start:end])
    found += [dictated[1] or dictated[2] for dictated in _DICTATED.finditer(text)]
    lines = (line.strip(" \t\r\"“”„«»'‘’.,")[:_LONGEST_GIVEN] for each in found for line in each.split("\n"))
    return tuple(dict.fromkeys(line for line in lines if len(line) > 1))[:_MOST_GIVEN]


def _ends(text: str) -> str:
    return text if len(text) <= 2 * _READ else f"{text[:_READ]}\n\n{text[-_READ:]}"
