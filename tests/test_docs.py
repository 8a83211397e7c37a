"""The docs stay true: their Python runs, their commands parse, and their links lead somewhere."""

import re
import runpy
import shlex
from inspect import signature
from pathlib import Path

import pytest
from server.conftest import serving
from typer.main import get_command

import penname
from penname.cli import app
from penname.engines.sampling import Sampler

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# These need another engine, another server or the Hub, so they are only compiled.
ELSEWHERE = re.compile(r"llama_cpp|mlx_lm|localhost|hf://|push_to_hub")


def blocks(page, *languages):
    return re.findall(rf"(?ms)^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text(encoding="utf-8"))


def with_fewer(function, fewer):
    def run(*arguments, **given):
        signature(function).bind(*arguments, **given)  # an option that is overridden must still exist
        return function(*arguments, **(given if "texts" in given else given | fewer))

    return run


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, writer, examples, tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(examples)
    monkeypatch.setattr(penname, "load", lambda: writer, raising=False)

    # The real model writes, but only a few tokens.
    step = Sampler.step

    def hurried(self, *args):
        taken = step(self, *args)
        late = len(self.tokens) - len(self.job.prompt_tokens) >= 3
        return taken._replace(finish=taken.finish or "length") if late else taken

    monkeypatch.setattr(Sampler, "step", hurried)
    # And it answers two prompts, at one strength.
    for name, fewer in {"evaluate": {"prompts": 2}, "tune": {"prompts": 2, "strengths": [1]}}.items():
        monkeypatch.setattr(penname, name, with_fewer(getattr(penname, name), fewer), raising=False)
    names = {}
    with serving(writer) as server:
        for block in blocks(page, "python"):
            code = compile(block.replace("http://127.0.0.1:8000", server.url), page.name, "exec")
            if not ELSEWHERE.search(block):
                exec(code, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_use_real_options(page):
    for block in blocks(page, "sh", "console", "bash"):
        for line in re.findall(r"(?m)^(?:\$ )?penname (.*)", block.replace("\\\n", " ")):
            command, words = get_command(app), shlex.split(line, comments=True)
            while hasattr(command, "commands") and not words[0].startswith("-"):
                command = command.commands[words.pop(0)]
            known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
            used = {word.partition("=")[0] for word in words if re.match("--?[a-z]", word)}
            assert used <= {*known, "--help"}, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_the_command_reference_is_current():
    script = runpy.run_path(ROOT / "scripts" / "commands.py")

    def content(text):  # how types are shown and lines are wrapped differs between versions of typer
        return re.sub(r"(?m)<[^>\n]*>|^Usage:.*|\s", "", text)

    current = content(script["reference"]()) == content(script["PAGE"].read_text(encoding="utf-8"))
    assert current, "run scripts/commands.py"
