"""Do a study's work a piece at a time. Each is stored as it ends, so that none is done again."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from penname.errors import SettingError
from penname.studies.journals import Folder, Record
from penname.studies.models import Models
from penname.support.terminal import progress
from penname.writer import Output, Request, Writer
from penname.writer.request import checked, tokens_of

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Task:
    """One text to write. `labels` say which condition and prompt it belongs to, and go into its record."""

    labels: Record
    request: Request

    @property
    def id(self) -> str:
        return record_id(self.labels)


def record_id(labels: Record) -> str:
    return "/".join("-" if value is None else str(value) for value in labels.values())


@dataclass(frozen=True)
class Run:
    """A study under way."""

    folder: Folder
    models: Models
    batch_size: int

    def write(
        self, label: str, writer: Writer, tasks: Sequence[Task], details: Callable[[Output], Record]
    ) -> None:
        """Write each task, and store its labels, its text and its `details`."""
        check_room(writer, tasks)
        with progress(label, sum(task.request.sampling.max_tokens for task in tasks)) as advance:
            for batch in batches(tasks, self.batch_size):
                writing = writer.start([task.request for task in batch], batch_size=len(batch))
                for index, _ in writing:
                    task, output = batch[index], writing.outputs[index]
                    advance(1)
                    if output:
                        self.folder.texts.add(
                            task.id, {**task.labels, "text": output.text, **details(output)}
                        )
                        advance(task.request.sampling.max_tokens - output.completion_tokens)

    def score(self, label: str, items: Mapping[str, Item], measure: Callable[[Item], Record]) -> None:
        """Measure each item whose id has no score yet, and store the result."""
        left = [key for key in items if key not in self.folder.scores]
        with progress(label, len(left)) as advance:
            for key in left:
                self.folder.scores.add(key, measure(items[key]))
                advance(1)


def batches(tasks: Sequence[Task], size: int) -> list[list[Task]]:
    """A batch with one prompt reads it once, so a prompt with half a batch of tasks gets its own batches."""
    groups = _by_prompt(tasks)
    pooled = [task for group in groups if len(group) < size / 2 for task in group]
    found = []
    for group in [*(group for group in groups if len(group) >= size / 2), pooled]:
        count = -(-len(group) // size)
        found += [group[len(group) * n // count : len(group) * (n + 1) // count] for n in range(count)]
    return found


def check_room(writer: Writer, tasks: Sequence[Task]) -> None:
    """The writer would cut a text short to fit the model, which would bend the comparison."""
    for task, *_ in _by_prompt(tasks):
        prompt = checked(task.request, writer.engine).asked
        needed = len(tokens_of(prompt, writer.engine)) + task.request.sampling.max_tokens
        if needed > writer.engine.context_length:
            raise SettingError(
                f"A prompt and its text need {needed:,} tokens, and the limit of {writer.model} is "
                f"{writer.engine.context_length:,}. Lower --max-tokens, or shorten the prompts."
            )


def _by_prompt(tasks: Sequence[Task]) -> list[list[Task]]:
    groups: dict[str, list[Task]] = {}
    for task in tasks:
        groups.setdefault(json.dumps(task.request.prompt), []).append(task)
    return list(groups.values())
