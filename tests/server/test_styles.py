"""Styles come and go with no restart, and a crash never leaves half of one."""

import http.client
import json
import re
import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlencode

import httpx
import pytest

from penname import Style
from penname.text.words import count_words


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


def test_a_built_in_name_is_a_name_in_use(server, sample):
    form = {"name": "assistant", "text": sample}
    assert server.http.post("/v1/styles", data=form).json()["error"]["code"] == "style_exists"
    assert not server.http.post("/v1/styles", data=form | {"replace": "true"}).json()["built_in"]


def test_an_upload_that_was_given_up_replaces_nothing(server, narrator, sample, hold_uploads):
    narrator.save(name="mine")
    reading, go_on = hold_uploads()
    url = httpx.URL(server.url)
    form = urlencode({"name": "mine", "replace": "true", "text": sample + "\n" * 100_000})
    with closing(http.client.HTTPConnection(url.host, url.port)) as client:
        client.request("POST", "/v1/styles", form, {"Content-Type": "application/x-www-form-urlencoded"})
        assert reading.wait(600)
    for _ in range(2):  # by then the server has seen the connection close
        server.http.get("/health")
    go_on.set()
    # Uploads take turns, so the first is over when this one is answered.
    assert server.http.post("/v1/styles", data={"name": "mine", "text": sample}).status_code == 409
    assert Style.load("mine").passages == narrator.passages


def test_the_listing_has_the_strength_tuned_for_this_model(server, narrator, rote):
    replace(narrator, tuned={rote.model: 1.3, "another": 0.5}).save(name="mine")
    replace(narrator, tuned={"another": 0.5}).save(name="other")
    listed = {style["name"]: style["strength"] for style in server.http.get("/v1/styles").json()["data"]}
    assert listed == {"assistant": None, "mine": 1.3, "narrator": None, "other": None, "seafarer": None}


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


def test_several_authors_are_listed_and_can_be_picked(server, sample):
    paragraphs = dict(zip(["Ann", "Bob", "Cy"], sample.split("\n\n"), strict=False))
    rows = [json.dumps({"author": author, "text": text}) for author, text in paragraphs.items()]
    files = {"files": ("posts.jsonl", "\n".join(rows).encode())}
    error = server.http.post("/v1/styles", data={"name": "two"}, files=files).json()["error"]
    assert error["code"] == "several_authors"
    assert error["authors"] == {author: count_words(text) for author, text in paragraphs.items()}
    assert "--from" not in error["message"]
    assert server.http.post(
        "/v1/styles", data={"name": "two", "sender": ["Ann", "Cy"]}, files=files
    ).is_success
    assert Style.load("two").passages == (paragraphs["Ann"], paragraphs["Cy"])


def test_dialogue_takes_only_what_is_said(server):
    said = [f"We shall have the boat out by {hour}, if the wind holds fair." for hour in range(1, 9)]
    novel = "\n\n".join(f'"{words}" The zebra looked on from the quay.' for words in said)
    assert server.http.post("/v1/styles", data={"name": "said", "text": novel, "dialogue": "true"}).is_success
    assert Style.load("said").passages == tuple(said)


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
        (None, None, "no name"),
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
from penname import cli

engine = types.SimpleNamespace(remote=False)
cli.options.Model.open = lambda model: types.SimpleNamespace(model="none", engine=engine)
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
                    f"{url}/styles", data={"name": "mine", "replace": "true"}, files=files, timeout=600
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
