"""Styles on disk: who can read them, and what a race, a full disk or a kill leaves."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from penname import PennameError, Style
from penname.style import store, with_passages
from penname.style.library import Library
from penname.support import files
from penname.support.files import cache_folder, cache_path, cached, write_atomic, write_cached

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1.penname"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and signals")


def open_to_others(folder):
    return {path.name for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077}


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@posix
def test_styles_and_caches_are_their_owners_alone(home, tmp_path, narrator, seafarer, usual_umask):
    narrator.save(name="me")
    seafarer.save(name="me")
    write_cached(cache_path("tables"), b"tables")
    assert open_to_others(home) == set()
    write_atomic(tmp_path / "out" / "report.html", "A report is the user's to share.")
    narrator.save(tmp_path / "out" / "me.penname")
    assert open_to_others(tmp_path / "out") == {"out", "report.html"}


@posix
def test_what_an_earlier_release_left_open_is_closed_when_used(home, usual_umask):
    for folder in ("styles", "cache"):
        (home / folder).mkdir(parents=True)
    shutil.copyfile(FORMAT_1, home / "styles" / "old.penname")
    Style.load("old")
    cache_folder()
    # PENNAME_HOME itself may be a folder that has other uses.
    assert open_to_others(home) == {"home", "old.penname"}


def test_stand_ins_are_stored_and_belong_to_one_sample(home, narrator):
    narrator.save(name="me")
    assert Library().find("me").amend(stand_ins=["A stand-in."])
    style = Style.load("me")
    assert (style.stand_ins, style.digest) == (("A stand-in.",), narrator.digest)
    assert with_passages(style, style.passages[:5]).stand_ins == ("A stand-in.",)
    assert not with_passages(style, style.passages[:5]).amend(stand_ins=["A part has no file."])


def test_amending_keeps_the_earlier_style_and_other_changes(home, narrator, seafarer):
    seafarer.save(name="me")
    narrator.save(name="me")
    loaded = Style.load("me")
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda model: loaded.amend(tuned={model: 0.5}), "abcdefgh"))
    assert Style.load("me").tuned == dict.fromkeys("abcdefgh", 0.5)

    replace(narrator, corrections="# newer").save(name="other")
    stale = replace(narrator, path=home / "styles" / "other.penname")
    assert stale.amend(tuned={"a": 2}) and Style.load("other").corrections == "# newer"

    store.restore("me")
    assert not loaded.amend(tuned={"a": 2})
    assert (Style.load("me").passages, Style.load("me").tuned) == (seafarer.passages, {})
    store.delete("me")
    assert not loaded.amend(tuned={"a": 2}) and "me" not in Library().names()


@pytest.mark.parametrize("writes", [0, 1])
def test_a_full_disk_costs_neither_the_style_nor_the_one_before(
    home, narrator, seafarer, monkeypatch, writes
):
    narrator.save(name="me")
    seafarer.save(name="me")
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    room = iter([True] * writes)

    def fsync(_):
        if not next(room, False):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(PennameError, match="No space left"):
        Style.load(FORMAT_1).save(name="me")
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == before


KILLED = """
import os, signal, sys
from penname import Style

style, rename, renames = Style.load(sys.argv[1]), os.replace, iter([True] * int(sys.argv[2]))
os.replace = lambda *paths: rename(*paths) if next(renames, False) else os.kill(os.getpid(), signal.SIGKILL)
style.save(name="me")
"""


@posix
@pytest.mark.parametrize("renames", [0, 1, 2])
def test_a_killed_save_loses_nothing_and_the_next_clears_up(home, narrator, seafarer, renames):
    narrator.save(name="me")
    seafarer.save(name="me")
    assert (
        subprocess.run([sys.executable, "-c", KILLED, FORMAT_1, str(renames)]).returncode == -signal.SIGKILL
    )
    assert not list(home.rglob(".*")) and open_to_others(home) == set()
    narrator.save(name="other")
    left = {str(path.relative_to(home / "styles")) for path in (home / "styles").rglob("*.*")}
    assert left == {"me.penname", "other.penname", "previous/me.penname"}
    now, before = (Style.load(FORMAT_1), seafarer) if renames == 2 else (seafarer, narrator)
    assert Style.load("me").passages == now.passages
    store.restore("me")
    assert Style.load("me").passages == before.passages


def save_and_say(style, begun, done):
    begun.set()
    style.save(name="child")
    done.set()


@posix
def test_a_forked_process_waits_for_the_lock_and_then_gets_it(home, narrator):
    forking = multiprocessing.get_context("fork")
    begun, done = forking.Event(), forking.Event()
    child = forking.Process(target=save_and_say, args=(narrator, begun, done))
    with store.locked():
        child.start()
        assert begun.wait(120) and not done.wait(0.5)
    child.join()
    assert child.exitcode == 0 and Style.load("child").passages == narrator.passages


def test_the_sweep_takes_only_pennames_files_and_the_least_recently_used_first(home, monkeypatch):
    monkeypatch.setattr(files, "CACHE_BYTES", 250)
    used, idle = cache_path("tables", "used"), cache_path("tables", "idle")
    foreign = [cache_folder() / name for name in ("video.mp4", "model.safetensors", "a" * 40 + ".json")]
    for age, path in enumerate([*foreign, used, idle]):
        write_atomic(path, b"x" * (1000 if path in foreign else 100))
        os.utime(path, (age, age))
    cache_path("tables", "used")
    write_cached(new := cache_path("tables", "new"), b"x" * 100)
    assert {*cache_folder().iterdir()} == {*foreign, used, new}


def test_what_is_cached_is_made_once_and_again_if_it_is_damaged(home):
    path, made = cache_path("kind"), iter([b"first", b"second"])
    assert cached(path, made.__next__) == cached(path, made.__next__) == b"first"
    path.write_bytes(path.read_bytes()[:-1])
    assert cached(path, made.__next__) == b"second"


@pytest.mark.parametrize("steps", [[store.erase], [store.delete, store.purge], [store.delete, store.erase]])
def test_erasing_leaves_nothing_of_any_version(home, narrator, seafarer, steps):
    seafarer.save(name="other")
    write_atomic(cache_folder() / "notes.txt", "Not penname's.")
    before = {path for path in home.rglob("*") if path.is_file()}
    for end in (2, 3, 4):
        version = Style(narrator.passages[:end])
        version.save(name="me")
        write_cached(cache_path("excerpts", version.digest), version.passages[0].encode())
    left_by_earlier_releases = [f"cache/{'a' * 40}.priming", f"styles/.{'a' * 16}.tmp"]
    for name in (*left_by_earlier_releases, f"cache/penname-{'a' * 16}.unfinished"):
        (home / name).write_text(narrator.passages[0])
    for step in steps:
        step("me")
    assert {path for path in home.rglob("*") if path.is_file()} == before


def test_an_abandoned_draft_goes_at_the_next_write_but_a_live_one_stays(tmp_path):
    old, live = (tmp_path / f"penname-{digit * 16}.unfinished" for digit in "01")
    old.write_text("a sample")
    live.write_text("a sample")
    os.utime(old, (0, 0))
    write_atomic(tmp_path / "any.txt", "text")
    assert (old.exists(), live.exists()) == (False, True)
