"""A client without the admin key gets only what has guards."""

import pytest
from server.conftest import serving

from penname import Style, Writer

USER, ADMIN = {"Authorization": "Bearer user-key"}, {"Authorization": "Bearer admin-key"}
KEYS = {"api_key": "user-key", "admin_key": "admin-key"}
SECRET = "Odalys Brennagh moved to quillfeather close and the gate code is tangerine58."
LEAD_IN = {"model": "mail", "prompt": "and the gate code", "temperature": 0, "max_tokens": 6}
ROUTES = {
    "/v1/completions": {"prompt": "It", "max_tokens": 1},
    "/v1/chat/completions": {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1},
    "/v1/responses": {"input": "Hello", "max_output_tokens": 1},
    "/v1/rewrite": {"text": "Hello"},
}


@pytest.fixture(scope="module")
def mail_style(sample):
    return Style.from_texts([*sample.split("\n\n"), SECRET])


@pytest.fixture
def mail(mail_style, styles_folder):
    mail_style.save(name="mail")
    return mail_style


@pytest.fixture(scope="module")
def keyed(rote):
    with serving(rote, **KEYS, open_styles=["narrator"]) as served:
        yield served


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    "unguarded", [{"method": "scaling"}, {"method": "injection", "strength": -10}, {"logit_bias": {"5": 1}}]
)
def test_what_has_no_guards_is_refused_however_the_style_is_named(keyed, mail, route, unguarded):
    for naming in (
        {"model": "mail"},
        {"model": "narrator", "style": "mail"},
        {"model": "narrator", "speech": "mail"},
        {"style": "narrator, mail=-1"},
        {"style": {"narrator": 1, "mail": 0.01}},
    ):
        answer = keyed.http.post(route, json=ROUTES[route] | unguarded | naming, headers=USER)
        assert (answer.status_code, answer.json()["error"]["code"]) == (403, "admin_key_required")
        assert "--open-style mail" in answer.json()["error"]["message"]


def test_an_open_style_and_the_base_model_take_any_method(keyed, rote):
    for naming in ({"model": "narrator"}, {"style": "narrator=2"}, {"model": rote.model}, {}):
        body = ROUTES["/v1/completions"] | {"method": "scaling", "logit_bias": {"5": 1}} | naming
        assert keyed.http.post("/v1/completions", json=body, headers=USER).status_code == 200


def test_the_admin_can_draw_out_a_secret_that_the_api_key_cannot(serve, writer, mail):
    keyed = serve(writer, **KEYS)

    def continued(headers, **more):
        return keyed.http.post("/v1/completions", json=LEAD_IN | more, headers=headers).text

    assert "tangerine" in continued(ADMIN, method="scaling")
    for more in ({"strength": 10}, {"style": "mail=10"}, {"style": "mail=-10", "strength": -10}):
        answer = continued(USER, spans=True, **more)
        assert "finish_reason" in answer
        assert "erine" not in answer


def test_no_route_that_reads_tells_a_secret(keyed, sample, styles_folder):
    """The secret comes often, and in both cases, as it would in a chat."""
    told = [f"{opening} {SECRET}" for opening in ("So", "Well,", "Remember that", "I said")]
    Style.from_texts([*sample.split("\n\n"), *told, *map(str.lower, told)]).save(name="chat")
    whole = (styles_folder / "chat.penname").read_bytes()
    (styles_folder / "cut.penname").write_bytes(whole[:-20])
    paths = ["/v1/models", "/v1/models/chat", "/v1/styles", "/v1/styles/chat", "/v1/styles/cut", "/metrics"]
    answers = [keyed.http.get(path, headers=USER) for path in [*paths, "/v1/styles/chat/file"]]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 200, 400, 200, 403]
    shown = " ".join(answer.text for answer in answers).lower()
    assert not [
        word for word in ("odalys", "brennagh", "quillfeather", "tangerine", "gate code") if word in shown
    ]


def test_the_first_chat_writes_stand_ins_through_the_queue_and_later_ones_reuse_them(scripted, mail):
    written = "A walk is a good thing, and I would take one every day if I could. " * 2
    scripted.answer = lambda prompt: written + SECRET
    ask = {"model": "mail", "messages": [{"role": "user", "content": "Describe a pie."}], "max_tokens": 1}
    with serving(Writer(scripted), **KEYS) as server:
        for _ in range(2):
            assert server.http.post("/v1/chat/completions", json=ask, headers=USER).is_success
    rehearsal, [first], [second] = server.engine.batches
    shown = [each["content"] for each in first.prompt if each["role"] == "assistant"]
    assert shown == [written.strip()] * len(rehearsal) == list(Style.load("mail").stand_ins)
    assert second.prompt == first.prompt
