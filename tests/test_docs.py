"""The docs stay true: their Python runs, their commands parse, and their links lead somewhere."""

import ast
import copy
import re
import runpy
import shlex
from contextlib import ExitStack
from inspect import signature
from pathlib import Path

import pytest
from engines.scripted import Scripted
from evaluation.conftest import no_fluency  # noqa: F401
from server.conftest import serving
from transformers import GenerationMixin
from typer.main import get_command

import penname
from penname.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
# These need another engine, another server or the Hub, so they are only compiled.
ELSEWHERE = re.compile(r"llama_cpp|mlx_lm|localhost|hf://|push_to_hub")
SERVER = "http://127.0.0.1:8000"
REPLY = "Splendid weather."


def blocks(page, *languages):
    return re.findall(rf"(?ms)^```(?:{'|'.join(languages)})\n(.*?)^```", page.read_text(encoding="utf-8"))


def with_fewer(function, fewer):
    def run(*arguments, **given):
        signature(function).bind(*arguments, **given)  # an option that is overridden must still exist
        return function(*arguments, **(given if "texts" in given else given | fewer))

    return run


def run_example(block, names):
    """Run a block. A value in a comment on the line under an expression must be that expression's."""
    lines = [*block.splitlines(), ""]
    for statement in ast.parse(block).body:
        shown = re.fullmatch(r"# ([-\d\"'\[{(].*|True|False|None)", lines[statement.end_lineno])
        if shown and isinstance(statement, ast.Expr):
            assert eval(ast.unparse(statement), names) == ast.literal_eval(shown[1])
        else:
            exec(ast.unparse(statement), names)


def test_a_wrong_value_in_an_example_is_caught():
    run_example("n = 2\nn + 1\n# 3\n", {})
    with pytest.raises(AssertionError):
        run_example("n = 2\nn + 1\n# 4\n", {})


@pytest.fixture(scope="module")
def learned(narrator, seafarer):
    """Copies, since a page may tune them."""
    return {
        ("examples/narrator.txt",): copy.deepcopy(narrator),
        ("examples/seafarer.txt",): copy.deepcopy(seafarer),
    }


@pytest.fixture(scope="module")
def scripted_writer(tokenizer):
    engine = Scripted(tokenizer)
    engine.answer = lambda prompt: REPLY
    return penname.Writer(engine)


@pytest.fixture
def reader(scripted_writer, learned, examples, tmp_path, monkeypatch, home):
    """A reader's folder, with a scripted model, the examples already learned, and short evaluations."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(examples)
    monkeypatch.setattr(penname, "load", lambda: scripted_writer, raising=False)
    from_files = penname.Style.from_files

    def learned_once(*files, **options):
        known = files in learned and not options
        return learned[files] if known else from_files(*files, **options)

    monkeypatch.setattr(penname.Style, "from_files", learned_once)
    generate = GenerationMixin.generate
    monkeypatch.setattr(GenerationMixin, "generate", with_fewer(generate, {"max_new_tokens": 2}))
    for name, fewer in {"evaluate": {"prompts": 1}, "tune": {"prompts": 1, "strengths": [1]}}.items():
        monkeypatch.setattr(penname, name, with_fewer(getattr(penname, name), fewer), raising=False)


@pytest.mark.usefixtures("no_fluency")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_give_what_they_show(page, reader, capsys):
    names = {}
    with ExitStack() as stack:
        for block in blocks(page, "python"):
            ast.parse(block)
            if ELSEWHERE.search(block):
                continue
            if SERVER in block:
                block = block.replace(SERVER, stack.enter_context(serving(penname.load())).url)
            run_example(block, names)
            printed = capsys.readouterr().out
            assert bool(printed.strip()) == ("print(" in block), block
            if re.search(r"print\((writer\.write\(|reply\.|response\.)", block):
                assert REPLY in printed, block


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
