"""Folders, stdin, URLs, uploads and the size limit."""

import gzip
import io
import os
import struct
import threading
import tracemalloc
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from corpus.sample_files import PASSAGES, page, paragraphs_html, pdf, plain, refusal, word, zipped

from penname.corpus import read_sources, read_text_exactly, read_text_file, read_uploads
from penname.errors import SampleError

LIMIT = 200_000_000
MEGABYTE = b"w" * 1_020_000


def test_a_nested_folder_reports_and_skips_bad_files(tmp_path):
    (tmp_path / "b" / ".git").mkdir(parents=True)
    (tmp_path / "b" / ".git" / "HEAD").write_text("Not writing.")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    (tmp_path / "a.txt").write_bytes(plain(PASSAGES[:3]).encode())
    (tmp_path / "b" / "c.DOCX").write_bytes(word(PASSAGES[2:]))
    (tmp_path / "b" / "~$c.docx").write_bytes(b"lock")
    (tmp_path / "scan.pdf").write_bytes(pdf([[]]))
    (tmp_path / "tool.py").write_text("print('Hello there')")
    os.mkfifo(tmp_path / "pipe")
    corpus = read_sources([tmp_path])
    assert corpus.passages == PASSAGES
    reports = {os.path.basename(report.source): report for report in corpus.reports}
    assert [name for name, report in reports.items() if report.skipped] == ["pipe", "scan.pdf", "tool.py"]
    assert len(reports) == 5 and "OCR" in reports["scan.pdf"].skipped
    assert reports["c.DOCX"].dropped == len(PASSAGES[2].split())
    with pytest.raises(SampleError, match=r"scan\.pdf"):
        read_sources([tmp_path / "a.txt", tmp_path / "scan.pdf"])


def test_nothing_to_read(tmp_path):
    with pytest.raises(SampleError, match="no files to read in"):
        read_sources([tmp_path])
    with pytest.raises(SampleError, match=r"gone\\n\.txt: there is no such file"):
        read_sources([tmp_path / "gone\n.txt"])
    (tmp_path / "a.png").write_bytes(b"x")
    (tmp_path / "b.txt").touch()
    with pytest.raises(SampleError, match=r"None of the 2 files in .*a\.png") as caught:
        read_sources([tmp_path])
    assert str(tmp_path) in str(caught.value)


@pytest.mark.parametrize("option", [{"where": "a=b"}, {"sender": "a@example.com"}])
def test_an_option_that_cannot_apply_is_an_error(option):
    assert "Cannot use --" in refusal("a.txt", plain(), **option)


def test_a_condition_that_no_row_meets_is_an_error_even_beside_other_files():
    files = [("a.txt", plain().encode()), ("b.csv", b"who,text\nAnn,Some words here.\n")]
    with pytest.raises(SampleError, match='no row has "Tom"'):
        read_uploads(files, where="who=Tom")


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": plain(), "scan.png": "x"},
        {"notes.txt": plain(), "one.pages": "x", "two.pages": "x"},
    ],
)
def test_a_folder_that_was_mostly_skipped_is_an_error(files):
    assert "Most of a.zip cannot be read" in refusal("a.zip", zipped(files))


def test_pictures_and_empty_notes_do_not_count_against_a_folder():
    files = {"a.md": plain(), "b.md": "", "c.md": "", "1.png": "x", "2.jpg": "x"}
    assert read_uploads([("vault.zip", zipped(files))]).passages == PASSAGES


def test_a_programs_files_are_not_prose_and_do_not_count_against_a_folder():
    names = (
        "Makefile",
        "Dockerfile",
        "CMakeLists.txt",
        "LICENSE",
        "a.sql",
        "b.R",
        "c.c++",
        "requirements.txt",
    )
    files = dict.fromkeys(names, "Words in a program.") | {"post.md": plain()}
    files["package.json"] = '{"description": "Words in a program."}'
    assert read_uploads([(name, text.encode()) for name, text in files.items()]).passages == PASSAGES
    files["node_modules/a/README.md"] = "Words in a library."
    assert read_uploads([("site.zip", zipped(files))]).passages == PASSAGES


def test_stdin(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(plain().encode("utf-16"))))
    assert read_sources(["-"]).passages == PASSAGES


def test_a_text_file_is_decoded_and_not_cleaned(tmp_path):
    (tmp_path / "draft.md").write_bytes("# Chapter 1\r\n\r\n  _cafe\u0301_\r\n".encode("utf-16"))
    assert read_text_file(tmp_path / "draft.md") == "# Chapter 1\n\n  _café_\n"
    with pytest.raises(SampleError, match="is a directory"):
        read_text_file(tmp_path)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "utf-8"),
        ("", "cp1252"),
        *(("\ufeff", f"utf-{kind}") for kind in ("8", "16-le", "16-be", "32-be")),
    ],
)
def test_a_text_read_exactly_gives_its_bytes_back(tmp_path, mark, encoding):
    text = mark + plain().replace("\n", "\r\n", 3)
    (tmp_path / "draft.txt").write_bytes(text.encode(encoding))
    assert read_text_exactly(tmp_path / "draft.txt") == (text, encoding)


def test_an_uploads_name_is_never_opened(tmp_path):
    (tmp_path / "a.txt").write_text("On the disk.")
    assert read_uploads([(str(tmp_path / "a.txt"), b"Uploaded.")]).passages == ("Uploaded.",)


@pytest.fixture
def site(monkeypatch):
    answers = {
        "/post": (
            200,
            {"Content-Type": "text/html; charset=cp1252"},
            page(paragraphs_html()).encode("cp1252"),
        ),
        "/a.md?raw=1": (200, {"Content-Type": "text/plain"}, b"Some **bold** words."),
        "/moved": (302, {"Location": "/post"}, b""),
        "/huge": (200, {"Content-Length": str(LIMIT + 1)}, b""),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answers.get(self.path, (404, {}, b"Not here."))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_urls(site):
    assert read_sources([f"{site}/moved", f"{site}/a.md?raw=1"]).passages == (*PASSAGES, "Some bold words.")
    with pytest.raises(SampleError, match="/huge: it is over the limit"):
        read_sources([f"{site}/huge"])
    with pytest.raises(SampleError, match="/gone: the server answered 404") as caught:
        read_sources([site.replace("//", "//ann:secret@") + "/gone"])
    assert "secret" not in str(caught.value)


@pytest.fixture
def little_memory():
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < LIMIT / 10


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)
    return path


def test_files_past_the_limit_are_not_read(tmp_path, little_memory):
    with pytest.raises(SampleError, match=r"big\.txt: it is over the limit of 200 MB"):
        read_sources([sparse(tmp_path / "big.txt", LIMIT + 1)])
    with pytest.raises(SampleError, match="The sample is over the limit of 200 MB"):
        read_sources([sparse(tmp_path / f"{name}.txt", LIMIT // 2 + 1) for name in "ab"])


def test_a_gzip_that_unpacks_past_the_limit(little_memory):
    assert "unpacked, it is over the limit" in refusal("a.txt.gz", gzip.compress(MEGABYTE) * 200)


def test_a_zip_that_unpacks_past_the_limit_even_if_it_hides_its_size(little_memory):
    buffer = io.BytesIO()
    archive = zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("word/document.xml", "w") as member:
        for _ in range(200):
            member.write(MEGABYTE)
    honest = buffer.getvalue()
    lying = honest.replace(struct.pack("<I", 200 * len(MEGABYTE)), struct.pack("<I", 1000))
    for name in ("a.docx", "a.epub", "a.zip"):
        assert "unpacked, it is over the limit" in refusal(name, honest)
        assert "damaged" in refusal(name, lying)
