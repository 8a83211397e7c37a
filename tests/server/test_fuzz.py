"""schemathesis finds no server error in the server's own OpenAPI description."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from server.conftest import PATIENCE

PLAUSIBLE = {"model": "seafarer", "style": "narrator", "speech": "seafarer"} | dict.fromkeys(
    ["max_tokens", "max_completion_tokens", "max_output_tokens", "n"], 1
)


def cheap_and_deep(body, limit):
    """A made-up name would end nearly every request at a 404."""
    tamed = {
        name: PLAUSIBLE[name] for name in PLAUSIBLE if type(body.get(name)) in (type(PLAUSIBLE[name]), float)
    }
    return {"priming": False} | body | tamed | ({limit: 1} if body.get(limit) is None else {})


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_no_request_is_a_server_error(server, mode):
    schema = schemathesis.openapi.from_url(f"{server.url}/openapi.json")
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) >= 12
    for operation in operations:
        if operation.body:
            fuzz(operation.as_strategy(mode), 12)
        elif mode == schemathesis.GenerationMode.POSITIVE:  # all that can vary is a name
            fuzz(operation.as_strategy(mode), 4)


def fuzz(cases, examples):
    @given(cases)
    @settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    def check(case):
        if isinstance(case.body, dict) and "completions" in case.path:
            case.body = cheap_and_deep(case.body, "max_tokens")
        elif isinstance(case.body, dict) and "responses" in case.path:
            case.body = cheap_and_deep(case.body, "max_output_tokens")
        elif (
            isinstance(case.body, dict) and "rewrite" in case.path and isinstance(case.body.get("text"), str)
        ):
            case.body["text"] = case.body["text"][:12]
        case.call_and_validate(checks=[not_a_server_error], timeout=PATIENCE)

    check()
