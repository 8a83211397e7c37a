"""Mail: only the sender's own words are kept."""

import mailbox
from email.message import EmailMessage

import pytest
from corpus.sample_files import PROSE, corpus, paragraphs_html, plain, read, refusal

from penname.corpus import Exchange, read_uploads
from penname.errors import SampleError

OWN = plain(PROSE, width=72)


def mail(body, sender="Ann Lee <Ann@example.com>", **content):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "tom@example.com", "The harbour"
    message.set_content(body, **content)
    return message


@pytest.mark.parametrize("transfer", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "windows-1252"])
def test_transfer_encodings(transfer, charset):
    assert read("a.eml", bytes(mail(OWN, cte=transfer, charset=charset))) == PROSE


@pytest.mark.parametrize(
    "tail",
    [
        "On Mon, 3 Jun 2024 at 10:00, Tom <tom@example.com> wrote:\n> His words.\n>\n> More of them.",
        "On Mon, 3 Jun 2024 at 10:00, Tom Long-Name <\ntom@example.com> wrote:\n\n> His words.",
        "On 3 June 2024, Tom wrote:\n\nHis words, unmarked.",
        "Am 03.06.2024 um 10:00 schrieb Tom:\n> Seine Worte.",
        "Tom wrote:\n> His words.",
        "-----Original Message-----\nFrom: Tom\n\nHis words.",
        "From: Tom <tom@example.com>\nSent: Monday\nTo: Ann\n\nHis words.",
        "---------- Forwarded message ---------\nHis words.",
        "-- \nAnn Lee\nA motto that is a whole sentence long.",
        "Sent from my iPhone",
        "Da: Tom\nInviato: lunedì 3 giugno 2024 10:00\nA: Ann\nOggetto: porto\n\nLe sue parole.",
        "________________\nDe : Tom <tom@example.com>\nEnvoyé : lundi 3 juin 2024\n\nSes mots.",
        "2024-06-03 10:00 GMT+01:00 Tom <tom@example.com>:\n\nHis words, unmarked.",
        "W dniu 3.06.2024 o 10:00, Tom\n<tom@example.com> pisze:\n\nJego słowa.",
        f"> {'His words run on and on, ' * 3}\nand spill over.\n> More of them.",
        "Best regards,\nAnn\n\nAnn Lee\nHarbour Office",
        "Ann Lee\nHarbour Office\n+1 555 010 0199",
        "Ann Lee | Harbour Office | 555-010-0199",
        "Thank you.\nAnn Lee\nPort of Looe Ltd.",
    ],
)
def test_quotations_and_signatures_are_dropped(tail):
    assert read("a.eml", bytes(mail(f"{OWN}\n{tail}\n"))) == PROSE


def test_replies_between_quotations_are_kept():
    body = (
        "On 3 June 2024, Tom wrote:\n> First?\nYes, at six.\n> Second?\n\nThanks.\n\nI will be there by noon."
    )
    assert read("a.eml", bytes(mail(body))) == ("Yes, at six.", "Thanks.", "I will be there by noon.")


@pytest.mark.parametrize(
    "line",
    [
        "In 1974 my grandmother wrote:",
        "On 3 June 1874 the harbour master wrote:",
        "Thanks!",
        "--",
        "______________",
        "Sent from my hotel room",
        "From: Hull\nTo: Leeds\nDate: 3 June 2024",
        "--- Original recipe ---",
    ],
)
@pytest.mark.parametrize("rest", [PROSE[1:], ("that suits me\ni will bring the rope\nsee you at six",)])
def test_one_line_never_costs_what_follows_it(line, rest):
    assert read("a.eml", bytes(mail(plain([PROSE[0], line, *rest]))))[-len(rest) :] == rest


def test_a_list_below_thanks_is_not_a_signature():
    assert (
        read("a.eml", bytes(mail("We need these.\n\nThanks!\n\nMilk\nEggs\nBread\n")))[-1]
        == "Milk\nEggs\nBread"
    )


def test_an_answer_below_a_quotation_in_html():
    body = f"<div>On 3 June 2024, Tom wrote:</div><blockquote>His words.</blockquote>{paragraphs_html(PROSE)}"
    assert read("a.eml", bytes(mail(body, subtype="html"))) == PROSE


def test_html_mail():
    quoted = '<div class="gmail_signature">Ann Lee</div><div class="gmail_quote">His words.</div>'
    body = f"{paragraphs_html(PROSE)}{quoted}<blockquote>More of them.</blockquote>"
    assert read("a.eml", bytes(mail(body, subtype="html"))) == PROSE


def test_alternatives_and_attachments_are_left_out():
    message = mail(OWN)
    message.add_alternative("<p>The same again.</p>", subtype="html")
    message.add_attachment("An attached note.", filename="note.txt")
    message.add_attachment(mail("A forwarded mail.", "tom@example.com"))
    assert read("a.eml", bytes(message)) == PROSE


def test_flowed_text():
    assert read("a.eml", bytes(mail("We met \nTom and \nAnn.\n", params={"format": "flowed"}))) == (
        "We met Tom and Ann.",
    )


def test_an_archive_with_several_senders(tmp_path):
    box = mailbox.mbox(tmp_path / "box")
    for message in (mail(OWN), mail("His words.", "tom@example.com"), mail("From here it is a mile.")):
        box.add(message)
    box.close()
    content = (tmp_path / "box").read_bytes()
    assert read("Sent", content, sender="ann@EXAMPLE.com") == (*PROSE, "From here it is a mile.")
    assert len(read("a.mbox", content, sender="Ann <ann@example.com>, tom@example.com")) == len(PROSE) + 2
    assert "--from with one of: ann@example.com (" in refusal("a.mbox", content)
    assert "is from bo@example.com. Pass --from" in refusal("a.mbox", content, sender="bo@example.com")


def test_senders_are_compared_across_files():
    files = [("1.eml", bytes(mail(OWN))), ("2.eml", bytes(mail("His words.", "tom@example.com")))]
    assert read_uploads(files, sender="ann@example.com").passages == PROSE
    with pytest.raises(SampleError, match="several authors"):
        read_uploads(files)


@pytest.mark.parametrize(
    "separator",
    ["From ann@example.com Mon Jun  3 10:00:00 2024", "From - Mon Jun 03 10:00:00 2024", "From ann"],
)
def test_a_line_that_opens_with_from_does_not_end_a_mail(separator):
    head = f"{separator}\nFrom: ann@example.com\n\n"
    body = "From what I hear of it, the whole of their plan for the winter is only\nthis: go.\n\n"
    found = read("a.mbox", f"{head}{body}{OWN}\n{head}One more.\n")
    assert found[0].endswith("this: go.") and found[1:] == (*PROSE, "One more.")


@pytest.mark.parametrize(
    "header", ["Lee, Ann <ann@example.com>", "ann at example.com (Ann Lee)", "ann@example.com (Ann at Sea)"]
)
def test_ways_to_write_the_sender(header):
    assert read("a.eml", f"From: {header}\n\n{OWN}", sender="ann@example.com") == PROSE


def test_short_sentences_after_thanks_are_not_a_signature():
    lines = ("Hello Tom,", "Thanks!", "See you Monday.", "Bring the dog.")
    assert read("a.eml", bytes(mail(plain(lines)))) == lines


@pytest.mark.parametrize(
    "footer",
    [
        "NOTICE: This note is confidential and for the addressee alone. If it came in error,\ndelete it.",
        "The information transmitted is intended only for the person named.\nAny other use is prohibited.\n\n"
        "The firm scans for viruses.",
        "Walrus Ltd is registered in England, number 01234567.",
        "__________________\nBoats mailing list\nboats@example.org\nhttps://example.org/listinfo/boats",
        "To unsubscribe from this list, write to leave@example.org.",
        "Diese E-Mail ist vertraulich. Wenn Sie nicht der richtige Adressat sind, löschen Sie sie.",
    ],
)
@pytest.mark.parametrize("signature", ["", "Best,\nAnn\n\n"])
def test_a_lone_mails_footer_is_dropped(footer, signature):
    assert read("a.eml", bytes(mail(f"{OWN}\n{signature}{footer}\n"))) == PROSE


@pytest.mark.parametrize(
    "last",
    ["I told the addressee that it was confidential.", "Keep this confidential, and delete it afterwards."],
)
def test_the_senders_own_warning_is_kept(last):
    assert read("a.eml", bytes(mail(f"{OWN}\n{last}\n"))) == (*PROSE, last)


BODIES = (PROSE[0], PROSE[1], PROSE[4])


def folder(bodies):
    return read_uploads([(f"{n}.eml", bytes(mail(body))) for n, body in enumerate(bodies)])


@pytest.mark.parametrize(
    "footer",
    [
        "\n\nThink of the walrus before printing.",
        "\nVisit the walrus at https://example.org/{n} today!\n\nIt is fed at noon\nand again at six.",
    ],
)
@pytest.mark.parametrize("closing", ["", "\n\nCheers,\nAnn"])
def test_what_ends_many_mails_is_a_footer(footer, closing):
    found = folder(body + closing + footer.format(n=n) for n, body in enumerate(BODIES))
    assert found.passages == BODIES
    assert found.exchanges == tuple(Exchange(body + closing) for body in BODIES)


def test_the_senders_habits_and_form_letters_are_not_footers():
    ending = ("Do tell us what you think of it.", "Ann")
    assert set(folder(plain([body, *ending]) for body in BODIES).passages) == {*BODIES, *ending}
    assert set(BODIES) < set(
        folder(f"Dear {name},\n\n{plain(BODIES)}" for name in ("Al", "Bo", "Cy")).passages
    )


ASKED = "Hi Ann, Will you bring the walrus?"
ASKING = "Hi Ann,\n\nWill you bring the walrus?\n\n-- \nTom\n\nOn 2 June 2024, Bo wrote:\n> Older words."
ANSWER = "Hi Tom,\n\nYes, at six.\n\nBest,\nAnn"


@pytest.mark.parametrize(
    "earlier",
    [
        "On 3 June 2024, Tom wrote:\n> " + ASKING.replace("\n", "\n> "),
        "On 3 June 2024, Tom wrote:\n| " + ASKING.replace("\n", "\n| "),
        f"On 3 June 2024, Tom wrote:\n\n{ASKING}",
        f"-----Original Message-----\nFrom: Tom\nSent: Monday\nSubject: Hello\n\n{ASKING}",
    ],
    ids=["marked", "with bars", "unmarked", "Outlook"],
)
def test_a_reply_is_paired_with_what_it_quotes(earlier):
    found = corpus("a.eml", bytes(mail(f"{ANSWER}\n\n{earlier}")))
    assert (found.passages, found.exchanges) == (("Hi Tom,", "Yes, at six."), (Exchange(ANSWER, ASKED),))


def test_a_reply_in_html_is_paired_too():
    quoted = "<div>On 3 June 2024, Tom wrote:</div><blockquote><p>Will you come?</p></blockquote>"
    body = f'<p>Yes, at six.</p><div class="gmail_quote">{quoted}</div>'
    assert corpus("a.eml", bytes(mail(body, subtype="html"))).exchanges == (
        Exchange("Yes, at six.", "Will you come?"),
    )


def test_a_reply_is_paired_by_its_thread_but_not_with_the_senders_own():
    mails = [mail(ASKING, "tom@example.com"), mail(ANSWER), mail("Make it seven.")]
    for n, each in enumerate(mails):
        each["Message-ID"], each["In-Reply-To"] = f"<{n}@example.com>", f"<{n - 1}@example.com>"
    found = read_uploads([(f"{n}.eml", bytes(each)) for n, each in enumerate(mails)], sender="Ann")
    assert found.exchanges == (Exchange(ANSWER, ASKED), Exchange("Make it seven."))


def test_a_forward_answers_nothing():
    message = mail("See this.\n\nBegin forwarded message:\n\nHis words.")
    message.replace_header("Subject", "Fwd: The harbour")
    assert corpus("a.eml", bytes(message)).exchanges == (Exchange("See this."),)
