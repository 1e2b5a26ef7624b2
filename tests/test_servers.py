"""The client against each kind of server: what it refuses, how it fails, and how much it holds."""

import json
import time

import pytest

from scripted import completion, served, vendors
from untold.engine.llm.model import Request
from untold.engine.llm.servers import client
from untold.engine.llm.servers.client import ServerModel
from untold.schema.errors import ModelError

SCHEMA = {"type": "object"}


def yes(body):
    return 200, completion(body, "Yes.")


def request(size=10, max_tokens=100, **options):
    return Request("any", "", "word " * (size * 4 // 5), max_tokens, 0.5, **options)


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(client, "sleep", (slept := []).append)
    return slept


def ask(intercept, asked=None, pages=None, heard=None, key="", timeout=30, window=None):
    """The reply or the error, and the requests that were sent."""
    with served(intercept=lambda body: intercept(body) or yes(body), pages=pages) as (url, seen):
        try:
            model = ServerModel("m", url, key, timeout, window, (heard if heard is not None else []).append)
            return model.complete(asked or request(schema=SCHEMA)), seen
        except ModelError as error:
            return error.message, seen


def times(count, intercept):
    left = iter(range(count))
    return lambda body: next(left, None) is not None and intercept(body)


@pytest.mark.parametrize(
    ("server", "given_up"),
    [
        (vendors.gemini, "seed"),
        (vendors.fastapi, "seed"),
        (vendors.openrouter, "temperature"),
        (vendors.lm_studio, "response_format"),
        (lambda body: "response_format" in body and (400, {"error": "Invalid argument."}), "response_format"),
    ],
)
def test_only_the_option_that_is_refused_is_given_up(server, given_up):
    reply, seen = ask(server)
    assert (reply.text, set(seen[0]) - set(seen[-1])) == ("Yes.", {given_up})


def test_an_unrelated_refusal_keeps_its_reason_and_costs_no_format():
    bad = times(2, lambda body: (400, {"detail": "Bad role."}))
    with served(intercept=lambda body: bad(body) or yes(body)) as (url, seen):
        model = ServerModel("m", url, "", 30)
        with pytest.raises(ModelError, match=r"refused the request \(Bad role\)"):
            model.complete(request(schema=SCHEMA))
        model.complete(request(schema=SCHEMA))
    assert seen[-1]["response_format"]["type"] == "json_schema"


def test_a_limit_by_the_minute_is_waited_out_with_a_notice(waits):
    reply, _ = ask(times(4, vendors.gemini_limit("PerMinute")), heard=(heard := []))
    assert (reply.text, len(heard)) == ("Yes.", 4)
    assert sum(waits) > 60
    assert "You exceeded your current quota" in heard[0].text
    assert "still limiting" in ask(vendors.gemini_limit("PerMinute"))[0]


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        ((429, {}, {"Retry-After": "7"}), 7),
        ((429, {"error": {"message": "Please try again in 1m2.5s."}}, {}), 62.5),
        ((429, {"error": {"message": "Please try again in 250ms."}}, {}), 0.25),
    ],
)
def test_the_wait_is_what_the_server_asks_for(waits, answer, seconds):
    assert (ask(times(1, lambda body: answer))[0].text, waits) == ("Yes.", [seconds])


@pytest.mark.parametrize(
    ("server", "message"),
    [
        (vendors.gemini_limit("PerDay"), "quota or credit is spent"),
        (vendors.openrouter_error(402, "Add credits"), "quota or credit is spent (Add credits)"),
        (lambda body: (429, {"error": {"message": "No more", "code": "insufficient_quota"}}), "is spent (No more)"),
        (lambda body: (400, [{"error": {"message": "API key not valid."}}]), "Check OPENAI_API_KEY"),
        (lambda body: (403, {"error": {"message": "Not in your region"}}), "refused the request (Not in your region)"),
        (lambda body: (404, {"error": {"message": "model 'm' not found"}}), 'has no model "m"'),
        (lambda body: (404, "404 page not found"), "usually ends in /v1"),
        (lambda body: (200, "<html>Welcome</html>"), "usually ends in /v1"),
    ],
)
def test_what_waiting_cannot_mend_is_said_at_once(waits, server, message):
    error, seen = ask(server, request())
    assert message in error
    assert (len(seen), waits) == (1, [])


def test_moderation_is_a_refusal_of_one_reply_and_no_bad_key():
    reply, _ = ask(vendors.openrouter_error(403, "Your input was flagged", reasons=["violence"]))
    assert reply.refusal == "Your input was flagged: violence"


@pytest.mark.parametrize(("key", "shown"), [("e", "Bad key e here"), ("sk-12345678", "Bad key [secret] here")])
def test_a_key_is_hidden_and_a_stand_in_for_one_garbles_nothing(key, shown):
    assert shown in ask(lambda body: (401, {"error": f"Bad key {key} here"}), key=key)[0]


def chunk(text, finish=None):
    choice = {"delta": {"content": text}, "finish_reason": finish}
    return f"data: {json.dumps({'choices': [choice]}, ensure_ascii=False)}\n\n"


@pytest.mark.parametrize("ending", ["", chunk("", "error"), 'data: {"choi', 'data: {"error": {"message": "Gone"}}\n\n'])
def test_a_stream_with_no_proper_end_is_no_reply(waits, ending):
    streamed, broken = request(on_text=lambda text: None), lambda body: (200, chunk("It was a dark night. ") + ending)
    assert "kept failing" in ask(broken, streamed)[0]
    assert ask(times(1, broken), streamed)[0].text == "Yes."


@pytest.mark.parametrize("ending", [chunk("", "stop"), "data: [DONE]\n\n"])
def test_either_kind_of_ending_will_do(ending):
    reply, _ = ask(
        lambda body: (200, f": busy\n\n{chunk('One' + chr(0x2028))}{chunk('two.')}{ending}"), request(on_text=len)
    )
    assert (reply.text, reply.cut_off) == ("One\u2028two.", False)


def test_the_timeout_bounds_a_stream_that_never_ends_and_is_not_retried():
    def trickle():
        for _ in range(600):
            yield chunk("and ")
            time.sleep(0.05)
        yield chunk("so on.", "stop")

    error, seen = ask(lambda body: (200, trickle()), request(on_text=len), timeout=0.5)
    assert ("UNTOLD_TIMEOUT" in error, len(seen)) == (True, 1)


@pytest.mark.parametrize(
    ("pages", "window"),
    [(vendors.ollama(4096), None), (vendors.LLAMA, None), (vendors.LM_STUDIO, None), (vendors.VLLM, None), ({}, 4096)],
)
def test_what_the_window_would_cut_is_never_sent(pages, window):
    error, seen = ask(yes, request(5000), pages, window=window)
    assert ("holds 4,096 tokens" in error, seen) == (True, [])
    reply, (sent,) = ask(yes, request(3000, 2000), pages, window=window)
    assert (reply.text, 256 < sent["max_tokens"] < 4096 - 3000) == ("Yes.", True)


def test_a_window_is_learned_from_a_refusal_or_seen_in_the_count():
    refusal = 400, {"message": "'max_tokens' is too large. This model's maximum context length is 4096 tokens."}
    assert ask(lambda body: body["max_tokens"] > 3000 and refusal, request(1000, 9000))[0].text == "Yes."
    cut = ask(lambda body: (200, completion(body, "Yes.", usage={"prompt_tokens": 4096})), request(5000))[0]
    assert "read only the last 4,096 tokens" in cut


def test_a_prompt_that_is_the_size_of_a_common_window_by_chance_is_not_taken_for_cut():
    counts = iter([2047, 2087])
    reply, _ = ask(lambda body: (200, completion(body, "Yes.", usage={"prompt_tokens": next(counts)})), request(1900))
    assert reply.text == "Yes."


@pytest.mark.parametrize(
    ("intercept", "model", "path", "said"),
    [
        (yes, "m", "", "m answers at"),
        (yes, "n", "", 'lists no model "n"'),
        (yes, "m", "/wrong", "usually ends in /v1"),
        (lambda body: (400, [{"error": {"message": "API key not valid."}}]), "m", "", "refused the key"),
    ],
)
def test_doctor_makes_a_real_request(cli, intercept, model, path, said):
    with served(intercept=intercept, pages=vendors.VLLM) as (url, _):
        result = cli("doctor", "--json", status=None, env={"OPENAI_BASE_URL": url + path, "UNTOLD_MODEL": model})
    checkup = json.loads(result.stdout)[-1]
    assert (said in checkup["detail"], checkup["ok"]) == (True, said == "m answers at")
