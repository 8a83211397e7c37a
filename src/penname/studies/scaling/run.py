"""Do what is left of the scaling study: write the texts, then judge them and the targets."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from penname.engines.pretrained import load_tokenizer
from penname.engines.transformers import TransformersEngine
from penname.errors import SettingError
from penname.evaluation.split import split_passages
from penname.steering import Compiler
from penname.steering.methods import Scaling
from penname.steering.ngrams import Vocabulary
from penname.studies.corpora import Corpus, WholeStyle
from penname.studies.generating import Run, Task, record_id
from penname.studies.journals import Record, claim
from penname.studies.models import Models, check_models, log_probabilities
from penname.studies.scaling import plan
from penname.studies.scaling.metrics import ScaledJudge, predictions
from penname.studies.scaling.plan import TUPLES, Settings
from penname.writer import Output, Writer

STRETCH = 240  # tokens of a target that are judged, and stored, at a time
FORCING = 100  # nats: no model's preference outweighs a push this large
_ORDERS = len(TUPLES[0])

_Stretch = tuple[Record, list[int]]  # its labels and place, and the tokens of the whole text


def run(
    path: Path,
    settings: Settings,
    targets: Sequence[Corpus],
    baseline: Corpus | None,
    models: Models,
    batch_size: int,
) -> None:
    """Finish the study in the folder `path`."""
    tasks = plan.tasks(settings, targets)
    identities = {corpus.name: corpus.identity() for corpus in targets}
    stored = asdict(settings) | {"corpora": identities, "baseline": baseline and baseline.identity()}
    with claim(path, "scaling", stored) as folder:
        study = Run(folder, models, batch_size)
        if not folder.texts:
            check_models([*settings.models, settings.judge])
            _check_window(models[settings.judge], settings.window)
        for name in settings.models:
            if left := [t for t in tasks if t.labels["model"] == name and t.id not in folder.texts]:
                study.write(f"Step 1 of 3, writing with {name}", Writer(models[name]), left, _details)
        judging = _Judging(study, settings)
        judging.generations(tasks)
        judging.corpora(targets, baseline)


def _check_window(judge: TransformersEngine, window: int) -> None:
    if window > judge.context_length:
        raise SettingError(
            f"Cannot use a window of {window:,}: the limit of {judge.name} is {judge.context_length:,}. "
            "Lower --window."
        )


def _details(output: Output) -> Record:
    """`pieces` are the text's tokens, each with the order that scaled it, or 0."""
    return {
        "pieces": [(span.text, span.order) for span in output.spans],
        "forced": sum(span.push > FORCING for span in output.spans),
    }


class _Judging:
    def __init__(self, study: Run, settings: Settings) -> None:
        self._study, self._settings = study, settings
        self._compiler = Compiler(Vocabulary.of(load_tokenizer(settings.judge)))

    def generations(self, tasks: Sequence[Task]) -> None:
        """gPPL: each condition's texts are joined, and read as one."""
        conditions: dict[str, tuple[Record, list[str]]] = {}
        for task in tasks:
            labels = {"kind": "written"} | {k: v for k, v in task.labels.items() if k != "prompt"}
            texts = conditions.setdefault(record_id(labels), (labels, []))[1]
            texts.append(self._study.folder.texts[task.id]["text"])
        blocks = cache(self._blocks)  # tuples that differ only in a rarely used order often write alike
        self._study.score(
            "Step 2 of 3, judging the texts", conditions, lambda each: each[0] | blocks("\n\n".join(each[1]))
        )

    def corpora(self, targets: Sequence[Corpus], baseline: Corpus | None) -> None:
        """PPL and rPPL, a stretch at a time. The baseline has the target None, and no rPPL."""
        named: dict[str | None, Corpus] = {corpus.name: corpus for corpus in targets}
        named |= {None: baseline} if baseline else {}
        judges = lru_cache(1)(lambda name: self._scaled_judges(named[name]) if name else {})

        def measure(stretch: _Stretch) -> Record:
            record, tokens = stretch
            scaled = judges(record["target"])
            ways = {way: each for way, each in scaled.items() if way == "paper" or record["held_out"]}
            return record | self._stretch(tokens, record["start"], record["stop"], ways)

        stretches = dict(each for name, corpus in named.items() for each in self._stretches(name, corpus))
        self._study.score("Step 3 of 3, judging the targets", stretches, measure)

    def _blocks(self, text: str) -> Record:
        """The surprisal of each window's worth of tokens, in order, from which an interval can be drawn."""
        tokens = self._encode(text)
        nats = [-float(log_p[tokens[at]]) for at, log_p in self._predictions(tokens, 0, len(tokens))]
        size = self._settings.window
        blocks = [nats[at : at + size] for at in range(0, len(nats), size)]
        return {"nats": list(map(sum, blocks)), "tokens": list(map(len, blocks))}

    def _stretches(self, name: str | None, corpus: Corpus) -> Iterator[tuple[str, _Stretch]]:
        """Those to judge, with their ids. Under a limit they are spread evenly over the text."""
        tokens = self._encode("\n\n".join(corpus.style.passages))
        cut = len(self._encode("\n\n".join(split_passages(corpus.style.passages)[0])))
        share = min((self._settings.target_tokens or len(tokens)) / len(tokens), 1)
        for begin, end in (0, cut), (cut, len(tokens)):
            starts = range(begin, end, STRETCH)
            count = len(starts) if share == 1 else max(round(share * (end - begin) / STRETCH), 1)
            for start in (starts[len(starts) * (2 * n + 1) // (2 * count)] for n in range(count)):
                labels = {"kind": "target" if name else "baseline", "target": name, "start": start}
                place = {"stop": min(start + STRETCH, end), "of": len(tokens), "held_out": start >= cut}
                yield record_id(labels), (labels | place, tokens)

    def _scaled_judges(self, corpus: Corpus) -> dict[str, ScaledJudge]:
        """The paper's way counts the very text that is judged; the held-out way counts the part before it."""
        styles = {"paper": corpus.style, "held_out": WholeStyle(split_passages(corpus.style.passages)[0])}
        unit, tuples = Scaling((1,) * _ORDERS), list(map(plan.factors, TUPLES))
        return {way: ScaledJudge(self._compiler.tables(style, unit), tuples) for way, style in styles.items()}

    def _stretch(self, tokens: list[int], start: int, stop: int, ways: dict[str, ScaledJudge]) -> Record:
        plain = []
        scaled: dict[str, list[np.ndarray]] = {way: [] for way in ways}
        for at, log_p in self._predictions(tokens, start, stop):
            plain.append(-float(log_p[tokens[at]]))
            for way, judge in ways.items():
                scaled[way].append(judge.surprisals(log_p, tokens[max(at - _ORDERS, 0) : at], tokens[at]))

        def by_tuple(values: np.ndarray) -> Record:
            return dict(zip(TUPLES, values.sum(axis=0).tolist(), strict=True))

        return {
            "nats": sum(plain),
            "tokens": len(plain),
            "scaled_nats": {way: by_tuple(np.array(rows)) for way, rows in scaled.items()},
            "ruled_out": {way: by_tuple(np.array(rows) > FORCING) for way, rows in scaled.items()},
        }

    def _encode(self, text: str) -> list[int]:
        return self._compiler.vocabulary.encode([text])[0]

    def _predictions(self, tokens: list[int], start: int, stop: int) -> Iterator[tuple[int, np.ndarray]]:
        def judge(rows: list[Sequence[int]], last: int) -> np.ndarray:
            return log_probabilities(self._study.models[self._settings.judge], rows, last)

        window, stride = self._settings.window, self._settings.stride
        return predictions(judge, tokens, start, stop, window=window, stride=stride)
