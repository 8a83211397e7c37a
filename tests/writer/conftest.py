import pytest

from penname import Writer


@pytest.fixture
def job(scripted):
    """The job that an engine is given for the first take at a request."""

    def first(prompt="Describe a telescope.", style=None, *, private=False, **options):
        scripted.jobs.clear()
        Writer(scripted, private=private).write(prompt, style, **options)
        return scripted.jobs[0]

    return first
