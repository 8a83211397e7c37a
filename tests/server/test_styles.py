"""Styles come and go with no restart, and a crash never leaves half of one."""

import re
import signal
import subprocess
import sys
from dataclasses import replace

import httpx
import pytest

from penname import Style


def passages_of(server, name, tmp_path):
    (tmp_path / "got.penname").write_bytes(server.http.get(f"/v1/styles/{name}/file").content)
    return Style.load(tmp_path / "got.penname").passages


def test_an_upload_is_learned_listed_shown_used_downloaded_and_deleted(server, sample, tmp_path, caplog):
    files = [("files", ("../a.txt", sample.encode())), ("files", ("b.pdf", b"%PDF-broken"))]
    added = server.http.post("/v1/styles", data={"name": "Zoë"}, files=files)
    assert added.status_code == 201
    assert [bool(file["skipped"]) for file in added.json()["files"]] == [False, True]
    assert "faint" in added.json()["notices"][0]
    assert not [record for record in caplog.records if record.name == "penname"]
    assert "Zoë" in [model.id for model in server.openai.models.list()]
    assert server.http.get("/v1/styles/Zoë").json()["profile"]["word_count"] == len(sample.split())
    assert server.openai.completions.create(model="Zoë", prompt="It", max_tokens=1).model == "Zoë"
    assert passages_of(server, "Zoë", tmp_path) == tuple(sample.split("\n\n"))
    assert server.http.delete("/v1/styles/Zoë").json()["deleted"]
    assert server.http.get("/v1/styles/Zoë").status_code == 404


def test_a_saved_style_is_replaced_only_when_asked(server, narrator, seafarer, tmp_path):
    narrator.save(name="mine")
    files = {"files": ("any.penname", seafarer.save(tmp_path / "s.penname").read_bytes())}
    assert server.http.post("/v1/styles", data={"name": "mine"}, files=files).status_code == 409
    assert passages_of(server, "mine", tmp_path) == narrator.passages
    assert server.http.post("/v1/styles", data={"name": "mine", "replace": "true"}, files=files).is_success
    assert passages_of(server, "mine", tmp_path) == seafarer.passages


def test_a_saved_style_shadows_a_built_in_one(server, narrator, seafarer, tmp_path, styles_folder):
    assert passages_of(server, "narrator", tmp_path) == narrator.passages
    assert not styles_folder.exists()
    seafarer.save(name="narrator")
    assert passages_of(server, "narrator", tmp_path) == seafarer.passages
    assert server.http.delete("/v1/styles/narrator").is_success
    assert passages_of(server, "narrator", tmp_path) == narrator.passages
    assert "built in" in server.http.delete("/v1/styles/narrator").json()["error"]["message"]


def test_pasted_text_may_be_as_large_as_a_file(server, sample):
    form = {"name": (None, "long"), "text": (None, sample + "\n" * 1_100_000)}
    assert server.http.post("/v1/styles", files=form).status_code == 201


def test_records_are_picked_by_field_and_row(server, sample, tmp_path):
    first, second, *_ = sample.split("\n\n")
    table = {"files": ("lines.tsv", f"who\tline\nAnn\t{first}\nBob\t{second}\n".encode())}
    server.http.post("/v1/styles", data={"name": "bob", "field": "line", "where": "who=Bob"}, files=table)
    assert passages_of(server, "bob", tmp_path) == (second,)


@pytest.mark.parametrize(
    ("form", "files", "said"),
    [
        ({"name": "../up", "text": "a"}, None, "name"),
        ({"text": "a"}, None, "name"),
        ({"name": "a"}, None, "the upload"),
        ({"name": "a", "text": "Too few words."}, None, "least is 50"),
        ({"name": "a", "text": "Words.", "where": "Todd"}, None, '"where"'),
        ({"name": "a"}, {"files": ("a.penname", b"junk")}, "damaged"),
        ({"name": "a", "text": "Some words. " * 50}, {"file": ("a.txt", b"More words.")}, "'file'"),
        (None, None, "multipart/form-data"),
    ],
)
def test_a_bad_upload_is_refused_and_saves_nothing(server, styles_folder, form, files, said):
    answer = server.http.post("/v1/styles", data=form, files=files)
    assert answer.status_code == 400
    assert said in answer.json()["error"]["message"]
    assert not styles_folder.exists()


def test_a_damaged_style_spoils_only_itself(server, narrator, styles_folder):
    narrator.save(name="sound")
    (styles_folder / "broken.penname").write_bytes(b"junk")
    assert {"sound", "broken"} < {style["name"] for style in server.http.get("/v1/styles").json()["data"]}
    message = server.http.get("/v1/styles/broken").json()["error"]["message"]
    assert "damaged" in message
    assert str(styles_folder) not in message
    assert server.http.delete("/v1/styles/broken").is_success


# `penname serve`, killed at the worst moment: the new file is written, but is not yet safely on disk.
# An upload never reaches the model, so none is loaded.
DOOMED_SERVER = """
import os, signal, types
from penname import Writer, cli

cli.options.open_writer = lambda *choices: Writer(types.SimpleNamespace(name="none", remote=False))
os.fsync = lambda file: os.kill(os.getpid(), signal.SIGKILL)
cli.main()
"""


def test_killing_the_server_during_an_upload_leaves_every_style_whole(server, narrator, seafarer, tmp_path):
    narrator.save(name="mine")
    files = {"files": ("new.penname", seafarer.save(tmp_path / "new.penname").read_bytes())}
    command = [sys.executable, "-c", DOOMED_SERVER, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as doomed:
        try:
            url = next(found[0] for line in doomed.stderr if (found := re.search(r"http://\S+/v1", line)))
            with pytest.raises(httpx.TransportError):
                httpx.post(
                    f"{url}/styles", data={"name": "mine", "replace": "true"}, files=files, timeout=120
                )
            assert doomed.wait(60) == -signal.SIGKILL
        finally:
            doomed.kill()
    saved = [style["name"] for style in server.http.get("/v1/styles").json()["data"] if not style["built_in"]]
    assert saved == ["mine"]
    assert Style.load("mine").passages == narrator.passages


def test_a_style_that_is_replaced_or_deleted_here_can_be_restored(server, sample, narrator, cli):
    replace(narrator, corrections="boat -> bo't").save(name="mine")
    form = {"name": "mine", "text": sample, "replace": "true"}
    assert "--restore mine" in server.http.post("/v1/styles", data=form).json()["notices"][-1]
    assert Style.load("mine").respell("a boat") == "a bo't"
    assert cli("styles", "--restore", "mine")[0] == 0
    assert "--restore mine" in server.http.delete("/v1/styles/mine").json()["notices"][0]
    assert cli("styles", "--restore", "mine")[0] == 0
    assert Style.load("mine").passages == narrator.passages
