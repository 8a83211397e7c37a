"""Styles come and go with no restart, and a crash never leaves half of one."""

import http.client
import json
import re
import signal
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlencode

import httpx
import pytest
from server.conftest import PATIENCE

from penname import Style
from penname.support.files import cache_path, write_cached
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
        ({"name": "a", "text": "Some words. " * 50}, {"files": ("a.PENNAME", b"a voice")}, "alone"),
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
    restore, purge = server.http.delete("/v1/styles/mine").json()["notices"][:2]
    assert ("--restore mine" in restore, "--purge mine" in purge) == (True, True)
    assert cli("styles", "--restore", "mine")[0] == 0
    assert Style.load("mine").passages == narrator.passages


def test_erasing_leaves_nothing_of_any_version(server, sample, home):
    for text in (sample, f"{sample}\n\nAnd then the walrus came in."):
        assert server.http.post(
            "/v1/styles", data={"name": "mine", "text": text, "replace": "true"}
        ).is_success
        server.openai.responses.create(model="mine", input="Hello.", max_output_tokens=1)
    assert any((home / "cache").iterdir())
    assert server.http.delete("/v1/styles/mine", params={"erase": True}).json()["erased"]
    assert [path for path in home.rglob("*") if path.is_file() and path.stat().st_size] == []


def test_preferences_are_stored_used_and_undone(server, sample, answers):
    def change(**changes):
        return server.http.patch("/v1/styles/mine/preferences", json=changes)

    Style.from_texts([sample], spelling=False).save(name="mine")
    passages = Style.load("mine").passages
    edits = [
        {"before": f"I hope this finds you well. We shall {deed} soon.", "after": f"{deed} at noon, then?"}
        for deed in ("walk", "dine")
    ]
    change(edit=edits[0] | {"notes": "walk"}, sign_off="Yours, Ann", never=["alas", "indeed"])
    now = change(edit=edits[1], allow=["indeed"]).json()
    assert now == server.http.get("/v1/styles/mine/preferences").json()
    assert (now["sign_off"], now["never"], now["offered"][0]) == (
        "Yours, Ann",
        ["alas"],
        "i hope this finds you well",
    )
    assert [edit["after"] for edit in now["edits"]] == [edit["after"] for edit in edits]
    assert Style.load("mine").exchanges[0].notes == "walk"
    answers("Dear Bo,\n\nYes, gladly.\n\nBest,\n[Your name]")
    assert server.openai.responses.create(model="mine", input="Say yes.").output_text.endswith("Yours, Ann")

    unchanged = {"before": "The same.", "after": "The same."}
    assert change(sign_off="", edit=unchanged).status_code == 400
    assert [change(forget=edit).status_code for edit in (*edits, edits[0])] == [200, 200, 404]
    assert (Style.load("mine").passages, Style.load("mine").sign_off) == (passages, "Yours, Ann")


def test_erasing_also_takes_what_a_reply_under_way_adds_to_the_cache(server, sample, answers, home):
    Style.from_texts([sample], spelling=False).save(name="mine")
    late = cache_path("priming", "mine")
    asked, go_on, cached = (threading.Event() for _ in range(3))

    def read_the_priming(prompt):
        asked.set()
        go_on.wait(PATIENCE)
        write_cached(late, b"made from the sample")
        cached.set()
        return "Hello."

    answers(read_the_priming)
    with server.http.stream("POST", "/v1/responses", json={"model": "mine", "input": "Hi.", "stream": True}):
        assert asked.wait(PATIENCE)
    server.wait_until_holding(0)  # the client has left, but the model has not stopped
    assert server.http.delete("/v1/styles/mine?erase=true").is_success
    go_on.set()
    assert cached.wait(PATIENCE)
    server.wait_until(lambda: not late.exists())
