"""Take the README's picture of the playground, with the default model or the one in PENNAME_MODEL.

It needs Chromium on the PATH.
"""

import argparse
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

import penname
from penname.server.running import listen, make_server, url_of
from penname.server.settings import Settings

PICTURE = Path(__file__).parent.parent / "docs" / "images" / "playground.png"
WIDTH = 1380
PATIENCE = 1_200_000  # milliseconds
THEIRS = """Hello,

Could you come and look at the boat on Saturday? The mast is still loose, and I would like to sail by May.

Nora"""
NOTES = (
    "Can't do Saturday. I have a job interview in Leith, but don't tell her that. "
    "Sunday at 10 is fine. She should bring the spare rope."
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=PICTURE)
    parser.add_argument("--theirs", default=THEIRS, help="the message that is answered")
    parser.add_argument("--notes", default=NOTES)
    parser.add_argument("--keep-out", default="")
    parser.add_argument("--voice", default="seafarer", choices=["narrator", "seafarer"])
    parser.add_argument("--seed", default="0")
    options = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on the PATH. Install it.")
    expect.set_options(timeout=PATIENCE)
    with serving() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(
            viewport={"width": WIDTH, "height": 1400}, device_scale_factor=1.5, reduced_motion="reduce"
        )
        page.set_default_timeout(PATIENCE)
        page.goto(url)
        boxes = {"Their message": options.theirs, "My notes": options.notes, "Keep out": options.keep_out}
        write(page, options.voice, boxes | {"Seed": options.seed})
        bottom = page.locator(".panes").evaluate("panes => panes.getBoundingClientRect().bottom")
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": bottom + 24}
        page.screenshot(path=options.output, clip=clip, full_page=True)
        message = page.get_by_label("Your message", exact=True).input_value()
        print(page.locator("#brief").inner_text(), message, f"Saved {options.output}", sep="\n\n")


@contextmanager
def serving() -> Iterator[str]:
    """The URL of a server that has only the built-in styles, so that none of yours is in the picture."""
    writer = penname.load()
    with tempfile.TemporaryDirectory() as home, listen("127.0.0.1", 0) as listener:
        os.environ["PENNAME_HOME"] = home
        server = make_server(writer, Settings())
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url_of(listener)
        finally:
            server.should_exit = True
            thread.join()


def write(page: Page, voice: str, fields: dict[str, str]) -> None:
    page.locator("#voices").get_by_text(voice, exact=True).click()
    for label, value in fields.items():
        page.get_by_label(label, exact=True).fill(value)
    page.get_by_label("Strength", exact=True).focus()  # the line of help then explains the strength
    page.keyboard.press("Control+Enter")
    expect(page.locator("#go")).to_have_text("Stop")
    expect(page.locator("#go")).to_have_text("Write")
    if error := page.locator("#request-error").text_content():
        sys.exit(error)
    expect(page.locator("#profile")).to_contain_text("Learned from")
    page.get_by_label("Strength", exact=True).blur()


if __name__ == "__main__":
    main()
