"""Using a known spelling: whole, streamed, undone, stored and corrected."""

import copy
import json
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from penname.errors import PennameError
from penname.spelling import Spelling
from penname.spelling.learning.learn import learn_spelling


def stored(**changes):
    return {
        "pairs": [["the", "th'", 1.0], ["and", "an'", 1.0], ["you", "ye", 1.0], ["then", "thin", 1.0]],
        "rules": [["-ing", "-in'", 1.0]],
        "only": {},
        "kept": ["morning"],
        "ordinary": ["going"],
        "ambiguous": ["thin"],
        "unread": [],
        "typography": {"quotes": "", "apostrophe": "", "dash": "", "capitals": "usual"},
        "speech": None,
    } | changes


def typeset(**typography):
    return Spelling.from_dict(stored(pairs=[], rules=[], typography=typography))


def whole(respeller, text):
    return "".join(written for _, written in respeller.finish(text))


SAILOR = Spelling.from_dict(stored())
FITFUL = Spelling.from_dict(
    stored(
        pairs=[["the", "th'", 0.5], ["the", "de", 0.2], ["I", "i", 0.5]],
        rules=[["-ing", "-in'", 0.5]],
        typography={"quotes": "“”", "apostrophe": "’", "dash": "--", "capitals": "usual"},
    )
)


@pytest.mark.parametrize(
    ("plain", "written"),
    [
        ("The cat and the dog.", "Th' cat an' th' dog."),
        ("Going? You are quibbling.", "Goin'? Ye are quibblin'."),
        ("a king, a string, a morning", "a king, a string, a morning"),
        ("the dining-room (the end)", "th' dinin'-room (th' end)"),
        ("Fleming met Mr. Harding in Reading.", "Fleming met Mr. Harding in Reading."),
        ("We read The Times and THE END.", "We read The Times an' THE END."),
        ("the 'nothing' of it", "th' 'nothing' of it"),
    ],
)
def test_words_change_and_names_stay(plain, written):
    assert SAILOR.respell(plain) == written


@pytest.mark.parametrize(
    "text",
    [
        "https://the.example/and?you=going",
        "www.the-thing.org/the",
        "you@the.org",
        "--going the_thing the.txt 3rd-and-4 #the @you",
        "`the and you`",
        "```python\nfor you in the:\n\n    going\n```",
        "~~~\nthe\n~~~",
        "\n    return the and you\n\n",
        '{"the": "going and you"}',
    ],
)
def test_code_and_addresses_stay(text):
    assert SAILOR.respell(f"See the {text} the end") == f"See th' {text} th' end"


@pytest.mark.parametrize("reply", ['{"a": 1} and the rest', '\n ["the", "you"] and the rest'])
def test_a_reply_that_opens_as_json_passes_whole(reply):
    assert SAILOR.respell(reply) == FITFUL.respell(reply) == reply


def test_rates_are_followed_and_scaled():
    text = "the " * 4000
    full, half = (FITFUL.respell(text, rate=rate).split() for rate in (1.0, 0.5))
    assert [full.count(word) / 4000 for word in ("th’", "de")] == pytest.approx([0.5, 0.2], abs=0.03)
    assert half.count("the") / 4000 == pytest.approx(0.65, abs=0.03)
    assert FITFUL.respell(text + '"it\'s"', rate=0) == text + '"it\'s"'
    assert FITFUL.respell(text, seed=1) == FITFUL.respell(text, seed=1) != FITFUL.respell(text, seed=2)


PARTS = [
    "the",
    "The",
    "I",
    "going",
    " ",
    " ",
    "\n",
    "\t",
    '"',
    "'",
    "`",
    "```",
    "—",
    "-",
    ".",
    "{",
    "}",
    "/",
    "好",
    "\n\n",
    "for",
    " in ",
    ":",
    " = ",
    "$",
    "[",
    "# ",
    "git add ",
    " --all",
    "select",
    " from ",
    "5",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(tokens=st.lists(st.sampled_from(PARTS), max_size=25), before=st.sampled_from(["", "So", "Go. ", "`a"]))
def test_a_stream_gives_the_same_however_it_is_cut(tokens, before):
    text, results = "".join(tokens), set()
    for cuts in ([text], tokens, list(text)):
        respeller = FITFUL.respeller(seed=3, before=before, speech=SAILOR, given=["the going"])
        pieces = [piece for cut in cuts for piece in respeller.feed(cut)] + respeller.finish()
        assert "".join(plain for plain, _ in pieces) == text
        results.add("".join(written for _, written in pieces))
    assert len(results) == 1
    assert before or results == {whole(FITFUL.respeller(seed=3, speech=SAILOR, given=["the going"]), text)}


def test_a_stream_of_prose_holds_back_only_its_last_words():
    respeller = SAILOR.respeller()
    assert respeller.feed("So the cat was") == [("So", "So"), (" ", " "), ("the", "th'")]
    assert respeller.feed(" go") == [(" ", " "), ("cat", "cat")]
    assert respeller.feed("ing") == []
    assert respeller.finish() == [(" ", " "), ("was", "was"), (" ", " "), ("going", "goin'")]
    assert SAILOR.respeller().feed("你好") == [("你", "你"), ("好", "好")]


INLINE = [
    '["the", "going", "you"]',
    '{"the": {"going": ["and", "you"]}}',
    "WHERE a = 1 and b = 2",
    "SELECT the, going FROM you WHERE the IS NULL and going > 2;",
    "git checkout -b going",
    'git commit -m "the thing and you"',
    "grep -r going src/the",
    "from typing import Any",
    "logging: true",
    "print(the, going)",
    "[[the going rate]]",
    "[you and I][the going]",
    "$x = the + going$",
    "\\cite{the, going}",
    "{{ the going }}",
    "PATH",
    "the going rate is Yours",
]
BLOCKS = [
    "for the in going:\n    if the and you:\n        return going",
    "from typing import Any\nimport logging",
    "# find the total\ndef going(the):\n    pass",
    "logging: going\nthe:\n  - you and going\n  - the",
    "select the, going\nfrom you\nwhere the = 1\n  and going = 2",
    '[\n  "the",\n  "going"\n]',
    "cd going\necho the thing and you\nmake testing",
    "const going = the && you;\nwhile (going) {\n  the--;\n}",
    "the,going,you\n1,and,then",
    "% the note and you",
    "\\begin{verbatim}\nThe end and you.\n\\end{verbatim}",
]


@pytest.mark.parametrize("seed", range(20))
def test_code_and_data_in_prose_come_back_byte_for_byte(seed):
    chance, given = random.Random(seed), ["the going rate is Yours"]
    spelling = Spelling.from_dict(stored(typography={"quotes": "“”", "dash": "--", "capitals": "none"}))
    exact = [*chance.sample(INLINE, 5), *chance.sample(BLOCKS, 3)]
    chance.shuffle(exact)
    frames = ["Take the hint: {}. Then the end.", "Use the form {} and then the rest."]
    text = "\n\n".join(
        (chance.choice(frames) if each in INLINE else "See the lines:\n{}\n\nThat is the end.").format(each)
        for each in exact
    )
    respeller, pieces, at = spelling.respeller(given=given), [], 0
    while at < len(text):
        pieces += respeller.feed(text[at : (at := at + chance.randint(1, 9))])
    written = "".join(piece for _, piece in pieces + respeller.finish())
    assert written == whole(spelling.respeller(given=given), text)
    assert [each for each in exact if each not in written] == []
    assert written.count("th' ") >= len(exact)


def test_an_ending_is_not_clipped_inside_a_word():
    spelling = Spelling.from_dict(stored(rules=[["-ing*", "-in'*", 1.0]]))
    assert (
        spelling.respell("a distinguished nightingale, evenings") == "a distinguished nightingale, evenin's"
    )


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’"])
def test_a_second_spelling_stays_inside_quotation_marks(marks):
    narrator = Spelling(pairs={"the": {"ze": 1.0}})
    text = "The man was going. <Going to the pier,> he said, <and you?> And the day went.".translate(
        str.maketrans("<>", marks)
    )
    assert whole(narrator.respeller(speech=SAILOR), text) == (
        "Ze man was going. <Goin' to th' pier,> he said, <an' ye?> And ze day went."
    ).translate(str.maketrans("<>", marks))


@pytest.mark.parametrize(
    ("before", "text", "written"),
    [
        ("Let us ba", "the the cat", "the th' cat"),
        ("We read", " The Times", " The Times"),
        ('He said, "', "the end", "th' end"),
        ("```\n", "the\n```\nthe", "the\n```\nth'"),
    ],
)
def test_what_came_before_is_context(before, text, written):
    respeller = SAILOR.respeller(before=before)
    assert "".join(piece for _, piece in respeller.feed(text) + respeller.finish()) == written


@pytest.mark.parametrize(
    ("typography", "plain", "written"),
    [
        ({"quotes": "“”", "apostrophe": "’"}, '"It\'s wide," said Al.', "“It’s wide,” said Al."),
        ({"quotes": "“”"}, 'A 6" nail, "www.a.org".', 'A 6" nail, “www.a.org”.'),
        ({"quotes": '""', "apostrophe": "'"}, "“It’s so.”", '"It\'s so."'),
        ({"quotes": "„“"}, 'Er sagte: "Nein."', "Er sagte: „Nein.“"),
        ({"dash": "--"}, "Yes — no—so.\n- item 3 - 4", "Yes--no--so.\n- item 3 - 4"),
        ({"dash": " – "}, "Yes—no - so, well-known", "Yes – no – so, well-known"),
        ({"capitals": "none"}, "So I saw Al at http://A.org/B `X`", "so i saw al at http://A.org/B `X`"),
    ],
)
def test_typography_carries_over(typography, plain, written):
    assert typeset(**typography).respell(plain) == written


def test_typography_is_learned_in_any_language():
    spelling = learn_spelling(["„nein – nie“, sagte er. so war’s dann."] * 6, language="de", plain=[])
    assert spelling.words == {}
    assert spelling.respell('"Gut—ja", sagte sie.') == "„gut – ja“, sagte sie."
    assert spelling.to_plain("„gut – ja“, sagte sie. so war’s.") == '"Gut—ja", sagte sie. So war\'s.'


def test_to_plain_undoes_words_and_rules_but_not_names_or_code():
    text = "Th' man an' Mr. Ye were quibblin' in a 'cabin'. Ye saw `th' ye` thin, at ye.org."
    plain = "The man and Mr. Ye were quibbling in a 'cabin'. You saw `th' ye` then, at ye.org."
    assert SAILOR.to_plain(text) == plain
    assert SAILOR.to_plain(text, unambiguous=True) == plain.replace("then", "thin")
    assert SAILOR.to_plain('["ye", "th\'"]', unambiguous=True) == '["ye", "th\'"]'


def test_the_empty_spelling_changes_nothing():
    text = "“The” — th' end"
    assert Spelling().respell(text) == Spelling().to_plain(text) == text
    assert (Spelling().words, Spelling().rules) == ({}, [])


def test_the_stored_form_survives_json_and_copying():
    assert SAILOR.to_dict() == stored()
    FITFUL.to_plain("de end")
    again = Spelling.from_dict(json.loads(json.dumps(FITFUL.to_dict(), sort_keys=True)))
    assert again == FITFUL == copy.deepcopy(FITFUL)
    assert again.words == {"the": ["th'", "de"], "I": ["i"]}
    assert again.rules == ["-ing → -in' (50%)"]


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        {},
        stored(pairs={"the": "de"}),
        stored(pairs=[["the", "de", 2]]),
        stored(pairs=[["the", "de", float("nan")]]),
        stored(pairs=[["the", "\x1b[2J", 1]]),
        stored(pairs=[["the", "", 1]]),
        stored(rules=[["ing", "in", 1]]),
        stored(kept="the"),
        stored(only=3),
        stored(typography={"dash": "<b>"}),
        stored(typography={"font": "big"}),
    ],
)
def test_malformed_data_is_refused(data):
    with pytest.raises(ValueError):
        Spelling.from_dict(data)


def test_corrections_add_change_and_remove():
    lines = (
        "# mine\nmy -> me\nthe → de 100%\nand -> and\nsailing -> sailing  # keep\nwh- -> w'-\nyou -> ye 0\n"
    )
    fixed = SAILOR.corrected(lines, source="fix.txt")
    assert fixed.respell("my whale and you, the sailing, going") == "me w'ale and you, de sailing, goin'"
    assert fixed.words == {"my": ["me"], "the": ["de"], "then": ["thin"]}
    assert SAILOR.corrected("-ing -> -ing", source="fix.txt").respell("the going") == "th' going"
    assert SAILOR.corrected("-ing -> -in' 0.4", source="fix.txt").rules == ["-ing → -in' (40%)"]
    assert SAILOR.to_dict() == stored()


@pytest.mark.parametrize(
    "line", ["the", "the ->", "the -> de 140%", "the -> <b>", "-ing -> in", "a b c d", "of -> o"]
)
def test_a_bad_correction_names_its_file_and_line(line):
    with pytest.raises(PennameError, match=r"fix\.txt, line 2"):
        SAILOR.corrected(f"of -> o' 50%\n{line}", source="fix.txt")


def test_using_a_spelling_loads_no_frequency_list():
    code = (
        "import sys; from penname.spelling import Spelling;"
        f"s = Spelling.from_dict({stored()!r}); s.to_plain(s.respell('the going'));"
        "sys.exit('wordfreq' in sys.modules or 'rapidfuzz' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_correction_to_a_common_word_is_not_read_back():
    fixed = SAILOR.corrected("my -> me\nboat -> bote\nI -> i", source="fix.txt")
    assert fixed.respell("so I lost my boat") == "so i lost me bote"
    assert fixed.to_plain("tell me why i lost a bote") == "tell me why I lost a boat"
