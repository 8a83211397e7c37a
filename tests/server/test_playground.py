"""The playground in a real Chromium, against the real server."""

import json
import os
import re
import shutil
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from penname import Style

PATIENCE = 60_000  # milliseconds
MARKUP = "<script>document.title='ran'</script><img src=x onerror=alert(1)>"
CHAT = "**/v1/chat/completions"
WIDE = {"width": 1100, "height": 700}
NARROW = {"width": 390, "height": 700}


@pytest.fixture(scope="module")
def tab():
    """One tab for all the tests, since starting one costs more than most of them do."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        permissions = ["clipboard-read", "clipboard-write"]
        context = browser.new_context(permissions=permissions, reduced_motion="reduce")
        context.set_default_timeout(PATIENCE)
        yield context.new_page()
        browser.close()


@pytest.fixture
def page(tab):
    """The tab, with nothing stored. It must raise no error, break no policy and fetch from one host."""
    faults, hosts = [], set()
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Content Security" in line.text and faults.append(line.text),
        "request": lambda request: hosts.add(request.url.split("/")[2]),
    }
    tab.context.on("weberror", listeners["pageerror"])  # of any other tab
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size(WIDE)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.context.remove_listener("weberror", listeners["pageerror"])
    for other in {*tab.context.pages} - {tab}:
        other.close()
    tab.unroute_all()
    tab.context.set_offline(False)
    tab.goto(urljoin(tab.url, "/static/base.css"))  # leaves the playground, but not its origin
    tab.evaluate(
        "sessionStorage.clear(); localStorage.clear();"
        "new Promise((done) => indexedDB.deleteDatabase('penname').onsuccess = done)"
    )
    assert faults == []
    assert len(hosts) == 1


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def field(page, label):
    return page.get_by_label(label, exact=True)


def choose_mode(page, mode):
    page.locator(".modes").get_by_text(mode).click()


def ask(page, prompt, tokens=3):
    choose_mode(page, "From a prompt")
    field(page, "Prompt").fill(prompt)
    field(page, "Tokens").fill(str(tokens))
    field(page, "Seed").fill("1")
    button(page, "Write").click()


def rewrite(page, draft):
    choose_mode(page, "From my draft")
    field(page, "Draft").fill(draft)
    button(page, "Rewrite").click()


def finished(page):
    """Wait for the writing to end, and return the two panes' texts."""
    expect(page.locator("#styled .status")).to_contain_text("Seed")
    expect(page.locator("#go")).not_to_have_text("Stop")
    return page.locator(".prose").all_text_contents()


def copied(page):
    page.locator("#styled .copy").press("Enter")
    expect(page.locator("#styled .copy")).to_have_text("Copied")
    return page.evaluate("navigator.clipboard.readText()")


def answer_with(page, route, chunks):
    """Stand in for the model, where a test needs particular words."""
    body = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
    page.route(route, lambda request: request.fulfill(body=body, content_type="text/event-stream"))


def open_without_profiles(page, url):
    """A style's profile takes the server a second or two, and most tests never look at it."""
    refusal = {"error": {"message": "No profile."}}
    page.route(re.compile(r"/v1/styles/[^/?]+$"), lambda request: request.fulfill(status=400, json=refusal))
    page.goto(url)


def reply(text, index=0, **more):
    return {"choices": [{"index": index, "delta": {"content": text}, "finish_reason": "stop", **more}]}


def answer_questions(page, yes):
    """Answer the page's next question, and return a list that will hold it."""
    asked = []

    def answer(question):
        asked.append(question.message)
        question.accept() if yes else question.dismiss()

    page.once("dialog", answer)
    return asked


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def start_voice(page, name, text):
    button(page, "Add your own").click()
    field(page, "Or paste the text").fill(text)
    field(page, "Name").fill(name)


def test_write_explain_copy_and_find_it_all_again_after_a_reload(page, server):
    page.goto(server.url)
    page.get_by_role("radio", name="narrator").press("ArrowRight")
    expect(page.locator("#profile")).to_contain_text("the → th'")
    ask(page, "Describe a train.", tokens=8)
    plain, styled = finished(page)
    assert "" != plain != styled != ""
    field(page, "Styled text").press("ArrowRight")
    expect(page.locator("#why b")).to_have_text(page.locator(".prose mark").first.text_content())
    page.locator(".prose .pushed").last.hover()
    expect(page.locator("#why")).to_contain_text("Its odds were raised")
    assert copied(page) == styled
    marks = page.locator(".prose mark").all_text_contents()

    field(page, "Candidates").select_option("3")
    page.get_by_text("From my draft").click()
    field(page, "Guidance").uncheck()
    chosen = {"Blend": "narrator", "Speech": "narrator", "Method": "scaling"}
    for label, value in chosen.items():
        field(page, label).select_option(value)
    typed = {"Draft": "Dear Ann,\n\nNo.", "Strength": "1.55", "Share of the second voice": "45"}
    for label, value in typed.items():
        field(page, label).fill(value)
    start_voice(page, "mine", "Half a sample")
    field(page, "Sample files").set_input_files(text_file("diary.txt", "Monday."))
    expect(page.locator("#files")).to_contain_text("diary.txt")

    page.reload()
    earlier = {"Prompt": "Describe a train.", "Tokens": "8", "Seed": "1", "Candidates": "3"}
    sample = {"Or paste the text": "Half a sample", "Name": "mine"}
    for label, value in (chosen | typed | earlier | sample).items():
        expect(field(page, label)).to_have_value(value)
    expect(page.locator("#files")).to_contain_text("diary.txt")
    button(page, "Cancel").click()
    expect(field(page, "Draft")).to_be_visible()
    expect(field(page, "Guidance")).not_to_be_checked()
    expect(page.get_by_role("radio", name="seafarer")).to_be_checked()
    assert finished(page) == [plain, styled]
    assert page.locator(".prose mark").all_text_contents() == marks


def test_no_slip_or_failure_takes_a_prompt_or_a_result_away(page, server):
    page.goto(server.url)
    choose_mode(page, "From a prompt")
    button(page, "Describe a train journey.").click()
    expect(field(page, "Prompt")).to_have_value("Describe a train journey.")
    answer_with(page, CHAT, [reply("The first result.")])
    ask(page, "My own prompt")
    expect(button(page, "Describe a train journey.")).to_be_hidden()
    first = finished(page)
    page.unroute(CHAT)

    ask(page, "1" * 9000)
    expect(page.locator("#request-error")).to_contain_text("Shorten it")
    assert finished(page) == first

    server.engine.hold()
    field(page, "Prompt").fill("Hi")
    button(page, "Write").dblclick()
    server.wait_until_holding(2)
    expect(page.locator("#styled .clock")).to_contain_text(" s")
    field(page, "Seed").press("Enter")
    button(page, "Stop").click()
    assert finished(page) == first
    server.wait_until_holding(0)
    server.engine.release()

    answer_with(page, CHAT, [reply("The second result.")])
    ask(page, "Another prompt")
    expect(page.locator("#results .excerpt")).to_have_text(["The second result.", "The first result."])
    page.locator("#results .open").last.click()
    assert finished(page) == first
    field(page, "Prompt").fill("Not written yet")
    asked = answer_questions(page, yes=False)
    button(page, "Use this prompt again").click()
    assert (len(asked), field(page, "Prompt").input_value()) == (1, "Not written yet")

    answer_questions(page, yes=True)
    button(page, "Remove all").click()
    expect(page.locator("#results")).to_be_hidden()
    page.reload()
    expect(button(page, "Write")).to_be_enabled()
    assert page.locator(".prose").all_text_contents() == ["", ""]


def test_a_stopped_reply_keeps_its_seed_and_highlights(page, server):
    page.goto(server.url)
    page.get_by_text("seafarer", exact=True).click()
    server.engine.hold()
    ask(page, "Describe a train.", tokens=300)
    server.engine.release(16)
    expect(page.locator(".prose mark").first).to_be_visible()
    page.keyboard.press("Escape")
    _, styled = finished(page)
    server.wait_until_holding(0)
    page.reload()
    expect(page.locator("#styled .status")).to_have_text("Seed 1 · strength 1 · stopped")
    expect(page.locator(".prose mark").first).to_be_visible()
    assert finished(page)[1] == styled


def test_a_rewrite_marks_only_what_changed_and_each_change_can_be_rejected(page, server):
    draft = "We went to the\nmarket and it was very busy.\n\nSo be it."
    text = "We went ter th' market and it was busy, I tell ye.\n\nSo be it."
    parts = zip(draft.partition("\n\n"), text.partition("\n\n"), strict=True)
    first, gap, last = ({"draft": old, "text": new, "kept": []} for old, new in parts)
    first["kept"] = [
        {"draft": "went", "take": "hope to go", "reason": 'it added "hope"'},
        {"draft": "", "take": "at dawn", "reason": "the draft does not say it"},
    ]
    answer_with(page, "**/v1/rewrite", [first, gap, last | {"outcome": "short"}])
    page.goto(server.url)
    rewrite(page, draft)
    assert finished(page) == [draft, text]
    assert page.locator("#findings p").all_text_contents() == [
        'Your “went” was kept in place of “hope to go”: it added "hope".',
        "The model’s “at dawn” was taken out: the draft does not say it.",
        "Too short to reword: “So be it.”.",
    ]
    assert page.locator("#plain mark").all_text_contents() == ["to the\n", "very ", ""]
    assert page.locator("#styled mark").all_text_contents() == ["ter th' ", "", ", I tell ye"]

    page.locator("#plain mark", has_text="very").click()
    field(page, "Styled text").press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("1 of 3 changes accepted")
    page.reload()
    assert finished(page)[1] == copied(page) == "We went ter th' market and it was very busy.\n\nSo be it."
    button(page, "Reject all").click()
    assert finished(page)[1] == draft
    button(page, "Accept all").click()
    assert finished(page)[1] == text


def test_the_diff_goes_by_whole_words_in_any_script_and_at_any_length(page, server):
    cases = [
        ("the end", "th' end", [["the", "th'"]]),
        ("It cost 3.50 in all.", "It cost 3.60 in all.", [["3.50", "3.60"]]),
        ("मैं घर जाता हूँ", "मैं घर जाती हूँ", [["जाता", "जाती"]]),
        ("我喜欢北京", "我喜欢上海", [["北京", "上海"]]),
        ("", "New.", [["", "New."]]),
        ("a b c " * 3000 + "x " + "d e " * 900, "a b c " * 3000 + "d e " * 900, [["x ", ""]]),
    ]
    page.goto(server.url)
    for before, after, changes in cases:
        stretches = page.evaluate(
            "async (texts) => (await import('./static/diff.js')).diff(...texts)", [before, after]
        )
        assert ["".join(each[side] for each in stretches) for side in ("before", "after")] == [before, after]
        assert [list(each.values()) for each in stretches if each["before"] != each["after"]] == changes


def test_a_voice_is_added_used_downloaded_and_erased_with_markup_shown_as_text(
    page, server, sample, tmp_path, styles_folder, agreeable
):
    page.set_viewport_size(NARROW)
    page.goto(server.url)
    button(page, "Add your own").click()
    field(page, "Sample files").set_input_files(
        [text_file("मेरी कहानी.txt", f"{sample} {MARKUP}"), text_file("<img src=x onerror=alert(1)>.txt", " ")]
    )
    button(page, "Learn this voice").click()
    expect(page.get_by_role("radio", name="मेरी-कहानी")).to_be_checked()
    expect(page.get_by_text("Skipped <img src=x onerror=alert(1)>.txt")).to_be_in_viewport(ratio=1)
    with page.expect_download() as download:
        button(page, "Download style").click()
    download.value.save_as(tmp_path / "mine.penname")
    assert "<script>" in Style.load(tmp_path / "mine.penname").passages[-1]

    draft = f"```\n{MARKUP}\n```\n"
    rewrite(page, draft)
    assert finished(page) == [draft, draft]
    expect(page.locator("#findings")).to_contain_text("Nothing changed")
    answer_with(page, CHAT, [reply(MARKUP, spans=[{"text": MARKUP, "push": 2}], missing=[MARKUP])])
    ask(page, MARKUP)
    expect(page.locator(".prose")).to_have_text([MARKUP, MARKUP])
    assert (page.locator("main :is(script, img)").count(), page.title()) == (0, "penname")
    assert page.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]

    answer_questions(page, yes=True)
    button(page, "Delete").click()
    expect(page.get_by_role("radio", name="मेरी-कहानी")).to_have_count(0)
    assert list(styles_folder.rglob("*.penname")) == []


def test_adding_a_voice_takes_nothing_over_and_nothing_along_unasked(page, server, sample, hold_uploads):
    Style.from_texts([sample], spelling=False).save(name="mine")
    saved = Style.load("mine").passages
    longer = f"{sample}\n\nAnd then the walrus came in to tea with all of us."
    open_without_profiles(page, server.url)
    expect(page.get_by_role("radio", name="mine")).to_be_attached()
    button(page, "Add your own").click()
    field(page, "Sample files").set_input_files([text_file("a.txt", "Zebras."), text_file("b.txt", "Yaks.")])
    button(page, "Remove a.txt").click()
    expect(page.locator("#files span")).to_have_text(["b.txt"])
    button(page, "Cancel").click()

    start_voice(page, "narrator", longer)
    expect(page.locator("#files li")).to_have_count(0)
    for name in ("narrator", "assistant"):
        field(page, "Name").fill(name)
        answer_questions(page, yes=False)
        button(page, "Learn this voice").click()
        expect(page.locator("#upload .error")).to_contain_text(f"“{name}” is the name of a built-in voice")

    reading, go_on = hold_uploads()
    field(page, "Name").fill("mine")
    answer_questions(page, yes=True)
    button(page, "Learn this voice").click()
    expect(field(page, "Or paste the text")).to_be_disabled()
    assert reading.wait(600)
    with page.expect_event("requestfailed"):
        button(page, "Cancel").click()
    button(page, "Add your own").click()
    go_on.set()
    # Uploads take turns, so the first is over when this one is answered.
    assert server.http.post("/v1/styles", data={"name": "mine", "text": sample}).status_code == 409
    assert Style.load("mine").passages == saved
    expect(field(page, "Or paste the text")).to_have_value(longer)

    asked = answer_questions(page, yes=True)
    button(page, "Learn this voice").click()
    expect(page.locator("#voices-notices")).to_contain_text("Learned mine")
    learned = " ".join(Style.load("mine").passages)
    assert (len(asked), "walrus" in learned, "Yaks" in learned) == (1, True, False)


def test_an_author_is_picked_from_a_sample_with_several(page, server, sample):
    walrus = " ".join(f"The walrus came to tea on day {n}, and stayed." for n in range(30))
    mails = [
        text_file(
            f"{name}.eml", f"From: {name}@example.org\nContent-Type: text/plain; charset=utf-8\n\n{text}"
        )
        for name, text in {"ann": sample, "bob": walrus}.items()
    ]
    page.set_viewport_size(NARROW)
    open_without_profiles(page, server.url)
    button(page, "Add your own").click()
    field(page, "Sample files").set_input_files(mails)
    button(page, "Learn this voice").click()
    expect(page.locator("#authors label", has_text="bob")).to_contain_text(" words")
    expect(page.locator("#authors")).to_be_in_viewport()
    page.get_by_role("checkbox", name="ann").check()
    button(page, "Learn this voice").click()
    expect(page.get_by_role("radio", name="ann")).to_be_checked()
    assert "walrus" not in " ".join(Style.load("ann").passages)


def test_only_the_speech_of_a_story_is_learned_if_asked(page, server, sample):
    said = sample.replace('"', "").split("\n\n")
    open_without_profiles(page, server.url)
    start_voice(page, "spoken", "\n\n".join(f'The walrus sat down. "{text}"' for text in said))
    page.get_by_label("Learn only what is spoken").check()
    button(page, "Learn this voice").click()
    expect(page.get_by_role("radio", name="spoken")).to_be_checked()
    assert "walrus" not in " ".join(Style.load("spoken").passages)


def test_the_dials_start_at_a_tuned_strength_and_reach_the_server(page, server, rote, sample):
    style = Style.from_texts([sample], spelling=False)
    style.tuned[rote.model] = 0.72
    style.save(name="tuned")

    def sent():
        with page.expect_request(lambda request: "style" in (request.post_data or "")) as request:
            ask(page, "Hello")
        finished(page)
        return request.value.post_data_json.items()

    answer_with(page, CHAT, [reply("Hello.")])
    open_without_profiles(page, server.url)
    page.get_by_text("tuned", exact=True).click()
    expect(page.locator("#strength-value")).to_have_text("0.72 · tuned")
    field(page, "Strength").fill("2")
    expect(page.locator("#strength-value")).to_have_text("2 · only costs sense")
    expect(page.locator("#help")).to_contain_text("to 1, where the voice is full")
    button(page, "Back to the tuned 0.72").click()
    choose_mode(page, "From a prompt")
    field(page, "Guidance").uncheck()
    assert sent() >= {"style": "tuned", "strength": 0.72, "guidance": False}.items()

    field(page, "Blend").select_option("seafarer")
    field(page, "Share of the second voice").fill("25")
    field(page, "Method").select_option("injection")
    expect(page.locator("#help")).to_contain_text("Injection is Ahmed’s")
    field(page, "Strength").fill("0.5")
    assert sent() >= {"style": "tuned=0.75,seafarer=0.25", "strength": 0.5, "method": "injection"}.items()


def test_candidates_with_a_voice_for_speech_name_the_facts_that_they_lack(page, server):
    page.goto(server.url)
    choose_mode(page, "From a prompt")
    field(page, "Speech").select_option("seafarer")
    field(page, "Candidates").select_option("2")
    with page.expect_response(lambda response: '"speech":"seafarer"' in (response.request.post_data or "")):
        ask(page, "Describe a train.")
    assert finished(page)[1]
    page.locator("#candidates").get_by_text("2").click()
    expect(page.locator("#styled .status")).to_contain_text("Seed 2")
    assert finished(page)[1]

    answer_with(page, CHAT, [reply("Come soon.", missing=["Ann", "3 May"])])
    ask(page, "Ask Ann to come on 3 May.")
    expect(page.locator("#findings")).to_contain_text("leaves out “Ann” and “3 May”")


def test_errors_are_in_view_in_plain_words_and_go_when_the_server_is_back(
    page, server, sample, styles_folder
):
    Style.from_texts([sample], spelling=False).save(name="gone")
    page.set_viewport_size(NARROW)
    page.goto(server.url)
    expect(page.locator("#profile")).to_contain_text("Learned from")
    (styles_folder / "gone.penname").unlink()
    ask(page, "Hello", tokens=1)
    error = page.locator("#request-error")
    expect(error).to_have_text("That voice is no longer on the server. Choose another.")
    expect(error).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("radio", name="gone")).to_have_count(0)

    start_voice(page, "tiny", "Too few words.")
    page.get_by_text("Take only part of it").click()
    expect(field(page, "Where")).to_have_accessible_description(page.locator("#where-help").text_content())
    button(page, "Learn this voice").click()
    expect(page.locator("#upload .error")).to_contain_text("Add more text")
    expect(page.locator("#upload .error")).to_be_in_viewport(ratio=1)
    button(page, "Cancel").click()

    page.context.set_offline(True)
    page.get_by_text("seafarer", exact=True).click()
    ask(page, "Hello")
    expect(page.get_by_text("Cannot reach the server")).to_have_count(2)
    page.context.set_offline(False)
    expect(page.get_by_text("Cannot reach the server")).to_have_count(0)
    expect(page.locator("#profile")).to_contain_text("Learned from")


def test_a_right_key_is_asked_for_once_and_lasts_only_as_long_as_the_tab(serve, page):
    url = serve(api_key="user-key", admin_key="admin-key").url
    open_without_profiles(page, url)

    def give(key):
        field(page, "Key").fill(key)
        page.keyboard.press("Enter")

    page.locator("#key .cancel").click()
    expect(page.locator("#voices-error")).to_have_text(
        "This server needs a key. Whoever runs it can give you one."
    )
    button(page, "Try again").click()
    give("wrong")
    expect(page.locator("#key .error")).to_contain_text("not accepted")
    give("user-key")
    start_voice(page, "tiny", "Too few words.")
    button(page, "Learn this voice").click()
    expect(page.locator("#key")).to_contain_text("admin key")
    give("admin-key")
    expect(page.locator("#upload .error")).to_contain_text("Add more text")
    button(page, "Cancel").click()
    with page.expect_download():
        button(page, "Download style").click()

    stored = json.dumps(page.context.storage_state(indexed_db=True))
    assert ("Too few words." in stored, "-key" in stored) == (True, False)


def tab_to(page, locator):
    """Reach a control by the Tab key alone."""
    for _ in range(30):
        page.keyboard.press("Tab")
        if locator.evaluate("control => control === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {locator}")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_message_is_written_edited_and_taken_again_by_keyboard_on_a_phone(page, server, answers, reads):
    reads("Lunch with", to="Tom", hide=["Helen"], say=["lunch on 12 June.", "A <b>soon</b>"])
    answers("Tom, lunch at the inn on 19 July?")
    page.set_viewport_size(NARROW)
    page.goto(server.url)
    page.get_by_role("radio", name="narrator").press("ArrowRight")
    field(page, "Their message").fill("When shall we meet?")
    for text in ("Lunch with Tom on 12 June. Helen is a secret.", "the offer, $4,000"):
        page.keyboard.press("Tab")
        page.keyboard.insert_text(text)
    field(page, "Seed").fill("5")
    server.engine.hold()
    page.keyboard.press("Control+Enter")
    expect(page.locator("#styled .status")).to_contain_text("Reading the request")
    server.engine.release()

    message, first = field(page, "Your message"), "Tom, lunch at th' inn on 19 July?"
    expect(message).to_be_visible()
    expect(message).to_have_value(first)
    assert "When shall we meet?" in str(server.engine.batches[-1][0].prompt)
    expect(page.locator("#styled .status")).to_have_text("Seed 5 · strength 1")
    expect(page.locator("#brief .kept-out li")).to_have_text(["the offer", "$4,000", "Helen"])
    expect(page.locator("#brief .points li")).to_have_text(["lunch on 12 June. missing", "A <b>soon</b>"])
    expect(page.locator("#editor mark")).to_have_text(["19 July"])
    expect(page.locator("#findings p")).to_contain_text(["adds “19 July”", "leaves out “12 June”"])
    assert fits(page)

    tab_to(page, message)
    page.keyboard.press("Control+a")
    page.keyboard.insert_text("Lunch, 12 June?")
    expect(page.locator("#editor mark, #findings p, mark.missing")).to_have_count(0)
    answers("Tom, lunch on 12 June?")
    field(page, "Strength").fill("0.5")
    button(page, "Another take").press("Enter")
    expect(page.locator("#styled .status")).to_have_text("Seed 6 · strength 0.5")
    expect(button(page, "Another take")).to_be_focused()

    answers("Tom, Helen is coming to lunch on 12 June.")
    page.keyboard.press("Enter")
    expect(page.locator("#request-error")).to_contain_text("No text is given")
    expect(message).to_have_value("Tom, lunch on 12 June?")

    page.reload()
    expect(field(page, "Keep out")).to_have_value("the offer, $4,000")
    expect(page.locator("#candidates label")).to_have_count(2)
    page.locator("#candidates :checked").press("ArrowLeft")
    expect(page.locator("#styled .status")).to_have_text("Seed 5 · strength 1 · edited")
    assert copied(page) == "Lunch, 12 June?"
    answer_questions(page, yes=True)
    button(page, "Drop my changes").press("Enter")
    expect(message).to_have_value(first)


def test_edits_are_learned_seen_and_undone_and_what_they_strike_out_is_offered(
    page, server, sample, reads, answers
):
    stock = "I hope this finds you well"
    Style.from_texts([sample], spelling=False).with_edit(f"{stock}. We dine soon.", "Dinner?").save(
        name="mine"
    )
    reads("a walk", to="Bo", say=["walk soon"])
    answers(f"{stock}. We shall walk soon.")
    page.set_viewport_size(NARROW)
    open_without_profiles(page, server.url)
    expect(page.get_by_role("radio", name="mine")).to_be_checked()
    field(page, "My notes").fill("Ask Bo for a walk.")
    page.keyboard.press("Control+Enter")
    expect(button(page, "Another take")).to_be_visible()
    expect(button(page, "Learn from my edit")).to_be_hidden()

    def learn(text):
        field(page, "Your message").fill(text)
        button(page, "Learn from my edit").press("Enter")
        expect(button(page, "Undo")).to_be_focused()
        return [edit.after for edit in Style.load("mine").edits]

    assert learn("Walk?") == ["Dinner?", "Walk?"]
    page.keyboard.press("Enter")
    expect(page.locator("#lesson")).to_be_empty()
    assert len(Style.load("mine").edits) == 1
    learn("A walk?")
    assert learn(f"Fancy a walk? {MARKUP}") == ["Dinner?", f"Fancy a walk? {MARKUP}"]
    assert Style.load("mine").exchanges[-1].notes == "walk soon"
    offer = button(page, f"Never write “{stock.lower()}”")
    offer.press("Enter")
    expect(offer).to_have_count(0)

    button(page, "Sign-off, never list and edits").press("Enter")
    expect(field(page, "Sign-off")).to_be_focused()
    page.keyboard.insert_text("Yours, Ann")
    tab_to(page, field(page, "Never write"))
    page.keyboard.insert_text("alas")
    page.keyboard.press("Enter")
    expect(page.locator("#barred span")).to_have_text([stock.lower(), "alas"])
    button(page, f"Allow “{stock.lower()}” again").press("Enter")
    expect(page.locator("#offered button")).to_have_count(1)
    expect(page.locator("#edits summary")).to_contain_text(["Fancy a walk? <script>", "Dinner?"])
    assert page.locator("#preferences").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth")
    answer_questions(page, yes=True)
    button(page, "Undo the edit “Dinner?”").press("Enter")
    expect(page.locator("#edits li")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(page.locator("#preferences")).to_be_hidden()
    mine = Style.load("mine")
    assert (mine.sign_off, mine.never, len(mine.edits)) == ("Yours, Ann", ("alas",), 1)


def test_tabs_lose_no_draft_and_show_nothing_that_another_has_removed(page, server, sample):
    def new_tab():
        opened = page.context.new_page()
        opened.set_viewport_size(NARROW)
        open_without_profiles(opened, server.url)
        expect(button(opened, "Write")).to_be_enabled()
        return opened

    def write(tab, notes):
        field(tab, "My notes").fill(notes)
        button(tab, "Write").click()
        expect(page.locator("#results .source").first).to_have_text(notes)
        expect(button(tab, "Write")).to_be_visible()

    Style.from_texts([sample], spelling=False).save(name="mine")
    open_without_profiles(page, server.url)
    write(page, "First notes.")
    other = new_tab()
    expect(field(other, "My notes")).to_have_value("First notes.")
    write(other, "Second notes.")
    answer_questions(page, yes=True)
    button(page, "Remove all").click()
    expect(other.locator("#results")).to_be_hidden()
    expect(field(other, "Your message")).to_be_hidden()
    answer_questions(other, yes=True)
    button(other, "Delete").press("Enter")
    expect(page.locator("#voices-notices")).to_contain_text("“mine” is gone")
    expect(page.get_by_role("radio", name="mine")).to_have_count(0)

    field(other, "My notes").fill("Typed in a tab that closes.")
    field(page, "My notes").fill("Typed later, in one that stays.")
    expect(page.locator("#unsent .source")).to_have_text(["Typed in a tab that closes."])
    other.goto(f"{server.url}/health")
    page.reload()
    expect(field(page, "My notes")).to_have_value("Typed later, in one that stays.")
    expect(page.locator("#results")).to_be_hidden()
    page.locator("#unsent .open").press("Enter")
    expect(field(page, "My notes")).to_have_value("Typed in a tab that closes.")
    expect(page.locator("#unsent .source")).to_have_text(["Typed later, in one that stays."])


def drop(page, *paths):
    """As from a file manager."""
    session, data = page.context.new_cdp_session(page), {"items": [], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        event = {"type": kind, "x": 60, "y": 60, "data": data | {"files": list(map(str, paths))}}
        session.send("Input.dispatchDragEvent", event)
    session.detach()


def test_a_folder_is_read_a_changed_file_is_named_and_a_style_file_is_restored_alone(
    page, server, sample, tmp_path
):
    first, *rest = sample.split("\n\n")
    for name, text in {"a.txt": first, "more/b.txt": "\n\n".join(rest), ".hidden/c.txt": "Yaks."}.items():
        (tmp_path / "letters" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "letters" / name).write_text(text, encoding="utf-8")
    (tmp_path / "empty").mkdir()
    page.set_viewport_size(NARROW)
    open_without_profiles(page, server.url)
    expect(button(page, "Write")).to_be_enabled()
    drop(page, tmp_path / "empty")
    expect(page.locator("#upload .error")).to_contain_text("has no files")
    drop(page, tmp_path / "letters")
    expect(page.locator("#files li")).to_have_count(2)

    changed = tmp_path / "letters" / "a.txt"
    changed.write_text(f"{first}\n\nAnd then the walrus came in to tea.", encoding="utf-8")
    os.utime(changed, (0, changed.stat().st_mtime + 60))
    field(page, "Name").fill("mine")
    page.keyboard.press("Enter")
    expect(page.locator("#upload .error")).to_contain_text("“a.txt” changed or moved")
    field(page, "Sample files").set_input_files(changed)
    field(page, "Name").press("Enter")
    expect(page.get_by_role("radio", name="mine")).to_be_checked()
    mine = Style.load("mine")
    assert ("walrus" in " ".join(mine.passages), len(mine.passages)) == (True, len(rest) + 2)

    start_voice(page, "restored", "Zebras graze by the river at noon. " * 20)
    field(page, "Sample files").set_input_files(mine.with_sign_off("Ann").save(tmp_path / "old.penname"))
    button(page, "Restore this voice").press("Enter")
    expect(page.get_by_role("radio", name="restored")).to_be_checked()
    assert (Style.load("restored").passages, Style.load("restored").sign_off) == (mine.passages, "Ann")
    button(page, "Add your own").click()
    expect(field(page, "Or paste the text")).to_have_value("Zebras graze by the river at noon. " * 20)
