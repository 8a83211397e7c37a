"""A study's corpora, prompts and batches."""

from penname.studies.corpora import Corpus, read_corpora, subsample
from penname.studies.generating import Task, batches
from penname.studies.scaling import plan
from penname.writer import Request


def test_a_big_corpus_is_drawn_from_at_random_and_keeps_its_order():
    passages = [f"{number:03}" for number in range(100)]
    drawn = subsample(passages, 10, seed=0)
    assert len(set(drawn)) == 10 and drawn == sorted(drawn) and drawn != passages[:10]
    assert drawn == subsample(passages, 10, seed=0) != subsample(passages, 10, seed=1)
    assert subsample(passages, 100, seed=0) == passages


def test_sources_with_one_name_are_one_corpus(examples, narrator, seafarer):
    sources = [f"both={examples / 'narrator.txt'}", f"both={examples / 'seafarer.txt'}"]
    [corpus] = read_corpora(sources)
    assert (corpus.name, corpus.style.passages) == ("both", narrator.passages + seafarer.passages)


def test_a_control_prompt_is_the_template_then_the_stem_and_is_not_steered(seafarer):
    settings = plan.Settings(
        models=("any",), prompts=("A whale.",), stem="Go on:", templates=("Be {author}'s {character}.",)
    )
    tasks = plan.tasks(settings, [Corpus("Salt", seafarer, {"author": "Anon"})])
    [control] = [task.request for task in tasks if task.labels["template"]]
    assert (control.prompt, control.style) == ("Be Anon's Salt. Go on: A whale.", None)


def test_the_unscaled_texts_are_written_once_for_all_targets(seafarer):
    settings = plan.Settings(models=("any",), prompts=("A whale.",), templates=())
    tasks = plan.tasks(settings, [Corpus(name, seafarer, {}) for name in "abc"])
    assert len({task.id for task in tasks}) == len(tasks) == 2 * (3 * 15 + 1)


def test_batches_share_a_prompt_where_that_fills_them():
    tasks = [Task({}, Request(prompt=prompt)) for prompt in "a" * 10 + "bcd" + "e" * 4]
    found = ["".join(task.request.prompt for task in batch) for batch in batches(tasks, 8)]
    assert found == ["aaaaa", "aaaaa", "eeee", "bcd"]
