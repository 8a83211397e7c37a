"""The playground in a real Chromium, against the real server."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from penname import Style

PATIENCE = 120_000  # milliseconds
MARKUP = "<script>document.title='ran'</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A page that must raise no error, break no content policy and fetch from nowhere else."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(PATIENCE)
        page, faults, hosts = context.new_page(), [], set()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: hosts.add(request.url.split("/")[2]))
        yield page
    assert faults == []
    assert len(hosts) == 1


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def ask(page, prompt, tokens):
    page.get_by_label("Prompt", exact=True).fill(prompt)
    page.get_by_label("Tokens").fill(str(tokens))
    page.get_by_label("Seed").fill("1")
    button(page, "Write").click()


def test_write_compare_explain_and_copy_by_keyboard(page, server):
    page.goto(server.url)
    page.get_by_role("radio", name="narrator").press("ArrowRight")
    expect(page.locator("#profile")).to_contain_text("the → th'")
    ask(page, "Describe a train.", tokens=8)
    for pane in ("#plain", "#styled"):
        expect(page.locator(f"{pane} .status")).to_contain_text("Seed 1")
    plain, styled = page.locator(".prose").all_text_contents()
    assert "" != plain != styled != ""

    page.get_by_label("Styled text", exact=True).press("ArrowRight")
    expect(page.locator("#why b")).to_have_text(page.locator(".prose mark").first.text_content())
    page.locator(".prose .pushed").last.hover()
    expect(page.locator("#why")).to_contain_text("Its odds were raised")
    button(page, "Copy the styled text").press("Enter")
    expect(page.locator("#styled .copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == styled

    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_dials_reach_the_server_and_stop_frees_it(page, serve):
    server = serve()
    server.engine.hold()
    page.goto(server.url)
    page.get_by_label("Strength").fill("0.5")
    page.get_by_label("Blend").select_option("seafarer")
    page.get_by_label("Share of the second voice").fill("25")
    page.get_by_label("Method").select_option("injection")
    with page.expect_request(lambda request: "style" in (request.post_data or "")) as sent:
        ask(page, "Hello", tokens=500)
    chosen = {"style": "narrator=0.75,seafarer=0.25", "strength": 0.5, "method": "injection"}
    assert sent.value.post_data_json.items() >= chosen.items()
    server.wait_until_holding(2)
    button(page, "Stop").click()
    expect(page.locator("#styled .status")).to_have_text("Stopped")
    server.wait_until_holding(0)


def test_upload_download_and_delete_with_markup_shown_as_text(page, server, sample, tmp_path):
    page.goto(server.url)
    button(page, "Add your own").click()
    page.get_by_label("Sample files").set_input_files(
        [
            {"name": "My letters.txt", "mimeType": "text/plain", "buffer": f"{sample} {MARKUP}".encode()},
            {"name": "<img src=x onerror=alert(1)>.txt", "mimeType": "text/plain", "buffer": b" "},
        ]
    )
    button(page, "Learn this voice").click()
    expect(page.get_by_role("radio", name="My-letters")).to_be_checked()
    expect(page.locator("#profile")).to_contain_text("Skipped <img src=x onerror=alert(1)>.txt")
    with page.expect_download() as download:
        button(page, "Download style").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert "<script>" in Style.load(tmp_path / "My-letters.penname").passages[-1]

    draft = f"```\n{MARKUP}\n```\n"
    page.get_by_text("From my draft").click()
    page.get_by_label("Draft", exact=True).fill(draft)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#styled .status")).to_contain_text("Seed")
    assert page.locator(".prose").all_text_contents() == [draft, draft]
    assert (page.locator("main :is(script, img)").count(), page.title()) == (0, "penname")

    page.once("dialog", lambda question: question.accept())
    button(page, "Delete").click()
    expect(page.get_by_role("radio", name="My-letters")).to_have_count(0)


def test_a_sample_of_scripts_makes_the_model_write_one_and_it_stays_text(page, server):
    Style.from_texts([f"Look: {MARKUP} and so on, number {n}." for n in range(10)], spelling=False).save(
        name="markup"
    )
    page.goto(server.url)
    page.get_by_text("markup", exact=True).click()
    page.get_by_label("Method").select_option("scaling")
    ask(page, "Repeat this: <script>document.title='ran'</script>", tokens=10)
    expect(page.locator("#styled .status")).to_contain_text("Seed 1")
    assert "<script>" in page.locator("#styled .prose").text_content()
    assert (page.locator("main :is(script, img)").count(), page.title()) == (0, "penname")


def test_errors_say_what_to_do(page, server):
    page.goto(server.url)
    ask(page, "word " * 9000, tokens=1)
    expect(page.locator("#desk-error")).to_contain_text("Shorten it")
    expect(button(page, "Write")).to_be_enabled()

    button(page, "Add your own").click()
    page.get_by_label("Or paste the text").fill("Too few words.")
    page.get_by_label("Name", exact=True).fill("tiny")
    button(page, "Learn this voice").click()
    expect(page.locator("#upload .error")).to_contain_text("Add more text")
    button(page, "Cancel").click()

    page.context.set_offline(True)
    ask(page, "Hello", tokens=1)
    expect(page.locator("#desk-error")).to_contain_text("Cannot reach the server")


def test_keys_are_asked_for_when_needed(page, serve):
    page.goto(serve(api_key="user-key", admin_key="admin-key").url)

    def give(key):
        page.get_by_label("Key", exact=True).fill(key)
        page.keyboard.press("Enter")

    give("wrong")
    expect(page.locator("#key .error")).to_contain_text("not accepted")
    give("user-key")
    button(page, "Download style").click()
    expect(page.get_by_role("dialog")).to_contain_text("admin key")
    with page.expect_download():
        give("admin-key")
