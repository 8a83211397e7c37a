"""Both studies from the command line, with a tiny model."""

import csv
import json
import math
import shutil
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from penname import Injection, Style
from penname.engines.transformers import TransformersEngine, logits_processor
from penname.studies import drawing
from penname.studies.corpora import read_corpora
from penname.studies.injection import report as injection_report
from penname.studies.journals import Folder, claim
from penname.studies.models import Models
from penname.studies.scaling import report as scaling_report
from penname.studies.scaling.plan import TUPLES
from penname.text.plain_voice import calibrated_path, write_voice

STORED = Path(__file__).parent / "format-1"


def table(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def no_reports(monkeypatch):
    """Drawing is most of a tiny study's time."""
    for module in injection_report, scaling_report:
        monkeypatch.setattr(module, "write_report", lambda folder: [])


@pytest.fixture
def one_picture(monkeypatch):
    """Every figure is plotted, but only the first is turned into pixels."""
    png, drawn = drawing.png, []

    def once(figure):
        drawn.append(drawn[0] if drawn else png(figure))
        return drawn[0]

    monkeypatch.setattr(drawing, "png", once)


@pytest.fixture
def study(cli, tiny_models, tmp_path):
    def run(name, *args):
        return cli("study", name, "--quick", "--model", tiny_models[0], "--out", tmp_path / "out", *args)

    return run


def test_injection_writes_every_result(study, tiny_models, tmp_path, examples, narrator, one_picture):
    (tmp_path / "prompts.txt").write_text("<script>alert(1)</script>\n=1+1 and then\n")
    code, out, _ = study(
        "injection", "--corpus", f"<b>$x^$={examples / 'narrator.txt'}", "--max-tokens", 6, "--json",
        "--prompts", tmp_path / "prompts.txt", "--judge", tiny_models[1],
    )  # fmt: skip
    folder = tmp_path / "out"
    assert code == 0 and json.loads(out)["trial"]
    methods = [row["method"] for row in json.loads(out)["results"]]
    assert methods == ["plain", "sparse", "dense", "contrast", "prompt", "lora"]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert page.count("data:image/png") == len(list(folder.glob("*.png"))) == 7
    assert "<script>" not in page and "<b>" not in page and "&lt;script&gt;" in page

    texts = {text["id"]: text for text in records(folder / "texts.jsonl")}
    assert {len(text["tokens"]) for text in texts.values()} == {6}
    assert len(table(folder / "summary.csv")) == 3 * 4 * 2 + 2  # methods, λ, decodings; and two baselines

    # One text again, with transformers' own generate(), and the metrics from its own logits.
    text = texts["<b>$x^$/sparse/greedy/1.0/0"]
    model, tokenizer = (
        each.from_pretrained(tiny_models[0]) for each in (AutoModelForCausalLM, AutoTokenizer)
    )
    processor = logits_processor(narrator, tokenizer, method=Injection())
    ids = torch.tensor([text["prompt_tokens"]])
    written = model.generate(
        ids, max_new_tokens=6, min_new_tokens=6, do_sample=False, logits_processor=[processor],
        output_logits=True, return_dict_in_generate=True,
    )  # fmt: skip
    assert written.sequences[0, -6:].tolist() == text["tokens"]
    bits, nats = [], []
    for step, logits in enumerate(written.logits):
        p, q = logits.softmax(1), processor(written.sequences[:, : ids.shape[1] + step], logits).softmax(1)
        bits.append(float(sum((x * (2 * x / (p + q)).log2()).sum() for x in (p, q)) / 2))
        nats.append(-math.log(p[0, text["tokens"][step]]))
    score = next(each for each in records(folder / "scores.jsonl") if each["id"] == text["id"])
    assert score["js_bits"] == pytest.approx(sum(bits) / 6, rel=1e-3)
    assert score["base_ppl"] == pytest.approx(math.exp(sum(nats) / 6), rel=1e-3)


def test_scaling_writes_every_result(study, tiny_models, tmp_path, seafarer, narrator, examples, one_picture):
    lines = [
        f"{text}\t{who}\n" for who, s in [("Salt", seafarer), ("Aunt", narrator)] for text in s.passages[:3]
    ]
    (tmp_path / "talk.tsv").write_text("text\tspeaker\n" + "".join(lines), encoding="utf-8")
    code, out, _ = study(
        "scaling", "--corpus", f"Salt={tmp_path / 'talk.tsv'}", "--where", "Salt:speaker=Salt",
        "--corpus", examples / "narrator.txt", "--model", tiny_models[1], "--compare-on", "Salt",
        "--judge", tiny_models[1], "--baseline", examples / "narrator.txt", "--max-tokens", 6,
        "--window", 8, "--stride", 1, "--target-tokens", 900,
    )  # fmt: skip
    folder = tmp_path / "out"
    assert code == 0 and "Salt" in out
    rows = table(folder / "summary.csv")
    assert [row["factors"] for row in rows] == list(TUPLES) * 5  # two targets twice, and the second model
    assert len(table(folder / "controls.csv")) == 6
    assert [row["target"] for row in table(folder / "targets.csv")] == ["Salt", "narrator", "(baseline)"]
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert page.count("data:image/png") == 3 and page.count("<mark") > 4  # the legend has four

    salt = {row["factors"]: row for row in rows[:16]}
    assert sorted(row["pick_paper"] for row in salt.values() if row["pick_paper"]) == ["1", "2", "3"]
    assert salt["0000"]["rppl_paper"] == salt["0000"]["ppl"]
    assert float(salt["1111"]["log10_rppl_paper"]) < 1 < 10 < float(salt["1111"]["log10_rppl_held_out"])

    # PPL and gPPL again, a window at a time.
    model, tokenizer = (
        each.from_pretrained(tiny_models[1]) for each in (AutoModelForCausalLM, AutoTokenizer)
    )

    def perplexity(text):
        ids = torch.tensor(tokenizer.encode(text))
        with torch.no_grad():
            steps = [model(ids[None, max(at - 7, 0) : at]).logits[0, -1] for at in range(1, len(ids))]
        return math.exp(torch.nn.functional.cross_entropy(torch.stack(steps), ids[1:]))

    assert float(salt["0000"]["ppl"]) == pytest.approx(
        perplexity("\n\n".join(seafarer.passages[:3])), rel=1e-3
    )
    key = f"{tiny_models[0]}/sampled/Salt/0010/-/0"
    text = next(each for each in records(folder / "texts.jsonl") if each["id"] == key)
    assert float(salt["0010"]["gppl"]) == pytest.approx(perplexity(text["text"]), rel=1e-3)
    assert {order for _, order in text["pieces"]} <= {0, 2}


@pytest.mark.parametrize("name", ["injection", "scaling"])
def test_a_killed_study_resumes_and_repeats_no_finished_work(
    name, study, tiny_models, tmp_path, monkeypatch, no_reports
):
    args = (
        name,
        "--max-tokens",
        4,
        "--batch-size",
        8,
        *(["--judge", tiny_models[1]] if name == "scaling" else []),
    )
    assert study(*args)[0] == 0
    texts, scores = tmp_path / "out" / "texts.jsonl", tmp_path / "out" / "scores.jsonl"
    whole, lines = records(texts), texts.read_bytes().splitlines(keepends=True)
    scored = {record["id"] for record in records(scores)}
    texts.write_bytes(b"".join(lines[:20]) + lines[20][:30])
    scores.unlink()

    jobs = []
    generate = TransformersEngine.generate
    monkeypatch.setattr(
        TransformersEngine, "generate", lambda self, new: jobs.extend(new) or generate(self, new)
    )
    code, _, err = study(*args)
    assert code == 0 and "1 broken line" in err
    assert len(jobs) == len(whole) - 20
    assert sorted(map(json.dumps, records(texts))) == sorted(map(json.dumps, whole))
    assert {record["id"] for record in records(scores)} == scored

    monkeypatch.setattr(TransformersEngine, "load", None)  # a finished study needs no model
    assert study(*args)[0] == 0


def test_other_settings_in_the_same_folder_are_refused(study, tmp_path, seafarer, no_reports):
    sample = tmp_path / "sample.penname"
    Style(seafarer.passages[:20]).save(sample)
    args = ("--corpus", sample, "--max-tokens", 2, "--lora-steps", 0, "--lambda", 1)
    assert study("injection", *args)[0] == 0
    before = {path: path.read_bytes() for path in (tmp_path / "out").glob("*.json*")}

    assert "other settings (seed)" in study("injection", *args, "--seed", 1)[2]
    assert "holds the injection study" in study("scaling")[2]
    Style(seafarer.passages[:21]).save(sample)
    assert "other settings (corpora)" in study("injection", *args)[2]
    with claim(tmp_path / "out", "injection", Folder(tmp_path / "out").settings):
        assert "is running" in study("injection", *args)[2]
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["injection", "--corpus", "missing.txt"], "missing.txt"),
        (["injection", "--lambda", "nan"], "strength"),
        (["injection", "--lambda", 0], "λ = 0 alone"),
        (["injection", "--lora-on", "nobody"], "one of: narrator"),
        (["injection", "--max-tokens", 500], "the limit of"),
        (["injection", "--judge", "model.gguf"], "needs transformers"),
        (["injection", "--lora-length", 200], "Lower --lora-length"),
        (["scaling", "--corpus", "a/text.txt", "--corpus", "b/text.txt"], "Two corpora would be called text"),
        (["scaling", "--stride", 32], "less than --window"),
        (["scaling", "--template", "You are {mood}."], "{mood}"),
        (["scaling", "--about", __file__], "Write a table for each corpus"),
    ],
)
def test_bad_input_gets_one_line_and_stores_nothing(study, tmp_path, args, message):
    code, out, err = study(*args)
    assert (code, out) == (1, "") and message in err.splitlines()[-1]
    assert not list(tmp_path.glob("out/*.jsonl"))


def test_a_full_study_needs_a_corpus(cli):
    assert "--corpus" in cli("study", "scaling")[2]


def test_a_users_own_files_are_not_overwritten(study, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "report.html").write_text("mine")
    assert "no study's" in study("scaling")[2]
    assert (tmp_path / "out" / "report.html").read_text() == "mine"


@pytest.mark.parametrize("name", ["injection", "scaling"])
def test_results_in_format_1_still_give_their_summary(cli, name, tmp_path, monkeypatch):
    folder = shutil.copytree(STORED / name, tmp_path / "out")
    (folder / "summary.csv").write_text("")
    monkeypatch.setattr(drawing, "png", lambda figure: b"")
    code, out, _ = cli("study", "report", folder)
    assert code == 0 and "only a trial run" in out
    assert table(folder / "summary.csv") == table(STORED / name / "summary.csv")
    assert "only a trial run" in (folder / "report.html").read_text(encoding="utf-8")


def test_an_unfinished_study_has_no_report(cli, tmp_path):
    folder = shutil.copytree(STORED / "scaling", tmp_path / "out")
    (folder / "summary.csv").unlink()
    assert "no finished study" in cli("study", "report", folder)[2]


def test_only_an_unfinished_study_depends_on_the_plain_voice(study, tmp_path, home, no_reports):
    args = ("injection", "--max-tokens", 2, "--lora-steps", 0, "--lambda", 1)
    assert study(*args)[0] == 0
    write_voice(calibrated_path(), ["Another way to talk."], model="other")
    assert "other settings (plain voice)" in study(*args)[2]
    (tmp_path / "out" / "summary.csv").touch()
    assert study(*args)[0] == 0


def test_a_model_is_asked_for_in_full_precision_on_a_cpu(monkeypatch):
    monkeypatch.setattr(TransformersEngine, "load", lambda name, **options: options)
    assert Models("cpu")["any"]["precision"] == "float32"


def test_a_very_large_corpus_is_counted_whole(examples, narrator, tokenizer, bias, monkeypatch):
    whole = bias(Style(narrator.passages), tokenizer, "It was", method="injection")
    monkeypatch.setattr("penname.style.learning.MOST_CHARACTERS", 5000)
    [corpus] = read_corpora([str(examples / "narrator.txt")])
    assert (bias(Style(narrator.passages), tokenizer, "It was", method="injection") != whole).any()
    assert (bias(corpus.style, tokenizer, "It was", method="injection") == whole).all()


def test_a_newer_format_asks_for_an_upgrade(study, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "study.json").write_text('{"format": 2}')
    assert "Upgrade penname" in study("injection")[2]
