"""Write and score the benchmark's cells, and keep the results in one folder."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.styles.cells import BATCH_ROWS, ITERATION, Cell, Setup, batches
from benchmarks.styles.corpora import SAMPLE_WORDS, SOURCES, Split, frozen_split, sample_of
from benchmarks.styles.delta import Delta
from benchmarks.styles.neural import NeuralJudge, author_pieces
from benchmarks.styles.results import cached, digest, read, save, say
from benchmarks.styles.training import MODEL, train_missing
from penname.engines.transformers import TransformersEngine
from penname.evaluation.lora import Adapter, applied
from penname.evaluation.scores import Scorer, Texts
from penname.steering.methods import Method
from penname.style import Style, learn
from penname.text.words import count_words
from penname.writer import Writer


class Benchmark:
    """tag: names a version of penname's method. The baselines are shared by all tags.

    words: the size of the sample that every method learns from, or WHOLE.
    """

    def __init__(
        self,
        corpus: str | os.PathLike[str],
        out: str | os.PathLike[str],
        *,
        model: str = MODEL,
        tag: str = "main",
        words: int = SAMPLE_WORDS,
    ) -> None:
        self.corpus, self.out, self.model, self.tag, self.words = Path(corpus), Path(out), model, tag, words
        self.folder = self.out / f"sample-{words or 'whole'}"  # all that depends on the sample's size
        self.styles: dict[tuple[str, int], Style] = {}
        self._scorers: dict[str, Scorer] = {}
        self._judge = NeuralJudge(self.out)

    @cached_property
    def engine(self) -> TransformersEngine:
        return TransformersEngine.load(self.model)

    @cached_property
    def splits(self) -> dict[str, Split]:
        return {name: frozen_split(name, self.corpus, self.out) for name in SOURCES}

    @cached_property
    def delta(self) -> Delta:
        return Delta({name: split.held_out for name, split in self.splits.items()})

    def size(self, name: str, words: int | None = None) -> int:
        """`words`, by default the run's, as a number no larger than the learning part."""
        words = self.words if words is None else words
        whole = count_words(self.splits[name].learning)
        return min(words or whole, whole)

    def style(self, name: str, *, words: int | None = None) -> Style:
        """The style of the sample, or of one of another size."""
        size = self.size(name, words)
        if (name, size) not in self.styles:
            self.styles[name, size] = learn(sample_of(self.splits[name].learning, size), source=name)
        return self.styles[name, size]

    def sample(self, name: str) -> Style:
        """The sample with no spellings learned, which is all that a baseline needs."""
        return Style(tuple(sample_of(self.splits[name].learning, self.words)))

    def train(self, names: Sequence[str]) -> None:
        """Train the adapters that are missing: the judges first, since every score waits for them."""
        train_missing(self.out, "judge", {name: self.splits[name].held_out for name in names})
        train_missing(self.folder, "lora", {name: self.sample(name).passages for name in names})

    def scorer(self, name: str) -> Scorer:
        if name not in self._scorers:
            split = self.splits[name]
            self._scorers[name] = Scorer(Style((*split.learning, *split.held_out)), model=self.model)
        return self._scorers[name]

    def write(
        self, name: str, *, setup: Setup = ITERATION, method: Method | None = None, strength: float = 1.0
    ) -> Texts:
        """Write in a style now, and keep nothing: for trying a change to the method."""
        style = self.style(name)
        requests = [replace(each, style=style, method=method, strength=strength) for each in setup.requests()]
        return Texts.of(Writer(self.engine).write_all(requests, batch_size=BATCH_ROWS), setup.prompts)

    def fill(self, cells: Sequence[Cell]) -> None:
        """Write those of the cells that are not kept yet."""
        missing = {self._path(cell): cell for cell in cells if not self._path(cell).exists()}
        for batch in batches(list(missing.values())):
            requests = [cell.change(request) for cell in batch for request in cell.setup.requests()]
            adapter = batch[0].adapter
            with applied(self.engine.model, Adapter.load(adapter)) if adapter else nullcontext():
                outputs = iter(Writer(self.engine).write_all(requests, batch_size=BATCH_ROWS))
            for cell in batch:
                prompts = cell.setup.prompts
                save(self._path(cell), asdict(Texts.of([next(outputs) for _ in prompts], prompts)))
            say("wrote " + ", ".join(f"{cell.row} ({cell.style})" for cell in batch))

    def texts(self, cell: Cell) -> Texts:
        self.fill([cell])
        return Texts(**{key: tuple(value) for key, value in read(self._path(cell)).items()})

    def plain(self, setup: Setup = ITERATION) -> Texts:
        return self.texts(Cell("plain", "all", setup))

    def score(
        self, name: str, texts: Texts, plain: Texts | None = None, *, neural: bool = True
    ) -> dict[str, Any]:
        """Score `texts` as the style `name`. `plain` defaults to the plain model on the iteration prompts.

        `neural=False` leaves out GPT-2's two scores, `neural` and `fluency`, which take most of the time.
        So does a judge that is not trained yet.
        """
        plain = plain or self.plain()
        neural = neural and self._judge.ready(name)
        key = digest([name, asdict(texts), asdict(plain), neural])
        return cached(self.out / "scores" / f"{key}.json", lambda: self._score(name, texts, plain, neural))

    def _score(self, name: str, texts: Texts, plain: Texts, neural: bool) -> dict[str, Any]:
        scores = self.scorer(name).score(texts, plain, fluency=False).to_dict()
        del scores["texts"]
        scores |= {"neural": None, "delta": self.delta.attribute(texts.written)}
        if neural:
            author = author_pieces(self.splits[name].held_out)
            estimates = {
                "neural": self._judge.score(name, texts.written, plain=plain.written, author=author),
                "fluency": self._judge.fluency(texts.unspelled),
            }
            for key, estimate in estimates.items():
                if estimate:
                    scores[key], scores["intervals"][key] = estimate
        return scores

    def _path(self, cell: Cell) -> Path:
        folder = (
            self.folder / "texts" / Path(self.model).name / (f"ours-{self.tag}" if cell.ours else "baselines")
        )
        return folder / cell.setup.name / f"{cell.style}-{cell.row}.json"
