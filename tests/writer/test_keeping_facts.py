"""`write` tries again for a fact that a reply lacks, and names what is still lacking."""

import json

from penname import Writer

ASKED = "Write a note asking Tom to feed the cat on 12 June."
WHOLE, PARTIAL = (
    "Tom, please feed the cat on 12 June. Thank you very much indeed.",
    "Tom, please feed the cat.",
)


def test_a_reply_that_lacks_a_fact_is_tried_again_and_the_first_try_is_never_streamed(scripted):
    scripted.answer = lambda prompt: PARTIAL if len(scripted.jobs) % 2 else WHOLE
    out = Writer(scripted).write(ASKED)
    assert (out.text, out.missing, len(scripted.jobs)) == (WHOLE, [], 2)
    assert "".join(Writer(scripted).stream(ASKED)) == WHOLE


def test_each_further_try_is_steered_less_but_keeps_all_the_spelling(scripted, seafarer):
    scripted.answer = lambda prompt: WHOLE if len(scripted.jobs) == 3 else PARTIAL
    out = Writer(scripted).write(ASKED, seafarer, seed=0)
    first, second, third = (job.guidance.divergence for job in scripted.jobs)
    assert first > second > third > 0
    assert (out.missing, "th' cat" in out.text) == ([], True)


def test_a_whole_reply_is_written_once_and_streams_from_its_last_fact_on(scripted):
    scripted.answer = lambda prompt: WHOLE
    pieces = list(Writer(scripted).stream(ASKED))
    assert "".join(pieces) == WHOLE
    assert "12 June" in pieces[0]
    assert (len(pieces) > 1, len(scripted.jobs)) == (True, 1)


def test_a_number_counts_only_once_it_has_ended(scripted):
    scripted.answer = lambda prompt: f"The bike cost ${400 if len(scripted.jobs) == 1 else 40} in all."
    assert "".join(Writer(scripted).stream("Write a post: my bike cost $40.")) == "The bike cost $40 in all."


def test_what_is_still_lacking_is_named(scripted, scripted_cli):
    scripted.answer = lambda prompt: PARTIAL
    assert Writer(scripted).write(ASKED).missing == ["12 June"]
    assert scripted_cli("write", ASKED) == (0, PARTIAL + "\n", "The reply lacks: 12 June\n")


def test_candidates_are_written_in_one_batch_each_with_its_seed(scripted, scripted_cli, monkeypatch):
    batches, generate = [], scripted.generate
    monkeypatch.setattr(scripted, "generate", lambda jobs: batches.append(len(jobs)) or generate(jobs))
    records = json.loads(scripted_cli("write", "Describe a pie.", "-n", 3, "--seed", 5, "--json")[1])
    assert ([each["seed"] for each in records], batches) == ([5, 6, 7], [3])
    assert scripted_cli("write", "Describe a pie.", "-n", 2, "--seed", 5)[1] == (
        "--- 1 of 2, seed 5 ---\nVery well.\n\n--- 2 of 2, seed 6 ---\nVery well.\n"
    )
