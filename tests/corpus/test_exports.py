"""Chats, social media and blogs: only the author's own words are kept."""

import csv
import html
import io
import json

import pytest
from corpus.sample_files import PROSE, paragraphs_html, read, refusal, zipped

from penname.errors import SeveralAuthors

MINE = ("the café shut early so we’re at the pier", "bring rope, and don't forget the lamp")
HIS = "Quite so, the walrus agrees."
TURNS = [("Ann Lee", MINE[0]), ("Tom", HIS), ("Ann Lee", MINE[1])]


def table(rows, delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue()


def whatsapp(stamp):
    lines = [
        "Messages and calls are end-to-end encrypted.",
        'Tom changed the subject to "Plans: June"',
        *(f"{who}: {text}" for who, text in TURNS),
        "Ann Lee: <Media omitted>",
        "Ann Lee: image omitted",
        "Ann Lee: IMG-0001.jpg (file attached)",
        "Ann Lee: You deleted this message",
    ]
    return "".join(f"{stamp}{line}\n" for line in lines)


def telegram(who, text, **more):
    return {"type": "message", "date": "2024-06-03", "from": who, "from_id": f"u{who}", "text": text, **more}


def slack(who, text, **more):
    profile = {"user_profile": {"real_name": who}}
    return {"type": "message", "ts": "1.0", "user": f"U{len(who)}", "text": text, **profile, **more}


def discord(who, text, kind="Default"):
    return {"type": kind, "timestamp": "2024", "content": text, "author": {"name": who, "isBot": False}}


def messenger(who, text):
    return {"sender_name": who, "timestamp_ms": 1, "content": text.encode().decode("latin-1")}


def chatgpt(role, text, **metadata):
    content = {"content_type": "text", "parts": [text]}
    return {"message": {"author": {"role": role}, "content": content, "metadata": metadata}}


def feed(*entries):
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:blogger="http://schemas.google.com/blogger/2018"'
    posts = (
        f"<entry>{kind}<author><name>{who}</name><blogger:type>BLOGGER</blogger:type></author>"
        f'<content type="html">{html.escape(text)}</content></entry>'
        for kind, who, text in entries
    )
    return f"<feed {spaces}>{''.join(posts)}</feed>"


def wordpress(*items):
    spaces = (
        'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
        'xmlns:wp="http://wordpress.org/export/1.2/" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/"'
    )
    posts = (
        f"<item><dc:creator>{who}</dc:creator><content:encoded><![CDATA[{text}]]></content:encoded>"
        f"<wp:post_type>{kind}</wp:post_type><wp:comment><wp:comment_content>{HIS}</wp:comment_content>"
        "</wp:comment></item>"
        for kind, who, text in items
    )
    return f'<rss version="2.0" {spaces}><channel>{"".join(posts)}</channel></rss>'


def ghost():
    box = '<div class="kg-card kg-signup-card"><p>Join us for more.</p></div>'
    posts = [
        {"id": at, "title": "A post", "status": "published", "html": f"<p>{text}</p>{box}"}
        for at, (_, text) in enumerate(TURNS)
    ]
    users = [{"id": who, "name": who} for who in ("Ann Lee", "Tom")]
    links = [{"post_id": at, "author_id": who} for at, (who, _) in enumerate(TURNS)]
    return {"db": [{"data": {"posts": posts, "users": users, "posts_authors": links}}]}


POST = "<blogger:type>POST</blogger:type>"
OLD_COMMENT = '<category term="http://schemas.google.com/blogger/2008/kind#comment"/>'
PIECES = ["bring ", {"type": "bold", "text": "rope"}, MINE[1][10:], {"type": "blockquote", "text": HIS}]
SHARED = {
    "chat.txt": whatsapp("6/3/24, 9:10 AM - "),
    "pasted.txt": "".join(f"{who}: {text}\n" for who, text in TURNS * 3),
    "telegram.json": {
        "messages": [
            *(telegram(*turn) for turn in TURNS[:2]),
            telegram("Ann Lee", PIECES),
            telegram("Ann Lee", "News of the day.", forwarded_from=None),
        ]
    },
    "slack.json": [
        slack("Ann Lee", "<@U7> has joined the channel", subtype="channel_join"),
        *(slack(*turn) for turn in TURNS[:2]),
        slack("Ann Lee", f"&gt; {HIS}\n<@U3> bring *rope*{MINE[1][10:]} :tada:", user_profile={}),
    ],
    "discord.json": {
        "messages": [
            *(discord(*turn) for turn in TURNS),
            discord("Ann Lee", "Pinned.", "ChannelPinnedMessage"),
        ]
    },
    "discord.csv": table(
        [("AuthorID", "Author", "Date", "Content"), *((1, w, 2024, t) for w, t in TURNS)], ";"
    ),
    "message_1.json": {"messages": [messenger(*turn) for turn in [*TURNS, ("Ann Lee", "Ann sent a link.")]]},
    "blogger.atom": feed(
        *((POST, *turn) for turn in TURNS),
        ("<blogger:type>COMMENT</blogger:type>", "Bo", "Nice post."),
        (OLD_COMMENT, "Cy", "Very nice post."),
    ),
    "wordpress.xml": wordpress(
        *(
            ("post", who, f'[caption id="a"]<img src="a"/> Pier[/caption]\n\n{text}\n\n[gallery]')
            for who, text in TURNS
        ),
        ("custom_css", "Ann Lee", "p { color: red }"),
    ),
    "ghost.json": ghost(),
    "talk.vtt": "WEBVTT\n\n"
    + "".join(f"00:01.000 --> 00:02.000\n<v {who}>{text}</v>\n\n" for who, text in TURNS),
}
TWEETS = [f"@tom {MINE[0]} https://t.co/abc", f"RT @tom: {HIS}", MINE[1]]
REDDIT = [f"> {HIS}\n\n{MINE[0]}", "[deleted]", MINE[1].replace("rope", "[rope](https://example.com)")]
OWN = {
    "conversations.json": [
        {
            "mapping": {
                "root": {"message": None},
                "a": chatgpt("user", "About me.", is_visually_hidden_from_conversation=True),
                "b": chatgpt("user", MINE[0]),
                "c": chatgpt("assistant", HIS),
                "d": chatgpt("user", MINE[1]),
            }
        }
    ],
    "tweets.js": "window.YTD.tweets.part0 = "
    + json.dumps([{"tweet": {"full_text": text}} for text in TWEETS]),
    "comments.csv": table([("ID", "Permalink", "Subreddit", "Body"), *((1, "/r", "sea", t) for t in REDDIT)]),
    "messages.json": [
        {"ID": 1, "Timestamp": "2024", "Contents": f"<@12> {text} <:wave:34>"} for text in MINE
    ],
}


def text_of(content):
    return content if isinstance(content, str) else json.dumps(content, indent=1, ensure_ascii=True)


@pytest.mark.parametrize("name", SHARED)
def test_several_authors_are_listed_with_their_words(name):
    with pytest.raises(SeveralAuthors, match="Pass --from") as caught:
        read(name, text_of(SHARED[name]))
    times = 3 if name == "pasted.txt" else 1
    assert list(caught.value.authors.items()) == [("Ann Lee", 16 * times), ("Tom", 5 * times)]


@pytest.mark.parametrize("name", [*SHARED, *OWN])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_only_the_authors_words_however_the_file_was_saved(name, encoding, newline):
    content = text_of((SHARED | OWN)[name]).replace("\r\n", "\n").replace("\n", newline).encode(encoding)
    assert read(name, content, sender="ann" if name in SHARED else None) == MINE


@pytest.mark.parametrize(
    "stamp",
    [
        "03/06/2024, 21:10 - ",
        "6/3/24, 9:10\u202fPM - ",
        "03.06.24, 21:10 - ",
        "3/6/24 9:10 p. m. - ",
        "2024-06-03 21.10 - ",
        "6/3/24,\u00a09:10\u00a0PM\u00a0- ",
        "3.6.2024 klo 21.10 - ",
        "2024/6/3 下午9:10 - ",
        "2024. 6. 3. 오후 9:10 - ",
        "[03/06/2024, 21:10:05] ",
        "\u200e[6/3/24, 9:10:05\u202fPM] ",
        "[9:10 pm, 03/06/2024] ",
    ],
)
def test_whatsapps_dates_and_times(stamp):
    assert read("chat.txt", whatsapp(stamp), sender="Ann Lee") == MINE


def test_a_diary_with_times_is_not_a_chat():
    entries = tuple(f"3/6/24, 9:10 - {text}" for text in PROSE)
    assert read("diary.txt", "\n\n".join(entries)) == entries


README = {"README.txt": PROSE[0], "account/user.json": json.dumps({"bio": PROSE[1]})}
WIDGET = '<div class="subscription-widget-wrap-editor"><p>Thanks for reading!</p></div>'
ARCHIVES = {
    "twitter": {"data/tweets.js": OWN["tweets.js"], "data/like.js": "x"},
    "chatgpt": {"conversations.json": OWN["conversations.json"], "chat.html": paragraphs_html()},
    "reddit": {"comments.csv": OWN["comments.csv"], "comment_votes.csv": "id,direction\n1,up\n"},
    "discord": {"Messages/c1/messages.json": OWN["messages.json"]},
    "substack": {
        "posts.csv": "post_id,title\n1,A long title\n",
        "posts/1.a.html": paragraphs_html(MINE) + WIDGET,
    },
    "slack": {"channels.json": [{"purpose": HIS}], "general/2024-06-03.json": SHARED["slack.json"]},
    "whatsapp": {"_chat.txt": SHARED["chat.txt"]},
    "messenger": {"your_facebook_activity/messages/inbox/tom_1/message_1.json": SHARED["message_1.json"]},
}


@pytest.mark.parametrize("program", ARCHIVES)
def test_an_archive_gives_its_writing_and_not_its_other_files(program):
    files = {name: text_of(content) for name, content in (ARCHIVES[program] | README).items()}
    sender = "Ann" if program in ("slack", "whatsapp", "messenger") else None
    assert read("export.zip", zipped(files), sender=sender) == MINE


def test_the_assistants_side_can_be_asked_for():
    chat = text_of(OWN["conversations.json"])
    assert read("a.json", chat, sender="assistant") == read("a.json", chat, where="role=assistant") == (HIS,)


def test_naming_the_text_field_changes_nothing():
    assert read("a.json", text_of(SHARED["telegram.json"]), field="text", sender="Ann") == MINE


def test_a_part_of_a_name_must_fit_one_author():
    chat = whatsapp("6/3/24, 9:10 - ").replace("Tom:", "Ann Ray:")
    with pytest.raises(SeveralAuthors, match="fits several"):
        read("a.txt", chat, sender="Ann")
    assert read("a.txt", chat, sender="Lee, ann ray") == (*MINE, HIS)


def test_a_chat_exported_as_html_is_refused():
    assert "Export it as JSON" in refusal(
        "messages.html", '<div class="from_name">Ann</div><p>Hello there.</p>'
    )
